//! What the cells of memory hold: types, records and the rows of tables.

use serde::{Deserialize, Serialize};

use super::FunctionId;
use crate::Choice;

pub type LayoutId = u32;

pub const PARTY_LAYOUT: LayoutId = 0;
pub const CHARACTER_LAYOUT: LayoutId = 1;

/// The cells that begin every record.
pub mod cell {
    /// The next record of the same list.
    pub const NEXT: u32 = 0;
    /// The record whose list this one is in; `none` once it is removed.
    pub const OWNER: u32 = 1;
    /// A character's number. On an item, the engine's own bookmark.
    pub const TAG: u32 = 2;
    pub const HEADER: u32 = 3;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Type {
    Number,
    YesNo,
    Duration,
    Moment,
    Time,
    Dice,
    Text,
    /// Text that only explains. No rule can depend on it, so it is built only when someone listens.
    Prose,
    Row(u32),
    Record(LayoutId),
    List(LayoutId),
    Nothing,
}

impl Type {
    pub const CHARACTER: Self = Self::Record(CHARACTER_LAYOUT);
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Layout {
    /// What one record is called.
    pub name: String,
    pub size: u32,
    pub fields: Vec<Field>,
    /// The layout of the record that holds the list, and the cell of its first item.
    pub owner: LayoutId,
    pub head: u32,
}

impl Layout {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub cell: u32,
    pub ty: Type,
    /// Kept between commands.
    pub stored: bool,
    /// A moment that moves on when an absent character comes back.
    pub deadline: bool,
    /// Gives the starting value, if that is not 0.
    pub start: Option<FunctionId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rows {
    pub name: String,
    pub rows: Vec<Choice>,
}

impl Rows {
    pub fn row(&self, value: i64) -> Option<&Choice> {
        self.rows.get(usize::try_from(value).ok()?.checked_sub(1)?)
    }
}

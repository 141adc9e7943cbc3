//! The way in from a command: how its inputs are read, where they go, and which functions carry it out.

use serde::{Deserialize, Serialize};

use super::{FunctionId, LayoutId, Math, Type};

/// How typed text becomes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reader {
    Of(Type),
    /// Text in lower case, with hyphens for spaces.
    Name,
    /// A name for a character that nobody has yet.
    NewName,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Shape {
    Plain(Reader),
    /// Names with commas between; the cell of each of them becomes yes.
    Characters,
    /// Each value becomes an item of this layout, by the first form that fits it.
    Forms(LayoutId, Vec<Vec<FormPart>>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FormPart {
    /// Typed as it stands. If it is the whole form, the cell becomes yes.
    Words(String, Option<u32>),
    Value(Reader, u32),
}

/// Where an input's value goes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InputCode {
    pub shape: Shape,
    /// The party's or each character's.
    pub layout: LayoutId,
    pub cell: u32,
    /// Holds how closely it was given: see [`Given`].
    pub given: (LayoutId, u32),
    /// Every value is kept, as an item of a list.
    pub is_list: bool,
    pub split: Option<String>,
    /// What repeated values come to. Without it, the last one stands.
    pub combine: Option<Math>,
    pub min: i64,
    pub max: i64,
    /// May name a character who is away.
    pub away: bool,
}

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Given {
    Default,
    UsualForAll,
    UsualForOne,
    ForAll,
    ForOne,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Circumstances {
    /// Those not given come from the usual camp, or their defaults.
    Fresh,
    /// Those not given stay as they were.
    Kept,
    /// Those given become the usual camp.
    Stored,
    /// The usual camp is forgotten.
    Cleared,
}

/// Beside each of the outline's actions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ActionCode {
    pub function: FunctionId,
    /// Beside each of the action's inputs, an index into [`Program::inputs`].
    pub inputs: Vec<u32>,
    /// A party cell and the row that the command's second word names.
    pub fixed: Option<(u32, i64)>,
    pub circumstances: Circumstances,
}

/// Beside each of the outline's keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeyCode {
    pub ty: Type,
    pub parameter: Option<Reader>,
    pub get: FunctionId,
    /// Takes the parameter, if any, and the new value.
    pub set: Option<FunctionId>,
    /// A stat, or a value with a label. The others are the rules' own working.
    pub listed: bool,
    /// How a value is worked out, as its file has it.
    pub formula: String,
}

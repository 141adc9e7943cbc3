//! Compiled rules: functions of simple register operations over one flat memory of whole numbers.
//!
//! The party, each character and each item of a list is a *record*: a run of cells, known by the address of its
//! first. Address 0 is `none`, a record that is all zeros. Texts are numbers into a table of texts, and rows are
//! their place in their table, from 1. Register 0 of every function is the character that it is about, or `none`.

mod code;
mod commands;
mod layout;

pub use code::*;
pub use commands::*;
pub use layout::*;
use serde::{Deserialize, Serialize};

/// The cells and functions that the engine itself uses.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Anchors {
    /// The party's address. Everything below it is `none`.
    pub party: i64,
    pub now: u32,
    pub editing: u32,
    pub forced: u32,
    pub name: u32,
    pub away: u32,
    pub retired: u32,
    /// Holds every number to its bounds.
    pub settle: FunctionId,
    pub rules_changed: FunctionId,
    pub status: FunctionId,
    /// The table `roll`, and for each row whether it is the GM's and whether it is secret.
    pub rolls: u32,
    pub roll_flags: Vec<(bool, bool)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub functions: Vec<Function>,
    /// Text 0 is empty.
    pub texts: Vec<String>,
    pub layouts: Vec<Layout>,
    pub tables: Vec<Rows>,
    pub inputs: Vec<InputCode>,
    pub actions: Vec<ActionCode>,
    pub keys: Vec<KeyCode>,
    pub rule_ids: Vec<String>,
    pub anchors: Anchors,
}

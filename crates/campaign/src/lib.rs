//! The SQLite journal, and the one write path: run, undo, amend.
mod amend;
mod answers;
mod asides;
pub mod cases;
mod compiled;
pub mod demo;
mod difference;
mod entry;
mod error;
mod file;
mod journal;
mod play;
mod request;
mod rules_change;
pub mod script;
mod snapshot;
mod transfer;
mod typed;
mod why;
pub mod words;
mod write;

use std::cell::RefCell;
use std::path::PathBuf;

pub use asides::unasked;
pub use entry::*;
pub use error::{Error, Result};
pub use file::{FORMAT, free_name, make_file};
pub use journal::Page;
pub use request::*;
pub use snapshot::{Dormant, Snapshot, Terms};
pub use typed::{Known, read_answer};
pub use why::{Turn, Why};

/// An open campaign. `Send`, not `Sync`. Any number of them, in any processes, may share a file.
pub struct Campaign {
    db: rusqlite::Connection,
    /// Absent in memory.
    path: Option<PathBuf>,
    compiled: RefCell<Option<compiled::Compiled>>,
}

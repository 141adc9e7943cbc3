//! One entry of the journal.

use bivouac_engine::{Change, Note, NoteKind, State};
use serde::{Deserialize, Serialize};

use crate::{Command, Given, Snapshot, Terms};

/// One command as it was played. After an amendment, as it was played again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Entry {
    /// Counted from 1, which is `new`. It never changes, and is never used again.
    pub number: i64,
    pub standing: Standing,
    /// The command line, without the word `bivouac`.
    pub words: Vec<String>,
    pub command: Command,
    /// The clock before and after, in minutes: see [`bivouac_engine::moment`].
    pub began: i64,
    pub ended: i64,
    /// Every roll and choice, in order, and then any dice that were given but not needed.
    pub answers: Vec<Given>,
    /// Of an `amend` or a `strike`, the difference that it made: see [`Entry::counts`].
    pub changes: Vec<Change>,
    /// The rules before and after, if it changed them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terms: Option<(Terms, Terms)>,
    pub notes: Vec<Note>,
    /// What the command does not say of itself, such as what an import found to differ, by the name of a character,
    /// since striking an entry can change their number.
    /// It ends the notes, however often the entry is played.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<(String, String)>,
    /// It was given with `--force`.
    pub forced: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// The entry that replaced its command.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amended_by: Option<i64>,
    /// The entry that struck it. It then has no changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub struck_by: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Played,
    /// `redo` can bring it back.
    Undone,
    /// Undone, and play has gone on without it.
    Dropped,
}

impl Entry {
    /// An entry that has done nothing yet.
    pub(crate) fn begin(number: i64, words: Vec<String>, command: Command, state: &State) -> Self {
        Self {
            number,
            standing: Standing::Played,
            words,
            command,
            began: state.now(),
            ended: state.now(),
            answers: Vec::new(),
            changes: Vec::new(),
            terms: None,
            notes: Vec::new(),
            remarks: Vec::new(),
            forced: false,
            by: None,
            amended_by: None,
            struck_by: None,
        }
    }

    /// Records what differs between two moments as its doing.
    pub(crate) fn span(&mut self, before: &Snapshot, after: &Snapshot) {
        (self.began, self.ended) = (before.state.now(), after.state.now());
        self.changes = before.state.changes_to(&after.state);
        self.terms = (before.terms != after.terms).then(|| (before.terms.clone(), after.terms.clone()));
    }

    /// Catches what would exhaust memory when the changes of an entry from a damaged file are applied.
    pub(crate) fn check(&self) -> Result<(), String> {
        const MOST_CHARACTERS: u32 = 100_000;
        match self.changes.iter().find(|change| change.who > MOST_CHARACTERS) {
            Some(change) => Err(format!("entry {} changes a character numbered {}", self.number, change.who)),
            None => Ok(()),
        }
    }

    /// Takes its changes back.
    pub(crate) fn reverse(&self, state: &mut State, terms: &mut Terms) {
        state.apply(self.changes.iter().rev().map(Change::reversed));
        if let Some((before, _)) = &self.terms {
            terms.clone_from(before);
        }
    }

    /// Makes its changes again.
    pub(crate) fn repeat(&self, state: &mut State, terms: &mut Terms) {
        state.apply(self.changes.iter().cloned());
        if let Some((_, after)) = &self.terms {
            terms.clone_from(after);
        }
    }

    /// Whether its changes are part of the state, which is the sum of all that count.
    /// An amendment's are not: it rewrote the entries that it concerned.
    pub fn counts(&self) -> bool {
        self.standing == Standing::Played && self.struck_by.is_none() && !self.rewrites()
    }

    /// Whether it is an `amend` or a `strike`.
    pub fn rewrites(&self) -> bool {
        matches!(self.command, Command::Amend { .. } | Command::Strike { .. })
    }

    /// The words as one line, quoted where they need it.
    pub fn line(&self) -> String {
        crate::words::join(&self.words)
    }
}

/// The day, counted from 1, in which a reading of the clock falls.
pub fn day_of(minutes: i64) -> i64 {
    minutes.div_euclid(24 * 60) + 1
}

/// A note of the journal's own, which no rule made.
pub(crate) fn remark(kind: NoteKind, who: u32, state: &State, text: String) -> Note {
    Note { kind, who, at: state.now(), text, because: Vec::new(), rule: None, secret: false }
}

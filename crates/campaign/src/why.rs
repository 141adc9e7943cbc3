//! How a number came to be.

use bivouac_engine::{PARTY, State, Value};
use serde::Serialize;

use crate::{Campaign, Entry, Result};

/// How many changes are told.
const TURNS: usize = 6;
/// How many of the latest entries are stepped back through. Beyond them, only stored keys are followed.
const RECENT: i64 = 100;

/// How a number came to be.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Why {
    pub value: String,
    /// How it is worked out now.
    pub steps: Vec<String>,
    /// The latest entries that changed it, newest first.
    pub history: Vec<Turn>,
}

/// One change of a number.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Turn {
    /// Absent if there was no such number yet.
    pub from: Option<String>,
    pub to: String,
    /// Its notes are only those about this character.
    pub entry: Entry,
}

impl Campaign {
    /// `who` is a name or `party`.
    pub fn why(&self, who: &str, key: &str) -> Result<Why> {
        let _reading = self.db.unchecked_transaction()?;
        let now = self.snapshot()?;
        let (value, steps) = bivouac_engine::why(&now.rules, &now.state, who, key)?;
        let who = now.number_of(who)?;
        let read = |state: &State| {
            let name = if who == PARTY { "party" } else { state.name(who)? };
            bivouac_engine::get(&now.rules, state, name, key).ok()
        };
        let turn = |from, to, mut entry: Entry| {
            entry.notes.retain(|note| note.who == who);
            Turn { from, to, entry }
        };

        // Stepping back finds changes of computed keys too, which no entry records.
        let first_recent = self.last_number()? - RECENT;
        let (mut state, mut terms, mut later) = (now.state.clone(), now.terms.clone(), Some(value.clone()));
        let mut history = Vec::new();
        for entry in self.standing_from(first_recent)?.into_iter().rev().filter(Entry::counts) {
            let Some(to) = later.clone().filter(|_| history.len() < TURNS) else { break };
            entry.reverse(&mut state, &mut terms);
            if entry.changes.iter().any(|change| [who, PARTY].contains(&change.who)) {
                later = if entry.number == 1 { None } else { read(&state) };
                if later.as_ref() != Some(&to) {
                    history.push(turn(later.clone(), to, entry));
                }
            }
        }
        let stored = key.trim().to_lowercase();
        let older = if later.is_some() && history.len() < TURNS {
            self.touching(who, &stored, first_recent, RECENT)?
        } else {
            Vec::new()
        };
        let older = older.into_iter().filter(Entry::counts).filter_map(|entry| {
            let change = entry.changes.iter().find(|change| change.who == who && change.key == stored)?;
            Some(turn(change.from.as_ref().and_then(plain), plain(change.to.as_ref()?)?, entry))
        });
        history.extend(older.take(TURNS - history.len()));
        Ok(Why { value, steps, history })
    }
}

fn plain(value: &Value) -> Option<String> {
    match value {
        Value::YesNo(yes) => Some(if *yes { "yes" } else { "no" }.to_owned()),
        Value::Number(number) => Some(number.to_string()),
        Value::Text(text) => Some(text.clone()),
        Value::List(_) => None,
    }
}

//! A campaign at one moment, as every screen is drawn from it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use bivouac_campaign::{Campaign, Entry, Page, Result, Snapshot, Standing};
use bivouac_engine::{PARTY, Sheet, Shown, Status, Stop, Tone};

use crate::pending::Pending;
use crate::sight::Viewer;

const LATEST: usize = 8;

/// The campaign at one moment, secrets and all. Faces are given [`crate::sight::Seen`] instead.
pub struct View {
    pub snapshot: Snapshot,
    pub status: Status,
    pub pending: Vec<Pending>,
    pub recent: Recent,
    /// The live regions as each viewer sees them, drawn once however many screens they have.
    pub drawn: Mutex<HashMap<Viewer, Arc<Vec<String>>>>,
}

/// The end of the journal.
#[derive(Clone)]
pub struct Recent {
    /// Those that stand, newest first.
    pub entries: Vec<Arc<Entry>>,
    /// The commands that undo would take back and redo bring back.
    pub undo: Option<String>,
    pub redo: Option<String>,
}

impl Recent {
    pub fn read(campaign: &Campaign) -> Result<Self> {
        let undo = campaign.next_undo()?;
        let page =
            Page { limit: LATEST, before: Some(undo.as_ref().map_or(1, |entry| entry.number) + 1), ..Page::default() };
        let standing = campaign.log(&page)?.into_iter().filter(|entry| entry.standing == Standing::Played);
        let [undo, redo] = [undo, campaign.next_redo()?].map(|entry| entry.as_ref().map(Entry::line));
        Ok(Self { entries: standing.map(Arc::new).collect(), undo, redo })
    }

    /// After a plain new entry, which spares reading the others again.
    pub fn followed_by(&self, entry: &Entry) -> Self {
        let entries = std::iter::once(Arc::new(entry.clone())).chain(self.entries.iter().cloned());
        Self { entries: entries.take(LATEST).collect(), undo: Some(entry.line()), redo: None }
    }
}

impl View {
    pub fn new(snapshot: Snapshot, recent: Recent, pending: Vec<Pending>) -> Self {
        Self {
            status: bivouac_engine::status(&snapshot.rules, &snapshot.state)
                .unwrap_or_else(|fault| faulty(&snapshot, &fault)),
            snapshot,
            pending,
            recent,
            drawn: Mutex::default(),
        }
    }
}

/// Rules that fail to draw the sheets must leave the GM a screen on which to undo, or to change them.
fn faulty(now: &Snapshot, fault: &Stop) -> Status {
    let shown = vec![Shown {
        name: String::new(),
        label: "The rule files cannot draw the sheets:".to_owned(),
        text: fault.to_string(),
        details: vec!["undo the last command, or mend them on the Rules page".to_owned()],
        column: false,
        meter: None,
        chart: false,
        tone: Tone::Bad,
        secret: true,
        buttons: Vec::new(),
    }];
    let party = Sheet { who: PARTY, name: String::new(), away: false, retired: false, shown, keys: [].into() };
    let (day, time) =
        (bivouac_campaign::day_of(now.state.now()), crate::pieces::story::day_and_time(now.state.now()).1);
    Status { day, time, party, characters: Vec::new(), due: Vec::new() }
}

//! The rows of the campaign file: its head and its entries.

use std::collections::BTreeSet;

use bivouac_engine::State;
use bivouac_rules::Outline;
use rusqlite::{Params, Row, params};

use crate::{Campaign, Entry, Error, Result, Snapshot, Standing, Terms, day_of};

/// One page of the journal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    /// Only entries that concern this character's number.
    pub who: Option<u32>,
    /// Only entries that touch this day.
    pub day: Option<i64>,
    /// Only entries with a lower number: for the next page, the last number of this one.
    pub before: Option<i64>,
    pub limit: usize,
}

impl Default for Page {
    fn default() -> Self {
        Self { who: None, day: None, before: None, limit: 20 }
    }
}

/// The campaign as it stands, before its rules are loaded.
pub(crate) struct Head {
    pub seed: u64,
    pub revision: i64,
    pub terms: Terms,
    pub state: State,
}

const STANDINGS: [Standing; 3] = [Standing::Played, Standing::Undone, Standing::Dropped];
const PLAYED: i64 = Standing::Played as i64;
const UNDONE: i64 = Standing::Undone as i64;
const DROPPED: i64 = Standing::Dropped as i64;

impl Campaign {
    /// The latest revision. Cheap enough to poll for other processes' writes.
    pub fn revision(&self) -> Result<i64> {
        Ok(self.db.query_row("SELECT revision FROM head", [], |row| row.get(0))?)
    }

    /// The campaign as it stands.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let Head { revision, terms, state, .. } = self.head()?;
        Ok(Snapshot { revision, rules: self.rules(&terms)?, terms, state })
    }

    /// Newest first, undone entries among them. A page of one day has only entries that stand.
    pub fn log(&self, page: &Page) -> Result<Vec<Entry>> {
        let Page { who, day, before, limit } = *page;
        let (before, limit) = (before.unwrap_or(i64::MAX), i64::try_from(limit).unwrap_or(i64::MAX));
        match (who, day) {
            (None, None) => self.entries("WHERE number < ?1 ORDER BY number DESC LIMIT ?2", [before, limit]),
            (Some(who), None) => self.touching(who, "", before, limit),
            // An entry touches a day if it ends in it, or is the first to end later and began by then.
            (_, Some(day)) => self.entries(
                "WHERE number IN (
                     SELECT number FROM entry WHERE standing = ?5 AND last_day = ?1
                     UNION ALL SELECT * FROM (
                         SELECT number FROM entry WHERE standing = ?5 AND last_day > ?1 ORDER BY last_day, number LIMIT 1))
                 AND first_day <= ?1 AND number < ?2
                 AND (?4 IS NULL OR EXISTS (SELECT 1 FROM touch WHERE who = ?4 AND key = '' AND touch.number = entry.number))
                 ORDER BY number DESC LIMIT ?3",
                params![day, before, limit, who, PLAYED],
            ),
        }
    }

    /// Shows `each` the whole journal as it is at one moment, oldest first, holding one entry at a time.
    pub fn each_entry(&self, each: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        self.visit("SELECT standing, body FROM entry ORDER BY number", [], each)
    }

    pub fn entry(&self, number: i64) -> Result<Entry> {
        match self.entries("WHERE number = ?1", [number])?.pop() {
            Some(entry) => Ok(entry),
            None => Err(Error::BadInput(format!(
                "there is no entry {number}: the journal runs from 1 to {}, and `log` shows it",
                self.last_number()?
            ))),
        }
    }

    /// What `undo` would take back.
    pub fn next_undo(&self) -> Result<Option<Entry>> {
        Ok(self.entries("WHERE standing = ?1 AND number > 1 ORDER BY number DESC LIMIT 1", [PLAYED])?.pop())
    }

    /// What `redo` would bring back.
    pub fn next_redo(&self) -> Result<Option<Entry>> {
        Ok(self.entries("WHERE standing = ?1 ORDER BY number LIMIT 1", [UNDONE])?.pop())
    }

    pub(crate) fn head(&self) -> Result<Head> {
        let mut select = self.db.prepare_cached("SELECT seed, revision, terms, state FROM head")?;
        let (seed, revision, terms, state): (i64, _, String, String) = select.query_row([], |row| row.try_into())?;
        Ok(Head {
            seed: seed as u64,
            revision,
            terms: serde_json::from_str(&terms)?,
            state: serde_json::from_str(&state)?,
        })
    }

    pub(crate) fn put_head(&self, seed: u64, revision: i64, terms: &Terms, state: &State) -> Result<()> {
        let row = params![seed as i64, revision, serde_json::to_string(terms)?, serde_json::to_string(state)?];
        self.db
            .prepare_cached("REPLACE INTO head (id, seed, revision, terms, state) VALUES (1, ?1, ?2, ?3, ?4)")?
            .execute(row)?;
        Ok(())
    }

    pub(crate) fn last_number(&self) -> Result<i64> {
        Ok(self.db.prepare_cached("SELECT max(number) FROM entry")?.query_row([], |row| row.get(0))?)
    }

    /// `clauses` follow `FROM entry`.
    pub(crate) fn entries(&self, clauses: &str, values: impl Params) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        self.visit(&format!("SELECT standing, body FROM entry {clauses}"), values, |entry| {
            entries.push(entry);
            Ok(())
        })?;
        Ok(entries)
    }

    /// `select` gives a standing and a body.
    fn visit(&self, select: &str, values: impl Params, mut each: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        self.db.prepare_cached(select)?.query_and_then(values, read_entry)?.try_for_each(|entry| each(entry?))
    }

    /// The entries from this number on that have not been undone, oldest first.
    pub(crate) fn standing_from(&self, number: i64) -> Result<Vec<Entry>> {
        self.entries("WHERE standing = ?1 AND number >= ?2 ORDER BY number", [PLAYED, number])
    }

    /// The latest entries that changed a stored key; with an empty key, that concern `who` at all.
    pub(crate) fn touching(&self, who: u32, key: &str, before: i64, limit: i64) -> Result<Vec<Entry>> {
        self.entries(
            "WHERE number IN (
                 SELECT number FROM touch WHERE who = ?1 AND key = ?2 AND number < ?3 ORDER BY number DESC LIMIT ?4)
             ORDER BY number DESC",
            params![who, key, before, limit],
        )
    }

    /// Given the rules that it was played under, it is indexed only by the keys that `why` can be asked about.
    /// In a long journal each character and key costs a page of the file.
    pub(crate) fn insert(&self, entry: &Entry, rules: Option<&Outline>) -> Result<()> {
        let mut insert = self.db.prepare_cached("REPLACE INTO entry VALUES (?1, ?2, ?3, ?4, ?5)")?;
        // An amendment is filed under the day on which it was made.
        let first = day_of(if entry.rewrites() { entry.ended } else { entry.began });
        insert.execute(params![
            entry.number,
            entry.standing as i64,
            first,
            day_of(entry.ended),
            serde_json::to_string(entry)?
        ])?;
        self.index("INSERT INTO touch VALUES (?1, ?2, ?3)", entry, rules)
    }

    /// Puts another version of an entry in its place, and files the present one under the amendment.
    pub(crate) fn swap(&self, amendment: i64, entry: &Entry) -> Result<()> {
        let present = self.entry(entry.number)?;
        self.index("DELETE FROM touch WHERE who = ?1 AND key = ?2 AND number = ?3", &present, None)?;
        self.shelve(amendment, &present)?;
        self.insert(entry, None)
    }

    pub(crate) fn shelve(&self, amendment: i64, entry: &Entry) -> Result<()> {
        let mut insert = self.db.prepare_cached("REPLACE INTO replaced VALUES (?1, ?2, ?3)")?;
        insert.execute(params![amendment, entry.number, serde_json::to_string(entry)?])?;
        Ok(())
    }

    /// Shows `each` the other versions of the entries that an amendment rewrote.
    pub(crate) fn each_shelved(&self, amendment: i64, each: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        self.visit("SELECT ?2, body FROM replaced WHERE amendment = ?1 ORDER BY number", [amendment, PLAYED], each)
    }

    pub(crate) fn mark(&self, entry: &Entry) -> Result<()> {
        self.db.execute("UPDATE entry SET standing = ?1 WHERE number = ?2", [entry.standing as i64, entry.number])?;
        Ok(())
    }

    /// Play goes on, so what was undone can no longer be redone.
    pub(crate) fn drop_undone(&self) -> Result<()> {
        self.db.prepare_cached("UPDATE entry SET standing = ?1 WHERE standing = ?2")?.execute([DROPPED, UNDONE])?;
        Ok(())
    }

    fn index(&self, statement: &str, entry: &Entry, rules: Option<&Outline>) -> Result<()> {
        let changed = entry.changes.iter().flat_map(|change| [(change.who, ""), (change.who, change.key.as_str())]);
        let touches: BTreeSet<_> = changed.chain(entry.notes.iter().map(|note| (note.who, ""))).collect();
        let mut statement = self.db.prepare_cached(statement)?;
        let asked_about = |key: &str| rules.is_none_or(|rules| rules.keys.iter().any(|known| known.name == key));
        for (who, key) in touches.into_iter().filter(|(_, key)| key.is_empty() || asked_about(key)) {
            statement.execute(params![who, key, entry.number])?;
        }
        Ok(())
    }
}

fn read_entry(row: &Row) -> Result<Entry> {
    let standing =
        STANDINGS.get(usize::from(row.get::<_, u8>(0)?)).ok_or_else(|| Error::damaged("an entry has no standing"))?;
    let entry: Entry = serde_json::from_str(&row.get::<_, String>(1)?)?;
    entry.check().map_err(Error::damaged)?;
    Ok(Entry { standing: *standing, ..entry })
}

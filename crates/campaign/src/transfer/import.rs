//! Making a campaign of an export, and checking that it fits together.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;

use bivouac_engine::{State, Value};
use serde::de::DeserializeOwned;

use super::stream::{self, Place, unfit};
use super::{MAX_STATE_BYTES, Part, VERSION, state_too_large};
use crate::compiled::Edition;
use crate::{Campaign, Entry, Result, Terms};

impl Campaign {
    /// Makes a new file of what [`Self::export`] wrote.
    pub fn import(path: &Path, json: impl Read) -> Result<Self> {
        Self::build(path, |campaign| {
            let transaction = campaign.db.unchecked_transaction()?;
            let mut import = Import::default();
            stream::read(json, &mut |place, json| import.take(campaign, place, json))?;
            import.finish(campaign)?;
            Ok(transaction.commit()?)
        })
    }
}

/// What has to be kept until everything has been read.
#[derive(Default)]
struct Import {
    /// The JSON of the single values.
    head: BTreeMap<Place, String>,
    entries: i64,
    sum: Ledger,
    editions_named: BTreeSet<i64>,
}

impl Import {
    fn take(&mut self, campaign: &Campaign, place: Place, json: &str) -> Result<()> {
        match place {
            Place::Version if parse::<u32>(Part::Head, json, "its version")? != VERSION => {
                Err(unfit("a newer release wrote it, so update Bivouac"))
            }
            Place::Entries => {
                self.entries += 1;
                let entry = self.entry(json, &format!("entry {}", self.entries))?;
                if entry.number != self.entries {
                    return Err(unfit(format!("entry {} is missing", self.entries)));
                }
                for change in entry.changes.iter().filter(|_| entry.counts()) {
                    self.sum.set(change.who, &change.key, change.to.as_ref())?;
                }
                campaign.insert(&entry, None)
            }
            Place::ReplacedBy(amendment) => {
                campaign.shelve(amendment, &self.entry(json, &format!("what entry {amendment} replaced"))?)
            }
            Place::Edition(id) => {
                campaign.put_edition(&Edition { id, rulebook: parse(Part::Edition, json, "its rule text")? })
            }
            _ => {
                Part::Head.check_size(json).map_err(unfit)?;
                self.head.insert(place, json.to_owned());
                Ok(())
            }
        }
    }

    fn entry(&mut self, json: &str, what: &str) -> Result<Entry> {
        let entry: Entry = parse(Part::Entry, json, what)?;
        entry.check().map_err(unfit)?;
        self.editions_named.extend(entry.terms.iter().flat_map(|(from, to)| [from.edition, to.edition]));
        Ok(entry)
    }

    fn finish(mut self, campaign: &Campaign) -> Result<()> {
        let terms: Terms = self.single(Place::Terms, "its terms")?;
        self.editions_named.insert(terms.edition);
        let mut held = campaign.db.prepare("SELECT 1 FROM edition WHERE id = ?1")?;
        for id in &self.editions_named {
            if !held.exists([id])? {
                return Err(unfit("rule text is missing"));
            }
        }
        let state = self.single(Place::State, "its state")?;
        if self.entries == 0 || Ledger::of(&state)? != self.sum {
            return Err(unfit("its journal does not add up to its state"));
        }
        let seed: String = self.single(Place::Seed, "its seed")?;
        let seed = seed.parse().map_err(|_| unfit("its seed is not a number"))?;
        bivouac_engine::status(&*campaign.rules(&terms)?, &state)?;
        campaign.put_head(seed, self.single(Place::Revision, "its revision")?, &terms, &state)
    }

    fn single<T: DeserializeOwned>(&self, place: Place, what: &str) -> Result<T> {
        parse(Part::Head, self.head.get(&place).map_or("", String::as_str), what)
    }
}

fn parse<T: DeserializeOwned>(part: Part, json: &str, what: &str) -> Result<T> {
    part.check_size(json).map_err(unfit)?;
    serde_json::from_str(json).map_err(|cause| unfit(format!("in {what}, {cause}")))
}

/// A state with its values as JSON, which can be weighed as it grows.
#[derive(Default, PartialEq)]
struct Ledger {
    values: BTreeMap<(u32, String), String>,
    bytes: usize,
}

impl Ledger {
    fn of(state: &State) -> Result<Self> {
        let mut ledger = Self::default();
        for (who, record) in (0..).zip([&state.party].into_iter().chain(&state.characters)) {
            record.iter().try_for_each(|(key, value)| ledger.set(who, key, Some(value)))?;
        }
        Ok(ledger)
    }

    fn set(&mut self, who: u32, key: &str, value: Option<&Value>) -> Result<()> {
        let weight = |json: &String| key.len() + json.len() + r#""":,"#.len();
        let (place, json) = ((who, key.to_owned()), value.map(serde_json::to_string).transpose()?);
        self.bytes += json.as_ref().map_or(0, weight);
        let old = match json {
            Some(json) => self.values.insert(place, json),
            None => self.values.remove(&place),
        };
        self.bytes -= old.as_ref().map_or(0, weight);
        if self.bytes > MAX_STATE_BYTES { Err(unfit(state_too_large())) } else { Ok(()) }
    }
}

//! Playing one command on a snapshot, without saving anything.

use std::collections::BTreeSet;

use bivouac_dice::Generator;
use bivouac_engine::{Call, Note, NoteKind, Outcome, Stop};

use crate::answers::Policy;
use crate::compiled::Edition;
use crate::{Campaign, Command, Entry, Error, Result, Snapshot, asides, remark};

/// One write as it is worked out.
pub(crate) struct Play<'a> {
    pub campaign: &'a Campaign,
    pub seed: u64,
    /// The campaign as the write has left it so far.
    pub now: Snapshot,
    /// Rule text that the campaign does not hold yet.
    pub fresh: Option<Edition>,
    pub reached: BTreeSet<String>,
}

impl<'a> Play<'a> {
    pub fn new(campaign: &'a Campaign, seed: u64, now: Snapshot) -> Self {
        Self { campaign, seed, now, fresh: None, reached: BTreeSet::new() }
    }

    pub fn generator(&self, stream: i64) -> Generator {
        Generator::new(self.seed, stream as u64)
    }

    /// Plays an entry's command, and fills the entry in with what came of it.
    pub fn entry(&mut self, entry: &mut Entry, mut policy: Policy) -> Result<()> {
        let mut notes = Vec::new();
        let before = match &mut entry.command {
            Command::Act(calls) => {
                calls.iter_mut().for_each(|call| call.force |= entry.forced);
                let before = self.act(calls, &mut policy, &mut notes)?;
                // An entry with remarks tells its own difference.
                if let ([call], []) = (&calls[..], &entry.remarks[..]) {
                    notes.extend(asides::of_sheet(&before, &self.now, call));
                }
                before
            }
            Command::Rules(change) => {
                let before = self.now.clone();
                // Played again, it keeps the text that it moved to, whatever this release holds.
                let moved_to =
                    entry.terms.as_ref().filter(|(from, to)| from.edition != to.edition).map(|(_, to)| to.edition);
                notes = self.change_rules(change, moved_to, entry.forced, &mut policy)?;
                (change.update, change.files) = Default::default();
                before
            }
            Command::New => self.adopt(&mut policy, &mut notes)?,
            _ => {
                return Err(Error::BadInput(
                    "an entry can only be replaced by a command of the game or of `rules`".into(),
                ));
            }
        };
        let state = &self.now.state;
        for (name, text) in &entry.remarks {
            notes.extend(state.find(name).map(|who| remark(NoteKind::Result, who, state, text.clone())));
        }
        notes.extend(policy.known.leftovers(&self.now.state));
        let spare = policy.spare(&self.now.state);
        (entry.notes, entry.answers) = (notes, [policy.used, spare].concat());
        entry.span(&before, &self.now);
        Ok(())
    }

    /// Plays the calls in order. Returns the campaign as it was before.
    fn act(&mut self, calls: &[Call], policy: &mut Policy, notes: &mut Vec<Note>) -> Result<Snapshot> {
        let mut before = None;
        for call in calls {
            let result = bivouac_engine::run(&self.now.rules, &self.now.state, call, policy);
            before.get_or_insert(self.accept(result, policy, notes)?);
            notes.extend(policy.unasked.drain(..).filter_map(|choice| asides::unasked(&self.now, call, &choice)));
        }
        Ok(before.unwrap_or_else(|| self.now.clone()))
    }

    /// Fits the state to the present rules. Returns the campaign as it was before.
    pub fn adopt(&mut self, policy: &mut Policy, notes: &mut Vec<Note>) -> Result<Snapshot> {
        let result = bivouac_engine::adopt(&self.now.rules, &self.now.state, policy);
        self.accept(result, policy, notes)
    }

    /// Hands back the snapshot that the outcome replaces, which spares an amendment a copy for each entry.
    fn accept(
        &mut self,
        result: Result<Outcome, Stop>,
        policy: &mut Policy,
        notes: &mut Vec<Note>,
    ) -> Result<Snapshot> {
        if let Some(failure) = policy.failure.take() {
            return Err(failure);
        }
        match result {
            Ok(outcome) => {
                self.reached.extend(outcome.reached);
                notes.extend(outcome.notes);
                let Snapshot { revision, terms, rules, .. } = &self.now;
                let after =
                    Snapshot { state: outcome.state, revision: *revision, terms: terms.clone(), rules: rules.clone() };
                Ok(std::mem::replace(&mut self.now, after))
            }
            Err(Stop::Question { question, so_far }) => {
                Err(Error::Question { question, so_far: notes.drain(..).chain(so_far).collect() })
            }
            Err(stop) => Err(stop.into()),
        }
    }
}

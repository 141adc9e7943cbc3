//! Enters sheets on a copy of a campaign, with the commands that a GM would type.

use std::collections::BTreeSet;

use bivouac_campaign::{Error, Result};
use bivouac_engine::{Call, Machine, Question, SET, State, Stop};
use bivouac_rules::{Action, RuleSet};

use crate::party::own_numbers;
use crate::present::{EDIT, Party};
use crate::text::kebab;
use crate::{Arrival, Recharge, Sheet};

/// The calls so far, and the state that they lead to.
pub(crate) struct Draft<'r> {
    pub rules: &'r RuleSet,
    pub state: State,
    pub calls: Vec<Call>,
}

/// A flag without its dashes, and one value.
type Flag = (String, String);

fn call(action: &Action, name: &str, flags: &[Flag]) -> Call {
    let mut call = Call { action: action.name.clone(), ..Call::default() };
    let who = action.inputs.first().map(|input| (input.name.clone(), name.to_owned()));
    who.into_iter().chain(flags.to_vec()).for_each(|(flag, value)| call.args.entry(flag).or_default().push(value));
    call
}

impl<'r> Draft<'r> {
    pub fn enter(&mut self, mut sheet: Sheet) -> Result<Arrival> {
        let before = Party::of(self.rules, &self.state)?.find(&sheet.name);
        let own = || before.iter().flat_map(|before| &before.pools).map(|pool| &pool.name);
        for pool in &mut sheet.pools {
            // A file's names have lost their punctuation, which one that was typed here may have.
            if let Some(name) = own().filter(|name| kebab(name) == pool.name).min_by_key(|name| **name != pool.name) {
                pool.name.clone_from(name);
            }
            // The rules know a dawn's share only as a roll.
            if let Recharge::DawnRoll(roll) = &mut pool.recharge
                && roll.parse::<u8>().is_ok()
            {
                roll.push_str("d1");
            }
        }
        let mut notes = std::mem::take(&mut sheet.notes);
        let numbers = own_numbers::read(self.rules, &sheet, &mut notes);
        let mut left_out = self.fill_in(&sheet, before.as_ref(), &mut notes)?;
        let mut party = Party::of(self.rules, &self.state)?;
        let had: Vec<_> = numbers.iter().map(|(key, _)| party.number(&sheet.name, key)).collect();
        // They come last, since the rest may start them anew, as falling to 0 HP does death saves.
        left_out.extend(self.set_state(&sheet.name, [sheet.state(), numbers.clone()].concat(), &mut notes)?);
        if !left_out.is_empty() {
            notes.push(format!("Left out, as these rules have no use for it: {}.", left_out.join(", ")));
        }
        let mut party = Party::of(self.rules, &self.state)?;
        let after = party.find(&sheet.name).unwrap_or_else(|| sheet.clone());
        let changed = numbers.iter().zip(had).filter_map(|((key, _), had)| {
            let (had, has) = had.zip(party.number(&sheet.name, key)).filter(|(had, has)| had != has)?;
            Some(if before.is_some() { format!("{key} {had} → {has}") } else { format!("{key} {has}") })
        });
        let changed: Vec<_> = changed.collect();
        let Some(before) = before else {
            return Ok(Arrival { changes: [after.summary(), changed].concat(), name: after.name, new: true, notes });
        };
        let pools = after.pools.iter().map(|pool| &pool.name).filter(|name| sheet.pool(name).is_none());
        let traits = after.traits.keys();
        let kept: BTreeSet<_> = pools.chain(traits).filter(|name| !sheet.traits.contains_key(*name)).cloned().collect();
        if !kept.is_empty() {
            let kept = Vec::from_iter(kept).join(", ");
            notes.push(format!("Kept, though not in the file: {kept}. Edit the sheet to remove any."));
        }
        Ok(Arrival { changes: [before.changes_to(&after), changed].concat(), name: after.name, new: false, notes })
    }

    fn action(&self, name: &str) -> Result<&'r Action> {
        let missing = || Error::BadInput(format!("these rules have no `{name}`, which an import needs"));
        self.rules.outline.action(name).ok_or_else(missing)
    }

    /// Adds the character, or edits what differs. Gives the flags that the rules lack.
    fn fill_in(&mut self, sheet: &Sheet, before: Option<&Sheet>, notes: &mut Vec<String>) -> Result<Vec<String>> {
        let action = self.action(if before.is_some() { EDIT } else { "add" })?;
        let input = |(flag, _): &Flag| action.inputs.iter().find(|input| input.name == *flag && !input.positional);
        let had = before.map(Sheet::flags).unwrap_or_default();
        let wanted = sheet.flags().into_iter().filter(|flag| !had.contains(flag));
        let (mut taken, lacking): (Vec<_>, Vec<_>) = wanted.partition(|flag| input(flag).is_some());
        let mut required = action.inputs.iter().filter(|input| input.required && !input.positional);
        if let Some(input) = required.find(|input| taken.iter().all(|(flag, _)| *flag != input.name)) {
            let label = &input.label;
            let example = input.example.as_ref().map(|example| format!(", such as {example}")).unwrap_or_default();
            return Err(Error::BadInput(format!(
                "these rules need \"{label}\", which the file lacks: give it in a column of that name{example}"
            )));
        }
        if let Err(Stop::BadInput(_)) = self.rehearse(&call(action, &sheet.name, &taken)) {
            // One trait or pool that the rules do not know must not keep a character out.
            let (several, single): (Vec<_>, Vec<_>) =
                taken.into_iter().partition(|flag| input(flag).is_some_and(|input| input.many));
            self.rehearse(&call(action, &sheet.name, &single))?;
            taken = single.clone();
            for flag in several {
                match self.rehearse(&call(action, &sheet.name, &[&single[..], std::slice::from_ref(&flag)].concat())) {
                    Err(Stop::BadInput(why)) => {
                        let why = why.trim_start_matches(&format!("--{}: ", flag.0));
                        notes.push(format!(
                            "Left out {} {}: {}",
                            flag.0,
                            flag.1,
                            why.split(" (it takes").next().unwrap_or(why)
                        ));
                    }
                    _ => taken.push(flag),
                }
            }
        }
        self.play(call(action, &sheet.name, &taken))?;
        let mut lacking: Vec<_> = lacking.into_iter().map(|(flag, _)| flag).collect();
        lacking.dedup();
        Ok(lacking)
    }

    /// Sets the keys that differ. Gives those that the rules lack.
    fn set_state(&mut self, name: &str, keys: Vec<(String, i64)>, notes: &mut Vec<String>) -> Result<Vec<String>> {
        let mut machine = Machine::quiet(self.rules, &self.state)?;
        let (mut held, mut typed, mut lacking) = (Vec::new(), Vec::new(), Vec::new());
        for (key, wanted) in keys {
            match machine.key(name, &key) {
                Ok((code, args)) if code.set.is_some() => {
                    if machine.work_out(code.get, &args)? != wanted {
                        typed.push(("keys".to_owned(), format!("{key}={wanted}")));
                    }
                    held.push((key, wanted));
                }
                // What is left of a pool or a die goes unsaid, since the pool or the die has been named.
                _ if wanted == 0 || key.contains(':') => {}
                _ => lacking.push(key),
            }
        }
        if !typed.is_empty() {
            self.play(call(self.action(SET)?, name, &typed))?;
        }
        machine.reload(&self.state)?;
        for (key, wanted) in held {
            let (code, args) = machine.key(name, &key)?;
            let value = machine.work_out(code.get, &args)?;
            if value != wanted {
                notes.push(format!("The file has {key} {wanted}, but the rules hold it at {value}."));
            }
        }
        Ok(lacking)
    }

    /// The real write rolls its own dice, if entering a sheet takes any.
    fn rehearse(&self, call: &Call) -> Result<State, Stop> {
        let mut answers = |question: &Question| Some(question.unaided(|_| 1));
        Ok(bivouac_engine::run(self.rules, &self.state, call, &mut answers)?.state)
    }

    fn play(&mut self, call: Call) -> Result<()> {
        let state = self.rehearse(&call)?;
        if state != self.state {
            self.state = state;
            self.calls.push(call);
        }
        Ok(())
    }
}

//! Changing the rules of a running campaign.

use std::collections::BTreeMap;
use std::mem::take;

use bivouac_engine::{Note, NoteKind, PARTY, State};
use bivouac_rulebook::Rulebook;
use bivouac_rules::{Library, Outline, Setup, Topic, Version, differences, suggest};

use crate::answers::Policy;
use crate::compiled::Edition;
use crate::play::Play;
use crate::{Dormant, Error, Result, RulesChange, Terms, difference, remark};

impl Play<'_> {
    pub fn change_rules(
        &mut self,
        change: &RulesChange,
        moved_to: Option<i64>,
        force: bool,
        policy: &mut Policy,
    ) -> Result<Vec<Note>> {
        let before = self.now.clone();
        let old = self.edition(before.terms.edition)?;
        let new = match moved_to {
            Some(id) => self.edition(id)?,
            None => revised(&old, change)?,
        };
        let mut terms = Terms { edition: new.id, ..before.terms.clone() };
        choose_modules(&mut terms.setup, change);
        let bare = Setup { options: BTreeMap::new(), exceptions: BTreeMap::new(), ..terms.setup.clone() };
        let plain = new.compile(&bare)?;
        let offered = &plain.outline;
        sort_options(&mut terms, offered);
        choose_options(&mut terms.setup, change, offered, &before.state)?;
        self.now.rules = if terms.setup == bare { plain.clone() } else { new.compile(&terms.setup)? };
        self.now.terms = terms;

        let loaded = before
            .rules
            .outline
            .modules
            .iter()
            .filter(|module| offered.modules.iter().any(|kept| kept.id == module.id));
        let rewritten: Vec<_> =
            loaded.filter_map(|module| rewritten(&module.id, &old.rulebook, &new.rulebook)).collect();
        let needs_consent = moved_to.is_none() && !rewritten.is_empty();
        let workings = if rewritten.is_empty() {
            Vec::new()
        } else {
            let from = Version { setup: &before.terms.setup, library: &old.rulebook };
            differences(from, Version { setup: &self.now.terms.setup, library: &new.rulebook }).unwrap_or_default()
        };
        // The rules, options and modules are told as an undo tells them.
        let workings = workings.into_iter().filter(|one| one.topic > Topic::Options).map(|one| one.text);
        let lines = rewritten.into_iter().chain(difference::of_rules(&before, &self.now)).chain(workings);
        let mut notes: Vec<_> = lines.map(|text| remark(NoteKind::Result, PARTY, &before.state, text)).collect();
        self.adopt(policy, &mut notes)?;
        if (needs_consent || notes.iter().any(|note| note.kind == NoteKind::Warning)) && !force {
            let listed: String = notes.iter().map(|note| format!("\n  {note}")).collect();
            return Err(Error::Refused {
                reason: format!("this would change the running game:{listed}"),
                rule: None,
                forceable: true,
            });
        }
        if notes.is_empty() {
            notes.push(remark(NoteKind::Result, PARTY, &before.state, "The rules in play stay as they were".into()));
        }
        if new.id != old.id && moved_to.is_none() {
            self.fresh = Some(new);
        }
        Ok(notes)
    }

    fn edition(&self, id: i64) -> Result<Edition> {
        match &self.fresh {
            Some(fresh) if fresh.id == id => Ok(Edition { id, rulebook: fresh.rulebook.clone() }),
            _ => self.campaign.edition(id),
        }
    }
}

fn revised(old: &Edition, change: &RulesChange) -> Result<Edition> {
    let mut rulebook = old.rulebook.clone();
    if change.update {
        // A file that a release has dropped stays, since the table may be using it.
        rulebook.built_in.extend(Rulebook::built_in().built_in);
    }
    for (id, source) in &change.files {
        rulebook.add(id.clone(), source.clone())?;
    }
    Ok(if rulebook == old.rulebook { Edition { id: old.id, rulebook } } else { Edition::of(rulebook) })
}

/// Says how much of a file's text is new, if any is.
fn rewritten(id: &str, old: &Rulebook, new: &Rulebook) -> Option<String> {
    let (old, new) = (old.source(id)?.text, new.source(id)?.text);
    let only_in = |text: &str, other: &str| {
        let others: std::collections::BTreeSet<_> = other.lines().collect();
        text.lines().filter(|line| !others.contains(line)).count()
    };
    (old != new)
        .then(|| format!("`{id}` has new text (lines in: {}, out: {})", only_in(&new, &old), only_in(&old, &new)))
}

fn choose_modules(setup: &mut Setup, change: &RulesChange) {
    if let Some(rules) = change.rules.as_ref().filter(|rules| **rules != setup.rules) {
        setup.rules.clone_from(rules);
    }
    for id in change.with.iter().chain(&change.without) {
        setup.with.retain(|other| other != id);
        setup.without.retain(|other| other != id);
    }
    setup.with.extend(change.with.iter().cloned());
    setup.without.extend(change.without.iter().cloned());
}

/// Puts aside the values of options that are gone, and takes up those of options that are back.
fn sort_options(terms: &mut Terms, offered: &Outline) {
    fn sort<V>(live: &mut BTreeMap<String, V>, dormant: &mut BTreeMap<String, V>, offered: &Outline) {
        let all = take(dormant).into_iter().chain(take(live));
        (*live, *dormant) = all.partition(|(name, _)| offered.options.iter().any(|option| option.name == *name));
    }
    let Dormant { options, exceptions } = &mut terms.dormant;
    sort(&mut terms.setup.options, options, offered);
    sort(&mut terms.setup.exceptions, exceptions, offered);
}

fn choose_options(setup: &mut Setup, change: &RulesChange, offered: &Outline, state: &State) -> Result<()> {
    let who = change.only_for.as_ref().map(|name| state.find(name)).transpose()?;
    let names = || offered.options.iter().map(|option| &option.name);
    let unset = change.unset.iter().map(|name| (name, None));
    for (name, value) in unset.chain(change.set.iter().map(|(name, value)| (name, Some(value.clone())))) {
        if !names().any(|known| known == name) {
            return Err(Error::BadInput(format!("these rules have no option `{name}`: {}", suggest(name, names()))));
        }
        match (who, value) {
            (None, Some(value)) => setup.options.insert(name.clone(), value),
            (None, None) => setup.options.remove(name),
            (Some(who), Some(value)) => setup.exceptions.entry(name.clone()).or_default().insert(who, value),
            (Some(who), None) => setup.exceptions.entry(name.clone()).or_default().remove(&who),
        };
    }
    setup.exceptions.retain(|_, values| !values.is_empty());
    Ok(())
}

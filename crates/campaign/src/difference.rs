//! What differs between two moments of a campaign, in the words of its sheets.

use std::collections::BTreeSet;
use std::sync::Arc;

use bivouac_engine::{Note, NoteKind, PARTY, Sheet, moment};
use bivouac_rules::ModuleKind;

use crate::{Snapshot, remark};

/// What an undo or an amendment did to the clock, the rules and each sheet.
pub(crate) fn between(before: &Snapshot, after: &Snapshot) -> Vec<Note> {
    let note = |who, text| remark(NoteKind::Result, who, &after.state, text);
    let mut notes: Vec<_> = of_rules(before, after).into_iter().map(|text| note(PARTY, text)).collect();
    let (then, now) = (before.state.now(), after.state.now());
    if then != now {
        notes.push(note(PARTY, format!("Clock: {} → {}", moment(then), moment(now))));
    }
    // A sheet that the rules fail to draw must not stand in the way of an undo.
    let (Some(old), Some(new)) = (sheets(before), sheets(after)) else { return notes };
    let (gone, come) = (old.iter().skip(new.len()), new.iter().skip(old.len()));
    notes.extend(gone.map(|sheet| note(sheet.who, format!("{} is no longer in the campaign", sheet.name))));
    notes.extend(come.map(|sheet| note(sheet.who, format!("{} is in the campaign", sheet.name))));
    for (old, new) in old.iter().zip(&new) {
        let name = if new.who == PARTY { "Party" } else { &new.name };
        for secret in [false, true] {
            let changed = of_sheet(old, new, secret);
            if !changed.is_empty() {
                notes.push(Note { secret, ..note(new.who, format!("{name}: {}", changed.join("; "))) });
            }
        }
    }
    notes
}

fn sheets(snapshot: &Snapshot) -> Option<Vec<Sheet>> {
    let status = bivouac_engine::status(&snapshot.rules, &snapshot.state).ok()?;
    Some([status.party].into_iter().chain(status.characters).collect())
}

fn of_sheet(old: &Sheet, new: &Sheet, secret: bool) -> Vec<String> {
    let mut changed = Vec::new();
    if !secret {
        changed.extend((old.name != new.name).then(|| format!("was called {}", old.name)));
        changed.extend((old.away != new.away).then(|| if new.away { "away" } else { "back" }.to_owned()));
        changed.extend(
            (old.retired != new.retired).then(|| if new.retired { "retired" } else { "in the party" }.to_owned()),
        );
    }
    let mut seen = BTreeSet::new();
    for label in old.shown.iter().chain(&new.shown).map(|shown| &shown.label).filter(|label| seen.insert(*label)) {
        let texts = |sheet: &Sheet| -> Vec<String> {
            let shown = sheet.shown.iter().filter(|shown| shown.label == *label && shown.secret == secret);
            shown.map(|shown| shown.text.clone()).collect()
        };
        let (was, is) = (texts(old), texts(new));
        let only_in = |texts: &[String], others: &[String]| {
            let own: Vec<_> = texts.iter().filter(|text| !others.contains(text) && !text.is_empty()).cloned().collect();
            own.join(", ")
        };
        // A sheet leaves out what is ordinary, and has no word for it.
        changed.extend(match (only_in(&was, &is), only_in(&is, &was)) {
            (from, to) if from == to => None,
            (from, to) if from.is_empty() => Some(format!("{label} now {to}")),
            (from, to) if to.is_empty() => Some(format!("{label} no longer {from}")),
            (from, to) => Some(format!("{label} {from} → {to}")),
        });
    }
    changed
}

/// The modules, options and rule texts that differ.
pub(crate) fn of_rules(before: &Snapshot, after: &Snapshot) -> Vec<String> {
    if Arc::ptr_eq(&before.rules, &after.rules) {
        return Vec::new();
    }
    let (old, new) = (&before.rules.outline, &after.rules.outline);
    let mut lines = Vec::new();
    for (from, to, now) in [(old, new, "off"), (new, old, "on")] {
        let chosen = from.modules.iter().filter(|module| module.kind != ModuleKind::Part);
        let only = chosen.filter(|module| to.modules.iter().all(|other| other.id != module.id));
        lines.extend(only.map(|module| format!("{} (`{}`) is {now}", module.name, module.id)));
    }
    for option in &new.options {
        let name = &option.name;
        let was = old.options.iter().find(|was| was.name == *name && was.value != option.value);
        lines.extend(was.map(|was| format!("Option `{name}`: {} → {}", was.value, option.value)));
        for who in 1..=after.state.characters.len() as u32 {
            let [was, is] =
                [before, after].map(|at| at.terms.setup.exceptions.get(name).and_then(|values| values.get(&who)));
            if was != is {
                let shared = format!("{} (as for everyone)", option.value);
                let [was, is] = [was, is].map(|value| value.unwrap_or(&shared));
                lines.push(format!("Option `{name}` for {}: {was} → {is}", after.state.name(who).unwrap_or_default()));
            }
        }
    }
    if before.terms.edition != after.terms.edition {
        for rule in new.rules.iter().filter(|rule| old.modules.iter().any(|module| module.id == rule.module)) {
            let was = old.rules.iter().find(|was| was.id == rule.id);
            if was.is_none_or(|was| (&was.text, &was.ruling) != (&rule.text, &rule.ruling)) {
                lines.push(format!("{} now reads: {}", rule.title, format!("{} {}", rule.text, rule.ruling).trim()));
            }
        }
        let gone = old.rules.iter().filter(|rule| new.rules.iter().all(|kept| kept.id != rule.id));
        lines.extend(gone.map(|rule| format!("{} is no longer a rule", rule.title)));
    }
    lines
}

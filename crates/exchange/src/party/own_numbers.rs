//! The columns that only a campaign's rules give a meaning to, such as Fatigue.

use bivouac_campaign::{Result, Snapshot};
use bivouac_rules::program::Type;
use bivouac_rules::{Key, RuleSet};

use super::cells;
use super::columns::{Column, says_nothing};
use crate::Sheet;
use crate::present::Party;
use crate::text::{kebab, quoted, titled};

/// The numbers of a character that the GM can set, and that no usual column holds.
fn keys(rules: &RuleSet) -> impl Iterator<Item = &Key> {
    let inputs = rules.outline.actions.iter().flat_map(|action| &action.inputs);
    let usual: Vec<_> = inputs.filter(|input| input.stat.is_some() && Column::headed(&input.name).is_some()).collect();
    let all = rules.outline.keys.iter().zip(&rules.program.keys);
    let numbers = all.filter(|(_, code)| code.listed && code.ty == Type::Number).map(|(key, _)| key);
    numbers.filter(move |key| {
        let is_usual =
            Column::headed(&key.name).is_some() || usual.iter().any(|input| input.stat.as_ref() == Some(&key.name));
        key.settable && !(key.of_party || key.keyed || key.secret || is_usual)
    })
}

/// What a list's other columns give, by key.
pub fn read(rules: &RuleSet, sheet: &Sheet, notes: &mut Vec<String>) -> Vec<(String, i64)> {
    let number = |key: &Key| {
        let (heading, cell) = sheet.others.iter().find(|(heading, _)| kebab(heading) == key.name)?;
        let left_out = |fault| notes.push(format!("The column {} was left out: {fault}.", quoted(heading)));
        Some((key.name.clone(), (!says_nothing(cell)).then(|| cells::bonus(cell))?.map_err(left_out).ok()?))
    };
    keys(rules).filter_map(number).collect()
}

/// A note of the columns that these rules have no use for either.
pub fn unread(rules: &RuleSet, sheet: &Sheet) -> Option<String> {
    let known: Vec<_> = keys(rules).map(|key| &key.name).collect();
    let unread = sheet.others.iter().filter(|(heading, _)| !known.contains(&&kebab(heading)));
    let unread: Vec<_> = unread.map(|(heading, _)| quoted(heading)).collect();
    (!unread.is_empty()).then(|| format!("In the whole list, these columns were not read: {}.", unread.join(", ")))
}

/// Everyone who has not retired. Their other columns are first the rules' own numbers, where those are on the party
/// table or someone has any, and then whatever else the sheets show in words, such as injuries.
pub fn party(now: &Snapshot) -> Result<Vec<Sheet>> {
    let (status, mut party) = (bivouac_engine::status(&now.rules, &now.state)?, Party::of(&now.rules, &now.state)?);
    let present: Vec<_> = status.characters.iter().filter(|sheet| !sheet.retired).collect();
    let shown = || present.iter().flat_map(|sheet| &sheet.shown).filter(|shown| !shown.secret);
    let matters = |key: &&Key| {
        shown().any(|shown| shown.column && shown.name == key.name)
            || present.iter().any(|sheet| sheet.keys.get(&key.name).is_some_and(|value| value != "0"))
    };
    let numbers: Vec<_> = keys(&now.rules).filter(matters).map(|key| &key.name).collect();
    let mut labels = Vec::new();
    for shown in shown().filter(|shown| Column::headed(&shown.label).is_none() && Column::headed(&shown.name).is_none())
    {
        let is_number = keys(&now.rules).any(|key| key.name == kebab(&shown.label));
        labels.extend((!is_number && !labels.contains(&&shown.label)).then_some(&shown.label));
    }
    let sheets = present.iter().filter_map(|sheet| {
        let numbers = numbers.iter().map(|key| (titled(key), sheet.keys.get(*key).cloned().unwrap_or_default()));
        let words = labels.iter().map(|label| {
            let lines = sheet.shown.iter().filter(|shown| !shown.secret && shown.label == **label);
            ((*label).clone(), Vec::from_iter(lines.map(|shown| &*shown.text)).join("; "))
        });
        Some(Sheet { others: numbers.chain(words).collect(), ..party.find(&sheet.name)? })
    });
    Ok(sheets.collect())
}

//! A party as the list that reads back the same.

use super::columns::{Column, HEADINGS};
use crate::{Armour, Sheet, sheet::number_text, write_csv};

/// Writes CSV with a column for everything that some character has. All must have the same `others`.
pub fn write_party_list(party: &[Sheet]) -> Vec<u8> {
    let is_used = |column| {
        matches!(column, Column::Name | Column::MaxHp) || party.iter().any(|sheet| !cell(sheet, column).is_empty())
    };
    let columns: Vec<_> = HEADINGS.into_iter().filter(|&(column, ..)| is_used(column)).collect();
    let others = party.first().into_iter().flat_map(|first| &first.others).map(|(heading, _)| heading.clone());
    let header: Vec<_> = columns.iter().map(|&(_, heading, _)| heading.to_owned()).chain(others).collect();
    let rows = party.iter().map(|sheet| {
        let others = sheet.others.iter().map(|(_, cell)| cell.clone());
        columns.iter().map(|&(column, ..)| cell(sheet, column)).chain(others).collect()
    });
    write_csv(std::iter::once(header).chain(rows))
}

fn cell(sheet: &Sheet, column: Column) -> String {
    match column {
        Column::Name => sheet.name.clone(),
        Column::MaxHp => sheet.max_hp.to_string(),
        Column::Hp => number_text(sheet.hp),
        Column::TempHp => number_text(sheet.temp_hp),
        Column::MaxHpLoss => number_text(sheet.max_hp_loss),
        Column::HitDice => sheet.dice_text(|dice| Some(dice.total)),
        Column::HitDiceLeft => sheet.dice_text(|dice| dice.left),
        Column::Con => number_text(sheet.con),
        Column::Ac => number_text(sheet.ac),
        Column::Armour => sheet.armour.map_or("", Armour::word).into(),
        Column::Exhaustion => number_text(sheet.exhaustion),
        Column::MaxSpirit => number_text(sheet.max_spirit),
        // A spreadsheet would make a date of 4/3/2 and a fraction of 4,3.
        Column::Slots => sheet.slots_text("; "),
        Column::Pools => list(sheet.pool_words(false)),
        Column::Items => list(sheet.pool_words(true)),
        Column::UsesLeft => list(sheet.pools.iter().filter_map(|pool| Some(format!("{}={}", pool.name, pool.left?)))),
        Column::Traits => list(sheet.trait_words()),
        Column::Bonuses => list(sheet.bonus_words()),
        Column::Level | Column::Class | Column::Features | Column::Save(_) | Column::Skill(_) => String::new(),
    }
}

fn list(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join("; ")
}

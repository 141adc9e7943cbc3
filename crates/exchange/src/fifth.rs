//! The fifth-edition arithmetic that character files leave to their reader.

use crate::{Problem, sheet::MAX_LEVEL};

/// Short and long names, in the order of D&D Beyond's ids, which count from 1.
pub const ABILITIES: [(&str, &str); 6] = [
    ("str", "strength"),
    ("dex", "dexterity"),
    ("con", "constitution"),
    ("int", "intelligence"),
    ("wis", "wisdom"),
    ("cha", "charisma"),
];
pub const STR: usize = 0;
pub const DEX: usize = 1;
pub const CON: usize = 2;
pub const INT: usize = 3;
pub const WIS: usize = 4;
pub const CHA: usize = 5;

/// Each skill's name, ability, key in Foundry and id in D&D Beyond.
pub const SKILLS: [(&str, usize, &str, i64); 18] = [
    ("acrobatics", DEX, "acr", 3),
    ("animal-handling", WIS, "ani", 11),
    ("arcana", INT, "arc", 6),
    ("athletics", STR, "ath", 2),
    ("deception", CHA, "dec", 16),
    ("history", INT, "his", 7),
    ("insight", WIS, "ins", 12),
    ("intimidation", CHA, "itm", 17),
    ("investigation", INT, "inv", 8),
    ("medicine", WIS, "med", 13),
    ("nature", INT, "nat", 9),
    ("perception", WIS, "prc", 14),
    ("performance", CHA, "prf", 18),
    ("persuasion", CHA, "per", 19),
    ("religion", INT, "rel", 10),
    ("sleight-of-hand", DEX, "slt", 4),
    ("stealth", DEX, "ste", 5),
    ("survival", WIS, "sur", 15),
];

/// Each class with the sides of its hit die.
pub const HIT_DICE: [(&str, i64); 13] = [
    ("artificer", 8),
    ("barbarian", 12),
    ("bard", 8),
    ("cleric", 8),
    ("druid", 8),
    ("fighter", 10),
    ("monk", 8),
    ("paladin", 10),
    ("ranger", 10),
    ("rogue", 8),
    ("sorcerer", 6),
    ("warlock", 8),
    ("wizard", 6),
];

/// For each spell level, the caster level at which each of its slots is gained.
const SLOTS_GAINED_AT: [&[i64]; 9] =
    [&[1, 1, 2, 3], &[3, 3, 4], &[5, 5, 6], &[7, 8, 9], &[9, 10, 18], &[11, 19], &[13, 20], &[15], &[17]];

pub fn ability_named(short: &str) -> Option<usize> {
    ABILITIES.iter().position(|&(name, _)| name == short)
}

pub fn save_name(ability: usize) -> String {
    format!("{}-save", ABILITIES[ability].0)
}

pub fn modifier(score: i64) -> i64 {
    (score - 10).div_euclid(2)
}

pub fn proficiency(level: i64) -> i64 {
    (level + 7) / 4
}

pub fn divide_up(number: i64, divisor: i64) -> i64 {
    (number + divisor - 1) / divisor
}

pub fn total_level(class_levels: impl Iterator<Item = i64>) -> Result<i64, Problem> {
    match class_levels.sum() {
        level @ ..=MAX_LEVEL => Ok(level),
        level => Err(Problem::Incomplete(format!("the class levels come to {level}, and the limit is {MAX_LEVEL}"))),
    }
}

pub fn spell_slots(caster_level: i64) -> [i64; 9] {
    SLOTS_GAINED_AT.map(|levels| reached(levels, caster_level))
}

pub fn pact_slots(level: i64) -> i64 {
    reached(&[1, 2, 11, 17], level)
}

fn reached(steps: &[i64], level: i64) -> i64 {
    steps.iter().filter(|&&step| step <= level).count() as i64
}

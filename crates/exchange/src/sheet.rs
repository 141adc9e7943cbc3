//! A character as a file describes it, and the command words that enter it.

use crate::{Pool, Problem, pool::MAX_POOLS};
pub(crate) use bivouac_rules::literal::MAX_NUMBER;
use std::collections::BTreeMap;

pub(crate) const MAX_LEVEL: i64 = 100;
pub(crate) const MAX_NAME_CHARS: usize = 200;
const MAX_NOTES: usize = 100;

/// `None` means that the file does not say: a new character takes the default,
/// and one who is imported again keeps what they have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sheet {
    pub name: String,
    /// Before exhaustion and `max_hp_loss`, which the campaign's rules apply.
    pub max_hp: i64,
    pub max_hp_loss: Option<i64>,
    pub hp: Option<i64>,
    pub temp_hp: Option<i64>,
    pub exhaustion: Option<i64>,
    pub max_spirit: Option<i64>,
    /// One entry for each size, largest first.
    pub hit_dice: Vec<HitDice>,
    pub con: Option<i64>,
    pub ac: Option<i64>,
    pub armour: Option<Armour>,
    /// Spell slots (`slot-1`...), then features, then items.
    pub pools: Vec<Pool>,
    /// Each trait's id, with the class level for those that grow with it.
    pub traits: BTreeMap<String, Option<i64>>,
    /// Total bonuses by check: `con-save`, `animal-handling`.
    pub bonuses: BTreeMap<String, i64>,
    /// A list's other columns, each as its heading and this cell. The campaign's rules may have a number of that name.
    pub others: Vec<(String, String)>,
    /// What could not be worked out or was assumed. Show these to the GM.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HitDice {
    pub sides: i64,
    pub total: i64,
    pub left: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Armour {
    Light,
    Medium,
    Heavy,
}

impl Armour {
    pub fn word(self) -> &'static str {
        match self {
            Self::Light => "light",
            Self::Medium => "medium",
            Self::Heavy => "heavy",
        }
    }

    /// Reads `heavy` as well as `Heavy Armor`.
    pub fn from_word(text: &str) -> Option<Self> {
        let first = text.split_whitespace().next()?;
        [Self::Light, Self::Medium, Self::Heavy].into_iter().find(|armour| first.eq_ignore_ascii_case(armour.word()))
    }
}

impl Sheet {
    pub fn level(&self) -> i64 {
        self.hit_dice.iter().map(|dice| dice.total).sum()
    }

    pub fn pool(&self, name: &str) -> Option<&Pool> {
        self.pools.iter().find(|pool| pool.name == name)
    }

    /// What `add` or `edit` is given: each flag without its dashes, and one value.
    pub fn flags(&self) -> Vec<(String, String)> {
        let mut words = Vec::new();
        let mut flag = |name: &str, value: String| {
            if !value.is_empty() {
                words.push((name.to_owned(), value));
            }
        };
        flag("max-hp", self.max_hp.to_string());
        flag("hit-dice", self.dice_text(|dice| Some(dice.total)));
        flag("con", number_text(self.con));
        flag("ac", number_text(self.ac));
        flag("armour", self.armour.map_or("", Armour::word).into());
        flag("max-spirit", number_text(self.max_spirit));
        flag("slots", self.slots_text(","));
        self.pool_words(false).for_each(|word| flag("pool", word));
        self.pool_words(true).for_each(|word| flag("item", word));
        self.trait_words().for_each(|word| flag("trait", word));
        self.bonus_words().for_each(|word| flag("bonus", word));
        words
    }

    /// The present state by key. What bounds HP comes before HP.
    pub fn state(&self) -> Vec<(String, i64)> {
        let numbers = [
            ("exhaustion", self.exhaustion),
            ("max-hp-loss", self.max_hp_loss),
            ("hp", self.hp),
            ("temp-hp", self.temp_hp),
        ];
        let numbers = numbers.map(|(key, value)| (key.to_owned(), value));
        let dice = self.hit_dice.iter().map(|dice| (dice.key(), dice.left));
        let pools = self.pools.iter().map(|pool| (pool.key(), pool.left));
        let all = numbers.into_iter().chain(dice).chain(pools);
        all.filter_map(|(key, value)| Some((key, value?))).collect()
    }

    pub(crate) fn dice_text(&self, count: impl Fn(&HitDice) -> Option<i64>) -> String {
        let term = |dice: &HitDice| Some(format!("{}d{}", count(dice)?, dice.sides));
        self.hit_dice.iter().filter_map(term).collect::<Vec<_>>().join("+")
    }

    pub(crate) fn slots_text(&self, separator: &str) -> String {
        let top = self.pools.iter().filter_map(Pool::slot_level).max();
        let count = |level| {
            let pool = self.pools.iter().find(|pool| pool.slot_level() == Some(level));
            pool.map_or(0, |pool| pool.max).to_string()
        };
        (1..=top.unwrap_or(0)).map(count).collect::<Vec<_>>().join(separator)
    }

    pub(crate) fn pool_words(&self, item: bool) -> impl Iterator<Item = String> {
        let listed = move |pool: &&Pool| pool.item == item && pool.slot_level().is_none();
        self.pools.iter().filter(listed).map(Pool::to_string)
    }

    pub(crate) fn trait_words(&self) -> impl Iterator<Item = String> {
        self.traits.iter().map(|(name, level)| match level {
            Some(level) => format!("{name}={level}"),
            None => name.clone(),
        })
    }

    pub(crate) fn bonus_words(&self) -> impl Iterator<Item = String> {
        self.bonuses.iter().map(|(check, bonus)| format!("{check}={bonus}"))
    }

    pub(crate) fn add_hit_dice(&mut self, sides: i64, total: i64, left: Option<i64>) {
        match self.hit_dice.iter_mut().find(|dice| dice.sides == sides) {
            Some(dice) => {
                dice.total += total;
                dice.left = dice.left.zip(left).map(|(a, b)| a + b);
            }
            None => self.hit_dice.push(HitDice { sides, total, left }),
        }
        self.hit_dice.sort_by_key(|dice| -dice.sides);
    }

    /// Refuses a derived sheet that no command would take.
    pub(crate) fn checked(self) -> Result<Self, Problem> {
        if self.pools.len() > MAX_POOLS {
            return Err(Problem::TooMuch(format!("{MAX_POOLS} things with limited uses")));
        }
        let fault = if self.name.is_empty() {
            "the character has no name".into()
        } else if self.name.chars().count() > MAX_NAME_CHARS {
            format!("the name is over {MAX_NAME_CHARS} letters long")
        } else if !(1..MAX_NUMBER).contains(&self.max_hp) {
            format!("the maximum HP come to {}", self.max_hp)
        } else {
            return Ok(self);
        };
        Err(Problem::Incomplete(fault))
    }
}

impl HitDice {
    pub(crate) fn key(&self) -> String {
        format!("hit-dice:d{}", self.sides)
    }
}

pub(crate) fn number_text(number: Option<i64>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

/// Gathers a sheet's notes, each once, while the file is being read.
#[derive(Default)]
pub(crate) struct Notes(std::cell::RefCell<Vec<String>>);

impl Notes {
    pub fn add(&self, note: impl Into<String>) {
        let (mut notes, note) = (self.0.borrow_mut(), note.into());
        if notes.len() < MAX_NOTES && !notes.contains(&note) {
            notes.push(note);
        } else if notes.len() == MAX_NOTES {
            notes.push("Further notes were left out.".into());
        }
    }

    pub fn take(&self) -> Vec<String> {
        self.0.take()
    }
}

//! Spell slots, features and items that have limited uses.

use crate::text::{bare_kebab, kebab};
use std::{collections::HashSet, fmt};

pub(crate) const MAX_POOLS: usize = 500;
pub(crate) const PACT: &str = "pact";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    pub name: String,
    pub max: i64,
    pub left: Option<i64>,
    pub recharge: Recharge,
    /// Whether these are an item's charges.
    pub item: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recharge {
    Short,
    /// One use on a short rest, all on a long one.
    ShortOne,
    Long,
    Dawn,
    /// A roll such as `1d6+1`, regained at dawn.
    DawnRoll(String),
    /// A duration such as `1h30m`.
    After(String),
}

impl Pool {
    pub(crate) fn slots(level: usize, max: i64, left: Option<i64>) -> Self {
        Self::new(format!("slot-{level}"), max, left, Recharge::Long, false)
    }

    pub(crate) fn pact(max: i64, left: Option<i64>) -> Self {
        Self::new(PACT.into(), max, left, Recharge::Short, false)
    }

    /// A pool named after the feature or item that a sheet calls `title`.
    pub(crate) fn titled(title: &str, max: i64, left: i64, recharge: Recharge, item: bool) -> Self {
        let title: String = title.chars().take(80).collect();
        let name = match bare_kebab(&title).as_str() {
            "font-of-magic" | "font-of-magic-sorcery-points" | "sorcery-point" | "sorcery-points"
                if !title.contains("Adept") =>
            {
                "sorcery-points".into()
            }
            name @ "bardic-inspiration" => name.into(),
            _ => kebab(&title.replace("(Legacy)", "")),
        };
        let mut pool = Self::new(name, max, Some(left), recharge, item);
        if pool.name.is_empty() {
            pool.name.push_str("uses");
        } else if pool.name == PACT || pool.slot_level().is_some() {
            pool.name.push_str("-uses");
        }
        pool
    }

    fn new(name: String, max: i64, left: Option<i64>, recharge: Recharge, item: bool) -> Self {
        let left = left.map(|left| left.min(max).max(0));
        Self { name, max, left, recharge, item }
    }

    pub fn slot_level(&self) -> Option<usize> {
        let level = self.name.strip_prefix("slot-")?.parse().ok()?;
        (1..=9).contains(&level).then_some(level)
    }

    pub(crate) fn key(&self) -> String {
        format!("pool:{}", self.name)
    }
}

/// Numbers the pools that share a name. The largest keeps the plain name, so
/// that a class's sorcery points win over a feat's.
pub(crate) fn make_names_unique(pools: &mut [Pool]) {
    let mut taken = HashSet::new();
    let mut by_size: Vec<_> = pools.iter_mut().take(MAX_POOLS).collect();
    by_size.sort_by_key(|pool| -pool.max);
    for pool in by_size {
        let stem = pool.name.clone();
        for number in 2.. {
            if taken.insert(pool.name.clone()) {
                break;
            }
            pool.name = format!("{stem}-{number}");
        }
    }
}

impl Recharge {
    /// Takes a constant, or dice with an optional constant: `1d6 + 1`.
    pub(crate) fn dawn_roll(roll: &str) -> Option<Self> {
        let roll: String = roll.to_lowercase().split_whitespace().collect();
        let (dice, constant) = roll.split_once(['+', '-']).unwrap_or((&roll, "1"));
        let (count, sides) = dice.split_once('d').unwrap_or((dice, "1"));
        let sound = |digits: &str| digits.parse().is_ok_and(|n: u8| n > 0);
        let sound = (dice.starts_with('d') || sound(count)) && sound(sides) && sound(constant);
        sound.then_some(Self::DawnRoll(roll))
    }

    pub fn from_word(word: &str) -> Option<Self> {
        if let Some((when, roll)) = word.split_once('/') {
            return Self::dawn_roll(roll).filter(|_| kebab(when) == "dawn");
        }
        let is_span = |part: &str| {
            let digits = part.strip_suffix(['d', 'h', 'm']);
            digits.is_some_and(|digits| digits.parse().is_ok_and(|n: u16| n > 0))
        };
        match kebab(word).as_str() {
            "short" | "short-rest" | "sr" => Some(Self::Short),
            "short-one" => Some(Self::ShortOne),
            "long" | "long-rest" | "lr" => Some(Self::Long),
            "dawn" => Some(Self::Dawn),
            _ => {
                let span = word.trim().to_lowercase();
                let sound = !span.is_empty() && span.split_inclusive(['d', 'h', 'm']).all(is_span);
                sound.then_some(Self::After(span))
            }
        }
    }
}

impl fmt::Display for Recharge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Short => f.write_str("short"),
            Self::ShortOne => f.write_str("short-one"),
            Self::Long => f.write_str("long"),
            Self::Dawn => f.write_str("dawn"),
            Self::DawnRoll(roll) => write!(f, "dawn/{roll}"),
            Self::After(duration) => f.write_str(duration),
        }
    }
}

/// The value of `--pool` or `--item`.
impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}/{}", self.name, self.max, self.recharge)
    }
}

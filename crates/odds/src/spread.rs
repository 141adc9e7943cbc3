//! The outcomes of one key or of some dice, with their chances.

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use bivouac_dice::{Distribution, Fraction, Odds, Sample, Weight, approximate};

pub struct Spread {
    /// Of the endings that are no refusal.
    odds: Odds,
    /// What each value is called. Empty if they are plain numbers.
    words: BTreeMap<i64, String>,
    /// The chance that there is no refusal.
    allowed: Fraction,
    /// `None` if the odds are exact.
    pub sample: Option<Sample>,
}

impl From<Odds> for Spread {
    fn from(odds: Odds) -> Self {
        Self { sample: odds.sample, odds, words: BTreeMap::new(), allowed: Fraction::ONE }
    }
}

impl Spread {
    pub(crate) fn of_key(
        values: impl Iterator<Item = (i64, Option<String>, Weight)>,
        allowed: Fraction,
        sample: Option<Sample>,
    ) -> Self {
        // Two values can read the same, as one injury does from two places in memory.
        let (mut places, mut weights) = (BTreeMap::new(), BTreeMap::<i64, Weight>::new());
        for (value, word, weight) in values {
            let next = places.len() as i64;
            *weights.entry(word.map_or(value, |word| *places.entry(word).or_insert(next))).or_default() += weight;
        }
        let words = places.into_iter().map(|(word, place)| (place, word)).collect();
        Self { odds: Odds { distribution: Distribution::from_ascending(weights), sample }, words, allowed, sample }
    }

    /// Each value as `get` prints it, with its chance. With the refusals, they add up to 1.
    pub fn outcomes(&self) -> impl ExactSizeIterator<Item = (String, Fraction)> {
        self.odds.distribution.outcomes().map(|(value, chance)| {
            (self.words.get(&value).cloned().unwrap_or_else(|| value.to_string()), self.unless_refused(chance))
        })
    }

    /// The values where there is no refusal, if they are plain numbers.
    pub fn numbers(&self) -> Option<&Distribution> {
        self.words.is_empty().then_some(&self.odds.distribution)
    }

    /// The chance of a number in this range.
    pub fn within(&self, range: impl RangeBounds<i64>) -> Option<Fraction> {
        Some(self.unless_refused(self.numbers()?.within(range)))
    }

    /// The mean and its 95% margin of error. A command that may be refused has none.
    pub fn mean(&self) -> Option<(Fraction, f64)> {
        let numbers = self.numbers().filter(|_| self.allowed == Fraction::ONE)?;
        Some((numbers.mean(), self.odds.mean_margin()))
    }

    /// The 95% margin of error of one of these chances: `None` when they are exact.
    pub fn margin(&self, chance: &Fraction) -> Option<f64> {
        self.sample.map(|sample| sample.margin(approximate(chance)))
    }

    fn unless_refused(&self, chance: Fraction) -> Fraction {
        if self.allowed == Fraction::ONE { chance } else { chance * &self.allowed }
    }
}

//! Totals with whole-number weights, and the fractions that follow from them.

use std::ops::{Bound, RangeBounds};

use dashu_int::IBig;

use crate::die::Die;
use crate::pool::Pool;
use crate::term::{Shape, Term};
use crate::{Fraction, Keep, Weight, exact, limits};

/// Every possible total, lowest first, with the number of equally likely ways to get it.
#[derive(Clone, Debug)]
pub struct Distribution {
    weights: Vec<(i64, Weight)>,
    total: Weight,
}

impl Distribution {
    /// The total kept from `count` plain dice; the weights add up to `sides` to the power `count`.
    /// `None` for no sides, or for a pool past the limits or too large for exact work.
    ///
    /// ```
    /// use bivouac_dice::{Distribution, Keep};
    /// let advantage = Distribution::of_dice(2, 20, Keep::Highest(1)).unwrap();
    /// assert_eq!(advantage.at_least(20).to_string(), "39/400");
    /// ```
    pub fn of_dice(count: u32, sides: u32, keep: Keep) -> Option<Self> {
        if count > limits::DICE || !(1..=limits::SIDES).contains(&sides) {
            return None;
        }
        exact::within_budget(&Term::new(Shape::Pool(Pool { count, die: Die::plain(sides), keep })))
    }

    /// The values must be distinct, and some weight above zero.
    pub fn from_ascending(weights: impl IntoIterator<Item = (i64, Weight)>) -> Self {
        let weights: Vec<_> = weights.into_iter().filter(|(_, ways)| !ways.is_zero()).collect();
        let total = weights.iter().fold(Weight::ZERO, |total, (_, ways)| total + ways);
        Self { weights, total }
    }

    /// Each possible total with its weight, which is never zero.
    pub fn weights(&self) -> &[(i64, Weight)] {
        &self.weights
    }

    pub fn total_weight(&self) -> &Weight {
        &self.total
    }

    pub fn lowest(&self) -> i64 {
        self.weights[0].0
    }

    pub fn highest(&self) -> i64 {
        self.weights[self.weights.len() - 1].0
    }

    /// Each possible total with its probability.
    pub fn outcomes(&self) -> impl ExactSizeIterator<Item = (i64, Fraction)> {
        self.weights.iter().map(|(value, ways)| (*value, self.share(ways.clone().into())))
    }

    /// The probability of a total in this range.
    pub fn within(&self, range: impl RangeBounds<i64>) -> Fraction {
        let from = (range.start_bound(), Bound::Unbounded);
        let first = self.weights.partition_point(|(value, _)| !from.contains(value));
        let inside = self.weights[first..].iter().take_while(|(value, _)| range.contains(value));
        self.share(inside.fold(IBig::ZERO, |sum, (_, ways)| sum + ways))
    }

    pub fn at_least(&self, value: i64) -> Fraction {
        self.within(value..)
    }

    pub fn at_most(&self, value: i64) -> Fraction {
        self.within(..=value)
    }

    pub fn mean(&self) -> Fraction {
        self.moment(1)
    }

    pub fn variance(&self) -> Fraction {
        let mean = self.mean();
        self.moment(2) - &mean * &mean
    }

    fn moment(&self, power: u32) -> Fraction {
        self.share(
            self.weights
                .iter()
                .fold(IBig::ZERO, |sum, (value, ways)| sum + IBig::from(i128::from(*value).pow(power)) * ways),
        )
    }

    fn share(&self, part: IBig) -> Fraction {
        Fraction::from_parts(part, self.total.clone())
    }
}

/// The nearest floating-point number, for percentages and histograms.
pub fn approximate(fraction: &Fraction) -> f64 {
    fraction.to_f64().value()
}

//! A distribution labelled as exact or sampled, and the error of a sample.

use std::collections::BTreeMap;

use crate::{Distribution, Generator, Weight, approximate};

/// Standard deviations either side of the mean that hold 95% of a normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// The answer to a question about dice.
#[derive(Clone, Debug)]
pub struct Odds {
    /// For a sample, the weights are the times that each total came up.
    pub distribution: Distribution,
    /// `None` when the distribution is exact.
    pub sample: Option<Sample>,
}

/// How estimated odds were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    pub seed: u64,
    pub rolls: u64,
}

impl Sample {
    /// How far the true probability may lie from an observed one, at 95% confidence.
    pub fn margin(&self, observed: f64) -> f64 {
        // Wilson's interval, because the plain one claims no error for a total that never came up.
        let rolls = self.rolls as f64;
        let pull = Z * Z / rolls;
        let centre = (observed + pull / 2.0) / (1.0 + pull);
        let half = Z * ((observed * (1.0 - observed) + pull / 4.0) / rolls).sqrt() / (1.0 + pull);
        (centre - observed).abs() + half
    }
}

impl Odds {
    pub(crate) fn sampled(seed: u64, rolls: u64, roll: impl Fn(&mut Generator) -> i64) -> Self {
        let rolls = rolls.max(1);
        let mut generator = Generator::new(seed, 0);
        let mut seen = BTreeMap::<i64, u64>::new();
        for _ in 0..rolls {
            *seen.entry(roll(&mut generator)).or_default() += 1;
        }
        let weights = seen.into_iter().map(|(total, times)| (total, Weight::from(times)));
        Self { distribution: Distribution::from_ascending(weights), sample: Some(Sample { seed, rolls }) }
    }

    /// The 95% margin of error of the mean: zero when exact.
    pub fn mean_margin(&self) -> f64 {
        self.sample.map_or(0.0, |sample| Z * (approximate(&self.distribution.variance()) / sample.rolls as f64).sqrt())
    }
}

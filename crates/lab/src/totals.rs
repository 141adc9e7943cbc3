//! What many runs add up to. Everything is a whole number, and nothing grows with the number of runs.

use std::cmp::Reverse;

use bivouac_rules::Choice;

use crate::play::Figures;
use crate::trial::{Gauge, Tally, Trial};
use crate::{Band, Estimate, Harm, Series};

const HIGHEST_READING: i64 = 1000;
/// The typical run is the middle one of the first so many.
const CANDIDATES: u64 = 255;
/// In ranking harm, the levels of exhaustion or the injuries that one death counts for.
const WEIGHT_OF_DEATH: i128 = 50;
/// For 95% confidence.
const Z: f64 = 1.96;

pub struct Totals {
    runs: u64,
    gauges: usize,
    /// For each day and gauge, how many runs had each reading.
    counts: Vec<Vec<u32>>,
    /// For each tally, the runs that counted, their sum and the sum of their squares.
    sums: Vec<[i128; 3]>,
    /// By rule, from 1.
    harms: Vec<[i128; 3]>,
    first_runs: Vec<(i64, u64)>,
    worst: (i64, Reverse<u64>),
}

impl Totals {
    pub fn new(trial: &Trial) -> Self {
        Self {
            runs: 0,
            gauges: trial.gauges.len(),
            counts: vec![Vec::new(); (trial.script.order.len() + 1) * trial.gauges.len()],
            sums: vec![[0; 3]; trial.tallies.len()],
            harms: vec![[0; 3]; trial.rules.program.rule_ids.len() + 1],
            first_runs: Vec::new(),
            worst: (i64::MIN, Reverse(0)),
        }
    }

    pub fn add(&mut self, run: u64, figures: &Figures) {
        self.runs += 1;
        let last = &figures.readings[figures.readings.len() - self.gauges..];
        for (counts, reading) in self.counts.iter_mut().zip(figures.readings.iter().chain(last.iter().cycle())) {
            let reading = (*reading).clamp(0, HIGHEST_READING) as usize;
            if reading >= counts.len() {
                counts.resize(reading + 1, 0);
            }
            counts[reading] += 1;
        }
        for ([runs, sum, squares], tally) in self.sums.iter_mut().zip(&figures.tallies).filter(|(_, one)| **one >= 0) {
            let tally = i128::from(*tally.min(&(1 << 40)));
            (*runs, *sum, *squares) = (*runs + 1, *sum + tally, *squares + tally * tally);
        }
        for (rule, amounts) in &figures.harms {
            let sums = self.harms.get_mut(*rule).into_iter().flatten();
            sums.zip(amounts).for_each(|(sum, amount)| *sum += i128::from(*amount));
        }
        self.first_runs.extend((run < CANDIDATES).then_some((figures.misery, run)));
        self.worst = self.worst.max((figures.misery, Reverse(run)));
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.runs += other.runs;
        for (ours, theirs) in self.counts.iter_mut().zip(other.counts) {
            ours.resize(ours.len().max(theirs.len()), 0);
            ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours += theirs);
        }
        let theirs = other.sums.iter().chain(&other.harms).flatten();
        self.sums.iter_mut().chain(&mut self.harms).flatten().zip(theirs).for_each(|(ours, theirs)| *ours += theirs);
        self.first_runs.extend(other.first_runs);
        self.worst = self.worst.max(other.worst);
        self
    }

    /// The numbers of a typical run and of the worst.
    pub fn telling_runs(&self) -> [u64; 2] {
        let mut ranked = self.first_runs.clone();
        ranked.sort_unstable();
        [ranked.get(ranked.len() / 2).map_or(0, |(_, run)| *run), self.worst.1.0]
    }

    /// A figure for which no run counted is left out.
    pub fn estimates(&self, trial: &Trial) -> Vec<Estimate> {
        let estimate = |(tally, [runs, sum, squares]): (&Tally, &[i128; 3])| {
            let (runs, Choice { name, label, .. }) = (*runs as f64, tally.row.clone());
            let mean = *sum as f64 / runs;
            let [low, high] = match tally.share || *squares == 0 {
                true => wilson(mean, runs),
                false => interval(mean, *squares as f64, runs),
            };
            Estimate { name, label, share: tally.share, runs: runs as u64, mean, low, high }
        };
        trial.tallies.iter().zip(&self.sums).filter(|(_, [runs, ..])| *runs > 0).map(estimate).collect()
    }

    pub fn series(&self, trial: &Trial) -> Vec<Series> {
        let series = |(at, gauge): (usize, &Gauge)| Series {
            name: gauge.row.name.clone(),
            label: gauge.row.label.clone(),
            about: gauge.row.about.clone(),
            unit: gauge.unit.clone(),
            days: (self.counts.iter().skip(at).step_by(self.gauges).enumerate())
                .map(|(day, counts)| self.band(day, counts, gauge.scale))
                .collect(),
        };
        trial.gauges.iter().enumerate().map(series).collect()
    }

    fn band(&self, day: usize, counts: &[u32], scale: f64) -> Band {
        let runs = self.runs as f64;
        let weighted = || counts.iter().enumerate().map(|(reading, count)| (reading as f64 / scale, f64::from(*count)));
        let [p5, p25, p50, p75, p95] = [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| {
            let mut so_far = 0.0;
            let reached = weighted().find(|(_, count)| {
                so_far += count;
                so_far >= share * runs
            });
            reached.map_or(0.0, |(reading, _)| reading)
        });
        let mean = weighted().map(|(reading, count)| reading * count).sum::<f64>() / runs;
        let [low, high] = interval(mean, weighted().map(|(reading, count)| reading * reading * count).sum(), runs);
        Band { day, mean, low, high, p5, p25, p50, p75, p95 }
    }

    /// The worst first.
    pub fn harms(&self, trial: &Trial) -> Vec<Harm> {
        let mut ranked: Vec<_> = self.harms.iter().enumerate().filter(|(_, sums)| **sums != [0; 3]).collect();
        ranked.sort_by_key(|(_, [deaths, exhaustion, injuries])| {
            Reverse(deaths * WEIGHT_OF_DEATH + exhaustion + injuries)
        });
        let harm = |(number, sums): (usize, &[i128; 3])| {
            let id = trial.rules.program.rule_ids.get(number.wrapping_sub(1));
            let text = trial.rules.outline.rules.iter().find(|rule| Some(&rule.id) == id);
            let [deaths, exhaustion, injuries] = sums.map(|sum| sum as f64 / self.runs as f64);
            let title = text.map_or("Something that cites no rule", |rule| &rule.title).to_owned();
            Harm { rule: id.cloned().unwrap_or_default(), title, deaths, exhaustion, injuries }
        };
        ranked.into_iter().map(harm).collect()
    }
}

fn interval(mean: f64, squares: f64, runs: f64) -> [f64; 2] {
    let variance = (squares - runs * mean * mean).max(0.0) / (runs - 1.0).max(1.0);
    let margin = Z * (variance / runs).sqrt();
    [(mean - margin).max(0.0), mean + margin]
}

/// Wilson's interval, which stays honest about what was never seen.
fn wilson(share: f64, runs: f64) -> [f64; 2] {
    let (share, pad) = (share.clamp(0.0, 1.0), Z * Z / runs);
    let margin = Z * (share * (1.0 - share) / runs + pad / (4.0 * runs)).sqrt();
    let [low, high] = [-margin, margin].map(|margin| (share + pad / 2.0 + margin) / (1.0 + pad));
    [low.clamp(0.0, share), high.clamp(share, 1.0)]
}

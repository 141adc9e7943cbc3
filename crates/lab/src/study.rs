//! An adventure and a party, tried under several variants.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use bivouac_campaign::{Campaign, Error, Result};
use bivouac_rulebook::Rulebook;
use bivouac_rules::{RuleSet, Setting, Setup, compile, suggest};
use rayon::prelude::*;

use crate::adventure::Word;
use crate::trial::Trial;
use crate::{Adventure, MAX_LEVEL, Outcome, Party, Report, Variant, journal};

pub const MAX_RUNS: u64 = 1_000_000_000;
/// The most results in one report.
pub(crate) const MAX_RESULTS: usize = 100;
const USUAL_RUNS: u64 = 2000;
const USUAL_LEVEL: u32 = 5;
const MAX_THREADS: usize = 256;
/// A thread that waits for one variant takes up another on the same stack.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone)]
pub struct Study {
    pub rulebook: Rulebook,
    pub adventure: Adventure,
    pub party: Party,
    pub variants: Vec<Variant>,
    /// Named tactics, in place of the adventure's.
    pub tactics: Option<String>,
    pub runs: u64,
    pub seed: u64,
    /// Absent for one to each core.
    pub threads: Option<usize>,
    /// Whether to replay a typical run and the worst.
    pub journals: bool,
    home: Option<Setup>,
}

/// Shared with whoever waits for a study: how far it is, and the way to stop it.
#[derive(Debug, Default)]
pub struct Watch {
    done: AtomicU64,
    expected: AtomicU64,
    cancelled: AtomicBool,
}

impl Watch {
    pub fn percent(&self) -> u64 {
        (self.done.load(Relaxed) * 100 / self.expected.load(Relaxed).max(1)).min(99)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub(crate) fn advance(&self, runs: u64) {
        self.done.fetch_add(runs, Relaxed);
    }
}

impl Study {
    /// The campaign's party under its own rules, or without a campaign a ready-made party under every rule set.
    pub fn new(adventure: Adventure, campaign: Option<&Campaign>) -> Result<Self> {
        let now = campaign.map(Campaign::snapshot).transpose()?;
        let home = now.as_ref().map(|now| now.terms.setup.clone());
        let party = now.filter(|now| !now.state.characters.is_empty()).map(Party::own).transpose()?;
        let level = adventure.level.map_or(USUAL_LEVEL, |level| (level as u32).min(MAX_LEVEL));
        let mut study = Self {
            rulebook: campaign.map_or_else(|| Ok(Rulebook::built_in()), Campaign::rulebook)?,
            party: party.unwrap_or(Party::ReadyMade(level)),
            adventure,
            variants: Vec::new(),
            tactics: None,
            runs: USUAL_RUNS,
            seed: 1,
            threads: None,
            journals: false,
            home,
        };
        study.compare(&[study.home.as_ref().map_or("all", |home| &home.rules).to_owned()]);
        Ok(study)
    }

    /// Takes these in place of the variants so far: `ID`, `ID+MODULE` or `all`. The campaign's rule set keeps its
    /// modules and options.
    pub fn compare(&mut self, names: &[String]) {
        self.variants = Variant::named(names, self.home.as_ref(), &self.rulebook);
    }

    /// Each variant once, side by side.
    pub fn simulate(&self, watch: &Watch) -> Result<Report> {
        self.begin(self.variants.len(), watch)?;
        let compiled = self.compiled()?;
        let pairs = Vec::from_iter(self.variants.iter().zip(&compiled));
        Ok(self.report(None, self.on_all_cores(&pairs, |(variant, rules)| self.outcome(variant, rules, watch))?))
    }

    /// Several are taken up at once, since each begins by compiling on one core. An error is the first one's to fail.
    pub(crate) fn on_all_cores<T: Sync, R: Send>(
        &self,
        jobs: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        // Left to itself, the pool takes a thread for each core.
        let threads = self.threads.map_or(0, |threads| threads.min(MAX_THREADS));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let pool =
            pool.map_err(|cause| Error::BadInput(format!("the threads did not start ({cause}): ask for fewer")))?;
        pool.install(|| jobs.par_iter().with_max_len(1).map(&work).collect::<Vec<_>>()).into_iter().collect()
    }

    /// The options of each variant, the lab's among them.
    pub fn options(&self) -> Result<Vec<Vec<Setting>>> {
        Ok(self.compiled()?.into_iter().map(|rules| rules.outline.options).collect())
    }

    pub(crate) fn begin(&self, trials: usize, watch: &Watch) -> Result<()> {
        let problem = if !(1..=MAX_RUNS).contains(&self.runs) {
            format!("there cannot be {} runs: ask for 1 to 1,000,000,000", self.runs)
        } else if self.threads == Some(0) {
            "there cannot be 0 threads: ask for 1 or more, or leave it to the machine".to_owned()
        } else if self.variants.is_empty() {
            "there are no rules to try: name at least one rule set".to_owned()
        } else if trials > MAX_RESULTS {
            format!("that is {trials} simulations, and the most is {MAX_RESULTS}: take fewer rule sets or values")
        } else {
            watch.expected.store(self.runs * trials as u64, Relaxed);
            return Ok(());
        };
        Err(Error::BadInput(problem))
    }

    pub(crate) fn compile(&self, variant: &Variant) -> Result<RuleSet> {
        variant.compile(&self.rulebook, &self.adventure, self.tactics.as_deref())
    }

    /// An option needs to be known to only one of them.
    fn compiled(&self) -> Result<Vec<RuleSet>> {
        let compiled = self.variants.iter().map(|variant| self.compile(variant)).collect::<Result<Vec<_>>>()?;
        let known: BTreeSet<_> =
            compiled.iter().flat_map(|rules| &rules.outline.options).map(|one| &one.name).collect();
        match self.variants.iter().flat_map(|variant| variant.options.keys()).find(|name| !known.contains(name)) {
            Some(name) => Err(no_option(name, known)),
            None => Ok(compiled),
        }
    }

    pub(crate) fn trial<'r>(&self, rules: &'r RuleSet) -> Result<Trial<'r>> {
        Trial::new(rules, &self.party.under(rules)?, &self.adventure)
    }

    pub(crate) fn outcome(&self, variant: &Variant, rules: &RuleSet, watch: &Watch) -> Result<Outcome> {
        let trial = self.trial(rules)?;
        let mut assumed = [trial.assumed.clone(), Vec::from_iter(trial.script.assumed.iter().cloned())].concat();
        assumed.extend(self.adventure.sleepless_days());
        assumed.extend(self.left_out(&trial.script.unknown_flags)?);
        let totals = trial.run(self.runs, self.seed, watch)?;
        let [typical, worst] =
            totals.telling_runs().map(|run| self.journals.then(|| journal::replay(&trial, self.seed, run)).transpose());
        let estimates = totals.estimates(&trial);
        Ok(Outcome {
            rules: variant.label.clone(),
            value: None,
            runs: self.runs,
            mean: estimates.iter().map(|estimate| (estimate.name.clone(), estimate.mean)).collect(),
            estimates,
            series: totals.series(&trial),
            harm: totals.harms(&trial),
            assumed,
            typical: typical?,
            worst: worst?,
        })
    }

    /// A flag that other rules have is left out under these. One that no rules have is a slip.
    fn left_out(&self, flags: &[Word]) -> Result<BTreeSet<String>> {
        if flags.is_empty() {
            return Ok(BTreeSet::new());
        }
        let every = Variant::named(&["all".to_owned()], None, &self.rulebook);
        let compiled = self.variants.iter().chain(&every).filter_map(|one| compile(&one.setup, &self.rulebook).ok());
        let mut known: BTreeSet<_> = ["danger", "foes", "place", "chance"].map(str::to_owned).into();
        let mut flag_names = BTreeSet::new();
        for rules in compiled {
            let rests = rules.outline.actions.into_iter().filter(|action| action.name.starts_with("rest "));
            flag_names.extend(rests.flat_map(|action| action.inputs).map(|input| input.name));
            if flags.iter().all(|flag| flag_names.contains(&flag.text)) {
                break;
            }
        }
        known.extend(flag_names.iter().cloned());
        let told = |Word { text, span }: &Word| match flag_names.contains(text) {
            true => Ok(format!("These rules have no `{text}` in a rest, so it is left out")),
            false => Err(self.adventure.error(span, format!("a rest takes no `{text}`: {}", suggest(text, &known)))),
        };
        flags.iter().map(told).collect()
    }

    pub(crate) fn report(&self, varied: Option<&str>, results: Vec<Outcome>) -> Report {
        Report {
            adventure: self.adventure.name.clone(),
            about: self.adventure.about.clone(),
            party: self.party.describe(),
            seed: self.seed,
            varied: varied.map(str::to_owned),
            tuned: Vec::new(),
            results,
        }
    }
}

pub(crate) fn no_option<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Error {
    Error::BadInput(format!("these rules have no option `{name}`: {}", suggest(name, known)))
}

//! One variant's runs: getting ready, and sharing them among threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bivouac_campaign::{Error, Result};
use bivouac_engine::{Machine, Memory, State, Stop, usual_camp};
use bivouac_native::{Entry, Plan, Prepared, Runner};
use bivouac_rules::{Choice, RuleSet};
use rayon::prelude::*;

use crate::play::{self, Figures, Stage};
use crate::script::{Act, Errand, Script, Writer};
use crate::totals::Totals;
use crate::variant::{cell, function, layout, party_cell, table};
use crate::{Adventure, Watch, journal};

/// The runs that a thread takes at a time.
const BATCH: u64 = 16;

pub struct Trial<'r> {
    pub rules: &'r RuleSet,
    pub script: Script,
    pub gauges: Vec<Gauge>,
    pub tallies: Vec<Tally>,
    pub set_out: Act,
    pub take_stock: Act,
    pub misery: Act,
    /// The address of the cell that says that the run is over.
    pub over: usize,
    /// The list's layout, the cell of the rule, and the cells of what it caused.
    pub harms: (u32, u32, [u32; 3]),
    /// What getting ready had to say.
    pub assumed: Vec<String>,
    quiet: Machine<'r>,
    pub listening: Machine<'r>,
}

pub struct Gauge {
    pub row: Choice,
    pub address: usize,
    pub scale: f64,
    pub unit: String,
}

pub struct Tally {
    pub row: Choice,
    /// Absent for the one that the simulator counts itself.
    pub act: Option<Act>,
    pub share: bool,
}

impl<'r> Trial<'r> {
    pub fn new(rules: &'r RuleSet, state: &State, adventure: &Adventure) -> Result<Self> {
        let program = &rules.program;
        let (mut quiet, mut listening) = (Machine::quiet(rules, state)?, Machine::listening(rules, state)?);
        for machine in [&mut listening, &mut quiet] {
            machine.work_out(function(program, "lab-get-ready")?, &[0, adventure.level.unwrap_or(0)])?;
        }
        let mut script = Writer::new(adventure, quiet.clone(), usual_camp(state)).write()?;
        let mut act = |name: &str, args: &[i64]| -> Result<Act> {
            Ok(Act(script.errand(Errand::Function(function(program, name)?)), args.to_vec()))
        };
        let mut scratch = quiet.clone();
        let mut tallies = Vec::new();
        for (number, row) in (1..).zip(&table(program, "lab-tally")?.rows) {
            let share = scratch.work_out(function(program, "lab-tally.share")?, &[0, number])? != 0;
            tallies.push(Tally { row: row.clone(), act: Some(act("lab-tally.total", &[0, number])?), share });
        }
        let row = Choice { name: "refused".to_owned(), label: "Rests refused".to_owned(), about: String::new() };
        tallies.push(Tally { row, act: None, share: false });
        let (harms, fields) = layout(program, "lab-harm")?;
        let kinds = [cell(fields, "deaths")?, cell(fields, "exhaustion")?, cell(fields, "injuries")?];
        Ok(Self {
            rules,
            gauges: gauges(&mut scratch)?,
            tallies,
            set_out: act("lab-set-out", &[0])?,
            take_stock: act("lab-take-stock", &[0])?,
            misery: act("lab-misery", &[0])?,
            over: program.anchors.party as usize + party_cell(program, "lab-over")? as usize,
            harms: (harms, cell(fields, "culprit")?, kinds),
            assumed: listening.take_notes().iter().map(ToString::to_string).collect(),
            script,
            quiet,
            listening,
        })
    }

    /// Run number `n` rolls stream `n` of the seed, and the totals are whole numbers, so threads change nothing.
    pub fn run(&self, runs: u64, seed: u64, watch: &Watch) -> Result<Totals> {
        let mut plan = Plan::new(self.quiet.clone());
        let entries = self.script.errands.iter().map(|errand| match errand {
            Errand::Function(function) => Ok(plan.function(*function)),
            Errand::Command(call, usual) => plan.command(call, usual),
        });
        let entries = entries.collect::<Result<Vec<_>, Stop>>()?;
        let (prepared, next) = (plan.prepare(runs), AtomicU64::new(0));
        let work = |_| {
            let totals = self.work(&prepared, &entries, seed, watch, || {
                let first = next.fetch_add(BATCH, Relaxed);
                Some(first..runs.min(first + BATCH)).filter(|batch| !batch.is_empty() && !watch.is_cancelled())
            });
            totals.inspect_err(|_| next.store(runs, Relaxed))
        };
        let shares = 0..rayon::current_num_threads().min(runs.div_ceil(BATCH) as usize);
        let shares = shares.into_par_iter().with_max_len(1).map(work).collect::<Vec<_>>();
        if watch.is_cancelled() {
            return Err(Error::refusal("the simulation was cancelled"));
        }
        // A quiet machine words nothing, so the first run that failed is played again to hear why.
        if let Some((run, stop)) = shares.iter().filter_map(|share| share.as_ref().err()).min_by_key(|(run, _)| run) {
            return Err(journal::replay(self, seed, *run).err().unwrap_or_else(|| stop.clone().into()));
        }
        Ok(shares.into_iter().flatten().fold(Totals::new(self), Totals::merged))
    }

    fn work(
        &self,
        prepared: &Prepared<'r>,
        entries: &[Entry],
        seed: u64,
        watch: &Watch,
        next_batch: impl Fn() -> Option<std::ops::Range<u64>>,
    ) -> Result<Totals, (u64, Stop)> {
        let (mut runner, mut totals, mut figures) = (prepared.runner(), Totals::new(self), Figures::default());
        let mut wary = vec![false; entries.len()];
        while let Some(batch) = next_batch() {
            for stream in batch.take_while(|_| !watch.is_cancelled()) {
                loop {
                    let mut last = 0;
                    let played = runner.run(seed, stream, |runner| {
                        play::run(self, &mut Quick { runner, entries, wary: &wary, last: &mut last }, &mut figures)
                    });
                    match played {
                        Err(Stop::Refused { .. }) if !wary[last] => wary[last] = true,
                        played => break played.map_err(|stop| (stream, stop))?,
                    }
                }
                totals.add(stream, &figures);
            }
            watch.advance(BATCH);
        }
        Ok(totals)
    }
}

fn gauges(machine: &mut Machine) -> Result<Vec<Gauge>> {
    let program = &machine.rules.program;
    let (readings, fields) = layout(program, "lab-reading")?;
    let mut gauges = Vec::new();
    for item in machine.memory.items(machine.memory.party(), readings).collect::<Vec<_>>() {
        let number = machine.memory.get(item, cell(fields, "of")?);
        let scale = machine.work_out(function(program, "lab-gauge.scale")?, &[0, number])?.max(1) as f64;
        let unit = machine.work_out(function(program, "lab-gauge.unit")?, &[0, number])?;
        let (address, unit) = (item as usize + cell(fields, "value")? as usize, machine.memory.text(unit).to_owned());
        gauges.extend(table(program, "lab-gauge")?.row(number).map(|row| Gauge {
            row: row.clone(),
            address,
            scale,
            unit,
        }));
    }
    Ok(gauges)
}

/// Undoing a refusal takes a copy of the memory made beforehand. Most errands are never refused, so one gets its copy
/// only once it has been, and the run in which that happened is played again.
struct Quick<'a, 'p, 'r> {
    runner: &'a mut Runner<'p, 'r>,
    entries: &'a [Entry],
    wary: &'a [bool],
    last: &'a mut usize,
}

impl Stage for Quick<'_, '_, '_> {
    #[inline]
    fn act(&mut self, errand: usize, args: &[i64]) -> Result<Option<i64>, Stop> {
        *self.last = errand;
        match self.wary[errand] {
            true => self.runner.attempt(self.entries[errand], args),
            false => self.runner.call(self.entries[errand], args).map(Some),
        }
    }

    #[inline]
    fn memory(&self) -> &Memory<'_> {
        self.runner.memory()
    }
}

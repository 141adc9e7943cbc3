//! One thread's runs.

use bivouac_dice::Generator;
use bivouac_engine::{Memory, Pause, Stop};
use bivouac_rules::program::FunctionId;

use crate::code::{Context, natural};
use crate::{Entry, Prepared};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Interpreting,
    Compiled,
    /// The machine code has met something that it cannot deal with, so the run will be played again.
    Spoiled,
}

pub struct Runner<'p, 'r> {
    prepared: &'p Prepared<'r>,
    context: Context<'p, 'r>,
    mode: Mode,
    /// What the latest run took, if it was interpreted.
    fuel: u64,
    before_attempt: Memory<'r>,
    replays: u64,
}

impl<'p, 'r> Runner<'p, 'r> {
    pub(crate) fn new(prepared: &'p Prepared<'r>) -> Self {
        let start = &prepared.plan.start;
        let (context, before_attempt) = (Context::new(start, None), start.memory.clone());
        Self { prepared, context, mode: Mode::Interpreting, fuel: 0, before_attempt, replays: 0 }
    }

    /// Plays one run from the plan's memory, with the dice of that seed and stream.
    ///
    /// `play` is called a second time if the interpreter has to take over, so it should change nothing outside.
    pub fn run<T>(
        &mut self,
        seed: u64,
        stream: u64,
        mut play: impl FnMut(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let start = &self.prepared.plan.start;
        if self.mode != Mode::Compiled
            && let Some(code) = self.prepared.code(std::mem::take(&mut self.fuel))
        {
            (self.context, self.mode) = (Context::new(start, Some(code)), Mode::Compiled);
        }
        loop {
            self.context.machine.memory.restore(&start.memory);
            self.context.dice = Generator::new(seed, stream);
            let result = play(self);
            if self.mode != Mode::Spoiled {
                return result;
            }
            (self.context, self.mode) = (Context::new(start, None), Mode::Interpreting);
            self.replays += 1;
        }
    }

    /// `args` are the subject, or 0, and then the parameters. Each call has one command's fuel.
    #[inline]
    pub fn call(&mut self, entry: Entry, args: &[i64]) -> Result<i64, Stop> {
        if self.mode == Mode::Interpreting {
            return self.interpret(entry, args);
        }
        let result = if self.mode == Mode::Compiled { self.context.call(entry, args) } else { None };
        result.unwrap_or_else(|| {
            self.mode = Mode::Spoiled;
            Err(Stop::Fault("this run is to be played again".to_owned()))
        })
    }

    /// A call that comes to nothing if the rules refuse it, except that dice once rolled stay rolled.
    pub fn attempt(&mut self, entry: Entry, args: &[i64]) -> Result<Option<i64>, Stop> {
        self.before_attempt.restore(&self.context.machine.memory);
        match self.call(entry, args) {
            Err(Stop::Refused { .. }) => {
                self.context.machine.memory.restore(&self.before_attempt);
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn interpret(&mut self, entry: Entry, args: &[i64]) -> Result<i64, Stop> {
        let (errand, machine) = (&self.prepared.plan.errands[entry.0], &mut self.context.machine);
        errand.writes.iter().for_each(|&(record, cell, value)| machine.memory.set(record, cell, value));
        machine.refuel();
        let result = self.work_out(errand.function, args).and_then(|result| {
            errand.then.map(|then| self.work_out(then, &[0])).transpose()?;
            Ok(result)
        });
        self.fuel += self.context.machine.fuel_spent() as u64;
        result
    }

    fn work_out(&mut self, function: FunctionId, args: &[i64]) -> Result<i64, Stop> {
        let Context { machine, dice, .. } = &mut self.context;
        machine.enter(function, args);
        loop {
            match machine.resume()? {
                Pause::Done(result) => return Ok(result),
                Pause::Roll(op, roll) => {
                    let natural = natural(dice, roll.count, roll.sides, roll.keep);
                    machine.rolled(op, natural, natural + roll.plus);
                }
                Pause::Ask(_) => return Err(Stop::Fault("a simulation needs a quiet machine".to_owned())),
            }
        }
    }

    #[inline]
    pub fn memory(&self) -> &Memory<'r> {
        &self.context.machine.memory
    }

    /// How many runs the interpreter has had to play again.
    pub fn replays(&self) -> u64 {
        self.replays
    }
}

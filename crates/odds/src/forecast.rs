//! Every way in which a command can end, and what a key is in each.

use bivouac_campaign::{Command, Error, Known, Request, Result, Snapshot, unasked};
use bivouac_dice::{Fraction, Generator, Sample, Weight};
use bivouac_engine::{Call, Note};

use crate::exact::Endings;
use crate::merge::{Merger, common_multiple};
use crate::place::{Ending, Step};
use crate::reading::Reading;
use crate::walker::Walker;
use crate::world::World;
use crate::{Spread, exact, sample};

/// The most times that one question plays its command in a row.
pub const MOST_TIMES: u32 = 1_000;

/// How often the command is played in a row. Either way, a refusal after the first time only ends the row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Times {
    AtMost(u32),
    UntilRefused,
}

impl Times {
    pub const ONCE: Self = Self::AtMost(1);
}

/// How hard to try. Work is counted in the engine's operations, so every machine gives the same answer.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The work after which an exact answer is given up.
    pub exact: u64,
    /// The work, and the runs, after which a sample is large enough.
    pub sampling: u64,
    pub runs: u64,
    pub seed: u64,
}

impl Effort {
    /// For someone who has asked, and would rather wait a second than have a sample.
    pub const PATIENT: Self = Self { exact: 200_000_000, sampling: 80_000_000, runs: 40_000, seed: 1 };
    /// For a preview, which must keep up with typing.
    pub const GLANCE: Self = Self { exact: 6_000_000, sampling: 6_000_000, runs: 1_000, seed: 1 };
}

pub struct Forecast<'r> {
    pub(crate) walker: Walker<'r>,
    effort: Effort,
    /// Where chance first comes in, for as long as the odds are exact.
    first: Option<Step>,
    endings: Vec<(World, Weight)>,
    /// `None` if the odds are exact. A key that depends on everyone's dice at once can turn them into a sample.
    pub sample: Option<Sample>,
    /// The chance of a refusal under each rule, with one of the reasons that it gives.
    pub refusals: Vec<(String, Fraction)>,
    /// What was typed and never needed, and the choices ahead of the first roll that were left to their defaults.
    pub notes: Vec<Note>,
}

impl<'r> Forecast<'r> {
    /// Works out a request without changing anything. A command that is sure to be refused gives that refusal.
    pub fn of(now: &'r Snapshot, request: &Request, times: Times, effort: Effort) -> Result<Self> {
        let call = match &request.command {
            Command::Act(calls) if let [call] = &calls[..] => {
                Call { force: call.force || request.force, ..call.clone() }
            }
            _ => return Err(Error::BadInput("only a command of the game has odds: try --dry-run on this one".into())),
        };
        let (is_edit, known) = (call.action == bivouac_engine::SET, Known::of(request, now)?);
        let (walker, endings, refusals, notes) = (Walker::new(now, call, times)?, Vec::new(), Vec::new(), Vec::new());
        let mut forecast = Self { walker, effort, first: None, endings, sample: None, refusals, notes };
        if is_edit { forecast.explore_edit(&known) } else { forecast.explore(known) }?;
        forecast.notes.extend(forecast.walker.leftovers.take().unwrap_or_default());
        Ok(forecast)
    }

    /// What `get WHO KEY` would print afterwards.
    pub fn spread(&mut self, who: &str, key: &str) -> Result<Spread> {
        Ok(self.spreads(&[(who, key)])?.remove(0))
    }

    /// A spread for each character and key, which is quicker than asking for them one by one.
    pub(crate) fn spreads(&mut self, keys: &[(&str, &str)]) -> Result<Vec<Spread>> {
        let (board, state) = (&mut self.walker.board, &self.walker.now.state);
        let mut readings: Vec<_> = keys.iter().map(|(who, key)| Reading::new(who, key, state)).collect();
        let mut work = if self.first.is_some() { self.effort.exact } else { u64::MAX };
        for (world, weight) in &self.endings {
            board.lay_out(world);
            board.machine.listen(false);
            readings.iter_mut().try_for_each(|reading| reading.count(board, weight, &mut work))?;
            if let Some(first) = self.first.take_if(|_| work == 0) {
                self.play_at_random(&first)?;
                return self.spreads(keys);
            }
        }
        let allowed = self.refusals.iter().fold(Fraction::ONE, |allowed, (_, chance)| allowed - chance);
        let spread = |reading: Reading| Spread::of_key(reading.values(board), allowed.clone(), self.sample);
        Ok(readings.into_iter().map(spread).collect())
    }

    fn explore(&mut self, known: Known) -> Result<()> {
        let merger = Merger::new(&self.walker.board);
        let typed_none = !known.has_choices();
        let first = self.walker.start(known)?;
        // Whoever has answered a choice knows of them.
        let unanswered = self.walker.unanswered.iter().filter(|_| typed_none);
        self.notes = unanswered.filter_map(|question| unasked(self.walker.now, &self.walker.call, question)).collect();
        match exact::endings(&mut self.walker, merger, &first, self.effort.exact) {
            Ok(Some(endings)) => {
                self.first = matches!(first, Step::Wait(..)).then_some(first);
                self.conclude(endings, None)
            }
            // A row that ends sooner or later, but has no last time, can still be sampled.
            Err(error) if !self.walker.endless => Err(error),
            _ => self.play_at_random(&first),
        }
    }

    fn play_at_random(&mut self, first: &Step) -> Result<()> {
        let play = |walker: &mut Walker, dice| sample::play(walker, first, dice);
        let (endings, sample) = sample::endings(&mut self.walker, self.effort, play)?;
        self.conclude(endings, Some(sample))
    }

    fn explore_edit(&mut self, known: &Known) -> Result<()> {
        if self.walker.times != Times::ONCE {
            return Err(Error::BadInput("`set` is no move of the game, and is not repeated: ask about it once".into()));
        }
        let play = |walker: &mut Walker, dice| sample::play_whole(walker, known.clone(), dice);
        if let (ending, false) = play(&mut self.walker, Generator::new(self.effort.seed, 0))? {
            return self.conclude(vec![(ending, Weight::ONE)], None);
        }
        let (endings, sample) =
            sample::endings(&mut self.walker, self.effort, |walker, dice| Ok(play(walker, dice)?.0))?;
        self.conclude(endings, Some(sample))
    }

    fn conclude(&mut self, all: Endings, sample: Option<Sample>) -> Result<()> {
        let total: Weight = all.iter().map(|(_, weight)| weight).sum();
        let (mut endings, mut refusals) = (Vec::new(), Vec::new());
        for (ending, weight) in all {
            match ending {
                Ending::Done(world) => endings.push((world, weight)),
                Ending::Refused(rule) => {
                    refusals.push((&self.walker.refusals[&rule], Fraction::from_parts(weight.into(), total.clone())))
                }
            }
        }
        refusals.sort_by(|(_, a), (_, b)| b.cmp(a));
        if let (true, Some((refusal, _))) = (endings.is_empty(), refusals.first()) {
            return Err((*refusal).clone());
        }
        // So that each world's weight can be shared out among the ways of those who are aside in it.
        let ways = |(world, _): &(World, _)| world.asides.iter().map(|aside| &aside.total).product::<Weight>();
        let scale = common_multiple(endings.iter().map(ways).collect::<Vec<_>>().iter());
        endings.iter_mut().for_each(|(_, weight)| *weight *= &scale);
        self.refusals = refusals.into_iter().map(|(refusal, chance)| (refusal.to_string(), chance)).collect();
        (self.endings, self.sample) = (endings, sample);
        Ok(())
    }
}

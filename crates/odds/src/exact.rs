//! Tries every total of every roll, one roll deep at a time, so that equal worlds meet and are played on once.
//!
//! It goes by turns. While the dice are one character's, a world that has come to another's waits. Those that wait
//! are then merged, which sets the first character aside.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use bivouac_campaign::Result;
use bivouac_dice::{Distribution, Weight};
use bivouac_engine::{Keep, Roll};
use rustc_hash::FxHashMap;

use crate::merge::{Merger, common_multiple, reduce};
use crate::place::{Ending, Place, Step, Wait};
use crate::walker::Walker;
use crate::world::World;

/// Bounds the memory, at some tens of megabytes.
const MOST_WORLDS: usize = 50_000;
/// What putting one weight on a new scale costs, in operations.
const SCALING_WORK: u64 = 10;

pub(crate) type Endings = Vec<(Ending, Weight)>;

/// Every ending with its weight, or `None` if that takes more than `work`.
pub(crate) fn endings(walker: &mut Walker, mut merger: Merger, first: &Step, work: u64) -> Result<Option<Endings>> {
    let until = walker.work.saturating_add(work);
    loop {
        let mut search = Search { walker, merger: &merger, until, tally: Tally::default() };
        match search.run(first.clone())? {
            Ok(endings) => return Ok(Some(endings)),
            Err(Abandoned::TooLarge) => return Ok(None),
            Err(Abandoned::Forgot(address)) if merger.forgettable.contains(&address) => {
                merger.forgettable.retain(|other| *other != address);
            }
            // The rules themselves came to the number that marks a forgotten cell.
            Err(Abandoned::Forgot(_)) => return Ok(None),
        }
    }
}

enum Abandoned {
    TooLarge,
    Forgot(u32),
}

/// The hasher is unkeyed, so that the same question always takes the same course and gets the same sort of answer.
type Open = FxHashMap<(Box<Place>, World), Weight>;

/// Each weight counts equally likely ways, all on one scale.
#[derive(Default)]
struct Tally {
    in_turn: Open,
    waiting: Open,
    endings: FxHashMap<Ending, Weight>,
}

impl Tally {
    fn add(&mut self, step: Step, weight: Weight, goes_on: impl Fn(&Place) -> bool) -> Result<(), Abandoned> {
        *match step {
            Step::Wait(place, world) if goes_on(&place) => self.in_turn.entry((place, world)).or_default(),
            Step::Wait(place, world) => self.waiting.entry((place, world)).or_default(),
            Step::End(ending) => self.endings.entry(ending).or_default(),
            Step::Forgotten(address) => return Err(Abandoned::Forgot(address)),
        } += weight;
        if self.len() > MOST_WORLDS { Err(Abandoned::TooLarge) } else { Ok(()) }
    }

    fn len(&self) -> usize {
        self.in_turn.len() + self.waiting.len() + self.endings.len()
    }

    fn weights(&mut self) -> impl Iterator<Item = &mut Weight> {
        self.in_turn.values_mut().chain(self.waiting.values_mut()).chain(self.endings.values_mut())
    }
}

struct Search<'a, 'r> {
    walker: &'a mut Walker<'r>,
    merger: &'a Merger,
    /// The walker's work at which to give up.
    until: u64,
    tally: Tally,
}

impl Search<'_, '_> {
    fn run(&mut self, first: Step) -> Result<Result<Endings, Abandoned>> {
        let (mut dice, begun, mut steps) = (Dice::default(), self.walker.work, 0);
        let mut going = self.tally.add(first, Weight::ONE, |_| true);
        while going.is_ok() && (!self.tally.in_turn.is_empty() || self.next_turn()) {
            let level = std::mem::take(&mut self.tally.in_turn);
            let Some(forks) = dice.forks(&level) else { return Ok(Err(Abandoned::TooLarge)) };
            let ahead: u64 = forks.iter().map(|fork| fork.weights().len() as u64).sum();
            // The first steps warm up, and say little about what the rest will cost.
            if steps >= 100 && self.walker.work + (self.walker.work - begun) / steps * ahead > self.until {
                return Ok(Err(Abandoned::TooLarge));
            }
            steps += ahead;
            going = self.play(&level, &forks)?;
        }
        Ok(going.map(|()| self.merged_endings()))
    }

    /// Plays every world of a level on in every way.
    fn play(&mut self, level: &Open, forks: &[Rc<Distribution>]) -> Result<Result<(), Abandoned>> {
        let scale = common_multiple(forks.iter().map(|fork| fork.total_weight()));
        self.tally.weights().for_each(|weight| *weight *= &scale);
        self.walker.work += self.tally.len() as u64 * SCALING_WORK;
        for (((place, world), weight), fork) in level.iter().zip(forks) {
            let weight = weight * (&scale / fork.total_weight());
            // One operation can need several characters at once, and none of them may be set aside meanwhile.
            let goes_on = |next: &Place| {
                next.who == place.who
                    || (next.wait == Wait::Aside
                        && place.wait == Wait::Aside
                        && next.frames == place.frames
                        && next.live == place.live)
            };
            for (outcome, share) in fork.weights() {
                let added = self.tally.add(self.walker.go_on(place, world, *outcome)?, &weight * share, goes_on);
                if added.is_err() || self.walker.work > self.until {
                    return Ok(added.and(Err(Abandoned::TooLarge)));
                }
            }
        }
        Ok(Ok(()))
    }

    /// Merges the worlds that wait, and lets them go on. Those that are later in the game wait for the others.
    fn next_turn(&mut self) -> bool {
        let when = |place: &Place| (place.progress.played, place.now);
        let Some(earliest) = self.tally.waiting.keys().map(|(place, _)| when(place)).min() else { return false };
        let due = self.tally.waiting.extract_if(|(place, _), _| when(place) == earliest).collect();
        let Walker { board, work, .. } = self.walker;
        for (open, weight) in self.merger.merge(board, due, |place, who| place.who == who, work) {
            *self.tally.in_turn.entry(open).or_default() += weight;
        }
        reduce(self.tally.weights());
        true
    }

    fn merged_endings(&mut self) -> Endings {
        let (mut done, mut endings) = (Vec::new(), Vec::new());
        for (ending, weight) in self.tally.endings.drain() {
            match ending {
                Ending::Done(world) => done.push((((), world), weight)),
                refused => endings.push((refused, weight)),
            }
        }
        let Walker { board, work, .. } = self.walker;
        let done = self.merger.merge(board, done, |(), _| false, work);
        endings.extend(done.into_iter().map(|(((), world), weight)| (Ending::Done(world), weight)));
        endings
    }
}

/// The distributions of the dice that have been met.
#[derive(Default)]
struct Dice(FxHashMap<(u32, u32, Keep), Rc<Distribution>>);

impl Dice {
    /// The outcomes that each world may go on with. `None` if some roll has too many.
    fn forks(&mut self, level: &Open) -> Option<Vec<Rc<Distribution>>> {
        let fork = |(place, world): &(Box<Place>, World)| match place.wait {
            Wait::Roll(roll, _) => match self.0.entry((roll.count, roll.sides, roll.keep)) {
                Entry::Occupied(known) => Some(known.get().clone()),
                Entry::Vacant(unknown) => Some(unknown.insert(distribution(roll)?.into()).clone()),
            },
            Wait::Aside => {
                let weights = world.aside(place.who)?.ways.iter().map(|(_, weight)| weight.clone());
                Some(Distribution::from_ascending((0..).zip(weights)).into())
            }
        };
        level.keys().map(fork).collect()
    }
}

fn distribution(roll: Roll) -> Option<Distribution> {
    let keep = match roll.keep {
        Keep::Sum => bivouac_dice::Keep::All,
        Keep::Highest => bivouac_dice::Keep::Highest(1),
        Keep::Lowest => bivouac_dice::Keep::Lowest(1),
    };
    // More totals than this could not all be played on anyway.
    let few = u64::from(roll.count) * u64::from(roll.sides) <= 10_000;
    few.then(|| Distribution::of_dice(roll.count, roll.sides, keep))?
}

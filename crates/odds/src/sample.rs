//! Plays a command many times with seeded dice, when there are too many ways to try them all.

use bivouac_campaign::{Error, Known, Result};
use bivouac_dice::{Generator, Sample, Weight};
use bivouac_engine::{Answer, Asks, Question};
use rustc_hash::FxHashMap;

use crate::Effort;
use crate::exact::Endings;
use crate::place::{Ending, Step, Wait};
use crate::walker::{Walker, throw};

/// With fewer, the margin of error says more than the estimate.
const FEWEST_RUNS: u64 = 50;

/// How often each ending came up.
pub(crate) fn endings<'r>(
    walker: &mut Walker<'r>,
    effort: Effort,
    mut play: impl FnMut(&mut Walker<'r>, Generator) -> Result<Ending>,
) -> Result<(Endings, Sample)> {
    let (mut endings, mut runs, begun) = (FxHashMap::<_, Weight>::default(), 0, walker.work);
    // Too small a sample is no answer at all, which is worth a longer wait to avoid.
    let allowed =
        |runs| if runs < FEWEST_RUNS { effort.sampling.saturating_add(effort.exact) } else { effort.sampling };
    while runs < effort.runs && walker.work - begun < allowed(runs) {
        *endings.entry(play(walker, Generator::new(effort.seed, runs))?).or_default() += 1_u8;
        runs += 1;
    }
    if runs < FEWEST_RUNS.min(effort.runs.max(1)) {
        return Err(Error::BadInput("that takes too long to play often enough for odds: ask about less time".into()));
    }
    Ok((endings.into_iter().collect(), Sample { seed: effort.seed, rolls: runs }))
}

/// Plays on to the end from the first thing that is left to chance.
pub(crate) fn play(walker: &mut Walker, first: &Step, mut dice: Generator) -> Result<Ending> {
    let last = match first {
        Step::Wait(place, world) if let Wait::Roll(roll, _) = place.wait => {
            let natural = throw(roll, &mut dice);
            walker.dice = Some(dice);
            walker.go_on(place, world, natural)?
        }
        ended => ended.clone(),
    };
    let Step::End(ending) = last else { unreachable!("with dice of its own, and nobody aside, it never waits") };
    Ok(ending)
}

/// Plays the one command that the engine carries out itself, and that cannot be paused. Also says if it rolled.
pub(crate) fn play_whole(walker: &mut Walker, mut known: Known, mut dice: Generator) -> Result<(Ending, bool)> {
    let (mut rolled, mut failure) = (false, None);
    let mut answers = |question: &Question| {
        let typed = known.take(question).map_err(|error| failure = Some(error)).ok()?;
        Some(match (&question.asks, typed.unwrap_or(Answer::Faces(Vec::new()))) {
            (Asks::Roll(roll), Answer::Faces(mut faces)) if faces.len() < roll.count as usize => {
                rolled = true;
                faces.resize_with(roll.count as usize, || dice.face(roll.sides));
                Answer::Faces(faces)
            }
            (Asks::Choice { default, .. }, Answer::Faces(_)) => Answer::Choice(default.clone()),
            (_, typed) => typed,
        })
    };
    let outcome = bivouac_engine::run(&walker.now.rules, &walker.now.state, &walker.call, &mut answers);
    let outcome = failure.map_or(Ok(outcome), Err)??;
    Ok((Ending::Done(walker.reload(&outcome.state)?), rolled))
}

//! Takes a command from one thing that is left to chance to the next.

use std::collections::BTreeMap;

use bivouac_campaign::{Error, Known, Result, Snapshot};
use bivouac_dice::Generator;
use bivouac_engine::{Answer, Asks, Call, Machine, Note, Pause, Question, Roll, State, Stop};
use bivouac_rules::program::{AskOp, Op, Operand, RollOp};

use crate::board::{Board, Reached};
use crate::liveness::Liveness;
use crate::place::{Ending, Place, Progress, Registers, Step, Wait};
use crate::world::World;
use crate::{MOST_TIMES, Times};

/// What putting a branch on the machine and taking it off costs, beside its cells, in operations.
const STEP_WORK: u64 = 150;
/// What each cell costs when a command is played afresh.
const RELOAD_WORK: u64 = 24;

pub(crate) struct Walker<'r> {
    pub board: Board<'r>,
    pub now: &'r Snapshot,
    pub call: Call,
    pub times: Times,
    liveness: Liveness<'r>,
    /// With these, it rolls for itself and walks on to the end.
    pub dice: Option<Generator>,
    /// The operations carried out so far, and what else was done in their terms.
    pub work: u64,
    /// Some branch was still not refused after the most times that a command is played.
    pub endless: bool,
    /// The first refusal that was met under each rule.
    pub refusals: BTreeMap<Option<String>, Error>,
    /// What was typed and not needed, where the most of it was needed.
    pub leftovers: Option<Vec<Note>>,
    /// The first choice of each name that was put, and left to its default.
    pub unanswered: Vec<Question>,
}

impl<'r> Walker<'r> {
    pub fn new(now: &'r Snapshot, call: Call, times: Times) -> Result<Self> {
        Ok(Self {
            board: Board::new(Machine::quiet(&now.rules, &now.state)?),
            now,
            call,
            times,
            liveness: Liveness::new(&now.rules.program),
            dice: None,
            work: 0,
            endless: false,
            refusals: BTreeMap::new(),
            leftovers: None,
            unanswered: Vec::new(),
        })
    }

    /// Plays up to the first roll that is not known.
    pub fn start(&mut self, known: Known) -> Result<Step> {
        self.board.machine.listen(true);
        let begun = self.begin();
        self.walk(Progress { known, settling: false, played: 0, last_end: None }, begun, true)
    }

    /// Plays on from a place. `outcome` is what its unknown dice came to, or which of a character's ways it is.
    pub fn go_on(&mut self, place: &Place, world: &World, outcome: i64) -> Result<Step> {
        let (refusals, dice) = (self.refusals.len(), self.dice.clone());
        let next = self.step(place, world, outcome, false);
        // Only a listener is told why a command is refused.
        match &next {
            Ok(Step::End(Ending::Refused(rule))) if self.refusals.len() > refusals => {
                self.refusals.remove(rule);
            }
            Err(_) => {}
            _ => return next,
        }
        self.dice = dice;
        match self.explain(place, world, outcome)? {
            forgotten @ Step::Forgotten(_) => Ok(forgotten),
            _ => next,
        }
    }

    /// Takes a step again, in words. They may speak of anyone, so whoever is aside is taken in their first way.
    fn explain(&mut self, place: &Place, world: &World, outcome: i64) -> Result<Step> {
        let asides = world.asides.iter().filter(|aside| aside.who == place.who && place.wait == Wait::Aside);
        self.step(place, &World { asides: asides.cloned().collect(), ..world.clone() }, outcome, true)
    }

    fn step(&mut self, place: &Place, world: &World, outcome: i64, explaining: bool) -> Result<Step> {
        self.board.lay_out(world);
        let machine = &mut self.board.machine;
        machine.frames.clone_from(&place.frames);
        machine.registers.clone_from(&place.registers.0);
        // Only a listener is offered choices.
        machine.listen(explaining || place.progress.known.has_choices());
        machine.offers().into_iter().for_each(|offers| offers.clone_from(&place.offers));
        match &place.wait {
            Wait::Roll(roll, faces) => {
                let Some(Op::Roll(op)) = self.ops_from(1).first() else { unreachable!("it waits just after a roll") };
                self.rolled(op, *roll, faces, outcome);
            }
            Wait::Aside => {
                world.aside(place.who).into_iter().for_each(|aside| self.board.take_up(aside, outcome as usize))
            }
        }
        self.walk(place.progress.clone(), Ok(()), explaining)
    }

    fn rolled(&mut self, op: &RollOp, roll: Roll, known: &[u32], others: i64) {
        let natural = roll.natural(known.iter().copied().chain([others as u32]));
        self.board.machine.rolled(op, natural, natural + roll.plus);
    }

    /// The operations of the running function, from this many before the next.
    fn ops_from(&self, back: usize) -> &'r [Op] {
        let (top, functions) = (self.board.machine.frames.last(), &self.now.rules.program.functions);
        top.map_or(&[], |top| &functions[top.function as usize].ops[top.at - back..])
    }

    fn begin(&mut self) -> Result<(), Stop> {
        let function = self.board.machine.bind(&self.call, &mut bivouac_engine::usual_camp(&self.now.state))?;
        self.board.machine.enter(function, &[0]);
        Ok(())
    }

    fn walk(&mut self, mut progress: Progress, begun: Result<(), Stop>, explaining: bool) -> Result<Step> {
        let step = begun.map_err(Error::from).and_then(|()| self.advance(&mut progress, explaining));
        self.work += STEP_WORK + self.board.machine.fuel_spent().unsigned_abs() + self.board.first.len() as u64 / 16;
        let step = match (step, progress.last_end.take()) {
            (Err(Error::Refused { .. }), Some(world)) => Step::End(Ending::Done(world)),
            (Err(ref refusal @ Error::Refused { ref rule, .. }), None) => {
                self.refusals.entry(rule.clone()).or_insert_with(|| refusal.clone());
                Step::End(Ending::Refused(rule.clone()))
            }
            (step, _) => step?,
        };
        if matches!(step, Step::End(_)) && self.leftovers.as_ref().is_none_or(|fewest| !fewest.is_empty()) {
            let leftovers: Vec<_> = progress.known.leftovers(&self.now.state).collect();
            let length = |notes: &Vec<Note>| notes.iter().map(|note| note.text.len()).sum::<usize>();
            self.leftovers = self.leftovers.take().into_iter().chain([leftovers]).min_by_key(length);
        }
        Ok(step)
    }

    fn advance(&mut self, progress: &mut Progress, explaining: bool) -> Result<Step> {
        loop {
            let reached = match &self.dice {
                _ if self.board.machine.frames.is_empty() => Reached::Pause(Pause::Done(0)),
                Some(_) => Reached::Pause(self.board.machine.resume()?),
                None => self.board.resume()?,
            };
            match reached {
                Reached::Forgotten(address) => return Ok(Step::Forgotten(address)),
                Reached::Aside(who) => return Ok(self.wait(who, Wait::Aside, progress)),
                Reached::Pause(Pause::Roll(op, roll)) => {
                    let Some(faces) = self.roll_if_known(op, roll, &mut progress.known)? else { continue };
                    let roll = Roll { count: roll.count - faces.len() as u32, ..roll };
                    let Some(dice) = &mut self.dice else {
                        self.forget_last_roll();
                        return Ok(self.wait(self.board.machine.value(op.who), Wait::Roll(roll, faces), progress));
                    };
                    let others = throw(roll, dice);
                    self.rolled(op, roll, &faces, others);
                    self.board.machine.listen(explaining || progress.known.has_choices());
                }
                Reached::Pause(Pause::Ask(op)) => self.choose(op, &mut progress.known)?,
                Reached::Pause(Pause::Done(_)) if !progress.settling => {
                    progress.settling = true;
                    self.board.machine.enter(self.now.rules.program.anchors.settle, &[0]);
                }
                Reached::Pause(Pause::Done(_)) => {
                    if let Some(step) = self.finish(progress)? {
                        return Ok(step);
                    }
                }
            }
        }
    }

    /// Ends the command, or sets out on it once more.
    fn finish(&mut self, progress: &mut Progress) -> Result<Option<Step>> {
        for at in self.board.scratch() {
            self.board.machine.memory.cells[at as usize] = self.board.at_first(at);
        }
        match self.times {
            Times::AtMost(times) if progress.played + 1 >= times => {
                return Ok(Some(Step::End(Ending::Done(self.board.world()))));
            }
            Times::UntilRefused if progress.played + 1 >= MOST_TIMES => {
                self.endless = true;
                return Err(Error::BadInput(format!(
                    "the rules can still allow `{}` after {MOST_TIMES} times: say how often with --times",
                    self.call.action
                )));
            }
            _ => {}
        }
        // As between two commands at the table, only what is stored lives on. Storing takes everyone.
        if let Some(aside) = self.board.asides().first() {
            return Ok(Some(self.wait(aside.who, Wait::Aside, progress)));
        }
        self.work += self.board.machine.fuel_spent().unsigned_abs();
        progress.last_end = Some(self.reload(&self.board.machine.memory.save(&self.now.state))?);
        (progress.played, progress.settling) = (progress.played + 1, false);
        self.begin()?;
        Ok(None)
    }

    /// Starts over from a stored state, and gives its world.
    pub fn reload(&mut self, state: &State) -> Result<World> {
        self.board.machine.reload(state)?;
        self.work += self.board.first.len() as u64 * RELOAD_WORK;
        Ok(self.board.world())
    }

    /// Gives a question what was typed for it, or else its default.
    fn choose(&mut self, op: &AskOp, known: &mut Known) -> Result<()> {
        let mut typed = Ok(None);
        self.board.machine.ask(op, &mut |question: &Question| {
            typed = known.take(question);
            let Asks::Choice { default, .. } = &question.asks else { return None };
            if matches!(typed, Ok(None))
                && !question.secret
                && self.unanswered.iter().all(|met| met.name != question.name)
            {
                self.unanswered.push(question.clone());
            }
            typed.clone().ok().flatten().or_else(|| Some(Answer::Choice(default.clone())))
        })?;
        typed.map(drop)
    }

    /// Answers a roll that was typed in full. Otherwise gives the faces that are known of it.
    fn roll_if_known(&mut self, op: &RollOp, roll: Roll, known: &mut Known) -> Result<Option<Vec<u32>>> {
        if known.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let (mut faces, mut failure) = (Vec::new(), None);
        let rolled = self.board.machine.roll(op, roll, &mut |question: &Question| {
            match known.take(question).map_err(|error| failure = Some(error)).ok()?? {
                Answer::Faces(some) if some.len() < roll.count as usize => faces = some,
                answer => return Some(answer),
            }
            None
        });
        match rolled {
            Err(Stop::Question { .. }) => failure.map_or(Ok(Some(faces)), Err),
            rolled => Ok(rolled.map(|()| None)?),
        }
    }

    /// The last roll's total is about to be overwritten, and must not keep equal worlds apart.
    fn forget_last_roll(&mut self) {
        for op in self.ops_from(0) {
            let Op::Store { record: Operand::Constant(record @ 1..), cell, .. } = *op else { break };
            self.board.machine.memory.set(record, cell, 0);
        }
    }

    fn wait(&mut self, who: i64, wait: Wait, progress: &Progress) -> Step {
        let offers = self.board.machine.offers().map(std::mem::take).unwrap_or_default();
        let Machine { memory, frames, registers, .. } = &self.board.machine;
        let mut live = Vec::new();
        for (depth, frame) in (1..).zip(frames) {
            let awaiting = depth < frames.len() || wait != Wait::Aside;
            let own = self.liveness.at(frame.function, frame.at, awaiting);
            live.extend(own.iter().map(|register| registers[frame.base + *register as usize]));
        }
        let (frames, registers, progress) = (frames.clone(), Registers(registers.clone()), progress.clone());
        let place = Place { frames, live, registers, offers, progress, now: memory.now(), who, wait };
        Step::Wait(Box::new(place), self.board.world())
    }
}

/// What the dice of a roll come to, before anything is added.
pub(crate) fn throw(roll: Roll, dice: &mut Generator) -> i64 {
    roll.natural((0..roll.count).map(|_| dice.face(roll.sides)))
}

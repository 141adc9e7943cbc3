//! An adventure under one rule set: the steps of the lab and the commands to play, with every word looked up.

use std::collections::{BTreeMap, BTreeSet};

use bivouac_campaign::Result;
use bivouac_engine::{Call, Machine, Usual};
use bivouac_rules::program::FunctionId;
use bivouac_rules::{Action, literal, suggest};

use crate::Adventure;
use crate::adventure::{Danger, Day, Hazard, Step, What, Word};
use crate::variant::{function, has_tactics, table};

/// Each is compiled by itself.
const MAX_ERRANDS: usize = 1500;

#[derive(PartialEq)]
pub enum Errand {
    Function(FunctionId),
    Command(Call, Vec<Usual>),
}

/// An errand, by its place in [`Script::errands`], and its arguments. What the rules refuse is undone, and gives 0.
#[derive(Clone)]
pub struct Act(pub usize, pub Vec<i64>);

#[derive(Clone)]
pub enum Move {
    Play(Act),
    /// The act's result, from 1, picks a command to play.
    Pick(Act, Vec<Option<usize>>),
    If(Act, Vec<Move>),
    While(Act, Vec<Move>),
    /// The day's figures are read.
    TakeStock,
}

#[derive(Default)]
pub struct Script {
    pub errands: Vec<Errand>,
    /// Each sort of day, with its name.
    pub days: Vec<(String, Vec<Move>)>,
    /// The days as they come, as places in `days`.
    pub order: Vec<usize>,
    /// The flags of `rest` that the adventure gives and these rules lack.
    pub unknown_flags: Vec<Word>,
    pub assumed: BTreeSet<String>,
}

pub struct Writer<'a, 'r> {
    adventure: &'a Adventure,
    /// Stands where the runs will start.
    machine: Machine<'r>,
    usual: Vec<Usual>,
    script: Script,
}

impl<'a, 'r> Writer<'a, 'r> {
    pub fn new(adventure: &'a Adventure, machine: Machine<'r>, usual: Vec<Usual>) -> Self {
        Self { adventure, machine, usual, script: Script::default() }
    }

    pub fn write(mut self) -> Result<Script> {
        let days = &self.adventure.days;
        for (at, day) in days.iter().enumerate() {
            let is_last = at + 1 == days.len();
            let usual = self.day(day, false)?;
            (0..day.repeat - i64::from(is_last)).for_each(|_| self.script.order.extend(usual.clone()));
            if is_last {
                let last = self.day(day, true)?;
                self.script.order.extend(last);
            }
        }
        Ok(self.script)
    }

    /// Gives the places of the days that it comes to: more than one if it holds downtime.
    fn day(&mut self, day: &Day, is_last: bool) -> Result<std::ops::Range<usize>> {
        let (first, mut moves, mut stock_taken) = (self.script.days.len(), Vec::new(), false);
        for (at, step) in day.steps.iter().enumerate() {
            let next = day.steps.get(at + 1);
            let mut own = match &step.what {
                What::Downtime(days, danger) => {
                    for left in (2..=*days).rev() {
                        moves.extend([Move::TakeStock, self.idle_day(step, danger, left, left == *days)?]);
                        self.script.days.push((day.name.clone(), std::mem::take(&mut moves)));
                    }
                    vec![self.idle_day(step, danger, 1, *days == 1)?]
                }
                _ => self.step(step, next.is_some_and(|next| !next.is_rest()), is_last && next.is_none())?,
            };
            if let Some(chance) = step.chance {
                own = vec![Move::If(self.act("lab-happens", &[chance])?, own)];
            }
            // A party is seen at its worst as it makes camp.
            if next.is_none() && step.is_rest() {
                moves.push(Move::TakeStock);
                stock_taken = true;
            }
            moves.extend(own);
        }
        moves.extend((!stock_taken).then_some(Move::TakeStock));
        self.script.days.push((day.name.clone(), moves));
        Ok(first..self.script.days.len())
    }

    fn step(&mut self, step: &Step, may_pause: bool, is_last: bool) -> Result<Vec<Move>> {
        let (at, tactics) = (self.place(step)?, has_tactics(self.machine.rules));
        let harm = match &step.what {
            What::SetFight { rounds, attacks, to_hit, damage, of } => {
                let args = [*rounds, *attacks, *to_hit, damage.count, damage.sides, damage.bonus, self.type_of(of)?];
                self.play("lab-set-fight", &args)?
            }
            What::Fight { difficulty, of } => {
                self.play("lab-fight", &[self.difficulty(difficulty)?, self.type_of(of)?])?
            }
            What::Hazard(Hazard { difficulty, ability, dc, targets, exhaustion, damage, of }) => {
                let (how, of) = (difficulty.as_ref().map_or(Ok(0), |word| self.difficulty(word))?, self.type_of(of)?);
                let args = [how, *ability, *dc, *targets, *exhaustion, damage.count, damage.sides, damage.bonus, of];
                self.play("lab-hazard", &args)?
            }
            What::Travel(length) => return Ok(vec![self.play("lab-travel", &[*length])?]),
            What::Wait(length) => return Ok(vec![self.play("lab-wait", &[*length])?]),
            What::Weather { hot, length } => return Ok(vec![self.play("lab-weather", &[(*hot).into(), *length])?]),
            What::Rest(kind) => return self.rest(step, kind),
            What::Camp(danger) | What::Downtime(_, danger) => {
                let mut moves = self.night(step, danger, 0)?;
                if tactics && !is_last {
                    moves.push(Move::While(self.act("lab-lays-up", &[])?, self.night(step, danger, -1)?));
                }
                return Ok(moves);
            }
        };
        let mut moves = vec![harm];
        moves.extend(self.raise(false)?);
        if tactics && may_pause {
            moves.push(Move::Pick(self.act("lab-pause", &[at])?, self.rests(step)?));
        }
        Ok(moves)
    }

    fn idle_day(&mut self, step: &Step, danger: &Danger, left: i64, is_first: bool) -> Result<Move> {
        Ok(Move::If(self.act("lab-day-is-ahead", &[is_first.into()])?, self.night(step, danger, left)?))
    }

    fn night(&mut self, step: &Step, danger: &Danger, idle: i64) -> Result<Vec<Move>> {
        let (at, rests) = (self.place(step)?, self.rests(step)?);
        let kind = match self.circumstances(at).remove("night") {
            Some(name) => self.row("rest", &Word { text: name, span: step.span.clone() })?,
            None => 0,
        };
        let in_town = step.place.as_ref().is_some_and(|place| literal::name(&place.text) == "inn");
        let mut moves = Vec::from_iter(if in_town { self.raise(true)? } else { None });
        moves.push(self.play("lab-evening", &[at, kind, danger.percent, self.difficulty(&danger.foes)?, idle])?);
        moves.push(Move::Pick(self.act("lab-night", &[])?, rests.clone()));
        if danger.percent > 0 {
            moves.push(self.play("lab-raid-comes", &[self.type_of(&None)?])?);
            moves.extend(self.raise(false)?);
        }
        moves.push(self.play("lab-back-to-sleep", &[])?);
        moves.push(Move::Pick(self.act("lab-second-best", &[])?, rests));
        moves.push(self.play("lab-morning", &[])?);
        Ok(moves)
    }

    fn raise(&mut self, in_town: bool) -> Result<Option<Move>> {
        let Some(who) = self.action("revive").and_then(|revive| revive.inputs.first()) else { return Ok(None) };
        if !has_tactics(self.machine.rules) {
            return Ok(None);
        }
        let memory = &self.machine.memory;
        let call = |character| Call {
            action: "revive".to_owned(),
            args: [(who.name.clone(), vec![memory.name(character).to_owned()])].into(),
            force: false,
        };
        let calls: Vec<_> = memory.characters().map(call).collect();
        // There is none for someone who is away, or where a revival needs more than a name.
        let commands = calls.into_iter().map(|call| {
            self.machine.bind(&call, &mut Vec::new()).ok()?;
            Some(self.script.errand(Errand::Command(call, Vec::new())))
        });
        let commands = commands.collect();
        Ok(Some(Move::Pick(self.act("lab-raise", &[in_town.into()])?, commands)))
    }

    fn rest(&mut self, step: &Step, kind: &Word) -> Result<Vec<Move>> {
        let (program, name) = (&self.machine.rules.program, literal::name(&kind.text));
        let row = match self.row("rest", kind) {
            Err(_) if name == "short" || name == "long" => {
                self.machine.work_out(function(program, &format!("lab-{name}-rest"))?, &[0])?
            }
            row => row?,
        };
        let Some(meant) = table(program, "rest")?.row(row) else {
            self.script.assumed.insert(format!("These rules have no {name} rest, so it is left out"));
            return Ok(Vec::new());
        };
        if literal::name(&meant.label) != name && meant.name != name {
            self.script.assumed.insert(format!("A {name} rest is taken to be a {}", meant.label));
        }
        Ok(vec![Move::Play(Act(self.rest_command(step, &meant.name)?, vec![0]))])
    }

    /// A command for each kind of rest, in the circumstances of this step.
    fn rests(&mut self, step: &Step) -> Result<Vec<Option<usize>>> {
        let kinds = &table(&self.machine.rules.program, "rest")?.rows;
        kinds.iter().map(|kind| self.rest_command(step, &kind.name).map(Some)).collect()
    }

    fn rest_command(&mut self, step: &Step, kind: &str) -> Result<usize> {
        let (program, at, name) = (&self.machine.rules.program, self.place(step)?, format!("rest {kind}"));
        let inputs = self.action(&name).map_or(&[][..], |action| &action.inputs);
        let mut wanted = self.circumstances(at);
        for (row, request) in (1..).zip(&table(program, "lab-request")?.rows) {
            let text = self.machine.work_out(function(program, "lab-request-at")?, &[0, row, at])?;
            let text = Some(self.machine.memory.text(text)).filter(|text| !text.is_empty());
            wanted.extend(text.map(|text| (request.name.clone(), text.to_owned())));
        }
        wanted.retain(|flag, _| inputs.iter().any(|input| input.name == *flag && !input.idle));
        let mut args: BTreeMap<_, _> = wanted.into_iter().map(|(flag, text)| (flag, vec![text])).collect();
        for flag in &step.flags {
            match inputs.iter().any(|input| input.name == flag.name.text) {
                true => _ = args.insert(flag.name.text.clone(), flag.values.clone()),
                false => self.script.unknown_flags.push(flag.name.clone()),
            }
        }
        let call = Call { action: name, args, force: false };
        let mut usual = if at == 0 { self.usual.clone() } else { Vec::new() };
        let errand = Errand::Command(call.clone(), usual.clone());
        if !self.script.errands.contains(&errand) {
            if self.script.errands.len() >= MAX_ERRANDS {
                let message = "this adventure has hundreds of different rests, which is too many: let some be alike";
                return Err(self.adventure.error(&step.span, message));
            }
            self.machine.bind(&call, &mut usual).map_err(|stop| self.adventure.error(&step.span, stop.to_string()))?;
        }
        Ok(self.script.errand(errand))
    }

    /// What the rule set makes of a neutral place, by flag.
    fn circumstances(&self, at: i64) -> BTreeMap<String, String> {
        let places = self.machine.rules.outline.tables.iter().find(|table| table.name == "whereabouts");
        let row = places.and_then(|table| Some((&table.columns, &table.rows.get(usize::try_from(at - 1).ok()?)?.1)));
        let cells = row.into_iter().flat_map(|(columns, cells)| columns.iter().cloned().zip(cells.iter().cloned()));
        cells.filter(|(_, text)| !text.is_empty()).collect()
    }

    fn action(&self, name: &str) -> Option<&'r Action> {
        self.machine.rules.outline.action(name)
    }

    fn row(&self, name: &str, word: &Word) -> Result<i64> {
        let rows = table(&self.machine.rules.program, name)?;
        literal::row(&word.text, rows).map_err(|problem| self.adventure.error(&word.span, problem))
    }

    fn worded_row(&self, name: &str, what: &str, word: &Word) -> Result<i64> {
        let labels = table(&self.machine.rules.program, name)?.rows.iter().map(|row| &row.label);
        let message = || format!("there is no {what} `{}`: {}", word.text, suggest(&word.text, labels));
        self.row(name, word).map_err(|_| self.adventure.error(&word.span, message()))
    }

    fn place(&self, step: &Step) -> Result<i64> {
        step.place.as_ref().map_or(Ok(0), |word| self.worded_row("whereabouts", "place", word))
    }

    fn difficulty(&self, word: &Word) -> Result<i64> {
        self.worded_row("lab-difficulty", "difficulty", word)
    }

    /// The first type of damage is the one of no type.
    fn type_of(&self, word: &Option<Word>) -> Result<i64> {
        word.as_ref().map_or(Ok(1), |word| self.row("damage-type", word))
    }

    fn play(&mut self, step: &str, args: &[i64]) -> Result<Move> {
        self.act(step, args).map(Move::Play)
    }

    fn act(&mut self, step: &str, args: &[i64]) -> Result<Act> {
        let errand = Errand::Function(function(&self.machine.rules.program, step)?);
        Ok(Act(self.script.errand(errand), [&[0], args].concat()))
    }
}

impl Script {
    pub fn errand(&mut self, errand: Errand) -> usize {
        self.errands.iter().position(|known| *known == errand).unwrap_or_else(|| {
            self.errands.push(errand);
            self.errands.len() - 1
        })
    }
}

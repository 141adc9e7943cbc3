//! Runs compiled rules until they end or need an answer. A copy made at a pause can be given another answer.

use bivouac_rules::RuleSet;
use bivouac_rules::literal::{MAX_DICE, MAX_NUMBER};
use bivouac_rules::program::{AskOp, FunctionId, Math, Op, Operand, Register, RollOp};

use crate::narration::Narration;
use crate::{Keep, Memory, Roll, State, Stop};

/// The operations that one command may take: about a second's worth.
pub const FUEL: i64 = 100_000_000;
pub const MAX_CALLS: usize = 200;
/// The most that may be added to a roll, or taken from it.
pub const MAX_PLUS: i64 = (1 << 40) - 1;
const MAX_REGISTERS: usize = 1 << 22;

#[derive(Clone)]
pub struct Machine<'r> {
    pub rules: &'r RuleSet,
    pub memory: Memory<'r>,
    pub frames: Vec<Frame>,
    pub registers: Vec<i64>,
    /// Absent when nobody listens. Nothing is explained then, and every choice takes its default.
    pub(crate) narration: Option<Box<Narration>>,
    fuel: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub function: FunctionId,
    /// The next operation.
    pub at: usize,
    /// Where its registers begin.
    pub base: usize,
    /// The caller's register for the result.
    result: Register,
}

pub enum Pause<'r> {
    Done(i64),
    /// Answered by [`Machine::rolled`].
    Roll(&'r RollOp, Roll),
    /// Only when someone listens.
    Ask(&'r AskOp),
}

impl<'r> Machine<'r> {
    pub fn listening(rules: &'r RuleSet, state: &State) -> Result<Self, Stop> {
        Self::new(rules, state, Some(Box::default()))
    }

    pub fn quiet(rules: &'r RuleSet, state: &State) -> Result<Self, Stop> {
        Self::new(rules, state, None)
    }

    fn new(rules: &'r RuleSet, state: &State, narration: Option<Box<Narration>>) -> Result<Self, Stop> {
        let mut machine = Self {
            rules,
            memory: Memory::new(&rules.program),
            frames: Vec::new(),
            registers: Vec::new(),
            narration,
            fuel: FUEL,
        };
        machine.load(state)?;
        Ok(machine)
    }

    /// One machine has one command's fuel, unless it is given more.
    pub fn refuel(&mut self) {
        self.fuel = FUEL;
    }

    /// Starts or stops listening, and forgets what was told so far.
    pub fn listen(&mut self, listening: bool) {
        self.narration = listening.then(Box::default);
    }

    /// Starts over from another state. Texts keep their numbers.
    pub fn reload(&mut self, state: &State) -> Result<(), Stop> {
        let program = &self.rules.program;
        self.memory.cells.clear();
        self.memory.cells.resize(program.anchors.party as usize + program.layouts[0].size as usize, 0);
        self.refuel();
        self.load(state)
    }

    pub fn fuel_spent(&self) -> i64 {
        FUEL - self.fuel
    }

    /// Sets out on a function. `args` are its subject, or 0, and then its parameters.
    pub fn enter(&mut self, function: FunctionId, args: &[i64]) {
        self.frames.clear();
        self.frames.push(Frame { function, at: 0, base: 0, result: 0 });
        self.registers.clear();
        self.registers.extend(args);
        self.registers.resize(self.rules.program.functions[function as usize].registers as usize, 0);
    }

    /// Runs a function that asks nothing.
    pub fn work_out(&mut self, function: FunctionId, args: &[i64]) -> Result<i64, Stop> {
        self.enter(function, args);
        match self.resume()? {
            Pause::Done(result) => Ok(result),
            _ => Err(self.fault("a value cannot roll or ask")),
        }
    }

    /// An operand of the function that is running.
    #[inline]
    pub fn value(&self, operand: Operand) -> i64 {
        read(&self.registers[self.frames.last().map_or(0, |frame| frame.base)..], operand)
    }

    pub(crate) fn put(&mut self, register: Register, value: i64) {
        self.registers[self.frames.last().map_or(0, |frame| frame.base) + register as usize] = value;
    }

    /// `natural` is what the faces that count add up to, or 0 if only the total is known.
    pub fn rolled(&mut self, roll: &RollOp, natural: i64, total: i64) {
        self.put(roll.natural, natural);
        self.put(roll.total, total);
    }

    pub fn resume(&mut self) -> Result<Pause<'r>, Stop> {
        Ok(self.resume_until(|_, _, _| false)?.expect("nothing holds it up"))
    }

    /// Gives `None` ahead of the first operation that `holds` says yes to. It is shown the operation, the registers
    /// of the function that is running, and the memory.
    #[inline]
    pub fn resume_until(
        &mut self,
        mut holds: impl FnMut(&Op, &[i64], &Memory) -> bool,
    ) -> Result<Option<Pause<'r>>, Stop> {
        loop {
            let Some(op) = self.run_plain_operations(&mut holds)? else { return Ok(None) };
            match op {
                Op::Call { to, function, args } => self.call(*to, *function, args)?,
                Op::Return(result) => {
                    let result = self.value(*result);
                    match self.frames.pop() {
                        Some(frame) if !self.frames.is_empty() => {
                            self.registers.truncate(frame.base);
                            self.put(frame.result, result);
                        }
                        _ => return Ok(Some(Pause::Done(result))),
                    }
                }
                Op::Roll(op) => match self.dice_of(op)? {
                    Roll { count: 0, plus, .. } => self.rolled(op, 0, plus),
                    roll => {
                        self.fuel -= i64::from(roll.count);
                        return Ok(Some(Pause::Roll(op, roll)));
                    }
                },
                Op::Ask(ask) if self.narration.is_some() => return Ok(Some(Pause::Ask(ask))),
                Op::Ask(ask) => self.put(ask.to, self.value(ask.default)),
                _ => self.fuel -= self.perform(op)?,
            }
        }
    }

    /// Carries out an operation on a list or on words, and gives the fuel that it took.
    pub fn perform(&mut self, op: &Op) -> Result<i64, Stop> {
        match *op {
            Op::Append { to, owner, layout } => {
                let record = self.memory.append(self.value(owner), layout)?;
                self.put(to, record);
                Ok(100)
            }
            Op::Remove { item, layout } => {
                self.memory.remove(self.value(item), layout);
                Ok(0)
            }
            _ => self.narrate(op),
        }
    }

    /// Runs the present function up to an operation that needs more than its registers and the cells.
    #[inline]
    fn run_plain_operations(
        &mut self,
        holds: &mut impl FnMut(&Op, &[i64], &Memory) -> bool,
    ) -> Result<Option<&'r Op>, Stop> {
        let depth = self.frames.len();
        let Some(frame) = self.frames.last_mut() else { return Err(Stop::Fault("no rule is running".to_owned())) };
        let ops = &self.rules.program.functions[frame.function as usize].ops;
        let (registers, memory, narration) =
            (&mut self.registers[frame.base..], &mut self.memory, self.narration.as_deref());
        let (mut at, mut fuel) = (frame.at, self.fuel);
        let stopped = loop {
            let op = &ops[at];
            if holds(op, registers, memory) {
                break Ok(None);
            }
            (at, fuel) = (at + 1, fuel - 1);
            match *op {
                _ if fuel < 0 => {
                    break Err(
                        "this is more than one command can do (100 million operations): take it in smaller steps, or mend a loop that does not end",
                    );
                }
                Op::Move { to, from } => registers[to as usize] = read(registers, from),
                Op::Math { to, math, a, b } => match math.apply(read(registers, a), read(registers, b)) {
                    Some(result) => registers[to as usize] = result,
                    None if matches!(math, Math::Add | Math::Subtract | Math::Multiply) => {
                        break Err("a number grew too large: give it a `max`");
                    }
                    None => break Err("a division by zero: guard it with `if`"),
                },
                Op::Load { to, record, cell } => registers[to as usize] = memory.get(read(registers, record), cell),
                Op::Store { record, cell, from } => match read(registers, record) {
                    0 => break Err("`none` cannot be changed: check for it first"),
                    record => memory.set(record, cell, read(registers, from)),
                },
                Op::Jump(to) => at = to as usize,
                Op::Branch { test, when, to } if (read(registers, test) != 0) == when => at = to as usize,
                Op::IfQuiet(to) if narration.is_none() => at = to as usize,
                Op::IfUnasked(to) if !narration.is_some_and(|narration| narration.asks_why_at(depth)) => {
                    at = to as usize
                }
                Op::Switch { on, ref targets } => {
                    at = targets.get((read(registers, on) as usize).wrapping_sub(1)).map_or(at, |to| *to as usize);
                }
                Op::Branch { .. } | Op::IfQuiet(_) | Op::IfUnasked(_) => {}
                Op::Reach(_) if narration.is_none() => {}
                _ => break Ok(Some(op)),
            }
        };
        (frame.at, self.fuel) = (at, fuel);
        stopped.map_err(|problem| self.fault(problem))
    }

    fn call(&mut self, result: Register, function: FunctionId, args: &[Operand]) -> Result<(), Stop> {
        let base = self.registers.len();
        if self.frames.len() >= MAX_CALLS || base > MAX_REGISTERS {
            return Err(self.endless());
        }
        for arg in args {
            self.registers.push(self.value(*arg));
        }
        let registers = self.rules.program.functions[function as usize].registers;
        self.registers.resize(base + registers as usize, 0);
        self.fuel -= i64::from(registers / 8);
        self.frames.push(Frame { function, at: 0, base, result });
        Ok(())
    }

    fn dice_of(&self, roll: &RollOp) -> Result<Roll, Stop> {
        match (self.value(roll.count), self.value(roll.sides), self.value(roll.plus)) {
            (count @ 0..=MAX_DICE, sides @ 0..=MAX_NUMBER, plus) if (-MAX_PLUS..=MAX_PLUS).contains(&plus) => {
                Ok(Roll {
                    count: if sides == 0 { 0 } else { count as u32 },
                    sides: sides as u32,
                    keep: Keep::of_row(self.value(roll.keep)),
                    plus,
                    dc: roll.dc.map(|dc| self.value(dc)),
                    real: self.value(roll.real) != 0,
                })
            }
            (count, sides, plus) => Err(self.fault(&format!(
                "{count}d{sides}{plus:+} cannot be rolled: take 0 to 1,000 dice of up to 1,000,000 sides"
            ))),
        }
    }

    fn names(&self, frames: &[Frame]) -> String {
        let names = frames.iter().map(|frame| &*self.rules.program.functions[frame.function as usize].name);
        names.collect::<Vec<_>>().join(" → ")
    }

    fn fault(&self, problem: &str) -> Stop {
        Stop::Fault(format!(
            "{problem} (in the rules, at {})",
            self.names(&self.frames[self.frames.len().saturating_sub(5)..])
        ))
    }

    fn endless(&self) -> Stop {
        let last = self.frames.len() - 1;
        match self.frames[..last].iter().rposition(|frame| frame.function == self.frames[last].function) {
            Some(again) => Stop::Fault(format!(
                "these rules set each other off without end: {}. Give one of them a `when` that stops it",
                self.names(&self.frames[again..])
            )),
            None => self.fault("steps call each other more than 200 deep: flatten them"),
        }
    }
}

#[inline]
fn read(registers: &[i64], operand: Operand) -> i64 {
    match operand {
        Operand::Register(register) => registers[register as usize],
        Operand::Constant(value) => value,
    }
}

//! The machine with one world laid out on it, which stops short of any cell that the world leaves uncertain.
//!
//! Every world is played on the same machine, so equal texts have equal numbers in all of them.

use std::rc::Rc;

use bivouac_engine::{Machine, Memory, Pause, Stop};
use bivouac_rules::program::{LayoutId, Math, Op, Operand, PARTY_LAYOUT, Piece, Type, cell};

use crate::world::{Aside, FORGOTTEN, World};

pub(crate) struct Board<'r> {
    pub machine: Machine<'r>,
    /// The memory before the command.
    pub first: Vec<i64>,
    asides: Vec<Rc<Aside>>,
    uncertain: Uncertain,
}

pub(crate) enum Reached<'r> {
    Pause(Pause<'r>),
    /// The next operation needs this character, who is aside.
    Aside(i64),
    /// The next operation reads the cell at this address, which was forgotten.
    Forgotten(u32),
}

impl<'r> Board<'r> {
    pub fn new(machine: Machine<'r>) -> Self {
        Self { first: machine.memory.cells.clone(), machine, asides: Vec::new(), uncertain: Uncertain::default() }
    }

    pub fn lay_out(&mut self, world: &World) {
        let cells = &mut self.machine.memory.cells;
        cells.clone_from(&self.first);
        cells.resize(world.length, 0);
        world.changed.iter().for_each(|(at, value)| cells[*at as usize] = *value);
        if self.asides != world.asides {
            self.asides.iter().for_each(|aside| self.uncertain.mark(aside, 0));
            self.asides.clone_from(&world.asides);
            self.asides.iter().for_each(|aside| self.uncertain.mark(aside, aside.who));
        }
        self.machine.refuel();
    }

    pub fn world(&self) -> World {
        const RUN: usize = 32;
        let (cells, mut changed) = (&self.machine.memory.cells, Vec::new());
        for (start, run) in (0..).step_by(RUN).zip(cells.chunks(RUN)) {
            if self.first.get(start..start + run.len()) != Some(run) {
                let differs = |(at, value): &(u32, i64)| self.at_first(*at) != *value;
                changed.extend((start as u32..).zip(run.iter().copied()).filter(differs));
            }
        }
        World { length: cells.len(), changed, asides: self.asides.clone() }
    }

    pub fn at_first(&self, address: u32) -> i64 {
        self.first.get(address as usize).copied().unwrap_or(0)
    }

    pub fn asides(&self) -> &[Rc<Aside>] {
        &self.asides
    }

    /// Makes a character certain, in one of their ways.
    pub fn take_up(&mut self, aside: &Aside, way: usize) {
        for (at, value) in aside.cells.iter().zip(&aside.ways[way].0) {
            self.machine.memory.cells[*at as usize] = *value;
        }
        self.uncertain.mark(aside, 0);
        self.asides.retain(|other| other.who != aside.who);
    }

    /// Undoes [`Self::take_up`].
    pub fn put_back(&mut self, aside: &Rc<Aside>) {
        self.take_up(aside, 0);
        self.uncertain.mark(aside, aside.who);
        self.asides.insert(self.asides.partition_point(|other| other.who < aside.who), aside.clone());
    }

    pub fn resume(&mut self) -> Result<Reached<'r>, Stop> {
        loop {
            match self.resume_until_unknown()? {
                Reached::Forgotten(address) if self.skip_if_it_only_sets(address) => {}
                reached => return Ok(reached),
            }
        }
    }

    /// A step such as `if alarm == "": alarm = reason` leaves a forgotten cell forgotten, and need not be played.
    fn skip_if_it_only_sets(&mut self, address: u32) -> bool {
        let Some(frame) = self.machine.frames.last_mut() else { return false };
        let ops = &self.machine.rules.program.functions[frame.function as usize].ops;
        let is_idle = |op: &Op| match *op {
            Op::Store { record: Operand::Constant(record), cell, .. } => record as u32 + cell == address,
            Op::Move { .. } | Op::Load { .. } | Op::Jump(_) | Op::Branch { .. } | Op::Reach(_) => true,
            Op::Math { math, .. } => matches!(math, Math::Equal | Math::Unequal | Math::Less | Math::AtMost),
            _ => false,
        };
        let skips = matches!(&ops[..], [body @ .., Op::Return(Operand::Constant(_))] if body.iter().all(is_idle));
        if skips {
            frame.at = ops.len() - 1;
        }
        skips
    }

    fn resume_until_unknown(&mut self) -> Result<Reached<'r>, Stop> {
        let (uncertain, mut held) = (&self.uncertain, None);
        let pause = self.machine.resume_until(|op, registers, memory| {
            let value = |operand| match operand {
                Operand::Register(register) => registers[register as usize],
                Operand::Constant(value) => value,
            };
            held = match *op {
                Op::Load { record, cell, .. } if memory.get(value(record), cell) == FORGOTTEN => {
                    (value(record) == memory.party()).then(|| Reached::Forgotten(value(record) as u32 + cell))
                }
                _ => None,
            }
            .or_else(|| uncertain.needed_by(op, value, memory).map(Reached::Aside));
            held.is_some()
        })?;
        Ok(pause.map(Reached::Pause).or(held).expect("the machine pauses unless it is held"))
    }

    /// Who must be taken up before this value can be put into words.
    pub fn needed_to_write(&self, value: i64, ty: Type) -> Option<i64> {
        self.uncertain.in_name(value, ty, &self.machine.memory)
    }

    /// The addresses of the party's cells that last only for one command, such as the latest roll's total.
    pub fn scratch(&self) -> impl Iterator<Item = u32> + use<'r> {
        let Memory { program, .. } = self.machine.memory;
        let fields = program.layouts[PARTY_LAYOUT as usize].fields.iter();
        fields
            .filter(|field| !field.stored && !matches!(field.ty, Type::List(_)))
            .map(|field| program.anchors.party as u32 + field.cell)
    }
}

/// For each address, the character who is aside with it, or 0.
#[derive(Default)]
struct Uncertain(Vec<i64>);

impl Uncertain {
    fn mark(&mut self, aside: &Aside, who: i64) {
        let end = aside.cells.last().map_or(0, |last| *last as usize + 1);
        self.0.resize(end.max(self.0.len()), 0);
        aside.cells.iter().for_each(|at| self.0[*at as usize] = who);
    }

    #[inline]
    fn at(&self, record: i64, cell: u32) -> Option<i64> {
        self.0.get(record as usize + cell as usize).copied().filter(|who| *who != 0)
    }

    /// No other operation looks at a cell that can be aside.
    #[inline]
    fn needed_by(&self, op: &Op, value: impl Fn(Operand) -> i64, memory: &Memory) -> Option<i64> {
        match *op {
            Op::Load { record, cell, .. } | Op::Store { record, cell, .. } => self.at(value(record), cell),
            Op::Append { owner, layout, .. } => self.in_list(value(owner), layout, memory),
            Op::Remove { item, layout } => self
                .at(value(item), cell::OWNER)
                .or_else(|| self.in_list(memory.get(value(item), cell::OWNER), layout, memory)),
            Op::Format { ref pieces, .. } => pieces.iter().find_map(|piece| match *piece {
                Piece::Value(operand, ty) => self.in_name(value(operand), ty, memory),
                _ => None,
            }),
            _ => None,
        }
    }

    fn in_list(&self, owner: i64, layout: LayoutId, memory: &Memory) -> Option<i64> {
        let head = memory.program.layouts[layout as usize].head;
        self.at(owner, head).or_else(|| memory.items(owner, layout).find_map(|item| self.at(item, cell::NEXT)))
    }

    /// An item is called by one of its fields. A character's name is never aside.
    fn in_name(&self, record: i64, ty: Type, memory: &Memory) -> Option<i64> {
        match ty {
            Type::Record(layout) if ty != Type::CHARACTER && record != 0 => {
                (0..memory.program.layouts[layout as usize].size).find_map(|cell| self.at(record, cell))
            }
            _ => None,
        }
    }
}

//! Bytecode to routines, as it runs when nobody listens.

use std::collections::HashMap;

use bivouac_engine::MAX_PLUS;
use bivouac_rules::literal::{MAX_DICE, MAX_NUMBER};
use bivouac_rules::program::{Function, FunctionId, Halt, Math, Op, Operand, Piece, Program, Register, RollOp};

use super::graph::{Block, BlockId, Effect, Exit, Graph, Routine, RoutineId, Step, Work, ZERO};
use crate::plan::Errand;

/// Shorter ones stay switches until the end, since each way out of one tells the survey which row it is.
const LONG_COLUMN: usize = 12;

pub fn lower(program: &Program, errands: &[Errand]) -> Graph {
    let graph = Graph { routines: Vec::new(), entries: errands.len(), chores: Vec::new(), columns: Vec::new() };
    let mut lowering =
        Lowering { program, graph, wanted: Vec::new(), ids: HashMap::new(), blocks: Vec::new(), at: 0, spare: 0 };
    errands.iter().for_each(|errand| lowering.errand(errand));
    while let Some(function) = lowering.wanted.get(lowering.graph.routines.len() - errands.len()) {
        lowering.function(*function);
    }
    lowering.graph
}

struct Lowering<'p> {
    program: &'p Program,
    graph: Graph,
    wanted: Vec<FunctionId>,
    ids: HashMap<FunctionId, RoutineId>,
    blocks: Vec<Block>,
    at: BlockId,
    /// A register that the bytecode does not use.
    spare: Register,
}

impl Lowering<'_> {
    fn errand(&mut self, errand: &Errand) {
        let function = &self.program.functions[errand.function as usize];
        self.spare = function.parameters;
        (self.blocks, self.at) = (vec![Block::bare(Exit::Return(Operand::Register(self.spare)))], 0);
        for &(record, cell, value) in &errand.writes {
            self.push(None, Work::Store(cell), &[record, value].map(Operand::Constant));
        }
        let args: Vec<_> = (0..function.parameters).map(Operand::Register).collect();
        self.call(Some(self.spare), errand.function, &args);
        errand.then.into_iter().for_each(|then| self.call(None, then, &[ZERO]));
        self.finish(function);
    }

    fn function(&mut self, id: FunctionId) {
        let function = &self.program.functions[id as usize];
        // Each operation gets a block, after the one that begins the routine. Tidying joins them up.
        self.blocks = (0..=function.ops.len()).map(|at| Block::bare(Exit::Jump(at + 1))).collect();
        self.blocks.push(Block::bare(Exit::Quit));
        self.spare = function.registers;
        for (at, op) in (1..).zip(&function.ops) {
            self.at = at;
            self.op(op, at + 1);
        }
        self.finish(function);
    }

    fn finish(&mut self, function: &Function) {
        let (name, parameters) = (function.name.clone(), function.parameters);
        let (blocks, registers) = (std::mem::take(&mut self.blocks), self.spare + 1);
        let mut routine = Routine { name, parameters, lasting: registers, registers, depth: 1, blocks };
        routine.tidy();
        routine.tabulate(&mut self.graph.columns, LONG_COLUMN);
        routine.tidy();
        self.graph.routines.push(routine);
    }

    fn op(&mut self, op: &Op, next: BlockId) {
        let block = |target: u32| target as usize + 1;
        match *op {
            Op::Move { to, from } => self.push(Some(to), Work::Move, &[from]),
            Op::Math { to, math, a, b } => self.push(Some(to), Work::Math(math), &[a, b]),
            Op::Load { to, record, cell } => self.push(Some(to), Work::Load(cell), &[record]),
            Op::Store { record, cell, from } => self.push(None, Work::Store(cell), &[record, from]),
            Op::Jump(to) | Op::IfQuiet(to) | Op::IfUnasked(to) => self.leave(Exit::Jump(block(to))),
            Op::Branch { test, when: true, to } => self.leave(Exit::Branch(test, [block(to), next])),
            Op::Branch { test, when: false, to } => self.leave(Exit::Branch(test, [next, block(to)])),
            Op::Switch { on, ref targets } => {
                self.leave(Exit::Switch(on, [next].into_iter().chain(targets.iter().copied().map(block)).collect()));
            }
            Op::Call { to, function, ref args } => self.call(Some(to), function, args),
            Op::Return(result) => self.leave(Exit::Return(result)),
            Op::Roll(ref roll) => self.roll(roll),
            Op::Ask(ref ask) => self.push(Some(ask.to), Work::Move, &[ask.default]),
            Op::TakeReasons { to } => self.push(Some(to), Work::Move, &[ZERO]),
            Op::Append { to, layout, .. } => self.chore(Some(to), op, Effect::Append(layout)),
            Op::Remove { layout, .. } => self.chore(None, op, Effect::Remove(layout)),
            Op::Format { to, .. } | Op::Join { to, .. } => self.chore(Some(to), op, Effect::Words),
            Op::Halt { halt, .. } => {
                if halt == Halt::Forbid {
                    let anchors = &self.program.anchors;
                    self.push(Some(self.spare), Work::Load(anchors.forced), &[Operand::Constant(anchors.party)]);
                    let refusal = self.block(Exit::Quit);
                    self.leave(Exit::Branch(Operand::Register(self.spare), [next, refusal]));
                    self.at = refusal;
                }
                self.chore(None, op, Effect::Words);
                self.leave(Exit::Quit);
            }
            Op::Offer { .. } | Op::AskWhy | Op::Reason(_) | Op::Note { .. } => {}
            Op::Reach(_) | Op::Due { .. } | Op::Show(_) => {}
        }
    }

    fn roll(&mut self, roll: &RollOp) {
        for (value, least, most) in
            [(roll.count, 0, MAX_DICE), (roll.sides, 0, MAX_NUMBER), (roll.plus, -MAX_PLUS, MAX_PLUS)]
        {
            for in_order in [[Operand::Constant(least), value], [value, Operand::Constant(most)]] {
                self.push(Some(self.spare), Work::Math(Math::AtMost), &in_order);
                let targets = [self.blocks[self.at].exit.clone(), Exit::Quit].map(|exit| self.block(exit));
                self.leave(Exit::Branch(Operand::Register(self.spare), targets));
                self.at = targets[0];
            }
        }
        self.push(Some(roll.natural), Work::Roll, &[roll.count, roll.sides, roll.keep]);
        self.push(Some(roll.total), Work::Math(Math::Add), &[Operand::Register(roll.natural), roll.plus]);
    }

    fn call(&mut self, to: Option<Register>, function: FunctionId, args: &[Operand]) {
        let routine = *self.ids.entry(function).or_insert_with(|| {
            self.wanted.push(function);
            self.graph.entries + self.wanted.len() - 1
        });
        let mut args = args.to_vec();
        args.resize(self.program.functions[function as usize].parameters as usize, ZERO);
        self.push(to, Work::Call { routine, depth: 1 }, &args);
    }

    fn chore(&mut self, result: Option<Register>, op: &Op, effect: Effect) {
        let (mut op, mut inputs) = (op.clone(), Vec::new());
        let mut pass = |operand: &mut Operand| {
            let place = Operand::Register(inputs.len() as Register);
            inputs.push(std::mem::replace(operand, place));
        };
        match &mut op {
            Op::Append { owner: operand, .. } | Op::Remove { item: operand, .. } | Op::Halt { text: operand, .. } => {
                pass(operand);
            }
            Op::Join { a, b, .. } => [a, b].into_iter().for_each(pass),
            Op::Format { pieces, .. } => pieces.iter_mut().for_each(|piece| match piece {
                Piece::Value(operand, _)
                | Piece::Signed(operand)
                | Piece::Name(operand)
                | Piece::Counted(operand, ..) => pass(operand),
                Piece::Words(_) => {}
            }),
            _ => {}
        }
        if let Op::Append { to, .. } | Op::Join { to, .. } | Op::Format { to, .. } = &mut op {
            *to = 0;
        }
        self.push(result, Work::Chore { chore: self.graph.chores.len(), effect }, &inputs);
        self.graph.chores.push(op);
    }

    fn push(&mut self, to: Option<Register>, work: Work, inputs: &[Operand]) {
        self.blocks[self.at].steps.push(Step::new(to, work, inputs));
    }

    fn leave(&mut self, exit: Exit) {
        self.blocks[self.at].exit = exit;
    }

    fn block(&mut self, exit: Exit) -> BlockId {
        self.blocks.push(Block::bare(exit));
        self.blocks.len() - 1
    }
}

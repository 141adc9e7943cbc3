//! Which registers can still bear on the game. Two paused commands that differ only in the others are the same.

use bivouac_rules::program::{FunctionId, Op, Operand, Piece, Program, Register};
use rustc_hash::FxHashMap;

pub(crate) struct Liveness<'r> {
    program: &'r Program,
    known: FxHashMap<(FunctionId, usize, bool), Vec<Register>>,
}

impl<'r> Liveness<'r> {
    pub fn new(program: &'r Program) -> Self {
        Self { program, known: FxHashMap::default() }
    }

    /// The registers that a function may read from operation `at` on, before it writes them.
    /// If it is `awaiting` the roll or call before `at`, those which that will fill are not among them.
    pub fn at(&mut self, function: FunctionId, at: usize, awaiting: bool) -> &[Register] {
        let code = &self.program.functions[function as usize];
        self.known.entry((function, at, awaiting)).or_insert_with(|| {
            let awaited = |register| awaiting && written(&code.ops[at - 1]).contains(&Some(register));
            (0..code.registers).filter(|register| !awaited(*register) && is_read(&code.ops, at, *register)).collect()
        })
    }
}

fn is_read(ops: &[Op], from: usize, register: Register) -> bool {
    let (mut seen, mut pending) = (vec![false; ops.len()], vec![from]);
    while let Some(at) = pending.pop() {
        if std::mem::replace(&mut seen[at], true) {
            continue;
        } else if reads(&ops[at], Operand::Register(register)) {
            return true;
        }
        match &ops[at] {
            op if written(op).contains(&Some(register)) => {}
            Op::Return(_) => {}
            // What these skip only explains, unless it lists the choices of a question.
            Op::IfQuiet(to) if ops[at..*to as usize].iter().any(|op| matches!(op, Op::Offer { .. })) => {
                pending.extend([at + 1, *to as usize])
            }
            Op::Jump(to) | Op::IfQuiet(to) | Op::IfUnasked(to) => pending.push(*to as usize),
            Op::Branch { to, .. } => pending.extend([at + 1, *to as usize]),
            Op::Switch { targets, .. } => pending.extend(targets.iter().map(|to| *to as usize).chain([at + 1])),
            _ => pending.push(at + 1),
        }
    }
    false
}

fn written(op: &Op) -> [Option<Register>; 2] {
    match op {
        Op::Move { to, .. }
        | Op::Math { to, .. }
        | Op::Load { to, .. }
        | Op::Call { to, .. }
        | Op::Append { to, .. }
        | Op::TakeReasons { to }
        | Op::Format { to, .. }
        | Op::Join { to, .. } => [Some(*to), None],
        Op::Roll(roll) => [Some(roll.total), Some(roll.natural)],
        Op::Ask(ask) => [Some(ask.to), None],
        _ => [None, None],
    }
}

/// Words that are only told do not count. Every operation is named, so that a new one has to be thought about.
fn reads(op: &Op, operand: Operand) -> bool {
    match op {
        Op::Move { from: only, .. }
        | Op::Load { record: only, .. }
        | Op::Branch { test: only, .. }
        | Op::Switch { on: only, .. }
        | Op::Return(only)
        | Op::Append { owner: only, .. }
        | Op::Remove { item: only, .. } => *only == operand,
        Op::Math { a, b, .. }
        | Op::Join { a, b, .. }
        | Op::Store { record: a, from: b, .. }
        | Op::Offer { value: a, name: b, .. } => [*a, *b].contains(&operand),
        Op::Call { args, .. } => args.contains(&operand),
        Op::Roll(roll) => {
            [roll.who, roll.name, roll.count, roll.sides, roll.keep, roll.plus].contains(&operand)
                || roll.dc == Some(operand)
        }
        Op::Ask(ask) => [ask.who, ask.default].contains(&operand),
        Op::Format { pieces, .. } => pieces.iter().any(|piece| match piece {
            Piece::Value(value, _) | Piece::Signed(value) | Piece::Name(value) | Piece::Counted(value, ..) => {
                *value == operand
            }
            Piece::Words(_) => false,
        }),
        Op::Jump(_) | Op::IfQuiet(_) | Op::IfUnasked(_) | Op::AskWhy | Op::Reach(_) | Op::TakeReasons { .. } => false,
        Op::Reason(_) | Op::Note { .. } | Op::Halt { .. } | Op::Due { .. } | Op::Show(_) => false,
    }
}

//! The form that the optimiser works on: routines of blocks, with nothing left that only explains.

use bivouac_rules::program::{LayoutId, Math, Op, Operand, Register};
use smallvec::SmallVec;

use super::column::Column;

pub type BlockId = usize;
pub type RoutineId = usize;

pub const ZERO: Operand = Operand::Constant(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Move,
    Math(Math),
    /// Takes a test, the value if it is not 0, and the value if it is.
    Select,
    /// Takes a row of one of [`Graph::columns`].
    LookUp(usize),
    /// Takes the record.
    Load(u32),
    /// Takes the record and the value.
    Store(u32),
    /// `depth` is how many calls the interpreter would have open for it, in this routine.
    Call {
        routine: RoutineId,
        depth: usize,
    },
    /// Takes how many dice, their sides and which to keep.
    Roll,
    /// One of [`Graph::chores`], for the engine to do.
    Chore {
        chore: usize,
        effect: Effect,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Append(LayoutId),
    Remove(LayoutId),
    Words,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub to: Option<Register>,
    pub work: Work,
    pub inputs: SmallVec<[Operand; 2]>,
    /// It cannot overflow, divide a negative number or store to `none`.
    pub plain: bool,
}

impl Step {
    pub fn new(to: Option<Register>, work: Work, inputs: &[Operand]) -> Self {
        Self { to, work, inputs: SmallVec::from_slice(inputs), plain: false }
    }

    pub fn copy(to: Register, from: Operand) -> Self {
        Self::new(Some(to), Work::Move, &[from])
    }

    pub fn only_reads(&self) -> bool {
        matches!(self.work, Work::Move | Work::Math(_) | Work::Select | Work::LookUp(_) | Work::Load(_))
    }

    /// Whether giving its result is all that it does.
    pub fn is_pure(&self) -> bool {
        self.only_reads() && (self.plain || !matches!(self.work, Work::Math(_)))
    }
}

#[derive(Clone, Debug)]
pub enum Exit {
    Jump(BlockId),
    /// To the first if it is not 0.
    Branch(Operand, [BlockId; 2]),
    /// To the target with that number, or else to the first.
    Switch(Operand, Vec<BlockId>),
    Return(Operand),
    /// The call is over: a chore has said why, or else the interpreter will.
    Quit,
}

impl Exit {
    pub fn targets(&self) -> &[BlockId] {
        match self {
            Self::Jump(to) => std::slice::from_ref(to),
            Self::Branch(_, targets) => targets,
            Self::Switch(_, targets) => targets,
            Self::Return(_) | Self::Quit => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [BlockId] {
        match self {
            Self::Jump(to) => std::slice::from_mut(to),
            Self::Branch(_, targets) => targets,
            Self::Switch(_, targets) => targets,
            Self::Return(_) | Self::Quit => &mut [],
        }
    }

    pub fn input(&self) -> Option<Operand> {
        match self {
            Self::Branch(input, _) | Self::Switch(input, _) | Self::Return(input) => Some(*input),
            Self::Jump(_) | Self::Quit => None,
        }
    }

    pub fn input_mut(&mut self) -> Option<&mut Operand> {
        match self {
            Self::Branch(input, _) | Self::Switch(input, _) | Self::Return(input) => Some(input),
            Self::Jump(_) | Self::Quit => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub steps: Vec<Step>,
    pub exit: Exit,
}

impl Block {
    pub fn bare(exit: Exit) -> Self {
        Self { steps: Vec::new(), exit }
    }

    pub fn rename(&mut self, mut name: impl FnMut(Register) -> Register) {
        for step in &mut self.steps {
            step.inputs.iter_mut().filter_map(register_mut).for_each(|register| *register = name(*register));
            step.to = step.to.map(&mut name);
        }
        self.exit.input_mut().and_then(register_mut).into_iter().for_each(|register| *register = name(*register));
    }
}

/// Once tidied, only a jump that closes a loop goes to an earlier block, and none goes to the first.
#[derive(Clone, Debug, Default)]
pub struct Routine {
    /// For profilers.
    pub name: String,
    pub parameters: u32,
    /// The registers from here on hold nothing between blocks.
    pub lasting: u32,
    pub registers: u32,
    /// How many calls the interpreter could have open for it and all that has been inlined into it.
    pub depth: usize,
    pub blocks: Vec<Block>,
}

impl Routine {
    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.steps.len() + 1).sum()
    }

    pub fn callees(&self) -> impl Iterator<Item = RoutineId> {
        self.blocks.iter().flat_map(|block| &block.steps).filter_map(|step| match step.work {
            Work::Call { routine, .. } => Some(routine),
            _ => None,
        })
    }

    /// For each block that begins a loop, the last that goes back to it.
    pub fn loop_ends(&self) -> Vec<Option<BlockId>> {
        let mut ends = vec![None; self.blocks.len()];
        for (at, block) in self.blocks.iter().enumerate() {
            block.exit.targets().iter().filter(|target| **target <= at).for_each(|head| ends[*head] = Some(at));
        }
        ends
    }

    /// For each block, how many jumps go to it.
    pub fn arrivals(&self) -> Vec<usize> {
        let mut arrivals = vec![0; self.blocks.len()];
        self.blocks.iter().flat_map(|block| block.exit.targets()).for_each(|target| arrivals[*target] += 1);
        arrivals
    }
}

pub struct Graph {
    /// The first are the plan's entries.
    pub routines: Vec<Routine>,
    pub entries: usize,
    /// Each reads its operands from the first registers, and leaves its result in register 0.
    pub chores: Vec<Op>,
    pub columns: Vec<Column>,
}

impl Graph {
    /// The routines that an entry can reach. Recursion aside, each comes after those that it calls.
    pub fn reachable(&self) -> Vec<RoutineId> {
        after_successors(self.routines.len(), 0..self.entries, |id| self.routines[id].callees())
    }
}

/// Walks a graph depth first, taking the last successor first, and lists each node as it is left.
pub fn after_successors<I: Iterator<Item = usize>>(
    nodes: usize,
    roots: impl Iterator<Item = usize>,
    successors: impl Fn(usize) -> I,
) -> Vec<usize> {
    let (mut seen, mut order) = (vec![false; nodes], Vec::with_capacity(nodes));
    // Each node is met twice: on the way in, and again when all that it leads to is listed.
    let mut waiting: Vec<_> = roots.map(|root| (root, false)).collect();
    while let Some((node, is_left)) = waiting.pop() {
        if is_left {
            order.push(node);
        } else if !std::mem::replace(&mut seen[node], true) {
            waiting.push((node, true));
            waiting.extend(successors(node).map(|next| (next, false)));
        }
    }
    order
}

pub fn register(operand: Operand) -> Option<Register> {
    if let Operand::Register(register) = operand { Some(register) } else { None }
}

fn register_mut(operand: &mut Operand) -> Option<&mut Register> {
    if let Operand::Register(register) = operand { Some(register) } else { None }
}

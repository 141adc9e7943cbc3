//! Which registers may yet be read.

use bivouac_rules::program::Register;

use super::graph::{BlockId, Exit, Routine, Step, register};

/// What is live as each block begins, as bits.
pub struct Liveness {
    words: usize,
    bits: Vec<u64>,
}

/// What is live at one point, on the way back through a block.
pub struct Live(Vec<u64>);

impl Liveness {
    pub fn of(routine: &Routine) -> Self {
        let words = routine.registers as usize / 64 + 1;
        let mut all = Self { words, bits: vec![0; words * routine.blocks.len()] };
        let (mut live, mut settled) = (all.nothing(), false);
        let loop_ends = routine.loop_ends();
        while !std::mem::replace(&mut settled, true) {
            for (at, block) in routine.blocks.iter().enumerate().rev() {
                live.leave_by(&block.exit, &all);
                block.steps.iter().rev().for_each(|step| _ = live.needs(step));
                let own = &mut all.bits[at * words..][..words];
                settled &= loop_ends[at].is_none() || *own == *live.0;
                own.copy_from_slice(&live.0);
            }
        }
        all
    }

    pub fn nothing(&self) -> Live {
        Live(vec![0; self.words])
    }

    pub fn has(&self, block: BlockId, register: Register) -> bool {
        has(self.words_at(block), register)
    }

    pub fn at(&self, block: BlockId) -> impl Iterator<Item = Register> {
        (0..).step_by(64).zip(self.words_at(block)).flat_map(|(first, word)| {
            let left = std::iter::successors(Some(*word), |left| Some(left & left.wrapping_sub(1)));
            left.take_while(|left| *left != 0).map(move |left| first + left.trailing_zeros())
        })
    }

    fn words_at(&self, block: BlockId) -> &[u64] {
        &self.bits[block * self.words..][..self.words]
    }
}

impl Live {
    pub fn has(&self, register: Register) -> bool {
        has(&self.0, register)
    }

    fn add(&mut self, register: Register) {
        self.0[register as usize / 64] |= 1 << (register % 64);
    }

    pub fn leave_by(&mut self, exit: &Exit, all: &Liveness) {
        self.0.fill(0);
        for target in exit.targets() {
            self.0.iter_mut().zip(all.words_at(*target)).for_each(|(live, needed)| *live |= needed);
        }
        exit.input().and_then(register).into_iter().for_each(|read| self.add(read));
    }

    /// Goes back over a step, and says whether it is needed.
    pub fn needs(&mut self, step: &Step) -> bool {
        let needed = !step.is_pure() || step.to.is_some_and(|to| self.has(to));
        if needed {
            step.to.into_iter().for_each(|to| self.0[to as usize / 64] &= !(1 << (to % 64)));
            step.inputs.iter().copied().filter_map(register).for_each(|read| self.add(read));
        }
        needed
    }
}

fn has(bits: &[u64], register: Register) -> bool {
    bits[register as usize / 64] >> (register % 64) & 1 != 0
}

//! Clears away what the other passes leave: idle jumps, lost blocks, unused results and spare registers.

use bivouac_rules::program::Register;

use super::graph::{Block, BlockId, Exit, Routine, Step, ZERO, after_successors, register};
use super::liveness::Liveness;

impl Routine {
    pub fn tidy(&mut self) {
        self.straighten();
        self.drop_unused();
        self.straighten();
        self.renumber();
    }

    pub fn straighten(&mut self) {
        for at in (0..self.blocks.len()).rev() {
            let mut exit = std::mem::replace(&mut self.blocks[at].exit, Exit::Quit);
            exit.targets_mut().iter_mut().for_each(|target| *target = self.landing(*target));
            self.blocks[at].exit = match exit.targets() {
                [first, others @ ..] if others.iter().all(|other| other == first) => Exit::Jump(*first),
                _ => exit,
            };
        }
        self.sort();
        let arrivals = self.arrivals();
        (0..self.blocks.len()).for_each(|at| self.absorb(at, &arrivals));
        self.sort();
    }

    /// Joins to a block those after it that only it goes to.
    pub fn absorb(&mut self, at: BlockId, arrivals: &[usize]) {
        while let Exit::Jump(next) = self.blocks[at].exit
            && arrivals[next] == 1
            && next != at
        {
            let Block { steps, exit } = std::mem::replace(&mut self.blocks[next], Block::bare(Exit::Quit));
            self.blocks[at].steps.extend(steps);
            self.blocks[at].exit = exit;
        }
    }

    fn landing(&self, mut target: BlockId) -> BlockId {
        // A loop may be empty, so the hops are counted.
        for _ in 0..8 {
            match &self.blocks[target] {
                Block { steps, exit: Exit::Jump(next) } if steps.is_empty() => target = *next,
                _ => break,
            }
        }
        target
    }

    fn sort(&mut self) {
        let order = after_successors(self.blocks.len(), 0..1, |at| self.blocks[at].exit.targets().iter().copied());
        if order.iter().rev().copied().eq(0..self.blocks.len()) {
            return;
        }
        let mut places = vec![0; self.blocks.len()];
        order.iter().rev().enumerate().for_each(|(place, at)| places[*at] = place);
        let moved = order.iter().rev().map(|at| std::mem::replace(&mut self.blocks[*at], Block::bare(Exit::Quit)));
        self.blocks = moved.collect();
        self.blocks.iter_mut().flat_map(|block| block.exit.targets_mut()).for_each(|target| *target = places[*target]);
    }

    fn drop_unused(&mut self) {
        let needs = Liveness::of(self);
        let mut live = needs.nothing();
        for block in self.blocks.iter_mut().rev() {
            live.leave_by(&block.exit, &needs);
            block.steps.reverse();
            block.steps.retain(|step| live.needs(step));
            block.steps.reverse();
        }
        // Registers start at 0, which has to be said before the routine is inlined.
        let unset = (self.parameters..self.registers).filter(|register| live.has(*register));
        self.blocks[0].steps.splice(..0, unset.map(|register| Step::copy(register, ZERO)));
    }

    /// Puts first the registers that carry a value between blocks. All blocks share the others.
    fn renumber(&mut self) {
        let mut names: Vec<_> = (0..self.registers).map(|old| (old < self.parameters).then_some(old)).collect();
        let mut written_in = vec![usize::MAX; names.len()];
        self.lasting = self.parameters;
        for (at, block) in self.blocks.iter().enumerate() {
            let exit = block.exit.input();
            let steps = block.steps.iter().map(|step| (&step.inputs[..], step.to));
            for (inputs, to) in steps.chain([(exit.as_slice(), None)]) {
                for read in inputs.iter().copied().filter_map(register).filter(|read| written_in[*read as usize] != at)
                {
                    names[read as usize].get_or_insert_with(|| next(&mut self.lasting));
                }
                to.into_iter().for_each(|to| written_in[to as usize] = at);
            }
        }
        self.registers = self.lasting;
        let mut local = vec![(usize::MAX, 0); names.len()];
        for (at, block) in self.blocks.iter_mut().enumerate() {
            let mut count = self.lasting;
            block.rename(|old| {
                names[old as usize].unwrap_or_else(|| {
                    if local[old as usize].0 != at {
                        local[old as usize] = (at, next(&mut count));
                    }
                    local[old as usize].1
                })
            });
            self.registers = self.registers.max(count);
        }
    }
}

fn next(count: &mut Register) -> Register {
    std::mem::replace(count, *count + 1)
}

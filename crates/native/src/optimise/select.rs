//! Works out both sides of a small `if` and picks one. A processor cannot foresee a test on dice, and pays for each miss.
//!
//! This comes last: a step that was plain on its own side may give nonsense on the other, which nothing may reuse.

use std::collections::BTreeMap;

use bivouac_rules::program::{Operand, Register};

use super::graph::{BlockId, Exit, Routine, Step, Work, register};
use super::range::divides;

/// The most steps that are taken in place of one branch.
const MAX_WAGERED: usize = 5;

impl Routine {
    pub fn select(&mut self) {
        let mut arrivals = self.arrivals();
        for at in (0..self.blocks.len()).rev() {
            self.select_at(at, &mut arrivals);
            self.absorb(at, &arrivals);
        }
        self.tidy();
    }

    fn select_at(&mut self, at: BlockId, arrivals: &mut [usize]) {
        let Exit::Branch(test, targets) = self.blocks[at].exit else { return };
        let past = |target: BlockId| match self.blocks[target].exit {
            Exit::Jump(next) if arrivals[target] == 1 && self.blocks[target].steps.iter().all(is_harmless) => next,
            _ => target,
        };
        let [yes, no] = targets;
        let ends = [(past(yes), no), (yes, past(no)), (past(yes), past(no))];
        let Some((join, _)) = ends.into_iter().find(|(one, other)| one == other) else { return };

        let (mut steps, mut registers) = (Vec::new(), self.registers);
        let mut fresh = || {
            registers += 1;
            registers - 1
        };
        // For each side, where the registers that it writes now stand.
        let sides = targets.map(|target| {
            let mut moved = BTreeMap::<Register, Operand>::new();
            for mut step in self.blocks[target].steps.iter().filter(|_| target != join).cloned() {
                for input in &mut step.inputs {
                    *input = register(*input).and_then(|read| moved.get(&read).copied()).unwrap_or(*input);
                }
                let to = fresh();
                moved.extend(step.to.replace(to).map(|old| (old, Operand::Register(to))));
                steps.push(step);
            }
            moved.retain(|written, _| *written < self.lasting);
            moved
        });
        let held = fresh();
        steps.push(Step::copy(held, test));
        for to in sides[0].keys().chain(sides[1].keys().filter(|written| !sides[0].contains_key(written))) {
            let [yes, no] = [0, 1].map(|side| sides[side].get(to).copied().unwrap_or(Operand::Register(*to)));
            steps.push(Step::new(Some(*to), Work::Select, &[Operand::Register(held), yes, no]));
        }
        if steps.iter().filter(|step| step.work != Work::Move).count() <= MAX_WAGERED {
            (self.registers, self.blocks[at].exit) = (registers, Exit::Jump(join));
            self.blocks[at].steps.extend(steps);
            arrivals[join] -= 1;
        }
    }
}

fn is_harmless(step: &Step) -> bool {
    let by_variable = |math| divides(math) && register(step.inputs[1]).is_some();
    step.is_pure() && !matches!(step.work, Work::Math(math) if by_variable(math))
}

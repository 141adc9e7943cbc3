//! Rewrites a routine with what the survey found: constants, tests that are foregone, and checks that cannot fail.

use bivouac_rules::program::{Math, Operand};

use super::graph::{Block, BlockId, Exit, Routine, RoutineId, Step, Work};
use super::range::Range;
use super::survey::{Known, Survey};

/// The most steps that are copied to get past a test whose outcome is known on one way to it.
const MAX_COPIED: usize = 4;

impl Survey<'_> {
    pub fn fold(&self, id: RoutineId, routine: &mut Routine) {
        let (mut folded, mut added) = (Vec::new(), Vec::new());
        let Some(outsets) = &self.routines[id].outsets else { return };
        let (mut known, mut ways) = (vec![Range::ZERO; routine.registers as usize], Vec::new());
        for (at, block) in routine.blocks.iter().enumerate() {
            if outsets.enter(at, &mut known).is_none() {
                folded.push(Block::bare(Exit::Quit));
                continue;
            }
            let mut block = self.fold_block(block.clone(), &mut known);
            self.each_way(&block, &mut known, |way, target, known| {
                ways.push((
                    way,
                    self.shortcut(routine, target, known).map_or(target, |shortcut| {
                        added.push(shortcut);
                        routine.blocks.len() + added.len() - 1
                    }),
                ));
            });
            // A way that is never taken may as well go where another does.
            match ways.first() {
                Some((_, taken)) => block.exit.targets_mut().fill(*taken),
                None if block.exit.targets().is_empty() => {}
                None => block.exit = Exit::Quit,
            }
            ways.drain(..).for_each(|(way, target)| block.exit.targets_mut()[way] = target);
            folded.push(block);
        }
        folded.extend(added);
        routine.blocks = folded;
    }

    fn fold_block(&self, Block { steps, mut exit }: Block, known: &mut Known) -> Block {
        let mut folded = Vec::with_capacity(steps.len());
        for mut step in steps {
            step.inputs.iter_mut().for_each(|input| self.settle(input, known));
            let (same, idle) = (self.same_as(&step, known), self.is_idle_store(&step, known));
            let Some(plain) = self.pass(&step, known) else {
                folded.push(step);
                return Block { steps: folded, exit: Exit::Quit };
            };
            step.plain |= plain;
            let only = step.to.and_then(|to| known[to as usize].only()).filter(|_| step.is_pure());
            match step.to.zip(only.map(Operand::Constant).or(same)) {
                Some((to, from)) => folded.push(Step::copy(to, from)),
                None if idle => {}
                None => folded.push(step),
            }
        }
        exit.input_mut().into_iter().for_each(|input| self.settle(input, known));
        Block { steps: folded, exit }
    }

    fn settle(&self, operand: &mut Operand, known: &Known) {
        *operand = self.range(known, *operand).only().map_or(*operand, Operand::Constant);
    }

    /// The input that a step gives back as it is.
    fn same_as(&self, step: &Step, known: &Known) -> Option<Operand> {
        let (Work::Math(math), &[a, b]) = (step.work, &step.inputs[..]) else { return None };
        let first = |a: Operand, b: Operand| {
            let (range, other) = (self.range(known, a), self.range(known, b));
            let unchanged = match math {
                Math::Add | Math::Subtract => other.only() == Some(0),
                Math::Multiply | Math::Floor | Math::Ceil | Math::Trunc => other.only() == Some(1),
                Math::Min => range.most <= other.least,
                Math::Max => range.least >= other.most,
                Math::Unequal => other.only() == Some(0) && range.least == 0 && range.most == 1,
                _ => false,
            };
            unchanged.then_some(a)
        };
        let commutes = matches!(math, Math::Add | Math::Multiply | Math::Min | Math::Max);
        first(a, b).or_else(|| first(b, a).filter(|_| commutes))
    }

    fn is_idle_store(&self, step: &Step, known: &Known) -> bool {
        let Work::Store(cell) = step.work else { return false };
        let record = self.range(known, step.inputs[0]);
        !record.has(0) && self.cells.load(record, cell).only().is_some()
    }

    /// What the way from `target` comes to, if `known` decides a test on it.
    fn shortcut(&self, routine: &Routine, mut target: BlockId, known: &Known) -> Option<Block> {
        let (mut steps, mut known, mut best) = (Vec::new(), std::borrow::Cow::Borrowed(known), None);
        for _ in 0..=MAX_COPIED {
            let block = &routine.blocks[target];
            if steps.len() + block.steps.len() > MAX_COPIED || !block.steps.iter().all(Step::only_reads) {
                break;
            }
            let block = self.fold_block(block.clone(), known.to_mut());
            let mut ways = Vec::new();
            self.each_way(&block, known.to_mut(), |_, target, _| ways.push(target));
            let [only] = ways[..] else { break };
            steps.extend(block.steps);
            target = only;
            if block.exit.input().is_some() {
                best = Some(Block { steps: steps.clone(), exit: Exit::Jump(target) });
            }
        }
        best
    }
}

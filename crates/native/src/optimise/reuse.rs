//! Uses a value that is already at hand in place of a copy, a second load or the same sum again.

use bivouac_rules::program::{Math, Operand, Register};

use super::graph::{Effect, Routine, Step, Work, ZERO};

/// The oldest are forgotten beyond this, which keeps the pass quick.
const MAX_AT_HAND: usize = 48;

/// Doing `work` on `inputs` would give `result`.
#[derive(Clone, Copy, PartialEq)]
struct AtHand {
    work: Work,
    inputs: [Operand; 2],
    result: Operand,
}

#[derive(Clone, Default)]
struct Hand(Vec<AtHand>);

impl Routine {
    pub fn reuse(&mut self) {
        let mut hands: Vec<Option<Hand>> = vec![None; self.blocks.len()];
        let loop_ends = self.loop_ends();
        for at in 0..self.blocks.len() {
            // Nothing is carried into a loop.
            let mut hand = hands[at].take().filter(|_| loop_ends[at].is_none()).unwrap_or_default();
            let block = &mut self.blocks[at];
            block.steps.retain_mut(|step| hand.pass(step));
            block.exit.input_mut().into_iter().for_each(|input| *input = hand.original(*input));
            for target in block.exit.targets() {
                match &mut hands[*target] {
                    Some(other) => other.0.retain(|held| hand.0.contains(held)),
                    none => *none = Some(hand.clone()),
                }
            }
        }
    }
}

impl Hand {
    fn find(&self, work: Work, inputs: [Operand; 2]) -> Option<Operand> {
        self.0.iter().find(|held| held.work == work && held.inputs == inputs).map(|held| held.result)
    }

    fn original(&self, operand: Operand) -> Operand {
        self.find(Work::Move, [operand, ZERO]).unwrap_or(operand)
    }

    fn hold(&mut self, work: Work, inputs: [Operand; 2], result: Operand) {
        self.0.drain(..self.0.len().saturating_sub(MAX_AT_HAND));
        self.0.push(AtHand { work, inputs, result });
    }

    /// Forgets whatever a step may make untrue.
    fn spoil(&mut self, step: &Step) {
        match step.work {
            Work::Store(cell) => self.0.retain(|held| held.work != Work::Load(cell)),
            Work::Call { .. } | Work::Chore { effect: Effect::Append(_) | Effect::Remove(_), .. } => {
                self.0.retain(|held| !matches!(held.work, Work::Load(_)));
            }
            _ => {}
        }
        if let Some(to) = step.to.map(Operand::Register) {
            self.0.retain(|held| held.result != to && !held.inputs.contains(&to));
        }
    }

    /// The comparison that a step comes to, if it only denies another.
    fn opposite(&self, step: &Step) -> Option<(Math, [Operand; 2])> {
        let denied = match (step.work, &step.inputs[..]) {
            (Work::Math(Math::Unequal), &[Operand::Constant(1), denied]) => denied,
            (Work::Math(Math::Equal), &[denied, ZERO]) => denied,
            _ => return None,
        };
        self.0.iter().filter(|held| held.result == denied).find_map(|&AtHand { work, inputs: [a, b], .. }| match work {
            Work::Math(Math::Equal) => Some((Math::Unequal, [a, b])),
            Work::Math(Math::Unequal) => Some((Math::Equal, [a, b])),
            Work::Math(Math::Less) => Some((Math::AtMost, [b, a])),
            Work::Math(Math::AtMost) => Some((Math::Less, [b, a])),
            _ => None,
        })
    }

    /// Rewrites a step, and says whether it is still needed.
    fn pass(&mut self, step: &mut Step) -> bool {
        step.inputs.iter_mut().for_each(|input| *input = self.original(*input));
        if let Some((math, inputs)) = self.opposite(step) {
            (step.work, step.inputs) = (Work::Math(math), inputs.into());
        }
        let input = |place: usize| step.inputs.get(place).copied().unwrap_or(ZERO);
        let [a, b] = [input(0), input(1)];
        let known = match step.work {
            Work::Move => Some(a),
            Work::Math(Math::Equal | Math::AtMost) if a == b => Some(Operand::Constant(1)),
            Work::Math(Math::Unequal | Math::Less | Math::Subtract) if a == b => Some(ZERO),
            Work::Math(Math::Min | Math::Max) if a == b => Some(a),
            Work::Math(_) | Work::LookUp(_) | Work::Load(_) => self.find(step.work, [a, b]),
            Work::Store(cell) if step.plain && self.find(Work::Load(cell), [a, ZERO]) == Some(b) => return false,
            _ => None,
        };
        if let Some((to, from)) = step.to.zip(known) {
            return self.copy(to, from, step);
        }
        self.spoil(step);
        match (step.work, step.to.map(Operand::Register)) {
            (Work::Store(cell), _) => self.hold(Work::Load(cell), [a, ZERO], b),
            (Work::Math(_) | Work::LookUp(_) | Work::Load(_), Some(to)) if to != a && to != b => {
                self.hold(step.work, [a, b], to)
            }
            _ => {}
        }
        true
    }

    fn copy(&mut self, to: Register, from: Operand, step: &mut Step) -> bool {
        let changes = self.original(Operand::Register(to)) != from && Operand::Register(to) != from;
        if changes {
            *step = Step::copy(to, from);
            self.spoil(step);
            self.hold(Work::Move, [Operand::Register(to), ZERO], from);
        }
        changes
    }
}

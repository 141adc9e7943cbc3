//! Passes over the turns of a loop that would come to nothing.

use bivouac_rules::program::{Math, Operand, Register};

use super::column::Column;
use super::graph::{Block, BlockId, Exit, Routine, Step, Work, register};
use super::liveness::Liveness;

/// The most entries in a column's index.
const MAX_INDEX: usize = 1 << 14;

/// A loop through a table that begins by testing a column against one value.
struct Search {
    row: Register,
    column: usize,
    wanted: Operand,
    /// Where it goes on to the next row.
    next: BlockId,
}

impl Routine {
    /// Folding leaves many a bare walk along a list. Every loop of the language ends, so those can go.
    pub fn drop_idle_loops(&mut self) {
        let (liveness, ends) = (Liveness::of(self), self.loop_ends());
        for (head, end) in ends.into_iter().enumerate().rev().filter_map(|(head, end)| Some((head, end?))) {
            let body = &self.blocks[head..=end];
            let steps = || body.iter().flat_map(|block| &block.steps);
            let mut ways_out =
                body.iter().flat_map(|block| block.exit.targets()).filter(|to| !(head..=end).contains(to));
            if body.iter().all(|block| !block.exit.targets().is_empty() && block.steps.iter().all(Step::is_pure))
                && let Some(&after) = ways_out.next()
                && after > end
                && ways_out.all(|other| *other == after)
                && !steps().filter_map(|step| step.to).any(|to| liveness.has(after, to))
            {
                self.blocks[head] = Block::bare(Exit::Jump(after));
            }
        }
        self.tidy();
    }

    /// Has a search jump from a row that does not match to the next that does.
    pub fn index_searches(&mut self, columns: &mut Vec<Column>) {
        let liveness = Liveness::of(self);
        for head in 0..self.blocks.len() {
            let Some(Search { row, column, wanted, next }) = self.search(head, columns, &liveness) else { continue };
            let (values, bounds) = (columns[column].values.clone(), columns[column].bounds);
            let rows = values.len();
            if bounds.most.abs_diff(bounds.least) >= (MAX_INDEX / rows) as u64 {
                continue;
            }
            // For each value and row, how many of the rows that follow do not have it.
            let mut gaps = Vec::new();
            for value in bounds.least..=bounds.most {
                let first = gaps.len();
                gaps.resize(first + rows, 0);
                for row in (1..rows - 1).rev().filter(|row| values[row + 1] != value) {
                    gaps[first + row] = gaps[first + row + 1] + 1;
                }
            }
            let (place, held) = (self.registers, self.registers + 1);
            let [at, within, this] = [place, held, row].map(Operand::Register);
            let math = |to, math, a, b| Step { plain: true, ..Step::new(Some(to), Work::Math(math), &[a, b]) };
            let steps = vec![
                math(place, Math::Max, wanted, Operand::Constant(bounds.least)),
                math(place, Math::Min, at, Operand::Constant(bounds.most)),
                math(place, Math::Subtract, at, Operand::Constant(bounds.least)),
                math(place, Math::Multiply, at, Operand::Constant(rows as i64)),
                math(held, Math::Max, this, Operand::Constant(0)),
                math(held, Math::Min, within, Operand::Constant(rows as i64 - 1)),
                math(place, Math::Add, at, within),
                Step::new(Some(place), Work::LookUp(columns.len()), &[at]),
                math(row, Math::Add, this, at),
            ];
            columns.push(Column::of(gaps.into()));
            self.registers += 2;
            self.blocks[head].exit.targets_mut()[1] = self.blocks.len();
            self.blocks.push(Block { steps, exit: Exit::Jump(next) });
        }
    }

    fn search(&self, head: BlockId, columns: &[Column], liveness: &Liveness) -> Option<Search> {
        let Block { steps, exit: Exit::Branch(matches, [_, next]) } = &self.blocks[head] else { return None };
        let Block { steps: onward, exit: Exit::Branch(more, [again, done]) } = &self.blocks[*next] else {
            return None;
        };
        let ([.., look_up, test], [add, keep, end]) = (&steps[..], &onward[..]) else { return None };
        let (Work::LookUp(column), row) = (look_up.work, *look_up.inputs.first()?) else { return None };
        let (wanted, last) = (*test.inputs.get(1)?, Operand::Constant(columns[column].values.len() as i64 - 1));
        let (found, following) = (Operand::Register(look_up.to?), Operand::Register(add.to?));
        let is = |step: &Step, result: Operand, work, inputs: &[Operand]| {
            step.to.map(Operand::Register) == Some(result) && step.work == work && *step.inputs == *inputs
        };
        let is_idle = |step: &Step| {
            let is_wanted = |to| liveness.has(head, to) || liveness.has(*done, to) || wanted == Operand::Register(to);
            step.is_pure() && !step.to.is_some_and(is_wanted)
        };
        let fits = *again == head
            && is(test, *matches, Work::Math(Math::Equal), &[found, wanted])
            && is(add, following, Work::Math(Math::Add), &[row, Operand::Constant(1)])
            && is(keep, row, Work::Move, &[following])
            && is(end, *more, Work::Math(Math::AtMost), &[following, last])
            && wanted != row
            && steps.iter().chain([add, end]).all(is_idle);
        Some(Search { row: register(row)?, column, wanted, next: *next }).filter(|_| fits)
    }
}

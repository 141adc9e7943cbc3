//! A table's column of constants is compiled as a jump for each row. Reading it from an array is far quicker.

use std::sync::Arc;

use bivouac_rules::program::{Operand, Register};

use super::graph::{BlockId, Exit, Routine, Step, Work};
use super::range::Range;

/// A value for each row. The first is for `none`, and for any row past the end.
#[derive(Clone)]
pub struct Column {
    pub values: Arc<[i64]>,
    pub bounds: Range,
}

impl Column {
    pub fn of(values: Arc<[i64]>) -> Self {
        let bounds = values.iter().map(|value| Range::between(*value, *value)).reduce(Range::or);
        Self { values, bounds: bounds.unwrap_or(Range::ZERO) }
    }

    pub fn at(&self, row: Range) -> Range {
        let value = row.only().map(|row| *self.values.get(row as usize).unwrap_or(&self.values[0]));
        value.map_or(self.bounds, |value| Range::between(value, value))
    }
}

/// What every way out of a switch does with its constant.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Return,
    Keep(Register, BlockId),
}

impl Routine {
    /// Turns into look-ups the switches of `least` ways or more that differ only in a constant.
    pub fn tabulate(&mut self, columns: &mut Vec<Column>, least: usize) {
        let spare = self.registers;
        self.registers += 1;
        for at in 0..self.blocks.len() {
            let Exit::Switch(row, targets) = &self.blocks[at].exit else { continue };
            let Some((then, values)) = self.constants(targets).filter(|_| targets.len() >= least) else { continue };
            let (to, exit) = match then {
                Use::Return => (spare, Exit::Return(Operand::Register(spare))),
                Use::Keep(to, next) => (to, Exit::Jump(next)),
            };
            let step = Step::new(Some(to), Work::LookUp(columns.len()), &[*row]);
            columns.push(Column::of(values));
            self.blocks[at].steps.push(step);
            self.blocks[at].exit = exit;
        }
    }

    fn constants(&self, targets: &[BlockId]) -> Option<(Use, Arc<[i64]>)> {
        let row = |target: &BlockId| match (&self.blocks[*target].steps[..], &self.blocks[*target].exit) {
            ([], Exit::Return(Operand::Constant(value))) => Some((Use::Return, *value)),
            ([step], Exit::Jump(next))
                if let (Work::Move, [Operand::Constant(value)]) = (step.work, &step.inputs[..]) =>
            {
                Some((Use::Keep(step.to?, *next), *value))
            }
            _ => None,
        };
        let (first, _) = row(targets.first()?)?;
        let values = targets.iter().map(|target| row(target).filter(|row| row.0 == first).map(|row| row.1));
        Some((first, values.collect::<Option<_>>()?))
    }
}

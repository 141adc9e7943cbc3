//! What each cell of each layout can hold, at any time in any run.

use bivouac_engine::Memory;
use bivouac_rules::program::{CHARACTER_LAYOUT, LayoutId, Program, cell};

use super::graph::Effect;
use super::range::{Growing, Points, Range};
use crate::Plan;

#[derive(Clone)]
pub struct Cells<'p> {
    program: &'p Program,
    start: &'p Memory<'p>,
    /// By address, the layout of the record that begins there as a run starts.
    layouts: Vec<Option<LayoutId>>,
    held: Vec<Vec<Held>>,
}

#[derive(Clone, Copy, Default)]
struct Held {
    values: Growing,
    is_written: bool,
}

impl<'p> Cells<'p> {
    /// As a run starts.
    pub fn of(plan: &'p Plan<'p>) -> Self {
        let (memory, program) = (&plan.start.memory, plan.start.memory.program);
        let held = program.layouts.iter().map(|layout| vec![Held::default(); layout.size as usize]).collect();
        let mut cells = Self { program, start: memory, layouts: vec![None; memory.cells.len()], held };
        plan.records.iter().for_each(|(record, layout)| cells.layouts[*record as usize] = Some(*layout));
        for (&record, &layout) in &plan.records {
            for cell in 0..program.layouts[layout as usize].size {
                let value = cells.constant(memory.get(record, cell));
                let held = &mut cells.held[layout as usize][cell as usize].values;
                *held = Growing::from(held.range.map_or(value, |others| others.or(value)));
            }
        }
        cells
    }

    /// A number that happens to be an address is never used as one, so no harm comes of taking it for one.
    pub fn constant(&self, value: i64) -> Range {
        let number = Range::between(value, value);
        let layout = self.layouts.get(value as usize).copied().flatten();
        layout.map_or(number, |layout| Range { points: Points::To(layout), ..number })
    }

    pub fn load(&self, record: Range, cell: u32) -> Range {
        let held = match record.points {
            Points::Nowhere => Range::ZERO,
            Points::To(layout) => match (self.held[layout as usize].get(cell as usize), record.only()) {
                (Some(held), Some(address)) if !held.is_written && self.constant(address) == record => {
                    self.constant(self.start.get(address, cell))
                }
                (held, _) => held.and_then(|held| held.values.range).unwrap_or(Range::ZERO),
            },
            Points::Anywhere => Range::ANY,
        };
        if record.has(0) { held.or(Range::ZERO) } else { held }
    }

    /// The size of the largest record.
    pub fn widest(&self) -> usize {
        self.held.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The characters' addresses, unless someone may join.
    pub fn fixed_party(&self) -> Option<Vec<i64>> {
        let links = self.held[CHARACTER_LAYOUT as usize][cell::NEXT as usize];
        (!links.is_written).then(|| self.start.characters().collect())
    }

    /// Says whether that is news, as those below do.
    pub fn store(&mut self, record: Range, cell: u32, value: Range) -> bool {
        let layouts = match record.points {
            Points::Nowhere => &mut [],
            Points::To(layout) => std::slice::from_mut(&mut self.held[layout as usize]),
            Points::Anywhere => &mut self.held[..],
        };
        let cells = layouts.iter_mut().filter_map(|cells| cells.get_mut(cell as usize));
        cells.fold(false, |grew, held| held.values.admit(value) | !std::mem::replace(&mut held.is_written, true) | grew)
    }

    pub fn undergo(&mut self, effect: Effect) -> bool {
        match effect {
            Effect::Append(layout) => self.append(layout),
            Effect::Remove(layout) => self.relink(layout),
            Effect::Words => false,
        }
    }

    fn append(&mut self, layout: LayoutId) -> bool {
        let (item, list) = (Range::record(layout), &self.program.layouts[layout as usize]);
        let zeroed = (0..list.size).fold(false, |grew, cell| self.store(item, cell, Range::ZERO) | grew);
        zeroed | self.store(item, cell::TAG, Range::ANY) | self.relink(layout)
    }

    fn relink(&mut self, layout: LayoutId) -> bool {
        let list = &self.program.layouts[layout as usize];
        let (item, owner) = (Range::record(layout), Range::record(list.owner));
        [(owner, list.head, item), (item, cell::NEXT, item), (item, cell::OWNER, owner)]
            .into_iter()
            .fold(false, |grew, (record, cell, link)| self.store(record, cell, link.or(Range::ZERO)) | grew)
    }
}

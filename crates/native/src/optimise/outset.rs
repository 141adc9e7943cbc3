//! What is known of the live registers as each block of a routine begins.

use bivouac_rules::program::Register;

use super::graph::{BlockId, Routine};
use super::liveness::Liveness;
use super::range::Range;

#[derive(Clone)]
pub struct Outsets {
    /// Where each block's registers begin in `live`, and at last where they all end.
    starts: Vec<usize>,
    live: Vec<(Register, Range)>,
    reached: Vec<bool>,
}

impl Outsets {
    pub fn of(routine: &Routine) -> Self {
        let (liveness, mut starts, mut live) = (Liveness::of(routine), vec![0], Vec::new());
        for block in 0..routine.blocks.len() {
            live.extend(liveness.at(block).map(|register| (register, Range::ZERO)));
            starts.push(live.len());
        }
        Self { starts, live, reached: vec![false; routine.blocks.len()] }
    }

    pub fn forget(&mut self) {
        self.reached.fill(false);
    }

    /// Puts what is known into `known`. Gives how many registers that is, or `None` if the block is never reached.
    pub fn enter(&self, block: BlockId, known: &mut [Range]) -> Option<usize> {
        let live = self.reached[block].then(|| &self.live[self.starts[block]..self.starts[block + 1]])?;
        live.iter().for_each(|(register, range)| known[*register as usize] = *range);
        Some(live.len())
    }

    /// Takes in one more way to a block, and says whether anything changed.
    pub fn merge(&mut self, block: BlockId, known: &[Range], closes_loop: bool) -> bool {
        let is_first = !std::mem::replace(&mut self.reached[block], true);
        let mut changed = is_first;
        for (register, old) in &mut self.live[self.starts[block]..self.starts[block + 1]] {
            let merged = match known[*register as usize] {
                new if is_first || new == *old => new,
                new if closes_loop => old.widened(new),
                new => old.or(new),
            };
            changed |= std::mem::replace(old, merged) != merged;
        }
        changed
    }
}

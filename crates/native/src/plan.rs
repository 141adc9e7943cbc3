//! What a simulation will call, and the memory that each of its runs starts from.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use bivouac_engine::{Call, Machine, Memory, Stop, Usual};
use bivouac_rules::program::{CHARACTER_LAYOUT, FunctionId, LayoutId, PARTY_LAYOUT, Type, cell};

use crate::Runner;
use crate::code::Code;

/// Compiling takes about as long as interpreting this many operations.
const WORTH_COMPILING: u64 = 30_000_000;

/// Something that a run can call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry(pub(crate) usize);

/// Cells to write, and then functions to call. The first one takes the arguments and gives the result.
#[derive(Clone, PartialEq)]
pub(crate) struct Errand {
    pub writes: Vec<(i64, u32, i64)>,
    pub function: FunctionId,
    pub then: Option<FunctionId>,
}

pub struct Plan<'r> {
    pub(crate) start: Machine<'r>,
    pub(crate) errands: Vec<Errand>,
    /// The layout of every record that a run can find there, by address.
    pub(crate) records: BTreeMap<i64, LayoutId>,
}

impl<'r> Plan<'r> {
    /// Every run starts from the memory of this quiet machine.
    pub fn new(start: Machine<'r>) -> Self {
        Self { records: records(&start.memory), start, errands: Vec::new() }
    }

    pub fn function(&mut self, function: FunctionId) -> Entry {
        self.add(Errand { writes: Vec::new(), function, then: None })
    }

    /// A whole command, with what was typed read once. Its only argument is 0.
    pub fn command(&mut self, call: &Call, usual: &[Usual]) -> Result<Entry, Stop> {
        const UNTOUCHED: i64 = i64::MIN;
        let program = &self.start.rules.program;
        let (party, mut bound) = (self.start.memory.party(), self.start.clone());
        let mut places = vec![(party, program.anchors.forced)];
        places.extend(program.actions.iter().filter_map(|action| Some((party, action.fixed?.0))));
        for (layout, cell) in program.inputs.iter().flat_map(|input| [(input.layout, input.cell), input.given]) {
            match layout {
                CHARACTER_LAYOUT => places.extend(bound.memory.characters().map(|character| (character, cell))),
                _ => places.push((party, cell)),
            }
        }
        places.sort_unstable();
        places.dedup();
        // Marking the cells shows which ones are written, even with the value that they had.
        places.iter().for_each(|&(record, cell)| bound.memory.set(record, cell, UNTOUCHED));
        let function = bound.bind(call, &mut usual.to_vec())?;
        let known = self.start.memory.cells.len();
        let marked = places.iter().copied().filter(|&(record, cell)| bound.memory.get(record, cell) == UNTOUCHED);
        let untouched: Vec<_> = marked.collect();
        places.retain(|place| !untouched.contains(place));
        untouched.into_iter().for_each(|(record, cell)| bound.memory.set(record, cell, 0));
        for (item, layout) in records(&bound.memory).split_off(&(known as i64)) {
            self.records.insert(item, layout);
            places.extend((0..program.layouts[layout as usize].size).map(|cell| (item, cell)));
        }
        let writes = places.iter().map(|&(record, cell)| (record, cell, bound.memory.get(record, cell))).collect();
        // The items and texts that were typed stay in the memory, for the writes to point at.
        bound.memory.cells[..known].copy_from_slice(&self.start.memory.cells);
        self.start = bound;
        Ok(self.add(Errand { writes, function, then: Some(program.anchors.settle) }))
    }

    fn add(&mut self, errand: Errand) -> Entry {
        Entry(self.errands.iter().position(|known| *known == errand).unwrap_or_else(|| {
            self.errands.push(errand);
            self.errands.len() - 1
        }))
    }

    /// `runs` is how many are to come, on all threads. The first shows whether they are worth compiling for.
    pub fn prepare(self, runs: u64) -> Prepared<'r> {
        Prepared { plan: self, runs, code: OnceLock::new() }
    }
}

fn records(memory: &Memory) -> BTreeMap<i64, LayoutId> {
    let (mut found, mut waiting) = (BTreeMap::new(), vec![(memory.party(), PARTY_LAYOUT)]);
    while let Some((record, layout)) = waiting.pop() {
        if record != 0 && found.insert(record, layout).is_none() {
            waiting.push((memory.get(record, cell::NEXT), layout));
            for (item, list) in (0..).zip(&memory.program.layouts).skip(1) {
                waiting.extend((list.owner == layout).then(|| (memory.get(record, list.head), item)));
            }
            for field in &memory.program.layouts[layout as usize].fields {
                if let Type::Record(other) | Type::List(other) = field.ty {
                    waiting.push((memory.get(record, field.cell), other));
                }
            }
        }
    }
    found
}

/// A plan that threads can share.
pub struct Prepared<'r> {
    pub(crate) plan: Plan<'r>,
    runs: u64,
    code: OnceLock<Option<Code>>,
}

impl<'r> Prepared<'r> {
    pub fn runner(&self) -> Runner<'_, 'r> {
        Runner::new(self)
    }

    /// Compiles now, however few the runs. Says whether that could be done.
    pub fn compile(&self) -> bool {
        self.code.get_or_init(|| Code::compile(&self.plan)).is_some()
    }

    /// The machine code, if there is some or a run that took `fuel` makes it worth having.
    pub(crate) fn code(&self, fuel: u64) -> Option<&Code> {
        if fuel.saturating_mul(self.runs.saturating_sub(1)) > WORTH_COMPILING {
            self.compile();
        }
        self.code.get()?.as_ref()
    }
}

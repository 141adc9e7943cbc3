//! Follows every path from the entries, with ranges for values, until nothing new turns up.
//!
//! It begins by supposing that nothing ever changes, so rules that can only set each other off are found to be idle.

use bivouac_rules::program::{CHARACTER_LAYOUT, Math, Operand};

use super::cells::Cells;
use super::column::Column;
use super::graph::{Block, BlockId, Effect, Exit, Graph, Routine, RoutineId, Step, Work, ZERO};
use super::outset::Outsets;
use super::range::{Growing, Range};

/// The registers at some point of a routine.
pub type Known = Vec<Range>;

/// Routines that call each other deeper than this are taken up in the next round, to spare the stack.
const MAX_NESTING: usize = 100;

pub struct Survey<'p> {
    pub cells: Cells<'p>,
    pub routines: Vec<Findings>,
    columns: Vec<Column>,
    /// Counts all that has been learnt.
    news: u64,
    /// By cell, of whatever layout, the count at which it last grew.
    cell_news: Vec<u64>,
    nesting: usize,
    /// How many more steps may be looked at.
    patience: i64,
}

#[derive(Clone, Default)]
pub struct Findings {
    /// Empty if nothing calls it.
    pub parameters: Vec<Growing>,
    result: Growing,
    /// The counts of news at which its result last grew, and at which it was last gone through.
    result_news: u64,
    seen_news: u64,
    /// Absent if it is never reached.
    pub outsets: Option<Outsets>,
    has_new_parameters: bool,
    fresh: bool,
    open: bool,
}

impl<'p> Survey<'p> {
    /// `None` if it takes unreasonably long.
    pub fn of(graph: &Graph, cells: Cells<'p>) -> Option<Self> {
        let routines = vec![Findings::default(); graph.routines.len()];
        let (columns, cell_news) = (graph.columns.clone(), vec![0; cells.widest()]);
        let mut survey = Self { cells, routines, columns, news: 0, cell_news, nesting: 0, patience: 50_000_000 };
        for (entry, findings) in graph.routines.iter().zip(&mut survey.routines).take(graph.entries) {
            findings.parameters = vec![Growing::from(Range::ANY); entry.parameters as usize];
            findings.parameters[0] = Growing::from(Range::record(CHARACTER_LAYOUT).or(Range::ZERO));
        }
        let mut before = None;
        while before.replace(survey.news) != Some(survey.news) {
            survey.routines.iter_mut().for_each(|findings| findings.fresh = false);
            (0..graph.routines.len()).for_each(|id| survey.visit(graph, id));
        }
        (survey.patience > 0).then_some(survey)
    }

    fn visit(&mut self, graph: &Graph, id: RoutineId) {
        let (routine, findings) = (&graph.routines[id], &mut self.routines[id]);
        if findings.parameters.is_empty() || findings.fresh || findings.open || self.nesting > MAX_NESTING {
            return;
        }
        findings.fresh = true;
        if !self.has_news_for(id, routine) {
            return;
        }
        let findings = &mut self.routines[id];
        (findings.open, findings.has_new_parameters, findings.seen_news) = (true, false, self.news);
        self.nesting += 1;
        let mut known: Known = findings.parameters.iter().filter_map(|parameter| parameter.range).collect();
        known.resize(routine.registers as usize, Range::ZERO);
        let mut outsets = findings.outsets.take().unwrap_or_else(|| Outsets::of(routine));
        outsets.forget();
        let (mut due, mut from) = (vec![false; routine.blocks.len()], 0);
        due[0] = outsets.merge(0, &known, false);
        while let Some(at) = (from..due.len()).find(|at| due[*at]).filter(|_| self.patience > 0) {
            (due[at], from) = (false, at);
            let block = &routine.blocks[at];
            self.patience -= (block.steps.len() + 1 + outsets.enter(at, &mut known).unwrap_or(0) / 16) as i64;
            if !block.steps.iter().all(|step| self.learn(graph, step, &mut known)) {
                continue;
            }
            if let Exit::Return(result) = block.exit {
                let result = self.range(&known, result);
                if self.routines[id].result.admit(result) {
                    self.routines[id].result_news = self.announce();
                }
            }
            self.each_way(block, &mut known, |_, target, known| {
                if outsets.merge(target, known, target <= at) {
                    (due[target], from) = (true, from.min(target));
                }
            });
        }
        self.nesting -= 1;
        (self.routines[id].outsets, self.routines[id].open) = (Some(outsets), false);
    }

    /// Whether anything that a routine takes, loads or calls has grown since it was last gone through.
    fn has_news_for(&self, id: RoutineId, routine: &Routine) -> bool {
        let findings = &self.routines[id];
        let news = routine.blocks.iter().flat_map(|block| &block.steps).filter_map(|step| match step.work {
            Work::Load(cell) => self.cell_news.get(cell as usize),
            Work::Call { routine, .. } => Some(&self.routines[routine].result_news),
            _ => None,
        });
        findings.outsets.is_none() || findings.has_new_parameters || news.max() > Some(&findings.seen_news)
    }

    fn announce(&mut self) -> u64 {
        self.news += 1;
        self.news
    }

    /// Takes note of what a step does beyond its routine. Says whether anything can come after it.
    fn learn(&mut self, graph: &Graph, step: &Step, known: &mut Known) -> bool {
        match step.work {
            Work::Store(cell) => {
                let [record, value] = [0, 1].map(|input| self.range(known, step.inputs[input]));
                if self.cells.store(record, cell, value) {
                    self.cell_news[cell as usize] = self.announce();
                }
            }
            Work::Chore { effect, .. } if self.cells.undergo(effect) => {
                let news = self.announce();
                self.cell_news.fill(news);
            }
            Work::Call { routine, .. } => {
                self.routines[routine].parameters.resize(step.inputs.len(), Growing::default());
                for (place, input) in step.inputs.iter().enumerate() {
                    let (given, callee) = (self.range(known, *input), &mut self.routines[routine]);
                    if callee.parameters[place].admit(given) {
                        (callee.fresh, callee.has_new_parameters) = (false, true);
                        self.announce();
                    }
                }
                self.visit(graph, routine);
            }
            _ => {}
        }
        self.pass(step, known).is_some()
    }

    /// Brings `known` past a step, and says whether the step is plain. `None` if nothing comes after it.
    pub fn pass(&self, step: &Step, known: &mut Known) -> Option<bool> {
        let input = |place: usize| self.range(known, step.inputs[place]);
        let (result, plain) = match step.work {
            Work::Move => (input(0), true),
            Work::Math(math) => Range::math(math, input(0), input(1)),
            Work::Select => (input(1).or(input(2)), true),
            Work::LookUp(column) => (self.columns[column].at(input(0)), true),
            Work::Load(cell) => (self.cells.load(input(0), cell), true),
            Work::Store(_) => (Range::ZERO, !input(0).has(0)),
            Work::Call { routine, .. } => (self.routines[routine].result.range?, false),
            Work::Roll => {
                let least = input(0).least > 0 && input(1).least > 0;
                (Range::between(least.into(), input(0).most.max(0).saturating_mul(input(1).most.max(0))), false)
            }
            Work::Chore { effect: Effect::Append(layout), .. } => (Range::record(layout), false),
            Work::Chore { .. } => (Range::between(0, i64::MAX), false),
        };
        step.to.into_iter().for_each(|to| known[to as usize] = result);
        Some(plain)
    }

    pub fn range(&self, known: &Known, operand: Operand) -> Range {
        match operand {
            Operand::Register(register) => known[register as usize],
            Operand::Constant(value) => self.cells.constant(value),
        }
    }

    /// Gives each way out that a block can take, by its place and its target, with what is known if it does.
    pub fn each_way(&self, block: &Block, known: &mut Known, mut take: impl FnMut(usize, BlockId, &Known)) {
        match block.exit {
            Exit::Jump(target) => take(0, target, known),
            Exit::Branch(test, targets) => {
                let compared = block.steps.last().and_then(|last| match last.work {
                    Work::Math(math) if last.to.map(Operand::Register) == Some(test) => {
                        Some((math, last.inputs[0], last.inputs[1])).filter(|_| !last.inputs.contains(&test))
                    }
                    _ => None,
                });
                for (way, target) in targets.into_iter().enumerate() {
                    self.suppose((Math::Unequal, test, ZERO), way == 0, known, |known| match compared {
                        Some(compared) => self.suppose(compared, way == 0, known, |known| take(way, target, known)),
                        None => take(way, target, known),
                    });
                }
            }
            Exit::Switch(on, ref targets) => {
                let range = self.range(known, on);
                if range.least < 1 || range.most >= targets.len() as i64 {
                    take(0, targets[0], known);
                }
                for (way, target) in targets.iter().enumerate().skip(1) {
                    let chosen = (Math::Equal, on, Operand::Constant(way as i64));
                    self.suppose(chosen, true, known, |known| take(way, *target, known));
                }
            }
            Exit::Return(_) | Exit::Quit => {}
        }
    }

    fn suppose(&self, test: (Math, Operand, Operand), holds: bool, known: &mut Known, then: impl FnOnce(&mut Known)) {
        let (math, a, b) = test;
        let before = (self.range(known, a), self.range(known, b));
        let put = |known: &mut Known, ranges: (Range, Range)| {
            for (operand, range) in [(a, ranges.0), (b, ranges.1)] {
                if let Operand::Register(register) = operand {
                    known[register as usize] = range;
                }
            }
        };
        if let Some(narrowed) = Range::given(math, holds, before.0, before.1) {
            put(known, narrowed);
            then(known);
            put(known, before);
        }
    }
}

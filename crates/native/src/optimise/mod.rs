//! Cuts a rule set down to what one simulation can reach, and flattens what is left.

mod cells;
pub mod column;
mod fold;
pub mod graph;
mod inline;
mod liveness;
mod loops;
mod lower;
mod outset;
pub mod range;
mod reuse;
mod select;
mod survey;
mod tidy;
mod unroll;

use cells::Cells;
use graph::{Graph, Routine};
use survey::Survey;

use crate::Plan;

/// Rules beyond these sizes are left to the interpreter, since compiling them could take longer than playing them.
const MAX_OPS_IN_FUNCTION: usize = 20_000;
const MAX_STEPS: usize = 300_000;

/// For each round, the size up to which any routine is inlined, and one that is called from one place.
const ROUNDS: [(usize, usize); 3] = [(12, 40), (30, 1_000), (50, 1_000)];

pub fn optimise(plan: &Plan) -> Option<Graph> {
    let program = plan.start.memory.program;
    if program.functions.iter().any(|function| function.ops.len() > MAX_OPS_IN_FUNCTION) {
        return None;
    }
    let (mut graph, cells) = (lower::lower(program, &plan.errands), Cells::of(plan));
    for (small, lone) in ROUNDS {
        let survey = graph.simplify(&cells)?;
        graph.specialise(&survey);
        graph.inline(small, lone);
    }
    // There is little more to learn of the cells, so the last surveys start from what this one found.
    let cells = graph.simplify(&cells)?.cells;
    let party = cells.fixed_party().unwrap_or_default();
    for id in graph.reachable() {
        graph.routines[id].drop_idle_loops();
        graph.routines[id].unroll(&party);
    }
    graph.inline_early_exits();
    graph.simplify(&cells)?;
    graph.simplify(&cells)?;
    for id in graph.reachable() {
        let routine = &mut graph.routines[id];
        routine.drop_idle_loops();
        routine.index_searches(&mut graph.columns);
        routine.tabulate(&mut graph.columns, 0);
        routine.polish();
        routine.select();
    }
    Some(graph)
}

impl Graph {
    fn simplify<'p>(&mut self, cells: &Cells<'p>) -> Option<Survey<'p>> {
        if self.reachable().into_iter().map(|id| self.routines[id].size()).sum::<usize>() > MAX_STEPS {
            return None;
        }
        let survey = Survey::of(self, cells.clone())?;
        for (id, routine) in self.routines.iter_mut().enumerate() {
            if survey.routines[id].outsets.is_some() {
                survey.fold(id, routine);
                routine.polish();
            }
        }
        Some(survey)
    }
}

impl Routine {
    fn polish(&mut self) {
        self.straighten();
        self.reuse();
        self.tidy();
    }
}

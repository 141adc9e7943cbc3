//! What the optimiser skips or works out ahead gives the plain answer, at the edges too.

use bivouac_native::Plan;

use crate::{compiled, function, machine, rules};

/// Gives what a formula in `n` comes to for each of `numbers`, in machine code.
fn values(declarations: &str, formula: &str, numbers: impl Iterator<Item = i64>) -> Vec<i64> {
    let rules = rules(&format!("{declarations}\n[value.sought]\ntakes = 'n: number'\nis = '{formula}'"));
    let mut plan = Plan::new(machine(&rules));
    let entry = plan.function(function(&rules, "sought"));
    let prepared = compiled(plan.prepare(1));
    let mut runner = prepared.runner();
    let values = numbers.map(|n| runner.run(0, 0, |run| run.call(entry, &[0, n])).unwrap()).collect();
    assert_eq!(runner.replays(), 0);
    values
}

#[test]
fn a_search_of_a_long_table_finds_every_row_that_matches() {
    let sizes = [5, -2, 0, 0, 7, 5, 5, 1, 0, -2, 3, 3, 3, 0, 1, 7, 7, 0, 2, 5];
    let rows = String::from_iter(sizes.iter().enumerate().map(|(at, size)| format!("r{at} = {{ size = {size} }}\n")));
    let table = format!("[table.thing]\ncolumns = 'size: number'\n[thing]\n{rows}");
    let numbers = || (-4..10).chain([i64::MIN, i64::MAX]);
    let ranks = |n| (1..).zip(sizes).filter(move |(_, size)| *size == n).map(|(rank, _)| rank);
    let found = |formula| values(&table, formula, numbers());
    let wanted = |of: &dyn Fn(i64) -> i64| Vec::from_iter(numbers().map(of));
    assert_eq!(found("sum(one.rank for one in thing where one.size == n)"), wanted(&|n| ranks(n).sum()));
    assert_eq!(found("first(one in thing where one.size == n).rank"), wanted(&|n| ranks(n).next().unwrap_or(0)));
    assert_eq!(
        found("sum(if(one.size == n, 100, 1) for one in thing)"),
        wanted(&|n| 20 + 99 * ranks(n).count() as i64)
    );
}

#[test]
fn the_side_of_an_if_that_is_not_taken_does_no_harm() {
    let numbers = || [i64::MIN + 9, -7, 0, 7, i64::MAX].into_iter();
    let halves = values("", "if(n > 0, floor(n / 2), 0) - floor(n / 2)", numbers());
    assert_eq!(halves, Vec::from_iter(numbers().map(|n| -n.min(0).div_euclid(2))));
    assert_eq!(values("", "if(n > 0, floor(70 / n), 1)", numbers()), [1, 1, 1, 10, 0]);
}

//! Machine code against the interpreter, cell for cell, on random commands under random mixes of the built-in rules.
//! `BIVOUAC_FUZZ=1000` tries that many mixes for a longer hunt.

use bivouac_dice::Generator;
use bivouac_engine::{Call, Machine, State, Stop};
use bivouac_native::{Entry, Plan, Runner};
use bivouac_rulebook::Rulebook;
use bivouac_rules::{Action, Input, Kind, ModuleKind, RuleSet, Setup};

use crate::{command, compiled, new_campaign, ones};

const NAMES: [&str; 3] = ["Tom", "Ana", "Bo"];

fn pick<'a, T>(dice: &mut Generator, among: &'a [T]) -> &'a T {
    &among[dice.face(among.len() as u32) as usize - 1]
}

fn value(dice: &mut Generator, input: &Input) -> String {
    let plain: &[&str] = match input.kind {
        _ if input.name == "hit-dice" => &["3d8", "2d10+2d6"],
        _ if !input.choices.is_empty() => return pick(dice, &input.choices).name.clone(),
        Kind::YesNo => &["yes"],
        Kind::Number => &["1", "3", "12", "30"],
        Kind::Duration => &["30m", "9h", "2d"],
        Kind::Time => &["22:00"],
        Kind::Character | Kind::Characters => &NAMES,
        _ => &["2", "auto", "2d8", "ki", "ki=2/short", "4,2", "Tom"],
    };
    (*pick(dice, plain)).to_owned()
}

fn call(dice: &mut Generator, action: &Action) -> Call {
    let mut call = Call { force: dice.face(8) == 1, ..command(&action.name) };
    for input in &action.inputs {
        if input.required || dice.face(if input.rare { 20 } else { 4 }) == 1 {
            call.args.insert(input.name.clone(), vec![value(dice, input)]);
        }
    }
    call
}

/// Harm and rest come often, since most other rules wait on them.
fn any_call(dice: &mut Generator, rules: &RuleSet) -> Call {
    let begins = *pick(dice, &["damage", "rest", "rest", "", "", "", ""]);
    let actions: Vec<_> = rules.outline.actions.iter().filter(|action| action.name.starts_with(begins)).collect();
    let action = if actions.is_empty() { pick(dice, &rules.outline.actions) } else { *pick(dice, &actions) };
    call(dice, action)
}

/// A party that has been through a few things.
fn party(dice: &mut Generator, rules: &RuleSet) -> State {
    let add = rules.outline.action("add").unwrap();
    let (mut state, mut after) = (new_campaign(rules), dice.face(8));
    while after > 0 {
        let mut next = call(dice, add);
        match NAMES.get(state.characters.len()) {
            Some(name) => _ = next.args.insert("name".to_owned(), vec![(*name).to_owned()]),
            None => (next, after) = (any_call(dice, rules), after - 1),
        }
        state = bivouac_engine::run(rules, &state, &next, &mut ones).map_or(state, |outcome| outcome.state);
    }
    state
}

type Trail = Vec<(Result<Option<i64>, String>, Vec<i64>)>;

fn play(runner: &mut Runner, entries: &[Entry], stream: u64) -> Result<Trail, Stop> {
    runner.run(1, stream, |run| {
        let mut dice = Generator::new(2, stream);
        let turn = |_| {
            let entry = entries[dice.face(entries.len() as u32) as usize - 1];
            let result = if dice.face(4) == 1 { run.call(entry, &[0]).map(Some) } else { run.attempt(entry, &[0]) };
            (result.map_err(|stop| stop.to_string()), run.memory().cells.clone())
        };
        Ok((0..30).map(turn).collect())
    })
}

#[test]
fn machine_code_agrees_with_the_interpreter() {
    let library = Rulebook::built_in();
    let ids = |kind| Vec::from_iter(library.headers().into_iter().filter(|one| one.kind == kind).map(|one| one.id));
    let (sets, modules) = (ids(ModuleKind::RuleSet), ids(ModuleKind::Module));
    let mixes = std::env::var("BIVOUAC_FUZZ").map_or(sets.len() * 2, |mixes| mixes.parse().unwrap());
    let (mut runs, mut replays) = (0, 0);
    for (mix, set) in (0..).zip(sets.iter().cycle().take(mixes)) {
        let (mut dice, mut setup) = (Generator::new(3, mix), Setup::of(set));
        let mut rules = bivouac_rules::compile(&setup, &library).unwrap();
        for _ in 0..mix / sets.len() as u64 % 3 * 3 {
            setup.with.push(pick(&mut dice, &modules).clone());
            match bivouac_rules::compile(&setup, &library) {
                Ok(richer) => rules = richer,
                Err(_) => _ = setup.with.pop(),
            }
        }
        let start = Machine::quiet(&rules, &party(&mut dice, &rules)).unwrap();
        let calls: Vec<_> = (0..4 + dice.face(12)).map(|_| any_call(&mut dice, &rules)).collect();
        let [(slow, entries), (quick, _)] = [(); 2].map(|()| {
            let mut plan = Plan::new(start.clone());
            let mut entries = vec![plan.function(rules.program.anchors.settle)];
            entries.extend(calls.iter().filter_map(|call| plan.command(call, &[]).ok()));
            (plan.prepare(0), entries)
        });
        let quick = compiled(quick);
        let (mut slow, mut quick) = (slow.runner(), quick.runner());
        for stream in 0..10 {
            let trails = [&mut slow, &mut quick].map(|runner| play(runner, &entries, stream).unwrap());
            for (turn, (slow, quick)) in trails[0].iter().zip(&trails[1]).enumerate() {
                assert!(slow == quick, "mix {mix}, {setup:?}, run {stream}, turn {turn}:\n{slow:?}\n{quick:?}");
            }
            runs += 1;
        }
        replays += quick.replays();
    }
    assert!(replays * 20 < runs, "{replays} of {runs} runs fell back on the interpreter, which proves nothing");
}

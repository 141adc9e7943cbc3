//! Rules that would run away end as they do at the table.

use bivouac_native::Plan;

use crate::{command, compiled, function, machine, new_campaign, ones, rules};

#[track_caller]
fn stops_alike(declarations: &str, statements: &str, with: &str) {
    let rules = rules(&format!("{declarations}\n[action.go]\ndo = '''\n{statements}\n'''"));
    let at_the_table = bivouac_engine::run(&rules, &new_campaign(&rules), &command("go"), &mut ones).unwrap_err();
    let mut plan = Plan::new(machine(&rules));
    let go = plan.command(&command("go"), &[]).unwrap();
    let told = compiled(plan.prepare(1)).runner().run(0, 0, |run| run.call(go, &[0])).unwrap_err().to_string();
    assert!(told.contains(with), "{told}");
    assert_eq!(told, at_the_table.to_string());
}

#[test]
fn rules_that_set_each_other_off() {
    let hooks = "[party.fear]\n[party.panic]\n[[on.fear]]\ndo = 'panic += 1'\n[[on.panic]]\ndo = 'fear += 1'";
    stops_alike(hooks, "fear = 1", "without end");
    stops_alike(&hooks.replace("'fear += 1'", "'if fear < 150: fear += 1'"), "fear = 1", "without end");
}

#[test]
fn a_long_loop() {
    let statements = "repeat 1000000: repeat 1000000: n = roll(many, 1000d1)";
    let rules = rules(&format!("[roll.many]\n[party.n]\n[step.go]\ndo = '{statements}'"));
    let mut plan = Plan::new(machine(&rules));
    let go = plan.function(function(&rules, "go"));
    let prepared = compiled(plan.prepare(1));
    // Only the machine code's try is played, since the interpreter's would take seconds more.
    let (mut runner, mut tries) = (prepared.runner(), Vec::new());
    _ = runner.run(0, 0, |run| {
        tries.push(tries.is_empty() && run.call(go, &[0]).is_err());
        Ok(())
    });
    assert_eq!((tries, runner.replays()), (vec![true, false], 1));
}

#[test]
fn arithmetic_and_dice() {
    stops_alike("[party.n]\nstart = 2", "repeat 10: n = n * n", "too large");
    stops_alike("[party.n]", "n = floor(1 / n)", "division by zero");
    stops_alike("[roll.many]\n[party.n]", "n = roll(many, dice(1001 + n, 6))", "1,000 dice");
}

#[test]
fn lists_and_texts() {
    let things = "[list.things]\nitem = 'thing'\nparty = true\nfields = 'n: number'";
    stops_alike(things, "repeat 2000: add(things)", "the most is 1000");
    stops_alike(things, "first(thing in things).n = 1", "`none` cannot be changed");
    stops_alike("[party.t]\ntype = 'text'\nstart = 'ab'", "repeat 60: t = \"{t}{t}\"", "smaller steps");
}

#[test]
fn a_run_that_outgrows_its_room_is_finished_by_the_interpreter() {
    let fields = Vec::from_iter((0..60).map(|field| format!("n{field}: number"))).join(", ");
    let rules = rules(&format!(
        "[list.things]\nitem = 'thing'\nparty = true\nfields = '{fields}'\n\
         [step.go]\ndo = '''\nrepeat 18000\n    each thing in things: remove thing\n    add(things, n59 = 7)\n'''"
    ));
    let mut plan = Plan::new(machine(&rules));
    let go = plan.function(function(&rules, "go"));
    let prepared = compiled(plan.prepare(1));
    let mut runner = prepared.runner();
    let last = runner.run(0, 0, |run| run.call(go, &[0]).map(|_| run.memory().cells.last().copied()));
    assert_eq!((last.unwrap(), runner.replays()), (Some(7), 1));
}

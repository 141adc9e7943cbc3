//! Seeded random play. `BIVOUAC_LONG=1` plays every pair of modules and a million commands: optimise that build.

mod player;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use bivouac_campaign::{Campaign, Command, Did, Error, Given, Request, Snapshot, Start, words};
use bivouac_engine::Question;
use bivouac_rulebook::Rulebook;
use bivouac_rules::{ModuleKind, Setup};
use player::Player;

use crate::Table;

/// How much is played.
struct Length {
    /// At least, over all rule sets.
    commands: usize,
    per_campaign: usize,
    every_pair: bool,
    /// Mixes of many modules, for each rule set.
    samples: usize,
}

const SHORT: Length = Length { commands: 10_000, per_campaign: 50, every_pair: false, samples: 8 };
const LONG: Length = Length { commands: 1_000_000, per_campaign: 200, every_pair: true, samples: 100 };

/// What came of one rule set's campaigns. The undo and redo that check a command are not counted.
#[derive(Default)]
struct Tally {
    mixes: usize,
    commands: usize,
    accepted: usize,
    actions: BTreeSet<String>,
    failures: Vec<String>,
}

fn ids(kind: ModuleKind) -> Vec<String> {
    Rulebook::built_in().headers().into_iter().filter(|header| header.kind == kind).map(|header| header.id).collect()
}

#[test]
fn random_play_keeps_every_promise() {
    let length = if std::env::var_os("BIVOUAC_LONG").is_some() { &LONG } else { &SHORT };
    let sets = ids(ModuleKind::RuleSet);
    let share = length.commands.div_ceil(sets.len());
    let tallies: Vec<_> = std::thread::scope(|scope| {
        let start = |(stream, rules)| scope.spawn(move || rule_set(Player::new(stream, rules), rules, length, share));
        let threads: Vec<_> = (0..).zip(sets.iter().map(String::as_str)).map(start).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let commands: usize = tallies.iter().map(|tally| tally.commands).sum();
    let failures: Vec<_> = tallies.iter().flat_map(|tally| &tally.failures).map(String::as_str).collect();
    println!("{commands} commands in all");
    assert!(failures.is_empty(), "{} campaigns failed:\n{}", failures.len(), failures.join("\n"));
    assert!(commands >= length.commands);
    for (rules, tally) in sets.iter().zip(tallies) {
        assert!(tally.actions.len() >= 10, "{rules} was hardly played: {:?}", tally.actions);
    }
}

/// Plays each mix once, and goes round them again until `share` commands are played.
fn rule_set(mut player: Player, rules: &str, length: &Length, share: usize) -> Tally {
    let mut tally = Tally::default();
    let mut mixes = mixes(&mut player, rules, length);
    mixes.retain(|setup| campaign(&mut player, setup, length.per_campaign, &mut tally));
    tally.mixes = mixes.len();
    for setup in mixes.iter().cycle() {
        if tally.commands >= share {
            break;
        }
        campaign(&mut player, setup, length.per_campaign, &mut tally);
    }
    let Tally { mixes, commands, accepted, actions, .. } = &tally;
    println!("{rules}: {commands} commands, {accepted} accepted, of {} kinds; mixes: {mixes}", actions.len());
    tally
}

/// The rule set as it comes, and with modules switched from how they come: each alone, each pair, and many at random.
/// So any two modules meet in all four ways, wherever that loads.
fn mixes(player: &mut Player, rules: &str, length: &Length) -> Vec<Setup> {
    let rulebook = Rulebook::built_in();
    let compile = |setup: &Setup| bivouac_rules::compile(setup, &rulebook).ok();
    let loaded = compile(&Setup::of(rules)).unwrap().outline.modules;
    let switch = |modules: Vec<&String>| {
        let (without, with) = modules.into_iter().cloned().partition(|id| loaded.iter().any(|on| on.id == *id));
        Setup { with, without, ..Setup::of(rules) }
    };
    let all = ids(ModuleKind::Module);
    let alone: Vec<_> = all.iter().filter(|id| compile(&switch(vec![id])).is_some()).collect();
    let mut mixes = vec![Vec::new()];
    mixes.extend(alone.iter().map(|id| vec![*id]));
    if length.every_pair {
        mixes
            .extend(all.iter().flat_map(|one| all.iter().filter(move |two| one < *two).map(move |two| vec![one, two])));
    }
    mixes.extend((0..length.samples).map(|_| alone.iter().copied().filter(|_| player.one_in(3)).collect()));
    BTreeSet::from_iter(mixes).into_iter().map(switch).collect()
}

/// Whether the mix loads. A campaign ends at its first failure, and is kept to be looked into.
fn campaign(player: &mut Player, setup: &Setup, commands: usize, tally: &mut Tally) -> bool {
    let mut game = match Campaign::in_memory(&Start { seed: Some(player.seed()), ..Start::of(setup.clone()) }) {
        Err(Error::Rules(_)) => return false,
        other => other.unwrap(),
    };
    let (mut now, mut last) = (game.snapshot().unwrap(), Request::new(Command::New));
    let played = catch_unwind(AssertUnwindSafe(|| {
        for _ in 0..commands {
            last = player.request(&game, &now);
            if let Some(after) = step(player, &mut game, &now, &mut last, tally) {
                now = after;
            }
        }
        game.assert_adds_up();
    }));
    if played.is_err() {
        let name = format!("random-play-{}-{}.bivouac", setup.rules, tally.failures.len());
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::remove_file(&kept).ok();
        game.backup(&kept).unwrap();
        let line = words::join(&words::spell(&now.rules.outline, &last.command));
        let failure = format!("{}: `{line}`, forced: {}, answered {:?}", kept.display(), last.force, last.given);
        // Told at once too, under the panic's own message.
        println!("{failure}");
        tally.failures.push(failure);
    }
    true
}

/// Plays one command and checks what came of it. Returns the campaign afterwards, unless it was refused.
fn step(
    player: &mut Player,
    game: &mut Campaign,
    before: &Snapshot,
    request: &mut Request,
    tally: &mut Tally,
) -> Option<Snapshot> {
    let same = |one: &Snapshot, other: &Snapshot| one.state == other.state && one.terms == other.terms;
    tally.commands += 1;
    let result = loop {
        match game.write(request) {
            Err(Error::Question { question, .. }) => request.given.push(Given::to(&question, player.answer(&question))),
            result => break result,
        }
    };
    let receipt = match result {
        Ok(receipt) => receipt,
        Err(error @ (Error::Fault(_) | Error::File(_))) => panic!("{error}"),
        Err(_) => {
            assert_eq!(game.revision(), Ok(before.revision), "a refusal was saved");
            // What this misses shows when the journal is added up.
            assert!(!player.one_in(8) || same(before, &game.snapshot().unwrap()), "a refusal changed something");
            return None;
        }
    };
    tally.accepted += 1;
    let after = receipt.after;
    if !same(before, &after) {
        assert_within_bounds(&after);
    }
    if let Command::Act(calls) = &request.command {
        tally.actions.insert(calls[0].action.clone());
        let again = words::parse(&before.rules.outline, &receipt.entry.words).unwrap();
        assert_eq!(again.command, request.command, "its words mean something else");
    }
    if receipt.did == Did::Played && player.one_in(16) {
        let mut turn = |command| game.write(&Request::new(command)).unwrap().after;
        assert!(same(&turn(Command::Undo), before), "undo left something");
        let redone = turn(Command::Redo);
        assert!(same(&redone, &after), "redo missed something");
        return Some(redone);
    }
    Some(after)
}

fn assert_within_bounds(now: &Snapshot) {
    let status = bivouac_engine::status(&now.rules, &now.state).unwrap();
    for shown in status.characters.iter().flat_map(|sheet| &sheet.shown) {
        assert!(shown.meter.is_none_or(|(part, whole)| (0..=whole).contains(&part)), "{shown:?}");
    }
    let fitted = bivouac_engine::adopt(&now.rules, &now.state, &mut |_: &Question| None);
    assert_eq!(
        fitted.map(|outcome| now.state.changes_to(&outcome.state)),
        Ok(vec![]),
        "something is out of its bounds"
    );
}

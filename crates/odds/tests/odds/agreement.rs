//! Exact odds against playing every face through the engine, and samples against exact odds.

use std::collections::BTreeMap;

use bivouac_campaign::{Command, Snapshot};
use bivouac_dice::{Fraction, approximate};
use bivouac_engine::{Answer, Asks, Question, State, Stop};
use bivouac_odds::{Effort, Forecast, Times};

use crate::{chances, forecast, request, table};

/// Every state that a command can lead to, with its chance. `choices` are given in turn, and then the defaults.
fn brute_force(now: &Snapshot, line: &str, choices: &[&str]) -> Vec<(State, Fraction)> {
    let Command::Act(calls) = request(now, line).command else { panic!("{line} is no action") };
    let (mut endings, mut pending) = (Vec::new(), vec![(Vec::<u32>::new(), Fraction::ONE)]);
    while let Some((faces, chance)) = pending.pop() {
        let (mut left, mut choices) = (&faces[..], choices.iter());
        let mut answers = |question: &Question| match &question.asks {
            Asks::Roll(roll) => left.split_off(..roll.count as usize).map(|faces| Answer::Faces(faces.to_vec())),
            Asks::Choice { default, .. } => Some(Answer::Choice(choices.next().map_or(default.clone(), |&c| c.into()))),
        };
        match bivouac_engine::run(&now.rules, &now.state, &calls[0], &mut answers) {
            Ok(outcome) => endings.push((outcome.state, chance)),
            Err(Stop::Question { question, .. }) => {
                let Asks::Roll(roll) = question.asks else { unreachable!() };
                let share = chance / Fraction::from(roll.sides);
                pending.extend((1..=roll.sides).map(|face| ([&faces[..], &[face]].concat(), share.clone())));
            }
            Err(Stop::Refused { .. }) => {}
            Err(stop) => panic!("{line}: {stop}"),
        }
    }
    endings
}

fn agree(new: &str, before: &[&str], line: &str, choices: &[&str]) {
    agree_at(&table(new, before), line, choices);
}

/// Compares every key that a sheet lists, for everyone.
pub fn agree_at(now: &Snapshot, line: &str, choices: &[&str]) {
    let (mut expected, endings) = (BTreeMap::<_, BTreeMap<_, Fraction>>::new(), brute_force(now, line, choices));
    assert!(endings.len() > 1, "{line} rolls nothing");
    for (state, chance) in endings {
        let status = bivouac_engine::status(&now.rules, &state).unwrap();
        for sheet in status.characters.into_iter().chain([status.party]) {
            for (key, value) in sheet.keys {
                *expected.entry((sheet.name.clone(), key)).or_default().entry(value).or_default() += &chance;
            }
        }
    }
    let mut forecast = forecast(now, line, Times::ONCE).unwrap();
    for ((who, key), expected) in expected {
        assert_eq!(chances(&mut forecast, &who, &key), expected, "{who}'s {key} after {line}");
    }
    assert_eq!(forecast.sample, None, "{line}");
}

#[test]
fn hit_dice() {
    agree("srd-2014", &["damage Tom 13", "damage Ana 3"], "rest short --spend Tom=2 --spend Ana=1", &[]);
    agree("srd-2024", &["damage Tom 16"], "rest short --spend auto", &[]);
    agree("fearful-rest", &["damage Tom 20"], "rest short --spend Tom=2d6", &[]);
}

#[test]
fn choices_that_were_answered() {
    agree("srd-2014", &["damage Tom 12"], "rest short --answer Tom:spend=d6,d8", &["d6", "d8"]);
}

#[test]
fn saves_and_what_follows_from_them() {
    agree("srd-2014", &["damage Tom 40", "set Tom death-successes=2 death-failures=1"], "death-save Tom", &[]);
    agree("srd-2014", &[], "march 9h", &[]);
    agree("reluria", &["report Tom died"], "resurrect Tom --helper Ana=religion/13", &[]);
}

#[test]
fn injuries() {
    agree("adventurers-fatigue", &[], "damage Tom 12 --crit --type slashing", &[]);
}

#[test]
fn encounters() {
    agree("realm-of-strife", &[], "rest half --site basic-camp --danger 30", &[]);
}

#[test]
fn a_sample_lies_within_its_margins_of_the_exact_odds() {
    let now = table("srd-2014", &["damage Ana 25", "damage Tom 40"]);
    let up = table("srd-2014", &["damage Ana 25"]);
    for (now, line, times, who, key) in [
        (&now, "death-save Tom", Times::UntilRefused, "Tom", "state"),
        (&up, "rest short --spend 3", Times::ONCE, "Ana", "hp"),
    ] {
        let exact = chances(&mut forecast(now, line, times).unwrap(), who, key);
        let effort = Effort { exact: 0, sampling: u64::MAX, runs: 1_500, ..Effort::PATIENT };
        let sampled = Forecast::of(now, &request(now, line), times, effort).unwrap().spread(who, key).unwrap();
        assert_eq!(sampled.sample.map(|sample| sample.rolls), Some(1_500));
        assert_eq!(sampled.outcomes().len(), exact.len());
        for (value, chance) in sampled.outcomes() {
            let miss = (approximate(&chance) - approximate(&exact[&value])).abs();
            assert!(miss <= 1.5 * sampled.margin(&chance).unwrap(), "{line}: {value} is off by {miss}");
        }
    }
}

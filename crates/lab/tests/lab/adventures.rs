//! Reading adventures, and playing those that ship.

use bivouac_lab::adventure::SHIPPED;
use bivouac_lab::{Adventure, Party};

use crate::{complaint, day, only, read, results, story, study};

#[test]
fn every_shipped_adventure_plays_under_every_rule_set_and_its_journals_are_its_runs() {
    for ((id, _), (days, level)) in SHIPPED.into_iter().zip([(3, 1), (14, 5), (10, 20), (100, 11)]) {
        let mut study = study(Adventure::shipped(id).unwrap(), "all", 1);
        (study.party, study.journals) = (Party::ReadyMade(level), true);
        let results = results(&study);
        assert!(results.len() >= 7);
        for result in results {
            assert_eq!(result.series("hp").unwrap().days.len(), days + 1, "{id}");
            let told = result.worst.unwrap().totals.into_iter().map(|(name, total)| (name, total as f64));
            assert_eq!(result.mean, told.collect(), "{id} under {}", result.rules);
        }
    }
}

#[test]
fn a_fault_is_told_with_its_line_and_its_remedy() {
    let faults = [
        ("{ figth = 'hard' }", "did you mean `fight`?"),
        ("{ fight = 'hrad' }", "did you mean `hard`?"),
        ("{ fight = 'hard', chanse = 5 }", "did you mean `chance`?"),
        ("{ fight = 'hard', type = 'fier' }", "did you mean `fire`?"),
        ("{ fight = 'hard', chance = 101 }", "from 0 to 100"),
        ("{ fight = { rounds = 3, attacks = 2, to-hit = 5 } }", "`damage` is missing"),
        ("{ fight = { rounds = 1000000, attacks = 2, to-hit = 5, damage = 3 } }", "from 0 to 1000"),
        ("{ fight = { rounds = 3, attacks = 2, to-hit = 5, damage = '2x6' } }", "is not dice"),
        ("{ fight = 'hard', travel = '1h' }", "make it two"),
        ("{ travel = 8 }", "write it like 45m"),
        ("{ travel = '900d' }", "30 days at most"),
        ("{ camp = 'wild' }", "did you mean `wilds`?"),
        ("{ rest = 'lnog' }", "did you mean `long`?"),
        ("{ rest = 'long', spned = 2 }", "did you mean `spend`?"),
        ("{ rest = 'long', at = 'dusk' }", "write it like 06:00"),
        ("{ hazard = 'easy', save = 'luck' }", "choose from strength"),
        ("'fight'", "must be a table"),
        ("{ fight = hard }", "quotes"),
    ];
    for (step, remedy) in faults {
        let told = match read(&format!("[[days]]\nsteps = [\n{step},\n]")) {
            Ok(adventure) => complaint(&study(adventure, "srd-2014", 1)),
            Err(error) => error.to_string(),
        };
        assert!(told.contains("ours.toml:3:") && told.contains(remedy), "{step}: {told}");
    }
    for (text, remedy) in [("", "has no days"), ("[[days]]\nrepeat = 3650\nsteps = [{ downtime = 2 }]", "3,650 days")] {
        assert!(read(text).unwrap_err().to_string().contains(remedy));
    }
}

#[test]
fn tactics_are_checked_but_may_be_meant_for_other_rules() {
    let with = |tactics| study(read(&format!("[tactics]\n{tactics}\n[[days]]\nsteps = []")).unwrap(), "srd-2014", 1);
    assert!(complaint(&with("heal-belwo = 5")).contains("did you mean `heal-below`?"));
    assert!(complaint(&with("heal-below = 500")).contains("ours.toml:2:"));
    assert!(complaint(&with("like = 'timid'")).contains("choose from"));
    let options = with("like = 'bold'\nrally-up-to = 1\nheal-below = 7").options().unwrap().concat();
    let value = |name: &str| &options.iter().find(|option| option.name == name).unwrap().value;
    assert_eq!([value("tactic-heal-below"), value("tactic-lay-up-days")], ["7", "0"]);
}

#[test]
fn steps_may_be_spelt_loosely() {
    let neat =
        day("{ fight = { rounds = 3, attacks = 2, to-hit = 5, damage = '2d6' } }, { rest = 'long', at = '22:00' }");
    let loose = "name\u{a0}= 'x'\ntactics = 'None'\n[[days]]\n[[days.steps]]\n\
        Fight = { rounds = '3', attacks = 2.0, to_hit = '+5', damage = '2D6' }\n[[days.steps]]\nrest = 'Long'\nat = 22:00:00";
    assert_eq!(only(&study(neat, "srd-2014", 20)), only(&study(read(loose).unwrap(), "srd-2014", 20)));
}

#[test]
fn what_other_rules_have_is_left_out_and_said() {
    let result = only(&study(day("{ rest = 'short', spend = 2 }"), "realm-of-strife", 1));
    assert!(result.assumed.iter().any(|line| line.contains("quick rest")), "{:?}", result.assumed);
    assert!(result.assumed.iter().any(|line| line.contains("no `spend`")));
}

#[test]
fn a_refused_rest_is_skipped_with_all_that_it_had_done() {
    let steps = "{ rest = 'long' }, { rest = 'long', at = '20:00' }, { travel = '1h' }, { rest = 'short' }";
    assert_eq!(only(&study(day(steps), "srd-2014", 40)).mean["refused"], 1.0);
    let told = story(study(day(steps), "srd-2014", 1));
    assert!(told.contains("Skipped, since") && told.contains("The short rest ends on day 1, 18:00"), "{told}");
}

#[test]
fn the_examples_in_the_manual_play() {
    let mut examples = include_str!("../../../../docs/lab.md").split("```toml\n").skip(1);
    let mut next = || examples.next().unwrap().split("```").next().unwrap();
    let mut study = study(read(next()).unwrap(), "dread", 2);
    study.rulebook.add("dread".into(), crate::source("dread.toml", next())).unwrap();
    assert!(crate::last(&only(&study), "dread") > 0.0);
}

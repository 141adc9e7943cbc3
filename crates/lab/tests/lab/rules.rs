//! A table's own rules, and every module.

use bivouac_lab::{Adventure, Study};
use bivouac_rulebook::Rulebook;
use bivouac_rules::{ModuleKind, Setup};

use crate::{complaint, day, last, only, ours, read, source, story, study};

fn under(text: &str, adventure: Adventure) -> Study {
    let mut study = study(adventure, "house", 10);
    study.rulebook.add("house".into(), source("house.toml", &format!("format = 1\nid = 'house'\n{text}"))).unwrap();
    study
}

fn trek() -> Adventure {
    Adventure::shipped("trek").unwrap()
}

#[test]
fn every_module_can_be_simulated() {
    let rulebook = Rulebook::built_in();
    for module in rulebook.headers().into_iter().filter(|header| header.kind == ModuleKind::Module) {
        let fits = |rules: &&str| {
            bivouac_rules::compile(&Setup { with: vec![module.id.clone()], ..Setup::of(rules) }, &rulebook).is_ok()
        };
        let rules = ["srd-2014", "adventurers-fatigue"].into_iter().find(fits).unwrap();
        let result = only(&study(trek(), &format!("{rules}+{}", module.id), 2));
        assert!(result.mean["days"] >= 3.0 && result.mean["rounds"] > 0.0, "{}", module.id);
    }
}

#[test]
fn rules_with_only_hit_points_play_and_those_without_say_why_not() {
    let result = only(&under("uses = ['hit-points']", trek()));
    assert!(result.mean["downs"] > 1.0 && result.series.len() == 1);
    assert!(complaint(&under("[stat.stress]", trek())).contains("hit points"));
}

#[test]
fn places_are_inherited_and_can_be_changed() {
    let inn = || day("{ camp = 'inn' }, { wait = '1h' }");
    assert_eq!(last(&only(&under("extends = 'adventurers-fatigue'", inn())), "fatigue"), 1.0);
    let squalid = "extends = 'adventurers-fatigue'\n[whereabouts.inn]\nquality = 'squalid'\nmeal = 'average'";
    assert_eq!(last(&only(&under(squalid, inn())), "fatigue"), 4.0);
    let own_word = day("{ camp = 'inn', quality = 'very-comfortable' }, { wait = '1h' }");
    assert_eq!(last(&only(&under("extends = 'adventurers-fatigue'", own_word)), "fatigue"), 0.0);
}

#[test]
fn a_house_rule_is_blamed_and_can_add_its_own_figures() {
    let rules = r#"extends = "srd-2014"
        [rule.dread]
        title = "Dread"
        text = "Each dawn tires."
        [stat.dread]
        [input.dungeon]
        for = "any-rest"
        type = "yes-no"
        [[on.dawn-breaks]]
        rule = "dread"
        do = '''
        each character
            dread += 1
            gain-exhaustion(1, "dread")
        '''
        [lab-gauge.dread]
        with = "lab"
        reading = "max(dread for character)"
        [lab-tally.dread]
        with = "lab"
        total = "sum(dread for character)"
    "#;
    let result = only(&under(rules, day("{ wait = '2d' }")));
    assert_eq!((result.harm[0].title.as_str(), result.harm[0].exhaustion), ("Dread", 8.0));
    assert_eq!([last(&result, "dread"), result.mean["dread"]], [2.0, 8.0]);
}

#[test]
fn a_night_that_the_rules_forbid_falls_back_on_a_short_rest() {
    let rules = "extends = 'srd-2014'\n[[before.rest]]\nwhen = 'kind.long'\ndo = 'refuse \"no sleep here\"'";
    let told = story(under(rules, read("[[days]]\nsteps = [{ camp = 'wilds' }]").unwrap()));
    assert!(told.contains("Skipped, since no sleep here") && told.contains("short rest of 1h"), "{told}");
}

#[test]
fn a_party_is_carried_over_to_other_rules_as_it_stands() {
    let lines = ["add Tom --max-hp 38", "add Ana --max-hp 30", "add Bo --max-hp 9", "damage Tom 17", "away Bo"];
    let mut study = ours(trek(), "realm-of-strife", &lines, 2);
    study.compare(&["srd-2014".to_owned()]);
    let result = only(&study);
    assert_eq!(result.series("hp").unwrap().days[0].mean, 75.0);
    assert!(result.assumed.iter().any(|line| line.contains("Tom has no hit dice on the sheet, and is given 5d8")));
    assert!(complaint(&ours(trek(), "realm-of-strife", &["add Bo --max-hp 9", "away Bo"], 1)).contains("nobody"));
}

#[test]
fn a_rule_that_stops_a_run_is_heard_in_full() {
    let rules = "extends = 'srd-2014'\n[[on.blow]]\ndo = 'reject \"{name} is out of the game\"'";
    let told = complaint(&under(rules, day("{ hazard = { damage = '1d4' }, dc = 99 }")));
    assert_eq!(told, "Fighter is out of the game");
}

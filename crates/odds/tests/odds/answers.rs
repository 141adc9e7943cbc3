//! Odds that can be worked out by hand.

use bivouac_campaign::{Campaign, Error, Start};
use bivouac_dice::{Fraction, Notation};
use bivouac_odds::{Effort, Forecast, Times, percent};
use bivouac_rules::{Setup, Source};

use crate::{chances, forecast, request, table, told};

#[test]
fn a_ritual_counts_the_dice_that_are_known() {
    let now = table("reluria", &["report Tom died"]);
    let ritual =
        |more: &str| told(&now, &format!("resurrect Tom --helper Ana=religion/13 {more}"), Times::ONCE, "state");
    // Ana succeeds on 12 faces. The DC is then 7, and otherwise 11.
    assert_eq!(ritual(""), "dead 19/50, up 31/50");
    assert_eq!(ritual("--roll Ana:contribution=pass"), "dead 3/10, up 7/10");
    assert_eq!(ritual("--roll contribution=8"), "dead 1/2, up 1/2");
    assert_eq!(ritual("--roll ritual=9"), "dead 2/5, up 3/5");
}

#[test]
fn death_saves_to_the_end() {
    let now = table("srd-2014", &["damage Tom 40"]);
    let ends = "dead 3239/8000, stable 331/800, up 1451/8000";
    assert_eq!(told(&now, "death-save Tom", Times::UntilRefused, "state"), ends);
    assert_eq!(told(&now, "death-save Tom", Times::AtMost(9), "state"), ends);
    assert_eq!(told(&now, "death-save Tom", Times::AtMost(2), "state"), "dead 17/400, dying 43/50, up 39/400");
    assert_eq!(told(&now, "death-save Tom --roll death-save=1,5", Times::UntilRefused, "state"), "dead 1");
}

#[test]
fn one_known_face_of_two_leaves_the_other_open() {
    let now = table("srd-2014", &["exhaust Tom 3", "damage Tom 40"]);
    assert_eq!(told(&now, "death-save Tom --roll death-save=20", Times::ONCE, "state"), "dying 19/20, up 1/20");
    assert_eq!(told(&now, "death-save Tom", Times::ONCE, "state"), "dying 399/400, up 1/400");
}

#[test]
fn twenty_hit_dice_are_exact_since_equal_worlds_merge() {
    let now = table("srd-2014", &["edit Tom --max-hp 200 --hit-dice 20d6", "damage Tom 199"]);
    let sum = Notation::parse("20d6+41").unwrap().exact().unwrap();
    let mut forecast = forecast(&now, "rest short --spend Tom=20", Times::ONCE).unwrap();
    assert_eq!(forecast.sample, None);
    assert_eq!(
        chances(&mut forecast, "Tom", "hp"),
        sum.outcomes().map(|(hp, chance)| (hp.to_string(), chance)).collect()
    );
}

#[test]
fn a_row_with_no_last_time_is_sampled_and_an_endless_one_is_bad_input() {
    let now = table("reluria --set failure-is-final=no", &["report Tom died"]);
    let effort = Effort { runs: 200, ..Effort::GLANCE };
    let mut tries = Forecast::of(&now, &request(&now, "resurrect Tom"), Times::UntilRefused, effort).unwrap();
    assert!(tries.sample.is_some());
    assert_eq!(chances(&mut tries, "Tom", "state"), [("up".to_owned(), Fraction::ONE)].into());
    let endless = forecast(&now, "heal Ana 1", Times::UntilRefused).err().unwrap();
    assert!(matches!(&endless, Error::BadInput(why) if why.contains("--times")), "{endless}");
}

#[test]
fn what_cannot_be_played_says_why() {
    let now = table("srd-2014", &["damage Ana 9"]);
    let failure =
        |line| forecast(&now, line, Times::ONCE).err().map(|error| (error.status(), error.to_string())).unwrap();
    assert_eq!(failure("death-save Tom"), (1, "Tom is up, and only the dying make death saves".to_owned()));
    for line in ["undo", "damage Nobody 3", "rest short --spend 1 --roll hit-die=7", "rest short --answer spend=d20"] {
        assert_eq!(failure(line).0, 2, "{line}");
    }
    let unused = forecast(&now, "heal Ana 1 --roll save=3", Times::ONCE).unwrap();
    assert_eq!(unused.notes[0].text, "Left over and not used, of `save`: 3");
}

#[test]
fn a_choice_left_to_its_default_is_said() {
    let now = table("srd-2014", &["damage Tom,Ana 9"]);
    let notes =
        |line| Vec::from_iter(forecast(&now, line, Times::ONCE).unwrap().notes.into_iter().map(|note| note.text));
    let [note] = &notes("rest short")[..] else { panic!() };
    assert!(note.starts_with("Tom was not asked") && note.contains("--spend"), "{note}");
    assert_eq!(notes("rest short --spend 1"), [""; 0]);
}

#[test]
fn a_direct_edit_has_odds_too() {
    let now = table("srd-2014", &[]);
    assert_eq!(told(&now, "set Tom hp=99 exhaustion=4", Times::ONCE, "hp"), "20 1");
}

#[test]
fn a_refusal_after_a_roll_is_an_outcome_and_made_texts_are_told_apart() {
    let text = r#"
        format = 1
        id = "locks"
        name = "Locks"
        extends = "srd-2014"
        [roll.pick]
        [party.found]
        type = "text"
        [action.pick]
        do = '''
        let first = roll(pick, 1d4)
        if first == 1: forbid "the pick snaps on a {first}"
        found = "coins {floor(first / 2)}"
        if roll(pick, 1d2) == 2 and first == 4: found = "gem"
        '''
    "#;
    let mut start = Start::of(Setup::of("locks"));
    start.rulebook.add("locks".into(), Source { name: "locks.toml".into(), text: text.into() }).unwrap();
    let now = Campaign::in_memory(&start).unwrap().snapshot().unwrap();
    let eighths = |some: u8| Fraction::from(some) / Fraction::from(8);
    let mut picked = forecast(&now, "pick", Times::ONCE).unwrap();
    assert_eq!(picked.refusals, [("the pick snaps on a 1".to_owned(), eighths(2))]);
    let found = [("coins 1", 4), ("coins 2", 1), ("gem", 1)].map(|(text, ways)| (text.to_owned(), eighths(ways)));
    assert_eq!(chances(&mut picked, "party", "found"), found.into());
    assert_eq!(forecast(&now, "pick --force", Times::ONCE).unwrap().refusals, []);
}

#[test]
fn a_glance_names_what_is_open_once() {
    let now = table("reluria", &["report Tom died"]);
    let open = forecast(&now, "resurrect Tom", Times::ONCE).unwrap().open().unwrap();
    assert_eq!(
        open.iter().map(|open| (&*open.who, open.label.to_lowercase())).collect::<Vec<_>>(),
        [("Tom", "state".into())]
    );
}

#[test]
fn only_certainty_is_a_hundred_percent() {
    let of = |ways: u32| percent(&(Fraction::from(ways) / Fraction::from(100_000)), 2);
    assert_eq!([0, 1, 69_125, 99_999, 100_000].map(of), ["0%", "<0.01%", "69.13%", ">99.99%", "100%"]);
}

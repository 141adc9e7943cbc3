use bivouac_campaign::{Error, Given, Request};
use bivouac_engine::{Answer, Asks};

use crate::{ANA, TOM, Table, campaign, said};

#[test]
fn named_faces_go_first_and_leftovers_get_a_note() {
    let mut game = campaign("srd-2014", &[TOM, ANA, "damage Tom,Ana 20"]);
    let receipt = game.play("rest short --spend 1 --roll HIT-DIE=1,2,3 --roll ana:hit-die=6").unwrap();
    assert_eq!([game.get("Tom", "hp"), game.get("Ana", "hp")], ["23", "16"]);
    assert!(said(&receipt).contains("not used, of `hit-die`: 2, 3"));
}

#[test]
fn bad_faces_and_names_are_bad_input() {
    let mut game = campaign("srd-2014", &[TOM, "damage Tom 20"]);
    let rolls = [
        "hit-die=9",
        "hit-die=0",
        "hit-die=",
        "hit-die",
        "hitdie=1",
        "Tim:hit-die=1",
        "hit-die=pass",
        "hit-die=99999999999",
    ];
    for roll in rolls {
        game.fails(2, &format!("rest short --spend 1 --roll {roll}"));
    }
}

#[test]
fn a_flag_with_something_left_out_is_bad_input() {
    let mut game = campaign("realm-of-strife", &["add Ana --max-hp 9"]);
    for flag in ["--roll Ana:encounter=", "--answer Ana:wake=", "--answer =yes", "--answer wake=yes,"] {
        assert!(game.fails(2, &format!("rest full {flag}")).contains("left out"));
    }
}

#[test]
fn an_unaided_request_rolls_the_real_dice_that_it_was_not_given() {
    let mut game = campaign("srd-2014 --set dice=table", &[TOM, "damage Tom 39"]);
    let request = game.request("rest short --spend 3 --roll hit-die=8").unwrap();
    let answers = game.write(&Request { unaided: true, ask: true, ..request }).unwrap().entry.answers;
    assert_eq!((answers.len(), &answers[0].answer), (3, &Some(Answer::Faces(vec![8]))));
}

#[test]
fn bare_faces_go_to_the_next_rolls_after_the_named_ones() {
    let mut game = campaign("srd-2014 --set dice=table", &[TOM, "damage Tom 39"]);
    let receipt = game.play("rest short --spend 2 --roll 4,6 --roll hit-die=1").unwrap();
    assert_eq!(game.get("Tom", "hp"), "10");
    assert!(said(&receipt).contains("not used, of dice: 6"));
}

#[test]
fn a_choice_that_nobody_was_asked_is_told() {
    let grok = "add Grok --max-hp 9 --hit-dice 1d12 --trait relentless-endurance";
    let told = |line| said(&campaign("srd-2014", &[grok]).play(line).unwrap());
    assert!(told("damage Grok 10").contains("so the answer is no: --relentless gives another"));
    assert!(!told("damage Grok 10 --relentless").contains("not asked"));
}

#[test]
fn a_check_takes_a_total_or_a_verdict() {
    let mut game = campaign("srd-2014 --set dice=table", &[TOM]);
    for (roll, level) in [("pass", "0"), ("total:14", "1"), ("total:15", "1"), ("fail", "2")] {
        game.all(&[&format!("exhaust Tom --dc 15 --roll save={roll}")]);
        assert_eq!(game.get("Tom", "exhaustion"), level);
    }
}

#[test]
fn a_missing_real_roll_is_a_refusal_that_names_it() {
    let mut game = campaign("srd-2014 --set dice=table", &[TOM]);
    assert!(game.fails(1, "save Tom con --dc 10").contains("--roll Tom:save=FACE"));
    assert!(game.fails(1, "save Tom con --dc 10 --advantage --roll save=4").contains("2d20"));
}

#[test]
fn questions_come_one_at_a_time_and_generated_dice_stay_the_same() {
    let mut game = campaign("srd-2014 --set dice=table", &[TOM, "damage Tom 39"]);
    let mut request = Request { ask: true, ..game.request("rest short --spend 3").unwrap() };
    let (mut told, mut replies) = (Vec::new(), [None, Some(Answer::Faces(vec![7])), None].into_iter());
    let receipt = loop {
        match game.write(&request) {
            Err(Error::Question { question, so_far }) => {
                assert!(so_far.starts_with(&told) && matches!(question.asks, Asks::Roll(_)));
                told = so_far;
                request.given.push(Given::to(&question, replies.next().unwrap()));
            }
            result => break result.unwrap(),
        }
    };
    assert!(!told.is_empty() && told.iter().all(|note| receipt.notes.contains(note)));
    assert_eq!((receipt.entry.answers.len(), &receipt.entry.answers[1]), (3, &request.given[1]));
}

#[test]
fn a_choice_takes_its_default_unless_it_is_answered() {
    let mut game = campaign("rally", &[TOM, "rally start"]);
    let Err(Error::Question { question, .. }) =
        game.write(&Request { ask: true, ..game.request("advance 25h").unwrap() })
    else {
        panic!("the party is asked at the mark");
    };
    game.fails(2, &format!("advance 25h --answer {}=maybe", question.name));
    game.all(&[&format!("advance 25h --answer {}=YES", question.name)]);
    assert_eq!(game.get("party", "rally-days"), "2");
    game.all(&["advance 25h"]);
    assert_eq!(game.get("party", "rally-days"), "0");
}

#[test]
fn one_characters_dice_do_not_depend_on_anothers() {
    let of_ana = |line: &str| {
        let answers = campaign("srd-2014", &[TOM, ANA, "damage Tom,Ana 29"]).play(line).unwrap().entry.answers;
        Vec::from_iter(answers.into_iter().filter(|given| given.who == "Ana"))
    };
    assert_eq!(of_ana("rest short --spend 3").len(), 3);
    assert_eq!(of_ana("rest short --spend 3"), of_ana("rest short --spend 3 --spend Tom=1"));
}

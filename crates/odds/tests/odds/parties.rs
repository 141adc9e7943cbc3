//! Commands in which several characters roll, whether or not their dice bear on each other.

use bivouac_dice::{Fraction, Notation};
use bivouac_odds::{Effort, Forecast, Times};

use crate::agreement::agree_at;
use crate::{chances, forecast, house_table, request, table};

/// Rules whose command `play` has these statements.
fn game(statements: &str) -> String {
    format!(
        r#"
        [roll.die]
        [stat.score]
        [party.pot]
        [party.carried]
        scratch = true
        [list.finds]
        item = "find"
        fields = "name: text, worth: number"
        [list.shelf]
        item = "jar"
        party = true
        fields = "worth: number"
        [stat.tale]
        type = "text"
        [value.wealth]
        label = "wealth"
        is = "sum(find.worth for find in finds)"
        [value.best]
        label = "best find"
        is = "first(find in finds by -find.worth)"
        [value.all-scores]
        label = "all scores"
        is = "sum(score for character) + sum(jar.worth for jar in shelf)"
        [action.play]
        do = '''{statements}'''
        "#
    )
}

#[test]
fn a_large_party_spends_all_of_its_dice_exactly() {
    let others = ["Cy", "Di", "Ed", "Flo"].map(|name| format!("add {name} --max-hp 99 --hit-dice 6d6"));
    let lines = [&others.each_ref().map(String::as_str)[..], &["damage Ana 29", "damage Cy,Di,Ed,Flo 90"]].concat();
    let now = table("srd-2014", &lines);
    let mut rest = forecast(&now, "rest short --spend 6", Times::ONCE).unwrap();
    let sum = Notation::parse("6d6+9").unwrap().exact().unwrap();
    for who in ["Cy", "Flo"] {
        assert_eq!(
            chances(&mut rest, who, "hp"),
            sum.outcomes().map(|(hp, chance)| (hp.to_string(), chance)).collect()
        );
    }
    assert_eq!(rest.sample, None);
}

#[test]
fn a_forced_march_tires_each_as_it_would_alone() {
    let others = ["Cy", "Di"].map(|name| format!("add {name} --max-hp 9 --hit-dice 1d6"));
    let (party, alone) = (table("srd-2014", &[&others[0], &others[1]]), table("srd-2014", &["away Tom"]));
    let [mut party, mut alone] = [&party, &alone].map(|now| forecast(now, "march 12h", Times::ONCE).unwrap());
    assert_eq!(chances(&mut party, "Ana", "exhaustion"), chances(&mut alone, "Ana", "exhaustion"));
    assert_eq!(party.sample, None);
}

#[test]
fn built_in_rules_agree_with_brute_force() {
    let bard = "add Bree --max-hp 20 --hit-dice 2d2 --trait song-of-rest";
    let small = "edit Ana --hit-dice 2d2";
    agree_at(&table("srd-2014", &[bard, small, "damage Ana,Bree 2"]), "rest short --spend 2", &[]);
    agree_at(
        &table("reluria", &[bard, small, "damage Ana,Bree 3", "set party kit-uses=1"]),
        "rest short --spend 2",
        &[],
    );
}

#[test]
fn dice_that_bear_on_others_agree_with_brute_force() {
    for statements in [
        // Each for themselves, twice round.
        "repeat 2: each character where score < 2: score += roll(die, 1d2)",
        // From a pot that runs out.
        "pot = 4\neach character\n  score = min(pot, roll(die, 1d3))\n  pot -= score",
        // By how the others did.
        "each character: score = roll(die, 1d3)\nlet top = max(score for character)\n\
         each character where score < top: score += roll(die, 1d2)",
        // By the last total, and by a scratch number, which both outlive a character's turn.
        "each character\n  let before = total\n  score = roll(die, 1d3) * 10 + before",
        "each character\n  score = roll(die, 1d3) * 10 + carried\n  carried = floor(score / 20)",
        // An alarm that nothing heeds, and one that is heeded later.
        "repeat 2: each character where roll(die, 1d2) == 1\n  score += 1\n  raise-alarm(name)",
        "each character where roll(die, 1d2) == 1: raise-alarm(name)\neach character: score = roll(die, 1d2)\n\
         each character where name == alarm: score += 5",
        // Lists that grow, shrink and are put into words.
        "each character\n  repeat roll(die, 1d3) - 1: add(finds, name = \"gem {total}\", worth = total)\n\
         each character\n  if roll(die, 1d2) == 1: remove first(find in finds)\n  add(finds, name = \"cup\", worth = 2)\n\
         each character: tale = \"{first(find in finds)}\"",
        "each character\n  if roll(die, 1d3) > 1: add(shelf, worth = total)\n  else: add(finds, name = \"cup\", worth = 1)",
        // A refusal that only some sums bring.
        "each character: score = roll(die, 1d3)\nif all-scores == 5: refuse \"a five\"",
    ] {
        agree_at(&house_table(&game(statements), &[]), "play", &[]);
    }
}

#[test]
fn a_refusal_is_put_into_words_while_others_are_aside() {
    let statements = "each character\n  score = roll(die, 1d2)\n  if name == \"Bree\" and score == 1\n    \
                      refuse \"{count(character where score > 0)} have rolled\"";
    let now = house_table(&game(statements), &[]);
    let half = Fraction::ONE / Fraction::from(2);
    assert_eq!(forecast(&now, "play", Times::ONCE).unwrap().refusals, [("3 have rolled".to_owned(), half)]);
}

#[test]
fn a_command_in_a_row_is_exact_for_each_of_them() {
    let now = house_table(&game("each character: score += roll(die, 1d2) - 1"), &[]);
    let mut thrice = forecast(&now, "play", Times::AtMost(3)).unwrap();
    let eighths = [("0", 1), ("1", 3), ("2", 3), ("3", 1)];
    let eighths = eighths.map(|(score, ways)| (score.to_owned(), Fraction::from(ways) / Fraction::from(8)));
    assert_eq!((chances(&mut thrice, "Ana", "score"), thrice.sample), (eighths.into(), None));
}

#[test]
fn a_key_that_needs_too_many_of_them_at_once_is_sampled() {
    let now = house_table(&game("each character: score = roll(die, 1d100)"), &[]);
    let effort = Effort { exact: 2_000_000, runs: 300, ..Effort::PATIENT };
    let mut played = Forecast::of(&now, &request(&now, "play"), Times::ONCE, effort).unwrap();
    assert_eq!(played.spread("Ana", "score").unwrap().sample, None);
    let all = played.spread("party", "all-scores").unwrap();
    let (mean, margin) = all.mean().unwrap();
    assert_eq!(all.sample.map(|sample| sample.rolls), Some(300));
    assert!((bivouac_dice::approximate(&mean) - 151.5).abs() < 1.5 * margin);
}

#[test]
fn a_typed_answer_picks_among_characters_who_have_rolled() {
    let play = "each character: score = roll(die, 1d2)\n\
                let winner = choose(winner, \"Who?\", character where score > 0)\nwinner.score += 10";
    let now = house_table(&game(play), &[]);
    for name in ["Tom", "Ana", "Bree"] {
        let mut odds = forecast(&now, &format!("play --answer winner={name}"), Times::ONCE).unwrap();
        assert_eq!(Vec::from_iter(chances(&mut odds, name, "score").into_keys()), ["11", "12"]);
        assert_eq!((odds.sample, odds.notes), (None, vec![]));
    }
}

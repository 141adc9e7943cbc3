use std::collections::BTreeMap;

use bivouac_dice::{Distribution, Fraction, Generator, Keep, Notation, Weight};

use crate::{exact, random, read};

/// Rolls every sequence of faces, turning them like an odometer.
fn brute_force(notation: &Notation) -> Vec<(i64, Fraction)> {
    let mut chances = BTreeMap::<i64, Fraction>::new();
    let mut dice: Vec<(u32, u32)> = Vec::new();
    loop {
        let mut used = 0;
        let total = notation.roll_with(|sides| {
            if used == dice.len() {
                dice.push((1, sides));
            }
            used += 1;
            dice[used - 1].0
        });
        let ways: u64 = dice.iter().map(|(_, sides)| u64::from(*sides)).product();
        *chances.entry(total).or_default() += Fraction::from_parts(1.into(), ways.into());
        while dice.pop_if(|(face, sides)| face == sides).is_some() {}
        match dice.last_mut() {
            Some((face, _)) => *face += 1,
            None => return chances.into_iter().collect(),
        }
    }
}

fn outcomes(text: &str) -> Vec<(i64, Fraction)> {
    exact(text).outcomes().collect()
}

#[test]
fn small_questions_agree_with_brute_force() {
    let mut generator = Generator::new(1, 0);
    let chosen = ["d20+d12", "d20-2d6", "6d4kh3", "6d4kl4", "0d6", "d1", "5d6rr2rr4kh2", "d%"].map(String::from);
    for text in chosen.into_iter().chain((0..400).map(|_| random::small(&mut generator))) {
        assert_eq!(outcomes(&text), brute_force(&read(&text)), "{text}");
    }
}

/// Adds dice one at a time, remembering the lowest two and the sum of the rest.
fn without_lowest_two(die: &Distribution, count: u32) -> Vec<(i64, Weight)> {
    let mut states = BTreeMap::from([((vec![], 0), Weight::ONE)]);
    for _ in 0..count {
        for ((lowest, sum), ways) in std::mem::take(&mut states) {
            for (value, die_ways) in die.weights() {
                let mut lowest = [lowest.as_slice(), &[*value]].concat();
                lowest.sort_unstable();
                let kept: i64 = lowest.drain(lowest.len().min(2)..).sum();
                *states.entry((lowest, sum + kept)).or_default() += &ways * die_ways;
            }
        }
    }
    let mut totals = BTreeMap::<i64, Weight>::new();
    for ((_, sum), ways) in states {
        *totals.entry(sum).or_default() += ways;
    }
    totals.into_iter().collect()
}

#[test]
fn large_pools_agree_with_adding_one_die_at_a_time() {
    for die in ["d4", "d5ro<3", "d6rr2rr3", "d6min2max5", "d1"] {
        for count in [12, 32] {
            let text = format!("{count}{die}dl2");
            assert_eq!(exact(&text).weights(), without_lowest_two(&exact(die), count), "{text}");
        }
    }
}

#[test]
fn one_question_asked_two_ways_has_one_answer() {
    for (a, b) in [
        ("60d20", "25d20+35d20"),
        ("40d6ro<=2min2", "15d6ro<3mi2+25d6ro1ro2min2"),
        ("30d8-30d8", "60d8-270"),
        ("40d6dh1", "273-40d6dl1"),
        ("d20adv", "2d20kh1"),
        ("d20dis", "2d20kl"),
        ("d6rr<=2", "d4+2"),
    ] {
        assert_eq!(outcomes(a), outcomes(b), "{a} and {b}");
    }
}

#[test]
fn known_odds_are_in_lowest_terms() {
    let sword = exact("2d6+3");
    let asked = [sword.within(10..=10), sword.at_least(13), sword.at_most(5), sword.mean(), sword.variance()];
    assert_eq!(asked.map(|odds| odds.to_string()), ["1/6", "1/6", "1/36", "10", "35/6"]);
    let beyond = [sword.at_least(i64::MIN), sword.at_least(16), sword.at_most(4), sword.at_least(i64::MAX)];
    assert_eq!(beyond.map(|odds| odds.to_string()), ["1", "0", "0", "0"]);
    assert_eq!(exact("4d6kh3").mean().to_string(), "15869/1296");
    assert_eq!(exact("2d6ro<=2").mean().to_string(), "25/3");
    assert_eq!(exact("d4-5").mean().to_string(), "-5/2");
}

#[test]
fn plain_dice_need_no_notation() {
    for (keep, text) in
        [(Keep::All, "3d8"), (Keep::Highest(1), "3d8kh"), (Keep::Lowest(1), "3d8kl"), (Keep::Lowest(9), "3d8")]
    {
        let dice = Distribution::of_dice(3, 8, keep).unwrap();
        assert_eq!(dice.weights(), exact(text).weights());
        assert_eq!(*dice.total_weight(), Weight::from(512_u32));
    }
    assert_eq!(Distribution::of_dice(0, 6, Keep::Highest(1)).unwrap().weights(), [(0, Weight::ONE)]);
    assert!(Distribution::of_dice(1, 0, Keep::All).is_none());
    assert!(Distribution::of_dice(u32::MAX, u32::MAX, Keep::All).is_none());
}

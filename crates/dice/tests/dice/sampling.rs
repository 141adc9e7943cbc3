use bivouac_dice::{Generator, Sample, approximate};

use crate::{exact, random, read};

#[test]
fn samples_agree_with_exact_odds_within_their_margins() {
    let mut generator = Generator::new(2, 0);
    let mut outside = 0;
    for seed in 0..100 {
        let text = random::small(&mut generator);
        let (truth, odds) = (exact(&text), read(&text).sample(seed, 1000));
        let middle = (truth.lowest() + truth.highest()) / 2;
        let seen = odds.distribution.at_most(middle);
        let error = approximate(&(&seen - truth.at_most(middle))).abs();
        assert!(error <= 2.0 * odds.sample.unwrap().margin(approximate(&seen)), "{text}");
        outside += u32::from(error > odds.sample.unwrap().margin(approximate(&seen)));
        let error = approximate(&(odds.distribution.mean() - truth.mean())).abs();
        assert!(error <= 2.0 * odds.mean_margin() + 0.01, "{text}");
    }
    assert!(outside <= 10, "{outside} of 100 were outside a 95% margin");
}

#[test]
fn margins_have_their_known_sizes() {
    let sample = Sample { seed: 0, rolls: 10_000 };
    assert!((sample.margin(0.5) - 0.0098).abs() < 1e-5);
    assert!((sample.margin(0.0) - 0.000_384).abs() < 1e-6);
}

#[test]
fn only_questions_too_large_are_sampled() {
    for text in ["10000d100000", "5000d20kh2500", "d100000*d100000", "d100000*d100000*0"] {
        assert!(read(text).exact().is_none(), "{text}");
    }
    let large = read("d100000*d100000").odds(7);
    assert_eq!(large.sample, Some(Sample { seed: 7, rolls: 200_000 }));
    let small = read("100d20").odds(7);
    assert_eq!((small.sample, small.mean_margin()), (None, 0.0));
}

#[test]
fn a_seed_fixes_the_sample() {
    let weights = |seed| read("8d6").sample(seed, 200).distribution.weights().to_vec();
    assert_eq!(weights(1), weights(1));
    assert_ne!(weights(1), weights(2));
}

//! What can stand in a cell. Each error says what to write instead.

use crate::{
    Pool, Recharge,
    pool::MAX_POOLS,
    sheet::{MAX_LEVEL, MAX_NUMBER},
    text::{kebab, quoted},
};
use std::ops::RangeInclusive;
use unicode_normalization::UnicodeNormalization;

pub type Parsed<T> = Result<T, String>;

/// Takes `38`, `38.0`, `38 hp` and `14 (+2)`. Refuses `1,000`, which is 1 in many countries.
pub fn number(text: &str, range: RangeInclusive<i64>) -> Parsed<i64> {
    let plain = text.nfkc().collect::<String>().to_lowercase().replace('−', "-");
    let plain = match plain.split_once('(') {
        Some((before, aside)) if aside.ends_with(')') => before,
        _ => &plain,
    };
    let plain = plain.trim_start_matches('\'').trim_end_matches("hp").trim();
    let plain = plain.replace(',', ".");
    let may_be_thousands = plain.ends_with(".000");
    let number = plain.parse().ok().filter(|number: &f64| number.fract() == 0.0 && !may_be_thousands);
    number
        .map(|number| number as i64)
        .filter(|number| range.contains(number))
        .ok_or_else(|| format!("{} is not a whole number from {} to {}", quoted(text), range.start(), range.end()))
}

pub fn count(text: &str) -> Parsed<i64> {
    number(text, 0..=MAX_NUMBER)
}

pub fn bonus(text: &str) -> Parsed<i64> {
    number(text, -MAX_NUMBER..=MAX_NUMBER)
}

pub fn score(text: &str) -> Parsed<i64> {
    if text.starts_with(['+', '-', '−']) {
        return Err(format!("{} is a modifier. Write the score, such as 14", quoted(text)));
    }
    number(text, 1..=100)
}

/// Takes `20`, or `20/38` with the maximum.
pub fn hp(text: &str) -> Parsed<(i64, Option<i64>)> {
    match text.split_once('/') {
        Some((now, max)) => Ok((count(now)?, Some(number(max, 1..=MAX_NUMBER)?))),
        None => Ok((count(text)?, None)),
    }
}

/// The count, if one is written, and the sides of each term of `3d12 + 2d10`.
pub fn dice(text: &str) -> Parsed<Vec<(Option<i64>, i64)>> {
    let term = |term: &str| {
        let (count, sides) = term.split_once(['d', 'D'])?;
        let count = match count.trim() {
            "" => None,
            count => Some(number(count, 0..=MAX_LEVEL).ok()?),
        };
        Some((count, number(sides, 2..=100).ok()?))
    };
    let terms: Option<_> = text.split(['+', ',', ';', '/', '&']).map(term).collect();
    terms.ok_or_else(|| {
        format!("{} is not hit dice. Write them as 5d8 or 3d12+2d10, or as d8 beside a Level", quoted(text))
    })
}

/// Takes `4/3/2`, `4,3,2` or `4 3 2`.
pub fn slots(text: &str) -> Parsed<Vec<Pool>> {
    let counts = text.split([',', ';', '/', ' ']).filter(|part| !part.is_empty());
    let counts: Parsed<Vec<_>> = counts.map(count).collect();
    let counts = counts
        .ok()
        .filter(|counts| counts.len() <= 9)
        .ok_or_else(|| format!("{} is not spell slots. Write up to nine counts, such as 4 3 2", quoted(text)))?;
    let levels = (1..).zip(counts).filter(|&(_, max)| max > 0);
    Ok(levels.map(|(level, max)| Pool::slots(level, max, None)).collect())
}

/// The names and values of `ki=5; rage=3`. A value may be empty.
pub fn entries(text: &str) -> Parsed<Vec<(String, &str)>> {
    let parts = text.split([';', ',']).filter(|part| !part.trim().is_empty());
    let entry = |(index, part): (usize, _)| {
        let (name, value) = str::split_once(part, '=').unwrap_or((part, ""));
        match kebab(name) {
            _ if index == MAX_POOLS => Err(format!("there are over {MAX_POOLS} entries. List fewer")),
            name if name.is_empty() => Err(format!("{} has no name. Write NAME=VALUE", quoted(part))),
            name => Ok((name, value.trim())),
        }
    };
    parts.enumerate().map(entry).collect()
}

pub fn pools(text: &str, item: bool) -> Parsed<Vec<Pool>> {
    let pool = |(name, value): (String, &str)| {
        let parts = value.split_once('/').and_then(|(max, word)| Some((max, Recharge::from_word(word)?)));
        let (max, recharge) = parts.ok_or_else(|| {
            format!("{} needs its uses and recharge, such as ki=5/short or wand=7/dawn/1d6+1", quoted(&name))
        })?;
        Ok(Pool { name, max: count(max)?, left: None, recharge, item })
    };
    entries(text)?.into_iter().map(pool).collect()
}

mod agreement;
mod answers;
mod parties;

use std::collections::BTreeMap;

use bivouac_campaign::{Campaign, Request, Result, Snapshot, Start, words};
use bivouac_dice::Fraction;
use bivouac_odds::{Effort, Forecast, Times};
use bivouac_rules::{Setup, Source};

const PARTY: [&str; 2] =
    ["add Tom --max-hp 40 --hit-dice 3d8+2d6 --con 14", "add Ana --max-hp 30 --hit-dice 5d6 --bonus religion=4"];

/// Tom and Ana under these flags of `new`, after these lines.
fn table(new: &str, lines: &[&str]) -> Snapshot {
    let start = words::parse_new(&words::split(&format!("new --seed 1 --rules {new}")).unwrap()).unwrap();
    let party = if new == "realm-of-strife" { &["add Tom --max-hp 40"][..] } else { &PARTY };
    played(&start, party.iter().chain(lines))
}

/// A party of three under the 2014 rules with these additions, after these lines.
fn house_table(rules: &str, lines: &[&str]) -> Snapshot {
    let text = format!("format = 1\nid = 'ours'\nextends = 'srd-2014'\n{rules}");
    let mut start = Start::of(Setup::of("ours"));
    start.rulebook.add("ours".into(), Source { name: "ours.toml".into(), text }).unwrap();
    played(&start, PARTY.iter().chain(&["add Bree --max-hp 20 --hit-dice 2d4"]).chain(lines))
}

fn played<'a>(start: &Start, lines: impl Iterator<Item = &'a &'a str>) -> Snapshot {
    let mut campaign = Campaign::in_memory(start).unwrap_or_else(|error| panic!("{error}"));
    for line in lines {
        campaign.write(&request(&campaign.snapshot().unwrap(), line)).unwrap_or_else(|error| panic!("{line}: {error}"));
    }
    campaign.snapshot().unwrap()
}

fn request(now: &Snapshot, line: &str) -> Request {
    words::parse(&now.rules.outline, &words::split(line).unwrap()).unwrap()
}

fn forecast<'a>(now: &'a Snapshot, line: &str, times: Times) -> Result<Forecast<'a>> {
    Forecast::of(now, &request(now, line), times, Effort::PATIENT)
}

fn chances(forecast: &mut Forecast, who: &str, key: &str) -> BTreeMap<String, Fraction> {
    forecast.spread(who, key).unwrap().outcomes().collect()
}

/// Tom's key as `value chance, value chance`, which must be exact.
fn told(now: &Snapshot, line: &str, times: Times, key: &str) -> String {
    let mut forecast = forecast(now, line, times).unwrap();
    assert_eq!(forecast.sample, None, "{line}");
    let outcomes = chances(&mut forecast, "Tom", key).into_iter().map(|(value, chance)| format!("{value} {chance}"));
    outcomes.collect::<Vec<_>>().join(", ")
}

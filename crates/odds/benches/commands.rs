//! The time to answer questions that a GM asks, from the campaign in memory.

use bivouac_campaign::{Campaign, words};
use bivouac_odds::{Effort, Forecast, Times};

const PARTY: &[&str] = &[
    "add Tom --max-hp 250 --hit-dice 20d12 --con 14",
    "add Ana --max-hp 60 --hit-dice 9d6 --slots 4,3,3,3,1",
    "add Bree --max-hp 70 --hit-dice 9d8",
    "add Durn --max-hp 90 --hit-dice 9d10",
];

fn main() {
    divan::main();
}

fn ask(bencher: divan::Bencher, rules: &str, before: &str, command: &str, times: Times, effort: Effort) {
    let split = |line: &str| words::split(line).unwrap();
    let mut campaign =
        Campaign::in_memory(&words::parse_new(&split(&format!("new --rules {rules}"))).unwrap()).unwrap();
    let outline = campaign.snapshot().unwrap().rules.outline.clone();
    for line in PARTY.iter().chain([&before]) {
        campaign.write(&words::parse(&outline, &split(line)).unwrap()).unwrap();
    }
    let (now, request) = (campaign.snapshot().unwrap(), words::parse(&outline, &split(command)).unwrap());
    bencher.bench_local(|| Forecast::of(&now, &request, times, effort).unwrap().spread("Tom", "hp").unwrap());
}

#[divan::bench(sample_count = 10)]
fn twenty_hit_dice(bencher: divan::Bencher) {
    ask(bencher, "srd-2014", "damage Tom 249", "rest short --spend Tom=20", Times::ONCE, Effort::PATIENT);
}

#[divan::bench(sample_count = 10)]
fn death_saves_to_the_end(bencher: divan::Bencher) {
    ask(bencher, "srd-2014", "damage Tom 250", "death-save Tom", Times::UntilRefused, Effort::PATIENT);
}

#[divan::bench(sample_count = 10)]
fn ritual_with_three_helpers(bencher: divan::Bencher) {
    let ritual = "resurrect Tom --helper Ana=religion/13 --helper Bree=arcana/15 --helper Durn=medicine/10";
    ask(bencher, "reluria", "report Tom died", ritual, Times::ONCE, Effort::PATIENT);
}

#[divan::bench(sample_count = 3)]
fn whole_party_sampled(bencher: divan::Bencher) {
    let effort = Effort { exact: 0, ..Effort::PATIENT };
    ask(bencher, "srd-2014", "damage everyone 55", "rest short --spend 9", Times::ONCE, effort);
}

#[divan::bench(sample_count = 10)]
fn whole_party(bencher: divan::Bencher) {
    ask(bencher, "srd-2014", "damage everyone 55", "rest short --spend 9", Times::ONCE, Effort::PATIENT);
}

#[divan::bench(sample_count = 10)]
fn whole_party_at_a_glance(bencher: divan::Bencher) {
    ask(bencher, "srd-2014", "damage everyone 55", "rest short --spend 9", Times::ONCE, Effort::GLANCE);
}

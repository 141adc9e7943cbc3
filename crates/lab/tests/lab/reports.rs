//! Sweeps, tuning, threads and output.

use bivouac_lab::{Adventure, Harm, Target, Watch};

use crate::{complaint, day, only, ours, read, set, study};

const TOM: &str = "add Tom --max-hp 40 --hit-dice 5d8 --con 14";

#[test]
fn threads_change_nothing_and_seeds_do() {
    let mut study = study(Adventure::shipped("crawl").unwrap(), "adventurers-fatigue", 70);
    (study.threads, study.journals) = (Some(1), true);
    let alone = only(&study);
    study.threads = Some(3);
    assert_eq!(only(&study), alone);
    let [typical, worst] = [&alone.typical, &alone.worst].map(|run| &run.as_ref().unwrap().totals);
    assert!((worst["deaths"], worst["downs"]) > (typical["deaths"], typical["downs"]));
    study.seed += 1;
    assert_ne!(only(&study).mean, alone.mean);
}

#[test]
fn a_sweep_tries_each_value_under_the_rules_that_have_the_option() {
    let study = study(day("{ travel = '10h' }"), "srd-2014,realm-of-strife", 30);
    let sweep = |option, values| study.sweep(option, values, &Watch::default());
    let results = sweep("easy-march", "6h..10h:2h").unwrap().results;
    assert_eq!(
        Vec::from_iter(results.iter().map(|one| one.title())),
        ["6h", "8h", "10h"].map(|at| format!("srd-2014 at {at}"))
    );
    let gained = Vec::from_iter(results.iter().map(|one| one.mean["exhaustion-gained"]));
    assert!(gained[0] > gained[1] && gained[1] > 0.0 && gained[2] == 0.0);
    assert_eq!(sweep("exhaustion-table", "").unwrap().results.len(), 3);
    let refused = |option, values| sweep(option, values).unwrap_err().to_string();
    assert!(refused("easy-marsh", "1h").contains("did you mean `easy-march`?"));
    assert!(refused("march-dc", "1..1000:1").contains("longer step"));
    assert!(refused("march-dc", "").contains("which values"));
}

#[test]
fn tuning_finds_the_value_that_the_arithmetic_gives() {
    let study = ours(day("{ travel = '9h' }"), "srd-2014", &[TOM], 1000);
    let tune = |range, target| study.tune("march-dc", range, &Target::read(target).unwrap(), &Watch::default());
    // With +2 against the DC plus 1, a DC of 12 fails on 1 to 10.
    let found = tune("", "exhaustion-gained=1/2").unwrap().tuned.remove(0);
    assert_eq!((found.value.as_str(), found.met), ("12", true));
    let found = tune("0..4", "Exhaustion gained=0.9").unwrap().tuned.remove(0);
    assert_eq!((found.value.as_str(), found.met), ("4", false));
    assert!(tune("", "death=1").unwrap_err().to_string().contains("did you mean `deaths`?"));
    assert!(tune("", "deaths=5%").unwrap_err().to_string().contains("any-death"));
    assert!(["deaths", "deaths=1/0", "deaths=-1", "deaths=NaN"].iter().all(|text| Target::read(text).is_err()));
}

#[test]
fn tuning_goes_on_past_values_at_which_nobody_finishes() {
    let hazard = "{ hazard = 'deadly', dc = 100 }";
    let study = study(day(&format!("{hazard}, {hazard}, {{ wait = '1h' }}")), "srd-2014", 20);
    let tune = |range| study.tune("foe-damage", range, &Target::read("days-to-finish=1").unwrap(), &Watch::default());
    let report = tune("0..1000").unwrap();
    assert!(report.results.last().unwrap().estimate("days-to-finish").is_none());
    assert_eq!((report.tuned[0].value.as_str(), report.tuned[0].met), ("0", true));
    assert!(tune("999..1000").unwrap_err().to_string().contains("no run has a `days-to-finish`"));
}

#[test]
fn a_report_says_who_was_sent_and_what_looks_like_a_slip() {
    let adventure = read("[[days]]\nrepeat = 2\nsteps = [{ travel = '1h' }]").unwrap();
    let casters = ["Ana", "Bo"].map(|name| format!("add {name} --max-hp 20 --hit-dice 3d6 --slots 2"));
    let lines = [TOM, &casters[0], &casters[1], "add Cy --max-hp 9 --hit-dice d8", "damage Tom 35", "away Cy"];
    let study = ours(adventure, "srd-2014", &lines, 1);
    let report = study.simulate(&Watch::default()).unwrap();
    assert!(report.caption().ends_with("Tom (HP 5/40), Ana, Bo, Cy (away, so left behind)"), "{}", report.caption());
    let assumed = report.assumptions().join("\n");
    assert!(assumed.contains("has no night") && assumed.contains("Ana is taken to be the healer"), "{assumed}");
    assert_eq!(report.results[0].estimates[0].margin(), "(one run)");
    assert!(!only(&set(study.clone(), "tactic-healer", "bo")).assumed.concat().contains("healer"));
    assert!(complaint(&set(study, "tactic-healer", "Tom")).contains("one of Ana, Bo"));
}

#[test]
fn harm_is_put_down_to_the_rule_that_did_it() {
    let nights = read("[[days]]\nrepeat = 12\nsteps = [{ camp = 'dungeon', meal = 'subpar' }]").unwrap();
    let harm = only(&study(nights, "adventurers-fatigue", 20)).harm;
    let blamed =
        |amount: fn(&Harm) -> f64| Vec::from_iter(harm.iter().filter(|one| amount(one) > 0.0).map(|one| &*one.rule));
    assert_eq!((blamed(|one| one.injuries), blamed(|one| one.exhaustion)), (vec!["AF5"], vec!["AF11"]));
}

#[test]
fn what_cannot_be_done_is_refused_at_once() {
    let usual = |runs| study(day(""), "srd-2014", runs);
    assert!(complaint(&usual(0)).contains("0 runs") && complaint(&usual(u64::MAX)).contains("1,000,000,000"));
    assert!(complaint(&set(usual(1), "foe-damge", "1")).contains("did you mean `foe-damage`?"));
    let watch = Watch::default();
    watch.cancel();
    assert!(usual(1000).simulate(&watch).unwrap_err().to_string().contains("cancelled"));
}

#[test]
fn what_was_never_seen_still_has_an_interval() {
    let wipes = only(&study(day(""), "srd-2014", 100)).estimate("wipes").unwrap().clone();
    assert_eq!((wipes.mean, wipes.low, (wipes.high * 1000.0).round()), (0.0, 0.0, 37.0));
    assert_eq!(wipes.margin(), "(0 to 4%)");
}

#[test]
fn the_tables_words_stay_text_in_a_page_and_a_spreadsheet() {
    let adventure = read("name = '<script>'\n[[days]]\nname = '<img>'\nsteps = [{ fight = 'easy' }]").unwrap();
    let mut study = ours(adventure, "srd-2014", &["add <b>Tom --max-hp 40 --hit-dice 5d8"], 5);
    study.journals = true;
    study.variants[0].label = "=1+1".to_owned();
    let report = study.simulate(&Watch::default()).unwrap();
    let page = report.page();
    assert!(page.contains("&lt;b&gt;Tom") && ["<script", "<img", "<b>", "http"].iter().all(|tag| !page.contains(tag)));
    let csv = String::from_utf8(report.csv()).unwrap();
    assert!(csv.contains("\"'=1+1\",\"\",\"hp\",0,100,100,100,100,100,100,100,100\r\n"), "{csv}");
}

use bivouac_campaign::cases::Report;
use bivouac_rules::Source;

use crate::TOM;

fn report(lines: &str) -> Report {
    let mut report = Report::default();
    let text = format!("case One\nnew --rules srd-2014\n{TOM}\n{lines}\ncase Two\nnew --rules srd-2014");
    report.play(&Source { name: "ours.case".into(), text }, ".", &|_, _| None);
    report
}

#[test]
fn every_kind_of_line_can_pass() {
    let lines = "damage Tom 3 # ouch\nsays Tom\nexpect Tom hp=37 state=up\nrefused redo\nsays nothing to redo\ninvalid damage Tim 3";
    let report = report(lines);
    assert_eq!((report.passed, report.failures), (2, vec![]));
}

#[test]
fn every_kind_of_line_can_fail_and_the_next_case_goes_on() {
    for line in [
        "expect Tom hp=1",
        "expect Tom luck=1",
        "expect Tom",
        "says Ana",
        "refused damage Tom 1",
        "invalid redo",
        "redo",
        "a \"b",
    ] {
        let report = report(&format!("{line}\nnonsense"));
        assert_eq!(
            (report.passed, Vec::from_iter(report.failures.iter().map(|failure| failure.line))),
            (1, vec![4]),
            "{line}"
        );
    }
}

#[test]
fn an_expectation_may_have_spaces_and_is_faulted_once() {
    assert_eq!(report("expect Tom hp = 40 state= up level =5").failures, []);
    assert_eq!(report("expect Tom hp = 2").failures[0].why, "hp is 40, wanted 2");
    assert_eq!(report("expect Tom hp is 2").failures[0].why, "`hp` should be KEY=VALUE, as in `expect Tom hp=12`");
}

#[test]
fn rules_that_no_case_reached_are_named() {
    let unreached = |lines| report(lines).unreached().count();
    assert!(unreached("damage Tom 9\nrest long") < unreached(""));
}

#[test]
fn the_demo_plays() {
    let mut entries = 1;
    let game = bivouac_campaign::demo::play(None, |_| entries += 1).unwrap();
    assert_eq!(game.revision().unwrap(), entries);
    assert!(entries > 10);
}

//! The lab's page.

use std::time::Duration;

use crate::{GM, Game};

const TREK: [(&str, &str); 3] = [("adventure", "trek"), ("rules", "srd-2014"), ("rules", "rally")];

fn finished(game: &Game) -> String {
    loop {
        match game.gm().page("/lab/state") {
            running if running.starts_with("<progress") => std::thread::sleep(Duration::from_millis(100)),
            done => return done,
        }
    }
}

#[test]
fn a_simulation_is_shown_and_downloaded_and_changes_nothing() {
    let game = Game::under("srd-2014");
    let (gm, revision) = (game.gm(), game.revision());
    assert!(gm.page("/lab").contains("Simulate"));
    assert_eq!(gm.send("GET", &format!("{GM}/lab/report/csv"), "").status, 409);
    assert_eq!(gm.form("/lab", &[&TREK[..], &[("runs", "5")]].concat()).status, 200);
    assert!(finished(&game).contains("Rally: the worst run"));
    assert!(gm.page("/lab/report/html").starts_with("<!DOCTYPE") && gm.page("/lab/report/csv").contains("\"deaths\""));
    assert!(gm.page("/lab/report/json").contains("\"runs\": 5"));
    assert_eq!(game.revision(), revision);
    assert_eq!(game.player(1).form("/lab", &TREK).status, 404);
}

#[test]
fn the_table_plays_on_during_a_long_simulation_which_can_be_cancelled() {
    let game = Game::under("srd-2014");
    assert!(game.gm().form("/lab", &[&TREK[..], &[("runs", "1000000000")]].concat()).body.starts_with("<progress"));
    assert_eq!(game.gm().command("damage Tom 5"), 200);
    assert!(game.gm().form("/lab/cancel", &[]).body.contains("press Simulate"));
}

#[test]
fn an_adventure_is_never_read_from_the_disk_and_its_faults_are_told() {
    let game = Game::under("srd-2014");
    assert!(game.gm().form("/lab", &[("adventure", "Cargo.toml")]).body.contains("no adventure"));
    game.gm().form("/lab", &[("rules", "srd-2014"), ("own", "[[days]]\r\nsteps = [{ fight = 'hrad' }]")]);
    assert!(finished(&game).contains("did you mean"));
}

#[test]
fn rules_are_compared_with_and_without_a_module() {
    let game = Game::under("srd-2014");
    game.gm().form("/lab", &[("adventure", "crawl"), ("rules", "srd-2014"), ("module", "gritty"), ("runs", "2")]);
    let report = finished(&game);
    assert!(report.contains("2014: the worst run") && report.contains("2014 + Gritty"), "{report}");
}

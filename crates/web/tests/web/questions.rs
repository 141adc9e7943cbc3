//! Commands that wait for rolls and choices.

use serde_json::json;

use crate::{API, Game};

fn hurt(flags: &str) -> Game {
    let game = Game::under(flags);
    game.in_terminal("damage Tom,Ana 25");
    game
}

#[test]
fn players_answer_side_by_side_and_a_restart_loses_nothing() {
    let game = hurt("srd-2014 --set dice=table");
    assert_eq!(game.gm().command("rest short"), 202);
    assert_eq!(game.gm().api("")["waiting"][0]["awaited"], json!(["Tom", "Ana"]));
    let ana = game.player(2);
    assert_eq!([ana.answer("d6"), ana.answer("7"), ana.answer("4")], [202, 400, 202]);
    let asked = ana.questions();
    let key = ana.key;

    let game = game.restart();
    let (tom, ana) = (game.player(1), game.player(2));
    assert_eq!((&ana.key, ana.questions()), (&key, asked));
    ana.answer("none");
    assert_eq!(ana.api("")["waiting"][0]["awaited"], json!(["Tom"]));
    assert_eq!(game.value("Ana", "hp"), "5", "nothing happens until all have answered");
    assert_eq!([tom.answer("d8"), game.gm().answer("7"), tom.answer("none")], [202, 202, 200]);
    assert_eq!([game.value("Tom", "hp"), game.value("Ana", "hp")], ["24", "9"]);
}

#[test]
fn a_die_rolled_for_a_player_stays_as_they_saw_it() {
    let game = hurt("srd-2014");
    game.gm().command("rest short");
    let (tom, ana) = (game.player(1), game.player(2));
    for _ in 0..3 {
        ana.answer("d6");
    }
    let asked = ana.questions();
    for _ in 0..2 {
        tom.answer("d8");
        assert_eq!(ana.questions(), asked);
    }
    tom.answer("none");
    assert_eq!(ana.questions(), asked);
}

#[test]
fn an_early_answer_is_dropped_if_its_question_never_comes() {
    let game = hurt("srd-2014 --set dice=table");
    game.gm().command("rest short");
    game.player(2).answer("d6");
    game.player(2).answer("6");
    game.in_terminal("heal Ana 25");
    assert_eq!(game.player(1).answer("none"), 200);
    assert_eq!(game.value("Ana", "hit-dice"), "5");
}

#[test]
fn a_question_outlives_a_command_about_someone_else() {
    let game = hurt("srd-2014 --set dice=table");
    let gm = game.gm();
    assert_eq!([gm.command("exhaust Tom --dc 10"), gm.command("exhaust Ana --dc 10")], [202, 202]);
    assert_eq!(game.player(2).answer("fail"), 200);
    game.in_terminal("heal Ana 1");
    assert_eq!(game.player(1).answer("fail"), 200);
    assert_eq!([game.value("Tom", "exhaustion"), game.value("Ana", "exhaustion")], ["1", "1"]);
}

#[test]
fn a_command_is_held_when_its_character_changes_under_it() {
    let game = hurt("srd-2014 --set dice=table");
    let gm = game.gm();
    gm.command("exhaust Tom --dc 10");
    game.in_terminal("exhaust Tom --dc 10 --roll save=1");
    let waiting = &gm.api("")["waiting"][0];
    assert!(waiting["held"].is_string() && gm.questions().is_empty());
    let path = format!("{API}/waiting/{}", waiting["id"].as_str().unwrap());
    assert_eq!(gm.send("POST", &path, "").status, 202);
    assert_eq!(gm.questions().len(), 1);
    assert_eq!(gm.send("DELETE", &path, "").status, 204);
    assert_eq!((game.value("Tom", "exhaustion").as_str(), &game.restart().gm().api("")["waiting"]), ("1", &json!([])));
}

#[test]
fn finishing_for_everyone_keeps_what_was_answered() {
    let game = hurt("srd-2014 --set dice=table");
    let gm = game.gm();
    gm.command("rest short");
    game.player(2).answer("d6");
    game.player(2).answer("6");
    let id = gm.api("")["waiting"][0]["id"].as_str().unwrap().to_owned();
    assert_eq!(gm.form("/answer", &[("pending", &id), ("then", "finish")]).status, 200);
    assert_eq!([game.value("Tom", "hp"), game.value("Ana", "hp")], ["15", "11"]);
}

#[test]
fn screens_follow_a_command_given_in_a_terminal() {
    let game = Game::under("srd-2014");
    let mut screens = [game.gm().screen(), game.player(1).screen()];
    assert!(screens.iter_mut().all(|screen| screen.event().contains("40/40")));
    game.in_terminal("damage Tom 7");
    assert!(screens.iter_mut().all(|screen| screen.event().contains("33/40")));
}

#[test]
fn a_long_stay_is_previewed_with_nobody_asked() {
    let game = hurt("adventurers-fatigue --set dice=table");
    let preview = game.gm().form("/preview", &[("line", "downtime 300 --quality uncomfortable")]);
    assert!(preview.body.contains("day 301"), "{}", preview.body);
}

#[test]
fn a_player_is_told_when_their_character_waits_for_the_gm() {
    let game = Game::under("adventurers-fatigue --set dice=table");
    assert_eq!(game.gm().command("damage Tom 55"), 202);
    assert_eq!(game.player(1).answer("fail"), 202);
    assert!(game.player(1).page("").contains("Waiting for the GM") && game.player(1).questions().is_empty());
    assert_eq!(game.player(2).api("")["waiting"], json!([]));
}

use bivouac_campaign::{Campaign, Command, Request, RulesChange};
use bivouac_rules::Library;

use crate::{ANA, TOM, Table, campaign, said, start};

#[test]
fn a_change_of_rules_is_an_entry_that_undoes() {
    let mut game = campaign("srd-2014", &[TOM]);
    let before = game.snapshot().unwrap();
    assert!(said(&game.play("rules with injuries").unwrap()).contains("is on"));
    assert_eq!(game.get("Tom", "minor-injuries"), "0");
    game.all(&["rules without injuries", "rules set dice=table", "rules unset dice", "undo", "undo", "undo", "undo"]);
    assert_eq!((game.snapshot().unwrap().terms, game.state()), (before.terms, before.state));
    for line in [
        "rules with injurys",
        "rules without injurys",
        "rules with epic gritty",
        "rules set dise=table",
        "rules set dice=loaded",
    ] {
        game.fails(2, line);
    }
}

#[test]
fn the_options_of_a_module_wait_for_it_to_come_back() {
    let mut game = campaign("rally --with no-sleep", &[TOM]);
    let option = |game: &Campaign| {
        let rules = game.snapshot().unwrap().rules;
        rules
            .outline
            .options
            .iter()
            .find(|option| option.module == "no-sleep" && option.value.parse::<u8>().is_ok())
            .cloned()
    };
    game.all(&[&format!("rules set {}=13", option(&game).unwrap().name), "rules without no-sleep"]);
    assert!(option(&game).is_none());
    game.all(&["rules with no-sleep"]);
    assert_eq!(option(&game).unwrap().value, "13");
}

#[test]
fn an_exception_concerns_one_character() {
    let mut game = campaign("srd-2014", &[TOM, ANA, "rules set dice=table --for Tom", "save Ana con --dc 5"]);
    game.fails(1, "save Tom con --dc 5");
    game.all(&["rules unset dice --for tom", "save Tom con --dc 5"]);
}

#[test]
fn a_change_that_would_kill_says_so_first() {
    let mut game = campaign("rally", &[TOM, "set Tom exhaustion=8"]);
    assert!(game.fails(1, "rules update srd-2014").contains("Tom"));
    game.all(&["rules update srd-2014 --force"]);
    assert_eq!(game.get("Tom", "state"), "dead");
}

#[test]
fn a_campaign_keeps_its_own_text_until_it_is_updated() {
    let mut older = start("srd-2014");
    for id in ["srd-2014", "gritty"] {
        older.rulebook.built_in.get_mut(id).unwrap().text += "\n# An older release's.\n";
    }
    let mut game = Campaign::in_memory(&older).unwrap();
    let is_old = |game: &Campaign| game.rulebook().unwrap().source("gritty").unwrap().text.contains("older release");
    game.all(&[TOM, "rules with gritty"]);
    assert!(game.fails(1, "rules update").contains("`gritty` has new text") && is_old(&game));
    game.all(&["rules update --force", "amend 2 -- add Tom --max-hp 9 --hit-dice 1d8"]);
    assert!(!is_old(&game));
    game.all(&["undo", "undo"]);
    assert!(is_old(&game));
}

#[test]
fn a_file_that_does_not_compile_changes_nothing() {
    let mut game = campaign("srd-2014", &[TOM]);
    let broken = bivouac_rules::Source { name: "srd-2014.toml".into(), text: "[[".into() };
    let change = RulesChange { files: [("srd-2014".into(), broken)].into(), ..RulesChange::default() };
    assert_eq!(game.write(&Request { force: true, ..Request::new(Command::Rules(change)) }).unwrap_err().status(), 2);
    assert!(game.rulebook().unwrap().own.is_empty());
}

#[test]
fn an_absent_characters_bar_stays_within_a_cap_that_has_fallen() {
    let lines = [TOM, "set Tom exhaustion=9", "away Tom", "rules set exhaustion-table=six-steps"];
    let now = campaign("reluria", &lines).snapshot().unwrap();
    let sheet = bivouac_engine::status(&now.rules, &now.state).unwrap().characters.remove(0);
    let shown = sheet.shown.iter().find(|shown| shown.name == "exhaustion").unwrap();
    assert_eq!((&*shown.text, shown.meter), ("9", Some((6, 6))));
}

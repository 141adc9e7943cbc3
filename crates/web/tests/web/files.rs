//! Imports, downloads and the odds in previews.

use crate::Game;

#[test]
fn a_file_larger_than_any_other_request_is_previewed_and_imported_by_the_gm_alone() {
    let game = Game::under("srd-2014");
    let list = format!("Name,Max HP,HP,Hit Dice,Notes\nTom,44,9,6d8,{}", "x".repeat(5 << 20));
    let send = |path| game.gm().upload(path, &[], "party.csv", list.as_bytes());
    assert!(send("/import-preview").body.contains("maximum HP 40 → 44"));
    assert_eq!(game.value("Tom", "hp"), "40");
    assert_eq!(send("/import").status, 200);
    assert_eq!([game.value("Tom", "hp"), game.last_line()], ["9", "import party.csv"]);
    let player = game.player(1);
    assert_eq!(player.form("/import", &[]).status, 404);
    assert_eq!(player.send("GET", &format!("{}/download?what=journal", crate::GM), "").status, 403);
}

#[test]
fn every_export_can_be_downloaded() {
    let game = Game::under("srd-2014");
    for export in bivouac_exchange::EXPORTS {
        let reply = game.gm().send("GET", &format!("{}/download?what={}", crate::GM, export.name), "");
        assert_eq!((reply.status, reply.header("content-type")), (200, Some(export.media_type)));
        assert!(reply.body.contains("Tom") || reply.body.contains("Long rest"), "{}", export.name);
    }
}

#[test]
fn only_the_gm_is_told_the_odds() {
    let game = Game::under("srd-2014");
    game.in_terminal("damage Tom 40");
    let line = [("line", "death-save Tom")];
    assert!(game.gm().form("/odds", &line).body.contains("dying → up <b>(5%)</b>"));
    let tom = game.player(1);
    assert_eq!([tom.form("/preview", &line).status, tom.form("/odds", &line).status], [200, 404]);
    assert!(game.gm().page("/do?do=death-save").contains("/odds") && !tom.page("/do?do=death-save").contains("/odds"));
    for certain in ["heal Tom 3", "heal Tim 3", "undo"] {
        assert_eq!(game.gm().form("/odds", &[("line", certain)]).body, "");
    }
}

#[test]
fn the_command_box_gives_odds_and_leads_to_the_page_for_a_job() {
    let game = Game::under("srd-2014");
    game.in_terminal("damage Tom 40");
    let typed = |line| game.gm().form("/act", &[("line", line)]);
    assert!(typed("odds 2d6 + 3").body.contains("10</th><td>16.7%</td><td>58.3%"));
    assert!(typed("odds death-save Tom").body.contains("up <b>(5%)</b>"));
    assert!(game.gm().page("/odds?of=death-save+Tom").contains("dead <b>(40%)</b>"));
    assert_eq!([typed("odds").status, typed("odds 2d").status], [400, 400]);
    assert_eq!(typed("backup copy.bivouac").header("x-bivouac-next"), Some("/c/Game/file"));
    assert_eq!(game.player(1).form("/act", &[("line", "odds death-save Tom")]).status, 400);
}

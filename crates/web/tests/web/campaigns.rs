//! The list of campaigns: starting, restoring, renaming and putting away.

use crate::{GM, Game};

fn names(game: &Game) -> String {
    game.home().page("/api/campaigns")
}

#[test]
fn a_gm_keeps_several_campaigns() {
    let game = Game::under("srd-2014");
    let home = game.home();
    let made = home.form("/new", &[("name", "Näher & weiter"), ("rules", "rally"), ("module", "no-sleep")]);
    let rules = home.page(&format!("{}/rules", made.header("x-bivouac-next").unwrap()));
    assert!(rules.contains("Näher &amp; weiter") && rules.contains(r#"name="without" value="no-sleep""#));
    assert_eq!(home.form("/demo", &[]).header("x-bivouac-next"), Some("/c/Demo"));
    assert_eq!(names(&game), r#"["Demo","Game","Näher & weiter"]"#);
}

#[test]
fn a_backup_or_an_export_opens_again_and_a_broken_one_leaves_nothing() {
    let game = Game::under("srd-2014");
    let home = game.home();
    for (name, path, file) in [("A", "/backup", "Game (1).bivouac"), ("B", "/download?what=campaign", "Game.json")] {
        let bytes = home.send("GET", &format!("{GM}{path}"), "").bytes;
        let broken = home.upload("/bring", &[("name", name)], file, &bytes[..bytes.len() / 2]);
        assert!(broken.status == 400 && !broken.body.contains(".bivouac-"), "{}", broken.body);
        assert_eq!(home.upload("/bring", &[("name", name)], file, &bytes).status, 200);
        assert!(home.page(&format!("/c/{name}/journal")).contains("Ana joins"));
    }
    assert_eq!(std::fs::read_dir(game.file().parent().unwrap()).unwrap().count(), 3);
}

#[test]
fn a_renamed_campaign_keeps_everything_and_ends_the_old_screens() {
    let game = Game::under("srd-2014 --set dice=table");
    let (home, mut screen) = (game.home(), game.player(1).screen());
    screen.event();
    assert_eq!(game.gm().command("exhaust Tom --dc 10"), 202);
    screen.event();
    home.form("/new", &[("name", "Other"), ("rules", "rally")]);
    let rename = |from, to| home.send("POST", "/rename", format!("campaign={from}&name={to}")).status;
    assert_eq!([rename("Game", "other"), rename("Game", "../Out"), rename("Nonesuch", "New")], [400, 400, 404]);
    assert_eq!([rename("Game", "GAME"), rename("GAME", "Salt+Road")], [200, 200]);
    assert!(screen.event().starts_with("event: revoked"));
    assert_eq!(names(&game), r#"["Other","Salt Road"]"#);
    assert!(home.page("/c/Salt%20Road").contains("Waiting for Tom"));
    assert_eq!(home.send("GET", GM, "").status, 404);
}

#[test]
fn what_is_put_away_comes_back_whole_and_replaces_nothing() {
    let game = Game::under("srd-2014");
    let (home, tom) = (game.home(), game.player(1));
    let send = |path, body: &str| assert_eq!(home.send("POST", path, body).status, 200, "{path}");
    for _ in 0..2 {
        send("/put-away", "campaign=Game");
        assert_eq!(names(&game), "[]");
        send("/new", "name=Game&rules=rally");
    }
    assert!(home.page("/").contains("Bring back Game 2"));
    send("/put-away", "campaign=Game");
    send("/bring-back", "campaign=Game");
    assert!(tom.page("").contains("40/40"), "the player's link is good again");
    send("/new", "name=Game+2&rules=havens");
    send("/bring-back", "campaign=Game+2");
    assert_eq!(names(&game), r#"["Game","Game 2","Game 2 2"]"#);
    assert_eq!(home.send("POST", "/bring-back", "campaign=../Game").status, 404);
}

#[test]
fn a_campaigns_name_cannot_leave_its_folder() {
    let game = Game::under("srd-2014");
    let home = game.home();
    for name in ["../Out", "a/b", "a\\b", ".hidden", "game", " ", &"🔥".repeat(60)] {
        assert_eq!(home.form("/new", &[("name", name), ("rules", "rally")]).status, 400, "{name}");
    }
    std::fs::copy(game.file(), game.folder.path().join("Out.bivouac")).unwrap();
    assert_eq!(home.send("GET", "/c/..%2FOut", "").status, 404);
}

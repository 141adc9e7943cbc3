//! Forms, and the pages around them.

use bivouac_campaign::words;
use bivouac_rulebook::{Rulebook, example_character};
use bivouac_rules::{ModuleKind, Setup};
use bivouac_web::Limits;

use crate::Game;

#[test]
fn every_page_and_form_of_every_rule_set_opens() {
    for header in Rulebook::built_in().headers().iter().filter(|header| header.kind == ModuleKind::RuleSet) {
        let game = Game::after(&header.id, &[], Limits::default());
        let outline = bivouac_rules::compile(&Setup::of(&header.id), &Rulebook::built_in()).unwrap().outline;
        game.in_terminal(&words::join(&example_character(&outline, "Tom")));
        for seat in [game.gm(), game.player(1)] {
            assert!(
                ["", "/journal", "/charts", "/rules", "/sheet/1"].iter().all(|page| seat.page(page).contains("<h1"))
            );
            for action in seat.api("/actions").as_array().unwrap() {
                let form = seat.page(&format!("/do?do={}", action["name"].as_str().unwrap().replace(' ', "+")));
                for name in action["inputs"].as_array().unwrap().iter().map(|input| input["name"].as_str().unwrap()) {
                    assert!(form.contains(&format!(".{name}\"")), "{}: {} lacks {name}", header.id, action["name"]);
                }
            }
        }
        assert_eq!(game.gm().send("GET", &format!("/new?rules={}", header.id), "").status, 200);
    }
}

#[test]
fn a_preview_tells_what_and_why_and_saves_nothing() {
    let game = Game::under("adventurers-fatigue --set dice=table");
    game.in_terminal("set Tom hp=10");
    let revision = game.revision();
    let fields =
        [("do", "rest long"), ("all.quality", "very-comfortable"), ("all.meal", "good"), ("one.meal.Ana", "none")];
    let preview = game.gm().form("/preview", &fields).body.to_lowercase();
    assert!(
        preview.contains("10/40 → <b>30/40") && preview.contains("hungry") && preview.contains("16:00"),
        "{preview}"
    );
    assert_eq!(game.revision(), revision);
}

#[test]
fn a_form_starts_from_the_usual_camp_and_can_overrule_it() {
    let party = ["add Tom --max-hp 40", "add Ana --max-hp 40", "camp --site barn --first-watch Tom", "damage Tom 30"];
    let game = Game::after("realm-of-strife", &party, Limits::default());
    let form = game.gm().page("/do?do=rest+full");
    assert!(form.contains(r#"value="barn" checked"#) && form.contains(r#": Tom" checked"#), "{form}");
    assert_eq!(game.gm().form("/act", &[("do", "rest full"), ("all.site", "barn")]).status, 200);
    assert_eq!(game.value("Tom", "hp"), "22", "with his watch unticked, he sleeps both halves");
    assert_eq!(game.last_line(), "rest full --first-watch ''");
}

#[test]
fn a_rest_is_resumed_in_its_own_circumstances_not_the_usual_ones() {
    let party = ["add Tom --max-hp 40", "camp --site barn", "rest full --site dingy-inn --interrupted-after 1h"];
    let game = Game::after("realm-of-strife", &party, Limits::default());
    let form = game.gm().form("/act", &[("press", "rest resume")]).body;
    assert!(form.contains(r#"name="all.site" value="" checked"#) && !form.contains("usual camp"), "{form}");
}

#[test]
fn the_parts_of_a_value_are_put_together() {
    let game = Game::under("srd-2014");
    let pools = ["ki", "3", "short", "", "", "", "rage", "2", "long"].map(|part| ("part.pool", part));
    let fields =
        [&[("do", "add"), ("all.#1", "Bo"), ("all.max-hp", "9"), ("all.hit-dice", "1d8")], &pools[..]].concat();
    assert_eq!(game.gm().form("/act", &fields).status, 200);
    assert_eq!([game.value("Bo", "pool:ki"), game.value("Bo", "pool:rage")], ["3", "2"]);
}

#[test]
fn the_journal_is_mended_and_the_rules_changed() {
    let game = Game::under("srd-2014");
    let gm = game.gm();
    game.in_terminal("damage Tom 32");
    assert!(gm.page("/journal/4/amend").contains(r#"value="32""#));
    assert_eq!(gm.form("/act", &[("amend", "4"), ("do", "damage"), ("all.#1", "Tom"), ("all.#2", "23")]).status, 200);
    assert_eq!(game.value("Tom", "hp"), "17");
    assert_eq!(gm.form("/rules/change", &[("with", "gritty")]).status, 200);
    assert_eq!(game.last_line(), "rules with gritty");
    assert_eq!(gm.form("/rules/change", &[("with", "epic")]).status, 400);
    assert_eq!(gm.form("/rules/change", &[("option", "dice"), ("value", "table")]).status, 200);
    assert_eq!(gm.command("exhaust Tom --dc 10"), 202);
}

#[test]
fn a_script_stops_at_its_first_failure() {
    let game = Game::under("srd-2014");
    let reply = game.gm().form("/script", &[("script", "damage Tom 1\r\n# then\r\ndamage Tim 1\r\ndamage Tom 1")]);
    assert!(reply.status == 400 && reply.body.contains("Line 3"), "{}", reply.body);
    assert_eq!(game.value("Tom", "hp"), "39");
}

#[test]
fn a_tables_own_rules_get_the_whole_interface() {
    let game = Game::under("srd-2014");
    // As Windows saves "Unicode".
    let saved: Vec<_> = "\u{feff}"
        .encode_utf16()
        .chain(include_str!("nerves.toml").encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let reply = game.gm().upload("/rules/files", &[("force", "yes")], "Nerves.toml", &saved);
    assert_eq!(reply.status, 200, "{}", reply.body);
    let (gm, tom) = (game.gm(), game.player(1));
    assert!(tom.page("").contains(r#"name="do" value="frighten""#) && !gm.page("").contains("40/40"));
    let frighten = |by| tom.form("/act", &[("do", "frighten"), ("all.#1", "Tom"), ("all.#2", by)]).status;
    assert_eq!(frighten("2"), 200);
    assert!(gm.page("").contains("2 of 6") && gm.page("/charts").contains("Stress has been between 0 and 2"));

    assert_eq!(frighten("4"), 200);
    assert!(gm.page("").contains("cannot draw the sheets"), "they divide by zero");
    assert_eq!(gm.command("undo"), 200);
    assert!(gm.page("").contains("2 of 6"));
}

/// The name and value of each text or hidden field of a page's action form, as a browser would send them untouched.
fn untouched(page: &str) -> Vec<(&str, &str)> {
    let attribute = |tag: &'_ str, name: &str| tag.find(&format!(" {name}=\"")).map(|at| at + name.len() + 3);
    let tags = page.split_once("class=\"sheet wide\"").unwrap().1.split("<input").skip(1);
    let sent = tags
        .map(|rest| rest.split('>').next().unwrap())
        .filter(|tag| tag.contains(" checked") || !(tag.contains("\"radio\"") || tag.contains("\"checkbox\"")));
    sent.filter_map(|tag| {
        let [name, value] = ["name", "value"].map(|name| tag[attribute(tag, name)?..].split('"').next());
        name.zip(value)
    })
    .collect()
}

#[test]
fn a_sheet_is_edited_from_its_present_values_and_only_the_changes_are_given() {
    let brom = "add Brom --max-hp 44 --hit-dice 3d10+2d6 --con 16 --armour heavy --slots 4,2 --pool ki=3/short \
                --item wand=7/dawn/1d6+1 --trait song-of-rest=2 --bonus medicine=4";
    let game = Game::after("srd-2014", &[brom, "exhaust Brom 4"], Limits::default());
    let page = game.gm().page("/do?do=edit&all.who=Brom");
    let mut fields = untouched(&page);
    for shown in [("all.max-hp", "44"), ("all.hit-dice", "3d10+2d6"), ("all.armour", "heavy"), ("part.pool", "ki")] {
        assert!(fields.contains(&shown), "{shown:?} in {fields:?}");
    }
    for (old, new) in [(("all.max-hp", "44"), "51"), (("part.pool", "3"), "4")] {
        fields.iter_mut().find(|field| **field == old).unwrap().1 = new;
    }
    game.in_terminal("edit Brom --con 18");
    assert_eq!(game.gm().form("/act", &fields).status, 200);
    assert_eq!([game.last_line(), game.value("Brom", "con")], ["edit Brom --max-hp 51 --pool ki=4/short", "18"]);
}

#[test]
fn a_ritual_opens_on_the_dead_with_a_row_for_each_companion() {
    let game = Game::under("reluria");
    ["add Bo --max-hp 9 --hit-dice 1d8", "report Ana died"].into_iter().for_each(|line| game.in_terminal(line));
    let page = game.gm().page("/do?do=resurrect");
    let rows = ["Tom", "Ana", "Bo"].map(|name| page.contains(&format!("value=\"{name}\" selected")));
    assert!(untouched(&page).contains(&("all.who", "Ana")) && rows == [true, false, true], "{page}");
    let helpers = ["Tom", "", "", "Bo", "religion", "13"].map(|part| ("part.helper", part));
    assert_eq!(
        game.gm().form("/act", &[&[("do", "resurrect"), ("all.who", "Ana")], &helpers[..]].concat()).status,
        200
    );
    assert_eq!(game.last_line(), "resurrect Ana --helper Bo=religion/13");
}

#[test]
fn a_button_that_the_rules_would_flatly_refuse_is_not_offered() {
    let game = Game::under("rally");
    let offered = || {
        [(game.gm(), "rally%20start"), (game.player(1), "death-save")]
            .map(|(seat, to)| seat.page("").contains(&format!("do={to}")))
    };
    assert_eq!(offered(), [true, false]);
    ["rally start", "damage Tom 40"].into_iter().for_each(|line| game.in_terminal(line));
    assert_eq!(offered(), [false, true]);
}

#[test]
fn a_slip_is_told_by_the_label_of_its_field() {
    let game = Game::under("srd-2014");
    for path in ["/preview", "/act"] {
        let told =
            game.gm().form(path, &[("do", "add"), ("all.name", "Bo"), ("all.max-hp", "9"), ("all.hit-dice", "x")]).body;
        assert!(
            told.contains("data-input=\"hit-dice\"") && told.contains("Hit dice: ") && !told.contains("--hit"),
            "{told}"
        );
    }
}

#[test]
fn a_number_is_set_from_its_history() {
    let game = Game::under("srd-2014");
    assert!(game.gm().page("/why?who=Tom&of=temp-hp").contains("Set it to"));
    assert!(!game.gm().page("/why?who=Tom&of=level").contains("Set it to"));
    game.gm().form("/act", &[("do", "set"), ("all.#1", "Tom"), ("part.#2", "temp-hp"), ("part.#2", "8")]);
    assert_eq!(game.value("Tom", "temp-hp"), "8");
}

#[test]
fn the_card_of_someone_away_brings_them_back() {
    let game = Game::under("srd-2014");
    let offered = |seat: crate::Seat| seat.page("").contains(r#"name="press" value="back Ana""#);
    game.in_terminal("away Ana");
    assert!(offered(game.gm()) && !offered(game.player(2)));
    game.gm().form("/act", &[("press", "back Ana")]);
    assert!(!offered(game.gm()) && game.last_line() == "back Ana");
}

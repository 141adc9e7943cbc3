use bivouac_campaign::{Command, Did, Error, Page, Request, Standing, words};

use crate::{ANA, TOM, Table, campaign, said};

#[test]
fn undo_and_redo_walk_the_journal_and_numbers_are_never_reused() {
    let mut game = campaign("srd-2014", &[TOM, "damage Tom 5", "damage Tom 7", "undo"]);
    assert!(said(&game.play("undo").unwrap()).contains("40"));
    assert_eq!(game.play("redo").unwrap().entry.number, 3);
    assert_eq!(game.play("damage Tom 1").unwrap().entry.number, 5);
    game.fails(1, "redo");
    assert_eq!(game.entry(4).unwrap().standing, Standing::Dropped);
    assert_eq!(game.get("Tom", "hp"), "34");
    game.assert_adds_up();
    game.all(&["undo", "undo", "undo"]);
    assert!(game.fails(1, "undo").contains("nothing to undo"));
}

#[test]
fn a_stale_revision_is_refused_and_a_repeated_key_does_nothing_more() {
    let mut game = campaign("srd-2014", &[TOM]);
    let seen = Some(game.revision().unwrap());
    let request = Request { revision: seen, key: Some("a".into()), ..game.request("damage Tom 5").unwrap() };
    let (first, second) = (game.write(&request).unwrap(), game.write(&request).unwrap());
    assert_eq!((first.repeated, second.repeated, &first.entry), (false, true, &second.entry));
    assert!(matches!(game.write(&Request { key: None, ..request }), Err(Error::Stale { .. })));
    game.all(&["damage Tom 1"]);
    let undo = Request { key: Some("b".into()), ..Request::new(Command::Undo) };
    assert_eq!([game.write(&undo).unwrap().did, game.write(&undo).unwrap().did], [Did::Undid; 2]);
    assert_eq!(game.get("Tom", "hp"), "35");
}

#[test]
fn a_dry_run_saves_nothing_and_foretells_no_dice() {
    let mut game = campaign("srd-2014", &[TOM, "damage Tom 39"]);
    let (before, revision) = (game.state(), game.revision().unwrap());
    let request = game.request("rest short --spend 4 --dry-run").unwrap();
    let sample = game.write(&request).unwrap();
    let exact = game.write(&Request { other_dice: false, ..request }).unwrap();
    game.all(&["undo --dry-run", "strike 3 --dry-run", "rules set dice=table --dry-run"]);
    game.rehearsal().unwrap().all(&["heal Tom 3", "rest long"]);
    assert_eq!((game.state(), game.revision().unwrap()), (before, revision));
    let real = game.play("rest short --spend 4").unwrap();
    assert_eq!(real.entry, exact.entry);
    assert_ne!(real.entry.answers, sample.entry.answers);
}

#[test]
fn several_calls_are_one_entry_or_none() {
    let mut game = campaign("srd-2014", &[]);
    let calls = |lines: &[&str]| {
        let calls = lines.iter().flat_map(|line| match game.request(line).unwrap().command {
            Command::Act(calls) => calls,
            other => panic!("{other:?}"),
        });
        Request::new(Command::Act(calls.collect()))
    };
    let (twice, both) = (calls(&[TOM, TOM]), calls(&[TOM, ANA]));
    assert!(game.write(&twice).is_err() && game.state().characters.is_empty());
    assert_eq!(game.write(&both).unwrap().after.state.characters.len(), 2);
    assert!(game.play("undo").unwrap().after.state.characters.is_empty());
}

#[test]
fn the_log_is_paged_and_filtered_by_character_and_day() {
    let game = campaign("srd-2014", &[TOM, ANA, "damage Tom 1", "advance 3d", "damage Ana 1", "damage Tom 1"]);
    let numbers = |page| Vec::from_iter(game.log(&page).unwrap().iter().map(|entry| entry.number));
    let all = Page::default;
    assert_eq!(numbers(Page { limit: 2, before: Some(6), ..all() }), [5, 4]);
    assert_eq!(numbers(Page { day: Some(1), ..all() }), [5, 4, 3, 2, 1]);
    assert_eq!(numbers(Page { day: Some(2), ..all() }), [5]);
    assert_eq!(numbers(Page { day: Some(4), ..all() }), [7, 6, 5]);
    assert_eq!(numbers(Page { day: Some(5), ..all() }), [0; 0]);
    assert_eq!(numbers(Page { who: Some(2), limit: 1, ..all() }), [6]);
    assert_eq!(numbers(Page { who: Some(1), day: Some(4), limit: 1, ..all() }), [7]);
}

#[test]
fn why_follows_computed_keys_and_reaches_far_back_for_stored_ones() {
    let mut game = campaign("srd-2014", &[TOM, ANA, "damage Tom 3", "exhaust Tom 4", "damage Ana 1"]);
    let turns =
        |why: bivouac_campaign::Why| Vec::from_iter(why.history.into_iter().map(|turn| (turn.entry.number, turn.to)));
    assert_eq!(turns(game.why("tom", "max-hp").unwrap()), [(5, "20".into()), (2, "40".into())]);
    (0..60).for_each(|_| game.all(&["damage Ana 1", "heal Ana 1"]));
    assert_eq!(turns(game.why("Tom", "hp").unwrap()), [(5, "20".into()), (4, "37".into()), (2, "40".into())]);
}

#[test]
fn words_are_read_in_any_order_and_mistakes_get_the_nearest_spelling() {
    let mut game = campaign("srd-2014", &[TOM, "add \"O'Neil the Bold\" --max-hp 9 --hit-dice 1d8"]);
    let entry = game.play("--force Damage --crit \"o'neil the bold\" --type=fire 2").unwrap().entry;
    assert!(entry.forced && game.get("O'Neil the Bold", "hp") == "7");
    assert_eq!(words::split(&entry.line()).unwrap(), entry.words);
    for (line, hint) in [
        ("damag Tom 1", "`damage`"),
        ("rest lnog", "`long`"),
        ("rest", "short"),
        ("damage Tom 1 --critt", "--crit"),
        ("udno", "`undo`"),
    ] {
        assert!(game.fails(2, line).contains(hint), "{line}");
    }
    assert!(game.fails(2, "rules with ../x.toml").contains("names a file"));
}

#[test]
fn a_count_of_days_may_be_typed_as_a_duration() {
    let mut game = campaign("adventurers-fatigue", &[TOM]);
    for (short, long) in [("skip 7", "skip 7d"), ("downtime 2", "downtime 2D")] {
        assert_eq!(game.request(short).unwrap(), game.request(long).unwrap());
    }
    game.fails(2, "skip 7h");
    game.fails(2, "damage Tom 7d");
}

#[test]
fn an_edit_tells_what_it_did_and_that_a_plus_adds_nothing() {
    let mut game = campaign("srd-2014", &[TOM]);
    game.fails(2, "edit Tom --max-hp +5");
    assert!(said(&game.play("edit Tom --max-hp 5").unwrap()).contains("40/40 → 5/5"));
    let notes = game.play("add Bo --max-hp 9 --hit-dice 1d8 --con +3").unwrap().notes;
    assert!(notes.iter().any(|note| note.text.contains("set to 3") && note.secret), "{notes:?}");
    game.all(&["report Tom died", "revive Tom"]);
    assert!(said(&game.play("undo").unwrap()).contains("State now dead"));
}

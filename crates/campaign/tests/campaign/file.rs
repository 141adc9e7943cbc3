use std::fs;
use std::path::PathBuf;

use bivouac_campaign::{Campaign, FORMAT, Page, Request};
use bivouac_rules::{ModuleKind, Setup, compile};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::{TOM, Table, start};

const STORY: [&str; 9] = [
    TOM,
    "damage Tom 30",
    "rest short --spend 2 --roll hit-die=5,3",
    "rules set clock=loose",
    "amend 3 -- damage Tom 25",
    "damage Tom 2",
    "undo",
    "damage Tom 1",
    "undo",
];

fn saved(lines: &[&str]) -> (TempDir, PathBuf, Campaign) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ours.bivouac");
    let mut game = Campaign::create(&path, &start("srd-2014")).unwrap();
    game.all(lines);
    (folder, path, game)
}

fn exported(game: &Campaign) -> Vec<u8> {
    let mut json = Vec::new();
    game.export(&mut json).unwrap();
    json
}

/// Checks a campaign that has played [`STORY`], by going on with it.
fn assert_whole(mut game: Campaign) {
    assert_eq!(game.log(&Page::default()).unwrap().len(), 8);
    game.assert_adds_up();
    for (line, hp) in
        [("redo", "26"), ("undo", "27"), ("undo", "22"), ("amend 3 -- damage Tom 20", "32"), ("heal Tom 1", "33")]
    {
        game.all(&[line]);
        assert_eq!(game.get("Tom", "hp"), hp);
    }
}

#[test]
fn a_copy_a_backup_and_an_export_are_each_the_whole_campaign() {
    let (folder, path, game) = saved(&STORY);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    let [copy, backup, import] = ["copy", "backup", "import"].map(|name| folder.path().join(name));
    fs::copy(&path, &copy).unwrap();
    game.backup(&backup).unwrap();
    Campaign::import(&import, &exported(&game)[..]).unwrap();
    for path in [copy, backup, import] {
        assert_eq!(game.backup(&path).unwrap_err().status(), 2);
        let other = Campaign::open(&path).unwrap();
        assert!(exported(&other) == exported(&game));
        assert_whole(other);
    }
}

#[test]
fn a_stored_campaign_of_each_format_opens_whole() {
    for format in 1..=FORMAT {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("old.bivouac");
        fs::copy(format!("tests/campaign/format-{format}.sqlite"), &path).unwrap();
        let game = Campaign::open(&path).unwrap();
        // A campaign plays its own copy of the rule text, so all of that has to go on loading.
        let stored = game.rulebook().unwrap();
        for set in stored.headers().iter().filter(|header| header.kind == ModuleKind::RuleSet) {
            let offered = compile(&Setup::of(&set.id), &stored).unwrap().outline.header.modules;
            let with = offered.into_iter().map(|(id, _)| id).filter(|id| id != "epic").collect();
            compile(&Setup { with, ..Setup::of(&set.id) }, &stored).unwrap();
        }
        assert_whole(game);
    }
}

#[test]
#[ignore = "run once for each new format, to store its campaign"]
fn store_a_campaign_of_this_format() {
    let mut game = Campaign::in_memory(&start("srd-2014")).unwrap();
    game.all(&STORY);
    game.backup(format!("tests/campaign/format-{FORMAT}.sqlite").as_ref()).unwrap();
    assert_whole(game);
}

#[test]
fn an_export_that_was_cut_or_edited_makes_no_file() {
    let (folder, _, game) = saved(&STORY);
    let json = exported(&game);
    let mut edited: Value = serde_json::from_slice(&json).unwrap();
    edited["state"]["characters"][0]["hp"] = 1.into();
    for json in [&json[..json.len() / 2], edited.to_string().as_bytes(), b"[]"] {
        assert_eq!(Campaign::import(&folder.path().join("new"), json).err().unwrap().status(), 2);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_export_comes_back_in_any_order_and_layout() {
    let (folder, _, game) = saved(&STORY);
    let json = exported(&game);
    let mut keys: Vec<_> = serde_json::from_slice::<Map<_, _>>(&json).unwrap().into_iter().collect();
    keys.push(("comment".into(), json!({ "by": ["us"] })));
    for turn in 0..keys.len() {
        keys.rotate_left(1);
        let text = format!("\u{feff}{:#}\r\n", Value::Object(keys.iter().rev().cloned().collect()));
        let again = Campaign::import(&folder.path().join(turn.to_string()), text.as_bytes()).unwrap();
        assert!(exported(&again) == json);
    }
}

#[test]
fn an_export_that_lacks_a_part_is_refused() {
    let (folder, _, game) = saved(&STORY);
    let whole: Map<_, _> = serde_json::from_slice(&exported(&game)).unwrap();
    let refused = |key: &str, value: Option<Value>, words: &str| {
        let mut edited = whole.clone();
        edited.remove(key);
        edited.extend(value.map(|value| (key.to_owned(), value)));
        let json = Value::Object(edited).to_string();
        let error = Campaign::import(&folder.path().join("new"), json.as_bytes()).err().unwrap();
        assert!(error.status() == 2 && error.to_string().contains(words), "{key}: {error}");
    };
    whole.keys().for_each(|key| refused(key, None, key));
    refused("bivouac-campaign", Some(json!(2)), "update Bivouac");
    refused("editions", Some(json!({})), "rule text is missing");
    refused("entries", Some(json!([])), "does not add up");
    refused("entries", Some(json!([whole["entries"][0], whole["entries"][2]])), "entry 2 is missing");
}

#[test]
fn no_export_is_written_that_could_not_be_brought_back() {
    let (_folder, _, mut game) = saved(&[]);
    game.write(&Request { words: vec!["x".repeat(4 << 20)], ..game.request(TOM).unwrap() }).unwrap();
    assert!(game.export(std::io::sink()).unwrap_err().to_string().contains("over 4 MiB"));
}

#[test]
fn a_file_that_cannot_be_used_is_named_and_left_as_it_is() {
    let (_folder, path, game) = saved(&STORY);
    drop(game);
    let whole = fs::read(&path).unwrap();
    // SQLite's header holds the format at byte 60, and the application's number at 68.
    let patched = |at: usize| [&whole[..at], &[0, 0, 0, 99], &whole[at + 4..]].concat();
    for (bytes, status, message) in [
        (whole[..whole.len() / 2].to_vec(), 3, "cut short"),
        (whole[..whole.len() - 1].to_vec(), 3, "cut short"),
        (patched(60), 3, "newer Bivouac"),
        (patched(68), 2, "not a Bivouac campaign"),
        (b"a shopping list".to_vec(), 2, "not a Bivouac campaign"),
        (Vec::new(), 2, "not a Bivouac campaign"),
    ] {
        fs::write(&path, &bytes).unwrap();
        let error = Campaign::open(&path).err().unwrap();
        assert!(error.status() == status && error.to_string().contains(message), "{error}");
        assert_eq!(Campaign::create(&path, &start("srd-2014")).err().unwrap().status(), 2);
        assert!(fs::read(&path).unwrap() == bytes);
    }
}

#[test]
fn many_writers_lose_and_double_nothing() {
    let (_folder, path, game) = saved(&["add Tom --max-hp 1000 --hit-dice 5d8"]);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| Campaign::open(&path).unwrap().all(&["damage Tom 1"; 15]));
        }
    });
    assert_eq!((game.get("Tom", "hp").as_str(), game.revision().unwrap()), ("880", 122));
    game.assert_adds_up();
}

#[test]
fn what_a_face_keeps_is_outside_the_journal() {
    let (_folder, path, game) = saved(&[]);
    game.keep("key", Some("secret")).unwrap();
    let again = Campaign::open(&path).unwrap();
    assert_eq!((again.kept("key").unwrap().as_deref(), again.revision().unwrap()), (Some("secret"), 1));
    game.keep("key", None).unwrap();
    assert_eq!(again.kept("key").unwrap(), None);
}

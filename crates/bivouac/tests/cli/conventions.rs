use std::process::Stdio;

use crate::{TOM, Table};

const NEW: &str = "new --rules srd-2014";

#[test]
fn each_failure_has_its_status_and_remedy_and_changes_nothing() {
    let table = Table::after(&[]);
    assert!(table.exits(2, "status").1.contains("bivouac new"));
    assert!(table.exits(2, "new").1.contains("srd-2014"));
    assert!(table.exits(2, "new --rules raly").1.contains("`rally`"));
    assert!(table.exits(3, "new --rules rally --campaign no/such/folder").1.contains("folder"));
    assert_eq!(std::fs::read_dir(&table.0).unwrap().count(), 0);

    let table = Table::after(&[NEW, TOM, "rest long"]);
    let file = || std::fs::read(table.path("campaign.bivouac")).unwrap();
    let before = file();
    for (status, line, remedy) in [
        (1, "rest long", "--force"),
        (2, NEW, "never overwritten"),
        (2, "stauts", "`status`"),
        (2, "damage Tim 3", "`Tom`"),
        (2, "get Tom hpp", "`hp`"),
        (2, "log --dya 1", "--day"),
        (2, "log 99", "1 to 3"),
        (2, "rules wiht gritty", "`with`?"),
        (2, "rules show gritti", "`gritty`"),
        (2, "status --campaign", "file"),
        (2, "run nothing.txt", "cannot read"),
        (2, "damage Tom 12 fire", "write --type fire"),
        (2, "death-save Tom 14", "--roll 14"),
        (2, "undo 2", "`strike 2`"),
        (2, "add Bo --hp 45", "`--max-hp`?"),
        (2, "add Bo", "--max-hp (Maximum HP) and --hit-dice"),
        (2, "why Tom", "needs KEY"),
        (2, "export hanout", "`handout`?"),
        (2, "injure Tom", "`rules with injuries`"),
        (2, "absent Tom", "`away`?"),
        (2, "odds death-save Tom", "odds --of Tom:KEY -- death-save Tom"),
        (2, "new --rules 5e --campaign other", "srd-2024: "),
        (3, "backup nowhere/copy.bivouac", "no folder nowhere"),
        (2, "damage Tom 1000001 --json", "\"status\": 2"),
    ] {
        let (_, why) = table.exits(status, line);
        assert!(why.contains(remedy) && file() == before, "{line}: {why}");
    }
}

#[test]
fn the_flag_wins_over_the_variable_which_wins_over_the_folder() {
    let table = Table::after(&[NEW, "new --rules rally --campaign=a", "--campaign b new --rules reluria"]);
    for (line, rules) in [("log 1", "rally"), ("log 1 --campaign b", "reluria")] {
        let out = table.command(line).env("BIVOUAC_CAMPAIGN", "a").output().unwrap().stdout;
        assert!(String::from_utf8_lossy(&out).contains(rules));
    }
    assert!(table.run("log 1").contains("srd-2014"));
}

#[test]
fn every_command_speaks_json() {
    let table = Table::after(&[]);
    table.save("script", "damage Tom 1\nget Tom hp");
    let lines = [
        NEW,
        TOM,
        "undo",
        "redo",
        "status",
        "log",
        "why Tom hp",
        "rules list",
        "rules show",
        "rules show keys",
        "rules with gritty",
        "backup",
    ];
    assert!(lines.iter().all(|line| !table.json(line).is_null()));
    assert_eq!(table.json("run script")[1]["value"], "39");
    assert_eq!(table.json("amend 4 -- damage Tom 2 --dry-run")["dry-run"], true);
    assert_eq!(table.run("get Tom hp"), "39");
}

#[test]
fn a_script_stops_at_its_first_failure_and_keeps_the_lines_before() {
    let table = Table::after(&[]);
    table.save(
        "night",
        &format!("\u{feff}# Ours\r\n{NEW}\r\nbivouac {TOM}\r\n\r\ndamage Tom 5 # ouch\r\nredo\r\ndamage Tom 5\r\n"),
    );
    table.exits(1, "run night --dry-run");
    assert!(!table.path("campaign.bivouac").exists());
    assert!(table.exits(1, "run night").1.contains("night, line 6"));
    table.save("more", "damage Tom 5\nget Tom hp");
    assert!(table.run("run more --dry-run").contains("\n30\n"));
    assert_eq!(table.run("get Tom hp"), "35");
    table.save("loop", "run loop");
    table.exits(2, "run loop");
}

#[test]
fn a_backup_of_either_kind_comes_back_whole() {
    let table = Table::after(&["demo --save campaign.bivouac"]);
    for name in ["all.json", "copy.bivouac"] {
        table.run(&format!("backup {name}"));
        table.run(&format!("new --from {name} --campaign {name}.again"));
        assert_eq!(table.json("log --all"), table.json(&format!("log --all --campaign {name}.again")));
        table.exits(2, &format!("backup {name}"));
    }
    rusqlite::Connection::open(table.path("copy.bivouac")).unwrap().execute("DELETE FROM edition", []).unwrap();
    table.exits(2, "new --from copy.bivouac --campaign broken");
    assert!(!table.path("broken").exists());
}

#[test]
fn a_line_may_be_typed_loosely_where_its_meaning_is_plain() {
    let table = Table::after(&[NEW, TOM, "damage Tom 3"]);
    for (loose, exact) in [
        ("odds 1d20 + 5 - 1 --at-least 9", "odds 1d20+5-1 --at-least 9"),
        ("odds --of Tom:hp damage Tom 1", "odds --of Tom:hp -- damage Tom 1"),
        ("amend 3 --dry-run -- bivouac damage all 4", "amend 3 --dry-run -- damage all 4"),
    ] {
        assert_eq!(table.run(loose), table.run(exact));
    }
}

#[test]
fn a_file_or_a_campaign_that_was_nearly_named_is_pointed_to() {
    let table = Table::after(&[]);
    table.save("ours.toml", "");
    for line in ["new --rules ours", "simulate ours"] {
        assert!(table.exits(2, line).1.contains("did you mean `ours.toml`?"), "{line}");
    }
    if cfg!(target_os = "linux") {
        std::fs::create_dir(table.path("bivouac")).unwrap();
        table.run("new --rules rally --campaign 'bivouac/Our game.bivouac'");
        let said = table.command("status").env("XDG_DATA_HOME", table.path("")).output().unwrap().stderr;
        assert!(String::from_utf8_lossy(&said).contains("bivouac/Our game.bivouac'"));
    }
}

#[test]
fn help_shows_the_campaigns_own_commands_with_their_rules() {
    let table = Table::after(&[]);
    assert!(table.run("--help").contains("demo") && table.run("rules set --help").contains("--for WHO"));
    table.run("new --rules adventurers-fatigue");
    let overview = table.run("--help");
    assert!(overview.contains("go-hungry") && !overview.contains("rally start"));
    assert!(table.run("rest --help").contains("rest short"));
    let help = table.run("rest long --help");
    assert!(
        help.contains("- squalid: ") && help.contains("Our ruling") && help == table.run("help rest long"),
        "{help}"
    );
}

#[test]
fn completions_and_the_man_page_cover_every_rule_set() {
    let table = Table::after(&[]);
    let (script, page) = (table.run("completions bash"), table.run("man"));
    assert!(["--first-watch", "srd-2014", "trek"].iter().all(|word| script.contains(word)));
    assert!(page.contains("BIVOUAC RALLY START") && page.contains("Usage: bivouac damage LIST N"));
}

#[test]
fn control_characters_and_colour_never_reach_a_pipe() {
    let table = Table::after(&[NEW, TOM]);
    let nasty = "'x\u{1b}]0;title\u{7}\u{9b}2J\u{202e}'";
    for line in [
        &format!("exhaust Tom --cause {nasty}"),
        &format!("damage {nasty} 1"),
        &format!("log --{nasty}"),
        nasty,
        "status",
        "log",
        "log --json",
    ] {
        let done = table.command(line).output().unwrap();
        let text = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        assert!(!text.is_empty() && !text.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{line}");
    }
}

#[test]
fn a_reader_that_has_gone_is_no_failure() {
    let table = Table::after(&[NEW, TOM]);
    for line in ["rules show", "damage Tom 1"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let done = table.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(done.status.success() && done.stderr.is_empty());
    }
    assert_eq!(table.run("get Tom hp"), "39");
}

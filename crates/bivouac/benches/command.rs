//! Every command, each a process of its own, on a new campaign and on a long one with the same party.

mod long;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use bivouac_campaign::Campaign;
use divan::Bencher;

const CHARACTERS: usize = 40;
const LONG: usize = 100_000;
const FILE: &str = "campaign.bivouac";
const HIT: &str = "damage Hero1 1";

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| Path::new(env!("CARGO_TARGET_TMPDIR")).join("command-bench"));

fn main() {
    if let Some(file) = std::env::var_os("COMMIT_ONE_ROW") {
        let db = rusqlite::Connection::open(file).unwrap();
        db.execute_batch("CREATE TABLE IF NOT EXISTS row (text); INSERT INTO row VALUES ('damage Tom 1')").unwrap();
        return;
    }
    divan::main();
    std::fs::remove_dir_all(&*FOLDER).ok();
}

/// Leaves in the folder a fresh campaign, and the files that commands read.
fn lay_out(characters: usize, entries: usize) {
    std::fs::remove_dir_all(&*FOLDER).ok();
    std::fs::create_dir_all(&*FOLDER).unwrap();
    long::campaign(&FOLDER.join(FILE), characters, entries);
    let actor = r#"{"name": "Hero1", "type": "character", "items": [],
        "system": {"abilities": {"con": {"value": 10}}, "attributes": {"hp": {"value": 9, "max": 100000}}}}"#;
    for (name, text) in [
        ("party.csv", "Name,Max HP,Hit Dice\nHero2,90000,6d8\nNewcomer,30,3d8"),
        ("actor.json", actor),
        ("script.txt", &format!("{HIT}\n").repeat(10)),
    ] {
        std::fs::write(FOLDER.join(name), text).unwrap();
    }
    // A copy compiles its rules until its first write.
    bivouac(HIT);
}

fn run(command: &mut Command) {
    let status = command.current_dir(&*FOLDER).stdin(Stdio::null()).stdout(Stdio::null()).status().unwrap();
    assert!(status.success(), "{command:?}");
}

fn bivouac(line: &str) {
    run(Command::new(env!("CARGO_BIN_EXE_bivouac")).args(line.split(' ')).env_remove("BIVOUAC_CAMPAIGN"));
}

/// Times the line that `prepare` gives, which is not timed. A line may make the file `out`.
fn time(bencher: Bencher, characters: usize, entries: usize, mut prepare: impl FnMut() -> String) {
    let laid_out = LazyCell::new(|| lay_out(characters, entries));
    let prepare = || {
        LazyCell::force(&laid_out);
        ["out", "out.json"].iter().for_each(|name| _ = std::fs::remove_file(FOLDER.join(name)));
        prepare()
    };
    bencher.with_inputs(prepare).bench_local_refs(|line| bivouac(line));
}

/// After a fresh hit, the number of the entry that is so far back. The hit is 1 back.
fn entry(back: i64) -> i64 {
    bivouac(HIT);
    Campaign::open(&FOLDER.join(FILE)).unwrap().next_undo().unwrap().unwrap().number + 1 - back
}

/// The least that any durable write costs.
#[divan::bench(sample_size = 1, sample_count = 21)]
fn one_row_committed() {
    std::fs::create_dir_all(&*FOLDER).unwrap();
    run(Command::new(std::env::current_exe().unwrap()).env("COMMIT_ONE_ROW", "floor.sqlite"));
}

#[divan::bench(sample_size = 1, sample_count = 21, args = [HIT, "rest long --at 22:00", "status"])]
fn party_of_four(bencher: Bencher, line: &str) {
    time(bencher, 4, 0, || line.to_owned());
}

/// Each row is a name, how many samples to take, the untimed lines before each, and the timed line.
macro_rules! by_journal_length {
    ($($name:ident * $samples:literal: $before:expr, $line:expr;)*) => {$(
        #[divan::bench(sample_size = 1, sample_count = $samples, args = [0, LONG])]
        fn $name(bencher: Bencher, entries: usize) {
            time(bencher, CHARACTERS, entries, || {
                <[&str]>::iter(&$before).for_each(|line| bivouac(line));
                $line.into()
            });
        }
    )*};
}

by_journal_length! {
    damage * 21: [], HIT;
    rest * 21: [HIT], "rest long --at 22:00";
    skip_a_week * 11: [HIT], "skip 7";
    status * 21: [], "status";
    get * 21: [], "get Hero1 hp";
    why * 21: [HIT], "why Hero1 hp";
    why_of_an_old_change * 21: [], "why Hero1 max-hp";
    log * 21: [HIT], "log";
    log_of_one * 21: [HIT], "log --who Hero1";
    log_of_a_day * 21: [], "log --day 1";
    log_of_one_and_a_day * 21: [], "log --who Hero1 --day 1";
    log_further_back * 21: [], "log --before 30";
    log_all * 3: [], "log --all";
    log_all_as_json * 3: [], "log --all --json";
    undo * 21: [HIT], "undo";
    redo * 21: [HIT, "undo"], "redo";
    amend_the_last * 21: [], format!("amend {} -- damage Hero1 2", entry(1));
    strike_the_last * 21: [], format!("strike {}", entry(1));
    rules_set * 11: ["rules unset clock"], "rules set clock=loose";
    rules_show * 11: [], "rules show";
    odds_of * 11: [HIT], "odds --of Hero1:hp -- rest short --spend Hero1=2";
    simulate * 3: [], "simulate crawl --runs 100";
    run_ten_lines * 5: [], "run script.txt";
    run_dry * 5: [], "run script.txt --dry-run";
    import * 11: ["undo"], "import party.csv";
    export_handout * 11: [], "export handout --to out";
    export_markdown * 11: [], "export markdown --to out";
    export_homebrewery * 11: [], "export homebrewery --to out";
    export_trackers * 11: [], "export trackers --to out";
    export_party * 11: [], "export party --to out";
    export_foundry * 11: [], "export foundry actor.json --to out";
    export_recap * 3: [], "export recap --to out";
    export_journal * 3: [], "export journal --to out";
    export_campaign * 3: [], "export campaign --to out";
    backup * 3: [], "backup out";
    backup_as_json * 3: [], "backup out.json";
    new_from * 3: ["backup out.json"], "new --from out.json --campaign out";
}

/// A day more moves the clock of every later entry, so that all of them are written anew.
#[divan::bench(sample_size = 1, sample_count = 1, args = [100, 1_000, 10_000])]
fn amend_back(bencher: Bencher, back: i64) {
    time(bencher, CHARACTERS, LONG, || format!("amend {} -- advance 1d", entry(back)));
}

#[divan::bench(sample_size = 1, sample_count = 1, args = [100, 1_000, 10_000])]
fn strike_back(bencher: Bencher, back: i64) {
    time(bencher, CHARACTERS, LONG, || format!("strike {}", entry(back)));
}

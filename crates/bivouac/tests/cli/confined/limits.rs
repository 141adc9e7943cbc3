//! Each limit that the manual states, just passed. A run that needs much memory or time to refuse is killed.

use std::io::Write;

use serde_json::{Value, json};

use crate::{TOM, Table};

/// 1 GB of address space, and 10 seconds of a processor however busy the machine is.
pub const CAPS: &str = "ulimit -v 1000000; ulimit -t 10";
const RULES: &str = "format = 1\nid = \"big\"\n";

impl Table {
    fn refuses(&self, line: &str, words: &str) {
        self.fails_cleanly(CAPS, line, 2, words);
    }

    /// A file that takes no room on the disk.
    fn save_zeros(&self, name: &str, length: u64) {
        std::fs::File::create(self.path(name)).unwrap().set_len(length).unwrap();
    }
}

fn table() -> Table {
    Table::after(&["new --rules adventurers-fatigue", TOM])
}

/// That many copies, each with its number in place of `#`.
fn numbered(count: usize, text: &str) -> String {
    (0..count).map(|number| text.replace('#', &number.to_string())).collect()
}

#[test]
fn what_is_typed() {
    let table = table();
    for (line, words) in [
        ("damage Tom 1000001", "1,000,000"),
        ("set Tom hp=-1000001", "1,000,000"),
        ("advance 1000000d1m", "1,000,000 days"),
        ("skip 3651", "3650"),
        ("travel 3651d", "3650"),
        ("downtime 3651", "3650"),
        (&format!("rename Tom {}", "n".repeat(61)), "60 characters"),
        (&format!("damage Tom 1 --type {}", "x".repeat(201)), "200 characters"),
        (&format!("edit Tom{}", numbered(1001, " --pool p#=1/short")), "1,000 times"),
        (&format!("odds {}1", "1+".repeat(250)), "500 characters"),
        (&format!("odds {}1{}", "(".repeat(33), ")".repeat(33)), "32 deep"),
        ("odds 10001d6", "10000 dice"),
        ("odds 5001d6adv", "10000 dice"),
        ("odds d100001", "1 to 100000"),
        ("odds 1000000000000001", "±1000000000000000"),
        ("odds --of Tom:hp --times 1001 -- damage Tom 1", "1000"),
    ] {
        table.refuses(line, words);
    }
}

#[test]
fn characters() {
    let table = Table::after(&[]);
    table.save("big.toml", RULES);
    for line in ["new --rules big.toml --campaign one.bivouac", "--campaign one.bivouac add Tom"] {
        table.run(line);
    }
    // A thousand commands would take far longer than copying Tom within an export.
    table.run("--campaign one.bivouac backup one.json");
    let mut whole: Value = serde_json::from_slice(&std::fs::read(table.path("one.json")).unwrap()).unwrap();
    for who in 2..=1000 {
        let mut record = whole["state"]["characters"][0].clone();
        record["name"] = format!("Tom {who}").into();
        let changes = record.as_object().unwrap().iter().map(|(key, to)| json!({ "who": who, "key": key, "to": to }));
        whole["entries"][1]["changes"].as_array_mut().unwrap().extend(changes);
        whole["state"]["characters"].as_array_mut().unwrap().push(record);
    }
    table.save("all.json", &whole.to_string());
    table.run("new --from all.json");
    table.refuses("add Ana", "the most is 1000");
}

#[test]
fn scripts() {
    let table = table();
    table.save_zeros("script.txt", (16 << 20) + 1);
    table.refuses("run script.txt", "16384 KiB");
    table.refuses("rules test script.txt", "16384 KiB");
    table.refuses("run /dev/zero", "16384 KiB");
    for length in [(64 << 10) + 1, 16 << 20] {
        table.save("script.txt", &"a ".repeat(length)[..length]);
        table.refuses("run script.txt", "line 1: this line is over 64 KiB");
    }
}

#[test]
fn exports() {
    let table = table();
    table.run("backup whole.json");
    let whole: Value = serde_json::from_slice(&std::fs::read(table.path("whole.json")).unwrap()).unwrap();
    let refuses = |json: &str, words: &str| {
        table.save("whole.json", json);
        table.refuses("new --from whole.json --campaign other.bivouac", words);
    };
    // The export with a text that makes the part at `pointer` one byte too long.
    let padded = |pointer: &str, inner: &str, limit: usize| {
        let (mut whole, inner) = (whole.clone(), format!("{pointer}{inner}"));
        *whole.pointer_mut(&inner).unwrap() = "".into();
        let length = whole.pointer(pointer).unwrap().to_string().len();
        *whole.pointer_mut(&inner).unwrap() = "#".into();
        whole.to_string().replace("\"#\"", &format!("\"{}\"", "x".repeat(limit + 1 - length)))
    };
    refuses(&padded("/state", "/characters/0/name", 4 << 20), "state is over 4 MiB");
    refuses(&padded("/entries/1", "/notes/0/text", 32 << 20), "over 32 MiB");
    refuses(&format!(r#"{{"entries":["{}"#, "x".repeat(33 << 20)), "over 32 MiB");
    refuses(&format!(r#"{{"entries":[{}"#, r#"{"a":["#.repeat(100_000)), "not a whole campaign");

    // Small records take the most memory for their length.
    let crowded = |number: usize, records: usize| {
        let mut entry = whole["entries"][1].clone();
        entry["number"] = number.into();
        entry["changes"] = json!([{ "who": 1, "key": format!("list-{number}"), "to": "#" }]);
        entry.to_string().replace("\"#\"", &format!("[{}{{}}]", r#"{"a":1},"#.repeat(records)))
    };
    refuses(&format!(r#"{{"entries":[{}]}}"#, crowded(1, 1 << 19)), "over 4 MiB without its notes");
    let halves = [1, 2, 3].map(|number| crowded(number, 1 << 18));
    refuses(&format!(r#"{{"entries":[{}]}}"#, halves.join(",")), "state is over 4 MiB");
}

#[test]
fn a_long_journal_goes_out_and_in_again_in_little_memory() {
    let table = table();
    table.run("backup short.json");
    let mut whole: Value = serde_json::from_slice(&std::fs::read(table.path("short.json")).unwrap()).unwrap();
    let mut entry = whole["entries"][1].clone();
    // Held at once, these hundred would take 250 MB.
    entry["changes"] = json!([{ "who": 1, "key": "list", "to": vec![json!({ "a": 1 }); 4000] }]);
    (entry["standing"], entry["number"]) = ("dropped".into(), "#".into());
    let entry = entry.to_string();
    let more: Vec<_> = (3..103).map(|number| entry.replace("\"#\"", &number.to_string())).collect();
    whole["entries"].as_array_mut().unwrap().push("#".into());
    table.save("long.json", &whole.to_string().replace("\"#\"", &more.join(",")));
    for line in ["new --from long.json", "backup again.json"] {
        let (status, said) = table.confined("ulimit -d 100000", &format!("{line} --campaign long.bivouac"));
        assert_eq!(status, Some(0), "{line}: {said}");
    }
    assert_eq!(table.json("log --last 1 --campaign long.bivouac")[0]["number"], 102);
    assert!(table.path("again.json").metadata().unwrap().len() >= table.path("long.json").metadata().unwrap().len());
}

#[test]
fn character_files() {
    let table = table();
    table.save_zeros("actor.json", (32 << 20) + 1);
    table.refuses("import actor.json", "32 MB");
    let list = |rows: &str| format!("Name,Max HP,Hit Dice,Level,Pools\n{rows}");
    for (text, words) in [
        (list(&numbered(101, "P#,9,1d8\n")), "at most 100"),
        (list(&numbered(1001, "P#,9,1d8\n")), "1000 characters"),
        (list(&"1,".repeat(200_001 - 5)), "200000 filled cells"),
        ("title\n".repeat(100) + &list("Ana,9,1d8"), "no header row"),
        (list("Ana,9,1d8,101"), "1 to 100"),
        (list(&format!("Ana,9,1d8,1,\"{}\"", numbered(501, "p#=1/short; "))), "over 500"),
        (list(&format!("{},9,1d8", "n".repeat(201))), "200 letters"),
    ] {
        table.save("party.csv", &text);
        table.refuses("import party.csv", words);
    }
    let mut workbook = zip::ZipWriter::new(std::fs::File::create(table.path("party.xlsx")).unwrap());
    workbook
        .start_file("xl/workbook.xml", zip::write::SimpleFileOptions::default().compression_level(Some(1)))
        .unwrap();
    workbook.write_all(&vec![b' '; (64 << 20) + 1]).unwrap();
    workbook.finish().unwrap();
    table.refuses("import party.xlsx", "64 MB once unpacked");
}

#[test]
fn rule_files() {
    let table = Table::after(&[]);
    let formula = |is: &str| format!("[value.v]\nis = '{is}'");
    let nested_blocks: String = (0..65).map(|depth| format!("{}if yes\n", " ".repeat(depth))).collect();
    let nested_blocks = nested_blocks + &" ".repeat(65) + "stop\n";
    for (text, words) in [
        ("#".repeat((1 << 20) + 1 - RULES.len()), "1024 KiB"),
        (numbered(2001, "[value.v#]\nis = 1\n"), "2000 entries"),
        (numbered(501, "[action.a#]\n"), "500 of `action`"),
        (numbered(501, "[input.i#]\nfor = 'x'\n"), "500 of `input`"),
        (numbered(501, "[table.t#]\n"), "500 of `table`"),
        (numbered(501, "[list.l#]\nitem = 'i#'\n"), "500 of `list`"),
        (numbered(1001, "[option.o#]\ndefault = 1\n"), "1000 of `option`"),
        (numbered(1001, "[stat.s#]\n"), "1000 of `stat`"),
        (numbered(1001, "[party.p#]\n"), "1000 of `party`"),
        // `core` has some of these already.
        (numbered(2000, "[rule.r#]\ntext = 'x'\n"), "2000 of `rule`"),
        (numbered(2000, "[step.s#]\n"), "2000 of `step`"),
        (format!("[step.s]\ntakes = '{}last: number'", numbered(64, "p#: number, ")), "at most 64"),
        (format!("[step.s]\ndo = '''\n{}'''", nested_blocks), "64 deep"),
        (formula(&format!("{}1", "1 + ".repeat(65))), "64 deep"),
        (format!("[list.l]\nitem = 'i'\nfields = '{}last: number'", numbered(64, "f#: number, ")), "at most 64"),
        (format!("[table.t]\ncolumns = '{}last: number'", numbered(64, "c#: number, ")), "at most 64"),
        (format!("[table.t.rows]\n{}", numbered(2001, "r# = {}\n")), "2000"),
        (numbered(2001, "[timer.t#]\nat = 'now'\ndo = 'stop'\n"), "2000"),
        (numbered(2001, "[show.s#]\ntext = 'x'\n"), "2000"),
        (numbered(2001, "[[on.join-party]]\ndo = 'stop'\n"), "2000"),
        (formula(&format!("{}1{}", "(".repeat(65), ")".repeat(65))), "64 deep"),
        (format!("[stat.{}]", "n".repeat(65)), "cannot be a name"),
        (formula("1000001"), "1,000,000"),
        (formula("1001d6"), "1,000 dice"),
        (formula("1d1000001"), "1,000,000"),
    ] {
        table.save("big.toml", &format!("{RULES}{text}"));
        table.refuses("new --rules big.toml", words);
    }
    table.save("big.toml", &format!("{RULES}{}", numbered(101, "[value.v#]\nis = 'missing-#'\n")));
    let (_, mistakes) = table.confined(CAPS, "new --rules big.toml");
    assert_eq!(mistakes.matches("is = 'missing-").count(), 100);
    table.save("big.toml", RULES);
    for number in 0..64 {
        table.save(&format!("m{number}.toml"), &format!("format = 1\nid = 'm{number}'\nkind = 'module'"));
    }
    table.refuses(&format!("new --rules big.toml{}", numbered(63, " --with m#.toml")), "64 files");
    table.refuses(&format!("new --rules big.toml{}", numbered(64, " --with m#.toml")), "64 rule files");
}

#[test]
fn what_one_command_does() {
    let go = |statements: &str| format!("[action.go]\ndo = '''\n{statements}\n'''\n");
    let chain: String = (0..200).map(|step| format!("[step.s{step}]\ndo = 's{}'\n", step + 1)).collect();
    for (text, line, words) in [
        (go("repeat 1001: add(l)") + "[list.l]\nitem = 'i'\nfields = 'n: number'\nparty = true", "go", "most is 1000"),
        (go("s0") + &chain + "[step.s200]", "go", "200 deep"),
        (go("repeat 1000000\n    repeat 101: n = 1 - n") + "[party.n]", "go", "more than one command can do"),
        (go("repeat 100001: say \"x\""), "go", "more than one journal entry can tell"),
        ("[timer.t]\nat = 'now'\ndo = 'stop'".to_owned(), "advance 1h", "again and again"),
    ] {
        let table = Table::after(&[]);
        table.save("big.toml", &format!("{RULES}{text}"));
        table.run("new --rules big.toml");
        table.refuses(line, words);
    }
}

#[test]
fn adventures() {
    let table = table();
    let days = |repeat: usize, steps: usize| {
        format!("[[days]]\nrepeat = {repeat}\nsteps = [{}]\n", "{ wait = '1m' },".repeat(steps))
    };
    for (text, words) in [
        ("#".repeat((1 << 20) + 1), "1024 KiB"),
        (days(3650, 1) + &days(1, 1), "3,650 days"),
        (days(2500, 20) + &days(1, 1), "50,000 steps"),
        (days(1, 1).replace("1m", "30d1m"), "30 days"),
    ] {
        table.save("long.toml", &text);
        table.refuses("simulate long.toml", words);
    }
    table.refuses("simulate crawl --runs 1000000001", "1,000,000,000");
    table.refuses("simulate crawl --level 21", "1 to 20");
    table.refuses("sweep crawl foe-damage=1..101:1", "100 values");
}

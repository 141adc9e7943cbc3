//! The program on a real pseudo-terminal.

use rexpect::process::wait::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use crate::{TOM, Table};

const PATIENCE_MS: u64 = 30_000;

fn seated(table: &Table, line: &str, variables: &[(&str, &str)]) -> PtySession {
    let mut command = table.command(line);
    command.env("TERM", "xterm").envs(variables.iter().copied());
    spawn_command(command, Some(PATIENCE_MS)).unwrap()
}

fn exit_status(session: &PtySession) -> i32 {
    let WaitStatus::Exited(_, status) = session.process.wait().unwrap() else { panic!("it was killed") };
    status
}

/// Waits for each text and the prompt after it, types the reply, and returns what is printed after the last.
fn converse(table: &Table, line: &str, talk: &[(&str, &str)]) -> String {
    let mut session = seated(table, line, &[("NO_COLOR", "1")]);
    for (heard, reply) in talk {
        let asked = session.exp_string("\n  ? ").map(|before| before.replace("\r\n", " ")).unwrap();
        assert!(asked.contains(heard), "`{line}` should say `{heard}` here:\n{asked}");
        session.send_line(reply).unwrap();
    }
    let rest = session.exp_eof().unwrap();
    assert_eq!(exit_status(&session), 0, "{rest}");
    rest
}

#[test]
fn one_night_with_real_dice() {
    let ana = "add Ana --max-hp 30 --hit-dice 5d6";
    let table = Table::after(&[
        "new --rules rally --with injuries --with no-sleep --set dice=table --seed 1",
        TOM,
        ana,
        "rally start",
        "damage Tom 25",
    ]);

    // Nobody asked for a save, but Ana drops. A face that the die lacks is asked for again.
    converse(&table, "damage Ana 38 --type cold", &[("Ana: ", "21"), ("no 21", "fail"), ("GM, for Ana: ", "1")]);
    assert_eq!(table.run("get Ana major-injuries"), "1");
    table.run("heal Ana 30");

    converse(
        &table,
        "rest short --who Tom",
        &[("Tom: ", "D"), ("1d8", "5"), ("Tom: ", "1"), ("1d8", "3"), ("Tom: ", "y"), ("1d8", "2"), ("Tom: ", "")],
    );
    assert_eq!([table.run("get Tom hp"), table.run("get Tom hit-dice")], ["31", "2"]);

    // They stay awake until the Rally reaches its mark, and go on.
    converse(&table, "advance 24h", &[("Tom: ", "total 12"), ("Ana: ", ""), ("Rally", "yes")]);
    assert_eq!([table.run("get party rally-days"), table.run("get Tom exhaustion")], ["2", "0"]);
    assert_eq!(
        table.json("log --last 1")[0]["answers"][1]["answer"]["faces"].as_array().map(Vec::is_empty),
        Some(false)
    );
}

#[test]
fn leaving_a_question_changes_nothing_and_holds_nobody_up() {
    let table = Table::after(&["new --rules srd-2014 --set dice=table", TOM]);
    let mut session = seated(&table, "exhaust Tom --dc 10", &[]);
    session.exp_string("  ? ").unwrap();
    table.run("damage Tom 1");
    session.send_control('d').unwrap();
    session.exp_string("nothing has changed").unwrap();
    assert_eq!((exit_status(&session), table.json("log").as_array().unwrap().len()), (1, 3));
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let table = Table::after(&["new --rules srd-2014", TOM]);
    let coloured = |variables| seated(&table, "status", variables).exp_eof().unwrap().contains('\u{1b}');
    assert!(coloured(&[]) && !coloured(&[("NO_COLOR", "1")]));
}

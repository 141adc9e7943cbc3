//! Terminals, bots on the API and players' phones, all writing to one campaign at once.

use bivouac_campaign::{Campaign, Page};
use serde_json::{Value, json};

use crate::Table;
use crate::server::{API, SERVE, Server, split_link};

/// Each writer spends the `ki` of one of them.
const PARTY: [&str; 7] = ["Ana", "Bo", "Cy", "Dag", "Eir", "Fay", "Gil"];

impl Server {
    /// All these writers share one address, and in the long mode they reach its limit.
    fn send_in_turn(&self, key: &str, request: &str, kind: &str, body: &str) -> (u16, String) {
        loop {
            match self.send(key, request, kind, body) {
                (429, _) => std::thread::sleep(std::time::Duration::from_millis(100)),
                reply => return reply,
            }
        }
    }

    /// Looks and writes until nobody comes in between. Gives the revision that was seen.
    fn insist(&self, key: &str, write: impl Fn(i64) -> (u16, String)) -> i64 {
        let mut stale = 0;
        loop {
            let (status, body) = self.send_in_turn(key, &format!("GET {API}"), "json", "");
            assert_eq!(status, 200, "{body}");
            let seen = serde_json::from_str::<Value>(&body).unwrap()["revision"].as_i64().unwrap();
            assert!(seen > stale, "the latest revision was refused as stale");
            match write(seen) {
                (200, _) => return seen,
                (409, _) => stale = seen,
                (status, body) => panic!("{status}: {body}"),
            }
        }
    }

    /// Sends its command again, as if the reply had been lost.
    fn as_bot(&self, who: &str, turn: usize) {
        let write = |revision| {
            let body = json!({ "revision": revision, "line": format!("use {who} ki"), "key": format!("{who}{turn}") });
            self.send_in_turn(&self.key, &format!("POST {API}/commands"), "json", &body.to_string())
        };
        let (_, again) = write(self.insist(&self.key, write));
        assert_eq!(serde_json::from_str::<Value>(&again).unwrap()["repeated"], true, "{again}");
    }

    /// Taps twice.
    fn as_phone(&self, who: &str, link: &str) {
        let (seat, key) = split_link(link);
        let write = |revision| {
            let form = format!("revision={revision}&do=use&all.%231={who}&all.%232=ki");
            self.send_in_turn(key, &format!("POST {seat}/act"), "x-www-form-urlencoded", &form)
        };
        assert_eq!(write(self.insist(key, write)).0, 409);
    }
}

#[test]
fn every_acknowledged_command_is_played_exactly_once() {
    let turns = if std::env::var_os("BIVOUAC_LONG").is_some() { 50 } else { 8 };
    let table = Table::after(&["new --rules srd-2014"]);
    for who in PARTY {
        table.run(&format!("add {who} --max-hp 9 --hit-dice 1d8 --pool ki=100/short"));
    }
    let server = Server::start(table.command(SERVE));
    let (_, players) = server.send(&server.key, "GET /c/campaign/players", "json", "");
    let links: Vec<_> = players.split(&format!("value=\"http://{}", server.host)).skip(1).collect();

    std::thread::scope(|scope| {
        for (seat, who) in PARTY.into_iter().enumerate() {
            let (table, server, link) = (&table, &server, links[seat]);
            scope.spawn(move || {
                for turn in 0..turns {
                    match seat {
                        0..3 => server.as_phone(who, link),
                        3..5 => server.as_bot(who, turn),
                        _ => {
                            assert_eq!(table.exits(0, &format!("use {who} ki")).1, "");
                            table.run(&format!("backup {who}-{turn}.bivouac"));
                        }
                    }
                }
            });
        }
    });
    drop(server);

    let campaign = Campaign::open(&table.path("campaign.bivouac")).unwrap();
    let journal = campaign.log(&Page { limit: 1000, ..Page::default() }).unwrap();
    assert_eq!(journal.len(), 1 + PARTY.len() * (1 + turns));
    for who in PARTY {
        assert_eq!(journal.iter().filter(|entry| entry.line() == format!("use {who} ki")).count(), turns, "{who}");
        assert_eq!(table.run(&format!("get {who} pool:ki")), (100 - turns).to_string(), "{who}");
    }
    // `new --from` checks that a journal adds up to its state, here also in a copy made in the thick of it.
    for name in ["campaign", "Gil-1"] {
        table.run(&format!("--campaign {name}.bivouac backup {name}.json"));
        table.run(&format!("--campaign {name}.checked new --from {name}.json"));
    }
}

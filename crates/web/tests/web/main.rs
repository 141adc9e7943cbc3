mod api;
mod campaigns;
mod charts;
mod client;
mod files;
mod forms;
mod lab;
mod questions;
mod safety;
mod workshop;

use std::path::PathBuf;

use bivouac_campaign::{Campaign, words};
use bivouac_web::{Limits, Options};
use client::{Connection, Reply, Running};
use serde_json::{Value, json};

const GM: &str = "/c/Game";
const API: &str = "/api/campaigns/Game";
const PARTY: [&str; 2] =
    ["add Tom --max-hp 40 --hit-dice 5d8 --con 14", "add Ana --max-hp 30 --hit-dice 5d6 --slots 2"];

/// A served campaign called Game.
struct Game {
    server: Running,
    folder: tempfile::TempDir,
}

impl Game {
    /// Tom and Ana under these flags of `new`.
    fn under(flags: &str) -> Self {
        Self::after(flags, &PARTY, Limits::default())
    }

    fn after(flags: &str, lines: &[&str], limits: Limits) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let game = Self { server: Running::start(Options { limits, ..client::options(folder.path()) }), folder };
        let start = words::parse_new(&words::split(&format!("new --seed 1 --rules {flags}")).unwrap()).unwrap();
        Campaign::create(&game.file(), &start).unwrap();
        lines.iter().for_each(|line| game.in_terminal(line));
        game
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("campaigns/Game.bivouac")
    }

    fn restart(self) -> Self {
        let Self { server, folder } = self;
        drop(server);
        Self { server: Running::start(client::options(folder.path())), folder }
    }

    /// Writes to the file as another program would.
    fn in_terminal(&self, line: &str) {
        let mut campaign = Campaign::open(&self.file()).unwrap();
        let request = words::parse(&campaign.snapshot().unwrap().rules.outline, &words::split(line).unwrap());
        campaign.write(&request.unwrap()).unwrap();
    }

    fn revision(&self) -> i64 {
        Campaign::open(&self.file()).unwrap().revision().unwrap()
    }

    fn value(&self, who: &str, key: &str) -> String {
        let now = Campaign::open(&self.file()).unwrap().snapshot().unwrap();
        bivouac_engine::get(&now.rules, &now.state, who, key).unwrap()
    }

    fn last_line(&self) -> String {
        Campaign::open(&self.file()).unwrap().next_undo().unwrap().unwrap().line()
    }

    fn gm(&self) -> Seat<'_> {
        Seat { game: self, base: GM.to_owned(), key: self.server.key.clone() }
    }

    /// The GM, outside any campaign.
    fn home(&self) -> Seat<'_> {
        Seat { base: String::new(), ..self.gm() }
    }

    fn player(&self, who: usize) -> Seat<'_> {
        let (base, key) = self.server.seats(GM).remove(who - 1);
        Seat { game: self, base, key }
    }
}

/// Somebody with a link.
#[derive(Clone)]
struct Seat<'a> {
    game: &'a Game,
    base: String,
    key: String,
}

impl Seat<'_> {
    fn send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Reply {
        self.game.server.connect().send(method, path, &self.key, &[], body)
    }

    fn page(&self, path: &str) -> String {
        let reply = self.send("GET", &format!("{}{path}", self.base), "");
        assert_eq!(reply.status, 200, "{path}: {}", reply.body);
        reply.body
    }

    /// Sends a form that names the latest revision, unless it names another.
    fn form(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        let mut body = form_urlencoded::Serializer::new(String::new());
        body.append_pair("revision", &self.game.revision().to_string()).extend_pairs(fields);
        self.send("POST", &format!("{}{path}", self.base), body.finish())
    }

    fn upload(&self, path: &str, fields: &[(&str, &str)], name: &str, bytes: &[u8]) -> Reply {
        let revision = self.game.revision().to_string();
        let fields = [&[("revision", revision.as_str())], fields].concat();
        self.send("POST", &format!("{}{path}", self.base), client::parts(&fields, name, bytes))
    }

    fn api(&self, path: &str) -> Value {
        serde_json::from_str(&self.send("GET", &format!("{API}{path}"), "").body).unwrap()
    }

    fn post(&self, path: &str, body: Value) -> (u16, Value) {
        let reply = self.send("POST", &format!("{API}{path}"), body.to_string());
        (reply.status, serde_json::from_str(&reply.body).unwrap())
    }

    fn command(&self, line: &str) -> u16 {
        self.post("/commands", json!({ "revision": self.game.revision(), "line": line, "ask": true })).0
    }

    /// The questions that this link may answer.
    fn questions(&self) -> Vec<Value> {
        let waiting = self.api("")["waiting"].as_array().unwrap().clone();
        waiting.iter().flat_map(|one| one["questions"].as_array().unwrap().clone()).collect()
    }

    fn answer(&self, answer: &str) -> u16 {
        self.post("/answers", json!({ "question": self.questions()[0]["id"], "answer": answer })).0
    }

    fn stream(&self, path: &str) -> Connection {
        let mut connection = self.game.server.connect();
        assert_eq!(connection.send("GET", path, &self.key, &[], "").status, 200);
        connection
    }

    fn screen(&self) -> Connection {
        self.stream(&format!("{}/events", self.base))
    }
}

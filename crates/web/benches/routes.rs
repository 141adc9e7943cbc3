//! Every page, fragment, preview, write and API route, on a new campaign and on a long one with the same party.

#[path = "../tests/web/client.rs"]
mod client;
#[path = "../../bivouac/benches/long/mod.rs"]
mod long;

use std::fmt;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, SystemTime};

use bivouac_campaign::{Campaign, Command, Request, words};
use bivouac_web::{Limits, Options};
use client::{Connection, Reply, Running};
use divan::Bencher;
use serde_json::Value;
use tempfile::TempDir;

const CHARACTERS: usize = 40;
const ENTRIES: [usize; 2] = [0, 100_000];
const SCREENS: usize = 20;
const GM: &str = "/c/Game";
const API: &str = "/api/campaigns/Game";
const LIST: &[u8] = b"Name,Max HP,Hit Dice\nHero2,90000,6d8\nNewcomer,30,3d8";
const ACTOR: &[u8] = br#"{"name": "Hero1", "type": "character",
    "system": {"abilities": {"con": {"value": 10}}, "attributes": {"hp": {"value": 9, "max": 20}}},
    "items": [{"name": "Fighter", "type": "class", "system": {"levels": 5, "hitDice": "d8", "hitDiceUsed": 0}}]}"#;
const RULE: &str = "text=format%3D1%0Aid%3D'ours'%0Aextends%3D'adventurers-fatigue'";

static TABLES: [LazyLock<Mutex<Option<Table>>>; 2] = [
    LazyLock::new(|| Mutex::new(Some(Table::serve(ENTRIES[0])))),
    LazyLock::new(|| Mutex::new(Some(Table::serve(ENTRIES[1])))),
];

fn main() {
    divan::main();
    // Statics are never dropped, and these hold folders.
    TABLES.iter().filter_map(LazyLock::get).for_each(|table| drop(table.lock().unwrap().take()));
}

/// A served campaign. `TMPDIR` picks its disk, which decides what a commit costs.
struct Table {
    server: Running,
    connection: Connection,
    file: Campaign,
    /// The last entry of the campaign as every sample finds it.
    last: i64,
    _folder: TempDir,
}

impl Table {
    fn serve(entries: usize) -> Self {
        let folder = TempDir::new().unwrap();
        let limits = Limits { burst: u32::MAX, screens: usize::MAX, ..Limits::default() };
        let server = Running::start(Options { limits, ..client::options(folder.path()) });
        let path = folder.path().join("campaigns/Game.bivouac");
        long::campaign(&path, CHARACTERS, entries);
        let (connection, file) = (server.connect(), Campaign::open(&path).unwrap());
        let mut table = Self { server, connection, file, last: 0, _folder: folder };
        // Both parties are fresh but hurt, so that a rest has the same dice to roll and choices to ask.
        for line in ["set everyone fatigue=0 exhaustion=0 hp=100000", "damage everyone 30"] {
            table.in_terminal(line);
        }
        table.last = table.latest();
        table
    }

    fn latest(&self) -> i64 {
        self.file.next_undo().unwrap().unwrap().number
    }

    fn in_terminal(&mut self, line: &str) {
        let request = words::parse(&self.file.snapshot().unwrap().rules.outline, &words::split(line).unwrap());
        self.file.write(&request.unwrap()).unwrap();
    }

    fn send(&mut self, Sent { method, path, key, body }: &Sent) -> Reply {
        let reply = self.connection.send(method, path, key, &["X-Bivouac: fragment".to_owned()], body);
        assert!(reply.status < 300 && reply.header("x-bivouac-refused").is_none(), "{path}: {}", reply.body);
        reply
    }

    fn ask(&mut self, route: &str) -> Reply {
        let sent = self.spell(route);
        self.send(&sent)
    }

    fn waiting(&mut self) -> Value {
        serde_json::from_str::<Value>(&self.ask("GET API").body).unwrap()["waiting"][0].clone()
    }

    /// Takes back what the last sample did, and has the server catch up.
    fn reset(&mut self) {
        if self.waiting().is_object() {
            self.ask("DELETE API/waiting/<waiting>");
        }
        while self.latest() > self.last {
            self.file.write(&Request::new(Command::Undo)).unwrap();
        }
        self.ask("GET API");
    }

    /// Reads `METHOD PATH BODY`. The path may begin with `GM`, `PLAYER` or `API`, and a body may name a file.
    fn spell(&mut self, route: &str) -> Sent {
        let revision = self.file.revision().unwrap().to_string();
        let mut route = route.replace("<seen>", &revision).replace("<last>", &self.last.to_string());
        let fresh = format!("{:?}", SystemTime::UNIX_EPOCH.elapsed().unwrap());
        route = route.replace("<fresh>", &fresh);
        while route.contains("lab/report") && self.ask("GET GM/lab/state").body.starts_with("<progress") {
            std::thread::sleep(Duration::from_millis(10));
        }
        if route.contains("<waiting>") || route.contains("<question>") {
            let waiting = self.waiting();
            route = route.replace("<waiting>", waiting["id"].as_str().unwrap());
            route = route.replace("<question>", waiting["questions"][0]["id"].as_str().unwrap());
        }
        let (seat, key) = match route.contains("PLAYER") {
            true => self.server.seats(GM).pop().unwrap(),
            false => (String::new(), self.server.key.clone()),
        };
        let route = route.replace("GM", GM).replace("API", API).replace("PLAYER", &seat).replace("RULE", RULE);
        let mut words = route.splitn(3, ' ').map(str::to_owned);
        let [method, path, body] = [(); 3].map(|()| words.next().unwrap_or_default());
        let upload = |bytes| client::parts(&[("revision", &revision), ("name", &fresh)], &body, bytes);
        let body = match body.as_str() {
            "party.csv" => upload(LIST),
            "actor.json" => upload(ACTOR),
            "ours.toml" => upload(b"format = 1\nid = 'ours'\nextends = 'adventurers-fatigue'"),
            form if method == "POST" && !form.starts_with('{') => format!("revision={revision}&{form}").into(),
            _ => body.into(),
        };
        Sent { method, path, key, body }
    }
}

struct Sent {
    method: String,
    path: String,
    key: String,
    body: Vec<u8>,
}

/// Its name, and its requests, of which only the last is timed.
type Route = (&'static str, &'static [&'static str]);

struct Case(Route, usize);

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.0.0, ENTRIES[self.1])
    }
}

fn on_both(routes: &[Route]) -> Vec<Case> {
    routes.iter().flat_map(|route| [Case(*route, 0), Case(*route, 1)]).collect()
}

fn time(bencher: Bencher, Case((_, requests), table): &Case) {
    let table = &*TABLES[*table];
    let (timed, before) = requests.split_last().unwrap();
    let prepare = || {
        let mut table = table.lock().unwrap();
        let table = table.as_mut().unwrap();
        table.reset();
        before.iter().for_each(|request| drop(table.ask(request)));
        table.spell(timed)
    };
    bencher.with_inputs(prepare).bench_local_refs(|sent| table.lock().unwrap().as_mut().unwrap().send(sent));
}

macro_rules! routes {
    ($($group:ident $routes:tt)*) => {$(
        #[divan::bench(sample_size = 1, sample_count = 30, max_time = 0.8, args = on_both(&$routes))]
        fn $group(bencher: Bencher, case: &Case) {
            time(bencher, case);
        }
    )*};
}

const HIT: &str = "POST GM/act line=damage+Hero1+3";
const SIMULATE: &str = "POST GM/lab adventure=trek&rules=rally&party=ready-made&level=5&runs=1";
const SHORT_REST: &str = "POST GM/act do=rest+short";

// Groups run in the order of their names, so the journal is read before undone samples fill it.
routes! {
    pages [
        ("table", &["GET GM"]),
        ("a player's sheet", &["GET PLAYER"]),
        ("sheet", &["GET GM/sheet/2"]),
        ("actions", &["GET GM/actions"]),
        ("journal", &["GET GM/journal"]),
        ("journal of one character", &["GET GM/journal?who=2"]),
        ("journal of one day", &["GET GM/journal?day=1"]),
        ("a player's journal", &["GET PLAYER/journal"]),
        ("charts", &["GET GM/charts"]),
        ("a player's charts", &["GET PLAYER/charts"]),
        ("rules", &["GET GM/rules"]),
        ("workshop", &["GET GM/workshop"]),
        ("lab", &["GET GM/lab"]),
        ("players", &["GET GM/players"]),
        ("file", &["GET GM/file"]),
        ("campaigns", &["GET /"]),
        ("new campaign", &["GET /new?rules=rally"]),
        ("asset", &["GET /assets/0/style.css"]),
    ]
    pieces [
        ("keys", &["GET GM/keys"]),
        ("why", &["GET GM/why?who=Hero1&of=hp"]),
        ("camp form", &["GET GM/do?do=rest+long"]),
        ("edit form", &["GET GM/do?do=edit&all.who=Hero1"]),
        ("amend form", &["GET GM/journal/<last>/amend"]),
        ("strike form", &["GET GM/journal/<last>/strike"]),
        ("import form", &["GET GM/import"]),
        ("odds", &["POST GM/act line=odds+rest+short+--spend+Hero1%3D3"]),
        ("rename form", &["GET /rename?campaign=Game"]),
        ("lab state", &["GET GM/lab/state"]),
    ]
    previews [
        ("damage", &["POST GM/preview line=damage+Hero1+3"]),
        ("camp", &["POST GM/preview do=rest+long&all.at=22:00"]),
        ("camp with dice", &["POST GM/preview line=rest+long+--at+22:00+--spend+auto"]),
        ("short rest", &["POST GM/preview line=rest+short+--spend+auto"]),
        ("odds of the camp", &["POST GM/odds line=rest+long+--at+22:00+--spend+auto"]),
        ("odds of the short rest", &["POST GM/odds line=rest+short+--spend+auto"]),
        ("odds of one save", &["POST GM/odds line=exhaust+Hero1+--dc+12"]),
        ("import", &["POST GM/import-preview party.csv"]),
        ("workshop", &["POST GM/workshop/try RULE&script=add+Tom+--max-hp+9+--hit-dice+1d8%0Arest+long"]),
    ]
    reads_by_api [
        ("campaigns", &["GET /api/campaigns"]),
        ("status", &["GET API"]),
        ("actions", &["GET API/actions"]),
        ("journal", &["GET API/journal"]),
        ("document", &["GET /api/openapi.json"]),
    ]
    saves [
        ("backup", &["GET GM/backup"]),
        ("campaign", &["GET GM/download?what=campaign"]),
        ("journal", &["GET GM/download?what=journal"]),
        ("recap", &["GET GM/download?what=recap"]),
        ("handout", &["GET GM/download?what=handout"]),
        ("trackers", &["GET GM/download?what=trackers"]),
        ("party", &["GET GM/download?what=party"]),
        ("lab report", &[SIMULATE, "GET GM/lab/report/html"]),
        ("foundry", &["POST GM/to-foundry actor.json"]),
    ]
    writes [
        ("damage", &[HIT]),
        ("a player's spell", &["POST PLAYER/act press=use+Hero39+slot-1"]),
        ("undo", &[HIT, "POST GM/act line=undo"]),
        ("redo", &[HIT, "POST GM/act line=undo", "POST GM/act line=redo"]),
        ("amend", &["POST GM/act amend=<last>&line=damage+Hero1+3"]),
        ("camp", &["POST GM/act line=rest+long+--at+22:00+--spend+auto"]),
        ("rest that asks everyone", &[SHORT_REST]),
        ("answer", &[SHORT_REST, "POST GM/answer question=<question>&leave=yes"]),
        ("finish for everyone", &[SHORT_REST, "POST GM/answer pending=<waiting>&then=finish"]),
        ("option", &["POST GM/rules/change option=dice&value=table"]),
        ("rule file", &["POST GM/rules/files ours.toml"]),
        ("workshop", &["POST GM/workshop RULE"]),
        ("new campaign", &["POST /new rules=rally&name=<fresh>"]),
        ("new campaign from a file", &["POST /bring ours.toml"]),
        ("demo", &["POST /demo", "POST /put-away campaign=Demo", "POST /demo"]),
        ("lab cancel", &["POST GM/lab/cancel"]),
        ("import", &["POST GM/import party.csv"]),
        ("script", &["POST GM/script script=damage+Hero1+3%0Aheal+Hero1+3"]),
        ("revoke", &["POST GM/players who=1"]),
        ("rename", &["POST /rename campaign=Game&name=Game"]),
        ("bring back", &["POST /put-away campaign=Game", "POST /bring-back campaign=Game"]),
        ("put away", &["POST /new rules=rally&name=New", "POST /put-away campaign=New"]),
        ("lab", &[SIMULATE]),
    ]
    writes_by_api [
        ("command", &[r#"POST API/commands {"revision": <seen>, "line": "damage Hero1 3"}"#]),
        ("answer", &[SHORT_REST, r#"POST API/answers {"question": "<question>"}"#]),
        ("cancel", &[SHORT_REST, "DELETE API/waiting/<waiting>"]),
        ("go on", &[SHORT_REST, "POST API/waiting/<waiting>"]),
    ]
}

/// The same hit with no server, as a floor for the writes.
#[divan::bench(sample_size = 1, args = on_both(&[("damage", &[])]))]
fn writes_with_no_server(bencher: Bencher, Case(_, table): &Case) {
    let mut table = TABLES[*table].lock().unwrap();
    let table = table.as_mut().unwrap();
    let hit = words::parse(&table.file.snapshot().unwrap().rules.outline, &words::split("damage Hero1 3").unwrap());
    let hit = hit.unwrap();
    bencher.bench_local(|| table.file.write(&hit).unwrap());
    table.last = table.latest();
}

/// From a hit to the last screen having it. Four screens are the GM's, and the rest players'.
#[divan::bench(sample_size = 1, args = on_both(&[("damage", &[HIT])]))]
fn writes_to_20_screens(bencher: Bencher, Case((_, hit), table): &Case) {
    let mut table = TABLES[*table].lock().unwrap();
    let table = table.as_mut().unwrap();
    table.reset();
    let gm = std::iter::repeat_n((GM.to_owned(), table.server.key.clone()), 4);
    let open = |(base, key): (String, String)| {
        let mut screen = table.server.connect();
        assert_eq!(screen.send("GET", &format!("{base}/events"), &key, &[], "").status, 200);
        screen.event();
        screen
    };
    let mut screens: Vec<_> = gm.chain(table.server.seats(GM)).take(SCREENS).map(open).collect();
    bencher.bench_local(|| {
        table.ask(hit[0]);
        let next = format!("data-revision=\"{}\"", table.file.revision().unwrap());
        assert!(screens.iter_mut().all(|screen| screen.event().contains(&next)));
    });
    table.last = table.latest();
}

/// From connecting to the first event.
#[divan::bench(sample_size = 1, sample_count = 30, args = on_both(&[("page", &[GM]), ("api", &[API])]))]
fn streams(bencher: Bencher, Case((_, base), table): &Case) {
    let table = TABLES[*table].lock().unwrap();
    let server = &table.as_ref().unwrap().server;
    bencher.bench_local(|| {
        let mut stream = server.connect();
        assert_eq!(stream.send("GET", &format!("{}/events", base[0]), &server.key, &[], "").status, 200);
        stream.event()
    });
}

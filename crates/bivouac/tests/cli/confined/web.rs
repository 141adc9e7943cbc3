//! Each limit of the web table and its API, just passed, with the server under the same caps as a command.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde_json::json;

use super::limits::CAPS;
use crate::Table;
use crate::server::{API, SERVE, Server, finish, split_link};

const GM: &str = "/c/campaign";
const FORM: &str = "x-www-form-urlencoded";
const UPLOADS: [&str; 5] =
    ["/bring", "/c/campaign/import", "/c/campaign/import-preview", "/c/campaign/to-foundry", "/c/campaign/rules/files"];

struct Served {
    server: Server,
    table: Table,
}

impl Served {
    fn new() -> Self {
        let tom = "add Tom --max-hp 900 --hit-dice 40d8 --slots 2";
        let table = Table::after(&["new --rules srd-2014 --set dice=table", tom, "damage Tom 900"]);
        Self { server: Server::start(table.under(CAPS, SERVE)), table }
    }

    fn send(&self, request: &str, kind: &str, body: &str) -> (u16, String) {
        self.server.send(&self.server.key, request, kind, body)
    }

    /// Posts a body with this header for its length, and reads the reply even if it comes before the body is sent.
    fn post(&self, path: &str, kind: &str, length: &str, body: Vec<u8>) -> (u16, String) {
        let Server { host, key, .. } = &self.server;
        let mut stream = TcpStream::connect(host).unwrap();
        let head = format!("POST {path} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {key}\r\nConnection: close");
        write!(stream, "{head}\r\nContent-Type: {kind}\r\n{length}\r\n\r\n").unwrap();
        let (mut sending, mut reply) = (stream.try_clone().unwrap(), Vec::new());
        let sender = std::thread::spawn(move || sending.write_all(&body).ok());
        // A server that leaves a body unread ends the connection with a reset, after its reply.
        stream.read_to_end(&mut reply).ok();
        sender.join().unwrap();
        let reply = String::from_utf8(reply).unwrap();
        (reply[9..12].parse().unwrap(), reply)
    }

    /// Sends files of these sizes, without saying how long the request is.
    fn upload(&self, path: &str, sizes: &[usize]) -> (u16, String) {
        let head = |name| format!("--cut\r\nContent-Disposition: form-data; name={name}");
        let file = |size: &usize| format!("{}; filename=big.csv\r\n\r\n{}\r\n", head("file"), "\0".repeat(*size));
        let body = format!("{}\r\n\r\nBig\r\n{}--cut--", head("name"), String::from_iter(sizes.iter().map(file)));
        self.post(path, "multipart/form-data; boundary=cut", "Transfer-Encoding: chunked", chunked(&body))
    }

    /// The server still answers, and nothing was written.
    fn is_as_it_was(&self) {
        assert!(self.send(&format!("GET {API}"), "json", "").1.starts_with(r#"{"revision":3,"#));
        assert_eq!(std::fs::read_dir(self.table.path("data/campaigns")).unwrap().count(), 0);
    }
}

fn chunked(body: &str) -> Vec<u8> {
    format!("{:x}\r\n{body}\r\n0\r\n\r\n", body.len()).into()
}

#[track_caller]
fn refused((status, body): (u16, String), wanted: u16, words: &str) {
    assert!(status == wanted && body.contains(words), "{status}: {body:.3000}");
}

#[test]
fn the_size_of_a_request() {
    let (served, commands, most) = (Served::new(), format!("{API}/commands"), 4 << 20);
    for (path, kind) in
        [(commands.as_str(), "application/json"), (&format!("{GM}/act"), &format!("application/{FORM}"))]
    {
        refused(served.post(path, kind, &format!("Content-Length: {}", most + 1), Vec::new()), 413, "4096 KiB");
        let unannounced = |length| served.post(path, kind, "Transfer-Encoding: chunked", chunked(&" ".repeat(length)));
        refused(unannounced(most + 1), 413, "4096 KiB");
        assert_eq!(unannounced(most).0, 400);
    }
    served.is_as_it_was();
}

#[test]
fn the_size_of_files() {
    let (served, most) = (Served::new(), 32 << 20);
    for path in UPLOADS {
        let announced =
            served.post(path, "multipart/form-data; boundary=cut", "Content-Length: 4000000000", Vec::new());
        refused(announced, 413, "32 MB");
        refused(served.upload(path, &[most + 1]), 413, "32 MB");
    }
    refused(served.upload(UPLOADS[1], &[most / 2, most / 2 + 1]), 413, "32 MB");
    refused(served.upload(UPLOADS[1], &[most * 2]), 413, "32 MB");
    refused(served.upload(UPLOADS[1], &[most]), 400, "big.csv");
    served.is_as_it_was();
}

#[test]
fn the_rate_of_requests() {
    let (served, start) = (Served::new(), Instant::now());
    let mut replies =
        std::iter::repeat_with(|| served.send("GET /assets/0/icon.svg", "json", "")).take(20_000).enumerate();
    let (answered, refusal) = replies.find(|(_, (status, _))| *status != 200).unwrap();
    assert!(answered >= 1000 && answered as f64 <= 1000.0 + 100.0 * start.elapsed().as_secs_f64(), "{answered}");
    refused(refusal, 429, "100 requests a second");
}

#[test]
fn live_screens() {
    let served = Served::new();
    let open = || served.server.open(&served.server.key, &format!("GET {API}/events"), "json", 0, "");
    let screens: Vec<_> = (0..50).map(|_| open()).collect();
    assert!(screens.iter().all(|(status, _)| *status == 200));
    let one_more = open();
    assert_ne!(one_more.0, 200);
    refused(finish(one_more), 429, "50 live screens");
}

#[test]
fn waiting_commands() {
    let served = Served::new();
    let ask = |key: &str, line: &str| {
        let order = json!({ "revision": 3, "line": line, "ask": true });
        served.server.send(key, &format!("POST {API}/commands"), "json", &order.to_string())
    };
    let save = |dc| ask(&served.server.key, &format!("exhaust Tom --dc {dc}"));
    (1..=32).for_each(|dc| assert_eq!(save(dc).0, 202));
    refused(save(33), 409, "32 waiting at most");

    let codes = served.send(&format!("GET {GM}/players"), FORM, "").1;
    assert_eq!(ask(split_link(&codes).1, "death-save Tom").0, 202);
    refused(ask(split_link(&codes).1, "death-save tom"), 409, "1 waiting at most");
    served.is_as_it_was();
}

#[test]
fn scripts_pages_and_names() {
    let served = Served::new();
    let lines = |count| format!("revision=3&script={}", "advance+1m%0A".repeat(count));
    refused(served.send(&format!("POST {GM}/script"), FORM, &lines(1001)), 400, "1000");
    let draft = format!("text=format%3D1%0Aid%3D'ours'&{}", lines(101));
    refused(served.send(&format!("POST {GM}/workshop/try"), FORM, &draft), 200, "100 commands");
    refused(served.send(&format!("GET {API}/journal?limit=201"), "json", ""), 400, "200 entries");
    refused(served.send("POST /new", FORM, &format!("rules=rally&name={}", "n".repeat(61))), 400, "60 letters");
    served.is_as_it_was();
}

//! A server on a folder of its own, and a client plain enough to send any header.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::thread::JoinHandle;
use std::time::Duration;

use bivouac_web::{Options, Server};
use tokio::sync::oneshot;

pub struct Running {
    pub port: u16,
    pub key: String,
    stop: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

pub fn options(folder: &Path) -> Options {
    Options { port: Some(0), ..Options::in_folder(folder.to_owned()) }
}

impl Running {
    pub fn start(options: Options) -> Self {
        let server = Server::bind(options).unwrap();
        let (port, key) = (server.address().port(), server.link().split_once("key=").unwrap().1.to_owned());
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::spawn(|| server.run_until(async { stopped.await.unwrap_or_default() }).unwrap());
        Self { port, key, stop: Some((stop, thread)) }
    }

    pub fn connect(&self) -> Connection {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        Connection { stream: BufReader::with_capacity(1 << 16, stream), host: format!("127.0.0.1:{}", self.port) }
    }

    /// The path and the key of each player's link, as the GM's page gives them.
    pub fn seats(&self, base: &str) -> Vec<(String, String)> {
        let page = self.connect().send("GET", &format!("{base}/players"), &self.key, &[], "").body;
        let links = page
            .split(&format!("value=\"http://127.0.0.1:{}", self.port))
            .skip(1)
            .map(str::to_owned)
            .collect::<Vec<_>>();
        let seat = |link: &String| link.split_once("?key=").map(|(path, key)| (path.to_owned(), key[..32].to_owned()));
        links.iter().filter_map(seat).collect()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let (stop, thread) = self.stop.take().unwrap();
        drop(stop);
        thread.join().unwrap();
    }
}

pub struct Connection {
    stream: BufReader<TcpStream>,
    pub host: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    head: Vec<String>,
    /// Empty if the bytes are not text.
    pub body: String,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

const BOUNDARY: &str = "between-the-parts";

/// The body of a form with a file.
pub fn parts(fields: &[(&str, &str)], name: &str, bytes: &[u8]) -> Vec<u8> {
    let head = |name: &str| format!("--{BOUNDARY}\r\nContent-Disposition: form-data; name=\"{name}\"");
    let fields: String = fields.iter().map(|(name, value)| format!("{}\r\n\r\n{value}\r\n", head(name))).collect();
    let start = format!("{fields}{}; filename=\"{name}\"\r\n\r\n", head("file"));
    [start.as_bytes(), bytes, format!("\r\n--{BOUNDARY}--\r\n").as_bytes()].concat()
}

impl Connection {
    /// An empty key is left out. A body goes as JSON, as [`parts`] or as a plain form, by how it begins.
    pub fn send(&mut self, method: &str, path: &str, key: &str, headers: &[String], body: impl AsRef<[u8]>) -> Reply {
        let body = body.as_ref();
        let kind = match body.first() {
            Some(b'{') => "application/json".to_owned(),
            Some(b'-') => format!("multipart/form-data; boundary={BOUNDARY}"),
            _ => "application/x-www-form-urlencoded".to_owned(),
        };
        let mut lines = vec![format!("{method} {path} HTTP/1.1"), format!("Host: {}", self.host)];
        lines.extend((!key.is_empty()).then(|| format!("Authorization: Bearer {key}")));
        if !body.is_empty() {
            lines.extend([format!("Content-Type: {kind}"), format!("Content-Length: {}", body.len())]);
        }
        lines.extend_from_slice(headers);
        self.stream.get_mut().write_all(&[lines.join("\r\n").as_bytes(), b"\r\n\r\n", body].concat()).unwrap();
        self.reply()
    }

    /// The body of an event stream is left to [`Self::event`].
    fn reply(&mut self) -> Reply {
        let head: Vec<_> = std::iter::repeat_with(|| self.line()).take_while(|line| !line.is_empty()).collect();
        let mut reply = Reply { status: head[0][9..12].parse().unwrap(), head, body: String::new(), bytes: Vec::new() };
        reply.bytes = self.bytes(reply.header("content-length").map_or(0, |length| length.parse().unwrap()));
        reply.body = String::from_utf8(reply.bytes.clone()).unwrap_or_default();
        reply
    }

    /// The next event, or nothing once the stream has ended.
    pub fn event(&mut self) -> String {
        let length = usize::from_str_radix(&self.line(), 16).unwrap();
        let event = String::from_utf8(self.bytes(length)).unwrap();
        self.line();
        if event.starts_with(':') { self.event() } else { event }
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.stream.read_line(&mut line).unwrap();
        line.truncate(line.trim_end().len());
        line
    }

    fn bytes(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.stream.read_exact(&mut bytes).unwrap();
        bytes
    }
}

//! One rule file, read as TOML with the place of everything in it.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Complaint, Span};
use crate::{Header, ModuleKind, Source, schema};

/// The version of the rule language that this release reads.
pub const FORMAT: i64 = 1;
/// A rule file's bytes may not pass this.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// In any one TOML table or array.
const MAX_ENTRIES: usize = 2_000;

pub(crate) struct File {
    pub header: Header,
    pub entries: Vec<Entry>,
}

pub(crate) struct Entry {
    pub key: String,
    pub span: Span,
    pub node: Node,
}

pub(crate) struct Node {
    /// Of a text, what is between the quotes.
    pub span: Span,
    pub value: Value,
}

pub(crate) enum Value {
    Text(String),
    Number(i64),
    YesNo(bool),
    Array(Vec<Node>),
    Table(Vec<Entry>),
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// The items of an array; anything else is an array of one.
    pub fn items(&self) -> &[Node] {
        if let Value::Array(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    pub fn entries(&self) -> &[Entry] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Node::text)
    }

    /// A plain value as it would be typed on a command line.
    pub fn typed(&self) -> String {
        match &self.value {
            Value::Text(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            Value::YesNo(yes) => (if *yes { "yes" } else { "no" }).to_owned(),
            Value::Array(_) | Value::Table(_) => String::new(),
        }
    }
}

struct Reader<'a> {
    file: u32,
    text: &'a str,
    complaints: Vec<Complaint>,
}

impl Reader<'_> {
    fn table(&mut self, table: DeTable) -> Vec<Entry> {
        let entry = |(key, value): (Spanned<toml::de::DeString>, _)| Entry {
            span: Span::new(self.file, key.span()),
            key: key.into_inner().into_owned(),
            node: self.node(value),
        };
        table.into_iter().map(entry).collect()
    }

    fn node(&mut self, value: Spanned<DeValue>) -> Node {
        let mut range = value.span();
        let length = match value.get_ref() {
            DeValue::Array(items) => items.len(),
            DeValue::Table(table) => table.len(),
            _ => 0,
        };
        if length > MAX_ENTRIES {
            let message = format!("this has more than {MAX_ENTRIES} entries");
            self.complaints.push(Span::new(self.file, range.clone()).error(message).hint("split it up"));
        }
        let value = match value.into_inner() {
            DeValue::String(text) => {
                let raw = &self.text[range.clone()];
                let quotes = if raw.starts_with("'''") || raw.starts_with("\"\"\"") { 3 } else { 1 };
                let skipped =
                    ["\r\n", "\n"].iter().find(|end| raw[quotes..].starts_with(**end)).map_or(0, |end| end.len());
                range = range.start + quotes + skipped..range.end - quotes;
                Some(Value::Text(text.into_owned()))
            }
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(Value::Number),
            DeValue::Boolean(yes) => Some(Value::YesNo(yes)),
            DeValue::Array(items) => Some(Value::Array(items.into_iter().map(|item| self.node(item)).collect())),
            DeValue::Table(table) => Some(Value::Table(self.table(table))),
            DeValue::Float(_) | DeValue::Datetime(_) => None,
        };
        let span = Span::new(self.file, range);
        let value = value.unwrap_or_else(|| {
            let hint = "numbers are whole; times and formulas go in quotes, such as \"22:00\" or \"floor(level / 2)\"";
            self.complaints.push(span.error("rule files cannot hold this value").hint(hint));
            Value::Number(0)
        });
        Node { span, value }
    }
}

impl File {
    pub fn read(file: u32, source: &Source) -> Result<Self, Vec<Complaint>> {
        let top = Span::new(file, 0..0);
        if source.text.len() > MAX_FILE_BYTES {
            return Err(vec![top.error("this rule file is over 1 MiB").hint("split it into modules")]);
        }
        let (table, errors) = DeTable::parse_recoverable(&source.text);
        if !errors.is_empty() {
            return Err(misread(file, &source.text, &errors));
        }
        let mut reader = Reader { file, text: &source.text, complaints: Vec::new() };
        let entries = reader.table(table.into_inner());
        let mut complaints = reader.complaints;
        let in_header = |entry: &&Entry| schema::HEADER.field(&entry.key).is_some();
        schema::HEADER.check(entries.iter().filter(in_header), &mut complaints);
        let header = header(&entries, top, &mut complaints);
        if complaints.is_empty() { Ok(Self { header, entries }) } else { Err(complaints) }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }
}

/// One complaint for each line that is not TOML.
fn misread(file: u32, text: &str, errors: &[toml::de::Error]) -> Vec<Complaint> {
    let mut lines = std::collections::BTreeMap::new();
    for error in errors.iter().take(crate::diagnostic::MAX_COMPLAINTS) {
        let span = error.span().unwrap_or(0..0);
        let start = text[..text.floor_char_boundary(span.start)].rfind('\n').map_or(0, |end| end + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let hint = if line.contains(['“', '”', '‘', '’', '„']) {
            "a word processor has curled these quotes: type straight ones, \" or '"
        } else if line.contains('\u{a0}') {
            "this line has a no-break space, as pasted text may: type its spaces again"
        } else if line.starts_with("```") {
            "this line came from the page that the rules were copied from: delete it"
        } else if error.message().contains("duplicate") {
            "a file has each heading and field once; only hooks repeat, in double brackets such as [[on.blow]]"
        } else if line.matches('"').count() > 2 {
            "a formula with \" in it goes between single quotes: do = 'say \"Hello\"'"
        } else {
            "texts go in quotes, and several lines of statements between ''' and '''"
        };
        lines.entry(start).or_insert_with(|| Span::new(file, span).error(error.message()).hint(hint));
    }
    lines.into_values().collect()
}

fn header(entries: &[Entry], top: Span, complaints: &mut Vec<Complaint>) -> Header {
    let get = |key: &str| entries.iter().find(|entry| entry.key == key).map(|entry| &entry.node);
    let text = |key| get(key).and_then(Node::text).unwrap_or_default().trim().to_owned();
    let names = |key| get(key).into_iter().flat_map(Node::names).map(str::to_owned).collect::<Vec<_>>();
    let span = |key| get(key).map_or(top, |node| node.span);
    if get("format").is_none() && get("id").is_none() {
        let hint = "a rule file begins with lines such as `format = 1` and `id = \"our-rules\"`; \
                    an adventure is no rule file, and is named straight after `simulate`";
        complaints.push(top.error("this has neither a format nor an id, so it is not a rule file").hint(hint));
        return Header::default();
    }
    match get("format").map(|node| &node.value) {
        Some(Value::Number(FORMAT)) => {}
        Some(Value::Number(2..)) => complaints.push(
            span("format").error("this file is for a newer release of Bivouac").hint("update Bivouac to read it"),
        ),
        // Its type has been complained of.
        Some(Value::Text(_)) => {}
        _ => complaints.push(span("format").error("a rule file starts with its format").hint("write `format = 1`")),
    }
    let id = text("id");
    if !crate::syntax::is_name(&id) {
        let hint = "write one in lower case with hyphens, such as `id = \"our-rules\"`";
        let message =
            if id.is_empty() { "a rule file needs an id".to_owned() } else { format!("`{id}` cannot be an id") };
        complaints.push(span("id").error(message).hint(hint));
    }
    let kind = match text("kind").as_str() {
        "" | "rule-set" => ModuleKind::RuleSet,
        "module" => ModuleKind::Module,
        "part" => ModuleKind::Part,
        other => {
            let hint = crate::suggest(other, ["rule-set", "module", "part"]);
            complaints.push(span("kind").error(format!("there is no kind of file `{other}`")).hint(hint));
            ModuleKind::Part
        }
    };
    let mut modules = Vec::new();
    for entry in get("modules").map_or(&[][..], Node::entries) {
        match entry.node.value {
            Value::YesNo(on) => modules.push((entry.key.clone(), on)),
            _ => complaints.push(entry.node.span.error("a module is on or off").hint("write `true` or `false`")),
        }
    }
    Header {
        name: Some(text("name")).filter(|name| !name.is_empty()).unwrap_or_else(|| id.clone()),
        id,
        about: text("about"),
        kind,
        credit: text("credit"),
        builds_on: [names("extends"), names("uses")].concat(),
        modules,
        needs: names("needs"),
        clashes: names("clashes"),
    }
}

//! The table's rules as the players get them, gathered once for every format.

mod homebrewery;
mod markdown;
mod page;

use bivouac_campaign::Snapshot;
use bivouac_rules::literal::capitalised;
use bivouac_rules::{Header, ModuleKind, Outline, RuleText, Setting};
pub(crate) use homebrewery::homebrewery;
pub(crate) use markdown::markdown;
pub(crate) use page::page;

use crate::text::titled;

const RULING: &str = "Ruling";
const ON_RULINGS: &str = "Where the source of a rule is silent, the table's ruling is marked as one.";
/// A page has no room for more.
const MOST_COLUMNS: usize = 9;

pub(crate) struct Handout {
    title: String,
    about: String,
    chapters: Vec<Chapter>,
    credits: Vec<String>,
}

/// One rule file.
struct Chapter {
    title: String,
    about: String,
    rules: Vec<Rule>,
    tables: Vec<Table>,
}

struct Rule {
    title: String,
    paragraphs: Vec<Paragraph>,
}

struct Paragraph {
    ruling: bool,
    text: String,
}

struct Table {
    title: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Handout {
    pub fn of(now: &Snapshot) -> Self {
        let outline = &now.rules.outline;
        // What makes this game its own comes first, and what every game shares last.
        let mut files: Vec<_> = outline.modules.iter().rev().collect();
        files.sort_by_key(|file| (file.id != outline.header.id, file.kind == ModuleKind::Part));
        let chapters = own_numbers(now).into_iter().chain(files.iter().map(|file| chapter(outline, file)));
        let mut credits: Vec<_> =
            files.iter().map(|file| file.credit.clone()).filter(|text| !text.is_empty()).collect();
        credits.dedup();
        Self {
            title: outline.header.name.clone(),
            about: format!("{} {ON_RULINGS}", outline.header.about),
            chapters: chapters.filter(|chapter| !chapter.rules.is_empty() || !chapter.tables.is_empty()).collect(),
            credits,
        }
    }
}

fn chapter(outline: &Outline, file: &Header) -> Chapter {
    let own = file.id == outline.header.id;
    let tables = outline.tables.iter().filter(|table| table.module == file.id).filter_map(table);
    Chapter {
        title: if own { "The main rules".to_owned() } else { file.name.clone() },
        about: if own { String::new() } else { file.about.clone() },
        rules: outline.rules.iter().filter(|rule| rule.module == file.id).map(|text| rule(outline, text)).collect(),
        tables: tables.collect(),
    }
}

fn rule(outline: &Outline, rule: &RuleText) -> Rule {
    let options = outline.options.iter().filter(|option| option.rule.as_ref() == Some(&rule.id));
    let chosen = options.filter_map(|option| {
        let meaning = meaning(option, &option.value)?;
        Some((option.ruling, format!("{} {meaning}", option.about)))
    });
    let paragraphs = [(false, rule.text.clone()), (true, rule.ruling.clone())].into_iter().chain(chosen);
    let paragraphs = paragraphs.filter(|(_, text)| !text.is_empty()).map(|(ruling, text)| Paragraph { ruling, text });
    Rule { title: rule.title.clone(), paragraphs: paragraphs.collect() }
}

/// What one of an option's words stands for.
fn meaning<'a>(option: &'a Setting, value: &str) -> Option<&'a str> {
    option.choices.iter().find(|choice| choice.name == value && !choice.about.is_empty()).map(|choice| &*choice.about)
}

/// The options that the table has changed, for everyone or for one character.
fn own_numbers(now: &Snapshot) -> Option<Chapter> {
    let mut rows = Vec::new();
    for option in &now.rules.outline.options {
        let for_all = (option.value != option.default).then_some(("Everyone", &option.value));
        let exceptions = now.terms.setup.exceptions.get(&option.name).into_iter().flatten();
        let for_one = exceptions.filter_map(|(who, value)| Some((now.state.name(*who)?, value)));
        for (who, value) in for_all.into_iter().chain(for_one) {
            let what = if option.about.is_empty() { titled(&option.name) } else { option.about.clone() };
            let value = meaning(option, value).unwrap_or(value);
            rows.push([&what, who, value, &option.default].map(str::to_owned).to_vec());
        }
    }
    let header = ["What", "For", "Here", "Usually"].map(str::to_owned).to_vec();
    (!rows.is_empty()).then(|| Chapter {
        title: "At this table".to_owned(),
        about: String::new(),
        rules: Vec::new(),
        tables: vec![Table { title: "What we changed".to_owned(), header, rows }],
    })
}

fn table(table: &bivouac_rules::Table) -> Option<Table> {
    let names = [titled(&table.name)].into_iter().chain(table.columns.iter().map(|column| titled(column)));
    let header: Vec<_> = names.chain(["Description".to_owned()]).collect();
    let row = |(row, cells): &(bivouac_rules::Choice, Vec<String>)| -> Vec<String> {
        [capitalised(&row.label)].into_iter().chain(cells.iter().cloned()).chain([row.about.clone()]).collect()
    };
    let rows: Vec<_> = table.rows.iter().map(row).collect();
    let mut shown: Vec<_> = (0..header.len()).filter(|at| rows.iter().any(|row| !row[*at].is_empty())).collect();
    if shown.len() > MOST_COLUMNS {
        // The figures that follow a column of words are taken to say the same again, for the engine.
        let wordy = |at: usize| at > 0 && rows.iter().any(|row| row[at].split_whitespace().count() > 3);
        let first = shown.iter().copied().find(|at| wordy(*at)).unwrap_or(usize::MAX);
        shown.retain(|at| *at <= first || wordy(*at));
    }
    let pick = |row: &Vec<String>| shown.iter().map(|at| row[*at].clone()).collect();
    (!rows.is_empty()).then(|| Table {
        title: table.label.clone(),
        header: pick(&header),
        rows: rows.iter().map(pick).collect(),
    })
}

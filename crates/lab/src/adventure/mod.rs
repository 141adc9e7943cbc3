//! An adventure: days of fights, travel, hazards, camps and downtime, in words that no rule set owns.

mod fields;
mod read;

use std::ops::Range;
use std::path::Path;

use bivouac_campaign::{Error, Result};
use bivouac_rulebook::{names_file, read_text};
use bivouac_rules::literal::Dice;
use bivouac_rules::{Diagnostic, MAX_FILE_BYTES, Place, Source, suggest};

/// The adventures that come with the program, by id.
pub const SHIPPED: [(&str, &str); 4] = [
    ("crawl", include_str!("../../adventures/crawl.toml")),
    ("trek", include_str!("../../adventures/trek.toml")),
    ("intrigue", include_str!("../../adventures/intrigue.toml")),
    ("campaign", include_str!("../../adventures/campaign.toml")),
];

#[derive(Clone, Debug)]
pub struct Adventure {
    pub name: String,
    pub about: String,
    /// The level that its difficulties are meant for, if that is not the party's.
    pub level: Option<i64>,
    pub(crate) preset: Option<Word>,
    pub(crate) tactics: Vec<Setting>,
    pub(crate) days: Vec<Day>,
    source: Source,
}

/// Some text of the file, whose meaning depends on the rules.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub name: Word,
    pub values: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Day {
    pub name: String,
    pub repeat: i64,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub what: What,
    pub place: Option<Word>,
    pub chance: Option<i64>,
    /// Flags of `rest`.
    pub flags: Vec<Setting>,
    pub span: Range<usize>,
}

impl Step {
    pub fn is_rest(&self) -> bool {
        matches!(self.what, What::Rest(_) | What::Camp(_) | What::Downtime(..))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum What {
    SetFight { rounds: i64, attacks: i64, to_hit: i64, damage: Dice, of: Option<Word> },
    Fight { difficulty: Word, of: Option<Word> },
    Hazard(Hazard),
    Travel(i64),
    Wait(i64),
    Weather { hot: bool, length: i64 },
    Rest(Word),
    Camp(Danger),
    Downtime(i64, Danger),
}

#[derive(Clone, Debug)]
pub(crate) struct Hazard {
    pub difficulty: Option<Word>,
    /// From 1, Strength, to 6, Charisma.
    pub ability: i64,
    pub dc: i64,
    /// 0 is everyone.
    pub targets: i64,
    pub exhaustion: i64,
    pub damage: Dice,
    pub of: Option<Word>,
}

#[derive(Clone, Debug)]
pub(crate) struct Danger {
    pub percent: i64,
    pub foes: Word,
}

impl Adventure {
    /// A shipped adventure's id, or a file.
    pub fn find(id_or_file: &str) -> Result<Self> {
        let path = Path::new(id_or_file);
        match Self::shipped(id_or_file) {
            Err(_) if names_file(id_or_file) || path.is_file() => {
                Self::read(Source { name: id_or_file.to_owned(), text: read_text(path, MAX_FILE_BYTES)? })
            }
            found => found,
        }
    }

    pub fn shipped(id: &str) -> Result<Self> {
        let Some((id, text)) = SHIPPED.iter().find(|(known, _)| known.eq_ignore_ascii_case(id.trim())) else {
            let remedy = suggest(id, SHIPPED.map(|(id, _)| id));
            return Err(Error::BadInput(format!("there is no adventure `{id}`: {remedy}")));
        };
        Self::read(Source { name: format!("{id}.toml"), text: (*text).to_owned() })
    }

    pub fn read(mut source: Source) -> Result<Self> {
        // Text that is pasted from a page often has spaces that do not break, which TOML does not take for spaces.
        source.text = source.text.replace('\u{a0}', " ");
        read::adventure(&source).map_err(|fault| fault.within(&source))
    }

    /// The file, as it was written.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Says so if one day runs into the next with no rest between, which is more often a slip than meant.
    pub(crate) fn sleepless_days(&self) -> Option<String> {
        let has_next = |(at, day): &(usize, &Day)| day.repeat > 1 || at + 1 < self.days.len();
        let (at, _) =
            self.days.iter().enumerate().filter(has_next).find(|(_, day)| !day.steps.iter().any(Step::is_rest))?;
        let remedy = "end it with `{ camp = \"wilds\" }` unless that is meant";
        Some(format!(
            "Number {} of the adventure's `[[days]]` has no night, so nobody sleeps before the next: {remedy}",
            at + 1
        ))
    }

    pub(crate) fn error(&self, span: &Range<usize>, message: impl Into<String>) -> Error {
        Fault::at(span, message).within(&self.source)
    }
}

struct Fault {
    span: Range<usize>,
    message: String,
}

impl Fault {
    fn at(span: &Range<usize>, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into() }
    }

    fn within(self, source: &Source) -> Error {
        let place = Some(Place::new(source, self.span));
        Error::Rules(vec![Diagnostic { message: self.message, hint: None, warning: false, place }])
    }
}

//! Fits sheets to a campaign's rules, and makes one write of them.

use std::collections::BTreeSet;

use bivouac_campaign::{Command, Error, Request, Result, Snapshot};
use serde::Serialize;

use crate::Sheet;
use crate::draft::Draft;
use crate::party::own_numbers;
use crate::text::one_line;

/// Each is played against the whole party so far, so the time grows with the square of this.
const MOST_AT_ONCE: usize = 100;
/// The longest name that a command takes.
const NAME_CHARS: usize = 60;

/// What importing some files would do.
pub struct Import {
    /// `None` if everyone is up to date. It names the revision that it was worked out for.
    pub request: Option<Request>,
    pub arrivals: Vec<Arrival>,
}

/// What becomes of one character.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Arrival {
    pub name: String,
    /// They join the party. Otherwise they are in it already.
    pub new: bool,
    /// A newcomer's sheet, or what changes on an old one.
    pub changes: Vec<String>,
    /// What was assumed, altered or left out.
    pub notes: Vec<String>,
}

impl Arrival {
    pub fn headline(&self) -> String {
        let what = match (self.new, self.changes.is_empty()) {
            (true, _) => "joins the party",
            (false, false) => "is updated",
            (false, true) => "is up to date",
        };
        format!("{} {what}", self.name)
    }
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl Import {
    /// `files` are each a name and what [`crate::read`] gave. `called` renames the only character among them.
    pub fn plan(now: &Snapshot, mut files: Vec<(String, Vec<Sheet>)>, called: Option<&str>) -> Result<Self> {
        let mut words = vec!["import".to_owned()];
        words.extend(files.iter().map(|(file, _)| one_line(file)));
        words.extend(called.into_iter().flat_map(|name| ["--as".to_owned(), one_line(name)]));
        let count = files.iter().map(|(_, sheets)| sheets.len()).sum::<usize>();
        if count > MOST_AT_ONCE {
            return Err(Error::BadInput(format!(
                "these are {count} characters: import at most {MOST_AT_ONCE} at once"
            )));
        } else if called.is_some() && count != 1 {
            return Err(Error::BadInput(format!("one name cannot go to {count} characters: import them one by one")));
        }
        for first in files.iter_mut().filter_map(|(_, sheets)| sheets.first_mut()) {
            first.notes.extend(own_numbers::unread(&now.rules, first));
        }
        let mut draft = Draft { rules: &now.rules, state: now.state.clone(), calls: Vec::new() };
        let (mut arrivals, mut names) = (Vec::new(), BTreeSet::new());
        for (file, sheet) in files.into_iter().flat_map(|(file, sheets)| std::iter::repeat(file).zip(sheets)) {
            let sheet = named(sheet, called);
            let place = format!("{}, {}", one_line(&file), sheet.name);
            if !names.insert(sheet.name.to_lowercase()) {
                let remedy = "they come twice, so nobody was imported: leave one out, or import it under another name";
                return Err(Error::BadInput(remedy.into()).at(&place));
            }
            arrivals.push(draft.enter(sheet).map_err(|error| error.at(&place))?);
        }
        let remark = |Arrival { name, changes, .. }: &Arrival| {
            (name.clone(), format!("{name}'s file differed: {}", changes.join("; ")))
        };
        let remarks = arrivals.iter().filter(|one| !one.new && !one.changes.is_empty()).map(remark).collect();
        let request =
            Request { words, remarks, revision: Some(now.revision), ..Request::new(Command::Act(draft.calls)) };
        Ok(Self { request: (draft.state != now.state).then_some(request), arrivals })
    }
}

fn named(mut sheet: Sheet, called: Option<&str>) -> Sheet {
    let name = called.map_or_else(|| acceptable(&sheet.name), |name| name.trim().to_owned());
    if called.is_none() && name != sheet.name {
        let note = format!("\"{}\" could not be typed in a command, so the name here is {name}.", sheet.name);
        sheet.notes.insert(0, note);
    }
    Sheet { name, ..sheet }
}

/// The nearest name that a command can take. The same name in a file always gives the same one.
pub(crate) fn acceptable(name: &str) -> String {
    let plain = one_line(&name.replace([',', '=', ':'], " "));
    let short: String = plain.trim_start_matches(['-', ' ']).chars().take(NAME_CHARS).collect();
    match short.trim_end() {
        "" => "Nameless".to_owned(),
        name if name.eq_ignore_ascii_case("party") => format!("{name} (character)"),
        name => name.to_owned(),
    }
}

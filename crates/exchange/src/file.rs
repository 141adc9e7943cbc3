//! Telling what a file is from its contents, and handing it to its reader.

use crate::{Error, Patched, Problem, Sheet, beyond, foundry, json::Loose, party, text::quoted};
use serde_json::Value;

pub const MAX_FILE_BYTES: u64 = 32 << 20;

const OTHER_FILES: [(&[u8], &str); 5] = [
    (b"%PDF", "a PDF"),
    (b"\xD0\xCF\x11\xE0", "an old or password-protected Office file"),
    (b"\x89PNG", "a picture"),
    (b"\xFF\xD8\xFF", "a picture"),
    (b"SQLite format 3", "a database, perhaps a campaign"),
];

/// Lets a caller refuse a file by its length, before loading it.
pub fn check_size(name: &str, bytes: u64) -> Result<(), Error> {
    if bytes > MAX_FILE_BYTES {
        return Err(Error::new(name, Problem::TooLarge));
    }
    Ok(())
}

/// Reads every character in a file, or none. `name` is used only in messages.
pub fn read(name: &str, bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    check_size(name, bytes.len() as u64)?;
    read_any(bytes).map_err(|problem| Error::new(name, problem))
}

/// Writes a character's present state into their Foundry export.
///
/// `present` answers the keys of [`Sheet::state`], and `max-hp-loss`. A key
/// that it does not know is left as it is in the file, as is every other byte.
pub fn patch_foundry(name: &str, bytes: &[u8], present: impl Fn(&str) -> Option<i64>) -> Result<Patched, Error> {
    check_size(name, bytes.len() as u64)?;
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    foundry::patch(&text, &present).map_err(|problem| Error::new(name, problem))
}

fn read_any(bytes: &[u8]) -> Result<Vec<Sheet>, Problem> {
    if bytes.starts_with(b"PK\x03\x04") {
        return party::read_workbook(bytes);
    }
    if let Some(&(_, kind)) = OTHER_FILES.iter().find(|(mark, _)| bytes.starts_with(mark)) {
        return Err(Problem::OtherKind(kind.into()));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let as_json = || Ok(vec![read_json(&serde_json::from_str(&text)?)?]);
    match text.trim_start().chars().next() {
        None => Err(Problem::Empty),
        Some('{') => as_json(),
        // A list's title may begin with a bracket too.
        first => match (party::read_text(bytes), first) {
            (Err(Problem::NoHeader), Some('[')) => as_json(),
            (Err(Problem::NoHeader), _) if text.lines().take(5).any(|line| line.starts_with('{')) => {
                Err(Problem::AboveJson)
            }
            (Err(Problem::NoHeader), Some('<')) => Err(Problem::OtherKind("a web page or XML".into())),
            (list, _) => list,
        },
    }
}

fn read_json(root: &Value) -> Result<Sheet, Problem> {
    if let Some(layout) = foundry::Layout::of(root) {
        return foundry::read(root, layout);
    }
    let wrapped = [root, &root["data"], &root["character"]];
    if let Some(character) = wrapped.into_iter().find(|value| beyond::is_character(value)) {
        return beyond::read(character);
    }
    let rated = |value: &&Value| {
        let keys = ["challengeRatingId", "challenge_rating", "cr", "monster"];
        keys.iter().any(|key| value.get(key).is_some())
    };
    Err(if wrapped.iter().any(rated) {
        Problem::Monster
    } else if root.get("bivouac-campaign").is_some() {
        Problem::WholeCampaign
    } else if root["success"] == false {
        Problem::BeyondRefused
    } else if root["system"].is_object() && root["type"].is_string() {
        Problem::OtherKind(format!("a Foundry {} item, not an actor", quoted(root["type"].text())))
    } else {
        Problem::OtherKind("some other JSON, not a character".into())
    })
}

//! The GM's campaigns: a folder of files, each named as its campaign is.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use bivouac_campaign::{Campaign, Error, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::lock;
use crate::problem::{Problem, Reply};
use crate::table::Table;

const EXTENSION: &str = "bivouac";
/// Within the folder. Nothing is ever deleted.
const PUT_AWAY: &str = "put-away";
const LONGEST_NAME: usize = 60;
/// A file's name has 255 bytes at most, with its ending and that of its journal or a backup.
const MOST_BYTES: usize = 200;
const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

pub struct Shelf {
    pub folder: PathBuf,
    /// A campaign outside the folder that the command line named, and what it is called here.
    guest: Option<(String, PathBuf)>,
    /// Held while a file is made or moved, so that nobody opens it meanwhile.
    open: Mutex<HashMap<String, Arc<Table>>>,
}

/// Text as one part of an address.
pub fn encode(text: &str) -> impl std::fmt::Display {
    utf8_percent_encode(text, UNSAFE)
}

/// The address of a campaign's GM screen.
pub fn address(name: &str) -> String {
    format!("/c/{}", encode(name))
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The campaign files in a folder, by name.
pub fn campaigns_in(folder: &Path) -> BTreeMap<String, PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_campaign = |path: &PathBuf| path.extension().is_some_and(|ending| ending == EXTENSION) && path.is_file();
    paths.filter(is_campaign).map(|path| (name_of(&path), path)).collect()
}

fn file_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.{EXTENSION}"))
}

/// Some systems tell no capital from a small letter in a file's name.
fn is_taken(name: &str, files: &BTreeMap<String, PathBuf>) -> bool {
    files.keys().any(|taken| taken.to_lowercase() == name.to_lowercase())
}

/// `name`, with a number after it if that is needed to make it new.
pub fn unused(name: &str, files: &BTreeMap<String, PathBuf>) -> String {
    let numbered = (2..).map(|number| format!("{name} {number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name, files)).unwrap_or_default()
}

fn check_name(name: &str, others: &BTreeMap<String, PathBuf>) -> Reply<()> {
    let unfit = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let too_long = name.chars().count() > LONGEST_NAME || name.len() > MOST_BYTES;
    if name.is_empty() || name.starts_with('.') || too_long || name.contains(unfit) {
        Err(Problem::bad_input(format!(
            r#"A campaign's name is also its file's: use 1 to {LONGEST_NAME} letters (fewer if they are emoji), no dot at the start, and none of / \ : * ? " < > |"#
        )))
    } else if is_taken(name, others) {
        Err(taken(name))
    } else {
        Ok(())
    }
}

fn taken(name: &str) -> Problem {
    Problem::bad_input(format!("You already have a campaign called `{name}`: pick another name."))
}

fn missing(name: &str) -> Problem {
    Problem::new(
        StatusCode::NOT_FOUND,
        format!("There is no campaign called `{name}`: it may have been renamed or put away."),
    )
}

fn move_file(from: &Path, folder: &Path, name: &str) -> Reply<()> {
    // Opening it rolls back what a crash left in the journal beside it. A damaged file is moved as it is.
    drop(Campaign::open(from));
    let to = file_in(folder, name);
    // Some systems take two spellings for one name, and renaming overwrites.
    if to.exists() && to.canonicalize().ok() != from.canonicalize().ok() {
        return Err(taken(name));
    }
    let moved = std::fs::create_dir_all(folder).and_then(|()| std::fs::rename(from, to));
    let failed = |cause| format!("cannot move {} ({cause}): close any program that is using it", from.display());
    Ok(moved.map_err(|cause| Error::File(failed(cause)))?)
}

impl Shelf {
    pub fn new(folder: PathBuf, guest: Option<PathBuf>) -> Result<Self> {
        std::fs::create_dir_all(&folder).map_err(|cause| {
            Error::File(format!(
                "cannot keep campaigns in {}: {cause}. Name another folder with `--dir`",
                folder.display()
            ))
        })?;
        let mut shelf = Self { folder, guest: None, open: Mutex::default() };
        if let Some(path) = guest {
            if path.exists() {
                Campaign::open(&path)?;
            }
            let name = name_of(&path);
            let namesake =
                shelf.files().remove(&name).filter(|own| own.canonicalize().ok() != path.canonicalize().ok());
            shelf.guest = Some((if namesake.is_some() { format!("{name} (elsewhere)") } else { name }, path));
        }
        Ok(shelf)
    }

    /// Every campaign, by name.
    pub fn files(&self) -> BTreeMap<String, PathBuf> {
        let mut files = campaigns_in(&self.folder);
        files.extend(self.guest.clone().filter(|(_, path)| path.is_file()));
        files
    }

    pub fn files_put_away(&self) -> BTreeMap<String, PathBuf> {
        campaigns_in(&self.folder.join(PUT_AWAY))
    }

    /// Whether the command line named this campaign's file, which must then stay where it is.
    pub fn is_guest(&self, name: &str) -> bool {
        self.guest.as_ref().is_some_and(|(guest, _)| guest == name)
    }

    /// The campaign to open at the start, if there can be no doubt.
    pub fn obvious(&self) -> Option<String> {
        let files = self.files();
        match &self.guest {
            Some((name, _)) => files.contains_key(name).then(|| name.clone()),
            None if files.len() == 1 => files.into_keys().next(),
            None => None,
        }
    }

    /// The name of the file that the command line asked for, while it is still to be made.
    pub fn awaited(&self) -> Option<&str> {
        self.guest.as_ref().filter(|(_, path)| !path.exists()).map(|(name, _)| name.as_str())
    }

    pub fn table(&self, name: &str) -> Reply<Arc<Table>> {
        let mut open = lock(&self.open);
        if let Some(table) = open.get(name) {
            return Ok(table.clone());
        }
        let table = Table::open(name, self.files().remove(name).ok_or_else(|| missing(name))?)?;
        open.insert(name.to_owned(), table.clone());
        Ok(table)
    }

    /// Has `make` write a new campaign file, and returns the campaign's address.
    pub fn create<T>(&self, name: &str, make: impl FnOnce(&Path) -> Result<T>) -> Reply<String> {
        let mut open = lock(&self.open);
        check_name(name, &self.files())?;
        // One of that name may have been taken out of the folder by hand.
        open.remove(name).inspect(|table| table.close());
        let guest = self.guest.clone().filter(|_| self.is_guest(name));
        make(&guest.map_or_else(|| file_in(&self.folder, name), |(_, path)| path))?;
        Ok(address(name))
    }

    pub fn rename(&self, name: &str, to: &str) -> Reply<()> {
        self.take_out(name, &self.folder, |mut others| {
            others.extend(self.guest.clone());
            check_name(to, &others).map(|()| to.to_owned())
        })
    }

    pub fn put_away(&self, name: &str) -> Reply<()> {
        self.take_out(name, &self.folder.join(PUT_AWAY), |_| Ok(unused(name, &self.files_put_away())))
    }

    pub fn bring_back(&self, name: &str) -> Reply<()> {
        let _open = lock(&self.open);
        let from = self.files_put_away().remove(name).ok_or_else(|| missing(name))?;
        move_file(&from, &self.folder, &unused(name, &self.files()))
    }

    /// Has every live screen check that its link is still good.
    pub fn check_links(&self) {
        lock(&self.open).values().for_each(|table| table.check_links());
    }

    /// Closes a campaign and moves its file, to the name that `pick` chooses in view of the other campaigns.
    fn take_out(
        &self,
        name: &str,
        folder: &Path,
        pick: impl FnOnce(BTreeMap<String, PathBuf>) -> Reply<String>,
    ) -> Reply<()> {
        let (mut open, mut files) = (lock(&self.open), self.files());
        let from = files.remove(name).ok_or_else(|| missing(name))?;
        if self.is_guest(name) {
            return Err(Problem::bad_input(
                "Bivouac was started on this file: move it yourself once Bivouac is closed.",
            ));
        }
        let to = pick(files)?;
        open.remove(name).inspect(|table| table.close());
        move_file(&from, folder, &to)
    }
}

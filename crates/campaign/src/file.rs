//! Making, opening, upgrading and copying the campaign file.
//!
//! It keeps SQLite's rollback journal, so that between commands the one file is the whole campaign.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};
use rusqlite_migration::{M, Migrations};

use crate::{Campaign, Error, Result, Start};

/// "Bivo", in the file's header.
const APPLICATION: i32 = 0x4269_766f;
const STEPS: &[M] = &[M::up(include_str!("format-1.sql"))];
/// The version of the campaign file that this release writes.
pub const FORMAT: usize = STEPS.len();
/// How long a command waits for its turn at the file.
const PATIENCE: Duration = Duration::from_secs(60);

impl Campaign {
    /// Never overwrites a file.
    pub fn create(path: &Path, start: &Start) -> Result<Self> {
        Self::build(path, |campaign| campaign.begin(start))
    }

    pub fn in_memory(start: &Start) -> Result<Self> {
        let campaign = Self::blank(Connection::open_in_memory()?, None)?;
        campaign.begin(start)?;
        Ok(campaign)
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::open_by(path, STEPS)
    }

    /// Copies the campaign to a new file, safely while others write.
    pub fn backup(&self, to: &Path) -> Result<()> {
        make_file(to, |draft| {
            let copied = self.db.execute("VACUUM INTO CAST(?1 AS TEXT)", [draft.as_os_str().as_encoded_bytes()]);
            copied.map(drop).map_err(|error| unmade(to, error.into()))
        })
    }

    /// Whether a file that begins so is a copy of a campaign file, whatever it has been named.
    pub fn is_copy(start: &[u8]) -> bool {
        start.starts_with(b"SQLite format 3\0")
    }

    /// Makes a new file of a backup called `name`, which is a copy or an export. It appears only if it is whole.
    pub fn restore(path: &Path, name: &str, mut backup: impl io::BufRead) -> Result<Self> {
        if !backup.fill_buf().is_ok_and(Self::is_copy) {
            return Self::import(path, backup);
        }
        make_file(path, |draft| {
            let copied = fs::File::create(draft).and_then(|mut file| io::copy(&mut backup, &mut file));
            copied.map_err(|cause| failure(path, cause))?;
            // The fault is the backup's, not the draft's.
            let blame = |error: Error| Error::BadInput(error.to_string().replace(&*draft.to_string_lossy(), name));
            Self::open(draft).and_then(|copy| copy.check()).map_err(blame)
        })?;
        Self::open(path)
    }

    fn check(&self) -> Result<()> {
        match self.db.pragma_query_value(None, "quick_check", |row| row.get::<_, String>(0))?.as_str() {
            "ok" => self.snapshot().map(drop),
            fault => Err(Error::damaged(fault)),
        }
    }

    /// A copy in memory to try several commands on. It rolls other dice, so that it foretells nothing.
    pub fn rehearsal(&self) -> Result<Self> {
        let mut db = Connection::open_in_memory()?;
        {
            let _reading = self.db.unchecked_transaction()?;
            self.revision()?;
            rusqlite::backup::Backup::new(&self.db, &mut db)?.step(-1)?;
        }
        disarm(&db)?;
        db.execute("UPDATE head SET seed = ~seed", [])?;
        Ok(Self { db, path: None, compiled: None.into() })
    }

    /// Stores text for a face, such as the web table's keys, outside the journal and the revision. `None` removes it.
    pub fn keep(&self, name: &str, text: Option<&str>) -> Result<()> {
        match text {
            Some(text) => self.db.execute("REPLACE INTO kept VALUES (?1, ?2)", [name, text])?,
            None => self.db.execute("DELETE FROM kept WHERE name = ?1", [name])?,
        };
        Ok(())
    }

    pub fn kept(&self, name: &str) -> Result<Option<String>> {
        Ok(self.db.query_row("SELECT text FROM kept WHERE name = ?1", [name], |row| row.get(0)).optional()?)
    }

    /// Makes a campaign file that appears only once `fill` has succeeded.
    pub(crate) fn build(path: &Path, fill: impl FnOnce(&Self) -> Result<()>) -> Result<Self> {
        let write = |draft: &Path| {
            let db = connect(draft)?;
            // The draft is synced once, whole, before it gets its name.
            db.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
            fill(&Self::blank(db, Some(draft.to_owned()))?)
        };
        make_file(path, |draft| write(draft).map_err(|error| unmade(path, error)))?;
        Self::open(path)
    }

    fn blank(mut db: Connection, path: Option<PathBuf>) -> Result<Self> {
        db.pragma_update(None, "application_id", APPLICATION)?;
        migrate(&mut db, STEPS)?;
        Ok(Self { db, path, compiled: None.into() })
    }

    fn open_by(path: &Path, steps: &[M]) -> Result<Self> {
        let shown = path.display();
        if !path.try_exists().map_err(|cause| failure(path, cause))? {
            return Err(Error::BadInput(format!(
                "there is no campaign at {shown}: start one with `bivouac new --rules ID`, \
                 or name yours with --campaign FILE"
            )));
        }
        let path = std::path::absolute(path).map_err(|cause| failure(path, cause))?;
        let foreign = || Error::BadInput(format!("{shown} is not a Bivouac campaign: name yours with --campaign FILE"));
        if !path.is_file() {
            return Err(foreign());
        }
        let db = connect(&path)?;
        let format = format_of(&db, &path)?.ok_or_else(foreign)?;
        if format > steps.len() {
            return Err(Error::File(format!(
                "{shown} was written by a newer Bivouac (format {format}; this one reads up to {}): \
                 update Bivouac to open it",
                steps.len()
            )));
        }
        let mut campaign = Self { db, path: Some(path.clone()), compiled: None.into() };
        if format < steps.len() {
            campaign.backup(&free_name(|copy| path.with_added_extension(format!("format-{format}.backup-{copy}"))))?;
            migrate(&mut campaign.db, steps)?;
        }
        Ok(campaign)
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_timeout(PATIENCE)?;
    disarm(&db)?;
    Ok(db)
}

/// Campaigns are passed around, and ours have no triggers or views.
fn disarm(db: &Connection) -> Result<()> {
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    Ok(())
}

/// `None` if the file is not a campaign.
fn format_of(db: &Connection, path: &Path) -> Result<Option<usize>> {
    let reading = db.unchecked_transaction()?;
    let number = |pragma| reading.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
    match number("application_id") {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => return Ok(None),
        Ok(application) if application != i64::from(APPLICATION) => return Ok(None),
        other => other?,
    };
    // SQLite itself misses a cut within the last page.
    let length = fs::metadata(path).map_err(|cause| failure(path, cause))?.len() as i64;
    if length < number("page_count")? * number("page_size")? {
        return Err(Error::damaged("its end is missing"));
    }
    Ok(usize::try_from(number("user_version")?).ok().filter(|format| *format > 0))
}

fn migrate(db: &mut Connection, steps: &[M]) -> Result<()> {
    Migrations::from_slice(steps).to_latest(db).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        other => Error::damaged(other),
    })
}

/// Has `fill` write a draft beside `path`, and then gives it that name, unless something else has it.
pub fn make_file(path: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let taken =
        || Error::BadInput(format!("{} already exists, and is never overwritten: pick another name", path.display()));
    if path.symlink_metadata().is_ok() {
        return Err(taken());
    }
    let failed = |cause: io::Error| match cause.kind() {
        io::ErrorKind::AlreadyExists => taken(),
        io::ErrorKind::NotFound => Error::File(format!(
            "there is no folder {}: make it first, or pick another place",
            path.parent().unwrap_or(path).display()
        )),
        _ => failure(path, cause),
    };
    let whole = std::path::absolute(path).map_err(failed)?;
    let draft =
        tempfile::Builder::new().prefix(".bivouac-").tempfile_in(whole.parent().unwrap_or(&whole)).map_err(failed)?;
    fill(draft.path())?;
    draft.as_file().sync_all().map_err(failed)?;
    draft.persist_noclobber(&whole).map(drop).map_err(|error| failed(error.error))
}

/// The first name that nothing has, of those that `name` makes of 1, 2, 3 and so on.
pub fn free_name(name: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(name).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// SQLite's failures name no file, and would be blamed on the campaign at hand.
fn unmade(path: &Path, error: Error) -> Error {
    match error {
        Error::File(_) => error.at(&format!("{} was not made", path.display())),
        other => other,
    }
}

fn failure(path: &Path, cause: io::Error) -> Error {
    Error::File(format!(
        "cannot use {} ({}): check the folder, its permissions and its disk",
        path.display(),
        cause.kind()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Command, Request};

    fn stored() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("old.bivouac");
        fs::write(&path, include_bytes!("../tests/campaign/format-1.sqlite")).unwrap();
        (folder, path)
    }

    fn exported(campaign: &Campaign) -> Vec<u8> {
        let mut json = Vec::new();
        campaign.export(&mut json).unwrap();
        json
    }

    #[test]
    fn an_upgrade_keeps_everything_and_leaves_a_backup() {
        let (_folder, path) = stored();
        let before = exported(&Campaign::open(&path).unwrap());
        let next = [STEPS, &[M::up("ALTER TABLE head ADD COLUMN title TEXT")]].concat();
        assert_eq!(exported(&Campaign::open_by(&path, &next).unwrap()), before);
        let backup = path.with_added_extension(format!("format-{FORMAT}.backup-1"));
        assert_eq!(exported(&Campaign::open(&backup).unwrap()), before);
        assert!(Campaign::open(&path).err().unwrap().to_string().contains("newer Bivouac"));
    }

    #[test]
    fn an_upgrade_that_fails_changes_nothing() {
        let (_folder, path) = stored();
        let before = exported(&Campaign::open(&path).unwrap());
        let next = [STEPS, &[M::up("DELETE FROM entry; SELECT nonsense")]].concat();
        assert!(Campaign::open_by(&path, &next).is_err());
        assert_eq!(exported(&Campaign::open(&path).unwrap()), before);
    }

    /// The tests may run as root, whom permissions do not stop, so SQLite is told to fail as it would.
    #[test]
    fn a_full_disk_or_a_read_only_file_is_named_and_loses_nothing() {
        for (pragma, message) in [("max_page_count = 1", "disk is full"), ("query_only = ON", "read-only")] {
            let (_folder, path) = stored();
            let mut campaign = Campaign::open(&path).unwrap();
            let before = exported(&campaign);
            campaign.db.execute_batch(&format!("VACUUM; PRAGMA {pragma}")).unwrap();
            let long = Request { words: vec!["x".repeat(100_000)], ..Request::new(Command::Rules(Default::default())) };
            let error = campaign.write(&long).unwrap_err();
            assert!(error.status() == 3 && error.to_string().contains(message), "{error}");
            assert!(campaign.write(&Request { dry_run: true, ..long }).is_ok());
            assert_eq!(exported(&Campaign::open(&path).unwrap()), before);
        }
    }
}

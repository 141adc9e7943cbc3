//! Why a command changed nothing.

use bivouac_engine::{Note, Question, Stop};
use bivouac_rules::Diagnostic;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// Only when [`crate::Request::ask`] is on. Write again with one [`crate::Given`] more.
    #[error("{} needs an answer", question.prompt)]
    Question { question: Box<Question>, so_far: Vec<Note> },
    #[error("{reason}")]
    Refused { reason: String, rule: Option<String>, forceable: bool },
    /// The request named a revision that is no longer the latest.
    #[error("the campaign has changed since you last saw it: look again, then repeat the command")]
    Stale { revision: i64 },
    #[error("{0}")]
    BadInput(String),
    /// The rule files, or the choice of modules and options, do not load.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Rules(Vec<Diagnostic>),
    /// The rule files went wrong while running.
    #[error("{0}")]
    Fault(String),
    /// The file or the system failed.
    #[error("{0}")]
    File(String),
}

impl Error {
    /// The exit status: 1 if the rules refuse, 2 for bad input, 3 if the file or the system failed.
    pub fn status(&self) -> u8 {
        match self {
            Self::Question { .. } | Self::Refused { .. } | Self::Stale { .. } => 1,
            Self::BadInput(_) | Self::Rules(_) | Self::Fault(_) => 2,
            Self::File(_) => 3,
        }
    }

    /// A refusal that no rule makes, and that cannot be overruled.
    pub fn refusal(reason: impl Into<String>) -> Self {
        Self::Refused { reason: reason.into(), rule: None, forceable: false }
    }

    /// The same error, told with where it happened.
    pub fn at(self, place: &str) -> Self {
        match self {
            Self::Refused { reason, rule, forceable } => {
                Self::Refused { reason: format!("{place}: {reason}"), rule, forceable }
            }
            Self::BadInput(why) => Self::BadInput(format!("{place}: {why}")),
            Self::Fault(why) => Self::Fault(format!("{place}: {why}")),
            Self::File(why) => Self::File(format!("{place}: {why}")),
            Self::Rules(_) => Self::BadInput(format!("{place}: {self}")),
            Self::Question { .. } | Self::Stale { .. } => self,
        }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Question { question, so_far } => Self::Question { question, so_far },
            Stop::Refused { reason, rule, forceable } => Self::Refused { reason, rule, forceable },
            Stop::BadInput(why) => Self::BadInput(why),
            Stop::Fault(why) => Self::Fault(why),
        }
    }
}

impl From<bivouac_rulebook::Error> for Error {
    fn from(error: bivouac_rulebook::Error) -> Self {
        match error {
            bivouac_rulebook::Error::Faulty(diagnostics) => Self::Rules(diagnostics),
            other => Self::BadInput(other.to_string()),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::*;
        Self::File(match error.sqlite_error_code() {
            _ if error
                .sqlite_error()
                .is_some_and(|error| error.extended_code == rusqlite::ffi::SQLITE_READONLY_DBMOVED) =>
            {
                "the campaign file has been renamed or moved, so nothing was saved: name it anew with --campaign"
                    .to_owned()
            }
            Some(ReadOnly | PermissionDenied) => {
                "the campaign file or its folder is read-only: allow writing, or copy the file elsewhere".to_owned()
            }
            Some(DiskFull) => "the disk is full, so nothing was saved: free some space and try again".to_owned(),
            Some(DatabaseBusy | DatabaseLocked) => {
                "another program has kept the campaign file to itself for a minute: close it and try again".to_owned()
            }
            Some(CannotOpen | SystemIoFailure) => format!(
                "the campaign file cannot be read or written ({error}), so nothing was saved: \
                 check the space on its disk, and the permissions of the file and its folder"
            ),
            _ => return Self::damaged(error),
        })
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::damaged(error)
    }
}

impl Error {
    pub(crate) fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::File(format!(
            "the campaign file is damaged or cut short ({cause}): copy it again, or go back to a backup"
        ))
    }
}

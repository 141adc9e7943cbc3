//! Why a text is not dice notation.

/// A refusal to read notation, with the place, the cause and what to write instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at character {position}, {cause}: {remedy}")]
pub struct NotationError {
    /// Counts characters from 1. One past the last character means that the text ended too soon.
    pub position: usize,
    pub cause: String,
    pub remedy: String,
}

impl NotationError {
    pub(crate) fn at(index: usize, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { position: index + 1, cause: cause.into(), remedy: remedy.into() }
    }
}

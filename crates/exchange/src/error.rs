//! Why a file was refused. Every message names a cause and a remedy.

use crate::{MAX_FILE_BYTES, text::one_line};

/// A file that could not be used. Nothing was read from it.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {problem}")]
pub struct Error {
    pub file: String,
    pub problem: Problem,
}

impl Error {
    pub(crate) fn new(file: &str, problem: Problem) -> Self {
        let file = one_line(file);
        Self { file, problem }
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    #[error("the file is over {} MB. Export one character to a file", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("the file holds more than {0}. Save a copy with only what the party uses")]
    TooMuch(String),
    #[error("the file is empty. Export or save it again")]
    Empty,
    #[error("the file is truncated: its JSON stops part-way. Export or download it again")]
    Truncated,
    #[error("the JSON is damaged ({0}). Export or download it again")]
    DamagedJson(serde_json::Error),
    #[error("something stands above the JSON, such as a comment or ```. Delete all that is outside its braces")]
    AboveJson,
    #[error("the workbook is damaged, truncated or not .xlsx ({0}). Save it again as .xlsx or CSV")]
    DamagedWorkbook(String),
    #[error("this is a whole campaign. Start one from it with `new --from FILE`, or on the page of all campaigns")]
    WholeCampaign,
    #[error("this is a monster or NPC, not a player character. Enter it with `add`")]
    Monster,
    #[error(
        "this is {0}. Use a Foundry dnd5e character export, D&D Beyond character JSON, \
         or a party list as CSV, TSV or xlsx"
    )]
    OtherKind(String),
    #[error(
        "this is an error reply from D&D Beyond, not a character. \
         Make the character public and download it again"
    )]
    BeyondRefused,
    #[error("{0}. Correct the character sheet and export it again")]
    Incomplete(String),
    #[error(
        "no header row was found in the first 100 rows. A party list needs columns headed Name and Max HP, \
         and usually Hit Dice and Con"
    )]
    NoHeader,
    #[error("the party list has nobody below its header. Add a row for each character")]
    NoRows,
    #[error("row {row}, column {column}: {fault}. Nobody was imported")]
    Cell {
        row: usize,
        /// The column's letter, then its heading if it has one: `B (Max HP)`.
        column: String,
        fault: String,
    },
    #[error("this is not a Foundry dnd5e character. In Foundry, right-click the actor and choose Export Data")]
    NotFoundry,
}

impl From<serde_json::Error> for Problem {
    fn from(error: serde_json::Error) -> Self {
        if error.is_eof() { Self::Truncated } else { Self::DamagedJson(error) }
    }
}

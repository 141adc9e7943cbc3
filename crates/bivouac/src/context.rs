//! What every command is given: the campaign, the screen, and the way to write.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use bivouac_campaign::{Campaign, Error, Receipt, Request, Result, words};
use serde::Serialize;

use crate::prompt::Prompter;
use crate::screen::Screen;
use crate::{files, story};

pub struct Context {
    /// Where the campaign is, or is to be.
    pub path: PathBuf,
    /// `--json` was given.
    pub json: bool,
    pub screen: Screen,
    /// Once it has been opened.
    pub campaign: Option<Campaign>,
    /// The command is a line of a script or of a case.
    pub nested: bool,
    /// The campaign is a copy in memory, and no file is to be made.
    pub rehearsal: bool,
    /// Somebody is at the keyboard.
    pub attended: bool,
    /// A script's JSON, gathered so that it prints as one document.
    pub gathered: Option<Vec<serde_json::Value>>,
    /// Something has been saved.
    pub saved: bool,
}

impl Context {
    pub fn new(path: PathBuf, screen: Screen) -> Self {
        let attended = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
        Self {
            path,
            json: false,
            screen,
            campaign: None,
            nested: false,
            rehearsal: false,
            attended,
            gathered: None,
            saved: false,
        }
    }

    pub fn campaign(&mut self) -> Result<&mut Campaign> {
        let campaign = self.campaign.take().map_or_else(|| open(&self.path), Ok)?;
        Ok(self.campaign.insert(campaign))
    }

    /// The campaign, for commands that also work without one.
    pub fn campaign_if_any(&mut self) -> Result<Option<&mut Campaign>> {
        if self.campaign.is_some() || self.path.exists() { self.campaign().map(Some) } else { Ok(None) }
    }

    /// Prints `value` with `--json`, and else has `draw` show it.
    pub fn show<T: Serialize>(&mut self, value: &T, draw: impl FnOnce(&mut Screen, &T)) -> Result<()> {
        let unwritable = |cause| Error::File(format!("cannot write JSON: {cause}"));
        match &mut self.gathered {
            Some(gathered) => gathered.push(serde_json::to_value(value).map_err(unwritable)?),
            None if self.json => self.screen.json(&serde_json::to_string_pretty(value).map_err(unwritable)?),
            None => draw(&mut self.screen, value),
        }
        Ok(())
    }

    /// Makes a write, asking on the terminal whatever it needs, and tells what came of it.
    pub fn write(&mut self, mut request: Request) -> Result<Receipt> {
        request.ask = self.attended && !self.json;
        let mut prompter = Prompter::default();
        let receipt = loop {
            match self.campaign()?.write(&request) {
                Err(Error::Question { question, so_far }) => {
                    self.screen.flush()?;
                    request.given.push(prompter.ask(&question, so_far)?);
                }
                result => break result?,
            }
        };
        self.saved |= !receipt.dry_run;
        let notes =
            if self.screen.width().is_some() { prompter.untold(receipt.notes.clone()) } else { receipt.notes.clone() };
        self.show(&receipt, |screen, receipt| story::receipt(screen, receipt, &notes))?;
        Ok(receipt)
    }
}

/// Whoever began in the browser has not seen where their campaign is.
fn open(path: &Path) -> Result<Campaign> {
    Campaign::open(path).map_err(|error| {
        let shelf = files::shelf().into_iter().flat_map(|folder| bivouac_web::campaigns_in(&folder).into_values());
        let flag = |path: PathBuf| format!("\n  --campaign {}", words::join(&[path.display().to_string()]));
        match String::from_iter(shelf.map(flag)) {
            listed if listed.is_empty() || path.exists() => error,
            listed => Error::BadInput(format!("{error}. The web table has these:{listed}")),
        }
    })
}

/// Takes `--flag VALUE` or `--flag=VALUE` out of the words. Which commands there are depends on `--campaign`,
/// so it must be known before they can be parsed.
pub fn take_flag(words: &mut Vec<String>, flag: &str) -> Result<Option<String>> {
    let mut found = None;
    let joined = format!("{flag}=");
    while let Some(at) = words.iter().position(|word| word == flag || word.starts_with(&joined)) {
        let value = match words.remove(at).strip_prefix(&joined) {
            Some(value) => Some(value.to_owned()),
            None => words.get(at).is_some_and(|word| !word.starts_with("--")).then(|| words.remove(at)),
        };
        let missing = || Error::BadInput(format!("{flag} needs a file's name after it"));
        found = Some(value.filter(|value| !value.is_empty()).ok_or_else(missing)?);
    }
    Ok(found)
}

//! Command lines to requests, and back.
mod action;
mod journal;
mod mistakes;

pub use action::{command_of, find_action};
use bivouac_rules::Outline;
use clap::{Args, FromArgMatches, Subcommand};
pub(crate) use journal::spell_new;
pub use journal::{Files, JournalCommand, New, RulesCommand};
use mistakes::matches_or_advise;
pub use mistakes::{matches, misread, unknown};

use crate::{Command, Error, Request, Result, Start};

/// Reading a line takes many times its length in memory, and a mistake in it is quoted back.
const MAX_LINE_BYTES: usize = 64 << 10;

/// The flags of every command that writes.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "For any command that changes something")]
pub struct Switches {
    /// Real dice, in order: Tom:hit-die=5,3, save=total:17, save=pass, or just 14
    #[arg(long, global = true, value_name = "[WHO:]ROLL=FACES")]
    roll: Vec<String>,
    /// Settle a choice that would be asked
    #[arg(long, global = true, value_name = "[WHO:]QUESTION=CHOICE")]
    answer: Vec<String>,
    /// Show what would happen, and save nothing
    #[arg(long, global = true, overrides_with = "dry_run")]
    dry_run: bool,
    /// Overrule a refusal; the journal says so
    #[arg(long, global = true, overrides_with = "force")]
    force: bool,
}

impl Switches {
    /// Adds these flags to a request.
    fn onto(self, mut request: Request) -> Request {
        request.rolls.extend(self.roll);
        request.choices.extend(self.answer);
        Request { dry_run: request.dry_run || self.dry_run, force: request.force || self.force, ..request }
    }
}

/// Splits a line as a shell would, even if a phone has curled its quotes. `#` starts a comment, and a leading `bivouac` is dropped.
pub fn split(line: &str) -> Result<Vec<String>> {
    if line.len() > MAX_LINE_BYTES {
        return Err(Error::BadInput("this line is over 64 KiB: give each command a line of its own".into()));
    }
    let unclosed = |_| Error::BadInput("a quote is never closed: write a name such as O'Neil as \"O'Neil\"".into());
    let words = shell_words::split(&line.replace(['“', '”'], "\"")).map_err(unclosed)?;
    Ok(words.into_iter().skip_while(|word| word == "bivouac").collect())
}

/// The reverse of [`split`].
pub fn join(words: &[String]) -> String {
    // The library would quote every `=`, which matters only in a line's first word.
    let plain = |word: &str| {
        !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || "-+=:,./_".contains(letter))
    };
    let quoted = words.iter().map(|word| if plain(word) { word.into() } else { shell_words::quote(word) });
    quoted.collect::<Vec<_>>().join(" ")
}

/// Reads any command that writes: a declared action, `undo`, `redo`, `amend`, `strike`, or a change of `rules`,
/// with its [`Switches`]. It reads no file: a path in place of a module is bad input.
pub fn parse(outline: &Outline, words: &[String]) -> Result<Request> {
    parse_with(outline, words, Files::Refuse)
}

/// As [`parse`], for a caller that may be allowed to name files.
pub fn parse_with(outline: &Outline, words: &[String], files: Files) -> Result<Request> {
    let (leading, words) = command_first(words);
    let first = words.first().ok_or_else(|| Error::BadInput("no command was given".into()))?;
    let (request, matches) = if JournalCommand::has_subcommand(first) {
        let command = JournalCommand::augment_subcommands(clap::Command::new("bivouac").disable_help_subcommand(true));
        let strike = |word: &str| {
            (first == "undo").then(|| format!("`undo` takes back the last entry, and `strike {word}` an older one"))
        };
        let matches = matches_or_advise(Switches::augment_args(command), leading.iter().chain(words), strike)?;
        (JournalCommand::from_arg_matches(&matches).map_err(misread)?.request(outline, files)?, matches)
    } else {
        let (action, rest) = find_action(outline, words).ok_or_else(|| unknown(outline, words, &[]))?;
        let advise = |word: &str| mistakes::advice(outline, action, word);
        let matches = matches_or_advise(command_of(action)?, leading.iter().chain(rest), advise)?;
        (Request::act(action::call_of(action, &matches)), matches)
    };
    Ok(Switches::from_arg_matches(&matches).map_err(misread)?.onto(request))
}

/// Reads `new --rules ID ...` under the built-in rules. It reads no file.
pub fn parse_new(words: &[String]) -> Result<Start> {
    parse_line::<New>(words.get(1..).unwrap_or_default())?.start(Files::Refuse)
}

/// Reads the words after a command's name into its arguments.
pub(crate) fn parse_line<A: Args>(words: &[String]) -> Result<A> {
    A::from_arg_matches(&matches(A::augment_args(clap::Command::new("bivouac")), words)?).map_err(misread)
}

/// The words that [`parse`] would read as this command.
pub fn spell(outline: &Outline, command: &Command) -> Vec<String> {
    match command {
        Command::New => vec!["new".into()],
        Command::Act(calls) => {
            calls.iter().map(|call| action::spell(outline, call)).collect::<Vec<_>>().join(&";".to_owned())
        }
        Command::Rules(change) => journal::spell_rules(change),
        Command::Undo => vec!["undo".into()],
        Command::Redo => vec!["redo".into()],
        Command::Amend { number, command } => {
            [vec!["amend".into(), number.to_string(), "--".into()], spell(outline, command)].concat()
        }
        Command::Strike { number } => vec!["strike".into(), number.to_string()],
    }
}

/// Parts the [`Switches`] that stand before a command's name from the command.
pub fn command_first(words: &[String]) -> (&[String], &[String]) {
    let mut at = 0;
    while let Some(flag) = words.get(at).filter(|word| word.starts_with("--")) {
        at += if flag == "--roll" || flag == "--answer" { 2 } else { 1 };
    }
    words.split_at(at.min(words.len()))
}

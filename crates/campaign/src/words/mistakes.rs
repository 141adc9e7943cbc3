//! Words that make no command, and what was probably meant.

use bivouac_rules::{Action, Outline, nearest, suggest};
use clap::Subcommand;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::JournalCommand;
use crate::{Error, Result};

/// The error for words that name no command. `others` are the caller's own commands.
pub fn unknown(outline: &Outline, words: &[String], others: &[&str]) -> Error {
    let first = words.first().map(|word| word.to_lowercase()).unwrap_or_default();
    let names = || outline.actions.iter().map(|action| action.name.as_str());
    let kinds: Vec<_> = names().filter_map(|name| name.strip_prefix(&first)?.strip_prefix(' ')).collect();
    Error::BadInput(match words.get(1).filter(|word| !word.starts_with('-')) {
        _ if kinds.is_empty() => {
            let journal = JournalCommand::augment_subcommands(clap::Command::new(""));
            let known = names().filter_map(|name| name.split(' ').next()).chain(others.iter().copied());
            let meant = nearest(&first, known.chain(journal.get_subcommands().map(clap::Command::get_name)));
            let remedy = meant
                .or_else(|| described_by(outline, &first))
                .map_or("`bivouac --help` lists what there is".to_owned(), |name| format!("did you mean `{name}`?"));
            format!("there is no command `{first}` under {}: {remedy}", outline.header.name)
        }
        Some(kind) => format!("there is no `{first} {kind}` under {}: {}", outline.header.name, suggest(kind, kinds)),
        None => format!("`{first}` needs a second word: choose from {}", kinds.join(", ")),
    })
}

/// The one action whose description has this word, as that of `away` has "absent".
fn described_by(outline: &Outline, word: &str) -> Option<String> {
    let word = word.split('-').next().filter(|word| word.len() > 3)?;
    let has = |action: &&Action| {
        action.about.split(|letter: char| !letter.is_alphabetic()).any(|own| own.eq_ignore_ascii_case(word))
    };
    match Vec::from_iter(outline.actions.iter().filter(has))[..] {
        [action] => Some(action.name.clone()),
        _ => None,
    }
}

/// Matches the words after a command's name.
pub fn matches<'a>(command: clap::Command, words: impl IntoIterator<Item = &'a String>) -> Result<clap::ArgMatches> {
    matches_or_advise(command, words, |_| None)
}

/// `advise` may know where a word belongs that is one too many.
pub(super) fn matches_or_advise<'a>(
    command: clap::Command,
    words: impl IntoIterator<Item = &'a String>,
    advise: impl Fn(&str) -> Option<String>,
) -> Result<clap::ArgMatches> {
    let mut command = command.no_binary_name(true);
    command.try_get_matches_from_mut(words).map_err(|error| {
        let text = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
        let (word, usage) = (text(ContextKind::InvalidArg), text(ContextKind::Usage));
        let no_such = |remedy: String| format!("this command takes no `{word}`: {remedy}\n{usage}");
        Error::BadInput(match (error.kind(), error.get(ContextKind::ValidValue)) {
            (ErrorKind::UnknownArgument, _) if word.starts_with('-') => no_such(flag_meant(&word, flags(&command))),
            (ErrorKind::UnknownArgument, _) => no_such(advise(&word).unwrap_or("it is a word too many".to_owned())),
            (ErrorKind::MissingRequiredArgument, _) => {
                format!("this command needs {}\n{usage}", word.replace(['<', '>'], ""))
            }
            (ErrorKind::InvalidSubcommand, _) => {
                let (word, known) =
                    (text(ContextKind::InvalidSubcommand), command.get_subcommands().map(clap::Command::get_name));
                format!("this command takes no `{word}`: {}", suggest(&word, known))
            }
            (ErrorKind::InvalidValue, Some(ContextValue::Strings(valid))) if !valid.is_empty() => {
                let value = text(ContextKind::InvalidValue);
                format!("this command takes no `{value}`: {}", suggest(&value, valid))
            }
            _ => return misread(error),
        })
    })
}

/// Where a word too many belongs in an action's line.
pub(super) fn advice(outline: &Outline, action: &Action, word: &str) -> Option<String> {
    let mut flags = action.inputs.iter().filter(|input| !input.positional && !input.idle);
    if let Some(input) = flags.find(|input| input.choices.iter().any(|choice| choice.name.eq_ignore_ascii_case(word))) {
        Some(format!("write --{} {word}", input.name))
    } else if word.parse::<u32>().is_ok() && outline.rolls.contains(&action.name) {
        Some(format!("give a real die as --roll {word}"))
    } else {
        Some("write a list as Tom,Ana, a name with spaces in quotes, and any other value after its flag".to_owned())
    }
}

fn flag_meant(wrong: &str, flags: Vec<String>) -> String {
    let word = wrong.trim_start_matches('-');
    // The dashes would make any two short flags look alike.
    let names = || flags.iter().map(|flag| flag.trim_start_matches('-'));
    let part_of = names().find(|name| name.split('-').any(|part| part == word)).map(str::to_owned);
    match part_of.or_else(|| nearest(word, names())) {
        Some(name) => format!("did you mean `--{name}`?"),
        None if flags.is_empty() => "it has no flags".to_owned(),
        None => format!("choose from {}", flags.join(", ")),
    }
}

fn flags(command: &clap::Command) -> Vec<String> {
    let own = command.get_arguments().filter(|arg| !arg.is_hide_set()).filter_map(clap::Arg::get_long);
    let mut flags: Vec<_> = own.filter(|long| *long != "help").map(|long| format!("--{long}")).collect();
    for inner in command.get_subcommands().flat_map(self::flags) {
        if !flags.contains(&inner) {
            flags.push(inner);
        }
    }
    flags
}

/// Clap's complaint as bad input.
pub fn misread(error: clap::Error) -> Error {
    let text = error.to_string();
    Error::BadInput(text.trim_start_matches("error: ").trim_end().to_owned())
}

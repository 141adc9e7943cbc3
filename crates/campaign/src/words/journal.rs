//! The command lines that work on the journal and the rules themselves, under any rule set.

use std::path::Path;

use bivouac_rulebook::{Rulebook, names_file};
use bivouac_rules::{Library, ModuleKind, Outline, Setup, nearest};
use clap::{Args, Subcommand};

use crate::{Command, Error, Request, Result, RulesChange, Start};

/// Whether a command line may name files on this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Files {
    Read,
    Refuse,
}

impl Files {
    fn include(self, rulebook: &mut Rulebook, word: &str) -> Result<String> {
        match self == Self::Refuse && names_file(word) {
            true => {
                Err(Error::BadInput(format!("`{word}` names a file, which only the terminal can read: give an id")))
            }
            false => Ok(rulebook.include(word)?),
        }
    }

    fn include_all(self, rulebook: &mut Rulebook, words: &[String]) -> Result<Vec<String>> {
        words.iter().map(|word| self.include(rulebook, word)).collect()
    }
}

/// Start a campaign
#[derive(Args, Clone, Debug)]
pub struct New {
    /// The rule set: an id from `bivouac rules list`, or a rule file
    #[arg(long, value_name = "ID|FILE")]
    pub rules: Option<String>,
    /// Switch a module on
    #[arg(long, value_name = "MODULE|FILE", value_delimiter = ',')]
    pub with: Vec<String>,
    /// Switch a module off
    #[arg(long, value_name = "MODULE", value_delimiter = ',')]
    pub without: Vec<String>,
    /// Set an option, such as dice=table
    #[arg(long, value_name = "OPTION=VALUE", value_parser = pair)]
    pub set: Vec<(String, String)>,
    /// The same seed rolls the same dice [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl New {
    pub fn start(self, files: Files) -> Result<Start> {
        let mut rulebook = Rulebook::built_in();
        let Some(rules) = self.rules else { return Err(no_such_rules(&rulebook, None, files)) };
        if !names_file(&rules) && !rulebook.ids().contains(&rules.trim().to_lowercase()) {
            return Err(no_such_rules(&rulebook, Some(&rules), files));
        }
        let setup = Setup {
            rules: files.include(&mut rulebook, &rules)?,
            with: files.include_all(&mut rulebook, &self.with)?,
            without: lowered(self.without),
            options: self.set.into_iter().collect(),
            exceptions: Default::default(),
        };
        Ok(Start { setup, rulebook, seed: self.seed })
    }
}

fn no_such_rules(rulebook: &Rulebook, typed: Option<&str>, files: Files) -> Error {
    let sets = Vec::from_iter(rulebook.headers().into_iter().filter(|header| header.kind == ModuleKind::RuleSet));
    let listed: String = sets.iter().map(|header| format!("\n  {}: {}", header.id, header.about)).collect();
    let Some(typed) = typed else {
        return Error::BadInput(format!("say which rules to play, with --rules FILE or one of these:{listed}"));
    };
    let file = Some(format!("{typed}.toml")).filter(|file| files == Files::Read && Path::new(file).is_file());
    Error::BadInput(match file.or_else(|| nearest(typed, sets.iter().map(|header| &header.id))) {
        Some(meant) => format!("there is no rule set `{typed}`: did you mean `{meant}`?"),
        None => format!("there is no rule set `{typed}`: name a file, or one of these:{listed}"),
    })
}

#[derive(Subcommand, Clone, Debug)]
pub enum JournalCommand {
    /// Take back the last command
    Undo,
    /// Bring back what undo took
    Redo,
    /// Replace an old entry, and play the later ones again with their dice
    #[command(override_usage = "bivouac amend ENTRY -- COMMAND")]
    Amend {
        /// Its number in `log`
        entry: i64,
        /// What it should have been
        #[arg(required = true, trailing_var_arg = true)]
        command: Vec<String>,
    },
    /// Remove an old entry, and play the later ones again with their dice
    Strike {
        /// Its number in `log`
        entry: i64,
    },
    #[command(subcommand)]
    Rules(RulesCommand),
}

/// Change the rules, from now on
#[derive(Subcommand, Clone, Debug)]
pub enum RulesCommand {
    /// Switch modules on
    With {
        /// Ids from `rules list`, or rule files
        #[arg(required = true, value_name = "MODULE|FILE", value_delimiter = ',')]
        modules: Vec<String>,
    },
    /// Switch modules off; their numbers are kept for when they come back
    Without {
        /// Ids from `rules list`
        #[arg(required = true, value_name = "MODULE", value_delimiter = ',')]
        modules: Vec<String>,
    },
    /// Set options, for the table or for one character
    Set {
        /// `rules show options` lists them
        #[arg(required = true, value_name = "OPTION=VALUE", value_parser = pair)]
        options: Vec<(String, String)>,
        /// Make it an exception for this character
        #[arg(long = "for", value_name = "WHO")]
        only_for: Option<String>,
    },
    /// Put options back to their defaults, or end a character's exception
    Unset {
        /// `rules show options` lists them
        #[arg(required = true, value_name = "OPTION")]
        options: Vec<String>,
        /// The character whose exception ends
        #[arg(long = "for", value_name = "WHO")]
        only_for: Option<String>,
    },
    /// Move to this release's rule text, or to a file's, after seeing what changes
    Update {
        /// A new version of one of your files, or another rule set to play
        #[arg(value_name = "FILE|ID")]
        rules: Option<String>,
    },
}

impl JournalCommand {
    pub fn request(self, outline: &Outline, files: Files) -> Result<Request> {
        Ok(match self {
            Self::Undo => Request::new(Command::Undo),
            Self::Redo => Request::new(Command::Redo),
            Self::Strike { entry } => Request::new(Command::Strike { number: entry }),
            Self::Rules(command) => Request::new(Command::Rules(command.change(files)?)),
            Self::Amend { command, .. } if command.iter().filter(|word| *word == "amend").count() > 1 => {
                return Err(Error::BadInput("an amendment cannot hold another".into()));
            }
            Self::Amend { entry, command } => {
                let inner = super::parse_with(
                    outline,
                    command.strip_prefix(&["bivouac".to_owned()]).unwrap_or(&command),
                    files,
                )?;
                Request { command: Command::Amend { number: entry, command: Box::new(inner.command.clone()) }, ..inner }
            }
        })
    }
}

impl RulesCommand {
    pub fn change(self, files: Files) -> Result<RulesChange> {
        let mut read = Rulebook { built_in: Default::default(), own: Default::default() };
        let none = RulesChange::default();
        let change = match self {
            Self::With { modules } => RulesChange { with: files.include_all(&mut read, &modules)?, ..none },
            Self::Without { modules } => RulesChange { without: lowered(modules), ..none },
            Self::Set { options, only_for } => RulesChange { set: options, only_for, ..none },
            Self::Unset { options, only_for } => RulesChange { unset: lowered(options), only_for, ..none },
            Self::Update { rules: None } => RulesChange { update: true, ..none },
            Self::Update { rules: Some(word) } => {
                let id = files.include(&mut read, &word)?;
                let header = read.own.get(&id).and_then(|source| bivouac_rules::header(source).ok());
                RulesChange {
                    rules: header.is_none_or(|header| header.kind == ModuleKind::RuleSet).then_some(id),
                    ..none
                }
            }
        };
        Ok(RulesChange { files: read.own, ..change })
    }
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as OPTION=VALUE")?;
    Ok((name.trim().to_lowercase(), value.trim().to_owned()))
}

fn lowered(words: Vec<String>) -> Vec<String> {
    words.iter().map(|word| word.trim().to_lowercase()).collect()
}

pub(crate) fn spell_new(setup: &Setup) -> Vec<String> {
    let mut words = vec!["new".into(), "--rules".into(), setup.rules.clone()];
    words.extend(setup.with.iter().flat_map(|id| ["--with".into(), id.clone()]));
    words.extend(setup.without.iter().flat_map(|id| ["--without".into(), id.clone()]));
    words.extend(setup.options.iter().flat_map(|(name, value)| ["--set".into(), format!("{name}={value}")]));
    words
}

/// A change of several kinds, as a form can make, is spelt as several commands.
pub(super) fn spell_rules(change: &RulesChange) -> Vec<String> {
    let set: Vec<_> = change.set.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let only_for: Vec<_> = change.only_for.iter().flat_map(|who| ["--for".into(), who.clone()]).collect();
    let command = |verb: &str, rest: &[String]| [&["rules".into(), verb.into()], rest].concat();
    let mut commands = Vec::new();
    if change.update || change.rules.is_some() || (!change.files.is_empty() && change.with.is_empty()) {
        commands.push(command(
            "update",
            Vec::from_iter(change.rules.iter().chain(change.files.keys()).take(1).cloned()).as_slice(),
        ));
    }
    for (verb, values, whose) in [
        ("with", &change.with, &[][..]),
        ("without", &change.without, &[]),
        ("set", &set, &only_for),
        ("unset", &change.unset, &only_for),
    ] {
        commands.extend((!values.is_empty()).then(|| command(verb, &[values, whose].concat())));
    }
    commands.join(&";".to_owned())
}

//! The commands that no rule file declares. To add one, give it a file and a row in [`BUILT_IN`].
mod authoring;
mod backup;
mod demo;
mod export;
mod get;
mod import;
mod lab;
mod log;
mod manual;
mod new;
mod odds;
pub mod rules;
mod run;
mod serve;
mod status;
mod test;
mod why;

use bivouac_campaign::words::{self, Files, JournalCommand, RulesCommand};
use bivouac_campaign::{Error, Result};
use clap::{ArgMatches, Args, Command, Subcommand};

use crate::context::Context;
use crate::help;
use crate::mistakes::{check_complete, unknown};

const LOOK: &str = "Look";
pub const JOURNAL: &str = "The journal";
const LAB: &str = "The lab";
const CAMPAIGN: &str = "The campaign";
const PROGRAM: &str = "The program";
/// The headings of `--help`, after those of the rules.
pub const SECTIONS: [&str; 5] = [LOOK, JOURNAL, LAB, CAMPAIGN, PROGRAM];

pub const BUILT_IN: &[BuiltIn] = &[
    built_in::<status::Status>("status", LOOK),
    built_in::<get::Get>("get", LOOK),
    built_in::<why::Why>("why", LOOK),
    built_in::<odds::Odds>("odds", LOOK),
    built_in::<lab::Simulate>("simulate", LAB),
    built_in::<lab::Sweep>("sweep", LAB),
    built_in::<lab::Tune>("tune", LAB),
    built_in::<log::Log>("log", JOURNAL),
    built_in::<serve::Serve>("serve", CAMPAIGN),
    built_in::<new::New>("new", CAMPAIGN),
    built_in::<rules::Rules>("rules", CAMPAIGN),
    built_in::<run::Script>("run", CAMPAIGN),
    built_in::<import::Import>("import", CAMPAIGN),
    built_in::<export::Export>("export", CAMPAIGN),
    built_in::<backup::Backup>("backup", CAMPAIGN),
    built_in::<demo::Demo>("demo", PROGRAM),
    built_in::<manual::Completions>("completions", PROGRAM),
    built_in::<manual::Man>("man", PROGRAM),
];

/// A built-in command's arguments. Their doc comments are its help.
pub trait Run: Args {
    /// Whether a script or a case may use it. Not so if it makes files or never ends.
    const NESTS: bool = true;

    fn run(self, context: &mut Context) -> Result<()>;

    fn command(blank: Command) -> Command {
        Self::augment_args(blank)
    }
}

pub struct BuiltIn {
    pub name: &'static str,
    pub section: &'static str,
    nests: bool,
    command: fn(Command) -> Command,
    run: fn(&ArgMatches, &mut Context) -> Result<()>,
}

const fn built_in<C: Run>(name: &'static str, section: &'static str) -> BuiltIn {
    let run = |matches: &ArgMatches, context: &mut Context| {
        C::from_arg_matches(matches).map_err(words::misread)?.run(context)
    };
    BuiltIn { name, section, nests: C::NESTS, command: C::command, run }
}

impl BuiltIn {
    pub fn command(&self) -> Command {
        (self.command)(Command::new(self.name).bin_name(format!("bivouac {}", self.name)))
    }
}

/// Carries out one command line.
pub fn dispatch(context: &mut Context, words: &[String]) -> Result<()> {
    let plain: Vec<_> = words.iter().filter(|word| *word != "--json").cloned().collect();
    let json = context.json;
    context.json |= plain.len() < words.len();
    let result = route(context, &plain);
    context.json = json;
    result
}

fn route(context: &mut Context, words: &[String]) -> Result<()> {
    let (leading, command) = words::command_first(words);
    let has =
        |flags: [&str; 2]| words.iter().take_while(|word| *word != "--").any(|word| flags.contains(&word.as_str()));
    match (command.split_first(), find(words)) {
        (Some((first, rest)), _) if first == "help" => help::show(context, rest),
        _ if words.is_empty() || has(["--help", "-h"]) => help::show(context, command),
        _ if words.len() == 1 && has(["--version", "-V"]) => {
            let version = env!("CARGO_PKG_VERSION");
            context
                .show(&serde_json::json!({ "version": version }), |screen, _| screen.line(format!("bivouac {version}")))
        }
        (None, _) => Err(Error::BadInput("no command was given: `bivouac --help` lists them".into())),
        (_, Some(built_in)) if context.nested && !built_in.nests => Err(not_nested(built_in.name)),
        (Some((_, rest)), Some(built_in)) => {
            (built_in.run)(&words::matches(built_in.command(), leading.iter().chain(rest))?, context)
        }
        (Some((first, _)), None) => {
            if let (None, Some(name)) = (context.campaign_if_any()?, bivouac_rules::nearest(first, names())) {
                let missing = context.path.display();
                return Err(Error::BadInput(format!(
                    "there is no `{first}`, and no campaign at {missing}: did you mean `{name}`?"
                )));
            }
            let rules = context.campaign()?.rule_set()?;
            if !JournalCommand::has_subcommand(first) && words::find_action(&rules.outline, command).is_none() {
                return Err(unknown(context, command));
            }
            let request = words::parse_with(&rules.outline, words, Files::Read)?;
            check_complete(&rules.outline, &request.command)?;
            context.write(request).map(drop)
        }
    }
}

/// The built-in command that the words name. Changes of `rules` are writes like any other, and not among them.
fn find(words: &[String]) -> Option<&'static BuiltIn> {
    match words::command_first(words).1 {
        [first, second, ..] if first == "rules" && RulesCommand::has_subcommand(second) => None,
        [first, ..] => BUILT_IN.iter().find(|built_in| built_in.name == first),
        [] => None,
    }
}

pub fn names() -> Vec<&'static str> {
    BUILT_IN.iter().map(|built_in| built_in.name).collect()
}

fn not_nested(name: &str) -> Error {
    Error::BadInput(format!("`{name}` cannot be a line of a script or a case: run it by itself"))
}

//! Shell completions and the man page. They are installed once, so they cover every built-in rule set
//! and no campaign's own files.

use std::collections::BTreeMap;

use bivouac_campaign::{Error, Result};
use bivouac_lab::adventure::SHIPPED;
use bivouac_rulebook::Rulebook;
use bivouac_rules::{Action, Input, Kind, ModuleKind, Setup};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, Command, ValueHint};

use super::{BUILT_IN, Run};
use crate::context::Context;
use crate::help;

/// Print a shell's completion script
#[derive(clap::Args)]
pub struct Completions {
    /// Your shell
    shell: clap_complete::Shell,
}

/// Print the man page
#[derive(clap::Args)]
pub struct Man {}

impl Run for Completions {
    fn run(self, context: &mut Context) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut tree()?, "bivouac", &mut script);
        context.show(&String::from_utf8_lossy(&script), |screen, script| screen.lines(script))
    }
}

impl Run for Man {
    fn run(self, context: &mut Context) -> Result<()> {
        let mut page = Vec::new();
        man(tree()?, &mut page).map_err(|cause| Error::File(format!("cannot write the page: {cause}")))?;
        context.show(&String::from_utf8_lossy(&page), |screen, page| screen.lines(page))
    }
}

/// One page, with a section for each command.
fn man(tree: Command, page: &mut Vec<u8>) -> std::io::Result<()> {
    let top = clap_mangen::Man::new(tree.clone().long_about(help::CONVENTIONS));
    top.render_title(page)?;
    top.render_name_section(page)?;
    top.render_synopsis_section(page)?;
    top.render_description_section(page)?;
    top.render_options_section(page)?;
    for outer in tree.get_subcommands() {
        let inner = outer.get_subcommands().map(|inner| (format!("{} {}", outer.get_name(), inner.get_name()), inner));
        for (name, command) in [(outer.get_name().to_owned(), outer)].into_iter().chain(inner) {
            // The flags of every write are told once, above, and long lists of choices by `--help`.
            let mut own = command.clone().disable_help_flag(true).mut_args(|arg| {
                let hidden = arg.is_global_set() || arg.is_hide_set();
                arg.long_help(None).hide(hidden)
            });
            own.set_bin_name(format!("bivouac {name}"));
            let usage = own.render_usage().to_string();
            let about = own.get_about().map(ToString::to_string).unwrap_or_default();
            let own = own.long_about(format!("{about}\n\n{usage}"));
            let (own, mut section) = (clap_mangen::Man::new(own), Vec::new());
            own.render_description_section(&mut section)?;
            own.render_options_section(&mut section)?;
            let section = String::from_utf8_lossy(&section)
                .replace(".SH DESCRIPTION", &format!(".Sh \"BIVOUAC {}\"", name.to_uppercase()));
            page.extend(section.replace(".SH ", ".SS ").replace(".Sh ", ".SH ").bytes());
        }
    }
    Ok(())
}

fn tree() -> Result<Command> {
    let mut commands: BTreeMap<String, Command> = BTreeMap::new();
    for action in actions().values() {
        let command = help::described(action)?.mut_args(|arg| {
            match action.inputs.iter().find(|input| arg.get_id() == input.name.as_str()) {
                Some(input) if input.kind == Kind::Choice => {
                    offering(arg, input.choices.iter().map(|choice| choice.name.clone()))
                }
                _ => arg,
            }
        });
        let command = command.mut_args(|arg| {
            let needed = |input: &Input| input.positional && input.required && arg.get_id() == input.name.as_str();
            let required = action.inputs.iter().any(needed);
            arg.required(required)
        });
        let (first, command) = match action.name.split_once(' ') {
            Some((first, _)) => {
                (first, commands.remove(first).unwrap_or_else(|| Command::new(first.to_owned())).subcommand(command))
            }
            None => (action.name.as_str(), command),
        };
        commands.insert(first.to_owned(), command);
    }
    let headers = Rulebook::built_in().headers();
    let ids = |kind| headers.iter().filter(move |header| header.kind == kind).map(|header| header.id.clone());
    let offer_built_in = |arg: Arg| match arg.get_id().as_str() {
        "rules" => offering(arg, ids(ModuleKind::RuleSet)),
        "with" | "without" => offering(arg, ids(ModuleKind::Module)),
        "adventure" => offering(arg, SHIPPED.iter().map(|(id, _)| (*id).to_owned())),
        _ => arg,
    };
    let own =
        BUILT_IN.iter().map(|built_in| built_in.command().mut_args(offer_built_in)).chain(help::journal_commands());
    commands.extend(own.map(|command| (command.get_name().to_owned(), command)));
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help).global(true);
    Ok(Command::new("bivouac")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .disable_help_subcommand(true)
        .arg(flag("campaign", "The campaign file").value_name("FILE").value_hint(ValueHint::FilePath))
        .arg(flag("json", "Print JSON").action(ArgAction::SetTrue))
        .subcommands(commands.into_values()))
}

/// Has a shell complete these words.
fn offering(arg: Arg, words: impl Iterator<Item = String>) -> Arg {
    arg.value_parser(PossibleValuesParser::new(words)).hide_possible_values(true)
}

/// Every action of every rule set, alone and with each module, with the flags that any of them gives it.
fn actions() -> BTreeMap<String, Action> {
    let rulebook = Rulebook::built_in();
    let headers = rulebook.headers();
    let ids = |kind| headers.iter().filter(move |header| header.kind == kind).map(|header| &header.id);
    let compile = |rules: &String, with: Option<&String>| {
        bivouac_rules::compile(&Setup { with: Vec::from_iter(with.cloned()), ..Setup::of(rules) }, &rulebook).ok()
    };
    let alone = ids(ModuleKind::RuleSet).filter_map(|rules| compile(rules, None));
    let mixed = ids(ModuleKind::Module)
        .filter_map(|module| ids(ModuleKind::RuleSet).find_map(|rules| compile(rules, Some(module))));
    let mut actions = BTreeMap::new();
    for action in alone.chain(mixed).flat_map(|rules| rules.outline.actions) {
        let known: &mut Action = actions.entry(action.name.clone()).or_insert_with(|| action.clone());
        for input in action.inputs.into_iter().filter(|input| !input.positional && !input.idle) {
            known.inputs.retain(|other| other.name != input.name || !other.idle);
            if known.inputs.iter().all(|other| other.name != input.name) {
                known.inputs.push(input);
            }
        }
    }
    actions
}

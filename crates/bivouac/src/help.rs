//! Help, made from the built-in commands and from what the campaign's rules declare.

use bivouac_campaign::Result;
use bivouac_campaign::words::{self, JournalCommand, Switches};
use bivouac_rules::{Action, Input, Kind, Outline};
use clap::{Args, Command, Subcommand};

use crate::commands::{self, BUILT_IN, JOURNAL, SECTIONS};
use crate::context::Context;
use crate::screen::Screen;
use crate::text::{NAME, Text};

pub const CONVENTIONS: &str = "\
Every command takes --json, and --campaign FILE (else BIVOUAC_CAMPAIGN, else campaign.bivouac). Those that change \
something take --dry-run, --force, --roll [WHO:]ROLL=FACES and --answer [WHO:]QUESTION=CHOICE. \
Exit status: 0 done, 1 the rules refuse, 2 bad input, 3 the file or the system failed.";

/// A flag longer than this gets a line to itself.
const WIDEST_NAME: usize = 32;

/// Shows help on the command that the words begin with, or on them all.
pub fn show(context: &mut Context, words: &[String]) -> Result<()> {
    let mut named = words.iter().filter(|word| !word.starts_with('-'));
    let Some(first) = named.next() else { return overview(context) };
    let own = BUILT_IN.iter().find(|built_in| built_in.name == first).map(commands::BuiltIn::command);
    if let Some(command) = own.or_else(|| journal_commands().find(|command| command.get_name() == first)) {
        let command = match named.next().and_then(|name| command.find_subcommand(name)) {
            Some(inner) => inner.clone().bin_name(format!("bivouac {first} {}", inner.get_name())),
            None => command,
        };
        print(&mut context.screen, command);
        return Ok(());
    }
    let rules = context.campaign()?.rule_set()?;
    let (outline, screen) = (&rules.outline, &mut context.screen);
    if let Some((action, _)) = words::find_action(outline, words) {
        print(screen, described(action)?);
        for rule in action.rules.iter().filter_map(|id| outline.rules.iter().find(|rule| rule.id == *id)) {
            screen.line("");
            commands::rules::rule(screen, rule);
        }
        return Ok(());
    }
    let family = outline.actions.iter().filter(|action| action.name.split(' ').next() == Some(first));
    let rows: Vec<_> = family.map(|action| row(&action.name, &action.about)).collect();
    if rows.is_empty() {
        return Err(crate::mistakes::unknown(context, words));
    }
    screen.table("", rows);
    Ok(())
}

/// `undo` and its kin. `rules` is listed with the built-in commands.
pub fn journal_commands() -> impl Iterator<Item = Command> {
    let all: Vec<_> = JournalCommand::augment_subcommands(Command::new("bivouac")).get_subcommands().cloned().collect();
    let own = all.into_iter().filter(|command| !command.has_subcommands());
    own.map(|command| with_switches(command.clone().bin_name(format!("bivouac {}", command.get_name()))))
}

pub fn with_switches(command: Command) -> Command {
    let about = command.get_about().cloned().unwrap_or_default();
    Switches::augment_args(command).about(about)
}

/// An action's command line, with what each input means.
pub fn described(action: &Action) -> Result<Command> {
    Ok(words::command_of(action)?.mut_args(|arg| {
        match action.inputs.iter().find(|input| arg.get_id() == input.name.as_str()) {
            Some(input) if input.section.is_empty() || input.positional => {
                arg.help(about(input)).long_help(explanation(input))
            }
            Some(input) => arg.help(about(input)).long_help(explanation(input)).help_heading(input.section.clone()),
            None => arg,
        }
    }))
}

fn about(input: &Input) -> String {
    (if input.about.is_empty() { &input.label } else { &input.about }).trim_end_matches('.').to_owned()
}

fn explanation(input: &Input) -> String {
    let mut text = about(input);
    if input.kind == Kind::Characters && input.positional {
        text += ": a name, several as Tom,Ana, or `all`";
    }
    text.extend(input.default.iter().map(|default| format!(" [default: {default}]")));
    match input.choices.iter().all(|choice| choice.about.is_empty()) {
        true if input.choices.iter().all(|choice| input.form.contains(&choice.name)) => {}
        true => {
            text += &format!("\n{}", Vec::from_iter(input.choices.iter().map(|choice| choice.name.as_str())).join(", "))
        }
        false => text.extend(input.choices.iter().map(|choice| format!("\n- {}: {}", choice.name, choice.about))),
    }
    text
}

fn print(screen: &mut Screen, command: Command) {
    let flag = |text: &str| Text::styled(NAME, text);
    let mut command = command.disable_help_flag(true).disable_help_subcommand(true);
    screen.hanging("", command.get_long_about().or(command.get_about()).map(ToString::to_string).unwrap_or_default());
    screen.line("");
    screen.line(Text::bold("Usage:") + command.render_usage().to_string().trim_start_matches("Usage:"));
    let inner = command.get_subcommands().map(|inner| ("Commands", row(inner.get_name(), &about_of(inner))));
    let mut rows: Vec<_> = inner.collect();
    for arg in command.get_arguments().filter(|arg| !arg.is_hide_set()) {
        let value = arg.get_value_names().filter(|_| arg.get_action().takes_values() && !arg.is_require_equals_set());
        let name = arg
            .get_long()
            .map(|long| format!("--{long}"))
            .into_iter()
            .chain(value.into_iter().flatten().map(ToString::to_string));
        let mut name = flag(&name.collect::<Vec<_>>().join(" "));
        let mut text = arg.get_long_help().or(arg.get_help()).map(ToString::to_string).unwrap_or_default();
        if arg.get_action().takes_values() {
            text.extend(arg.get_default_values().iter().map(|default| format!(" [default: {}]", default.display())));
            text.extend(arg.get_possible_values().iter().map(|value| format!("\n- {}", value.get_name())));
        }
        let heading = arg.get_help_heading().unwrap_or(if arg.is_positional() { "Arguments" } else { "Options" });
        if name.width() > WIDEST_NAME {
            text.insert(0, '\n');
        }
        rows.extend(text.split('\n').map(|line| match std::mem::take(&mut name) {
            name if line.is_empty() => (heading, vec![name]),
            name => (heading, vec![name, line.into()]),
        }));
    }
    sections(screen, rows);
}

fn overview(context: &mut Context) -> Result<()> {
    let rules = context.campaign_if_any().and_then(|campaign| campaign.map(|campaign| campaign.snapshot()).transpose());
    let screen = &mut context.screen;
    screen.hanging("", env!("CARGO_PKG_DESCRIPTION"));
    screen.line("");
    screen.line(Text::bold("Usage:") + " bivouac COMMAND [OPTIONS]");
    let outline: Option<&Outline> = rules.as_ref().ok().and_then(|now| Some(&now.as_ref()?.rules.outline));
    let actions = outline.iter().flat_map(|outline| &outline.actions);
    let mut rows: Vec<_> = actions.map(|action| (action.section.as_str(), row(&action.name, &action.about))).collect();
    for section in SECTIONS {
        let own = BUILT_IN.iter().filter(|built_in| built_in.section == section).map(commands::BuiltIn::command);
        let commands = own.chain(journal_commands().filter(|_| section == JOURNAL));
        rows.extend(commands.map(|command| (section, row(command.get_name(), &about_of(&command)))));
    }
    sections(screen, rows);
    screen.line("");
    screen.hanging("", CONVENTIONS);
    screen.line("");
    screen.hanging(
        "",
        match &rules {
            Ok(Some(now)) => format!(
                "This campaign plays {}. `bivouac COMMAND --help` gives a command's rules.",
                now.rules.outline.header.name
            ),
            Ok(None) => "A campaign's rules bring its own commands. Try `bivouac demo`, then `bivouac new --rules ID`."
                .to_owned(),
            Err(error) => format!("The campaign's own commands are missing here: {error}"),
        },
    );
    Ok(())
}

/// Rows under their headings, in the order in which each heading first comes.
fn sections(screen: &mut Screen, mut rows: Vec<(&str, Vec<Text>)>) {
    while let Some(&(heading, _)) = rows.first() {
        screen.line("");
        screen.line(Text::bold(if heading.is_empty() { "Play" } else { heading }));
        let own = rows.extract_if(.., |(other, _)| *other == heading);
        screen.table("  ", own.map(|(_, row)| row).collect());
    }
}

fn about_of(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

fn row(name: &str, about: &str) -> Vec<Text> {
    vec![Text::styled(NAME, name).padded(14), about.trim_end_matches('.').into()]
}

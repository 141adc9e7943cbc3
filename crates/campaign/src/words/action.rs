//! The command line of a declared action.

use bivouac_engine::Call;
use bivouac_rules::{Action, Input, Kind, Outline};
use clap::{Arg, ArgAction, ArgMatches, Args};

use super::Switches;
use crate::{Error, Result};

/// Flags that every command has.
const TAKEN: [&str; 8] = ["roll", "answer", "dry-run", "dry_run", "force", "json", "campaign", "help"];

/// The action that the words begin with, and the words after its name. The longest name wins.
pub fn find_action<'a, 'w>(outline: &'a Outline, words: &'w [String]) -> Option<(&'a Action, &'w [String])> {
    [2, 1].into_iter().find_map(|length| {
        let (name, rest) = words.split_at_checked(length)?;
        let name = name.join(" ").to_lowercase();
        Some((outline.action(&name)?, rest))
    })
}

/// Takes every value as text, and demands none: the engine checks them, as it does for a form.
pub fn command_of(action: &Action) -> Result<clap::Command> {
    if let Some(input) = action.inputs.iter().find(|input| TAKEN.contains(&input.name.as_str())) {
        let (action, input) = (&action.name, &input.name);
        return Err(Error::Fault(format!(
            "`{action}` has an input named `{input}`, which every command has: rename it"
        )));
    }
    let mut usage = format!("bivouac {}", action.name);
    for input in action.inputs.iter().filter(|input| !input.idle && (input.positional || input.required)) {
        let form = format!("{}{}", form(input), if input.many { "..." } else { "" });
        usage += &match (input.positional, input.required) {
            (true, true) => format!(" {form}"),
            (true, false) => format!(" [{form}]"),
            (false, _) => format!(" --{} {form}", input.name),
        };
    }
    let last = action.inputs.iter().rposition(|input| input.positional);
    let args = action.inputs.iter().enumerate().map(|(at, input)| arg_of(input, Some(at) == last));
    let command = clap::Command::new(action.name.rsplit(' ').next().unwrap_or_default().to_owned());
    Ok(Switches::augment_args(command.args(args))
        .override_usage(usage + " [OPTIONS]")
        .about(&action.about)
        .long_about(None))
}

fn form(input: &Input) -> String {
    let form = if input.form.is_empty() { input.name.to_uppercase() } else { input.form.clone() };
    if input.per_character { format!("[WHO=]{form}") } else { form }
}

fn arg_of(input: &Input, last: bool) -> Arg {
    let arg = Arg::new(&input.name).value_name(form(input)).hide(input.idle).allow_negative_numbers(true);
    if input.positional {
        return if input.many && last { arg.action(ArgAction::Append) } else { arg };
    }
    let repeats = input.many || input.per_character || input.kind == Kind::Characters;
    let arg = arg.long(&input.name).action(if repeats { ArgAction::Append } else { ArgAction::Set });
    match input.kind {
        // `--safe=no` overrules the usual camp.
        Kind::YesNo => arg.value_name("no").num_args(0..=1).require_equals(true).default_missing_value("yes"),
        _ => arg,
    }
}

pub(super) fn call_of(action: &Action, matches: &ArgMatches) -> Call {
    let typed = action.inputs.iter().filter_map(|input| {
        let values: Vec<String> =
            matches.get_many::<String>(&input.name)?.map(|value| without_unit(input, value)).collect();
        let one_list = input.kind == Kind::Characters && !input.many;
        Some((input.name.clone(), if one_list { vec![values.join(",")] } else { values }))
    });
    Call { action: action.name.clone(), args: typed.collect(), force: false }
}

/// A count of days may be typed as durations are: `skip 7d`.
fn without_unit(input: &Input, value: &str) -> String {
    let count = value.strip_suffix(['d', 'D']).filter(|count| count.parse::<u32>().is_ok());
    count.filter(|_| input.name == "days" && input.kind == Kind::Number).unwrap_or(value).to_owned()
}

pub(super) fn spell(outline: &Outline, call: &Call) -> Vec<String> {
    let inputs = outline.action(&call.action).into_iter().flat_map(|action| &action.inputs);
    let like_a_flag = |value: &str| value.starts_with('-') && value.parse::<i64>().is_err();
    let (mut positional, mut flags) = (Vec::new(), Vec::new());
    for input in inputs {
        for value in call.args.get(&input.name).into_iter().flatten() {
            let flag = format!("--{}", input.name);
            match input.kind {
                _ if input.positional => positional.push(value.clone()),
                Kind::YesNo if value == "yes" => flags.push(flag),
                kind if kind == Kind::YesNo || like_a_flag(value) => flags.push(format!("{flag}={value}")),
                _ => flags.extend([flag, value.clone()]),
            }
        }
    }
    let name = call.action.split(' ').map(String::from).collect();
    match positional.iter().any(|value| like_a_flag(value)) {
        true => [name, flags, vec!["--".into()], positional].concat(),
        false => [name, positional, flags].concat(),
    }
}

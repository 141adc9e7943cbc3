//! Advice on mistyped commands that only a terminal needs.

use bivouac_campaign::{Campaign, Command, Error, Result, words};
use bivouac_rules::{Input, Outline, Setup};

use crate::commands;
use crate::context::Context;

/// The error for words that name no command of the campaign.
pub fn unknown(context: &mut Context, words: &[String]) -> Error {
    let explain = |campaign: &mut Campaign| {
        let now = campaign.snapshot()?;
        let (outline, rulebook) = (&now.rules.outline, campaign.rulebook()?);
        let brings_it = |module: &&String| {
            let setup = Setup { with: vec![(*module).clone()], ..Setup::of(&now.terms.setup.rules) };
            bivouac_rules::compile(&setup, &rulebook)
                .is_ok_and(|rules| words::find_action(&rules.outline, words).is_some())
        };
        let offered = outline.header.modules.iter().map(|(id, _)| id);
        Ok(match offered.filter(|id| outline.modules.iter().all(|on| on.id != **id)).find(brings_it) {
            Some(module) => {
                Error::BadInput(format!("that command comes with a module: `rules with {module}` brings it"))
            }
            None => words::unknown(outline, words, &commands::names()),
        })
    };
    context.campaign().and_then(explain).unwrap_or_else(|error| error)
}

/// Names everything that a command lacks at once, where the engine would stop at the first.
pub fn check_complete(outline: &Outline, command: &Command) -> Result<()> {
    let calls = match command {
        Command::Amend { command, .. } => return check_complete(outline, command),
        Command::Act(calls) => calls,
        _ => return Ok(()),
    };
    for call in calls {
        let Some(action) = outline.action(&call.action) else { continue };
        let lacking = action.inputs.iter().filter(|input| input.required && !call.args.contains_key(&input.name));
        let named = |input: &Input| match input.positional {
            true if input.form.eq_ignore_ascii_case(&input.label) => input.form.clone(),
            true => format!("{} ({})", input.form, input.label),
            false => format!("--{} ({})", input.name, input.label),
        };
        let lacking = Vec::from_iter(lacking.map(named)).join(" and ");
        if !lacking.is_empty() {
            let usage = words::command_of(action)?.render_usage();
            return Err(Error::BadInput(format!("`{}` needs {lacking}\n{usage}", action.name)));
        }
    }
    Ok(())
}

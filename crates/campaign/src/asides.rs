//! What the journal says of a command, beside what its rules say.

use bivouac_engine::{Asks, Call, Note, NoteKind, PARTY, Question};
use bivouac_rules::{Action, Input, Kind};

use crate::{Command, Error, Result, Snapshot, difference, remark};

/// Says that a choice took its default, and how to choose otherwise.
pub fn unasked(now: &Snapshot, call: &Call, question: &Question) -> Option<Note> {
    let Question { who, who_name, name, prompt, secret, asks: Asks::Choice { choices, default }, .. } = question else {
        return None;
    };
    let remedy = match now
        .rules
        .outline
        .action(&call.action)?
        .inputs
        .iter()
        .find(|input| input.name == *name && !input.positional)
    {
        Some(input) if input.kind == Kind::YesNo => format!("--{name}"),
        Some(input) => format!("--{name} {}", input.form.trim_end_matches(['+', ',', '.'])),
        None => format!("--answer {name}={}", Vec::from_iter(choices.iter().map(|choice| &*choice.name)).join("|")),
    };
    let asked = if who_name.is_empty() { "Nobody was".to_owned() } else { format!("{who_name} was not") };
    let text = format!("{asked} asked \"{prompt}\", so the answer is {default}: {remedy} gives another");
    Some(Note { secret: *secret, ..remark(NoteKind::Assumed, *who, &now.state, text) })
}

fn sheet_inputs(action: Option<&Action>) -> impl Iterator<Item = &Input> {
    action.into_iter().flat_map(|action| &action.inputs).filter(|input| input.stat.is_some())
}

/// The numbers of a sheet that were typed as if they were added, without their signs.
fn signed<'a>(action: Option<&'a Action>, call: &'a Call) -> impl Iterator<Item = (&'a Input, &'a str)> {
    let numbers = sheet_inputs(action).filter(|input| input.kind == Kind::Number);
    numbers.filter_map(|input| Some((input, call.args.get(&input.name)?.last()?.trim().strip_prefix('+')?)))
}

/// On a sheet that has a number already, `+5` could mean either.
pub(crate) fn check_signs(now: &Snapshot, command: &Command) -> Result<()> {
    let calls = match command {
        Command::Act(calls) => calls,
        Command::Amend { command, .. } => return check_signs(now, command),
        _ => return Ok(()),
    };
    let edits = |action: &&Action| action.inputs.first().is_some_and(|input| input.kind == Kind::Character);
    match calls.iter().find_map(|call| signed(now.rules.outline.action(&call.action).filter(edits), call).next()) {
        Some((Input { name, .. }, number)) => Err(Error::BadInput(format!(
            "--{name}: +{number} could mean {number}, or {number} more: give the new number itself, with no +"
        ))),
        None => Ok(()),
    }
}

/// For a command that fills in a sheet: what an old sheet has become, and any number that looks like a modifier.
pub(crate) fn of_sheet(before: &Snapshot, after: &Snapshot, call: &Call) -> Vec<Note> {
    let action = after.rules.outline.action(&call.action);
    let edits = sheet_inputs(action).next().is_some() && before.state.characters.len() == after.state.characters.len();
    let mut notes = if edits { difference::between(before, after) } else { Vec::new() };
    notes.extend(signed(action, call).map(|(Input { label, .. }, number)| {
        let text = format!("{label} is set to {number}, since a + adds nothing here: if that is wrong, `undo`");
        Note { secret: true, ..remark(NoteKind::Warning, PARTY, &after.state, text) }
    }));
    notes
}

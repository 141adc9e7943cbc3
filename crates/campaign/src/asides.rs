//! What the journal says of a command, beside what its rules say.

use bivouac_engine::{Asks, Call, Note, NoteKind, PARTY, Question};
use bivouac_rules::{Action, Kind};

use crate::{Snapshot, difference, remark};

fn action_of<'a>(now: &'a Snapshot, call: &Call) -> Option<&'a Action> {
    now.rules.outline.actions.iter().find(|action| action.name == call.action)
}

/// Says that a choice took its default, and how to choose otherwise.
pub fn unasked(now: &Snapshot, call: &Call, question: &Question) -> Option<Note> {
    let Question { who, who_name, name, prompt, secret, asks: Asks::Choice { choices, default }, .. } = question else {
        return None;
    };
    let remedy = match action_of(now, call)?.inputs.iter().find(|input| input.name == *name && !input.positional) {
        Some(input) if input.kind == Kind::YesNo => format!("--{name}"),
        Some(input) => format!("--{name} {}", input.form.trim_end_matches(['+', ',', '.'])),
        None => format!("--answer {name}={}", Vec::from_iter(choices.iter().map(|choice| &*choice.name)).join("|")),
    };
    let asked = if who_name.is_empty() { "Nobody was".to_owned() } else { format!("{who_name} was not") };
    let text = format!("{asked} asked \"{prompt}\", so the answer is {default}: {remedy} gives another");
    Some(Note { secret: *secret, ..remark(NoteKind::Assumed, *who, &now.state, text) })
}

/// For a command that fills in a sheet: what an old sheet has become, and any number that was typed as if it were added.
pub(crate) fn of_sheet(before: &Snapshot, after: &Snapshot, call: &Call) -> Vec<Note> {
    let inputs = action_of(after, call).into_iter().flat_map(|action| &action.inputs);
    let stats: Vec<_> = inputs.filter(|input| input.stat.is_some()).collect();
    let edits = !stats.is_empty() && before.state.characters.len() == after.state.characters.len();
    let mut notes = if edits { difference::between(before, after) } else { Vec::new() };
    for input in stats.into_iter().filter(|input| input.kind == Kind::Number) {
        if let Some(number) = call.args.get(&input.name).and_then(|typed| typed.last()?.strip_prefix('+')) {
            let text =
                format!("{} is set to {number}, since a + adds nothing here: if that is wrong, `undo`", input.label);
            notes.push(remark(NoteKind::Warning, PARTY, &after.state, text));
        }
    }
    notes
}

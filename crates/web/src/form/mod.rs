//! Forms drawn from the rule files' declarations.
mod compound;
mod field;
mod layout;
pub mod odds;
mod open;
mod preview;
mod read;

use std::collections::BTreeMap;

use bivouac_engine::Call;
use bivouac_rules::program::Circumstances;
use bivouac_rules::{Action, Input, Kind, Outline, RuleSet};
pub use compound::PART;
pub use field::{ALL, Fieldmaker};
pub use layout::preview_pane;
pub use open::{action_form, amended, foresee, form_for_button, line_form, usual};
pub use read::Fields;

use crate::shelf::encode;

pub type Args = BTreeMap<String, Vec<String>>;

/// The address of an action's form, with its first input filled in if a name is given.
pub fn address(base: &str, action: &Action, name: Option<&str>) -> String {
    let first = name.zip(action.inputs.first());
    let filled = first.map(|(name, input)| format!("&{ALL}{}={}", encode(&input.name), encode(name)));
    format!("{base}/do?do={}{}", encode(&action.name), filled.unwrap_or_default())
}

pub fn action_named<'a>(outline: &'a Outline, name: &str) -> Option<&'a Action> {
    outline.actions.iter().find(|action| action.name == name)
}

pub fn takes_character_first(action: &Action) -> bool {
    action.inputs.first().is_some_and(|input| input.positional && names_characters(input))
}

pub fn names_characters(input: &Input) -> bool {
    matches!(input.kind, Kind::Character | Kind::Characters)
}

/// The action that brings a character in: it starts from a name that is nobody's yet.
pub fn joining(outline: &Outline) -> Option<&Action> {
    outline.actions.iter().find(|action| {
        action.inputs.first().is_some_and(|first| first.required && first.positional && first.kind == Kind::Text)
            && !action.inputs.iter().any(names_characters)
    })
}

/// The actions that do this with their circumstances.
fn treating(rules: &RuleSet, how: Circumstances) -> impl Iterator<Item = &Action> {
    let actions = rules.outline.actions.iter().zip(&rules.program.actions);
    actions.filter(move |(_, code)| code.circumstances == how).map(|(action, _)| action)
}

/// Whether an action goes on in the circumstances of an earlier one, as the resuming of a rest does.
fn goes_on(rules: &RuleSet, action: &Action) -> bool {
    treating(rules, Circumstances::Kept).any(|kept| kept.name == action.name)
}

/// The first input that a call needs and lacks.
fn missing<'a>(action: &'a Action, call: &Call) -> Option<&'a Input> {
    action.inputs.iter().find(|input| input.required && !call.args.contains_key(&input.name))
}

//! What kind of action a rule file has declared, as far as a page must know.

use bivouac_rules::program::Circumstances;
use bivouac_rules::{Action, Input, Kind, Outline, RuleSet};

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
pub fn treating(rules: &RuleSet, how: Circumstances) -> impl Iterator<Item = &Action> {
    let actions = rules.outline.actions.iter().zip(&rules.program.actions);
    actions.filter(move |(_, code)| code.circumstances == how).map(|(action, _)| action)
}

/// Whether an action goes on in the circumstances of an earlier one, as the resuming of a rest does.
pub fn goes_on(rules: &RuleSet, action: &Action) -> bool {
    treating(rules, Circumstances::Kept).any(|kept| kept.name == action.name)
}

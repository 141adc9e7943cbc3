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
use bivouac_rules::{Action, Input};
pub use compound::PART;
pub use field::{ALL, Fieldmaker};
pub use layout::preview_pane;
pub use open::{action_form, amended, foresee, form_for_button, line_form, usual};
pub use preview::rolls_dice;
pub use read::Fields;

use crate::shelf::encode;

pub type Args = BTreeMap<String, Vec<String>>;

/// The address of an action's form, with its first input filled in if a name is given.
pub fn address(base: &str, action: &Action, name: Option<&str>) -> String {
    let first = name.zip(action.inputs.first());
    let filled = first.map(|(name, input)| format!("&{ALL}{}={}", encode(&input.name), encode(name)));
    format!("{base}/do?do={}{}", encode(&action.name), filled.unwrap_or_default())
}

/// The first input that a call needs and lacks.
fn missing<'a>(action: &'a Action, call: &Call) -> Option<&'a Input> {
    action.inputs.iter().find(|input| input.required && !call.args.contains_key(&input.name))
}

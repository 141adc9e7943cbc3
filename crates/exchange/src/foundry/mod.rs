//! Actors exported from Foundry VTT's dnd5e system, versions 1.x to 5.x.
//!
//! Version stamps mislead, so each field is recognised by its shape.

mod actor;
mod checks;
mod effects;
mod formula;
mod health;
mod patch;
mod slots;
mod splice;
mod uses;

pub use patch::{Patched, patch};
use slots::HalfCasters;

use crate::{Problem, Sheet, fifth::CON, json::Loose, pool, text::one_line, traits::Traits};
use actor::Actor;
use serde_json::Value;

/// Where an export keeps the actor and its fields.
#[derive(Clone, Copy)]
pub struct Layout {
    wrapped: bool,
    /// `system`, or `data` in 1.x.
    system: &'static str,
}

impl Layout {
    pub fn of(root: &Value) -> Option<Self> {
        let layouts = [false, true].into_iter();
        let mut layouts = layouts.flat_map(|wrapped| ["system", "data"].map(|system| Self { wrapped, system }));
        layouts.find(|layout| {
            let actor = layout.actor(root);
            actor["type"].is_string() && actor["items"].is_array() && actor[layout.system].is_object()
        })
    }

    fn actor(self, root: &Value) -> &Value {
        if self.wrapped { &root["actor"] } else { root }
    }
}

/// The field, as a dotted path from the actor, that stores a pool's uses.
enum Counter {
    Left(String),
    Spent(String),
}

pub fn read(root: &Value, layout: Layout) -> Result<Sheet, Problem> {
    let actor = Actor::new(root, layout)?;
    Ok(derive(&actor, HalfCasters::AsMarked)?.0)
}

/// The sheet, and a counter for each of its pools.
fn derive(actor: &Actor, half: HalfCasters) -> Result<(Sheet, Vec<Counter>), Problem> {
    let pools = slots::pools(actor, half).into_iter().chain(uses::pools(actor));
    let mut pools: Vec<_> = pools.collect();
    pools.sort_by_key(|(pool, _)| pool.item);
    let (mut pools, counters): (Vec<_>, _) = pools.into_iter().unzip();
    pool::make_names_unique(&mut pools);
    let mut sheet = Sheet {
        name: one_line(actor.document["name"].text()),
        con: Some(actor.scores[CON]),
        bonuses: checks::bonuses(actor),
        pools,
        ..Sheet::default()
    };
    (sheet.ac, sheet.armour) = checks::armour_class(actor);
    health::fill(actor, &mut sheet);
    fill_traits(actor, &mut sheet);
    sheet.notes = actor.notes.take();
    Ok((sheet.checked()?, counters))
}

fn fill_traits(actor: &Actor, sheet: &mut Sheet) {
    let class_level = |id: &str| actor.class(id).map(|class| class.levels);
    let mut traits = Traits::new(&class_level, &actor.notes);
    for item in &actor.items {
        if item.kind() == "feat" {
            traits.feature(item.name());
            // The identifier survives translation and renaming.
            traits.feature(item.system["identifier"].text());
        } else if item.is_physical() && item.is_in_use() {
            traits.item(item.name());
            traits.item(item.system["identifier"].text());
        }
        let tool = [item.system.at("type.baseItem"), &item.system["baseItem"]];
        if tool.iter().any(|tool| *tool == "cook") && item.system["proficient"].int() >= Some(1) {
            traits.add("cook");
        }
    }
    for damage in [actor.set("traits.dr.value"), actor.set("traits.di.value")].concat() {
        traits.resists(damage);
    }
    for condition in actor.set("traits.ci.value") {
        traits.immune_to(condition);
    }
    if actor.int("tools.cook.value") >= Some(1) || actor.set("traits.toolProf.value").contains(&"cook") {
        traits.add("cook");
    }
    sheet.traits = traits.found;
}

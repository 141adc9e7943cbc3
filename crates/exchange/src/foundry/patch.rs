//! Writing present state into the GM's own export, since Foundry's Import Data
//! replaces the whole actor.

use super::{
    Counter, HalfCasters, Layout,
    actor::Actor,
    derive,
    health::{self, EXHAUSTION_EFFECT, EXHAUSTION_LEVEL},
    splice,
};
use crate::{HitDice, Problem, Sheet, json::Loose, sheet::MAX_NUMBER};
use serde_json::{Value, json};

const MAX_EXHAUSTION: i64 = 6;
/// Rounding up gives every slot that the actor has under either edition.
const ALL_SLOTS: HalfCasters = HalfCasters::RoundUp;

#[derive(Clone, Debug)]
pub struct Patched {
    /// The actor's name, so that a caller can catch the wrong character's file.
    pub name: String,
    /// The export as UTF-8, ready for Import Data.
    pub bytes: Vec<u8>,
    /// Values that the actor cannot hold as they were given.
    pub notes: Vec<String>,
}

struct Export<'a> {
    actor: &'a Actor<'a>,
    text: String,
}

pub fn patch(text: &str, present: &dyn Fn(&str) -> Option<i64>) -> Result<Patched, Problem> {
    if !text.trim_start().starts_with('{') {
        return Err(Problem::NotFoundry);
    }
    let root: Value = serde_json::from_str(text)?;
    let layout = Layout::of(&root).ok_or(Problem::NotFoundry)?;
    let actor = &Actor::new(&root, layout)?;
    let (sheet, counters) = derive(actor, ALL_SLOTS)?;
    let mut export = Export { actor, text: text.into() };
    let changed = |key: &str, was: Option<i64>| {
        let now = present(key).map(|now| now.clamp(0, MAX_NUMBER));
        now.filter(|&now| Some(now) != was)
    };

    if let Some(hp) = changed("hp", actor.system.at("attributes.hp.value").int()) {
        export.set(&actor.path("attributes.hp.value"), hp)?;
    }
    if let Some(temp) = changed("temp-hp", sheet.temp_hp) {
        export.set(&actor.path("attributes.hp.temp"), temp)?;
    }
    // Writing `hp.max` would make it an override for good.
    let lost = sheet.max_hp_loss.unwrap_or(0);
    if let Some(loss) = changed("max-hp-loss", Some(lost)) {
        let stored = actor.system.at("attributes.hp.tempmax").int().unwrap_or(0);
        export.set(&actor.path("attributes.hp.tempmax"), stored + lost - loss)?;
    }
    if let Some(level) = changed("exhaustion", sheet.exhaustion) {
        export.set_exhaustion(level.min(MAX_EXHAUSTION))?;
    }
    for dice in &sheet.hit_dice {
        if let Some(left) = changed(&dice.key(), dice.left) {
            export.set_hit_dice(dice, left)?;
        }
    }
    for (pool, counter) in sheet.pools.iter().zip(&counters) {
        match (changed(&pool.key(), pool.left), counter) {
            (Some(left), Counter::Left(path)) => export.set(path, left)?,
            (Some(left), Counter::Spent(path)) => export.set(path, (pool.max - left).max(0))?,
            (None, _) => {}
        }
    }

    let after = super::derive(&Actor::new(&serde_json::from_str(&export.text)?, layout)?, ALL_SLOTS)?.0;
    Ok(Patched { notes: shortfalls(&after, present), name: sheet.name, bytes: export.text.into_bytes() })
}

fn shortfalls(after: &Sheet, present: &dyn Fn(&str) -> Option<i64>) -> Vec<String> {
    let note = |(key, held): (String, i64)| {
        let given = present(&key).filter(|&given| given != held)?;
        Some(format!("{key} is {given} here, but the Foundry actor can only hold {held}."))
    };
    after.state().into_iter().filter_map(note).collect()
}

impl Export<'_> {
    fn edit(&mut self, path: &str, edit: &dyn Fn(&str) -> serde_json::Result<String>) -> Result<(), Problem> {
        let wrapper = if self.actor.layout.wrapped { "actor." } else { "" };
        self.text = splice::splice(&self.text, &format!("{wrapper}{path}"), edit)?;
        Ok(())
    }

    fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<(), Problem> {
        let value = value.into();
        self.edit(path, &|_| Ok(value.to_string()))
    }

    /// Shares the difference among the classes that have this size of die.
    fn set_hit_dice(&mut self, dice: &HitDice, left: i64) -> Result<(), Problem> {
        let actor = self.actor;
        let mut difference = left - dice.left.unwrap_or(0);
        for class in &actor.classes {
            let Some(own) = health::class_dice(actor, class).filter(|own| own.sides == dice.sides) else {
                continue;
            };
            let left = (own.left + difference).clamp(0, class.levels);
            difference -= left - own.left;
            if left != own.left {
                let spent = class.levels + own.additional - left;
                self.set(&actor.item_path(&class.item, own.spent_field), spent.max(0))?;
            }
        }
        Ok(())
    }

    fn set_exhaustion(&mut self, level: i64) -> Result<(), Problem> {
        self.set(&self.actor.path("attributes.exhaustion"), level)?;
        match health::exhaustion_effect(self.actor) {
            Some((index, _)) if level == 0 => self.edit("effects", &|effects| splice::remove(effects, index)),
            // Foundry redraws the effect's name and icon from this flag.
            Some((index, _)) => self.set(&format!("effects.{index}.{EXHAUSTION_LEVEL}"), level),
            None if self.actor.from_3_0 && level > 0 => {
                let effect = json!({
                    "_id": EXHAUSTION_EFFECT,
                    "name": "Exhaustion",
                    "img": "systems/dnd5e/icons/svg/statuses/exhaustion.svg",
                    "statuses": ["exhaustion"],
                    "changes": [],
                    "disabled": false,
                    "transfer": false,
                    "flags": {"dnd5e": {"exhaustionLevel": level}},
                });
                self.edit("effects", &|effects| splice::push(effects, &effect.to_string()))
            }
            None => Ok(()),
        }
    }
}

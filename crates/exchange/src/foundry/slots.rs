//! Spell slots and pact slots. Stored maximums can be stale, so all are derived.

use super::{
    Counter,
    actor::{Actor, Class, Item},
};
use crate::{Pool, fifth, json::Loose, text::quoted};

/// How a paladin's or ranger's levels count towards spell slots. Foundry keeps
/// this in the world's settings, not in the actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HalfCasters {
    /// By the edition that the class is marked with, with a note where it matters.
    AsMarked,
    /// As in the 2014 rules.
    RoundDown,
    /// As in the 2024 rules.
    RoundUp,
}

pub fn pools(actor: &Actor, half: HalfCasters) -> Vec<(Pool, Counter)> {
    let level = caster_level(actor, half);
    let matters = caster_level(actor, HalfCasters::RoundDown) != caster_level(actor, HalfCasters::RoundUp);
    if half == HalfCasters::AsMarked && matters {
        actor.notes.add(format!(
            "The file does not say whether its world uses the 2014 or the 2024 rules, which give \
             different spell slots here. Caster level {level} was taken, from the class's edition."
        ));
    }
    if actor.classes.iter().any(|class| class.item.system["spellcasting"].is_null()) {
        actor.notes.add("A class does not say whether it casts spells. Give any slots with --slots.");
    }
    let pact_classes = actor.classes.iter().filter(|class| progression(class) == "pact");
    let pact_level = pact_classes.map(|class| class.levels).sum();

    let mut pools = Vec::new();
    let mut add = |key: &str, derived: i64, pool: &dyn Fn(i64, Option<i64>) -> Pool| {
        let max = actor.int(&format!("spells.{key}.override")).filter(|_| is_overridden(actor, key));
        let max = max.unwrap_or(derived);
        let field = format!("spells.{key}.value");
        if max > 0 {
            let left = actor.system.at(&field).int().unwrap_or(0);
            pools.push((pool(max, Some(left)), Counter::Left(actor.path(&field))));
        }
    };
    for (level, count) in (1..).zip(fifth::spell_slots(level)) {
        add(&format!("spell{level}"), count, &|max, left| Pool::slots(level, max, left));
    }
    add("pact", fifth::pact_slots(pact_level), &Pool::pact);
    pools
}

/// Old sheets save a cleared override as an empty string.
fn is_overridden(actor: &Actor, key: &str) -> bool {
    let field = format!("spells.{key}.override");
    actor.system.at(&field).int().is_some() || actor.changes.touch(&field)
}

fn progression<'a>(class: &Class<'a>) -> &'a str {
    let of = |item: Item<'a>| {
        let casting = &item.system["spellcasting"];
        let word = casting.as_str().or(casting["progression"].as_str());
        word.filter(|word| !["", "none"].contains(word))
    };
    class.subclass.and_then(of).or(of(class.item)).unwrap_or("none")
}

fn caster_level(actor: &Actor, half: HalfCasters) -> i64 {
    let share = |class: &Class| {
        let (divisor, round_up) = match progression(class) {
            "none" | "pact" => return None,
            "full" => (1, false),
            "half" if half == HalfCasters::AsMarked => (2, class.item.system.at("source.rules") == "2024"),
            "half" => (2, half == HalfCasters::RoundUp),
            "artificer" => (2, true),
            "third" => (3, false),
            other => {
                let other = quoted(other);
                actor.notes.add(format!("The spell progression {other} is unknown, so it gives no slots."));
                return None;
            }
        };
        let up = fifth::divide_up(class.levels, divisor);
        Some((if round_up { up } else { class.levels / divisor }, up))
    };
    match actor.classes.iter().filter_map(share).collect::<Vec<_>>()[..] {
        [(1.., rounded_up)] => rounded_up,
        ref shares => shares.iter().map(|(share, _)| share).sum(),
    }
}

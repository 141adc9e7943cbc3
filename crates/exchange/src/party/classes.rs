//! The Class column, from which hit dice and class features follow.

use super::cells;
use crate::fifth::HIT_DICE;
use crate::sheet::MAX_LEVEL;
use crate::text::kebab;

pub struct Class {
    pub name: &'static str,
    pub die: i64,
    pub level: i64,
}

/// Takes `Life Cleric` beside a level, or `Fighter 3 / Wizard 2`. `None` unless every class and its level are plain.
pub fn read(text: &str, level: Option<i64>) -> Option<Vec<Class>> {
    let parts: Vec<_> = text.split(['/', '+', ',', ';', '&']).map(kebab).collect();
    let class = |part: &String| {
        let mut named = HIT_DICE.iter().filter(|(name, _)| part.split('-').any(|word| word == *name));
        let (name, die) = *named.next().filter(|_| named.next().is_none())?;
        let own = part.split('-').find_map(|word| cells::number(word, 1..=MAX_LEVEL).ok());
        Some(Class { name, die, level: own.or(level.filter(|_| parts.len() == 1))? })
    };
    let classes: Vec<_> = parts.iter().map(class).collect::<Option<_>>()?;
    let total: i64 = classes.iter().map(|class| class.level).sum();
    (total <= MAX_LEVEL && level.is_none_or(|level| level == total)).then_some(classes)
}

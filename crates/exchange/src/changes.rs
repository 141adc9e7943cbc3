//! A sheet in words, and what differs between two.

use std::collections::BTreeMap;

use crate::Sheet;

impl Sheet {
    /// Everything on the sheet, as a label and a value.
    fn facts(&self) -> Vec<(String, String)> {
        let numbers = [
            ("maximum HP", Some(self.max_hp)),
            ("HP", self.hp),
            ("temporary HP", self.temp_hp),
            ("maximum HP lost", self.max_hp_loss),
            ("exhaustion", self.exhaustion),
            ("maximum Spirit", self.max_spirit),
            ("Constitution", self.con),
            ("AC", self.ac),
        ];
        let numbers = numbers.into_iter().filter_map(|(label, value)| Some((label.to_owned(), value?.to_string())));
        let share = |left: Option<i64>, all| format!("{}/{all}", left.unwrap_or(all));
        let dice = self.hit_dice.iter().map(|dice| (format!("d{} hit dice", dice.sides), share(dice.left, dice.total)));
        let pools = self.pools.iter().map(|pool| {
            let recharge = if pool.slot_level().is_some() { String::new() } else { format!(" ({})", pool.recharge) };
            (pool.name.clone(), share(pool.left, pool.max) + &recharge)
        });
        let traits = self.traits.iter().map(|(name, level)| {
            (format!("trait {name}"), level.map_or("yes".to_owned(), |level| format!("level {level}")))
        });
        let bonuses = self.bonuses.iter().map(|(check, bonus)| (check.clone(), format!("{bonus:+}")));
        let armour = self.armour.map(|armour| ("armour".to_owned(), armour.word().to_owned()));
        numbers.chain(armour).chain(dice).chain(pools).chain(traits).chain(bonuses).collect()
    }

    /// "HP 40 → 31", for all that differs on the later sheet.
    pub(crate) fn changes_to(&self, later: &Self) -> Vec<String> {
        let mut old: BTreeMap<_, _> = self.facts().into_iter().collect();
        let changed = |(label, new): (String, String)| match old.remove(&label) {
            Some(old) => (old != new).then(|| format!("{label} {old} → {new}")),
            None => Some(format!("{label} none → {new}")),
        };
        let changes: Vec<_> = later.facts().into_iter().filter_map(changed).collect();
        changes.into_iter().chain(old.into_iter().map(|(label, old)| format!("{label} {old} → none"))).collect()
    }

    /// What a table would check of a newcomer. The many bonuses are only counted.
    pub(crate) fn summary(&self) -> Vec<String> {
        let facts = Self { bonuses: BTreeMap::new(), ..self.clone() }.facts().into_iter();
        let told = facts
            .filter(|(label, value)| value != "0" || label == "HP")
            .map(|(label, value)| if value == "yes" { label } else { format!("{label} {value}") });
        let bonuses = (!self.bonuses.is_empty()).then(|| format!("saves and skills: {}", self.bonuses.len()));
        told.chain(bonuses).collect()
    }
}

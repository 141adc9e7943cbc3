//! A character of a campaign as a [`Sheet`]: the way back from what an import types.
//!
//! Single values are read as they are written, by their keys and flags. No key lists a character's dice, pools, traits
//! or bonuses, so those four lists are read by the names under which campaigns store them.

use std::collections::BTreeMap;

use bivouac_campaign::{Result, Snapshot};
use bivouac_engine::{Machine, Record, State, Value};
use bivouac_rules::program::{CHARACTER_LAYOUT, Type};
use bivouac_rules::{Action, Input, RuleSet, literal};

use crate::{Armour, Pool, Recharge, Sheet};

/// The command that changes a sheet.
pub(crate) const EDIT: &str = "edit";

/// By input, what `edit` would be given to make a character's sheet what it is. Empty for any other command.
pub fn present_flags(now: &Snapshot, action: &Action, name: &str) -> BTreeMap<String, Vec<String>> {
    let mut flags = BTreeMap::<_, Vec<_>>::new();
    if action.name == EDIT
        && let Ok(mut party) = Party::of(&now.rules, &now.state)
        && let Some(sheet) = party.find(name)
    {
        let is_typed = |flag: &str| action.inputs.iter().any(|input| input.name == flag && !input.positional);
        for (flag, value) in sheet.flags().into_iter().filter(|(flag, _)| is_typed(flag)) {
            flags.entry(flag).or_default().push(value);
        }
        let stats = action.inputs.iter().filter_map(|input| Some((input.name.clone(), party.stat(name, input)?)));
        flags.extend(stats.map(|(flag, value)| (flag, vec![value])));
    }
    flags
}

/// The characters of a campaign as it stands.
pub(crate) struct Party<'a> {
    state: &'a State,
    machine: Machine<'a>,
}

impl<'a> Party<'a> {
    pub fn of(rules: &'a RuleSet, state: &'a State) -> Result<Self> {
        Ok(Self { state, machine: Machine::quiet(rules, state)? })
    }

    /// A key that is a number, if the rules have it.
    pub fn number(&mut self, name: &str, key: &str) -> Option<i64> {
        let (code, args) = self.machine.key(name, key).ok().filter(|(code, _)| code.ty == Type::Number)?;
        self.machine.work_out(code.get, &args).ok()
    }

    /// The stat that an input sets, as it would be typed.
    fn stat(&self, name: &str, input: &Input) -> Option<String> {
        let memory = &self.machine.memory;
        let field = memory.program.layouts[CHARACTER_LAYOUT as usize].field(input.stat.as_ref()?)?;
        let value = memory.get(memory.find(name).ok()?, field.cell);
        let is_none = value == 0 && matches!(field.ty, Type::Row(_) | Type::Record(_) | Type::Dice | Type::Text);
        (!is_none).then(|| memory.write(value, field.ty))
    }

    fn flag(&self, name: &str, flag: &str) -> Option<String> {
        let edit = self.machine.rules.outline.action(EDIT)?;
        self.stat(name, edit.inputs.iter().find(|input| input.name == flag)?)
    }

    /// The character of this name, unless they have retired.
    pub fn find(&mut self, name: &str) -> Option<Sheet> {
        let (memory, state) = (&self.machine.memory, self.state);
        let who = memory.find(name).ok().filter(|who| memory.get(*who, memory.program.anchors.retired) == 0)?;
        let (name, record) = (memory.name(who).to_owned(), state.record(memory.number(who))?);
        let [max_hp, max_spirit, con, ac] =
            ["max-hp", "max-spirit", "con", "ac"].map(|flag| self.flag(&name, flag)?.parse().ok());
        let [max_hp_loss, hp, temp_hp, exhaustion] =
            ["max-hp-loss", "hp", "temp-hp", "exhaustion"].map(|key| self.number(&name, key));
        let armour = self.flag(&name, "armour").and_then(|word| Armour::from_word(&word));
        let max_hp = max_hp.unwrap_or_default();
        Some(Sheet { name, max_hp, max_hp_loss, hp, temp_hp, exhaustion, max_spirit, con, ac, armour, ..lists(record) })
    }
}

fn number(record: &Record, name: &str) -> Option<i64> {
    if let Value::Number(number) = record.get(name)? { Some(*number) } else { None }
}

fn text<'a>(record: &'a Record, name: &str) -> &'a str {
    if let Some(Value::Text(text)) = record.get(name) { text } else { "" }
}

fn list<'a>(record: &'a Record, name: &str) -> &'a [Record] {
    if let Some(Value::List(items)) = record.get(name) { items } else { &[] }
}

/// A sheet with nothing but a character's lists.
fn lists(record: &Record) -> Sheet {
    let named =
        |of, field| list(record, of).iter().map(move |item| (text(item, "name").to_owned(), number(item, field)));
    let mut sheet = Sheet {
        pools: list(record, "pools").iter().map(pool).collect(),
        traits: named("traits", "level").map(|(name, level)| (name, level.filter(|level| *level > 0))).collect(),
        bonuses: named("bonuses", "amount").map(|(name, amount)| (name, amount.unwrap_or_default())).collect(),
        ..Sheet::default()
    };
    sheet.pools.sort_by_key(|pool| (pool.item, pool.slot_level().unwrap_or(usize::MAX)));
    for size in list(record, "die-sizes") {
        let [sides, owned] = ["sides", "owned"].map(|name| number(size, name).unwrap_or_default());
        sheet.add_hit_dice(sides, owned, number(size, "left"));
    }
    sheet
}

fn pool(record: &Record) -> Pool {
    let written = |name, ty| literal::write(number(record, name).unwrap_or_default(), ty, &[]);
    let recharge = match number(record, "regain") {
        None | Some(0) => Recharge::from_word(text(record, "recharge")),
        Some(_) => Some(Recharge::DawnRoll(written("regain", Type::Dice))),
    };
    Pool {
        name: text(record, "name").to_owned(),
        max: number(record, "max").unwrap_or_default(),
        left: number(record, "left"),
        recharge: recharge.unwrap_or_else(|| Recharge::After(written("every", Type::Duration))),
        item: record.get("attuned") == Some(&Value::YesNo(true)),
    }
}

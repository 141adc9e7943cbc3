//! One row of a party list as a sheet.

use super::{
    cells::{self, Parsed},
    classes::{self, Class},
    columns::{Column, Header},
    grid::Row,
};
use crate::{
    Armour, Problem, Sheet, fifth,
    sheet::{MAX_LEVEL, MAX_NAME_CHARS, MAX_NUMBER, Notes},
    text::quoted,
    traits::Traits,
};

/// Few characters have a lower score, and most have such a modifier.
const LIKELY_MODIFIER: i64 = 5;

struct Reader<'a> {
    header: &'a Header<'a>,
    row: &'a Row,
}

pub fn read(header: &Header, row: &Row) -> Result<Sheet, Problem> {
    let reader = Reader { header, row };
    reader.check_width()?;
    let mut sheet = Sheet { name: reader.name()?, others: header.others(row), ..Sheet::default() };
    reader.fill_hp(&mut sheet)?;
    let level = reader.get(Column::Level, |text| cells::number(text, 1..=MAX_LEVEL))?;
    let classes = header.cell(row, Column::Class).and_then(|text| classes::read(text, level)).unwrap_or_default();
    reader.fill_hit_dice(&mut sheet, level, &classes)?;
    sheet.temp_hp = reader.get(Column::TempHp, cells::count)?;
    sheet.max_hp_loss = reader.get(Column::MaxHpLoss, cells::count)?;
    sheet.con = reader.get(Column::Con, cells::score)?;
    if let Some(con @ ..=LIKELY_MODIFIER) = sheet.con {
        let (modifier, score) = (fifth::modifier(con), 10 + 2 * con);
        sheet.notes.push(format!(
            "Con {con} was taken as the score, which gives {modifier}. If it is the modifier, write {score}."
        ));
    }
    sheet.exhaustion = reader.get(Column::Exhaustion, cells::count)?;
    sheet.max_spirit = reader.get(Column::MaxSpirit, cells::count)?;
    reader.fill_armour(&mut sheet)?;
    reader.fill_pools(&mut sheet)?;
    reader.fill_features(&mut sheet, &classes);
    reader.fill_traits_and_bonuses(&mut sheet)?;
    Ok(sheet)
}

impl<'a> Reader<'a> {
    fn get<T>(&self, column: Column, parse: impl FnOnce(&'a str) -> Parsed<T>) -> Result<Option<T>, Problem> {
        let parsed = self.header.cell(self.row, column).map(parse).transpose();
        parsed.map_err(|fault| self.fault(column, fault))
    }

    fn fault(&self, column: Column, fault: impl Into<String>) -> Problem {
        self.header.fault(self.row, column, fault.into())
    }

    /// A cell beyond the header usually means that a stray separator has shifted the row.
    fn check_width(&self) -> Result<(), Problem> {
        let last = |row: &Row| row.cells.keys().next_back().copied().unwrap_or(0);
        let place = last(self.row);
        if place <= last(self.header.row) {
            return Ok(());
        }
        let fault = "this cell has no heading. Give it one, or put quotes round a cell that holds a separator";
        Err(self.header.fault_at(self.row, place, fault.into()))
    }

    fn name(&self) -> Result<String, Problem> {
        match self.header.cell(self.row, Column::Name) {
            None => Err(self.fault(Column::Name, "the name is missing. Fill it in or delete the row")),
            Some(name) if name.chars().count() > MAX_NAME_CHARS => {
                Err(self.fault(Column::Name, format!("the name is over {MAX_NAME_CHARS} letters. Shorten it")))
            }
            Some(name) => Ok(name.into()),
        }
    }

    fn fill_hp(&self, sheet: &mut Sheet) -> Result<(), Problem> {
        let max = self.get(Column::MaxHp, |text| cells::number(text, 1..=MAX_NUMBER))?;
        let only_hp = self.header.place(Column::MaxHp).is_none();
        (sheet.max_hp, sheet.hp) = match (max, self.get(Column::Hp, cells::hp)?) {
            (Some(max), Some((_, Some(other)))) if max != other => {
                return Err(self.fault(
                    Column::Hp,
                    format!("this gives a maximum of {other}, and Max HP gives {max}. Make them agree"),
                ));
            }
            (Some(max), hp) => (max, hp.map(|(now, _)| now)),
            (None, Some((now, Some(max)))) => (max, Some(now)),
            (None, Some((max @ 1.., None))) if only_hp => {
                sheet.notes.push("There is no Max HP column, so the HP were taken as the maximum.".into());
                (max, None)
            }
            (None, _) => {
                return Err(self.fault(Column::MaxHp, "the maximum HP are missing. Fill them in or delete the row"));
            }
        };
        match sheet.hp {
            Some(hp) if hp > sheet.max_hp => Err(self.fault(
                Column::Hp,
                format!("{hp} is more than the maximum of {}. Put any extra under Temp HP", sheet.max_hp),
            )),
            _ => Ok(()),
        }
    }

    fn fill_hit_dice(&self, sheet: &mut Sheet, stated: Option<i64>, classes: &[Class]) -> Result<(), Problem> {
        let level = stated.or(classes.iter().map(|class| class.level).reduce(|sum, level| sum + level));
        let terms = self.get(Column::HitDice, |text| match (cells::count(text).ok(), level) {
            // A bare number counts the dice if it is the level, and is otherwise their size.
            (count @ Some(_), _) if count == level && !classes.is_empty() => Ok(Vec::new()),
            (Some(sides @ (6 | 8 | 10 | 12)), Some(level)) if sides != level => Ok(vec![(None, sides)]),
            _ => cells::dice(text),
        })?;
        let terms = terms.unwrap_or_default();
        match (&terms[..], level) {
            ([], _) if classes.is_empty() => {
                sheet.notes.push("No hit dice are given. Give them with --hit-dice.".into())
            }
            ([], _) => {
                classes.iter().for_each(|class| sheet.add_hit_dice(class.die, class.level, None));
                let dice = sheet.dice_text(|dice| Some(dice.total));
                sheet.notes.push(format!("The hit dice were taken to be {dice}, from the class."));
            }
            // Sheets print a class's die as d8 or 1d8, beside the level.
            (&[(None | Some(1), sides)], Some(level)) => sheet.add_hit_dice(sides, level, None),
            _ => {
                for (count, sides) in terms {
                    let fault =
                        || self.fault(Column::HitDice, format!("the number of dice is missing. Write it as 5d{sides}"));
                    sheet.add_hit_dice(sides, count.filter(|&count| count > 0).ok_or_else(fault)?, None);
                }
                let dice = sheet.level();
                if let Some(level) = stated.filter(|&level| level != dice) {
                    return Err(self.fault(
                        Column::HitDice,
                        format!("there are {dice} dice at level {level}. Give one for each level"),
                    ));
                }
                if dice > MAX_LEVEL {
                    return Err(self
                        .fault(Column::HitDice, format!("there are over {MAX_LEVEL} dice. Give one for each level")));
                }
            }
        }
        self.get(Column::HitDiceLeft, |text| dice_left(text, sheet))?;
        Ok(())
    }

    fn fill_armour(&self, sheet: &mut Sheet) -> Result<(), Problem> {
        sheet.ac = self.get(Column::Ac, cells::count)?;
        if let Some(text) = self.header.cell(self.row, Column::Armour) {
            sheet.armour = Armour::from_word(text);
            if sheet.armour.is_none() {
                sheet
                    .notes
                    .push(format!("The armour {} was left out, as it is not light, medium or heavy.", quoted(text)));
            }
        }
        Ok(())
    }

    fn fill_pools(&self, sheet: &mut Sheet) -> Result<(), Problem> {
        sheet.pools = self.get(Column::Slots, cells::slots)?.unwrap_or_default();
        for (column, item) in [(Column::Pools, false), (Column::Items, true)] {
            for pool in self.get(column, |text| cells::pools(text, item))?.unwrap_or_default() {
                if sheet.pool(&pool.name).is_some() || pool.slot_level().is_some() {
                    return Err(self.fault(column, format!("the name {} is taken. Choose another", quoted(&pool.name))));
                }
                sheet.pools.push(pool);
            }
        }
        self.each_entry(Column::UsesLeft, |name, value| {
            let pool = sheet.pools.iter_mut().find(|pool| pool.name == name);
            let pool = pool.ok_or_else(|| {
                format!("{} is not among this row's slots, pools or items. Add it there", quoted(&name))
            })?;
            pool.left = Some(cells::number(value, 0..=pool.max)?);
            Ok(())
        })
    }

    /// Features are written by their titles, and most have no bearing on rests.
    fn fill_features(&self, sheet: &mut Sheet, classes: &[Class]) {
        let level = Some(sheet.level()).filter(|level| *level > 0 && classes.is_empty());
        let class_level =
            |name: &str| classes.iter().find(|class| class.name == name).map(|class| class.level).or(level);
        let notes = Notes::default();
        let mut traits = Traits::new(&class_level, &notes);
        let columns = self.header.columns.iter().filter(|(_, column)| *column == Column::Features);
        for title in columns.filter_map(|(place, _)| self.row.cells.get(place)).flat_map(|cell| cell.split([',', ';']))
        {
            traits.feature(title);
            traits.item(title);
        }
        sheet.traits = traits.found;
        sheet.notes.extend(notes.take());
    }

    fn fill_traits_and_bonuses(&self, sheet: &mut Sheet) -> Result<(), Problem> {
        self.each_entry(Column::Traits, |name, value| {
            let level = (!value.is_empty()).then(|| cells::count(value)).transpose()?;
            sheet.traits.insert(name, level);
            Ok(())
        })?;
        self.each_entry(Column::Bonuses, |name, value| {
            let bonus =
                cells::bonus(value).map_err(|_| format!("{} needs a number, such as medicine=4", quoted(&name)))?;
            sheet.bonuses.insert(name, bonus);
            Ok(())
        })?;
        for &(_, column) in &self.header.columns {
            let check = match column {
                Column::Save(ability) => fifth::save_name(ability),
                Column::Skill(name) => name.into(),
                _ => continue,
            };
            sheet.bonuses.extend(self.get(column, cells::bonus)?.map(|bonus| (check, bonus)));
        }
        Ok(())
    }

    fn each_entry(&self, column: Column, mut take: impl FnMut(String, &str) -> Parsed<()>) -> Result<(), Problem> {
        self.get(column, |text| cells::entries(text)?.into_iter().try_for_each(|(name, value)| take(name, value)))?;
        Ok(())
    }
}

/// Takes dice, or a bare count if the character has one size. A size left out has none left.
fn dice_left(text: &str, sheet: &mut Sheet) -> Parsed<()> {
    let terms = match (&sheet.hit_dice[..], cells::count(text)) {
        ([only], Ok(count)) => vec![(Some(count), only.sides)],
        _ => cells::dice(text)?,
    };
    let fault = || format!("{} is more than the row's hit dice hold. Correct one or the other", quoted(text));
    sheet.hit_dice.iter_mut().for_each(|dice| dice.left = Some(0));
    for (count, sides) in terms {
        let dice = sheet.hit_dice.iter_mut().find(|dice| dice.sides == sides).ok_or_else(fault)?;
        let left = dice.left.unwrap_or(0) + count.unwrap_or(1);
        dice.left = Some(Some(left).filter(|&left| left <= dice.total).ok_or_else(fault)?);
    }
    Ok(())
}

//! An adventure's TOML to its days and steps.

use bivouac_rules::literal::Dice;
use bivouac_rules::{MAX_FILE_BYTES, Source, suggest};
use toml::de::DeTable;

use super::fields::{Field, Fields, Reading};
use super::{Adventure, Danger, Day, Fault, Hazard, Step, What, Word};

const MAX_DAYS: i64 = 3650;
const MAX_STEPS: i64 = 50_000;
const KINDS: [&str; 8] = ["fight", "hazard", "travel", "wait", "weather", "rest", "camp", "downtime"];
const ABILITIES: [&str; 6] = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];
const NO_DAMAGE: Dice = Dice { count: 0, sides: 0, bonus: 0 };

pub(super) fn adventure(source: &Source) -> Reading<Adventure> {
    if source.text.len() > MAX_FILE_BYTES {
        return Err(Fault::at(&(0..0), "this adventure is over 1 MiB: say what recurs once, with `repeat`"));
    }
    let table = DeTable::parse(&source.text).map_err(|error| {
        let remedy = match source.text.lines().any(|line| line.starts_with("```")) {
            true => "delete the lines of ``` that came from the page it was copied from",
            false => "texts go in \"quotes\", and each step in { braces }",
        };
        let message = format!("{}: {remedy}", error.message());
        Fault::at(&error.span().unwrap_or(0..0), message)
    })?;
    let mut top = Fields::of(table.into_inner(), 0..0);
    let name = Some(top.text("name")?).filter(|name| !name.is_empty()).unwrap_or_else(|| source.name.clone());
    let (about, level) = (top.text("about")?, top.number("level", 1..=30)?);
    let (preset, tactics) = match top.take("tactics") {
        Some(table) if table.is_table() => {
            let mut table = table.table("[tactics]")?;
            (table.word("like")?, table.settings()?)
        }
        word => (word.map(|word| word.word()).transpose()?, Vec::new()),
    };
    let listed = top.take("days").map(Field::items).unwrap_or_default();
    top.finish("an adventure")?;

    let (mut days, mut length, mut steps) = (Vec::new(), 0, 0);
    for fields in listed {
        let fields = fields.table("[[days]]")?;
        let span = fields.span.clone();
        let day = day(fields)?;
        let idle = day.steps.iter().map(|step| if let What::Downtime(days, _) = step.what { days - 1 } else { 0 });
        length += day.repeat * (1 + idle.sum::<i64>());
        steps += day.repeat * day.steps.len() as i64;
        if length > MAX_DAYS || steps > MAX_STEPS {
            return Err(Fault::at(&span, "an adventure can have 3,650 days and 50,000 steps at most: shorten it"));
        }
        days.push(day);
    }
    if days.is_empty() {
        let remedy = "add `[[days]]`, and under it `steps = [{ fight = \"medium\" }, { camp = \"wilds\" }]`";
        return Err(Fault::at(&(0..0), format!("this adventure has no days: {remedy}")));
    }
    Ok(Adventure { name, about, level, preset, tactics, days, source: source.clone() })
}

fn day(mut fields: Fields) -> Reading<Day> {
    let (name, place) = (fields.text("name")?, fields.word("place")?);
    let repeat = fields.number("repeat", 1..=MAX_DAYS)?.unwrap_or(1);
    let listed = fields.need("steps", "[{ travel = \"8h\" }, { camp = \"road\" }]")?.items();
    fields.finish("a day")?;
    let steps = listed.into_iter().map(|item| step(item.table("{ fight = \"hard\" }")?, place.as_ref()));
    Ok(Day { name, repeat, steps: steps.collect::<Reading<_>>()? })
}

fn step(mut fields: Fields, of_the_day: Option<&Word>) -> Reading<Step> {
    let span = fields.span.clone();
    let mut named: Vec<_> = KINDS.into_iter().filter_map(|kind| Some((kind, fields.take(kind)?))).collect();
    let Some((kind, field)) = named.pop() else {
        let (text, span) = fields.first_key().map_or(("", &span), |key| (&key.text, &key.span));
        return Err(Fault::at(span, format!("this step does not say what happens: {}", suggest(text, KINDS))));
    };
    if let Some((other, _)) = named.pop() {
        return Err(Fault::at(&span, format!("one step cannot be both `{other}` and `{kind}`: make it two")));
    }
    let mut place = fields.word("place")?.or_else(|| of_the_day.cloned());
    let chance = fields.number("chance", 0..=100)?;
    let what = match kind {
        "fight" if field.is_table() => {
            fields.absorb(field.table("")?);
            fight(&mut fields)?
        }
        "fight" => What::Fight { difficulty: field.word()?, of: fields.word("type")? },
        "hazard" if field.is_table() => {
            fields.absorb(field.table("")?);
            hazard(fields.word("difficulty")?, &mut fields)?
        }
        "hazard" => hazard(Some(field.word()?), &mut fields)?,
        "travel" => What::Travel(field.duration()?),
        "wait" => What::Wait(field.duration()?),
        "weather" => What::Weather {
            hot: field.one_of(&["cold", "heat"])? == 1,
            length: fields.need("for", "\"2h\"")?.duration()?,
        },
        "rest" => What::Rest(field.word()?),
        "camp" => {
            place = Some(field.word()?).filter(|word| word.text != "yes").or(place);
            What::Camp(danger(&mut fields)?)
        }
        _ if chance.is_some() => return Err(Fault::at(&span, "downtime is whole days, and cannot have a `chance`")),
        _ => What::Downtime(field.number(1..=MAX_DAYS)?, danger(&mut fields)?),
    };
    let flags = match what {
        What::Rest(_) | What::Camp(_) | What::Downtime(..) => fields.settings()?,
        _ => fields.finish("this step").map(|()| Vec::new())?,
    };
    Ok(Step { what, place, chance, flags, span })
}

fn fight(fields: &mut Fields) -> Reading<What> {
    let of = fields.word("type")?;
    Ok(match fields.word("difficulty")? {
        Some(difficulty) => What::Fight { difficulty, of },
        None => What::SetFight {
            rounds: fields.need("rounds", "3")?.number(0..=1000)?,
            attacks: fields.need("attacks", "2")?.number(0..=100)?,
            to_hit: fields.need("to-hit", "5")?.number(-100..=100)?,
            damage: fields.need("damage", "\"2d6\"")?.damage()?,
            of,
        },
    })
}

fn hazard(difficulty: Option<Word>, fields: &mut Fields) -> Reading<What> {
    let damage = match fields.take("damage") {
        Some(field) if difficulty.is_some() => {
            return Err(field.fault("the difficulty sets the damage: write `hazard = { damage = ... }` for your own"));
        }
        field => field.map_or(Ok(NO_DAMAGE), |field| field.damage())?,
    };
    Ok(What::Hazard(Hazard {
        difficulty,
        damage,
        ability: 1 + fields.take("save").map_or(Ok(1), |field| field.one_of(&ABILITIES))? as i64,
        dc: fields.number("dc", 0..=100)?.unwrap_or(13),
        targets: fields.number("targets", 1..=1000)?.unwrap_or(0),
        exhaustion: fields.number("exhaustion", 0..=100)?.unwrap_or(0),
        of: fields.word("type")?,
    }))
}

fn danger(fields: &mut Fields) -> Reading<Danger> {
    let usual = Word { text: "easy".to_owned(), span: fields.span.clone() };
    Ok(Danger { percent: fields.number("danger", 0..=100)?.unwrap_or(0), foes: fields.word("foes")?.unwrap_or(usual) })
}

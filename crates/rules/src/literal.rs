//! Values as people type and read them: the same in a rule file, an option and a command.

use crate::program::{Rows, Type};
use crate::suggest;

/// No typed number may pass this.
pub const MAX_NUMBER: i64 = 1_000_000;
pub const MAX_DICE: i64 = 1_000;
pub const DAY: i64 = 24 * 60;
/// The moment `never`. Its negative is `long-ago`.
pub const NEVER: i64 = 1 << 50;

/// Dice in one number: the bonus times `BONUS`, plus the count times `COUNT`, plus the sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dice {
    pub count: i64,
    pub sides: i64,
    pub bonus: i64,
}

impl Dice {
    pub const COUNT: i64 = 1 << 20;
    pub const BONUS: i64 = 1 << 40;

    pub fn pack(self) -> i64 {
        self.bonus * Self::BONUS + self.count * Self::COUNT + self.sides
    }

    pub fn unpack(packed: i64) -> Self {
        let low = packed.rem_euclid(Self::BONUS);
        Self { count: low / Self::COUNT, sides: low % Self::COUNT, bonus: packed.div_euclid(Self::BONUS) }
    }
}

fn digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn number(text: &str) -> Result<i64, String> {
    let plain = text.trim().replace('−', "-");
    if !digits(plain.strip_prefix(['-', '+']).unwrap_or(&plain)) {
        return Err(format!("`{text}` is not a whole number: write one in digits, such as 12"));
    }
    let within = plain.parse().ok().filter(|number| (-MAX_NUMBER..=MAX_NUMBER).contains(number));
    within.ok_or_else(|| format!("`{text}` is too large: numbers go up to 1,000,000"))
}

pub fn duration(text: &str) -> Result<i64, String> {
    let wrong = || format!("`{text}` is not a duration: write it like 45m, 8h, 2d or 1h30m");
    let lower = text.to_lowercase().replace(' ', "");
    let (mut left, mut minutes) = (lower.as_str(), 0);
    loop {
        let (amount, rest) = left.split_at(left.find(|c: char| !c.is_ascii_digit()).ok_or_else(wrong)?);
        let (unit, rest) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        let unit = match unit {
            _ if amount.is_empty() => return Err(wrong()),
            "m" | "min" | "mins" | "minute" | "minutes" => 1,
            "h" | "hr" | "hrs" | "hour" | "hours" => 60,
            "d" | "day" | "days" => DAY,
            "w" | "week" | "weeks" => 7 * DAY,
            _ => return Err(wrong()),
        };
        minutes += number(amount)? * unit;
        left = rest;
        if minutes > MAX_NUMBER * DAY {
            return Err(format!("`{text}` is too long: durations go up to 1,000,000 days"));
        } else if left.is_empty() {
            return Ok(minutes);
        }
    }
}

pub fn time(text: &str) -> Result<i64, String> {
    let parts = text.trim().split_once(':').filter(|(h, m)| digits(h) && h.len() <= 2 && digits(m) && m.len() == 2);
    let clock = parts.and_then(|(hours, minutes)| Some((hours.parse::<i64>().ok()?, minutes.parse::<i64>().ok()?)));
    match clock {
        Some((hours @ 0..24, minutes @ 0..60)) => Ok(hours * 60 + minutes),
        Some((24, 0)) => Ok(0),
        _ => Err(format!("`{text}` is not a time of day: write it like 06:00 or 22:30")),
    }
}

pub fn dice(text: &str) -> Result<i64, String> {
    let wrong = || format!("`{text}` is not dice: write how many and their sides, like 5d8");
    let lower = text.to_lowercase().replace(' ', "");
    let (count, rest) = lower.split_once('d').ok_or_else(wrong)?;
    let (sides, bonus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    if !digits(sides) || !(count.is_empty() || digits(count)) || !(bonus.is_empty() || digits(&bonus[1..])) {
        return Err(wrong());
    }
    let or = |text: &str, absent| if text.is_empty() { Ok(absent) } else { number(text) };
    let dice = Dice { count: or(count, 1)?, sides: number(sides)?, bonus: or(bonus, 0)? };
    match (dice.count, dice.sides) {
        (1..=MAX_DICE, 1..) => Ok(dice.pack()),
        _ => Err(format!("`{text}` cannot be rolled: take 1 to 1,000 dice, of at least one side")),
    }
}

fn yes_no(text: &str) -> Result<i64, String> {
    match text.trim().to_lowercase().as_str() {
        "yes" | "y" | "true" | "on" => Ok(1),
        "no" | "n" | "false" | "off" => Ok(0),
        _ => Err(format!("`{text}` is neither yes nor no: write one of them")),
    }
}

/// A name as lists and tables keep it: `Food Poisoning` is `food-poisoning`.
pub fn name(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c == '_').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

pub fn row(text: &str, table: &Rows) -> Result<i64, String> {
    let wanted = name(text);
    let place = table.rows.iter().position(|row| row.name == wanted);
    let place = place.or_else(|| table.rows.iter().position(|row| name(&row.label) == wanted));
    place.map(|place| place as i64 + 1).ok_or_else(|| {
        let remedy = suggest(&wanted, table.rows.iter().map(|row| &row.name));
        format!("there is no {} `{text}`: {remedy}", table.name.replace('-', " "))
    })
}

/// Reads any type that needs no campaign to make sense of.
pub fn read(text: &str, ty: Type, tables: &[Rows]) -> Result<i64, String> {
    match ty {
        Type::Number => number(text),
        Type::YesNo => yes_no(text),
        Type::Duration => duration(text),
        Type::Time => time(text),
        Type::Dice => dice(text),
        Type::Row(table) => row(text, &tables[table as usize]),
        _ => Err(format!("`{text}` cannot be typed in: only the rules set this")),
    }
}

/// Writes what [`read`] reads, and moments.
pub fn write(value: i64, ty: Type, tables: &[Rows]) -> String {
    match ty {
        Type::YesNo => (if value == 0 { "no" } else { "yes" }).to_owned(),
        Type::Duration => write_duration(value),
        Type::Time => format!("{:02}:{:02}", value.rem_euclid(DAY) / 60, value.rem_euclid(60)),
        Type::Moment if value > NEVER / 2 => "never".to_owned(),
        Type::Moment if value < -NEVER / 2 => "long ago".to_owned(),
        Type::Moment => format!("day {}, {}", value.div_euclid(DAY) + 1, write(value, Type::Time, tables)),
        Type::Dice => match Dice::unpack(value) {
            Dice { count: 0, bonus, .. } => bonus.to_string(),
            Dice { count, sides, bonus: 0 } => format!("{count}d{sides}"),
            Dice { count, sides, bonus } => format!("{count}d{sides}{bonus:+}"),
        },
        Type::Row(table) => tables[table as usize].row(value).map_or("none", |row| &row.name).to_owned(),
        _ => value.to_string(),
    }
}

fn write_duration(signed: i64) -> String {
    let (minutes, day) = (signed.unsigned_abs(), DAY as u64);
    // "24h" and "30h" are how a table says them.
    let days = if minutes >= 2 * day { minutes / day } else { 0 };
    let parts = [(days, "d"), ((minutes - days * day) / 60, "h"), (minutes % 60, "m")];
    let text: String = parts.iter().filter(|(n, _)| *n > 0).map(|(n, unit)| format!("{n}{unit}")).collect();
    match signed {
        0 => "0m".to_owned(),
        ..0 => format!("-{text}"),
        _ => text,
    }
}

/// With its first letter in upper case, as a label or a sentence begins.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

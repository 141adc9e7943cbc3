//! TOML values that know their place in the file.

use std::ops::{Range, RangeInclusive};

use bivouac_rules::literal::{self, Dice};
use bivouac_rules::suggest;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Fault, Setting, Word};

pub(super) type Reading<T> = Result<T, Fault>;

/// The keys of a table that have not been taken yet.
pub(super) struct Fields<'a> {
    left: Vec<Field<'a>>,
    asked: Vec<&'static str>,
    pub span: Range<usize>,
}

pub(super) struct Field<'a> {
    key: Word,
    value: Spanned<DeValue<'a>>,
}

impl<'a> Fields<'a> {
    pub fn of(table: DeTable<'a>, span: Range<usize>) -> Self {
        let field = |(key, value): (Spanned<toml::de::DeString>, _)| Field {
            key: Word { text: literal::name(key.get_ref()), span: key.span() },
            value,
        };
        Self { left: table.into_iter().map(field).collect(), asked: Vec::new(), span }
    }

    /// Takes in the keys of an inner table, which may then stand inside it or beside it.
    pub fn absorb(&mut self, inner: Self) {
        self.left.extend(inner.left);
    }

    pub fn take(&mut self, key: &'static str) -> Option<Field<'a>> {
        self.asked.push(key);
        self.left.iter().position(|field| field.key.text == key).map(|at| self.left.remove(at))
    }

    pub fn need(&mut self, key: &'static str, example: &str) -> Reading<Field<'a>> {
        let misspelt = self.left.iter().find(|field| bivouac_rules::nearest(&field.key.text, [key]).is_some());
        let span = misspelt.map_or(&self.span, |field| &field.key.span).clone();
        self.take(key).ok_or_else(|| Fault::at(&span, format!("`{key}` is missing: write `{key} = {example}`")))
    }

    pub fn word(&mut self, key: &'static str) -> Reading<Option<Word>> {
        self.take(key).map(|field| field.word()).transpose()
    }

    pub fn text(&mut self, key: &'static str) -> Reading<String> {
        Ok(self.word(key)?.map(|word| word.text).unwrap_or_default())
    }

    pub fn number(&mut self, key: &'static str, range: RangeInclusive<i64>) -> Reading<Option<i64>> {
        self.take(key).map(|field| field.number(range)).transpose()
    }

    pub fn first_key(&self) -> Option<&Word> {
        self.left.first().map(|field| &field.key)
    }

    /// Whatever is left, for the rules to make sense of.
    pub fn settings(self) -> Reading<Vec<Setting>> {
        let setting = |field: Field| {
            let name = field.key.clone();
            let values = field.items().iter().map(|item| Ok(item.word()?.text)).collect::<Reading<_>>()?;
            Ok(Setting { name, values })
        };
        self.left.into_iter().map(setting).collect()
    }

    pub fn finish(self, what: &str) -> Reading<()> {
        match self.first_key() {
            Some(Word { text, span }) if self.asked.contains(&text.as_str()) => {
                Err(Fault::at(span, format!("`{text}` is given twice: take one out")))
            }
            Some(Word { text, span }) => {
                Err(Fault::at(span, format!("{what} has no `{text}`: {}", suggest(text, &self.asked))))
            }
            None => Ok(()),
        }
    }
}

impl<'a> Field<'a> {
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::at(&self.value.span(), message)
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value.get_ref(), DeValue::Table(_))
    }

    pub fn table(self, example: &str) -> Reading<Fields<'a>> {
        let (span, wrong) = (self.value.span(), self.fault(format!("this must be a table: write it like {example}")));
        match self.value.into_inner() {
            DeValue::Table(table) => Ok(Fields::of(table, span)),
            _ => Err(wrong),
        }
    }

    /// The items of an array; anything else is an array of one.
    pub fn items(self) -> Vec<Self> {
        let (key, span) = (self.key, self.value.span());
        match self.value.into_inner() {
            DeValue::Array(items) => items.into_iter().map(|value| Self { key: key.clone(), value }).collect(),
            one => vec![Self { key, value: Spanned::new(span, one) }],
        }
    }

    /// A plain value, as it would be typed on a command line.
    pub fn word(&self) -> Reading<Word> {
        let text = match self.value.get_ref() {
            DeValue::String(text) => text.trim().to_owned(),
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
                .map_err(|_| self.fault("this is too large: numbers go up to 1,000,000"))?
                .to_string(),
            DeValue::Float(number) => number.as_str().trim_end_matches(".0").to_owned(),
            DeValue::Boolean(yes) => (if *yes { "yes" } else { "no" }).to_owned(),
            DeValue::Datetime(moment) => match (moment.date, moment.time) {
                (None, Some(time)) => format!("{:02}:{:02}", time.hour, time.minute),
                _ => moment.to_string(),
            },
            DeValue::Array(_) | DeValue::Table(_) => {
                return Err(self.fault(format!("`{}` takes one value: a number, or a text in quotes", self.key.text)));
            }
        };
        Ok(Word { text, span: self.value.span() })
    }

    fn read(&self, reader: fn(&str) -> Result<i64, String>) -> Reading<i64> {
        reader(&self.word()?.text).map_err(|problem| self.fault(problem))
    }

    pub fn number(&self, range: RangeInclusive<i64>) -> Reading<i64> {
        let number = self.read(|text| literal::number(text.trim_end_matches('%')))?;
        let (key, least, most) = (&self.key.text, range.start(), range.end());
        let outside = || self.fault(format!("`{key}` cannot be {number}: give a number from {least} to {most}"));
        range.contains(&number).then_some(number).ok_or_else(outside)
    }

    pub fn duration(&self) -> Reading<i64> {
        match self.read(literal::duration)? {
            minutes if minutes <= 30 * literal::DAY => Ok(minutes),
            _ => Err(self.fault("one step can take 30 days at most: spread it over days with `repeat`")),
        }
    }

    /// Dice, or a plain number.
    pub fn damage(&self) -> Reading<Dice> {
        if literal::number(&self.word()?.text).is_ok() {
            return Ok(Dice { count: 0, sides: 0, bonus: self.number(0..=literal::MAX_NUMBER)? });
        }
        match Dice::unpack(self.read(literal::dice)?) {
            dice if dice.count <= literal::MAX_DICE / 2 => Ok(dice),
            _ => Err(self.fault("a critical hit could not double so many dice: take 500 at most")),
        }
    }

    /// The place of this word among some, from 0.
    pub fn one_of(&self, words: &[&str]) -> Reading<usize> {
        let text = literal::name(&self.word()?.text);
        let found = words.iter().position(|word| *word == text || text.len() == 3 && word.starts_with(&text));
        found.ok_or_else(|| self.fault(format!("`{}` cannot be `{text}`: {}", self.key.text, suggest(&text, words))))
    }
}

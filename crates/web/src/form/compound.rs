//! Values such as `NAME=MAX/RECHARGE`, with a field for each part.

use bivouac_rules::{Input, Kind};
use maud::{Markup, html};

use super::field::{Fieldmaker, another, choice, same, select, text};
use crate::pieces::{capitalised, prose};

/// Begins the name of the fields that together hold such a value.
pub const PART: &str = "part.";
const WHO: &str = "WHO";
/// A larger party starts with one empty row, not with a row for each.
const MOST_NAMED_ROWS: usize = 8;

pub struct Compound<'a> {
    input: &'a Input,
    /// The name of each part, and the mark that follows it.
    parts: Vec<(&'a str, &'a str)>,
    /// How many parts the shortest way of writing it has.
    fewest: usize,
}

impl<'a> Compound<'a> {
    pub fn of(input: &'a Input) -> Option<Self> {
        let count = |form: &&str| form.split(['=', '/']).count();
        // The longest way of writing it leaves room for the others, as parts left blank at the end are dropped.
        let longest = input.form.split('|').rev().max_by_key(count)?;
        let parts = longest.trim_end_matches('.').split_inclusive(['=', '/']);
        let parts: Vec<_> = parts.map(|part| part.split_at(part.trim_end_matches(['=', '/']).len())).collect();
        let plain = parts.iter().all(|(name, _)| !name.is_empty() && name.chars().all(char::is_alphanumeric));
        let fewest = input.form.split('|').map(|form| count(&form)).min()?;
        (input.kind == Kind::Text && !input.per_character && parts.len() > 1 && plain).then_some(Self {
            input,
            parts,
            fewest,
        })
    }

    /// Whether it is something that any of the party may bring, and for which a name alone says nothing.
    fn by_name(&self) -> bool {
        self.input.many && self.parts[0].0 == WHO && self.fewest > 1
    }

    /// The values of the rows that were filled in.
    pub fn join(&self, typed: &[&str]) -> Vec<String> {
        let row = |row: &[&str]| {
            let last = row.iter().rposition(|part| !part.is_empty()).filter(|last| *last > 0 || !self.by_name())?;
            let before = row[..last].iter().zip(&self.parts).flat_map(|(typed, (_, mark))| [*typed, *mark]);
            Some(before.chain([row[last]]).collect())
        };
        typed.chunks(self.parts.len()).filter_map(row).collect()
    }

    fn split<'v>(&self, mut rest: &'v str) -> Vec<&'v str> {
        let next = |(_, mark): &(&str, &str)| {
            let (value, after) = rest.split_once(mark).filter(|_| !mark.is_empty()).unwrap_or((rest, ""));
            rest = after;
            value
        };
        self.parts.iter().map(next).collect()
    }

    /// The example in the input's help, which is written as one value.
    fn example(&self) -> &'a str {
        let example = self.input.about.split(' ').find(|word| word.contains('='));
        example.filter(|_| !self.by_name()).unwrap_or_default().trim_matches(['.', ',', '`'])
    }

    pub fn render(&self, fields: &Fieldmaker, values: &[&str], first: bool) -> Markup {
        let (input, had) = (self.input, fields.present(self.input));
        let mut rows = values.to_vec();
        if self.by_name() && fields.names.len() <= MOST_NAMED_ROWS {
            let given = || fields.args.values().flatten().map(|value| self.split(value)[0]);
            rows.extend(fields.names.iter().filter(|name| !given().any(|given| same(given, name))));
        }
        if rows.is_empty() || (input.many && !had.is_empty()) {
            rows.push("");
        }
        html! {
            fieldset.field.broad {
                legend.label { (input.label) }
                @if !input.about.is_empty() { small { (prose(&input.about)) } }
                @for (at, row) in rows.iter().enumerate() {
                    (self.row(fields, row, input.many && had.iter().any(|had| had == row), first && at == 0))
                }
                @if input.many { (another(input)) }
            }
        }
    }

    /// What a character `has` keeps its name, since another name would add a second and take nothing away.
    fn row(&self, fields: &Fieldmaker, value: &str, has: bool, first: bool) -> Markup {
        let is_number = |part| matches!(part, "N" | "DC" | "MAX");
        let suggested = self.parts[..self.fewest].iter().rposition(|(part, _)| !is_number(part) && *part != WHO);
        let keys = fields.seen.outline.keys.iter().filter(|key| key.settable);
        let keys: Vec<_> =
            keys.map(|key| choice(&(key.name.clone() + if key.keyed { ":" } else { "" }), &key.label)).collect();
        let (name, values) = (format!("{PART}{}", self.input.name), self.split(value));
        let hints = self.split(if value.is_empty() { self.example() } else { "" });
        html! {
            .row {
                @for (at, (part, _)) in self.parts.iter().enumerate() {
                    @let choices = if *part == "KEY" { &keys[..] } else if suggested == Some(at) { &self.input.choices[..] } else { &[] };
                    label.field {
                        span.label { (label(part)) }
                        @if has && at == 0 { input name=(name) value=(values[at]) readonly; }
                        @else if *part == WHO { (select(&name, &fields.people(), values[at], "", first && at == 0)) }
                        @else { (text(&name, values[at], hints[at], is_number(part), choices, first && at == 0)) }
                    }
                }
            }
        }
    }
}

fn label(part: &str) -> String {
    match part {
        "N" => "Number".to_owned(),
        "DC" => part.to_owned(),
        _ => capitalised(&part.to_lowercase()),
    }
}

//! The fields that fit each kind of input.

use bivouac_rules::{Choice, Input, Kind};
use maud::{Markup, html};

use super::Args;
use super::compound::Compound;
use crate::pieces::prose;
use crate::sight::Seen;

/// Begins the name of a field that holds an input's value for everyone.
pub const ALL: &str = "all.";
/// Begins the name of a field for one character: `one.INPUT.NAME`.
pub const ONE: &str = "one.";
/// Begins the name of a hidden field with a value that the character already has, and that is not given again.
pub const WAS: &str = "was.";

/// More choices than this are a drop-down list.
const MOST_CARDS: usize = 16;
const MOST_PILLS: usize = 6;
const MOST_SHORTCUTS: usize = 9;

pub struct Fieldmaker<'a> {
    pub(super) seen: &'a Seen<'a>,
    pub(super) names: Vec<&'a str>,
    pub(super) args: &'a Args,
    /// Those of `args` that the character already has.
    present: &'a Args,
    /// The input that the cursor starts on.
    first: Option<&'a Input>,
}

impl<'a> Fieldmaker<'a> {
    pub fn new(seen: &'a Seen, args: &'a Args, present: &'a Args, first: Option<&'a Input>) -> Self {
        let named = |name| args.values().flatten().any(|value| value == name);
        let party = seen.characters.iter().filter(|sheet| !sheet.retired || named(sheet.name));
        Self { seen, names: party.map(|sheet| sheet.name).collect(), args, present, first }
    }

    pub(super) fn present(&self, input: &Input) -> &'a [String] {
        self.present.get(&input.name).map_or(&[], Vec::as_slice)
    }

    /// The values that an input starts with, for one character or else for everyone.
    fn values(&self, input: &Input, whose: Option<&str>) -> Vec<&'a str> {
        let given = self.args.get(&input.name).into_iter().flatten();
        let theirs = given.filter_map(|value| match (value.split_once('=').filter(|_| input.per_character), whose) {
            (Some((name, value)), Some(whose)) => same(name, whose).then_some(value),
            (None, None) => Some(value.as_str()),
            _ => None,
        });
        match input.kind {
            Kind::Characters => theirs.flat_map(|list| list.split(',')).collect(),
            _ => theirs.collect(),
        }
    }

    pub fn field(&self, input: &Input) -> Markup {
        let name = format!("{ALL}{}", input.name);
        let values = self.values(input, None);
        let first = self.first.is_some_and(|first| first.name == input.name);
        let described = input.choices.iter().any(|choice| !choice.about.is_empty());
        let most = if described { MOST_CARDS } else { MOST_PILLS };
        match input.kind {
            Kind::YesNo => switch(input, &name, &values),
            Kind::Characters => picks(input, &name, &self.people(), &values, first),
            Kind::Character if input.required => picks(input, &name, &self.people(), &values, first),
            Kind::Choice if input.choices.len() <= most => picks(input, &name, &input.choices, &values, first),
            _ => match Compound::of(input) {
                Some(compound) => compound.render(self, &values, first),
                None => self.plain(input, &name, &values, first),
            },
        }
    }

    /// A small field with no description, for where there is little room.
    pub fn compact(&self, input: &Input) -> Markup {
        let name = format!("{ALL}{}", input.name);
        html! {
            @if input.kind == Kind::YesNo {
                label.tick { input type="checkbox" name=(name) value="yes"; (input.label) }
            } @else {
                label.field { span.label { (input.label) } (self.control(input, &name, "", "", false)) }
            }
        }
    }

    /// Several lists of characters as one table, such as who stands which watch.
    pub fn grid(&self, heading: &str, inputs: &[&Input]) -> Markup {
        html! {
            table.grid aria-label=(heading) {
                thead { tr { td {} @for input in inputs { th scope="col" { (input.label) } } } }
                tbody {
                    @for who in &self.names {
                        tr {
                            th scope="row" { (who) }
                            @for input in inputs {
                                td { label {
                                    input type="checkbox" name={ (ALL) (input.name) } value=(who)
                                        aria-label={ (input.label) ": " (who) }
                                        checked[self.values(input, None).iter().any(|value| same(value, who))];
                                } }
                            }
                        }
                    }
                }
            }
            ul.legend {
                @for input in inputs.iter().filter(|input| !input.about.is_empty()) {
                    li { b { (input.label) ": " } (prose(&input.about)) }
                }
            }
        }
    }

    /// A fold for each character, with what can be different for them.
    pub fn exceptions(&self, inputs: &[&Input]) -> Markup {
        html! {
            section.part {
                h3 { "For one character" }
                .exceptions { @for who in &self.names {
                    details.exception open[inputs.iter().any(|input| !self.values(input, Some(who)).is_empty())] {
                        summary { (who) }
                        .fields {
                            @for input in inputs {
                                @for value in or_blank(self.values(input, Some(who))) {
                                    label.field {
                                        span.label { span.unseen { (who) ": " } (input.label) }
                                        (self.control(input, &format!("{ONE}{}.{who}", input.name), value, "As the party", false))
                                    }
                                }
                            }
                        }
                    }
                } }
            }
        }
    }

    pub(super) fn people(&self) -> Vec<Choice> {
        self.names.iter().map(|name| choice(name, name)).collect()
    }

    fn plain(&self, input: &Input, name: &str, values: &[&str], first: bool) -> Markup {
        let blank = self.present(input).first().or(input.default.as_ref()).map_or("", String::as_str);
        let shortcuts = shortcuts(input);
        html! {
            .field {
                @for value in or_blank(values.to_vec()) {
                    label.field {
                        span.label.needed[input.required] { (input.label) }
                        (self.control(input, name, value, blank, first))
                    }
                }
                @if !shortcuts.is_empty() {
                    span.presses { @for word in shortcuts { button.small type="button" data-fill=(word) { (word) } } }
                }
                @if input.many && !input.per_character { (another(input)) }
                @if !input.about.is_empty() { small { (prose(&input.about)) } }
            }
        }
    }

    /// `blank` says what leaving it empty means.
    fn control(&self, input: &Input, name: &str, value: &str, blank: &str, first: bool) -> Markup {
        let hint = match input.kind {
            Kind::Duration if blank.is_empty() => "8h, 45m, 2d",
            Kind::Time if blank.is_empty() => "HH:MM",
            _ => blank,
        };
        match input.kind {
            Kind::Choice => select(name, &input.choices, value, blank, first),
            Kind::Character => select(name, &self.people(), value, blank, first),
            Kind::YesNo => select(name, &[choice("yes", "Yes"), choice("no", "No")], value, blank, first),
            kind => text(name, value, hint, kind == Kind::Number, &input.choices, first),
        }
    }
}

pub(super) fn same(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}

/// What a tap can put into a field: the few words that it suggests, or a time's example.
pub(super) fn shortcuts(input: &Input) -> Vec<&str> {
    match input.kind {
        Kind::Text if input.choices.len() <= MOST_SHORTCUTS && Compound::of(input).is_none() => {
            input.choices.iter().map(|choice| choice.name.as_str()).collect()
        }
        Kind::Time => Vec::from_iter(input.example.as_deref()),
        _ => Vec::new(),
    }
}

fn or_blank(values: Vec<&str>) -> Vec<&str> {
    if values.is_empty() { vec![""] } else { values }
}

pub(super) fn choice(name: &str, label: &str) -> Choice {
    Choice { name: name.to_owned(), label: label.to_owned(), about: String::new() }
}

pub(super) fn another(input: &Input) -> Markup {
    html! { button.link type="button" data-add-row aria-label={ "Add another: " (input.label) } { "Add another" } }
}

fn switch(input: &Input, name: &str, values: &[&str]) -> Markup {
    let on = values.last().copied().or(input.default.as_deref()).is_some_and(|value| value == "yes");
    html! {
        label.tick.broad {
            input type="checkbox" name=(name) value="yes" checked[on];
            span { b { (input.label) } " " small { (prose(&input.about)) } }
        }
    }
}

/// Choices laid out side by side, as cards if they have descriptions.
fn picks(input: &Input, name: &str, choices: &[Choice], values: &[&str], first: bool) -> Markup {
    let several = input.kind == Kind::Characters || (input.many && !input.per_character);
    let cards = choices.iter().any(|choice| !choice.about.is_empty());
    // The default is sent as nothing, so that the journal says that it was assumed.
    let default = input.default.as_deref().unwrap_or("none");
    let assumed = (values.is_empty() && !several && !input.required).then_some(default);
    let unset = !several && !input.required && !choices.iter().any(|choice| choice.name == default);
    html! {
        fieldset.field.broad {
            legend.label { (input.label) }
            @if !input.about.is_empty() { small { (prose(&input.about)) } }
            div class=(if cards { "picks cards" } else { "picks" }) {
                @if unset {
                    label.pick { input type="radio" name=(name) value="" checked[values.is_empty()]; b { "Not given" } }
                }
                @for (at, choice) in choices.iter().enumerate() {
                    @let is_assumed = assumed == Some(&choice.name);
                    label.pick {
                        input type=(if several { "checkbox" } else { "radio" }) name=(name)
                            value=(if is_assumed { "" } else { &choice.name }) data-first[first && at == 0]
                            checked[is_assumed || values.iter().any(|value| same(value, &choice.name))];
                        b { (choice.label) }
                        @if !choice.about.is_empty() { small { (prose(&choice.about)) } }
                    }
                }
            }
        }
    }
}

pub(super) fn select(name: &str, choices: &[Choice], value: &str, blank: &str, first: bool) -> Markup {
    let blank = choices.iter().find(|choice| choice.name == blank).map_or(blank, |choice| &choice.label);
    html! {
        select name=(name) data-first[first] {
            option value="" { (blank) }
            @for choice in choices {
                option value=(choice.name) selected[!value.is_empty() && same(value, &choice.name)] { (choice.label) }
            }
        }
    }
}

pub(super) fn text(name: &str, value: &str, hint: &str, number: bool, suggestions: &[Choice], first: bool) -> Markup {
    let list = suggestions.first().map(|one| format!("list-{name}-{}", one.name).replace(char::is_whitespace, "-"));
    html! {
        // A number field would send what it cannot read as empty, where the rules can say what is wrong with it.
        input name=(name) value=(value) placeholder=[(!hint.is_empty()).then_some(hint)] autocomplete="off"
            inputmode=[number.then_some("numeric")] list=[&list] data-first[first];
        @if let Some(list) = list {
            datalist id=(list) { @for one in suggestions { option value=(one.name) label=(one.label) {} } }
        }
    }
}

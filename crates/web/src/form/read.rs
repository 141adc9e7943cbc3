//! From what a form sent to a call.

use std::collections::BTreeSet;

use axum::Form;
use axum::extract::rejection::FormRejection;
use axum::extract::{FromRequest, Request};
use bivouac_engine::Call;
use bivouac_rules::{Action, Input, Kind, Outline};

use super::Args;
use super::compound::{Compound, PART};
use super::field::{ALL, ONE, WAS};
use crate::problem::{Problem, Reply};

/// A form's fields in order, from the body of a POST or the query of a GET.
pub struct Fields(pub Vec<(String, String)>);

impl<S: Send + Sync> FromRequest<S> for Fields {
    type Rejection = FormRejection;

    async fn from_request(request: Request, state: &S) -> Result<Self, FormRejection> {
        Ok(Self(Form::from_request(request, state).await?.0))
    }
}

impl Fields {
    /// Every value of this name, blank ones too.
    pub fn each<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(field, _)| field == name).map(|(_, value)| value.as_str())
    }

    pub fn filled<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.each(name).map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.filled(name).last()
    }

    pub fn require(&self, name: &str) -> Reply<&str> {
        self.get(name).ok_or_else(|| Problem::bad_input(format!("`{name}` is empty: fill it in.")))
    }

    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Reply<Option<T>> {
        let wrong = |_| Problem::bad_input(format!("`{name}` takes a whole number."));
        self.get(name).map(|text| text.parse().map_err(wrong)).transpose()
    }

    /// The revision that the sender saw, which every write must name.
    pub fn revision(&self) -> Reply<i64> {
        self.number("revision")?.ok_or_else(|| Problem::bad_input("A write must name the `revision` that it saw."))
    }

    /// The action that the form, or the button that sent it, names.
    pub fn action<'a>(&self, outline: &'a Outline) -> Reply<&'a Action> {
        let name = self.get("do-instead").map_or_else(|| self.require("do"), Ok)?;
        let names = || outline.actions.iter().map(|action| &action.name);
        let unknown = || format!("These rules have no `{name}`: {}", bivouac_rules::suggest(name, names()));
        outline.action(name).ok_or_else(|| Problem::bad_input(unknown()))
    }

    /// `usual` is what the rules would assume, which a field that was cleared must overrule.
    pub fn call(&self, action: &Action, usual: &Args) -> Call {
        let args =
            action.inputs.iter().zip(1..).map(|(input, place)| (input.name.clone(), self.values(input, place, usual)));
        Call {
            action: action.name.clone(),
            args: args.filter(|(_, values)| !values.is_empty()).collect(),
            force: false,
        }
    }

    fn values(&self, input: &Input, place: usize, usual: &Args) -> Vec<String> {
        // A field that several actions share, as the amount on a card, is named by its place: `all.#2`.
        let names = |prefix| [format!("{prefix}{}", input.name), format!("{prefix}#{place}")];
        let mut values: Vec<_> = names(ALL).iter().flat_map(|name| self.filled(name)).map(str::to_owned).collect();
        if let Some(compound) = Compound::of(input) {
            values.extend(
                compound.join(&Vec::from_iter(names(PART).iter().flat_map(|name| self.each(name)).map(str::trim))),
            );
        }
        let prefix = format!("{ONE}{}.", input.name);
        let personal = self.0.iter().filter_map(|(field, value)| Some((field.strip_prefix(&prefix)?, value.trim())));
        values.extend(personal.filter(|(_, value)| !value.is_empty()).map(|(who, value)| format!("{who}={value}")));
        let was: Vec<_> = self.filled(&format!("{WAS}{}", input.name)).collect();
        if input.kind == Kind::YesNo && values.is_empty() && was == ["yes"] {
            return vec!["no".to_owned()];
        }
        values.retain(|value| !was.contains(&value.as_str()));
        let usual = usual.get(&input.name).map_or(&[][..], Vec::as_slice);
        let sorted = |values: &[String]| values.iter().map(|value| value.to_lowercase()).collect::<BTreeSet<_>>();
        let on = |value: &String| value == "yes";
        match input.kind {
            // What was left as the usual camp has it is not given again, so the journal says where it came from.
            _ if !usual.is_empty() && sorted(&values) == sorted(usual) => Vec::new(),
            Kind::Characters if !values.is_empty() || !usual.is_empty() => vec![values.join(",")],
            Kind::YesNo if !values.iter().any(on) && usual.iter().chain(&input.default).any(on) => {
                values.into_iter().chain(["no".to_owned()]).collect()
            }
            _ if values.is_empty() && !usual.is_empty() => input.default.iter().cloned().collect(),
            _ => values,
        }
    }
}

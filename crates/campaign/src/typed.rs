//! Rolls and choices as people type them, in flags and at prompts.

use std::collections::VecDeque;

use bivouac_engine::{Answer, Asks, Note, NoteKind, PARTY, Question, State};
use bivouac_rules::suggest;

use crate::{Error, Request, Result, Snapshot, remark};

/// What is left of the `--roll` and `--answer` flags of a request.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Known(Vec<Typed>);

/// One `--roll` or `--answer`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Typed {
    who: Option<u32>,
    /// Absent for faces that go to whichever open roll comes next.
    name: Option<String>,
    of_roll: bool,
    values: VecDeque<String>,
}

impl Known {
    pub fn of(request: &Request, before: &Snapshot) -> Result<Self> {
        let rolls = request.rolls.iter().map(|text| Typed::read(text, true, before));
        let choices = request.choices.iter().map(|text| Typed::read(text, false, before));
        let mut typed: Vec<_> = rolls.chain(choices).collect::<Result<_>>()?;
        // What is meant for one character goes before what is meant for anyone, and likewise for one roll.
        typed.sort_by_key(|typed| (typed.name.is_none(), typed.who.is_none()));
        Ok(Self(typed))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|typed| typed.values.is_empty())
    }

    pub fn has_choices(&self) -> bool {
        self.0.iter().any(|typed| !typed.of_roll && !typed.values.is_empty())
    }

    /// A note for whatever was typed and not needed.
    pub fn leftovers(&self, state: &State) -> impl Iterator<Item = Note> {
        self.0.iter().filter(|typed| !typed.values.is_empty()).map(|typed| {
            let who = typed.who.unwrap_or(PARTY);
            let whose = state.name(who).map(|name| format!("{name}'s ")).unwrap_or_default();
            let what = typed.name.as_ref().map_or("dice".to_owned(), |name| format!("`{name}`"));
            let values = Vec::from(typed.values.clone()).join(", ");
            remark(NoteKind::Warning, who, state, format!("Left over and not used, of {whose}{what}: {values}"))
        })
    }

    /// The named rolls that are left: whose, if that was typed, which, and what came up.
    pub(crate) fn rolls(&self) -> impl Iterator<Item = (Option<u32>, &String, Option<Answer>)> {
        let named = self.0.iter().filter(|typed| typed.of_roll).filter_map(|typed| Some((typed, typed.name.as_ref()?)));
        named.flat_map(|(typed, name)| typed.values.iter().map(move |value| (typed.who, name, read_roll(value))))
    }

    /// Takes the answer to a question, if one was typed. A roll of several dice may get only some of its faces.
    pub fn take(&mut self, question: &Question) -> Result<Option<Answer>> {
        let Some(first) = self.next_typed(question) else { return Ok(None) };
        let (Asks::Roll(roll), Some(Answer::Faces(mut faces))) = (&question.asks, read_roll(&first)) else {
            return read_answer(question, &first).map(Some);
        };
        while faces.len() < roll.count as usize {
            match self.next_typed(question).map(|text| read_roll(&text)) {
                Some(Some(Answer::Faces(more))) => faces.extend(more),
                None if faces.iter().all(|face| *face <= roll.sides) => return Ok(Some(Answer::Faces(faces))),
                _ => break,
            }
        }
        let answer = Answer::Faces(faces);
        question.check(&answer).map_err(Error::BadInput)?;
        Ok(Some(answer))
    }

    fn next_typed(&mut self, question: &Question) -> Option<String> {
        let of_roll = matches!(question.asks, Asks::Roll(_));
        let fits = |typed: &&mut Typed| {
            let named = typed.name.as_ref().map_or(!question.secret, |name| *name == question.name);
            typed.of_roll == of_roll && named && typed.who.is_none_or(|who| who == question.who)
        };
        self.0.iter_mut().filter(fits).find_map(|typed| typed.values.pop_front())
    }
}

impl Typed {
    fn read(text: &str, of_roll: bool, before: &Snapshot) -> Result<Self> {
        let form = if of_roll { "--roll [WHO:]ROLL=FACE,FACE" } else { "--answer [WHO:]QUESTION=CHOICE" };
        let list = |values: &str| VecDeque::from_iter(values.split(',').map(|value| value.trim().to_owned()));
        let Some((whose, values)) = text.rsplit_once('=') else {
            return match of_roll && list(text).iter().all(|value| read_roll(value).is_some()) {
                true => Ok(Self { who: None, name: None, of_roll, values: list(text) }),
                false => Err(Error::BadInput(format!("`{text}` has no `=`: write {form}"))),
            };
        };
        let (who, name) = match whose.rsplit_once(':') {
            Some((who, name)) => (Some(before.number_of(who)?), name),
            None => (None, whose),
        };
        let name = name.trim().to_lowercase();
        let values = list(values);
        if name.is_empty() || values.iter().any(String::is_empty) {
            return Err(Error::BadInput(format!("something is left out of `{text}`: write {form}")));
        }
        let rolls = &before.rules.outline.rolls;
        if of_roll && !rolls.contains(&name) {
            return Err(Error::BadInput(format!(
                "these rules have no roll called `{name}`: {}",
                suggest(&name, rolls)
            )));
        }
        match values.iter().find(|value| of_roll && read_roll(value).is_none()) {
            Some(value) => Err(no_roll(value)),
            None => Ok(Self { who, name: Some(name), of_roll, values }),
        }
    }
}

/// Reads a typed reply to a question: faces (`5`, `12,3`), `total:17`, `pass`, `fail`, or a choice's name.
pub fn read_answer(question: &Question, text: &str) -> Result<Answer> {
    let text = text.trim();
    let answer = match &question.asks {
        Asks::Roll(_) => read_roll(text).ok_or_else(|| no_roll(text))?,
        Asks::Choice { choices, .. } => {
            let meant = choices.iter().find(|choice| choice.name.to_lowercase() == text.to_lowercase());
            Answer::Choice(meant.map_or(text, |choice| &choice.name).to_owned())
        }
    };
    question.check(&answer).map_err(Error::BadInput)?;
    Ok(answer)
}

fn read_roll(text: &str) -> Option<Answer> {
    let text = text.to_lowercase();
    if let Some(total) = text.strip_prefix("total") {
        return total
            .trim_start_matches([':', ' '])
            .parse()
            .ok()
            .filter(|total| (-1_000_000..=1_000_000).contains(total))
            .map(Answer::Total);
    }
    let face = |word: &str| word.parse().ok().filter(|face| (1..=1_000_000).contains(face));
    match text.as_str() {
        "pass" => Some(Answer::Pass),
        "fail" => Some(Answer::Fail),
        _ => {
            let faces: Option<Vec<_>> = text.split([',', ' ']).filter(|word| !word.is_empty()).map(face).collect();
            faces.filter(|faces| !faces.is_empty()).map(Answer::Faces)
        }
    }
}

fn no_roll(text: &str) -> Error {
    Error::BadInput(format!("`{text}` is not a roll: give a die's face, `total:17`, or for a check `pass` or `fail`"))
}

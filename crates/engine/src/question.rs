//! The one interface for rolls and choices.

use bivouac_rules::Choice;
pub use bivouac_rules::Keep;
use serde::{Deserialize, Serialize};

/// Supplies answers. With none to give, the command stops with the question and changes nothing;
/// the caller runs it again with one answer more.
pub trait Answers {
    fn answer(&mut self, question: &Question) -> Option<Answer>;
}

impl<F: FnMut(&Question) -> Option<Answer>> Answers for F {
    fn answer(&mut self, question: &Question) -> Option<Answer> {
        self(question)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// Whose it is: a character's number, or [`crate::PARTY`].
    pub who: u32,
    /// The character's name, or empty.
    pub who_name: String,
    /// The roll's or the choice's name, such as `hit-die`.
    pub name: String,
    /// "Constitution save, DC 4"
    pub prompt: String,
    /// What is at stake, and what applies.
    pub details: Vec<String>,
    /// It is the GM who answers, even if it is about a character.
    pub for_gm: bool,
    /// Players may not see it.
    pub secret: bool,
    pub asks: Asks,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Asks {
    Roll(Roll),
    /// Answered with the name of one of `choices`. Yes-or-no questions have `yes` and `no`.
    Choice {
        choices: Vec<Choice>,
        /// What is taken with nobody to ask. It never spends anything.
        default: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Roll {
    /// How many faces it takes: two with advantage.
    pub count: u32,
    pub sides: u32,
    pub keep: Keep,
    pub plus: i64,
    /// Present on a check, which may also be answered with pass or fail.
    pub dc: Option<i64>,
    /// The table rolls real dice, so this is not to be rolled for a player unasked.
    pub real: bool,
}

impl Roll {
    /// What the faces that count come to.
    #[inline]
    pub fn natural(&self, faces: impl Iterator<Item = u32>) -> i64 {
        let faces = faces.map(i64::from);
        match self.keep {
            Keep::Sum => faces.sum(),
            Keep::Highest => faces.max().unwrap_or_default(),
            Keep::Lowest => faces.min().unwrap_or_default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Faces(Vec<u32>),
    /// With every bonus counted in.
    Total(i64),
    Pass,
    Fail,
    Choice(String),
}

impl Question {
    /// The answer with nobody to ask: a choice's default, or for each die what `face` makes of its sides.
    pub fn unaided(&self, mut face: impl FnMut(u32) -> u32) -> Answer {
        match &self.asks {
            Asks::Roll(roll) => Answer::Faces((0..roll.count).map(|_| face(roll.sides)).collect()),
            Asks::Choice { default, .. } => Answer::Choice(default.clone()),
        }
    }

    /// Says what is wrong with an answer to this question, if anything is.
    pub fn check(&self, answer: &Answer) -> Result<(), String> {
        let name = &self.name;
        match (&self.asks, answer) {
            (Asks::Roll(roll), Answer::Faces(faces)) => {
                let Roll { count, sides, .. } = *roll;
                if let Some(face) = faces.iter().find(|face| !(1..=sides).contains(face)) {
                    Err(format!("`{name}` is rolled on a d{sides}, which has no {face}: give a face from 1 to {sides}"))
                } else if faces.len() != count as usize {
                    Err(format!("`{name}` takes {count}d{sides} here: give {count} faces, not {}", faces.len()))
                } else {
                    Ok(())
                }
            }
            (Asks::Roll(_), Answer::Total(total)) if total.unsigned_abs() <= 1_000_000 => Ok(()),
            (Asks::Roll(Roll { dc: Some(_), .. }), Answer::Pass | Answer::Fail) => Ok(()),
            (Asks::Roll(_), _) => Err(format!("`{name}` is a roll: give its faces, or a total up to 1,000,000")),
            (Asks::Choice { choices, .. }, answer) => {
                let picked = if let Answer::Choice(picked) = answer { picked } else { "" };
                let names = || choices.iter().map(|choice| &choice.name);
                match names().any(|name| name == picked) {
                    true => Ok(()),
                    false => Err(format!("that is no answer to `{name}`: {}", bivouac_rules::suggest(picked, names()))),
                }
            }
        }
    }
}

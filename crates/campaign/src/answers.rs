//! Where each roll and choice comes from. This is the only place that decides it.

use std::collections::{BTreeMap, VecDeque};

use bivouac_dice::Generator;
use bivouac_engine::{Answer, Answers, Asks, Question, Roll, State};

use crate::{Error, Given, Known, Request, Result, Snapshot};

/// The sources of one entry's answers, in the order in which they are tried.
pub(crate) struct Policy {
    pub known: Known,
    /// What the entry was answered before an amendment.
    recorded: Queues,
    given: Queues,
    missing: Missing,
    dice: Dice,
    /// Every answer so far.
    pub used: Vec<Given>,
    /// The choices that took their default because nobody was there to ask, once for each character and name.
    pub unasked: Vec<Question>,
    /// Why the last question got no answer, unless it is to be asked.
    pub failure: Option<Error>,
}

/// What becomes of a real roll, or a choice, that nothing answers.
#[derive(Clone, Copy, PartialEq)]
enum Missing {
    /// The command stops with a question.
    Ask,
    /// A player's roll is refused, with the flag that would give it. The rest is generated.
    Refuse,
    /// The same for an entry that is played again, and so is a recorded face that the die no longer has.
    /// `--force` overrules it.
    Unforced,
    Generate,
}

/// Within an entry, each character's rolls of each name are a stream of their own. Players answer side by side,
/// and one's extra die must not change a die that another has been shown.
struct Dice {
    seed: u64,
    streams: BTreeMap<u64, Generator>,
}

impl Dice {
    fn of(mut entry: Generator) -> Self {
        let seed = u64::from(entry.face(u32::MAX)) << 32 | u64::from(entry.face(u32::MAX));
        Self { seed, streams: BTreeMap::new() }
    }

    fn face(&mut self, question: &Question, sides: u32) -> u32 {
        // Not the standard hasher, which may change between releases.
        let name = question.name.bytes().fold(0_u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
        let stream = u64::from(question.who) << 32 | u64::from(name);
        self.streams.entry(stream).or_insert_with(|| Generator::new(self.seed, stream)).face(sides)
    }
}

/// Whose spare faces are those that were typed without a name. No character can be called so.
const ANYONE: &str = ":";

#[derive(Default)]
struct Queues(BTreeMap<(String, String), VecDeque<Option<Answer>>>);

impl Queues {
    fn of(answers: &[Given]) -> Self {
        let mut queues = Self::default();
        for Given { who, name, answer } in answers {
            queues.0.entry((who.to_lowercase(), name.clone())).or_default().push_back(answer.clone());
        }
        queues
    }

    fn next(&mut self, question: &Question) -> Option<Option<Answer>> {
        let mut whose = [question.who_name.to_lowercase(), ANYONE.to_owned()].into_iter();
        whose.find_map(|who| self.0.get_mut(&(who, question.name.clone()))?.pop_front())
    }
}

impl Policy {
    /// For a command as it is given. `recorded` holds the answers of the entry that it replaces.
    pub fn live(request: &Request, before: &Snapshot, recorded: &[Given], generator: Generator) -> Result<Self> {
        let known = Known::of(request, before)?;
        let missing = match (request.unaided, request.ask) {
            (true, _) => Missing::Generate,
            (false, true) => Missing::Ask,
            (false, false) => Missing::Refuse,
        };
        Ok(Self { known, given: Queues::of(&request.given), missing, ..Self::replay(recorded, generator, true) })
    }

    /// For an entry that is played again, with nobody to ask. Unless `forced`, no player's die is rolled anew.
    pub fn replay(recorded: &[Given], generator: Generator, forced: bool) -> Self {
        Self {
            known: Known::default(),
            recorded: Queues::of(recorded),
            given: Queues::default(),
            missing: if forced { Missing::Generate } else { Missing::Unforced },
            dice: Dice::of(generator),
            used: Vec::new(),
            unasked: Vec::new(),
            failure: None,
        }
    }

    /// The dice that were typed or recorded but not needed. An amendment may yet call for them.
    pub fn spare(&self, state: &State) -> Vec<Given> {
        let whose = |who: Option<u32>| who.map_or(ANYONE, |who| state.name(who).unwrap_or_default());
        let typed = self.known.rolls().map(|(who, name, answer)| (whose(who), name, answer));
        let recorded = self
            .recorded
            .0
            .iter()
            .flat_map(|((who, name), left)| left.iter().map(move |answer| (&**who, name, answer.clone())));
        let rolls = typed.chain(recorded).filter(|(.., answer)| !matches!(answer, None | Some(Answer::Choice(_))));
        rolls.map(|(who, name, answer)| Given { who: who.to_owned(), name: name.clone(), answer }).collect()
    }

    fn decide(&mut self, question: &Question) -> Result<Option<Answer>> {
        // Taken even if something typed wins, so that the later ones keep their places.
        let recorded = self.recorded.next(question).flatten();
        if let Some(answer) = self.typed(question)? {
            return Ok(Some(answer));
        }
        if let (Asks::Roll(roll), Some(Answer::Faces(faces))) = (&question.asks, &recorded)
            && self.missing == Missing::Unforced
            && !question.for_gm
        {
            if faces.iter().any(|face| *face > roll.sides) {
                return question.check(&Answer::Faces(faces.clone())).map(|()| None).map_err(Error::BadInput);
            } else if roll.real && faces.len() < roll.count as usize {
                return Err(unrolled(question, roll));
            }
        }
        if let Some(answer) = recorded.and_then(|answer| self.refit(question, answer)) {
            return Ok(Some(answer));
        }
        if !matches!(question.asks, Asks::Roll(Roll { real: false, .. })) {
            match self.given.next(question) {
                Some(Some(answer)) => return Ok(Some(answer)),
                Some(None) => return Ok(Some(self.unaided(question))),
                None if self.missing == Missing::Ask => return Ok(None),
                None => {}
            }
        }
        match &question.asks {
            Asks::Roll(roll)
                if roll.real && !question.for_gm && matches!(self.missing, Missing::Refuse | Missing::Unforced) =>
            {
                Err(unrolled(question, roll))
            }
            Asks::Choice { .. } if self.missing == Missing::Refuse => {
                if !self.unasked.iter().any(|known| known.who == question.who && known.name == question.name) {
                    self.unasked.push(question.clone());
                }
                Ok(Some(self.unaided(question)))
            }
            _ => Ok(Some(self.unaided(question))),
        }
    }

    fn typed(&mut self, question: &Question) -> Result<Option<Answer>> {
        let mut answer = self.known.take(question)?;
        if let (Asks::Roll(roll), Some(Answer::Faces(faces))) = (&question.asks, &mut answer) {
            while faces.len() < roll.count as usize {
                match roll.real {
                    true => return Err(unrolled(question, roll)),
                    false => faces.push(self.dice.face(question, roll.sides)),
                }
            }
        }
        Ok(answer)
    }

    /// Keeps what can be kept of an old answer, though the question may now take more dice, or smaller ones.
    fn refit(&mut self, question: &Question, answer: Answer) -> Option<Answer> {
        let answer = match (&question.asks, answer) {
            (Asks::Roll(roll), Answer::Faces(mut faces)) => {
                faces.retain(|face| *face <= roll.sides);
                faces.resize_with(roll.count as usize, || self.dice.face(question, roll.sides));
                Answer::Faces(faces)
            }
            (_, answer) => answer,
        };
        question.check(&answer).is_ok().then_some(answer)
    }

    fn unaided(&mut self, question: &Question) -> Answer {
        question.unaided(|sides| self.dice.face(question, sides))
    }
}

impl Answers for Policy {
    fn answer(&mut self, question: &Question) -> Option<Answer> {
        let checked = |answer: Option<Answer>| match &answer {
            Some(found) => question.check(found).map(|()| answer.clone()).map_err(Error::BadInput),
            None => Ok(None),
        };
        let decided = self.decide(question).and_then(checked).map_err(|error| match self.missing {
            Missing::Unforced => {
                let reason = format!(
                    "its dice do not answer {}'s roll `{}`, which --force rolls anew",
                    question.who_name, question.name
                );
                Error::Refused { reason, rule: None, forceable: true }
            }
            _ => error,
        });
        let answer = decided.map_err(|error| self.failure = Some(error)).ok()??;
        self.used.push(Given::to(question, Some(answer.clone())));
        Some(answer)
    }
}

fn unrolled(question: &Question, roll: &Roll) -> Error {
    let Question { who_name, name, prompt, .. } = question;
    let (who, whose) = match who_name.is_empty() {
        true => ("Somebody", String::new()),
        false => (who_name.as_str(), format!("{who_name}:")),
    };
    let faces = if roll.count == 2 {
        "FACE,FACE"
    } else if roll.count > 2 {
        "FACE,FACE,..."
    } else {
        "FACE"
    };
    let flag = crate::words::join(&[format!("{whose}{name}={faces}")]);
    Error::refusal(format!(
        "{who} has a real roll to make ({prompt}; {}d{}): add --roll {flag} after any that you gave, \
         or run the command on a terminal to be asked",
        roll.count, roll.sides
    ))
}

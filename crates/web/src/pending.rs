//! A command that waits for rolls and choices.
//!
//! The engine asks one question at a time. So that five players need not take turns, a dry run looks past the
//! present question for the others' next ones. An answer given early is used only if the real run then asks
//! exactly the same question.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use bivouac_campaign::{Campaign, Error, Given, Receipt, Request, Result, Snapshot};
use bivouac_engine::{Answer, Note, Question, Record};
use serde::{Deserialize, Serialize};

use crate::sight::Viewer;

/// Each round plays the command again.
const MOST_ROUNDS: usize = 400;
const MOST_LOOKED_PAST: usize = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pending {
    pub id: String,
    pub starter: Viewer,
    pub request: Request,
    /// What can be answered now. The first is what the command has stopped at.
    pub open: Vec<Open>,
    /// Why it cannot go on until the GM says so.
    pub held: Option<String>,
    early: Vec<(Question, Option<Answer>)>,
    /// How many replies each character has made, which tells a question from its twin.
    replies: BTreeMap<u32, u32>,
    /// The clock and the asked character when the present question came up.
    premise: (i64, Option<Record>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Open {
    /// Good for one answer.
    pub id: String,
    pub question: Question,
    /// What led up to it, for the same character.
    pub so_far: Vec<Note>,
}

impl Pending {
    pub fn new(id: String, starter: Viewer, mut request: Request) -> Self {
        // With a key, a crash between the commit and forgetting this record cannot play it twice.
        request.key.get_or_insert_with(|| id.clone());
        let (open, early, replies) = Default::default();
        Self { id, starter, request, open, held: None, early, replies, premise: (0, None) }
    }

    /// `None` is "roll for me", or a choice's default.
    pub fn reply(&mut self, question: Question, answer: Option<Answer>) {
        *self.replies.entry(question.who).or_default() += 1;
        self.early.push((question, answer));
    }

    /// Plays as far as the answers go. With `unasked`, dice are rolled and defaults taken for the rest.
    pub fn advance(&mut self, campaign: &mut Campaign, now: &Snapshot, unasked: bool) -> Result<Option<Receipt>> {
        self.request.revision = Some(now.revision);
        self.held = None;
        for _ in 0..MOST_ROUNDS {
            // An answer that was given early has to meet its question first.
            let request = Request { unaided: unasked && self.early.is_empty(), ..self.request.clone() };
            let (question, so_far) = match campaign.write(&request) {
                Err(Error::Question { question, so_far }) => (*question, so_far),
                done => return done.map(Some),
            };
            match take(&mut self.early, &question).or(unasked.then_some(None)) {
                Some(answer) => self.request.given.push(Given::to(&question, answer)),
                None => {
                    // Whatever else this character said early was about a night that went otherwise.
                    self.early.retain(|(asked, _)| asked.who != question.who);
                    self.premise = premise(now, &question);
                    self.look_ahead(campaign, question, so_far);
                    return Ok(None);
                }
            }
        }
        Err(Error::refusal("this takes too many real dice and choices: do it in shorter steps"))
    }

    fn look_ahead(&mut self, campaign: &mut Campaign, mut question: Question, mut so_far: Vec<Note>) {
        let mut trial = self.trial();
        let mut early = self.early.clone();
        self.open.clear();
        for _ in 0..MOST_LOOKED_PAST {
            // The GM's answer may change everything after it, and what comes after may give it away.
            let the_gms = question.for_gm || question.secret;
            let listed = self.open.iter().any(|open| open.question.who == question.who);
            let answer = if listed { None } else { take(&mut early, &question) };
            trial.given.push(Given::to(&question, answer.clone().flatten()));
            if self.open.is_empty() || !(the_gms || listed || answer.is_some()) {
                so_far.retain(|note| note.who == question.who);
                self.open.push(Open { id: self.id_of(&question), question, so_far });
            }
            match campaign.write(&trial) {
                Err(Error::Question { question: next, so_far: notes }) if !the_gms => {
                    (question, so_far) = (*next, notes)
                }
                _ => return,
            }
        }
    }

    /// Follows another write. Returns whether the command is still to be played.
    pub fn follow(&mut self, campaign: &mut Campaign, now: &Snapshot) -> bool {
        if self.held.is_some() || self.request.revision == Some(now.revision) {
            return true;
        }
        self.request.revision = Some(now.revision);
        match campaign.write(&self.trial()) {
            Ok(receipt) if receipt.repeated => return false,
            Err(Error::Question { question, so_far })
                if self.open.first().is_some_and(|open| open.question == *question)
                    && self.premise == premise(now, &question) =>
            {
                self.look_ahead(campaign, *question, so_far);
            }
            _ => self.hold("The campaign changed while this was waiting. The answers so far are kept.".to_owned()),
        }
        true
    }

    pub fn hold(&mut self, why: String) {
        self.held = Some(why);
        self.open.clear();
    }

    fn trial(&self) -> Request {
        Request { dry_run: true, other_dice: false, ..self.request.clone() }
    }

    fn id_of(&self, question: &Question) -> String {
        let mut hasher = DefaultHasher::new();
        (&self.id, question.who, self.replies.get(&question.who), format!("{question:?}")).hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }
}

fn premise(now: &Snapshot, question: &Question) -> (i64, Option<Record>) {
    (now.state.now(), now.state.record(question.who).cloned())
}

fn take(early: &mut Vec<(Question, Option<Answer>)>, question: &Question) -> Option<Option<Answer>> {
    let at = early.iter().position(|(asked, _)| asked == question)?;
    Some(early.remove(at).1)
}

/// What a command would do, with example dice and each choice's default. Nothing is saved.
pub fn rehearse(campaign: &mut Campaign, request: Request) -> Result<Receipt> {
    campaign.write(&Request { dry_run: true, other_dice: true, unaided: true, key: None, ..request })
}

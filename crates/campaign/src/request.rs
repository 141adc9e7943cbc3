//! What is asked of a campaign, and what it answers.

use std::collections::BTreeSet;

use bivouac_engine::{Answer, Call, Note, Question};
use bivouac_rulebook::Rulebook;
use bivouac_rules::Setup;
use serde::{Deserialize, Serialize};

use crate::{Entry, Snapshot};

/// What a new campaign starts from.
#[derive(Clone, Debug)]
pub struct Start {
    pub setup: Setup,
    /// The campaign keeps a copy of all of it.
    pub rulebook: Rulebook,
    /// Drawn from the system's randomness if absent.
    pub seed: Option<u64>,
}

impl Start {
    /// A campaign under the built-in rules.
    pub fn of(setup: Setup) -> Self {
        Self { setup, rulebook: Rulebook::built_in(), seed: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    /// Entry 1. Only [`crate::Campaign::create`] writes it.
    New,
    /// Declared actions, played in order as one entry. Usually there is one.
    Act(Vec<Call>),
    Rules(RulesChange),
    Undo,
    Redo,
    /// Replaces an entry with an `Act` or a `Rules`, and plays the later ones again.
    Amend {
        number: i64,
        command: Box<Command>,
    },
    Strike {
        number: i64,
    },
}

/// A change of rules in a running campaign.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RulesChange {
    /// Module ids.
    pub with: Vec<String>,
    pub without: Vec<String>,
    /// Options and their values.
    pub set: Vec<(String, String)>,
    /// Options that go back to their default, or for one character to the table's value.
    pub unset: Vec<String>,
    /// The name of the one character whom `set` and `unset` concern.
    pub only_for: Option<String>,
    /// Another rule set to play from now on.
    pub rules: Option<String>,
    /// Moves to the built-in rule text of this release.
    pub update: bool,
    /// The table's own files, new or changed, by id.
    pub files: std::collections::BTreeMap<String, bivouac_rules::Source>,
}

/// One write. Start from [`Request::new`] or [`crate::words::parse`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub command: Command,
    /// How the journal spells it. If empty, the words are made from `command`.
    pub words: Vec<String>,
    /// The GM overrules what can be overruled.
    pub force: bool,
    /// Nothing is saved.
    pub dry_run: bool,
    /// A dry run rolls other dice than the real run will, so that it foretells nothing.
    pub other_dice: bool,
    /// Real dice as typed: `Tom:hit-die=5,3`, `save=pass`, `save=total:17`.
    pub rolls: Vec<String>,
    /// Choices as typed: `Tom:spend-die=yes,no`.
    pub choices: Vec<String>,
    /// Somebody is there to ask: open choices and real dice end in [`crate::Error::Question`].
    /// The same request with one [`Given`] more, at the same revision, rolls the same dice up to there.
    pub ask: bool,
    /// Whatever nothing answers is generated or takes its default, real dice too, as a preview needs. It overrules `ask`.
    #[serde(default)]
    pub unaided: bool,
    /// The replies to the questions asked so far.
    pub given: Vec<Given>,
    /// The revision that the writer saw. If there is a later one, the write ends in [`crate::Error::Stale`].
    pub revision: Option<i64>,
    /// A second write with the same key changes nothing, and gets the first one's receipt.
    pub key: Option<String>,
    /// Who made it, if not the GM.
    pub by: Option<String>,
    /// See [`Entry::remarks`].
    #[serde(default)]
    pub remarks: Vec<(String, String)>,
}

impl Request {
    pub fn new(command: Command) -> Self {
        Self {
            command,
            words: Vec::new(),
            force: false,
            dry_run: false,
            other_dice: true,
            rolls: Vec::new(),
            choices: Vec::new(),
            ask: false,
            unaided: false,
            given: Vec::new(),
            revision: None,
            key: None,
            by: None,
            remarks: Vec::new(),
        }
    }

    /// One declared action.
    pub fn act(call: Call) -> Self {
        Self { force: call.force, ..Self::new(Command::Act(vec![call])) }
    }
}

/// The reply to one question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Given {
    /// The character's name, or empty.
    pub who: String,
    /// The roll's or the choice's name.
    pub name: String,
    /// `None` is "roll for me", or a choice's default. The journal always has the answer.
    pub answer: Option<Answer>,
}

impl Given {
    pub fn to(question: &Question, answer: Option<Answer>) -> Self {
        Self { who: question.who_name.clone(), name: question.name.clone(), answer }
    }
}

/// What a write did.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Receipt {
    pub did: Did,
    /// The new entry, or the one that was undone or redone.
    pub entry: Entry,
    /// What to tell the table: the entry's notes, or what an undo or a redo changed.
    pub notes: Vec<Note>,
    pub dry_run: bool,
    /// The request's key had been used, so nothing more happened.
    pub repeated: bool,
    /// The campaign afterwards. After a dry run, as it would be, under the revision that it still has.
    #[serde(skip)]
    pub after: Snapshot,
    /// The ids of the rules that came into play.
    #[serde(skip)]
    pub reached: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Did {
    Played,
    Undid,
    Redid,
}

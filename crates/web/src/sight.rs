//! What a viewer may see and do. Pages, event streams and the API are drawn from [`Seen`] and nothing else.

use std::collections::BTreeMap;

use bivouac_campaign::{Command, Entry, Error, Request, Snapshot};
use bivouac_engine::{Call, Due, Note, NoteKind, PARTY, Question, Sheet, Shown};
use bivouac_rules::{Action, Input, Key, Outline};
use serde::{Deserialize, Serialize};

use crate::declared::names_characters;
use crate::pending::Pending;
use crate::problem::{Problem, Reply};
use crate::shelf;
use crate::view::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Viewer {
    Gm,
    /// With their character's number.
    Player(u32),
}

/// Anything of a campaign that could be shown.
#[derive(Clone, Copy)]
pub enum Thing<'a> {
    Sheet(u32),
    Shown(&'a Shown),
    Key(&'a Key),
    Note(&'a Note),
    Due(&'a Due),
    Question(&'a Question),
    /// That somebody has yet to answer it.
    WaitFor(&'a Question),
    Entry(&'a Entry),
    Action(&'a Action),
    Input(&'a Input),
    /// Commands as they were typed, the usual camp, and why a command is held.
    Workings,
}

impl Viewer {
    /// The one place that decides what a player sees. What it does not name is hidden.
    pub fn sees(self, thing: Thing) -> bool {
        let Self::Player(own) = self else { return true };
        let ours = |who| who == own || who == PARTY;
        match thing {
            Thing::Sheet(who) => ours(who),
            Thing::Shown(shown) => !shown.secret,
            Thing::Key(key) => !key.secret,
            Thing::Note(note) => {
                let told = matches!(note.kind, NoteKind::Roll | NoteKind::Result | NoteKind::Warning);
                told && !note.secret && ours(note.who)
            }
            Thing::Due(due) => !due.secret && ours(due.who),
            Thing::Question(question) => !question.secret && !question.for_gm && ours(question.who),
            Thing::WaitFor(question) => !question.secret && (!question.for_gm || question.who == own),
            Thing::Entry(entry) => entry.counts(),
            Thing::Action(action) => action.player,
            Thing::Input(input) => !input.secret,
            _ => false,
        }
    }

    /// The address under which this viewer's pages of a campaign lie.
    pub fn base(self, campaign: &str) -> String {
        match self {
            Self::Gm => shelf::address(campaign),
            Self::Player(who) => format!("{}/p/{who}", shelf::address(campaign)),
        }
    }

    /// Checks that a command is the viewer's to give, and puts their name to it.
    pub fn sign(self, now: &Snapshot, request: Request) -> Reply<Request> {
        let Self::Player(own) = self else { return Ok(request) };
        let plain = !request.force && request.rolls.is_empty() && request.choices.is_empty();
        match &request.command {
            Command::Act(calls) if plain && calls.len() == 1 && is_own(own, now, &calls[0]) => Ok(Request {
                by: now.state.name(own).map(str::to_owned),
                key: request.key.as_ref().map(|key| format!("{own}:{key}")),
                ask: true,
                ..request
            }),
            _ => Err(Problem::forbidden("Players act only for their own character, and cannot do this: ask the GM.")),
        }
    }

    /// A player who has answered may have seen how the dice fall, and cannot then back out.
    pub fn may_cancel(self, pending: &Pending) -> bool {
        self == Self::Gm || (pending.starter == self && pending.request.given.is_empty())
    }

    /// A failure in words fit for this viewer.
    pub fn tell(self, error: Error) -> Problem {
        match self {
            Self::Gm => error.into(),
            Self::Player(_) => Problem::from(error).last_word(),
        }
    }

    pub fn notes(self, notes: &[Note]) -> Vec<&Note> {
        notes.iter().filter(|note| self.sees(Thing::Note(note))).collect()
    }

    /// An entry as this viewer may read it, if there is anything in it for them.
    pub fn story<'a>(self, outline: &Outline, entry: &'a Entry) -> Option<Story<'a>> {
        let notes = self.notes(&entry.notes);
        let whole = self.sees(Thing::Workings).then_some(entry);
        (self.sees(Thing::Entry(entry)) && (whole.is_some() || !notes.is_empty())).then(|| Story {
            number: entry.number,
            title: title(outline, &entry.command),
            began: entry.began,
            ended: entry.ended,
            by: entry.by.as_deref(),
            notes,
            whole,
        })
    }

    pub fn sheet(self, sheet: &Sheet) -> Option<SeenSheet<'_>> {
        self.sees(Thing::Sheet(sheet.who)).then(|| SeenSheet {
            who: sheet.who,
            name: &sheet.name,
            away: sheet.away,
            retired: sheet.retired,
            shown: sheet.shown.iter().filter(|shown| self.sees(Thing::Shown(shown))).collect(),
            viewer: self,
            whole: sheet,
        })
    }
}

/// Whether a call is a player's action that names their character first, and nobody else anywhere.
fn is_own(own: u32, now: &Snapshot, call: &Call) -> bool {
    let Some(action) = now.rules.outline.action(&call.action) else { return false };
    let is_them = |name: &str| now.state.find(name) == Ok(own);
    let first = action.inputs.first().filter(|input| names_characters(input));
    let named = first.and_then(|input| call.args.get(&input.name)).is_some_and(|names| !names.is_empty());
    let only_them = call.args.iter().all(|(name, values)| {
        action.inputs.iter().find(|input| input.name == *name && !input.secret).is_some_and(|input| {
            values.iter().all(|value| match value.split_once('=').filter(|_| input.per_character) {
                Some((who, value)) => is_them(who) && (!names_characters(input) || is_them(value)),
                None => !names_characters(input) || value.split(',').all(is_them),
            })
        })
    });
    action.player && !call.force && named && only_them
}

/// What to call a command, without any of what was typed for it.
pub fn title(outline: &Outline, command: &Command) -> String {
    match command {
        Command::New => "The campaign begins".to_owned(),
        Command::Act(calls) => {
            let name = calls.first().map_or("", |call| &call.action);
            outline.action(name).map_or(name, |action| &action.label).to_owned()
        }
        Command::Rules(_) => "The rules change".to_owned(),
        Command::Undo => "Undo".to_owned(),
        Command::Redo => "Redo".to_owned(),
        Command::Amend { number, .. } => format!("Entry {number} is amended"),
        Command::Strike { number } => format!("Entry {number} is struck"),
    }
}

pub struct Story<'a> {
    pub number: i64,
    pub title: String,
    pub began: i64,
    pub ended: i64,
    pub by: Option<&'a str>,
    pub notes: Vec<&'a Note>,
    /// For the GM only.
    pub whole: Option<&'a Entry>,
}

pub struct SeenSheet<'a> {
    pub who: u32,
    pub name: &'a str,
    pub away: bool,
    pub retired: bool,
    pub shown: Vec<&'a Shown>,
    viewer: Viewer,
    whole: &'a Sheet,
}

impl<'a> SeenSheet<'a> {
    /// Each plain key, with what `get` prints for it.
    pub fn keys(&self, outline: &'a Outline) -> impl Iterator<Item = (&'a Key, &'a str)> {
        let declared = outline.keys.iter().filter(|key| key.of_party == (self.who == PARTY) && !key.keyed);
        let declared = declared.filter(|key| self.viewer.sees(Thing::Key(key)));
        declared.filter_map(|key| Some((key, self.whole.keys.get(&key.name)?.as_str())))
    }
}

/// A command that waits for answers.
pub struct Waiting<'a> {
    pub id: &'a str,
    pub title: String,
    pub line: Option<String>,
    pub held: Option<&'a str>,
    pub may_cancel: bool,
    /// The questions that this viewer may answer: id, question, and what led up to it.
    pub questions: Vec<(&'a str, &'a Question, Vec<&'a Note>)>,
    /// The names of all who have yet to answer.
    pub awaited: Vec<&'a str>,
}

/// The campaign as one viewer may see it.
pub struct Seen<'a> {
    pub viewer: Viewer,
    pub revision: i64,
    pub now: i64,
    pub day: i64,
    pub time: &'a str,
    pub outline: &'a Outline,
    pub party: Option<SeenSheet<'a>>,
    pub characters: Vec<SeenSheet<'a>>,
    pub due: Vec<&'a Due>,
    pub waiting: Vec<Waiting<'a>>,
    pub latest: Vec<Story<'a>>,
    pub undo: Option<&'a str>,
    pub redo: Option<&'a str>,
    snapshot: &'a Snapshot,
}

impl<'a> Seen<'a> {
    pub fn new(view: &'a View, viewer: Viewer) -> Self {
        let outline = &view.snapshot.rules.outline;
        let workings = |text: &'a Option<String>| text.as_deref().filter(|_| viewer.sees(Thing::Workings));
        let waiting = view.pending.iter().map(|one| {
            let answerable = one.open.iter().filter(|open| viewer.sees(Thing::Question(&open.question)));
            let known = one.open.iter().map(|open| &open.question).filter(|asked| viewer.sees(Thing::WaitFor(asked)));
            let words = || bivouac_campaign::words::spell(outline, &one.request.command);
            Waiting {
                id: &one.id,
                title: title(outline, &one.request.command),
                line: viewer.sees(Thing::Workings).then(|| bivouac_campaign::words::join(&words())),
                held: workings(&one.held),
                may_cancel: viewer.may_cancel(one),
                questions: answerable.map(|open| (&*open.id, &open.question, viewer.notes(&open.so_far))).collect(),
                awaited: known.map(asked_of).collect(),
            }
        });
        Self {
            viewer,
            revision: view.snapshot.revision,
            now: view.snapshot.state.now(),
            day: view.status.day,
            time: &view.status.time,
            outline,
            party: viewer.sheet(&view.status.party),
            characters: view.status.characters.iter().filter_map(|sheet| viewer.sheet(sheet)).collect(),
            due: view.status.due.iter().filter(|due| viewer.sees(Thing::Due(due))).collect(),
            waiting: waiting.filter(|one| one.held.is_some() || !one.awaited.is_empty()).collect(),
            latest: view.recent.entries.iter().filter_map(|entry| viewer.story(outline, entry)).collect(),
            undo: workings(&view.recent.undo),
            redo: workings(&view.recent.redo),
            snapshot: &view.snapshot,
        }
    }

    pub fn actions(&self) -> impl Iterator<Item = &'a Action> {
        self.outline.actions.iter().filter(|action| self.viewer.sees(Thing::Action(action)))
    }

    /// Whether the rules flatly refuse an action that takes nothing from this viewer, so that its button is no use now.
    pub fn is_moot(&self, action: &Action) -> bool {
        let own = if let Viewer::Player(who) = self.viewer { Some(vec![self.name(who).to_owned()]) } else { None };
        let args: BTreeMap<_, _> = action.inputs.first().map(|first| first.name.clone()).zip(own).into_iter().collect();
        action.inputs.len() == args.len() && {
            let call = Call { action: action.name.clone(), args, force: false };
            let played =
                bivouac_engine::run(&self.snapshot.rules, &self.snapshot.state, &call, &mut |_: &Question| None);
            matches!(played.map_err(Error::from), Err(Error::Refused { forceable: false, .. }))
        }
    }

    pub fn name(&self, who: u32) -> &'a str {
        self.characters.iter().find(|sheet| sheet.who == who).map_or("The party", |sheet| sheet.name)
    }
}

/// Who is to answer a question.
pub fn asked_of(question: &Question) -> &str {
    match question.who {
        _ if question.for_gm || question.secret => "the GM",
        PARTY => "the party",
        _ => &question.who_name,
    }
}

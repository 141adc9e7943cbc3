//! Fits sheets to a campaign's rules, and makes one write of them.

use std::collections::BTreeSet;

use bivouac_campaign::{Command, Error, Request, Result, Snapshot};
use bivouac_engine::{Answer, Asks, Call, Machine, Question, SET, State, Stop};
use bivouac_rules::{Action, RuleSet};
use serde::Serialize;

use crate::text::{kebab, one_line};
use crate::{Recharge, Sheet, present};

/// Each is played against the whole party so far, so the time grows with the square of this.
pub const MOST_AT_ONCE: usize = 100;
/// The longest name that a command takes.
const NAME_CHARS: usize = 60;

/// What importing some files would do.
pub struct Import {
    /// `None` if everyone is up to date. It names the revision that it was worked out for.
    pub request: Option<Request>,
    pub arrivals: Vec<Arrival>,
}

/// What becomes of one character.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Arrival {
    pub name: String,
    /// They join the party. Otherwise they are in it already.
    pub new: bool,
    /// A newcomer's sheet, or what changes on an old one.
    pub changes: Vec<String>,
    /// What was assumed, altered or left out.
    pub notes: Vec<String>,
}

impl Arrival {
    pub fn headline(&self) -> String {
        let what = match (self.new, self.changes.is_empty()) {
            (true, _) => "joins the party",
            (false, false) => "is updated",
            (false, true) => "is up to date",
        };
        format!("{} {what}", self.name)
    }
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl Import {
    /// `files` are each a name and what [`crate::read`] gave. `called` renames the only character among them.
    pub fn plan(now: &Snapshot, files: Vec<(String, Vec<Sheet>)>, called: Option<&str>) -> Result<Self> {
        let mut words = vec!["import".to_owned()];
        words.extend(files.iter().map(|(file, _)| one_line(file)));
        words.extend(called.into_iter().flat_map(|name| ["--as".to_owned(), one_line(name)]));
        let count = files.iter().map(|(_, sheets)| sheets.len()).sum::<usize>();
        if count > MOST_AT_ONCE {
            return Err(Error::BadInput(format!(
                "these are {count} characters: import at most {MOST_AT_ONCE} at once"
            )));
        } else if called.is_some() && count != 1 {
            return Err(Error::BadInput(format!("one name cannot go to {count} characters: import them one by one")));
        }
        let mut draft = Draft { rules: &now.rules, state: now.state.clone(), calls: Vec::new() };
        let (mut arrivals, mut names) = (Vec::new(), BTreeSet::new());
        for (file, sheet) in files.into_iter().flat_map(|(file, sheets)| std::iter::repeat(file).zip(sheets)) {
            let sheet = named(sheet, called);
            let place = format!("{}, {}", one_line(&file), sheet.name);
            if !names.insert(sheet.name.to_lowercase()) {
                let remedy = "they come twice, so nobody was imported: leave one out, or import it under another name";
                return Err(Error::BadInput(remedy.into()).at(&place));
            }
            arrivals.push(draft.enter(sheet).map_err(|error| error.at(&place))?);
        }
        let remark = |arrival: &Arrival| {
            let who = draft.state.find(&arrival.name).ok().filter(|_| !arrival.new && !arrival.changes.is_empty())?;
            Some((who, format!("{}'s file differed: {}", arrival.name, arrival.changes.join("; "))))
        };
        let remarks = arrivals.iter().filter_map(remark).collect();
        let request =
            Request { words, remarks, revision: Some(now.revision), ..Request::new(Command::Act(draft.calls)) };
        Ok(Self { request: (draft.state != now.state).then_some(request), arrivals })
    }
}

fn named(mut sheet: Sheet, called: Option<&str>) -> Sheet {
    let name = called.map_or_else(|| acceptable(&sheet.name), |name| name.trim().to_owned());
    if called.is_none() && name != sheet.name {
        let note = format!("\"{}\" could not be typed in a command, so the name here is {name}.", sheet.name);
        sheet.notes.insert(0, note);
    }
    Sheet { name, ..sheet }
}

/// The nearest name that a command can take. The same name in a file always gives the same one.
pub(crate) fn acceptable(name: &str) -> String {
    let plain = one_line(&name.replace([',', '=', ':'], " "));
    let short: String = plain.trim_start_matches(['-', ' ']).chars().take(NAME_CHARS).collect();
    match short.trim_end() {
        "" => "Nameless".to_owned(),
        name if name.eq_ignore_ascii_case("party") => format!("{name} (character)"),
        name => name.to_owned(),
    }
}

/// The calls so far, and the state that they lead to.
struct Draft<'r> {
    rules: &'r RuleSet,
    state: State,
    calls: Vec<Call>,
}

/// A flag without its dashes, and one value.
type Flag = (String, String);

fn flags(sheet: &Sheet) -> Vec<Flag> {
    sheet.flags().chunks(2).map(|pair| (pair[0].trim_start_matches('-').to_owned(), pair[1].clone())).collect()
}

fn call(action: &Action, name: &str, flags: &[Flag]) -> Call {
    let mut call = Call { action: action.name.clone(), ..Call::default() };
    let who = action.inputs.first().map(|input| (input.name.clone(), name.to_owned()));
    who.into_iter().chain(flags.to_vec()).for_each(|(flag, value)| call.args.entry(flag).or_default().push(value));
    call
}

impl<'r> Draft<'r> {
    fn enter(&mut self, mut sheet: Sheet) -> Result<Arrival> {
        let before = present::find(&self.state, &sheet.name);
        let own = || before.iter().flat_map(|before| &before.pools).map(|pool| &pool.name);
        for pool in &mut sheet.pools {
            // A file's names have lost their punctuation, which one that was typed here may have.
            if let Some(name) = own().filter(|name| kebab(name) == pool.name).min_by_key(|name| **name != pool.name) {
                pool.name.clone_from(name);
            }
            // The rules know a dawn's share only as a roll.
            if let Recharge::DawnRoll(roll) = &mut pool.recharge
                && roll.parse::<u8>().is_ok()
            {
                roll.push_str("d1");
            }
        }
        let mut notes = std::mem::take(&mut sheet.notes);
        let mut left_out = self.fill_in(&sheet, before.as_ref(), &mut notes)?;
        left_out.extend(self.set_state(&sheet, &mut notes)?);
        if !left_out.is_empty() {
            notes.push(format!("Left out, as these rules have no use for it: {}.", left_out.join(", ")));
        }
        let after = present::find(&self.state, &sheet.name).unwrap_or_else(|| sheet.clone());
        let Some(before) = before else {
            return Ok(Arrival { changes: after.summary(), name: after.name, new: true, notes });
        };
        let pools = after.pools.iter().map(|pool| &pool.name).filter(|name| sheet.pool(name).is_none());
        let traits = after.traits.keys();
        let kept: BTreeSet<_> = pools.chain(traits).filter(|name| !sheet.traits.contains_key(*name)).cloned().collect();
        if !kept.is_empty() {
            let kept = Vec::from_iter(kept).join(", ");
            notes.push(format!("Kept, though not in the file: {kept}. Edit the sheet to remove any."));
        }
        Ok(Arrival { changes: before.changes_to(&after), name: after.name, new: false, notes })
    }

    fn action(&self, name: &str) -> Result<&'r Action> {
        let missing = || Error::BadInput(format!("these rules have no `{name}`, which an import needs"));
        self.rules.outline.actions.iter().find(|action| action.name == name).ok_or_else(missing)
    }

    /// Adds the character, or edits what differs. Gives the flags that the rules lack.
    fn fill_in(&mut self, sheet: &Sheet, before: Option<&Sheet>, notes: &mut Vec<String>) -> Result<Vec<String>> {
        let action = self.action(if before.is_some() { "edit" } else { "add" })?;
        let input = |(flag, _): &Flag| action.inputs.iter().find(|input| input.name == *flag && !input.positional);
        let had = before.map(flags).unwrap_or_default();
        let wanted = flags(sheet).into_iter().filter(|flag| !had.contains(flag));
        let (mut taken, lacking): (Vec<_>, Vec<_>) = wanted.partition(|flag| input(flag).is_some());
        let mut required = action.inputs.iter().filter(|input| input.required && !input.positional);
        if let Some(input) = required.find(|input| taken.iter().all(|(flag, _)| *flag != input.name)) {
            let label = &input.label;
            return Err(Error::BadInput(format!("these rules need \"{label}\", which the file lacks: fill it in")));
        }
        if let Err(Stop::BadInput(_)) = self.rehearse(&call(action, &sheet.name, &taken)) {
            // One trait or pool that the rules do not know must not keep a character out.
            let (several, single): (Vec<_>, Vec<_>) =
                taken.into_iter().partition(|flag| input(flag).is_some_and(|input| input.many));
            self.rehearse(&call(action, &sheet.name, &single))?;
            taken = single.clone();
            for flag in several {
                match self.rehearse(&call(action, &sheet.name, &[&single[..], std::slice::from_ref(&flag)].concat())) {
                    Err(Stop::BadInput(why)) => {
                        let why = why.trim_start_matches(&format!("--{}: ", flag.0));
                        notes.push(format!(
                            "Left out {} {}: {}",
                            flag.0,
                            flag.1,
                            why.split(" (it takes").next().unwrap_or(why)
                        ));
                    }
                    _ => taken.push(flag),
                }
            }
        }
        self.play(call(action, &sheet.name, &taken))?;
        let mut lacking: Vec<_> = lacking.into_iter().map(|(flag, _)| flag).collect();
        lacking.dedup();
        Ok(lacking)
    }

    /// Sets the keys that differ. Gives those that the rules lack.
    fn set_state(&mut self, sheet: &Sheet, notes: &mut Vec<String>) -> Result<Vec<String>> {
        let mut machine = Machine::quiet(self.rules, &self.state)?;
        let (mut held, mut typed, mut lacking) = (Vec::new(), Vec::new(), Vec::new());
        for (key, wanted) in sheet.state() {
            match machine.key(&sheet.name, &key) {
                Ok((code, args)) if code.set.is_some() => {
                    if machine.work_out(code.get, &args)? != wanted {
                        typed.push(("keys".to_owned(), format!("{key}={wanted}")));
                    }
                    held.push((key, wanted));
                }
                // What is left of a pool or a die goes unsaid, since the pool or the die has been named.
                _ if wanted == 0 || key.contains(':') => {}
                _ => lacking.push(key),
            }
        }
        if !typed.is_empty() {
            self.play(call(self.action(SET)?, &sheet.name, &typed))?;
        }
        machine.reload(&self.state)?;
        for (key, wanted) in held {
            let (code, args) = machine.key(&sheet.name, &key)?;
            let value = machine.work_out(code.get, &args)?;
            if value != wanted {
                notes.push(format!("The file has {key} {wanted}, but the rules hold it at {value}."));
            }
        }
        Ok(lacking)
    }

    /// The real write rolls its own dice, if entering a sheet takes any.
    fn rehearse(&self, call: &Call) -> Result<State, Stop> {
        let mut answers = |question: &Question| {
            Some(match &question.asks {
                Asks::Roll(roll) => Answer::Faces(vec![1; roll.count as usize]),
                Asks::Choice { default, .. } => Answer::Choice(default.clone()),
            })
        };
        Ok(bivouac_engine::run(self.rules, &self.state, call, &mut answers)?.state)
    }

    fn play(&mut self, call: Call) -> Result<()> {
        let state = self.rehearse(&call)?;
        if state != self.state {
            self.state = state;
            self.calls.push(call);
        }
        Ok(())
    }
}

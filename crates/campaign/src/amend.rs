//! Replacing or striking an old entry, and playing the later ones again.

use bivouac_engine::{Note, NoteKind, PARTY};

use crate::answers::Policy;
use crate::play::Play;
use crate::write::Plan;
use crate::{Command, Did, Entry, Error, Request, Result, Standing, difference, remark, words};

impl Play<'_> {
    /// Works out `entry`, which replaces entry `number` with `command`, or with nothing.
    pub fn amend(
        &mut self,
        mut entry: Entry,
        number: i64,
        command: Option<&Command>,
        request: &Request,
    ) -> Result<Plan> {
        let before = self.now.clone();
        let old = self.campaign.entry(number)?;
        check(&old, command.is_none())?;
        let history = self.campaign.standing_from(number)?;
        for past in history.iter().rev().filter(|past| past.counts()) {
            past.reverse(&mut self.now.state, &mut self.now.terms);
        }
        self.now.rules = self.campaign.rules(&self.now.terms)?;

        // New rolls get streams of their own, or they would echo the entry's first ones.
        let stream = |number: i64| number ^ (entry.number << 32);
        let blank =
            |words, command| Entry { by: old.by.clone(), ..Entry::begin(number, words, command, &self.now.state) };
        let (new, said) = match command {
            Some(command) => {
                let words = words::spell(&self.now.rules.outline, command);
                let mut new =
                    Entry { forced: request.force, amended_by: Some(entry.number), ..blank(words, command.clone()) };
                self.entry(&mut new, Policy::live(request, &self.now, &old.answers, self.generator(stream(number)))?)?;
                entry.command = Command::Amend { number, command: Box::new(new.command.clone()) };
                (new, format!("Entry {number} was `{}`", old.line()))
            }
            None => {
                let kept = blank(old.words.clone(), old.command.clone());
                let new = Entry { struck_by: Some(entry.number), answers: old.answers.clone(), ..kept };
                (new, format!("Entry {number}, `{}`, is struck", old.line()))
            }
        };
        let mut notes = vec![remark(NoteKind::Result, PARTY, &before.state, said)];
        notes.extend(new.notes.iter().cloned());
        let mut rewritten = vec![new];
        let mut replayed = 0;
        for past in history.iter().skip(1) {
            let mut again = past.clone();
            if past.counts() {
                self.replay(&mut again, stream(past.number), request.force)?;
                notes.extend(news(past, &again));
                replayed += 1;
            } else {
                // It does nothing, but the search by day needs the journal in the clock's order.
                again.ended = self.now.state.now();
                again.began = again.ended;
            }
            if again != *past {
                rewritten.push(again);
            }
        }

        let mut say = |text: &str| notes.push(remark(NoteKind::Result, PARTY, &self.now.state, text.to_owned()));
        match replayed {
            0 => {}
            1 => say("1 later entry was played again, with its own dice"),
            _ => say(&format!("{replayed} later entries were played again, with their own dice")),
        }
        entry.span(&before, &self.now);
        if entry.changes.is_empty() && entry.terms.is_none() {
            say("Everything stands as it did");
        }
        notes.extend(difference::between(&before, &self.now));
        entry.notes = notes;
        Ok(Plan { did: Did::Played, entry, rewritten })
    }

    fn replay(&mut self, entry: &mut Entry, stream: i64, force: bool) -> Result<()> {
        let second_try = (force && !entry.forced).then(|| self.now.clone());
        match self.entry(entry, Policy::replay(&entry.answers, self.generator(stream), force)) {
            Err(Error::Refused { forceable: true, .. }) if let Some(before) = second_try => {
                (self.now, entry.forced) = (before, true);
                self.replay(entry, stream, force)
            }
            Err(error @ Error::File(_)) => Err(error),
            Err(error) => Err(Error::Refused {
                reason: format!(
                    "entry {}, `{}`, would then fail ({error}): amend or strike it first",
                    entry.number,
                    entry.line()
                ),
                rule: None,
                forceable: matches!(error, Error::Refused { forceable: true, .. }),
            }),
            Ok(()) => Ok(()),
        }
    }
}

fn check(old: &Entry, striking: bool) -> Result<()> {
    let number = old.number;
    let reason = match old.command {
        Command::New => "entry 1 began the campaign, and stays: change its rules with `rules`".to_owned(),
        _ if old.standing != Standing::Played => {
            format!("entry {number} has been undone, so it counts for nothing already")
        }
        Command::Amend { number: mended, .. } | Command::Strike { number: mended } => {
            format!("entry {number} only mends entry {mended}: amend that one again")
        }
        _ if striking && old.struck_by.is_some() => format!("entry {number} is struck already"),
        _ => return Ok(()),
    };
    Err(Error::refusal(reason))
}

/// What the table should not miss of an entry's second playing.
fn news<'a>(past: &'a Entry, again: &'a Entry) -> impl Iterator<Item = Note> + 'a {
    let grave = again.notes.iter().filter(|note| matches!(note.kind, NoteKind::Warning | NoteKind::Forced));
    let new = grave.filter(|note| past.notes.iter().all(|old| old.text != note.text));
    new.map(|note| Note { text: format!("Now in entry {}: {}", again.number, note.text), ..note.clone() })
}

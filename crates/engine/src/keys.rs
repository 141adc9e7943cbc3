//! Reading, explaining and directly editing one key of a character or the party.

use bivouac_rules::program::{KeyCode, Reader, Type};
use bivouac_rules::{Key, RuleSet, literal, suggest};

use crate::{Answers, Call, Machine, NoteKind, State, Stop};

/// The one action that the engine carries out itself, since it takes any key.
pub const SET: &str = "set";

/// `who` is a name or `party`.
pub fn get(rules: &RuleSet, state: &State, who: &str, key: &str) -> Result<String, Stop> {
    let mut machine = Machine::listening(rules, state)?;
    let (code, args) = machine.key(who, key)?;
    machine.work_out(code.get, &args).map(|value| machine.memory.write(value, code.ty))
}

/// The value, and the steps by which a computed key comes to it. For a stored number, they are its bounds.
pub fn why(rules: &RuleSet, state: &State, who: &str, key: &str) -> Result<(String, Vec<String>), Stop> {
    let mut machine = Machine::listening(rules, state)?;
    let (code, args) = machine.key(who, key)?;
    machine.narration.get_or_insert_default().asking_why.push((1, Vec::new()));
    let value = machine.work_out(code.get, &args)?;
    let (_, mut reasons) = machine.narration.get_or_insert_default().asking_why.pop().unwrap_or_default();
    if reasons.is_empty() && !code.formula.is_empty() {
        reasons.push(format!("worked out as {}", code.formula));
    }
    Ok((machine.memory.write(value, code.ty), reasons))
}

impl<'r> Machine<'r> {
    /// A key's functions, and the arguments that they take.
    pub fn key(&mut self, who: &str, key: &str) -> Result<(&'r KeyCode, Vec<i64>), Stop> {
        let subject = if who.trim().eq_ignore_ascii_case("party") { 0 } else { self.memory.find(who)? };
        self.key_of(subject, key).map(|(_, code, args)| (code, args))
    }

    fn key_of(&mut self, subject: i64, typed: &str) -> Result<(&'r Key, &'r KeyCode, Vec<i64>), Stop> {
        let (name, what) = typed.split_once(':').map_or((typed, None), |(name, what)| (name, Some(what)));
        let (name, keys) = (literal::name(name), || self.rules.outline.keys.iter().zip(&self.rules.program.keys));
        let (key, code) = keys().find(|(key, _)| key.name == name && key.keyed == what.is_some()).ok_or_else(|| {
            let known = keys().filter(|(key, code)| (code.listed || key.keyed) && key.of_party == (subject == 0));
            let remedy = suggest(
                typed,
                known.map(|(key, _)| {
                    if key.keyed { format!("{}:{}", key.name, what.unwrap_or("NAME")) } else { key.name.clone() }
                }),
            );
            Stop::BadInput(format!("these rules have no key `{typed}`: {remedy}"))
        })?;
        if subject == 0 && !key.of_party {
            return Err(Stop::BadInput(format!("each character has their own `{name}`: name one in place of `party`")));
        }
        let parameter =
            code.parameter.zip(what).map(|(reader, what)| self.memory.read(what, reader, subject)).transpose()?;
        Ok((key, code, [subject].into_iter().chain(parameter).collect()))
    }

    pub(crate) fn edit(&mut self, call: &Call, answers: &mut dyn Answers) -> Result<(), Stop> {
        let typed = |input: &str| call.args.get(input).map_or(&[][..], Vec::as_slice);
        let ([who], edits @ [_, ..]) = (typed("who"), typed("keys")) else {
            return Err(Stop::BadInput(
                "`set` takes a character or `party`, and then KEY=VALUE, such as `set Tom hp=12`".to_owned(),
            ));
        };
        let subjects = if who.trim().eq_ignore_ascii_case("party") { vec![0] } else { self.memory.find_all(who)? };
        if subjects.is_empty() || edits.len() > 1_000 {
            return Err(Stop::BadInput("`set` takes at least one name, and at most 1,000 keys".to_owned()));
        }
        self.memory.set(self.memory.party(), self.rules.program.anchors.editing, 1);
        subjects.into_iter().try_for_each(|subject| self.edit_one(subject, edits, answers))
    }

    fn edit_one(&mut self, subject: i64, edits: &[String], answers: &mut dyn Answers) -> Result<(), Stop> {
        let mut made: Vec<Edit> = Vec::new();
        for text in edits {
            let mut edit = self.read_edit(subject, text)?;
            self.play(edit.set, &edit.args, answers)?;
            if let Some(earlier) = made.iter().position(|earlier| earlier.key == edit.key) {
                edit.was = made.remove(earlier).was;
            }
            edit.held = self.work_out(edit.code.get, edit.getter_args())? != edit.wanted();
            made.push(edit);
        }
        // A bound may have stood in the way only until a later edit, as in `hp=40 exhaustion=0`.
        made.iter().filter(|edit| edit.held).try_for_each(|edit| self.play(edit.set, &edit.args, answers).map(drop))?;
        for edit in made {
            let now = self.work_out(edit.code.get, edit.getter_args())?;
            let [was, wanted, new] = [edit.was, edit.wanted(), now].map(|value| self.memory.write(value, edit.code.ty));
            let held = (wanted != new).then(|| format!("the rules do not allow {wanted}"));
            let because = ["set by the GM".to_owned()].into_iter().chain(held).collect();
            self.note_change(NoteKind::Result, subject, (edit.known, &edit.key), [was, new], because)?;
        }
        Ok(())
    }

    /// `key` is the one that changed, and how to write it.
    pub(crate) fn note_change(
        &mut self,
        kind: NoteKind,
        subject: i64,
        (key, written): (&Key, &str),
        [was, new]: [String; 2],
        because: Vec<String>,
    ) -> Result<(), Stop> {
        let whose = if subject == 0 { "The party" } else { self.memory.name(subject) };
        let change = if was == new { format!("stays {new}") } else { format!("goes from {was} to {new}") };
        if let Some(note) = self.note(kind, subject, format!("{whose}'s {written} {change}"), because, None)? {
            note.secret = key.secret;
        }
        Ok(())
    }

    fn read_edit(&mut self, subject: i64, text: &str) -> Result<Edit<'r>, Stop> {
        let (key, value) = text
            .split_once('=')
            .ok_or_else(|| Stop::BadInput(format!("`{text}` sets nothing: write KEY=VALUE, KEY+=N or KEY-=N")))?;
        let (key, sign) = [('+', 1), ('-', -1)]
            .into_iter()
            .find_map(|(mark, sign)| Some((key.strip_suffix(mark)?, sign)))
            .unwrap_or((key, 0));
        let (known, code, mut args) = self.key_of(subject, key)?;
        let set = code.set.ok_or_else(|| {
            Stop::BadInput(format!(
                "`{key}` is worked out by the rules, and cannot be set: see `why` for what it rests on"
            ))
        })?;
        let (was, value) = (self.work_out(code.get, &args)?, self.memory.read(value, Reader::Of(code.ty), subject)?);
        args.push(match code.ty {
            _ if sign == 0 => value,
            Type::Number | Type::Duration => was.saturating_add(sign * value),
            _ => {
                return Err(Stop::BadInput(format!(
                    "`{key}` is not a number, so it cannot be added to: write `{key}=...`"
                )));
            }
        });
        Ok(Edit { key: key.trim().to_lowercase(), known, code, set, args, was, held: false })
    }
}

struct Edit<'r> {
    key: String,
    known: &'r Key,
    code: &'r KeyCode,
    set: u32,
    /// The getter's, and then the value that is wanted.
    args: Vec<i64>,
    was: i64,
    held: bool,
}

impl Edit<'_> {
    fn getter_args(&self) -> &[i64] {
        &self.args[..self.args.len() - 1]
    }

    fn wanted(&self) -> i64 {
        self.args[self.args.len() - 1]
    }
}

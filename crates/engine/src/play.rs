//! Plays one command to its end, putting each roll and choice to whoever answers.

use bivouac_rules::RuleSet;
use bivouac_rules::program::{AskOp, FunctionId, RollOp};

use crate::{
    Answer, Answers, Asks, Call, Change, Keep, Machine, NoteKind, Outcome, Pause, Question, Roll, State, Stop, Value,
    camp, keys,
};

/// Plays a command on a copy of the state.
pub fn run(rules: &RuleSet, state: &State, call: &Call, answers: &mut dyn Answers) -> Result<Outcome, Stop> {
    let mut machine = Machine::listening(rules, state)?;
    let mut usual = camp::stored(state);
    if call.action == keys::SET {
        machine.edit(call, answers)?;
    } else {
        let function = machine.bind(call, &mut usual)?;
        machine.play(function, &[0], answers)?;
        if machine.narration.as_ref().is_some_and(|narration| narration.notes.is_empty()) {
            machine.tell_changes(state, NoteKind::Result)?;
        }
    }
    let mut outcome = machine.conclude(state, answers)?;
    camp::store(&mut outcome.state, &usual);
    Ok(outcome)
}

/// Makes a state fit these rules. `State::default()` becomes a new campaign's; after a change of rules, new
/// stats get their starting values and old ones their new bounds.
pub fn adopt(rules: &RuleSet, state: &State, answers: &mut dyn Answers) -> Result<Outcome, Stop> {
    let mut machine = Machine::listening(rules, state)?;
    let anchors = &rules.program.anchors;
    machine.memory.set(anchors.party, anchors.editing, 1);
    machine.play(anchors.settle, &[0], answers)?;
    machine.tell_changes(state, NoteKind::Warning)?;
    machine.play(anchors.rules_changed, &[0], answers)?;
    machine.conclude(state, answers)
}

impl Machine<'_> {
    /// Runs a function to its end. `args` are its subject, or 0, and then its parameters.
    pub fn play(&mut self, function: FunctionId, args: &[i64], answers: &mut dyn Answers) -> Result<i64, Stop> {
        self.enter(function, args);
        loop {
            match self.resume()? {
                Pause::Done(result) => return Ok(result),
                Pause::Roll(op, roll) => self.roll(op, roll, answers)?,
                Pause::Ask(op) => self.ask(op, answers)?,
            }
        }
    }

    /// Notes each stat that is no longer as it was stored. A number that has fallen is noted as `of_loss`.
    fn tell_changes(&mut self, loaded: &State, of_loss: NoteKind) -> Result<(), Stop> {
        let now = self.memory.save(loaded);
        for Change { who, key, from, to } in loaded.changes_to(&now) {
            let known =
                self.rules.outline.keys.iter().zip(&self.rules.program.keys).find(|(known, _)| known.name == key);
            let (Some((known, code)), Some(from), Some(to)) = (known, from, to) else { continue };
            let fell = matches!((&from, &to), (Value::Number(from), Value::Number(to)) if to < from);
            let [from, to] = [from, to].map(|value| match (self.memory.decode(&value, code.ty), value) {
                (None, Value::Text(text)) => text,
                (decoded, _) => self.memory.write(decoded.unwrap_or_default(), code.ty),
            });
            let (kind, who) = (if fell { of_loss } else { NoteKind::Result }, self.memory.character(who.into()));
            self.note_change(kind, who.unwrap_or(0), (known, &key), [from, to], Vec::new())?;
        }
        Ok(())
    }

    fn conclude(mut self, loaded: &State, answers: &mut dyn Answers) -> Result<Outcome, Stop> {
        self.play(self.rules.program.anchors.settle, &[0], answers)?;
        let narration = self.narration.unwrap_or_default();
        let reached =
            narration.reached.iter().map(|rule| self.rules.program.rule_ids[*rule as usize].clone()).collect();
        Ok(Outcome { state: self.memory.save(loaded), notes: narration.notes, reached })
    }

    fn put_to(&mut self, question: &Question, answers: &mut dyn Answers) -> Result<Answer, Stop> {
        let Some(answer) = answers.answer(question) else {
            return Err(Stop::Question { question: Box::new(question.clone()), so_far: self.take_notes() });
        };
        question.check(&answer).map(|()| answer).map_err(Stop::BadInput)
    }

    /// Puts a roll to whoever answers. Without an answer, it is still to be made.
    pub fn roll(&mut self, op: &RollOp, roll: Roll, answers: &mut dyn Answers) -> Result<(), Stop> {
        let (program, who, row) = (&self.rules.program, self.value(op.who), self.value(op.name));
        let named = program.tables[program.anchors.rolls as usize]
            .row(row)
            .ok_or_else(|| Stop::Fault("the rules make a roll called `none`".to_owned()))?;
        let (for_gm, secret) = program.anchors.roll_flags[row as usize - 1];
        let about = Some(self.words(op.about)).filter(|about| !about.is_empty()).unwrap_or_else(|| named.label.clone());
        let stake = Some(self.words(op.stake)).filter(|stake| !stake.is_empty()).unwrap_or_else(|| named.about.clone());
        let applies = self.all_words(&op.because);
        let question = Question {
            who: self.memory.number(who),
            who_name: self.memory.name(who).to_owned(),
            name: named.name.clone(),
            prompt: roll.dc.map_or_else(|| about.clone(), |dc| format!("{about}, DC {dc}")),
            details: Some(stake).filter(|stake| !stake.is_empty()).into_iter().chain(applies.clone()).collect(),
            for_gm: for_gm || who == 0,
            secret,
            asks: Asks::Roll(roll),
        };
        let dc = roll.dc.unwrap_or_default();
        let (natural, total, how) = match self.put_to(&question, answers)? {
            Answer::Faces(faces) => {
                let natural = roll.natural(faces.iter().copied());
                (natural, natural + roll.plus, tell_faces(roll, &faces, natural))
            }
            Answer::Total(total) => (0, total, format!("a total of {total}")),
            Answer::Pass => (0, dc, String::new()),
            _ => (0, dc.saturating_sub(1), String::new()),
        };
        self.rolled(op, natural, total);
        let verdict = roll.dc.map(|dc| if total >= dc { "passed" } else { "failed" }).unwrap_or_default();
        let whose = if who == 0 { String::new() } else { format!("{}: ", question.who_name) };
        let told = [how.as_str(), verdict].into_iter().filter(|part| !part.is_empty()).map(str::to_owned);
        if let Some(note) = self.note(
            NoteKind::Roll,
            who,
            format!("{whose}{}", question.prompt),
            told.chain(applies).collect(),
            op.rule,
        )? {
            note.secret = secret;
        }
        Ok(())
    }

    /// Puts a choice to whoever answers.
    pub fn ask(&mut self, op: &AskOp, answers: &mut dyn Answers) -> Result<(), Stop> {
        let offers = self.offers().map(std::mem::take).unwrap_or_default();
        let (who, mut chosen) = (self.value(op.who), self.value(op.default));
        if let [(_, first), _, ..] = &offers[..] {
            let default =
                offers.iter().find(|(value, _)| *value == chosen).map_or(first, |(_, choice)| choice).name.clone();
            let question = Question {
                who: self.memory.number(who),
                who_name: self.memory.name(who).to_owned(),
                name: op.name.clone(),
                prompt: self.words(op.prompt),
                details: Vec::new(),
                for_gm: op.for_gm || who == 0,
                secret: op.secret,
                asks: Asks::Choice { choices: offers.iter().map(|(_, choice)| choice.clone()).collect(), default },
            };
            let answer = self.put_to(&question, answers)?;
            chosen = offers
                .iter()
                .find(|(_, choice)| matches!(&answer, Answer::Choice(name) if *name == choice.name))
                .map_or(chosen, |(value, _)| *value);
        }
        self.put(op.to, chosen);
        Ok(())
    }
}

/// "4 and 10 on 2d20 (the highest counts) +5 = 15"
fn tell_faces(roll: Roll, faces: &[u32], natural: i64) -> String {
    let shown =
        faces.iter().map(u32::to_string).collect::<Vec<_>>().join(if faces.len() == 2 { " and " } else { ", " });
    let kept = match roll.keep {
        _ if faces.len() == 1 => "",
        Keep::Sum => "",
        Keep::Highest => " (the highest counts)",
        Keep::Lowest => " (the lowest counts)",
    };
    let count = if faces.len() == 1 { String::new() } else { faces.len().to_string() };
    match (roll.plus, faces.len()) {
        (0, 1) => format!("{shown} on a d{}", roll.sides),
        (0, _) => format!("{shown} on {count}d{}{kept} = {natural}", roll.sides),
        (plus, _) => format!(
            "{shown} on {}{count}d{}{kept} {plus:+} = {}",
            if count.is_empty() { "a " } else { "" },
            roll.sides,
            natural + plus
        ),
    }
}

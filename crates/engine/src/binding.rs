//! Puts what was typed with a command, the usual camp and the defaults where the rules read them.

use bivouac_rules::program::{CHARACTER_LAYOUT, Circumstances, FunctionId, Given, InputCode, Reader, Shape, Type};
use bivouac_rules::{Input, Kind, literal, suggest};

use crate::{Call, Machine, NoteKind, Stop, Usual};

/// One value for an input, before it is read.
pub(crate) struct Entry {
    /// A character's record, or 0 for everyone.
    pub who: i64,
    pub text: String,
    pub given: Given,
}

/// What an entry comes to: plain values, or for each item the cells that its form fills.
type Cells = Vec<Vec<(u32, i64)>>;

impl Machine<'_> {
    /// Gives the action's function. An action that stores or clears the usual camp does so in `usual`.
    pub fn bind(&mut self, call: &Call, usual: &mut Vec<Usual>) -> Result<FunctionId, Stop> {
        let (actions, program) = (&self.rules.outline.actions, &self.rules.program);
        let place = actions.iter().position(|action| action.name == call.action).ok_or_else(|| {
            Stop::BadInput(format!(
                "these rules have no command `{}`: {}",
                call.action,
                suggest(&call.action, actions.iter().map(|action| &action.name))
            ))
        })?;
        let (action, code, party) = (&actions[place], &program.actions[place], self.memory.party());
        if let Some(unknown) = call.args.keys().find(|name| action.inputs.iter().all(|input| input.name != **name)) {
            let remedy = suggest(unknown, action.inputs.iter().map(|input| &input.name));
            return Err(Stop::BadInput(format!("`{}` takes no `{unknown}`: {remedy}", action.name)));
        }
        self.memory.set(party, program.anchors.forced, call.force.into());
        code.fixed.inspect(|(cell, row)| self.memory.set(party, *cell, *row));
        if code.circumstances == Circumstances::Cleared {
            usual.clear();
        }
        let mut subject = 0;
        for (place, (input, index)) in action.inputs.iter().zip(&code.inputs).enumerate() {
            let typed = call.args.get(&input.name).map_or(&[][..], Vec::as_slice);
            let (how, code) = (code.circumstances, &program.inputs[*index as usize]);
            self.bind_input(input, code, typed, how, subject, usual).map_err(|stop| match stop {
                Stop::BadInput(problem) if !input.positional => Stop::BadInput(format!("--{}: {problem}", input.name)),
                other => other,
            })?;
            if place == 0 && input.positional && input.kind == Kind::Character {
                subject = self.memory.get(party, code.cell);
            }
        }
        Ok(code.function)
    }

    fn bind_input(
        &mut self,
        input: &Input,
        code: &InputCode,
        typed: &[String],
        how: Circumstances,
        subject: i64,
        usual: &mut Vec<Usual>,
    ) -> Result<(), Stop> {
        let mut entries = self.typed_entries(input, code, typed)?;
        if entries.is_empty() && input.required {
            let about = if input.about.is_empty() { &input.label } else { &input.about };
            return Err(Stop::BadInput(format!(
                "{} is missing. {about}",
                if input.positional { &input.form } else { "this flag" }
            )));
        } else if input.idle && !entries.is_empty() {
            self.note_on(input, NoteKind::Assumed, format!("--{} has no bearing on this", input.name))?;
        }
        if input.circumstance && how == Circumstances::Stored {
            entries.iter().try_for_each(|entry| self.read_entry(input, code, entry, subject).map(drop))?;
            return self.store_usual(input, code, &entries, usual);
        }
        let kept = input.circumstance && how == Circumstances::Kept;
        if !kept {
            if input.circumstance {
                entries.extend(self.usual_entries(input, code, usual));
                self.tell_assumed(input, &entries)?;
            }
            entries.extend(input.default.clone().map(|text| Entry { who: 0, text, given: Given::Default }));
        }
        if matches!(code.shape, Shape::Characters) {
            self.put_characters(code, &entries, kept);
            return Ok(());
        }
        let read =
            entries.iter().map(|entry| self.read_entry(input, code, entry, subject)).collect::<Result<Vec<_>, _>>()?;
        let records = if code.layout == CHARACTER_LAYOUT {
            self.memory.characters().collect()
        } else {
            vec![self.memory.party()]
        };
        for record in records {
            let concerning = || entries.iter().zip(&read).filter(|(entry, _)| entry.who == 0 || entry.who == record);
            let given = concerning().map(|(entry, _)| entry.given).max();
            if given.is_some() || !kept {
                let values: Vec<_> =
                    concerning().filter(|(entry, _)| Some(entry.given) == given).flat_map(|(_, cells)| cells).collect();
                self.memory.set(record, code.given.1, given.unwrap_or(Given::Default) as i64);
                self.put_values(code, record, &values)?;
            }
        }
        Ok(())
    }

    fn typed_entries(&self, input: &Input, code: &InputCode, typed: &[String]) -> Result<Vec<Entry>, Stop> {
        if typed.len() > 1_000 {
            return Err(Stop::BadInput("this is given more than 1,000 times: give fewer".to_owned()));
        }
        let mut entries = Vec::new();
        for text in typed {
            match (&code.shape, text.split_once('=').filter(|_| input.per_character)) {
                (Shape::Characters, _) => {
                    let named = self.memory.find_all(text)?;
                    if named.is_empty() && input.positional {
                        return Err(Stop::BadInput(
                            "nobody is named: give a name, or several with commas between".to_owned(),
                        ));
                    }
                    // A flag may name someone who is away, and then means nothing for them.
                    named
                        .iter()
                        .filter(|_| input.positional && !code.away)
                        .try_for_each(|who| self.memory.present(*who).map(drop))?;
                    entries.extend([0].into_iter().chain(named).map(|who| Entry {
                        who,
                        text: String::new(),
                        given: Given::ForAll,
                    }));
                }
                (_, Some((names, text))) => {
                    entries.extend(self.memory.find_all(names)?.into_iter().map(|who| Entry {
                        who,
                        text: text.to_owned(),
                        given: Given::ForOne,
                    }));
                }
                (_, None) => entries.push(Entry { who: 0, text: text.clone(), given: Given::ForAll }),
            }
        }
        Ok(entries)
    }

    pub(crate) fn read_entry(
        &mut self,
        input: &Input,
        code: &InputCode,
        entry: &Entry,
        subject: i64,
    ) -> Result<Cells, Stop> {
        let subject = if entry.who == 0 { subject } else { entry.who };
        let within = |value: i64, ty: Type| {
            let write = |value| literal::write(value, ty, &[]);
            match ty {
                Type::Number | Type::Duration if value < code.min => {
                    Err(format!("{} is too low: the least is {}", write(value), write(code.min)))
                }
                Type::Number | Type::Duration if value > code.max => {
                    Err(format!("{} is too high: the most is {}", write(value), write(code.max)))
                }
                _ => Ok(()),
            }
            .map_err(Stop::BadInput)
        };
        match &code.shape {
            Shape::Characters => Ok(Vec::new()),
            Shape::Plain(reader) => {
                let value = self.memory.read(&entry.text, *reader, subject)?;
                match *reader {
                    Reader::Of(Type::CHARACTER) if !code.away => _ = self.memory.present(value)?,
                    Reader::Of(ty) => within(value, ty)?,
                    _ => {}
                }
                Ok(vec![vec![(code.cell, value)]])
            }
            Shape::Forms(layout, forms) => {
                let fields = &self.rules.program.layouts[*layout as usize].fields;
                let texts: Vec<&str> =
                    code.split.as_ref().map_or_else(|| vec![&*entry.text], |split| entry.text.split(split).collect());
                let item = |text: &str| {
                    let mut fitting: Vec<_> =
                        forms.iter().filter_map(|form| self.memory.read_form(text, form, subject)).collect();
                    let cells = match (fitting.iter().position(Result::is_ok), fitting.first()) {
                        (Some(fits), _) => fitting.swap_remove(fits)?,
                        (None, Some(Err(Stop::BadInput(problem)))) if forms.len() > 1 => {
                            return Err(Stop::BadInput(format!(
                                "{problem} (it takes {})",
                                input.form.replace('|', " or ")
                            )));
                        }
                        (None, Some(_)) => fitting.swap_remove(0)?,
                        (None, None) => {
                            return Err(Stop::BadInput(format!(
                                "`{text}` cannot be read: write it as {}",
                                input.form.replace('|', " or ")
                            )));
                        }
                    };
                    let typed = fields.iter().filter_map(|field| {
                        cells.iter().find(|(cell, _)| *cell == field.cell).map(|(_, value)| (*value, field.ty))
                    });
                    typed
                        .filter(|(_, ty)| *ty == Type::Number)
                        .try_for_each(|(value, ty)| within(value, ty))
                        .map(|()| cells.clone())
                };
                texts.into_iter().map(item).collect()
            }
        }
    }

    fn put_characters(&mut self, code: &InputCode, entries: &[Entry], kept: bool) {
        let given = entries.iter().map(|entry| entry.given).max();
        if given.is_some() || !kept {
            self.memory.set(self.memory.party(), code.given.1, given.unwrap_or(Given::Default) as i64);
            for who in self.memory.characters().collect::<Vec<_>>() {
                self.memory.set(
                    who,
                    code.cell,
                    entries.iter().any(|entry| entry.who == who && Some(entry.given) == given).into(),
                );
            }
        }
    }

    fn put_values(&mut self, code: &InputCode, record: i64, values: &[&Vec<(u32, i64)>]) -> Result<(), Stop> {
        let Shape::Forms(layout, _) = code.shape else {
            let combine = |so_far, next| code.combine.and_then(|math| math.apply(so_far, next)).unwrap_or(next);
            self.memory.set(
                record,
                code.cell,
                values.iter().map(|cells| cells[0].1).reduce(combine).unwrap_or_default(),
            );
            return Ok(());
        };
        self.memory.set(record, code.cell, 0);
        for cells in &values[if code.is_list { 0 } else { values.len().saturating_sub(1) }..] {
            let item = self.memory.append(record, layout)?;
            cells.iter().for_each(|(cell, value)| self.memory.set(item, *cell, *value));
        }
        Ok(())
    }
}

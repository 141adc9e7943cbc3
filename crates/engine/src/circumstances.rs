//! How a command takes circumstances from the usual camp, stores them there, and says what it assumed.

use bivouac_rules::Input;
use bivouac_rules::program::{Given, InputCode, Shape};

use crate::binding::Entry;
use crate::{Machine, NoteKind, Stop, Usual};

impl Machine<'_> {
    /// What the present rules can no longer read is passed over.
    pub(crate) fn usual_entries(&mut self, input: &Input, code: &InputCode, usual: &[Usual]) -> Vec<Entry> {
        let entry = |usual: &Usual| {
            let who = if usual.who == 0 { 0 } else { self.memory.character(usual.who.into())? };
            let given = if who == 0 || usual.text.is_empty() { Given::UsualForAll } else { Given::UsualForOne };
            Some(Entry { who, text: usual.text.clone(), given })
                .filter(|entry| self.read_entry(input, code, entry, 0).is_ok())
        };
        usual.iter().filter(|usual| usual.input == input.name).filter_map(entry).collect()
    }

    pub(crate) fn store_usual(
        &mut self,
        input: &Input,
        code: &InputCode,
        entries: &[Entry],
        usual: &mut Vec<Usual>,
    ) -> Result<(), Stop> {
        let replaced = |old: &Usual| entries.iter().any(|new| new.who == 0 || self.memory.number(new.who) == old.who);
        usual.retain(|old| old.input != input.name || !replaced(old));
        let stored = entries.iter().filter(|entry| entry.who != 0 || !matches!(code.shape, Shape::Characters));
        usual.extend(stored.map(|entry| Usual {
            input: input.name.clone(),
            who: self.memory.number(entry.who),
            text: entry.text.clone(),
        }));
        let now = self.usual_entries(input, code, usual);
        if !now.is_empty() || !entries.is_empty() {
            self.note_on(
                input,
                NoteKind::Result,
                format!("Usual {}: {}", input.label.to_lowercase(), self.tell(now.iter())),
            )?;
        }
        Ok(())
    }

    pub(crate) fn note_on(&mut self, input: &Input, kind: NoteKind, text: String) -> Result<(), Stop> {
        if let Some(note) = self.note(kind, 0, text, Vec::new(), None)? {
            note.secret = input.secret;
        }
        Ok(())
    }

    fn tell<'e>(&self, entries: impl Iterator<Item = &'e Entry>) -> String {
        let told = entries.map(|entry| match (self.memory.name(entry.who), entry.text.as_str()) {
            ("", text) | (text, "") => text.to_owned(),
            (name, text) => format!("{text} for {name}"),
        });
        Some(told.collect::<Vec<_>>().join(", ")).filter(|told| !told.is_empty()).unwrap_or_else(|| "nobody".to_owned())
    }

    pub(crate) fn tell_assumed(&mut self, input: &Input, entries: &[Entry]) -> Result<(), Stop> {
        if input.idle || entries.iter().any(|entry| entry.given == Given::ForAll) {
            return Ok(());
        }
        let usual = || entries.iter().filter(|entry| entry.given < Given::ForAll);
        let default = input
            .default
            .as_ref()
            .filter(|default| !["no", "none", "0"].contains(&default.as_str()) && usual().all(|entry| entry.who != 0));
        let assumed = [
            default.map(|default| format!("{default} (assumed)")),
            usual().next().map(|_| format!("{} (the usual camp)", self.tell(usual()))),
        ];
        for text in assumed.into_iter().flatten() {
            self.note_on(input, NoteKind::Assumed, format!("{}: {text}", input.label))?;
        }
        Ok(())
    }
}

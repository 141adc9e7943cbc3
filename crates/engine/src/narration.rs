//! The operations that put things into words: notes, reasons, refusals, offers and sheets.

use std::collections::BTreeSet;
use std::fmt::Write;

use bivouac_rules::program::{Halt, Op, Operand, Piece, ShowOp, Type, Voice};
use bivouac_rules::{Choice, literal};

use crate::{Due, Machine, Note, NoteKind, Shown, Stop, Tone};

const MAX_NOTES: usize = 100_000;
const MAX_TEXT_BYTES: usize = 100_000;

#[derive(Clone, Default)]
pub(crate) struct Narration {
    pub notes: Vec<Note>,
    pub reached: BTreeSet<u32>,
    pub offers: Vec<(i64, Choice)>,
    /// For each `why` under way, the depth of the call that it asks and the reasons so far.
    pub asking_why: Vec<(usize, Vec<String>)>,
    pub due: Vec<Due>,
    pub shown: Vec<(u32, Shown)>,
    bytes: usize,
}

impl Narration {
    pub fn asks_why_at(&self, depth: usize) -> bool {
        self.asking_why.last().is_some_and(|(asked, _)| *asked == depth)
    }
}

/// "day 2, 06:00"
pub fn moment(minutes: i64) -> String {
    literal::write(minutes, Type::Moment, &[])
}

pub(crate) fn too_much() -> Stop {
    Stop::BadInput("that is more than one journal entry can tell (100,000 lines, each of 100,000 bytes at most): take it in smaller steps".to_owned())
}

impl Machine<'_> {
    pub(crate) fn words(&self, text: Operand) -> String {
        self.memory.text(self.value(text)).to_owned()
    }

    pub(crate) fn all_words(&self, texts: &[Operand]) -> Vec<String> {
        texts.iter().map(|text| self.words(*text)).filter(|text| !text.is_empty()).collect()
    }

    fn rule_id(&self, rule: Option<u32>) -> Option<String> {
        rule.map(|rule| self.rules.program.rule_ids[rule as usize].clone())
    }

    pub(crate) fn note(
        &mut self,
        kind: NoteKind,
        who: i64,
        text: String,
        because: Vec<String>,
        rule: Option<u32>,
    ) -> Result<Option<&mut Note>, Stop> {
        let (who, at, rule) = (self.memory.number(who), self.memory.now(), self.rule_id(rule));
        let Some(narration) = self.narration.as_deref_mut().filter(|_| !text.is_empty()) else { return Ok(None) };
        narration.bytes += text.len() + because.iter().map(String::len).sum::<usize>();
        if narration.notes.len() >= MAX_NOTES || narration.bytes > MAX_NOTES * 200 {
            return Err(too_much());
        }
        narration.notes.push(Note { kind, who, at, text, because, rule, secret: false });
        Ok(narration.notes.last_mut())
    }

    /// The choices that have been listed for a question that is still to be put. Absent when nobody listens.
    pub fn offers(&mut self) -> Option<&mut Vec<(i64, Choice)>> {
        self.narration.as_deref_mut().map(|narration| &mut narration.offers)
    }

    /// What has been told since this was last called.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.narration.as_deref_mut().map_or_else(Vec::new, |narration| {
            narration.bytes = 0;
            std::mem::take(&mut narration.notes)
        })
    }

    /// Carries out an operation on words, and gives the fuel that it took.
    pub(crate) fn narrate(&mut self, op: &Op) -> Result<i64, Stop> {
        let (to, text) = match op {
            Op::Format { to, pieces } => (to, self.format(pieces)?),
            Op::Join { to, a, b } => (to, self.all_words(&[*a, *b]).join(", ")),
            Op::TakeReasons { to } => {
                let reasons = self.narration.as_deref_mut().and_then(|narration| narration.asking_why.pop());
                (to, reasons.unwrap_or_default().1.join(", "))
            }
            Op::Halt { halt, text, rule } => return self.halt(*halt, self.words(*text), *rule).map(|()| 0),
            Op::Note { voice, who, text, because, rule } => {
                let kind = match voice {
                    Voice::Say | Voice::Whisper => NoteKind::Result,
                    Voice::Warn => NoteKind::Warning,
                    Voice::Assume => NoteKind::Assumed,
                };
                if let Some(note) =
                    self.note(kind, self.value(*who), self.words(*text), self.all_words(because), *rule)?
                {
                    note.secret = *voice == Voice::Whisper;
                }
                return Ok(0);
            }
            _ => return Ok(self.collect(op)),
        };
        if text.len() > MAX_TEXT_BYTES {
            return Err(too_much());
        }
        let number = self.memory.intern(&text)?;
        self.put(*to, number);
        Ok(20 + text.len() as i64 / 4)
    }

    fn collect(&mut self, op: &Op) -> i64 {
        let Some(mut narration) = self.narration.take() else { return 0 };
        // What is kept costs fuel by its size, which bounds the memory that it can take.
        let mut kept = 0;
        let mut words = |text: &Operand| {
            let words = self.words(*text);
            kept += 200 + words.len() as i64;
            words
        };
        match op {
            Op::Reach(rule) => _ = narration.reached.insert(*rule),
            Op::AskWhy => narration.asking_why.push((self.frames.len() + 1, Vec::new())),
            Op::Reason(text) => {
                if let Some((_, reasons)) = narration.asking_why.last_mut() {
                    reasons.extend(Some(words(text)).filter(|reason| !reason.is_empty()));
                }
            }
            Op::Offer { value, name, label, about } => {
                narration
                    .offers
                    .push((self.value(*value), Choice { name: words(name), label: words(label), about: words(about) }));
            }
            Op::Due { who, at, text, secret } => {
                narration.due.push(Due {
                    at: self.value(*at),
                    who: self.memory.number(self.value(*who)),
                    text: words(text),
                    secret: *secret,
                });
            }
            Op::Show(show) => narration.shown.push((self.memory.number(self.value(show.who)), self.shown(show, words))),
            _ => {}
        }
        self.narration = Some(narration);
        kept
    }

    fn shown(&self, show: &ShowOp, mut words: impl FnMut(&Operand) -> String) -> Shown {
        // An absent character is not held to new bounds until they are back.
        let is_frozen = self.memory.is_away(self.value(show.who));
        let meter = |(much, of)| match (self.value(much), self.value(of)) {
            (much, of) if is_frozen => (much.min(of).max(0), of),
            meter => meter,
        };
        Shown {
            name: show.name.clone(),
            label: show.label.clone(),
            text: words(&show.text),
            details: show.details.iter().map(&mut words).filter(|detail| !detail.is_empty()).collect(),
            column: show.column,
            meter: show.meter.map(meter),
            chart: show.chart,
            tone: match self.value(show.tone) {
                2 => Tone::Good,
                3 => Tone::Warn,
                4 => Tone::Bad,
                _ => Tone::Plain,
            },
            secret: show.secret,
            buttons: show
                .buttons
                .iter()
                .map(|(label, command)| (label.clone(), command.iter().map(&mut words).collect()))
                .collect(),
        }
    }

    fn halt(&mut self, halt: Halt, reason: String, rule: Option<u32>) -> Result<(), Stop> {
        let forced = self.memory.get(self.memory.party(), self.rules.program.anchors.forced) != 0;
        match halt {
            Halt::Forbid if forced => {
                self.note(NoteKind::Forced, 0, "Overruled by the GM".to_owned(), vec![reason], rule).map(|_| ())
            }
            Halt::Forbid | Halt::Refuse => {
                Err(Stop::Refused { reason, rule: self.rule_id(rule), forceable: halt == Halt::Forbid })
            }
            Halt::Reject => Err(Stop::BadInput(reason)),
            Halt::Fault => Err(Stop::Fault(reason)),
        }
    }

    fn format(&self, pieces: &[Piece]) -> Result<String, Stop> {
        let mut text = String::new();
        for piece in pieces {
            _ = match *piece {
                _ if text.len() > MAX_TEXT_BYTES => return Err(too_much()),
                Piece::Words(ref words) => text.write_str(words),
                Piece::Value(row, Type::Row(table)) => text.write_str(
                    self.rules.program.tables[table as usize].row(self.value(row)).map_or("none", |row| &row.label),
                ),
                Piece::Value(item, ty @ Type::Record(_)) if ty != Type::CHARACTER => {
                    text.write_str(&self.memory.write(self.value(item), ty).replace('-', " "))
                }
                Piece::Value(value, ty) => text.write_str(&self.memory.write(self.value(value), ty)),
                Piece::Name(name) => text.write_str(&literal::name(self.memory.text(self.value(name)))),
                Piece::Signed(number) => write!(text, "{:+}", self.value(number)),
                Piece::Counted(number, ref one, ref many) => {
                    write!(text, "{} {}", self.value(number), if self.value(number) == 1 { one } else { many })
                }
            };
        }
        Ok(text)
    }
}

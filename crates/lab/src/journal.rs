//! Plays one run again on a machine that tells what happens.

use bivouac_campaign::Result;
use bivouac_dice::Generator;
use bivouac_engine::{Machine, Memory, NoteKind, Question, Stop, moment};

use crate::play::{self, Figures, Stage};
use crate::script::Errand;
use crate::trial::Trial;
use crate::{Journal, JournalDay, Line};

/// More than anyone reads.
const MAX_LINES: usize = 20_000;

struct Telling<'a, 'r> {
    errands: &'a [Errand],
    machine: Machine<'r>,
    dice: Generator,
    days: Vec<JournalDay>,
    lines: usize,
}

pub fn replay(trial: &Trial, seed: u64, run: u64) -> Result<Journal> {
    let (machine, dice) = (trial.listening.clone(), Generator::new(seed, run));
    let mut telling = Telling { errands: &trial.script.errands, machine, dice, days: Vec::new(), lines: 0 };
    let mut figures = Figures::default();
    play::run(trial, &mut telling, &mut figures)?;
    let totals = trial.tallies.iter().map(|tally| tally.row.name.clone()).zip(figures.tallies);
    let totals = totals.filter(|(_, total)| *total >= 0).collect();
    Ok(Journal { run, totals, days: telling.days })
}

impl Telling<'_, '_> {
    fn carry_out(&mut self, errand: usize, args: &[i64]) -> Result<i64, Stop> {
        let (machine, dice) = (&mut self.machine, &mut self.dice);
        let mut answers = |question: &Question| Some(question.unaided(|sides| dice.face(sides)));
        machine.refuel();
        match &self.errands[errand] {
            Errand::Function(function) => machine.play(*function, args, &mut answers),
            Errand::Command(call, usual) => {
                let function = machine.bind(call, &mut usual.clone())?;
                machine.play(function, args, &mut answers)?;
                machine.play(machine.rules.program.anchors.settle, &[0], &mut answers)
            }
        }
    }

    fn tell(&mut self, at: i64, text: String, rule: Option<String>, warning: bool) {
        self.lines += 1;
        let text = if self.lines == MAX_LINES { "The journal is cut short here".to_owned() } else { text };
        if let Some(day) = self.days.last_mut().filter(|_| self.lines <= MAX_LINES) {
            day.lines.push(Line { at: moment(at), text, rule, warning });
        }
    }
}

impl Stage for Telling<'_, '_> {
    fn act(&mut self, errand: usize, args: &[i64]) -> Result<Option<i64>, Stop> {
        let before = self.machine.clone();
        match self.carry_out(errand, args) {
            Err(Stop::Refused { reason, rule, .. }) => {
                self.machine = before;
                self.tell(self.machine.memory.now(), format!("Skipped, since {reason}"), rule, true);
                Ok(None)
            }
            result => {
                for note in self.machine.take_notes() {
                    if !matches!(note.kind, NoteKind::Roll | NoteKind::Assumed) {
                        self.tell(note.at, note.to_string(), note.rule, note.kind == NoteKind::Warning);
                    }
                }
                result.map(Some)
            }
        }
    }

    fn memory(&self) -> &Memory<'_> {
        &self.machine.memory
    }

    fn begin_day(&mut self, day: usize, name: &str) {
        if self.lines < MAX_LINES {
            self.days.push(JournalDay { day, name: name.to_owned(), lines: Vec::new() });
        }
    }
}

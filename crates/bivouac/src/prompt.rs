//! Asking for rolls and choices on a terminal.

use bivouac_campaign::{Error, Given, Result, read_answer};
use bivouac_engine::{Answer, Asks, Keep, Note, Question, Roll};
use bivouac_rules::Choice;

use crate::screen::Screen;
use crate::story;
use crate::text::{NAME, Text, WARN};

/// Asks the questions of one command.
#[derive(Default)]
pub struct Prompter {
    /// A command is played from its start for each answer, but each note is told once.
    told: Vec<Note>,
}

impl Prompter {
    pub fn ask(&mut self, question: &Question, so_far: Vec<Note>) -> Result<Given> {
        let mut screen = Screen::stderr();
        let news = self.untold(so_far);
        story::notes(&mut screen, "", &news, self.told.last().or(news.first()).map_or(0, |note| note.at));
        self.told.extend(news);
        pose(&mut screen, question);
        loop {
            screen.print(Text::styled(NAME, "  ? "));
            screen.flush()?;
            let mut line = String::new();
            let read = std::io::stdin().read_line(&mut line);
            if read.is_ok_and(|bytes| bytes == 0) || line.trim() == "quit" {
                return Err(Error::refusal("the question got no answer, so nothing has changed"));
            }
            if line.is_empty() {
                return Err(Error::BadInput("the answer could not be read as text, so nothing has changed".into()));
            }
            match understand(question, line.trim()) {
                Ok(answer) => return Ok(Given::to(question, answer)),
                Err(why) => screen.hanging("  ", Text::styled(WARN, &why.to_string())),
            }
        }
    }

    pub fn untold(&self, mut notes: Vec<Note>) -> Vec<Note> {
        for told in &self.told {
            if let Some(at) = notes.iter().position(|note| note == told) {
                notes.remove(at);
            }
        }
        notes
    }
}

fn pose(screen: &mut Screen, question: &Question) {
    let who = match (question.who_name.as_str(), question.for_gm) {
        ("", _) => "GM: ".to_owned(),
        (name, true) => format!("GM, for {name}: "),
        (name, false) => format!("{name}: "),
    };
    screen.line("");
    screen.hanging(Text::styled(NAME.bold(), &who), Text::bold(&question.prompt));
    question.details.iter().for_each(|detail| screen.hanging("  ", detail));
    let how = match &question.asks {
        Asks::Roll(roll) => how_to_roll(roll),
        Asks::Choice { choices, default } => {
            let row = |(number, choice): (usize, &Choice)| {
                let label = Some(&choice.label).filter(|label| !label.eq_ignore_ascii_case(&choice.name));
                let said: Vec<_> =
                    label.into_iter().chain([&choice.about]).filter(|text| !text.is_empty()).cloned().collect();
                let number = if numbered(choices) { format!("{number}.") } else { String::new() };
                vec![Text::dim(&number), Text::bold(&choice.name), said.join(". ").into()]
            };
            screen.table("  ", (1..).zip(choices).map(row).collect());
            format!("Enter takes `{default}`.")
        }
    };
    screen.hanging("  ", Text::dim(&how));
}

fn how_to_roll(roll: &Roll) -> String {
    let Roll { count, sides, plus, .. } = *roll;
    let keep = match roll.keep {
        _ if count == 1 => "",
        Keep::Sum => "",
        Keep::Highest => " (the highest counts)",
        Keep::Lowest => " (the lowest counts)",
    };
    let plus = if plus == 0 { String::new() } else { format!("; {plus:+} is added for you") };
    let faces = if count == 1 { "face" } else { "faces" };
    let verdict = if roll.dc.is_some() { ", `pass` or `fail`" } else { "" };
    format!("Roll {count}d{sides}{keep}{plus}. Type the {faces}, `total N`{verdict}, or Enter to roll for me.")
}

/// Choices that are numbers themselves are not given others.
fn numbered(choices: &[Choice]) -> bool {
    choices.iter().all(|choice| choice.name.parse::<i64>().is_err())
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// `None` leaves it to the generator, or to the default.
fn understand(question: &Question, line: &str) -> Result<Option<Answer>> {
    let line = line.to_lowercase();
    let meant = match &question.asks {
        _ if line.is_empty() => return Ok(None),
        Asks::Roll(_) if ["r", "roll", "roll for me"].contains(&line.as_str()) => return Ok(None),
        Asks::Roll(_) => None,
        Asks::Choice { choices, default } => {
            let begun = only(choices.iter().filter(|choice| choice.name.to_lowercase().starts_with(&line)));
            let by_number = line.parse::<usize>().ok().and_then(|number| choices.get(number.checked_sub(1)?));
            // A default spends nothing, so where there is one other choice, that is what "yes" means.
            let other = only(choices.iter().filter(|choice| choice.name != *default));
            let agreed = other.filter(|_| ["y", "yes"].contains(&line.as_str()));
            by_number.or(begun).filter(|_| numbered(choices)).or(agreed)
        }
    };
    read_answer(question, meant.map_or(&line, |choice| &choice.name)).map(Some)
}

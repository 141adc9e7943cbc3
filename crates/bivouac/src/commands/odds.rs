use std::ops::Bound;

use bivouac_campaign::{Error, Result, words};
use bivouac_dice::{Fraction, Notation, approximate};
use bivouac_odds::{Effort, Forecast, MOST_TIMES, Spread, Times, percent};
use clap::value_parser;
use serde_json::{Value, json};

use super::Run;
use crate::context::Context;
use crate::histogram;
use crate::screen::Screen;
use crate::text::{Text, WARN};

/// Give the exact odds of some dice, or of a key after any command
#[derive(clap::Args)]
#[command(override_usage = "bivouac odds DICE [OPTIONS]\n       bivouac odds --of WHO:KEY [OPTIONS] -- COMMAND")]
pub struct Odds {
    /// Such as 2d6+3, 4d6kh3 or d20adv+5
    #[arg(allow_hyphen_values = true)]
    dice: Option<String>,
    /// The rest of notation with spaces in it, or of a command that has no `--` before it
    #[arg(hide = true, allow_negative_numbers = true)]
    more: Vec<String>,
    /// What `get` would print afterwards, such as Tom:state or Ana:pool:slot-1
    #[arg(long, value_name = "WHO:KEY")]
    of: Option<String>,
    /// Only the chance of this number or more
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    at_least: Option<i64>,
    /// Only the chance of this number or less
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    at_most: Option<i64>,
    /// Play the command again and again until the rules refuse it, as with death saves
    #[arg(long, requires = "of")]
    until_refused: bool,
    /// Play the command this often, or until the rules refuse it
    #[arg(long, value_name = "N", requires = "of", conflicts_with = "until_refused")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MOST_TIMES)))]
    times: Option<u32>,
    /// For a question so large that it is sampled
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Any command of the game, with its --roll, --answer and --force. Nothing is changed
    #[arg(last = true)]
    command: Vec<String>,
}

struct Answer {
    question: String,
    spread: Spread,
    refusals: Vec<(String, Fraction)>,
    notes: Vec<String>,
}

impl Run for Odds {
    fn run(self, context: &mut Context) -> Result<()> {
        let typed = Vec::from_iter(self.dice.iter().chain(&self.more).chain(&self.command).cloned());
        let answer = match (&self.of, &typed[..]) {
            (Some(of), [_, ..]) => self.of_command(context, of, &typed)?,
            (None, [_, ..]) => {
                self.of_dice(&typed.join(" ")).map_err(|error| for_a_command(context, &typed).unwrap_or(error))?
            }
            _ => {
                let forms = "`odds 2d6+3`, or a key and a command, as in `odds --of Tom:state -- death-save Tom`";
                return Err(Error::BadInput(format!("give either dice, as in {forms}")));
            }
        };
        let chance = self.chance(&answer)?;
        // Thousands of long fractions take longer to write out than to work out.
        let json = if context.json { answer.json(chance.as_ref().map(|(_, chance)| chance)) } else { Value::Null };
        context.show(&json, |screen, _| answer.draw(screen, chance))
    }
}

/// What is lacking, if the words are a command of the game and not dice.
fn for_a_command(context: &mut Context, typed: &[String]) -> Option<Error> {
    let now = context.campaign_if_any().ok()??.snapshot().ok()?;
    let (_, rest) = words::find_action(&now.rules.outline, typed)?;
    let who = rest.iter().find(|word| now.state.find(word).is_ok()).map_or("WHO", String::as_str);
    let of = words::join(&[format!("{who}:KEY")]);
    Some(Error::BadInput(format!(
        "say what you want the odds of: `odds --of {of} -- {}`, with a KEY from `rules show keys`. \
         --until-refused plays the command to its end",
        words::join(typed)
    )))
}

impl Odds {
    fn of_dice(&self, dice: &str) -> Result<Answer> {
        let notation = Notation::parse(dice).map_err(|error| Error::BadInput(error.to_string()))?;
        let spread = notation.odds(self.seed).into();
        Ok(Answer { question: notation.to_string(), spread, refusals: Vec::new(), notes: Vec::new() })
    }

    fn of_command(&self, context: &mut Context, of: &str, command: &[String]) -> Result<Answer> {
        let no_key =
            || Error::BadInput(format!("`--of {of}` names no key: write WHO:KEY, such as Tom:hp or party:day"));
        let (who, key) = of.split_once(':').ok_or_else(no_key)?;
        let now = context.campaign()?.snapshot()?;
        let request = words::parse(&now.rules.outline, command)?;
        let (times, often) = match (self.until_refused, self.times) {
            (true, _) => (Times::UntilRefused, ", until it is refused".to_owned()),
            (_, Some(times)) => (Times::AtMost(times), format!(", up to {times} times")),
            _ => (Times::ONCE, String::new()),
        };
        let mut forecast = Forecast::of(&now, &request, times, Effort { seed: self.seed, ..Effort::PATIENT })?;
        Ok(Answer {
            question: format!("{who}'s {key} after `{}`{often}", words::join(command)),
            spread: forecast.spread(who, key)?,
            notes: forecast.notes.iter().map(ToString::to_string).collect(),
            refusals: forecast.refusals,
        })
    }

    /// The range that was asked for, in words, and its chance.
    fn chance(&self, answer: &Answer) -> Result<Option<(String, Fraction)>> {
        let range = match (self.at_least, self.at_most) {
            (None, None) => return Ok(None),
            (Some(least), None) => format!("At least {least}"),
            (None, Some(most)) => format!("At most {most}"),
            (Some(least), Some(most)) => format!("From {least} to {most}"),
        };
        let [least, most] = [self.at_least, self.at_most].map(|bound| bound.map_or(Bound::Unbounded, Bound::Included));
        let no_number = || Error::BadInput("that key is not a number: leave out --at-least and --at-most".into());
        Ok(Some((range, answer.spread.within((least, most)).ok_or_else(no_number)?)))
    }
}

impl Answer {
    fn json(&self, chance: Option<&Fraction>) -> Value {
        let with = |mut object: Value, chance: &Fraction| {
            object["probability"] = chance.to_string().into();
            self.spread.margin(chance).into_iter().for_each(|margin| object["margin"] = margin.into());
            object
        };
        let mut json = match chance {
            Some(chance) => with(json!({ "approximately": approximate(chance) }), chance),
            None => {
                let values = self.spread.outcomes().map(|(value, chance)| with(json!({ "value": value }), &chance));
                let refused = |(why, chance): &(_, _)| with(json!({ "value": "refused", "refused": why }), chance);
                json!({ "outcomes": values.chain(self.refusals.iter().map(refused)).collect::<Vec<_>>() })
            }
        };
        if let Some((mean, margin)) = chance.is_none().then(|| self.spread.mean()).flatten() {
            json["mean"] = mean.to_string().into();
            self.spread.sample.iter().for_each(|_| json["mean-margin"] = margin.into());
        }
        json["exact"] = self.spread.sample.is_none().into();
        if let Some(sample) = self.spread.sample {
            json["sample"] = json!({ "runs": sample.rolls, "seed": sample.seed.to_string(), "confidence": 0.95 });
        }
        if !self.notes.is_empty() {
            json["notes"] = json!(self.notes);
        }
        json
    }

    fn draw(&self, screen: &mut Screen, chance: Option<(String, Fraction)>) {
        screen.hanging("", Text::bold(&self.question));
        match chance {
            Some((range, chance)) => {
                let detail = histogram::detail(&self.spread, &chance, usize::MAX);
                screen.line(
                    Text::from(format!("{range}: ")) + Text::bold(&percent(&chance, 4)) + "  " + Text::dim(&detail),
                );
            }
            None => histogram::draw(screen, &self.spread),
        }
        for (why, chance) in &self.refusals {
            let detail = histogram::detail(&self.spread, chance, 40);
            screen.hanging(Text::styled(WARN, "Refused "), format!("{} ({detail}): {why}", percent(chance, 2)));
        }
        self.notes.iter().for_each(|note| screen.hanging("! ", Text::styled(WARN, note)));
        if let Some(sample) = self.spread.sample {
            let how = format!("{} runs from seed {}, with 95% margins of error", sample.rolls, sample.seed);
            screen.hanging("", Text::styled(WARN, &format!("Too large for exact odds. This is a sample: {how}.")));
        }
    }
}

//! The chances of some dice, or of what a command's dice leave open.

use std::ops::RangeInclusive;

use bivouac_campaign::{Request, Result};
use bivouac_dice::{Distribution, Fraction, Notation, Odds, Sample, approximate};
use bivouac_odds::{Effort, Forecast, Open, Times, percent};
use maud::{Markup, html};

use crate::pieces::{capitalised, grouped, prose};
use crate::view::View;

const KEYS_EACH: usize = 5;
/// More numbers than this are drawn, not listed.
const MOST_LISTED: usize = 4;
const MOST_BARS: i64 = 20;
const MOST_ROWS: i64 = 40;

/// What can be had at once of a command that has been previewed, and rolls dice.
pub fn glance(before: &View, request: &Request) -> Markup {
    let too_long = |_| {
        Some(
            html! { p.caveat { "Its odds take longer than a preview may. Type " code { "odds" } " before it in the command box." } },
        )
    };
    of_command(before, request, Times::ONCE, Effort::GLANCE).unwrap_or_else(too_long).unwrap_or_default()
}

pub fn patient(before: &View, request: &Request, times: Times) -> Result<Markup> {
    Ok(of_command(before, request, times, Effort::PATIENT)?
        .unwrap_or_else(|| html! { p { "Nothing in it is left to chance." } }))
}

fn of_command(before: &View, request: &Request, times: Times, effort: Effort) -> Result<Option<Markup>> {
    let mut forecast = Forecast::of(&before.snapshot, request, times, effort)?;
    let open = forecast.open()?;
    Ok((!open.is_empty() || !forecast.refusals.is_empty()).then(|| html! {
        section.odds aria-label="Odds" {
            (heading(forecast.sample))
            @for (why, chance) in &forecast.refusals { p { "Refused " b { (percent(chance, 0)) } " of the time: " (prose(why)) } }
            dl {
                @for (who, keys) in grouped(&open, |open| &open.who) {
                    dt { @if who == "party" { "The party" } @else { (who) } }
                    @for key in keys.iter().take(KEYS_EACH) { dd { span { (capitalised(&key.label)) } " " (change(before, key)) } }
                }
            }
        }
    }))
}

pub fn of_dice(dice: &Notation) -> Markup {
    let Odds { distribution, sample } = dice.odds(1);
    html! {
        section.odds aria-label="Odds" {
            (heading(sample))
            p { (range(&distribution)) }
            table.data {
                thead { tr { @for title in ["Total", "Chance", "Or more"] { th scope="col" { (title) } } } }
                tbody {
                    @for band in bands(&distribution, MOST_ROWS) {
                        tr {
                            th scope="row" { (band.start()) @if band.end() > band.start() { " to " (band.end()) } }
                            td { (percent(&distribution.within(band.clone()), 1)) }
                            td { (percent(&distribution.within(*band.start()..), 1)) }
                        }
                    }
                }
            }
        }
    }
}

fn heading(sample: Option<Sample>) -> Markup {
    html! {
        h4 {
            "The odds "
            small {
                @match sample {
                    None => "exact",
                    Some(sample) => { "from " (sample.rolls) " tries, each good to ±" ((sample.margin(0.5) * 100.0).ceil()) " points" }
                }
            }
        }
    }
}

/// What a key is now, and what else it may become.
fn change(before: &View, Open { who, key, spread, .. }: &Open) -> Markup {
    let mut sheets = before.status.characters.iter().rev().chain([&before.status.party]);
    let now = sheets.find(|sheet| sheet.name == *who).and_then(|sheet| sheet.keys.get(key));
    html! {
        @if let Some(now) = now { (now) " → " }
        @if let Some(numbers) = spread.numbers().filter(|numbers| numbers.weights().len() > MOST_LISTED) {
            (range(numbers))
        } @else {
            @for (at, (value, chance)) in spread.outcomes().filter(|(value, _)| Some(value) != now).enumerate() {
                @if at > 0 { " or " }
                (value) " " b { "(" (percent(&chance, 0)) ")" }
            }
        }
    }
}

/// The numbers from the lowest to the highest, in no more than `most` steps of one size.
fn bands(numbers: &Distribution, most: i64) -> impl Iterator<Item = RangeInclusive<i64>> {
    let (lowest, highest) = (numbers.lowest(), numbers.highest());
    let step = highest.saturating_sub(lowest) / most + 1;
    (lowest..=highest).step_by(step as usize).map(move |start| start..=start.saturating_add(step - 1).min(highest))
}

fn range(numbers: &Distribution) -> Markup {
    html! {
        (numbers.lowest()) " " (bars(numbers)) " " (numbers.highest()) ", "
        b { (format!("{:.1}", approximate(&numbers.mean()))) } " on average"
    }
}

fn bars(numbers: &Distribution) -> Markup {
    let shares: Vec<Fraction> = bands(numbers, MOST_BARS).map(|band| numbers.within(band)).collect();
    let tallest = shares.iter().max().map_or(1.0, approximate);
    html! {
        svg viewBox={ "0 0 " (shares.len()) " 1" } preserveAspectRatio="none" aria-hidden="true" {
            @for (at, share) in shares.iter().enumerate() {
                @let height = approximate(share) / tallest;
                rect x=(at) y=(format!("{:.2}", 1.0 - height)) width="0.8" height=(format!("{height:.2}")) {}
            }
        }
    }
}

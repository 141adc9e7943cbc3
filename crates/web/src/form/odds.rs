//! The chances of what a command's dice leave open.

use bivouac_campaign::Request;
use bivouac_dice::{Distribution, Fraction, approximate};
use bivouac_odds::{Effort, Forecast, Open, Times, percent};
use maud::{Markup, html};

use crate::pieces::{capital, grouped, prose};
use crate::view::View;

const KEYS_EACH: usize = 5;
/// More numbers than this are drawn, not listed.
const MOST_LISTED: usize = 4;

/// Nothing if the command has no odds, or if they cannot be had at once.
pub fn odds(before: &View, request: &Request) -> Option<Markup> {
    let mut forecast = Forecast::of(&before.snapshot, request, Times::ONCE, Effort::GLANCE).ok()?;
    let open = forecast.open().ok().filter(|open| !open.is_empty() || !forecast.refusals.is_empty())?;
    Some(html! {
        section.odds aria-label="Odds" {
            h4 {
                "The odds "
                small {
                    @match forecast.sample {
                        None => "exact",
                        Some(sample) => {
                            "from " (sample.rolls) " tries, each good to ±" ((sample.margin(0.5) * 100.0).ceil()) " points"
                        }
                    }
                }
            }
            @for (why, chance) in &forecast.refusals { p { "Refused " b { (percent(chance, 0)) } " of the time: " (prose(why)) } }
            dl {
                @for (who, keys) in grouped(&open, |open| &open.who) {
                    dt { @if who == "party" { "The party" } @else { (who) } }
                    @for key in keys.iter().take(KEYS_EACH) { dd { span { (capital(&key.label)) } " " (change(before, key)) } }
                }
            }
        }
    })
}

/// What a key is now, and what else it may become.
fn change(before: &View, Open { who, key, spread, .. }: &Open) -> Markup {
    let mut sheets = before.status.characters.iter().rev().chain([&before.status.party]);
    let now = sheets.find(|sheet| sheet.name == *who).and_then(|sheet| sheet.keys.get(key));
    html! {
        @if let Some(now) = now { (now) " → " }
        @if let Some(numbers) = spread.numbers().filter(|numbers| numbers.weights().len() > MOST_LISTED) {
            (numbers.lowest()) " " (bars(numbers)) " " (numbers.highest()) ", "
            b { (format!("{:.1}", approximate(&numbers.mean()))) } " on average"
        } @else {
            @for (at, (value, chance)) in spread.outcomes().filter(|(value, _)| Some(value) != now).enumerate() {
                @if at > 0 { " or " }
                (value) " " b { "(" (percent(&chance, 0)) ")" }
            }
        }
    }
}

fn bars(numbers: &Distribution) -> Markup {
    const MOST_BARS: i64 = 20;
    let step = numbers.highest().saturating_sub(numbers.lowest()) / MOST_BARS + 1;
    let starts = (numbers.lowest()..=numbers.highest()).step_by(step as usize);
    let shares: Vec<Fraction> = starts.map(|start| numbers.within(start..start.saturating_add(step))).collect();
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

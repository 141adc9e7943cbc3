//! The clock, as a sky that follows the campaign's hour.

use maud::{Markup, html};

use crate::sight::Seen;

const DAY: i64 = 24 * 60;
const SUNRISE: i64 = 6 * 60;
const SUNSET: i64 = 19 * 60;

pub fn sky(seen: &Seen) -> Markup {
    let minute = seen.now.rem_euclid(DAY);
    let phase = match minute / 60 {
        5..=6 => "dawn",
        7..=17 => "day",
        18..=19 => "dusk",
        _ => "night",
    };
    let (body, since, lasts) = match (SUNRISE..SUNSET).contains(&minute) {
        true => ("sun", minute - SUNRISE, SUNSET - SUNRISE),
        false => ("moon", (minute - SUNSET).rem_euclid(DAY), DAY - SUNSET + SUNRISE),
    };
    let along = since * 100 / lasts;
    let (x, y) = (32 + along * 44 / 100, 22 + (along - 50).pow(2) / 70);
    html! {
        div #sky class={ "sky " (phase) } data-revision=(seen.revision) {
            svg aria-hidden="true" { circle class=(body) cx={ (x) "%" } cy={ (y) "%" } r="13" {} }
            p.clock { span { "Day " (seen.day) } " " b { (seen.time) } }
        }
    }
}

//! What the command box makes of the terminal's commands that write nothing.

use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bivouac_campaign::{Error, words};
use bivouac_dice::Notation;
use bivouac_odds::Times;
use maud::html;

use super::sheet;
use crate::access::Visit;
use crate::form::{Fields, odds};
use crate::pieces::{frame, sheet_head};
use crate::problem::{Problem, Reply};
use crate::shelf::encode;
use crate::sight::Thing;
use crate::{Routes, reply};

pub fn routes() -> Routes {
    Routes::new().route("/odds", get(repeated_odds))
}

/// `None` if the words are for the write path.
pub async fn look_up(visit: &Visit, typed: &[String]) -> Reply<Option<Response>> {
    if words::find_action(&visit.table.view()?.snapshot.rules.outline, typed).is_some() {
        return Ok(None);
    }
    let page = |path| Some(reply::go_to(&format!("{}{path}", visit.base())));
    let gm = visit.viewer.sees(Thing::Workings);
    Ok(match typed.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["get" | "why", who, key] => Some(sheet::reasons(visit, who, key)?.into_response()),
        [verb @ ("get" | "why"), ..] => return Err(Problem::bad_input(format!("Write `{verb} WHO KEY`."))),
        ["status", ..] => page(""),
        ["log", ..] => page("/journal"),
        ["rules"] | ["rules", "show" | "list", ..] => page("/rules"),
        _ if !gm => None,
        ["help" | "--help", ..] => page("/actions"),
        ["backup" | "export" | "import" | "run", ..] => page("/file"),
        ["simulate" | "sweep" | "tune", ..] => page("/lab"),
        ["new" | "demo", ..] => Some(reply::go_to("/")),
        ["odds", ..] => Some(odds_of(visit, typed[1..].to_vec(), Times::ONCE).await?.into_response()),
        _ => None,
    })
}

async fn repeated_odds(visit: Visit, fields: Fields) -> Reply {
    let sheet = odds_of(&visit, words::split(fields.require("of")?)?, Times::UntilRefused).await?;
    frame::sheet(&visit, "Odds", sheet)
}

/// The odds of some dice, or of all that a command leaves open.
async fn odds_of(visit: &Visit, typed: Vec<String>, times: Times) -> Reply {
    if typed.first().is_none_or(|word| word.starts_with("--")) {
        return Err(Problem::bad_input("Here, write `odds 2d6+3`, or `odds` and then any command of the game."));
    }
    let (view, base) = (visit.table.view()?, visit.base());
    let work = move || {
        let (outline, line) = (&view.snapshot.rules.outline, words::join(&typed));
        let told = if words::find_action(outline, &typed).is_none() {
            odds::of_dice(&Notation::parse(&typed.join(" ")).map_err(|error| Error::BadInput(error.to_string()))?)
        } else {
            html! {
                (odds::patient(&view, &words::parse(outline, &typed)?, times)?)
                @if times == Times::ONCE {
                    a data-dialog href={ (base) "/odds?of=" (encode(&line)) } { "And if it is done again until the rules refuse it?" }
                }
            }
        };
        let under = html! { p { code { (line) } @if times != Times::ONCE { ", until it is refused" } } };
        Ok(html! { .sheet { (sheet_head("Odds", under)) .inputs { (told) } } })
    };
    crate::apart(work).await
}

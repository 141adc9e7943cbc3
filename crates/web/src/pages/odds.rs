//! Odds beside a preview, and on request. They are the GM's alone, since they would give away secret DCs.

use axum::routing::get;
use bivouac_campaign::{Command, Error, words};
use bivouac_dice::Notation;
use bivouac_odds::Times;
use maud::html;

use crate::access::Visit;
use crate::form::{self, Fields, odds};
use crate::pieces::{frame, sheet_head};
use crate::problem::{Problem, Reply};
use crate::shelf::encode;
use crate::{Routes, act};

pub fn routes() -> Routes {
    Routes::new().route("/odds", get(repeated).post(of_form))
}

/// What is wrong with the form is for its preview to say.
async fn of_form(visit: Visit, fields: Fields) -> Reply {
    let request = act::request(&visit, &fields).ok();
    let request = request.filter(|request| matches!(&request.command, Command::Act(calls) if calls.len() == 1));
    match request.and_then(|request| Some((visit.table.preview(visit.viewer, request.clone()).ok()?, request))) {
        Some(((before, receipt), request)) if form::rolls_dice(&receipt) => {
            crate::apart(move || Ok(odds::glance(&before, &request))).await
        }
        _ => Ok(html! {}),
    }
}

async fn repeated(visit: Visit, fields: Fields) -> Reply {
    let told = sheet(&visit, words::split(fields.require("of")?)?, Times::UntilRefused).await?;
    frame::sheet(&visit, "Odds", told)
}

/// The odds of some dice, or of all that a command leaves open.
pub async fn sheet(visit: &Visit, typed: Vec<String>, times: Times) -> Reply {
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

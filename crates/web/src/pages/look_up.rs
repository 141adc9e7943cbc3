//! What the command box makes of the terminal's commands that write nothing.

use axum::response::{IntoResponse, Response};
use bivouac_campaign::words;
use bivouac_odds::Times;

use super::{odds, sheet};
use crate::access::Visit;
use crate::problem::{Problem, Reply};
use crate::reply;
use crate::sight::Thing;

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
        ["odds", ..] => Some(odds::sheet(visit, typed[1..].to_vec(), Times::ONCE).await?.into_response()),
        _ => None,
    })
}

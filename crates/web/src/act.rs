//! The routes by which forms open, preview, write and answer.

use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use bivouac_campaign::{Did, Request, words};
use bivouac_engine::{NoteKind, PARTY};
use maud::{Markup, html};

use crate::access::Visit;
use crate::form::{self, Args, Fields};
use crate::pieces::{frame, headline};
use crate::problem::{Problem, Reply};
use crate::table::Progress;
use crate::{Routes, pages};

const NOTES_IN_TOAST: usize = 3;

pub fn routes() -> Routes {
    Routes::new()
        .route("/do", get(open))
        .route("/preview", post(preview))
        .route("/act", post(act))
        .route("/answer", post(answer))
}

async fn open(visit: Visit, fields: Fields) -> Reply {
    let view = visit.table.view()?;
    let action = fields.action(&view.snapshot.rules.outline)?;
    let form = form::action_form(&visit, action, fields.call(action, &Args::new()).args, None)?;
    frame::sheet(&visit, &action.label, form)
}

async fn preview(visit: Visit, fields: Fields) -> Reply {
    let request = request(&visit, &fields)?;
    form::foresee(&visit, request).map_err(|problem| in_its_words(&visit, &fields, problem).last_word())
}

/// Words a problem for the action's form that sent these fields, if it was one.
fn in_its_words(visit: &Visit, fields: &Fields, problem: Problem) -> Problem {
    let view = visit.table.view();
    match view.as_ref().ok().and_then(|view| fields.action(&view.snapshot.rules.outline).ok()) {
        Some(action) => problem.of_form(action),
        None => problem,
    }
}

/// Reads an action's form, or a command line.
pub fn request(visit: &Visit, fields: &Fields) -> Reply<Request> {
    let now = &visit.table.view()?.snapshot;
    let amends = fields.number("amend")?;
    let mut request = if fields.get("do").is_some() {
        let action = fields.action(&now.rules.outline)?;
        Request::act(fields.call(action, &form::usual(visit.viewer, now, action, amends)))
    } else {
        let empty = || Problem::bad_input("Type a command first, as you would in a terminal.");
        let line = fields.get("line").or(fields.get("press")).ok_or_else(empty)?;
        words::parse(&now.rules.outline, &words::split(line)?)?
    };
    let rolls = fields.filled("rolls").flat_map(|rolls| rolls.split(';')).map(str::trim);
    request.rolls.extend(rolls.filter(|roll| !roll.is_empty()).map(str::to_owned));
    Ok(form::amended(request, amends))
}

async fn act(visit: Visit, fields: Fields) -> Reply<Response> {
    if let Some(line) = fields.get("press")
        && let Some(form) = form::form_for_button(&visit, line)?
    {
        return Ok(form.into_response());
    }
    if let Some(line) = fields.get("line")
        && let Some(reply) = pages::look_up(&visit, &words::split(line)?).await?
    {
        return Ok(reply);
    }
    let request = request(&visit, &fields)?;
    let reply = match request.dry_run {
        true => {
            let mut typed = words::split(fields.require("line")?)?;
            typed.retain(|word| word != "--dry-run");
            form::line_form(&visit, "Dry run", &words::join(&typed), None)
        }
        false => write(&visit, &fields, request).map_err(|problem| in_its_words(&visit, &fields, problem)),
    };
    reply.map(IntoResponse::into_response)
}

/// Plays a request that a form has made, and words the result.
pub fn write(visit: &Visit, fields: &Fields, request: Request) -> Reply {
    let request = Request { ask: true, force: request.force || fields.get("force").is_some(), ..request };
    Ok(toast(visit, visit.table.play(visit.viewer, fields.revision()?, request)?))
}

async fn answer(visit: Visit, fields: Fields) -> Reply {
    let Visit { table, viewer, .. } = &visit;
    if let Some(id) = fields.get("pending") {
        return match fields.require("then")? {
            "cancel" => {
                table.cancel(*viewer, id).map(|()| html! { .toast { b { "Cancelled. Nothing has changed." } } })
            }
            then => Ok(toast(&visit, table.resume(*viewer, id, then == "finish")?)),
        };
    }
    let faces = fields.filled("face").collect::<Vec<_>>().join(",");
    let typed = match (fields.get("say"), fields.get("total")) {
        _ if fields.get("leave").is_some() => None,
        (Some(said), _) => Some(said.to_owned()),
        (None, Some(total)) if faces.is_empty() => Some(format!("total:{total}")),
        (None, None) if !faces.is_empty() => Some(faces),
        _ => return Err(Problem::bad_input("Type either what the die shows or your total.")),
    };
    Ok(toast(&visit, table.answer(*viewer, fields.require("question")?, typed.as_deref())?))
}

fn toast(visit: &Visit, progress: Progress) -> Markup {
    let Progress::Done(receipt) = progress else { return html! {} };
    let title = crate::sight::title(&receipt.after.rules.outline, &receipt.entry.command);
    let mut notes = visit.viewer.notes(&receipt.notes);
    // This screen may be facing the table, and a toast draws the eye.
    notes.retain(|note| !note.secret && note.kind != NoteKind::Assumed);
    notes.sort_by_key(|note| (note.kind != NoteKind::Warning, note.who == PARTY));
    html! {
        .toast {
            b { @match receipt.did { Did::Played => {}, Did::Undid => "Undone: ", Did::Redid => "Redone: " } (title) }
            @for note in notes.iter().take(NOTES_IN_TOAST) { span { (headline(note)) } }
            @if notes.len() > NOTES_IN_TOAST { small { "and " (notes.len() - NOTES_IN_TOAST) " more in the journal" } }
        }
    }
}

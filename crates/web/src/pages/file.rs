//! The campaign as a file: copies of it, and scripts to play into it.

use axum::response::Response;
use axum::routing::{get, post};
use bivouac_campaign::{Campaign, Error, Request, script, words};
use maud::html;

use super::Page;
use crate::access::Visit;
use crate::form::Fields;
use crate::pieces::{frame, refusal_slot};
use crate::problem::{Problem, Reply};
use crate::sight::Seen;
use crate::table::Progress;
use crate::{Routes, reply};

pub const PAGE: Page = Page { path: "/file", label: "File", key: "F", for_players: false, routes };

fn routes() -> Routes {
    Routes::new().route("/file", get(page)).route("/script", post(play)).route("/backup", get(backup))
}

const MOST_LINES: usize = 1000;

async fn page(visit: Visit) -> Reply {
    let view = visit.table.view()?;
    let (seen, base) = (Seen::new(&view, visit.viewer), visit.base());
    let content = html! {
        h1 { "The campaign's file" }
        .stage.book {
            section.panel {
                h2 { "Keep a copy" }
                p { "Every command is saved at once, in " code { (visit.table.path.display()) } ". "
                    "A terminal can use the same file, with " code { "--campaign" } "." }
                p { "A copy holds the whole journal, your secret rolls too, but no secret link. "
                    "Either kind can be opened again from the list of campaigns." }
                .buttons {
                    a.button href={ (base) "/backup" } download { "Download a backup" }
                    a.button href={ (base) "/download?what=campaign" } download { "Export as JSON" }
                    a.button href="/" { "All campaigns" }
                }
            }
            (super::exchange::panels(&view.status, &base))
            form.panel method="post" action={ (base) "/script" } data-reset {
                h2 { "Play a script" }
                label.field {
                    span { "One command a line, each its own journal entry. Nobody is asked anything, and it stops at the first failure." }
                    textarea name="script" rows="8" spellcheck="false" {}
                }
                (refusal_slot())
                button.primary { "Play it" }
            }
        }
    };
    Ok(frame::page(&visit, &seen, PAGE.path, PAGE.label, content))
}

async fn backup(visit: Visit) -> Reply<Response> {
    let copy = |campaign: &Campaign| {
        let failed = |cause| Error::File(format!("cannot make a copy in the temporary folder: {cause}"));
        let folder = tempfile::tempdir().map_err(failed)?;
        let copy = folder.path().join("copy");
        campaign.backup(&copy)?;
        Ok(std::fs::read(copy).map_err(failed)?)
    };
    Ok(reply::download(&visit.table.name, "bivouac", "application/vnd.sqlite3", visit.table.read_apart(copy).await?))
}

async fn play(visit: Visit, fields: Fields) -> Reply {
    let lines: Vec<_> = script::lines(fields.each("script").last().unwrap_or_default()).collect();
    if !(1..=MOST_LINES).contains(&lines.len()) {
        return Err(Problem::bad_input(format!(
            "A script here has 1 to {MOST_LINES} commands; `bivouac run` takes more."
        )));
    }
    let (count, mut revision) = (lines.len(), fields.revision()?);
    for (played, (number, typed)) in lines.into_iter().enumerate() {
        let step = || {
            let request = words::parse(&visit.table.view()?.snapshot.rules.outline, &typed?)?;
            visit.table.play(visit.viewer, revision, Request { ask: false, ..request })
        };
        let place = match played {
            0 => format!("Line {number}"),
            _ => format!("Line {number} (those before it stay played, so take them out)"),
        };
        if let Progress::Done(receipt) = step().map_err(|problem| problem.at(&place))? {
            revision = receipt.after.revision;
        }
    }
    Ok(html! { .toast { b { "Commands played: " (count) } } })
}

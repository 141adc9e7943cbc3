//! The GM's campaigns.

use std::sync::Arc;

use axum::extract::{Extension, State};
use axum::response::Response;
use axum::routing::{get, post};
use bivouac_rulebook::Rulebook;
use bivouac_rules::ModuleKind;
use maud::{Markup, html};

use super::start::fresh_name;
use crate::form::Fields;
use crate::pieces::{frame, prose, refusal_slot, sheet_head};
use crate::problem::{Reader, Reply};
use crate::reply::go_to;
use crate::shelf::{self, encode};
use crate::{App, Routes, upload};

pub fn routes() -> Routes {
    let routes = Routes::new().route("/", get(home)).route("/rename", get(tidy).post(rename));
    routes.route("/put-away", post(put_away)).route("/bring-back", post(bring_back))
}

async fn home(State(app): State<Arc<App>>) -> Markup {
    let (files, put_away) = (app.shelf.files(), app.shelf.files_put_away());
    let mut headers = Rulebook::built_in().headers();
    headers.retain(|header| header.kind == ModuleKind::RuleSet);
    let content = html! {
        @if files.is_empty() { h1 { "Make camp" } } @else {
            h1 { "Your campaigns" }
            .tiles { @for name in files.keys() { (campaign(&app, name)) } }
        }
        @if !put_away.is_empty() {
            details.fold {
                summary { "Put away (" (put_away.len()) ")" }
                @for name in put_away.keys() {
                    form.option method="post" action="/bring-back" {
                        b { (name) }
                        button name="campaign" value=(name) aria-label={ "Bring back " (name) } { "Bring back" }
                        (refusal_slot())
                    }
                }
            }
        }
        form.banner.good method="post" action="/demo" {
            p { b { "Just looking?" } small { "The demo is a party some days into a hard road. Nothing you do there matters." } }
            button.primary { "Open the demo" }
            (refusal_slot())
        }
        section.part {
            h2 { @if files.is_empty() { "Or pick the rules for a campaign" } @else { "Start another" } }
            .tiles {
                @for header in &headers {
                    a.tile href={ "/new?rules=" (encode(&header.id)) } { b { (header.name) } span { (prose(&header.about)) } }
                }
            }
        }
        details.fold {
            summary { "Open a backup or an export, or start from your own rule files" }
            form.option method="post" action="/bring" {
                label.field { span.label { "Campaign name" } input name="name" value=(fresh_name(&app)); }
                (upload::field("One backup (.bivouac) or export (.json), or rule files (.toml)", None, true))
                button { "Start" }
                (refusal_slot())
            }
        }
        p.quiet { "Campaigns are kept in " code { (app.shelf.folder.display()) } "." }
    };
    frame::outside("Campaigns", content)
}

fn campaign(app: &App, name: &str) -> Markup {
    html! {
        .tile.campaign {
            a href=(shelf::address(name)) { b { (name) } }
            @match app.shelf.table(name).and_then(|table| table.view()) {
                Ok(view) => {
                    @let present = view.status.characters.iter().filter(|sheet| !sheet.retired);
                    span { (view.snapshot.rules.outline.header.name) ", day " (view.status.day) }
                    small { (present.map(|sheet| sheet.name.as_str()).collect::<Vec<_>>().join(", ")) }
                }
                Err(_) => small { "This file cannot be read. Open it to see why." },
            }
            @if !app.shelf.is_guest(name) {
                a.tidy data-dialog href={ "/rename?campaign=" (encode(name)) } aria-label={ "Rename or put away " (name) } {
                    "Rename or put away"
                }
            }
        }
    }
}

async fn tidy(Extension(reader): Extension<Reader>, fields: Fields) -> Reply {
    let name = fields.require("campaign")?;
    let sheet = html! {
        .sheet {
            (sheet_head(name, html! {}))
            form.inputs method="post" action="/rename" {
                input type="hidden" name="campaign" value=(name);
                label.field {
                    span.label { "New name" }
                    input name="name" value=(name) autocomplete="off" data-first;
                    small { "Its address changes too, so the players will need their codes again." }
                }
                (refusal_slot())
                .buttons { button.primary { "Rename" } }
            }
            footer {
                form.option method="post" action="/put-away" {
                    button name="campaign" value=(name) { "Put it away" }
                    small { "It leaves the list, and can be brought back at any time." }
                    (refusal_slot())
                }
            }
        }
    };
    Ok(if reader == Reader::Script { sheet } else { frame::outside(name, sheet) })
}

async fn rename(State(app): State<Arc<App>>, fields: Fields) -> Reply<Response> {
    app.shelf.rename(fields.require("campaign")?, fields.require("name")?).map(|()| go_to("/"))
}

async fn put_away(State(app): State<Arc<App>>, fields: Fields) -> Reply<Response> {
    app.shelf.put_away(fields.require("campaign")?).map(|()| go_to("/"))
}

async fn bring_back(State(app): State<Arc<App>>, fields: Fields) -> Reply<Response> {
    app.shelf.bring_back(fields.require("campaign")?).map(|()| go_to("/"))
}

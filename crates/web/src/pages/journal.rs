//! The journal, and the forms that mend it.

use axum::extract::Path;
use axum::routing::get;
use bivouac_campaign::Command;
use maud::html;
use serde::Deserialize;

use super::Page;
use crate::Routes;
use crate::access::Visit;
use crate::form::{self, Fields};
use crate::pieces::{frame, story};
use crate::problem::Reply;
use crate::sight::{Seen, Viewer};

pub const PAGE: Page = Page { path: "/journal", label: "Journal", key: "J", for_players: true, routes };

fn routes() -> Routes {
    Routes::new().route("/journal", get(page))
}

const ENTRIES: usize = 50;

pub fn mending() -> Routes {
    Routes::new().route("/journal/{number}/amend", get(amend)).route("/journal/{number}/strike", get(strike))
}

async fn page(visit: Visit, fields: Fields) -> Reply {
    let view = visit.table.view()?;
    let (seen, base) = (Seen::new(&view, visit.viewer), visit.base());
    let gm = visit.viewer == Viewer::Gm;
    let (who, day) = (fields.number("who")?.filter(|_| gm), fields.number("day")?);
    let page = bivouac_campaign::Page { who, day, before: fields.number("before")?, limit: ENTRIES };
    let entries = visit.table.read(|campaign| campaign.log(&page))?;
    let stories: Vec<_> = entries.iter().filter_map(|entry| visit.viewer.story(seen.outline, entry)).collect();
    let day_of = |story: &crate::sight::Story| bivouac_campaign::day_of(story.began);
    let content = html! {
        .page-head {
            h1 { "Journal" }
            form.filters method="get" {
                @if gm {
                    label.field {
                        span.label { "About" }
                        select name="who" {
                            option value="" { "Everyone" }
                            @for sheet in &seen.characters { option value=(sheet.who) selected[who == Some(sheet.who)] { (sheet.name) } }
                        }
                    }
                }
                label.field { span.label { "Day" } input name="day" type="number" min="1" placeholder="Any" value=[day]; }
                button { "Show" }
            }
        }
        div #journal.journal data-refresh {
            @for stories in stories.chunk_by(|one, other| day_of(one) == day_of(other)) {
                h2 { "Day " (day_of(&stories[0])) }
                @for one in stories { (story::entry(seen.outline, one, &base)) }
            }
            @if stories.is_empty() { p.quiet { "Nothing is written here." } }
            @if let Some(last) = entries.last().filter(|last| entries.len() == ENTRIES && last.number > 1) {
                a.button href={
                    "?before=" (last.number)
                    @if let Some(who) = who { "&who=" (who) }
                    @if let Some(day) = day { "&day=" (day) }
                } { "Earlier entries" }
            }
        }
    };
    Ok(frame::page(&visit, &seen, PAGE.path, PAGE.label, content))
}

#[derive(Deserialize)]
struct Numbered {
    number: i64,
}

async fn amend(visit: Visit, Path(Numbered { number }): Path<Numbered>) -> Reply {
    let view = visit.table.view()?;
    let entry = visit.table.read(|campaign| campaign.entry(number))?;
    let title = format!("Amend entry {number}");
    let sheet = if let Command::Act(calls) = &entry.command
        && let [call] = &calls[..]
        && let Some(action) = view.snapshot.rules.outline.action(&call.action)
    {
        form::action_form(&visit, action, call.args.clone(), Some(number))
    } else {
        form::line_form(&visit, &title, &entry.line(), Some(number))
    };
    frame::sheet(&visit, &title, sheet?)
}

async fn strike(visit: Visit, Path(Numbered { number }): Path<Numbered>) -> Reply {
    let title = format!("Strike entry {number}");
    frame::sheet(&visit, &title, form::line_form(&visit, &title, &format!("strike {number}"), None)?)
}

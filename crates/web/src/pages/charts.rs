//! The party's meters over the campaign.

use axum::routing::get;
use maud::html;

use super::Page;
use crate::Routes;
use crate::access::Visit;
use crate::pieces::{chart, frame};
use crate::problem::Reply;
use crate::sight::Seen;

pub const PAGE: Page = Page { path: "/charts", label: "Charts", key: "C", for_players: true, routes };

fn routes() -> Routes {
    Routes::new().route("/charts", get(page))
}

async fn page(visit: Visit) -> Reply {
    let history = visit.table.read_apart(|campaign| Ok(chart::History::read(campaign)?)).await?;
    let view = visit.table.view()?;
    let seen = Seen::new(&view, visit.viewer);
    let content = html! {
        h1 { "The road so far" }
        div #charts data-refresh {
            p.quiet {
                @if history.cut { "These are the last " (chart::MOST_ENTRIES) " entries; the journal has the earlier ones. " }
                @if history.stride == 1 { "Each step is an entry of the journal" } @else { "Each step spans " (history.stride) " entries" }
                ", and each upright line is a new day."
            }
            @for sheet in &seen.characters {
                section.panel.course { h2 { (sheet.name) } (chart::charts(visit.viewer, &history.points, sheet.who)) }
            }
            @if seen.characters.is_empty() { p { "There is nobody to follow yet." } }
        }
    };
    Ok(frame::page(&visit, &seen, PAGE.path, PAGE.label, content))
}

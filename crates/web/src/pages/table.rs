//! The GM screen, and a player's sheet.

use axum::routing::get;
use maud::html;

use super::Page;
use crate::Routes;
use crate::access::Visit;
use crate::pieces::{frame, party, story};
use crate::problem::Reply;
use crate::sight::Seen;

pub const PAGE: Page = Page { path: "", label: "Table", key: "T", for_players: true, routes };

fn routes() -> Routes {
    Routes::new().route("/", get(page))
}

async fn page(visit: Visit) -> Reply {
    let view = visit.table.view()?;
    let (seen, base) = (Seen::new(&view, visit.viewer), visit.base());
    let content = html! {
        h1.unseen { "The table" }
        .screen {
            .stage {
                (party::toolbar(&seen, &base))
                (party::banners(&seen, &base))
                (party::cards(&seen, &base))
            }
            .side { (party::due(&seen)) (story::latest(&seen, &base)) }
        }
    };
    Ok(frame::page(&visit, &seen, PAGE.path, PAGE.label, content))
}

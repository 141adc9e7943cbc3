//! Every action of the table's rules, and the keyboard shortcuts.

use axum::routing::get;
use maud::html;

use super::{NAVIGATION, Page};
use crate::Routes;
use crate::access::Visit;
use crate::form;
use crate::pieces::{frame, grouped, party, prose, sheet_head};
use crate::problem::Reply;
use crate::sight::Seen;

pub const PAGE: Page = Page { path: "/actions", label: "Actions", key: "A", for_players: false, routes };

fn routes() -> Routes {
    Routes::new().route("/actions", get(page)).route("/keys", get(keys))
}

async fn page(visit: Visit) -> Reply {
    let view = visit.table.view()?;
    let (seen, base) = (Seen::new(&view, visit.viewer), visit.base());
    let content = html! {
        h1 { "Everything these rules can do" }
        div #actions data-refresh {
            @for (heading, actions) in grouped(seen.actions(), |action| &action.section) {
                section.part {
                    h2 { @if heading.is_empty() { "Other" } @else { (heading) } }
                    .tiles {
                        @for action in actions {
                            a.tile data-dialog href=(form::address(&base, action, None)) {
                                b { (action.label) } small { (prose(&action.about)) } code { (action.name) }
                            }
                        }
                    }
                }
            }
        }
    };
    Ok(frame::page(&visit, &seen, PAGE.path, PAGE.label, content))
}

async fn keys(visit: Visit) -> Reply {
    let view = visit.table.view()?;
    let seen = Seen::new(&view, visit.viewer);
    let row = |key: &str, what: &str| html! { dt { kbd { (key) } } dd { (what) } };
    let sheet = html! {
        .sheet {
            (sheet_head("Keyboard shortcuts", html! {}))
            .inputs {
                h3 { "Anywhere" }
                dl.keys {
                    (row("/", "Type a command, as in a terminal"))
                    (row("/ odds", "The odds of dice such as 2d6+3, or of any command"))
                    (row("z", "Undo")) (row("y", "Redo"))
                    (row("Esc", "Close a form, or leave a field"))
                    @for page in NAVIGATION { (row(&format!("Shift {}", page.key), page.label)) }
                }
                h3 { "On the table" }
                dl.keys {
                    @for (action, key) in party::toolbar_actions(&seen) {
                        @if let Some(key) = key { (row(&key.to_string(), &action.label)) }
                    }
                    (row("+", "Bring a character in"))
                    (row("1 to 9", "Go to a character's amount"))
                    @for (action, key) in party::amount_actions(&seen) {
                        @if let Some(key) = key { (row(&key.to_string(), &format!("{}, after typing an amount", action.label))) }
                    }
                }
            }
        }
    };
    frame::sheet(&visit, "Keyboard shortcuts", sheet)
}

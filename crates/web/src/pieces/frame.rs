//! What stands around every page.

use axum::http::StatusCode;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{asking, icon, refusal_slot, sky};
use crate::access::Visit;
use crate::problem::{Reader, Reply};
use crate::sight::{Seen, Viewer};
use crate::{assets, pages};

const LAND: PreEscaped<&str> = PreEscaped(include_str!("../../assets/land.svg"));

fn document(title: &str, events: Option<String>, hide_key: bool, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="theme-color" content="#16231f";
                title { (title) " · Bivouac" }
                link rel="icon" href=(assets::url("icon.svg"));
                link rel="stylesheet" href=(assets::url("style.css"));
                script src=(assets::url("theme.js")) {}
                script type="module" src=(assets::url("main.js")) {}
            }
            body data-events=[events] data-hide-key[hide_key] {
                a.skip href="#main" { "Skip to the page" }
                (body)
                noscript { p.refusal { "Bivouac's forms and live updates need JavaScript." } }
                dialog #dialog aria-labelledby="sheet-title" { div data-slot="dialog" {} }
                div #toast role="status" {}
            }
        }
    }
}

fn theme_switch() -> Markup {
    html! {
        button.bare type="button" data-switch-theme aria-label="Switch between light and dark" title="Light or dark" {
            (icon("M20 14.5A8 8 0 0 1 9.5 4a8 8 0 1 0 10.5 10.5z"))
        }
    }
}

/// A page that belongs to no campaign.
pub fn outside(title: &str, content: Markup) -> Markup {
    let body = html! {
        header.top.hero {
            .scene {
                .sky.dusk { svg aria-hidden="true" { circle.sun cx="79%" cy="58%" r="22" {} } }
                (LAND)
                .masthead { a.name href="/" { "Bivouac" } span { "Rest, wounds and weariness, without the bookkeeping" } }
                (theme_switch())
            }
        }
        main #main.narrow { (content) }
    };
    document(title, None, true, body)
}

pub fn notice(status: StatusCode, problem: Markup) -> Markup {
    let title = match status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "Who goes there?",
        StatusCode::NOT_FOUND => "Off the map",
        _ => "That did not work",
    };
    outside(title, html! { h1 { (title) } (problem) })
}

/// A page of a campaign. `path` is its place in the navigation, if it has one.
pub fn page(visit: &Visit, seen: &Seen, path: &str, title: &str, content: Markup) -> Markup {
    let base = visit.base();
    let gm = visit.viewer == Viewer::Gm;
    let body = html! {
        header.top {
            .scene {
                (sky::sky(seen))
                (LAND)
                .masthead {
                    @match visit.viewer {
                        Viewer::Gm => {
                            a.name href="/" title="All campaigns" { (visit.table.name) }
                            span { (seen.outline.header.name) }
                        }
                        Viewer::Player(who) => { span.name { (seen.name(who)) } span { (visit.table.name) } }
                    }
                }
            }
            .bar {
                nav aria-label="Pages" {
                    @for page in pages::NAVIGATION.iter().filter(|page| gm || page.for_players) {
                        a href={ (base) (page.path) } data-key=(page.key)
                            aria-current=[(page.path == path).then_some("page")] {
                            @if !gm && page.path.is_empty() { "Sheet" } @else { (page.label) }
                        }
                    }
                }
                @if gm { (command_box(seen, &base)) }
                .tools {
                    (history(seen, &base))
                    @if gm {
                        a.bare data-dialog data-key="?" href={ (base) "/keys" } aria-label="Keyboard shortcuts"
                            title="Keyboard shortcuts" {
                            (icon("M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18v.01"))
                        }
                    }
                    (theme_switch())
                }
            }
        }
        main #main class=[(!gm).then_some("narrow")] {
            p #offline.refusal hidden { "The connection is lost. This screen will catch up when it is back." }
            (asking::asking(seen, &base))
            (content)
        }
    };
    document(&format!("{title} · {}", visit.table.name), Some(format!("{base}/events")), gm, body)
}

/// What the dialog shows, or a page around it if it was opened by its address.
pub fn sheet(visit: &Visit, title: &str, sheet: Markup) -> Reply {
    if visit.reader == Reader::Script {
        return Ok(sheet);
    }
    let view = visit.table.view()?;
    Ok(page(visit, &Seen::new(&view, visit.viewer), "/do", title, html! { h1.unseen { (title) } (sheet) }))
}

fn command_box(seen: &Seen, base: &str) -> Markup {
    html! {
        form.command method="post" action={ (base) "/act" } data-reset {
            input name="line" data-key="/" list="commands" aria-label="Command" placeholder="Type a command"
                autocomplete="off" autocapitalize="none" spellcheck="false";
            kbd aria-hidden="true" { "/" }
            datalist #commands { @for action in seen.actions() { option value=(action.name) label=(action.label) {} } }
            (refusal_slot())
        }
    }
}

/// The undo and redo buttons.
pub fn history(seen: &Seen, base: &str) -> Markup {
    let steps = [
        ("undo", "Undo", "z", seen.undo, "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3"),
        ("redo", "Redo", "y", seen.redo, "m15 14 5-5-5-5M20 9H10a6 6 0 0 0 0 12h3"),
    ];
    html! {
        form #history method="post" action={ (base) "/act" } {
            @for (line, label, key, what, path) in steps.into_iter().filter(|_| seen.viewer == Viewer::Gm) {
                button.bare name="line" value=(line) data-key=(key) disabled[what.is_none()] aria-label=(label)
                    title=[what.map(|what| format!("{label}: {what}"))] { (icon(path)) }
            }
        }
    }
}

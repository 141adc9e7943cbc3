//! The table's rules in plain words, with their options beside them for the GM.

use axum::routing::get;
use bivouac_campaign::Campaign;
use bivouac_rules::{Setting, Table};
use maud::{Markup, html};

use super::{Page, options};
use crate::Routes;
use crate::access::Visit;
use crate::pieces::{capitalised, frame, prose, rule_text};
use crate::problem::Reply;
use crate::sight::{Seen, Viewer};

pub const PAGE: Page = Page { path: "/rules", label: "Rules", key: "R", for_players: true, routes };

fn routes() -> Routes {
    Routes::new().route("/rules", get(page))
}

async fn page(visit: Visit) -> Reply {
    let view = visit.table.view()?;
    let (seen, base) = (Seen::new(&view, visit.viewer), visit.base());
    let outline = seen.outline;
    let gm = visit.viewer == Viewer::Gm;
    let rulebook = gm.then(|| visit.table.read(Campaign::rulebook)).transpose()?;
    let ways: Vec<_> = options::ways_of_playing(outline).map(|option| &option.name).collect();
    let settings = |wanted: &dyn Fn(&Setting) -> bool| {
        html! {
            @for option in outline.options.iter().filter(|option| gm && wanted(option) && !ways.contains(&&option.name)) {
                (options::option(&base, &view.snapshot, option))
            }
        }
    };
    let ruleless = |option: &Setting| outline.rules.iter().all(|rule| option.rule.as_ref() != Some(&rule.id));
    let has_text = |id: &String| {
        outline.rules.iter().any(|rule| rule.module == *id)
            || outline.tables.iter().any(|table| table.module == *id)
            || outline.options.iter().any(|option| gm && option.module == *id)
    };
    // What was loaded last is what makes this table's game its own.
    let mut modules: Vec<_> = outline.modules.iter().rev().filter(|module| has_text(&module.id)).collect();
    modules.sort_by_key(|module| module.id != outline.header.id);
    let content = html! {
        div #rules data-refresh {
            h1 { (outline.header.name) }
            p.quiet { (prose(&outline.header.about)) " Where a source is silent, we made a ruling, and it is marked." }
            .screen {
                .stage.book {
                    nav.tabs aria-label="Parts of the rules" {
                        @for module in &modules { a href={ "#part-" (module.id) } { (module.name) } }
                    }
                    @for module in &modules {
                        section.panel id={ "part-" (module.id) } {
                            h2 { (module.name) }
                            p.quiet { (prose(&module.about)) @if !module.credit.is_empty() { " " cite { (module.credit) } } }
                            @for rule in outline.rules.iter().filter(|rule| rule.module == module.id) {
                                .rule id={ "rule-" (rule.id) } {
                                    h3 { (rule.title) }
                                    (rule_text(rule))
                                    (settings(&|option| option.rule.as_ref() == Some(&rule.id)))
                                }
                            }
                            (settings(&|option| option.module == module.id && ruleless(option)))
                            @for listed in outline.tables.iter().filter(|table| table.module == module.id) { (table(listed)) }
                        }
                    }
                }
                @if let Some(rulebook) = &rulebook {
                    .side {
                        section.panel {
                            h2.eyebrow { "How you play" }
                            @for option in options::ways_of_playing(outline) { (options::option(&base, &view.snapshot, option)) }
                        }
                        (options::modules(&base, outline, rulebook))
                    }
                }
            }
        }
    };
    Ok(frame::page(&visit, &seen, PAGE.path, PAGE.label, content))
}

fn table(table: &Table) -> Markup {
    html! {
        details.fold {
            summary { "Table: " (table.label) }
            .scroll tabindex="0" role="group" aria-label=(table.label) {
                table.data {
                    thead { tr { td {} @for column in &table.columns { th scope="col" { (capitalised(&column.replace('-', " "))) } } } }
                    tbody {
                        @for (row, cells) in &table.rows {
                            tr {
                                th scope="row" { (row.label) @if !row.about.is_empty() { small { (row.about) } } }
                                @for cell in cells { td { (cell) } }
                            }
                        }
                    }
                }
            }
        }
    }
}

//! One character in full, and how each of their numbers came to be.

use axum::extract::Path;
use axum::routing::get;
use bivouac_engine::{PARTY, SET, moment};
use maud::{Markup, html};
use serde::Deserialize;

use crate::Routes;
use crate::access::Visit;
use crate::declared;
use crate::form::{self, ALL, Fields, PART};
use crate::pieces::{capitalised, frame, grouped, party, prose, refusal_slot, sheet_head, story};
use crate::problem::{Problem, Reply};
use crate::shelf::encode;
use crate::sight::{Seen, SeenSheet, Thing};

pub fn routes() -> Routes {
    Routes::new().route("/sheet/{who}", get(page)).route("/why", get(why))
}

#[derive(Deserialize)]
struct Whose {
    who: u32,
}

async fn page(visit: Visit, Path(Whose { who }): Path<Whose>) -> Reply {
    let view = visit.table.view()?;
    let (seen, base) = (Seen::new(&view, visit.viewer), visit.base());
    let sheet = seen.characters.iter().find(|sheet| sheet.who == who).ok_or_else(Problem::no_page)?;
    let actions =
        grouped(seen.actions().filter(|action| declared::takes_character_first(action)), |action| &action.section);
    let content = html! {
        h1.unseen { (sheet.name) }
        div #sheet.character data-refresh {
            article.card { (party::card(&seen, sheet, &base, true, html! {})) }
            @if !actions.is_empty() {
                section.panel {
                    @for (heading, actions) in &actions {
                        @if !heading.is_empty() { h2.eyebrow { (heading) } }
                        .buttons {
                            @for action in actions {
                                a.button data-dialog href=(form::address(&base, action, Some(sheet.name))) { (action.label) }
                            }
                        }
                    }
                }
            }
            section.panel.whole {
                h2.eyebrow { "Every number" } (numbers(&seen, sheet, &base))
                @if let Some(party) = &seen.party { h2.eyebrow { "The party's" } (numbers(&seen, party, &base)) }
            }
        }
    };
    Ok(frame::page(&visit, &seen, "/sheet", sheet.name, content))
}

fn numbers(seen: &Seen, sheet: &SeenSheet, base: &str) -> Markup {
    let who = if sheet.who == PARTY { "party" } else { sheet.name };
    html! {
        dl.numbers {
            @for (key, value) in sheet.keys(seen.outline).filter(|(_, value)| !value.is_empty()) {
                div {
                    dt { (key.label) }
                    dd {
                        @if seen.viewer.sees(Thing::Workings) {
                            a data-dialog href={ (base) "/why?who=" (encode(who)) "&of=" (encode(&key.name)) }
                                aria-label={ (key.label) " is " (value) ": why?" } { (value) }
                        } @else { (value) }
                    }
                }
            }
        }
    }
}

async fn why(visit: Visit, fields: Fields) -> Reply {
    frame::sheet(&visit, "Why", reasons(&visit, fields.require("who")?, fields.require("of")?)?)
}

pub fn reasons(visit: &Visit, who: &str, key: &str) -> Reply {
    // The steps of a formula may name secret numbers.
    if !visit.viewer.sees(Thing::Workings) {
        return Err(Problem::forbidden("Only the GM can look into a number."));
    }
    let view = visit.table.view()?;
    let outline = &view.snapshot.rules.outline;
    let why = visit.table.read(|campaign| campaign.why(who, key))?;
    let known = outline.keys.iter().find(|known| known.name == key);
    let label = known.map_or(key, |known| &known.label);
    Ok(html! {
        .sheet {
            (sheet_head(&format!("{}: {label} {}", capitalised(who), why.value), html! {}))
            .inputs {
                @for step in &why.steps { p { (prose(&capitalised(step))) } }
                @for turn in &why.history {
                    article.entry {
                        .entry-head {
                            h3 { @if let Some(from) = &turn.from { (from) " → " } (turn.to) }
                            code { (turn.entry.line()) } span.when { (moment(turn.entry.ended)) }
                        }
                        (story::notes(outline, &visit.viewer.notes(&turn.entry.notes), &visit.base()))
                    }
                }
                @if why.history.is_empty() { p.quiet { "No recent entry has changed it." } }
            }
            @if known.is_some_and(|known| known.settable) {
                footer {
                    form.option method="post" action={ (visit.base()) "/act" } {
                        input type="hidden" name="do" value=(SET);
                        input type="hidden" name={ (ALL) "#1" } value=(who);
                        input type="hidden" name={ (PART) "#2" } value=(key);
                        label.field { span.label { "Set it to" } input name={ (PART) "#2" } value=(why.value) autocomplete="off"; }
                        button { "Set" }
                        (refusal_slot())
                    }
                }
            }
        }
    })
}

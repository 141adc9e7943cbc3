//! The pieces that pages are made of.
mod asking;
pub mod chart;
pub mod frame;
pub mod party;
mod sky;
pub mod story;

use bivouac_engine::{Note, NoteKind};
pub use bivouac_exchange::printable::prose;
use bivouac_rules::RuleText;
pub use bivouac_rules::literal::capitalised;
use maud::{Markup, html};

use crate::sight::Seen;

/// Everything that the event stream keeps up to date. Each is one element with an id.
pub fn live_regions(seen: &Seen, base: &str) -> Vec<Markup> {
    vec![
        sky::sky(seen),
        frame::history(seen, base),
        asking::asking(seen, base),
        party::toolbar(seen, base),
        party::banners(seen, base),
        party::cards(seen, base),
        party::due(seen),
        story::latest(seen, base),
    ]
}

/// Where the script puts a form's refusal.
pub fn refusal_slot() -> Markup {
    html! { div data-slot="refusal" aria-live="assertive" {} }
}

/// The top of a form or a text that may open in the dialog.
pub fn sheet_head(title: &str, under: Markup) -> Markup {
    html! {
        .sheet-head {
            h2 #sheet-title tabindex="-1" { (title) }
            button.close type="button" data-close aria-label="Close" { (icon("M6 6l12 12M18 6 6 18")) }
            (under)
        }
    }
}

pub fn icon(path: &str) -> Markup {
    html! { svg.icon viewBox="0 0 24 24" aria-hidden="true" { path d=(path) {} } }
}

pub fn rule_text(rule: &RuleText) -> Markup {
    html! {
        @if !rule.text.is_empty() { p { (prose(&rule.text)) } }
        @if !rule.ruling.is_empty() { p.ruling { span.tag { "Our ruling" } " " (prose(&rule.ruling)) } }
    }
}

/// A note's first line. A roll is nothing without how it fell, so that comes with it.
pub fn headline(note: &Note) -> Markup {
    html! {
        (prose(&note.text))
        @if note.kind == NoteKind::Roll && !note.because.is_empty() { ": " span.quiet { (note.because.join(", ")) } }
    }
}

/// What [`headline`] leaves unsaid.
pub fn reasons(note: &Note) -> &[String] {
    if note.kind == NoteKind::Roll { &[] } else { &note.because }
}

pub fn note_class(note: &Note) -> &'static str {
    match note.kind {
        NoteKind::Assumed => "assumed",
        NoteKind::Roll => "roll",
        NoteKind::Result => "result",
        NoteKind::Warning | NoteKind::Forced => "warning",
    }
}

/// Groups things under their headings, in the order in which the headings first appear.
pub fn grouped<'a, T>(things: impl IntoIterator<Item = T>, heading: impl Fn(&T) -> &'a str) -> Vec<(&'a str, Vec<T>)> {
    let mut groups: Vec<(&str, Vec<T>)> = Vec::new();
    for thing in things {
        match groups.iter_mut().find(|(known, _)| *known == heading(&thing)) {
            Some((_, group)) => group.push(thing),
            None => groups.push((heading(&thing), vec![thing])),
        }
    }
    groups
}

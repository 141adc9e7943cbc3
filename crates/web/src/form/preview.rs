//! What a dry run would do to each character, and why.

use bivouac_campaign::{Did, Receipt};
use bivouac_engine::{Answer, Note, NoteKind, Sheet, moment};
use maud::{Markup, html};

use crate::pieces::{grouped, headline, note_class, reasons};
use crate::problem::Reply;
use crate::sight::Viewer;
use crate::view::View;

/// Each label whose text differs between two sheets, with what it loses and what it gains.
fn changes<'a>(viewer: Viewer, before: Option<&'a Sheet>, after: &'a Sheet) -> Vec<(&'a str, String, String)> {
    let [old, new] =
        [before, Some(after)].map(|sheet| Some(viewer.sheet(sheet?)?.shown)).map(Option::unwrap_or_default);
    let labels = grouped(new.iter().chain(&old), |shown| &shown.label);
    let differences = labels.into_iter().map(|(label, group)| {
        let [lost, gained] = [(&old, &new), (&new, &old)].map(|(these, those)| {
            let texts = these.iter().filter(|shown| shown.label == label).map(|shown| shown.text.as_str());
            let only = texts.filter(|text| !those.iter().any(|other| other.label == label && other.text == *text));
            only.collect::<Vec<_>>()
        });
        // In a list, such as of pools, a thing's new text names it and says enough.
        let replaced = lost.len() <= gained.len() && group.iter().all(|shown| !shown.column);
        (label, if replaced { String::new() } else { lost.join("; ") }, gained.join("; "))
    });
    differences.filter(|(_, lost, gained)| lost != gained).collect()
}

pub fn preview(viewer: Viewer, before: &View, receipt: &Receipt) -> Reply {
    let after = bivouac_engine::status(&receipt.after.rules, &receipt.after.state)?;
    let (assumed, notes): (Vec<_>, Vec<_>) =
        viewer.notes(&receipt.notes).into_iter().partition(|note| note.kind == NoteKind::Assumed);
    let earlier = || std::iter::once(&before.status.party).chain(&before.status.characters);
    let sheets = std::iter::once(&after.party).chain(&after.characters).map(|sheet| {
        let changes = changes(viewer, earlier().find(|old| old.who == sheet.who), sheet);
        (sheet, changes, notes.iter().copied().filter(|note| note.who == sheet.who).collect::<Vec<_>>())
    });
    let sheets: Vec<_> = sheets.filter(|(_, changes, notes)| !changes.is_empty() || !notes.is_empty()).collect();
    let (from, to) = (before.snapshot.state.now(), receipt.after.state.now());
    let chose = receipt.entry.answers.iter().any(|given| matches!(given.answer, Some(Answer::Choice(_))));
    let asks = chose && viewer == Viewer::Gm && !receipt.entry.rewrites();
    Ok(html! {
        @if asks { p.caveat { "There will be choices to make first. Here each takes its default, and spends nothing." } }
        @if from != to { p.passage { "The clock moves to " b { (moment(to)) } } }
        @if !assumed.is_empty() { (explained(&assumed)) }
        @for (sheet, changes, notes) in &sheets {
            .forecast {
                h4 { @if sheet.who == bivouac_engine::PARTY { "The party" } @else { (sheet.name) } }
                @if !changes.is_empty() {
                    ul.changes {
                        @for (label, lost, gained) in changes {
                            li {
                                span { (label) } " "
                                @if gained.is_empty() { del { (lost) } }
                                @else if lost.is_empty() { b { (gained) } }
                                @else { (lost) " → " b { (gained) } }
                            }
                        }
                    }
                }
                (explained(notes))
            }
        }
        @if sheets.is_empty() && from == to { p.quiet { "No sheet changes." } }
        @if rolls_dice(receipt) {
            p.caveat { "Dice that you have not typed in are only an example here. They are rolled when you go ahead." }
        }
    })
}

/// Whether the real command may go otherwise than this dry run.
pub fn rolls_dice(receipt: &Receipt) -> bool {
    let rolled = receipt.entry.answers.iter().any(|given| matches!(given.answer, Some(Answer::Faces(_))));
    rolled && receipt.did == Did::Played && !receipt.entry.rewrites()
}

fn explained(notes: &[&Note]) -> Markup {
    html! {
        ul.notes {
            @for note in notes {
                li class=(note_class(note)) {
                    (headline(note))
                    @if note.secret { " " span.tag { "Secret" } }
                    @if !reasons(note).is_empty() { small { (reasons(note).join(", ")) } }
                }
            }
        }
    }
}

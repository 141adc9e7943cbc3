//! Journal entries, told so that each number opens to its reason.

use bivouac_campaign::{Command, Entry, Standing};
use bivouac_engine::{Note, PARTY, moment};
use bivouac_rules::Outline;
use maud::{Markup, html};

use super::{capitalised, headline, note_class, prose, reasons};
use crate::shelf::encode;
use crate::sight::{Seen, Story};

/// An entry with more notes than this is told in paragraphs.
const SHORT_ENTRY: usize = 6;
const LATEST_ENTRIES: usize = 4;
/// How many notes the GM screen has room for.
const LATEST_NOTES: usize = 14;

/// "day 2" and "06:00".
pub fn day_and_time(minutes: i64) -> (String, String) {
    let moment = moment(minutes);
    let (day, time) = moment.split_once(", ").unwrap_or((&moment, ""));
    (capitalised(day), time.to_owned())
}

pub fn latest(seen: &Seen, base: &str) -> Markup {
    let mut room = LATEST_NOTES;
    let stories = seen.latest.iter().take(LATEST_ENTRIES).map_while(|story| {
        let told = story.notes.len().min(room);
        let fits = room > 0;
        room -= told;
        fits.then_some((story, told))
    });
    html! {
        section #latest.panel {
            h2.eyebrow { "Latest" }
            @for (story, told) in stories {
                article.entry id={ "latest-" (story.number) } {
                    .entry-head { h3 { (story.title) } span.when { (moment(story.ended)) } }
                    (notes(seen.outline, &by_character(&story.notes)[..told], base))
                    @if told < story.notes.len() {
                        a href={ (base) "/journal#entry-" (story.number) } { (story.notes.len() - told) " more lines" }
                    }
                }
            }
            @if seen.latest.is_empty() { p.quiet { "Nothing has happened yet." } }
        }
    }
}

pub fn entry(outline: &Outline, story: &Story, base: &str) -> Markup {
    let mark = story.whole.and_then(mark);
    let void = story.whole.is_some_and(|entry| entry.standing != Standing::Played || entry.struck_by.is_some());
    let ((began_day, began), (ended_day, ended)) = (day_and_time(story.began), day_and_time(story.ended));
    html! {
        article.entry.void[void] id={ "entry-" (story.number) } {
            p.when {
                b { (began) }
                @if story.ended != story.began { " to " (ended) @if ended_day != began_day { ", " (ended_day.to_lowercase()) } }
            }
            div {
                .entry-head {
                    h3 { (story.title) }
                    @if let Some(by) = story.by { span.quiet { "by " (by) } }
                    @if let Some(mark) = mark { span.tag { (mark) } }
                }
                (notes(outline, &by_character(&story.notes), base))
                @if let Some(entry) = story.whole {
                    p.workings {
                        span { "#" (entry.number) } code { (entry.line()) }
                        @if entry.counts() && entry.command != Command::New {
                            @for (page, label) in [("amend", "Amend"), ("strike", "Strike")] {
                                a data-dialog href={ (base) "/journal/" (entry.number) "/" (page) }
                                    aria-label={ (label) " entry " (entry.number) } { (label) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn mark(entry: &Entry) -> Option<String> {
    match (entry.standing, entry.struck_by, entry.amended_by) {
        (Standing::Undone | Standing::Dropped, ..) => Some("Undone".to_owned()),
        (_, Some(by), _) => Some(format!("Struck by #{by}")),
        (_, _, Some(by)) => Some(format!("Amended by #{by}")),
        _ => entry.forced.then(|| "Overruled".to_owned()),
    }
}

/// Between two things that befall the whole party, each character's part is told in one piece.
fn by_character<'a>(notes: &[&'a Note]) -> Vec<&'a Note> {
    let mut told = notes.to_vec();
    for stretch in told.split_mut(|note| note.who == PARTY) {
        let order: Vec<_> = stretch.iter().map(|note| note.who).collect();
        stretch.sort_by_key(|note| order.iter().position(|who| *who == note.who));
    }
    told
}

pub fn notes(outline: &Outline, notes: &[&Note], base: &str) -> Markup {
    html! {
        ul.notes {
            @for (at, note) in notes.iter().enumerate() {
                @let apart = notes.len() > SHORT_ENTRY && at > 0 && notes[at - 1].who != note.who;
                @let rule = note.rule.as_ref().and_then(|id| outline.rules.iter().find(|rule| rule.id == *id));
                @let text = headline(note);
                li class={ (note_class(note)) @if apart { " apart" } } {
                    @if reasons(note).is_empty() && rule.is_none() && !note.secret { (text) } @else {
                        details {
                            // The GM's screen may be facing the table.
                            summary { @if note.secret { span.tag { "Secret" } } @else { (text) } }
                            .because {
                                @if note.secret { p { b { (text) } } }
                                @for reason in reasons(note) { p { (prose(&capitalised(reason))) } }
                                @if let Some(rule) = rule {
                                    a href={ (base) "/rules#rule-" (encode(&rule.id)) } { (rule.title) }
                                    @if reasons(note).is_empty() {
                                        ": " (prose(if rule.text.is_empty() { &rule.ruling } else { &rule.text }))
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

//! The questions that commands are waiting on.

use bivouac_engine::{Asks, Keep, Note, Question, Roll};
use maud::{Markup, html};

use super::{capitalised, headline, note_class, prose, refusal_slot};
use crate::sight::{Seen, Viewer, Waiting, asked_of};

/// How much of what led up to a question is repeated beside it.
const NOTES_BEFORE: usize = 3;

pub fn asking(seen: &Seen, base: &str) -> Markup {
    html! {
        div #asking aria-live="polite" {
            @for waiting in &seen.waiting { (command(seen.viewer, waiting, base)) }
        }
    }
}

fn command(viewer: Viewer, waiting: &Waiting, base: &str) -> Markup {
    let idle = waiting.questions.is_empty() && waiting.held.is_none();
    html! {
        section.waiting.idle[idle] id={ "waiting-" (waiting.id) } {
            .waiting-head {
                h2 { (waiting.title) }
                p {
                    @if let Some(why) = waiting.held { (prose(&capitalised(why))) " " code { (waiting.line.as_deref().unwrap_or_default()) } }
                    @else if viewer == Viewer::Gm || idle { "Waiting for " (waiting.awaited.join(", ")) }
                    @else { "Your turn" }
                }
            }
            .questions {
                @for (id, question, so_far) in &waiting.questions { (form(viewer, id, question, so_far, base)) }
            }
            @if waiting.may_cancel {
                form.buttons method="post" action={ (base) "/answer" } {
                    input type="hidden" name="pending" value=(waiting.id);
                    @if waiting.held.is_some() { button name="then" value="go-on" { "Go on with it" } }
                    @else if viewer == Viewer::Gm {
                        button.answer name="then" value="finish" {
                            "Finish for everyone" small { "rolls the dice, spends nothing more" }
                        }
                    }
                    button name="then" value="cancel" { "Cancel" }
                    (refusal_slot())
                }
            }
        }
    }
}

fn form(viewer: Viewer, id: &str, question: &Question, so_far: &[&Note], base: &str) -> Markup {
    let about = if question.who_name.is_empty() { capitalised(asked_of(question)) } else { question.who_name.clone() };
    html! {
        form.question id={ "question-" (id) } data-who=(question.who) method="post" action={ (base) "/answer" } novalidate {
            input type="hidden" name="question" value=(id);
            .asked {
                @if viewer == Viewer::Gm {
                    p.eyebrow { (about) @if question.secret { " " span.tag { "Secret" } } }
                }
                @if !so_far.is_empty() {
                    ul.notes {
                        @for note in &so_far[so_far.len().saturating_sub(NOTES_BEFORE)..] {
                            li class=(note_class(note)) { (headline(note)) }
                        }
                    }
                }
                h3 { (question.prompt) }
                @for detail in &question.details { p.quiet { (prose(&capitalised(detail))) } }
            }
            .reply {
                @match &question.asks {
                    Asks::Roll(roll) => (dice(roll)),
                    Asks::Choice { choices, default } => .buttons {
                        @for (at, choice) in choices.iter().enumerate() {
                            button.answer.primary[at == 0 && choice.name != *default] name="say" value=(choice.name)
                                data-first[choice.name == *default] {
                                (capitalised(&choice.label)) @if !choice.about.is_empty() { small { (choice.about) } }
                            }
                        }
                    },
                }
                (refusal_slot())
            }
        }
    }
}

fn dice(roll: &Roll) -> Markup {
    /// More dice than this are typed in one field.
    const MOST_FIELDS: u32 = 4;
    let fields = if roll.count > MOST_FIELDS { 1 } else { roll.count };
    html! {
        p.notation {
            (roll.count) "d" (roll.sides)
            @if roll.plus != 0 { (format!(" {} {}", if roll.plus < 0 { '−' } else { '+' }, roll.plus.unsigned_abs())) }
            @match roll.keep {
                Keep::Highest if roll.count > 1 => ", the highest counts",
                Keep::Lowest if roll.count > 1 => ", the lowest counts",
                _ => {}
            }
        }
        .dice {
            @for at in 1..=fields {
                label.field {
                    span.label {
                        @if fields < roll.count { "Faces, with commas" }
                        @else if fields > 1 { "Die " (at) } @else { "Your d" (roll.sides) }
                    }
                    input name="face" inputmode=[(fields == roll.count).then_some("numeric")] autocomplete="off"
                        data-first[at == 1];
                }
            }
            label.field { span.label { @if roll.plus == 0 { "or with a bonus" } @else { "or the total" } } input name="total" inputmode="numeric" autocomplete="off"; }
            button.primary { "Enter" }
        }
        .buttons {
            button name="leave" value="yes" { "Roll for me" }
            @if roll.dc.is_some() {
                button name="say" value="pass" { "Passed" }
                button name="say" value="fail" { "Failed" }
            }
        }
    }
}

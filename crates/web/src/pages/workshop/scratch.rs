//! Checks a draft, and plays commands under it on a campaign that lives only in memory.

use bivouac_campaign::{Campaign, Error, Request, Start, script, words};
use bivouac_engine::{Note, Status};
use bivouac_rulebook::Rulebook;
use bivouac_rules::{Diagnostic, Header, ModuleKind, Setup, Source, Version, differences};
use maud::{Markup, html};

use crate::pieces::{capitalised, headline, note_class, party, prose, reasons};
use crate::problem::{Problem, Reply};

/// What messages call the file in the editor.
pub const DRAFT: &str = "this file";
const MOST_LINES: usize = 100;
const MOST_NOTES: usize = 40;

pub fn try_out(playing: &Setup, shelf: &Rulebook, source: Source, header: &Header, script: &str) -> Reply {
    let mut rulebook = shelf.clone();
    rulebook.add(header.id.clone(), source)?;
    // The table's own modules and options come along wherever they fit.
    let mut setup = Setup { exceptions: Default::default(), ..playing.clone() };
    match header.kind {
        ModuleKind::RuleSet => setup.rules.clone_from(&header.id),
        ModuleKind::Module => {
            setup.without.retain(|id| *id != header.id);
            setup.with.push(header.id.clone());
        }
        ModuleKind::Part => {}
    }
    let at_this_table = bivouac_rules::compile(&setup, &rulebook).ok();
    let at_this_table = at_this_table.filter(|rules| rules.outline.modules.iter().any(|file| file.id == header.id));
    let (setup, rules) = match at_this_table.map_or_else(|| rulebook.trial(&header.id), |rules| Ok((setup, rules))) {
        Ok(trial) => trial,
        Err(faults) => return Ok(verdict(&faults)),
    };
    let [old, new] = [(playing, shelf), (&setup, &rulebook)].map(|(setup, library)| Version { setup, library });
    let changes = differences(old, new).map_err(Error::Rules)?;
    let played = play(&Start { setup, rulebook, seed: Some(1) }, script);
    Ok(html! {
        (verdict(&rules.warnings))
        (played.unwrap_or_else(|problem| problem.last_word().markup()))
        details.panel #changes {
            summary { "How it differs from the campaign's rules (" (changes.len()) ")" }
            ul.notes { @for change in &changes { li.result { (prose(&change.text)) } } }
        }
    })
}

pub fn verdict(found: &[Diagnostic]) -> Markup {
    html! {
        section #verdict role="status" {
            @if found.is_empty() { p.finding.good { b { "No mistakes." } } }
            @for Diagnostic { message, hint, warning, place } in found {
                div class={ "finding " (if *warning { "warn" } else { "bad" }) } {
                    p {
                        @match place {
                            Some(place) if place.file == DRAFT => {
                                button.link type="button" data-line=(place.line) { "Line " (place.line) } " "
                            }
                            Some(place) => { (place.file) ", line " (place.line) ": " }
                            None => {}
                        }
                        b { @if *warning { "Warning: " } (prose(&capitalised(message))) }
                    }
                    @if let Some(place) = place {
                        @let (text, meant) = (&place.text, &place.columns);
                        pre { (text[..meant.start].trim_start()) mark { (text[meant.clone()]) } (text[meant.end..]) }
                    }
                    @if let Some(hint) = hint { p { (prose(&capitalised(hint))) } }
                }
            }
        }
    }
}

/// A refusal is worth seeing, and the next line is played all the same. A fault in the rules ends the script.
fn play(start: &Start, script: &str) -> Reply {
    if script::lines(script).nth(MOST_LINES).is_some() {
        return Err(Problem::bad_input(format!(
            "A scratch party takes {MOST_LINES} commands; `bivouac rules test` takes more."
        )));
    }
    let mut campaign = Campaign::in_memory(start)?;
    let mut lines = Vec::new();
    for (number, typed) in script::lines(script) {
        let outcome = typed.and_then(|typed| {
            let request = words::parse(&campaign.snapshot()?.rules.outline, &typed)?;
            Ok(campaign.write(&Request { ask: false, ..request })?.notes)
        });
        let ends = matches!(outcome, Err(Error::Fault(_)));
        lines.push((script.lines().nth(number - 1).unwrap_or_default(), outcome));
        if ends {
            break;
        }
    }
    let now = campaign.snapshot()?;
    let status = bivouac_engine::status(&now.rules, &now.state)?;
    Ok(html! {
        (sheets(&status))
        section.panel #played {
            h2.eyebrow { "What happened, latest first" }
            @for (line, outcome) in lines.into_iter().rev() {
                div {
                    code { (line) }
                    @match outcome {
                        Ok(notes) => (told(&notes)),
                        Err(error) => (Problem::from(error).last_word().markup()),
                    }
                }
            }
        }
    })
}

fn told(notes: &[Note]) -> Markup {
    html! {
        ul.notes {
            @for note in notes.iter().take(MOST_NOTES) {
                li class=(note_class(note)) {
                    (headline(note))
                    @if !reasons(note).is_empty() { ": " span.quiet { (reasons(note).join(", ")) } }
                }
            }
            @if notes.len() > MOST_NOTES { li.quiet { "and " (notes.len() - MOST_NOTES) " more" } }
        }
    }
}

fn sheets(status: &Status) -> Markup {
    html! {
        section.panel #scratch {
            h2.eyebrow { "Day " (status.day) ", " (status.time) }
            @for sheet in status.characters.iter().chain(Some(&status.party).filter(|party| !party.shown.is_empty())) {
                details {
                    summary {
                        b { (capitalised(&sheet.name)) }
                        @for shown in &sheet.shown {
                            " " span class={ "figure " (party::tone(shown.tone)) } { span.label { (shown.label) } " " (shown.text) }
                        }
                    }
                    dl.numbers { @for (key, value) in &sheet.keys { div { dt { (key) } dd { (value) } } } }
                }
            }
        }
    }
}

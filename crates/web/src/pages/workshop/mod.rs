//! An editor for a table's own rule files, beside a scratch party to try them on.

mod scratch;

use axum::routing::{get, post};
use bivouac_campaign::{Campaign, Error, words};
use bivouac_rulebook::{Rulebook, decode, example_character};
use bivouac_rules::{Library, ModuleKind, Source};
use maud::html;

use super::{Page, options};
use crate::access::Visit;
use crate::form::Fields;
use crate::pieces::{frame, refusal_slot};
use crate::problem::{Problem, Reply};
use crate::sight::Seen;
use crate::{Routes, assets};

pub const PAGE: Page = Page { path: "/workshop", label: "Workshop", key: "W", for_players: false, routes };

fn routes() -> Routes {
    Routes::new().route("/workshop", get(page).post(adopt)).route("/workshop/try", post(try_out))
}

/// The file that was asked for, or the campaign's own rules, or else a new file. With commands to try on it.
fn open(rulebook: &Rulebook, playing: &str, fields: &Fields) -> Reply<(Source, String)> {
    let own = Some(playing).filter(|id| rulebook.own.contains_key(*id) && fields.get("from").is_none());
    let (source, id, example) = match fields.get("file").or(own) {
        Some(id) => (rulebook.source(id).ok_or_else(Problem::no_page)?, id.to_owned(), String::new()),
        None => {
            let names = (1..).map(|n| if n == 1 { "house-rules".to_owned() } else { format!("house-rules-{n}") });
            let name = names.into_iter().find(|name| rulebook.source(name).is_none()).unwrap_or_default();
            let starter = rulebook.starter(&name, fields.get("from").unwrap_or(playing))?;
            (starter.rules, starter.id, starter.cases.text)
        }
    };
    let mut rulebook = rulebook.clone();
    rulebook.add(id.clone(), source.clone())?;
    let outline = rulebook.trial(&id).map(|(_, rules)| rules.outline).unwrap_or_default();
    let party = ["Tom", "Ana"].map(|name| example_character(&outline, name));
    let commands = example.lines().filter_map(|line| words::split(line).ok());
    let tries =
        commands.filter(|typed| words::find_action(&outline, typed).is_some() && !party.contains(typed)).take(1);
    Ok((source, party.iter().cloned().chain(tries).map(|typed| words::join(&typed) + "\n").collect()))
}

async fn page(visit: Visit, fields: Fields) -> Reply {
    let view = visit.table.view()?;
    let (seen, base) = (Seen::new(&view, visit.viewer), visit.base());
    let rulebook = visit.table.read(Campaign::rulebook)?;
    let (source, script) = open(&rulebook, &seen.outline.header.id, &fields)?;
    let headers = rulebook.headers();
    let here = format!("{base}/workshop");
    let content = html! {
        script type="module" src=(assets::url("editor.js")) {}
        .page-head {
            div { h1 { "Workshop" } p.quiet { "Write a house rule and try it out. Nothing here touches the campaign until you say so." } }
            .buttons {
                form.picker method="get" action=(here) {
                    select name="file" aria-label="Rule file to open" required {
                        option value="" { "Another file" }
                        @for (own, label) in [(true, "Yours"), (false, "Built in")] {
                            optgroup label=(label) {
                                @for header in headers.iter().filter(|header| rulebook.own.contains_key(&header.id) == own) {
                                    option selected[fields.get("file") == Some(&header.id)] { (header.id) }
                                }
                            }
                        }
                    }
                    button { "Open" }
                }
                form.picker method="get" action=(here) {
                    select name="from" aria-label="Rule set to extend" {
                        @for header in headers.iter().filter(|header| header.kind == ModuleKind::RuleSet) {
                            option selected[header.id == seen.outline.header.id] { (header.id) }
                        }
                        option value=(bivouac_rules::CORE) { "nothing" }
                    }
                    button { "Extend" }
                }
            }
        }
        form #workshop method="post" action=(here) data-preview={ (here) "/try" } {
            section.panel {
                label.eyebrow for="rule-text" { "Rule file" }
                .editor {
                    pre aria-hidden="true" {}
                    textarea #rule-text name="text" wrap="off" spellcheck="false" autocapitalize="none" autocomplete="off" { (source.text) }
                }
                (refusal_slot())
                .buttons {
                    button.primary { "Play these rules in the campaign" }
                    button type="button" data-download { "Download" }
                    button.link type="reset" { "Discard my changes" }
                }
            }
            .stage {
                section.panel {
                    label.eyebrow for="scratch-script" { "Scratch party" }
                    small { "One command a line, played from the top after every change. Give real dice with " code { "--roll NAME=4" } "." }
                    textarea #scratch-script name="script" rows="6" spellcheck="false" autocapitalize="none" autocomplete="off" { (script) }
                }
                .stage data-slot="preview" {}
            }
        }
    };
    Ok(frame::page(&visit, &seen, PAGE.path, PAGE.label, content))
}

/// What is in the editor, named after its id once that can be read.
fn draft(fields: &Fields) -> Result<(Source, bivouac_rules::Header), Vec<bivouac_rules::Diagnostic>> {
    let text = decode(fields.each("text").last().unwrap_or_default().as_bytes());
    let source = Source { name: scratch::DRAFT.to_owned(), text };
    bivouac_rules::header(&source).map(|header| (source, header))
}

async fn try_out(visit: Visit, fields: Fields) -> Reply {
    let tried = move |campaign: &Campaign| match draft(&fields) {
        Ok((source, header)) => {
            let (playing, script) = (campaign.snapshot()?.terms.setup, fields.get("script").unwrap_or_default());
            scratch::try_out(&playing, &campaign.rulebook()?, source, &header, script)
        }
        Err(faults) => Ok(scratch::verdict(&faults)),
    };
    visit.table.read_apart(tried).await
}

async fn adopt(visit: Visit, fields: Fields) -> Reply {
    let (source, header) = draft(&fields).map_err(Error::Rules)?;
    options::take_up(&visit, &fields, vec![(Source { name: format!("{}.toml", header.id), ..source }, header)])
}

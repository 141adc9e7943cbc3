//! Character files in, and handouts and other downloads out.

use axum::http::{HeaderValue, header};
use axum::response::Response;
use axum::routing::{get, post};
use base64::prelude::{BASE64_STANDARD, Engine};
use bivouac_campaign::Error;
use bivouac_engine::Status;
use bivouac_exchange::{EXPORTS, Export, Import, Wishes, to_foundry};
use maud::{Markup, html};

use crate::access::Visit;
use crate::form::{self, Fields};
use crate::pieces::{frame, party, prose, refusal_slot, sheet_head};
use crate::problem::{Problem, Reply};
use crate::table::Progress;
use crate::upload::{self, Upload};
use crate::{Routes, reply};

/// A page for printing carries its own styles, and needs nothing else.
const PRINTABLE: &str = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";
const ARRIVALS_IN_TOAST: usize = 6;

pub fn routes() -> Routes {
    let routes = Routes::new().route("/import", get(open).post(write)).route("/import-preview", post(foresee));
    routes.route("/to-foundry", post(patch)).route("/download", get(export))
}

pub fn panels(status: &Status, base: &str) -> Markup {
    let names = status.characters.iter().filter(|sheet| !sheet.retired).map(|sheet| &sheet.name);
    html! {
        section.panel {
            h2 { "Handouts and lists" }
            (party::invitation(base))
            .tiles {
                // The whole campaign is offered with the backup.
                @for export in EXPORTS.iter().filter(|export| export.extension != "json") {
                    @let page = export.extension == "html";
                    a.tile href={ (base) "/download?what=" (export.name) } download[!page] target=[page.then_some("_blank")] {
                        b { (export.label) } small { (export.about) "." }
                    }
                }
            }
        }
        form.panel method="post" action={ (base) "/to-foundry" } data-reset {
            h2 { "Back to Foundry" }
            p { "Export the actor from Foundry afresh. You get a copy with the HP, hit dice, slots, uses and exhaustion "
                "of this table, and nothing else changed." }
            .fields {
                (upload::field("The actor", Some(".json"), false))
                label.field {
                    span.label { "Character" }
                    select name="who" { option value="" { "The one of that name" } @for name in names { option value=(name) { (name) } } }
                }
            }
            (refusal_slot())
            button.primary { "Make the copy" }
        }
    }
}

async fn open(visit: Visit) -> Reply {
    let base = visit.base();
    let about = "A Foundry dnd5e actor, D&D Beyond character JSON, or a party list as CSV, TSV or xlsx. \
                 Someone who is in the party already is brought up to date.";
    let sheet = html! {
        form.sheet.wide method="post" action={ (base) "/import" } data-preview={ (base) "/import-preview" } {
            (sheet_head("Import characters", html! { p { (about) } }))
            .sheet-body {
                .inputs {
                    .drop { (upload::field("Files", None, true)) small { "Choose them, or drop them here." } }
                    label.field {
                        span.label { "Name here" }
                        input name="as" autocomplete="off";
                        small { "For a single character, if it is not the name in the file." }
                    }
                }
                (form::preview_pane(None, nothing_yet()))
            }
            footer { (refusal_slot()) .buttons { button.primary { "Import" } } }
        }
    };
    frame::sheet(&visit, "Import characters", sheet)
}

fn nothing_yet() -> Markup {
    html! { p.quiet { "Choose a file to see it." } }
}

fn plan(visit: &Visit, upload: &Upload) -> Reply<Import> {
    let files = upload.chosen()?.iter().map(|(name, bytes)| Ok((name.clone(), bivouac_exchange::read(name, bytes)?)));
    let files = files.collect::<Result<_, Error>>()?;
    Ok(Import::plan(&visit.table.view()?.snapshot, files, upload.fields.get("as"))?)
}

async fn foresee(visit: Visit, upload: Upload) -> Reply {
    if upload.files.is_empty() {
        return Ok(nothing_yet());
    }
    let import = plan(&visit, &upload).map_err(Problem::last_word)?;
    Ok(html! {
        @for arrival in &import.arrivals {
            .forecast {
                h4 { (arrival.headline()) }
                ul.changes { @for change in &arrival.changes { li { (change) } } }
                ul.notes { @for note in &arrival.notes { li.warning { (prose(note)) } } }
            }
        }
    })
}

async fn write(visit: Visit, upload: Upload) -> Reply {
    let (import, seen) = (plan(&visit, &upload)?, upload.fields.revision()?);
    let progress = import.request.map(|request| visit.table.play(visit.viewer, seen, request)).transpose()?;
    Ok(html! {
        .toast {
            b { @if let Some(Progress::Done(_)) = progress { "Imported" } @else { "Nothing to change" } }
            @for arrival in import.arrivals.iter().take(ARRIVALS_IN_TOAST) { span { (arrival.headline()) } }
        }
    })
}

async fn patch(visit: Visit, upload: Upload) -> Reply {
    let (name, bytes) = &upload.chosen()?[0];
    let patched = to_foundry(&visit.table.view()?.snapshot, name, bytes, upload.fields.get("who"))?;
    let copy = format!("{}-patched.json", name.trim_end_matches(".json"));
    Ok(html! {
        .sheet {
            (sheet_head(&format!("{}, for Foundry", patched.name), html! {}))
            .inputs {
                p { "In Foundry, right-click the actor, choose Import Data, and pick this file." }
                ul.notes { @for note in &patched.notes { li.warning { (note) } } }
            }
            footer {
                .buttons {
                    button.primary type="button" data-first data-save=(copy) value=(BASE64_STANDARD.encode(&patched.bytes)) {
                        "Save the copy"
                    }
                }
            }
        }
    })
}

async fn export(visit: Visit, fields: Fields) -> Reply<Response> {
    let export = Export::named(fields.require("what")?).ok_or_else(Problem::no_page)?;
    let title = visit.table.name.clone();
    let write = move |campaign: &_| Ok(export.write(campaign, &Wishes { title: &title, who: fields.get("who") })?);
    let (bytes, ending) = (visit.table.read_apart(write).await?, format!("{}.{}", export.name, export.extension));
    let mut response = reply::download(&visit.table.name, &ending, export.media_type, bytes);
    if export.extension == "html" {
        response.headers_mut().remove(header::CONTENT_DISPOSITION);
        response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(PRINTABLE));
    }
    Ok(response)
}

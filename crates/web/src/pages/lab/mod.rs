//! The lab: starts a simulation, and shows how far it is and what it found.
mod form;

use axum::extract::Path;
use axum::response::Response;
use axum::routing::{get, post};
use bivouac_campaign::Error;
use maud::{Markup, html};

use super::Page;
use crate::access::Visit;
use crate::form::Fields;
use crate::pieces::frame;
use crate::problem::{Problem, Reply};
use crate::sight::Seen;
use crate::simulation::Simulation;
use crate::{Routes, assets, lock, reply};

pub const PAGE: Page = Page { path: "/lab", label: "Lab", key: "L", for_players: false, routes };

fn routes() -> Routes {
    let routes = Routes::new().route("/lab", get(page).post(start)).route("/lab/cancel", post(cancel));
    routes.route("/lab/state", get(state)).route("/lab/report/{format}", get(save))
}

async fn page(visit: Visit) -> Reply {
    let base = visit.base();
    let form = visit.table.read_apart(move |campaign| form::form(campaign, &base)).await?;
    let view = visit.table.view()?;
    let content = html! {
        link rel="stylesheet" href=(assets::url("lab.css"));
        .page-head {
            h1 { "The lab" }
            p.quiet { "Plays an adventure thousands of times, to show what a rule would do. The campaign is not touched." }
        }
        #lab {
            (form)
            section.panel #lab-result aria-label="Result" { (latest(&visit)) }
        }
        script type="module" src=(assets::url("lab.js")) {}
    };
    Ok(frame::page(&visit, &Seen::new(&view, visit.viewer), PAGE.path, PAGE.label, content))
}

async fn start(visit: Visit, fields: Fields) -> Reply {
    let work = visit.table.read_apart(move |campaign| form::read(campaign, &fields)).await?;
    lock(&visit.table.lab).replace(Simulation::start(work)?).inspect(|earlier| earlier.watch.cancel());
    Ok(latest(&visit))
}

async fn cancel(visit: Visit) -> Markup {
    lock(&visit.table.lab).take_if(|job| job.outcome.get().is_none()).inspect(|job| job.watch.cancel());
    latest(&visit)
}

async fn state(visit: Visit) -> Markup {
    latest(&visit)
}

fn latest(visit: &Visit) -> Markup {
    let Some(job) = lock(&visit.table.lab).clone() else {
        return html! { p.quiet { "Pick what to try, and press Simulate. After that, the result follows each change." } };
    };
    html! {
        @match job.outcome.get() {
            None => progress max="100" value=(job.watch.percent()) {},
            Some(Err(error)) => (Problem::from(error.clone()).markup()),
            Some(Ok(report)) => {
                .buttons {
                    h2 { (report.adventure) }
                    @for (format, label) in [("html", "Report"), ("csv", "CSV"), ("json", "JSON")] {
                        a.button href={ (visit.base()) "/lab/report/" (format) } download { (label) }
                    }
                }
                (report.markup())
            }
        }
    }
}

#[derive(serde::Deserialize)]
struct Saved {
    format: String,
}

async fn save(visit: Visit, Path(Saved { format }): Path<Saved>) -> Reply<Response> {
    let job = lock(&visit.table.lab).clone();
    let Some(Ok(report)) = job.as_ref().and_then(|job| job.outcome.get()) else {
        return Err(Problem::conflict("There is no finished simulation: run one in the lab first."));
    };
    let (kind, bytes) = match format.as_str() {
        "html" => ("text/html; charset=utf-8", report.page().into_bytes()),
        "csv" => ("text/csv; charset=utf-8", report.csv()),
        "json" => ("application/json", serde_json::to_vec_pretty(report).map_err(Error::from)?),
        _ => return Err(Problem::no_page()),
    };
    Ok(reply::download(&visit.table.name, &format!("lab.{format}"), kind, bytes))
}

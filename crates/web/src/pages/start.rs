//! Starting a campaign: under chosen rules, as the demo, or from a file.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use axum::routing::{get, post};
use bivouac_campaign::{Campaign, Error, Start, demo};
use bivouac_rulebook::Rulebook;
use bivouac_rules::{Header, ModuleKind, Outline, Setting, Setup};
use maud::{Markup, html};

use super::options;
use crate::form::Fields;
use crate::pieces::{frame, prose, refusal_slot};
use crate::problem::{Problem, Reply};
use crate::reply::go_to;
use crate::upload::Upload;
use crate::{App, Routes, shelf};

const DEMO: &str = "Demo";
const OPTION: &str = "option.";

pub fn routes() -> Routes {
    Routes::new().route("/new", get(setup).post(create)).route("/demo", post(open_demo)).route("/bring", post(bring))
}

pub fn fresh_name(app: &App) -> String {
    app.shelf.awaited().map_or_else(|| shelf::unused("Our campaign", &app.shelf.files()), str::to_owned)
}

fn outline_of(rules: &str, rulebook: &Rulebook) -> Reply<Outline> {
    Ok(bivouac_rules::compile(&Setup::of(rules), rulebook).map_err(Error::Rules)?.outline)
}

async fn setup(State(app): State<Arc<App>>, fields: Fields) -> Reply {
    let (rules, rulebook) = (fields.require("rules")?, Rulebook::built_in());
    let (outline, headers) = (outline_of(rules, &rulebook)?, rulebook.headers());
    let [own, others] = options::switchable(&outline, &headers);
    let ticks = |modules: &[(&Header, bool)]| {
        html! {
            .picks.cards {
                @for (module, on) in modules {
                    label.pick {
                        input type="checkbox" name="module" value=(module.id) checked[*on];
                        b { (module.name) } small { (prose(&module.about)) }
                    }
                }
            }
        }
    };
    let content = html! {
        h1 { (outline.header.name) }
        p.quiet { (prose(&outline.header.about)) " All of this can be changed later. " a href="/" { "Pick other rules" } }
        form.panel.setup method="post" action="/new" {
            input type="hidden" name="rules" value=(rules);
            label.field { span.label { "Campaign name" } input name="name" value=(fresh_name(&app)) autocomplete="off"; }
            @for option in options::ways_of_playing(&outline) { (choices(option)) }
            @if !own.is_empty() { fieldset.field { legend.label { "Modules" } (ticks(&own)) } }
            @if !others.is_empty() { details.fold { summary { "More modules" } (ticks(&others)) } }
            details.fold {
                summary { "Dice seed" }
                label.field { span { "The same seed rolls the same dice. Leave it empty for a random one." } input name="seed" inputmode="numeric"; }
            }
            (refusal_slot())
            .buttons { button.primary { "Start, and add the party" } }
        }
    };
    Ok(frame::outside("A new campaign", content))
}

fn choices(option: &Setting) -> Markup {
    html! {
        fieldset.field {
            legend.label { (prose(option.about.trim_end_matches('.'))) }
            .picks.cards {
                @for choice in &option.choices {
                    @let usual = choice.name == option.value;
                    label.pick {
                        input type="radio" name={ (OPTION) (option.name) } value=(if usual { "" } else { &choice.name }) checked[usual];
                        b { (choice.label) } small { (prose(&choice.about)) }
                    }
                }
            }
        }
    }
}

async fn create(State(app): State<Arc<App>>, fields: Fields) -> Reply<Response> {
    let mut start = Start { seed: fields.number("seed")?, ..Start::of(Setup::of(fields.require("rules")?)) };
    let (outline, headers) = (outline_of(&start.setup.rules, &start.rulebook)?, start.rulebook.headers());
    for (module, on) in options::switchable(&outline, &headers).into_iter().flatten() {
        match (on, fields.each("module").any(|id| id == module.id)) {
            (false, true) => start.setup.with.push(module.id.clone()),
            (true, false) => start.setup.without.push(module.id.clone()),
            _ => {}
        }
    }
    let options =
        fields.0.iter().filter_map(|(name, value)| Some((name.strip_prefix(OPTION)?.to_owned(), value.clone())));
    start.setup.options = options.filter(|(_, value)| !value.is_empty()).collect();
    Ok(go_to(&app.shelf.create(fields.require("name")?, |path| Campaign::create(path, &start))?))
}

async fn open_demo(State(app): State<Arc<App>>) -> Reply<Response> {
    Ok(go_to(&match app.shelf.files().contains_key(DEMO) {
        true => shelf::address(DEMO),
        false => app.shelf.create(DEMO, |path| demo::play(Some(path), |_| {}))?,
    }))
}

async fn bring(State(app): State<Arc<App>>, upload: Upload) -> Reply<Response> {
    let name = upload.fields.require("name")?;
    let address = match upload.chosen()? {
        [(file, backup)] if Campaign::is_copy(backup) || file.to_lowercase().ends_with(".json") => {
            app.shelf.create(name, |path| Campaign::restore(path, file, &backup[..]))
        }
        _ => {
            let start = under_own_rules(&upload)?;
            app.shelf.create(name, |path| Campaign::create(path, &start))
        }
    };
    Ok(go_to(&address?))
}

fn under_own_rules(upload: &Upload) -> Reply<Start> {
    let mut start = Start::of(Setup::default());
    for (source, Header { id, kind, .. }) in upload.rule_files()? {
        if kind == ModuleKind::RuleSet {
            start.setup.rules.clone_from(&id);
        }
        start.rulebook.add(id, source)?;
    }
    match start.setup.rules.is_empty() {
        true => Err(Problem::bad_input(
            "None of these files is a rule set. Pick rules above, and add modules on their Rules page.",
        )),
        false => Ok(start),
    }
}

//! The forms that change a running campaign's rules.

use axum::routing::post;
use bivouac_campaign::{Command, Request, RulesChange, Snapshot};
use bivouac_rulebook::Rulebook;
use bivouac_rules::{Header, Kind, ModuleKind, Outline, Setting, Source};
use maud::{Markup, html};

use crate::access::Visit;
use crate::form::Fields;
use crate::pieces::{capitalised, prose, refusal_slot};
use crate::problem::Reply;
use crate::upload::{self, Upload};
use crate::{Routes, act};

pub fn routes() -> Routes {
    Routes::new().route("/rules/change", post(change)).route("/rules/files", post(upload))
}

async fn change(visit: Visit, fields: Fields) -> Reply {
    let all = |name| fields.filled(name).map(str::to_owned).collect();
    let mut change = RulesChange {
        with: all("with"),
        without: all("without"),
        unset: all("unset"),
        only_for: fields.get("only-for").map(str::to_owned),
        rules: fields.get("rules").map(str::to_owned),
        update: fields.get("update").is_some(),
        ..RulesChange::default()
    };
    if let Some(option) = fields.get("option").filter(|_| change.unset.is_empty()) {
        change.set.push((option.to_owned(), fields.require("value")?.to_owned()));
    }
    act::write(&visit, &fields, Request::new(Command::Rules(change)))
}

async fn upload(visit: Visit, upload: Upload) -> Reply {
    take_up(&visit, &upload.fields, upload.rule_files()?)
}

/// Brings rule files into the campaign: a rule set is played from now on, and a module switched on.
pub fn take_up(visit: &Visit, fields: &Fields, files: Vec<(Source, Header)>) -> Reply {
    let mut change = RulesChange::default();
    for (source, Header { id, kind, .. }) in files {
        match kind {
            ModuleKind::RuleSet => change.rules = Some(id.clone()),
            ModuleKind::Module => change.with.push(id.clone()),
            ModuleKind::Part => {}
        }
        change.files.insert(id, source);
    }
    act::write(visit, fields, Request::new(Command::Rules(change)))
}

/// The field for an option's value.
fn control(option: &Setting) -> Markup {
    html! {
        @match option.kind {
            Kind::Choice => select name="value" {
                @for choice in &option.choices {
                    option value=(choice.name) selected[choice.name == option.value] title=(choice.about) { (capitalised(&choice.label)) }
                }
            },
            Kind::YesNo => select name="value" {
                @for word in ["yes", "no"] { option value=(word) selected[word == option.value] { (capitalised(word)) } }
            },
            _ => input name="value" value=(option.value) autocomplete="off";,
        }
    }
}

pub fn option(base: &str, now: &Snapshot, option: &Setting) -> Markup {
    let exceptions = now.terms.setup.exceptions.get(&option.name).into_iter().flatten();
    let names = (1..=now.state.characters.len() as u32).filter_map(|who| now.state.name(who));
    html! {
        form.option id={ "option-" (option.name) } method="post" action={ (base) "/rules/change" } {
            input type="hidden" name="option" value=(option.name);
            label.field { span { (prose(&option.about)) " " code { (option.name) } } (control(option)) }
            @if option.personal {
                select name="only-for" aria-label="For whom" {
                    option value="" { "For everyone" }
                    @for name in names { option value=(name) { "For " (name) } }
                }
            }
            button aria-label={ "Change " (option.name) } { "Change" }
            @if option.value != option.default {
                button.link name="unset" value=(option.name) { "Back to " (option.default) }
            }
            (refusal_slot())
        }
        @for (name, value) in exceptions.filter_map(|(who, value)| Some((now.state.name(*who)?, value))) {
            form.option method="post" action={ (base) "/rules/change" } {
                input type="hidden" name="only-for" value=(name);
                span { "For " (name) ": " b { (value) } }
                button.link name="unset" value=(option.name) { "Remove the exception" }
                (refusal_slot())
            }
        }
    }
}

/// The options that a table settles before it plays, such as who rolls: a choice between ways, neither a ruling nor
/// a module's.
pub fn ways_of_playing(outline: &Outline) -> impl Iterator<Item = &Setting> {
    let of_module = |id: &String| outline.modules.iter().any(|file| file.id == *id && file.kind == ModuleKind::Module);
    outline
        .options
        .iter()
        .filter(move |option| option.kind == Kind::Choice && !option.ruling && !of_module(&option.module))
}

/// The modules that could be switched under these rules, each with whether it is on: the rule set's own, then others.
pub fn switchable<'a>(outline: &Outline, headers: &'a [Header]) -> [Vec<(&'a Header, bool)>; 2] {
    let loaded = |id: &String| outline.modules.iter().any(|module| module.id == *id);
    let offers = |file: &Header, id: &String| file.modules.iter().any(|(own, _)| own == id);
    let usable = |header: &&Header| {
        let offered = outline.modules.iter().any(|file| offers(file, &header.id));
        header.kind == ModuleKind::Module && (offered || header.needs.iter().all(loaded))
    };
    let modules = headers.iter().filter(usable).map(|header| (header, loaded(&header.id)));
    // The outline's own header also lists what the rule set inherits.
    let own = headers.iter().find(|header| header.id == outline.header.id).unwrap_or(&outline.header);
    modules.partition(|(header, on)| *on || offers(own, &header.id)).into()
}

pub fn modules(base: &str, outline: &Outline, rulebook: &Rulebook) -> Markup {
    let headers = rulebook.headers();
    let [own, others] = switchable(outline, &headers);
    let action = format!("{base}/rules/change");
    let list = |modules: &[(&Header, bool)]| {
        html! {
            @for (module, on) in modules {
                form.module id={ "module-" (module.id) } method="post" action=(action) {
                    button.switch role="switch" aria-checked=(on) name=(if *on { "without" } else { "with" }) value=(module.id) {
                        b { (module.name) } small { (prose(&module.about)) }
                    }
                    (refusal_slot())
                }
            }
        }
    };
    html! {
        section.panel {
            h2.eyebrow { "Modules" }
            (list(&own))
            @if !others.is_empty() { details.fold open[own.is_empty()] { summary { "More modules" } (list(&others)) } }
            @if own.is_empty() && others.is_empty() { p.quiet { "These rules have none." } }
        }
        section.panel {
            h2.eyebrow { "Other rules" }
            form.option method="post" action=(action) {
                label.field {
                    span.label { "Play another rule set from now on" }
                    select name="rules" {
                        @for header in headers.iter().filter(|header| header.kind == ModuleKind::RuleSet) {
                            option value=(header.id) selected[header.id == outline.header.id] { (header.name) }
                        }
                    }
                }
                button { "Switch" }
                (refusal_slot())
            }
            form.option method="post" action={ (base) "/rules/files" } data-reset {
                (upload::field("Your own rule files", Some(".toml"), true))
                button { "Use them" }
                (refusal_slot())
            }
            @if Rulebook::built_in().built_in.iter().any(|(id, source)| rulebook.built_in.get(id) != Some(source)) {
                form.option method="post" action=(action) {
                    p { "This release has newer rule text than the campaign's own copy." }
                    button name="update" value="yes" { "Move to it" }
                    (refusal_slot())
                }
            }
        }
    }
}

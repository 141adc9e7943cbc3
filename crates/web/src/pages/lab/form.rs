//! What to simulate: the form, and what it sent.

use bivouac_campaign::Campaign;
use bivouac_lab::adventure::SHIPPED;
use bivouac_lab::{Adventure, MAX_LEVEL, Party, Study, Target, Variant};
use bivouac_rules::Source;
use maud::{Markup, html};

use crate::form::Fields;
use crate::pages::options;
use crate::pieces::capitalised;
use crate::problem::Reply;
use crate::simulation::Work;

const RUNS: [u64; 4] = [500, 2000, 20_000, 200_000];

pub fn form(campaign: &Campaign, base: &str) -> Reply {
    let (now, mut study) = (campaign.snapshot()?, Study::new(Adventure::shipped("trek")?, Some(campaign))?);
    let headers = study.rulebook.headers();
    let modules = options::switchable(&now.rules.outline, &headers).concat();
    let sets = Variant::playable(&study.rulebook);
    // Rules that cannot be simulated say why when they are tried.
    let mut settings = study.options().unwrap_or_default().concat();
    study.compare(&["all".to_owned()]);
    settings.extend(study.options().unwrap_or_default().concat());
    settings.sort_by(|one, other| one.name.cmp(&other.name));
    settings.dedup_by(|later, first| later.name == first.name);
    let mut presets = Variant::presets(&study.rulebook);
    presets.sort_by_key(|preset| preset == "none");
    Ok(html! {
        form.panel #lab-form action={ (base) "/lab" } {
            label.field {
                span.label { "Adventure" }
                select name="adventure" {
                    @for (id, _) in SHIPPED {
                        @let adventure = Adventure::shipped(id)?;
                        option value=(id) selected[id == "trek"] title=(adventure.about) { (adventure.name) }
                    }
                    option value="" { "One of your own" }
                }
            }
            label.field data-when="adventure=" hidden {
                span.label { "Its file" }
                textarea name="own" rows="22" spellcheck="false" { (study.adventure.text()) }
            }
            label.field {
                span.label { "Party" }
                select name="party" {
                    @if !now.state.characters.is_empty() { option value="own" { "Ours, as it stands" } }
                    option value="ready-made" { "Ready-made" }
                }
            }
            div data-when="party=ready-made" hidden { (slider("level", "Level", [1, 5, MAX_LEVEL], 1, "")) }
            (slider("foe-damage", "Foes hit at", [25, 100, 250], 5, "%"))
            fieldset {
                legend.label { "Rules" }
                @for set in &sets {
                    @let ours = set.id == now.terms.setup.rules;
                    label.tick title=(set.about) {
                        input type="checkbox" name="rules" value=(set.id) checked[ours];
                        span { (set.name) @if ours { " " small { "as you play it" } } }
                    }
                }
            }
            label.field {
                span.label { "Each again with a module" }
                select name="module" {
                    option value="" { "None" }
                    @for (module, _) in modules.iter().filter(|(_, on)| !on) { option value=(module.id) title=(module.about) { (module.name) } }
                }
            }
            label.field {
                span.label { "Tactics" }
                select name="tactics" {
                    option value="" { "The adventure's" }
                    @for preset in presets { option value=(preset) { (capitalised(&preset)) } }
                }
            }
            label.field {
                span.label { "An option" }
                select name="question" {
                    option value="" { "Leave them as they are" }
                    option value="set" { "Change one" }
                    option value="sweep" { "Try several values" }
                    option value="tune" { "Find the value for a target" }
                }
            }
            label.field data-when="question=set,sweep,tune" hidden {
                span.label { "Which" }
                select name="option" {
                    @for option in &settings {
                        option value=(option.name) selected[option.name == "foe-damage"] data-about={ (option.about) " Now " (option.value) "." } { (option.name) }
                    }
                }
                small #lab-about {}
            }
            (typed("value", "Value", "question=set", ""))
            (typed("values", "Values", "question=sweep,tune", "1,2,3 or 10..20"))
            (typed("target", "Target", "question=tune", "deaths=1/20"))
            details.fold {
                summary { "Runs and dice" }
                label.field {
                    span.label { "Runs" }
                    select name="runs" { @for runs in RUNS { option selected[runs == study.runs] { (runs) } } }
                }
                label.field { span.label { "Seed" } input name="seed" inputmode="numeric" value=(study.seed); }
            }
            footer.buttons {
                button.primary { "Simulate" }
                button type="button" #lab-cancel hidden { "Cancel" }
                progress #lab-progress max="100" value="0" aria-label="Simulating" hidden {}
            }
        }
    })
}

fn slider(name: &str, label: &str, [min, value, max]: [u32; 3], step: u32, unit: &str) -> Markup {
    html! {
        label.field {
            span.label { (label) " " span data-shows=(name) { (value) } (unit) }
            input type="range" name=(name) min=(min) max=(max) step=(step) value=(value);
        }
    }
}

fn typed(name: &str, label: &str, when: &str, example: &str) -> Markup {
    html! {
        label.field data-when=(when) hidden {
            span.label { (label) }
            input name=(name) placeholder=(example) autocomplete="off" autocapitalize="none";
        }
    }
}

pub fn read(campaign: &Campaign, fields: &Fields) -> Reply<Work> {
    let adventure = match fields.get("adventure") {
        Some(id) => Adventure::shipped(id)?,
        None => {
            let text = bivouac_rulebook::decode(fields.each("own").last().unwrap_or_default().as_bytes());
            Adventure::read(Source { name: "Your adventure".to_owned(), text })?
        }
    };
    let mut study = Study::new(adventure, Some(campaign))?;
    let with_module = |id| fields.get("module").map(|module| format!("{id}+{module}"));
    study.compare(&Vec::from_iter(
        fields.filled("rules").flat_map(|id| [Some(id.to_owned()), with_module(id)]).flatten(),
    ));
    // The report is to call the rules what the form calls them.
    let headers = study.rulebook.headers();
    let name = |id: &str| headers.iter().find(|header| header.id == id).map_or(id, |header| &header.name).to_owned();
    for variant in &mut study.variants {
        variant.label = Vec::from_iter(variant.label.split('+').map(name)).join(" + ");
    }
    if let (Some("ready-made"), Some(level)) = (fields.get("party"), fields.number("level")?) {
        study.party = Party::ReadyMade(level);
    }
    study.tactics = fields.get("tactics").map(str::to_owned);
    study.runs = fields.number("runs")?.unwrap_or(study.runs);
    study.seed = fields.number("seed")?.unwrap_or(study.seed);
    study.journals = true;
    // One core is left to the table.
    study.threads = std::thread::available_parallelism().ok().map(|cores| (cores.get() - 1).max(1));

    let text = |name| fields.get(name).unwrap_or_default().to_owned();
    let (question, option, values) = (fields.get("question"), text("option"), text("values"));
    // At its middle, the slider leaves an adventure's own setting alone.
    let damage = fields.get("foe-damage").filter(|percent| *percent != "100");
    let mut set = Vec::from_iter(damage.map(|percent| ("foe-damage".to_owned(), percent.to_owned())));
    if question == Some("set") {
        set.push((option.clone(), fields.require("value")?.to_owned()));
    }
    study.variants.iter_mut().for_each(|variant| variant.options.extend(set.clone()));
    Ok(match question {
        Some("sweep") => Box::new(move |watch| study.sweep(&option, &values, watch)),
        Some("tune") => {
            let target = Target::read(fields.require("target")?)?;
            Box::new(move |watch| study.tune(&option, &values, &target, watch))
        }
        _ => Box::new(move |watch| study.simulate(watch)),
    })
}

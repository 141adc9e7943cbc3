//! The whole form of one action: its fields in sections, beside its preview.

use bivouac_engine::{Call, SET};
use bivouac_rules::program::Circumstances;
use bivouac_rules::{Action, Input, Kind, Outline, RuleSet};
use maud::{Markup, html};

use super::field::{ALL, WAS, choice, shortcuts};
use super::{Args, Fieldmaker, address, missing};
use crate::declared::{goes_on, treating};
use crate::pieces::{grouped, prose, refusal_slot, rule_text, sheet_head};
use crate::sight::{Seen, Thing};

pub struct ActionForm<'a> {
    pub seen: &'a Seen<'a>,
    pub rules: &'a RuleSet,
    /// The form is sent to `{base}/act`, and previewed at `{base}/preview`.
    pub base: &'a str,
    pub action: &'a Action,
    /// What the fields start with.
    pub args: &'a Args,
    /// If the action changes a sheet, those of `args` that are on it already. Picking a character then opens it anew.
    pub present: Option<&'a Args>,
    /// The number of the entry that it replaces.
    pub amends: Option<i64>,
}

impl ActionForm<'_> {
    /// The action, with its inputs as this form is to ask for them.
    fn fitted(&self) -> Action {
        let (mut action, goes_on) = (self.action.clone(), goes_on(self.rules, self.action));
        for input in &mut action.inputs {
            if goes_on && input.circumstance {
                // What it was stands, not its default, and is seldom changed.
                (input.default, input.rare) = (Some(String::new()), true);
            } else if self.present.is_some() {
                // What a newcomer would get says nothing of this character.
                input.default = None;
            } else if comes_first(input) {
                input.section.clear();
            }
        }
        if let Some(who) = action.inputs.first_mut().filter(|_| action.name == SET) {
            let names = self.seen.characters.iter().filter(|sheet| !sheet.retired).map(|sheet| sheet.name);
            who.choices = names.chain(["party"]).map(|name| choice(name, name)).collect();
        }
        action
    }

    pub fn render(&self, preview: Markup) -> Markup {
        let Self { seen, base, .. } = *self;
        let (action, goes_on, nothing) = (&self.fitted(), goes_on(self.rules, self.action), Args::new());
        let (call, present) = (Call { args: self.args.clone(), ..Call::default() }, self.present.unwrap_or(&nothing));
        let first = missing(action, &call);
        let fields = Fieldmaker::new(seen, self.args, present, first);
        let gm = seen.viewer.sees(Thing::Workings);
        // A player acts for one character, so there is nobody to pick.
        let (settled, asked) = action.inputs.split_at(usize::from(!gm).min(action.inputs.len()));
        let hidden = settled.iter().filter_map(|input| Some((ALL, &input.name, self.args.get(&input.name)?)));
        let hidden = hidden.chain(present.iter().map(|(name, values)| (WAS, name, values)));
        let listed = || asked.iter().filter(|input| !input.idle && seen.viewer.sees(Thing::Input(input)));
        let (rare, mut common): (Vec<_>, Vec<_>) = listed().partition(|input| input.rare && !input.required);
        // The surroundings are settled before anyone asks for anything.
        common.sort_by_key(|input| (!input.positional, !input.required, !comes_first(input), !input.circumstance));
        let changed = |input: &&Input| self.args.get(&input.name) != present.get(&input.name);
        let subject =
            action.inputs.first().filter(|_| self.present.is_some()).map(|input| format!("{ALL}{}", input.name));
        let personal: Vec<_> = listed().filter(|input| input.per_character).collect();
        let title =
            self.amends.map_or(action.label.clone(), |number| format!("Amend entry {number}: {}", action.label));
        let rules = || seen.outline.rules.iter().filter(|rule| action.rules.contains(&rule.id));
        let rolls = gm && !seen.outline.rolls.is_empty();
        let camp = treating(self.rules, Circumstances::Stored)
            .next()
            .filter(|camp| gm && !goes_on && self.amends.is_none() && camp.name != action.name)
            .filter(|_| listed().any(|input| input.circumstance));
        html! {
            form.sheet.wide method="post" action={ (base) "/act" } data-preview={ (base) "/preview" } novalidate
                data-subject=[subject] data-address=(address(base, action, None)) {
                @for (prefix, name, values) in hidden {
                    @for value in values { input type="hidden" name={ (prefix) (name) } value=(value); }
                }
                input type="hidden" name="do" value=(action.name);
                @if let Some(number) = self.amends { input type="hidden" name="amend" value=(number); }
                (sheet_head(&title, html! { p { (prose(&action.about)) } @if self.amends.is_none() { (self.siblings()) } }))
                .sheet-body {
                    .inputs {
                        (sections(&fields, &common))
                        @if !personal.is_empty() { (fields.exceptions(&personal)) }
                        @if !rare.is_empty() || rolls {
                            details.fold open[rare.iter().any(changed)] {
                                summary { @if goes_on { "Change the circumstances, and more" } @else { "More" } }
                                (sections(&fields, &rare))
                                @if rolls { (rolled(seen.outline)) }
                            }
                        }
                        @if rules().next().is_some() {
                            details.fold open[common.is_empty()] {
                                summary { "The rules for this" }
                                @for rule in rules() { h3 { (rule.title) } (rule_text(rule)) }
                            }
                        }
                    }
                    (preview_pane(gm.then_some(base), preview))
                }
                footer {
                    (refusal_slot())
                    .buttons {
                        button.primary data-first[first.is_none()] {
                            @if self.amends.is_some() { "Amend and play on" } @else { (action.label) }
                        }
                        @if let Some(camp) = camp {
                            button name="do-instead" value=(camp.name) { "Keep as the usual camp" }
                        }
                    }
                }
            }
        }
    }

    /// Actions that share a first word and are equally quick, as the kinds of rest are, are tabs of one flow.
    fn siblings(&self) -> Markup {
        fn family(action: &Action) -> Option<&str> {
            action.name.split_once(' ').map(|(first, _)| first)
        }
        let kin = |other: &&Action| {
            family(other).is_some() && family(other) == family(self.action) && other.quick == self.action.quick
        };
        let siblings: Vec<_> = self.seen.actions().filter(kin).collect();
        html! {
            @if siblings.len() > 1 {
                nav.tabs aria-label="Related actions" {
                    @for other in siblings {
                        a data-dialog href=(address(self.base, other, None))
                            aria-current=[(other.name == self.action.name).then_some("true")] { (other.label) }
                    }
                }
            }
        }
    }
}

/// A time to start at, and what takes one tap, would be missed below the long lists of circumstances.
fn comes_first(input: &Input) -> bool {
    !input.rare && (input.kind == Kind::Time || !shortcuts(input).is_empty())
}

/// The odds take longer than the rest, so the script fetches them apart, from under `odds` if that is given.
pub fn preview_pane(odds: Option<&str>, preview: Markup) -> Markup {
    html! {
        section.preview aria-label="Preview" tabindex="0" {
            h3.eyebrow { "What will happen" }
            @if let Some(base) = odds { div data-slot="odds" data-from={ (base) "/odds" } {} }
            div data-slot="preview" { (preview) }
        }
    }
}

fn sections(fields: &Fieldmaker, inputs: &[&Input]) -> Markup {
    html! {
        @for (heading, inputs) in grouped(inputs.iter().copied(), |input| &input.section) {
            @let lists: Vec<_> = inputs.iter().copied().filter(|input| input.kind == Kind::Characters).collect();
            @let grid = lists.len() > 1 && !heading.is_empty();
            section.part {
                @if !heading.is_empty() && inputs.len() > 1 { h3 { (heading) } }
                @if grid { (fields.grid(heading, &lists)) }
                .fields {
                    @for input in inputs.iter().filter(|input| !grid || input.kind != Kind::Characters) {
                        (fields.field(input))
                    }
                }
            }
        }
    }
}

fn rolled(outline: &Outline) -> Markup {
    html! {
        label.field.broad {
            span.label { "Dice already rolled" }
            input name="rolls" placeholder="WHO:ROLL=5,3" autocomplete="off" spellcheck="false";
            small { "Put a semicolon between rolls. The rolls are " (outline.rolls.join(", ")) "." }
        }
    }
}

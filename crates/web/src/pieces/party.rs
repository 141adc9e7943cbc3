//! The party at a glance: a card for each character, as the rule files choose to show them.

use bivouac_campaign::words;
use bivouac_engine::{Shown, Tone, moment};
use bivouac_rules::{Action, Input, Kind};
use maud::{Markup, html};

use super::{capitalised, grouped, prose, refusal_slot};
use crate::declared;
use crate::form::{self, ALL, Args, Fieldmaker};
use crate::sight::{Seen, SeenSheet, Thing, Viewer};

/// A longer meter is a bar.
const MOST_PIPS: i64 = 8;
/// The sizes of party from which cards are drawn closer, and closer still.
const PACKED: usize = 4;
const CROWDED: usize = 5;
const MOST_DUE: usize = 6;
/// What every rule set calls the return of a character who is away.
const BACK: &str = "back";
/// The keys of undo and redo.
const TAKEN_KEYS: &str = "zy";

/// The number that a quick action takes, if it needs only that and a character, as damage does.
fn amount(action: &Action) -> Option<&Input> {
    let number = action.inputs.get(1).filter(|input| input.required && input.kind == Kind::Number);
    let enough = action.inputs.iter().skip(2).all(|input| !input.required);
    number.filter(|_| action.quick && enough && declared::takes_character_first(action))
}

/// Each action with a letter of its label that no earlier one has.
fn with_keys<'a>(actions: impl Iterator<Item = &'a Action>) -> Vec<(&'a Action, Option<char>)> {
    let mut taken = TAKEN_KEYS.to_owned();
    let key = |action: &'a Action| {
        let initials = action.label.split(' ').filter_map(|word| word.chars().next());
        let mut letters = initials.chain(action.label.chars()).map(|letter| letter.to_ascii_lowercase());
        let key = letters.find(|letter| letter.is_ascii_lowercase() && !taken.contains(*letter));
        taken.extend(key);
        (action, key)
    };
    actions.map(key).collect()
}

/// The quick actions that every card has a field for.
pub fn amount_actions<'a>(seen: &Seen<'a>) -> Vec<(&'a Action, Option<char>)> {
    with_keys(seen.actions().filter(|action| amount(action).is_some()))
}

pub fn toolbar_actions<'a>(seen: &Seen<'a>) -> Vec<(&'a Action, Option<char>)> {
    let wanted = |action: &&Action| seen.viewer != Viewer::Gm || action.quick;
    let mut actions: Vec<_> = seen.actions().filter(wanted).filter(|action| amount(action).is_none()).collect();
    // What concerns the whole party has no other button on the screen, so it comes first.
    actions.sort_by_key(|action| (declared::takes_character_first(action), !action.name.contains(' ')));
    with_keys(actions.into_iter())
}

pub fn toolbar(seen: &Seen, base: &str) -> Markup {
    let gm = seen.viewer == Viewer::Gm;
    html! {
        div #toolbar.buttons {
            @if !seen.characters.is_empty() {
                @for (action, key) in toolbar_actions(seen).into_iter().filter(|(action, _)| !seen.is_moot(action)) {
                    a.button data-dialog href=(form::address(base, action, None)) data-key=[key.filter(|_| gm)] {
                        (action.label) @if let Some(key) = key.filter(|_| gm) { kbd aria-hidden="true" { (key) } }
                        @if !gm { small { (prose(&action.about)) } }
                    }
                }
            }
        }
    }
}

/// What the party as a whole has, such as an open rest.
pub fn banners(seen: &Seen, base: &str) -> Markup {
    html! {
        form #banners method="post" action={ (base) "/act" } {
            @for shown in seen.party.iter().flat_map(|party| &party.shown) {
                div class={ "banner " (tone(shown.tone)) } {
                    p {
                        span.label { (shown.label) } " " b { (shown.text) }
                        @if shown.secret { " " span.tag { "Secret" } }
                        @for detail in &shown.details { small { (prose(&capitalised(detail))) } }
                    }
                    (buttons(seen, shown))
                }
            }
            (refusal_slot())
        }
    }
}

pub fn cards(seen: &Seen, base: &str) -> Markup {
    let gm = seen.viewer == Viewer::Gm;
    let present: Vec<_> = seen.characters.iter().filter(|sheet| !sheet.retired || !gm).collect();
    let amounts = Amounts::new(seen);
    html! {
        div #party.packed[present.len() >= PACKED].crowded[present.len() >= CROWDED] {
            @for (at, sheet) in present.iter().enumerate() {
                article.card.away[sheet.away] id={ "card-" (sheet.who) } tabindex="-1" aria-label=(sheet.name) {
                    (card(seen, sheet, base, !gm, amounts.form(sheet, base, (gm && at < 9).then_some(at + 1))))
                }
            }
            @if let Some(joining) = declared::joining(seen.outline).filter(|_| gm) {
                a.newcomer.alone[present.is_empty()] #newcomer data-dialog data-key="+" href=(form::address(base, joining, None)) {
                    @if present.is_empty() { b { "Nobody is at the fire yet" } }
                    span { "+ " (joining.label) }
                }
                (invitation(base))
            }
        }
    }
}

/// Files can be dropped anywhere on a page that has this.
pub fn invitation(base: &str) -> Markup {
    html! {
        p.invitation {
            a data-dialog data-import href={ (base) "/import" } { "Import characters" }
            " from Foundry, D&D Beyond or a spreadsheet, or drop their files on this page."
        }
    }
}

/// A character's sheet. `whole` spells out every detail, not only what is amiss.
pub fn card(seen: &Seen, sheet: &SeenSheet, base: &str, whole: bool, amount: Markup) -> Markup {
    let lead = sheet.shown.iter().position(|shown| shown.column && shown.meter.is_some());
    let others = || sheet.shown.iter().enumerate().filter(|(at, _)| Some(*at) != lead).map(|(_, shown)| *shown);
    let back = seen.actions().find(|action| sheet.away && action.name == BACK);
    let details = |shown: &Shown| {
        html! {
            @if !shown.details.is_empty() && (whole || shown.tone != Tone::Plain) {
                @let details = capitalised(&shown.details.join("; "));
                small title=(details) { (prose(&details)) }
            }
        }
    };
    html! {
        form.head method="post" action={ (base) "/act" } {
            .card-head {
                h2 { a href={ (base) "/sheet/" (sheet.who) } { (sheet.name) } }
                @if sheet.retired { span.tag { "Retired" } } @else if sheet.away { span.tag { "Away" } }
                @if let Some(shown) = lead.map(|at| sheet.shown[at]) {
                    p class={ "lead " (tone(shown.tone)) } { b { (shown.text) } " " span.label { (shown.label) } }
                }
            }
            @if let Some(back) = back {
                button.small name="press" value=(words::join(&[back.name.clone(), sheet.name.to_owned()])) { (back.label) }
            }
            @if let Some(shown) = lead.map(|at| sheet.shown[at]) {
                div class={ "vital " (tone(shown.tone)) } { (meter(shown, 0)) (details(shown)) (buttons(seen, shown)) }
            }
            (refusal_slot())
        }
        (amount)
        form.marks method="post" action={ (base) "/act" } {
            dl {
                @for shown in others().filter(|shown| shown.column) {
                    div class={ "stat " (tone(shown.tone)) } {
                        dt.label { (shown.label) }
                        dd { (meter(shown, MOST_PIPS)) b { (shown.text) } (buttons(seen, shown)) (details(shown)) }
                    }
                }
                @for (label, group) in grouped(others().filter(|shown| !shown.column), |shown| &shown.label) {
                    .group.metered[group.iter().all(|shown| shown.meter.is_some())] {
                        dt.label { (label) }
                        @for shown in group {
                            dd class=(tone(shown.tone)) title=[(!shown.details.is_empty()).then(|| shown.details.join("; "))] {
                                span.what { (shown.text) } (meter(shown, MOST_PIPS)) (buttons(seen, shown)) (details(shown))
                            }
                        }
                    }
                }
            }
            (refusal_slot())
        }
    }
}

/// The amount field that every card has, drawn once.
struct Amounts<'a> {
    actions: Vec<(&'a Action, Option<char>)>,
    extras: Markup,
}

impl<'a> Amounts<'a> {
    fn new(seen: &Seen<'a>) -> Self {
        let actions = amount_actions(seen);
        let inputs = actions.iter().flat_map(|(action, _)| &action.inputs);
        let optional =
            inputs.filter(|input| !(input.required || input.rare || input.idle || declared::names_characters(input)));
        let args = Args::new();
        let fields = Fieldmaker::new(seen, &args, &args, None);
        let extras = html! { @for (_, same) in grouped(optional, |input| &input.name) { (fields.compact(same[0])) } };
        Self { actions, extras }
    }

    fn form(&self, sheet: &SeenSheet, base: &str, key: Option<usize>) -> Markup {
        html! {
            @if !self.actions.is_empty() && !sheet.away && !sheet.retired {
                form.amount method="post" action={ (base) "/act" } data-reset novalidate {
                    input type="hidden" name={ (ALL) "#1" } value=(sheet.name);
                    .buttons {
                        input name={ (ALL) "#2" } data-amount inputmode="numeric" autocomplete="off" placeholder="0"
                            aria-label={ "Amount for " (sheet.name) } data-key=[key];
                        @for (action, key) in &self.actions {
                            button name="do" value=(action.name) data-key=[key] { (action.label) }
                        }
                    }
                    @if !self.extras.0.is_empty() { .extras { (self.extras) } }
                    (refusal_slot())
                }
            }
        }
    }
}

fn buttons(seen: &Seen, shown: &Shown) -> Markup {
    let allowed = |words: &[String]| {
        seen.viewer == Viewer::Gm
            || words::find_action(seen.outline, words)
                .is_some_and(|(action, _)| seen.viewer.sees(Thing::Action(action)))
    };
    let mut offered = shown.buttons.iter().filter(|(_, words)| allowed(words)).peekable();
    html! {
        @if offered.peek().is_some() {
            span.presses {
                @for (label, command) in offered {
                    button.small name="press" value=(words::join(command)) aria-label={ (label) ": " (shown.text) } title=(label) { (label) }
                }
            }
        }
    }
}

/// The policy allows no inline style, so a bar's length is an SVG attribute.
fn meter(shown: &Shown, most_pips: i64) -> Markup {
    html! {
        @match shown.meter {
            Some((has, of)) if (1..=most_pips).contains(&of) => span.pips aria-hidden="true" {
                @for pip in 1..=of { @if pip <= has { i.on {} } @else { i {} } }
            },
            Some((has, of)) if of > 0 => svg.gauge aria-hidden="true" {
                rect height="100%" width={ (i128::from(has.clamp(0, of)) * 100 / i128::from(of)) "%" } {}
            },
            _ => {}
        }
    }
}

pub fn tone(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Warn => "warn",
        Tone::Bad => "bad",
    }
}

pub fn due(seen: &Seen) -> Markup {
    html! {
        section #due.panel hidden[seen.due.is_empty()] {
            h2.eyebrow { "Coming due" }
            ol.dues {
                @for due in seen.due.iter().take(MOST_DUE) {
                    li {
                        b title=(moment(due.at)) { (wait(due.at - seen.now)) }
                        span { (capitalised(&due.text)) @if due.secret { " " span.tag { "Secret" } } }
                    }
                }
            }
            @if seen.due.len() > MOST_DUE { p.quiet { "and " (seen.due.len() - MOST_DUE) " more" } }
        }
    }
}

fn wait(minutes: i64) -> String {
    match (minutes / (24 * 60), minutes / 60 % 24, minutes % 60) {
        _ if minutes <= 0 => "now".to_owned(),
        (0, 0, minutes) => format!("in {minutes}m"),
        (0, hours, 0) => format!("in {hours}h"),
        (0, hours, minutes) => format!("in {hours}h {minutes}m"),
        (days, 0, _) => format!("in {days}d"),
        (days, hours, _) => format!("in {days}d {hours}h"),
    }
}

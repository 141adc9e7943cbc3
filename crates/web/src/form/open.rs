//! Opens a form for a viewer, with what it starts from and its first preview.

use bivouac_campaign::{Command, Request, Snapshot, words};
use bivouac_engine::{Call, Shown};
use bivouac_rules::Action;
use maud::{Markup, html};

use super::layout::{ActionForm, preview_pane};
use super::{Args, missing, preview};
use crate::access::Visit;
use crate::declared::{goes_on, takes_character_first};
use crate::pieces::{refusal_slot, sheet_head};
use crate::problem::{Problem, Reply};
use crate::sight::{Seen, Thing, Viewer};

/// An action's form with its first preview. A new command starts from the usual camp, or from the sheet that it edits.
pub fn action_form(visit: &Visit, action: &Action, mut args: Args, amends: Option<i64>) -> Reply {
    if !visit.viewer.sees(Thing::Action(action)) {
        return Err(Problem::forbidden("Only the GM can do that."));
    }
    let view = visit.table.view()?;
    let (seen, now) = (Seen::new(&view, visit.viewer), &view.snapshot);
    let first = action.inputs.first().map(|input| &input.name);
    let named = first.and_then(|first| args.get(first)?.first().cloned());
    let subject = match visit.viewer {
        Viewer::Player(who) => Some(seen.name(who)),
        Viewer::Gm => named.as_deref().or_else(|| obvious_subject(&seen, action)),
    };
    if let Some((first, subject)) = first.zip(subject).filter(|_| named.is_none() || visit.viewer != Viewer::Gm) {
        args.insert(first.clone(), vec![subject.to_owned()]);
    }
    let request = Request::act(Call { action: action.name.clone(), args: args.clone(), force: false });
    let preview =
        foresee(visit, amended(request, amends)).unwrap_or_else(|problem| problem.of_form(action).last_word().markup());
    let on_sheet = |name| bivouac_exchange::present_flags(now, action, name);
    let edits =
        seen.characters.iter().find(|sheet| !sheet.retired).is_some_and(|anyone| !on_sheet(anyone.name).is_empty());
    let present =
        (edits && amends.is_none() && visit.viewer == Viewer::Gm).then(|| subject.map(on_sheet).unwrap_or_default());
    let start = usual(visit.viewer, now, action, amends).into_iter().chain(present.clone().unwrap_or_default());
    let (args, base) = (&start.chain(args).collect(), &visit.base());
    Ok(ActionForm { seen: &seen, rules: &now.rules, base, action, args, present: present.as_ref(), amends }
        .render(preview))
}

/// The only character whose sheet offers this action, as only the dead are offered a revival.
fn obvious_subject<'a>(seen: &Seen<'a>, action: &Action) -> Option<&'a str> {
    let is_it =
        |words: &[String]| words::find_action(seen.outline, words).is_some_and(|(found, _)| found.name == action.name);
    let offers = |shown: &&Shown| shown.buttons.iter().any(|(_, words)| is_it(words));
    let mut offering = seen.characters.iter().filter(|sheet| sheet.shown.iter().any(offers));
    offering.next().filter(|_| offering.next().is_none() && takes_character_first(action)).map(|sheet| sheet.name)
}

/// A command line to look over and change, beside its preview.
pub fn line_form(visit: &Visit, title: &str, line: &str, amends: Option<i64>) -> Reply {
    let view = visit.table.view()?;
    let request = words::split(line).and_then(|typed| words::parse(&view.snapshot.rules.outline, &typed));
    let preview = request.map_err(Problem::from).and_then(|request| foresee(visit, amended(request, amends)));
    let base = visit.base();
    Ok(html! {
        form.sheet method="post" action={ (base) "/act" } data-preview={ (base) "/preview" } {
            @if let Some(number) = amends { input type="hidden" name="amend" value=(number); }
            (sheet_head(title, html! {}))
            .sheet-body {
                label.field.inputs { span.label { "Command" } input name="line" value=(line) autocomplete="off" spellcheck="false"; }
                (preview_pane(Some(&base), preview.unwrap_or_else(|problem| problem.last_word().markup())))
            }
            footer { (refusal_slot()) .buttons { button.primary data-first { "Go ahead" } } }
        }
    })
}

/// What the usual camp gives the circumstances of a new command.
pub fn usual(viewer: Viewer, now: &Snapshot, action: &Action, amends: Option<i64>) -> Args {
    if amends.is_some() || !viewer.sees(Thing::Workings) || goes_on(&now.rules, action) {
        return Args::new();
    }
    let mut usual = bivouac_engine::usual(&now.state);
    usual.retain(|name, _| action.inputs.iter().any(|input| input.name == *name && input.circumstance && !input.idle));
    usual
}

/// The preview of a request, or what it still lacks.
pub fn foresee(visit: &Visit, request: Request) -> Reply {
    let view = visit.table.view()?;
    let command = if let Command::Amend { command, .. } = &request.command { command } else { &request.command };
    if let Command::Act(calls) = command
        && let Some(call) = calls.first()
        && let Some(action) = view.snapshot.rules.outline.action(&call.action)
        && let Some(input) = missing(action, call)
    {
        return Ok(html! { p.quiet { "Fill in “" (input.label) "” to see it." } });
    }
    let (before, receipt) = visit.table.preview(visit.viewer, request)?;
    preview::preview(visit.viewer, &before, &receipt)
}

/// The request in place of an entry, if one is named.
pub fn amended(request: Request, number: Option<i64>) -> Request {
    match number {
        Some(number) => {
            let command = Command::Amend { number, command: Box::new(request.command) };
            Request { command, words: Vec::new(), ..request }
        }
        None => request,
    }
}

/// A sheet's button acts at once, unless its action has more to ask. Then this is the form that it opens.
pub fn form_for_button(visit: &Visit, line: &str) -> Reply<Option<Markup>> {
    let view = visit.table.view()?;
    let outline = &view.snapshot.rules.outline;
    let words = words::split(line)?;
    let Some((action, rest)) = words::find_action(outline, &words) else { return Ok(None) };
    let args = match words::parse(outline, &words).map(|request| request.command) {
        Ok(Command::Act(mut calls)) if calls.len() == 1 => calls.remove(0).args,
        _ => action.inputs.iter().zip(rest).map(|(input, word)| (input.name.clone(), vec![word.clone()])).collect(),
    };
    let mut unfilled = action.inputs.iter().filter(|input| !args.contains_key(&input.name));
    match unfilled.any(|input| input.required || !(input.positional || input.rare || input.idle)) {
        true => action_form(visit, action, args, None).map(Some),
        false => Ok(None),
    }
}

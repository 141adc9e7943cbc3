//! What compiles, but can never come into play.

use std::collections::{BTreeMap, HashSet};

use super::builder::Builder;
use super::{Compiler, HOOKS, Symbol};
use crate::file::{Node, Value};
use crate::modules::Loaded;
use crate::program::{Op, Operand, Type};
use crate::syntax::{Formula, FormulaKind};
use crate::{Library, ModuleKind, suggest};

/// One way for a condition to hold: the least and the most that each name in it may then be.
type Way = BTreeMap<String, (i64, i64)>;

/// A condition with more ways than this is taken on trust.
const MAX_WAYS: usize = 16;
const ANYTHING: (i64, i64) = (i64::MIN, i64::MAX);

impl<'a> Builder<'_, 'a> {
    /// Goes by the condition's own words and the fixed bounds of stats, and never by an option's present value.
    pub fn check_condition(&mut self, when: &Formula<'a>) {
        if self.ways(when, true).is_empty() {
            let hint = "its parts contradict each other, or a stat's `min` or `max`";
            self.compiler.complaints.push(when.span.warning("this `when` can never be true").hint(hint));
        }
    }

    fn ways(&self, test: &Formula<'a>, wanted: bool) -> Vec<Way> {
        let ways = match &test.kind {
            FormulaKind::Not(inner) => self.ways(inner, !wanted),
            FormulaKind::Binary(sign @ ("and" | "or"), left, right) => {
                let (left, right) = (self.ways(left, wanted), self.ways(right, wanted));
                match (*sign == "and") == wanted {
                    true => left.iter().flat_map(|one| right.iter().filter_map(|other| both(one, other))).collect(),
                    false => [left, right].concat(),
                }
            }
            FormulaKind::Binary(sign, left, right) => {
                match (self.fixed(left), self.fixed(right).or(self.word(left, right))) {
                    (_, Some(value)) => self.narrowed(left, &passing(sign, value, wanted)),
                    (Some(value), None) => {
                        let mirrored: String = sign.chars().map(mirror).collect();
                        self.narrowed(right, &passing(&mirrored, value, wanted))
                    }
                    _ => vec![Way::new()],
                }
            }
            _ => self.narrowed(test, &[(wanted.into(), wanted.into())]),
        };
        if ways.len() > MAX_WAYS { vec![Way::new()] } else { ways }
    }

    fn narrowed(&self, term: &Formula<'a>, ranges: &[(i64, i64)]) -> Vec<Way> {
        let (name, bounds) = match (self.fixed(term), path(term)) {
            (Some(value), _) => (None, (value, value)),
            (None, Some(name)) => (Some(name.clone()), self.bounds(&name)),
            (None, None) => return vec![Way::new()],
        };
        let possible = ranges.iter().filter_map(|range| overlap(*range, bounds));
        possible.map(|range| name.iter().map(|name| (name.clone(), range)).collect()).collect()
    }

    fn is_local(&self, name: &str) -> bool {
        self.locals.iter().any(|(local, _)| *local == name)
    }

    fn fixed(&self, term: &Formula<'a>) -> Option<i64> {
        match (&term.kind, term.bare_name().map(|name| name.text)) {
            (FormulaKind::Literal(value, _), _) => Some(*value),
            (FormulaKind::Binary("*", left, right), _) => self.fixed(left)?.checked_mul(self.fixed(right)?),
            (_, Some(truth @ ("yes" | "no"))) => Some((truth == "yes").into()),
            _ => None,
        }
    }

    /// The place of a row that a stat or a parameter is compared with.
    fn word(&self, term: &Formula<'a>, word: &Formula<'a>) -> Option<i64> {
        let (name, word) = (term.bare_name()?.text, word.bare_name().filter(|word| !self.is_local(word.text))?);
        let ty = match (self.locals.iter().rfind(|(local, _)| *local == name), self.symbol(name)) {
            (Some((_, local)), _) => local.as_ref()?.ty,
            (None, Some(Symbol::Stat(stat))) => self.compiler.stats[stat].ty,
            _ => return None,
        };
        if let Operand::Constant(place) = self.compiler.row(ty, word.text)?.operand { Some(place) } else { None }
    }

    fn bounds(&self, name: &str) -> (i64, i64) {
        let Some(Symbol::Stat(stat)) = self.symbol(name).filter(|_| !self.is_local(name)) else { return ANYTHING };
        let stat = &self.compiler.stats[stat];
        let bound = |key| match stat.declaration.get(key) {
            Some(Node { value: Value::Number(bound), .. }) if stat.ty == Type::Number => Some(*bound),
            _ => None,
        };
        (bound("min").unwrap_or(i64::MIN), bound("max").unwrap_or(i64::MAX))
    }
}

/// `hp` or `rest-kind.long`, but nothing with brackets.
fn path(term: &Formula) -> Option<String> {
    let FormulaKind::Use(usage) = &term.kind else { return None };
    let on = usage.on.as_ref().map_or(Some(String::new()), |on| Some(path(on)? + "."))?;
    usage.args.is_empty().then(|| on + usage.name.text)
}

fn mirror(sign: char) -> char {
    match sign {
        '<' => '>',
        '>' => '<',
        other => other,
    }
}

/// The numbers for which `NUMBER sign value` comes out as wanted.
fn passing(sign: &str, value: i64, wanted: bool) -> Vec<(i64, i64)> {
    let sides = [
        (sign.contains(['<', '!']), (i64::MIN, value.saturating_sub(1))),
        (sign.contains('=') && sign != "!=", (value, value)),
        (sign.contains(['>', '!']), (value.saturating_add(1), i64::MAX)),
    ];
    let runs = sides.chunk_by(|one, next| one.0 == next.0).filter(|run| run[0].0 == wanted);
    runs.map(|run| (run[0].1.0, run[run.len() - 1].1.1)).collect()
}

fn overlap(one: (i64, i64), other: (i64, i64)) -> Option<(i64, i64)> {
    Some((one.0.max(other.0), one.1.min(other.1))).filter(|(least, most)| least <= most)
}

fn both(one: &Way, other: &Way) -> Option<Way> {
    let mut way = one.clone();
    for (name, range) in other {
        let known = way.entry(name.clone()).or_insert(ANYTHING);
        *known = overlap(*known, *range)?;
    }
    Some(way)
}

impl Compiler<'_> {
    pub(super) fn check_rules_are_used(&mut self) {
        let ops = self.program.functions.iter().flat_map(|function| &function.ops);
        let mut used: HashSet<&str> = ops
            .filter_map(
                |op| if let Op::Reach(rule) = op { Some(&*self.program.rule_ids[*rule as usize]) } else { None },
            )
            .collect();
        used.extend(self.outline.options.iter().filter_map(|option| option.rule.as_deref()));
        used.extend(self.outline.actions.iter().flat_map(|action| &action.rules).map(String::as_str));
        for rule in self.declarations.of("rule") {
            if !used.contains(rule.name) && self.outline.rules.iter().any(|in_force| in_force.id == rule.name) {
                let hint = format!(
                    "write `rule = \"{}\"` on what carries it out, and see that its `when` can be true",
                    rule.name
                );
                self.complaints
                    .push(rule.span.warning(format!("the rule `{}` can never come into play", rule.name)).hint(hint));
            }
        }
    }

    /// A part offers steps for others to call, so only rule sets and modules are held to using theirs.
    pub(super) fn check_steps_are_called(&mut self, loaded: &Loaded) {
        for one in HOOKS.into_iter().chain(["step"]).flat_map(|section| self.declarations.of(section)) {
            let Some(Symbol::Routine(routine)) = self.symbols.get(one.name) else { continue };
            let step = &self.routines[*routine];
            let runs = step.is_value || step.called || step.function == self.program.anchors.rules_changed;
            if !runs && loaded.files[one.span.file as usize].header.kind != ModuleKind::Part {
                let hint = format!("write `{}` as a line of an action, a hook or a timer", one.name);
                self.complaints.push(one.span.warning(format!("nothing calls the step `{}`", one.name)).hint(hint));
            }
        }
    }

    /// A misspelt module in a `with` would leave its declaration out without a word.
    pub(super) fn check_modules_exist(&mut self, library: &dyn Library) {
        let ids = library.ids();
        for (id, span) in &self.declarations.conditions {
            if self.complaints.len() >= crate::diagnostic::MAX_COMPLAINTS {
                break;
            }
            if !ids.contains(id) {
                self.complaints.push(span.warning(format!("there is no module `{id}`")).hint(suggest(id, &ids)));
            }
        }
    }
}

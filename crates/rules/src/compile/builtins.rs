//! The functions that the language itself has.

use super::Symbol;
use super::arithmetic::ordered;
use super::builder::{Builder, ONE, Typed, ZERO};
use crate::diagnostic::{Checked, Span};
use crate::literal::{DAY, Dice, MAX_DICE, MAX_NUMBER};
use crate::nearest;
use crate::program::{CHARACTER_LAYOUT, Math, Op, Operand, Type};
use crate::syntax::{Formula, FormulaKind, Use};

pub const BUILTINS: &[&str] = &[
    "if",
    "min",
    "max",
    "abs",
    "floor",
    "ceil",
    "trunc",
    "round",
    "mod",
    "count",
    "any",
    "sum",
    "first",
    "list",
    "join",
    "roll",
    "check",
    "draw",
    "ask",
    "choose",
    "why",
    "given",
    "overrides",
    "add",
    "dice",
    "shift",
    "next",
    "day-of",
    "time-of",
    "lookup",
    "run-clock",
    "delay-deadlines",
];

/// Puts a call's arguments, given in order or by name, beside the parameters.
pub(super) fn match_arguments<'f, 'a>(usage: &'f Use<'a>, names: &[&str]) -> Checked<Vec<Option<&'f Formula<'a>>>> {
    let mut matched = vec![None; names.len()];
    let takes = || {
        format!(
            "`{}` takes {}",
            usage.name.text,
            if names.is_empty() { "nothing".to_owned() } else { names.join(", ") }
        )
    };
    for (place, (name, formula)) in usage.args.iter().enumerate() {
        let place = name.map_or(Ok(place), |name| {
            let unknown = || {
                let near = nearest(name.text, names).map(|near| format!("did you mean `{near}`?"));
                name.span
                    .error(format!("`{}` takes no `{}`", usage.name.text, name.text))
                    .hint(near.unwrap_or_else(|| format!("to compare, write `==`; {}", takes())))
            };
            names.iter().position(|known| *known == name.text).ok_or_else(unknown)
        })?;
        match matched.get_mut(place) {
            Some(slot @ None) => *slot = Some(formula),
            _ => return Err(formula.span.error("this is one value too many").hint(takes())),
        }
    }
    Ok(matched)
}

/// The first `N` parameters must be given; the `M` after them may be.
pub(super) type Arguments<'f, 'a, const N: usize, const M: usize> =
    ([&'f Formula<'a>; N], [Option<&'f Formula<'a>>; M]);

pub(super) fn arguments<'f, 'a, const N: usize, const M: usize>(
    usage: &'f Use<'a>,
    needed: [&str; N],
    optional: [&str; M],
) -> Checked<Arguments<'f, 'a, N, M>> {
    let matched = match_arguments(usage, &[&needed[..], &optional[..]].concat())?;
    let given: Vec<_> = matched[..N].iter().flatten().copied().collect();
    let missing = |_| {
        usage
            .name
            .span
            .error(format!("`{}` is missing a value", usage.name.text))
            .hint(format!("it takes {}", needed.join(", ")))
    };
    Ok((given.try_into().map_err(missing)?, std::array::from_fn(|at| matched[N + at])))
}

fn exactly<'f, 'a, const N: usize>(usage: &'f Use<'a>, needed: [&str; N]) -> Checked<[&'f Formula<'a>; N]> {
    arguments(usage, needed, []).map(|(given, [])| given)
}

impl<'a> Builder<'_, 'a> {
    pub fn builtin(&mut self, usage: &Use<'a>, span: Span, wanted: Option<Type>) -> Checked<Typed> {
        let name = usage.name.text;
        let day = Operand::Constant(DAY);
        match name {
            "if" if usage.args.len() > 3 => {
                Err(span.error("`if` takes three values").hint("put one inside another: `if(a, 1, if(b, 2, 3))`"))
            }
            "if" => self.either(exactly(usage, ["condition", "then", "otherwise"])?, wanted),
            "floor" | "ceil" | "trunc" | "round" => self.rounded(name, exactly(usage, ["division"])?[0]),
            "min" | "max" if usage.args.len() > 1 => self.extreme(usage, wanted),
            "count" | "any" | "sum" | "first" | "list" | "min" | "max" => {
                self.aggregate(name, exactly(usage, ["list"])?[0], span)
            }
            "roll" | "check" => self.roll(usage, span),
            "draw" => self.draw(usage, span),
            "ask" => self.ask(usage, span),
            "choose" => self.choose(usage, span),
            "add" => self.add(usage, span),
            "lookup" => exactly(usage, ["table", "number"]).and_then(|[table, number]| self.lookup(table, number)),
            "why" => self.why(exactly(usage, ["value"])?[0]),
            "abs" => {
                let number = self.typed(exactly(usage, ["number"])?[0], Type::Number)?;
                let negated = self.math(Math::Subtract, ZERO, number);
                Ok(Typed::new(self.math(Math::Max, number, negated), Type::Number))
            }
            "mod" => {
                let [above, below] = exactly(usage, ["number", "divisor"])?;
                let above = self.formula(above, None)?;
                let ty = if above.ty == Type::Duration { above.ty } else { Type::Number };
                let (above, below) = (self.fit(above, ty, span)?, self.typed(below, ty)?);
                Ok(Typed::new(self.math(Math::Mod, above, below), ty))
            }
            "join" => usage.args.iter().try_fold(Typed::new(ZERO, Type::Text), |joined, (_, formula)| {
                let part = self.formula(formula, Some(Type::Text))?;
                let b = self.fit(part, Type::Prose, formula.span)?;
                let ty = if part.ty == Type::Prose { part.ty } else { joined.ty };
                Ok(Typed::new(self.compute(|to| Op::Join { to, a: joined.operand, b }), ty))
            }),
            "given" => {
                let level = self.given(exactly(usage, ["input"])?[0])?;
                Ok(Typed::new(self.math(Math::Less, ZERO, level), Type::YesNo))
            }
            "overrides" => {
                let [one, other] = exactly(usage, ["input", "other"])?;
                let (one, other) = (self.given(one)?, self.given(other)?);
                let bar = self.math(Math::Max, other, ONE);
                Ok(Typed::new(self.math(Math::AtMost, bar, one), Type::YesNo))
            }
            "dice" => {
                let [count, sides] = exactly(usage, ["count", "sides"])?;
                let [count, sides] = [(count, MAX_DICE + 1), (sides, MAX_NUMBER + 1)]
                    .map(|(part, most)| self.typed(part, Type::Number).map(|part| self.between(part, 0, most)));
                let count = self.math(Math::Multiply, count?, Operand::Constant(Dice::COUNT));
                Ok(Typed::new(self.math(Math::Add, count, sides?), Type::Dice))
            }
            "shift" => {
                let [row, by] = exactly(usage, ["row", "steps"])?;
                let Typed { operand, ty: ty @ Type::Row(table) } = self.formula(row, wanted)? else {
                    return Err(row.span.error("`shift` moves along a table").hint("give it a row, such as a quality"));
                };
                let by = self.typed(by, Type::Number)?;
                let moved = self.math(Math::Add, operand, by);
                Ok(Typed::new(
                    self.between(moved, 1, self.compiler.program.tables[table as usize].rows.len() as i64),
                    ty,
                ))
            }
            "next" => {
                let [time, from] = exactly(usage, ["time", "from"])?;
                let (time, from) = (self.typed(time, Type::Time)?, self.typed(from, Type::Moment)?);
                let gap = self.math(Math::Subtract, time, from);
                let wait = self.math(Math::Mod, gap, day);
                Ok(Typed::new(self.math(Math::Add, from, wait), Type::Moment))
            }
            "day-of" => {
                let moment = self.typed(exactly(usage, ["moment"])?[0], Type::Moment)?;
                let passed = self.math(Math::Floor, moment, day);
                Ok(Typed::new(self.math(Math::Add, passed, ONE), Type::Number))
            }
            "time-of" => {
                let moment = self.typed(exactly(usage, ["moment"])?[0], Type::Moment)?;
                Ok(Typed::new(self.math(Math::Mod, moment, day), Type::Time))
            }
            "run-clock" => {
                self.effect(span)?;
                let until = self.typed(exactly(usage, ["until"])?[0], Type::Moment)?;
                Ok(Typed::new(self.call(self.compiler.run_clock, ZERO, &[until], span), Type::Nothing))
            }
            "delay-deadlines" => self.delay_deadlines(exactly(usage, ["duration"])?[0], span),
            _ => Err(self.unknown_call(usage.name)),
        }
    }

    fn between(&mut self, value: Operand, least: i64, most: i64) -> Operand {
        let raised = self.math(Math::Max, value, Operand::Constant(least));
        self.math(Math::Min, raised, Operand::Constant(most))
    }

    fn either(&mut self, [test, then, otherwise]: [&Formula<'a>; 3], wanted: Option<Type>) -> Checked<Typed> {
        let (result, second, after) = (Operand::Register(self.register()), self.label(), self.label());
        self.branch(test, false, second)?;
        let first = self.formula(then, wanted)?;
        self.assign(result, first.operand);
        self.emit(Op::Jump(after));
        self.place(second);
        let other = self.formula(otherwise, Some(first.ty))?;
        let ty = if (first.ty, other.ty) == (Type::Text, Type::Prose) { other.ty } else { first.ty };
        let other = self.fit(other, ty, otherwise.span)?;
        self.assign(result, other);
        self.place(after);
        Ok(Typed::new(result, ty))
    }

    fn extreme(&mut self, usage: &Use<'a>, wanted: Option<Type>) -> Checked<Typed> {
        let math = if usage.name.text == "min" { Math::Min } else { Math::Max };
        let first = self.formula(&usage.args[0].1, wanted)?;
        let ty = if ordered(first.ty) { first.ty } else { Type::Number };
        let mut extreme = self.fit(first, ty, usage.args[0].1.span)?;
        for (_, other) in &usage.args[1..] {
            let other = self.typed(other, ty)?;
            extreme = self.math(math, extreme, other);
        }
        Ok(Typed::new(extreme, ty))
    }

    /// The symbol that `name` or `someone.name` means, and whose it is.
    fn named<'f>(&mut self, formula: &'f Formula<'a>) -> Checked<Option<(Symbol, Option<Operand>, &'f Use<'a>)>> {
        let FormulaKind::Use(usage) = &formula.kind else { return Ok(None) };
        let of = usage.on.as_ref().map(|on| self.typed(on, Type::CHARACTER)).transpose()?;
        Ok(Some((self.symbol(usage.name.text).ok_or_else(|| self.unknown(usage.name, None))?, of, usage)))
    }

    fn given(&mut self, input: &Formula<'a>) -> Checked<Operand> {
        let Some((Symbol::Input(input_index), of, _)) = self.named(input)? else {
            return Err(input
                .span
                .error("this is not an input")
                .hint("only what is typed with a command can be given"));
        };
        let (layout, cell) = self.compiler.program.inputs[input_index].given;
        let record = self.owner(layout, of, input.span);
        Ok(self.load(record, cell))
    }

    fn why(&mut self, value: &Formula<'a>) -> Checked<Typed> {
        let reasons = self.variable(ZERO);
        self.explaining(Op::IfQuiet, |builder| {
            let Some((Symbol::Routine(routine), of, usage)) = builder.named(value)? else {
                return Err(value
                    .span
                    .error("only a value can tell why")
                    .hint("its `why`, and those of its changes, are the answer"));
            };
            builder.call_routine(routine, of.unwrap_or(builder.subject), usage, value.span, true)?;
            let taken = builder.compute(|to| Op::TakeReasons { to });
            builder.assign(reasons, taken);
            Ok(Typed::new(reasons, Type::Prose))
        })
    }

    /// `add(character)`, or `add(injuries, name = "sprain", days = 3)`.
    fn add(&mut self, usage: &Use<'a>, span: Span) -> Checked<Typed> {
        self.effect(span)?;
        let list = &usage.args[0].1;
        let (layout, of) = match &list.kind {
            FormulaKind::Over(None, clause) if clause.among.is_none() && clause.filter.is_none() => {
                (CHARACTER_LAYOUT, None)
            }
            _ if let Some((Symbol::List(layout), of, _)) = self.named(list)? => (layout, of),
            _ => {
                return Err(list
                    .span
                    .error("this is not a list")
                    .hint("write it like `add(injuries, name = \"sprain\")`"));
            }
        };
        let mut values = Vec::new();
        for (name, formula) in &usage.args[1..] {
            let unnamed = || formula.span.error("which field is this for?").hint("write `FIELD = ...`");
            let (cell, ty) = self.item_field(layout, name.ok_or_else(unnamed)?)?;
            values.push((cell, self.typed(formula, ty)?));
        }
        let owner = self.owner(self.compiler.program.layouts[layout as usize].owner, of, span);
        let record = self.compute(|to| Op::Append { to, owner, layout });
        let subject = if layout == CHARACTER_LAYOUT { record } else { of.unwrap_or(self.subject) };
        let fields = &self.compiler.program.layouts[layout as usize].fields;
        for (cell, start) in fields.iter().filter_map(|field| Some((field.cell, field.start?))).collect::<Vec<_>>() {
            let from = self.call(start, subject, &[], span);
            self.emit(Op::Store { record, cell, from });
        }
        values.into_iter().for_each(|(cell, from)| self.emit(Op::Store { record, cell, from }));
        self.list_changed(layout, owner, span);
        Ok(Typed::new(record, Type::Record(layout)))
    }
}

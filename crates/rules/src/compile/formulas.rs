//! Checks and lowers formulas, conditions and templates.

use super::builder::{Builder, ONE, Typed, ZERO};
use crate::diagnostic::{Checked, Span};
use crate::file::Node;
use crate::program::{Op, Operand, Piece, Target, Type};
use crate::syntax::{self, Formula, FormulaKind, MAX_NESTING, Part};

impl<'a> Builder<'_, 'a> {
    /// `wanted` tells which table a bare word belongs to. It is not checked here.
    pub fn formula(&mut self, formula: &Formula<'a>, wanted: Option<Type>) -> Checked<Typed> {
        if self.compiler.nesting >= MAX_NESTING {
            return Err(formula
                .span
                .error("too many values rest on each other here")
                .hint("declare the ones that others use first"));
        }
        self.compiler.carry_on()?;
        self.compiler.size += 1;
        self.compiler.nesting += 1;
        let lowered = self.lower(formula, wanted);
        self.compiler.nesting -= 1;
        lowered
    }

    fn lower(&mut self, formula: &Formula<'a>, wanted: Option<Type>) -> Checked<Typed> {
        match &formula.kind {
            FormulaKind::Literal(0, Type::Number) if wanted == Some(Type::Duration) => {
                Ok(Typed::new(ZERO, Type::Duration))
            }
            FormulaKind::Literal(value, ty) => Ok(Typed::constant(*value, *ty)),
            FormulaKind::Template(parts) => self.template(parts),
            FormulaKind::Use(usage) => self.usage(usage, formula.span, wanted),
            FormulaKind::Not(_) | FormulaKind::Binary("and" | "or", ..) => {
                let (truth, after) = (self.variable(ZERO), self.label());
                self.branch(formula, false, after)?;
                self.assign(truth, ONE);
                self.place(after);
                Ok(Typed::new(truth, Type::YesNo))
            }
            FormulaKind::Binary(sign, left, right) => {
                let left = self.formula(left, None)?;
                self.binary(sign, left, right, formula.span)
            }
            FormulaKind::Over(..) => Err(formula
                .span
                .error("a list cannot be gone through here")
                .hint("that takes count, any, sum, min, max, first, list, draw or choose")),
        }
    }

    pub fn typed(&mut self, formula: &Formula<'a>, ty: Type) -> Checked<Operand> {
        let constant =
            matches!(&formula.kind, FormulaKind::Template(parts) if matches!(parts[..], [] | [Part::Words(_)]));
        if ty == Type::Prose && !constant {
            let prose = self.variable(ZERO);
            self.explaining(Op::IfQuiet, |builder| builder.words(formula).map(|text| builder.assign(prose, text)))?;
            return Ok(prose);
        }
        let found = self.formula(formula, Some(ty))?;
        if (found.ty, ty) == (Type::Number, Type::Dice) {
            return Ok(self.math(
                crate::program::Math::Multiply,
                found.operand,
                Operand::Constant(crate::literal::Dice::BONUS),
            ));
        }
        // A parameter of some other step can happen to be a word of a table too.
        self.fit(found, ty, formula.span).map_err(|misfit| match formula.bare_name() {
            Some(name) if self.given_elsewhere(name.text).is_some() => self.unknown(name, None),
            _ => misfit,
        })
    }

    /// An explanation, where it is already known that someone listens.
    pub fn words(&mut self, formula: &Formula<'a>) -> Checked<Operand> {
        let found = self.formula(formula, Some(Type::Prose))?;
        self.fit(found, Type::Prose, formula.span)
    }

    pub fn fit(&self, found: Typed, wanted: Type, span: Span) -> Checked<Operand> {
        let hint = match (found.ty, wanted) {
            (Type::Text, Type::Prose) => return Ok(found.operand),
            (found_type, _) if found_type == wanted => return Ok(found.operand),
            (Type::Dice, Type::Number) => "roll them: `roll(NAME, 1d6)`",
            (Type::Number, Type::YesNo) => "compare it, such as `... > 0`",
            (Type::YesNo, Type::Number) => "write `if(..., 1, 0)`",
            (Type::Number, Type::Duration) => "give it a unit, such as `8h` or `days * 1d`",
            (Type::Duration, Type::Number) => "count its hours or days: `floor(... / 1h)`",
            (Type::Record(_), Type::YesNo) => "compare it: `... != none`",
            (Type::Text, Type::Row(_)) => "write the word without quotes",
            (Type::Prose, Type::Text) => "an explanation can be said, but no rule can depend on it",
            (_, Type::Text | Type::Prose) => "put it in a text: \"{...}\"",
            (Type::Nothing, _) => "a step has a result only if it declares `gives`",
            _ => "check the order of the values, and what each name stands for",
        };
        let (wanted, found) = (self.compiler.type_in_words(wanted), self.compiler.type_in_words(found.ty));
        Err(span.error(format!("{wanted} is needed here, but this is {found}")).hint(hint))
    }

    /// A field that holds a formula, or for a text a template.
    pub fn field(&mut self, node: &'a Node, ty: Type) -> Checked<Operand> {
        let parse = if matches!(ty, Type::Text | Type::Prose) { syntax::template } else { syntax::formula };
        self.typed(&parse(node)?, ty)
    }

    /// Jumps if the condition comes out as `when`.
    pub fn branch(&mut self, test: &Formula<'a>, when: bool, to: Target) -> Checked<()> {
        match &test.kind {
            FormulaKind::Not(inner) => self.branch(inner, !when, to),
            FormulaKind::Binary(sign @ ("and" | "or"), left, right) => {
                let (decides, after) = (*sign == "or", self.label());
                self.branch(left, decides, if decides == when { to } else { after })?;
                self.branch(right, when, to)?;
                self.place(after);
                Ok(())
            }
            _ => self.typed(test, Type::YesNo).map(|test| self.jump_if(test, when, to)),
        }
    }

    /// Jumps unless a declaration's `when`, if it has one, holds.
    pub fn unless(&mut self, when: Option<&'a Node>, to: Target) {
        let was_pure = std::mem::replace(&mut self.pure, true);
        let done = when.map_or(Ok(()), |when| {
            let when = syntax::formula(when)?;
            self.branch(&when, false, to).map(|()| self.check_condition(&when))
        });
        self.pure = was_pure;
        self.compiler.report(done);
    }

    fn template(&mut self, parts: &[Part<'a>]) -> Checked<Typed> {
        let (mut pieces, mut ty) = (Vec::new(), Type::Text);
        for part in parts {
            pieces.push(match part {
                Part::Words(words) => {
                    self.compiler.size += words.len() / 16;
                    Piece::Words(words.clone())
                }
                Part::Value(formula, "") => {
                    let value = self.formula(formula, None)?;
                    match value.ty {
                        Type::List(_) | Type::Nothing => _ = self.fit(value, Type::Number, formula.span)?,
                        Type::Prose => ty = Type::Prose,
                        _ => {}
                    }
                    Piece::Value(value.operand, value.ty)
                }
                Part::Value(formula, "+") => Piece::Signed(self.typed(formula, Type::Number)?),
                Part::Value(formula, noun) => {
                    self.compiler.size += noun.len() / 8;
                    let (one, many) = noun
                        .split_once('/')
                        .map_or_else(|| (*noun, format!("{noun}s")), |(one, many)| (one, many.to_owned()));
                    Piece::Counted(self.typed(formula, Type::Number)?, one.trim().to_owned(), many.trim().to_owned())
                }
            });
        }
        Ok(match &pieces[..] {
            [] => Typed::new(ZERO, ty),
            [Piece::Words(words)] => Typed::constant(self.compiler.text(words), ty),
            [Piece::Value(text, Type::Text | Type::Prose)] => Typed::new(*text, ty),
            _ => Typed::new(self.compute(|to| Op::Format { to, pieces }), ty),
        })
    }
}

//! Which types can be added, multiplied, divided and compared.

use super::builder::{Builder, Typed};
use crate::diagnostic::{Checked, Complaint, Span};
use crate::literal;
use crate::program::Type::{Dice, Duration, Moment, Number, Row, Time, YesNo};
use crate::program::{Math, Operand, Type};
use crate::syntax::{Formula, FormulaKind};

impl<'a> Builder<'_, 'a> {
    pub fn binary(&mut self, sign: &str, left: Typed, right: &Formula<'a>, span: Span) -> Checked<Typed> {
        let comparison = match sign {
            "/" => {
                let hint = "write `floor(a / b)` to round down, or `ceil(a / b)` to round up; the division comes last";
                return Err(span.error("a division must say how it rounds").hint(hint));
            }
            "==" => Some((Math::Equal, false)),
            "!=" => Some((Math::Unequal, false)),
            "<" | ">" => Some((Math::Less, sign == ">")),
            "<=" | ">=" => Some((Math::AtMost, sign == ">=")),
            _ => None,
        };
        if let Some((math, swapped)) = comparison {
            let comparable = match math {
                Math::Equal | Math::Unequal => !matches!(left.ty, Type::Prose | Type::List(_) | Type::Nothing),
                _ => ordered(left.ty),
            };
            if !comparable {
                let hint = "compare numbers, times or words, two at a time: `a < b and b < c`";
                return Err(span
                    .error(format!("{} cannot be compared with `{sign}`", self.compiler.type_in_words(left.ty)))
                    .hint(hint));
            }
            let right = self.typed(right, left.ty)?;
            let (a, b) = if swapped { (right, left.operand) } else { (left.operand, right) };
            return Ok(Typed::new(self.math(math, a, b), YesNo));
        }
        let mut right = self.formula(right, None)?;
        let ty = match (left.ty, sign, right.ty) {
            (Number, _, Number) => Number,
            (Duration, "+" | "-", Duration) | (Duration, "*", Number) | (Number, "*", Duration) => Duration,
            (Moment, "+" | "-", Duration) | (Duration, "+", Moment) => Moment,
            (Moment, "-", Moment) | (Time, "-", Time) => Duration,
            (Dice, "+" | "-", Number) => {
                right.operand = self.math(Math::Multiply, right.operand, Operand::Constant(literal::Dice::BONUS));
                Dice
            }
            _ => return Err(self.mismatch(left.ty, sign, right.ty, span)),
        };
        let math = match sign {
            "+" => Math::Add,
            "-" => Math::Subtract,
            _ => Math::Multiply,
        };
        Ok(Typed::new(self.math(math, left.operand, right.operand), ty))
    }

    /// `floor(a / b)` and its kin. `round` takes a half upward.
    pub fn rounded(&mut self, how: &str, division: &Formula<'a>) -> Checked<Typed> {
        let FormulaKind::Binary("/", above, below) = &division.kind else {
            let hint = format!("numbers are whole, so put the division last: `{how}(a * 3 / 4)`");
            return Err(division.span.error(format!("`{how}` rounds a division")).hint(hint));
        };
        let (above, below) = (self.formula(above, None)?, self.formula(below, None)?);
        let ty = match (above.ty, below.ty) {
            (Number, Number) | (Duration, Duration) => Number,
            (Duration, Number) => Duration,
            _ => return Err(self.mismatch(above.ty, "/", below.ty, division.span)),
        };
        let (a, b) = (above.operand, below.operand);
        let quotient = match how {
            "floor" => self.math(Math::Floor, a, b),
            "ceil" => self.math(Math::Ceil, a, b),
            "trunc" => self.math(Math::Trunc, a, b),
            _ => {
                let [a2, b2] = [a, b].map(|term| self.math(Math::Add, term, term));
                let raised = self.math(Math::Add, a2, b);
                self.math(Math::Floor, raised, b2)
            }
        };
        Ok(Typed::new(quotient, ty))
    }

    fn mismatch(&self, left: Type, sign: &str, right: Type, span: Span) -> Complaint {
        let hint = match (left, right) {
            (Dice, _) | (_, Dice) => "roll dice before working with them: `roll(NAME, 1d6)`",
            (Duration | Moment, Number) | (Number, Duration | Moment) => {
                "give the number a unit, such as `2h` or `days * 1d`"
            }
            (Type::Text, _) => "put texts together with braces: \"{a} {b}\"",
            (YesNo, _) | (_, YesNo) => "write `if(..., 1, 0)` to count a yes",
            _ => "sums and products take numbers and durations",
        };
        span.error(format!(
            "`{sign}` does not work on {} and {}",
            self.compiler.type_in_words(left),
            self.compiler.type_in_words(right)
        ))
        .hint(hint)
    }
}

pub(super) fn ordered(ty: Type) -> bool {
    matches!(ty, Number | Duration | Moment | Time | Row(_))
}

//! The grammar of arithmetic on dice, and its limits.

use crate::cursor::Cursor;
use crate::parse_pool::pool;
use crate::term::{Operator, Shape, Term};
use crate::{NotationError, limits};

type Parsed = Result<Term, NotationError>;
type Words = &'static [(&'static [&'static str], Operator)];

/// From the loosest binding to the tightest.
const LEVELS: [Words; 3] = [
    &[(&["cap"], Operator::Lower)],
    &[(&["+"], Operator::Add), (&["-"], Operator::Subtract)],
    &[(&["*", "x"], Operator::Multiply), (&["/"], Operator::Divide)],
];
const FUNCTIONS: Words = &[(&["max"], Operator::Higher), (&["min"], Operator::Lower)];
const TWICE: Words =
    &[(&["advantage", "adv"], Operator::Higher), (&["disadvantage", "disadv", "dis"], Operator::Lower)];

pub(crate) fn whole(cursor: &mut Cursor) -> Parsed {
    let term = chain(cursor, 0, 0)?;
    let remedy = match cursor.peek() {
        None => return Ok(term),
        Some(')') => "remove it, or add the ( that it closes",
        Some('!') => "exploding dice are not supported, so remove it",
        Some('<' | '>' | '=' | '≥' | '≤') => {
            "leave out the comparison, and ask for it with --at-least N or --at-most N"
        }
        Some('.') => "use whole numbers, as in 2d6*3/2",
        Some(_) => "join the parts as in 2d6+1d4; dice may be followed by kh, kl, dh, dl, ro, rr, min, max, adv or dis",
    };
    Err(cursor.expected("+, -, *, / or the end", remedy))
}

fn chain(cursor: &mut Cursor, level: usize, depth: usize) -> Parsed {
    let Some(operators) = LEVELS.get(level) else {
        return signed(cursor, depth);
    };
    let mut term = chain(cursor, level + 1, depth)?;
    loop {
        let at = cursor.index();
        let Some(operator) = cursor.choose(operators) else {
            return Ok(term);
        };
        term = pair(at, operator, term, chain(cursor, level + 1, depth)?)?;
    }
}

fn signed(cursor: &mut Cursor, depth: usize) -> Parsed {
    let at = cursor.index();
    let negative = !cursor.eat(&["+"]) && cursor.eat(&["-"]);
    let mut term = operand(cursor, depth)?;
    let after = cursor.index();
    if let Some(operator) = cursor.choose(TWICE) {
        if term.dice == 0 {
            let cause = "advantage and disadvantage need dice before them";
            return Err(NotationError::at(after, cause, "write d20adv+5 or (d20+5)adv"));
        }
        term = checked(after, Shape::Twice(operator, Box::new(term)))?;
    }
    if negative { pair(at, Operator::Subtract, Term::new(Shape::Number(0)), term) } else { Ok(term) }
}

fn operand(cursor: &mut Cursor, depth: usize) -> Parsed {
    let at = cursor.index();
    let function = cursor.choose(FUNCTIONS);
    if cursor.eat(&["("]) {
        return bracketed(cursor, at, function, depth + 1);
    }
    if function.is_some() {
        return Err(cursor.expected("(", "write it as in max(1, d4-1)"));
    }
    let number = cursor.number();
    let shape = match number {
        _ if !cursor.sees("dis") && cursor.eat(&["d"]) => {
            Shape::Pool(pool(cursor, dice_within_limit(at, number.unwrap_or(1))?)?)
        }
        Some(value) => Shape::Number(value),
        None => return Err(cursor.expected("dice or a number", "write something like 2d6+3")),
    };
    checked(at, shape)
}

fn bracketed(cursor: &mut Cursor, at: usize, function: Option<Operator>, depth: usize) -> Parsed {
    if depth > limits::NESTING {
        let cause = format!("parentheses are more than {} deep", limits::NESTING);
        return Err(NotationError::at(at, cause, "remove some"));
    }
    let mut term = chain(cursor, 0, depth)?;
    if let Some(operator) = function {
        if cursor.peek() != Some(',') {
            return Err(cursor.expected("a comma", "give two or more values, as in max(1, d4-1)"));
        }
        while cursor.eat(&[","]) {
            term = pair(at, operator, term, chain(cursor, 0, depth)?)?;
        }
    }
    if !cursor.eat(&[")"]) {
        return Err(cursor.expected(")", &format!("close what was opened at character {}", at + 1)));
    }
    Ok(term)
}

fn pair(at: usize, operator: Operator, left: Term, right: Term) -> Parsed {
    if operator == Operator::Divide && (right.low..=right.high).contains(&0) {
        let remedy = "divide by something always above zero, as in 8d6/2";
        return Err(NotationError::at(at, "the divisor's range includes zero", remedy));
    }
    checked(at, Shape::Pair(operator, Box::new(left), Box::new(right)))
}

fn checked(at: usize, shape: Shape) -> Parsed {
    let term = Term::new(shape);
    dice_within_limit(at, term.dice.into())?;
    if term.low < -limits::VALUE || term.high > limits::VALUE {
        let cause = format!("the result can be beyond ±{}", limits::VALUE);
        return Err(NotationError::at(at, cause, "use smaller numbers"));
    }
    Ok(term)
}

fn dice_within_limit(at: usize, dice: i64) -> Result<u32, NotationError> {
    u32::try_from(dice)
        .ok()
        .filter(|dice| *dice <= limits::DICE)
        .ok_or_else(|| NotationError::at(at, format!("there are more than {} dice", limits::DICE), "roll fewer"))
}

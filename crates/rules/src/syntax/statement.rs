//! Parses statements: one a line, with blocks by indentation.

use super::{Block, Cursor, FormulaKind, Statement};
use crate::diagnostic::Checked;
use crate::program::{Halt, Voice};

const VOICES: [(&str, Voice); 4] =
    [("say", Voice::Say), ("warn", Voice::Warn), ("assume", Voice::Assume), ("whisper", Voice::Whisper)];
const HALTS: [(&str, Halt); 3] = [("refuse", Halt::Refuse), ("forbid", Halt::Forbid), ("reject", Halt::Reject)];

impl<'a> Cursor<'a> {
    pub(super) fn program(&mut self) -> Checked<Block<'a>> {
        let block = self.block()?;
        match self.next_line() {
            Some(_) => Err(self.misaligned()),
            None => Ok(block),
        }
    }

    /// Goes to the first word of the next line that has one, and gives its indentation.
    fn next_line(&mut self) -> Option<usize> {
        let at = self.enclosed(|cursor| Ok(cursor.skip())).ok()?;
        let indent = self.text[..at].rsplit('\n').next().unwrap_or_default().chars();
        // Editors show a tab as reaching the next multiple of four.
        let widen = |width: usize, space| if space == '\t' { width / 4 * 4 + 4 } else { width + 1 };
        (!self.left().is_empty()).then(|| indent.fold(0, widen))
    }

    fn misaligned(&mut self) -> crate::diagnostic::Complaint {
        let start = self.at;
        self.take_while(|c| c != '\n');
        let hint = "line it up with the statement above, or put it under an `if`, `each`, `repeat` or `with`";
        self.span_from(start).error("this line is indented unlike its neighbours").hint(hint)
    }

    fn block(&mut self) -> Checked<Block<'a>> {
        let mut block = Vec::new();
        let Some(indent) = self.next_line() else { return Ok(block) };
        while let Some(next) = self.next_line().filter(|next| *next >= indent) {
            if next > indent {
                return Err(self.misaligned());
            }
            block.push(self.statement(indent)?);
        }
        Ok(block)
    }

    /// One statement after a colon, or the lines indented below.
    fn body(&mut self, indent: usize) -> Checked<Block<'a>> {
        let head = self.span_from(self.at);
        if self.sign(":") && !self.at_end_of_line() {
            return Ok(vec![self.statement(indent)?]);
        }
        self.end_of_line()?;
        match self.next_line() {
            Some(inner) if inner > indent => self.block(),
            _ => Err(head.error("nothing follows this").hint("indent the statements that belong under it")),
        }
    }

    fn statement(&mut self, indent: usize) -> Checked<Statement<'a>> {
        self.deeper()?;
        let statement = if self.keyword("if") {
            let (test, then) = (self.formula()?, self.body(indent)?);
            let otherwise = match self.next_line() == Some(indent) && self.keyword("else") {
                true if self.peek_word() == "if" => vec![self.statement(indent)?],
                true => self.body(indent)?,
                false => Vec::new(),
            };
            Statement::If(test, then, otherwise)
        } else if self.keyword("each") {
            Statement::Each(self.clause()?, self.body(indent)?)
        } else if self.keyword("repeat") {
            Statement::Repeat(self.formula()?, self.after("while")?, self.body(indent)?)
        } else if self.keyword("with") {
            Statement::With(self.formula()?, self.body(indent)?)
        } else {
            let simple = self.simple()?;
            let has_more = self.clone().sign("\"") || self.left().trim_start().starts_with(char::is_alphanumeric);
            self.end_of_line().map_err(|complaint| match &simple {
                Statement::Do(formula) if has_more && let Some(step) = formula.bare_name() => {
                    complaint.hint(format!("what a step takes goes in brackets: `{}(...)`", step.text))
                }
                _ => complaint,
            })?;
            simple
        };
        self.depth -= 1;
        Ok(statement)
    }

    fn simple(&mut self) -> Checked<Statement<'a>> {
        let start = self.skip();
        Ok(if self.keyword("let") {
            let name = self.name()?;
            self.expect("=")?;
            Statement::Let(name, self.formula()?)
        } else if let Some((_, voice)) = VOICES.into_iter().find(|(word, _)| self.keyword(word)) {
            let text = self.formula()?;
            let mut because: Vec<_> = self.after("because")?.into_iter().collect();
            while !because.is_empty() && self.sign(",") {
                self.next_line();
                because.push(self.formula()?);
            }
            Statement::Note(voice, text, because)
        } else if let Some((_, halt)) = HALTS.into_iter().find(|(word, _)| self.keyword(word)) {
            Statement::Halt(halt, self.formula()?)
        } else if let Some(item) = self.after("remove")? {
            Statement::Remove(item)
        } else if let Some(result) = self.after("give")? {
            Statement::Give(result)
        } else if self.keyword("stop") {
            Statement::Stop
        } else if self.keyword("break") {
            Statement::Break(self.span_from(start))
        } else if self.keyword("continue") {
            Statement::Continue(self.span_from(start))
        } else if self.keyword("else") {
            return Err(self.span_from(start).error("this `else` has no `if`").hint("line it up with its `if`"));
        } else {
            let first = self.formula()?;
            let signs = [("+=", Some("+")), ("-=", Some("-")), ("=", None)];
            match (signs.into_iter().find(|(sign, _)| self.sign(sign)), first.kind) {
                (None, kind) => Statement::Do(super::Formula { span: first.span, kind }),
                (Some((_, sign)), FormulaKind::Use(target)) => Statement::Assign(target, sign, self.formula()?),
                _ => {
                    return Err(first.span.error("this cannot be changed").hint("only a stat, a field or a `let` can"));
                }
            }
        })
    }
}

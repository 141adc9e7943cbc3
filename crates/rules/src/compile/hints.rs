//! What an author most likely meant by a name that means nothing where it stands.

use super::builder::Builder;
use super::{BUILTINS, Symbol};
use crate::diagnostic::Complaint;
use crate::program::Type;
use crate::syntax::Name;
use crate::{literal, nearest, suggest};

/// A hint names no more steps than this.
const MOST_NAMED: usize = 3;

impl Builder<'_, '_> {
    pub fn unknown(&self, name: Name, wanted: Option<Type>) -> Complaint {
        let text = name.text;
        if self.compiler.is_broken(text) {
            return Complaint::repeat();
        }
        let near = self.locals.iter().map(|(name, _)| *name).chain(self.own_inputs.iter().map(|(name, _)| *name));
        let mut known: Vec<&str> = near.chain(self.compiler.symbols.keys().copied()).chain(["yes", "no"]).collect();
        known.sort_unstable();
        let minus = text.match_indices('-').find(|(at, _)| {
            known.contains(&&text[..*at]) && (known.contains(&&text[at + 1..]) || text[at + 1..].parse::<u32>().is_ok())
        });
        let hint = match (wanted, minus) {
            (Some(Type::Row(table)), _) => {
                suggest(text, self.compiler.program.tables[table as usize].rows.iter().map(|row| &row.name))
            }
            (_, Some((at, _))) => format!("a minus needs spaces around it: `{} - {}`", &text[..at], &text[at + 1..]),
            _ if matches!(text, "true" | "false") => "in a formula, write `yes` or `no`".to_owned(),
            _ if literal::dice(text).is_ok() => format!("dice have a count: `1{text}`"),
            _ if let Some(hint) = self.given_elsewhere(text).or_else(|| self.is_a_command(text)) => hint,
            _ if let Some(near) = nearest(text, known) => format!("did you mean `{near}`?"),
            _ => "declare it as a stat, a value or an option; a word of a table may need its table, as in `rest.long`"
                .to_owned(),
        };
        name.span.error(format!("nothing here is called `{text}`")).hint(hint)
    }

    pub fn unknown_call(&self, name: Name) -> Complaint {
        let text = name.text;
        if self.compiler.is_broken(text) {
            return Complaint::repeat();
        }
        let known =
            self.compiler.routines.iter().map(|routine| routine.declaration.name).chain(BUILTINS.iter().copied());
        let hint = self
            .is_a_command(text)
            .or_else(|| nearest(text, known).map(|near| format!("did you mean `{near}`?")))
            .unwrap_or_else(|| format!("declare it as `[step.{text}]` or `[value.{text}]`, with `takes`"));
        name.span.error(format!("there is no step, value or function `{text}`")).hint(hint)
    }

    /// For a hook on the wrong step: the hooks that do know this name.
    pub fn given_elsewhere(&self, name: &str) -> Option<String> {
        let takers = self.compiler.routines.iter().filter(|routine| {
            !routine.is_value && routine.parameters.iter().any(|(parameter, _)| parameter.name.text == name)
        });
        let hooks: Vec<_> = takers.map(|step| format!("`[[on.{}]]`", step.declaration.name)).collect();
        let is_known_here = self.symbol(name).is_some() || self.locals.iter().any(|(local, _)| *local == name);
        (!is_known_here && (1..=MOST_NAMED).contains(&hooks.len()))
            .then(|| format!("`{name}` is given only to {}: is this the hook that you meant?", hooks.join(" and ")))
    }

    /// For a command written as a statement: the steps by which it does its work.
    fn is_a_command(&self, name: &str) -> Option<String> {
        let action = self.compiler.declarations.of("action").into_iter().find(|action| action.name == name)?;
        let mut steps = Vec::new();
        for word in action.text("do").split(|letter: char| !letter.is_alphanumeric() && letter != '-') {
            let Some(Symbol::Routine(routine)) = self.compiler.symbols.get(word) else { continue };
            let step = &self.compiler.routines[*routine];
            let needed = step.parameters.iter().filter(|(parameter, _)| parameter.default.is_none());
            let needed = Vec::from_iter(needed.map(|(parameter, _)| parameter.name.text)).join(", ");
            let call = if needed.is_empty() { format!("`{word}`") } else { format!("`{word}({needed})`") };
            steps.extend((!step.is_value && !steps.contains(&call) && steps.len() < MOST_NAMED).then_some(call));
        }
        let instead = if steps.is_empty() { "write out what it does" } else { "call a step as it does: " };
        Some(format!("`{name}` is a command, which only the table gives; {instead}{}", steps.join(", ")))
    }
}

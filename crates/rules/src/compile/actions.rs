//! Actions: one function each, and a command for it or for each row that it takes.

use super::Compiler;
use super::builder::{Builder, ZERO};
use crate::declarations::Declaration;
use crate::diagnostic::Checked;
use crate::file::Node;
use crate::literal::capitalised;
use crate::program::{ActionCode, Circumstances, PARTY_LAYOUT, Type};
use crate::{Action, Input, suggest};

impl<'a> Compiler<'a> {
    pub(super) fn lower_action(&mut self, action: Declaration<'a>) -> Checked<()> {
        let own = (0..self.inputs.len()).filter(|input| self.inputs[*input].action == Some(action.name));
        let own: Vec<_> = own.map(|input| (self.inputs[input].declaration.name, input)).collect();
        let find = |node: &Node| {
            let name = node.text().unwrap_or_default();
            let unknown = || {
                node.span
                    .error(format!("`{}` has no input `{name}` of its own", action.name))
                    .hint(suggest(name, own.iter().map(|(name, _)| name)))
            };
            own.iter().find(|(known, _)| *known == name).map(|(_, input)| *input).ok_or_else(unknown)
        };
        let args = action.get("args").map_or(&[][..], Node::items).iter().map(find).collect::<Checked<Vec<_>>>()?;
        let by_row = action.get("rows").map(find).transpose()?;
        let hooked = super::HOOKS.iter().filter_map(|section| self.hooks.get(&(*section, action.name))).flatten();
        let rules: Vec<_> = action.cited().chain(hooked.flat_map(Declaration::cited)).collect();

        let function = self.reserve(action.name);
        let subject = args
            .first()
            .filter(|first| self.inputs[**first].ty == Type::CHARACTER)
            .map(|first| self.program.inputs[*first].cell);
        self.partywide.push(function);
        let mut builder = Builder::new(self, 0);
        builder.own_inputs = own.clone();
        if let Some(cell) = subject {
            builder.subject = builder.load(builder.party(), cell);
        }
        builder.step(&action, None);
        builder.finish(function, ZERO);

        let circumstances = match action.text("circumstances") {
            "" | "fresh" => Circumstances::Fresh,
            "kept" => Circumstances::Kept,
            "stored" => Circumstances::Stored,
            "cleared" => Circumstances::Cleared,
            other => {
                return Err(action
                    .span
                    .error(format!("circumstances cannot be `{other}`"))
                    .hint("choose from fresh, kept, stored, cleared"));
            }
        };
        let code = ActionCode { function, inputs: Vec::new(), fixed: None, circumstances };
        let command = Command { action: &action, args: &args, by_row, rules: &rules, code: &code };
        let Some(input) = by_row else { return self.add_command(&command, None) };
        match (self.inputs[input].ty, self.program.inputs[input].layout) {
            (Type::Row(table), PARTY_LAYOUT) if !action.name.contains(' ') => {
                (0..self.tables[table as usize].rows.len())
                    .try_for_each(|row| self.add_command(&command, Some((table as usize, row))))
            }
            _ => Err(action
                .span
                .error("`rows` needs a one-word action, and an input whose type is a table")
                .hint("see how `rest` does it")),
        }
    }

    fn add_command(&mut self, command: &Command<'_, 'a>, row: Option<(usize, usize)>) -> Checked<()> {
        let Command { action, args, by_row, .. } = *command;
        let siblings = row.map(|(table, _)| self.tables[table].rows.clone()).unwrap_or_default();
        let this = row.map(|(_, row)| &siblings[row]);
        let groups =
            [vec![action.name], action.names("takes"), this.map(|row| row.names("takes")).unwrap_or_default()].concat();
        let wider: Vec<_> = siblings.iter().flat_map(|row| row.names("takes")).collect();
        let mut flags: Vec<_> =
            (0..self.inputs.len()).filter(|input| !args.contains(input) && Some(*input) != by_row).collect();
        flags.sort_by_key(|input| self.inputs[*input].declaration.order());
        let mut code = ActionCode {
            fixed: by_row.zip(row).map(|(input, (_, row))| (self.program.inputs[input].cell, row as i64 + 1)),
            ..command.code.clone()
        };
        let (mut inputs, mut rules) = (
            Vec::<Input>::new(),
            this.into_iter().flat_map(Declaration::cited).chain(command.rules.iter().copied()).collect::<Vec<_>>(),
        );
        for index in args.iter().copied().chain(flags) {
            self.size += 1;
            self.carry_on()?;
            let declared = &self.inputs[index];
            let among = |groups: &[&str]| declared.groups.iter().any(|group| groups.contains(group));
            let (own, stored) = (declared.action == Some(action.name), code.circumstances == Circumstances::Stored);
            let bears = among(&groups)
                || own && declared.groups.is_empty()
                || stored && declared.declaration.flag("circumstance");
            if !(own || declared.action.is_none() && (bears || among(&wider))) {
                continue;
            }
            let declaration = declared.declaration.clone();
            rules.extend(declaration.cited().filter(|_| bears));
            let mut input = Input { idle: !bears, positional: args.contains(&index), ..self.describe_input(index) };
            if input.positional {
                input.required |= input.default.is_none() && declaration.get("required").is_none();
                input.many = declaration.flag("many");
                if inputs.last().is_some_and(|last| last.many || input.required && !last.required) {
                    let hint = "in `args`, those that may be left out come last, and only the last can be many";
                    return Err(declaration.span.error(format!("`{}` cannot come here", input.name)).hint(hint));
                }
            }
            input.required &= own || !action.flag("optional");
            if inputs.iter().any(|other| other.name == input.name) {
                let message = format!("`{}` has two inputs called `{}`", action.name, input.name);
                return Err(declaration.span.error(message).hint("give one of them another `flag`"));
            }
            inputs.push(input);
            code.inputs.push(index as u32);
        }
        self.size += 4 * siblings.len() + 20 * inputs.len() + self.outline.rules.len();
        self.carry_on()?;
        let name = this.map_or_else(|| action.name.to_owned(), |row| format!("{} {}", action.name, row.name));
        if self.outline.actions.iter().any(|other| other.name == name) {
            return Err(action
                .span
                .error(format!("there is already a command `{name}`"))
                .hint("give one of them another name"));
        }
        let described = this.unwrap_or(action);
        let about = self.worded(described.get("about"));
        let in_force = self.outline.rules.iter().filter(|rule| rules.contains(&rule.id.as_str()));
        let mut in_force: Vec<_> = in_force.map(|rule| rule.id.clone()).collect();
        in_force.sort_by_key(|id| rules.iter().position(|cited| cited == id));
        self.outline.actions.push(Action {
            name,
            label: capitalised(&described.label()),
            about,
            section: action.get("section").map_or_else(|| "House rules".to_owned(), Node::typed),
            rules: in_force,
            quick: action.flag("quick"),
            player: action.flag("player"),
            inputs,
        });
        self.program.actions.push(code);
        Ok(())
    }
}

/// What the commands of one action share.
struct Command<'b, 'a> {
    action: &'b Declaration<'a>,
    args: &'b [usize],
    by_row: Option<usize>,
    rules: &'b [&'a str],
    code: &'b ActionCode,
}

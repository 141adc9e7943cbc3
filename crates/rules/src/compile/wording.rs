//! The rules in plain words, for help, handouts and the rules page.

use super::builder::Builder;
use super::{Compiler, Symbol};
use crate::declarations::Declaration;
use crate::diagnostic::Checked;
use crate::file::Node;
use crate::literal::{self, capitalised};
use crate::modules::Loaded;
use crate::program::{Operand, Type};
use crate::{RuleText, Setup, Table, suggest, syntax};

impl<'a> Compiler<'a> {
    /// A field's text on one line, with each `{option}` and `{with module?...}` filled in.
    pub(super) fn worded(&mut self, node: Option<&Node>) -> String {
        let Some(node) = node else { return String::new() };
        let text = node.typed().split_whitespace().collect::<Vec<_>>().join(" ");
        let mut pieces = text.split('{');
        let mut worded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, after) = piece.split_once('}').unwrap_or((piece, ""));
            let (name, wordings) = name.split_once('?').map_or((name, None), |(name, all)| (name, Some(all)));
            if let (Some(id), Some(wordings)) = (name.strip_prefix("with "), wordings) {
                let (with, without) = wordings.split_once('|').unwrap_or((wordings, ""));
                worded += if self.outline.modules.iter().any(|loaded| loaded.id == id) { with } else { without };
                self.declarations.conditions.push((id.to_owned(), node.span));
            } else if let Some(&Symbol::Option(option)) = self.symbols.get(name) {
                let (chosen, setting) = (&self.options[option], &self.outline.options[option]);
                let wordings: Option<Vec<_>> = wordings.map(|all| all.split('|').collect());
                worded += match (wordings, chosen.ty) {
                    (None, _) => &setting.value,
                    (Some(both), Type::YesNo) if both.len() == 2 => both[usize::from(chosen.value == 0)],
                    (Some(all), Type::Row(_)) if all.len() == setting.choices.len() => all[chosen.value as usize - 1],
                    _ => {
                        let hint =
                            "after the `?`, give the words for yes and no, or for each of its words, with `|` between";
                        self.complaints.push(node.span.error(format!("these wordings do not fit `{name}`")).hint(hint));
                        ""
                    }
                };
            } else if !self.is_broken(name) {
                let hint = suggest(name, self.outline.options.iter().map(|option| &option.name));
                self.complaints.push(node.span.error(format!("`{{{name}}}` is not an option")).hint(hint));
            }
            worded += after;
        }
        self.size += worded.len() / 16;
        worded
    }

    pub(super) fn describe(&mut self, loaded: &'a Loaded, setup: &Setup) {
        self.outline.modules = loaded.order.iter().map(|file| loaded.files[*file].header.clone()).collect();
        self.outline.header =
            loaded.find(&setup.rules).map(|file| loaded.files[file].header.clone()).unwrap_or_default();
        self.outline.header.modules = loaded.offered();
        let module = |declaration: &Declaration| loaded.files[declaration.span.file as usize].header.id.clone();
        self.each("rule", |compiler, rule| {
            if compiler.in_force(&rule)? {
                let [title, text, ruling] = ["title", "text", "ruling"].map(|key| compiler.worded(rule.get(key)));
                compiler.outline.rules.push(RuleText {
                    id: rule.name.to_owned(),
                    module: module(&rule),
                    title,
                    text,
                    ruling,
                });
            }
            Ok(())
        });
        // Declared tables come first, before those that sets of words make.
        for (index, table) in self.declarations.of("table").iter().enumerate() {
            let rows = self.tables[index].rows.clone();
            for (place, row) in rows.iter().enumerate() {
                self.program.tables[index].rows[place].about = self.worded(row.get("about"));
            }
            let printed = self.printed_table(table, index, module(table));
            self.outline.tables.extend((!table.flag("hidden")).then_some(printed));
        }
    }

    fn printed_table(&mut self, table: &Declaration<'a>, index: usize, module: String) -> Table {
        let declared = &self.tables[index];
        let worded = declared.columns.iter().filter(|column| column.ty != Type::Nothing);
        let range = (!declared.ranges.is_empty()).then_some("range");
        let columns: Vec<_> = range.into_iter().chain(worded.map(|column| column.name)).collect();
        let blanks = table.get("blanks").map_or(&[][..], Node::entries);
        for blank in blanks.iter().filter(|blank| !columns.contains(&blank.key.as_str())) {
            let message = format!("`{}` has no column `{}` to print", table.name, blank.key);
            self.complaints.push(blank.span.error(message).hint(suggest(&blank.key, &columns)));
        }
        let usual = |name: &str| {
            let blank = blanks.iter().find(|blank| blank.key == name).map(|blank| blank.node.typed());
            blank
                .or_else(|| default_text(declared.columns.iter().find(|column| column.name == name)?.default.as_ref()?))
        };
        let cell =
            |row: &Declaration, column| row.get(column).map(|cell| self.cell_text(cell)).or_else(|| usual(column));
        let cells = |row: &Declaration| columns.iter().map(|column| cell(row, column).unwrap_or_default()).collect();
        Table {
            name: table.name.to_owned(),
            label: capitalised(&table.label()),
            module,
            rows: self.program.tables[index].rows.iter().cloned().zip(declared.rows.iter().map(cells)).collect(),
            columns: columns.into_iter().map(str::to_owned).collect(),
        }
    }

    fn cell_text(&self, cell: &Node) -> String {
        let text = cell.typed();
        match self.symbols.get(text.as_str()) {
            Some(Symbol::Option(option)) => self.outline.options[*option].value.clone(),
            _ => text,
        }
    }

    fn in_force(&mut self, rule: &Declaration<'a>) -> Checked<bool> {
        let Some(when) = rule.get("when") else { return Ok(true) };
        let mut builder = Builder::new(self, 0).pure();
        builder.table_options_only = true;
        match builder.typed(&syntax::formula(when)?, Type::YesNo)? {
            Operand::Constant(holds) => Ok(holds != 0),
            Operand::Register(_) => Err(when
                .span
                .error("a rule's text can depend only on one option")
                .hint("write it like `clock == loose`")),
        }
    }
}

/// A column's default as a handout prints it. One that is nothing, or has to be worked out, is not printed.
fn default_text(default: &syntax::Formula) -> Option<String> {
    match default.kind {
        syntax::FormulaKind::Literal(value, ty) if value != 0 => Some(literal::write(value, ty, &[])),
        _ => default.bare_name().map(|name| name.text).filter(|word| !["none", "no"].contains(word)).map(str::to_owned),
    }
}

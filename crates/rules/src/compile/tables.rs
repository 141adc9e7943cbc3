//! Tables: each column becomes a function of the row.

use std::collections::HashMap;

use super::Compiler;
use super::builder::{Builder, Typed, ZERO};
use crate::declarations::Declaration;
use crate::diagnostic::Checked;
use crate::program::{FunctionId, Op, Operand, Rows, Type};
use crate::schema::{ROW, SECTIONS};
use crate::syntax::{self, Formula, Name};
use crate::{Choice, suggest};

/// Beside each of the program's tables.
pub(super) struct Table<'a> {
    pub rows: Vec<Declaration<'a>>,
    pub columns: Vec<Column<'a>>,
    /// For the rows that have one, their place and their range.
    pub ranges: Vec<(i64, super::ranges::Range)>,
    places: HashMap<String, i64>,
    /// The functions for `name`, `label` and `about`, made when first used.
    wording: [Option<FunctionId>; 3],
}

#[derive(Clone)]
pub(super) struct Column<'a> {
    pub name: &'a str,
    /// `Nothing` for a column of steps.
    pub ty: Type,
    pub default: Option<Formula<'a>>,
    function: FunctionId,
}

const ROW_PARAMETER: Operand = Operand::Register(1);

impl<'a> Compiler<'a> {
    pub(super) fn name_table(&mut self, table: Declaration<'a>) -> Checked<()> {
        let reserved = SECTIONS.iter().any(|section| section.name == table.name)
            || crate::schema::HEADER.field(table.name).is_some();
        let rows = if reserved { Vec::new() } else { self.declarations.of(table.name) };
        let choice = |row: &Declaration| Choice {
            name: row.name.to_owned(),
            label: row.label(),
            about: row.text("about").trim().to_owned(),
        };
        let ty = self.new_table(table.name, rows.iter().map(choice).collect(), rows);
        if reserved {
            return Err(table
                .span
                .error(format!("a table cannot be called `{}`", table.name))
                .hint("that heads a part of every rule file"));
        }
        self.name_type(table.name, table.span, ty)
    }

    pub(super) fn new_table(&mut self, name: &str, choices: Vec<Choice>, rows: Vec<Declaration<'a>>) -> Type {
        let places = choices.iter().map(|choice| choice.name.clone()).zip(1..).collect();
        self.program.tables.push(Rows { name: name.to_owned(), rows: choices });
        self.tables.push(Table { rows, columns: Vec::new(), ranges: Vec::new(), places, wording: [None; 3] });
        Type::Row(self.tables.len() as u32 - 1)
    }

    pub(super) fn declare_columns(&mut self, table: Declaration<'a>) -> Checked<()> {
        let Some(&Type::Row(index)) = self.types.get(table.name) else { return Ok(()) };
        let mut columns: Vec<Column> = Vec::new();
        for node in table.all("columns") {
            for syntax::Parameter { name, ty, default } in syntax::parameters(node)? {
                if ROW.field(name.text).is_some()
                    || name.text == "name"
                    || columns.iter().any(|column| column.name == name.text)
                {
                    return Err(name
                        .span
                        .error(format!("these rows already have a `{}`", name.text))
                        .hint("give the column another name"));
                }
                let ty = if ty.text == "steps" { Type::Nothing } else { self.type_named(ty.text, ty.span)? };
                columns.push(Column {
                    name: name.text,
                    ty,
                    default,
                    function: self.reserve(&format!("{}.{}", table.name, name.text)),
                });
            }
        }
        for row in &self.tables[index as usize].rows {
            let (own, cells): (Vec<_>, Vec<_>) =
                row.fields.iter().copied().partition(|field| ROW.field(&field.key).is_some());
            ROW.check(own, &mut self.complaints);
            for cell in cells.into_iter().filter(|cell| columns.iter().all(|column| column.name != cell.key)) {
                let hint =
                    suggest(&cell.key, columns.iter().map(|column| column.name).chain(["label", "about", "range"]));
                self.complaints
                    .push(cell.span.error(format!("`{}` has no column `{}`", table.name, cell.key)).hint(hint));
            }
        }
        self.tables[index as usize].columns = columns;
        self.declare_ranges(&table, index as usize)
    }

    pub(super) fn lower_columns(&mut self, index: usize) {
        let rows = self.tables[index].rows.clone();
        for column in self.tables[index].columns.clone() {
            self.size += rows.len();
            if self.carry_on().is_err() {
                return;
            }
            let mut builder = Builder::new(self, 1);
            builder.pure = column.ty != Type::Nothing;
            builder.bind("this", ROW_PARAMETER, Type::Row(index as u32));
            let usual = builder.label();
            let targets: Vec<_> =
                rows.iter().map(|row| row.get(column.name).map_or(usual, |_| builder.label())).collect();
            builder.emit(Op::Switch { on: ROW_PARAMETER, targets: targets.clone() });
            builder.emit(Op::Return(ZERO));
            for (row, target) in rows.iter().zip(targets) {
                let Some(cell) = row.get(column.name) else {
                    if column.default.is_none() && column.ty != Type::Nothing {
                        builder.compiler.report(row.need(column.name));
                    }
                    continue;
                };
                builder.place(target);
                builder.cite(row);
                let value = match column.ty {
                    Type::Nothing => {
                        builder.body(Some(cell));
                        Ok(ZERO)
                    }
                    ty => builder.field(cell, ty),
                };
                let value = builder.compiler.report(value);
                builder.emit(Op::Return(value.unwrap_or(ZERO)));
            }
            builder.place(usual);
            let value = column.default.as_ref().map_or(Ok(ZERO), |default| builder.typed(default, column.ty));
            let value = builder.compiler.report(value);
            builder.finish(column.function, value.unwrap_or(ZERO));
        }
    }

    pub(super) fn row(&self, table: Type, name: &str) -> Option<Typed> {
        let Type::Row(index) = table else { return None };
        self.tables[index as usize].places.get(name).map(|place| Typed::constant(*place, table))
    }

    /// A bare word, if only one table has it.
    pub(super) fn only_row(&self, name: &str) -> Option<Typed> {
        let mut rows = (0..self.tables.len() as u32).filter_map(|table| self.row(Type::Row(table), name));
        rows.next().filter(|_| rows.next().is_none())
    }

    fn wording_of(&mut self, table: usize, which: usize) -> FunctionId {
        if let Some(function) = self.tables[table].wording[which] {
            return function;
        }
        let rows = self.program.tables[table].rows.clone();
        let function = self.reserve("a row's words");
        let mut builder = Builder::new(self, 1);
        let targets: Vec<_> = rows.iter().map(|_| builder.label()).collect();
        builder.emit(Op::Switch { on: ROW_PARAMETER, targets: targets.clone() });
        for (row, target) in std::iter::once(None).chain(rows.iter().zip(targets).map(Some)).map(Option::unzip) {
            target.inspect(|target| builder.place(*target));
            let text = row.map_or(0, |row| builder.compiler.text([&row.name, &row.label, &row.about][which]));
            builder.emit(Op::Return(Operand::Constant(text)));
        }
        builder.finish(function, ZERO);
        *self.tables[table].wording[which].insert(function)
    }
}

impl<'a> Builder<'_, 'a> {
    pub fn cell(&mut self, table: u32, row: Operand, name: Name) -> Checked<Typed> {
        const WORDING: [&str; 3] = ["name", "label", "about"];
        let columns = &self.compiler.tables[table as usize].columns;
        let (function, ty) = if let Some(column) = columns.iter().find(|column| column.name == name.text) {
            (column.function, column.ty)
        } else if let Some(which) = WORDING.iter().position(|word| *word == name.text) {
            (self.compiler.wording_of(table as usize, which), Type::Text)
        } else if name.text == "rank" {
            return Ok(Typed::new(row, Type::Number));
        } else {
            let hint = suggest(name.text, columns.iter().map(|column| column.name).chain(WORDING).chain(["rank"]));
            return Err(name
                .span
                .error(format!("{} has no `{}`", self.compiler.type_in_words(Type::Row(table)), name.text))
                .hint(hint));
        };
        if ty == Type::Nothing {
            self.effect(name.span)?;
        }
        Ok(Typed::new(self.call(function, self.subject, &[row], name.span), ty))
    }
}

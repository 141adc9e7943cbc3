//! What a name means where it stands: reading it, calling it and assigning to it.

use super::Symbol;
use super::builder::{Builder, Typed, ZERO};
use super::subjects::Source;
use crate::diagnostic::{Checked, Complaint, Span};
use crate::literal::{Dice, NEVER};
use crate::program::{CHARACTER_LAYOUT, LayoutId, Math, Op, Operand, PARTY_LAYOUT, Type, cell};
use crate::syntax::{Name, Use};

pub const RESERVED: [&str; 38] = [
    "and",
    "or",
    "not",
    "if",
    "else",
    "each",
    "in",
    "for",
    "where",
    "by",
    "repeat",
    "while",
    "with",
    "let",
    "say",
    "warn",
    "assume",
    "whisper",
    "because",
    "refuse",
    "forbid",
    "reject",
    "remove",
    "give",
    "stop",
    "break",
    "continue",
    "yes",
    "no",
    "none",
    "me",
    "it",
    "never",
    "long-ago",
    "character",
    "characters",
    "everyone",
    "this",
];

/// Something that can be assigned to.
pub(super) enum Place {
    Local(Operand),
    Stat(usize, Operand),
    Field(LayoutId, Operand, u32),
}

impl<'a> Builder<'_, 'a> {
    pub fn usage(&mut self, usage: &Use<'a>, span: Span, wanted: Option<Type>) -> Checked<Typed> {
        let name = usage.name;
        if let Some(on) = &usage.on {
            let table = on.bare_name().and_then(|table| self.compiler.types.get(table.text));
            if let Some(row) = table.and_then(|table| self.compiler.row(*table, name.text)) {
                return Ok(row);
            }
            let on = self.formula(on, None)?;
            return self.member(on, usage, span);
        }
        let symbol = self.symbol(name.text);
        if !usage.args.is_empty() {
            return match symbol {
                Some(Symbol::Routine(routine)) => self.call_routine(routine, self.subject, usage, span, false),
                _ => self.builtin(usage, span, wanted),
            };
        }
        if let Some(local) = self.local(name.text) {
            return local;
        } else if let Some(row) = wanted.and_then(|ty| self.compiler.row(ty, name.text)) {
            return Ok(row);
        } else if let Some(symbol) = symbol {
            return self.read(symbol, None, usage, span);
        }
        Ok(match (name.text, wanted) {
            ("yes" | "no", _) => Typed::constant((name.text == "yes").into(), Type::YesNo),
            ("never", _) => Typed::constant(NEVER, Type::Moment),
            ("long-ago", _) => Typed::constant(-NEVER, Type::Moment),
            ("me", _) => Typed::new(self.character(span), Type::CHARACTER),
            ("none", Some(ty @ (Type::Record(_) | Type::Row(_) | Type::Dice))) => Typed::new(ZERO, ty),
            ("restart-stats", _) => self.restart_stats(span)?,
            ("copy-flags", _) => self.copy_flags(span)?,
            _ => self.compiler.only_row(name.text).ok_or_else(|| self.unknown(name, wanted))?,
        })
    }

    fn local(&self, name: &str) -> Option<Checked<Typed>> {
        self.locals.iter().rfind(|(known, _)| *known == name).map(|(_, local)| local.ok_or_else(Complaint::repeat))
    }

    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        let own = self.own_inputs.iter().find(|(known, _)| *known == name).map(|(_, input)| Symbol::Input(*input));
        own.or_else(|| self.compiler.symbols.get(name).copied())
    }

    /// The party, or else the character named before the dot or at hand.
    pub fn owner(&mut self, layout: LayoutId, of: Option<Operand>, span: Span) -> Operand {
        match (layout, of) {
            (PARTY_LAYOUT, _) => self.party(),
            (_, Some(of)) if of != self.subject => of,
            _ => self.character(span),
        }
    }

    fn read(&mut self, symbol: Symbol, of: Option<Operand>, usage: &Use<'a>, span: Span) -> Checked<Typed> {
        let subject = of.unwrap_or(self.subject);
        let (layout, cell, ty) = match symbol {
            Symbol::Routine(routine) => return self.call_routine(routine, subject, usage, span, false),
            _ if !usage.args.is_empty() => return Err(takes_nothing(usage.name)),
            Symbol::Option(option) => return Ok(self.option(option, subject)),
            Symbol::Stat(index) => {
                self.note_read(Source::Stat(index));
                let stat = &self.compiler.stats[index];
                (stat.layout, stat.cell, stat.ty)
            }
            Symbol::List(item) => {
                self.note_read(Source::List(item));
                let list = &self.compiler.program.layouts[item as usize];
                (list.owner, list.head, Type::List(item))
            }
            Symbol::Input(input) => {
                let code = &self.compiler.program.inputs[input];
                (code.layout, code.cell, self.compiler.inputs[input].ty)
            }
        };
        let record = self.owner(layout, of, span);
        Ok(Typed::new(self.load(record, cell), ty))
    }

    fn option(&mut self, option: usize, subject: Operand) -> Typed {
        let chosen = &self.compiler.options[option];
        let (usual, exceptions) = (Typed::constant(chosen.value, chosen.ty), chosen.exceptions.clone());
        if exceptions.is_empty() || self.table_options_only {
            return usual;
        }
        let (value, number) = (self.variable(usual.operand), self.load(subject, cell::TAG));
        for (who, own) in exceptions {
            let theirs = self.math(Math::Equal, number, Operand::Constant(who.into()));
            self.only_if(theirs, |builder| builder.assign(value, Operand::Constant(own)));
        }
        Typed::new(value, usual.ty)
    }

    fn member(&mut self, on: Typed, usage: &Use<'a>, span: Span) -> Checked<Typed> {
        let name = usage.name;
        match on.ty {
            Type::CHARACTER => {
                let symbol = self.symbol(name.text).ok_or_else(|| self.unknown(name, None))?;
                self.read(symbol, Some(on.operand), usage, span)
            }
            _ if !usage.args.is_empty() => Err(takes_nothing(name)),
            Type::Record(layout) => {
                let (cell, ty) = self.item_field(layout, name)?;
                Ok(Typed::new(self.load(on.operand, cell), ty))
            }
            Type::Row(table) => self.cell(table, on.operand, name),
            Type::Dice => Ok(Typed::new(self.dice_part(on.operand, name)?, Type::Number)),
            other => {
                let hint = "only a character, an item, a row or dice have anything after a dot";
                Err(name
                    .span
                    .error(format!("{} has no `{}`", self.compiler.type_in_words(other), name.text))
                    .hint(hint))
            }
        }
    }

    pub fn dice_part(&mut self, dice: Operand, part: Name) -> Checked<Operand> {
        let [count, bonus] = [Dice::COUNT, Dice::BONUS].map(Operand::Constant);
        Ok(match part.text {
            "sides" => self.math(Math::Mod, dice, count),
            "bonus" => self.math(Math::Floor, dice, bonus),
            "count" => {
                let bare = self.math(Math::Mod, dice, bonus);
                self.math(Math::Floor, bare, count)
            }
            other => {
                return Err(part
                    .span
                    .error(format!("dice have no `{other}`"))
                    .hint("they have a count, sides and a bonus"));
            }
        })
    }

    pub fn item_field(&self, layout: LayoutId, name: Name) -> Checked<(u32, Type)> {
        let layout = &self.compiler.program.layouts[layout as usize];
        layout.field(name.text).map(|field| (field.cell, field.ty)).ok_or_else(|| {
            let hint = crate::suggest(name.text, layout.fields.iter().map(|field| &field.name));
            name.span.error(format!("a `{}` has no `{}`", layout.name, name.text)).hint(hint)
        })
    }

    pub fn place_of(&mut self, target: &Use<'a>) -> Checked<(Place, Type)> {
        let name = target.name;
        let on = target.on.as_ref().map(|on| self.formula(on, None)).transpose()?;
        let fixed = |hint: &str| Err(name.span.error(format!("`{}` cannot be changed here", name.text)).hint(hint));
        match on {
            _ if !target.args.is_empty() => return fixed("only a stat, a field or a `let` can"),
            None if let Some(local) = self.local(name.text) => {
                return local.map(|local| (Place::Local(local.operand), local.ty));
            }
            None | Some(Typed { ty: Type::Record(CHARACTER_LAYOUT), .. }) => {}
            Some(Typed { ty: Type::Record(layout), operand }) => {
                return self.item_field(layout, name).map(|(cell, ty)| (Place::Field(layout, operand, cell), ty));
            }
            Some(_) => return fixed("tables and dice stay as they are written"),
        }
        match self.symbol(name.text).ok_or_else(|| self.unknown(name, None))? {
            Symbol::Stat(index) => {
                let (layout, ty) = (self.compiler.stats[index].layout, self.compiler.stats[index].ty);
                Ok((Place::Stat(index, self.owner(layout, on.map(|on| on.operand), name.span)), ty))
            }
            Symbol::Routine(_) => fixed(&format!("it is worked out, not kept: write a `[[change.{}]]`", name.text)),
            Symbol::Option(_) => fixed("an option is set under `[set]`, or by the table"),
            Symbol::List(_) => fixed("use `add(...)` and `remove`"),
            Symbol::Input(_) => {
                fixed("it is what was typed: change a value that reads it, or work on a copy made with `let`")
            }
        }
    }

    pub fn fetch(&mut self, place: &Place) -> Operand {
        match *place {
            Place::Local(operand) => operand,
            Place::Stat(stat, record) => self.load(record, self.compiler.stats[stat].cell),
            Place::Field(_, record, cell) => self.load(record, cell),
        }
    }

    pub fn put(&mut self, place: &Place, from: Operand, span: Span) {
        match *place {
            Place::Local(operand) => self.assign(operand, from),
            Place::Stat(stat, record) => {
                let stat = &self.compiler.stats[stat];
                let subject = if stat.layout == PARTY_LAYOUT { ZERO } else { record };
                self.call(stat.setter, subject, &[from], span);
            }
            Place::Field(layout, record, cell) => {
                self.emit(Op::Store { record, cell, from });
                let owner = self.load(record, cell::OWNER);
                self.list_changed(layout, owner, span);
            }
        }
    }
}

fn takes_nothing(name: Name) -> Complaint {
    name.span.error(format!("`{}` takes nothing in brackets", name.text)).hint("only values and steps with `takes` do")
}

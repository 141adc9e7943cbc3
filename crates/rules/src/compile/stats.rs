//! What is kept: stats and lists, with their starting values, bounds and hooks.

use std::collections::{BTreeSet, HashMap};

use super::builder::{Builder, OWN_SUBJECT, Typed, ZERO};
use super::subjects::Source;
use super::{Compiler, Symbol};
use crate::declarations::Declaration;
use crate::diagnostic::{Checked, Span};
use crate::file::{Node, Value};
use crate::program::{CHARACTER_LAYOUT, FunctionId, LayoutId, Math, Op, Operand, PARTY_LAYOUT, Type};
use crate::syntax::{self, Formula};

#[derive(Clone)]
pub(super) struct Stat<'a> {
    pub declaration: Declaration<'a>,
    pub layout: LayoutId,
    pub cell: u32,
    pub ty: Type,
    /// Holds a new value to the bounds, stores it, and lets the hooks and other bounds follow.
    pub setter: FunctionId,
    /// The input by which `add` and `edit` set it.
    pub flag: Option<usize>,
}

pub(super) struct List {
    layout: LayoutId,
    /// Called with the list's owner after any change to it.
    changed: FunctionId,
}

pub(super) struct Start<'a> {
    function: FunctionId,
    formula: Formula<'a>,
    ty: Type,
}

const NEW: Operand = Operand::Register(1);

impl<'a> Compiler<'a> {
    pub(super) fn declare_stat(&mut self, declaration: Declaration<'a>, of_party: bool) -> Checked<()> {
        let layout = if of_party { PARTY_LAYOUT } else { CHARACTER_LAYOUT };
        let by_start = match declaration.get("start") {
            Some(Node { value: Value::YesNo(_), .. }) => Type::YesNo,
            _ => Type::Number,
        };
        let ty = self.declared_type(&declaration, declaration.name)?.unwrap_or(by_start);
        let ty = self.keepable(ty, declaration.span)?;
        let cell = self.new_field(layout, declaration.name, ty, !declaration.flag("scratch"));
        let parse = if ty == Type::Text { syntax::template } else { syntax::formula };
        let start = match declaration.get("start").map(parse).transpose()? {
            // A set of words starts at its first.
            None if declaration.get("words").is_some() => {
                Some(Formula { span: declaration.span, kind: syntax::FormulaKind::Literal(1, ty) })
            }
            start => start,
        };
        self.finish_field(layout, declaration.text("type"), start, ty);
        let flag = declaration.get("flag").map(|_| self.declare_flag(&declaration, ty)).transpose()?;
        self.define(declaration.name, declaration.span, Symbol::Stat(self.stats.len()))?;
        let setter = self.reserve(declaration.name);
        self.stats.push(Stat { declaration, layout, cell, ty, setter, flag });
        Ok(())
    }

    fn finish_field(&mut self, layout: LayoutId, type_name: &str, start: Option<Formula<'a>>, ty: Type) {
        let start = start.map(|formula| {
            let function = self.reserve("a starting value");
            self.starts.push(Start { function, formula, ty });
            self.partywide.extend((layout == PARTY_LAYOUT).then_some(function));
            function
        });
        if let Some(field) = self.program.layouts[layout as usize].fields.last_mut() {
            (field.start, field.deadline) = (start, type_name == "deadline");
        }
    }

    pub(super) fn name_list(&mut self, list: Declaration<'a>) -> Checked<()> {
        let item = list.need("item")?;
        let owner = if list.flag("party") { PARTY_LAYOUT } else { CHARACTER_LAYOUT };
        let layout = self.new_list(list.text("item"), list.name, owner, true);
        let changed = self.reserve(list.name);
        self.lists.push(List { layout, changed });
        self.name_type(list.text("item"), item.span, Type::Record(layout))?;
        self.define(list.name, list.span, Symbol::List(layout))
    }

    pub(super) fn declare_fields(&mut self, list: Declaration<'a>) -> Checked<()> {
        let Some(&Symbol::List(layout)) = self.symbols.get(list.name) else { return Ok(()) };
        for node in list.all("fields") {
            for syntax::Parameter { name, ty: type_name, default } in syntax::parameters(node)? {
                if self.program.layouts[layout as usize].field(name.text).is_some() {
                    return Err(name
                        .span
                        .error(format!("these items already have a `{}`", name.text))
                        .hint("give the field another name"));
                }
                let ty = self.keepable(self.type_named(type_name.text, type_name.span)?, type_name.span)?;
                self.new_field(layout, name.text, ty, true);
                self.finish_field(layout, type_name.text, default, ty);
            }
        }
        Ok(())
    }

    pub(super) fn lower_stats(&mut self) {
        for Start { function, formula, ty } in std::mem::take(&mut self.starts) {
            let mut builder = Builder::new(self, 0).pure();
            let value = builder.typed(&formula, ty);
            let value = builder.compiler.report(value);
            builder.finish(function, value.unwrap_or(ZERO));
        }
        let bounds: Vec<_> = (0..self.stats.len()).map(|stat| self.lower_bounds(stat)).collect();
        let sources: Vec<BTreeSet<_>> =
            bounds.iter().map(|bounds| bounds.map(|bounds| self.sources(bounds)).unwrap_or_default()).collect();
        let resting_on = |source: Source| -> Vec<usize> {
            (0..sources.len())
                .filter(|stat| sources[*stat].contains(&source) && source != Source::Stat(*stat))
                .collect()
        };
        for (stat, bounds) in bounds.iter().enumerate() {
            self.lower_setter(stat, *bounds, &resting_on(Source::Stat(stat)));
        }
        for list in 0..self.lists.len() {
            let List { layout, changed } = self.lists[list];
            let owner = self.program.layouts[layout as usize].owner;
            let mut builder = Builder::new(self, 1);
            let following = resting_on(Source::List(layout));
            if !following.is_empty() {
                builder.only_if(NEW, |builder| builder.settle(&following, (owner == CHARACTER_LAYOUT).then_some(NEW)));
            }
            builder.finish(changed, ZERO);
        }
        let mut builder = Builder::new(self, 0);
        builder.settle(&(0..bounds.len()).filter(|stat| bounds[*stat].is_some()).collect::<Vec<_>>(), None);
        let settle = builder.compiler.program.anchors.settle;
        builder.finish(settle, ZERO);
    }

    fn lower_bounds(&mut self, stat: usize) -> Option<FunctionId> {
        let Stat { declaration, ty, .. } = self.stats[stat].clone();
        declaration.get("min").or(declaration.get("max"))?;
        let function = self.reserve(&format!("the bounds of {}", declaration.name));
        let mut builder = Builder::new(self, 1).pure();
        let mut held = NEW;
        // Where the two cross, the floor wins.
        for (key, math) in [("max", Math::Min), ("min", Math::Max)] {
            let bound = declaration.get(key).map(|bound| builder.field(bound, ty));
            if let Some(bound) = bound.and_then(|bound| builder.compiler.report(bound)) {
                held = builder.math(math, held, bound);
            }
        }
        builder.finish(function, held);
        Some(function)
    }

    fn lower_setter(&mut self, stat: usize, bounds: Option<FunctionId>, following: &[usize]) {
        let Stat { declaration, layout, cell, ty, setter, .. } = self.stats[stat].clone();
        let hooks = self.take_hooks("on", declaration.name);
        self.partywide.extend((layout == PARTY_LAYOUT).then_some(setter));
        let mut builder = Builder::new(self, 1);
        let record = builder.owner(layout, None, declaration.span);
        let new = bounds.map_or(NEW, |bounds| builder.call(bounds, OWN_SUBJECT, &[NEW], declaration.span));
        if hooks.is_empty() && following.is_empty() && declaration.get("rule").is_none() {
            builder.emit(Op::Store { record, cell, from: new });
            return builder.finish(setter, ZERO);
        }
        let was = builder.load(record, cell);
        let changed = builder.math(Math::Unequal, was, new);
        builder.only_if(changed, |builder| {
            builder.emit(Op::Store { record, cell, from: new });
            builder.cite(&declaration);
            builder.settle(following, (layout == CHARACTER_LAYOUT).then_some(record));
            builder.bind("was", was, ty);
            for hook in hooks {
                let editing = if hook.flag("always") {
                    ZERO
                } else {
                    builder.load(builder.party(), builder.compiler.program.anchors.editing)
                };
                let played = builder.math(Math::Equal, editing, ZERO);
                builder.only_if(played, |builder| builder.hook(&hook, |_| {}));
            }
        });
        builder.finish(setter, ZERO);
    }

    /// Most stats have nothing that follows a change, which is known only now.
    pub(super) fn skip_idle_calls(&mut self) {
        let functions = &self.program.functions;
        let callees = self.stats.iter().map(|stat| stat.setter).chain(self.lists.iter().map(|list| list.changed));
        let idle: HashMap<_, _> = callees
            .filter_map(|callee| match functions[callee as usize].ops[..] {
                [Op::Store { record, cell, .. }, Op::Return(_)] => Some((callee, Some((record, cell)))),
                [Op::Return(_)] => Some((callee, None)),
                _ => None,
            })
            .collect();
        for op in self.program.functions.iter_mut().flat_map(|function| &mut function.ops) {
            if let Op::Call { to, function, args } = op
                && let Some(store) = idle.get(function)
            {
                *op = match *store {
                    Some((record, cell)) => {
                        Op::Store { record: if record == OWN_SUBJECT { args[0] } else { record }, cell, from: args[1] }
                    }
                    None => Op::Move { to: *to, from: ZERO },
                };
            }
        }
    }
}

impl<'a> Builder<'_, 'a> {
    /// Holds stats to their bounds again: one character's, or else everyone's.
    fn settle(&mut self, stats: &[usize], of: Option<Operand>) {
        for stat in stats {
            if self.compiler.carry_on().is_err() {
                return;
            }
            let Stat { layout, cell, setter, ref declaration, .. } = self.compiler.stats[*stat];
            let span = declaration.span;
            let settle = move |builder: &mut Self, record, subject| {
                let value = builder.load(record, cell);
                builder.call(setter, subject, &[value], span);
            };
            match (layout, of) {
                (PARTY_LAYOUT, _) => settle(self, self.party(), ZERO),
                (_, Some(who)) => settle(self, who, who),
                (_, None) => self.each_character(false, |builder, who| settle(builder, who, who)),
            }
        }
    }

    pub fn list_changed(&mut self, layout: LayoutId, owner: Operand, span: Span) {
        if let Some(list) = self.compiler.lists.iter().find(|list| list.layout == layout) {
            self.call(list.changed, ZERO, &[owner], span);
        }
    }

    /// Sets each stat whose flag was given.
    pub fn copy_flags(&mut self, span: Span) -> Checked<Typed> {
        self.effect(span)?;
        let flagged: Vec<_> = self.compiler.stats.iter().filter_map(|stat| Some((stat.flag?, stat.setter))).collect();
        let who = self.character(span);
        for (input, setter) in flagged {
            let code = &self.compiler.program.inputs[input];
            let (cell, given) = (code.cell, code.given.1);
            let given = self.load(self.party(), given);
            self.only_if(given, |builder| {
                let value = builder.load(builder.party(), cell);
                builder.call(setter, who, &[value], span);
            });
        }
        Ok(Typed::new(ZERO, Type::Nothing))
    }

    /// Works out each starting formula again, unless the stat's flag was given. It may rest on what `add` was told.
    pub fn restart_stats(&mut self, span: Span) -> Checked<Typed> {
        self.effect(span)?;
        let who = self.character(span);
        for Stat { declaration, layout, setter, flag, .. } in self.compiler.stats.clone() {
            let field = self.compiler.program.layouts[layout as usize].field(declaration.name);
            let is_formula = layout == CHARACTER_LAYOUT && !declaration.text("start").is_empty();
            if let Some(start) = field.and_then(|field| field.start).filter(|_| is_formula) {
                let given =
                    flag.map_or(ZERO, |flag| self.load(self.party(), self.compiler.program.inputs[flag].given.1));
                let left_out = self.math(Math::Equal, given, ZERO);
                self.only_if(left_out, |builder| {
                    let value = builder.call(start, who, &[], span);
                    builder.call(setter, who, &[value], span);
                });
            }
        }
        Ok(Typed::new(ZERO, Type::Nothing))
    }

    /// Moves on every deadline of the character at hand, those in their lists too.
    pub fn delay_deadlines(&mut self, by: &Formula<'a>, span: Span) -> Checked<Typed> {
        self.effect(span)?;
        let (by, who) = (self.typed(by, Type::Duration)?, self.character(span));
        self.delay(CHARACTER_LAYOUT, who, by);
        Ok(Typed::new(ZERO, Type::Nothing))
    }

    fn delay(&mut self, layout: LayoutId, record: Operand, by: Operand) {
        for field in self.compiler.program.layouts[layout as usize].fields.clone() {
            if let Type::List(item) = field.ty {
                let first = self.load(record, field.cell);
                self.cycle(first, Type::Record(item), |builder, turn| builder.delay(item, turn.item.operand, by));
            } else if field.deadline {
                let was = self.load(record, field.cell);
                let size = self.math(Math::Add, was, by);
                let never = Operand::Constant(crate::literal::NEVER);
                let (from, timed) = (
                    self.math(Math::Min, size, never),
                    self.math(Math::Unequal, was, Operand::Constant(-crate::literal::NEVER)),
                );
                self.only_if(timed, |builder| builder.emit(Op::Store { record, cell: field.cell, from }));
            }
        }
    }
}

//! What can be read from outside: keys for `get` and `set`, and the sheets of `status`.

use super::Compiler;
use super::builder::{Builder, ONE, ZERO};
use super::stats::Stat;
use crate::Key;
use crate::declarations::Declaration;
use crate::diagnostic::Checked;
use crate::file::Node;
use crate::literal::capitalised;
use crate::program::{FunctionId, KeyCode, Op, Operand, PARTY_LAYOUT, Piece, ShowOp, Type};

impl<'a> Compiler<'a> {
    /// These run for each character or once, according to what they turn out to use.
    pub(super) fn lower_sheets_and_clock(&mut self) {
        let [shows, timers] = ["show", "timer"].map(|section| {
            let mut declarations = self.declarations.of(section);
            declarations.sort_by_key(Declaration::order);
            declarations
        });
        let shows: Vec<_> = shows.iter().map(|show| self.lower_show(show)).collect();
        let timers: Vec<_> = timers.iter().map(|timer| self.lower_timer(timer)).collect();
        (0..self.stats.len()).for_each(|stat| self.stat_key(stat));
        for routine in 0..self.routines.len() {
            let made = self.value_key(routine);
            self.report(made);
        }
        let about = self.about_a_character();
        for (key, code) in self.outline.keys.iter_mut().zip(&self.program.keys) {
            key.of_party = ![Some(code.get), code.set].into_iter().flatten().any(|function| about[function as usize]);
        }
        self.lower_clock(&timers, &about);

        let mut builder = Builder::new(self, 0);
        let shows = shows.into_iter().map(|show| (show, about[show as usize], true));
        for (function, per_character, away_too) in
            shows.chain(timers.iter().map(|timer| (timer.tell, timer.is_per_character(&about), false)))
        {
            let call = |builder: &mut Builder, who| _ = builder.call(function, who, &[], Default::default());
            if per_character { builder.each_character(away_too, call) } else { call(&mut builder, ZERO) }
        }
        let status = builder.compiler.program.anchors.status;
        builder.finish(status, ZERO);
        self.check_groups();
        self.skip_idle_calls();
    }

    fn lower_show(&mut self, show: &Declaration<'a>) -> FunctionId {
        let function = self.reserve(show.name);
        let mut builder = Builder::new(self, 0).pure();
        builder.each_where(show, |builder| {
            let texts = |builder: &mut Builder<'_, 'a>, nodes: &[&'a Node]| {
                nodes
                    .iter()
                    .flat_map(|node| node.items())
                    .map(|node| builder.field(node, Type::Prose))
                    .collect::<Checked<Vec<_>>>()
            };
            let meter = match show.get("meter").map(|meter| (meter.span, meter.items())) {
                None => None,
                Some((_, [much, of])) => Some((builder.field(much, Type::Number)?, builder.field(of, Type::Number)?)),
                Some((span, _)) => {
                    return Err(span
                        .error("a meter has two formulas")
                        .hint("write it like `meter = [\"hp\", \"max-hp\"]`"));
                }
            };
            let tones = builder.compiler.type_named("tone", show.span)?;
            let buttons = show.get("buttons").map_or(&[][..], Node::entries).iter();
            let op = ShowOp {
                who: builder.subject,
                name: show.name.to_owned(),
                label: capitalised(&show.label()),
                text: builder.field(show.need("text")?, Type::Prose)?,
                details: texts(builder, &show.all("details"))?,
                meter,
                tone: show.get("tone").map_or(Ok(ONE), |tone| builder.field(tone, tones))?,
                buttons: buttons
                    .map(|button| Ok((button.key.clone(), texts(builder, &[&button.node])?)))
                    .collect::<Checked<_>>()?,
                column: show.flag("column"),
                chart: show.flag("chart"),
                secret: show.flag("secret"),
            };
            builder.cite(show);
            builder.emit(Op::Show(Box::new(op)));
            Ok(())
        });
        builder.finish(function, ZERO);
        function
    }

    fn add_key(&mut self, name: &str, declaration: &Declaration, code: KeyCode) {
        self.outline.keys.push(Key {
            name: name.to_owned(),
            label: capitalised(&declaration.label()),
            of_party: false,
            keyed: code.parameter.is_some(),
            settable: code.set.is_some(),
            secret: declaration.flag("secret"),
        });
        self.program.keys.push(code);
    }

    fn stat_key(&mut self, stat: usize) {
        let Stat { declaration, layout, cell, ty, setter, .. } = self.stats[stat].clone();
        if declaration.flag("hidden") || declaration.flag("scratch") {
            return;
        }
        let get = self.reserve(declaration.name);
        self.partywide.extend((layout == PARTY_LAYOUT).then_some(get));
        let mut builder = Builder::new(self, 0);
        builder.explaining(Op::IfUnasked, |builder| {
            for (key, words) in [("min", "at least "), ("max", "at most ")] {
                if let Some(Ok(bound)) = declaration.get(key).map(|bound| builder.field(bound, ty)) {
                    let text = builder.compute(|to| Op::Format {
                        to,
                        pieces: vec![Piece::Words(words.to_owned()), Piece::Value(bound, ty)],
                    });
                    builder.emit(Op::Reason(text));
                }
            }
        });
        let record = builder.owner(layout, None, declaration.span);
        let value = builder.load(record, cell);
        builder.finish(get, value);
        self.add_key(
            declaration.name,
            &declaration,
            KeyCode { ty, parameter: None, get, set: Some(setter), listed: true, formula: String::new() },
        );
    }

    fn value_key(&mut self, index: usize) -> Checked<()> {
        let routine = &self.routines[index];
        let (value, get) = (routine.declaration.clone(), routine.function);
        let Some(ty) =
            routine.gives.filter(|ty| routine.is_value && !value.flag("hidden") && !matches!(ty, Type::List(_)))
        else {
            return Ok(());
        };
        let (name, parameter) = match (&routine.parameters[..], value.get("key")) {
            ([], None) => (value.name, None),
            ([(parameter, _)], Some(_)) => {
                (value.text("key"), Some(self.reader_named(parameter.ty.text, parameter.ty.span)?))
            }
            (_, None) => return Ok(()),
            (_, Some(key)) => {
                return Err(key
                    .span
                    .error("a `key` takes exactly one parameter")
                    .hint("a value without parameters is a key already"));
            }
        };
        let set = value.get("set").map(|statements| {
            let set = self.reserve(value.name);
            let mut builder = self.builder_for(index, 1);
            builder.bind("new", Operand::Register(1 + u32::from(parameter.is_some())), ty);
            builder.body(Some(statements));
            builder.finish(set, ZERO);
            set
        });
        let formula =
            value.get("is").map(Node::typed).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        self.add_key(name, &value, KeyCode { ty, parameter, get, set, listed: value.get("label").is_some(), formula });
        Ok(())
    }
}

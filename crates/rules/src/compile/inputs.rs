//! Inputs: where each value goes, and how a form or `--help` describes it.

use super::{Compiler, Symbol};
use crate::declarations::Declaration;
use crate::diagnostic::Checked;
use crate::file::{Node, Value};
use crate::literal::{self, MAX_NUMBER, capitalised};
use crate::program::{CHARACTER_LAYOUT, FormPart, InputCode, LayoutId, Math, PARTY_LAYOUT, Reader, Shape, Type};
use crate::schema::INPUT;
use crate::{Choice, Input, Kind, suggest};

/// Beside each of the program's inputs.
pub(super) struct Declared<'a> {
    pub declaration: Declaration<'a>,
    pub ty: Type,
    /// The action whose own input it is.
    pub action: Option<&'a str>,
    pub groups: Vec<&'a str>,
    /// How it is typed, if it has forms.
    forms: Vec<String>,
    /// It stands for a stat, whose starting value is its default.
    is_stat: bool,
}

/// The flags that every command has already.
const TAKEN_FLAGS: [&str; 7] = ["campaign", "json", "dry-run", "force", "roll", "answer", "help"];

impl<'a> Compiler<'a> {
    pub(super) fn declare_shared_input(&mut self, input: Declaration<'a>) -> Checked<()> {
        input.need("for")?;
        let index = self.declare_input(&input, None)?;
        self.define(input.name, input.span, Symbol::Input(index))
    }

    pub(super) fn declare_own_inputs(&mut self, action: Declaration<'a>) -> Checked<()> {
        let entries: Vec<_> = action.all("input").into_iter().flat_map(Node::entries).collect();
        for (place, entry) in entries.iter().enumerate() {
            if !matches!(entry.node.value, Value::Table(_)) {
                let hint = format!("write `input.{} = {{ type = \"number\" }}`", entry.key);
                return Err(entry.span.error("an input is a table of fields").hint(hint));
            }
            INPUT.check(entry.node.entries(), &mut self.complaints);
            if entries[..place].iter().all(|earlier| earlier.key != entry.key) {
                let same = entries.iter().filter(|other| other.key == entry.key);
                let input = Declaration {
                    name: &entry.key,
                    span: entry.span,
                    fields: same.flat_map(|same| same.node.entries()).collect(),
                };
                let declared = self.declare_input(&input, Some(action.name));
                self.unsound |= self.report(declared).is_none();
            }
        }
        Ok(())
    }

    /// The input behind a stat's `flag`.
    pub(super) fn declare_flag(&mut self, stat: &Declaration<'a>, ty: Type) -> Checked<usize> {
        let fixed = |field: &&crate::file::Entry| {
            !matches!(&*field.key, "min" | "max") || matches!(field.node.value, Value::Number(_))
        };
        let input = Declaration { fields: stat.fields.iter().copied().filter(fixed).collect(), ..stat.clone() };
        let cell = self.new_field(PARTY_LAYOUT, &format!("--{}", stat.name), ty, false);
        let declared =
            Declared { declaration: input, ty, action: None, groups: vec!["sheet"], forms: Vec::new(), is_stat: true };
        self.add_input(declared, Shape::Plain(Reader::Of(ty)), PARTY_LAYOUT, cell)
    }

    fn declare_input(&mut self, input: &Declaration<'a>, action: Option<&'a str>) -> Checked<usize> {
        let name = action.map_or_else(|| input.name.to_owned(), |action| format!("{action} {}", input.name));
        let (stored, several) = (input.flag("circumstance"), input.text("type") == "characters");
        let layout = if several || input.flag("per-character") { CHARACTER_LAYOUT } else { PARTY_LAYOUT };
        let mut shown = Vec::new();
        let (shape, ty, cell) = if let Some(forms) = input.get("forms") {
            let item = self.new_list(input.name, &name, layout, stored);
            let forms = forms.items().iter().map(|form| self.form(form, item, &mut shown)).collect::<Checked<_>>()?;
            let ty =
                if input.flag("many") || input.get("split").is_some() { Type::List(item) } else { Type::Record(item) };
            (Shape::Forms(item, forms), ty, self.program.layouts[item as usize].head)
        } else if input.flag("many") || input.get("split").is_some() {
            return Err(input
                .span
                .error("several values need `forms`")
                .hint("write one, such as `forms = \"{count: number}\"`"));
        } else if several {
            (Shape::Characters, Type::YesNo, self.new_field(layout, &name, Type::YesNo, stored))
        } else {
            let by_default =
                || input.get("default").map_or(Type::Number, |default| super::options::type_of(&default.typed()));
            let ty = self.declared_type(input, &name)?.unwrap_or_else(by_default);
            let ty = if stored { self.keepable(ty, input.span)? } else { ty };
            let reader = if ty == Type::Text && input.get("type").is_some() {
                self.reader_named(input.text("type"), input.span)?
            } else {
                Reader::Of(ty)
            };
            (Shape::Plain(reader), ty, self.new_field(layout, &name, ty, stored))
        };
        let declared = Declared {
            declaration: input.clone(),
            ty,
            action,
            groups: input.names("for"),
            forms: shown,
            is_stat: false,
        };
        self.add_input(declared, shape, layout, cell)
    }

    fn add_input(&mut self, declared: Declared<'a>, shape: Shape, layout: LayoutId, cell: u32) -> Checked<usize> {
        let input = &declared.declaration;
        let flag = flag_of(input);
        if TAKEN_FLAGS.contains(&flag) || !crate::is_name(flag) {
            return Err(input
                .span
                .error(format!("`--{flag}` cannot be an input's flag"))
                .hint("pick another name, in lower case with hyphens"));
        }
        let given_layout = if matches!(shape, Shape::Characters) { PARTY_LAYOUT } else { layout };
        let name = self.program.layouts[layout as usize]
            .fields
            .iter()
            .find(|field| field.cell == cell)
            .map(|field| format!("{} given", field.name));
        let given = self.new_field(given_layout, &name.unwrap_or_default(), Type::Number, input.flag("circumstance"));
        let bounded = if declared.ty == Type::Duration { declared.ty } else { Type::Number };
        let bound = |key, absent| {
            input.get(key).map_or(Ok(absent), |node| {
                literal::read(&node.typed(), bounded, &[]).map_err(|problem| node.span.error(problem))
            })
        };
        let combine = input.get("combine").map(|node| match node.text() {
            Some("max") => Ok(Math::Max),
            Some("min") => Ok(Math::Min),
            Some("sum") => Ok(Math::Add),
            _ => Err(node.span.error("values cannot be combined this way").hint("choose from max, min, sum")),
        });
        self.program.inputs.push(InputCode {
            shape,
            layout,
            cell,
            given: (given_layout, given),
            is_list: matches!(declared.ty, Type::List(_)),
            split: input.get("split").and_then(Node::text).filter(|split| !split.is_empty()).map(str::to_owned),
            combine: combine.transpose()?,
            min: bound("min", if declared.is_stat { -MAX_NUMBER } else { 0 })?,
            max: bound("max", i64::MAX)?,
            away: input.flag("away"),
        });
        self.inputs.push(declared);
        Ok(self.inputs.len() - 1)
    }

    /// `{name: name}={max: number}`. The parts become fields, and a form of one bare word is a yes-or-no field.
    fn form(&mut self, form: &Node, item: LayoutId, shown: &mut Vec<String>) -> Checked<Vec<FormPart>> {
        let wrong = |message: &str| {
            form.span.error(message).hint("write a form like \"{name: name}={max: number}\", or one bare word")
        };
        let field = |compiler: &mut Self, name: &str, ty| match compiler.program.layouts[item as usize].field(name) {
            Some(field) if field.ty == ty => Ok(field.cell),
            Some(_) => Err(wrong(&format!("`{name}` has another type in another form"))),
            None => Ok(compiler.new_field(item, name, ty, true)),
        };
        let (mut left, mut parts, mut usage) = (form.text().unwrap_or_default(), Vec::new(), String::new());
        if crate::is_name(left) {
            shown.push(left.to_owned());
            return Ok(vec![FormPart::Words(left.to_owned(), Some(field(self, left, Type::YesNo)?))]);
        }
        while !left.is_empty() {
            let (words, rest) = left.split_once('{').unwrap_or((left, ""));
            if words.is_empty() && !parts.is_empty() {
                return Err(wrong("two parts of a form need a sign between them"));
            }
            parts.extend((!words.is_empty()).then(|| FormPart::Words(words.to_owned(), None)));
            usage += words;
            left = rest;
            if !rest.is_empty() {
                let (part, after) = rest.split_once('}').ok_or_else(|| wrong("a brace is never closed"))?;
                let (name, ty) = part
                    .split_once(':')
                    .map(|(name, ty)| (name.trim(), ty.trim()))
                    .ok_or_else(|| wrong("a part has no type"))?;
                let cell = field(self, name, self.keepable(self.type_named(ty, form.span)?, form.span)?)?;
                parts.push(FormPart::Value(self.reader_named(ty, form.span)?, cell));
                usage += &name.to_uppercase();
                left = after;
            }
        }
        shown.push(usage);
        Ok(parts)
    }

    pub(super) fn describe_input(&mut self, index: usize) -> Input {
        let Declared { ref declaration, ty, ref forms, is_stat, .. } = self.inputs[index];
        let (input, forms, code) = (declaration.clone(), forms.clone(), self.program.inputs[index].clone());
        let (mut kind, mut choices) = self.widget(ty);
        match &code.shape {
            Shape::Characters => kind = Kind::Characters,
            Shape::Forms(..) => {
                let word = |word: &String| Choice { name: word.clone(), label: word.clone(), about: String::new() };
                choices = forms.iter().filter(|form| crate::is_name(form)).map(word).collect();
            }
            Shape::Plain(_) => {}
        }
        if let Some(table) = input.get("suggest") {
            let table = self.type_named(&table.typed(), table.span);
            choices.extend(self.report(table).map(|table| self.widget(table).1).unwrap_or_default());
        }
        let plain = match kind {
            Kind::Number => "N".to_owned(),
            Kind::Duration => "DURATION".to_owned(),
            Kind::Time => "HH:MM".to_owned(),
            Kind::Character => "WHO".to_owned(),
            Kind::Characters => "LIST".to_owned(),
            _ => flag_of(&input).to_uppercase(),
        };
        let form =
            input.get("usage").map_or_else(|| if forms.is_empty() { plain } else { forms.join("|") }, Node::typed);
        let start = input.get("start").filter(|start| is_stat && matches!(start.value, Value::Number(_)));
        let default = input.get("default").map(|node| self.checked_default(node, ty));
        let about = self.worded(input.get("about"));
        Input {
            name: flag_of(&input).to_owned(),
            label: capitalised(&input.get("label").map_or_else(|| flag_of(&input).replace('-', " "), Node::typed)),
            about: start.map_or_else(
                || about.clone(),
                |start| format!("{about} A new character has {}.", start.typed()).trim().to_owned(),
            ),
            kind,
            choices,
            form: code.split.as_ref().map_or_else(|| form.clone(), |split| format!("{form}{split}...")),
            positional: false,
            required: input.flag("required"),
            many: input.flag("many") || code.combine.is_some() || code.layout == CHARACTER_LAYOUT,
            per_character: input.flag("per-character"),
            circumstance: input.flag("circumstance"),
            idle: false,
            rare: input.flag("rare"),
            secret: input.flag("secret"),
            section: input.text("section").to_owned(),
            default,
            stat: is_stat.then(|| input.name.to_owned()),
            example: input.get("example").map(Node::typed),
        }
    }

    /// A default as it would be typed. Those that need no campaign to be read are checked now.
    fn checked_default(&mut self, node: &Node, ty: Type) -> String {
        let default = self.worded(Some(node));
        if matches!(ty, Type::Number | Type::YesNo | Type::Duration | Type::Time | Type::Dice | Type::Row(_)) {
            self.report(literal::read(&default, ty, &self.program.tables).map_err(|problem| node.span.error(problem)));
        }
        default
    }

    /// A shared input that no action takes is most likely a slip of the pen.
    pub(super) fn check_groups(&mut self) {
        let actions = self.declarations.of("action");
        let rows = self.tables.iter().flat_map(|table| &table.rows);
        let groups: Vec<_> = actions
            .iter()
            .chain(rows)
            .flat_map(|taker| taker.names("takes"))
            .chain(actions.iter().map(|action| action.name))
            .collect();
        for node in self.inputs.iter().flat_map(|input| input.declaration.all("for")).flat_map(Node::items) {
            let group = node.text().unwrap_or_default();
            if !groups.contains(&group) {
                self.complaints.push(
                    node.span.error(format!("no action is called, or takes, `{group}`")).hint(suggest(group, &groups)),
                );
            }
        }
    }
}

fn flag_of<'a>(input: &Declaration<'a>) -> &'a str {
    input.get("flag").and_then(Node::text).unwrap_or(input.name)
}

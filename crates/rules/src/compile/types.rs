//! Type names, and the layout of records.

use super::Compiler;
use crate::declarations::Declaration;
use crate::diagnostic::{Checked, Span};
use crate::program::{CHARACTER_LAYOUT, Field, Layout, LayoutId, PARTY_LAYOUT, Reader, Type, cell};
use crate::{Choice, Kind, suggest};

/// A record may have no more cells, so that memory stays in step with what is played.
const MAX_CELLS: u32 = 4_096;

impl<'a> Compiler<'a> {
    pub(super) fn name_records(&mut self) {
        let plain = [
            ("number", Type::Number),
            ("yes-no", Type::YesNo),
            ("duration", Type::Duration),
            ("moment", Type::Moment),
            ("deadline", Type::Moment),
            ("time", Type::Time),
            ("dice", Type::Dice),
            ("text", Type::Text),
            ("name", Type::Text),
            ("new-name", Type::Text),
            ("prose", Type::Prose),
            ("character", Type::CHARACTER),
        ];
        self.types.extend(plain.map(|(name, ty)| (name.to_owned(), ty)));
        self.program.layouts.push(Layout { name: "party".to_owned(), size: cell::HEADER, ..Layout::default() });
        self.new_list("character", "characters", PARTY_LAYOUT, false);
    }

    pub(super) fn name_type(&mut self, name: &str, span: Span, ty: Type) -> Checked<()> {
        let taken = self.types.insert(name.to_owned(), ty).is_some();
        let other = self.types_named_at.insert(name.to_owned(), span);
        let span = other.filter(|other| self.recency(*other) > self.recency(span)).unwrap_or(span);
        let hint = "tables, sets of words and the items of lists each need a name of their own";
        if taken { Err(span.error(format!("there is already a type called `{name}`")).hint(hint)) } else { Ok(()) }
    }

    pub(super) fn type_named(&self, name: &str, span: Span) -> Checked<Type> {
        self.types.get(name).copied().ok_or_else(|| {
            let mut known: Vec<_> = self.types.keys().collect();
            known.sort();
            span.error(format!("there is no type `{name}`")).hint(suggest(name, known))
        })
    }

    pub(super) fn reader_named(&self, name: &str, span: Span) -> Checked<Reader> {
        Ok(match name {
            "name" => Reader::Name,
            "new-name" => Reader::NewName,
            _ => Reader::Of(self.type_named(name, span)?),
        })
    }

    /// The type that `type` or `words` gives. Words become a table, called `type_name` if that is free.
    pub(super) fn declared_type(&mut self, declaration: &Declaration<'a>, type_name: &str) -> Checked<Option<Type>> {
        if let Some(words) = declaration.get("words") {
            let plain = words.names().map(|name| Choice {
                name: name.to_owned(),
                label: name.replace('-', " "),
                about: String::new(),
            });
            let described = words.entries().iter().map(|word| {
                let fields = Declaration::of(word, &word.node);
                let about = word.node.text().unwrap_or_else(|| fields.text("about")).to_owned();
                Choice { name: word.key.clone(), label: fields.label(), about }
            });
            let ty = self.new_table(declaration.name, plain.chain(described).collect(), Vec::new());
            self.types.entry(type_name.to_owned()).or_insert(ty);
            return Ok(Some(ty));
        }
        declaration.get("type").map(|node| self.type_named(node.text().unwrap_or_default(), node.span)).transpose()
    }

    /// An item of a list comes and goes, so nothing that lasts can point at one.
    pub(super) fn keepable(&self, ty: Type, span: Span) -> Checked<Type> {
        match ty {
            Type::Record(CHARACTER_LAYOUT) => Ok(ty),
            Type::Record(_) | Type::Prose => Err(span
                .error(format!("{} cannot be kept", self.type_in_words(ty)))
                .hint("keep a name or a text in its place")),
            _ => Ok(ty),
        }
    }

    pub(super) fn new_field(&mut self, layout: LayoutId, name: &str, ty: Type, stored: bool) -> u32 {
        let layout = &mut self.program.layouts[layout as usize];
        layout.fields.push(Field {
            name: name.to_owned(),
            cell: layout.size,
            ty,
            stored,
            deadline: false,
            start: None,
        });
        layout.size += 1;
        layout.size - 1
    }

    pub(super) fn new_list(&mut self, item: &str, name: &str, owner: LayoutId, stored: bool) -> LayoutId {
        let layout = self.program.layouts.len() as LayoutId;
        let head = self.new_field(owner, name, Type::List(layout), stored);
        self.program.layouts.push(Layout {
            name: item.to_owned(),
            size: cell::HEADER,
            fields: Vec::new(),
            owner,
            head,
        });
        layout
    }

    /// Puts the party just past a record of zeros that is long enough to stand for any `none`.
    pub(super) fn place_party(&mut self) -> Checked<()> {
        let longest = self.program.layouts.iter().map(|layout| layout.size).max().unwrap_or_default();
        self.program.anchors.party = longest.into();
        match longest > MAX_CELLS {
            true => Err(crate::diagnostic::Complaint::of_setup("these rules have over 4,000 stats and inputs")
                .hint("use lists in place of some")),
            false => Ok(()),
        }
    }

    pub(super) fn type_in_words(&self, ty: Type) -> String {
        let layout = |layout: LayoutId| &self.program.layouts[layout as usize].name;
        match ty {
            Type::Number => "a number".to_owned(),
            Type::YesNo => "yes or no".to_owned(),
            Type::Duration => "a duration".to_owned(),
            Type::Moment => "a moment".to_owned(),
            Type::Time => "a time of day".to_owned(),
            Type::Dice => "dice".to_owned(),
            Type::Text => "a text".to_owned(),
            Type::Prose => "an explanation".to_owned(),
            Type::Row(table) => format!("a `{}`", self.program.tables[table as usize].name),
            Type::Record(record) => format!("a `{}`", layout(record)),
            Type::List(item) => format!("a list of `{}`", layout(item)),
            Type::Nothing => "nothing".to_owned(),
        }
    }

    /// The field that a form shows for a type.
    pub(super) fn widget(&mut self, ty: Type) -> (Kind, Vec<Choice>) {
        let kind = match ty {
            Type::Row(table) => {
                let rows = &self.program.tables[table as usize].rows;
                self.size += rows.iter().map(|row| 2 + (row.label.len() + row.about.len()) / 16).sum::<usize>();
                return (Kind::Choice, rows.clone());
            }
            Type::Number => Kind::Number,
            Type::YesNo => Kind::YesNo,
            Type::Duration => Kind::Duration,
            Type::Time => Kind::Time,
            Type::CHARACTER => Kind::Character,
            _ => Kind::Text,
        };
        (kind, Vec::new())
    }
}

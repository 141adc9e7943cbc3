//! Lays the loaded files over each other: one declaration for each name, and the hooks on it.

use std::collections::HashMap;

use crate::diagnostic::{Checked, Complaint, Span};
use crate::file::{Entry, Node, Value};
use crate::modules::Loaded;
use crate::schema::{HEADER, SECTIONS, Section};
use crate::{ModuleKind, suggest, syntax};

#[derive(Clone)]
pub(crate) struct Declaration<'a> {
    pub name: &'a str,
    pub span: Span,
    /// In the order of the files, so that the last of a key stands.
    pub fields: Vec<&'a Entry>,
}

impl<'a> Declaration<'a> {
    pub fn of(entry: &'a Entry, body: &'a Node) -> Self {
        Self { name: &entry.key, span: entry.span, fields: body.entries().iter().collect() }
    }

    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.fields.iter().rev().find(|field| field.key == key).map(|field| &field.node)
    }

    /// What every file gave for a key that adds up.
    pub fn all(&self, key: &str) -> Vec<&'a Node> {
        self.fields.iter().filter(|field| field.key == key).map(|field| &field.node).collect()
    }

    pub fn need(&self, key: &str) -> Checked<&'a Node> {
        let missing =
            || self.span.error(format!("`{}` has no `{key}`", self.name)).hint(format!("add a line `{key} = ...`"));
        self.get(key).ok_or_else(missing)
    }

    pub fn text(&self, key: &str) -> &'a str {
        self.get(key).and_then(Node::text).unwrap_or_default()
    }

    pub fn names(&self, key: &str) -> Vec<&'a str> {
        self.all(key).into_iter().flat_map(Node::names).collect()
    }

    /// The ids of the rules that it carries out.
    pub fn cited(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.names("rule").into_iter().flat_map(str::split_whitespace)
    }

    pub fn flag(&self, key: &str) -> bool {
        matches!(self.get(key), Some(Node { value: Value::YesNo(true), .. }))
    }

    pub fn order(&self) -> i64 {
        if let Some(Node { value: Value::Number(order), .. }) = self.get("order") { *order } else { 0 }
    }

    /// Its label, or its name in words.
    pub fn label(&self) -> String {
        self.get("label").and_then(Node::text).map_or_else(|| self.name.replace('-', " "), str::to_owned)
    }
}

/// Fields to which each file adds, where any other is replaced.
pub(crate) const ADDED_UP: [&str; 7] = ["rule", "columns", "fields", "input", "with", "without", "details"];

#[derive(Default)]
pub(crate) struct Declarations<'a> {
    /// By section. The rows of a table are under the table's name.
    sections: HashMap<&'a str, Vec<Declaration<'a>>>,
    places: HashMap<(&'a str, &'a str), usize>,
    /// The values that files give to the options of others.
    pub settings: Vec<&'a Entry>,
    /// Every module that a `with` or a `without` names, and where.
    pub conditions: Vec<(String, Span)>,
    /// The names under a misspelt heading.
    pub strays: std::collections::HashSet<&'a str>,
}

impl<'a> Declarations<'a> {
    pub fn gather(loaded: &'a Loaded, complaints: &mut Vec<Complaint>) -> Self {
        let mut all = Self::default();
        let mut headings = Vec::new();
        for file in loaded.order.iter().map(|file| &loaded.files[*file]) {
            for heading in file.entries.iter().filter(|entry| HEADER.field(&entry.key).is_none()) {
                headings.push(heading);
                let section = SECTIONS.iter().find(|section| section.name == heading.key);
                for entry in heading.node.entries() {
                    if let Err(complaint) = all.add(loaded, &heading.key, section, entry, complaints) {
                        complaints.push(complaint);
                    }
                }
            }
            for setting in file.get("set").map_or(&[][..], Node::entries) {
                let rival = all.settings.iter().find(|earlier| {
                    earlier.key == setting.key
                        && earlier.node.typed() != setting.node.typed()
                        && rivals(loaded, earlier.span, setting.span)
                });
                complaints.extend(rival.map(|rival| clash(loaded, &setting.key, rival.span, setting.span)));
                all.settings.push(setting);
            }
        }
        let tables = all.of("table").into_iter().map(|table| table.name);
        let known: Vec<_> = SECTIONS.iter().map(|section| section.name).chain(tables).collect();
        for Entry { key, span, node } in headings {
            if !known.contains(&key.as_str()) {
                let hint = suggest(key, known.iter().copied().chain(HEADER.fields().map(|field| field.0)));
                complaints.push(span.error(format!("there is no section or table `{key}`")).hint(hint));
                all.strays.extend(node.entries().iter().map(|entry| entry.key.as_str()));
            } else if !matches!(node.value, Value::Table(_)) {
                complaints.push(span.error(format!("`{key}` needs a name")).hint(format!("write `[{key}.NAME]`")));
            }
        }
        all.drop_hooks_of_rules_off();
        all
    }

    /// A hook has no name of its own to be switched off by, so it goes with the rules that it carries out.
    fn drop_hooks_of_rules_off(&mut self) {
        for section in SECTIONS.iter().filter(|section| section.hook) {
            let mut hooks = self.sections.remove(section.name).unwrap_or_default();
            hooks.retain(|hook| hook.cited().next().is_none() || !hook.cited().all(|rule| self.is_off("rule", rule)));
            self.sections.insert(section.name, hooks);
        }
    }

    pub fn of(&self, section: &str) -> Vec<Declaration<'a>> {
        self.sections.get(section).into_iter().flatten().filter(|one| !one.flag("off")).cloned().collect()
    }

    pub fn is_on(&self, section: &str, name: &str) -> bool {
        self.places.contains_key(&(section, name)) && !self.is_off(section, name)
    }

    /// Whether a later file has taken it out.
    pub fn is_off(&self, section: &str, name: &str) -> bool {
        self.places.get(&(section, name)).is_some_and(|place| self.sections[section][*place].flag("off"))
    }

    fn add(
        &mut self,
        loaded: &Loaded,
        heading: &'a str,
        section: Option<&Section>,
        entry: &'a Entry,
        complaints: &mut Vec<Complaint>,
    ) -> Checked<()> {
        let name = entry.key.as_str();
        let hook = section.is_some_and(|section| section.hook);
        let words = if heading == "action" || hook { 2 } else { 1 };
        if heading != "rule" && !name.splitn(words, ' ').all(syntax::is_name) {
            let hint = "names are lower-case letters, digits and hyphens, and begin with a letter";
            return Err(entry.span.error(format!("`{name}` cannot be a name")).hint(hint));
        }
        for body in if hook { entry.node.items() } else { std::slice::from_ref(&entry.node) } {
            if !matches!(body.value, Value::Table(_)) {
                let hint = format!("write `[{heading}.{name}]`, with its fields on the lines below");
                return Err(entry.span.error(format!("`{name}` is not laid out as a `{heading}`")).hint(hint));
            }
            section.inspect(|section| section.check(body.entries(), complaints));
            let mut new = Declaration::of(entry, body);
            let named = [new.all("with"), new.all("without")].concat().into_iter().flat_map(Node::items);
            self.conditions.extend(named.filter_map(|id| Some((id.text()?.to_owned(), id.span))));
            let is_loaded = |id: &&str| loaded.find(id).is_some();
            if !new.names("with").iter().all(is_loaded) || new.names("without").iter().any(is_loaded) {
                continue;
            }
            let list = self.sections.entry(heading).or_default();
            if hook {
                new.span = body.span;
                list.push(new);
            } else if let Some(place) = self.places.get(&(heading, name)) {
                check_meant(loaded, heading, &list[*place], &new)?;
                overlay(loaded, &mut list[*place], new)?;
            } else {
                self.places.insert((heading, name), list.len());
                list.push(new);
            }
        }
        Ok(())
    }
}

/// An author who happens on a name that is in use must not change the rules behind it unawares.
fn check_meant(loaded: &Loaded, heading: &str, old: &Declaration, new: &Declaration) -> Checked<()> {
    let gives = |keys: &[&str]| keys.iter().any(|key| new.get(key).is_some());
    let defines = match heading {
        "stat" | "party" => !gives(&["off"]),
        "value" | "step" | "action" | "timer" | "show" | "list" | "input" => {
            gives(&["is", "do", "at", "text", "item", "for"])
        }
        "option" => gives(&["default"]),
        _ => false,
    };
    if !defines || new.flag("replace") {
        return Ok(());
    }
    let first = &loaded.files[old.span.file as usize].header.id;
    let hint = "if yours is something else, give it another name; to take the place of that one, add `replace = true`";
    Err(new.span.error(format!("`{first}` already has the {heading} `{}`", new.name)).hint(hint))
}

fn overlay<'a>(loaded: &Loaded, old: &mut Declaration<'a>, new: Declaration<'a>) -> Checked<()> {
    let knows = loaded.below[new.span.file as usize].contains(&(old.span.file as usize));
    if !knows && new.get("with").is_none() {
        return Err(clash(loaded, old.name, old.span, new.span));
    }
    for field in new.fields {
        let same =
            old.fields.iter().rev().find(|earlier| earlier.key == field.key && !ADDED_UP.contains(&field.key.as_str()));
        if let Some(rival) = same.filter(|earlier| rivals(loaded, earlier.span, field.span)) {
            return Err(clash(loaded, old.name, rival.span, field.span));
        }
        old.fields.push(field);
    }
    Ok(())
}

/// A module overrules the rule set that it is added to, but not another module that it knows nothing of.
pub(crate) fn rivals(loaded: &Loaded, earlier: Span, later: Span) -> bool {
    let [earlier, later] = [earlier.file as usize, later.file as usize];
    let module = |file: usize| loaded.files[file].header.kind == ModuleKind::Module;
    earlier != later && module(earlier) && module(later) && !loaded.below[later].contains(&earlier)
}

pub(crate) fn clash(loaded: &Loaded, name: &str, earlier: Span, later: Span) -> Complaint {
    let [first, second] = [earlier, later].map(|span| &loaded.files[span.file as usize].header.id);
    later.error(format!("`{first}` and `{second}` both settle `{name}`")).hint(format!(
        "go without one, use another name, or have `{second}` say `needs = [\"{first}\"]` to overrule it"
    ))
}

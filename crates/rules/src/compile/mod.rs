//! Declarations to a program. First every name gets its place; then each formula and statement is checked and
//! lowered in one pass; last come the functions that depend on what the others turned out to use.

mod actions;
mod aggregates;
mod anchors;
mod arithmetic;
mod builder;
mod builtins;
mod formulas;
mod hints;
mod inputs;
mod names;
mod options;
mod questions;
mod ranges;
mod routines;
mod sheets;
mod statements;
mod stats;
mod subjects;
mod tables;
mod timers;
mod types;
mod warnings;
mod wording;

use std::collections::HashMap;

pub use builtins::BUILTINS;
pub use names::RESERVED;

use crate::declarations::{Declaration, Declarations};
use crate::diagnostic::{Checked, Complaint, MAX_COMPLAINTS, Span, locate};
use crate::modules::Loaded;
use crate::program::{FunctionId, LayoutId, Program, Type};
use crate::{Library, Outline, RuleSet, Setup, suggest};

/// What a name in a formula stands for: an index into the compiler's list of that sort.
#[derive(Clone, Copy, PartialEq)]
enum Symbol {
    Option(usize),
    Stat(usize),
    List(LayoutId),
    Routine(usize),
    Input(usize),
}

#[derive(Default)]
struct Compiler<'a> {
    declarations: Declarations<'a>,
    program: Program,
    outline: Outline,
    complaints: Vec<Complaint>,
    symbols: HashMap<&'a str, Symbol>,
    defined_at: HashMap<&'a str, Span>,
    types: HashMap<String, Type>,
    types_named_at: HashMap<String, Span>,
    texts: HashMap<String, i64>,
    options: Vec<options::Chosen>,
    stats: Vec<stats::Stat<'a>>,
    lists: Vec<stats::List>,
    starts: Vec<stats::Start<'a>>,
    tables: Vec<tables::Table<'a>>,
    routines: Vec<routines::Routine<'a>>,
    inputs: Vec<inputs::Declared<'a>>,
    /// By section and target. Each is taken when its target is compiled, so what is left has none.
    hooks: HashMap<(&'static str, &'a str), Vec<Declaration<'a>>>,
    /// Beside each function.
    facts: Vec<subjects::Facts>,
    /// Functions that run with no character at hand.
    partywide: Vec<FunctionId>,
    run_clock: FunctionId,
    /// Each file after those that it stands on.
    file_order: Vec<usize>,
    /// How many formulas are being compiled inside each other, those of the values that they use included.
    nesting: usize,
    /// A table, a list, an input or a name of `core` is amiss, so that most faults in formulas would follow from it.
    unsound: bool,
    /// Roughly the operations and words made so far. A few short lines can stand for very many.
    size: usize,
}

/// Some fifty times the largest built-in rule set.
const MAX_SIZE: usize = 2_000_000;

const HOOKS: [&str; 4] = ["change", "before", "instead", "on"];

pub(crate) fn compile(loaded: &Loaded, setup: &Setup, library: &dyn Library) -> Result<RuleSet, Vec<Complaint>> {
    let mut complaints = Vec::new();
    let declarations = Declarations::gather(loaded, &mut complaints);
    let mut compiler = Compiler { declarations, complaints, file_order: loaded.order.clone(), ..Compiler::default() };
    compiler.text("");
    compiler.check_counts();
    if compiler.complaints.len() < MAX_COMPLAINTS && compiler.size <= MAX_SIZE {
        compiler.declare(loaded, setup, library);
        if !compiler.unsound && compiler.complaints.len() < MAX_COMPLAINTS {
            compiler.lower(loaded, setup);
        }
    }
    if compiler.size > MAX_SIZE {
        let hint = "use fewer declarations, and fewer defaults and bounds that rest on each other";
        compiler.complaints.push(Complaint::of_setup("these rules are too large to load").hint(hint));
    }
    if compiler.failed() {
        // Rules that were not read to the end only seem to leave things unused.
        compiler.complaints.retain(|complaint| !complaint.warning);
        return Err(compiler.complaints);
    }
    compiler.check_rules_are_used();
    compiler.check_steps_are_called(loaded);
    compiler.check_modules_exist(library);
    let warnings = locate(compiler.complaints, &loaded.sources);
    Ok(RuleSet { outline: compiler.outline, program: compiler.program, warnings })
}

impl<'a> Compiler<'a> {
    fn declare(&mut self, loaded: &'a Loaded, setup: &Setup, library: &dyn Library) {
        self.program.rule_ids = self.declarations.of("rule").iter().map(|rule| rule.name.to_owned()).collect();
        self.run_clock = self.reserve("the clock");
        self.name_records();
        self.each_vital("table", Self::name_table);
        self.each_vital("list", Self::name_list);
        self.declare_options(loaded, setup, library);
        self.each("stat", |compiler, stat| compiler.declare_stat(stat, false));
        self.each("party", |compiler, stat| compiler.declare_stat(stat, true));
        self.each_vital("input", Self::declare_shared_input);
        self.each_vital("action", Self::declare_own_inputs);
        self.each_vital("list", Self::declare_fields);
        self.each_vital("table", Self::declare_columns);
        self.each("value", |compiler, value| compiler.declare_routine(value, true));
        self.each("step", |compiler, step| compiler.declare_routine(step, false));
        for section in HOOKS {
            for hook in self.declarations.of(section) {
                self.hooks.entry((section, hook.name)).or_default().push(hook);
            }
        }
        let anchored = self.anchor();
        self.unsound |= self.report(anchored).is_none();
    }

    fn lower(&mut self, loaded: &'a Loaded, setup: &Setup) {
        self.describe(loaded, setup);
        (0..self.routines.len()).for_each(|routine| self.lower_routine(routine));
        (0..self.tables.len()).for_each(|table| self.lower_columns(table));
        self.lower_stats();
        self.each("action", Self::lower_action);
        self.each("instead", |compiler, hook| compiler.check_target("instead", &hook));
        for section in ["change", "before", "on"] {
            self.each(section, |compiler, hook| compiler.check_target(section, &hook));
        }
        self.check_insteads(loaded);
        self.lower_sheets_and_clock();
        self.check_subjects();
    }

    fn each(&mut self, section: &str, mut work: impl FnMut(&mut Self, Declaration<'a>) -> Checked<()>) {
        for declaration in self.declarations.of(section) {
            let done = self.carry_on().and_then(|()| work(self, declaration));
            self.report(done);
        }
    }

    /// As `each`, for what formulas cannot be checked without.
    fn each_vital(&mut self, section: &str, work: fn(&mut Self, Declaration<'a>) -> Checked<()>) {
        self.each(section, |compiler, declaration| {
            work(compiler, declaration).inspect_err(|_| compiler.unsound = true)
        });
    }

    /// Whether a name is missing only because its declaration was at fault, which has been reported.
    fn is_broken(&self, name: &str) -> bool {
        let declared = |section| self.declarations.is_on(section, name);
        !self.symbols.contains_key(name)
            && (self.declarations.strays.contains(name)
                || ["option", "stat", "party", "value", "step"].into_iter().any(declared))
    }

    fn report<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|complaint| self.complaints.extend(Some(complaint).filter(|new| !new.message.is_empty()))).ok()
    }

    /// Stops the work once the rules are too large, or there is more wrong with them than will be shown.
    fn carry_on(&self) -> Checked<()> {
        if self.size > MAX_SIZE || self.complaints.len() > 3 * MAX_COMPLAINTS {
            Err(Complaint::repeat())
        } else {
            Ok(())
        }
    }

    fn check_counts(&mut self) {
        let tables = self.declarations.of("table");
        let limits = [
            ("action", 500),
            ("input", 500),
            ("table", 500),
            ("list", 500),
            ("option", 1_000),
            ("rule", 2_000),
            ("stat", 1_000),
            ("party", 1_000),
        ];
        let others = ["value", "step", "timer", "show"]
            .into_iter()
            .chain(HOOKS)
            .chain(tables.iter().take(500).map(|table| table.name));
        for (section, most) in limits.into_iter().chain(others.map(|section| (section, 2_000))) {
            if let Some(extra) = self.declarations.of(section).get(most) {
                let message = format!("a rule set can have at most {most} of `{section}`");
                self.complaints.push(extra.span.error(message).hint("merge some, or leave some out"));
                self.size = MAX_SIZE + 1;
            }
        }
    }

    fn failed(&self) -> bool {
        self.size > MAX_SIZE || self.complaints.iter().any(|complaint| !complaint.warning)
    }

    fn define(&mut self, name: &'a str, span: Span, symbol: Symbol) -> Checked<()> {
        self.symbols.insert(name, symbol);
        let blamed = match self.defined_at.insert(name, span) {
            None if !names::RESERVED.contains(&name) => return Ok(()),
            other => other.filter(|other| self.recency(*other) > self.recency(span)).unwrap_or(span),
        };
        self.unsound = true;
        let hint = "options, stats, lists, shared inputs, values and steps share one set of names: pick another";
        Err(blamed.error(format!("the name `{name}` is taken")).hint(hint))
    }

    /// Where two files share a fault, the later one is the one that its author can mend.
    fn recency(&self, span: Span) -> Option<usize> {
        self.file_order.iter().position(|file| *file == span.file as usize)
    }

    /// Gives a function its number before its body exists, so that others can call it.
    fn reserve(&mut self, name: &str) -> FunctionId {
        self.program.functions.push(crate::program::Function { name: name.to_owned(), ..Default::default() });
        self.facts.push(subjects::Facts::default());
        self.program.functions.len() as FunctionId - 1
    }

    fn text(&mut self, text: &str) -> i64 {
        self.texts.get(text).copied().unwrap_or_else(|| {
            self.program.texts.push(text.to_owned());
            *self.texts.entry(text.to_owned()).or_insert(self.program.texts.len() as i64 - 1)
        })
    }

    /// The hooks on a target, in the order in which they run.
    fn take_hooks(&mut self, section: &'static str, target: &'a str) -> Vec<Declaration<'a>> {
        let mut hooks = self.hooks.remove(&(section, target)).unwrap_or_default();
        hooks.sort_by_key(Declaration::order);
        hooks
    }

    fn check_target(&self, section: &'static str, hook: &Declaration<'a>) -> Checked<()> {
        if !self.hooks.contains_key(&(section, hook.name)) || self.is_broken(hook.name) {
            return Ok(());
        }
        let (sort, sections): (_, &[&str]) = match section {
            "change" => ("value", &["value"]),
            "on" => ("step, action or stat", &["step", "action", "stat", "party"]),
            _ => ("step or action", &["step", "action"]),
        };
        let known = sections.iter().flat_map(|section| self.declarations.of(section)).map(|target| target.name);
        let hint = match self.symbols.get(hook.name) {
            Some(Symbol::Stat(_)) => format!("that is a stat: `[[on.{}]]` follows its changes", hook.name),
            Some(Symbol::Input(_)) => {
                "that is an input, which only the table gives: change a value that reads it".to_owned()
            }
            Some(Symbol::Option(_)) => "that is an option: give it a value under `[set]`".to_owned(),
            Some(Symbol::Routine(_)) if section == "change" => {
                format!("that is a step: hook it with `[[on.{}]]`", hook.name)
            }
            Some(Symbol::Routine(_)) => format!("that is a value: change it with `[[change.{}]]`", hook.name),
            _ => suggest(hook.name, known),
        };
        Err(hook.span.error(format!("there is no {sort} `{}`", hook.name)).hint(hint))
    }

    /// Two modules that each replace a step outright cannot both have their way.
    fn check_insteads(&mut self, loaded: &Loaded) {
        let mut last: HashMap<&str, Span> = HashMap::new();
        for hook in self.declarations.of("instead").iter().filter(|hook| hook.get("when").is_none()) {
            let rival = last
                .insert(hook.name, hook.span)
                .filter(|earlier| crate::declarations::rivals(loaded, *earlier, hook.span));
            self.complaints.extend(rival.map(|rival| crate::declarations::clash(loaded, hook.name, rival, hook.span)));
        }
    }
}

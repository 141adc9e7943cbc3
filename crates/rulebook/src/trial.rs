//! Trying out one rule file, whether it is a rule set, a module or a part.

use bivouac_rules::{Diagnostic, Header, Kind, Library, ModuleKind, Outline, RuleSet, Setup, compile};

use crate::Rulebook;

impl Rulebook {
    /// A rule set as it stands, or a module or a part in the first rule set that takes it. A table's own come first.
    pub fn trial(&self, id: &str) -> Result<(Setup, RuleSet), Vec<Diagnostic>> {
        let attempt = |setup: Setup| compile(&setup, self).map(|rules| (setup, rules));
        let header = self.source(id).map(|source| bivouac_rules::header(&source)).transpose()?;
        let Some(header) = header.filter(|header| header.kind != ModuleKind::RuleSet) else {
            return attempt(Setup::of(id));
        };
        let headers = self.headers();
        let mut hosts: Vec<_> = headers.iter().filter(|host| host.kind == ModuleKind::RuleSet).collect();
        // The barest host says least about anything but the file itself.
        hosts.sort_by_cached_key(|host| (!self.own.contains_key(&host.id), below(host, &headers).len()));
        let modules = below(&header, &headers).into_iter().filter(|one| one.kind == ModuleKind::Module);
        let with: Vec<_> = modules.map(|module| module.id.clone()).collect();
        let mut faults: Vec<Diagnostic> = Vec::new();
        for host in hosts {
            match attempt(Setup { with: with.clone(), ..Setup::of(&host.id) }) {
                Ok(trial) if trial.1.outline.modules.iter().any(|module| module.id == id) => return Ok(trial),
                // That a host lacks what the module needs is news only if every host does.
                Err(found) if faults.iter().all(|fault| fault.place.is_none()) => faults = found,
                _ => {}
            }
        }
        if faults.is_empty() { attempt(Setup::of(id)) } else { Err(faults) }
    }

    /// Every fault and warning of a file, and of each module of the table's own that it offers.
    pub fn check(&self, id: &str) -> Vec<Diagnostic> {
        let (setup, rules) = match self.trial(id) {
            Ok(trial) => trial,
            Err(faults) => return faults,
        };
        let mut found = rules.warnings;
        for (module, _) in rules.outline.header.modules.iter().filter(|(_, on)| !on) {
            if setup.rules == id && (self.own.contains_key(module) || self.source(module).is_none()) {
                let with = compile(&Setup { with: vec![module.clone()], ..setup.clone() }, self);
                let more = with.map_or_else(|faults| faults, |rules| rules.warnings);
                found.extend(Vec::from_iter(more.into_iter().filter(|one| !found.contains(one))));
            }
        }
        found
    }
}

/// A file, and all that it stands on.
fn below<'a>(header: &'a Header, headers: &'a [Header]) -> Vec<&'a Header> {
    let (mut found, mut next) = (vec![header], 0);
    while let Some(&one) = found.get(next) {
        let bases = headers.iter().filter(|base| one.builds_on.contains(&base.id) || one.needs.contains(&base.id));
        found.extend(Vec::from_iter(bases.filter(|base| !found.contains(base))));
        next += 1;
    }
    found
}

/// The command that adds a made-up character under these rules.
pub fn example_character(outline: &Outline, name: &str) -> Vec<String> {
    let inputs = outline.action("add").into_iter().flat_map(|action| &action.inputs);
    let flags = inputs.filter(|input| input.required && !input.positional).flat_map(|input| {
        let plain = match input.kind {
            Kind::YesNo => return vec![format!("--{}", input.name)],
            Kind::Choice => input.choices.first().map_or("", |choice| &choice.name),
            Kind::Duration => "1h",
            Kind::Time => "12:00",
            _ => "1",
        };
        vec![format!("--{}", input.name), input.example.clone().unwrap_or_else(|| plain.to_owned())]
    });
    ["add".to_owned(), name.to_owned()].into_iter().chain(flags).collect()
}

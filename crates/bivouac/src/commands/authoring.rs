//! The `rules` commands for those who write rule files.

use std::path::Path;

use bivouac_campaign::words::JournalCommand;
use bivouac_campaign::{Error, Result};
use bivouac_rulebook::{Rulebook, names_file};
use bivouac_rules::{Action, Diagnostic, Setup, Source, Version};
use clap::Subcommand;

use crate::context::Context;
use crate::files::{include_mix, save};
use crate::text::{GOOD, NAME, Text, WARN};

#[derive(Subcommand)]
pub enum Authoring {
    /// Start a rule file of your own, with an example case
    New {
        /// What to call it, such as our-rules. NAME.toml and NAME.case are made
        name: String,
        /// The rule set or rule file to extend, or `core` to start from nothing
        #[arg(long, value_name = "ID|FILE")]
        from: String,
    },
    /// Report every mistake in rule files, and what can never come into play
    Check {
        /// Rule files or ids
        #[arg(required = true, value_name = "FILE|ID")]
        files: Vec<String>,
        /// Fail on warnings too
        #[arg(long)]
        strict: bool,
    },
    /// Say in plain words how two rule sets differ
    #[command(override_usage = "bivouac rules diff [FROM] TO")]
    Diff {
        /// Rule sets, as ids or files, each with any modules after a plus: srd-2014+gritty.
        /// With only one, FROM is the campaign's rules
        #[arg(required = true, num_args = 1..=2, value_name = "ID|FILE")]
        sides: Vec<String>,
    },
    /// Print a JSON Schema of rule files, for an editor's completion
    Schema,
}

impl Authoring {
    pub fn run(self, context: &mut Context) -> Result<()> {
        match self {
            Self::New { .. } if context.nested => Err(super::not_nested("rules new")),
            Self::New { name, from } => new(context, &name, &from),
            Self::Check { files, strict } => check(context, &files, strict),
            Self::Diff { sides } => diff(context, &sides),
            Self::Schema => {
                context.show(&bivouac_rulebook::json_schema(), |screen, schema| screen.json(&format!("{schema:#}")))
            }
        }
    }
}

fn new(context: &mut Context, name: &str, from: &str) -> Result<()> {
    let (folder, name) = name.rsplit_once(std::path::is_separator).map_or(("", name), |(folder, name)| (folder, name));
    let mut rulebook = Rulebook::built_in();
    let base = rulebook.include(from)?;
    let starter = rulebook.starter(name, &base)?;
    let path = |name: &str| Path::new(folder).join(name);
    let beside = path(&format!("{base}.toml"));
    if names_file(from) && !beside.is_file() {
        let beside = beside.display();
        return Err(Error::BadInput(format!("a rule file finds what it extends beside it: copy {from} to {beside}")));
    }
    let files = [&starter.rules, &starter.cases];
    if let Some(there) = files.iter().map(|file| path(&file.name)).find(|path| path.exists()) {
        return Err(Error::BadInput(format!("{} is there already: pick another name", there.display())));
    }
    let write = |Source { name, text }: &Source| save(&path(name), text.as_bytes());
    write(&starter.rules)?;
    // Half of the pair would stand in the way of a second try.
    write(&starter.cases).inspect_err(|_| _ = std::fs::remove_file(path(&starter.rules.name)))?;
    let [rules, cases] = files.map(|file| path(&file.name).display().to_string());
    context.show(&serde_json::json!({ "id": starter.id, "rules": rules, "cases": cases }), |screen, _| {
        screen.line(format!("Made {rules} and {cases}. Edit them, and then:"));
        let next = [
            ("rules check", "finds mistakes"),
            ("rules test", "plays the cases"),
            ("new --rules", "starts a campaign"),
        ];
        let row = |(command, does): (&str, &str)| {
            vec![Text::styled(NAME, &format!("bivouac {command} {rules}")), does.into()]
        };
        screen.table("  ", next.map(row).into());
    })
}

fn check(context: &mut Context, files: &[String], strict: bool) -> Result<()> {
    let mut found: Vec<Diagnostic> = Vec::new();
    for file in files {
        let mut rulebook = Rulebook::built_in();
        found.extend(match rulebook.include(file) {
            Ok(id) => [rulebook.check(&id), shadowed(&rulebook, &id)].concat(),
            Err(bivouac_rulebook::Error::Faulty(faults)) => faults,
            Err(other) => return Err(other.into()),
        });
    }
    let warnings = found.iter().filter(|one| one.warning).count();
    let errors = found.len() - warnings;
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let summary = format!("{} and {}", counted(errors, "error"), counted(warnings, "warning"));
    let fails = errors > 0 || strict && warnings > 0;
    context.show(&found, |screen, found| {
        for diagnostic in found {
            screen.lines(&diagnostic.to_string());
            screen.line("");
        }
        if !fails {
            screen.line(Text::styled(if warnings == 0 { GOOD } else { WARN }, &summary));
        }
    })?;
    if fails { Err(Error::BadInput(format!("{summary}: mend them, and check again"))) } else { Ok(()) }
}

/// Actions that a terminal cannot reach, since the program has a command of that name.
fn shadowed(rulebook: &Rulebook, id: &str) -> Vec<Diagnostic> {
    let actions = rulebook.trial(id).map(|(_, rules)| rules.outline.actions).unwrap_or_default();
    let taken = |word: &str| word == "help" || super::names().contains(&word) || JournalCommand::has_subcommand(word);
    let hidden = actions.into_iter().filter(|action| action.name.split(' ').take(1).any(taken));
    let warning = |action: Action| Diagnostic {
        message: format!("warning: the action `{}` is hidden by a command of Bivouac's own", action.name),
        hint: Some("give it another name".to_owned()),
        warning: true,
        place: None,
    };
    hidden.map(warning).collect()
}

fn diff(context: &mut Context, sides: &[String]) -> Result<()> {
    let mut versions = sides.iter().map(|side| version(side)).collect::<Result<Vec<_>>>()?;
    if let [(setup, rulebook)] = &mut versions[..] {
        let campaign = context.campaign()?;
        let (playing, shelf) = (campaign.snapshot()?.terms.setup, campaign.rulebook()?);
        // A new version of the campaign's rules would keep the table's modules and options.
        if setup.rules == playing.rules {
            let with = [playing.with.clone(), setup.with.clone()].concat();
            let own = std::mem::take(&mut rulebook.own);
            rulebook.own = shelf.own.clone().into_iter().chain(own).collect();
            *setup = Setup { with, ..playing.clone() };
            let bare = Setup { options: Default::default(), exceptions: Default::default(), ..setup.clone() };
            let offered = bivouac_rules::compile(&bare, rulebook).map_err(Error::Rules)?.outline.options;
            setup.options.retain(|name, _| offered.iter().any(|option| option.name == *name));
            setup.exceptions.clear();
        }
        versions.insert(0, (playing, shelf));
    }
    let [old, new] = [0, 1].map(|side| Version { setup: &versions[side].0, library: &versions[side].1 });
    let differences = bivouac_rules::differences(old, new).map_err(Error::Rules)?;
    context.show(&differences, |screen, differences| {
        let from = if let [from, _] = sides { from } else { "the campaign's rules" };
        let to = &sides[sides.len() - 1];
        screen.line(if differences.is_empty() {
            format!("There is no difference between {from} and {to}.")
        } else {
            format!("Going from {from} to {to}:")
        });
        for topic in differences.chunk_by(|one, next| one.topic == next.topic) {
            screen.line("");
            screen.line(Text::bold(&format!("{:?}", topic[0].topic)));
            topic.iter().for_each(|difference| screen.hanging("  · ", difference.text.as_str()));
        }
    })
}

/// Each side has a rulebook of its own, since two versions of a file share an id.
fn version(side: &str) -> Result<(Setup, Rulebook)> {
    let mut rulebook = Rulebook::built_in();
    let ids = include_mix(&mut rulebook, side)?;
    let (mut setup, _) = rulebook.trial(&ids[0]).map_err(Error::Rules)?;
    setup.with.extend_from_slice(&ids[1..]);
    Ok((setup, rulebook))
}

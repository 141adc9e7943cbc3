//! Worked examples in `.case` files, played on campaigns in memory.

use std::collections::{BTreeMap, BTreeSet};

use bivouac_rules::{RuleText, Source};
use serde::Serialize;

use crate::{Campaign, Error, Result, words};

/// Plays the commands that a face adds, such as `status`, and returns what they print. `None` leaves one to the runner.
pub type Extra<'a> = &'a dyn Fn(&mut Option<Campaign>, &[String]) -> Option<Result<String>>;

/// What came of the cases played so far.
#[derive(Debug, Default)]
pub struct Report {
    pub passed: usize,
    pub failures: Vec<Failure>,
    /// The ids of the tables' own files that were played.
    pub own: BTreeSet<String>,
    rules: BTreeMap<(String, String), RuleText>,
    reached: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Failure {
    pub file: String,
    pub line: usize,
    pub case: String,
    pub command: String,
    pub why: String,
}

/// One case under way.
#[derive(Default)]
struct Table {
    campaign: Option<Campaign>,
    /// What the last command printed, or why it failed.
    output: String,
}

impl Report {
    /// Plays every case of a file. `here` is its folder.
    pub fn play(&mut self, file: &Source, here: &str, extra: Extra) {
        let mut case: Option<(&str, Option<Table>)> = None;
        for (line, text) in (1..).zip(file.text.lines()) {
            let (verb, name) = text.trim().split_once(char::is_whitespace).unwrap_or_default();
            let why = if verb.eq_ignore_ascii_case("case") {
                self.passed += 1;
                case = Some((name.trim(), Some(Table::default())));
                continue;
            } else {
                // What a command said is prose, and may have an apostrophe in it.
                let said = |error| {
                    if verb.eq_ignore_ascii_case("says") {
                        Ok(vec![verb.into(), name.trim().into()])
                    } else {
                        Err(error)
                    }
                };
                let words = words::split(text)
                    .or_else(said)
                    .map(|words| Vec::from_iter(words.iter().map(|word| word.replace("{here}", here))));
                match (words, &mut case) {
                    (_, Some((_, None))) => continue,
                    (Ok(words), _) if words.is_empty() => continue,
                    (_, None) => "a file starts with a line such as `case A long rest heals`".to_owned(),
                    (Err(error), _) => error.to_string(),
                    (Ok(words), Some((_, Some(table)))) => match self.step(table, &words, extra) {
                        Ok(()) => continue,
                        Err(why) => why,
                    },
                }
            };
            self.passed -= usize::from(case.is_some());
            let name = case.map_or("", |(name, _)| name);
            self.failures.push(Failure {
                file: file.name.clone(),
                line,
                case: name.into(),
                command: text.trim().into(),
                why,
            });
            // The rest of a failed case is skipped.
            case = Some((name, None));
        }
    }

    /// The rules that were loaded for some case, and came into play in none.
    pub fn unreached(&self) -> impl Iterator<Item = &RuleText> {
        self.rules.values().filter(|rule| !self.reached.contains(&rule.id))
    }

    fn step(&mut self, table: &mut Table, words: &[String], extra: Extra) -> Result<(), String> {
        match (words[0].to_lowercase().as_str(), &words[1..]) {
            ("expect", [who, pairs @ ..]) if !pairs.is_empty() => {
                let (pairs, mut wrong) = (pairs_of(pairs)?, Vec::new());
                wrong.extend(pairs.iter().filter_map(|(key, wanted)| table.expect(who, key, wanted).err()));
                wrong.dedup();
                if wrong.is_empty() { Ok(()) } else { Err(wrong.join("; ")) }
            }
            ("says", text @ [_, ..]) => match table.output.contains(&text.join(" ")) {
                true => Ok(()),
                false => Err(format!("the last command said:\n{}", table.output)),
            },
            (verb @ ("refused" | "invalid"), command @ [_, ..]) => {
                let wanted = if verb == "refused" { 1 } else { 2 };
                let revision = |table: &Table| table.campaign.as_ref().map(Campaign::revision);
                let before = revision(table);
                let error = self.command(table, command, extra).err().ok_or(format!("it was done, not {verb}"))?;
                table.output = error.to_string();
                match error.status() {
                    status if status != wanted => Err(format!("exit {status}, wanted {wanted}: {error}")),
                    _ if revision(table) != before => Err("the campaign changed".into()),
                    _ => Ok(()),
                }
            }
            ("expect", _) => Err("write `expect WHO KEY=VALUE`".into()),
            (verb @ ("says" | "refused" | "invalid"), _) => Err(format!("something must follow `{verb}`")),
            _ => {
                table.output =
                    self.command(table, words, extra).map_err(|error| format!("exit {}: {error}", error.status()))?;
                Ok(())
            }
        }
    }

    fn command(&mut self, table: &mut Table, words: &[String], extra: Extra) -> Result<String> {
        if let Some(result) = (words[0] != "new").then(|| extra(&mut table.campaign, words)).flatten() {
            return result;
        }
        let notes = match &mut table.campaign {
            None if words[0] == "new" => {
                let start = words::parse_line::<words::New>(&words[1..])?.start(words::Files::Read)?;
                // A case plays the same way every time.
                let campaign = table
                    .campaign
                    .insert(Campaign::in_memory(&crate::Start { seed: start.seed.or(Some(0)), ..start.clone() })?);
                self.own.extend(start.rulebook.own.into_keys());
                self.meet(&campaign.rule_set()?.outline.rules);
                campaign.entry(1)?.notes
            }
            None => return Err(no_campaign()),
            Some(_) if words[0] == "new" => return Err(Error::BadInput("this case has a campaign already".into())),
            Some(campaign) => {
                let request = words::parse_with(&campaign.rule_set()?.outline, words, words::Files::Read)?;
                let receipt = campaign.write(&request).inspect_err(|error| {
                    if let Error::Refused { rule: Some(rule), .. } = error {
                        self.reached.insert(rule.clone());
                    }
                })?;
                if receipt.entry.terms.is_some() {
                    self.meet(&receipt.after.rules.outline.rules);
                }
                self.reached.extend(receipt.reached);
                receipt.notes
            }
        };
        Ok(notes.iter().map(|note| format!("{note}\n")).collect())
    }

    fn meet(&mut self, rules: &[RuleText]) {
        self.rules.extend(rules.iter().map(|rule| ((rule.module.clone(), rule.id.clone()), rule.clone())));
    }
}

impl Table {
    fn expect(&self, who: &str, key: &str, wanted: &str) -> Result<(), String> {
        let get = || -> Result<String> {
            let now = self.campaign.as_ref().ok_or_else(no_campaign)?.snapshot()?;
            Ok(bivouac_engine::get(&now.rules, &now.state, who, key)?)
        };
        let found = get().map_err(|error| error.to_string())?;
        if found.eq_ignore_ascii_case(wanted) { Ok(()) } else { Err(format!("{key} is {found}, wanted {wanted}")) }
    }
}

/// Reads `KEY=VALUE...`, with or without spaces round each `=`.
fn pairs_of(words: &[String]) -> Result<Vec<(String, String)>, String> {
    let (mut words, mut pairs) = (words.iter().peekable(), Vec::new());
    while let Some(word) = words.next() {
        let mut pair = word.clone();
        pair.extend(words.next_if(|next| !pair.contains('=') && next.starts_with('=')).cloned());
        pair.extend(words.next_if(|next| pair.ends_with('=') && !next.contains('=')).cloned());
        let unfit = || format!("`{pair}` should be KEY=VALUE, as in `expect Tom hp=12`");
        let (key, wanted) = pair.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or_else(unfit)?;
        pairs.push((key.to_owned(), wanted.to_owned()));
    }
    Ok(pairs)
}

fn no_campaign() -> Error {
    Error::BadInput("this case has no campaign yet: begin it with `new --rules ID`".into())
}

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { file, line, case, command, why } = self;
        write!(out, "{file}:{line}: {case}\n    {command}\n    {}", why.trim_end().replace('\n', "\n    "))
    }
}

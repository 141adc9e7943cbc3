//! `simulate`, `sweep` and `tune`.
mod tables;

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use bivouac_campaign::{Error, Result};
use bivouac_lab::adventure::SHIPPED;
use bivouac_lab::{Adventure, Party, Report, Study, Target, Watch};

use super::Run;
use crate::context::Context;
use crate::files::{include_mix, is_dash, save};
use crate::text::Text;

/// Play an adventure thousands of times, and compare rule sets on it
#[derive(clap::Args)]
pub struct Simulate {
    /// crawl, trek, intrigue, campaign, or an adventure's file; leave it out to list them
    adventure: Option<String>,
    #[command(flatten)]
    how: How,
    /// Print the adventure's file, to start one of your own from
    #[arg(long, requires = "adventure", help_heading = OUTPUT)]
    print: bool,
    /// List the options and tactics that --set, `sweep` and `tune` can change
    #[arg(long, requires = "adventure", help_heading = OUTPUT)]
    options: bool,
}

/// Simulate an adventure at several values of one option
#[derive(clap::Args)]
pub struct Sweep {
    /// crawl, trek, intrigue, campaign, or an adventure's file
    adventure: String,
    /// Such as tier-1=5,10,20 or short-rest-length=1h..8h:1h; an option of words needs no values
    #[arg(value_name = "OPTION=VALUES")]
    option: String,
    /// The values, where a space stands in place of the `=`
    #[arg(hide = true)]
    values: Option<String>,
    #[command(flatten)]
    how: How,
}

/// Find the value of an option that meets a target, such as one death in twenty runs
#[derive(clap::Args)]
pub struct Tune {
    /// crawl, trek, intrigue, campaign, or an adventure's file
    adventure: String,
    /// Such as death-save-dc, or death-save-dc=5..15 to say where to look
    #[arg(value_name = "OPTION[=FROM..TO]")]
    option: String,
    /// A figure and its mean: deaths=1/20, wipes=1%, days-to-finish=16
    #[arg(long, value_name = "FIGURE=MEAN")]
    target: String,
    #[command(flatten)]
    how: How,
}

const OUTPUT: &str = "Output";

#[derive(clap::Args)]
struct How {
    /// Rule sets to compare: ids, files, ID+MODULE, or all [default: the campaign's, or else all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    rules: Vec<String>,
    /// Switch a module on in each of them
    #[arg(long, value_name = "MODULE|FILE", value_delimiter = ',')]
    with: Vec<String>,
    /// Switch a module off in each of them
    #[arg(long, value_name = "MODULE", value_delimiter = ',')]
    without: Vec<String>,
    /// Set an option or a tactic, in those that have it
    #[arg(long, value_name = "OPTION=VALUE")]
    set: Vec<String>,
    /// usual, cautious, bold or none, in place of the adventure's
    #[arg(long, value_name = "NAME")]
    tactics: Option<String>,
    /// Send a ready-made party of this level [default: the campaign's party, or else level 5]
    #[arg(long, value_name = "N")]
    level: Option<u32>,
    /// How often to play it [default: 2000]
    #[arg(long, value_name = "N")]
    runs: Option<u64>,
    /// The same seed gives the same result [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// It makes no difference to the result [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Show each day's figures
    #[arg(long, help_heading = OUTPUT)]
    days: bool,
    /// Tell what happened in one run
    #[arg(long, value_name = "RUN", help_heading = OUTPUT)]
    journal: Option<tables::Told>,
    /// Write a report with charts, as one page; - prints it
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    html: Option<PathBuf>,
    /// Write every figure for a spreadsheet; - prints them
    #[arg(long, value_name = "FILE", help_heading = OUTPUT, num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,
}

impl Run for Simulate {
    const NESTS: bool = false;

    fn run(self, context: &mut Context) -> Result<()> {
        let Some(adventure) = &self.adventure else { return list(context) };
        if self.print {
            let text = find(adventure)?.text().to_owned();
            return context.show(&text, |screen, text| screen.lines(text));
        }
        let study = self.how.study(adventure, context)?;
        match self.options {
            true => context.show(&study.options()?, |screen, options| tables::options(screen, options)),
            false => self.how.carry_out(context, |watch| study.simulate(watch)),
        }
    }
}

impl Run for Sweep {
    const NESTS: bool = false;

    fn run(self, context: &mut Context) -> Result<()> {
        let (study, (option, values)) = (self.how.study(&self.adventure, context)?, parted(&self.option));
        self.how.carry_out(context, |watch| study.sweep(&option, self.values.as_deref().unwrap_or(values), watch))
    }
}

impl Run for Tune {
    const NESTS: bool = false;

    fn run(self, context: &mut Context) -> Result<()> {
        let (study, (option, range)) = (self.how.study(&self.adventure, context)?, parted(&self.option));
        let target = Target::read(&self.target)?;
        self.how.carry_out(context, |watch| study.tune(&option, range, &target, watch))
    }
}

impl How {
    fn study(&self, adventure: &str, context: &mut Context) -> Result<Study> {
        let mut study = Study::new(find(adventure)?, context.campaign_if_any()?.as_deref())?;
        let mut include = |names: &[String]| -> Result<Vec<String>> {
            let ids = |mix: &String| Ok(include_mix(&mut study.rulebook, mix)?.join("+"));
            names.iter().filter(|name| !name.trim().is_empty()).map(ids).collect()
        };
        let (rules, with, without) = (include(&self.rules)?, include(&self.with)?, include(&self.without)?);
        if !rules.is_empty() {
            study.compare(&rules);
        }
        for variant in &mut study.variants {
            variant.setup.with.retain(|id| !without.contains(id));
            variant.setup.without.retain(|id| !with.contains(id));
            variant.setup.with.extend(with.iter().cloned());
            variant.setup.without.extend(without.iter().cloned());
            variant.options.extend(self.set.iter().map(|pair| parted(pair)).map(|(name, value)| (name, value.into())));
        }
        study.party = self.level.map_or(study.party, Party::ReadyMade);
        (study.runs, study.seed) = (self.runs.unwrap_or(study.runs), self.seed.unwrap_or(study.seed));
        (study.tactics, study.threads) = (self.tactics.clone(), self.threads);
        study.journals = self.journal.is_some() || self.html.is_some();
        Ok(study)
    }

    fn carry_out(&self, context: &mut Context, work: impl FnOnce(&Watch) -> Result<Report>) -> Result<()> {
        if let Some(taken) = self.html.iter().chain(&self.csv).find(|path| !is_dash(path) && path.exists()) {
            // Told now, and not after the work is done.
            save(taken, &[])?;
        }
        let report = with_progress(work)?;
        let outputs = [
            self.html.as_ref().map(|to| (to, report.page().into_bytes())),
            self.csv.as_ref().map(|to| (to, report.csv())),
        ];
        let (files, printed): (Vec<_>, Vec<_>) = outputs.into_iter().flatten().partition(|(to, _)| !is_dash(to));
        files.iter().try_for_each(|(path, bytes)| save(path, bytes))?;
        if !printed.is_empty() {
            return printed.iter().try_for_each(|(_, bytes)| context.screen.document(bytes));
        }
        context.show(&report, |screen, report| {
            tables::report(screen, report, self.days, self.journal);
            files.iter().for_each(|(path, _)| screen.line(format!("Saved {}.", path.display())));
        })
    }
}

fn find(adventure: &str) -> Result<Adventure> {
    let file = format!("{adventure}.toml");
    Adventure::find(adventure).map_err(|error| match !Path::new(adventure).exists() && Path::new(&file).is_file() {
        true => Error::BadInput(format!("there is no adventure `{adventure}`: did you mean `{file}`?")),
        false => error,
    })
}

fn parted(pair: &str) -> (String, &str) {
    let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
    (name.trim().to_lowercase(), value.trim())
}

fn list(context: &mut Context) -> Result<()> {
    let listed = SHIPPED.iter().map(|(id, _)| Ok((*id, Adventure::shipped(id)?.about)));
    let listed: Vec<_> = listed.collect::<Result<_>>()?;
    let json = Vec::from_iter(listed.iter().map(|(id, about)| serde_json::json!({ "id": id, "about": about })));
    context.show(&json, |screen, _| {
        screen.table("", listed.iter().map(|(id, about)| vec![Text::bold(id), about.into()]).collect());
        screen.line(Text::dim("Next, `bivouac simulate trek --rules all` compares every rule set on one of them."));
    })
}

/// Nothing is written until the work is done, so Ctrl-C is a safe way to cancel.
fn with_progress<T>(work: impl FnOnce(&Watch) -> T) -> T {
    let watch = &Watch::default();
    if !std::io::stderr().is_terminal() {
        return work(watch);
    }
    let (working, finished) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut line = String::new();
            while finished.recv_timeout(Duration::from_millis(300)) == Err(RecvTimeoutError::Timeout) {
                line = format!("Simulating: {:2}% (Ctrl-C cancels)", watch.percent());
                write!(std::io::stderr(), "\r{line}").ok();
            }
            write!(std::io::stderr(), "\r{}\r", " ".repeat(line.len())).ok();
        });
        let _until_done = working;
        work(watch)
    })
}

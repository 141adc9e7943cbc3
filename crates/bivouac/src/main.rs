//! The command line: a thin face over the campaign.
mod commands;
mod context;
mod files;
mod help;
mod histogram;
mod mistakes;
mod prompt;
mod screen;
mod story;
mod text;

use std::process::ExitCode;

use bivouac_campaign::{Error, Result};
use context::{Context, take_flag};
use screen::Screen;
use text::{BAD, Text};

const USUAL_FILE: &str = "campaign.bivouac";

fn main() -> ExitCode {
    let words: Result<Vec<_>, _> = std::env::args_os().skip(1).map(|word| word.into_string()).collect();
    let json = words.as_ref().is_ok_and(|words| words.iter().any(|word| word == "--json"));
    let garbled =
        |word: std::ffi::OsString| Error::BadInput(format!("`{}` is not UTF-8 text: retype it", word.display()));
    match words.map_err(garbled).and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            complain(&error, json);
            ExitCode::from(error.status())
        }
    }
}

fn run(mut words: Vec<String>) -> Result<()> {
    let named = take_flag(&mut words, "--campaign")?.map(Into::into);
    let path = named.or_else(|| std::env::var_os("BIVOUAC_CAMPAIGN")).filter(|path| !path.is_empty());
    let mut context = Context::new(path.unwrap_or_else(|| USUAL_FILE.into()).into(), Screen::stdout());
    // A double click gives no arguments.
    if words.is_empty() {
        words.push("serve".to_owned());
    }
    let result = commands::dispatch(&mut context, &words);
    let printed = context.screen.flush();
    // A failure to print must not pass for a command that was not saved.
    if context.saved { result } else { result.and(printed) }
}

fn complain(error: &Error, json: bool) {
    let mut screen = Screen::stderr();
    let (rule, forceable) = match error {
        Error::Refused { rule, forceable, .. } => (rule.as_deref(), *forceable),
        _ => (None, false),
    };
    let message = error.to_string();
    if json {
        let told =
            serde_json::json!({ "error": message, "status": error.status(), "rule": rule, "forceable": forceable });
        screen.json(&format!("{told:#}"));
    } else {
        let label = if error.status() == 1 { "refused: " } else { "error: " };
        let mut lines = message.trim_start_matches("error: ").lines();
        screen.hanging(Text::styled(BAD, label), lines.next().unwrap_or_default());
        lines.for_each(|line| screen.line(line));
        if let Some(rule) = rule {
            screen.line(Text::dim(&format!("`bivouac rules show {rule}` has the rule.")));
        }
        if forceable {
            screen.line("Add --force to go ahead anyway.");
        }
    }
    // There is nowhere left to report a failure to report.
    screen.flush().ok();
}

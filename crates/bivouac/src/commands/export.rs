use std::path::PathBuf;

use bivouac_campaign::{Error, Result, free_name};
use bivouac_exchange::{EXPORTS, Wishes, to_foundry};
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::Run;
use crate::context::Context;
use crate::files::{self, stem};
use crate::screen::Screen;
use crate::text::{Text, WARN};

const FOUNDRY: &str = "foundry";

/// Write a handout, trackers, the party, the journal, or a character back to Foundry
#[derive(clap::Args)]
pub struct Export {
    #[arg(value_parser = kinds(), ignore_case = true)]
    what: String,
    /// For `foundry`: the actor, freshly exported. It is read, and not changed
    #[arg(required_if_eq("what", FOUNDRY))]
    actor: Option<PathBuf>,
    /// For `foundry` and `trackers`: the character [default: the actor's namesake, or everyone]
    #[arg(long, value_name = "WHO")]
    who: Option<String>,
    /// The new file, or - for standard output [default: a free name in this folder]
    #[arg(long, short = 'o', value_name = "FILE")]
    to: Option<PathBuf>,
}

fn kinds() -> PossibleValuesParser {
    let foundry =
        PossibleValue::new(FOUNDRY).help("A copy of a Foundry actor, with HP, dice, slots, uses and exhaustion");
    EXPORTS.iter().map(|export| PossibleValue::new(export.name).help(export.about)).chain([foundry]).into()
}

impl Run for Export {
    const NESTS: bool = false;

    fn run(self, context: &mut Context) -> Result<()> {
        let (what, title, who) = (self.what.to_lowercase(), stem(&context.path), self.who.as_deref());
        let campaign = context.campaign()?;
        let (name, extension, bytes, notes) = match (bivouac_exchange::Export::named(&what), &self.actor) {
            (None, Some(actor)) => {
                let (name, bytes) = files::load(actor)?;
                let patched = to_foundry(&campaign.snapshot()?, &name, &bytes, who)?;
                (format!("{}-patched", stem(actor)), "json", patched.bytes, patched.notes)
            }
            (Some(export), None) if who.is_none() || what == "trackers" => {
                let bytes = export.write(campaign, &Wishes { title: &title, who })?;
                (format!("{title}-{what}"), export.extension, bytes, Vec::new())
            }
            (Some(_), None) => {
                return Err(Error::BadInput(format!("`export {what}` is for everyone: leave out --who")));
            }
            (Some(_), Some(_)) => return Err(Error::BadInput("name the file to write with --to FILE".into())),
            (None, None) => return Err(Error::BadInput("name the actor's file: `export foundry FILE`".into())),
        };
        let warn = |screen: &mut Screen| notes.iter().for_each(|note| screen.hanging("! ", Text::styled(WARN, note)));
        if self.to.as_deref().is_some_and(files::is_dash) {
            let mut aside = Screen::stderr();
            warn(&mut aside);
            return aside.flush().and_then(|()| context.screen.document(&bytes));
        }
        let numbered = |copy| match copy {
            1 => format!("{name}.{extension}").into(),
            _ => format!("{name}-{copy}.{extension}").into(),
        };
        let file = self.to.unwrap_or_else(|| free_name(numbered));
        files::save(&file, &bytes)?;
        context.saved = true;
        context.show(&serde_json::json!({ "file": file.to_string_lossy(), "notes": notes }), |screen, _| {
            warn(screen);
            screen.hanging("", format!("Saved {}.", file.display()));
        })
    }
}

use std::path::PathBuf;

use bivouac_campaign::{Request, Result};

use super::Run;
use crate::context::Context;
use crate::files;
use crate::text::{Text, WARN};

/// Bring characters in, or up to date, from Foundry, D&D Beyond or a party list
#[derive(clap::Args)]
pub struct Import {
    /// A Foundry dnd5e actor, D&D Beyond character JSON, or a list as CSV, TSV or xlsx
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The character's name here, if it is not the one in the file
    #[arg(long = "as", value_name = "NAME")]
    called: Option<String>,
    /// Show what would happen, and save nothing
    #[arg(long)]
    dry_run: bool,
    /// Overrule a refusal; the journal says so
    #[arg(long, hide = true)]
    force: bool,
}

impl Run for Import {
    fn run(self, context: &mut Context) -> Result<()> {
        let read = |path: &PathBuf| {
            let (name, bytes) = files::load(path)?;
            let sheets = bivouac_exchange::read(&name, &bytes)?;
            Ok((name, sheets))
        };
        let files = self.files.iter().map(read).collect::<Result<_>>()?;
        let campaign = context.campaign()?;
        let import = bivouac_exchange::Import::plan(&campaign.snapshot()?, files, self.called.as_deref())?;
        let write = |request| campaign.write(&Request { dry_run: self.dry_run, force: self.force, ..request });
        let entry =
            import.request.map(write).transpose()?.map(|receipt| receipt.entry.number).filter(|_| !self.dry_run);
        context.saved |= entry.is_some();
        let told = serde_json::json!({ "characters": import.arrivals, "entry": entry, "dry-run": self.dry_run });
        context.show(&told, |screen, _| {
            for arrival in &import.arrivals {
                screen.line(Text::bold(&arrival.headline()));
                match arrival.new {
                    true => screen.hanging("  · ", arrival.changes.join(", ")),
                    false => arrival.changes.iter().for_each(|change| screen.hanging("  · ", change)),
                }
                arrival.notes.iter().for_each(|note| screen.hanging("  ! ", Text::styled(WARN, note)));
            }
            screen.line(match entry {
                Some(number) => Text::dim(&format!("Entry {number}.")),
                None if self.dry_run => Text::styled(WARN, "Dry run: nothing was saved."),
                None => Text::dim("There was nothing to change."),
            });
        })
    }
}

use std::path::PathBuf;

use bivouac_campaign::{Result, free_name};

use super::Run;
use crate::context::Context;
use crate::files;

/// Copy the campaign, safely even while it is being played
#[derive(clap::Args)]
pub struct Backup {
    /// A name ending in .json gets JSON. `new --from` brings either kind back [default: one beside the campaign]
    file: Option<PathBuf>,
}

impl Run for Backup {
    const NESTS: bool = false;

    fn run(self, context: &mut Context) -> Result<()> {
        let path = context.path.clone();
        let campaign = context.campaign()?;
        let beside = || free_name(|copy| path.with_extension(format!("backup-{copy}.bivouac")));
        let file = self.file.unwrap_or_else(beside);
        let as_json = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        if as_json {
            files::make(&file, |draft| campaign.export(draft))?;
        } else {
            campaign.backup(&file)?;
        }
        context.saved = true;
        let way_back =
            if as_json { "`bivouac new --from FILE` brings it back" } else { "it opens with --campaign FILE" };
        context.show(&serde_json::json!({ "backup": file.to_string_lossy() }), |screen, _| {
            screen.hanging("", format!("Saved {}: {way_back}.", file.display()));
        })
    }
}

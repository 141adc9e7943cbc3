use std::io::BufReader;
use std::path::PathBuf;

use bivouac_campaign::words::{self, Files};
use bivouac_campaign::{Campaign, Error, Result};
use bivouac_rules::ModuleKind;

use super::Run;
use crate::context::Context;
use crate::files;
use crate::text::{Text, WARN};

/// Start a campaign; never overwrites a file
#[derive(clap::Args)]
#[group(skip)]
pub struct New {
    #[command(flatten)]
    start: words::New,
    /// Bring back a campaign from a file that `backup` wrote
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rules", "with", "without", "set", "seed", "dry_run"])]
    from: Option<PathBuf>,
    /// Check the choice of rules, and make no file
    #[arg(long)]
    dry_run: bool,
    /// Changes nothing here: no refusal of `new` can be overruled
    #[arg(long, hide = true)]
    force: bool,
}

impl Run for New {
    fn run(self, context: &mut Context) -> Result<()> {
        let path = context.path.clone();
        if context.campaign.is_some() || path.exists() {
            let remedy = "for another campaign, name another file with --campaign FILE";
            return Err(Error::BadInput(format!(
                "{} already exists, and is never overwritten: {remedy}",
                path.display()
            )));
        }
        let campaign = match self.from {
            Some(_) if context.nested => return Err(super::not_nested("new --from")),
            Some(from) => Campaign::restore(&path, &from.to_string_lossy(), BufReader::new(files::open(&from)?))?,
            None if self.dry_run || context.rehearsal => Campaign::in_memory(&self.start.start(Files::Read)?)?,
            None => Campaign::create(&path, &self.start.start(Files::Read)?)?,
        };
        let now = campaign.snapshot()?;
        if !self.dry_run {
            (context.campaign, context.saved) = (Some(campaign), true);
        }
        let (outline, alone) = (&now.rules.outline, !context.nested);
        let modules = outline.modules.iter().filter(|module| module.kind == ModuleKind::Module);
        let modules: Vec<_> = modules.map(|module| module.id.as_str()).collect();
        let made = serde_json::json!({
            "campaign": path.to_string_lossy(), "rules": outline.header.id, "modules": modules, "dry-run": self.dry_run,
        });
        context.show(&made, |screen, _| {
            let with = if modules.is_empty() { String::new() } else { format!(", with {}", modules.join(", ")) };
            screen.hanging(
                "",
                Text::from(format!("{} plays ", path.display())) + Text::bold(&outline.header.name) + with + ".",
            );
            now.rules.warnings.iter().for_each(|warning| screen.lines(&warning.to_string()));
            if self.dry_run {
                screen.line(Text::styled(WARN, "Dry run: no file was made."));
            } else if alone && now.state.characters.is_empty() {
                screen.line(Text::dim("Next, `bivouac add --help` says how a character joins."));
            }
        })
    }
}

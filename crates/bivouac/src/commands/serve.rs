use std::path::PathBuf;

use bivouac_campaign::{Error, Result};
use bivouac_web::{DEFAULT_PORT, Options, Server};

use super::Run;
use crate::context::Context;

/// Open the web table: a GM screen, and sheets for the players' phones
#[derive(clap::Args)]
pub struct Serve {
    /// Let phones on the local network reach the table
    #[arg(long)]
    lan: bool,
    #[arg(long, help = format!("0 picks a free one [default: {DEFAULT_PORT}, or a free one if that is taken]"))]
    port: Option<u16>,
    /// Print the GM's link without opening a browser
    #[arg(long)]
    no_open: bool,
    /// Where campaigns and secret links are kept [default: `bivouac` in your data folder]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// Revoke the GM's link, and make a new one
    #[arg(long)]
    new_link: bool,
}

impl Run for Serve {
    const NESTS: bool = false;

    fn run(self, context: &mut Context) -> Result<()> {
        let homeless = || Error::File("you have no home folder to keep campaigns in: name one with --dir".into());
        let folder = self.dir.or_else(crate::files::shelf).ok_or_else(homeless)?;
        let named = context.path.as_os_str() != crate::USUAL_FILE;
        let campaign = (named || context.path.exists()).then(|| context.path.clone());
        let Self { lan, port, new_link, .. } = self;
        let server = Server::bind(Options { campaign, port, lan, new_link, ..Options::in_folder(folder) })?;
        context.show(&serde_json::json!({ "link": server.link() }), |screen, _| {
            screen.line(server.link());
            screen.hanging(
                "",
                "That is the GM's link: keep it to yourself. Ctrl+C closes the table; every command is saved.",
            );
            screen.hanging(
                "",
                match lan {
                    true => "Phones on this network can join: their codes are on the Players page.",
                    false => "Only this computer can reach it. `bivouac serve --lan` lets the players' phones in.",
                },
            );
        })?;
        context.screen.flush()?;
        if !self.no_open {
            // Where no browser opens, the link has been printed.
            open::that_detached(server.link()).ok();
        }
        server.run_until(std::future::pending()).map_err(|cause| Error::File(format!("the web table stopped: {cause}")))
    }
}

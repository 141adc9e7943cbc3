//! The pages. To add one to a campaign's navigation, give its file a `PAGE` and list it in [`NAVIGATION`].
mod actions;
mod charts;
mod exchange;
mod file;
mod home;
mod journal;
pub mod lab;
mod look_up;
mod odds;
mod options;
mod players;
mod rules;
mod sheet;
mod start;
mod table;
mod workshop;

pub use look_up::look_up;

use crate::Routes;

pub struct Page {
    /// Under the campaign's address.
    pub path: &'static str,
    pub label: &'static str,
    /// Its keyboard shortcut.
    pub key: &'static str,
    /// Players have it too, under their own address. Its routes must then draw only what the viewer sees.
    pub for_players: bool,
    pub routes: fn() -> Routes,
}

pub const NAVIGATION: &[Page] = &[
    table::PAGE,
    actions::PAGE,
    journal::PAGE,
    charts::PAGE,
    rules::PAGE,
    workshop::PAGE,
    lab::PAGE,
    players::PAGE,
    file::PAGE,
];

fn routes(for_players: bool) -> Routes {
    let pages = NAVIGATION.iter().filter(|page| page.for_players == for_players);
    pages.fold(Routes::new(), |routes, page| routes.merge((page.routes)()))
}

pub fn for_everyone() -> Routes {
    routes(true).merge(sheet::routes())
}

pub fn for_gm() -> Routes {
    routes(false).merge(journal::mending()).merge(exchange::routes()).merge(options::routes()).merge(odds::routes())
}

/// The GM's pages that belong to no campaign.
pub fn outside() -> Routes {
    home::routes().merge(start::routes())
}

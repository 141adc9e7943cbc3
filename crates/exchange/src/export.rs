//! Everything that a campaign can be written out as.

use bivouac_campaign::{Campaign, Error, Result, Snapshot};

use crate::handout::{self, Handout};
use crate::party::own_numbers;
use crate::{Patched, import, journal, patch_foundry, tracker, write_party_list};

pub struct Export {
    /// What `bivouac export` calls it.
    pub name: &'static str,
    pub label: &'static str,
    pub about: &'static str,
    pub extension: &'static str,
    pub media_type: &'static str,
    write: fn(&Campaign, &Wishes) -> Result<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Wishes<'a> {
    /// The campaign's name, for a heading.
    pub title: &'a str,
    /// Only this character's tracker.
    pub who: Option<&'a str>,
}

const PAGE: (&str, &str) = ("html", "text/html; charset=utf-8");
const MARKDOWN: (&str, &str) = ("md", "text/markdown; charset=utf-8");
const CSV: (&str, &str) = ("csv", "text/csv; charset=utf-8");

const fn export(
    [name, label, about]: [&'static str; 3],
    (extension, media_type): (&'static str, &'static str),
    write: fn(&Campaign, &Wishes) -> Result<Vec<u8>>,
) -> Export {
    Export { name, label, about, extension, media_type, write }
}

pub const EXPORTS: &[Export] = &[
    export(["handout", "Handout", "The table's rules for the players, as a page to print"], PAGE, |campaign, _| {
        Ok(handout::page(&Handout::of(&campaign.snapshot()?)).into())
    }),
    export(["markdown", "Handout in Markdown", "The handout as plain Markdown"], MARKDOWN, |campaign, _| {
        Ok(handout::markdown(&Handout::of(&campaign.snapshot()?)).into())
    }),
    export(
        ["homebrewery", "Handout for the Homebrewery", "The handout in pages, to upload to the Homebrewery"],
        ("txt", "text/plain; charset=utf-8"),
        |campaign, _| Ok(handout::homebrewery(&Handout::of(&campaign.snapshot()?)).into()),
    ),
    export(["trackers", "Trackers", "One page to print for each character"], PAGE, |campaign, wishes| {
        Ok(tracker::pages(&campaign.snapshot()?, wishes)?.into())
    }),
    export(["party", "Party list", "The party as CSV, which imports again"], CSV, |campaign, _| {
        Ok(write_party_list(&own_numbers::party(&campaign.snapshot()?)?))
    }),
    export(
        ["recap", "Recap", "What happened, day by day, in Markdown and without secrets"],
        MARKDOWN,
        |campaign, wishes| Ok(journal::recap(wishes.title, campaign)?.into()),
    ),
    export(["journal", "Journal", "Every line of the journal as CSV, secrets too"], CSV, |campaign, _| {
        journal::csv(campaign)
    }),
    export(
        ["campaign", "Whole campaign", "Everything as JSON, from which the campaign can be started again"],
        ("json", "application/json"),
        |campaign, _| {
            let mut json = Vec::new();
            campaign.export(&mut json).map(|()| json)
        },
    ),
];

impl Export {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXPORTS.iter().find(|export| export.name == name)
    }

    pub fn write(&self, campaign: &Campaign, wishes: &Wishes) -> Result<Vec<u8>> {
        (self.write)(campaign, wishes)
    }
}

/// Patches a Foundry export with a character's present state. Without `who`, it is the one of the actor's name.
pub fn to_foundry(now: &Snapshot, file: &str, bytes: &[u8], who: Option<&str>) -> Result<Patched> {
    let actor = import::acceptable(&patch_foundry(file, bytes, |_| None)?.name);
    let found = now.state.find(who.unwrap_or(&actor)).map_err(|nobody| match who {
        Some(_) => nobody.into(),
        None => Error::BadInput(format!("{file} is {actor}'s, and nobody here has that name: say whose it is")),
    })?;
    let name = now.state.name(found).unwrap_or_default();
    let present = |key: &str| bivouac_engine::get(&now.rules, &now.state, name, key).ok()?.parse().ok();
    let mut patched = patch_foundry(file, bytes, present)?;
    if name.to_lowercase() != actor.to_lowercase() {
        patched.notes.insert(0, format!("The actor is called {}, and now has {name}'s numbers.", patched.name));
    }
    Ok(patched)
}

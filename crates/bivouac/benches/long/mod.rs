//! A campaign with a long journal, for benchmarks.

use std::path::{Path, PathBuf};

use bivouac_campaign::{Campaign, words};

/// Those who play the early years. The others join for the last entries, so the journal is quicker to make.
const FOUNDERS: usize = 4;
/// How many of the last entries the whole party plays.
const TOGETHER: usize = 10_100;

/// Copies to `path` a campaign of `Hero0`, `Hero1` and so on under `adventurers-fatigue`, with that many hits and
/// healings, and a long rest in every hundred. It is made once, and kept in cargo's temporary folder.
pub fn campaign(path: &Path, characters: usize, entries: usize) {
    let kept = PathBuf::from(format!("{}/long-{characters}-{entries}.bivouac", env!("CARGO_TARGET_TMPDIR")));
    if !kept.exists() {
        play(characters, entries).backup(&kept).unwrap();
    }
    std::fs::remove_file(path).ok();
    std::fs::copy(kept, path).unwrap();
    std::fs::File::open(path).unwrap().sync_all().unwrap();
}

fn play(characters: usize, entries: usize) -> Campaign {
    let start = words::parse_new(&words::split("new --rules adventurers-fatigue --seed 1").unwrap()).unwrap();
    let mut game = Campaign::in_memory(&start).unwrap();
    let rules = game.rule_set().unwrap();
    let join = |who| format!("add Hero{who} --max-hp 100000 --hit-dice 5d8 --slots 4,3,2");
    let play = |party: usize, entries: usize| {
        (0..entries).map(move |turn| match turn % 100 {
            99 => "rest long --at 22:00".to_owned(),
            _ => format!("{} Hero{} 3", ["damage", "heal"][turn % 2], turn / 2 % party),
        })
    };
    let (founders, together) = (FOUNDERS.min(characters), TOGETHER.min(entries));
    let early = (0..founders).map(join).chain(play(founders, entries - together));
    for line in early.chain((founders..characters).map(join)).chain(play(characters, together)) {
        game.write(&words::parse(&rules.outline, &words::split(&line).unwrap()).unwrap()).unwrap();
    }
    game
}

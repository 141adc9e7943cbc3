use bivouac_campaign::{Campaign, words};

use crate::Game;

#[test]
fn a_chart_has_a_step_for_each_change_and_says_when_it_is_cut() {
    let game = Game::under("srd-2014");
    ["damage Tom 10", "damage Ana 1", "heal Tom 5"].into_iter().for_each(|line| game.in_terminal(line));
    let page = game.player(1).page("/charts");
    let steps = ["40/40", "30/40", "35/40"].map(|text| page.matches(&format!("08:00: {text}</title>")).count());
    assert!(steps == [1; 3] && page.contains("Each step is an entry") && !page.contains("the last"), "{page}");

    let mut long = Campaign::open(&game.file()).unwrap().rehearsal().unwrap();
    let wait = words::parse(&long.snapshot().unwrap().rules.outline, &words::split("advance 1m").unwrap()).unwrap();
    (0..5000).for_each(|_| drop(long.write(&wait).unwrap()));
    long.backup(&game.file().with_file_name("Long.bivouac")).unwrap();
    let page = game.home().page("/c/Long/charts");
    assert!(page.contains("the last 5000 entries") && page.contains("HP has been between 35 and 35"), "{page}");
}

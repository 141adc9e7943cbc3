//! Importing into a campaign, and the round trips.

use bivouac_campaign::{Campaign, Page, Result, words};
use bivouac_exchange::{Arrival, Export, Import, Wishes, present_flags, read, to_foundry};

use crate::{actors, assert_says};

const LIST: &str = "Name,Max HP,HP,Hit Dice,Hit Dice Left,Con,AC,Armour,Slots,Pools,Item Charges,Uses Left,Traits,Bonuses
Renée,31,12,4d8,2,14,16,heavy,4 3,ki=5/short; prayer=1/1d,wand=7/dawn/d6+1; rod=3/dawn/2,ki=1; slot-2=0,healer,medicine=4
@Durn,60,,4d12+2d10,,16,14,,,,,,song-of-rest=5,";

pub fn campaign(new: &str, lines: &[&str]) -> Campaign {
    let start = words::parse_new(&words::split(&format!("new --seed 1 --rules {new}")).unwrap()).unwrap();
    let mut campaign = Campaign::in_memory(&start).unwrap();
    play(&mut campaign, lines);
    campaign
}

pub fn play(campaign: &mut Campaign, lines: &[&str]) {
    for line in lines {
        let request = words::parse(&campaign.snapshot().unwrap().rules.outline, &words::split(line).unwrap()).unwrap();
        campaign.write(&request).unwrap_or_else(|error| panic!("{line}: {error}"));
    }
}

pub fn export(campaign: &Campaign, name: &str) -> String {
    let wishes = Wishes { title: "Game", who: None };
    String::from_utf8(Export::named(name).unwrap().write(campaign, &wishes).unwrap()).unwrap()
}

fn import(campaign: &mut Campaign, file: impl AsRef<[u8]>, called: Option<&str>) -> Result<Vec<Arrival>> {
    let import = Import::plan(&campaign.snapshot()?, vec![("file".into(), read("file", file.as_ref())?)], called)?;
    import.request.map(|request| campaign.write(&request)).transpose()?;
    Ok(import.arrivals)
}

fn get(campaign: &Campaign, who: &str, keys: &str) -> String {
    let now = campaign.snapshot().unwrap();
    let values = keys.split(' ').map(|key| bivouac_engine::get(&now.rules, &now.state, who, key).unwrap());
    values.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_list_is_one_entry() {
    let mut campaign = campaign("srd-2014", &[]);
    let arrivals = import(&mut campaign, LIST, None).unwrap();
    assert_eq!(arrivals.iter().flat_map(|arrival| &arrival.notes).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(get(&campaign, "Renée", "hp hit-dice pool:ki pool:slot-2 pool:rod trait:healer"), "12 2 1 0 3 yes");
    let log = campaign.log(&Page::default()).unwrap();
    assert_eq!((log.len(), log[0].line()), (2, "import file".to_owned()));
    play(&mut campaign, &["undo"]);
    assert!(campaign.snapshot().unwrap().state.characters.is_empty());
}

#[test]
fn importing_again_shows_the_difference_and_keeps_the_rest() {
    let mut campaign = campaign("adventurers-fatigue", &[]);
    import(&mut campaign, "Name,Max HP,HP,Hit Dice,Pools\nTom,30,20,4d8,ki=4/short", None).unwrap();
    play(&mut campaign, &["injure Tom sprain --severity minor --days 3", "set Tom fatigue=2", "use Tom ki"]);
    let [arrival] = &import(&mut campaign, "Name,Max HP,HP,Hit Dice\nTOM,38,9,5d8", None).unwrap()[..] else {
        panic!()
    };
    assert_eq!(arrival.headline(), "Tom is updated");
    assert_eq!(arrival.changes, ["maximum HP 30 → 38", "HP 20 → 9", "d8 hit dice 4/4 → 5/5"]);
    assert_says(&arrival.notes[0], "Kept, though not in the file: ki.");
    assert_eq!(get(&campaign, "Tom", "days:sprain fatigue pool:ki"), "3 2 3");
}

#[test]
fn what_the_rules_lack_or_refuse_is_left_out_and_said() {
    let mut strife = campaign("realm-of-strife", &[]);
    let arrivals = import(&mut strife, LIST, None).unwrap();
    assert_says(&arrivals[0].notes.join("\n"), "these rules have no use for it: hit-dice");
    assert_eq!(get(&strife, "Renée", "hp"), "12");

    let mut fifth = campaign("srd-2014", &[]);
    let list = "Name,Max HP,HP,Hit Dice,Exhaustion,Traits\nTom,30,30,4d8,4,flying; healer";
    let notes = import(&mut fifth, list, None).unwrap()[0].notes.join("\n");
    assert_says(&notes, "Left out trait flying");
    assert_eq!(get(&fifth, "Tom", "trait:healer hp"), "yes 15");
    assert_says(&notes, "The file has hp 30, but the rules hold it at 15.");
}

#[test]
fn an_untypable_name_is_mended_the_same_way_each_time() {
    let mut campaign = campaign("srd-2014", &[]);
    let list =
        format!("Name,Max HP,Hit Dice\n\"Tom, the Bold\",9,1d8\n-:=,9,1d8\nParty,9,1d8\n{},9,1d8", "x".repeat(99));
    let arrivals = import(&mut campaign, &list, None).unwrap();
    let names: Vec<_> = arrivals.iter().map(|arrival| &arrival.name).collect();
    assert_eq!(names, ["Tom the Bold", "Nameless", "Party (character)", &"x".repeat(60)]);
    assert_says(&arrivals[0].notes[0], "\"Tom, the Bold\" could not be typed");
    assert!(import(&mut campaign, &list, None).unwrap().iter().all(|arrival| !arrival.new));
}

#[test]
fn one_character_who_cannot_join_keeps_everyone_out() {
    let mut campaign = campaign("srd-2014", &[]);
    for (list, called, says) in [
        ("Name,Max HP,Hit Dice\nTom,9,1d8\nAna,9,", None, "file, Ana: these rules need \"Hit dice\""),
        ("Name,Max HP,Hit Dice\nTom B,9,1d8\n\"Tom, B\",9,1d8", None, "they come twice"),
        ("Name,Max HP,Hit Dice\nTom,9,1d8\nAna,9,1d8", Some("Hero"), "one name cannot go to 2"),
        ("Name,Max HP,Hit Dice\nTom,9,1d8", Some("a,b"), "could not be told apart"),
    ] {
        assert_says(&import(&mut campaign, list, called).unwrap_err().to_string(), says);
    }
    assert_eq!(campaign.revision().unwrap(), 1);
}

#[test]
fn the_party_list_comes_back_the_same_under_every_rule_set() {
    for rules in ["srd-2014", "srd-2024", "adventurers-fatigue", "fearful-rest", "realm-of-strife", "reluria", "rally"]
    {
        let (mut first, mut second) = (campaign(rules, &[]), campaign(rules, &[]));
        import(&mut first, LIST, None).unwrap();
        import(&mut first, actors::modern().to_string(), None).unwrap();
        play(&mut first, &["damage @Durn 7", "exhaust Renée 2", "set Renée temp-hp=3"]);
        let (list, revision) = (export(&first, "party"), first.revision().unwrap());
        import(&mut first, &list, None).unwrap();
        assert_eq!(first.revision().unwrap(), revision, "{rules}");
        import(&mut second, &list, None).unwrap();
        assert_eq!(export(&second, "party"), list, "{rules}");
    }
}

#[test]
fn the_list_has_the_rules_own_numbers_and_injuries() {
    let add = ["Tom", "Ana"].map(|name| format!("add {name} --max-hp 30 --hit-dice 4d8"));
    let mut first = campaign(
        "adventurers-fatigue",
        &[&add[0], &add[1], "set Tom fatigue=12", "injure Tom gash --severity minor --days 3"],
    );
    let list = export(&first, "party");
    let rows: Vec<_> = list.lines().collect();
    assert_says(rows[0], "\"Fatigue\",\"Injuries\"");
    assert_says(rows[1], ",12,\"gash (minor, 3 days)\"");
    let mut second = campaign("adventurers-fatigue", &[]);
    let arrivals = import(&mut second, &list, None).unwrap();
    assert_eq!(get(&second, "Tom", "fatigue"), "12");
    import(&mut second, "Name,Max HP,HP,Exhaustion,Fatigue,Death failures\nTom,30,0,0,0,2", None).unwrap();
    assert_eq!(get(&second, "Tom", "exhaustion fatigue death-failures"), "0 0 2");
    assert_says(&arrivals[0].notes.concat(), "these columns were not read: \"Injuries\"");

    let arrivals = import(&mut first, "Name,Max HP,FATIGUE,Player\nTom,30,4,Jo\nAna,30,tired,Al", None).unwrap();
    assert_eq!(arrivals[0].changes, ["fatigue 12 → 4"]);
    assert!(!arrivals[0].notes.concat().contains("Jo"));
    assert_says(&arrivals[1].notes.concat(), "\"FATIGUE\" was left out: \"tired\" is not a whole number");
}

#[test]
fn a_sheet_is_given_back_as_the_flags_of_edit() {
    let typed = "--max-hp 30 --hit-dice 4d8 --supply 5 --pool ki=2/short --pool rage=1/long";
    let now = campaign("havens", &[&format!("add Tom {typed}"), "damage Tom 3"]).snapshot().unwrap();
    let flags = |command: &str| {
        let action = now.rules.outline.action(command).unwrap();
        Vec::from_iter(present_flags(&now, action, "tom").iter().map(|(flag, all)| format!("{flag} {}", all.join(" "))))
    };
    for flag in ["max-hp 30", "hit-dice 4d8", "con 10", "supply 5", "pool ki=2/short rage=1/long"] {
        assert!(flags("edit").contains(&flag.to_owned()), "{flag} in {:?}", flags("edit"));
    }
    assert_eq!(flags("add"), [""; 0]);
}

#[test]
fn a_sheet_that_was_typed_in_is_not_changed_by_its_own_list() {
    let typed =
        "--max-hp 9 --hit-dice 1d8 --slots 0,0,2 --pool \"Monk's Focus=2/short\" --bonus stealth=1 --bonus arcana=-1";
    let lines = ["'#1'", "Total", "\"O'Neil; Jr\""].map(|name| format!("add {name} {typed}"));
    let mut campaign = campaign("srd-2024", &lines.each_ref().map(String::as_str));
    play(&mut campaign, &["report Total died", "damage '#1' 9", "stabilize '#1'"]);
    let list = export(&campaign, "party");
    let arrivals = import(&mut campaign, list, None).unwrap();
    let headlines: Vec<_> = arrivals.iter().map(Arrival::headline).collect();
    assert_eq!(headlines, ["#1 is up to date", "Total is up to date", "O'Neil; Jr is up to date"]);
}

#[test]
fn a_patched_actor_comes_back_the_same() {
    for actor in [actors::modern(), actors::old()].map(|actor| actor.to_string()) {
        let mut campaign = campaign("srd-2014", &[]);
        import(&mut campaign, &actor, Some("Hero")).unwrap();
        play(&mut campaign, &["set Hero hp=3 temp-hp=2 hit-dice=1 exhaustion=2"]);
        let (now, revision) = (campaign.snapshot().unwrap(), campaign.revision().unwrap());
        assert_says(
            &to_foundry(&now, "a", actor.as_bytes(), None).unwrap_err().to_string(),
            "nobody here has that name",
        );
        let patched = to_foundry(&now, "a", actor.as_bytes(), Some("hero")).unwrap();
        assert_eq!(import(&mut campaign, patched.bytes, Some("Hero")).unwrap()[0].headline(), "Hero is up to date");
        assert_eq!(campaign.revision().unwrap(), revision);
    }
}

#[test]
fn the_whole_campaign_comes_back_the_same() {
    let mut campaign = campaign("rally", &[]);
    import(&mut campaign, LIST, None).unwrap();
    play(&mut campaign, &["damage @Durn 7", "rest short --spend 1", "amend 3 -- damage @Durn 9"]);
    let (json, folder) = (export(&campaign, "campaign"), tempfile::tempdir().unwrap());
    let again = Campaign::import(&folder.path().join("again"), json.as_bytes()).unwrap();
    assert_eq!(export(&again, "campaign"), json);
    assert_says(&import(&mut campaign, json, None).unwrap_err().to_string(), "new --from");
}

use crate::Table;

const LIST: &str = "Name,Max HP,HP,Hit Dice\nTom,40,31,5d8\n";

#[test]
fn an_import_is_previewed_made_and_made_again() {
    let table = Table::after(&["new --rules srd-2014"]);
    table.save("party.csv", LIST);
    assert!(table.run("import party.csv --as Hero --dry-run").contains("Hero joins the party"));
    table.exits(2, "get Hero hp");
    assert_eq!(table.json("import party.csv")["entry"], 2);
    assert!(table.run("import party.csv").starts_with("Tom is up to date"));
    table.save("party.csv", &LIST.replace("31", "7"));
    assert_eq!(table.json("import party.csv")["characters"][0]["changes"], serde_json::json!(["HP 31 → 7"]));
    table.run("amend 2 -- add Tom --max-hp 40 --hit-dice 5d8");
    assert!(table.run("log 3").contains("Tom's file differed: HP 31 → 7"));
    std::fs::File::create(table.path("huge.json")).unwrap().set_len(33 << 20).unwrap();
    assert!(table.exits(2, "import party.csv huge.json").1.contains("over 32 MB"));
}

#[test]
fn an_export_never_overwrites() {
    let table = Table::after(&["new --rules srd-2014", crate::TOM]);
    assert_eq!(table.json("export party")["file"], "campaign-party.csv");
    assert_eq!(table.json("export party")["file"], "campaign-party-2.csv");
    table.exits(2, "export recap --to campaign-party.csv");
    assert_eq!(
        table.exits(0, "export party --to -").0,
        std::fs::read_to_string(table.path("campaign-party.csv")).unwrap()
    );
    assert!(table.exits(2, "export foundry campaign-party.csv").1.starts_with("error: campaign-party.csv: "));
}

#[test]
fn what_an_import_found_stays_with_its_character_when_an_earlier_one_is_struck() {
    let add = |name| format!("add {name} --max-hp 9 --hit-dice 1d8");
    let table = Table::after(&["new --rules srd-2014", &add("Ana"), crate::TOM, &add("Bo")]);
    table.save("party.csv", LIST);
    table.run("import party.csv");
    table.run("strike 2");
    let entry = table.json("log 5").to_string();
    let note = &entry[..entry.find("Tom's file differed").unwrap()];
    assert!(note[note.rfind("\"who\":").unwrap()..].starts_with("\"who\":1,"), "{entry}");
}

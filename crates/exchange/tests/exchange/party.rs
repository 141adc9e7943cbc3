use crate::{actors, assert_says, beyond, refusal, sheet};
use bivouac_exchange::{Sheet, read, write_csv, write_party_list};

pub const CLEAN: &str = "Name,Max HP,HP,Hit Dice,Con\nRenée,31,12,4d8,14\nDurn,60,,4d12+2d10,16\n";

pub fn party(bytes: impl AsRef<[u8]>) -> Vec<Sheet> {
    let without_notes = |sheet| Sheet { notes: Vec::new(), others: Vec::new(), ..sheet };
    read("party", bytes.as_ref()).unwrap().into_iter().map(without_notes).collect()
}

#[test]
fn a_list_gives_only_what_it_says() {
    let party = party(CLEAN);
    assert_eq!(crate::keys(&party[0]), "hp=12");
    assert_eq!(crate::flags(&party[1]), "--max-hp 60 --hit-dice 4d12+2d10 --con 16");
    assert_eq!(party[1].state(), []);
}

#[test]
fn a_list_as_people_save_it_reads_like_a_clean_one() {
    let utf16 = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    let saved: [Vec<u8>; 14] = [
 CLEAN.replace("Max HP,HP", "Hit Points,Current HP").into(),
        format!("\u{feff}sep=;\r\n{}", CLEAN.replace(',', ";").replace('\n', "\r\n")).into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(CLEAN).0.into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace('é', "e\u{301}").into(),
        format!("[Spring] Our party; third year\n\n{}", CLEAN.replace('\n', "\n,,,,\n")).into(),
        format!("{CLEAN}Total,91,12,,30\n# as of Tuesday\n").into(),
        CLEAN.replace("31,12", "3.1E+01,\"12,0\"").replace("60,,", "60 hp,-,").into(),
        "Player,CHARACTER ,hit_die,Constitution,Hit Points (max),current-hp\nJo, Renée ,4D8,14 (+2),31,12\nAl,Durn,2d10 + 4d12,16,60".into(),
        "Name,Lvl,HD,Con,Max HP,HP\nRenée,4,d8,14,31,12/31\nDurn,6,4d12/2d10,16,60,".into(),
        format!("```csv\n{CLEAN}```\n").into(),
        "Name,Class,Level,Con,Max HP,HP\nRenée,Life Cleric,4,14,31,12\nDurn,Barbarian 4 / Fighter 2,,16,60,".into(),
        "Name,Class,Level,Hit Die,Con,Max HP,HP\nRenée,Witch,4,8,14,31,12\nDurn,barbarian 4+fighter 2,6,6,16,60,".into(),
    ];
    for bytes in saved {
        assert_eq!(party(&bytes), party(CLEAN), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn what_was_passed_over_or_assumed_is_noted() {
    let ana = read("", b"Name,Player,HP,Con Save,Con (mod)\nAna,secret,20,+5,2").unwrap().remove(0);
    assert_eq!(crate::flags(&ana), "--max-hp 20 --bonus con-save=5");
    let notes = ana.notes.join(" ");
    for words in ["taken as the maximum", "No hit dice"] {
        assert_says(&notes, words);
    }
    assert_says(
        &read("", b"Name,HP,Con\nAna,9,3").unwrap()[0].notes.concat(),
        "gives -4. If it is the modifier, write 16",
    );
}

#[test]
fn a_class_gives_dice_only_where_it_is_plain() {
    for (class, level) in
        [("Fighter/Wizard", "5"), ("Fighter 2/Wizard 2", "5"), ("Witch", "5"), ("Bard", ""), ("Monk Rogue", "3")]
    {
        assert_eq!(party(format!("Name,HP,Class,Level\nAna,9,{class},{level}"))[0].hit_dice, [], "{class}");
    }
    let list =
        "Name,HP,Class,Features,Feats\nAna,9,Wizard 3/Bard 2,\"Darkvision, Arcane Recovery; Song of Rest (d6)\",Healer";
    assert_says(
        &crate::flags(&party(list)[0]),
        "2d8+3d6 --trait arcane-recovery=3 --trait healer --trait song-of-rest=2",
    );
}

#[test]
fn one_bad_row_imports_nobody_and_is_named() {
    for (row, words) in [
        ("Pip,ten,,1d6,10", "row 5, column B (Max HP): \"ten\""),
        ("Pip,0,,1d6,10", "row 5, column B (Max HP)"),
        ("Pip,\"1,000\",,1d6,10", "row 5, column B (Max HP)"),
        ("Pip,,5,1d6,10", "row 5, column B (Max HP): the maximum HP are missing"),
        ("Pip,9,10,1d6,10", "row 5, column C (HP): 10 is more than"),
        ("Pip,9,,d6,10", "row 5, column D (Hit Dice): the number of dice"),
        ("Pip,9,,1d6+2,10", "row 5, column D (Hit Dice)"),
        ("Pip,9,,1d6,+2", "row 5, column E (Con): \"+2\" is a modifier"),
        (",9,,1d6,10", "row 5, column A (Name)"),
        ("DURN,9,,1d6,10", "already in row 3"),
        ("Pip, the Bold,9,,1d6,10", "row 5, column F: this cell has no heading"),
        ("Pip,9,,\"1d6,10\nWyn,9,,1d6,10", "row 5, column D: a quotation mark"),
    ] {
        assert_says(&refusal(format!("{CLEAN}\n{row}").replace('\n', "\r\n")), words);
    }
    assert_says(&refusal("Name,Max HP,HP max\nAna,1,2"), "row 1, column C (HP max)");
    assert_says(&refusal("Name,Max HP,Pools\nAna,9,ki=3/weekly"), "column C (Pools)");
    assert_says(&refusal("Name,Max HP,Slots,Uses Left\nAna,9,2,slot-1=3"), "column D (Uses Left)");
}

#[test]
fn a_written_list_reads_back_the_same() {
    let mut sheets = party(CLEAN);
    sheets.extend([actors::modern(), actors::old(), beyond::fighter()].iter().map(sheet));
    sheets.extend(party("Name,Max HP,Armor,Max Spirit,Pools\nWyn,9,Heavy,4,prayer=1/1h30m"));
    for name in ["=1+1", "'=1+1", "-", "-5", "O'Hara; \"Red\", Jr", "@home", "#1"] {
        sheets.push(Sheet { name: name.into(), max_hp: 1, ..Sheet::default() });
    }
    assert_eq!(party(write_party_list(&sheets)), sheets);
}

#[test]
fn no_cell_becomes_a_formula() {
    let cells = ["=A1", "+1+1", "-1+1", "@SUM(A1)", " \t=A1", "a;=A1", "-3", "12", "text"];
    assert_eq!(
        String::from_utf8(write_csv([cells])).unwrap(),
        "\u{feff}\"'=A1\",\"'+1+1\",\"'-1+1\",\"'@SUM(A1)\",\"' \t=A1\",\"a;=A1\",-3,12,\"text\"\r\n"
    );
}

use crate::{assert_says, pools, push, sheet, slots};
use bivouac_exchange::Armour;
use serde_json::{Value, json};

/// A class whose first feature has the id `level * 100`, and whose second is not yet reached.
fn class(name: &str, level: i64, die: i64, divisor: i64, row: &[i64]) -> Value {
    json!({
        "level": level, "hitDiceUsed": 0, "isStartingClass": false,
        "definition": {
            "name": name, "hitDice": die, "canCastSpells": divisor > 0,
            "spellRules": {"multiClassSpellSlotDivisor": divisor, "levelSpellSlots": vec![row; 21]},
        },
        "classFeatures": [
            {"definition": {"id": level * 100, "name": "Proficiencies", "requiredLevel": 1}},
            {"definition": {"id": level * 100 + 1, "name": "Tireless", "requiredLevel": 20}},
        ],
    })
}

fn modifier(kind: &str, subject: &str, value: i64, component: i64) -> Value {
    json!({"type": kind, "subType": subject, "value": value, "componentId": component})
}

/// A fighter 4 with Con 14, Dex 16, Wis 12 and 36 HP.
pub fn fighter() -> Value {
    let mut fighter = class("Fighter", 4, 10, 0, &[3]);
    fighter["isStartingClass"] = json!(true);
    fighter["hitDiceUsed"] = json!(1);
    let stats: Vec<_> =
        (1..).zip([10, 16, 12, 10, 12, 8]).map(|(id, value)| json!({"id": id, "value": value})).collect();
    json!({
        "name": "Brom", "username": "secret-account", "notes": {"allies": "secret-note"},
        "baseHitPoints": 28, "removedHitPoints": 6, "temporaryHitPoints": null,
        "stats": stats, "classes": [fighter], "inventory": [],
        "conditions": [{"id": 14, "level": null}, {"id": 4, "level": 2}],
        "modifiers": {
            "race": [modifier("bonus", "constitution-score", 2, 1)],
            "class": [modifier("proficiency", "constitution-saving-throws", 0, 400)],
            "feat": [],
            "item": [modifier("set", "constitution-score", 19, 1)],
        },
    })
}

#[test]
fn all_three_wrappers_give_the_same_sheet() {
    let brom = sheet(&fighter());
    assert_says(&crate::flags(&brom), "--max-hp 36 --hit-dice 4d10 --con 14 --ac 13 --bonus");
    assert_eq!(crate::keys(&brom), "exhaustion=2 hp=30 temp-hp=0 hit-dice:d10=3");
    assert_eq!(brom.bonuses["con-save"], 4);
    assert!(!format!("{brom:?}").contains("secret"));
    assert_eq!(sheet(&json!({"success": true, "data": fighter()})), brom);
    assert_eq!(sheet(&json!({"character": fighter()})), brom);
}

#[test]
fn constitution_is_capped_then_adjusted() {
    let mut brom = fighter();
    push(&mut brom["modifiers"]["feat"], modifier("bonus", "constitution-score", 9, 1));
    assert_eq!(sheet(&brom).con, Some(20));
    push(
        &mut brom["modifiers"]["feat"],
        json!({"type": "bonus", "subType": "ability-score-maximum", "statId": 3, "value": 2}),
    );
    brom["bonusStats"] = json!([{"id": 3, "value": 1}]);
    assert_eq!(sheet(&brom).con, Some(23));
    push(
        &mut brom["modifiers"]["feat"],
        json!({"type": "bonus", "subType": "constitution-score", "value": 2, "restriction": "Your maximum is now 24."}),
    );
    assert_eq!(sheet(&brom).con, Some(25));
    brom["overrideStats"] = json!([{"id": 3, "value": 7}]);
    assert_eq!((sheet(&brom).con, sheet(&brom).max_hp), (Some(7), 20));
}

#[test]
fn a_2024_background_replaces_the_increases_of_the_species() {
    let mut brom = fighter();
    brom["background"] = json!({"definition": {"grantedFeats": [{"name": "Soldier Ability Score Improvements"}]}});
    assert_eq!(sheet(&brom).con, Some(12));
}

#[test]
fn an_item_must_be_attuned_and_equipped() {
    for (equipped, attuned, con) in [(true, true, 19), (true, false, 14), (false, true, 14)] {
        let mut brom = fighter();
        let granted = [modifier("set", "constitution-score", 19, 1)];
        brom["inventory"] = json!([{"equipped": equipped, "isAttuned": attuned, "definition": {"canEquip": true, "canAttune": true, "grantedModifiers": granted}}]);
        assert_eq!(sheet(&brom).con, Some(con));
    }
}

#[test]
fn a_second_class_gives_hp_by_its_own_level_and_no_saves() {
    let mut brom = fighter();
    push(&mut brom["classes"], class("Sorcerer", 2, 6, 1, &[3]));
    push(&mut brom["modifiers"]["feat"], modifier("bonus", "hit-points-per-level", 2, 1));
    for granted in [
        modifier("bonus", "hit-points-per-level", 1, 200),
        modifier("proficiency", "wisdom-saving-throws", 0, 200),
        modifier("bonus", "constitution-score", 2, 201),
        modifier("bonus", "constitution-score", 2, 999),
    ] {
        push(&mut brom["modifiers"]["class"], granted);
    }
    let brom = sheet(&brom);
    assert_eq!((brom.max_hp, brom.bonuses["wis-save"]), (28 + 12 + 12 + 2, 1));
    assert!(brom.traits.is_empty());
}

#[test]
fn the_hp_modifier_applies_on_top_of_an_override() {
    let mut brom = fighter();
    brom["overrideHitPoints"] = json!(50);
    brom["bonusHitPoints"] = json!(-3);
    let brom = sheet(&brom);
    assert_eq!((brom.max_hp, brom.hp), (47, Some(41)));
    assert_says(&brom.notes[0], "-3");
}

#[test]
fn pact_slots_stay_apart_from_the_multiclass_table() {
    let mut brom = fighter();
    push(&mut brom["classes"], class("Paladin", 5, 10, 2, &[4, 2]));
    push(&mut brom["classes"], class("Warlock", 3, 8, 1, &[0, 2]));
    brom["spellSlots"] = json!([{"level": 1, "used": 3, "available": 0}]);
    brom["pactMagic"] = json!([{"level": 2, "used": 1}]);
    assert_eq!(pools(&sheet(&brom)), ["slot-1=4/long 1", "slot-2=2/long 2", "pact=2/short 1"]);

    let mut artificer = class("Artificer", 1, 8, 2, &[2]);
    artificer["definition"]["spellRules"]["multiClassSpellSlotRounding"] = json!(2);
    push(&mut brom["classes"], artificer);
    assert_eq!(slots(&sheet(&brom)), [4, 2]);
}

#[test]
fn limited_uses_keep_their_recharge() {
    let mut brom = fighter();
    brom["actions"] = json!({"class": [
        {"name": "Second Wind", "snippet": "You regain one expended use when you finish a Short Rest.", "limitedUse": {"maxUses": 3, "numberUsed": 1, "resetType": 2}},
        {"name": "Psi Dice", "limitedUse": {"maxUses": 2, "useProficiencyBonus": true, "proficiencyBonusOperator": 2, "resetType": 2}},
        {"name": "Bardic Inspiration", "limitedUse": {"maxUses": 0, "statModifierUsesId": 6, "resetType": 1}},
        {"name": "Not Yet", "componentId": 401, "limitedUse": {"maxUses": 1, "resetType": 1}},
        {"name": "Brew", "limitedUse": {"maxUses": 1, "resetType": 4}},
    ]});
    let item = |name: &str, wording: &str| json!({"definition": {"name": name}, "limitedUse": {"maxUses": 7, "numberUsed": 2, "resetType": "Dawn", "resetTypeDescription": wording}});
    brom["inventory"] = json!([
        item("Wand", "Regains 1d6 + 1 charges at dawn."),
        item("Rod", "If you use the last charge, roll 1d20.")
    ]);
    let brom = sheet(&brom);
    assert_eq!(
        pools(&brom),
        [
            "second-wind=3/short-one 2",
            "psi-dice=4/long 4",
            "bardic-inspiration=1/short 1",
            "wand=7/dawn/1d6+1 5",
            "rod=7/dawn 5"
        ]
    );
    assert_says(&brom.notes[0], "Brew");
}

#[test]
fn what_the_player_typed_wins() {
    let mut brom = fighter();
    push(&mut brom["modifiers"]["feat"], modifier("expertise", "medicine", 0, 1));
    brom["characterValues"] = json!([
        {"typeId": 41, "valueId": "3", "value": 1},
        {"typeId": 24, "valueId": "13", "value": 1},
        {"typeId": 23, "valueId": "11", "value": 9},
        {"typeId": 1, "value": 21},
    ]);
    let brom = sheet(&brom);
    assert_eq!(["con-save", "medicine", "animal-handling"].map(|check| brom.bonuses[check]), [2, 6, 9]);
    assert_eq!(brom.ac, Some(21));
}

#[test]
fn armour_replaces_an_unarmoured_defence() {
    let mut brom = fighter();
    push(&mut brom["modifiers"]["feat"], json!({"type": "set", "subType": "unarmored-armor-class", "statId": 3}));
    push(&mut brom["modifiers"]["feat"], modifier("bonus", "armored-armor-class", 1, 1));
    assert_eq!(sheet(&brom).ac, Some(15));
    let piece = |kind: i64, ac: i64| json!({"equipped": true, "definition": {"armorTypeId": kind, "armorClass": ac, "grantedModifiers": [modifier("bonus", "armor-class", 1, 1)]}});
    brom["inventory"] = json!([piece(1, 11), piece(2, 14), piece(4, 2)]);
    assert_eq!((sheet(&brom).ac, sheet(&brom).armour), (Some(15 + 2 + 3 + 1), Some(Armour::Medium)));
}

#[test]
fn traits_come_from_feats_species_and_modifiers() {
    let mut brom = fighter();
    brom["feats"] = json!([{"definition": {"name": "Durable"}}]);
    brom["race"] = json!({"racialTraits": [{"definition": {"name": "Relentless Endurance"}}]});
    push(&mut brom["modifiers"]["race"], modifier("resistance", "cold", 0, 1));
    push(&mut brom["modifiers"]["feat"], modifier("proficiency", "cooks-utensils", 0, 1));
    let traits: Vec<_> = sheet(&brom).traits.into_keys().collect();
    assert_eq!(traits, ["cold-resistance", "cook", "durable", "relentless-endurance"]);
}

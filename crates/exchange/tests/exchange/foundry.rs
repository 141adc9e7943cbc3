use crate::{
    actors::{class, effect, modern, old},
    assert_says, pools, push, sheet, slots,
};
use bivouac_exchange::Armour;
use serde_json::{Value, json};

fn with_item(item: Value) -> Value {
    let mut actor = modern();
    push(&mut actor["items"], item);
    actor
}

fn with_effects(effects: Value) -> Value {
    let mut actor = modern();
    actor["effects"] = effects;
    actor
}

fn with_classes(classes: Value) -> Value {
    let mut actor = modern();
    actor["items"] = classes;
    actor
}

#[test]
fn a_modern_actor_gives_its_command_words() {
    let ilse = sheet(&modern());
    let flags = crate::flags(&ilse);
    assert_says(
        &flags,
        "--max-hp 32 --hit-dice 5d6 --con 14 --ac 13 --slots 4,3,2 --pool arcane-recovery=1/long --item wand=7/dawn/1d6+1 --trait arcane-recovery=5 --bonus ",
    );
    assert_says(&flags, "--bonus medicine=7");
    assert_eq!(
        crate::keys(&ilse),
        "exhaustion=0 hp=20 temp-hp=0 hit-dice:d6=3 pool:slot-1=1 pool:slot-2=3 pool:slot-3=2 pool:arcane-recovery=0 pool:wand=4"
    );
    assert_eq!(ilse.notes, [""; 0]);
    assert!(!format!("{ilse:?}").contains("secret"));
    assert_eq!(sheet(&json!({"actor": modern()})), ilse);
}

#[test]
fn an_old_actor_counts_each_effect_and_feature_once() {
    let odo = sheet(&old());
    assert_eq!((odo.max_hp, odo.con, odo.ac, odo.exhaustion), (24, Some(14), Some(13), Some(2)));
    assert_eq!(
        pools(&odo),
        ["slot-1=4/long 4", "slot-2=2/long 0", "bardic-inspiration=3/long 1", "fey-step=1/short 0"]
    );
    assert_eq!((odo.traits["song-of-rest"], odo.bonuses["con-save"]), (Some(3), 4));

    let mut actor = old();
    actor["items"][1]["data"]["attunement"] = json!(1);
    assert_eq!(sheet(&actor).con, Some(12));
}

#[test]
fn an_item_effect_counts_only_while_the_item_is_in_use() {
    let con = |kind: &str, system: Value, flags: Value| {
        let effects = [effect("system.abilities.con.value", 4, "19")];
        let item = json!({"name": "Thing", "type": kind, "system": system, "flags": flags, "effects": effects});
        sheet(&with_item(item)).con.unwrap()
    };
    for (kind, system, expected) in [
        ("equipment", json!({"equipped": true, "attunement": "required", "attuned": true}), 19),
        ("equipment", json!({"equipped": true, "attunement": "required", "attuned": false}), 14),
        ("equipment", json!({"equipped": true, "attunement": "optional"}), 19),
        ("equipment", json!({"equipped": false}), 14),
        ("consumable", json!({"equipped": false, "type": {"value": "potion"}}), 19),
        ("consumable", json!({"equipped": false, "type": {"value": "wand"}}), 14),
    ] {
        assert_eq!(con(kind, system.clone(), json!({})), expected, "{system}");
    }
    assert_eq!(con("feat", json!({}), json!({"dnd5e": {"riders": {"effect": ["e"]}}})), 14);
}

#[test]
fn effects_apply_in_the_order_of_their_modes() {
    let con = "system.abilities.con.value";
    let mut disabled = effect(con, 5, "3");
    disabled["disabled"] = json!(true);
    let ilse = sheet(&with_effects(json!([effect(con, 3, "20"), effect(con, 2, "+8"), disabled])));
    assert_eq!((ilse.con, ilse.max_hp), (Some(20), 47));

    let newer = json!([{"system": {"changes": [{"key": con, "type": "add", "value": 2}]}}]);
    assert_eq!(sheet(&with_effects(newer)).con, Some(16));
}

#[test]
fn hp_bonuses_are_formulas_that_a_stored_maximum_switches_off() {
    let overall = "system.attributes.hp.bonuses.overall";
    for (formula, bonus) in
        [("@classes.wizard.levels", 5), ("floor(@details.level / 2) * 3 - 1", 5), ("max(1, -@prof) + 2[Aid]", 3)]
    {
        assert_eq!(sheet(&with_effects(json!([effect(overall, 2, formula)]))).max_hp, 32 + bonus);
    }
    for formula in ["1d4", "@nothing", "1/0", "(2", &"(".repeat(100_000)] {
        let ilse = sheet(&with_effects(json!([effect(overall, 2, formula)])));
        assert_eq!(ilse.max_hp, 32);
        assert_says(&ilse.notes[0], "Could not work out");
    }
    let mut actor = with_effects(json!([effect("system.attributes.hp.bonuses.level", 2, "2")]));
    assert_eq!(sheet(&actor).max_hp, 42);
    actor["system"]["attributes"]["hp"]["max"] = json!(30);
    assert_eq!(sheet(&actor).max_hp, 30);
}

#[test]
fn each_recorded_level_gives_at_least_one_hp() {
    let mut actor = modern();
    actor["system"]["abilities"]["con"]["value"] = json!(5);
    actor["items"][0]["system"]["advancement"] = json!([{"type": "HitPoints", "value": {"1": "max", "2": 1, "3": 5}}]);
    let ilse = sheet(&actor);
    assert_eq!((ilse.max_hp, ilse.hp), (6, Some(6)));
    assert_says(&ilse.notes[0], "2 of the levels");
}

#[test]
fn a_lowered_maximum_is_a_loss_that_caps_hp() {
    let mut actor = modern();
    actor["system"]["attributes"]["hp"]["tempmax"] = json!(-15);
    assert_says(&crate::keys(&sheet(&actor)), "max-hp-loss=15 hp=17");
}

#[test]
fn from_3_0_the_effect_decides_exhaustion() {
    let mut actor = modern();
    actor["system"]["attributes"]["exhaustion"] = json!(2);
    assert_eq!(sheet(&actor).exhaustion, Some(0));
    actor["effects"] = json!([{"_id": "dnd5eexhaustion0", "flags": {"dnd5e": {"exhaustionLevel": 4}}}]);
    let ilse = sheet(&actor);
    assert_eq!((ilse.exhaustion, ilse.max_hp), (Some(4), 32));
}

#[test]
fn slots_follow_the_multiclass_rules() {
    let trickster = json!({"name": "Trickster", "type": "subclass", "system": {"classIdentifier": "rogue", "spellcasting": {"progression": "third"}}});
    let (rogue, wizard) = (class("Rogue", 7, "d8", "none"), class("Wizard", 1, "d6", "full"));
    for (classes, expected) in [
        (json!([class("Paladin", 1, "d10", "half")]), &[][..]),
        (json!([class("Paladin", 5, "d10", "half"), class("Warlock", 2, "d8", "pact")]), &[4, 2]),
        (json!([rogue, trickster]), &[4, 2]),
        (json!([rogue, trickster, class("Cleric", 3, "d8", "full")]), &[4, 3, 2]),
        (json!([class("Artificer", 1, "d8", "artificer"), wizard]), &[3]),
        (json!([class("Cleric", 20, "d8", "full")]), &[4, 3, 3, 3, 3, 2, 2, 1, 1]),
    ] {
        assert_eq!(slots(&sheet(&with_classes(classes))), expected);
    }
    let mut warlock = with_classes(json!([class("Warlock", 11, "d8", "pact")]));
    warlock["system"]["spells"] = json!({"pact": {"value": 1}, "spell2": {"value": 1, "override": 2}});
    assert_eq!(pools(&sheet(&warlock)), ["slot-2=2/long 1", "pact=3/short 1"]);
    assert_says(&crate::flags(&sheet(&warlock)), "--slots 0,2 --pool pact=3/short");
}

#[test]
fn the_edition_of_a_half_caster_is_noted() {
    let mut actor = with_classes(json!([class("Paladin", 1, "d10", "half")]));
    actor["items"][0]["system"]["source"] = json!({"rules": "2024"});
    assert_eq!(slots(&sheet(&actor)), [2]);
    assert_says(&sheet(&actor).notes[0], "2014 or the 2024");
}

#[test]
fn uses_come_from_scales_and_keep_their_recharge() {
    let mut barbarian = class("Barbarian", 4, "d12", "none");
    let steps = json!({"1": {"value": 2}, "3": {"value": 3}, "6": {"value": 4}});
    barbarian["system"]["advancement"]["b"] =
        json!({"type": "ScaleValue", "title": "Rages", "configuration": {"identifier": "", "scale": steps}});
    let feat = |name: &str, max: &str, recovery: Value| json!({"name": name, "type": "feat", "system": {"uses": {"max": max, "spent": 1, "recovery": recovery}}});
    let long = json!({"period": "lr", "type": "recoverAll"});
    let actor = with_classes(json!([
        barbarian,
        feat("Rage", "@scale.barbarian.rages", json!([long, {"period": "sr", "type": "formula", "formula": "1"}])),
        feat("Sorcery Points", "2", json!([long])),
        feat("Font of Magic", "5", json!([long])),
        feat("Sneak Attack", "1", json!([{"period": "turn", "type": "recoverAll"}])),
    ]));
    assert_eq!(pools(&sheet(&actor)), ["rage=3/short-one 2", "sorcery-points-2=2/long 1", "sorcery-points=5/long 4"]);
}

#[test]
fn armour_class_adds_armour_shield_and_effects() {
    let armour = |kind: &str, armor: Value| json!({"name": "Gear", "type": "equipment", "system": {"equipped": true, "type": {"value": kind}, "armor": armor}});
    let mut actor = with_item(armour("medium", json!({"value": 14, "dex": 2, "magicalBonus": "1"})));
    push(&mut actor["items"], armour("shield", json!({"value": 2})));
    push(&mut actor["effects"], effect("system.attributes.ac.bonus", 2, "+1"));
    assert_eq!(sheet(&actor).armour, Some(Armour::Medium));
    for (ac, expected) in [
        (json!({"calc": "default"}), Some(20)),
        (json!({"calc": "flat", "flat": 11}), Some(11)),
        (json!({"calc": "custom", "formula": "@attributes.ac.armor + @abilities.wis.mod"}), Some(19)),
        (json!({"calc": "homebrew"}), None),
    ] {
        actor["system"]["attributes"]["ac"] = ac;
        assert_eq!(sheet(&actor).ac, expected);
    }
    assert_says(&sheet(&actor).notes[0], "--ac");
}

#[test]
fn flags_raise_saves_and_skills() {
    let mut actor = with_effects(json!([
        effect("flags.dnd5e.jackOfAllTrades", 5, "true"),
        effect("system.bonuses.abilities.save", 2, "1")
    ]));
    actor["flags"]["dnd5e"] = json!({"diamondSoul": true});
    let bonuses = sheet(&actor).bonuses;
    assert_eq!((bonuses["con-save"], bonuses["animal-handling"], bonuses["medicine"]), (6, 2, 7));
}

#[test]
fn traits_come_from_features_items_and_defences() {
    let mut actor =
        with_item(json!({"name": "Periapt of Wound Closure", "type": "equipment", "system": {"equipped": true}}));
    for name in ["Healer", "Trance (Legacy)", "Deft Explorer: Tireless", "Blessed Healer", "Song of Rest"] {
        push(&mut actor["items"], json!({"name": name, "type": "feat", "system": {}}));
    }
    push(&mut actor["effects"], effect("system.traits.dr.value", 2, "fire"));
    actor["system"]["traits"] = json!({"di": {"value": ["cold"]}, "ci": {"value": ["exhaustion"]}});
    actor["system"]["tools"] = json!({"cook": {"value": 1}});
    let ilse = sheet(&actor);
    assert_eq!(
        ilse.traits.into_keys().collect::<Vec<_>>().join(" "),
        "arcane-recovery cold-resistance cook exhaustion-immunity healer heat-resistance periapt-of-wound-closure tireless trance"
    );
    assert_says(&ilse.notes[0], "no bard level");
}

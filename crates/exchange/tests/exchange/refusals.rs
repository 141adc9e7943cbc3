use crate::{actors, assert_says, beyond, refusal};
use bivouac_exchange::{MAX_FILE_BYTES, check_size, patch_foundry, read};
use serde_json::{Value, json};

#[test]
fn a_wrong_file_is_named_as_what_it_is() {
    let actor = |field: &str, value: Value| {
        let mut actor = actors::modern();
        actor[field] = value;
        actor.to_string()
    };
    for (text, words) in [
        (actor("type", json!("npc")).as_str(), "monster"),
        (&actor("type", json!("vehicle")), "\"vehicle\" actor"),
        (&actor("_stats", json!({"systemId": "pf2e"})), "\"pf2e\""),
        (&actor("name", json!(" ")), "no name"),
        (r#"{"data": {"challengeRatingId": 5}}"#, "monster"),
        (r#"{"success": false, "data": null}"#, "public"),
        (r#"{"type": "weapon", "system": {}}"#, "\"weapon\" item"),
        (r#"{"name": "left-pad"}"#, "some other JSON"),
        ("[1, 2]", "some other JSON"),
        ("{name: 1}", "line 1 column 2"),
        ("```json\n{}\n```", "above the JSON"),
        ("<!doctype html>", "web page"),
        ("%PDF-1.7", "a PDF"),
        (" \n", "empty"),
        ("Item,Price\nRope,1", "Name and Max HP"),
        ("Name,Max HP\n", "nobody below"),
    ] {
        assert_says(&refusal(text), words);
    }
}

#[test]
fn json_cut_anywhere_is_called_truncated() {
    let text = actors::modern().to_string();
    for end in 1..text.len() {
        assert_says(&refusal(&text[..end]), "truncated");
    }
}

#[test]
fn the_limits_are_stated() {
    assert!(check_size("file", MAX_FILE_BYTES).is_ok());
    assert_says(&refusal(vec![0; MAX_FILE_BYTES as usize + 1]), "over 32 MB");
    let crowd: String = (0..1001).map(|number| format!("Guard {number},11\n")).collect();
    assert_says(&refusal(format!("Name,Max HP\n{crowd}")), "1000 characters");
}

fn pointers(value: &Value, path: &str, found: &mut Vec<String>) {
    found.push(path.into());
    for (key, child) in value.as_object().into_iter().flatten() {
        pointers(child, &format!("{path}/{key}"), found);
    }
    for (index, child) in value.as_array().into_iter().flatten().enumerate() {
        pointers(child, &format!("{path}/{index}"), found);
    }
}

#[test]
fn any_field_of_any_type_gives_a_sound_sheet_or_a_refusal() {
    for file in [actors::modern(), actors::old(), beyond::fighter()] {
        let mut paths = Vec::new();
        pointers(&file, "", &mut paths);
        for path in paths {
            for odd in [json!(null), json!(1e300), json!(i64::MIN), json!("é\u{1b}"), json!([]), json!({})] {
                let mut file = file.clone();
                *file.pointer_mut(&path).unwrap() = odd;
                let bytes = file.to_string().into_bytes();
                for sheet in read("", &bytes).into_iter().flatten() {
                    assert!(sheet.max_hp > 0 && sheet.state().iter().all(|entry| entry.1 >= 0), "{path}");
                    assert!(!(sheet.name + &sheet.notes.concat()).contains('\u{1b}'), "{path}");
                }
                if let Ok(patched) = patch_foundry("", &bytes, |_| Some(1)) {
                    assert!(read("", &patched.bytes).is_ok(), "{path}");
                }
            }
        }
    }
}

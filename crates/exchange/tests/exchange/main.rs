mod actors;
mod beyond;
mod campaign;
mod documents;
mod foundry;
mod foundry_export;
mod party;
mod refusals;
mod workbook;

use bivouac_exchange::{Sheet, read};
use serde_json::Value;

fn sheet(json: &Value) -> Sheet {
    read("hero.json", json.to_string().as_bytes()).unwrap().remove(0)
}

/// What follows `add NAME`.
fn flags(sheet: &Sheet) -> String {
    Vec::from_iter(sheet.flags().iter().map(|(flag, value)| format!("--{flag} {value}"))).join(" ")
}

/// What follows `set NAME`.
fn keys(sheet: &Sheet) -> String {
    Vec::from_iter(sheet.state().iter().map(|(key, value)| format!("{key}={value}"))).join(" ")
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read("file", bytes.as_ref()).unwrap_err().to_string()
}

fn push(list: &mut Value, entry: Value) {
    list.as_array_mut().unwrap().push(entry);
}

/// Each pool as `name=max/recharge left`.
fn pools(sheet: &Sheet) -> Vec<String> {
    sheet.pools.iter().map(|pool| format!("{pool} {}", pool.left.unwrap())).collect()
}

fn slots(sheet: &Sheet) -> Vec<i64> {
    let slots = sheet.pools.iter().filter(|pool| pool.slot_level().is_some());
    slots.map(|pool| pool.max).collect()
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{text:?} lacks {words:?}");
}

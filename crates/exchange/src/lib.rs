//! Character files in and out, and handouts.

mod beyond;
mod changes;
mod draft;
mod error;
mod export;
mod fifth;
mod file;
mod foundry;
mod handout;
mod import;
mod journal;
mod json;
mod markdown;
mod party;
mod pool;
mod present;
pub mod printable;
mod safe_csv;
mod sheet;
mod text;
mod tracker;
mod traits;

pub use error::{Error, Problem};
pub use export::{EXPORTS, Export, Wishes, to_foundry};
pub use file::{MAX_FILE_BYTES, check_size, patch_foundry, read};
pub use foundry::Patched;
pub use import::{Arrival, Import};
pub use party::write_party_list;
pub use pool::{Pool, Recharge};
pub use present::present_flags;
pub use safe_csv::write_csv;
pub use sheet::{Armour, HitDice, Sheet};

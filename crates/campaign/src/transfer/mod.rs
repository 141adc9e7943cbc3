//! The whole campaign as JSON, out and in again. Both ways hold one part of it at a time.
//!
//! | Key | Holds |
//! |---|---|
//! | `bivouac-campaign` | The version of this JSON, which is not the file's |
//! | `seed` | As text, since many readers of JSON round large numbers |
//! | `revision`, `terms`, `state` | The campaign as it stands |
//! | `entries` | The journal |
//! | `replaced` | By amendment, the other versions of the entries that it rewrote |
//! | `editions` | By number, the copies of the rule text |

mod export;
mod import;
mod stream;

use serde::Deserialize;
use serde_json::value::RawValue;

const VERSION: u32 = 1;
/// Of one entry, or one copy of the rule text.
const MAX_PART_BYTES: usize = 32 << 20;
/// Of the state, or of an entry without its notes and answers. These take up to 80 times their length in memory.
const MAX_STATE_BYTES: usize = 4 << 20;

/// One piece of an export that is held whole.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    /// The seed, the state and the other single values.
    Head,
    Entry,
    Edition,
}

impl Part {
    /// Both ways ask this, so that no export is written which could not be brought back.
    fn check_size(self, json: &str) -> Result<(), String> {
        #[derive(Deserialize)]
        struct Told<'a> {
            #[serde(borrow)]
            notes: &'a RawValue,
            #[serde(borrow)]
            answers: &'a RawValue,
        }
        let told =
            || serde_json::from_str(json).map_or(0, |told: Told| told.notes.get().len() + told.answers.get().len());
        match self {
            _ if json.len() <= MAX_STATE_BYTES => Ok(()),
            Self::Head => Err(state_too_large()),
            _ if json.len() > MAX_PART_BYTES => Err(part_too_large()),
            Self::Entry if json.len() - told() > MAX_STATE_BYTES => {
                Err(format!("an entry is over {} MiB without its notes and answers", MAX_STATE_BYTES >> 20))
            }
            Self::Entry | Self::Edition => Ok(()),
        }
    }
}

fn state_too_large() -> String {
    format!("its state is over {} MiB", MAX_STATE_BYTES >> 20)
}

fn part_too_large() -> String {
    format!("one entry or other part of it is over {} MiB", MAX_PART_BYTES >> 20)
}

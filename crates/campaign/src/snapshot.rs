//! The campaign as it stands: its state, and the rules in force.

use std::collections::BTreeMap;
use std::sync::Arc;

use bivouac_engine::{PARTY, State};
use bivouac_rules::{RuleSet, Setup};
use serde::{Deserialize, Serialize};

use crate::Result;

/// The campaign at one revision.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// Grows by one with every write, undo and redo among them.
    pub revision: i64,
    pub state: State,
    pub terms: Terms,
    pub rules: Arc<RuleSet>,
}

impl Snapshot {
    /// The number of a character, or of `party`.
    pub(crate) fn number_of(&self, who: &str) -> Result<u32> {
        Ok(if who.trim().eq_ignore_ascii_case("party") { PARTY } else { self.state.find(who)? })
    }
}

/// The rules in force: the table's choices, and which of the campaign's copies of the rule text they apply to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub edition: i64,
    pub setup: Setup,
    /// Options that were set for modules which are now off, kept for when they come back.
    #[serde(default, skip_serializing_if = "Dormant::is_empty")]
    pub dormant: Dormant,
}

/// Shaped like the same fields of a [`Setup`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dormant {
    pub options: BTreeMap<String, String>,
    pub exceptions: BTreeMap<String, BTreeMap<u32, String>>,
}

impl Dormant {
    fn is_empty(&self) -> bool {
        self.options.is_empty() && self.exceptions.is_empty()
    }
}

//! Where a command has got to, when it cannot go on without chance.

use std::hash::{Hash, Hasher};

use bivouac_campaign::Known;
use bivouac_engine::{Frame, Roll};
use bivouac_rules::Choice;

use crate::world::World;

/// With a [`World`], all that the rest of a command depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub frames: Vec<Frame>,
    /// The registers that can still bear on the game.
    pub live: Vec<i64>,
    pub registers: Registers,
    /// Listing the choices of a question may have to wait for a character.
    pub offers: Vec<(i64, Choice)>,
    pub progress: Progress,
    /// The game's clock.
    pub now: i64,
    /// The character who is waited for, or 0 for the party.
    pub who: i64,
    pub wait: Wait,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Wait {
    /// For the dice of a roll, beside the faces that are known of it.
    Roll(Roll, Vec<u32>),
    /// For one of the ways of a character who is aside.
    Aside,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Progress {
    pub known: Known,
    /// The command is over, and numbers are being held to their bounds.
    pub settling: bool,
    /// How many times it has been played to its end, and how it last stood then.
    pub played: u32,
    pub last_end: Option<World>,
}

/// All of the registers. Those that are not live only explain, so they never tell two places apart.
#[derive(Clone, Eq)]
pub(crate) struct Registers(pub Vec<i64>);

impl PartialEq for Registers {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Registers {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Ending {
    Done(World),
    /// Under this rule.
    Refused(Option<String>),
}

#[derive(Clone)]
pub(crate) enum Step {
    Wait(Box<Place>, World),
    End(Ending),
    /// A rule reads the cell at this address, which was forgotten.
    Forgotten(u32),
}

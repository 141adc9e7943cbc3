//! How the campaign may stand partway through a command.
//!
//! What one character's dice did seldom bears on another's. So a world holds each such character *aside*, as a list of
//! the ways in which they may stand. Four characters with fifty ways each then make one world, not six million.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use bivouac_dice::Weight;
use rustc_hash::FxBuildHasher;

/// What a scratch cell of the party holds once worlds that disagreed on it have been merged.
pub(crate) const FORGOTTEN: i64 = i64::MIN;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct World {
    /// How many cells the memory has.
    pub length: usize,
    /// The cells that are not what they were at first, by address. Whoever is aside stands in the first of their ways.
    pub changed: Vec<(u32, i64)>,
    /// In party order, and independent of each other.
    pub asides: Vec<Rc<Aside>>,
}

#[derive(PartialEq, Eq)]
pub(crate) struct Aside {
    fingerprint: u64,
    /// The character's record.
    pub who: i64,
    /// The addresses of those of their cells that are uncertain.
    pub cells: Vec<u32>,
    /// What the cells may hold together. The weights have no common factor.
    pub ways: Vec<(Vec<i64>, Weight)>,
    pub total: Weight,
}

impl Aside {
    pub fn new(who: i64, cells: Vec<u32>, ways: Vec<(Vec<i64>, Weight)>) -> Self {
        let total = ways.iter().map(|(_, weight)| weight).sum();
        Self { fingerprint: FxBuildHasher.hash_one((who, &cells, &ways)), who, cells, ways, total }
    }
}

impl Hash for Aside {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.fingerprint.hash(hasher);
    }
}

impl World {
    pub fn aside(&self, who: i64) -> Option<&Rc<Aside>> {
        self.asides.iter().find(|aside| aside.who == who)
    }
}

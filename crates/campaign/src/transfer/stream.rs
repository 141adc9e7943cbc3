//! Reading an export part by part, whatever the order of its keys.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read};

use serde::de::{DeserializeSeed, Deserializer, Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{MAX_PART_BYTES, part_too_large};
use crate::{Error, Result};

/// Where in an export a value stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Top,
    Version,
    Seed,
    Revision,
    Terms,
    State,
    Entries,
    Replaced,
    /// One amendment's list, within `Replaced`.
    ReplacedBy(i64),
    Editions,
    Edition(i64),
}

const KEYS: [(&str, Place); 8] = [
    ("bivouac-campaign", Place::Version),
    ("seed", Place::Seed),
    ("revision", Place::Revision),
    ("terms", Place::Terms),
    ("state", Place::State),
    ("entries", Place::Entries),
    ("replaced", Place::Replaced),
    ("editions", Place::Editions),
];

/// What may be read for one part: the part, and its key.
const ALLOWANCE: usize = MAX_PART_BYTES + 1024;

pub fn unfit(why: impl std::fmt::Display) -> Error {
    Error::BadInput(format!("that is not a whole campaign as Bivouac exports it: {why}"))
}

/// Hands `take` the JSON of each part, as it comes. Each item of a list is a part, at the list's place.
pub fn read(json: impl Read, take: &mut dyn FnMut(Place, &str) -> Result<()>) -> Result<()> {
    let mut json = BufReader::new(json);
    // Some editors begin a file with a byte order mark.
    if json.fill_buf().map_err(unfit)?.starts_with("\u{feff}".as_bytes()) {
        json.consume('\u{feff}'.len_utf8());
    }
    let left = Cell::new(ALLOWANCE);
    let mut stream = Stream { take, left: &left, failure: None };
    let mut json = serde_json::Deserializer::from_reader(Metered { json, left: &left });
    let result = At(Place::Top, &mut stream).deserialize(&mut json).and_then(|()| json.end());
    result.map_err(|cause| stream.failure.unwrap_or_else(|| unfit(cause)))
}

/// Fails once `left` is used up, so that no part is held which is too large.
struct Metered<'a, R> {
    json: R,
    left: &'a Cell<usize>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.json.read(buffer)?;
        self.left.set(self.left.get().checked_sub(length).ok_or_else(|| io::Error::other(part_too_large()))?);
        Ok(length)
    }
}

struct Stream<'a> {
    take: &'a mut dyn FnMut(Place, &str) -> Result<()>,
    left: &'a Cell<usize>,
    /// Why `take` failed. The parser's errors carry only text.
    failure: Option<Error>,
}

/// Reads the value at a place.
struct At<'s, 'a>(Place, &'s mut Stream<'a>);

impl At<'_, '_> {
    fn hand_over<E: serde::de::Error>(&mut self, part: &RawValue) -> Result<(), E> {
        let Self(place, stream) = self;
        stream.left.set(ALLOWANCE);
        stream.failure = (stream.take)(*place, part.get()).err();
        stream.failure.as_ref().map_or(Ok(()), |failure| Err(E::custom(failure)))
    }
}

impl<'de> DeserializeSeed<'de> for At<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(mut self, json: D) -> Result<(), D::Error> {
        match self.0 {
            Place::Top | Place::Replaced | Place::Editions => json.deserialize_map(self),
            Place::Entries | Place::ReplacedBy(_) => json.deserialize_seq(self),
            _ => self.hand_over(&<Box<RawValue> as serde::Deserialize>::deserialize(json)?),
        }
    }
}

impl<'de> Visitor<'de> for At<'_, '_> {
    type Value = ();

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(if matches!(self.0, Place::Entries | Place::ReplacedBy(_)) { "a list" } else { "an object" })
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while let Some(part) = list.next_element::<Box<RawValue>>()? {
            self.hand_over(&part)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self(place, stream) = self;
        if place != Place::Top {
            let inner = if place == Place::Replaced { Place::ReplacedBy } else { Place::Edition };
            while let Some(number) = map.next_key()? {
                map.next_value_seed(At(inner(number), stream))?;
            }
            return Ok(());
        }
        let mut seen = BTreeSet::new();
        while let Some(key) = map.next_key::<String>()? {
            match KEYS.into_iter().find(|(name, _)| *name == key) {
                Some((name, inner)) if !seen.insert(inner) => return Err(A::Error::duplicate_field(name)),
                Some((_, inner)) => map.next_value_seed(At(inner, stream))?,
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        let missing = KEYS.into_iter().find(|(_, inner)| !seen.contains(inner));
        missing.map_or(Ok(()), |(name, _)| Err(A::Error::missing_field(name)))
    }
}

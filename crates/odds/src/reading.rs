//! Reads a key in a world, in each way of the characters whom it depends on.

use std::collections::BTreeMap;

use bivouac_campaign::Result;
use bivouac_dice::Weight;
use bivouac_engine::{Pause, State, Stop};
use bivouac_rules::program::{KeyCode, Type};

use crate::board::{Board, Reached};

/// What working out one key costs beside its operations.
const READING_WORK: u64 = 30;

/// One character's key, and the values that it has been seen to have.
pub(crate) struct Reading<'a, 'r> {
    who: &'a str,
    key: &'a str,
    /// A pool, or a character who has only just joined, can lie elsewhere in each world.
    movable: bool,
    found: Option<(&'r KeyCode, Vec<i64>)>,
    /// With the name of an item, since one address can hold another item in each world.
    seen: BTreeMap<(i64, Option<String>), Weight>,
}

impl<'a, 'r> Reading<'a, 'r> {
    pub fn new(who: &'a str, key: &'a str, before: &State) -> Self {
        let movable = key.contains(':') || (who != "party" && before.find(who).is_err());
        Self { who, key, movable, found: None, seen: BTreeMap::new() }
    }

    /// Counts the world on the board, until `work` is used up. The total of every aside must divide `weight`.
    pub fn count(&mut self, board: &mut Board<'r>, weight: &Weight, work: &mut u64) -> Result<()> {
        board.machine.refuel();
        let needed = self.count_if_certain(board, weight)?;
        *work = work.saturating_sub(READING_WORK + board.machine.fuel_spent().unsigned_abs());
        if let Some(aside) = board.asides().iter().find(|aside| Some(aside.who) == needed).cloned() {
            let weight = weight / &aside.total;
            for (way, (_, share)) in aside.ways.iter().enumerate() {
                if *work > 0 {
                    board.take_up(&aside, way);
                    self.count(board, &(&weight * share), work)?;
                }
            }
            board.put_back(&aside);
        }
        Ok(())
    }

    /// Otherwise gives the character who must be taken up first.
    fn count_if_certain(&mut self, board: &mut Board<'r>, weight: &Weight) -> Result<Option<i64>> {
        if self.movable {
            let owner = board.machine.memory.find(self.who).ok();
            if board.asides().iter().any(|aside| Some(aside.who) == owner) {
                return Ok(owner);
            }
            self.found = None;
        }
        let (code, args) = match &mut self.found {
            Some(found) => found,
            unknown => unknown.insert(board.machine.key(self.who, self.key)?),
        };
        board.machine.enter(code.get, args);
        let value = match board.resume()? {
            Reached::Pause(Pause::Done(value)) => value,
            Reached::Aside(who) => return Ok(Some(who)),
            _ => return Err(Stop::Fault(format!("`{}` cannot be worked out between two commands", self.key)).into()),
        };
        let needed = board.needed_to_write(value, code.ty);
        if needed.is_none() {
            let name = matches!(code.ty, Type::Record(_)).then(|| board.machine.memory.write(value, code.ty));
            *self.seen.entry((value, name)).or_default() += weight;
        }
        Ok(needed)
    }

    /// The values in ascending order, each with what it is called unless it is a plain number.
    pub fn values(self, board: &Board) -> impl Iterator<Item = (i64, Option<String>, Weight)> {
        let ty = self.found.map_or(Type::Number, |(code, _)| code.ty);
        self.seen.into_iter().map(move |((value, name), weight)| {
            (value, name.or_else(|| (ty != Type::Number).then(|| board.machine.memory.write(value, ty))), weight)
        })
    }
}

//! Merges worlds that differ only in one character, by setting that character aside.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;
use std::rc::Rc;

use bivouac_dice::Weight;
use bivouac_engine::Memory;
use bivouac_rules::program::{CHARACTER_LAYOUT, LayoutId, Type, cell};
use dashu_int::ops::Gcd;
use rustc_hash::FxHashMap;

use crate::board::Board;
use crate::world::{Aside, FORGOTTEN, World};

/// What sorting one world by one character costs, beside its cells, in operations.
const SORTING_WORK: u64 = 100;
const CELL_WORK: u64 = 4;

/// Worlds, each at some place in a command, with their weights.
pub(crate) type Worlds<P> = Vec<((P, World), Weight)>;

pub(crate) struct Merger {
    /// Each character's record, and the addresses of their own cells before the command.
    characters: Vec<(i64, Vec<bool>)>,
    /// The addresses that worlds may disagree on and still be merged, in the hope that no rule reads them again.
    pub forgettable: Vec<u32>,
}

impl Merger {
    /// The board must be as it was before the command.
    pub fn new(board: &Board) -> Self {
        let memory = &board.machine.memory;
        let own = |who| {
            let mut own = Vec::new();
            mark_own(memory, who, CHARACTER_LAYOUT, &mut own);
            // The engine reads these by itself, to find a character or to name one.
            let anchors = &memory.program.anchors;
            let shared = (0..cell::HEADER).chain([anchors.name, anchors.retired]);
            shared.for_each(|cell| own[who as usize + cell as usize] = false);
            (who, own)
        };
        Self { characters: memory.characters().map(own).collect(), forgettable: board.scratch().collect() }
    }

    /// Sets aside each character in turn, but not at a place where `is_wanted` says that they are needed next.
    pub fn merge<P: Hash + Eq>(
        &self,
        board: &mut Board,
        mut worlds: Worlds<P>,
        is_wanted: impl Fn(&P, i64) -> bool,
        work: &mut u64,
    ) -> Worlds<P> {
        for (who, own) in &self.characters {
            if worlds.len() == 1 {
                break;
            }
            let (mut alike, mut merged) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
            for ((place, world), weight) in worlds {
                *work += SORTING_WORK + world.changed.len() as u64 * CELL_WORK;
                if is_wanted(&place, *who) {
                    merged.push(((place, world), weight));
                } else {
                    alike.entry((place, self.without(*who, own, &world, board))).or_default().push((world, weight));
                }
            }
            for ((place, _), mut alike) in alike {
                let (world, weight) =
                    if alike.len() == 1 { alike.remove(0) } else { self.join(*who, &alike, board, work) };
                merged.push(((place, world), weight));
            }
            worlds = merged;
        }
        worlds
    }

    /// All of a world but one character and what may be forgotten.
    fn without(&self, who: i64, own_at_first: &[bool], world: &World, board: &mut Board) -> World {
        let mut gained = Vec::new();
        if world.length > board.first.len() {
            board.lay_out(world);
            mark_own(&board.machine.memory, who, CHARACTER_LAYOUT, &mut gained);
        }
        let is_own = |at: u32| {
            let own = if (at as usize) < board.first.len() { own_at_first } else { &gained };
            own.get(at as usize) == Some(&true) || world.aside(who).is_some_and(|aside| aside.cells.contains(&at))
        };
        let changed = world.changed.iter().filter(|(at, _)| !is_own(*at) && !self.forgettable.contains(at));
        let asides = world.asides.iter().filter(|aside| aside.who != who);
        World { length: 0, changed: changed.copied().collect(), asides: asides.cloned().collect() }
    }

    /// One world for several that are alike but for this character.
    fn join(&self, who: i64, alike: &[(World, Weight)], board: &mut Board, work: &mut u64) -> (World, Weight) {
        let value = |world: &World, at: u32| {
            let found = world.changed.binary_search_by_key(&at, |(at, _)| *at);
            found.map_or_else(|_| board.at_first(at), |found| world.changed[found].1)
        };
        let (model, mut differing) = (&alike[0].0, BTreeSet::new());
        for (world, _) in alike {
            let changed = world.changed.iter().chain(&model.changed).map(|(at, _)| *at);
            differing.extend(changed.filter(|at| value(world, *at) != value(model, *at)));
            differing.extend(world.aside(who).iter().flat_map(|aside| &aside.cells));
        }
        let (forgotten, cells): (Vec<_>, Vec<_>) = differing.into_iter().partition(|at| self.forgettable.contains(at));

        let scale = common_multiple(alike.iter().filter_map(|(world, _)| Some(&world.aside(who)?.total)));
        let mut ways = BTreeMap::<Vec<i64>, Weight>::new();
        for (world, weight) in alike {
            let certain: Vec<_> = cells.iter().map(|at| value(world, *at)).collect();
            let Some(aside) = world.aside(who) else {
                *ways.entry(certain).or_default() += weight * &scale;
                continue;
            };
            let weight = weight * (&scale / &aside.total);
            for (values, share) in &aside.ways {
                let of_way =
                    |(at, certain): (&u32, &i64)| aside.cells.binary_search(at).map_or(*certain, |at| values[at]);
                *ways.entry(cells.iter().zip(&certain).map(of_way).collect()).or_default() += &weight * share;
            }
            *work += SORTING_WORK * aside.ways.len() as u64;
        }
        reduce(ways.values_mut());

        let length = alike.iter().map(|(world, _)| world.length).max().unwrap_or(0);
        board.lay_out(&World { length, ..model.clone() });
        forgotten.iter().for_each(|at| board.machine.memory.cells[*at as usize] = FORGOTTEN);
        if !cells.is_empty() {
            board.put_back(&Rc::new(Aside::new(who, cells, ways.into_iter().collect())));
        }
        (board.world(), alike.iter().map(|(_, weight)| weight).sum())
    }
}

/// Marks the cells of a record, and of the items in its lists.
fn mark_own(memory: &Memory, record: i64, layout: LayoutId, own: &mut Vec<bool>) {
    let layout = &memory.program.layouts[layout as usize];
    own.resize(memory.cells.len(), false);
    own[record as usize..][..layout.size as usize].fill(true);
    for field in &layout.fields {
        if let Type::List(list) = field.ty {
            memory.items(record, list).for_each(|item| mark_own(memory, item, list, own));
        }
    }
}

pub(crate) fn common_multiple<'a>(weights: impl Iterator<Item = &'a Weight>) -> Weight {
    weights.fold(Weight::ONE, |multiple, weight| &multiple / (&multiple).gcd(weight) * weight)
}

/// Divides weights by their greatest common factor.
pub(crate) fn reduce<'a>(weights: impl Iterator<Item = &'a mut Weight>) {
    let weights: Vec<_> = weights.collect();
    let factor = weights
        .iter()
        .fold(Weight::ZERO, |factor, weight| if factor.is_one() { factor } else { factor.gcd(&**weight) });
    weights.into_iter().for_each(|weight| *weight /= &factor);
}

//! The tests of each distinct pool.

use std::hash::{BuildHasher, RandomState};

use rustc_hash::FxHashMap;

use super::Evidence;
use crate::lattice::ItemSet;

/// The tests of a pool whose majority foretells the next.
const FORESEEING: usize = 3;

/// How often exactly one pool gave each answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Repeats {
    pub yes: usize,
    pub no: usize,
}

impl Repeats {
    pub fn count(self) -> usize {
        self.yes + self.no
    }

    fn is_inert(self) -> bool {
        self.no > 0 && self.no >= self.yes
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tally {
    /// The position of the pool's first answer.
    first: usize,
    pub repeats: Repeats,
    /// Its first member among the yes-pools.
    pub first_yes: Option<u32>,
}

/// Keyed by hash, so that the pools are not kept once more.
#[derive(Clone, Debug, Default)]
pub(super) struct Tallies {
    all: Vec<Tally>,
    places: FxHashMap<u64, usize>,
    hasher: RandomState,
    /// The pools that seem inert: all, those within the depth, and those below it.
    pub inert: usize,
    pub inert_within: usize,
    pub inert_below: usize,
    upsets: (usize, usize),
}

impl Evidence {
    pub fn repeats(&self, pool: &ItemSet) -> Repeats {
        self.tally(pool).map(|tally| tally.repeats).unwrap_or_default()
    }

    /// Each distinct pool with its tests, in the order of their first.
    pub fn distinct(&self) -> impl Iterator<Item = (&ItemSet, Repeats)> {
        self.tallies.all.iter().map(|tally| (self.answer(tally.first).pool, tally.repeats))
    }

    /// How many repeats went against the majority of their pool's earlier tests, and of how many.
    pub fn upsets(&self) -> (usize, usize) {
        self.tallies.upsets
    }

    pub(super) fn tally(&self, pool: &ItemSet) -> Option<Tally> {
        self.find_tally(pool).ok().map(|place| self.tallies.all[place])
    }

    pub(super) fn all_tallies(&self) -> &[Tally] {
        &self.tallies.all
    }

    /// The place of the pool's tally, or else the free key for it.
    fn find_tally(&self, pool: &ItemSet) -> Result<usize, u64> {
        let mut key = self.tallies.hasher.hash_one(pool);
        while let Some(&place) = self.tallies.places.get(&key) {
            if self.answer(self.tallies.all[place].first).pool == pool {
                return Ok(place);
            }
            key = key.wrapping_add(1);
        }
        Err(key)
    }

    /// Counts the newest answer, and gives its pool's tally before and after.
    pub(super) fn count_newest(&mut self) -> (Tally, Tally) {
        let first = self.len() - 1;
        let ((_, yes, member), pool) = (self.arrivals[first], self.answer(first).pool);
        let room = self.rules.depth as isize - pool.len() as isize;
        let place = self.find_tally(pool).unwrap_or_else(|key| {
            self.tallies.places.insert(key, self.tallies.all.len());
            self.tallies.all.push(Tally { first, repeats: Repeats::default(), first_yes: None });
            self.tallies.all.len() - 1
        });
        let tally = &mut self.tallies.all[place];
        let before = *tally;
        let Repeats { yes: yeses, no: nos } = before.repeats;
        if yeses + nos >= FORESEEING && yeses != nos {
            let (upsets, tests) = self.tallies.upsets;
            self.tallies.upsets = (upsets + usize::from(yes != (yeses > nos)), tests + 1);
        }
        if yes {
            tally.repeats.yes += 1;
            tally.first_yes.get_or_insert(member);
        } else {
            tally.repeats.no += 1;
        }
        let after = *tally;
        let (was, is) = (usize::from(before.repeats.is_inert()), usize::from(after.repeats.is_inert()));
        let Tallies { inert, inert_within, inert_below, .. } = &mut self.tallies;
        for (count, counts) in [(inert, true), (inert_within, room >= 0), (inert_below, room > 0)] {
            *count = if counts { *count + is - was } else { *count };
        }
        (before, after)
    }
}

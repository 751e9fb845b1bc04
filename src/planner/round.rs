//! A round while its wells are being chosen, and the limits that each must keep.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::diagnosis::{Trouble, fall_with_size};
use crate::evidence::{Evidence, Rules};
use crate::lattice::search::Cancel;
use crate::lattice::{Family, Item, ItemSet};
use crate::session::{Purpose, Situation};

pub struct Round<'a> {
    pub evidence: &'a Evidence,
    pub rules: &'a Rules,
    /// No pool should hold one of these, since it would fail.
    pub avoided: &'a Family,
    /// The largest pool that may be tested and should not fail.
    pub cap: usize,
    /// Whether some edge has faded in a large pool, or the readings say that edges do.
    pub expects_fading: bool,
    pub cancel: &'a Cancel,
    /// Depends only on the session's seed and on how many queries it has.
    pub rng: ChaCha8Rng,
    pending: &'a [ItemSet],
    chosen: Vec<(Purpose, ItemSet)>,
    capacity: usize,
}

impl<'a> Round<'a> {
    /// A spent budget still gets one well, which shows whether anything is left to ask.
    pub fn new(situation: &'a Situation<'a>, trouble: &'a Trouble, cancel: &'a Cancel) -> Self {
        let mut round = Self::of(situation.evidence, trouble, situation.room.count.max(1), situation.seed, cancel);
        round.rng.set_stream(situation.queries.len() as u64);
        Self { pending: &situation.pending, expects_fading: round.expects_fading || fall_with_size(situation), ..round }
    }

    pub fn of(evidence: &'a Evidence, trouble: &'a Trouble, capacity: usize, seed: u64, cancel: &'a Cancel) -> Self {
        let rules = evidence.rules();
        Self {
            evidence,
            rules,
            avoided: &trouble.avoided,
            cap: trouble.cap.map_or(rules.cap, |cap| cap.min(rules.cap)),
            expects_fading: rules.edges_fade(),
            cancel,
            rng: ChaCha8Rng::seed_from_u64(seed),
            pending: &[],
            chosen: Vec::new(),
            capacity,
        }
    }

    pub fn room(&self) -> usize {
        if self.cancel.is_raised() { 0 } else { self.capacity - self.chosen.len() }
    }

    /// Whether several answers come together, so that a well costs less than another round.
    pub fn is_plate(&self) -> bool {
        self.capacity > 1
    }

    pub fn is_empty(&self) -> bool {
        self.chosen.is_empty()
    }

    pub fn pending(&self) -> &'a [ItemSet] {
        self.pending
    }

    /// The pending pools, then the chosen ones.
    pub fn wells(&self) -> impl Iterator<Item = &ItemSet> {
        self.pending.iter().chain(self.chosen.iter().map(|(_, pool)| pool))
    }

    pub fn into_pools(self) -> Vec<(Purpose, ItemSet)> {
        self.chosen
    }

    pub fn allows(&self, pool: &ItemSet) -> bool {
        pool.last().is_none_or(|last| (last as usize) < self.rules.items)
            && pool.len() <= self.cap
            && self.rules.allows(pool)
            && !self.avoided.has_subset_of(pool)
    }

    /// False if there is no room, or the pool is not allowed.
    pub fn add(&mut self, purpose: Purpose, pool: ItemSet) -> bool {
        let fits = self.room() > 0 && self.allows(&pool);
        self.chosen.extend(fits.then_some((purpose, pool)));
        fits
    }

    /// Adds `pool` until so many wells have it.
    pub fn repeat(&mut self, pool: &ItemSet, wells: usize) {
        let lacking = wells.saturating_sub(self.wells().filter(|well| *well == pool).count());
        for _ in 0..lacking.min(self.room()) {
            self.add(Purpose::Retest, pool.clone());
        }
    }

    /// Adds a pool of the search, if it can tell something new.
    pub fn search(&mut self, purpose: Purpose, pool: ItemSet) {
        let is_repeat = || self.rules.noise.is_none() && self.wells().any(|well| *well == pool);
        if self.room() > 0 && self.evidence.is_worth_testing(&pool) && !is_repeat() {
            self.add(purpose, pool);
        }
    }

    /// Adds a pool that may well fail, to see whether it does.
    pub fn probe(&mut self, pool: ItemSet) {
        if self.room() > 0 && self.rules.allows(&pool) && self.wells().all(|well| *well != pool) {
            let purpose = if self.evidence.implied(&pool).is_some() { Purpose::Retest } else { Purpose::Search };
            self.chosen.push((purpose, pool));
        }
    }

    /// Adds `items` to `pool` up to `size`, but no masker, and none that completes a ban, an edge or one of `barred`.
    pub fn fill(
        &self,
        mut pool: ItemSet,
        items: impl IntoIterator<Item = Item>,
        size: usize,
        barred: &Family,
    ) -> ItemSet {
        let mut room = size.min(self.cap).saturating_sub(pool.len());
        for item in items {
            if room == 0 {
                break;
            }
            if !pool.contains(item) && !self.rules.maskers.contains(item) {
                pool.insert(item);
                if self.barrier(item, &pool, barred).is_some() {
                    pool.remove(item);
                } else {
                    room -= 1;
                }
            }
        }
        pool
    }

    /// A set that `item` completes in `pool`, and that is banned, an edge, avoided or `barred`.
    pub fn barrier(&self, item: Item, pool: &ItemSet, barred: &Family) -> Option<ItemSet> {
        let within = |family: &Family| {
            family.column(item).iter().map(|member| family.get(member)).find(|set| set.is_subset(pool)).cloned()
        };
        let listed = self.evidence.barriers().completion(item, pool).map(ItemSet::from);
        listed.or_else(|| within(self.avoided)).or_else(|| within(barred))
    }

    pub fn shuffled(&mut self, items: &ItemSet) -> Vec<Item> {
        let mut order: Vec<Item> = items.iter().collect();
        order.shuffle(&mut self.rng);
        order
    }

    pub fn all_items(&self) -> ItemSet {
        ItemSet::full(self.rules.items)
    }
}

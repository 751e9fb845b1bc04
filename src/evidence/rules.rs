//! What a session asks for and what it may assume: the fixed terms under which answers are read.

use super::{Noise, Sides};
use crate::lattice::{Family, ItemSet};

#[derive(Clone, Debug)]
pub struct Rules {
    /// The number of items.
    pub items: usize,
    /// The largest sets that must be settled. At most `items`, which stands for "any".
    pub depth: usize,
    /// The largest pool that may be tested.
    pub cap: usize,
    /// No pool may hold the whole of one of these.
    pub forbidden: Family,
    pub sides: Sides,
    /// The assay's error rates, if it has any.
    pub noise: Option<Noise>,
    /// Items that can hide a reaction. A no clears only the subsets that keep all the maskers of its pool.
    /// When every item is one, a no clears its own pool alone.
    pub maskers: ItemSet,
}

impl Rules {
    /// No cap, no ban, no noise and no masking.
    pub fn new(items: usize, depth: usize) -> Self {
        Self {
            items,
            depth: depth.min(items),
            cap: items,
            forbidden: Family::new(),
            sides: Sides::default(),
            noise: None,
            maskers: ItemSet::new(),
        }
    }

    /// Whether `pool` may be tested.
    pub fn allows(&self, pool: &ItemSet) -> bool {
        pool.len() <= self.cap && !self.forbidden.has_subset_of(pool)
    }

    /// Whether a no says nothing about the smaller pools inside it.
    pub fn trusts_only_direct_tests(&self) -> bool {
        self.maskers.len() == self.items
    }
}

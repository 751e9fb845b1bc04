//! What a session asks for and what it may assume: the fixed terms under which answers are read.

use super::{Noise, Sides, Standard};
use crate::lattice::{Item, ItemSet, SmallSets};

#[derive(Clone, Debug)]
pub struct Rules {
    /// The number of items.
    pub items: usize,
    /// The largest sets that must be settled. At most `items`, which stands for "any".
    pub depth: usize,
    /// Whether the depth was left open, and is only as low as the limits on pools make it.
    pub is_any_depth: bool,
    /// The largest pool that may be tested.
    pub cap: usize,
    /// No pool may hold the whole of one of these.
    pub forbidden: SmallSets,
    pub sides: Sides,
    /// The assay's error rates, if it has any.
    pub noise: Option<Noise>,
    /// The rates before any were learned. An edge that those would list stays listed, so that none drops off the list
    /// when the rates are raised.
    pub first_noise: Option<Noise>,
    pub standard: Standard,
    /// Whether unknown maskers and dilution are looked for.
    pub spot_checks: bool,
    /// The largest pool whose no counts. In a larger one, an edge may be too dilute to show.
    pub reach: usize,
    /// Edges, each with an item that is known to stop it and no other.
    pub masked: Vec<(ItemSet, Item)>,
    /// Items that can hide any reaction. A no clears only the subsets that keep all the maskers of its pool.
    /// When every item is one, a no clears its own pool alone.
    pub maskers: ItemSet,
}

impl Rules {
    /// No cap, no ban, no noise and no masking.
    pub fn new(items: usize, depth: usize) -> Self {
        Self {
            items,
            depth: depth.min(items),
            is_any_depth: depth >= items,
            cap: items,
            forbidden: SmallSets::default(),
            sides: Sides::default(),
            noise: None,
            first_noise: None,
            standard: Standard::Proof,
            spot_checks: false,
            reach: items,
            masked: Vec::new(),
            maskers: ItemSet::new(),
        }
    }

    /// Whether `pool` may be tested.
    pub fn allows(&self, pool: &ItemSet) -> bool {
        pool.len() <= self.cap && !self.forbidden.has_subset_of(pool)
    }

    /// Whether `larger` holds `smaller` and adds no masker to it, so that the answer for one bears on the other.
    pub fn carries_over(&self, smaller: &ItemSet, larger: &ItemSet) -> bool {
        smaller.is_subset(larger) && larger.common(&self.maskers) == smaller.common(&self.maskers)
    }

    /// Whether `larger` holds an item that stops an edge in `reacting`.
    pub fn stops(&self, reacting: &ItemSet, larger: &ItemSet) -> bool {
        self.masked.iter().any(|(edge, item)| larger.contains(*item) && edge.is_subset(reacting))
    }

    /// Whether the search answers for `set`.
    pub fn seeks(&self, set: &ItemSet) -> bool {
        set.len() <= self.depth && self.sides.seeks(set)
    }

    /// Whether every answer is taken as true, and nothing is spent on second looks.
    pub fn is_ideal(&self) -> bool {
        self.noise.is_none() && !self.spot_checks
    }

    /// Whether some edge has been found to fade in large pools.
    pub fn edges_fade(&self) -> bool {
        self.reach < self.items
    }

    /// The lowest limit on pools that leaves the search its depth. A search of any depth follows the limit.
    pub fn least_cap(&self) -> usize {
        if self.is_any_depth { 1 } else { self.depth }
    }

    /// Whether a no says nothing about the smaller pools inside it.
    pub fn trusts_only_direct_tests(&self) -> bool {
        self.maskers.len() == self.items
    }
}

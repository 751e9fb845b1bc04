//! A lab that errs, masks, dilutes and fails, as real ones do.

use std::ops::RangeInclusive;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Hidden;
use crate::lattice::{Item, ItemSet};

#[derive(Clone, Debug, Default)]
pub struct Faults {
    pub false_positive: f64,
    pub false_negative: f64,
    /// The chance that a well gives no result.
    pub failed: f64,
    /// The number of items that each stop every reaction.
    pub inhibitors: usize,
    /// The number of edges that each have an item which stops them alone.
    pub masked_edges: usize,
    /// Each edge shows only in pools up to a size that is drawn from this range.
    pub seen_up_to: Option<RangeInclusive<usize>>,
}

pub struct FaultyLab {
    faults: Faults,
    /// Each edge, the items that stop it, and the largest pool in which it shows.
    edges: Vec<(ItemSet, ItemSet, usize)>,
    rng: ChaCha8Rng,
}

impl FaultyLab {
    /// Maskers are drawn from the items that are in no edge, as far as there are any.
    pub fn new(hidden: &Hidden, faults: Faults, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let idle = hidden.edges.iter().fold(ItemSet::full(hidden.items), |idle, edge| idle.difference(edge));
        let idle: Vec<Item> = idle.iter().collect();
        let inhibitors: ItemSet = idle.sample(&mut rng, faults.inhibitors).copied().collect();
        let mut order = hidden.edges.clone();
        order.shuffle(&mut rng);
        let afflicted = |(rank, edge)| {
            let mut stops = inhibitors.clone();
            stops.extend(idle.choose(&mut rng).copied().filter(|_| rank < faults.masked_edges));
            (edge, stops, faults.seen_up_to.clone().map_or(hidden.items, |sizes| rng.random_range(sizes)))
        };
        Self { edges: order.into_iter().enumerate().map(afflicted).collect(), faults, rng }
    }

    /// `None` if the well fails.
    pub fn test(&mut self, pool: &ItemSet) -> Option<bool> {
        let shows = |(edge, stops, most): &(ItemSet, ItemSet, usize)| {
            edge.is_subset(pool) && stops.is_disjoint(pool) && pool.len() <= *most
        };
        let reacts = self.edges.iter().any(shows);
        let errs = self.rng.random_bool(if reacts { self.faults.false_negative } else { self.faults.false_positive });
        (!self.rng.random_bool(self.faults.failed)).then_some(reacts != errs)
    }
}

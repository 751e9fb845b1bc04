//! Wells inside one yes-pool.
//!
//! Where edges cluster, a yes-pool holds more of them than the beliefs allow for, and wells across many pools react
//! for reasons that stay hidden. A well inside one pool narrows it down whatever else is true.

use rand::RngExt;

use super::Plate;
use crate::lattice::{Family, Item};
use crate::strategy::guided::Random;
use crate::strategy::guided::choose::Reason;
use crate::strategy::guided::choose::order::Order;
use crate::strategy::guided::tuning::split::*;

impl Plate<'_> {
    /// Splits the smallest yes-pools, each in a few ways.
    pub(super) fn split(&mut self, rng: &mut Random) {
        let posterior = self.posterior;
        let reserved = ((1.0 - SPLIT_SHARE) * self.room() as f64) as usize;
        let tested: Family = self.wells.iter().cloned().collect();
        let pools = posterior.pools.sets().iter().zip(&posterior.small_edges);
        for (pool, _) in pools.filter(|&(pool, &edges)| edges >= LEAST_EDGES && !tested.has_subset_of(pool)) {
            if self.room() <= reserved {
                return;
            }
            let marginals = posterior.marginals(pool, rng);
            for _ in 0..SPLITS {
                let mut items: Vec<(Item, f64)> =
                    pool.iter().map(|item| (item, (marginals[item as usize] + 1e-9) * rng.random::<f64>())).collect();
                items.sort_by(|a, b| b.1.total_cmp(&a.1));
                let order = Order::new(posterior, items.into_iter().map(|(item, _)| item));
                let (novelty, part) = self.cut(&order, 0.5);
                if novelty >= SPLIT_NOVELTY && self.room() > reserved && self.is_new(&part) {
                    self.choose(Reason::Split, part);
                }
            }
        }
    }
}

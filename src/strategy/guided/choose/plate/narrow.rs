//! Wells for where the open sets are too many to search.
//!
//! The answers of a few plates then determine the edges, but no sample finds them. Parts of one yes-pool need no
//! search: if it holds one edge, that lies in all the parts that react.

use rand::seq::IteratorRandom;

use super::Plate;
use crate::evidence::Evidence;
use crate::lattice::{Family, ItemSet, choose, ln_choose};
use crate::strategy::guided::Random;
use crate::strategy::guided::choose::Reason;
use crate::strategy::guided::choose::order::Order;
use crate::strategy::guided::effort::is_capped;
use crate::strategy::guided::prior::{Stratum, listing_steps};
use crate::strategy::guided::tuning::narrow::*;

impl Plate<'_> {
    /// Tests the smallest leads, and enough random parts of each to single out an edge. False if it adds no well.
    pub(super) fn narrow(&mut self, rng: &mut Random) -> bool {
        // Among larger edges, most leads would end in one of those.
        let has_larger = self.posterior.evidence.edges_beyond().next().is_some();
        let Some(size) = self.size_beyond_listing().filter(|_| !has_larger) else { return false };
        let (planned, share) = (self.wells.len(), 0.5f64.powf(1.0 / size as f64));
        for lead in leads(self.posterior.evidence) {
            if self.room() < FEWEST_WELLS.min(self.capacity / 2).max(1) {
                break;
            }
            if self.wells.iter().any(|well| well.is_subset(&lead)) {
                continue;
            }
            let bits = ln_choose(lead.len(), size.min(lead.len())) / std::f64::consts::LN_2;
            let length = ((share * lead.len() as f64).round() as usize).min(lead.len().saturating_sub(1));
            let parts: Vec<ItemSet> = (0..bits as usize + SPARE_WELLS)
                .map(|_| lead.iter().sample(rng, length).into_iter().collect())
                .collect();
            for pool in [lead].into_iter().chain(parts) {
                if self.room() > 0 && self.is_new(&pool) && !self.wells.contains(&pool) {
                    self.choose(Reason::Split, pool);
                }
            }
        }
        self.wells.len() > planned
    }

    /// The last open sets are too rare for a sample, so a round that has few wells gets random ones, through `open` sets.
    pub(super) fn cover_at_random<'s>(&mut self, mut open: impl Iterator<Item = &'s ItemSet>, rng: &mut Random) {
        let wanted = if self.size_beyond_listing().is_some() { self.capacity.isqrt() + 1 } else { return };
        for _ in self.wells.len()..wanted {
            let core = open.find(|set| !self.wells.iter().any(|well| set.is_subset(well))).cloned().unwrap_or_default();
            let pool = Order::random(self.posterior, &core, rng).likely_quiet(&self.worlds);
            if self.room() > 0 && self.is_new(&pool) {
                self.choose(Reason::Cover, pool);
            }
        }
    }

    /// The likeliest size of an edge, if listing its open sets would take too long however few they become.
    fn size_beyond_listing(&self) -> Option<usize> {
        let (posterior, items) = (self.posterior, self.posterior.evidence.rules().items);
        let shape = |size: &usize| posterior.shapes[Stratum::plain(*size).index()];
        let sought = posterior.unlisted().into_iter().filter(|&size| size <= posterior.depth);
        let size = sought.max_by(|a, b| shape(a).total_cmp(&shape(b)))?;
        let steps = choose(items, size - 1) * items as f64 * STEPS_PER_STEM_AND_ITEM;
        let is_beyond = steps > listing_steps(posterior.effort.most_listed) as f64;
        (is_beyond && self.is_sample_sparse && !is_capped(posterior.evidence)).then_some(size)
    }
}

/// Pools that should hold an edge, smallest first: what the reacting parts of a yes-pool share, or else a yes-pool.
fn leads(evidence: &Evidence) -> Vec<ItemSet> {
    let mut pools: Vec<&ItemSet> = evidence.unexplained().rev().take(MOST_POOLS).map(|yes| yes.pool).collect();
    pools.retain(|pool| !evidence.is_cleared(pool));
    pools.sort_by_cached_key(|pool| pool.len());
    let (mut leads, mut traced) = (Vec::new(), Family::new());
    for (at, &pool) in pools.iter().enumerate() {
        let parts: Vec<&ItemSet> =
            pools[..at].iter().copied().filter(|part| part.is_subset(pool) && *part != pool).collect();
        if parts.is_empty() || traced.has_subset_of(pool) {
            continue;
        }
        let shared = parts.iter().fold(pool.clone(), |shared, part| shared.intersection(part));
        // Where the parts react through different edges, the search goes on in the smallest.
        leads.push(if shared.is_empty() || evidence.is_cleared(&shared) { parts[0].clone() } else { shared });
        traced.push(pool.clone());
    }
    let is_in_hand = |pool: &ItemSet| traced.has_subset_of(pool) || traced.sets().iter().any(|it| pool.is_subset(it));
    leads.extend(pools.into_iter().filter(|pool| !is_in_hand(pool)).cloned());
    leads.retain(|lead| evidence.rules().allows(lead));
    leads.sort_by_cached_key(ItemSet::len);
    leads
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::{Observation, Rules};

    #[test]
    fn a_lead_is_what_the_reacting_parts_share_until_that_fails_to_react() {
        let mut evidence = Evidence::new(Rules::new(100, 3));
        let seen = |query, items: std::ops::Range<u32>, yes| Observation { query, pool: items.collect(), yes };
        evidence.record([seen(1, 0..50, true), seen(2, 0..30, true), seen(3, 15..50, true), seen(4, 40..100, true)]);
        assert_eq!(leads(&evidence), [(15..30).collect(), (40..100).collect::<ItemSet>()]);
        evidence.record([seen(5, 15..30, false)]);
        assert_eq!(leads(&evidence), [(0..30).collect(), (40..100).collect::<ItemSet>()]);
    }
}

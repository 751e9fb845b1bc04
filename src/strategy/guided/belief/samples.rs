//! Samples of the open sets of the sizes that are not listed.

use super::Posterior;
use crate::lattice::{Family, ItemSet};
use crate::strategy::guided::prior::{Candidate, Stratum};
use crate::strategy::guided::tuning::posterior::*;
use crate::strategy::guided::{Random, assay};

impl Posterior<'_> {
    /// A new sample of the open sets outside the yes-pools and within `pool`, for the sizes that are not listed.
    pub fn draw_outside(&self, pool: &ItemSet, rng: &mut Random) -> Vec<Candidate> {
        self.draw_share(pool, 1, rng)
    }

    /// A small sample of the same, from all items.
    pub fn glance_outside(&self, rng: &mut Random) -> Vec<Candidate> {
        self.draw_share(&ItemSet::full(self.evidence.rules().items), GLANCE, rng)
    }

    /// Takes one of `shares` parts of the usual draws.
    fn draw_share(&self, pool: &ItemSet, shares: usize, rng: &mut Random) -> Vec<Candidate> {
        let sizes = self.unlisted();
        if sizes.is_empty() {
            return Vec::new();
        }
        let region = self.model.region(pool);
        let mut drawn: Vec<_> =
            sizes.iter().flat_map(|&size| self.model.sample(&region, size, self.draws(size, shares), rng)).collect();
        drawn.retain(|candidate| !self.is_inside(&candidate.members));
        drawn.iter_mut().for_each(|candidate| candidate.intensity *= self.factors[candidate.stratum.index()]);
        drawn
    }

    /// For each item, the expected number of edges in the yes-pool `pool` that hold it.
    ///
    /// Sizes that are not listed are sampled anew: an order made from the chain's own samples would fit only them.
    pub fn marginals(&self, pool: &ItemSet, rng: &mut Random) -> Vec<f64> {
        let mut marginals = vec![0.0; self.evidence.rules().items];
        let mut add =
            |set: &Candidate, edges: f64| set.members.iter().for_each(|&item| marginals[item as usize] += edges);
        let mut sampled = vec![0.0; self.sizes()];
        for set in self.inside.iter().filter(|set| pool.contains_all(&set.members)) {
            let (at, edges) = (set.members.len() - 1, set.copies * set.chance());
            if self.model.is_listed(&set.members) || set.chance() > STANDS_OUT {
                add(set, edges)
            } else {
                sampled[at] += edges
            }
        }
        let mut region = None;
        for (size, edges) in (1..).zip(sampled).filter(|&(_, edges)| edges > WORTH_RESAMPLING) {
            let region = region.get_or_insert_with(|| self.model.region(pool));
            let drawn = self.model.sample(region, size, self.draws(size, 1), rng);
            let mass: f64 = drawn.iter().map(Candidate::mass).sum();
            drawn.iter().for_each(|set| add(set, edges * set.mass() / mass));
        }
        marginals
    }

    /// Sizes of which edges are likely get most of the draws.
    fn draws(&self, size: usize, regions: usize) -> usize {
        let most = self.unlisted().iter().map(|&size| self.shapes[Stratum::plain(size).index()]).fold(0.0, f64::max);
        let share = (self.shapes[Stratum::plain(size).index()] / most).sqrt().max(LEAST_DRAW_SHARE);
        ((self.effort.draws as f64 * share) as usize / regions).max(FEWEST_DRAWS)
    }

    /// Samples the sizes that are not listed in each yes-pool, and where the newest ones overlap, since one edge
    /// may explain them all. A set counts in the smallest of these regions that holds it.
    pub(super) fn draw_inside(&mut self, rng: &mut Random) {
        let sizes = self.unlisted();
        if sizes.is_empty() {
            return;
        }
        let mut regions = self.pools.sets().to_vec();
        let mut overlap = ItemSet::full(self.evidence.rules().items);
        for answer in self.evidence.unexplained().rev().take(OVERLAPS) {
            if overlap.common(answer.pool) >= sizes[0] {
                overlap.intersect_with(answer.pool);
                regions.push(overlap.clone());
            }
        }
        regions.sort();
        regions.dedup();
        if !assay::is_noisy(self.evidence) {
            regions.retain(|region| self.pools.sets().iter().any(|pool| region.is_subset(pool)));
        }
        let regions: Family = regions.into_iter().collect();
        for (at, pool) in (0..).zip(regions.sets()).take_while(|_| !self.cancel.is_raised()) {
            let region = self.model.region(pool);
            for &size in sizes.iter().filter(|&&size| size <= pool.len()) {
                let mut drawn = self.model.sample(&region, size, self.draws(size, regions.len().div_ceil(2)), rng);
                drawn.retain(|candidate| {
                    regions.supersets(candidate.members.iter().copied()).first() == Some(at)
                        && self.is_inside(&candidate.members)
                });
                self.inside.append(&mut drawn);
            }
        }
    }
}

//! Corrections to the prior's rates, stratum by stratum.

use rustc_hash::FxHashSet;

use super::Posterior;
use super::chain::{Chain, Group};
use crate::lattice::ItemSet;
use crate::strategy::guided::Random;
use crate::strategy::guided::prior::{Candidate, Stratum};
use crate::strategy::guided::tuning::odds::FADING_EDGES;
use crate::strategy::guided::tuning::posterior::*;

impl Posterior<'_> {
    /// Lets no kind of guess promise many more edges than it has delivered. One query at a time would soon refute a
    /// wrong one, but a whole plate would be spent on it.
    pub(super) fn temper(&mut self) {
        let mut promised = vec![0.0; self.shapes.len()];
        self.inside.iter().chain(&self.outside).for_each(|set| promised[set.stratum.index()] += set.mass());
        let allowed = |stratum: Stratum| FIRST_PROMISE + PROMISE_PER_EDGE * self.model.prior.found(stratum);
        let share = |stratum: Stratum| {
            if stratum.is_guess() { (allowed(stratum) / promised[stratum.index()]).min(1.0) } else { 1.0 }
        };
        let shares: Vec<f64> = Stratum::all(self.sizes()).map(share).collect();
        self.inside.iter_mut().chain(&mut self.outside).for_each(|set| set.intensity *= shares[set.stratum.index()]);
    }

    /// Fits each stratum's rate to the edges that the chain needs, by expectation–maximisation.
    pub(super) fn refit_rates(&mut self, chain: &mut Chain, presumed: &[Candidate], rng: &mut Random) {
        let picked = self.picked_pools();
        if self.pools.len() - picked.len() < POOLS_TO_REFIT {
            return;
        }
        let is_fair = |group: &&Group| group.pools.is_disjoint(&picked);
        let (mut masses, mut given) = (vec![0.0; self.shapes.len()], vec![0.0; self.shapes.len()]);
        chain.groups.iter().filter(is_fair).for_each(|group| masses[group.stratum.index()] += group.mass);
        for set in presumed.iter().filter(|set| !self.model.is_hit(&set.members)) {
            given[set.stratum.index()] += self.model.presumed.chance(&set.members).unwrap_or(0.0);
        }
        let mut counts = Vec::new();
        for _ in (0..PASSES).take_while(|_| !self.cancel.is_raised()) {
            counts = given.clone();
            for _ in 0..SAMPLES {
                chain.sweep(SWEEPS, self.effort.chain_steps / (BURN_IN * PASSES * SAMPLES), rng);
                let present = chain.edges.iter().map(|&group| &chain.groups[group]).filter(is_fair);
                present.for_each(|group| counts[group.stratum.index()] += 1.0 / SAMPLES as f64);
            }
            let factors = self.fitted(&counts, &masses);
            chain.rescale(&factors.iter().zip(&self.factors).map(|(new, old)| new / old).collect::<Vec<_>>());
            self.factors = factors;
        }
        self.shapes.iter_mut().zip(counts).for_each(|(shape, count)| *shape += count);
    }

    /// The factor on each rate, given the edges in the yes-pools and those that the prior expected there.
    fn fitted(&self, counts: &[f64], masses: &[f64]) -> Vec<f64> {
        // As in the prior, the first guess fades with the edges that there turn out to be.
        let fade = 1.0 / (1.0 + counts.iter().sum::<f64>() / FADING_EDGES);
        let fitted = |stratum: Stratum| {
            let at = stratum.index();
            let guessed = if stratum.is_plain() { self.model.prior.guessed_share(stratum.size()) } else { 0.0 };
            (self.shapes[at] + counts[at]) / (self.shapes[at] * (1.0 - guessed + guessed * fade) + masses[at])
        };
        Stratum::all(self.sizes()).map(fitted).collect()
    }

    /// The members of `pools` that were picked for their yes.
    fn picked_pools(&self) -> ItemSet {
        let picked = self.evidence.unexplained().filter(|answer| self.model.is_picked(answer.query));
        let picked: FxHashSet<&ItemSet> = picked.map(|answer| answer.pool).collect();
        (0..).zip(self.pools.sets()).filter(|(_, pool)| picked.contains(pool)).map(|(member, _)| member).collect()
    }
}

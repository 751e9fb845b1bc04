//! Chooses a round of queries: tests of suspects, wells that tell different things, and what it takes to finish.

mod clearance;
mod cover;
mod direct;
mod inform;
mod ladder;
mod narrow;
mod novelty;
mod split;

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use self::clearance::{Needs, followed};
use self::novelty::Novelty;
use super::order::Order;
use super::packing::Aim;
use super::{Reason, covering_design, trace};
use crate::lattice::ItemSet;

use crate::strategy::Request;
use crate::strategy::guided::belief::{Posterior, Suspect, Worlds};
use crate::strategy::guided::effort::is_capped;
use crate::strategy::guided::prior::Candidate;
use crate::strategy::guided::tuning::plate::*;
use crate::strategy::guided::{Random, assay};

pub struct Plate<'a> {
    posterior: &'a Posterior<'a>,
    worlds: Worlds,
    novelty: Novelty,
    /// The open sets with their worth.
    sets: Vec<(&'a Candidate, f64)>,
    needs: Vec<Needs>,
    /// Sets that pools keep clear of, whatever is believed of them.
    shunned: Vec<Candidate>,
    /// Whether the sample of the open sets leaves out many items, which pools that are fitted to it would never hold.
    is_sample_sparse: bool,
    /// The pending pools, then the chosen ones.
    wells: Vec<ItemSet>,
    reasons: Vec<Reason>,
    /// The most wells, which is also what saving a round is taken to be worth.
    capacity: usize,
    /// How many times denser than expected the edges are taken to be before any answer.
    first_excess: f64,
}

/// The pools to test beside the pending ones.
pub fn plan(posterior: &Posterior<'_>, request: &Request<'_>, rng: &mut Random) -> Vec<ItemSet> {
    let drawn = posterior.draw_outside(&ItemSet::full(posterior.evidence.rules().items), rng);
    let mut plate = Plate::new(posterior, &drawn, request, rng);
    let suspects = posterior.suspects(LEAST_SUSPECT);
    plate.try_hints(rng);
    plate.confirm(rng);
    plate.test_likely(&suspects, request.budget_after == Some(0));
    plate.ladder(rng);
    if !plate.narrow(rng) {
        plate.search(&suspects, rng);
        plate.cover_at_random(request.proof.witnesses(posterior.evidence), rng);
    }

    plate.reasons.iter().zip(&plate.wells).skip(request.pending.len()).for_each(|(&reason, pool)| trace(reason, pool));
    plate.wells.split_off(request.pending.len())
}

impl<'a> Plate<'a> {
    /// Holds the pending pools. `drawn` stands for the open sets that are not listed.
    fn new(posterior: &'a Posterior<'a>, drawn: &'a [Candidate], request: &Request<'a>, rng: &mut Random) -> Self {
        let worlds = Worlds::new(posterior, rng);
        let sets = posterior.valued(drawn);
        let sampled = || drawn.iter().flat_map(|set| set.members.iter().copied());
        let mut plate = Self {
            is_sample_sparse: !posterior.lists_unseen()
                && sampled().count() < SETS_PER_ITEM * sampled().collect::<ItemSet>().len().max(1),
            posterior,
            novelty: Novelty::new(worlds.len()),
            needs: Needs::of(posterior, &sets, &worlds),
            worlds,
            sets,
            shunned: Vec::new(),
            wells: Vec::new(),
            reasons: Vec::new(),
            capacity: request.pending.len() + request.count,
            first_excess: if posterior.is_guessed() { GUESSED_EXCESS } else { FIRST_EXCESS },
        };
        request.pending.iter().for_each(|pool| plate.choose(Reason::Pending, pool.clone()));
        plate
    }

    /// Adds wells that tell different things, and then those that the proof needs.
    fn search(&mut self, suspects: &[Suspect], rng: &mut Random) {
        // Early on, a well that tells little gives way to one that clears sets. Near the end it may save a round.
        let is_early = self.is_early();
        if is_early {
            self.split(rng);
        }
        let evidence = self.posterior.evidence;
        let late = if assay::is_noisy(evidence) && !is_capped(evidence) { NOISY_NOVELTY } else { LEAST_NOVELTY };
        self.inform(if is_early { EARLY_NOVELTY } else { late }, rng);
        if let Some(size) = covering_design::size(self.posterior) {
            self.spread(size, rng);
        }
        self.close(suspects, rng);
    }

    fn room(&self) -> usize {
        if self.posterior.cancel.is_raised() { 0 } else { self.capacity - self.wells.len() }
    }

    fn is_new(&self, pool: &ItemSet) -> bool {
        (assay::is_noisy(self.posterior.evidence) || !self.wells.contains(pool))
            && self.posterior.evidence.is_worth_testing(pool)
    }

    fn choose(&mut self, reason: Reason, pool: ItemSet) {
        // The worlds hold only the edges that are not listed, and a pending control has a listed one.
        let is_control = self.posterior.evidence.barriers().has_subset_of(&pool);
        let reactions = if is_control { vec![true; self.worlds.len()] } else { self.worlds.reactions(&pool) };
        let quiet = followed(|world| !reactions[world]);
        let held = self.sets.iter().zip(&mut self.needs).filter(|((set, _), _)| pool.contains_all(&set.members));
        held.for_each(|(_, needs)| needs.meet(quiet));
        self.novelty.add(&reactions);
        self.wells.push(pool);
        self.reasons.push(reason);
    }

    /// Whether pools are fitted to `set`. Beside a sparse sample, only the sets that stand out are worth that.
    fn heeds(&self, set: &Candidate) -> bool {
        !self.is_sample_sparse || set.copies <= FEW_COPIES && set.chance() >= LEAST_HEEDED
    }

    /// Searches for a few pools side by side, each from a seed of its own.
    fn orders(
        &self,
        valued: impl Iterator<Item = (&'a Candidate, f64)>,
        aim: Aim,
        tries: usize,
        steps: usize,
        rng: &mut Random,
    ) -> Vec<Order> {
        let mut valued: Vec<(&Candidate, f64)> = valued.collect();
        valued.extend(self.shunned.iter().map(|set| (set, 0.0)));
        let seeds: Vec<u64> = (0..tries).map(|_| rng.random()).collect();
        let search = |seed| {
            Order::packed(self.posterior, &valued, &ItemSet::new(), aim, steps, &mut Random::seed_from_u64(seed))
        };
        seeds.into_par_iter().map(search).collect()
    }
}

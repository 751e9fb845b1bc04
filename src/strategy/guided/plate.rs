//! Chooses a round of queries: tests of suspects, wells that tell different things, and what it takes to finish.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::effort::is_capped;
use super::model::Candidate;
use super::needs::{Effect, FOLLOWED, Followed, Needs, followed, share};
use super::order::Order;
use super::pack::Aim;
use super::posterior::Posterior;
use super::suspect::Suspect;
use super::worlds::{Novelty, Worlds};
use super::{Random, spread};
use crate::lattice::search::Cancel;
use crate::lattice::{Family, ItemSet};
use crate::strategy::Request;

/// A suspect with this chance gets a well of its own.
const WORTH_TESTING: f64 = 0.25;
/// Under noise, a suspect with this chance gets all the wells that it takes to confirm it.
const WORTH_CONFIRMING: f64 = 0.6;
/// Pools that are searched for side by side, for each well.
const TRIES: usize = 2;
/// The first round is planned as if edges were this many times denser than the first guess.
const FIRST_EXCESS: f64 = 2.2;
/// By this share the wells of a full plate lean towards a no, which clears sets at once, where a yes has yet to be traced.
const LEAN: f64 = 0.18;
/// A well must add this much unexplained variance, of at most a quarter.
const LEAST_NOVELTY: f64 = 0.08;
/// The chance of finishing from which a round tries to.
const LEAST_HOPE: f64 = 0.15;
/// About how many more wells it takes to finish the proof in the worlds where it still lacks some.
const WELLS_TO_FINISH: f64 = 3.0;

pub struct Plate<'a> {
    posterior: &'a Posterior<'a>,
    worlds: Worlds,
    novelty: Novelty,
    /// The open sets with their worth.
    sets: Vec<(&'a Candidate, f64)>,
    needs: Vec<Needs>,
    /// The pending pools, then the chosen ones.
    wells: Vec<ItemSet>,
    /// The most wells, which is also what saving a round is taken to be worth.
    capacity: usize,
    cancel: &'a Cancel,
}

/// The pools to test beside the pending ones.
pub fn plan(posterior: &Posterior<'_>, request: &Request<'_>, rng: &mut Random) -> Vec<ItemSet> {
    let capacity = request.pending.len() + request.count;
    let drawn = posterior.draw_outside(&ItemSet::full(posterior.evidence.rules().items), rng);
    let worlds = Worlds::new(posterior, rng);
    let sets = posterior.valued(&drawn);
    let mut plate = Plate {
        posterior,
        novelty: Novelty::new(worlds.len()),
        needs: Needs::of(posterior, &sets, &worlds),
        worlds,
        sets,
        wells: Vec::new(),
        capacity,
        cancel: request.cancel,
    };
    request.pending.iter().for_each(|pool| plate.add(pool.clone(), rng));
    let suspects = posterior.suspects(0.002);
    // In the last round of a budget, only a direct test can still confirm an edge.
    let least = if request.budget_after == Some(0) { 0.05 } else { WORTH_TESTING };
    let likely = suspects.partition_point(|suspect| suspect.chance >= least);
    plate.test(
        &suspects[..likely],
        |one| if one.chance > WORTH_CONFIRMING { one.tests } else { one.tests.min(1) },
        rng,
    );
    plate.gauge(rng);
    plate.inform(rng);
    if let Some(size) = spread::size(posterior) {
        plate.spread(size, rng);
    }
    let (tested, finishing) = plate.finish(&suspects);
    let planned = plate.wells.len();
    plate.test(&suspects[..tested], |suspect| suspect.tests, rng);
    let hopes = planned..plate.wells.len();
    plate.cover(finishing, rng);
    if plate.room() == 0 && !hopes.is_empty() {
        // The proof does not fit, so the round cannot be the last, and those tests would save none.
        plate.wells.drain(hopes);
        plate.cover(0, rng);
    }
    let stake = capacity as f64 * share(finishing);
    plate.test(&suspects[..tested], |suspect| suspect.insured_tests(posterior.evidence, stake), rng);
    plate.wells.split_off(request.pending.len())
}

impl Plate<'_> {
    fn room(&self) -> usize {
        if self.cancel.is_raised() { 0 } else { self.capacity - self.wells.len() }
    }

    fn is_noisy(&self) -> bool {
        self.posterior.evidence.rules().noise.is_some()
    }

    fn is_new(&self, pool: &ItemSet) -> bool {
        (self.is_noisy() || !self.wells.contains(pool)) && self.posterior.evidence.implied(pool).is_none()
    }

    fn add(&mut self, pool: ItemSet, rng: &mut Random) {
        let reactions = self.worlds.reactions(&pool);
        let effect = Effect::new(self.posterior.evidence, &reactions, rng);
        let held = self.sets.iter().zip(&mut self.needs).filter(|((set, _), _)| pool.contains_all(&set.members));
        held.for_each(|(_, needs)| needs.meet(&effect));
        self.novelty.add(&reactions);
        self.wells.push(pool);
    }

    /// The wells that a suspect lacks to have `tests`.
    fn lacking(&self, suspect: &ItemSet, tests: usize) -> usize {
        tests.saturating_sub(self.wells.iter().filter(|well| *well == suspect).count())
    }

    /// Tests each suspect on its own, as often as `tests` says for it and its chance.
    fn test(&mut self, suspects: &[Suspect], tests: impl Fn(&Suspect) -> usize, rng: &mut Random) {
        for suspect in suspects {
            for _ in 0..self.lacking(&suspect.set, tests(suspect)).min(self.room()) {
                self.add(suspect.set.clone(), rng);
            }
        }
    }

    /// The open sets, each worth what `worth` makes of it, its value and its needs.
    fn revalued(&self, mut worth: impl FnMut(&Candidate, f64, &Needs) -> f64) -> Vec<(&Candidate, f64)> {
        self.sets.iter().zip(&self.needs).map(|(&(set, value), needs)| (set, worth(set, value, needs))).collect()
    }

    /// Searches for a few pools side by side, each from a seed of its own.
    fn orders(
        &self,
        valued: &[(&Candidate, f64)],
        aim: Aim,
        tries: usize,
        steps: usize,
        rng: &mut Random,
    ) -> Vec<Order> {
        let seeds: Vec<u64> = (0..tries).map(|_| rng.random()).collect();
        let search =
            |seed| Order::packed(self.posterior, valued, &ItemSet::new(), aim, steps, &mut Random::seed_from_u64(seed));
        seeds.into_par_iter().map(search).collect()
    }

    /// The chance of a yes to aim at: less than one half if the last wells reacted more often than was meant.
    fn goal(&self) -> f64 {
        let evidence = self.posterior.evidence;
        let pooled = evidence
            .answers()
            .rev()
            .take(self.capacity.max(48))
            .filter(|answer| answer.pool.len() > self.posterior.depth);
        let (no, all) = pooled.fold((3.0f64, 6.0), |(no, all), answer| (no + f64::from(!answer.yes), all + 1.0));
        // Pools that are too large tell less than pools that are too small, so with nothing to go by, aim low.
        let excess = if evidence.is_empty() { FIRST_EXCESS } else { -(no / all).log2() };
        (1.0 - 0.5f64.powf(1.0 / excess.max(1.0))) * (1.0 - LEAN * (self.capacity as f64 / 96.0).min(1.0))
    }

    /// While the density of edges is unknown, a few ever smaller wells make sure that not every well reacts.
    fn gauge(&mut self, rng: &mut Random) {
        let evidence = self.posterior.evidence;
        if evidence.no_pools().len() * 8 > evidence.len() || self.capacity < 32 || is_capped(evidence) {
            return;
        }
        let valued = self.revalued(|_, value, _| value);
        let aim = Aim { caution: 1.0, curiosity: 2.0 };
        let order = self.orders(&valued, aim, 1, self.posterior.effort.pack_steps, rng).remove(0);
        let usual = self.worlds.quiet_shares(&order).iter().filter(|&&quiet| quiet > 0.5).count() as f64;
        let rungs = self.capacity / 10;
        for rung in 0..rungs {
            let size = (usual * 0.6 * 0.12f64.powf(rung as f64 / rungs as f64)).ceil() as usize;
            let mut items: Vec<_> = (0..evidence.rules().items as u32).collect();
            items.shuffle(rng);
            let order = Order::new(self.posterior, items.into_iter().take(size));
            let pool = order.prefix(order.items.len());
            if self.room() > 0 && self.is_new(&pool) {
                self.add(pool, rng);
            }
        }
    }

    /// Adds wells while their answers differ among the worlds in ways that the wells so far do not.
    fn inform(&mut self, rng: &mut Random) {
        let goal = self.goal();
        let doubt = |set: &Candidate| set.copies * set.chance() * (1.0 - set.chance());
        let doubts: f64 = self.sets.iter().map(|(set, _)| doubt(set)).sum::<f64>() + 1e-300;
        let values: f64 = self.sets.iter().map(|(_, value)| value).sum::<f64>() + 1e-300;
        let mut misses = 0;
        while self.room() > 0 && misses < 2 {
            // Without a whim, items that shared their wells so far would tie, and go on sharing them.
            let whims: Vec<f64> =
                (0..self.posterior.evidence.rules().items).map(|_| rng.random::<f64>().exp()).collect();
            let valued = self.revalued(|set, value, needs| {
                let whim = set.members.iter().map(|&item| whims[item as usize]).sum::<f64>() / set.members.len() as f64;
                if value == 0.0 {
                    0.0
                } else {
                    whim * (needs.freshness() + 0.002) * (value + 0.5 * values * (doubt(set) / doubts))
                }
            });
            let aim = Aim { caution: 1.0, curiosity: 1.0 };
            let orders = self.orders(&valued, aim, TRIES, self.posterior.effort.pack_steps / 4, rng);
            let best = orders
                .par_iter()
                .flat_map_iter(|order| {
                    self.worlds.cuts(order, goal).into_iter().map(move |(length, reactions)| (order, length, reactions))
                })
                .map(|(order, length, reactions)| (self.novelty.of(&reactions), order.prefix(length)))
                .filter(|(_, pool)| self.is_new(pool))
                .collect::<Vec<_>>()
                .into_iter()
                .max_by(|a, b| a.0.total_cmp(&b.0));
            match best {
                Some((novelty, pool)) if novelty >= LEAST_NOVELTY => self.add(pool, rng),
                _ => misses += 1,
            }
        }
    }

    /// Fills the round with wells that share few sets of `size` items, and that more likely answer no than yes.
    fn spread(&mut self, size: usize, rng: &mut Random) {
        let (mut wells, mut misses): (Family, _) = (self.wells.iter().cloned().collect(), 0);
        while self.room() > 0 && misses < 2 {
            let order = spread::order(self.posterior, size, &self.sets, &wells, rng);
            let pool =
                order.prefix(self.worlds.quiet_shares(&order).iter().rposition(|&quiet| quiet > 0.5).unwrap_or(0));
            if pool.len() >= size && self.is_new(&pool) {
                wells.push(pool.clone());
                self.add(pool, rng);
            } else {
                misses += 1;
            }
        }
    }

    /// How far down the list of suspects to test for the chance of finishing in this round, and the followed worlds
    /// in which the round would then have tested every edge.
    fn finish(&self, suspects: &[Suspect]) -> (usize, Followed) {
        let needed = self.worlds.suspects_needed(self.posterior, suspects);
        let costs = suspects.iter().scan(0, |wells, suspect| {
            *wells += self.lacking(&suspect.set, suspect.tests);
            Some(*wells)
        });
        let costs = [0].into_iter().chain(costs).take_while(|&wells| wells <= self.room() * 3 / 4);
        let gain = |&(tested, wells): &(usize, usize)| {
            let finishing = needed.iter().filter(|&&count| count <= tested).count();
            self.capacity as f64 * finishing as f64 / needed.len() as f64 - wells as f64
        };
        let tested = costs.enumerate().min_by(|a, b| gain(b).total_cmp(&gain(a))).map_or(0, |(tested, _)| tested);
        (tested, followed(|world| needed[world] <= tested))
    }

    /// Adds wells that should answer no, until the proof would be complete in the `finishing` worlds.
    fn cover(&mut self, finishing: Followed, rng: &mut Random) {
        // A round that can hardly be the last still does the bulk of the covering, for the next one's sake.
        let hopeful = share(finishing) >= LEAST_HOPE;
        let (counted, least) = if hopeful { (finishing, 1) } else { (Followed::MAX, FOLLOWED as u32 / 2) };
        let mut misses = 0;
        while self.room() > 0 && misses < 2 {
            let mut unfinished = 0;
            let valued = self.revalued(|_, value, needs| {
                let total = needs.total(counted);
                unfinished |= if total >= least { needs.open & counted } else { 0 };
                if total >= least { value * f64::from(total) } else { 0.0 }
            });
            let stake = share(unfinished) * self.capacity as f64;
            if stake < WELLS_TO_FINISH.min(self.capacity as f64 / 4.0) {
                break;
            }
            let aim = Aim { caution: 2.0, curiosity: 0.0 };
            let cleared = |order: &Order| {
                let quiet = self.worlds.quiet_shares(order);
                let mut gains = vec![0.0; quiet.len() + 1];
                valued.iter().for_each(|(set, value)| gains[order.entry(&set.members).min(quiet.len())] += value);
                let mut total = 0.0;
                let scores = quiet.iter().zip(gains).map(|(quiet, gain)| {
                    total += gain;
                    total * quiet.powf(aim.caution)
                });
                let (length, score) = scores.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
                Some((score, order.prefix(length)))
            };
            // What only a few worlds lack is worth covering only if that takes fewer wells than are at stake.
            let is_bulk = !hopeful || 2.0 * share(unfinished) > share(finishing);
            let pays = |pool: &ItemSet| {
                let reactions = self.worlds.reactions(pool);
                let quiet = counted & followed(|world| !reactions[world]);
                let (mut met, mut lacking) = (0, 0);
                for ((set, _), needs) in valued.iter().zip(&self.needs).filter(|((_, value), _)| *value > 0.0) {
                    met += if pool.contains_all(&set.members) { (needs.open & quiet).count_ones() } else { 0 };
                    lacking += needs.total(counted);
                }
                met > 0 && (is_bulk || stake * f64::from(met) >= f64::from(lacking))
            };
            let orders = self.orders(&valued, aim, TRIES, self.posterior.effort.pack_steps, rng);
            let pools = orders.iter().filter_map(cleared).filter(|(_, pool)| self.is_new(pool) && pays(pool));
            match pools.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, pool)) => self.add(pool, rng),
                None => misses += 1,
            }
        }
    }
}

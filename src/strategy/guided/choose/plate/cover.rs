//! Wells for the proof: those that should answer no, and the tests that could make this round the last.

use super::Plate;
use super::clearance::{FOLLOWED, Followed, Needs, followed, share};
use crate::lattice::{Family, ItemSet};
use crate::strategy::guided::belief::Suspect;
use crate::strategy::guided::choose::joint_cover::{self, Limits};
use crate::strategy::guided::choose::order::Order;
use crate::strategy::guided::choose::packing::Aim;
use crate::strategy::guided::choose::{Reason, covering_design};
use crate::strategy::guided::effort::is_capped;
use crate::strategy::guided::prior::Candidate;
use crate::strategy::guided::tuning::cover::*;
use crate::strategy::guided::tuning::plate::{MISSES, TRIES};
use crate::strategy::guided::{Random, assay};

impl Plate<'_> {
    /// Adds what the proof needs, and the less likely suspects if that may end the session with this round.
    pub(super) fn close(&mut self, suspects: &[Suspect], rng: &mut Random) {
        let (tested, finishing) = self.finish(suspects);
        let planned = self.wells.len();
        self.test(&suspects[..tested], |suspect| suspect.tests);
        let hopes = planned..self.wells.len();
        self.cover(finishing, rng);
        let checks = if assay::is_noisy(self.posterior.evidence) { self.capacity / WELLS_PER_CHECK } else { 0 };
        if self.room() <= checks && !hopes.is_empty() {
            // The proof does not fit, so the round cannot be the last, and those tests would save none.
            self.wells.drain(hopes.clone());
            self.reasons.drain(hopes);
            return self.cover(0, rng);
        }
        let stake = self.capacity as f64 * share(finishing);
        self.test(&suspects[..tested], |suspect| suspect.insured_tests(stake));
    }

    /// Fills the round with wells that share few sets of `size` items, and that more likely answer no than yes.
    pub(super) fn spread(&mut self, size: usize, rng: &mut Random) {
        let (mut wells, mut misses): (Family, _) = (self.wells.iter().cloned().collect(), 0);
        while self.room() > 0 && misses < MISSES {
            let pool = covering_design::order(self.posterior, size, &self.sets, &wells, rng).likely_quiet(&self.worlds);
            if pool.len() >= size && self.is_new(&pool) {
                wells.push(pool.clone());
                self.choose(Reason::Spread, pool);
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

    /// Where the cap limits the wells and the risk of a yes does not, adds what most of the `counted` worlds need.
    fn cover_jointly(&mut self, counted: Followed, rng: &mut Random) {
        let (posterior, evidence) = (self.posterior, self.posterior.evidence);
        let mut quiet = || Order::random(posterior, [], rng).quiet_shares(&self.worlds).pop();
        let (items, cap, cancel) = (evidence.rules().items, posterior.cap, posterior.cancel);
        let is_affordable = posterior.lists_all() && (1..=MOST_SCANNED).contains(&(self.room() * cap * items));
        if !is_capped(evidence) || !is_affordable || quiet() < Some(QUIET_AT_CAP) {
            return;
        }
        let likely = self.sets.iter().filter(|(set, _)| set.chance() >= AVOIDED).map(|(set, _)| set.members[..].into());
        let avoided: Family = likely.chain(posterior.reacting.sets().iter().cloned()).collect();
        let demands =
            self.sets.iter().zip(&self.needs).map(|((set, _), needs)| (&set.members[..], needs.usual(counted)));
        let demands: Vec<_> = demands.filter(|&(set, nos)| nos > 0 && !avoided.has_subset_of(&set.into())).collect();
        let allows =
            |item, pool: &ItemSet| !evidence.barriers().completed_by(item, pool) && !avoided.completed_by(item, pool);
        for pool in
            joint_cover::pools(&demands, &Limits { items, cap, pools: self.room(), allows: &allows, cancel }, rng)
        {
            if self.is_new(&pool) {
                self.choose(Reason::Cover, pool);
            }
        }
    }

    /// Adds wells that should answer no, until the proof would be complete in the `finishing` worlds.
    fn cover(&mut self, finishing: Followed, rng: &mut Random) {
        // A round that can hardly be the last still does the bulk of the covering, for the next one's sake.
        // So does one that has no other well, which would finish only where nothing reacts.
        let hopeful = share(finishing) >= LEAST_HOPE && (!self.wells.is_empty() || share(finishing) > 0.5);
        let (counted, least) = if hopeful { (finishing, 1) } else { (Followed::MAX, FOLLOWED as u32 / 2) };
        self.cover_jointly(counted, rng);
        let mut misses = 0;
        while self.room() > 0 && misses < MISSES {
            let mut unfinished = 0;
            let revalued = |(&(set, value), needs): (&(_, f64), &Needs)| {
                let total = needs.total(counted);
                unfinished |= if total >= least { needs.open & counted } else { 0 };
                (set, if total >= least { value * f64::from(total) } else { 0.0 })
            };
            let valued: Vec<(&Candidate, f64)> = self.sets.iter().zip(&self.needs).map(revalued).collect();
            let stake = share(unfinished) * self.capacity as f64;
            if stake < WELLS_TO_FINISH.min(self.capacity as f64 / 4.0) {
                break;
            }
            let aim = Aim { caution: CAUTION, curiosity: 0.0 };
            let cleared = |order: &Order| {
                let quiet = order.quiet_shares(&self.worlds);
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
            let heeded = valued.iter().copied().filter(|(set, _)| self.heeds(set));
            let orders = self.orders(heeded, aim, TRIES, self.posterior.effort.pack_steps, rng);
            let pools = orders.iter().filter_map(cleared).filter(|(_, pool)| self.is_new(pool) && pays(pool));
            match pools.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, pool)) => self.choose(Reason::Cover, pool),
                None => misses += 1,
            }
        }
    }
}

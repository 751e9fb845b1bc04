//! Wells whose answers tell different things.

use rand::RngExt;
use rayon::prelude::*;

use super::Plate;
use crate::lattice::ItemSet;
use crate::strategy::guided::choose::Reason;
use crate::strategy::guided::choose::order::Order;
use crate::strategy::guided::choose::packing::Aim;
use crate::strategy::guided::prior::Candidate;
use crate::strategy::guided::tuning::inform::*;
use crate::strategy::guided::tuning::plate::{MISSES, TRIES};
use crate::strategy::guided::{Random, entropy};

impl Plate<'_> {
    /// Whether the doubt about the open sets is far more than this round could remove.
    pub(super) fn is_early(&self) -> bool {
        let sought = self.sets.iter().filter(|(_, value)| *value > 0.0);
        sought.map(|(set, _)| set.copies * entropy(set.chance())).sum::<f64>() > EARLY_BITS * self.capacity as f64
    }

    /// Adds wells while their answers differ among the worlds in ways that the wells so far do not.
    pub(super) fn inform(&mut self, least_novelty: f64, rng: &mut Random) {
        let goal = self.goal();
        // A well that aims lower has less variance to offer.
        let least_novelty = least_novelty * 4.0 * goal * (1.0 - goal);
        let doubt = |set: &Candidate| set.copies * set.chance() * (1.0 - set.chance());
        let doubts: f64 = self.sets.iter().map(|(set, _)| doubt(set)).sum::<f64>() + 1e-300;
        let values: f64 = self.sets.iter().map(|(_, value)| value).sum::<f64>() + 1e-300;
        let worth = |set, value| if value == 0.0 { 0.0 } else { value + DOUBT_WORTH * values * (doubt(set) / doubts) };
        let heeded = self.sets.iter().enumerate().filter(|(_, (set, _))| self.heeds(set));
        let heeded: Vec<_> = heeded.map(|(at, &(set, value))| (at, set, worth(set, value))).collect();
        let items = heeded.iter().flat_map(|(_, set, _)| set.members.last()).max().map_or(0, |last| last + 1);
        let mut misses = 0;
        while self.room() > 0 && misses < MISSES {
            // Without a whim, items that shared their wells so far would tie, and go on sharing them.
            let whims: Vec<f64> = (0..items).map(|_| rng.random::<f64>().exp()).collect();
            let valued = heeded.iter().map(|&(at, set, worth)| {
                let whim = set.members.iter().map(|&item| whims[item as usize]).sum::<f64>() / set.members.len() as f64;
                (set, whim * (self.needs[at].freshness() + STALE_WORTH) * worth)
            });
            let aim = Aim { caution: 1.0, curiosity: 1.0 };
            let orders = self.orders(
                valued,
                aim,
                if self.capacity > MOST_WELLS_TRIED || self.is_sample_sparse { 1 } else { TRIES },
                self.posterior.effort.pack_steps / 4,
                rng,
            );
            let cuts: Vec<_> = orders.par_iter().map(|order| self.cut(order, goal)).collect();
            let best = cuts.into_iter().filter(|(_, pool)| self.is_new(pool)).max_by(|a, b| a.0.total_cmp(&b.0));
            match best {
                Some((novelty, pool)) if novelty >= least_novelty => self.choose(Reason::Inform, pool),
                _ => misses += 1,
            }
        }
    }

    /// The chance of a yes to aim at: lower if the last wells reacted more often than was meant, and higher if less.
    pub(super) fn goal(&self) -> f64 {
        let pooled = self
            .posterior
            .fair_answers()
            .rev()
            .take(self.capacity.max(RECENT))
            .filter(|answer| answer.pool.len() > self.posterior.depth);
        let (no, all) = pooled
            .fold((EVEN_ANSWERS / 2.0, EVEN_ANSWERS), |(no, all), answer| (no + f64::from(!answer.yes), all + 1.0));
        // Pools that are too large tell less than pools that are too small, so with nothing to go by, aim low.
        // In a real lab a quiet plate may mean maskers or dilution, which larger wells would only meet more often.
        let least = if self.posterior.evidence.rules().is_ideal() { LEAST_EXCESS } else { 1.0 };
        let met = (-(no / all).log2()).clamp(least, MOST_EXCESS);
        let excess = if self.posterior.fair_answers().next().is_none() { self.first_excess } else { met };
        (1.0 - 0.5f64.powf(1.0 / excess)) * (1.0 - LEAN * (self.capacity as f64 / FULL_PLATE).min(1.0))
    }

    /// The prefix that reacts in the share of the worlds nearest to `goal`, after its novelty.
    pub(super) fn cut(&self, order: &Order, goal: f64) -> (f64, ItemSet) {
        let firsts = order.first_reactions(&self.worlds);
        let rank = (goal * firsts.len() as f64) as usize;
        let over = *firsts.clone().select_nth_unstable(rank).1;
        let distance = |length: &usize| firsts.iter().filter(|&first| first <= length).count().abs_diff(rank);
        let lengths = [over, over.saturating_sub(1)].map(|length| length.min(order.items.len()));
        let length = std::cmp::min_by_key(lengths[0], lengths[1], distance);
        (self.novelty.of(&firsts.iter().map(|&first| first <= length).collect::<Vec<_>>()), order.prefix(length))
    }
}

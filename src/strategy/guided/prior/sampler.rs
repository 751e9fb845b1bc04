//! Importance sampling of open sets, for when they are too many to list.

use rand::RngExt;
use smallvec::SmallVec;

use crate::evidence::Evidence;
use crate::lattice::{Item, ItemSet};
use crate::strategy::guided::tuning::sampler::*;
use crate::strategy::guided::{Members, Random, assay};

/// Draws open sets inside one pool.
///
/// A draw follows one random path of the search for open sets: reach outside the tightest no-pool that still holds
/// the items so far, and repeat. Blind draws would almost never be open.
pub struct Region<'a> {
    evidence: &'a Evidence,
    allowed: ItemSet,
    /// The no-pools that meet the region, those that leave the fewest ways out first.
    tightest: Vec<&'a ItemSet>,
    /// What lying in a no-pool does to a set's odds: 0 for exact answers.
    survival: f64,
}

impl<'a> Region<'a> {
    pub(super) fn new(evidence: &'a Evidence, pool: &ItemSet) -> Self {
        let mut allowed = pool.clone();
        for barrier in evidence.barriers().sets().filter(|barrier| barrier.len() == 1) {
            allowed.remove(barrier[0]);
        }
        let newest = evidence.no_pools().sets().iter().rev().take(MOST_GUIDES);
        let mut pools: Vec<_> = newest.map(|no| (no.common(&allowed), no)).collect();
        pools.retain(|&(common, _)| common > 0);
        pools.sort_by_key(|&(common, _)| std::cmp::Reverse(common));
        let survival = assay::survival_of_one_no(evidence);
        Self { evidence, allowed, tightest: pools.into_iter().map(|(_, no)| no).collect(), survival }
    }

    /// Distinct open sets of `size` items, each with the number of sets that it stands for.
    pub fn sample(&self, size: usize, draws: usize, rng: &mut Random) -> Vec<(Members, f64)> {
        let mut drawn: Vec<_> = (0..draws).filter_map(|_| self.draw(size, rng)).collect();
        drawn.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        drawn.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0.0 };
            same
        });
        drawn.retain(|(members, _)| self.is_open(members));
        drawn.iter_mut().for_each(|(_, copies)| *copies /= draws as f64);
        drawn
    }

    /// A rough chance for each item to be in an open set: it is higher outside a tight no-pool.
    pub fn pressure(&self) -> impl Iterator<Item = (Item, f64)> {
        let size = self.allowed.len();
        let shares: Vec<_> = self
            .tightest
            .iter()
            .take(PRESSING_POOLS)
            .map(|no| (no, 1.0 / (size - no.common(&self.allowed)).max(1) as f64))
            .collect();
        self.allowed.iter().map(move |item| {
            (item, shares.iter().filter(|(no, _)| !no.contains(item)).fold(0.0, |most, (_, share)| share.max(most)))
        })
    }

    /// One set, and the inverse of the chance of drawing it.
    fn draw(&self, size: usize, rng: &mut Random) -> Option<(Members, f64)> {
        let mut allowed = self.allowed.clone();
        let mut chosen = Members::new();
        let mut choices: SmallVec<ItemSet, 4> = SmallVec::new();
        let mut copies = 1.0;
        let mut pools = self.tightest.iter();
        while chosen.len() < size {
            let room = size - chosen.len();
            let mut escaped = None;
            // Only noise needs the count, which is kept up since it takes a pass over all items.
            let mut left = if self.survival > 0.0 { allowed.len() } else { 0 };
            let mut escapes = |pool: &ItemSet, allowed: &mut ItemSet| {
                let inside = if left > 0 { allowed.common(pool) } else { 0 };
                let stays = left > 0 && self.stays(inside as f64 / left as f64, room, &mut copies, rng);
                if stays {
                    allowed.intersect_with(pool);
                }
                left = if stays { inside } else { left - inside };
                !stays
            };
            if room == 1 {
                for member in &self.evidence.no_pools().supersets(chosen.iter().copied()) {
                    let pool = self.evidence.no_pools().get(member);
                    if escapes(pool, &mut allowed) {
                        allowed.subtract(pool);
                    }
                    if allowed.is_empty() {
                        return None;
                    }
                }
            } else {
                escaped = pools.find(|pool| pool.contains_all(&chosen) && escapes(pool, &mut allowed));
            }
            let ways = escaped.map_or_else(|| allowed.clone(), |pool| allowed.difference(pool));
            let count = ways.len();
            let item = ways.nth(rng.random_range(0..count.max(1)))?;
            copies *= count as f64;
            chosen.push(item);
            allowed.remove(item);
            self.evidence.rules().sides.of(item).into_iter().for_each(|side| allowed.subtract(side));
            choices.push(ways);
        }
        // Several paths lead to one set: any of its items among the ways of a step could have been taken there.
        for (step, ways) in choices.iter().enumerate() {
            copies /= chosen[step..].iter().filter(|&&item| ways.contains(item)).count() as f64;
        }
        chosen.sort_unstable();
        Some((chosen, copies))
    }

    /// Under noise, lets the rest of the set lie inside a pool with this `share` of the items, about as often as the odds say.
    fn stays(&self, share: f64, room: usize, copies: &mut f64, rng: &mut Random) -> bool {
        let inside = share.powi(room as i32);
        let chance = inside * self.survival / (inside * self.survival + (1.0 - inside));
        let stays = rng.random::<f64>() < chance;
        *copies /= if stays { chance } else { 1.0 - chance };
        stays
    }

    fn is_open(&self, members: &[Item]) -> bool {
        let barriers = self.evidence.barriers();
        if self.survival > 0.0 {
            return self.evidence.is_open(&members.into());
        }
        members.iter().all(|&item| barriers.column(item).is_empty()) || {
            let set = members.into();
            !members.iter().any(|&item| barriers.completed_by(item, &set))
        }
    }
}

//! Pools under a cap that are fitted to each other.
//!
//! Chosen one by one, the last pools of a cover hold few sets that still need them, and the first ones hold many that
//! later pools cover again. Swapping items in and out frees whole pools.

use rand::RngExt;

use crate::lattice::search::Cancel;
use crate::lattice::{Item, ItemSet};
use crate::strategy::guided::Random;
use crate::strategy::guided::tuning::joint_cover::*;

/// A set, and the number of pools that should hold it.
pub type Demand<'a> = (&'a [Item], usize);

pub struct Limits<'a> {
    pub items: usize,
    pub cap: usize,
    pub pools: usize,
    /// Whether a pool may hold an item that was just added to it.
    pub allows: &'a dyn Fn(Item, &ItemSet) -> bool,
    pub cancel: &'a Cancel,
}

/// Few pools that meet the `demands`, or as much of them as the limits allow.
pub fn pools(demands: &[Demand<'_>], limits: &Limits<'_>, rng: &mut Random) -> Vec<ItemSet> {
    let mut cover = Cover::new(demands, limits);
    while cover.pools.len() < limits.pools
        && let Some(set) = cover.any_unmet(rng)
    {
        cover.add_pool(set, rng);
    }
    let (end, mut met) = (cover.steps + STEPS_PER_POOL * cover.pools.len().min(MOST_POOLS), None);
    while !cover.pools.is_empty() && cover.steps < end && !limits.cancel.is_raised() {
        if let Some(set) = cover.any_unmet(rng) {
            cover.swap_in(set, rng);
        } else {
            met = Some(cover.items());
            cover.drop_pool();
        }
    }
    met.filter(|_| !cover.unmet.is_empty()).unwrap_or_else(|| cover.items())
}

#[derive(Default)]
struct Pool {
    items: ItemSet,
    sets: Vec<u32>,
}

struct Cover<'a> {
    demands: &'a [Demand<'a>],
    limits: &'a Limits<'a>,
    /// For each item, the sets that hold it.
    sets_with: Vec<Vec<u32>>,
    /// For each set, the pools that hold it beyond its demand.
    surplus: Vec<isize>,
    unmet: ItemSet,
    pools: Vec<Pool>,
    /// Room to count what each item of a pool is needed for. All zero between uses.
    worth: Vec<isize>,
    steps: usize,
}

impl<'a> Cover<'a> {
    fn new(demands: &'a [Demand<'a>], limits: &'a Limits<'a>) -> Self {
        let mut sets_with = vec![Vec::new(); limits.items];
        for (set, (members, _)) in (0..).zip(demands) {
            members.iter().for_each(|&item| sets_with[item as usize].push(set));
        }
        let surplus = demands.iter().map(|&(_, pools)| -(pools as isize)).collect();
        let (unmet, worth) = (ItemSet::full(demands.len()), vec![0; limits.items]);
        Self { demands, limits, sets_with, surplus, unmet, pools: Vec::new(), worth, steps: 0 }
    }

    fn items(&self) -> Vec<ItemSet> {
        self.pools.iter().map(|pool| pool.items.clone()).collect()
    }

    fn members(&self, set: u32) -> &'a [Item] {
        self.demands[set as usize].0
    }

    fn any_unmet(&self, rng: &mut Random) -> Option<u32> {
        self.unmet.nth(rng.random_range(0..self.unmet.len().max(1)))
    }

    /// The item of `set` that a pool lacks, if it lacks just one.
    fn only_lack(&self, at: usize, set: u32) -> Option<Item> {
        let mut lacking = self.members(set).iter().filter(|&&item| !self.pools[at].items.contains(item));
        lacking.next().copied().filter(|_| lacking.next().is_none())
    }

    /// Starts from `set`, and goes on with the items that complete the most unmet sets.
    fn add_pool(&mut self, set: u32, rng: &mut Random) {
        let at = self.pools.len();
        self.pools.push(Pool::default());
        let mut gains: Vec<f64> = (0..self.limits.items).map(|_| rng.random()).collect();
        self.members(set).iter().for_each(|&item| gains[item as usize] = f64::INFINITY);
        let mut rest: Vec<Item> = (0..self.limits.items as Item).collect();
        while self.pools[at].items.len() < self.limits.cap
            && let Some(best) =
                (0..rest.len()).max_by(|&a, &b| gains[rest[a] as usize].total_cmp(&gains[rest[b] as usize]))
        {
            let item = rest.swap_remove(best);
            if (self.limits.allows)(item, &self.pools[at].items.with(item)) {
                self.put(at, item);
                let unmet = self.sets_with[item as usize].iter().filter(|&&set| self.unmet.contains(set));
                unmet.filter_map(|&set| self.only_lack(at, set)).for_each(|next| gains[next as usize] += 1.0);
            }
        }
    }

    /// Drops the pool that the fewest sets need.
    fn drop_pool(&mut self) {
        let need = |&at: &usize| self.pools[at].sets.iter().filter(|&&set| self.surplus[set as usize] <= 0).count();
        if let Some(at) = (0..self.pools.len()).min_by_key(need) {
            self.pools.swap_remove(at).sets.into_iter().for_each(|set| self.count(set, -1));
        }
    }

    /// Brings `set` into the pool where one swap does that best, unless more sets lose by it.
    fn swap_in(&mut self, set: u32, rng: &mut Random) {
        self.steps += self.pools.len() + self.demands.len() / 64;
        let swaps: Vec<_> = (0..self.pools.len()).filter_map(|at| self.best_swap(at, set, rng)).collect();
        if let Some((gain, at, item, out)) = swaps.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))
            && gain.floor() >= HEAT * rng.random::<f64>().ln()
        {
            self.take(at, out);
            self.put(at, item);
        }
    }

    /// The gain, with a random fraction to break ties, the pool, the item that comes and the one that goes.
    fn best_swap(&mut self, at: usize, wanted: u32, rng: &mut Random) -> Option<(f64, usize, Item, Item)> {
        let item = self.only_lack(at, wanted)?;
        let (mut worth, pool, mut gain) = (std::mem::take(&mut self.worth), &self.pools[at], 0);
        let is_gained = |&&set: &&u32| self.unmet.contains(set) && self.only_lack(at, set).is_some();
        let gained = self.sets_with[item as usize].iter().filter(is_gained).inspect(|_| gain += 1);
        for &set in pool.sets.iter().filter(|&&set| self.surplus[set as usize] <= 0).chain(gained) {
            self.members(set).iter().for_each(|&member| worth[member as usize] += 1);
        }
        worth[item as usize] = 0;
        let gains = pool.items.iter().map(|out| (gain - std::mem::take(&mut worth[out as usize]), out));
        let gains = gains.filter(|(_, out)| !self.members(wanted).contains(out));
        let best = gains.map(|(gain, out)| (gain as f64 + rng.random::<f64>(), out)).max_by(|a, b| a.0.total_cmp(&b.0));
        let best = best.filter(|&(_, out)| (self.limits.allows)(item, &pool.items.without(out).with(item)));
        self.steps += pool.sets.len() + self.sets_with[item as usize].len();
        self.worth = worth;
        best.map(|(gain, out)| (gain, at, item, out))
    }

    fn put(&mut self, at: usize, item: Item) {
        let sets = self.sets_with[item as usize].iter().copied().filter(|&set| self.only_lack(at, set).is_some());
        let sets: Vec<u32> = sets.collect();
        sets.iter().for_each(|&set| self.count(set, 1));
        self.pools[at].items.insert(item);
        self.pools[at].sets.extend(sets);
    }

    fn take(&mut self, at: usize, item: Item) {
        let (demands, pool) = (self.demands, &mut self.pools[at]);
        pool.items.remove(item);
        let sets: Vec<u32> = pool.sets.extract_if(.., |set| demands[*set as usize].0.contains(&item)).collect();
        sets.into_iter().for_each(|set| self.count(set, -1));
    }

    fn count(&mut self, set: u32, change: isize) {
        self.surplus[set as usize] += change;
        if self.surplus[set as usize] < 0 {
            self.unmet.insert(set);
        } else {
            self.unmet.remove(set);
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::SeedableRng;

    use super::*;

    /// For all the sets of `size` items but those that hold both 0 and 1, if that is `banned`.
    fn cover(items: Item, size: usize, times: usize, cap: usize, most: usize, banned: bool) -> Vec<ItemSet> {
        let allows = |_, pool: &ItemSet| !banned || !pool.contains_all(&[0, 1]);
        let sets = (0..items).combinations(size).filter(|set| allows(0, &set[..].into())).collect_vec();
        let demands = sets.iter().map(|set| (&set[..], times)).collect_vec();
        let limits = Limits { items: items as usize, cap, pools: most, allows: &allows, cancel: &Cancel::default() };
        let pools = pools(&demands, &limits, &mut Random::seed_from_u64(0));
        assert!(pools.len() <= most && pools.iter().all(|pool| pool.len() <= cap && allows(0, pool)));
        let holding = |set: &Vec<Item>| pools.iter().filter(|pool| pool.contains_all(set)).count();
        assert!(pools.len() == most || sets.iter().all(|set| holding(set) >= times));
        pools
    }

    #[test]
    fn it_reaches_the_known_steiner_systems() {
        assert_eq!(cover(13, 2, 1, 4, 99, false).len(), 13);
        assert_eq!(cover(8, 3, 1, 4, 99, false).len(), 14);
        assert_eq!(cover(10, 2, 2, 3, 99, false).len(), 30);
    }

    #[test]
    fn it_keeps_to_bans_and_to_the_room() {
        assert!(cover(12, 2, 2, 5, 99, true).len() < 20);
        assert_eq!(cover(12, 2, 2, 5, 4, true).len(), 4);
    }
}

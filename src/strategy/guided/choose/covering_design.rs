//! Greedy covering under a cap, while the open sets are too many to list.
//!
//! A sample of them says next to nothing about a small pool. But the sets that an item would add can be counted
//! from the earlier pools alone.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};

use super::order::Order;
use crate::lattice::{Family, Item, ItemSet, choose};
use crate::strategy::guided::Random;
use crate::strategy::guided::belief::Posterior;
use crate::strategy::guided::effort::is_capped;
use crate::strategy::guided::prior::Candidate;
use crate::strategy::guided::tuning::covering_design::*;

/// The size of the sets to spread pools over, if that is the way to cover them.
pub fn size(posterior: &Posterior<'_>) -> Option<usize> {
    let size = *posterior.unlisted().first()?;
    (is_capped(posterior.evidence) && (2..=posterior.depth).contains(&size)).then_some(size)
}

/// Starts from one of the `valued` sets, and adds the items that make most sets of `size` items that are in no
/// earlier pool and none of `wells`.
pub fn order(
    posterior: &Posterior<'_>,
    size: usize,
    valued: &[(&Candidate, f64)],
    wells: &Family,
    rng: &mut Random,
) -> Order {
    let (evidence, rules) = (posterior.evidence, posterior.evidence.rules());
    let is_due =
        |(set, value): &&(&Candidate, f64)| *value > 0.0 && wells.supersets(set.members.iter().copied()).is_empty();
    let tried: Vec<_> = valued.sample(rng, MOST_STEMS).filter(is_due).collect();
    let core = tried.choose_weighted(rng, |(_, value)| *value).map_or(&[][..], |(set, _)| &set.members[..]);
    let mut rest: Vec<Item> = (0..rules.items as Item).filter(|item| !core.contains(item)).collect();
    rest.shuffle(rng);
    let (mut core, mut held) = (core.iter().copied(), ItemSet::new());
    let (mut pool, mut repeats, mut steps) = (Vec::new(), vec![0u32; rules.items], 0);
    let stems = (MOST_STEPS / (rules.cap * rules.items)).clamp(1, MOST_STEMS);
    while pool.len() < rules.cap && steps < MOST_STEPS {
        let freshest = || (0..rest.len()).min_by_key(|&at| repeats[rest[at] as usize]).map(|at| rest.swap_remove(at));
        let Some(item) = core.next().or_else(freshest) else { break };
        steps += rules.items;
        if evidence.barriers().completed_by(item, &held.with(item)) {
            continue;
        }
        held.insert(item);
        for stem in stems_with(item, &pool, size - 1, stems, rng) {
            if !rules.sides.is_empty() && !rules.sides.seeks(&stem[..].into()) {
                continue;
            }
            let mut met = ItemSet::new();
            for pools in [evidence.no_pools(), &posterior.pools, wells] {
                pools.supersets(stem.iter().copied()).iter().for_each(|member| met.union_with(pools.get(member)));
            }
            // A set with two items of a side is not sought, and so is no gain either.
            stem.iter().filter_map(|&item| rules.sides.of(item)).for_each(|side| met.union_with(side));
            met.iter().for_each(|other| repeats[other as usize] += 1);
        }
        pool.push(item);
    }
    rest.sort_by_key(|&item| repeats[item as usize]);
    Order::new(posterior, pool.into_iter().chain(rest))
}

/// The sets of `size` items that hold `item` and else lie in `pool`, or a sample of `most` of them.
fn stems_with(item: Item, pool: &[Item], size: usize, most: usize, rng: &mut Random) -> Vec<Vec<Item>> {
    let Some(others) = size.checked_sub(1) else { return Vec::new() };
    let mut stems: Vec<Vec<Item>> = if choose(pool.len(), others) <= most as f64 {
        pool.iter().copied().combinations(others).collect()
    } else {
        (0..most).map(|_| pool.sample(rng, others).copied().collect()).collect()
    };
    stems.iter_mut().for_each(|stem| stem.push(item));
    stems
}

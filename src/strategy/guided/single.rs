//! Chooses one query: test a suspect, halve a yes-pool, or cover open sets.

use rand::RngExt;

use super::draw::Region;
use super::order::Order;
use super::pack::Aim;
use super::posterior::Posterior;
use super::{Random, entropy};
use crate::lattice::{Item, ItemSet};

pub fn plan(posterior: &Posterior<'_>, rng: &mut Random) -> Option<ItemSet> {
    // An edge needs a test of its own anyway, so only a no is paid for. That beats one bit a query from about here.
    let worth_testing = 0.27f64;
    let suspect = posterior.suspects(worth_testing).into_iter().find(|(set, _)| posterior.tests_needed(set) > 0);
    suspect.map(|(set, _)| set).or_else(|| halve(posterior, rng)).or_else(|| cover(posterior, rng))
}

/// A part of a yes-pool that is as likely to react as not, padded with items that are cheap to clear.
fn halve(posterior: &Posterior<'_>, rng: &mut Random) -> Option<ItemSet> {
    let pools = posterior.pools.sets().iter().zip(&posterior.small_edges);
    let promising = pools.filter(|&(_, &edges)| edges >= 0.5f64).take(4);
    let (core, chance) =
        promising.map(|(pool, _)| best_part(posterior, pool, rng)).find(|&(_, chance)| entropy(chance) > 0.6)?;
    let pad = 0.0f64;
    if pad == 0.0 {
        return Some(core);
    }
    let drawn = posterior.draw_outside(&ItemSet::full(posterior.evidence.rules().items), rng);
    let aim = Aim { caution: 8.0f64, curiosity: 0.0 };
    let steps = posterior.effort.pack_steps / 4;
    let order = Order::packed(posterior, &posterior.valued(&drawn), &core, aim, steps, rng);
    let chances = order.no_chances(posterior, rng);
    let least = (chance - pad).max(chance.min(0.5 - pad));
    Some(order.prefix(chances.iter().rposition(|&chance| chance >= least).unwrap_or(0).max(core.len())))
}

/// The prefix, over a few orders of `pool` with the likely items first, whose chance of a no is nearest one half.
fn best_part(posterior: &Posterior<'_>, pool: &ItemSet, rng: &mut Random) -> (ItemSet, f64) {
    let (mut scores, orders): (Vec<(Item, f64)>, _) =
        if pool.len() > posterior.effort.draws / 2 && !posterior.lists_all() {
            // The samples have seen few of so many items, and an order made from them would fit only them.
            (Region::new(posterior.evidence, pool).pressure().collect(), 1)
        } else {
            let mut marginals = vec![0.0; posterior.evidence.rules().items];
            for set in posterior.inside.iter().filter(|set| pool.contains_all(&set.members)) {
                set.members.iter().for_each(|&item| marginals[item as usize] += set.copies * set.chance());
            }
            let is_sample = !posterior.lists_all();
            let scores = pool.iter().map(|item| (item, marginals[item as usize]));
            (scores.filter(|&(_, marginal)| is_sample || marginal > 0.0).collect(), 6)
        };
    let goal = 0.5 + 0.02f64;
    let mut best = (ItemSet::new(), 1.0f64);
    for _ in 0..orders {
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let order = Order::new(posterior, scores.iter().map(|&(item, _)| item));
        let chances = order.quiet_shares(&posterior.inside, &posterior.worlds);
        let length = nearest(&chances, goal);
        if (chances[length] - goal).abs() < (best.1 - goal).abs() {
            best = (order.prefix(length), chances[length]);
        }
        if (best.1 - goal).abs() < 0.04 {
            break;
        }
        scores.iter_mut().for_each(|(_, score)| *score *= 0.5 + rng.random::<f64>());
    }
    best
}

/// The pool that clears most, cut so that it is no likelier to react than not.
fn cover(posterior: &Posterior<'_>, rng: &mut Random) -> Option<ItemSet> {
    let drawn = posterior.draw_outside(&ItemSet::full(posterior.evidence.rules().items), rng);
    let aim = Aim { caution: 1.0f64, curiosity: 1.0f64 };
    let order =
        Order::packed(posterior, &posterior.valued(&drawn), &ItemSet::new(), aim, posterior.effort.pack_steps, rng);
    let chances = order.no_chances(posterior, rng);
    Some(order.prefix(nearest(&chances, 0.5f64)))
}

/// The longest prefix whose chance is nearest to `goal`.
fn nearest(chances: &[f64], goal: f64) -> usize {
    let distance = |length: &usize| (chances[*length] - goal).abs();
    (0..chances.len()).rev().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}

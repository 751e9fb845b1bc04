//! Chooses one query: test a suspect, halve a yes-pool, or cover open sets.

use rand::RngExt;

use super::order::Order;
use super::packing::Aim;
use super::{Reason, confirmation, covering_design, trace};
use crate::lattice::{Family, Item, ItemSet};
use crate::strategy::guided::belief::Posterior;
use crate::strategy::guided::effort::is_capped;

use crate::strategy::guided::tuning::single::*;
use crate::strategy::guided::{Random, entropy};

pub fn plan(posterior: &Posterior<'_>, rng: &mut Random) -> Option<ItemSet> {
    let suspect = || posterior.suspects(WORTH_TESTING).into_iter().find(|suspect| suspect.tests > 0);
    let (reason, pool) = confirm(posterior, rng)
        .map(|pool| (Reason::Confirm, pool))
        .or_else(|| Some((Reason::Suspect, suspect()?.set)))
        .or_else(|| Some((Reason::Split, halve(posterior, rng)?)))
        .or_else(|| Some((Reason::Cover, cover(posterior, rng)?)))?;
    trace(reason, &pool);
    Some(pool)
}

fn confirm(posterior: &Posterior<'_>, rng: &mut Random) -> Option<ItemSet> {
    let waiting = Some(confirmation::waiting(posterior)).filter(|sets| confirmation::is_due(posterior, sets.len()))?;
    let drawn = posterior.draw_outside(&ItemSet::full(posterior.evidence.rules().items), rng);
    let pool = confirmation::pool(posterior, &confirmation::stems(posterior, &waiting), &posterior.valued(&drawn), rng);
    pool.filter(|pool| posterior.evidence.implied(pool).is_none())
}

/// A part of a yes-pool that is as likely to react as not.
fn halve(posterior: &Posterior<'_>, rng: &mut Random) -> Option<ItemSet> {
    let pools = posterior.pools.sets().iter().zip(&posterior.small_edges);
    // These have had their own test, and only wait for their subsets to be cleared.
    let settled: Family = posterior.suspects(SETTLED).into_iter().map(|suspect| suspect.set).collect();
    let in_the_way = posterior.pools_in_the_way();
    let is_promising = |&(pool, &edges): &(&ItemSet, &f64)| {
        (edges >= LEAST_EDGES || in_the_way.contains(&pool)) && !settled.has_subset_of(pool)
    };
    let promising = pools.filter(is_promising).take(POOLS_TRIED);
    let mut parts = promising.map(|(pool, _)| (pool, best_part(posterior, pool, rng)));
    let (pool, (core, chance)) = parts.find(|&(_, (_, chance))| entropy(chance) > LEAST_BITS)?;
    let is_safe = posterior.lists_all() || posterior.cap <= MOST_PADDED_ON_SAMPLES;
    Some(if is_capped(posterior.evidence) && is_safe { pad(posterior, pool, &core, chance, rng) } else { core })
}

/// Fills the rest of a capped well from outside the yes-pool, so that its no covers more. `chance` is that of a no.
fn pad(posterior: &Posterior<'_>, pool: &ItemSet, core: &ItemSet, chance: f64, rng: &mut Random) -> ItemSet {
    let rest = pool.difference(core);
    let drawn = posterior.draw_outside(&ItemSet::full(posterior.evidence.rules().items).difference(&rest), rng);
    let mut valued = posterior.valued(&drawn);
    valued.retain(|(set, _)| set.members.iter().all(|&item| !rest.contains(item)));
    let aim = Aim { caution: 1.0 / PADDING_RISK, curiosity: 0.0 };
    let order = Order::packed(posterior, &valued, core, aim, posterior.effort.pack_steps / 4, rng);
    let order = Order::new(posterior, order.items.into_iter().filter(|&item| !rest.contains(item)));
    let chances = order.no_chances(posterior, rng);
    let length = chances.iter().rposition(|&padded| padded >= chance * (1.0 - PADDING_RISK)).unwrap_or(0);
    order.prefix(length.max(core.len()).min(order.items.len()))
}

/// The prefix, over a few orders of `pool` with the likely items first, whose chance of a no is nearest one half.
fn best_part(posterior: &Posterior<'_>, pool: &ItemSet, rng: &mut Random) -> (ItemSet, f64) {
    let (mut scores, orders): (Vec<(Item, f64)>, _) =
        if pool.len() > posterior.effort.draws / 2 && !posterior.lists_all() {
            // The samples have seen few of so many items, and an order made from them would fit only them.
            let mut named = vec![0.0; posterior.evidence.rules().items];
            posterior
                .listed_in(pool)
                .for_each(|set| set.members.iter().for_each(|&item| named[item as usize] += set.chance()));
            let region = posterior.region(pool);
            (region.pressure().map(|(item, pressure)| (item, pressure + named[item as usize])).collect(), 1)
        } else {
            let marginals = posterior.marginals(pool, rng);
            let is_sample = !posterior.lists_all();
            let scores = pool.iter().map(|item| (item, marginals[item as usize]));
            (scores.filter(|&(_, marginal)| is_sample || marginal > 0.0).collect(), ORDERS)
        };
    let mut best = (ItemSet::new(), 1.0f64);
    for _ in 0..orders {
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let order = Order::new(posterior, scores.iter().map(|&(item, _)| item));
        let chances = order.quiet_shares_inside(posterior);
        let length = nearest_half(&chances);
        if (chances[length] - 0.5).abs() < (best.1 - 0.5).abs() {
            best = (order.prefix(length), chances[length]);
        }
        if (best.1 - 0.5).abs() < EVEN_ENOUGH {
            break;
        }
        scores.iter_mut().for_each(|(_, score)| *score *= 0.5 + rng.random::<f64>());
    }
    best
}

/// The pool that clears most, cut so that it is no likelier to react than not.
fn cover(posterior: &Posterior<'_>, rng: &mut Random) -> Option<ItemSet> {
    let drawn = posterior.draw_outside(&ItemSet::full(posterior.evidence.rules().items), rng);
    let (valued, aim) = (posterior.valued(&drawn), Aim { caution: 1.0, curiosity: CURIOSITY });
    let order = match covering_design::size(posterior) {
        Some(size) => covering_design::order(posterior, size, &valued, &Family::new(), rng),
        None => Order::packed(posterior, &valued, &ItemSet::new(), aim, posterior.effort.pack_steps, rng),
    };
    let chances = order.no_chances(posterior, rng);
    Some(order.prefix(nearest_half(&chances)))
}

/// The longest prefix whose chance is nearest to one half.
fn nearest_half(chances: &[f64]) -> usize {
    let distance = |length: &usize| (chances[*length] - 0.5).abs();
    (0..chances.len()).rev().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}

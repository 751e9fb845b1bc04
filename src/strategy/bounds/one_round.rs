//! What it takes to identify the edges in one round, in which each item is in the same share of the wells.

use std::collections::BTreeMap;

use super::{bits, exhaustive};
use crate::evidence::Rules;

/// The chance that such a round names other edges than the true ones.
const RISK: f64 = 0.05;
/// Many edges can be confused in more ways than by one swap, so the wells must also exceed the bits by this factor.
const OVER_COUNTING: f64 = 1.5;

/// The share of the items in a well at which it reacts as often as not, or else what the cap allows.
pub fn share(rules: &Rules, edges: &BTreeMap<usize, usize>) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    while high - low > 1e-9 {
        let middle = (low + high) / 2.0;
        *if quiet(edges, middle) > 0.5 { &mut low } else { &mut high } = middle;
    }
    // With no edge expected, the round is for the first that there is after all.
    let most = 0.5f64.powf(1.0 / edges.keys().last().copied().unwrap_or(1) as f64);
    high.min(most).min(rules.cap as f64 / rules.items as f64)
}

/// The wells with which the likeliest edges are the true ones 19 times in 20.
///
/// An edge is most easily taken for a set that differs in one item. A well tells the two apart if it holds just one of
/// them and no other edge. The union bound over all such swaps gives the number.
pub fn wells(rules: &Rules, edges: &BTreeMap<usize, usize>) -> f64 {
    let share = share(rules, edges);
    // One less the Bhattacharyya coefficient of the two answers: what is left of such a well under noise.
    let clarity = rules.noise.map_or(1.0, |noise| {
        let (p, q) = (noise.false_positive, noise.false_negative);
        1.0 - (p * (1.0 - q)).sqrt() - (q * (1.0 - p)).sqrt()
    });
    let swaps: f64 = edges.iter().map(|(size, count)| (size * count.max(&1) * rules.items) as f64).sum();
    let for_size = |&size: &usize| {
        let held = share.powi(size as i32);
        let telling = 2.0 * held * (1.0 - share) * (quiet(edges, share) / (1.0 - held)).min(1.0);
        (swaps / RISK).ln() / -(-telling * clarity).ln_1p()
    };
    let counting: f64 = edges.iter().map(|(&size, &count)| bits(rules.items, size, count)).sum();
    let pooled = edges.keys().map(for_size).fold(OVER_COUNTING * counting, f64::max);
    let all = exhaustive(rules.items, rules.depth);
    pooled.min(all * ((all / RISK).ln() / -(-clarity).ln_1p()).max(1.0))
}

/// The chance that a well with this share of the items holds no edge.
fn quiet(edges: &BTreeMap<usize, usize>, share: f64) -> f64 {
    edges.iter().map(|(&size, &count)| (1.0 - share.powi(size as i32)).powf(count as f64)).product()
}

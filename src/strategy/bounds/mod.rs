//! Bounds on the number of experiments. They are floats because they outgrow every integer type.
//!
//! The upper bounds of the paper's algorithms are [`super::paper::Algorithm::bound`].

mod forecast;
pub mod one_round;

use std::f64::consts::LN_2;

pub use forecast::{Forecast, forecast};

use crate::evidence::Rules;
use crate::lattice::{ItemSet, choose};

/// With sides, larger sets are not counted, which keeps the work small at any depth.
const LARGEST_ACROSS: usize = 64;

/// The bits that name `edges` of the sets of `size` items.
fn bits(items: usize, size: usize, edges: usize) -> f64 {
    bits_among(choose(items, size).round(), edges)
}

fn bits_among(sets: f64, edges: usize) -> f64 {
    let fewer = (edges as f64).min(sets - edges as f64).max(0.0) as usize;
    (0..fewer).map(|i| ((sets - i as f64) / (i + 1) as f64).ln()).sum::<f64>() / LN_2
}

/// Lemma 1: log2 of the number of hypergraphs with at most `s` edges of at most `r` items. It counts those whose
/// edges have one size, since no such edge holds another.
pub fn counting(items: usize, r: usize, s: usize) -> f64 {
    let size = r.min(items.div_ceil(2));
    bits(items, size, s.min((choose(items, size).round() / 2.0) as usize)).ceil()
}

/// Lemma 2: the same for a randomised learner that is right three times in four.
pub fn counting_randomised(items: usize, r: usize, s: usize) -> f64 {
    (counting(items, r, s) - 1.0).max(0.0)
}

/// Theorem 4: `k^ℓ - 1` for the best `ℓ` disjoint cliques of `k` items that fit, with one edge across them.
pub fn cliques(items: usize, r: usize, s: usize) -> f64 {
    let widest = |l: usize| (2..=items / l).take_while(|k| k * (k - 1) / 2 * l < s).last();
    let counts = (1..=r.min(items)).filter(|_| r >= 2);
    counts.filter_map(|l| Some((widest(l)? as f64).powi(l as i32) - 1.0)).fold(0.0, f64::max)
}

/// Theorem 5: `t^m` for the best `m` disjoint edges of `t` items that fit, with one edge that lacks an item of each.
pub fn needle(items: usize, r: usize, s: usize) -> f64 {
    let widths = (1..s.min(r + 1)).map(|m| (m, (r / m + 1).min(r).min(items / m)));
    widths.filter(|&(_, t)| t >= 2).map(|(m, t)| (t as f64).powi(m as i32)).fold(0.0, f64::max)
}

/// The fewest pools of at most `cap` items that between them hold every set of `depth` items (Schönheim's bound):
/// what it costs to show that nothing reacts.
pub fn covering(items: usize, depth: usize, cap: usize) -> f64 {
    let cap = cap.min(items);
    (0..depth.min(cap)).rev().fold(1.0, |pools: f64, i| (pools * (items - i) as f64 / (cap - i) as f64).ceil())
}

/// Testing every set of at most `depth` items on its own, the blank too. `levelwise` never needs more.
pub fn exhaustive(items: usize, depth: usize) -> f64 {
    let mut total: f64 = 0.0;
    for size in 0..=depth.min(items) {
        total += choose(items, size).round();
        if total.is_infinite() {
            break;
        }
    }
    total
}

/// The same for the sets that the sides allow.
pub fn sought(rules: &Rules) -> f64 {
    if rules.sides.is_empty() {
        return exhaustive(rules.items, rules.depth);
    }
    (0..=rules.depth.min(LARGEST_ACROSS)).map(|size| rules.sides.count(rules.items, size).round()).sum()
}

/// Lemma 1 for the sets of `size` items that the sides allow.
pub fn counting_across(rules: &Rules, size: usize, s: usize) -> f64 {
    let sets = rules.sides.count(rules.items, size).round();
    bits_among(sets, s.min((sets / 2.0) as usize)).ceil()
}

/// The pools that it takes to hold every sought set, if each holds as many as a pool can.
pub fn covering_across(rules: &Rules) -> f64 {
    let pools = |size| rules.sides.count(rules.items, size) / most_in_a_pool(rules, size).max(1.0);
    (1..=rules.depth.min(LARGEST_ACROSS)).map(pools).fold(0.0, f64::max).ceil()
}

/// The most sought sets of `size` items in one pool: it takes the items on no side, and of the sides equally many.
fn most_in_a_pool(rules: &Rules, size: usize) -> f64 {
    let mut sides: Vec<usize> = rules.sides.sets().iter().map(ItemSet::len).collect();
    sides.sort_unstable();
    let free = rules.cap.min(rules.items - sides.iter().sum::<usize>());
    let (mut room, mut counts) = (rules.cap - free, (0..=size).map(|taken| choose(free, taken)).collect::<Vec<_>>());
    for (at, &side) in sides.iter().enumerate() {
        let share = side.min(room / (sides.len() - at));
        room -= share;
        (1..=size).rev().for_each(|taken| counts[taken] += share as f64 * counts[taken - 1]);
    }
    counts[size]
}

//! Bounds on the number of experiments. They are floats because they outgrow every integer type.
//!
//! The upper bounds of the paper's algorithms are [`super::paper::Algorithm::bound`].

mod forecast;
pub mod one_round;

use std::f64::consts::LN_2;

pub use forecast::{Forecast, forecast};

use crate::lattice::choose;

/// The bits that name `edges` of the sets of `size` items.
fn bits(items: usize, size: usize, edges: usize) -> f64 {
    let sets = choose(items, size).round();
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

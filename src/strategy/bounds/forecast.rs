//! What `guided` will cost if the edges lie at random: finding the edges, confirming them, and clearing the rest.
//!
//! The form of each term comes from counting. The constants were fitted to simulated runs.

use std::collections::BTreeMap;

use super::{bits_among, covering_across, most_in_a_pool, sought};
use crate::evidence::{Noise, Rules};
use crate::lattice::ln_choose;

/// Covering `m` sets with pools that each hold a share `p` of them takes about this times `ln(m) / p`.
/// Random pools would need 1. Under a cap, where known edges are seldom in the way, it is less.
const GREEDY: f64 = 0.4;
const GREEDY_UNDER_CAP: f64 = 0.32;
const ACROSS_SIDES: f64 = 1.1;
/// The wells that a run spends on guesses that later answers would have spared, as a share of one round.
const SPARE_WELLS: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    pub experiments: f64,
    pub rounds: f64,
}

/// What the error rates do to the three terms.
struct Assay {
    bits_per_answer: f64,
    tests_to_confirm: f64,
    tests_to_clear: f64,
}

/// `edges` has the number of edges of each size. Forbidden mixtures are not counted.
pub fn forecast(rules: &Rules, edges: &BTreeMap<usize, usize>, batch: usize) -> Forecast {
    let count = edges.values().sum::<usize>() as f64;
    let assay = Assay::new(rules.noise, count);
    // Under a small cap the covering pools find the edges, and each is then located within one pool.
    let to_locate = |(&size, &count): (&usize, &usize)| {
        bits_among(rules.sides.count(rules.items, size).round(), count)
            .min(count as f64 * most_in_a_pool(rules, size).max(1.0).log2())
    };
    let finding = edges.iter().map(to_locate).sum::<f64>() / assay.bits_per_answer;
    let clearing = around_edges(rules, edges, &assay).max(under_cap(rules, &assay));
    let one_by_one = finding + count * assay.tests_to_confirm + clearing;

    let batch = batch as f64;
    let most = sought(rules) * assay.tests_to_clear.max(assay.tests_to_confirm);
    let experiments = (one_by_one + SPARE_WELLS * (batch - 1.0)).min(most);
    // The last confirmations take a round of their own.
    Forecast { experiments, rounds: (experiments + batch - 1.0) / batch }
}

/// Clearing the sets among the items of the edges, with pools that leave out one item of each edge.
fn around_edges(rules: &Rules, edges: &BTreeMap<usize, usize>, assay: &Assay) -> f64 {
    let (mut count, mut items, mut maximal_pools) = (0, 0, 1.0);
    for (&size, &number) in edges.range(2..) {
        count += number;
        items += size * number;
        maximal_pools *= (size as f64).powf(number as f64);
    }
    let share = (1.0 - count as f64 / items.max(1) as f64).powi(rules.depth as i32);
    let items = items.min(rules.items);
    let covering = assay.layers(GREEDY * ln_choose(items, rules.depth.min(items / 2))) / share;
    let subsets_of_last_edge = edges.keys().last().copied().unwrap_or(0) as f64;
    covering.min(maximal_pools * assay.tests_to_clear) + subsets_of_last_edge
}

/// Clearing every set with pools of at most `cap` items.
fn under_cap(rules: &Rules, assay: &Assay) -> f64 {
    if rules.cap >= rules.items {
        return 0.0;
    }
    if !rules.sides.is_empty() {
        // A grid of blocks covers the sets across the sides with no overlap.
        return assay.layers(ACROSS_SIDES) * covering_across(rules);
    }
    let in_one_pool = ln_choose(rules.cap, rules.depth);
    // Single items are covered with no overlap.
    let layers = assay.layers(if rules.depth == 1 { 0.0 } else { GREEDY_UNDER_CAP * in_one_pool });
    layers * (ln_choose(rules.items, rules.depth) - in_one_pool).exp()
}

impl Assay {
    fn new(noise: Option<Noise>, edges: f64) -> Self {
        let Some(noise @ Noise { false_positive: p, false_negative: q, .. }) = noise else {
            return Self { bits_per_answer: 1.0, tests_to_confirm: 1.0, tests_to_clear: 1.0 };
        };
        let weighted = |chance: f64, value: f64| if chance > 0.0 { chance * value } else { 0.0 };
        let entropy = |x: f64| -weighted(x, x.log2()) - weighted(1.0 - x, (1.0 - x).log2());
        // Wald's identity: the bound on the log-likelihood ratio, over what one test adds to it on average.
        let tests = |bound: f64, wrong: f64, other: f64| {
            let drift = (1.0 - wrong) * ((1.0 - wrong) / other).ln() + weighted(wrong, (wrong / (1.0 - other)).ln());
            (bound / drift + 0.5).max(1.0)
        };
        Self {
            bits_per_answer: entropy((1.0 + p - q) / 2.0) - (entropy(p) + entropy(q)) / 2.0,
            tests_to_confirm: tests(noise.reacting_bound(edges), q, p),
            tests_to_clear: tests(noise.clearing_bound(edges), p, q),
        }
    }

    /// How often the average set is covered by the time that the last is cleared, if it is `exact` times without noise.
    fn layers(&self, exact: f64) -> f64 {
        exact.max(1.0) + self.tests_to_clear - 1.0
    }
}

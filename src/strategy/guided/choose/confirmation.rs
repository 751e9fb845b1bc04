//! Pools that confirm sets which have reacted on their own, by clearing their stems.
//!
//! Tracing an edge through pools clears its stems on the way. A set that a hint led to has had no such pools, and the
//! prior learns nothing from it until it has.

use itertools::Itertools;

use super::order::Order;
use super::packing::Aim;
use crate::lattice::ItemSet;
use crate::strategy::guided::Random;
use crate::strategy::guided::belief::Posterior;
use crate::strategy::guided::prior::{Candidate, Stratum};
use crate::strategy::guided::tuning::confirmation::*;

/// The hinted sets that have reacted on their own and are not confirmed.
pub fn waiting<'a>(posterior: &Posterior<'a>) -> Vec<&'a ItemSet> {
    posterior
        .evidence
        .unexplained()
        .map(|answer| answer.pool)
        .filter(|pool| posterior.is_hinted(pool))
        .unique()
        .collect()
}

/// Whether so many sets are enough, beside the confirmed edges, to repay pools of their own.
pub fn is_due(posterior: &Posterior<'_>, waiting: usize) -> bool {
    waiting as f64 >= FEWEST_WAITING + WAITING_PER_EDGE * posterior.evidence.edges().len() as f64
}

/// The open stems of `sets`.
pub fn stems(posterior: &Posterior<'_>, sets: &[&ItemSet]) -> Vec<ItemSet> {
    let stems = sets.iter().flat_map(|set| set.iter().map(|item| set.without(item))).unique();
    stems.filter(|stem| !stem.is_empty() && posterior.evidence.is_open(stem)).collect()
}

/// A pool with many of `stems` that more likely answers no than yes, if there is one. `risks` are all open sets.
pub fn pool(
    posterior: &Posterior<'_>,
    stems: &[ItemSet],
    risks: &[(&Candidate, f64)],
    rng: &mut Random,
) -> Option<ItemSet> {
    let wanted = |stem: &ItemSet| Candidate {
        members: stem.iter().collect(),
        copies: 1.0,
        intensity: 0.0,
        stratum: Stratum::plain(stem.len()),
    };
    let wanted: Vec<Candidate> = stems.iter().map(wanted).collect();
    let valued: Vec<_> =
        risks.iter().map(|&(set, _)| (set, 0.0)).chain(wanted.iter().map(|stem| (stem, 1.0))).collect();
    let aim = Aim { caution: CAUTION, curiosity: 0.0 };
    let order = Order::packed(posterior, &valued, &ItemSet::new(), aim, posterior.effort.pack_steps, rng);
    let pool = order.prefix(order.no_chances(posterior, rng).iter().rposition(|&chance| chance >= LEAST_QUIET)?);
    stems.iter().any(|stem| stem.is_subset(&pool)).then_some(pool)
}

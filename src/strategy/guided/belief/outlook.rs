//! What the planner tells users of its beliefs.

use super::Posterior;
use crate::evidence::{Evidence, Standard};
use crate::lattice::choose;
use crate::strategy::Outlook;
use crate::strategy::guided::assay::ErrorRates;
use crate::strategy::guided::tuning::outlook::*;
use crate::strategy::guided::{Random, assay, entropy};

pub fn describe(posterior: &Posterior<'_>, rng: &mut Random) -> Outlook {
    let rules = posterior.evidence.rules();
    let drawn = posterior.glance_outside(rng);
    let (mut edges, mut bits, mut covers) = (0.0, 0.0, vec![0.0; posterior.sizes() + 1]);
    for set in posterior.inside.iter().chain(&posterior.outside).chain(&drawn).filter(|set| posterior.is_small(set)) {
        edges += set.copies * set.chance();
        bits += set.copies * entropy(set.chance());
        covers[set.members.len()] += set.copies;
    }
    let open_sets = covers.iter().sum::<f64>() + 1.0;
    let covering = (0..).zip(covers).map(|(size, sets)| sets / choose(rules.cap, size).max(1.0)).fold(0.0, f64::max);
    let suspects = posterior.suspects(LEAST_CHANCE).into_iter().take(MOST_SUSPECTS);
    let suspects = suspects.map(|suspect| (suspect.set, suspect.chance)).collect();
    let experiments_left = experiments(posterior.evidence, bits, covering, edges).max(1.0);
    let (nos, all) = posterior.fair_tally();
    let is_informed = all as f64 >= experiments_left.min(ANSWERS_TO_KNOW) && nos * ANSWERS_PER_NO >= all;
    Outlook { suspects, edges_left: edges, experiments_left, open_sets, is_informed }
}

/// The experiments to learn so many `bits` or fill so many `covering` pools, and to confirm so many `edges`.
fn experiments(evidence: &Evidence, bits: f64, covering: f64, edges: f64) -> f64 {
    let Some(ErrorRates { false_positive: p, false_negative: q }) = assay::error_rates(evidence) else {
        return bits.max(covering) + edges;
    };
    let bits_per_answer = entropy((1.0 + p - q) / 2.0) - (entropy(p) + entropy(q)) / 2.0;
    let is_unchecked = evidence.rules().standard == Standard::FirstLook;
    let checks = if is_unchecked { evidence.edges().len() as f64 + CHECKING_POOLS } else { 0.0 };
    (bits / bits_per_answer).max(NOISY_LOOKS * covering) + NOISY_LOOKS * edges + checks
}

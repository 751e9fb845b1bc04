//! Which answers say nothing of how common edges are.

use super::tuning::selection::*;
use crate::evidence::Evidence;
use crate::lattice::ItemSet;

/// The ids of the answers that someone picked for how they turned out.
///
/// People bring their hits, and keep few of their misses. But observations with a fair share of pools that did not
/// react are a whole screen, and teach as much as the planner's own queries.
pub fn picked(evidence: &Evidence, observations: &ItemSet) -> ItemSet {
    if observations.is_empty() {
        return ItemSet::new();
    }
    let brought = evidence.answers().filter(|answer| observations.contains(answer.query));
    let pooled_nos = brought.filter(|answer| !answer.yes && answer.pool.len() > evidence.rules().depth).count();
    let is_screen = pooled_nos >= FEWEST_NOS.max(observations.len() / ANSWERS_PER_NO);
    if is_screen { ItemSet::new() } else { observations.clone() }
}

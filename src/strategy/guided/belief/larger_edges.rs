//! Noticing edges larger than the model's, and keeping pools small enough to get past them.

use super::{Posterior, World};
use crate::evidence::{Answer, Evidence, QueryId};
use crate::lattice::ItemSet;
use crate::strategy::guided::assay;
use crate::strategy::guided::prior::Candidate;
use crate::strategy::guided::tuning::larger_edges::*;

impl Posterior<'_> {
    /// The recent yes-pools, if edges that are not sought spoil so many pools that finding them is cheaper.
    pub fn pools_in_the_way(&self) -> Vec<&ItemSet> {
        if self.sizes() <= self.evidence.rules().depth {
            return Vec::new();
        }
        let recent: Vec<QueryId> =
            self.evidence.answers().rev().take(SPOILED_WINDOW).map(|answer| answer.query).collect();
        let spoiled = self.evidence.unexplained().rev().take_while(|answer| recent.contains(&answer.query));
        let spoiled: Vec<&ItemSet> = spoiled.map(|answer| answer.pool).collect();
        if spoiled.len() as f64 >= SPOILED_SHARE * SPOILED_WINDOW as f64 { spoiled } else { Vec::new() }
    }

    /// Whether an edge that is not sought is listed, or the worlds hold one on average. A false alarm passes.
    pub(super) fn has_larger_edges(&self) -> bool {
        let is_beyond = |set: &Candidate| set.members.len() > self.evidence.rules().depth || !set.stratum.is_sought();
        let beyond = self.worlds.iter().flatten().filter(|&&set| is_beyond(&self.inside[set]));
        self.sizes() > self.evidence.rules().depth
            && (self.evidence.edges_beyond().next().is_some() || beyond.count() >= self.worlds.len())
    }

    /// Whether the modelled sizes fail to explain the answers: at all, or without more errors than were declared.
    pub fn needs_larger_edges(&self) -> bool {
        let Some(rates) = assay::error_rates(self.evidence) else { return self.strays > 0 };
        let (rules, no_pools) = (self.evidence.rules(), self.evidence.no_pools());
        if self.sizes() <= rules.depth && self.evidence.shows_larger_edges() {
            return true;
        }
        let errors = |world: &World| {
            let (mut true_yeses, mut false_nos) = (ItemSet::new(), ItemSet::new());
            for members in world.iter().map(|&set| &self.inside[set].members) {
                true_yeses.union_with(&self.pools.supersets(members.iter().copied()));
                false_nos.union_with(&self.evidence.against(&members[..].into()));
            }
            self.pools.len() - true_yeses.len() + false_nos.len()
        };
        let worlds = self.worlds.iter().step_by(self.worlds.len() / CHECKED_WORLDS);
        let errors = worlds.clone().map(errors).sum::<usize>() as f64 / worlds.count() as f64;
        let expected = rates.false_positive * no_pools.len() as f64 + rates.false_negative * self.pools.len() as f64;
        let expected = expected + UNSETTLED * self.pools.len() as f64;
        errors > expected + EXCESS_ERRORS * (expected + 1.0).sqrt()
    }
}

/// Under noise, the size at which pools have lately been mostly quiet.
///
/// A yes through a larger edge takes more nos to outweigh, and a sample of such edges fits the answers better than it
/// foretells them.
pub fn quiet_cap(evidence: &Evidence) -> usize {
    let rules = evidence.rules();
    if !assay::is_noisy(evidence) {
        return rules.cap;
    }
    let tells =
        |answer: &Answer<'_>| answer.pool.len() > rules.depth && !evidence.barriers().has_subset_of(answer.pool);
    let recent: Vec<_> = evidence.answers().rev().filter(tells).take(RECENT).collect();
    let (count, power) = (recent.len() as f64, rules.depth as f64 + 1.0);
    let quiet = (recent.iter().filter(|answer| !answer.yes).count() as f64 + 0.5) / (count + 1.0);
    let sets = recent.iter().map(|answer| (answer.pool.len() as f64).powf(power)).sum::<f64>() / count.max(1.0);
    let size = (sets * QUIET_SHARE.ln() / quiet.ln()).powf(power.recip());
    (size.round() as usize).max(rules.depth + 1).min(rules.cap)
}

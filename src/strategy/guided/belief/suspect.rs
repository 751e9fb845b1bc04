//! The likeliest edges, and the direct tests that it takes to confirm them.

use itertools::Itertools;

use super::Posterior;
use crate::strategy::guided::assay::Confirmation;
use crate::strategy::hint::Members;

use crate::lattice::ItemSet;
use crate::strategy::guided::tuning::suspects::*;

pub struct Suspect {
    pub set: ItemSet,
    pub chance: f64,
    /// The direct tests that it still needs, if they all answer yes.
    pub tests: usize,
    /// Under noise, what they must add up to.
    confirmation: Option<Confirmation>,
}

impl Posterior<'_> {
    /// The sets with at least this chance of being an edge within the rules' depth, likeliest first.
    pub fn suspects(&self, least: f64) -> Vec<Suspect> {
        let (evidence, rules) = (self.evidence, self.evidence.rules());
        let sets = || {
            self.inside
                .iter()
                .chain(&self.outside)
                .filter(|set| set.members.len() <= rules.depth && set.stratum.is_sought())
        };
        // The chain lets an edge hold another, but a set with an edge in it is none.
        let parts = sets().filter(|set| set.members.len() < rules.depth && set.chance() >= LEAST_PART);
        let parts = parts.into_group_map_by(|part| part.members[0]);
        let minimal = |members: &Members| -> f64 {
            let parts = members.iter().filter_map(|item| parts.get(item)).flatten();
            let held = parts.filter(|part| {
                part.members.len() < members.len() && part.members.iter().all(|item| members.contains(item))
            });
            held.map(|part| 1.0 - part.chance()).product()
        };
        let likely = sets().filter(|set| set.chance() >= least).map(|set| (set, set.chance() * minimal(&set.members)));
        let likely = likely.filter(|&(_, chance)| chance >= least).sorted_by(|a, b| b.1.total_cmp(&a.1));
        let suspects = likely.take(MOST_SUSPECTS).enumerate().map(|(ahead, (candidate, chance))| {
            let set = candidate.members[..].into();
            let is_testable = evidence.implied(&set).is_none() && rules.allows(&set);
            let confirmation = Confirmation::of(evidence, &set, ahead);
            let tests = if is_testable { confirmation.as_ref().map_or(1, Confirmation::tests) } else { 0 };
            Suspect { set, chance, tests, confirmation }
        });
        suspects.collect()
    }
}

impl Suspect {
    /// The number of tests that is cheapest if leaving an edge unconfirmed, through a false no, costs `stake` wells.
    pub fn insured_tests(&self, stake: f64) -> usize {
        let (Some(confirmation), 1..) = (&self.confirmation, self.tests) else { return self.tests };
        let cost = |&tests: &usize| tests as f64 + stake * self.chance * confirmation.risk(tests);
        (self.tests..=self.tests + MOST_SPARE_TESTS).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(self.tests)
    }
}

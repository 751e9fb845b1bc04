//! The likeliest edges, and the direct tests that it takes to confirm them.

use super::Posterior;
use crate::strategy::guided::assay::Confirmation;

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
        let sets = self.inside.iter().chain(&self.outside);
        let mut likely: Vec<_> = sets.filter(|set| set.members.len() <= rules.depth && set.chance() >= least).collect();
        likely.sort_by(|a, b| b.intensity.total_cmp(&a.intensity));
        let suspects = likely.into_iter().take(MOST_SUSPECTS).enumerate().map(|(ahead, candidate)| {
            let set = candidate.members[..].into();
            let is_testable = evidence.implied(&set).is_none() && rules.allows(&set);
            let confirmation = Confirmation::of(evidence, &set, ahead);
            let tests = if is_testable { confirmation.as_ref().map_or(1, Confirmation::tests) } else { 0 };
            Suspect { set, chance: candidate.chance(), tests, confirmation }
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

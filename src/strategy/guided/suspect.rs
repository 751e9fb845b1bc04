//! The likeliest edges, and the direct tests that it takes to confirm them.

use super::posterior::Posterior;
use crate::evidence::Evidence;
use crate::lattice::{ItemSet, choose};

/// More suspects than this would not fit the largest round.
const MOST_SUSPECTS: usize = 2048;
/// The most tests that a suspect gets in a round beyond those it needs.
const MOST_SPARE_TESTS: usize = 8;

pub struct Suspect {
    pub set: ItemSet,
    pub chance: f64,
    /// The direct tests that it still needs, if they all answer yes.
    pub tests: usize,
    /// Under noise, the log-likelihood ratio that they must add up to.
    shortfall: Option<f64>,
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
            let shortfall = evidence.shortfall(&set, ahead);
            let tests = match shortfall.zip(evidence.bounds()) {
                _ if evidence.implied(&set).is_some() || !rules.allows(&set) => 0,
                Some((shortfall, bounds)) => (shortfall / bounds.declared.yes).ceil().max(1.0) as usize,
                None => 1,
            };
            Suspect { set, chance: candidate.chance(), tests, shortfall }
        });
        suspects.collect()
    }
}

impl Suspect {
    /// The number of tests that is cheapest if leaving an edge unconfirmed, through a false no, costs `stake` wells.
    pub fn insured_tests(&self, evidence: &Evidence, stake: f64) -> usize {
        let (Some(noise), Some(bounds), Some(shortfall), 1..) =
            (evidence.rules().noise, evidence.bounds(), self.shortfall, self.tests)
        else {
            return self.tests;
        };
        let cost = |&tests: &usize| {
            let rate = noise.false_negative;
            let chance =
                |nos: usize| choose(tests, nos) * rate.powi(nos as i32) * (1.0 - rate).powi((tests - nos) as i32);
            let short = (0..=tests).filter(|&nos| bounds.declared.ratio(tests - nos, nos) < shortfall);
            tests as f64 + stake * self.chance * short.map(chance).sum::<f64>()
        };
        (self.tests..=self.tests + MOST_SPARE_TESTS).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(self.tests)
    }
}

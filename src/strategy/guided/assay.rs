//! All that `guided` reads of how the evidence weighs answers that can be wrong.

use crate::evidence::{Bounds, Evidence, Steps};
use crate::lattice::{Item, ItemSet, choose};

#[derive(Clone, Copy)]
pub struct ErrorRates {
    pub false_positive: f64,
    pub false_negative: f64,
}

/// `None` for exact answers, here and below.
pub fn error_rates(evidence: &Evidence) -> Option<ErrorRates> {
    let noise = evidence.rules().noise?;
    Some(ErrorRates { false_positive: noise.false_positive, false_negative: noise.false_negative })
}

pub fn is_noisy(evidence: &Evidence) -> bool {
    evidence.rules().noise.is_some()
}

fn steps(evidence: &Evidence) -> Option<Steps> {
    evidence.bounds().map(|bounds| bounds.declared)
}

/// The log-likelihood of a yes, explained against not.
pub fn gain_of_a_yes(evidence: &Evidence) -> Option<f64> {
    steps(evidence).map(|steps| steps.yes)
}

/// What lying in a no-pool does to a set's odds: 0 for exact answers.
pub fn survival_of_one_no(evidence: &Evidence) -> f64 {
    steps(evidence).map_or(0.0, |steps| (-steps.no).exp())
}

/// What the no-pools around an open set do to its odds: nothing, unless answers can be wrong.
pub fn survival(evidence: &Evidence, members: &[Item]) -> f64 {
    steps(evidence).map_or(1.0, |steps| (-steps.no * evidence.against(&members.into()).len() as f64).exp())
}

/// What it will take to clear a set.
pub struct Clearing(Bounds);

impl Clearing {
    /// Once so many more edges are confirmed.
    pub fn with_more_edges(evidence: &Evidence, more: f64) -> Option<Self> {
        Some(Self(Bounds::new(evidence.rules().noise?, evidence.edges().len() as f64 + more)))
    }

    /// The no-pools that clear a set which lies in so many yes-pools.
    pub fn nos_to_clear(&self, yeses: usize) -> usize {
        self.0.nos_to_clear(yeses)
    }
}

/// What the direct tests of a set lack to show that it reacts.
pub struct Confirmation {
    /// The log-likelihood ratio that further tests must add up to.
    shortfall: f64,
    steps: Steps,
    false_negative: f64,
}

impl Confirmation {
    /// `ahead` other sets get their first test before it.
    pub fn of(evidence: &Evidence, set: &ItemSet, ahead: usize) -> Option<Self> {
        let false_negative = error_rates(evidence)?.false_negative;
        Some(Self { shortfall: evidence.shortfall(set, ahead)?, steps: steps(evidence)?, false_negative })
    }

    /// The tests that it takes if they all answer yes.
    pub fn tests(&self) -> usize {
        (self.shortfall / self.steps.yes).ceil().max(1.0) as usize
    }

    /// The chance that so many tests of a true edge fall short.
    pub fn risk(&self, tests: usize) -> f64 {
        let rate = self.false_negative;
        let chance = |nos: usize| choose(tests, nos) * rate.powi(nos as i32) * (1.0 - rate).powi((tests - nos) as i32);
        (0..=tests).filter(|&nos| self.steps.ratio(tests - nos, nos) < self.shortfall).map(chance).sum()
    }
}

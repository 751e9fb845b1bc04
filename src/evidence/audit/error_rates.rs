//! Holds the answers against the declared error rates.

use crate::evidence::Evidence;

/// The chance of a false alarm at one look.
const SIGNIFICANCE: f64 = 1e-3;

/// More wrong answers of one kind than the declared rate accounts for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Excess {
    /// What the pools should have answered.
    pub expected: bool,
    pub wrong: usize,
    pub tests: usize,
    pub declared: f64,
}

impl Excess {
    /// By the Chernoff bound on the binomial tail.
    fn is_significant(&self) -> bool {
        let (wrong, tests) = (self.wrong as f64, self.tests as f64);
        let term = |seen: f64, chance: f64| if seen > 0.0 { seen * (seen / (tests * chance)).ln() } else { 0.0 };
        wrong > tests * self.declared
            && term(wrong, self.declared) + term(tests - wrong, 1.0 - self.declared) > -SIGNIFICANCE.ln()
    }
}

/// Counts the answers that go against what all answers together show. Once the search `is_complete`, a pool that
/// holds nothing known to react should have answered no.
pub fn excess_errors(evidence: &Evidence, is_complete: bool) -> Option<Excess> {
    let noise = evidence.rules().noise?;
    let none_yet = |expected, declared| Excess { expected, wrong: 0, tests: 0, declared };
    let mut counts = [none_yet(false, noise.false_positive), none_yet(true, noise.false_negative)];
    for answer in evidence.answers() {
        if let Some(expected) = evidence.implied(answer.pool).map(|(yes, _)| yes).or(is_complete.then_some(false)) {
            let count = &mut counts[usize::from(expected)];
            count.tests += 1;
            count.wrong += usize::from(answer.yes != expected);
        }
    }
    counts.into_iter().rev().find(Excess::is_significant)
}

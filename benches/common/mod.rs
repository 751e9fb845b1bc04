//! The simulated lab of the benchmarks that play strategies in memory.

use hyperprobe::simulation::{Cost, Hidden, Trial};
use hyperprobe::strategy::{Halt, Strategy};
use rand::{Rng, RngExt};

/// Plays to the end against a lab that errs at the rates in the trial's rules.
pub fn play(trial: &mut Trial, strategy: &mut dyn Strategy, hidden: &Hidden, rng: &mut impl Rng) -> Result<Cost, Halt> {
    let noise = trial.evidence.rules().noise;
    trial.run(strategy, |pool| match (hidden.reacts(pool), noise) {
        (reacts, None) => reacts,
        (true, Some(noise)) => !rng.random_bool(noise.false_negative),
        (false, Some(noise)) => rng.random_bool(noise.false_positive),
    })
}

/// Whether the trial found the edges within its depth that hold no ban, and no other.
pub fn is_exact(trial: &Trial, hidden: &Hidden) -> bool {
    let rules = trial.evidence.rules();
    hidden.edges_up_to(rules.depth).into_iter().filter(|edge| !rules.forbidden.has_subset_of(edge)).eq(trial.edges())
}

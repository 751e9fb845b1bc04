//! Generate-and-test, and random cases for it.

use hyperprobe::evidence::{Evidence, Observation, Rules};
use hyperprobe::lattice::search::Cancel;
use hyperprobe::lattice::{Item, ItemSet};
use hyperprobe::simulation::{Hidden, Trial, families};
use hyperprobe::strategy::{Request, Strategy};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// Every set of `items` that passes `test`, sorted.
pub fn sets_where(items: usize, test: impl Fn(&ItemSet) -> bool) -> Vec<ItemSet> {
    let mut sets: Vec<ItemSet> = (0..1 << items).map(|mask| ItemSet::from_words(&[mask])).filter(test).collect();
    sets.sort();
    sets
}

pub fn minimal(sets: &[ItemSet]) -> Vec<ItemSet> {
    sets.iter().filter(|&set| !sets.iter().any(|other| other != set && other.is_subset(set))).cloned().collect()
}

pub fn maximal(sets: &[ItemSet]) -> Vec<ItemSet> {
    sets.iter().filter(|&set| !sets.iter().any(|other| other != set && set.is_subset(other))).cloned().collect()
}

pub fn random_pool(rng: &mut ChaCha8Rng, items: usize) -> ItemSet {
    let density = rng.random_range(0.2..0.8);
    (0..items as Item).filter(|_| rng.random_bool(density)).collect()
}

/// At most `s` edges of 1 to `r` items.
pub fn random_target(rng: &mut ChaCha8Rng, items: usize, r: usize, s: usize) -> Hidden {
    let sizes: Vec<usize> = (0..rng.random_range(0..=s)).map(|_| rng.random_range(1..=r + 1).min(r)).collect();
    if rng.random() { families::uniform(rng, items, &sizes) } else { families::hubs(rng, items, &sizes) }
}

/// Up to `most` random pools, answered by `lab`.
pub fn random_evidence(
    rng: &mut ChaCha8Rng,
    rules: Rules,
    most: u32,
    mut lab: impl FnMut(&ItemSet) -> bool,
) -> Evidence {
    let mut evidence = Evidence::new(rules);
    for query in 1..=rng.random_range(0..=most) {
        let pool = random_pool(rng, evidence.rules().items);
        evidence.record([Observation { query, yes: lab(&pool), pool }]);
    }
    evidence
}

/// Plays one round, after checking that it keeps the contract of a strategy. Empty at the end.
pub fn checked_round(
    trial: &mut Trial,
    strategy: &mut dyn Strategy,
    lab: impl FnMut(&ItemSet) -> bool,
) -> Vec<ItemSet> {
    let pools = trial.plan(strategy).unwrap();
    assert!(pools.len() <= trial.batch);
    for (at, pool) in pools.iter().enumerate() {
        assert!(trial.evidence.rules().allows(pool), "{pool:?} is not allowed");
        assert_eq!(trial.evidence.implied(pool), None, "{pool:?}");
        assert!(!pools[..at].contains(pool), "{pool:?} is asked twice");
    }
    if !pools.is_empty() {
        trial.answer(pools.clone(), lab);
    }
    pools
}

/// Plays checked rounds to the end, and returns all pools.
pub fn checked_run(trial: &mut Trial, strategy: &mut dyn Strategy, lab: impl Fn(&ItemSet) -> bool) -> Vec<ItemSet> {
    let rounds = std::iter::repeat_with(|| checked_round(trial, strategy, &lab));
    rounds.take_while(|pools| !pools.is_empty()).flatten().collect()
}

pub fn request<'a>(trial: &'a Trial, pending: &'a [ItemSet], cancel: &'a Cancel) -> Request<'a> {
    Request { evidence: &trial.evidence, proof: &trial.proof, pending, count: trial.batch, budget_after: None, cancel }
}

//! The reasons to stop for a person, each with what that person can do.

use itertools::Itertools;

use crate::lattice::ItemSet;
use crate::session::{Assay, Block, BlockReason, Situation, StrategyName};

/// Answers are too much like coin flips once the two error rates add up to this share of what was not declared, or
/// once that share of so many repeats goes against the pool's earlier tests.
const MOST_ERRORS: f64 = 0.75;
const MOST_UPSETS: (f64, usize) = (0.4, 80);
/// Pooling no longer pays once many maskers stop this share of the mixtures around edges.
const MOST_MASKED: f64 = 0.25;
/// An assay is taken to have died when so many pools no longer react, in a run of nos with at most this chance.
const LAPSED: usize = 3;
const BY_CHANCE: f64 = 1e-4;
/// Sets that a message spells out.
const NAMED_SETS: usize = 5;

fn block(reason: BlockReason, detail: impl Into<String>) -> Block {
    Block { reason, detail: detail.into(), untestable: Vec::new() }
}

pub fn budget() -> Block {
    block(BlockReason::Budget, "the budget is spent: raise or remove `budget` to go on, or take the result as it is")
}

pub fn strategy(cause: String) -> Block {
    block(BlockReason::Strategy, cause)
}

pub fn unreliable(situation: &Situation<'_>) -> Option<Block> {
    let (first, now) = (situation.settings.first_rates(), situation.assay.weights(situation.settings).error_rates);
    let (declared, sum) = (first.false_positive + first.false_negative, now.false_positive + now.false_negative);
    let (upsets, repeats) = situation.evidence.upsets();
    let is_erratic = repeats >= MOST_UPSETS.1 && upsets as f64 >= MOST_UPSETS.0 * repeats as f64;
    (sum > declared + MOST_ERRORS * (1.0 - declared) || is_erratic && declared < MOST_UPSETS.0 / 2.0).then(|| {
        let detail = "the answers contradict each other about as often as coin flips would: check the assay and \
                      correct the answers, or declare error_rates that high to go on";
        block(BlockReason::Contradiction, detail)
    })
}

/// Keeps a session from concluding that nothing reacts, when things did until the assay stopped working.
pub fn dead_assay(situation: &Situation<'_>) -> Option<Block> {
    let evidence = situation.evidence;
    let last = evidence.answers().rposition(|answer| answer.yes).filter(|_| evidence.edges().is_empty())?;
    let since = || evidence.answers().skip(last + 1);
    let lapsed = since().filter(|answer| evidence.repeats(answer.pool).yes > 0).count();
    let quiet = 1.0 - evidence.yes_pools().len() as f64 / (last + 2) as f64;
    (lapsed >= LAPSED && quiet.powi(since().len() as i32) < BY_CHANCE).then(|| {
        let detail = format!(
            "nothing has reacted since query {}, not even the pools that did before: check the assay. If it had stopped \
             working, correct the answers since then to \"failed\". If the earlier yeses were wrong, correct those",
            evidence.answer(last).query
        );
        block(BlockReason::Contradiction, detail)
    })
}

pub fn not_monotone(situation: &Situation<'_>) -> Option<Block> {
    let (rules, misses) =
        (situation.evidence.rules(), situation.assay.weights(situation.settings).error_rates.false_negative);
    let is_riddled = rules.masked.len() > Assay::most_inhibitors(rules.items) + 2
        && misses >= MOST_MASKED + situation.settings.first_rates().false_negative;
    let has_many = is_riddled || situation.assay.has_too_many_inhibitors(rules.items);
    (has_many && situation.settings.strategy != StrategyName::Levelwise).then(|| {
        let names: Vec<_> = situation.assay.maskers().map(|item| situation.items.name(item)).unique().collect();
        let detail = format!(
            "the system is not monotone: {} all mask reactions, so a pooled no proves little. Set strategy to \
             levelwise, which tests each set on its own and keeps the direct tests made so far",
            names.join(", ")
        );
        block(BlockReason::NotMonotone, detail)
    })
}

pub fn outage(failures: usize) -> Block {
    let detail = format!("the last {failures} experiments all failed: check the assay, then send any PATCH to go on");
    block(BlockReason::FailedPools, detail)
}

/// Every open set that is left holds one of `sets`.
pub fn untestable(situation: &Situation<'_>, sets: &[ItemSet]) -> Block {
    let untestable: Vec<_> = sets.iter().filter(|set| situation.evidence.is_open(set)).cloned().collect();
    let untestable = if untestable.is_empty() { sets.to_vec() } else { untestable };
    if untestable.is_empty() {
        return strategy("sets are open, but the strategy has no pool left to try: choose another".into());
    }
    let spelt = |set: &ItemSet| format!("{:?}", situation.items.named(set.clone()));
    let detail = format!(
        "pools keep failing, and all else is settled: {} set(s) could not be tested, such as {}. Report a real result \
         for them, or forbid them to finish without, or send any other PATCH to have them tried again",
        untestable.len(),
        untestable.iter().take(NAMED_SETS).map(spelt).collect::<Vec<_>>().join(", ")
    );
    Block { untestable, ..block(BlockReason::FailedPools, detail) }
}

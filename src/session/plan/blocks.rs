//! The reasons to stop for a person, each with what that person can do.

use crate::evidence::Contradiction;
use crate::lattice::ItemSet;
use crate::session::{Block, BlockReason, Session, StrategyName};

/// Slips that are put up with, and then one more for every so many answers.
const SLIPS: usize = 4;
const ANSWERS_PER_SLIP: usize = 50;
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

pub fn contradiction(Contradiction { yes, no }: Contradiction) -> Block {
    let detail = format!(
        "a contradiction: query {yes} answered yes, and query {no}, whose pool holds all of it, answered no. Correct \
         the one that is wrong, or repeat both and add the results as observations, or declare error_rates. If the \
         system is not monotone, set strategy to levelwise and assume_monotone to false"
    );
    block(BlockReason::Contradiction, detail)
}

/// Ends the retests of an assay whose answers keep changing.
pub fn unreliable(session: &Session) -> Option<Block> {
    let overturned = session.overturned.len();
    (overturned > SLIPS + session.tally.answered / ANSWERS_PER_SLIP).then(|| {
        let detail = format!(
            "repeats have overturned {overturned} answers, and there is another contradiction: declare error_rates, so \
             that answers are weighed and not taken as true"
        );
        block(BlockReason::Contradiction, detail)
    })
}

pub fn not_monotone(session: &Session) -> Option<Block> {
    (session.has_many_maskers() && session.settings.strategy != StrategyName::Levelwise).then(|| {
        let names: Vec<_> = session.maskers.iter().map(|masker| session.items.name(masker.item)).collect();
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
pub fn untestable(session: &Session, sets: &[ItemSet]) -> Block {
    let untestable: Vec<_> = sets.iter().filter(|set| session.evidence().is_open(set)).cloned().collect();
    let untestable = if untestable.is_empty() { sets.to_vec() } else { untestable };
    if untestable.is_empty() {
        return strategy("sets are open, but the strategy has no pool left to try: choose another".into());
    }
    let spelt = |set: &ItemSet| format!("{:?}", session.items.named(set.clone()));
    let detail = format!(
        "pools keep failing, and all else is settled: {} set(s) could not be tested, such as {}. Report a real result \
         for them, or forbid them to finish without, or send any other PATCH to have them tried again",
        untestable.len(),
        untestable.iter().take(NAMED_SETS).map(spelt).collect::<Vec<_>>().join(", ")
    );
    Block { untestable, ..block(BlockReason::FailedPools, detail) }
}

//! Runs the proof and the strategy. The round checks every pool that the strategy proposes.

mod scope;

use super::round::Round;
use crate::evidence::{Evidence, Proof, Verdict};
use crate::lattice::ItemSet;
use crate::lattice::search::{Cancel, Stopped, Work};
use crate::session::{Purpose, Situation, StrategyName};
use crate::strategy::guided::Guided;
use crate::strategy::levelwise::Levelwise;
use crate::strategy::paper::Paper;
use crate::strategy::sieve::Sieve;
use crate::strategy::{Halt, Outlook, Proposal, Request, Strategy};
use scope::{Scope, View};

/// Steps for the proof before the strategy is asked anyway. They double each time that they run out, so that a
/// session that is complete comes to know it.
const PROOF_STEPS: u64 = 50_000_000;

/// A proof and a strategy that follow one growing evidence.
#[derive(Default)]
struct Learner {
    proof: Proof,
    doublings: u32,
    strategy: Option<Box<dyn Strategy>>,
}

impl Learner {
    /// `None` when the steps ran out.
    fn advance(&mut self, evidence: &Evidence, cancel: &Cancel) -> Result<Option<Verdict>, Halt> {
        let steps = PROOF_STEPS.saturating_mul(2u64.saturating_pow(self.doublings));
        match self.proof.advance(evidence, &mut Work::new(steps, cancel)) {
            Ok(verdict) => Ok(Some(verdict)),
            Err(Stopped::Cancelled) => Err(Halt::Cancelled),
            Err(Stopped::OutOfSteps) => {
                self.doublings += 1;
                Ok(None)
            }
        }
    }

    fn settle(&mut self, evidence: &Evidence, cancel: &Cancel) -> Result<Verdict, Halt> {
        self.proof.advance(evidence, &mut Work::new(u64::MAX, cancel)).map_err(|_| Halt::Cancelled)
    }

    /// The `picked` yeses are seen without the nos of their time, and so make edges look too common.
    fn propose(
        &mut self,
        start: impl FnOnce() -> Box<dyn Strategy>,
        evidence: &Evidence,
        picked: &ItemSet,
        pending: &[ItemSet],
        round: &Round<'_>,
        situation: &Situation<'_>,
    ) -> Result<Proposal, Halt> {
        let (count, cancel) = (round.room(), round.cancel);
        if count == 0 {
            return Ok(Proposal::default());
        }
        let request =
            Request { evidence, proof: &self.proof, pending, count, budget_after: situation.room.after, cancel };
        let strategy = self.strategy.get_or_insert_with(start);
        strategy.note_observations(&situation.knowledge.observations.union(picked));
        strategy.propose(&request)
    }
}

#[derive(Default)]
pub struct Search {
    whole: Learner,
    /// While maskers, dilution or failures keep the strategy from seeing the evidence as it is.
    narrowed: Option<(View, Learner)>,
    /// Whether one of the paper's algorithms has ended its search, or met answers that it cannot go on from.
    is_paper_over: bool,
}

impl Search {
    /// Advances the proof for a bounded number of steps. `None` when they ran out.
    pub fn advance(&mut self, situation: &Situation<'_>, cancel: &Cancel) -> Result<Option<Verdict>, Halt> {
        self.whole.advance(situation.evidence, cancel)
    }

    /// Advances the proof to a verdict, however long that takes.
    pub fn settle(&mut self, situation: &Situation<'_>, cancel: &Cancel) -> Result<Verdict, Halt> {
        self.whole.settle(situation.evidence, cancel)
    }

    pub fn shown_up_to(&self) -> Option<usize> {
        self.whole.proof.complete_up_to()
    }

    /// Tests open sets on their own, so that a strategy with nothing to offer cannot stall the session.
    pub fn test_open_sets(&self, round: &mut Round<'_>, purpose: Purpose) {
        self.whole.proof.witnesses(round.evidence).for_each(|set| round.search(purpose, set.clone()));
    }

    /// Adds the strategy's pools, and gives what it believes of all the sets.
    pub fn propose(
        &mut self,
        round: &mut Round<'_>,
        situation: &Situation<'_>,
        purpose: Purpose,
    ) -> Result<Option<Outlook>, Halt> {
        let evidence = round.evidence;
        let scope = Scope::first(round);
        if !scope.is_whole(evidence) {
            return self.propose_within(scope, round, situation, purpose);
        }
        self.narrowed = None;
        let wells: Vec<_> = round.wells().cloned().collect();
        if situation.checking && situation.is_the_papers() && !std::mem::replace(&mut self.is_paper_over, true) {
            self.whole.strategy = None;
        }
        let is_paper_fit = !self.is_paper_over;
        let start = || strategy(situation, is_paper_fit);
        let Proposal { pools, outlook } =
            self.whole.propose(start, evidence, &ItemSet::new(), &wells, round, situation)?;
        pools.into_iter().for_each(|pool| round.search(purpose, pool));
        if round.wells().next().is_none()
            && situation.is_the_papers()
            && !std::mem::replace(&mut self.is_paper_over, true)
        {
            self.whole.strategy = None;
            return self.propose(round, situation, purpose);
        }
        Ok(outlook)
    }

    /// Proposes for the first stage in which a set is open.
    fn propose_within(
        &mut self,
        first: Scope,
        round: &mut Round<'_>,
        situation: &Situation<'_>,
        purpose: Purpose,
    ) -> Result<Option<Outlook>, Halt> {
        let evidence = round.evidence;
        let enter = |scope| (View::new(scope, evidence), Learner::default());
        self.narrowed.take_if(|(view, _)| !view.scope().has_limits_of(&first));
        // An answer can open a set of an earlier stage again, so the stages go round once.
        let mut again = self.narrowed.as_ref().is_some_and(|(view, _)| !view.scope().is_first()).then(|| first.clone());
        let (view, learner) = self.narrowed.get_or_insert_with(|| enter(first));
        loop {
            view.catch_up(evidence);
            if learner.settle(view.evidence(), round.cancel)? == Verdict::Open {
                break;
            }
            let Some(next) = view.scope().next(evidence).or_else(|| again.take()) else { return Ok(None) };
            (*view, *learner) = enter(next);
        }
        let inside: Vec<_> = round.wells().filter_map(|pool| view.project(pool)).collect();
        // At depth 0 only the stage's maskers on their own are left.
        let Proposal { pools, outlook } = if view.evidence().rules().depth > 0 {
            learner.propose(
                || strategy(situation, false),
                view.evidence(),
                &view.picked(),
                &inside,
                round,
                situation,
            )?
        } else {
            Proposal::default()
        };
        view.lift(&pools).into_iter().for_each(|pool| round.search(purpose, pool));
        if round.wells().next().is_none() {
            view.lift(learner.proof.witnesses(view.evidence()))
                .into_iter()
                .for_each(|pool| round.search(purpose, pool));
        }
        Ok(outlook.filter(|_| view.scope().is_first()))
    }
}

/// The paper's algorithms know no bans and no second looks, so `guided` stands in where they are not fit.
fn strategy(situation: &Situation<'_>, is_paper_fit: bool) -> Box<dyn Strategy> {
    // One that takes over mid-session must not draw the same numbers as the last.
    let seed = situation.seed.wrapping_add(situation.queries.len() as u64);
    match (situation.settings.paper(situation.items.len()), situation.settings.strategy) {
        (Ok(Some(choice)), _) if is_paper_fit => Box::new(Paper::new(choice, situation.seed)),
        (_, StrategyName::Levelwise) => Box::new(Levelwise::new()),
        (_, StrategyName::Sieve) => Box::new(Sieve::new(seed)),
        _ => Box::new(Guided::knowing(seed, situation.knowledge.clone())),
    }
}

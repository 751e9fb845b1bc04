//! Runs the proof and the strategy, and checks every pool that the strategy proposes.

use rustc_hash::FxHashSet;

use super::failures::Trouble;
use super::scope::{Scope, View};
use crate::evidence::{Evidence, Proof, Verdict};
use crate::lattice::ItemSet;
use crate::lattice::search::{Cancel, Stopped, Work};
use crate::session::{Session, StrategyName};
use crate::strategy::guided::Guided;
use crate::strategy::levelwise::Levelwise;
use crate::strategy::paper::Paper;
use crate::strategy::{Halt, Proposal, Request, Strategy};

/// Steps for the proof before the strategy is asked anyway. They double each time that they run out, so that a
/// session that is complete comes to know it.
const PROOF_STEPS: u64 = 50_000_000;

/// What the next round may spend.
#[derive(Clone, Copy)]
pub struct Room {
    pub count: usize,
    /// The experiments that the budget leaves for later rounds.
    after: Option<usize>,
}

impl Room {
    pub fn of(session: &Session) -> Self {
        let batch = session.settings.batch_size;
        let wanted = session.waiting.iter().fold(0, |sum: usize, (_, count)| sum.saturating_add(*count));
        let count = if session.pending.is_empty() { batch } else { batch.min(wanted) };
        let Some(budget) = session.settings.budget else { return Self { count, after: None } };
        if let Some(rounds) = budget.rounds {
            let used = session.tally.rounds + session.open_rounds().filter(|round| round.answered == 0).count();
            let later = rounds.checked_sub(used + 1);
            return Self { count: later.map_or(0, |_| count), after: Some(later.unwrap_or(0).saturating_mul(batch)) };
        }
        let left = budget.experiments.unwrap_or(0).saturating_sub(session.spent());
        Self { count: count.min(left), after: Some(left.saturating_sub(count)) }
    }

    pub fn with_count(self, count: usize) -> Self {
        Self { count, ..self }
    }
}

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

    fn propose(
        &mut self,
        start: impl FnOnce() -> Box<dyn Strategy>,
        evidence: &Evidence,
        pending: &[ItemSet],
        Room { count, after }: Room,
        cancel: &Cancel,
    ) -> Result<Proposal, Halt> {
        let request = Request { evidence, proof: &self.proof, pending, count, budget_after: after, cancel };
        self.strategy.get_or_insert_with(start).propose(&request)
    }
}

#[derive(Default)]
pub struct Search {
    whole: Learner,
    /// While maskers or failures keep the strategy from seeing the evidence as it is.
    narrowed: Option<(View, Learner)>,
}

impl Search {
    /// Advances the proof for a bounded number of steps. `None` when they ran out.
    pub fn advance(&mut self, session: &Session, cancel: &Cancel) -> Result<Option<Verdict>, Halt> {
        self.whole.advance(session.evidence(), cancel)
    }

    /// Advances the proof to a verdict, however long that takes.
    pub fn settle(&mut self, session: &Session, cancel: &Cancel) -> Result<Verdict, Halt> {
        self.whole.settle(session.evidence(), cancel)
    }

    pub fn complete_up_to(&self, session: &Session) -> Option<usize> {
        let evidence = session.evidence();
        let shown = self.whole.proof.complete_up_to().filter(|_| evidence.contradictions().is_empty())?;
        // There is no set larger than all the items, so the depth that was asked for is reached too.
        Some(if shown >= evidence.rules().depth {
            session.settings.max_edge_size.of(session.items.len())
        } else {
            shown
        })
    }

    /// Open sets to test on their own, so that a strategy with nothing to offer cannot stall the session.
    pub fn open_sets(&self, session: &Session, trouble: &Trouble, count: usize) -> Vec<ItemSet> {
        let testable = self.whole.proof.witnesses(session.evidence()).filter(|set| !trouble.holds_untestable(set));
        admit(session, &[], testable.cloned(), count)
    }

    pub fn propose(
        &mut self,
        session: &Session,
        trouble: &Trouble,
        room: Room,
        cancel: &Cancel,
    ) -> Result<Vec<ItemSet>, Halt> {
        let pending: Vec<_> = session.pending().map(|query| &query.pool).chain(&trouble.probes).cloned().collect();
        let scope = Scope::first(session.evidence(), trouble);
        if !scope.is_whole(session.evidence()) {
            return self.propose_within(scope, session, &pending, room, cancel);
        }
        self.narrowed = None;
        let start = || strategy(session, true);
        let Proposal { pools, outlook } = self.whole.propose(start, session.evidence(), &pending, room, cancel)?;
        outlook.into_iter().for_each(|outlook| session.keep_outlook(outlook));
        Ok(admit(session, &pending, pools, room.count))
    }

    /// Proposes for the first stage in which a set is open.
    fn propose_within(
        &mut self,
        first: Scope,
        session: &Session,
        pending: &[ItemSet],
        room: Room,
        cancel: &Cancel,
    ) -> Result<Vec<ItemSet>, Halt> {
        let evidence = session.evidence();
        let enter = |scope| (View::new(scope, evidence), Learner::default());
        self.narrowed.take_if(|(view, _)| !view.scope().has_limits_of(&first));
        let (view, learner) = self.narrowed.get_or_insert_with(|| enter(first));
        loop {
            view.catch_up(evidence);
            if learner.settle(view.evidence(), cancel)? == Verdict::Open {
                break;
            }
            let Some(next) = view.scope().next(evidence) else { return Ok(Vec::new()) };
            (*view, *learner) = enter(next);
        }
        let inside: Vec<_> = pending.iter().filter_map(|pool| view.project(pool)).collect();
        let mut pools = Vec::new();
        // At depth 0 only the stage's maskers on their own are left.
        if view.evidence().rules().depth > 0 {
            let proposal = learner.propose(|| strategy(session, false), view.evidence(), &inside, room, cancel)?;
            pools = admit(session, pending, view.lift(&proposal.pools), room.count);
        }
        if pools.is_empty() && pending.is_empty() {
            pools = admit(session, pending, view.lift(learner.proof.witnesses(view.evidence())), room.count);
        }
        Ok(pools)
    }
}

/// The paper's algorithms know no bans, so `guided` stands in for them unless they see the `whole` evidence.
fn strategy(session: &Session, whole: bool) -> Box<dyn Strategy> {
    match session.settings.paper(session.items.len()) {
        Ok(Some(choice)) if whole => Box::new(Paper::new(choice, session.seed)),
        _ if session.settings.strategy == StrategyName::Levelwise => Box::new(Levelwise::new()),
        // One that takes over mid-session must not draw the same numbers as the last.
        _ => Box::new(Guided::new(session.seed.wrapping_add(session.queries.len() as u64))),
    }
}

/// The first `count` of `pools` that may be issued and can tell something new.
pub fn admit(
    session: &Session,
    pending: &[ItemSet],
    pools: impl IntoIterator<Item = ItemSet>,
    count: usize,
) -> Vec<ItemSet> {
    let (evidence, rules) = (session.evidence(), &session.rules);
    let mut issued: FxHashSet<ItemSet> = pending.iter().cloned().collect();
    let is_useful = |pool: &ItemSet| {
        pool.last().is_none_or(|last| (last as usize) < rules.items)
            && rules.allows(pool)
            && evidence.implied(pool).is_none()
            && (rules.noise.is_some() || issued.insert(pool.clone()))
    };
    pools.into_iter().filter(is_useful).take(count).collect()
}

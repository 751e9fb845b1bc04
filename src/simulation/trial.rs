//! Plays a strategy against a lab in memory, with no session and no server around it.

use crate::evidence::{Evidence, Observation, Proof, QueryId, Rules, Verdict};
use crate::lattice::ItemSet;
use crate::lattice::search::{Cancel, Work};
use crate::strategy::{Halt, Request, Strategy};

/// What a run has spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub experiments: usize,
    pub rounds: usize,
}

pub struct Trial {
    pub evidence: Evidence,
    pub proof: Proof,
    pub batch: usize,
    /// The most experiments to spend.
    pub budget: Option<usize>,
    pub cost: Cost,
}

impl Trial {
    pub fn new(rules: Rules, batch: usize) -> Self {
        Self { evidence: Evidence::new(rules), proof: Proof::default(), batch, budget: None, cost: Cost::default() }
    }

    /// The next round's pools; none once the evidence is complete or the budget is spent.
    pub fn plan(&mut self, strategy: &mut dyn Strategy) -> Result<Vec<ItemSet>, Halt> {
        let left = self.budget.map(|budget| budget - self.cost.experiments);
        let count = self.batch.min(left.unwrap_or(usize::MAX));
        if self.proof.advance(&self.evidence, &mut Work::unlimited()) == Ok(Verdict::Complete) || count == 0 {
            // A strategy only searches. Under noise, the edges that it found still need their repeats.
            let edges = self.evidence.edges().iter().map(|edge| &edge.items);
            return Ok(edges.filter(|edge| self.evidence.tests_to_confirm(edge, 0) > 0).take(count).cloned().collect());
        }
        let request = Request {
            evidence: &self.evidence,
            proof: &self.proof,
            pending: &[],
            count,
            budget_after: left.map(|left| left - count),
            cancel: &Cancel::default(),
        };
        let pools = strategy.propose(&request)?.pools;
        if pools.is_empty() {
            return Err(Halt::Impractical("the strategy proposed nothing while a set was open".into()));
        }
        Ok(pools)
    }

    /// Runs a round of experiments.
    pub fn answer(&mut self, pools: Vec<ItemSet>, mut lab: impl FnMut(&ItemSet) -> bool) {
        self.cost.experiments += pools.len();
        self.cost.rounds += 1;
        let queries = self.evidence.len() as QueryId + 1..;
        self.evidence.record(queries.zip(pools).map(|(query, pool)| Observation { query, yes: lab(&pool), pool }));
    }

    /// Plans and answers until the end.
    pub fn run(&mut self, strategy: &mut dyn Strategy, mut lab: impl FnMut(&ItemSet) -> bool) -> Result<Cost, Halt> {
        loop {
            let pools = self.plan(strategy)?;
            if pools.is_empty() {
                return Ok(self.cost);
            }
            self.answer(pools, &mut lab);
        }
    }

    /// The confirmed edges within the depth, sorted.
    pub fn edges(&self) -> Vec<ItemSet> {
        let within = |edge: &&ItemSet| edge.len() <= self.evidence.rules().depth;
        let mut edges: Vec<_> = self.evidence.edges().iter().map(|edge| &edge.items).filter(within).cloned().collect();
        edges.sort();
        edges
    }
}

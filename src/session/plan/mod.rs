//! Decides what a session does next: a round, a finding, a block or the conclusion.

use super::entry::{Basis, Conclusion, ProvedEdge};
use super::{Entry, Purpose, Session};
use crate::evidence::{Proof, Verdict};
use crate::lattice::search::{Cancel, Work};
use crate::strategy::guided::Guided;
use crate::strategy::{Request, Strategy};

/// What is kept between the plans of one session. Dropping it costs time, never correctness.
#[derive(Default)]
pub struct Planner {}

impl Planner {
    /// The next entries. Empty only if the session needs no plan, or `cancel` was raised.
    pub fn plan(&mut self, session: &Session, cancel: &Cancel) -> Vec<Entry> {
        if !session.needs_plan() {
            return Vec::new();
        }
        let (evidence, mut proof) = (session.evidence(), Proof::default());
        let complete = proof.advance(evidence, &mut Work::unlimited()) == Ok(Verdict::Complete);
        let complete_up_to = proof.complete_up_to();
        if complete {
            let edges = evidence.edges().iter().cloned().map(ProvedEdge).collect();
            let (basis, unexplained) = (Basis::NoOpenSet, session.unexplained());
            return vec![Entry::Completed(Conclusion { basis, complete_up_to, edges, unexplained }.into())];
        }
        let count = session.settings.batch_size;
        let request = Request { evidence, proof: &proof, pending: &[], count, budget_after: None, cancel };
        let pools = Guided::new(session.seed).propose(&request).unwrap_or_default().pools;
        let pools = pools.into_iter().map(|pool| (Purpose::Search, pool)).collect();
        let layout = session.settings.plate.as_ref().map(|plate| plate.layout(None));
        vec![Entry::Issued { pools, layout, complete_up_to }]
    }
}

//! The five algorithms of Abasi, Bshouty and Mazzawi, *On Exact Learning Monotone DNF from Membership Queries*.
//!
//! The code uses the paper's words and letters. A variable is an item, an assignment a pool and a term an edge;
//! `f` is the lab, `h` the known terms, `r` the largest size of a term and `s` the most terms.

mod choice;
pub mod cover_free;
mod enumerate;
mod find_term;
mod hypothesis;
mod oracle;
mod sweep;

pub use choice::{Algorithm, Choice, DEFAULT_DELTA, Parameters, Refusal};
pub use find_term::find_term_bound;

use self::cover_free::Rows;
use self::find_term::find_term;
use self::hypothesis::Hypothesis;
use self::oracle::{Coroutine, Oracle};
use self::sweep::MOST_ROWS;
use super::guided::Guided;
use super::{Halt, Proposal, Request, Strategy};
use crate::evidence::Evidence;
use crate::lattice::ItemSet;
use crate::lattice::search::Cancel;

/// Runs one of the algorithms. If it ends while sets are open, because a random family was unlucky or the target
/// broke its assumptions, [`Guided`] closes the proof.
pub struct Paper {
    choice: Choice,
    seed: u64,
    /// The number of known terms, and the search for the next.
    search: Option<(usize, Result<Coroutine, Refusal>)>,
    closing: Guided,
}

/// The step that every algorithm repeats (Lemmas 7, 8 and 11).
async fn find_new_term(mq: Oracle, sweep: Rows, r: usize) {
    if let Some(a) = mq.ask_any(sweep).await {
        find_term(&mq, a, r).await;
    }
}

impl Paper {
    pub fn new(choice: Choice, seed: u64) -> Self {
        Self { choice, seed, search: None, closing: Guided::new(seed) }
    }

    /// The algorithm's own next pools; `None` when it has ended.
    pub fn own_pools(&mut self, request: &Request<'_>) -> Result<Option<Vec<ItemSet>>, Halt> {
        let evidence = request.evidence;
        // The algorithms need a monotone `f`.
        if evidence.contradictions().next().is_some() {
            return Ok(None);
        }
        let known = evidence.edges().len();
        let search = match self.search.take() {
            Some((terms, search)) if terms == known => search,
            _ => match self.start(evidence, request.cancel) {
                _ if request.cancel.is_raised() => return Err(Halt::Cancelled),
                search => search,
            },
        };
        match &mut self.search.insert((known, search)).1 {
            Ok(coroutine) => coroutine.resume(request),
            Err(refusal) => Err(Halt::Impractical(refusal.to_string())),
        }
    }

    /// Takes `h` from the evidence, so it does not matter who found those terms.
    fn start(&self, evidence: &Evidence, cancel: &Cancel) -> Result<Coroutine, Refusal> {
        let Parameters { n, r, .. } = self.choice.parameters;
        let h = Hypothesis::new(n, evidence.edges().iter().map(|edge| &edge.items));
        // A yes that no known term explains is what a sweep looks for. The oldest stays the same across a restart.
        let pools: Rows = if let Some(yes) = evidence.unexplained().next() {
            Box::new(std::iter::once(yes.pool.clone()))
        } else {
            match self.choice.sweep(&h, self.seed, cancel) {
                Some(sweep) if sweep.size > MOST_ROWS => {
                    return Err(Refusal::TooManyRows { algorithm: self.choice.algorithm, rows: sweep.size });
                }
                Some(sweep) => Box::new(sweep.rows.map(move |a| h.pool(&a))),
                None => Box::new(std::iter::empty()),
            }
        };
        Ok(Coroutine::new(|mq| find_new_term(mq, pools, r)))
    }
}

impl Strategy for Paper {
    fn propose(&mut self, request: &Request<'_>) -> Result<Proposal, Halt> {
        match self.own_pools(request)? {
            Some(pools) => Ok(pools.into()),
            None => self.closing.propose(request),
        }
    }
}

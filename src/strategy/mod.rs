//! Strategies propose pools. They decide nothing: a poor one costs experiments, never correctness.

pub mod bounds;
pub mod guided;
pub mod hint;
mod knowledge;
pub mod levelwise;
mod outlook;
pub mod paper;
pub mod sieve;

pub use knowledge::Knowledge;
pub use outlook::{Outlook, Ranges};

use crate::evidence::{Evidence, Proof};
use crate::lattice::ItemSet;
use crate::lattice::search::Cancel;

/// A way of choosing experiments.
///
/// A strategy can start from any evidence. It may keep state between calls as long as it is given the same
/// growing [`Evidence`]; when that is rebuilt, the caller starts a new strategy too.
pub trait Strategy: Send {
    /// At most `request.count` pools that the rules allow and whose answers are not implied. Without noise they
    /// differ from each other and from the pending ones. Empty only when nothing is worth asking before those
    /// are answered, or no set is open.
    fn propose(&mut self, request: &Request<'_>) -> Result<Proposal, Halt>;

    /// Tells it the ids of the answers so far that a user brought, which are no random sample.
    fn note_observations(&mut self, _queries: &ItemSet) {}
}

pub struct Request<'a> {
    pub evidence: &'a Evidence,
    /// Advanced on `evidence` by the caller, unless its work ran out.
    pub proof: &'a Proof,
    /// Pools that were issued and await their answers.
    pub pending: &'a [ItemSet],
    /// The most pools to propose; at least 1.
    pub count: usize,
    /// Under a budget, the most experiments that can still follow this round.
    pub budget_after: Option<usize>,
    pub cancel: &'a Cancel,
}

#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub pools: Vec<ItemSet>,
    /// What the strategy believes, if it keeps beliefs. Never evidence.
    pub outlook: Option<Outlook>,
}

/// Why a strategy proposes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    #[error("planning was cancelled")]
    Cancelled,
    /// The strategy cannot go on. The text tells the user why, and what to use instead.
    #[error("{0}")]
    Impractical(String),
}

impl From<Vec<ItemSet>> for Proposal {
    fn from(pools: Vec<ItemSet>) -> Self {
        Self { pools, outlook: None }
    }
}

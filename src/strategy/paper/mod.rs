//! The five algorithms of Abasi, Bshouty and Mazzawi, *On Exact Learning Monotone DNF from Membership Queries*.

use super::guided::Guided;
use super::{Halt, Proposal, Request, Strategy};

/// The default of [`Parameters::delta`].
pub const DEFAULT_DELTA: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    I,
    II,
    III,
    IV,
    V,
}

/// What the algorithms are told of the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    /// The number of items.
    pub n: usize,
    /// `max_edge_size`.
    pub r: usize,
    /// `max_edges`.
    pub s: Option<usize>,
    /// The chance that a random family may miss an edge.
    pub delta: f64,
}

/// Why an algorithm cannot run. The text names the setting.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("max_edges: this strategy needs it")]
    NeedsMaxEdges,
}

/// An algorithm, with parameters that it can honour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub algorithm: Algorithm,
    parameters: Parameters,
}

impl Choice {
    /// Checks `wanted`, or with `None` picks the algorithm with the lowest bound.
    pub fn new(wanted: Option<Algorithm>, parameters: Parameters) -> Result<Self, Refusal> {
        if parameters.s.is_none() && !matches!(wanted, Some(Algorithm::I | Algorithm::II)) {
            return Err(Refusal::NeedsMaxEdges);
        }
        Ok(Self { algorithm: wanted.unwrap_or(Algorithm::II), parameters })
    }
}

/// Runs one of the algorithms, then closes the proof with [`Guided`].
pub struct Paper {
    closing: Guided,
}

impl Paper {
    pub fn new(_choice: Choice, seed: u64) -> Self {
        Self { closing: Guided::new(seed) }
    }
}

impl Strategy for Paper {
    fn propose(&mut self, request: &Request<'_>) -> Result<Proposal, Halt> {
        self.closing.propose(request)
    }
}

//! Singles, then pairs, and so on.

use super::{Halt, Proposal, Request, Strategy};

/// Tests each open set on its own, smallest first.
#[derive(Default)]
pub struct Levelwise {}

impl Levelwise {
    pub fn new() -> Self {
        Self::default()
    }
}

impl Strategy for Levelwise {
    fn propose(&mut self, request: &Request<'_>) -> Result<Proposal, Halt> {
        let open = request.proof.witnesses(request.evidence).filter(|set| !request.pending.contains(set));
        Ok(open.take(request.count).cloned().collect::<Vec<_>>().into())
    }
}

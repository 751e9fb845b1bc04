//! The proof of completeness, kept up as answers arrive.

use super::{Evidence, OpenSets, Reach};
use crate::lattice::ItemSet;
use crate::lattice::search::{Stopped, Work};

/// Open sets kept from one search, so that most answers need no new one.
const WITNESSES: usize = 64;
/// Steps spent on finding more of them after the first.
const SPARE_STEPS: u64 = 200_000;

/// How deep the evidence is complete, and open sets that show why it is no deeper.
///
/// It follows one growing [`Evidence`]. Start a new one when that is rebuilt.
#[derive(Clone, Debug, Default)]
pub struct Proof {
    /// No set with fewer items than this is open.
    level: usize,
    witnesses: Vec<ItemSet>,
    /// The number of edges and of contradictions that the level was shown with.
    shown_with: (usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No allowed set within the depth is open.
    Complete,
    /// Some set is open: see [`Proof::witnesses`].
    Open,
}

impl Proof {
    /// Brings the proof up to date. When `work` runs out, what was shown so far stands.
    pub fn advance(&mut self, evidence: &Evidence, work: &mut Work) -> Result<Verdict, Stopped> {
        let depth = evidence.rules().depth;
        let clashes = evidence.contradictions().len();
        // A contradiction can unlist an edge, and under noise any answer can reopen a set.
        let may_reopen = evidence.rules().noise.is_some()
            || evidence.edges().len() < self.shown_with.0
            || clashes != self.shown_with.1;
        self.shown_with = (evidence.edges().len(), clashes);
        while self.witnesses.last().is_some_and(|set| !evidence.is_open(set)) {
            self.witnesses.pop();
        }
        if may_reopen {
            self.level = 0;
        }
        while self.level <= depth {
            if self.witnesses.last().is_some_and(|set| set.len() <= self.level) {
                return Ok(Verdict::Open);
            }
            let mut search = OpenSets::new(evidence, self.level, Reach::Minimal);
            if let Some(first) = search.next(work)? {
                let mut spare = Work::steps(SPARE_STEPS);
                let more = std::iter::from_fn(|| search.next(&mut spare).ok().flatten());
                self.witnesses = std::iter::once(first).chain(more).take(WITNESSES).collect();
                return Ok(Verdict::Open);
            }
            self.level = if search.was_cut_by_depth() { self.level + 1 } else { depth + 1 };
        }
        self.witnesses.clear();
        Ok(Verdict::Complete)
    }

    /// The largest size up to which it is shown that no allowed set is open.
    pub fn complete_up_to(&self) -> Option<usize> {
        self.level.checked_sub(1)
    }

    /// After [`Verdict::Open`], at least one smallest open set.
    pub fn witnesses<'a>(&'a self, evidence: &'a Evidence) -> impl Iterator<Item = &'a ItemSet> {
        self.witnesses.iter().rev().filter(|set| evidence.is_open(set))
    }
}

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
    /// The evidence's count of reopenings when the level was shown.
    shown_with: usize,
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
        while self.witnesses.last().is_some_and(|set| !evidence.is_open(set)) {
            self.witnesses.pop();
        }
        if std::mem::replace(&mut self.shown_with, evidence.reopenings) != evidence.reopenings {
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

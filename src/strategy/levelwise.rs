//! The blank, then singles, then pairs, and so on, each on its own and never a superset of an edge.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Halt, Proposal, Request, Strategy};
use crate::evidence::{OpenSets, Reach};
use crate::lattice::search::{BreadthFirst, Work};
use crate::lattice::{Item, ItemSet};

/// The fewest sets to queue at a time.
const LEAST_QUEUED: usize = 256;
/// Steps for filling the last round of a level from the next one.
const LOOK_AHEAD_STEPS: u64 = 2_000_000;

/// Tests the minimal open sets, smallest first.
///
/// A search for them has to get past everything that is answered. So each search queues as many sets as there are
/// answers, which keeps the time per answer level and the memory in proportion to the evidence.
#[derive(Default)]
pub struct Levelwise {
    /// Lists, because a bit vector for a pair can take kilobytes.
    queue: BreadthFirst<SmallVec<Item, 4>>,
}

impl Levelwise {
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves sets from the queue to `round` until that is full.
    fn take(&mut self, request: &Request<'_>, taken: &mut FxHashSet<ItemSet>, round: &mut Vec<ItemSet>) {
        let evidence = request.evidence;
        while round.len() < request.count
            && let Some(items) = self.queue.pop_front()
        {
            let set = ItemSet::from(&items[..]);
            let is_minimal = set.len() <= lowest_level(request) || is_minimal(request, &set);
            let is_unknown = evidence.implied(&set).is_none() && !evidence.barriers().has_subset_of(&set);
            if is_minimal && is_unknown && taken.insert(set.clone()) {
                round.push(set);
            }
        }
    }

    /// Queues sets of the lowest level that has open ones and, if those do not fill the round, of the next.
    fn refill(&mut self, request: &Request<'_>, taken: &FxHashSet<ItemSet>, short: usize) -> Result<(), Halt> {
        let evidence = request.evidence;
        let deepest = evidence.rules().depth.min(evidence.rules().cap);
        let wanted = evidence.len().max(LEAST_QUEUED).max(short);
        // While this set stays open the proof needs no search of its own, so it goes last.
        let witness = request.proof.witnesses(evidence).next();
        let mut looking_ahead = false;
        for level in lowest_level(request)..=deepest {
            let mut work = Work::new(if looking_ahead { LOOK_AHEAD_STEPS } else { u64::MAX }, request.cancel);
            let mut search = OpenSets::new(evidence, level, Reach::Minimal);
            let (mut any_open, mut last) = (false, None);
            while self.queue.len() < wanted
                && let Ok(Some(set)) = search.next(&mut work)
            {
                any_open = true;
                if set.len() < level || taken.contains(&set) || looking_ahead && !is_minimal(request, &set) {
                    continue;
                }
                if Some(&set) == witness {
                    last = Some(set.iter().collect());
                } else {
                    self.queue.push_back(set.iter().collect());
                }
            }
            self.queue.extend(last);
            if request.cancel.is_raised() {
                return Err(Halt::Cancelled);
            }
            if looking_ahead || self.queue.len() >= short || !search.was_cut_by_depth() {
                break;
            }
            looking_ahead = any_open;
        }
        Ok(())
    }
}

/// No smaller set is open.
fn lowest_level(request: &Request<'_>) -> usize {
    request.proof.complete_up_to().map_or(0, |size| size + 1)
}

fn is_minimal(request: &Request<'_>, set: &ItemSet) -> bool {
    set.iter().all(|item| request.evidence.is_cleared(&set.without(item)))
}

impl Strategy for Levelwise {
    fn propose(&mut self, request: &Request<'_>) -> Result<Proposal, Halt> {
        let mut taken = request.pending.iter().cloned().collect();
        let mut round = Vec::new();
        self.take(request, &mut taken, &mut round);
        if round.len() < request.count {
            self.refill(request, &taken, request.count - round.len())?;
            self.take(request, &mut taken, &mut round);
        }
        Ok(round.into())
    }
}

//! Wells that test a suspect on its own.

use itertools::Itertools;
use rand::seq::SliceRandom;

use super::Plate;
use crate::lattice::ItemSet;
use crate::strategy::guided::Random;
use crate::strategy::guided::belief::Suspect;
use crate::strategy::guided::choose::{Reason, confirmation};
use crate::strategy::guided::prior::Candidate;
use crate::strategy::guided::tuning::direct::*;

impl Plate<'_> {
    /// Tests the suspects that are likely enough to repay a well.
    pub(super) fn test_likely(&mut self, suspects: &[Suspect], is_last_round: bool) {
        // In the last round of a budget, only a direct test can still confirm an edge.
        let least = if is_last_round {
            WORTH_TESTING_LAST
        } else if self.is_blind() {
            WORTH_TESTING_BLIND
        } else if self.is_early() {
            WORTH_TESTING_EARLY
        } else {
            WORTH_TESTING
        };
        let likely = suspects.partition_point(|suspect| suspect.chance >= least);
        self.test(&suspects[..likely], |one| if one.chance > WORTH_CONFIRMING { one.tests } else { one.tests.min(1) });
    }

    /// Before any answer, tests the best hinted sets of each size, to learn in one round what the hints are worth.
    /// The pools shun the next best: that costs little if the hints are wrong, and keeps most from reacting if not.
    pub(super) fn try_hints(&mut self, rng: &mut Random) {
        if self.posterior.fair_answers().next().is_some() {
            return;
        }
        let hinted =
            self.sets.iter().filter(|(set, value)| *value > 0.0 && set.stratum.is_hinted()).map(|&(set, _)| set);
        let mut hinted: Vec<_> = hinted.collect();
        hinted.shuffle(rng);
        hinted.sort_by(|a, b| b.intensity.total_cmp(&a.intensity));
        let mut ahead = vec![0; self.posterior.sizes() + 1];
        let turn = |set: &Candidate| {
            ahead[set.members.len()] += 1;
            ahead[set.members.len()]
        };
        let turns: Vec<_> =
            hinted.iter().copied().map(turn).zip(hinted.iter().copied()).sorted_by_key(|&(turn, _)| turn).collect();
        let most = |size: usize| self.posterior.evidence.rules().items * size * size / ITEMS_PER_SHUNNED;
        let shunned = turns.iter().filter(|(turn, set)| *turn <= most(set.members.len()));
        self.shunned = shunned.map(|&(_, set)| Candidate { intensity: SHUNNED, ..set.clone() }).collect();
        for (_, set) in turns.into_iter().take(self.capacity / WELLS_PER_TRIAL) {
            let pool = set.members[..].into();
            if self.room() > 0 && self.is_new(&pool) {
                self.choose(Reason::Hint, pool);
            }
        }
    }

    /// Clears the stems of the hinted sets that have reacted on their own, or that this round tries.
    pub(super) fn confirm(&mut self, rng: &mut Random) {
        let mut sets = confirmation::waiting(self.posterior);
        sets.extend(self.wells.iter().filter(|well| self.posterior.is_hinted(well)));
        let mut stems = confirmation::stems(self.posterior, &sets);
        for _ in 0..(self.capacity / WELLS_PER_CONFIRMING).min(self.room()) {
            if stems.is_empty() {
                return;
            }
            let Some(pool) = confirmation::pool(self.posterior, &stems, &self.sets, rng) else { return };
            stems.retain(|stem| !stem.is_subset(&pool));
            if self.is_new(&pool) {
                self.choose(Reason::Confirm, pool);
            }
        }
    }

    /// The wells that a suspect lacks to have `tests`.
    pub(super) fn lacking(&self, suspect: &ItemSet, tests: usize) -> usize {
        tests.saturating_sub(self.wells.iter().filter(|well| *well == suspect).count())
    }

    /// Tests each suspect on its own, as often as `tests` says for it and its chance.
    pub(super) fn test(&mut self, suspects: &[Suspect], tests: impl Fn(&Suspect) -> usize) {
        for suspect in suspects {
            for _ in 0..self.lacking(&suspect.set, tests(suspect)).min(self.room()) {
                self.choose(Reason::Suspect, suspect.set.clone());
            }
        }
    }
}

//! Wells that test a suspect on its own.

use super::Plate;
use crate::lattice::ItemSet;
use crate::strategy::guided::Random;
use crate::strategy::guided::belief::Suspect;
use crate::strategy::guided::choose::Reason;
use crate::strategy::guided::tuning::direct::*;

impl Plate<'_> {
    /// Tests the suspects that are likely enough to repay a well.
    pub(super) fn test_likely(&mut self, suspects: &[Suspect], is_last_round: bool, rng: &mut Random) {
        // In the last round of a budget, only a direct test can still confirm an edge.
        let least = if is_last_round {
            WORTH_TESTING_LAST
        } else if self.is_early() {
            WORTH_TESTING_EARLY
        } else {
            WORTH_TESTING
        };
        let likely = suspects.partition_point(|suspect| suspect.chance >= least);
        self.test(
            &suspects[..likely],
            |one| if one.chance > WORTH_CONFIRMING { one.tests } else { one.tests.min(1) },
            rng,
        );
    }

    /// The wells that a suspect lacks to have `tests`.
    pub(super) fn lacking(&self, suspect: &ItemSet, tests: usize) -> usize {
        tests.saturating_sub(self.wells.iter().filter(|well| *well == suspect).count())
    }

    /// Tests each suspect on its own, as often as `tests` says for it and its chance.
    pub(super) fn test(&mut self, suspects: &[Suspect], tests: impl Fn(&Suspect) -> usize, rng: &mut Random) {
        for suspect in suspects {
            for _ in 0..self.lacking(&suspect.set, tests(suspect)).min(self.room()) {
                self.choose(Reason::Suspect, suspect.set.clone(), rng);
            }
        }
    }
}

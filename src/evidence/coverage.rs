//! The share of the sets of each size that is no longer open.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Evidence, OpenSets, Reach};
use crate::lattice::search::Work;

/// Shares are given for sizes up to this.
const LARGEST: usize = 16;
/// Steps for an exact count of one size, before it is sampled instead.
const COUNTING_STEPS: u64 = 400_000;
const SAMPLES: usize = 2000;

/// How much of one size is settled: cleared, or holding an edge or a ban.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coverage {
    pub size: usize,
    pub share: f64,
    /// False when the share comes from a sample. Then it is below 1, and right to about 0.02.
    pub exact: bool,
}

impl Evidence {
    /// The coverage of each size from 1 to the depth, or to 16.
    pub fn cleared_shares(&self) -> Vec<Coverage> {
        let coverage = |size: usize| match self.count_open(size) {
            Some(open) => {
                let sought = self.rules.sides.count(self.rules.items, size).max(1.0);
                Coverage { size, share: 1.0 - open as f64 / sought, exact: true }
            }
            None => {
                let mut rng = ChaCha8Rng::seed_from_u64(size as u64);
                let draws = self.rules.sides.draws(self.rules.items, size, &mut rng).take(SAMPLES);
                let open = draws.filter(|set| self.is_open(set)).count();
                Coverage { size, share: 1.0 - open.max(1) as f64 / SAMPLES as f64, exact: false }
            }
        };
        (1..=self.rules.depth.min(LARGEST)).map(coverage).collect()
    }

    fn count_open(&self, size: usize) -> Option<usize> {
        let (mut search, mut work) = (OpenSets::new(self, size, Reach::All), Work::steps(COUNTING_STEPS));
        let mut count = 0;
        while let Some(set) = search.next(&mut work).ok()? {
            count += usize::from(set.len() == size);
        }
        Some(count)
    }
}

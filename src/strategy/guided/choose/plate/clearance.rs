//! What the proof still needs of a round, followed well by well in a few worlds.

use rayon::prelude::*;

use crate::strategy::guided::assay::Clearing;
use crate::strategy::guided::belief::{Posterior, Worlds};
use crate::strategy::guided::prior::Candidate;
use crate::strategy::guided::tuning::clearance::*;

/// The number of followed worlds.
pub const FOLLOWED: usize = Followed::BITS as usize;

/// A bit for each followed world.
pub type Followed = u64;

/// What one open set needs.
pub struct Needs {
    /// For each world, the no answers that would clear it.
    nos: [u8; FOLLOWED],
    /// The worlds in which it holds no edge and is not yet cleared.
    pub open: Followed,
    /// The worlds in which some well with it holds no edge.
    covered: Followed,
}

/// The followed worlds that pass a test.
pub fn followed(test: impl Fn(usize) -> bool) -> Followed {
    (0..FOLLOWED).fold(0, |worlds, world| worlds | Followed::from(test(world)) << world)
}

/// The share of all followed worlds.
pub fn share(worlds: Followed) -> f64 {
    f64::from(worlds.count_ones()) / FOLLOWED as f64
}

impl Needs {
    /// The needs of `sets` before any well. A set that is worth nothing needs nothing.
    pub fn of(posterior: &Posterior<'_>, sets: &[(&Candidate, f64)], worlds: &Worlds) -> Vec<Self> {
        let (evidence, holding) = (posterior.evidence, worlds.index(FOLLOWED));
        let noisy = Clearing::with_more_edges(evidence, worlds.mean_edges().round()).map(|bounds| {
            // Pools that hold an edge stop counting once it is confirmed, and the bound rises with the edges.
            let quiet = |pools| worlds.quiet_members(pools, evidence.rules().depth, FOLLOWED);
            (bounds, quiet(&posterior.pools), quiet(evidence.no_pools()))
        });
        let nos = |set: &Candidate| {
            let Some((bounds, false_yeses, true_nos)) = &noisy else { return [1; FOLLOWED] };
            let yeses = posterior.pools.supersets(set.members.iter().copied());
            let nos = evidence.against(&set.members[..].into());
            std::array::from_fn(|world| {
                let enough = bounds.nos_to_clear(yeses.common(&false_yeses[world]));
                enough.saturating_sub(nos.common(&true_nos[world])).min(MOST_NOS) as u8
            })
        };
        let needs = |&(set, value): &(&Candidate, f64)| {
            let nos = nos(set);
            let inert = if value == 0.0 { 0 } else { !holding.worlds_with_edge_in(&set.members) };
            Self { open: inert & followed(|world| nos[world] > 0), nos, covered: 0 }
        };
        sets.par_iter().map(needs).collect()
    }

    /// The no answers that it needs, summed over `worlds`.
    pub fn total(&self, worlds: Followed) -> u32 {
        let open = self.open & worlds;
        if open == 0 {
            0
        } else {
            (0..FOLLOWED).map(|world| u32::from(self.nos[world]) * (open >> world & 1) as u32).sum()
        }
    }

    /// The no answers that it needs in most of `worlds`.
    pub fn usual(&self, worlds: Followed) -> usize {
        let needing = |nos| self.open & worlds & followed(|world| self.nos[world] >= nos);
        (1..).take_while(|&nos| 2 * needing(nos).count_ones() > worlds.count_ones()).count()
    }

    /// How much one more well with the set tells about it, from 0 to about 1.
    pub fn freshness(&self) -> f64 {
        share(self.open & !self.covered) + REPEAT_WORTH * share(self.open)
    }

    /// Takes in a well with the set, which holds no edge in the `quiet` worlds.
    ///
    /// A false yes is not drawn: its repeat takes another round, which spare cover in this one would not save.
    pub fn meet(&mut self, quiet: Followed) {
        if self.open == 0 {
            return;
        }
        (0..FOLLOWED).for_each(|world| self.nos[world] = self.nos[world].saturating_sub((quiet >> world & 1) as u8));
        self.open &= followed(|world| self.nos[world] > 0);
        self.covered |= quiet;
    }
}

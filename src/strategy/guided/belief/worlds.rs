//! Whole hypergraphs drawn from the posterior, to see how the wells of one round would answer together.

use rand::seq::SliceRandom;
use rand_distr::{Distribution, Gamma, Poisson};
use rustc_hash::FxHashMap;

use super::{Posterior, Suspect, World};
use crate::lattice::{Family, Item, ItemSet};
use crate::strategy::guided::id::Id;
use crate::strategy::guided::prior::Candidate;
use crate::strategy::guided::tuning::worlds::*;
use crate::strategy::guided::{Random, pick, running};

pub struct Worlds {
    sets: Vec<Candidate>,
    /// For each world, its unconfirmed edges among `sets`.
    edges: Vec<World>,
}

/// The edges of a few worlds by their first item, each with a bit for every world that has it.
pub struct Index<'a>(FxHashMap<Item, Vec<(&'a [Item], u64)>>);

impl Worlds {
    /// Adds edges from outside the yes-pools to each of the chain's samples.
    pub fn new(posterior: &Posterior<'_>, rng: &mut Random) -> Self {
        let drawn = posterior.draw_outside(&ItemSet::full(posterior.evidence.rules().items), rng);
        let all: Vec<&Candidate> = posterior.inside.iter().chain(&posterior.outside).chain(&drawn).collect();
        let mut edges = posterior.worlds.clone();
        for (stratum, &shape) in (0..).zip(&posterior.shapes) {
            let of_stratum =
                Id::all().zip(&all).skip(posterior.inside.len()).filter(|(_, set)| set.stratum.index() == stratum);
            let totals = running(of_stratum.map(|(at, set)| (at, set.mass())));
            let total = totals.last().map_or(0.0, |&(_, total)| total);
            let Ok(rate) = Gamma::new(shape, total / shape) else { continue };
            for world in edges.iter_mut().take_while(|_| !posterior.cancel.is_raised()) {
                let count = Poisson::new(rate.sample(rng)).map_or(0.0, |count| count.sample(rng));
                for _ in 0..(count as usize).min(MOST_EDGES) {
                    world.push(pick(&totals, rng));
                }
            }
        }
        // Only the sets that some world holds are kept.
        let (mut sets, mut places) = (Vec::new(), FxHashMap::default());
        for edge in edges.iter_mut().flatten() {
            *edge = *places.entry(*edge).or_insert_with(|| {
                sets.push(all[edge.index()].clone());
                Id::new(sets.len() - 1)
            });
        }
        // The chain's samples come in runs, and the first few worlds must stand for all.
        edges.shuffle(rng);
        Self { sets, edges }
    }

    pub fn len(&self) -> usize {
        self.edges.len()
    }

    pub fn reactions(&self, pool: &ItemSet) -> Vec<bool> {
        let held: Vec<bool> = self.sets.iter().map(|set| pool.contains_all(&set.members)).collect();
        self.edges.iter().map(|world| world.iter().any(|&set| held[set.index()])).collect()
    }

    /// The mean number of unconfirmed edges.
    pub fn mean_edges(&self) -> f64 {
        self.edges.iter().map(Vec::len).sum::<usize>() as f64 / self.len() as f64
    }

    /// For each of the first `count` worlds, the members of `pools` that hold none of its edges within `depth`.
    pub fn quiet_members(&self, pools: &Family, depth: usize, count: usize) -> Vec<ItemSet> {
        let quiet = |world: &World| {
            let mut quiet = ItemSet::full(pools.len());
            let edges = world.iter().map(|&set| &self.sets[set].members).filter(|edge| edge.len() <= depth);
            edges.for_each(|edge| quiet.subtract(&pools.supersets(edge.iter().copied())));
            quiet
        };
        self.edges.iter().take(count).map(quiet).collect()
    }

    /// For each world, the least `rank` of its edges; `usize::MAX` if it has none.
    pub fn least(&self, rank: impl Fn(&[Item]) -> usize) -> Vec<usize> {
        let ranks: Vec<usize> = self.sets.iter().map(|set| rank(&set.members)).collect();
        self.edges.iter().map(|world| world.iter().map(|set| ranks[set.index()]).fold(usize::MAX, usize::min)).collect()
    }

    /// For each world, how far down the list of suspects one must test to meet all its edges.
    pub fn suspects_needed(&self, posterior: &Posterior<'_>, suspects: &[Suspect]) -> Vec<usize> {
        let ranks: FxHashMap<Vec<Item>, usize> =
            suspects.iter().map(|suspect| suspect.set.iter().collect()).zip(1..).collect();
        let rank = |set: &Candidate| {
            if posterior.is_small(set) { ranks.get(&set.members[..]).copied().unwrap_or(usize::MAX) } else { 0 }
        };
        let ranks: Vec<usize> = self.sets.iter().map(rank).collect();
        self.edges.iter().map(|world| world.iter().map(|&set| ranks[set.index()]).max().unwrap_or(0)).collect()
    }

    /// Indexes the first `count` worlds; at most 64.
    pub fn index(&self, count: usize) -> Index<'_> {
        let mut masks = vec![0u64; self.sets.len()];
        for (world, edges) in self.edges.iter().take(count).enumerate() {
            edges.iter().for_each(|&set| masks[set.index()] |= 1 << world);
        }
        let mut index: FxHashMap<Item, Vec<_>> = FxHashMap::default();
        for (set, mask) in self.sets.iter().zip(masks).filter(|&(_, mask)| mask != 0) {
            index.entry(set.members[0]).or_default().push((&set.members[..], mask));
        }
        Index(index)
    }
}

impl Index<'_> {
    pub fn worlds_with_edge_in(&self, members: &[Item]) -> u64 {
        let edges = members.iter().filter_map(|item| self.0.get(item)).flatten();
        edges.filter(|(edge, _)| edge.iter().all(|item| members.contains(item))).fold(0, |all, (_, mask)| all | mask)
    }
}

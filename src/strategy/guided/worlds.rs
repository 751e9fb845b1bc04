//! Whole hypergraphs drawn from the posterior, to see how the wells of one round would answer together.

use std::collections::VecDeque;

use rand::seq::SliceRandom;
use rand_distr::{Distribution, Gamma, Poisson};
use rustc_hash::FxHashMap;

use super::model::Candidate;
use super::order::Order;
use super::posterior::Posterior;
use super::suspect::Suspect;
use super::{Random, pick};
use crate::lattice::{Family, Item, ItemSet};

/// A world with more unknown edges of one size than this keeps only so many. It bounds the work on dense graphs.
const MOST_EDGES: usize = 2000;
/// How far the cuts that are tried lie on either side of the goal, as a share of it.
const SPREAD: f64 = 0.24;

pub struct Worlds {
    sets: Vec<Candidate>,
    /// For each world, its unconfirmed edges among `sets`.
    edges: Vec<Vec<u32>>,
}

/// The edges of a few worlds by their first item, each with a bit for every world that has it.
pub struct Index<'a>(FxHashMap<Item, Vec<(&'a [Item], u64)>>);

impl Worlds {
    /// Adds edges from outside the yes-pools to each of the chain's samples.
    pub fn new(posterior: &Posterior<'_>, rng: &mut Random) -> Self {
        let drawn = posterior.draw_outside(&ItemSet::full(posterior.evidence.rules().items), rng);
        let all: Vec<&Candidate> = posterior.inside.iter().chain(&posterior.outside).chain(&drawn).collect();
        let mut edges = posterior.worlds.clone();
        for (size, &shape) in (1..).zip(&posterior.shapes) {
            let mut total = 0.0;
            let of_size = (0u32..).zip(&all).skip(posterior.inside.len()).filter(|(_, set)| set.members.len() == size);
            let totals: Vec<(u32, f64)> = of_size
                .map(|(at, set)| {
                    total += set.mass();
                    (at, total)
                })
                .collect();
            let Ok(rate) = Gamma::new(shape, total / shape) else { continue };
            for world in &mut edges {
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
                sets.push(all[*edge as usize].clone());
                sets.len() as u32 - 1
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
        self.edges.iter().map(|world| world.iter().any(|&set| held[set as usize])).collect()
    }

    /// The mean number of unconfirmed edges.
    pub fn mean_edges(&self) -> f64 {
        self.edges.iter().map(Vec::len).sum::<usize>() as f64 / self.len() as f64
    }

    /// For each of the first `count` worlds, the members of `pools` that hold none of its edges within `depth`.
    pub fn quiet_members(&self, pools: &Family, depth: usize, count: usize) -> Vec<ItemSet> {
        let quiet = |world: &Vec<u32>| {
            let mut quiet = ItemSet::full(pools.len());
            let edges = world.iter().map(|&set| &self.sets[set as usize].members).filter(|edge| edge.len() <= depth);
            edges.for_each(|edge| quiet.subtract(&pools.supersets(edge.iter().copied())));
            quiet
        };
        self.edges.iter().take(count).map(quiet).collect()
    }

    pub fn quiet_shares(&self, order: &Order) -> Vec<f64> {
        order.quiet_shares(&self.sets, &self.edges)
    }

    /// A few prefixes that react in about a share `goal` of the worlds, each with its reactions.
    pub fn cuts(&self, order: &Order, goal: f64) -> Vec<(usize, Vec<bool>)> {
        let entries: Vec<usize> = self.sets.iter().map(|set| order.entry(&set.members)).collect();
        let first = |world: &Vec<u32>| world.iter().map(|&set| entries[set as usize]).fold(usize::MAX, usize::min);
        let firsts: Vec<usize> = self.edges.iter().map(first).collect();
        let mut sorted = firsts.clone();
        sorted.sort_unstable();
        let at = |share: f64| sorted[(share * sorted.len() as f64) as usize];
        let mut lengths =
            [at(goal * (1.0 - SPREAD)), at(goal).saturating_sub(1), at(goal * (1.0 + SPREAD)).saturating_sub(1)]
                .map(|length| length.min(order.items.len()))
                .to_vec();
        lengths.sort_unstable();
        lengths.dedup();
        lengths.into_iter().map(|length| (length, firsts.iter().map(|&first| first <= length).collect())).collect()
    }

    /// For each world, how far down the list of suspects one must test to meet all its edges.
    pub fn suspects_needed(&self, posterior: &Posterior<'_>, suspects: &[Suspect]) -> Vec<usize> {
        let ranks: FxHashMap<Vec<Item>, usize> =
            suspects.iter().map(|suspect| suspect.set.iter().collect()).zip(1..).collect();
        let rank = |set: &Candidate| {
            if posterior.is_small(set) { ranks.get(&set.members[..]).copied().unwrap_or(usize::MAX) } else { 0 }
        };
        let ranks: Vec<usize> = self.sets.iter().map(rank).collect();
        self.edges.iter().map(|world| world.iter().map(|&set| ranks[set as usize]).max().unwrap_or(0)).collect()
    }

    /// Indexes the first `count` worlds; at most 64.
    pub fn index(&self, count: usize) -> Index<'_> {
        let mut masks = vec![0u64; self.sets.len()];
        for (world, edges) in self.edges.iter().take(count).enumerate() {
            edges.iter().for_each(|&set| masks[set as usize] |= 1 << world);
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

/// The variance of a well's answer over the worlds that the other wells do not explain, by Gram–Schmidt.
pub struct Novelty {
    basis: VecDeque<Vec<f32>>,
    worlds: usize,
}

impl Novelty {
    pub fn new(worlds: usize) -> Self {
        Self { basis: VecDeque::new(), worlds }
    }

    pub fn of(&self, reactions: &[bool]) -> f64 {
        let answers = centred(reactions);
        let explained: f32 = self.basis.iter().map(|axis| dot(axis, &answers).powi(2)).sum();
        f64::from(dot(&answers, &answers) - explained) / (self.worlds - self.basis.len()) as f64
    }

    pub fn add(&mut self, reactions: &[bool]) {
        let mut rest = centred(reactions);
        for axis in &self.basis {
            let along = dot(axis, &rest);
            rest.iter_mut().zip(axis).for_each(|(value, axis)| *value -= along * axis);
        }
        let length = dot(&rest, &rest).sqrt();
        if length > 0.1 {
            self.basis.push_back(rest.into_iter().map(|value| value / length).collect());
        }
        // Too many axes would explain any answer by chance.
        if self.basis.len() > self.worlds / 3 {
            self.basis.pop_front();
        }
    }
}

fn centred(reactions: &[bool]) -> Vec<f32> {
    let mean = reactions.iter().filter(|&&reacts| reacts).count() as f32 / reactions.len() as f32;
    reactions.iter().map(|&reacts| f32::from(reacts) - mean).collect()
}

/// Sums in lanes, which lets the compiler vectorise. The number of worlds is a multiple of their number.
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut lanes = [0.0; 16];
    for (left, right) in left.as_chunks::<16>().0.iter().zip(right.as_chunks::<16>().0) {
        (0..16).for_each(|lane| lanes[lane] += left[lane] * right[lane]);
    }
    lanes.iter().sum()
}

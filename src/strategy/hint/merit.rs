//! How well a hint foretold the edges that were found.

use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::{Classes, Hint, Members, key};
use crate::lattice::{Item, ItemSet, choose};

/// The random sets of each size that the edges are held against.
const RIVALS: usize = 2000;

impl Hint {
    /// The chance that the hint ranks an edge above a random set of its size, ties counting half: the area under the
    /// ROC curve. Labels rank a set by how many of the other edges have the same ones. `None` without edges.
    pub fn auc(&self, items: usize, edges: &[&ItemSet]) -> Option<f64> {
        let edges: Vec<Members> =
            edges.iter().filter(|edge| !edge.is_empty()).map(|edge| edge.iter().collect()).collect();
        let cells = self.classes.iter().flat_map(|classes| edges.iter().map(|edge| classes.cell(edge)));
        let cells: FxHashMap<u64, usize> = cells.counts().into_iter().collect();
        let standing = |set: &[Item], is_edge: bool| match (&self.ranking, &self.classes) {
            (Some(ranking), _) => ranking.rank(key(set)).map_or(f64::MIN, |rank| f64::from(rank.top)),
            (None, Some(classes)) if self.levels.is_empty() => {
                let others = cells.get(&classes.cell(set)).map_or(0, |&edges| edges - usize::from(is_edge));
                others as f64 / (cell_size(classes, set) - 1.0).max(1.0)
            }
            _ => f64::from(self.level(set)),
        };
        let (mut rng, mut wins) = (ChaCha8Rng::seed_from_u64(0), 0.0);
        for (size, edges) in edges.iter().into_group_map_by(|edge| edge.len()).into_iter().sorted() {
            let draw =
                |_| rand::seq::index::sample(&mut rng, items, size).iter().map(|item| item as Item).sorted().collect();
            let rivals = (0..RIVALS).map(draw).map(|set: Members| standing(&set, edges.contains(&&set)));
            let rivals: Vec<f64> = rivals.sorted_by(f64::total_cmp).collect();
            for own in edges.iter().map(|edge| standing(edge, true)) {
                let beaten =
                    rivals.partition_point(|&rival| rival < own) + rivals.partition_point(|&rival| rival <= own);
                wins += beaten as f64 / (2 * RIVALS) as f64;
            }
        }
        (!edges.is_empty()).then(|| wins / edges.len() as f64)
    }
}

/// The number of sets with the same classes as `set`.
fn cell_size(classes: &Classes, set: &[Item]) -> f64 {
    let firsts = set.iter().map(|&item| classes.mates(item)[0]).sorted().dedup_with_count();
    firsts.map(|(taken, first)| choose(classes.mates(first).len(), taken)).product()
}

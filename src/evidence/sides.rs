//! The sides of a screen, such as baits and preys.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::lattice::{Item, ItemSet, choose};

/// Only sets with at most one item from each side are sought. Pools may hold any number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sides(Arc<[ItemSet]>);

impl Sides {
    /// No item may be on two of `sides`.
    pub fn new(sides: Vec<ItemSet>) -> Self {
        Self(sides.into())
    }

    pub fn sets(&self) -> &[ItemSet] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The side that `item` is on.
    pub fn of(&self, item: Item) -> Option<&ItemSet> {
        self.0.iter().find(|side| side.contains(item))
    }

    pub fn seeks(&self, set: &ItemSet) -> bool {
        self.0.iter().all(|side| side.common(set) <= 1)
    }

    /// The number of sought sets of `size` among `items` items.
    pub fn count(&self, items: usize, size: usize) -> f64 {
        self.counts(items, size)[self.0.len()][size]
    }

    /// Sought sets of `size`, each as likely as any other. Endless, unless there is none.
    pub fn draws<'a>(&self, items: usize, size: usize, rng: &'a mut impl Rng) -> impl Iterator<Item = ItemSet> + 'a {
        let counts = self.counts(items, size);
        let sides: Vec<Vec<Item>> = self.0.iter().map(|side| side.iter().collect()).collect();
        let free = self.0.iter().fold(ItemSet::full(items), |free, side| free.difference(side));
        let free: Vec<Item> = free.iter().collect();
        std::iter::from_fn(move || {
            let (mut set, mut left) = (ItemSet::new(), size);
            for (at, side) in sides.iter().enumerate().rev() {
                if left > 0 && rng.random::<f64>() * counts[at + 1][left] >= counts[at][left] {
                    set.insert(*side.choose(rng)?);
                    left -= 1;
                }
            }
            set.extend(free.sample(rng, left).copied());
            (set.len() == size).then_some(set)
        })
    }

    /// For each number of sides, the sets of each size up to `size` that those and the items on no side make.
    fn counts(&self, items: usize, size: usize) -> Vec<Vec<f64>> {
        let free = items - self.0.iter().map(ItemSet::len).sum::<usize>();
        let mut counts = vec![(0..=size).map(|taken| choose(free, taken)).collect::<Vec<f64>>()];
        for (at, side) in self.0.iter().enumerate() {
            let with = |taken: usize| taken.checked_sub(1).map_or(0.0, |rest| side.len() as f64 * counts[at][rest]);
            counts.push((0..=size).map(|taken| counts[at][taken] + with(taken)).collect());
        }
        counts
    }
}

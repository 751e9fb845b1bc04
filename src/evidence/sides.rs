//! The sides of a screen, such as baits and preys.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::lattice::{Item, ItemSet, choose};

/// Only sets with at most one item from each side are sought. Pools may hold any number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sides {
    sets: Arc<[ItemSet]>,
    /// For each item, the place of its side.
    places: Arc<[Option<u32>]>,
}

impl Sides {
    /// No item may be on two of `sides`.
    pub fn new(sides: Vec<ItemSet>) -> Self {
        let width = sides.iter().filter_map(ItemSet::last).max().map_or(0, |last| last as usize + 1);
        let mut places = vec![None; width];
        (0..).zip(&sides).for_each(|(place, side)| side.iter().for_each(|item| places[item as usize] = Some(place)));
        Self { sets: sides.into(), places: places.into() }
    }

    pub fn sets(&self) -> &[ItemSet] {
        &self.sets
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    /// The side that `item` is on.
    pub fn of(&self, item: Item) -> Option<&ItemSet> {
        self.place(item).map(|place| &self.sets[place as usize])
    }

    fn place(&self, item: Item) -> Option<u32> {
        *self.places.get(item as usize)?
    }

    pub fn seeks(&self, set: &ItemSet) -> bool {
        let mut seen = ItemSet::new();
        let is_first = |place| {
            !seen.contains(place) && {
                seen.insert(place);
                true
            }
        };
        self.is_empty() || set.iter().filter_map(|item| self.place(item)).all(is_first)
    }

    /// The number of sought sets of `size` among `items` items.
    pub fn count(&self, items: usize, size: usize) -> f64 {
        self.counts(items, size)[self.sets.len()][size]
    }

    /// Sought sets of `size`, each as likely as any other. Endless, unless there is none.
    pub fn draws<'a>(&self, items: usize, size: usize, rng: &'a mut impl Rng) -> impl Iterator<Item = ItemSet> + 'a {
        let counts = self.counts(items, size);
        let sides: Vec<Vec<Item>> = self.sets.iter().map(|side| side.iter().collect()).collect();
        let free = self.sets.iter().fold(ItemSet::full(items), |free, side| free.difference(side));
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
        let free = items - self.sets.iter().map(ItemSet::len).sum::<usize>();
        let mut counts = vec![(0..=size).map(|taken| choose(free, taken)).collect::<Vec<f64>>()];
        for (at, side) in self.sets.iter().enumerate() {
            let with = |taken: usize| taken.checked_sub(1).map_or(0.0, |rest| side.len() as f64 * counts[at][rest]);
            counts.push((0..=size).map(|taken| counts[at][taken] + with(taken)).collect());
        }
        counts
    }
}

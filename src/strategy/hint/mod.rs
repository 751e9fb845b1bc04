//! Hints in the one form that the planner reads: a ranking of sets, and a level and a class for each item.
//!
//! | Given | Ranking | Level | Class |
//! | --- | --- | --- | --- |
//! | labels | | | the label |
//! | numbers | | the number's rank | its quantile |
//! | scores, or a study's edges | by score | how much the item is in the best sets | the items that it can stand in for |

mod merit;
mod ranking;

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use ranking::{Rank, Ranking};

use crate::lattice::{Family, Item, ItemSet};

/// The items of a small set, in rising order.
pub type Members = SmallVec<Item, 4>;

/// Numbers are cut into this many classes, so that a middle range can matter too.
const QUANTILES: f64 = 5.0;

#[derive(Debug, Default)]
pub struct Hint {
    pub ranking: Option<Ranking>,
    /// For each item, a number about 0. Empty if the hint gives none.
    pub levels: Vec<f32>,
    pub classes: Option<Classes>,
    /// The pools that did not react in an earlier study.
    pub inert: Family,
}

/// A partition of the items. One that the hint says nothing of is a class of its own.
#[derive(Debug)]
pub struct Classes {
    of: Vec<u32>,
    members: Vec<Vec<Item>>,
}

impl Hint {
    /// `labels` has an entry for each item.
    pub fn labels<L: Eq + Hash>(labels: impl IntoIterator<Item = Option<L>>) -> Self {
        Self { classes: Classes::new(labels), ..Self::default() }
    }

    /// `numbers` has an entry for each item. Only their order counts.
    pub fn numbers(numbers: &[Option<f64>]) -> Self {
        let sorted: Vec<f64> = numbers.iter().flatten().copied().sorted_by(f64::total_cmp).collect();
        let quantile = |number: f64| {
            let (below, up_to) = (sorted.partition_point(|&x| x < number), sorted.partition_point(|&x| x <= number));
            (below + up_to) as f64 / (2 * sorted.len()) as f64
        };
        let quantiles: Vec<Option<f64>> = numbers.iter().map(|number| number.map(quantile)).collect();
        Self {
            levels: quantiles.iter().map(|share| share.map_or(0.0, |share| 2.0 * share - 1.0) as f32).collect(),
            ..Self::labels(quantiles.iter().map(|share| share.map(|share| (share * QUANTILES) as u32)))
        }
    }

    /// Each set is given once, and none is empty.
    pub fn scores(items: usize, scores: Vec<(Members, f64)>) -> Self {
        let ranking = Ranking::new(items, scores);
        Self {
            levels: ranking.levels(items),
            classes: Classes::new(ranking.twins(items)),
            ranking: Some(ranking),
            ..Self::default()
        }
    }

    /// The edges of an earlier study, and pools that did not react in it.
    pub fn study(items: usize, edges: Vec<Members>, inert: impl IntoIterator<Item = ItemSet>) -> Self {
        Self {
            inert: inert.into_iter().collect(),
            ..Self::scores(items, edges.into_iter().map(|edge| (edge, 1.0)).collect())
        }
    }

    pub fn level(&self, members: &[Item]) -> f32 {
        members.iter().filter_map(|&item| self.levels.get(item as usize)).sum()
    }
}

impl Classes {
    /// `None` if no two items share a label.
    fn new<L: Eq + Hash>(labels: impl IntoIterator<Item = Option<L>>) -> Option<Self> {
        let (mut classes, mut known) = (Self { of: Vec::new(), members: Vec::new() }, FxHashMap::default());
        for (item, label) in (0..).zip(labels) {
            let next = classes.members.len();
            let class = label.map_or(next, |label| *known.entry(label).or_insert(next));
            classes.members.resize(next.max(class + 1), Vec::new());
            classes.members[class].push(item);
            classes.of.push(class as u32);
        }
        (classes.count() < classes.of.len()).then_some(classes)
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    pub fn of(&self, item: Item) -> usize {
        self.of[item as usize] as usize
    }

    /// The items of `item`'s class, itself included.
    pub fn mates(&self, item: Item) -> &[Item] {
        &self.members[self.of(item)]
    }

    /// Stands for the combination of the classes of `members`.
    pub fn cell(&self, members: &[Item]) -> u64 {
        members.iter().fold(0, |cell, &item| cell.wrapping_add(key_of(self.of[item as usize])))
    }
}

/// The finaliser of SplitMix64: sums of these keys collide too rarely to matter for a guess.
pub fn key_of(item: Item) -> u64 {
    let mixed = (u64::from(item) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

/// Stands for a set. XOR with [`key_of`] an item takes that item out.
pub fn key(members: &[Item]) -> u64 {
    members.iter().fold(0, |key, &item| key ^ key_of(item))
}

/// `members` but for `item`.
pub fn without(members: &[Item], item: Item) -> Members {
    members.iter().copied().filter(|&other| other != item).collect()
}

//! The numbers that describe an open set to the prior, by their places.

/// How many edges its items are in.
pub const DEGREE: usize = 0;
/// The same, against how many they would be in if all items were alike.
pub const SURPLUS: usize = 1;
/// How many of its items are in an edge, and whether all are.
pub const BUSY_ITEMS: usize = 2;
pub const ALL_BUSY: usize = 3;
/// The share of its pairs that lie in an edge, and in how many.
pub const PAIRS_MET: usize = 4;
pub const PAIR_DEGREE: usize = 5;
/// How interchangeable two of its own items are.
pub const HOLDS_TWINS: usize = 6;
/// The share of its stems that some item completes, how many do, and how many still may.
pub const STEMS_KNOWN: usize = 7;
pub const STEM_DEGREE: usize = 8;
pub const STEM_UNTRIED: usize = 9;
/// The strength of the swaps that turn an edge into it: the best, and over its items the mean and the worst.
pub const BEST_ANALOGY: usize = 10;
pub const MEAN_ANALOGY: usize = 11;
pub const WORST_ANALOGY: usize = 12;
/// The best swap again, capped, since the first that held says more than later ones.
pub const FIRST_ANALOGY: usize = 13;
/// The strength of the best swap that turns a cleared set into it.
pub const COUNTER_ANALOGY: usize = 14;
/// How the items like its own did on its stems.
pub const VOTE: usize = 15;
/// How many items each of its own is interchangeable with.
pub const CLASSES: usize = 16;
/// The grade of likeness at which a set like it is cleared.
pub const CLEARED_BY_LIKES: usize = 17;
pub const FEATURES: usize = 18;

/// What the features are taken to weigh before any answer: only that busy items tend to stay busy.
pub const FIRST_WEIGHTS: [f64; FEATURES] = {
    let mut weights = [0.0; FEATURES];
    weights[SURPLUS] = 0.5;
    weights
};

/// How an open set is tied to the confirmed edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Unrelated,
    /// It differs from an edge in one item, and shares two or more.
    Sibling,
    /// It differs from an edge in one item, by a swap that has held before.
    Analogue,
}

#[derive(Clone)]
pub struct Features {
    pub kind: Kind,
    pub values: [f32; FEATURES],
}

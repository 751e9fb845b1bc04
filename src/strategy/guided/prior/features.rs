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

/// What the features are taken to weigh before any answer: busy items stay busy, and like items do alike.
/// A plate commits its wells before it could learn that. Where there is no structure, the features stay near zero.
pub const FIRST_WEIGHTS: [f64; FEATURES] = {
    let mut weights = [0.0; FEATURES];
    weights[DEGREE] = 0.6;
    weights[SURPLUS] = 0.5;
    weights[BUSY_ITEMS] = -0.3;
    weights[PAIRS_MET] = 0.4;
    weights[PAIR_DEGREE] = 0.3;
    weights[HOLDS_TWINS] = -0.7;
    weights[STEM_DEGREE] = 0.2;
    weights[STEM_UNTRIED] = 0.3;
    weights[BEST_ANALOGY] = 1.0;
    weights[MEAN_ANALOGY] = 0.5;
    weights[VOTE] = 1.0;
    weights[CLASSES] = -0.4;
    weights[CLEARED_BY_LIKES] = -0.6;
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

/// The features above, then those of the hints. Up to two hints need no allocation.
pub type Values = smallvec::SmallVec<f32, 48>;

#[derive(Clone)]
pub struct Features {
    pub kind: Kind,
    /// Whether a hint gives it a score that few sets have.
    pub is_hinted: bool,
    /// Whether it has two items of one side.
    pub is_unsought: bool,
    pub values: Values,
}

/// Sets of one size that are likely for the same reason, so that their rate is right or wrong for all together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stratum(u32);

impl Stratum {
    /// For each size: the unrelated sets, the siblings, the analogues, the hinted sets, the unrelated ones that
    /// their features favour, and the sets within a side.
    pub const PER_SIZE: usize = 6;
    const HINTED: u32 = 3;
    const FAVOURED: u32 = 4;
    const UNSOUGHT: u32 = 5;

    pub fn plain(size: usize) -> Self {
        Self(((size - 1) * Self::PER_SIZE) as u32)
    }

    pub fn of(size: usize, features: &Features, is_favoured: bool) -> Self {
        let reason = match features.kind {
            _ if features.is_unsought => Self::UNSOUGHT,
            _ if features.is_hinted => Self::HINTED,
            Kind::Unrelated if is_favoured => Self::FAVOURED,
            kind => kind as u32,
        };
        Self(Self::plain(size).0 + reason)
    }

    pub fn all(sizes: usize) -> impl Iterator<Item = Self> {
        (0..(sizes * Self::PER_SIZE) as u32).map(Self)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn size(self) -> usize {
        self.index() / Self::PER_SIZE + 1
    }

    pub fn is_hinted(self) -> bool {
        self.0 == Self::plain(self.size()).0 + Self::HINTED
    }

    pub fn is_sought(self) -> bool {
        self.0 != Self::plain(self.size()).0 + Self::UNSOUGHT
    }

    /// Whether its sets are likely for how they resemble the edges.
    pub fn is_guess(self) -> bool {
        self.is_sought() && !self.is_plain() && !self.is_hinted()
    }

    pub fn is_plain(self) -> bool {
        self.index().is_multiple_of(Self::PER_SIZE)
    }
}

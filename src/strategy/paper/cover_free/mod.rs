//! Cover-free families (section 2.2). A row is the set of variables that it makes one.

mod greedy;
mod hashing;

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::hashing::Hashing;
use crate::lattice::{Family, Item, ItemSet, choose, ln_choose};

/// Rows, made as they are taken.
pub type Rows = Box<dyn Iterator<Item = ItemSet> + Send>;

/// The paper's `(n, (s, r))`: for any `zeros` variables or fewer and any `ones` others or fewer,
/// some row is zero in the first and one in the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    variables: usize,
    zeros: usize,
    ones: usize,
}

/// What some row must do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Demand {
    pub zeros: ItemSet,
    pub ones: ItemSet,
}

#[derive(Clone, Debug)]
pub struct CoverFree {
    shape: Shape,
    construction: Construction,
}

#[derive(Clone, Debug)]
enum Construction {
    /// A row for every choice of the ones.
    FewOnes,
    /// A row for every choice of the zeros.
    FewZeros,
    Greedy(Arc<[u64]>),
    Hashed(Hashing, Arc<CoverFree>),
    Random {
        delta: f64,
        seed: u64,
    },
}

impl Shape {
    pub fn new(variables: usize, zeros: usize, ones: usize) -> Self {
        Self { variables, zeros: zeros.min(variables), ones: ones.min(variables) }
    }

    /// A demand that none of `rows` meets, or `None` if they are cover-free. Tries every demand.
    pub fn unmet(self, rows: impl IntoIterator<Item = ItemSet>) -> Option<Demand> {
        let rows: Family = rows.into_iter().collect();
        self.demands().find(|demand| {
            let mut meeting = rows.supersets(&demand.ones);
            demand.zeros.iter().for_each(|zero| meeting.subtract(rows.column(zero)));
            meeting.is_empty()
        })
    }

    /// At least the size of [`CoverFree::deterministic`], found without building it.
    pub fn deterministic_bound(self) -> f64 {
        let greedy = greedy::is_affordable(self).then(|| self.random_size(1.0));
        let hashed = Hashing::best(self).map(|(_, bound)| bound);
        hashed.into_iter().chain(greedy).fold(self.choices_of_ones().min(self.flipped().choices_of_ones()), f64::min)
    }

    /// Equation (1) with its constant: so many random rows that the union bound over all demands is below `delta`.
    pub fn random_size(self, delta: f64) -> f64 {
        ((self.ln_demands() - delta.ln()) / -(-self.least_chance()).ln_1p()).floor() + 1.0
    }

    fn flipped(self) -> Self {
        Self { zeros: self.ones, ones: self.zeros, ..self }
    }

    /// How many ones the demands have that no other demand includes. One number, unless variables are short.
    fn counts_of_ones(self) -> RangeInclusive<usize> {
        self.ones.min(self.variables - self.zeros)..=self.ones
    }

    fn zeros_beside(self, ones: usize) -> usize {
        self.zeros.min(self.variables - ones)
    }

    fn choices_of_ones(self) -> f64 {
        self.counts_of_ones().map(|ones| choose(self.variables, ones).round()).sum()
    }

    /// Largest first, because a no for a large pool settles the smaller ones.
    fn sets_of_ones(self) -> impl Iterator<Item = ItemSet> {
        let of_size = move |ones| (0..self.variables as Item).combinations(ones).map(ItemSet::from_iter);
        self.counts_of_ones().rev().flat_map(of_size)
    }

    /// The demands that no other includes.
    fn demands(self) -> impl Iterator<Item = Demand> {
        self.sets_of_ones().flat_map(move |ones| {
            let others = ItemSet::full(self.variables).difference(&ones).iter().collect_vec();
            let choices = others.into_iter().combinations(self.zeros_beside(ones.len()));
            choices.map(move |zeros| Demand { zeros: zeros.into_iter().collect(), ones: ones.clone() })
        })
    }

    fn ln_demands(self) -> f64 {
        let with = |ones| ln_choose(self.variables, ones) + ln_choose(self.variables - ones, self.zeros_beside(ones));
        let logs = self.counts_of_ones().map(with).collect_vec();
        let largest = logs.iter().copied().fold(0.0, f64::max);
        largest + logs.iter().map(|log| (log - largest).exp()).sum::<f64>().ln()
    }

    /// The chance of a one in a random row.
    fn density(self) -> f64 {
        if self.zeros == 0 { 1.0 } else { self.ones as f64 / (self.zeros + self.ones) as f64 }
    }

    /// The chance that a random row meets the hardest demand.
    fn least_chance(self) -> f64 {
        let p = self.density();
        let chance = |ones| p.powi(ones as i32) * (1.0 - p).powi(self.zeros_beside(ones) as i32);
        self.counts_of_ones().map(chance).fold(1.0, f64::min)
    }
}

impl CoverFree {
    /// The smallest of the four deterministic constructions.
    pub fn deterministic(shape: Shape) -> Self {
        let greedy = greedy::is_affordable(shape).then(|| Construction::Greedy(greedy::rows(shape).into()));
        let hashed = Hashing::best(shape)
            .map(|(hashing, _)| Construction::Hashed(hashing, Arc::new(Self::deterministic(hashing.inner(shape)))));
        let others = hashed
            .into_iter()
            .chain(greedy)
            .chain([Construction::FewOnes])
            .map(|construction| Self { shape, construction });
        others.fold(Self { shape, construction: Construction::FewZeros }, |best, other| {
            if other.size() < best.size() { other } else { best }
        })
    }

    /// Cover-free with a chance of at least `1 - delta`.
    pub fn random(shape: Shape, delta: f64, seed: u64) -> Self {
        Self { shape, construction: Construction::Random { delta, seed } }
    }

    /// The number of rows.
    pub fn size(&self) -> f64 {
        match &self.construction {
            Construction::FewOnes => self.shape.choices_of_ones(),
            Construction::FewZeros => self.shape.flipped().choices_of_ones(),
            Construction::Greedy(rows) => rows.len() as f64,
            Construction::Hashed(hashing, inner) => hashing.size(inner.size()),
            Construction::Random { delta, .. } => self.shape.random_size(*delta),
        }
    }

    pub fn rows(&self) -> Rows {
        let (shape, size) = (self.shape, self.size() as usize);
        match self.construction.clone() {
            Construction::FewOnes => Box::new(shape.sets_of_ones()),
            Construction::FewZeros => {
                let all = ItemSet::full(shape.variables);
                Box::new(shape.flipped().sets_of_ones().map(move |zeros| all.difference(&zeros)))
            }
            Construction::Greedy(rows) => Box::new((0..size).map(move |at| ItemSet::from_words(&[rows[at]]))),
            Construction::Hashed(hashing, inner) => Box::new(hashing.rows(shape.variables, inner)),
            Construction::Random { seed, .. } => {
                let (mut rng, density) = (ChaCha8Rng::seed_from_u64(seed), shape.density());
                let row = move |_| (0..shape.variables as Item).filter(|_| rng.random_bool(density)).collect();
                Box::new((0..size).map(row))
            }
        }
    }
}

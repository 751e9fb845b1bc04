//! The prior odds that an open set is an edge: a logistic regression on the session's own history.
//!
//! Each settled set is an example, described as it looked just before it was settled. So the regression learns
//! how far to trust each kind of hint from how such hints turned out.

use rand::RngExt;

use super::Random;
use super::structure::{FEATURES, Features};
use crate::lattice::ln_choose;

/// Examples of cleared sets are thinned to about half when they pass this number.
const MOST_EXAMPLES: usize = 12_000;
/// Before any answer, the prior counts as having seen this share of the sets of each size.
const PRIOR_SHARE: f64 = 0.1;

#[derive(Clone)]
pub struct Example {
    pub size: usize,
    pub features: Features,
    /// The number of sets that it stands for.
    pub copies: f64,
    pub is_edge: bool,
}

/// The Gamma-distributed number of edges of one size.
struct Rate {
    ln_sets: f64,
    /// The number expected before any answer.
    expected: f64,
    found: usize,
    /// The weighted count of cleared sets, as a share of all.
    cleared: f64,
}

pub struct Prior {
    /// For sizes from 1.
    rates: Vec<Rate>,
    /// One for each feature, then the logarithm of the number of edges of each size.
    weights: Vec<f64>,
    examples: Vec<Example>,
}

impl Prior {
    /// `expected` holds the number of edges to expect of each size from 1.
    pub fn new(items: usize, expected: &[f64]) -> Self {
        let rate = |(size, &expected)| Rate { ln_sets: ln_choose(items, size), expected, found: 0, cleared: 0.0 };
        let weights = [0.0; FEATURES].into_iter().chain(expected.iter().map(|edges| edges.ln())).collect();
        Self { rates: (1..).zip(expected).map(rate).collect(), weights, examples: Vec::new() }
    }

    pub fn examples(&self) -> usize {
        self.examples.len()
    }

    pub fn ln_odds(&self, size: usize, features: &Features) -> f64 {
        let hints: f64 = features.iter().zip(&self.weights).map(|(&x, weight)| f64::from(x) * weight).sum();
        hints + self.weights[FEATURES + size - 1] - self.rates[size - 1].ln_sets
    }

    /// The chance that a set of this size is an edge, if all such sets were alike.
    pub fn plain_chance(&self, size: usize) -> f64 {
        let rate = &self.rates[size - 1];
        (self.shape(size) / (self.prior_share(rate) + rate.cleared) * (-rate.ln_sets).exp()).min(1.0)
    }

    /// The shape of the Gamma posterior of this size's rate: the larger, the surer.
    pub fn shape(&self, size: usize) -> f64 {
        let rate = &self.rates[size - 1];
        rate.expected * PRIOR_SHARE + rate.found as f64
    }

    pub fn add(&mut self, example: Example) {
        let rate = &mut self.rates[example.size - 1];
        rate.found += usize::from(example.is_edge);
        rate.cleared += example.copies * (-rate.ln_sets).exp();
        self.examples.push(example);
    }

    /// The first guess fades fast once edges are found, so that it does not hold down a dense hypergraph.
    fn prior_share(&self, rate: &Rate) -> f64 {
        let all: usize = self.rates.iter().map(|rate| rate.found).sum();
        PRIOR_SHARE / ((1.0 + all as f64 / 4.0) * (1.0 + rate.found as f64 / 4.0))
    }

    /// Moves the weights to the mode of their posterior, by Newton's method from where they were.
    pub fn fit(&mut self, rng: &mut Random) {
        self.thin(rng);
        for _ in 0..20 {
            let step = self.newton_step();
            let longest = step.iter().fold(0f64, |longest, change| longest.max(change.abs()));
            // A full step overshoots where the likelihood is far from quadratic.
            let length = (1.0 / longest).min(1.0);
            self.weights.iter_mut().zip(&step).for_each(|(weight, change)| *weight += length * change);
            if longest < 0.3 {
                break;
            }
        }
    }

    fn newton_step(&self) -> Vec<f64> {
        let count = self.weights.len();
        let mut gradient = vec![0.0; count];
        let mut curvature = vec![0.0; count * count];
        let found: usize = self.rates.iter().map(|rate| rate.found).sum();
        let variance = (0.1f64 + 0.01f64 * found as f64).min(2.0f64);
        for at in 0..FEATURES {
            gradient[at] = -self.weights[at] / variance;
            curvature[at * count + at] = 1.0 / variance;
        }
        for (at, rate) in (FEATURES..).zip(&self.rates) {
            let pull = self.prior_share(rate) * self.weights[at].exp();
            gradient[at] = rate.expected * PRIOR_SHARE - pull;
            curvature[at * count + at] = pull + 1e-6;
        }
        let memory = 1e9f64;
        let mut later = found as f64;
        let mut fade = 1.0 / (1.0 + later / memory);
        let mut terms = Vec::with_capacity(FEATURES + 1);
        for example in &self.examples {
            let chance = 1.0 / (1.0 + (-self.ln_odds(example.size, &example.features)).exp());
            let copies = example.copies * fade;
            let (residual, spread) = (copies * (f64::from(example.is_edge) - chance), copies * chance * (1.0 - chance));
            terms.clear();
            terms.extend(example.features.iter().map(|&x| f64::from(x)).enumerate().filter(|&(_, x)| x != 0.0));
            terms.push((FEATURES + example.size - 1, 1.0));
            for (index, &(row, x)) in terms.iter().enumerate() {
                gradient[row] += residual * x;
                let line = &mut curvature[row * count..];
                terms[..=index].iter().for_each(|&(column, other)| line[column] += spread * x * other);
            }
            if example.is_edge {
                later -= 1.0;
                fade = 1.0 / (1.0 + later / memory);
            }
        }
        solve(curvature, gradient)
    }

    /// Keeps the examples that weigh most, and a fair sample of the rest.
    fn thin(&mut self, rng: &mut Random) {
        if self.examples.len() <= MOST_EXAMPLES {
            return;
        }
        let mut examples = std::mem::take(&mut self.examples);
        let weight = |example: &Example| example.copies * self.ln_odds(example.size, &example.features).exp().min(1.0);
        let mut weights: Vec<f64> = examples.iter().filter(|example| !example.is_edge).map(weight).collect();
        let at = weights.len() * 3 / 4;
        if weights.len() > MOST_EXAMPLES / 2 {
            let bar = *weights.select_nth_unstable_by(at, f64::total_cmp).1;
            examples.retain_mut(|example| {
                let chance = if example.is_edge { 1.0 } else { (weight(example) / bar).clamp(0.25, 1.0) };
                example.copies /= chance;
                rng.random::<f64>() < chance
            });
        }
        self.examples = examples;
    }
}

/// Solves a symmetric positive definite system, given by its lower triangle, by Cholesky's method.
fn solve(mut matrix: Vec<f64>, mut vector: Vec<f64>) -> Vec<f64> {
    let count = vector.len();
    for row in 0..count {
        for column in 0..=row {
            let known: f64 = (0..column).map(|at| matrix[row * count + at] * matrix[column * count + at]).sum();
            let rest = matrix[row * count + column] - known;
            matrix[row * count + column] =
                if row == column { rest.max(1e-9).sqrt() } else { rest / matrix[column * count + column] };
        }
        let known: f64 = (0..row).map(|at| matrix[row * count + at] * vector[at]).sum();
        vector[row] = (vector[row] - known) / matrix[row * count + row];
    }
    for row in (0..count).rev() {
        let known: f64 = (row + 1..count).map(|at| matrix[at * count + row] * vector[at]).sum();
        vector[row] = (vector[row] - known) / matrix[row * count + row];
    }
    vector
}

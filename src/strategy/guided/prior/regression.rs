//! A weighted logistic regression with a baseline for each size, fitted by Newton's method.

use std::sync::Arc;

use rand::RngExt;

use super::features::FEATURES;
use crate::strategy::guided::Random;
use crate::strategy::guided::tuning::regression::*;

#[derive(Clone)]
pub struct Example {
    pub size: usize,
    pub features: Arc<[f32]>,
    /// The number of sets that it stands for.
    pub copies: f64,
    pub is_edge: bool,
}

/// A Gamma prior on the odds of a set without features, as if `edges` had been seen among `sets`.
#[derive(Clone, Copy)]
pub struct Baseline {
    pub edges: f64,
    pub sets: f64,
}

#[derive(Clone)]
pub struct Regression {
    /// The prior mean of the weight of each feature.
    first: Vec<f64>,
    /// One for each feature, then the log-odds of each size's baseline.
    weights: Vec<f64>,
    examples: Vec<Example>,
    edges: usize,
    unfitted: usize,
}

impl Regression {
    pub fn new(first: &[f64], baselines: &[Baseline]) -> Self {
        let weights = first.iter().copied().chain(baselines.iter().map(|prior| (prior.edges / prior.sets).ln()));
        Self { first: first.to_vec(), weights: weights.collect(), examples: Vec::new(), edges: 0, unfitted: 0 }
    }

    pub fn ln_odds(&self, size: usize, features: &[f32]) -> f64 {
        let hints: f64 = features.iter().zip(&self.weights).map(|(&x, weight)| f64::from(x) * weight).sum();
        hints + self.weights[self.first.len() + size - 1]
    }

    /// The odds of a set without features.
    pub fn baseline(&self, size: usize) -> f64 {
        self.weights[self.first.len() + size - 1].exp()
    }

    pub fn add(&mut self, example: Example) {
        self.edges += usize::from(example.is_edge);
        self.unfitted += if example.is_edge { EDGE_NEWS } else { 1 };
        self.examples.push(example);
    }

    /// Moves the weights to the mode of their posterior, if the new examples are more than a share `slack` of all.
    pub fn fit(&mut self, baselines: &[Baseline], slack: f64, rng: &mut Random) {
        if self.unfitted as f64 <= slack * self.examples.len() as f64 {
            return;
        }
        self.unfitted = 0;
        self.thin(rng);
        for _ in 0..NEWTON_STEPS {
            let step = self.newton_step(baselines);
            let longest = step.iter().fold(0f64, |longest, change| longest.max(change.abs()));
            // A full step overshoots where the likelihood is far from quadratic.
            let length = (1.0 / longest).min(1.0);
            self.weights.iter_mut().zip(&step).for_each(|(weight, change)| *weight += length * change);
            if longest < CONVERGED {
                break;
            }
        }
    }

    fn newton_step(&self, baselines: &[Baseline]) -> Vec<f64> {
        let count = self.weights.len();
        let mut gradient = vec![0.0; count];
        let mut curvature = vec![0.0; count * count];
        let variance = (FIRST_VARIANCE + VARIANCE_PER_EDGE * self.edges as f64).min(MOST_VARIANCE);
        for (at, mean) in self.first.iter().enumerate() {
            let variance = if at < FEATURES { variance } else { HINT_VARIANCE * variance };
            gradient[at] = (mean - self.weights[at]) / variance;
            curvature[at * count + at] = 1.0 / variance;
        }
        for (at, prior) in (self.first.len()..).zip(baselines) {
            let pull = prior.sets * self.weights[at].exp();
            gradient[at] = prior.edges - pull;
            curvature[at * count + at] = pull + 1e-6;
        }
        // What a hint means drifts as the picture fills in, so an example fades with the edges found after it.
        let mut later = self.edges as f64;
        let mut terms = Vec::with_capacity(count);
        for example in &self.examples {
            later -= f64::from(example.is_edge);
            let copies = example.copies / (1.0 + later / MEMORY);
            let chance = 1.0 / (1.0 + (-self.ln_odds(example.size, &example.features)).exp());
            let (residual, spread) = (copies * (f64::from(example.is_edge) - chance), copies * chance * (1.0 - chance));
            terms.clear();
            terms.extend(example.features.iter().map(|&x| f64::from(x)).enumerate().filter(|&(_, x)| x != 0.0));
            terms.push((self.first.len() + example.size - 1, 1.0));
            for (index, &(row, x)) in terms.iter().enumerate() {
                gradient[row] += residual * x;
                let line = &mut curvature[row * count..];
                terms[..=index].iter().for_each(|&(column, other)| line[column] += spread * x * other);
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

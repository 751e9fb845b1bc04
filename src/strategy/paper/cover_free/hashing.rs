//! Hashes many variables onto few with a Reed–Solomon code, as Kautz and Singleton do.
//!
//! A variable's digits in base `q` are the coefficients of a polynomial. Two polynomials agree at fewer points than
//! they have digits, so at one of `zeros · ones · (digits - 1) + 1` points no zero of a demand collides with a one.
//! There a family on `q` variables meets it.

use std::sync::Arc;

use super::{CoverFree, Shape};
use crate::lattice::{Item, ItemSet};

#[derive(Clone, Copy, Debug)]
pub(super) struct Hashing {
    /// A prime.
    q: usize,
    points: usize,
}

impl Hashing {
    /// The one with the lowest bound on its rows, and that bound.
    pub fn best(shape: Shape) -> Option<(Self, f64)> {
        let bounded =
            Self::all(shape).map(|hashing| (hashing, hashing.size(hashing.inner(shape).deterministic_bound())));
        bounded.min_by(|one, other| one.1.total_cmp(&other.1))
    }

    /// For each number of digits the smallest field, if that leaves fewer variables.
    fn all(shape: Shape) -> impl Iterator<Item = Self> {
        let pairs = shape.zeros * shape.ones;
        (2..=shape.variables.max(1).ilog2()).filter(move |_| pairs > 0).filter_map(move |digits| {
            let points = pairs * (digits as usize - 1) + 1;
            let q = (points..shape.variables).find(|&q| q.saturating_pow(digits) >= shape.variables && is_prime(q))?;
            Some(Self { q, points })
        })
    }

    pub fn inner(self, shape: Shape) -> Shape {
        Shape::new(self.q, shape.zeros, shape.ones)
    }

    pub fn size(self, inner_size: f64) -> f64 {
        self.points as f64 * inner_size
    }

    pub fn rows(self, variables: usize, inner: Arc<CoverFree>) -> impl Iterator<Item = ItemSet> {
        (0..self.points).flat_map(move |point| {
            let symbols: Vec<Item> = (0..variables).map(|variable| self.evaluate(variable, point) as Item).collect();
            inner.rows().map(move |row| {
                (0..).zip(&symbols).filter(|&(_, &symbol)| row.contains(symbol)).map(|(variable, _)| variable).collect()
            })
        })
    }

    fn evaluate(self, variable: usize, point: usize) -> usize {
        match variable {
            0 => 0,
            _ => (variable + point * self.evaluate(variable / self.q, point)) % self.q,
        }
    }
}

fn is_prime(number: usize) -> bool {
    number >= 2 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

//! The method of conditional expectations: each row meets at least as many of the remaining demands as a random
//! row would on average, so there are never more rows than the union bound asks for.

use super::Shape;
use crate::lattice::ItemSet;

/// The most demands to look at, over all rows and variables: a fraction of a second.
const MOST_LOOKS: f64 = 3e7;

/// A demand as two bit masks, with the chance that the rest of a random row meets it.
#[derive(Clone, Copy)]
struct Unmet {
    zeros: u64,
    ones: u64,
    chance: f64,
}

pub(super) fn is_affordable(shape: Shape) -> bool {
    shape.variables <= u64::BITS as usize
        && shape.ln_demands().exp() * shape.variables as f64 / shape.least_chance() <= MOST_LOOKS
}

pub(super) fn rows(shape: Shape) -> Vec<u64> {
    let p = shape.density();
    let mask = |set: &ItemSet| set.words().first().copied().unwrap_or(0);
    let mut unmet: Vec<Unmet> = shape
        .demands()
        .map(|demand| Unmet {
            zeros: mask(&demand.zeros),
            ones: mask(&demand.ones),
            chance: p.powi(demand.ones.len() as i32) * (1.0 - p).powi(demand.zeros.len() as i32),
        })
        .collect();
    let mut rows = Vec::new();
    while !unmet.is_empty() {
        let row = best_row(shape.variables, p, unmet.clone());
        unmet.retain(|demand| demand.zeros & row != 0 || demand.ones & !row != 0);
        rows.push(row);
    }
    rows
}

/// Fixes one variable after another to the value under which more demands are expected to be met.
fn best_row(variables: usize, p: f64, mut possible: Vec<Unmet>) -> u64 {
    let mut row = 0;
    for bit in (0..variables).map(|variable| 1 << variable) {
        let (mut if_zero, mut if_one) = (0.0, 0.0);
        for demand in &mut possible {
            if demand.zeros & bit != 0 {
                demand.chance /= 1.0 - p;
                if_zero += demand.chance;
            } else if demand.ones & bit != 0 {
                demand.chance /= p;
                if_one += demand.chance;
            }
        }
        let one = if_one >= if_zero;
        row |= if one { bit } else { 0 };
        possible.retain(|demand| (if one { demand.zeros } else { demand.ones }) & bit == 0);
    }
    row
}

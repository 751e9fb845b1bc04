//! How much a well tells that the other wells of its round do not.

use std::collections::VecDeque;

use crate::strategy::guided::tuning::inform::{LEAST_AXIS, WORLDS_PER_AXIS};

/// The variance of a well's answer over the worlds that the other wells do not explain, by Gram–Schmidt.
pub struct Novelty {
    basis: VecDeque<Vec<f32>>,
    worlds: usize,
}

impl Novelty {
    pub fn new(worlds: usize) -> Self {
        Self { basis: VecDeque::new(), worlds }
    }

    pub fn of(&self, reactions: &[bool]) -> f64 {
        let answers = centred(reactions);
        let explained: f32 = self.basis.iter().map(|axis| dot(axis, &answers).powi(2)).sum();
        f64::from(dot(&answers, &answers) - explained) / (self.worlds - self.basis.len()) as f64
    }

    pub fn add(&mut self, reactions: &[bool]) {
        let mut rest = centred(reactions);
        for axis in &self.basis {
            let along = dot(axis, &rest);
            rest.iter_mut().zip(axis).for_each(|(value, axis)| *value -= along * axis);
        }
        let length = dot(&rest, &rest).sqrt();
        if length > LEAST_AXIS {
            self.basis.push_back(rest.into_iter().map(|value| value / length).collect());
        }
        // Too many axes would explain any answer by chance.
        if self.basis.len() > self.worlds / WORLDS_PER_AXIS {
            self.basis.pop_front();
        }
    }
}

fn centred(reactions: &[bool]) -> Vec<f32> {
    let mean = reactions.iter().filter(|&&reacts| reacts).count() as f32 / reactions.len() as f32;
    reactions.iter().map(|&reacts| f32::from(reacts) - mean).collect()
}

/// Sums in lanes, which lets the compiler vectorise. The number of worlds is a multiple of their number.
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut lanes = [0.0; 16];
    for (left, right) in left.as_chunks::<16>().0.iter().zip(right.as_chunks::<16>().0) {
        (0..16).for_each(|lane| lanes[lane] += left[lane] * right[lane]);
    }
    lanes.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_that_other_wells_foretell_is_no_news() {
        let bit = |bit: usize| (0..64).map(|world: usize| world >> bit & 1 == 1).collect::<Vec<_>>();
        let mut novelty = Novelty::new(64);
        novelty.add(&bit(0));
        let opposite: Vec<bool> = bit(0).into_iter().map(|reacts| !reacts).collect();
        assert!(novelty.of(&bit(0)) < 1e-6 && novelty.of(&opposite) < 1e-6);
        assert!(novelty.of(&bit(1)) >= 0.25);
    }
}

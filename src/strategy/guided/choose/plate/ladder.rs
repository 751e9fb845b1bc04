//! Wells of falling size, which measure how dense the edges are.

use super::Plate;
use crate::strategy::guided::Random;
use crate::strategy::guided::choose::Reason;
use crate::strategy::guided::choose::order::{Order, shuffled};
use crate::strategy::guided::effort::is_capped;
use crate::strategy::guided::tuning::ladder::*;

impl Plate<'_> {
    /// Whether there are too few nos to tell how dense the edges are.
    pub(super) fn is_blind(&self) -> bool {
        let (nos, all) = self.posterior.fair_tally();
        nos * ANSWERS_PER_NO <= all
    }

    /// While the density of edges is unknown, ever smaller wells make sure that not every well reacts.
    pub(super) fn ladder(&mut self, rng: &mut Random) {
        let evidence = self.posterior.evidence;
        if !self.is_blind() || self.capacity < FEWEST_WELLS || is_capped(evidence) {
            return;
        }
        let quiet = Order::random(self.posterior, [], rng).quiet_shares(&self.worlds);
        let usual = quiet.partition_point(|&quiet| quiet > 1.0 - self.goal());
        let mut deck = Vec::new();
        for size in rungs(usual, self.capacity / WELLS_PER_RUNG) {
            // Dealt from a deck, so that the small wells share few items.
            if deck.len() < size {
                deck.splice(..0, shuffled(self.posterior, rng));
            }
            let order = Order::new(self.posterior, deck.split_off(deck.len().saturating_sub(size)));
            let pool = order.prefix(order.items.len());
            if self.room() > 0 && self.is_new(&pool) {
                self.choose(Reason::Ladder, pool);
            }
        }
    }
}

/// The sizes of `count` wells below the `usual` one, each the same share of the last.
fn rungs(usual: usize, count: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |rung| (usual as f64 * TOP * SPAN.powf(rung as f64 / count as f64)).ceil() as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rungs_fall_to_about_a_tenth_of_the_usual_size_and_never_to_nothing() {
        let sizes: Vec<usize> = rungs(200, 16).collect();
        assert!(sizes.is_sorted_by(|a, b| a > b) && sizes[0] < 200 && (10..30).contains(&sizes[15]), "{sizes:?}");
        assert!(rungs(2, 16).all(|size| size >= 1));
    }
}

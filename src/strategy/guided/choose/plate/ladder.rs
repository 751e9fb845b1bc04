//! Wells of falling size, which measure how dense the edges are.

use rand::seq::SliceRandom;

use super::Plate;
use crate::strategy::guided::Random;
use crate::strategy::guided::choose::Reason;
use crate::strategy::guided::choose::order::Order;
use crate::strategy::guided::choose::packing::Aim;
use crate::strategy::guided::effort::is_capped;
use crate::strategy::guided::tuning::ladder::*;

impl Plate<'_> {
    /// While the density of edges is unknown, a few ever smaller wells make sure that not every well reacts.
    pub(super) fn ladder(&mut self, rng: &mut Random) {
        let evidence = self.posterior.evidence;
        if evidence.no_pools().len() * ANSWERS_PER_NO > evidence.len()
            || self.capacity < FEWEST_WELLS
            || is_capped(evidence)
        {
            return;
        }
        let valued = self.revalued(|_, value, _| value);
        let aim = Aim { caution: 1.0, curiosity: 2.0 };
        let order = self.orders(&valued, aim, 1, self.posterior.effort.pack_steps, rng).remove(0);
        let usual = order.quiet_shares(&self.worlds).iter().filter(|&&quiet| quiet > 0.5).count() as f64;
        let rungs = self.capacity / WELLS_PER_RUNG;
        for rung in 0..rungs {
            let size = (usual * TOP * SPAN.powf(rung as f64 / rungs as f64)).ceil() as usize;
            let mut items: Vec<_> = (0..evidence.rules().items as u32).collect();
            items.shuffle(rng);
            let order = Order::new(self.posterior, items.into_iter().take(size));
            let pool = order.prefix(order.items.len());
            if self.room() > 0 && self.is_new(&pool) {
                self.choose(Reason::Ladder, pool, rng);
            }
        }
    }
}

//! Plays one part of the planner against a lab, with no session around it.

use super::diagnosis::Trouble;
use super::round::Round;
use crate::evidence::{Evidence, Noise, Observation, QueryId, Rules, Standard};
use crate::lattice::ItemSet;
use crate::lattice::search::Cancel;

pub struct Desk {
    pub evidence: Evidence,
    seed: u64,
}

impl Desk {
    /// Under the default rules.
    pub fn new(items: usize, depth: usize, seed: u64) -> Self {
        let noise = Some(Noise { false_positive: 0.01, false_negative: 0.01, confidence: 0.99 });
        let rules = Rules { noise, standard: Standard::FirstLook, spot_checks: true, ..Rules::new(items, depth) };
        Self { evidence: Evidence::new(rules), seed }
    }

    pub fn answer(&mut self, pools: impl IntoIterator<Item = ItemSet>, reacts: impl Fn(&ItemSet) -> bool) {
        let queries = self.evidence.len() as QueryId + 1..;
        self.evidence.record(queries.zip(pools).map(|(query, pool)| Observation { query, yes: reacts(&pool), pool }));
    }

    /// Answers until `part` adds no well, and gives the number of rounds.
    pub fn play(
        &mut self,
        wells: usize,
        reacts: impl Fn(&ItemSet) -> bool,
        mut part: impl FnMut(&mut Round<'_>),
    ) -> usize {
        let (trouble, cancel) = (Trouble::default(), Cancel::default());
        for rounds in 0..500 {
            let mut round = Round::of(&self.evidence, &trouble, wells, self.seed << 16 | rounds, &cancel);
            part(&mut round);
            if round.is_empty() {
                return rounds as usize;
            }
            let pools = round.into_pools();
            self.answer(pools.into_iter().map(|(_, pool)| pool), &reacts);
        }
        panic!("it does not end");
    }

    pub fn edges(&self) -> Vec<ItemSet> {
        self.evidence.edges().iter().map(|edge| edge.items.clone()).collect()
    }
}

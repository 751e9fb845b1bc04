//! The default strategy.

use super::{Halt, Proposal, Request, Strategy};
use crate::evidence::Evidence;
use crate::lattice::ItemSet;

/// Halves an unexplained yes-pool, or else grows a pool around an open set.
pub struct Guided;

impl Guided {
    pub fn new(_seed: u64) -> Self {
        Self
    }
}

/// The longest prefix of `order` on top of `base` is halved until its answer is not implied.
fn narrow(evidence: &Evidence, pool: &ItemSet) -> Option<ItemSet> {
    let needed: ItemSet = pool.iter().filter(|&item| evidence.is_cleared(&pool.without(item))).collect();
    let rest: Vec<_> = pool.difference(&needed).iter().collect();
    let prefix = |len: usize| needed.union(&rest[..len].into());
    let first = (0..rest.len()).find(|&len| !evidence.is_cleared(&prefix(len)))?;
    let mut half = prefix((first + rest.len()) / 2);
    if first + 1 >= rest.len() {
        half = prefix(first);
    }
    Some(half).filter(|half| evidence.rules().allows(half)).or(None)
}

impl Strategy for Guided {
    fn propose(&mut self, request: &Request<'_>) -> Result<Proposal, Halt> {
        let evidence = request.evidence;
        let rules = evidence.rules();
        let mut pools: Vec<ItemSet> = Vec::new();
        if rules.noise.is_none() {
            let smallest = evidence.unexplained().map(|answer| answer.pool).min_by_key(|pool| pool.len());
            pools.extend(smallest.and_then(|pool| {
                narrow(evidence, pool)
                    .or_else(|| pool.iter().map(|item| pool.without(item)).find(|set| evidence.is_open(set)))
            }));
        }
        for witness in request.proof.witnesses(evidence) {
            let mut pool = witness.clone();
            for item in (0..rules.items as u32).filter(|_| rules.noise.is_none() && rules.maskers.is_empty()) {
                let grown = pool.with(item);
                if grown.len() <= rules.cap && !evidence.yes_pools().has_subset_of(&grown) && rules.allows(&grown) {
                    pool = grown;
                }
            }
            if !pools.contains(&pool) {
                pools.push(pool);
            }
        }
        pools.retain(|pool| evidence.implied(pool).is_none() && !request.pending.contains(pool));
        pools.truncate(request.count);
        Ok(pools.into())
    }
}

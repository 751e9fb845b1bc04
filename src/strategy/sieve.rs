//! Pools of open sets, joined at random, for experiments that cost less than a careful plan.
//!
//! A no clears every set in its pool, so the sets that stay open are ever likelier to be edges. The number of sets in
//! a pool follows the answers down, until each is tested on its own.

use std::collections::VecDeque;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use smallvec::SmallVec;

use super::{Halt, Proposal, Request, Strategy};
use crate::evidence::{Evidence, OpenSets, Reach};
use crate::lattice::search::Work;
use crate::lattice::{Family, Item, ItemSet};

/// The share of the pools that should answer yes.
const YES_SHARE: f64 = 0.35;
/// How far one answer moves the logarithm of the load, and how far all of a round's do.
const STEP: f64 = 0.3;
const ROUND_STEP: f64 = 4.0;
/// Open sets are drawn while this many draws find at least a fiftieth open, and listed after that.
const DRAWS: usize = 10_000;
const MOST_LISTED: usize = 50_000;
/// Sets that do not fit into a pool before it counts as full.
const MOST_MISFITS: usize = 16;
/// A round has at most this many pools more than there are edges: more would be spent before the load is right.
const LEAST_ROUND: usize = 16;

/// A list, because a bit vector for a pair can take kilobytes.
type Members = SmallVec<Item, 4>;

pub struct Sieve {
    rng: ChaCha8Rng,
    /// The open sets to join in a pool.
    load: f64,
    /// The answers that the load has followed; none before the first round.
    followed: Option<usize>,
}

impl Sieve {
    pub fn new(seed: u64) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(seed), load: 4.0, followed: None }
    }

    fn follow(&mut self, evidence: &Evidence) {
        let known = self.followed.replace(evidence.len()).unwrap_or(evidence.len());
        let surplus: f64 = evidence.answers().skip(known).map(|answer| YES_SHARE - f64::from(answer.yes)).sum();
        let step = STEP.min(ROUND_STEP / (evidence.len() - known) as f64);
        self.load = (self.load * (step * surplus).exp()).max(1.0);
    }

    /// Open sets of the smallest size that has any, in random order.
    fn open_sets(&mut self, request: &Request<'_>) -> Result<Vec<Members>, Halt> {
        let (evidence, rules) = (request.evidence, request.evidence.rules());
        let least = request.proof.complete_up_to().map_or(0, |size| size + 1);
        for size in least..=rules.depth.min(rules.cap) {
            let mut sets = Vec::new();
            if rules.sides.count(rules.items, size) > MOST_LISTED as f64 {
                let draws = rules.sides.draws(rules.items, size, &mut self.rng).take(DRAWS);
                sets.extend(draws.filter(|set| evidence.is_open(set)).map(|set| set.iter().collect()));
            }
            if sets.len() < DRAWS / 50 {
                let (mut search, mut work) =
                    (OpenSets::new(evidence, size, Reach::Minimal), Work::new(u64::MAX, request.cancel));
                sets.clear();
                while sets.len() < MOST_LISTED
                    && let Some(set) = search.next(&mut work).map_err(|_| Halt::Cancelled)?
                {
                    sets.push(set.iter().collect());
                }
                sets.shuffle(&mut self.rng);
            }
            if !sets.is_empty() {
                return Ok(sets);
            }
        }
        Ok(Vec::new())
    }
}

impl Strategy for Sieve {
    fn propose(&mut self, request: &Request<'_>) -> Result<Proposal, Halt> {
        let evidence = request.evidence;
        self.follow(evidence);
        let mut sets = VecDeque::from(self.open_sets(request)?);
        let mut round: Family = request.pending.iter().cloned().collect();
        self.load = self.load.min(sets.len().div_ceil(2).max(1) as f64);
        let is_direct = self.load < 1.5;
        let count = if is_direct { request.count } else { request.count.min(LEAST_ROUND + 2 * evidence.edges().len()) };
        let mut pools = Vec::new();
        while pools.len() < count
            && !request.cancel.is_raised()
            && let Some(pool) = join(evidence, &round, &mut sets, self.load.round() as usize)
        {
            if evidence.implied(&pool).is_none() {
                round.push(pool.clone());
                pools.push(pool);
            }
        }
        if request.cancel.is_raised() { Err(Halt::Cancelled) } else { Ok(pools.into()) }
    }
}

/// The union of up to `load` of `sets` that no pool of `round` holds. Those that do not fit go to the back.
fn join(evidence: &Evidence, round: &Family, sets: &mut VecDeque<Members>, load: usize) -> Option<ItemSet> {
    let mut unplaced = std::iter::from_fn(|| sets.pop_front())
        .filter(|set| round.supersets(set.iter().copied()).is_empty())
        .map(|set| ItemSet::from(&set[..]));
    let (mut pool, mut joined, mut misfits) = (unplaced.next()?, 1, Vec::new());
    while joined < load
        && misfits.len() < MOST_MISFITS
        && let Some(set) = unplaced.next()
    {
        let larger = pool.union(&set);
        let is_known =
            |item| evidence.barriers().completed_by(item, &larger) || evidence.yes_pools().completed_by(item, &larger);
        if larger.len() > evidence.rules().cap || set.iter().any(is_known) {
            misfits.push(set.iter().collect());
        } else {
            (pool, joined) = (larger, joined + 1);
        }
    }
    sets.extend(misfits);
    Some(pool)
}

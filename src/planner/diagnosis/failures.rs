//! Pools that give no result.
//!
//! A stray failure needs nothing: its ground is still open, so the strategy covers it again. Failures with a cause
//! come back, and each kind of cause is steered around: an item, a mixture, or sheer size.

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::evidence::QueryId;
use crate::lattice::{Family, Item, ItemSet};
use crate::planner::blocks;
use crate::planner::round::Round;
use crate::session::{Answer, Block, LimitCause, PoolLimit, Query, Situation};

/// A cause is tried out once chance would give its failures this seldom, and acted on at the second figure.
const SUSPECTED: f64 = 0.02;
const BY_CHANCE: f64 = 1e-4;
/// The failures after which a set is given up.
const TRIES: std::ops::RangeInclusive<usize> = 3..=8;
/// Failures that a large pool, an item or a size gets before it is worked around.
const GRACE: usize = 2;
/// Queries for which the failure of a large pool counts. Bad luck must not slow a session down for good.
const MEMORY: usize = 128;
/// The last failures, among which a common mixture is looked for.
const RECENT: usize = 8;
/// The failures, or rounds with one, that it takes to suspect a mixture or the assay as a whole.
const PATTERN: usize = 3;
/// Failures in a row that, over [`PATTERN`] rounds, stop the session.
const OUTAGE: usize = 30;
/// The sizes that one round tries, to find where pools begin to fail.
const RUNGS: usize = 6;
/// Pools one item larger than an untestable set that are tried in its place.
const DETOURS: usize = 6;

/// What the failures so far mean for the next round.
#[derive(Default)]
pub struct Trouble {
    /// Pools that tell whether a suspect is at fault.
    pub probes: Vec<ItemSet>,
    /// Small sets that have failed on their own too often.
    pub untestable: Vec<ItemSet>,
    /// No new pool should hold one of these: the untestable sets, the suspects, and large pools that failed twice.
    pub avoided: Family,
    /// While it is being found out whether large pools fail.
    pub cap: Option<usize>,
    /// Once it is.
    pub limit: Option<PoolLimit>,
}

#[derive(Default)]
pub struct Failures {
    /// How many of the session's failures have been looked at.
    seen: usize,
    /// The failed queries that later answers have not made up for.
    live: Vec<QueryId>,
    /// The size of the largest pool that gave a result, and how many answers that takes in.
    largest: (usize, usize),
}

impl Failures {
    pub fn review(&mut self, situation: &Situation<'_>) -> Trouble {
        let evidence = situation.evidence;
        let sizes = (self.largest.1..evidence.len()).map(|position| evidence.answer(position).pool.len());
        self.largest = (sizes.fold(self.largest.0, usize::max), evidence.len());
        self.live.extend(&situation.failures[self.seen..]);
        self.seen = situation.failures.len();
        let worked = self.largest.0;
        self.live.retain(|&id| is_live(situation, situation.query(id), worked));
        let mut trouble = Trouble::default();
        if self.live.is_empty() {
            return trouble;
        }
        let mut failed: Vec<&Query> = self.live.iter().map(|&id| situation.query(id)).collect();
        set_aside(situation, &failed, &mut trouble);
        failed.retain(|query| !trouble.untestable.iter().any(|set| set.is_subset(&query.pool)));
        probe_sizes(situation, &mut failed, worked, &mut trouble);
        probe_items(situation, &mut failed, &mut trouble);
        probe_mixture(situation, &failed, &mut trouble);
        trouble
    }

    /// The last resort for a set that fails on its own: a no for a slightly larger pool would clear it too.
    pub fn detours(&self, round: &mut Round<'_>, situation: &Situation<'_>, trouble: &Trouble) {
        let evidence = situation.evidence;
        for set in trouble.untestable.iter().filter(|set| evidence.is_open(set)) {
            let failed = self.live.iter().map(|&id| &situation.query(id).pool);
            let tried = failed.chain(evidence.around(set).map(|answer| answer.pool));
            let tried: Vec<_> = tried.filter(|pool| pool.len() == set.len() + 1 && set.is_subset(pool)).collect();
            let additions = round.all_items().difference(set).difference(&round.rules.maskers);
            let is_sound = |&item: &Item| last_result(situation, item).is_some() || set.is_empty();
            let is_new =
                |pool: &ItemSet| !tried.contains(&pool) && round.rules.allows(pool) && evidence.implied(pool).is_none();
            let detour = additions.iter().filter(is_sound).map(|item| set.with(item)).find(is_new);
            detour.filter(|_| tried.len() < DETOURS).into_iter().for_each(|pool| round.probe(pool));
        }
    }
}

/// Whether a failure may still point to a cause.
fn is_live(situation: &Situation<'_>, query: &Query, worked: usize) -> bool {
    let (evidence, pool) = (situation.evidence, &query.pool);
    let is_stale = pool.len() > evidence.rules().depth
        && query.id as usize + MEMORY.max(2 * situation.settings.batch_size) <= situation.queries.len();
    let is_answered = || {
        let later = |answer: crate::evidence::Answer<'_>| situation.query(answer.query).arrival > query.arrival;
        let is_large = pool.len() > evidence.rules().depth;
        evidence.around(pool).any(|answer| (is_large || answer.pool == pool) && later(answer))
    };
    let is_sound = || pool.iter().all(|item| has_worked(situation, item, query));
    let is_made_up = pool.len() <= worked && is_sound() && (is_stale || is_answered());
    query.answer == Some(Answer::Failed) && evidence.rules().allows(pool) && !is_made_up
}

/// The last query with `item` that gave a result.
fn last_result<'a>(situation: &'a Situation<'_>, item: Item) -> Option<&'a Query> {
    let evidence = situation.evidence;
    let yes = evidence.yes_pools().column(item).last().map(|member| evidence.yes_query(member));
    let no = evidence.no_pools().column(item).last().map(|member| evidence.no_query(member));
    yes.into_iter().chain(no).map(|id| situation.query(id)).max_by_key(|query| query.arrival)
}

/// Whether `item` has given a result since `failed`, or beside it: the wells of a round are run together.
fn has_worked(situation: &Situation<'_>, item: Item, failed: &Query) -> bool {
    let is_beside = |result: &Query| result.round.is_some() && result.round == failed.round;
    last_result(situation, item).is_some_and(|result| result.arrival > failed.arrival || is_beside(result))
}

/// The chance of so many failures in a row, at the rate of all the others.
fn by_chance(situation: &Situation<'_>, failures: usize, its_own: usize) -> f64 {
    let others = situation.failures.len().saturating_sub(its_own) as f64;
    ((others + 0.2) / (others + situation.evidence.len() as f64 + 4.0)).powi(failures as i32)
}

/// Finds the pools that have failed too often themselves.
fn set_aside(situation: &Situation<'_>, failed: &[&Query], trouble: &mut Trouble) {
    let mut counts: BTreeMap<&ItemSet, usize> = BTreeMap::new();
    failed.iter().for_each(|query| *counts.entry(&query.pool).or_default() += 1);
    for (pool, count) in counts.into_iter().filter(|&(_, count)| count >= GRACE) {
        if trouble.avoided.has_subset_of(pool) {
            continue;
        }
        let its_own = failed.iter().filter(|query| pool.is_subset(&query.pool)).count();
        // The first failure only picked this pool out of many.
        let is_given_up =
            count >= *TRIES.end() || count >= *TRIES.start() && by_chance(situation, count - 1, its_own) <= BY_CHANCE;
        // An edge has to be tested on its own, however large it is.
        let is_needed = pool.len() <= situation.evidence.rules().depth || situation.evidence.repeats(pool).yes > 0;
        if is_given_up || !is_needed {
            trouble.avoided.push(pool.clone());
            trouble.untestable.extend(is_needed.then(|| pool.clone()));
        }
    }
}

/// Suspects the items with the most failures since they last worked, and splits them into probes. The next round's
/// suspects are then the probe that fails. The failures that suspects account for are removed.
fn probe_items(situation: &Situation<'_>, failed: &mut Vec<&Query>, trouble: &mut Trouble) {
    let count = situation.room.count.max(1);
    let since = |query: &&Query| query.pool.iter().filter(|&item| !has_worked(situation, item, query)).collect();
    while trouble.probes.len() < count {
        let pools: Family = failed.iter().map(since).collect();
        let items = pools.sets().iter().fold(ItemSet::new(), |all, pool| all.union(pool));
        let Some(worst) = items.iter().max_by_key(|&item| pools.column(item).len()) else { return };
        let failures = pools.column(worst).len();
        // Of all the items in the first of them, some are in the others too.
        if failures < GRACE || by_chance(situation, failures - 1, failures) > 10.0 * SUSPECTED {
            return;
        }
        let suspects: Vec<Item> = items.iter().filter(|&item| pools.column(item) == pools.column(worst)).collect();
        let groups = suspects.chunks(suspects.len().div_ceil(((count - trouble.probes.len()) / 4).max(2)));
        trouble.probes.extend(groups.map(ItemSet::from));
        trouble.avoided.extend(suspects.into_iter().map(|item| [item].into()));
        failed.retain(|query| !query.pool.contains(worst));
    }
}

/// Narrows down what most of the last failures have in common, if that has never been in a pool that gave a result.
fn probe_mixture(situation: &Situation<'_>, failed: &[&Query], trouble: &mut Trouble) {
    let is_suspect = |set: &ItemSet| situation.evidence.around(set).next().is_none();
    let recent = &failed[failed.len().saturating_sub(RECENT)..];
    let (mut common, mut sharing) = (ItemSet::full(situation.items.len()), 0);
    for query in recent.iter().rev() {
        let narrower = common.intersection(&query.pool);
        if is_suspect(&narrower) {
            (common, sharing) = (narrower, sharing + 1);
        }
    }
    if sharing < PATTERN.max(recent.len() / 2) {
        return;
    }
    if recent.iter().any(|query| query.pool == common) {
        // It fails on its own too, so try half of it.
        let mut items: Vec<Item> = common.iter().collect();
        let half = items.len().div_ceil(2).min(items.len().saturating_sub(1));
        items.shuffle(&mut ChaCha8Rng::seed_from_u64(situation.seed ^ situation.queries.len() as u64));
        let mut left = items.len();
        for item in items {
            if left > half && is_suspect(&common.without(item)) {
                common.remove(item);
                left -= 1;
            }
        }
    }
    if !trouble.avoided.has_subset_of(&common) {
        trouble.probes.push(common);
    }
}

/// Bisects between the largest pool that `worked` and the larger ones that fail, with items that have worked before.
/// The failures that their size may account for are removed.
fn probe_sizes(situation: &Situation<'_>, failed: &mut Vec<&Query>, worked: usize, trouble: &mut Trouble) {
    let safe = worked.max(situation.evidence.rules().least_cap());
    let larger: Vec<&Query> = failed.iter().copied().filter(|query| query.pool.len() > safe).collect();
    let chance = by_chance(situation, larger.len(), larger.len());
    let smallest = larger.iter().min_by_key(|query| query.pool.len());
    let Some(smallest) = smallest.filter(|_| larger.len() >= GRACE && chance <= SUSPECTED) else { return };
    let sound: ItemSet =
        (0..situation.items.len() as Item).filter(|&item| last_result(situation, item).is_some()).collect();
    let (size, close) = (smallest.pool.len(), safe + 1 + safe / 8);
    let shown = larger.iter().map(|query| &query.pool).filter(|pool| pool.len() <= close && pool.is_subset(&sound));
    if shown.count() >= GRACE && chance <= BY_CHANCE {
        trouble.limit = Some(PoolLimit { size: safe, cause: LimitCause::Failures, query: smallest.id });
    }
    trouble.cap = Some(if worked == 0 { safe.max(size / 2) } else { safe });
    failed.retain(|query| query.pool.len() <= safe);
    let (rungs, mut items) = (situation.room.count.clamp(1, RUNGS), Vec::from_iter(&sound));
    let sizes = (1..=rungs).map(|rung| (safe + (size - safe) * rung / (rungs + 1)).max(close.min(size)));
    let rng = &mut ChaCha8Rng::seed_from_u64(situation.seed ^ situation.queries.len() as u64);
    for size in sizes.filter(|&size| size <= sound.len()) {
        trouble.probes.push(items.partial_shuffle(rng, size).0[..].into());
    }
}

/// Stops a session in which nothing has worked for a long while.
pub fn outage(situation: &Situation<'_>) -> Option<Block> {
    let last = situation.evidence.answers().next_back().map_or(0, |answer| situation.query(answer.query).arrival);
    let since = situation.failures.iter().rev().map(|&id| situation.query(id)).take_while(|query| query.arrival > last);
    let rounds: Vec<u32> = since.filter_map(|query| query.round).collect();
    (rounds.len() >= OUTAGE && rounds.iter().unique().count() >= PATTERN).then(|| blocks::outage(rounds.len()))
}

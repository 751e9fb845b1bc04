//! Pools that give no result.
//!
//! A stray failure needs nothing: its ground is still open, so the strategy covers it again. Failures with a cause
//! come back, and each kind of cause is steered around: an item, a mixture, or sheer size.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;

use super::search::admit;
use super::{blocks, rng};
use crate::evidence::audit::Repeats;
use crate::evidence::{Evidence, QueryId};
use crate::lattice::{Family, Item, ItemSet};
use crate::session::{Answer, Block, Query, Session};

/// A set is given up after as many failures in a row as chance would give this seldom, within these limits.
const BY_CHANCE: f64 = 1e-4;
const TRIES: std::ops::RangeInclusive<usize> = 3..=8;
/// Failures that a large pool or a new item gets before it is worked around.
const GRACE: usize = 2;
/// Rounds for which the failure of a large pool counts. Bad luck must not cap a session, or slow it down, for good.
const MEMORY: usize = 48;
/// The last failures, among which a common mixture is looked for.
const RECENT: usize = 8;
/// The failures, or rounds with one, that it takes to suspect a mixture, a size, or the assay as a whole.
const PATTERN: usize = 3;
/// Failures in a row that, over [`PATTERN`] rounds, stop the session.
const OUTAGE: usize = 30;
/// Pools one item larger than an untestable set that are tried in its place.
const DETOURS: usize = 3;

/// What the failures so far mean for the next round.
#[derive(Default)]
pub struct Trouble {
    /// Pools that tell whether a suspect is at fault.
    pub probes: Vec<ItemSet>,
    /// Small sets that have failed on their own too often.
    pub untestable: Vec<ItemSet>,
    /// No new pool should hold one of these: the untestable sets, the suspects, and large pools that failed twice.
    pub avoided: Family,
    pub cap: Option<usize>,
}

impl Trouble {
    pub fn holds_untestable(&self, pool: &ItemSet) -> bool {
        self.untestable.iter().any(|set| set.is_subset(pool))
    }

    /// Adds `items` to `pool` up to the cap, but none that would complete an avoided set or one of its own barriers.
    pub fn fill<'a>(
        &self,
        session: &Session,
        mut pool: ItemSet,
        items: impl Iterator<Item = (Item, &'a Family)>,
    ) -> ItemSet {
        let mut room = self.cap.unwrap_or(usize::MAX).min(session.rules.cap).saturating_sub(pool.len());
        for (item, barriers) in items {
            if room == 0 {
                break;
            }
            pool.insert(item);
            if barriers.completed_by(item, &pool) || self.avoided.completed_by(item, &pool) {
                pool.remove(item);
            } else {
                room -= 1;
            }
        }
        pool
    }
}

#[derive(Default)]
pub struct Failures {
    /// How many of the session's failures have been looked at.
    seen: usize,
    /// The failed queries that later answers have not made up for.
    live: Vec<QueryId>,
}

impl Failures {
    /// With at most `count` probes.
    pub fn review(&mut self, session: &Session, count: usize) -> Trouble {
        let evidence = session.evidence();
        self.live.extend(&session.failures[self.seen..]);
        self.seen = session.failures.len();
        self.live.retain(|&id| {
            let Query { pool, answer, round, .. } = session.known(id);
            let is_stale =
                pool.len() > session.rules.depth && round.unwrap_or(0) as usize + MEMORY <= session.rounds.len();
            let is_answered = || Repeats::of(evidence, pool).count() > 0 || evidence.implied(pool).is_some();
            let is_made_up = || pool.iter().all(|item| has_worked(evidence, item)) && (is_stale || is_answered());
            *answer == Some(Answer::Failed) && session.rules.allows(pool) && !is_made_up()
        });
        let mut trouble = Trouble::default();
        if self.live.is_empty() {
            return trouble;
        }
        let mut failed: Vec<&Query> = self.queries(session).collect();
        set_aside(session, &failed, &mut trouble);
        failed.retain(|query| !trouble.holds_untestable(&query.pool));
        probe_items(session, &mut failed, count, &mut trouble);
        probe_mixture(session, &failed, count, &mut trouble);
        trouble.cap = size_limit(session, &failed);
        trouble
    }

    fn queries<'a>(&'a self, session: &'a Session) -> impl DoubleEndedIterator<Item = &'a Query> {
        self.live.iter().map(|&id| session.known(id))
    }

    /// The last resort for a set that fails on its own: a no for a slightly larger pool would clear it too.
    pub fn detours(&self, session: &Session, trouble: &Trouble, count: usize) -> Vec<ItemSet> {
        let evidence = session.evidence();
        let detour = |set: &ItemSet| {
            let yes = evidence.yes_pools();
            let reacted = yes.supersets(set);
            let tried: Vec<&ItemSet> = (self.queries(session).map(|query| &query.pool))
                .chain(reacted.iter().map(|member| yes.get(member)))
                .filter(|pool| pool.len() == set.len() + 1 && set.is_subset(pool))
                .collect();
            let is_sound = |&item: &Item| has_worked(evidence, item) || set.is_empty();
            let additions = ItemSet::full(session.items.len()).difference(set).difference(&evidence.rules().maskers);
            let pools =
                additions.iter().filter(is_sound).map(|item| set.with(item)).filter(|pool| !tried.contains(&pool));
            admit(session, &[], pools, usize::from(tried.len() < DETOURS))
        };
        admit(session, &[], trouble.untestable.iter().filter(|set| evidence.is_open(set)).flat_map(detour), count)
    }
}

/// Whether `item` has been in a pool that gave a result.
fn has_worked(evidence: &Evidence, item: Item) -> bool {
    !(evidence.yes_pools().column(item).is_empty() && evidence.no_pools().column(item).is_empty())
}

/// The failures in a row that make a set untestable, when `its_own` of all failures may be due to it.
fn tries(session: &Session, its_own: usize) -> usize {
    let rate = session.tally.failed.saturating_sub(its_own) as f64 / session.tally.answered as f64;
    ((BY_CHANCE.ln() / rate.ln()).ceil() as usize).clamp(*TRIES.start(), *TRIES.end())
}

/// Whether the repeats of a pool that once gave a result have failed too often to ask for another.
pub fn keeps_failing(session: &Session, pool: &ItemSet) -> bool {
    session.failures.iter().filter(|&&id| session.known(id).pool == *pool).count() >= *TRIES.end()
}

/// Finds the pools that have failed too often themselves.
fn set_aside(session: &Session, failed: &[&Query], trouble: &mut Trouble) {
    let mut counts: BTreeMap<&ItemSet, usize> = BTreeMap::new();
    failed.iter().for_each(|query| *counts.entry(&query.pool).or_default() += 1);
    for (pool, count) in counts.into_iter().filter(|&(_, count)| count >= GRACE) {
        if trouble.avoided.has_subset_of(pool) {
            continue;
        }
        if pool.len() > session.rules.depth {
            trouble.avoided.push(pool.clone());
        } else if count >= tries(session, failed.iter().filter(|query| pool.is_subset(&query.pool)).count()) {
            trouble.avoided.push(pool.clone());
            trouble.untestable.push(pool.clone());
        }
    }
}

/// Suspects the items that are in the most failures and have never worked, and splits them into probes. The next
/// round's suspects are then the probe that fails. The failures that suspects account for are removed.
fn probe_items(session: &Session, failed: &mut Vec<&Query>, count: usize, trouble: &mut Trouble) {
    let evidence = session.evidence();
    let untried: ItemSet = (0..session.items.len() as Item).filter(|&item| !has_worked(evidence, item)).collect();
    let mut taken: Vec<_> = session.pending().map(|query| query.pool.clone()).collect();
    while trouble.probes.len() < count {
        let pools: Family = failed.iter().map(|query| query.pool.intersection(&untried)).collect();
        let failures = |item| pools.column(item).len();
        let Some(worst) = untried.iter().max_by_key(|&item| failures(item)).filter(|&item| failures(item) >= GRACE)
        else {
            return;
        };
        let suspects: Vec<Item> = untried.iter().filter(|&item| pools.column(item) == pools.column(worst)).collect();
        let left = count - trouble.probes.len();
        let groups = suspects.chunks(suspects.len().div_ceil((left / 4).max(2)));
        let probes = admit(session, &taken, groups.map(ItemSet::from), left);
        taken.extend(probes.iter().cloned());
        trouble.probes.extend(probes);
        trouble.avoided.extend(suspects.into_iter().map(|item| [item].into()));
        failed.retain(|query| !query.pool.contains(worst));
    }
}

/// Narrows down what most of the last failures have in common, if that has never been in a pool that gave a result.
fn probe_mixture(session: &Session, failed: &[&Query], count: usize, trouble: &mut Trouble) {
    let evidence = session.evidence();
    let is_suspect =
        |set: &ItemSet| evidence.yes_pools().supersets(set).is_empty() && evidence.no_pools().supersets(set).is_empty();
    let recent = &failed[failed.len().saturating_sub(RECENT)..];
    let (mut common, mut sharing) = (ItemSet::full(session.items.len()), 0);
    for query in recent.iter().rev() {
        let narrower = common.intersection(&query.pool);
        if is_suspect(&narrower) {
            (common, sharing) = (narrower, sharing + 1);
        }
    }
    if sharing < PATTERN.max(recent.len() / 2) || trouble.probes.len() >= count {
        return;
    }
    if recent.iter().any(|query| query.pool == common) {
        // It fails on its own too, so try half of it.
        let mut items: Vec<Item> = common.iter().collect();
        let half = items.len().div_ceil(2).min(items.len().saturating_sub(1));
        items.shuffle(&mut rng(session, 0));
        let mut left = items.len();
        for item in items {
            if left > half && is_suspect(&common.without(item)) {
                common.remove(item);
                left -= 1;
            }
        }
    }
    if !trouble.avoided.has_subset_of(&common) {
        let taken: Vec<_> = session.pending().map(|query| &query.pool).chain(&trouble.probes).cloned().collect();
        trouble.probes.extend(admit(session, &taken, [common], 1));
    }
}

/// A cap halfway between the largest pool that worked and the larger ones that keep failing.
fn size_limit(session: &Session, failed: &[&Query]) -> Option<usize> {
    let evidence = session.evidence();
    let recent = failed.iter().filter_map(|query| Some((query.round?, query.pool.len())));
    let mut recent: Vec<(u32, usize)> = recent.filter(|&(_, size)| size > session.rules.depth).collect();
    if recent.len() < PATTERN {
        return None;
    }
    let worked = evidence.answers().map(|answer| answer.pool.len()).max().unwrap_or(0);
    recent.retain(|&(_, size)| size > worked);
    recent.sort_unstable();
    recent.dedup_by_key(|(round, _)| *round);
    let smallest = recent.iter().map(|&(_, size)| size).min().filter(|_| recent.len() >= PATTERN)?;
    Some(worked.midpoint(smallest).max(session.rules.depth))
}

/// Stops a session in which nothing has worked for a long while.
pub fn outage(session: &Session) -> Option<Block> {
    let last_result = session.evidence().answers().next_back().map_or(0, |answer| session.known(answer.query).arrival);
    let since =
        session.failures.iter().rev().map(|&id| session.known(id)).take_while(|query| query.arrival > last_result);
    let mut rounds: Vec<u32> = since.filter_map(|query| query.round).collect();
    let failures = rounds.len();
    rounds.sort_unstable();
    rounds.dedup();
    (failures >= OUTAGE && rounds.len() >= PATTERN).then(|| blocks::outage(failures))
}

//! The guard for a session in which nothing has reacted yet.
//!
//! With an inhibitor among the items, the pool of them all answers no. That would clear every set at once, and leave
//! no reacting pool to build a control on. So before any pool that large, a few pools each leave out another group of
//! items: the one without the inhibitor can react.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::failures::Trouble;
use super::search::admit;
use crate::lattice::{Item, ItemSet};
use crate::session::{Session, StrategyName};

/// A pair escapes the inhibitor's group with a chance of 64%, and one of three pairs with 95%.
const GROUPS: usize = 5;

fn is_unguarded(session: &Session) -> bool {
    let settings = &session.settings;
    settings.spot_checks && settings.strategy != StrategyName::Levelwise && session.evidence().yes_pools().is_empty()
}

fn is_large(session: &Session, pool: &ItemSet) -> bool {
    3 * pool.len() > 2 * session.items.len()
}

/// Replaces the large ones of `pools`, for as long as some group has not been left out.
pub fn guard(session: &Session, trouble: &Trouble, pools: &mut Vec<ItemSet>) {
    if !is_unguarded(session) || !pools.iter().any(|pool| is_large(session, pool)) {
        return;
    }
    let (count, untested) = (pools.len(), untested(session, trouble));
    if !untested.is_empty() {
        pools.retain(|pool| !is_large(session, pool));
        let taken: Vec<_> = session.pending().map(|query| &query.pool).chain(&*pools).cloned().collect();
        pools.extend(admit(session, &taken, untested, count - pools.len()));
    }
}

/// What is left to test when large pools have cleared everything.
pub fn remainder(session: &Session, trouble: &Trouble, count: usize) -> Vec<ItemSet> {
    let no_pools = session.evidence().no_pools().sets();
    if !is_unguarded(session) || !no_pools.iter().any(|pool| is_large(session, pool)) {
        return Vec::new();
    }
    let pending: Vec<_> = session.pending().map(|query| query.pool.clone()).collect();
    admit(session, &pending, untested(session, trouble), count)
}

/// For each group, as many of the other items as the limits allow, unless that lies in a pool that answered no.
fn untested(session: &Session, trouble: &Trouble) -> Vec<ItemSet> {
    let rules = &session.rules;
    let mut order: Vec<Item> = (0..rules.items as Item).collect();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(session.seed));
    let without = |group: usize| {
        let others = order.iter().enumerate().filter(|(at, _)| at % GROUPS != group).map(|(_, &item)| item);
        trouble.fill(session, ItemSet::new(), others.map(|item| (item, &rules.forbidden)))
    };
    let is_new = |pool: &ItemSet| {
        session.evidence().no_pools().supersets(pool).is_empty() && !trouble.avoided.has_subset_of(pool)
    };
    (0..GROUPS.min(rules.items)).map(without).filter(is_new).collect()
}

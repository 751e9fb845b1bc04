//! The best method that we know of without a model: binary search with greedy covering pools.

use hyperprobe::evidence::{OpenSets, Reach, Verdict};
use hyperprobe::lattice::search::Work;
use hyperprobe::lattice::{Item, ItemSet};
use hyperprobe::simulation::{Cost, Hidden, Trial};
use rand::Rng;
use rand::seq::SliceRandom;

/// The open sets that one covering pool is chosen for.
const OPEN_SETS: usize = 20_000;

/// Where the items of known edges go in a binary search. Which is cheaper depends on the hypergraph.
#[derive(Clone, Copy)]
pub enum Busy {
    First,
    Last,
}

/// Asks covering pools until the proof is complete, and traces each yes to an edge. It needs exact answers.
pub fn play(trial: &mut Trial, hidden: &Hidden, busy: Busy, rng: &mut impl Rng) -> Cost {
    while trial.proof.advance(&trial.evidence, &mut Work::unlimited()) == Ok(Verdict::Open) {
        let unexplained = trial.evidence.unexplained().map(|answer| answer.pool).min_by_key(|pool| pool.len());
        let pool = unexplained.cloned().unwrap_or_else(|| covering_pool(trial, rng));
        if ask(trial, hidden, &pool) {
            trace(trial, hidden, &pool, busy);
        }
    }
    trial.cost
}

/// What the answers so far imply costs nothing.
fn ask(trial: &mut Trial, hidden: &Hidden, pool: &ItemSet) -> bool {
    if trial.evidence.implied(pool).is_none() {
        trial.answer(vec![pool.clone()], |pool| hidden.reacts(pool));
    }
    hidden.reacts(pool)
}

/// Finds an edge in a yes-pool item by item: the shortest prefix that reacts with those found ends in the next.
fn trace(trial: &mut Trial, hidden: &Hidden, pool: &ItemSet, busy: Busy) {
    let (mut rest, mut found): (Vec<Item>, _) = (pool.iter().collect(), ItemSet::new());
    let degree = |item| trial.evidence.edges().iter().filter(|edge| edge.items.contains(item)).count() as isize;
    rest.sort_by_cached_key(|&item| match busy {
        Busy::First => -degree(item),
        Busy::Last => degree(item),
    });
    while found.len() < trial.evidence.rules().depth || !ask(trial, hidden, &found) {
        let lengths: Vec<usize> = (0..rest.len()).collect();
        let shortest = lengths.partition_point(|&length| !ask(trial, hidden, &found.union(&rest[..length].into())));
        let Some(last) = shortest.checked_sub(1) else { return };
        found.insert(rest[last]);
        rest.truncate(last);
    }
}

/// Starts from an open set, and adds the item that covers most others, for as long as no known edge is completed.
fn covering_pool(trial: &Trial, rng: &mut impl Rng) -> ItemSet {
    let (evidence, rules) = (&trial.evidence, trial.evidence.rules());
    let (mut search, mut work) = (OpenSets::new(evidence, rules.depth, Reach::All), Work::unlimited());
    let mut open: Vec<ItemSet> = std::iter::from_fn(|| search.next(&mut work).ok()?).take(OPEN_SETS).collect();
    open.shuffle(rng);
    let has_all = open.len() < OPEN_SETS;
    let mut pool = open[0].clone();
    let mut free: Vec<Item> = ItemSet::full(rules.items).difference(&pool).iter().collect();
    free.shuffle(rng);
    loop {
        let mut allowed = pool.clone();
        free.retain(|&item| !pool.contains(item) && !evidence.barriers().completed_by(item, &pool.with(item)));
        allowed.extend(free.iter().copied());
        open.retain(|set| set.is_subset(&allowed) && !set.is_subset(&pool));
        if has_all && open.is_empty() {
            return pool;
        }
        let mut gains = vec![0.0; rules.items];
        for lacking in open.iter().map(|set| set.difference(&pool)) {
            // A set counts by its chance of being covered if each item that it lacks joins by the toss of a coin.
            lacking.iter().for_each(|item| gains[item as usize] += 0.5f64.powi(lacking.len() as i32));
        }
        match free.iter().max_by(|&&a, &&b| f64::total_cmp(&gains[a as usize], &gains[b as usize])) {
            Some(&item) => pool.insert(item),
            None => return pool,
        }
    }
}

//! Traces contradictions to their cause: a wrong answer, or an item that masks a reaction.
//!
//! Nothing is remembered between calls. Repeats and halvings are ordinary answers, so each call finds its place anew.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use crate::evidence::{Contradiction, Evidence, QueryId};
use crate::lattice::{Family, Item, ItemSet};

/// The most pools between a yes and a no to test in one round.
const MAX_CUTS: usize = 15;

/// What the audit needs to know beside the evidence.
pub trait Lab {
    fn pool(&self, query: QueryId) -> &ItemSet;
    /// Whether the answer was reported without being asked for.
    fn is_observation(&self, query: QueryId) -> bool;
    fn can_test(&self, pool: &ItemSet) -> bool;
}

/// What to do next about the contradictions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// The answers to `queries` are outweighed by other tests of their pool, of which `by` is the last.
    Overturn {
        queries: Vec<QueryId>,
        by: QueryId,
    },
    /// The two pools differ by `item` alone, and each has given its answer twice.
    Masked {
        item: Item,
        clash: Contradiction,
    },
    Test(Vec<ItemSet>),
    /// No test is left to ask for, so a person must look.
    Stuck(Contradiction),
}

/// The tests of exactly one pool.
pub struct Repeats {
    yes: Vec<QueryId>,
    no: Vec<QueryId>,
}

impl Repeats {
    pub fn of(evidence: &Evidence, pool: &ItemSet) -> Self {
        let equal = |pools: &Family| -> Vec<u32> {
            pools.supersets(pool).iter().filter(|&member| pools.get(member) == pool).collect()
        };
        Self {
            yes: equal(evidence.yes_pools()).into_iter().map(|member| evidence.yes_query(member)).collect(),
            no: equal(evidence.no_pools()).into_iter().map(|member| evidence.no_query(member)).collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.yes.len() + self.no.len()
    }

    /// Tested at least twice, always with the same answer.
    fn stands(&self) -> bool {
        self.count() >= 2 && (self.yes.is_empty() || self.no.is_empty())
    }
}

/// One side of a clash.
struct Tested<'a> {
    pool: &'a ItemSet,
    repeats: Repeats,
}

struct Clash<'a> {
    queries: Contradiction,
    yes: Tested<'a>,
    no: Tested<'a>,
}

impl Clash<'_> {
    fn gap(&self) -> ItemSet {
        self.no.pool.difference(self.yes.pool)
    }

    fn stands(&self) -> bool {
        self.yes.repeats.stands() && self.no.repeats.stands()
    }

    /// Two reports that nobody has repeated. Only their author can tell whether one was copied wrongly.
    fn is_hearsay(&self, lab: &impl Lab) -> bool {
        let Contradiction { yes, no } = self.queries;
        let mut tests =
            [&self.yes, &self.no].into_iter().flat_map(|side| side.repeats.yes.iter().chain(&side.repeats.no));
        lab.is_observation(yes) && lab.is_observation(no) && tests.all(|&test| test == yes || test == no)
    }
}

/// The next step, with at most `count` pools to test. `None` when no answers contradict each other.
pub fn resolve(evidence: &Evidence, lab: &impl Lab, count: usize) -> Option<Step> {
    let mut seen = FxHashSet::default();
    let tested = |query| Tested { pool: lab.pool(query), repeats: Repeats::of(evidence, lab.pool(query)) };
    let mut clashes: Vec<Clash<'_>> = evidence
        .contradictions()
        .iter()
        .filter(|clash| seen.insert((lab.pool(clash.yes), lab.pool(clash.no))))
        .map(|&queries| Clash { queries, yes: tested(queries.yes), no: tested(queries.no) })
        .collect();
    clashes.sort_by_key(|clash| clash.no.pool.len() - clash.yes.pool.len());
    let stuck = Step::Stuck(clashes.first()?.queries);

    if let Some(step) =
        clashes.iter().find_map(|clash| overturn(evidence, &clash.yes).or_else(|| overturn(evidence, &clash.no)))
    {
        return Some(step);
    }
    clashes.retain(|clash| !clash.is_hearsay(lab));
    if let Some(clash) = clashes.iter().find(|clash| clash.stands() && clash.gap().len() == 1) {
        return clash.gap().first().map(|item| Step::Masked { item, clash: clash.queries });
    }
    // Once one clash has survived its repeats, narrowing comes first, and only the last pair is repeated.
    let is_masked = clashes.iter().any(Clash::stands);
    let mut pools = Vec::new();
    for clash in &clashes {
        let narrow = is_masked && clash.gap().len() > 1;
        let wanted = if narrow { cuts(clash, count) } else { repeats(clash) };
        for pool in wanted {
            if pools.len() < count && lab.can_test(&pool) && !pools.contains(&pool) {
                pools.push(pool);
            }
        }
        if pools.len() == count || is_masked && !pools.is_empty() {
            break;
        }
    }
    Some(if pools.is_empty() { stuck } else { Step::Test(pools) })
}

/// Settles a pool that has given both answers. Each test has a vote, and so has what other pools imply.
fn overturn(evidence: &Evidence, Tested { pool, repeats }: &Tested<'_>) -> Option<Step> {
    let (&last_yes, &last_no) = (repeats.yes.last()?, repeats.no.last()?);
    let maskers = pool.intersection(&evidence.rules().maskers);
    let mut inside = evidence.yes_pools().subsets(pool).map(|member| evidence.yes_pools().get(member));
    let holds_a_yes = inside.any(|smaller| smaller != *pool && maskers.is_subset(smaller));
    let lies_in_a_no = evidence.against(pool).len() > repeats.no.len();
    match (repeats.yes.len() + usize::from(holds_a_yes)).cmp(&(repeats.no.len() + usize::from(lies_in_a_no))) {
        Ordering::Greater => Some(Step::Overturn { queries: repeats.no.clone(), by: last_yes }),
        Ordering::Less => Some(Step::Overturn { queries: repeats.yes.clone(), by: last_no }),
        Ordering::Equal => None,
    }
}

fn repeats(clash: &Clash<'_>) -> Vec<ItemSet> {
    [&clash.yes, &clash.no].into_iter().filter(|side| !side.repeats.stands()).map(|side| side.pool.clone()).collect()
}

/// Up to `count` pools spread evenly along a chain from the yes-pool to the no-pool. Any answer narrows the gap.
fn cuts(clash: &Clash<'_>, count: usize) -> Vec<ItemSet> {
    let gap: Vec<Item> = clash.gap().iter().collect();
    let parts = gap.len().min(count.min(MAX_CUTS) + 1);
    (1..parts).map(|part| clash.yes.pool.union(&gap[..part * gap.len() / parts].into())).collect()
}

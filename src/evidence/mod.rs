//! What the answers prove. This is the only code that decides what is true.

mod assurance;
mod coverage;
mod noise;
mod open;
mod proof;
mod repeats;
mod rules;
mod sides;
pub mod version_space;
mod weighing;

use std::collections::BTreeMap;

pub use assurance::Assurance;
pub use coverage::Coverage;
pub use noise::{Bounds, Noise, Standard, Steps};
pub use open::{OpenSets, Reach};
pub use proof::{Proof, Verdict};
pub use repeats::Repeats;
pub use rules::Rules;
pub use sides::Sides;

use crate::lattice::{Family, ItemSet, SmallSets};

/// So many answers at once, if they are also a quarter of all, are weighed together.
const BULK: usize = 256;

/// Counts up from 1 in a session.
pub type QueryId = u32;

/// A pool that was tested, with its yes or no.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observation {
    pub query: QueryId,
    pub pool: ItemSet,
    pub yes: bool,
}

/// A listed edge and the answers that first showed it. [`Evidence::assurance`] says how well it stands now.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub items: ItemSet,
    /// A test of the edge on its own.
    pub yes: QueryId,
    /// No-pools that between them hold every subset with one item less.
    pub no: Vec<QueryId>,
    /// The position in [`Evidence::answers`] of the answer that completed the proof.
    pub confirmed_at: usize,
}

/// A pool answered yes, and a pool that holds it answered no.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contradiction {
    pub yes: QueryId,
    pub no: QueryId,
}

/// An answer as the evidence holds it.
#[derive(Clone, Copy, Debug)]
pub struct Answer<'a> {
    pub query: QueryId,
    pub pool: &'a ItemSet,
    pub yes: bool,
}

/// The pools that gave one of the two answers.
#[derive(Clone, Debug, Default)]
struct Side {
    pools: Family,
    /// For each pool, its position among all answers.
    positions: Vec<usize>,
}

/// Every answer, and what follows from them.
///
/// It only grows. To take an answer back or change the rules, but for the weights, build a new one.
#[derive(Clone, Debug)]
pub struct Evidence {
    rules: Rules,
    /// In order of arrival: the query, its answer, and its place on that side.
    arrivals: Vec<(QueryId, bool, u32)>,
    yes: Side,
    no: Side,
    tallies: repeats::Tallies,
    bounds: Bounds,
    /// The first yes of each pool whose own tests show that it reacts.
    reacting: ItemSet,
    edges: Vec<Edge>,
    /// The bans, then the edges.
    barriers: SmallSets,
    /// The members of `yes` that hold no edge, as a list and as a set.
    unexplained: Vec<u32>,
    telling_yes: ItemSet,
    /// The members of `no` that are small enough to count, and those of them in which no edge should have shown.
    within_reach: ItemSet,
    telling_no: ItemSet,
    /// With exact answers, the first no around each yes that has one.
    clashes: BTreeMap<u32, u32>,
    /// Rises whenever a set that was settled may be open again.
    reopenings: usize,
}

impl Evidence {
    pub fn new(rules: Rules) -> Self {
        let mut evidence = Self {
            arrivals: Vec::new(),
            yes: Side::default(),
            no: Side::default(),
            tallies: Default::default(),
            bounds: Bounds::new(Noise::NONE, 0.0),
            reacting: ItemSet::new(),
            edges: Vec::new(),
            barriers: rules.forbidden.clone(),
            unexplained: Vec::new(),
            telling_yes: ItemSet::new(),
            within_reach: ItemSet::new(),
            telling_no: ItemSet::new(),
            clashes: BTreeMap::new(),
            reopenings: 0,
            rules,
        };
        evidence.bounds = evidence.bounds_at(evidence.rules.standard);
        evidence
    }

    pub fn record(&mut self, observations: impl IntoIterator<Item = Observation>) {
        let observations: Vec<_> = observations.into_iter().collect();
        let is_bulk = observations.len() >= BULK.max(self.len() / 4);
        for Observation { query, pool, yes } in observations {
            let side = if yes { &mut self.yes } else { &mut self.no };
            let member = side.pools.len() as u32;
            side.pools.push(pool);
            side.positions.push(self.arrivals.len());
            self.arrivals.push((query, yes, member));
            let (before, after) = self.count_newest();
            if !is_bulk {
                self.weigh_newest(before, after);
            }
        }
        if is_bulk {
            self.weigh_afresh();
        }
    }

    /// Reads the same answers with other weights. False if they are those that it had.
    pub fn reweigh(&mut self, noise: Option<Noise>, standard: Standard) -> bool {
        let differs = (noise, standard) != (self.rules.noise, self.rules.standard);
        if differs {
            (self.rules.noise, self.rules.standard) = (noise, standard);
            self.weigh_afresh();
        }
        differs
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The number of answers.
    pub fn len(&self) -> usize {
        self.arrivals.len()
    }

    pub fn is_empty(&self) -> bool {
        self.arrivals.is_empty()
    }

    /// The answer at `position` in the order of arrival.
    pub fn answer(&self, position: usize) -> Answer<'_> {
        let (query, yes, member) = self.arrivals[position];
        Answer { query, yes, pool: if yes { &self.yes } else { &self.no }.pools.get(member) }
    }

    /// All answers, in the order of arrival.
    pub fn answers(&self) -> impl DoubleEndedIterator<Item = Answer<'_>> + ExactSizeIterator {
        (0..self.len()).map(|position| self.answer(position))
    }

    /// The answers whose pools hold `set`: the yeses, then the nos.
    pub fn around(&self, set: &ItemSet) -> impl Iterator<Item = Answer<'_>> + use<'_> {
        let positions =
            |side: &Side| side.pools.supersets(set).iter().map(|member| side.positions[member as usize]).collect();
        let positions: [Vec<usize>; 2] = [positions(&self.yes), positions(&self.no)];
        positions.into_iter().flatten().map(|position| self.answer(position))
    }

    pub fn yes_pools(&self) -> &Family {
        &self.yes.pools
    }

    pub fn no_pools(&self) -> &Family {
        &self.no.pools
    }

    /// The query behind a member of [`Self::yes_pools`].
    pub fn yes_query(&self, member: u32) -> QueryId {
        self.arrivals[self.yes.positions[member as usize]].0
    }

    /// The query behind a member of [`Self::no_pools`].
    pub fn no_query(&self, member: u32) -> QueryId {
        self.arrivals[self.no.positions[member as usize]].0
    }

    /// The edges, in the order in which they were listed.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The bans and the edges: no open set holds one.
    pub fn barriers(&self) -> &SmallSets {
        &self.barriers
    }

    /// The yes-pools that hold no edge.
    pub fn unexplained(&self) -> impl DoubleEndedIterator<Item = Answer<'_>> + ExactSizeIterator {
        self.unexplained.iter().map(|&member| self.answer(self.yes.positions[member as usize]))
    }

    /// The no-pools in which an edge should have shown.
    pub fn surprises(&self) -> impl Iterator<Item = &ItemSet> {
        let members: Vec<u32> = self.within_reach.difference(&self.telling_no).iter().collect();
        members.into_iter().map(|member| self.no.pools.get(member))
    }

    /// With exact answers, each yes that lies in a no-pool, unless a known masker accounts for that.
    pub fn contradictions(&self) -> impl Iterator<Item = Contradiction> {
        let stands = |&(&yes, &no): &(&u32, &u32)| !self.rules.stops(self.yes.pools.get(yes), self.no.pools.get(no));
        let clashes = self.clashes.iter().filter(stands);
        clashes.map(|(&yes, &no)| Contradiction { yes: self.yes_query(yes), no: self.no_query(no) })
    }

    /// Under noise, the log-likelihood ratios that settle a set.
    pub fn bounds(&self) -> Option<Bounds> {
        self.rules.noise.map(|_| self.bounds)
    }

    /// The members of [`Self::no_pools`] that speak against `set`.
    pub fn against(&self, set: &ItemSet) -> ItemSet {
        self.nos_around(set, &self.telling_no)
    }

    /// Those of the no-pools `among` that hold `set`, and no masker that it lacks.
    fn nos_around(&self, set: &ItemSet, among: &ItemSet) -> ItemSet {
        let mut members = self.no.pools.supersets(set);
        members.intersect_with(among);
        if self.rules.maskers.is_empty() {
            return members;
        }
        let others = self.rules.maskers.difference(set);
        members.iter().filter(|&member| self.no.pools.get(member).is_disjoint(&others)).collect()
    }

    /// The number of yes-pools that speak for `set`.
    pub fn support(&self, set: &ItemSet) -> usize {
        self.yes.pools.supersets(set).common(&self.telling_yes)
    }

    /// The size of the largest pool whose no counts.
    pub fn largest_no(&self) -> usize {
        self.telling_no.iter().map(|member| self.no.pools.get(member).len()).max().unwrap_or(0)
    }

    /// Whether the answers show that `set` does not react.
    pub fn is_cleared(&self, set: &ItemSet) -> bool {
        let nos = self.against(set).len();
        let enough = |yeses| nos >= self.bounds.nos_to_clear(yeses);
        nos > 0 && (enough(self.unexplained.len()) || enough(self.support(set)))
    }

    /// Whether `set` is sought, holds no edge and no ban, and is not cleared.
    pub fn is_open(&self, set: &ItemSet) -> bool {
        self.rules.sides.seeks(set) && !self.is_cleared(set) && !self.barriers.has_subset_of(set)
    }

    /// Whether a test of `pool` could tell a search something.
    ///
    /// Under noise, a pool that is cleared as a whole may hold a set that some yes has opened again.
    pub fn is_worth_testing(&self, pool: &ItemSet) -> bool {
        let may_hold_open_sets =
            || self.bounds.can_reopen() && pool.len() > 1 && self.unexplained().any(|yes| !yes.pool.is_disjoint(pool));
        self.reacting_part(pool).is_none() && (!self.is_cleared(pool) || may_hold_open_sets())
    }

    /// The answer that `pool` should give, with the queries that imply it.
    pub fn implied(&self, pool: &ItemSet) -> Option<(bool, Vec<QueryId>)> {
        match (self.reacting_part(pool), self.is_cleared(pool)) {
            (Some(member), false) => Some((true, vec![self.yes_query(member)])),
            (None, true) => {
                let enough = self.bounds.nos_to_clear(self.support(pool));
                Some((false, self.against(pool).iter().take(enough).map(|member| self.no_query(member)).collect()))
            }
            _ => None,
        }
    }

    /// The smallest yes-pool whose reaction should show in `pool`.
    fn reacting_part(&self, pool: &ItemSet) -> Option<u32> {
        let shows = |reacting: &ItemSet| {
            self.rules.carries_over(reacting, pool)
                && !self.rules.stops(reacting, pool)
                && (pool.len() <= self.rules.reach || reacting == pool)
        };
        let reacting = self.reacting.iter().filter(|&member| shows(self.yes.pools.get(member)));
        reacting.min_by_key(|&member| self.yes.pools.get(member).len())
    }
}

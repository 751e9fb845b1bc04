//! What the answers prove. This is the only code that decides what is true.

pub mod audit;
mod coverage;
mod exact;
mod noise;
mod open;
mod proof;
mod rules;
mod sides;
pub mod version_space;

pub use coverage::Coverage;
pub use noise::{Bounds, Noise, Steps};
pub use open::{OpenSets, Reach};
pub use proof::{Proof, Verdict};
pub use rules::Rules;
pub use sides::Sides;

use crate::lattice::{Family, ItemSet};

/// Counts up from 1 in a session.
pub type QueryId = u32;

/// A pool that was tested, with its yes or no.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observation {
    pub query: QueryId,
    pub pool: ItemSet,
    pub yes: bool,
}

/// A confirmed edge and the answers that prove it.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub items: ItemSet,
    /// A test of the edge on its own.
    pub yes: QueryId,
    /// No-pools that between them hold every subset with one item less.
    pub no: Vec<QueryId>,
    /// Under noise, the chance that this is an edge.
    pub probability: Option<f64>,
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

/// Every answer that stands, and what follows from them.
///
/// It only grows. To take an answer back or change the rules, build a new one.
#[derive(Clone, Debug)]
pub struct Evidence {
    rules: Rules,
    /// In order of arrival: the query, its answer, and its place on that side.
    arrivals: Vec<(QueryId, bool, u32)>,
    yes: Side,
    no: Side,
    edges: Vec<Edge>,
    /// The bans, then the confirmed edges.
    barriers: Family,
    /// Members of `yes` that hold no confirmed edge.
    unexplained: Vec<u32>,
    contradictions: Vec<Contradiction>,
    weighing: Option<noise::Weighing>,
}

impl Evidence {
    pub fn new(rules: Rules) -> Self {
        let mut evidence = Self {
            barriers: rules.forbidden.clone(),
            rules,
            arrivals: Vec::new(),
            yes: Side::default(),
            no: Side::default(),
            edges: Vec::new(),
            unexplained: Vec::new(),
            contradictions: Vec::new(),
            weighing: None,
        };
        evidence.record([]);
        evidence
    }

    /// Adds answers. Under noise each call weighs all answers again, so pass many at once.
    pub fn record(&mut self, observations: impl IntoIterator<Item = Observation>) {
        let mut doubted = false;
        for Observation { query, pool, yes } in observations {
            let side = if yes { &mut self.yes } else { &mut self.no };
            let member = side.pools.len() as u32;
            side.pools.push(pool);
            side.positions.push(self.arrivals.len());
            self.arrivals.push((query, yes, member));
            if self.rules.noise.is_none() {
                doubted |= self.deduce(yes, member);
            }
        }
        if let Some(noise) = self.rules.noise {
            self.weigh(noise);
        } else if doubted {
            self.confirm_afresh();
        }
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

    /// The confirmed edges, in the order of their confirmation.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The bans and the confirmed edges: no open set holds one.
    pub fn barriers(&self) -> &Family {
        &self.barriers
    }

    /// The yes-pools that hold no confirmed edge.
    pub fn unexplained(&self) -> impl DoubleEndedIterator<Item = Answer<'_>> + ExactSizeIterator {
        self.unexplained.iter().map(|&member| self.answer(self.yes.positions[member as usize]))
    }

    /// Each answer that clashes with an earlier one, paired with the nearest such. None under noise.
    pub fn contradictions(&self) -> &[Contradiction] {
        &self.contradictions
    }

    /// Under noise, the log-likelihood ratios that settle a set.
    pub fn bounds(&self) -> Option<Bounds> {
        self.weighing.as_ref().map(|weighing| weighing.bounds)
    }

    /// The members of [`Self::no_pools`] that speak against `set`.
    pub fn against(&self, set: &ItemSet) -> ItemSet {
        let mut members = self.against_any(set);
        if let Some(weighing) = &self.weighing {
            members.intersect_with(&weighing.telling_no);
        }
        members
    }

    /// The no-pools around `set` that keep its maskers, whether or not they hold a reacting pool.
    fn against_any(&self, set: &ItemSet) -> ItemSet {
        let members = self.no.pools.supersets(set);
        if self.rules.maskers.is_empty() {
            return members;
        }
        let others = self.rules.maskers.difference(set);
        members.iter().filter(|&member| self.no.pools.get(member).is_disjoint(&others)).collect()
    }

    /// Whether the answers show that `set` does not react.
    pub fn is_cleared(&self, set: &ItemSet) -> bool {
        match &self.weighing {
            Some(weighing) => self.against(set).len() >= weighing.bounds.nos_to_clear(self.support(weighing, set)),
            None => !self.against(set).is_empty(),
        }
    }

    /// Whether `set` is sought, holds no confirmed edge and no ban, and is not cleared.
    pub fn is_open(&self, set: &ItemSet) -> bool {
        self.rules.sides.seeks(set) && !self.is_cleared(set) && !self.barriers.has_subset_of(set)
    }

    /// The answer that `pool` must give, with the queries that imply it.
    pub fn implied(&self, pool: &ItemSet) -> Option<(bool, Vec<QueryId>)> {
        let maskers = pool.intersection(&self.rules.maskers);
        let carries_over = |&member: &u32| maskers.is_subset(self.yes.pools.get(member));
        let reacting = match &self.weighing {
            Some(weighing) => {
                weighing.reacting.iter().copied().find(|&member| self.yes.pools.get(member).is_subset(pool))
            }
            None => {
                self.yes.pools.subsets(pool).filter(carries_over).min_by_key(|&member| self.yes.pools.get(member).len())
            }
        };
        match (reacting, self.is_cleared(pool)) {
            (Some(member), false) => Some((true, vec![self.yes_query(member)])),
            (None, true) => {
                let cited = if self.weighing.is_some() { usize::MAX } else { 1 };
                Some((false, self.against(pool).iter().take(cited).map(|member| self.no_query(member)).collect()))
            }
            _ => None,
        }
    }

    fn list(&mut self, edge: Edge) {
        self.unexplained.retain(|&member| !edge.items.is_subset(self.yes.pools.get(member)));
        self.barriers.push(edge.items.clone());
        self.edges.push(edge);
    }

    fn unlist_all(&mut self) {
        self.edges.clear();
        self.barriers = self.rules.forbidden.clone();
        self.unexplained = (0..self.yes.pools.len() as u32).collect();
    }
}

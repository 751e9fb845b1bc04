//! What a planner may know of a session, and how its decision becomes entries.

use std::sync::Arc;

use super::entry::{Basis, Issued};
use super::{Assay, Block, Entry, Items, Promise, Purpose, Query, Session, Settings, StrategyName};
use crate::evidence::{Evidence, QueryId};
use crate::lattice::ItemSet;
use crate::strategy::{Knowledge, Outlook};

pub struct Situation<'a> {
    /// Changes whenever the evidence was built afresh, and all that was derived from it is void.
    pub epoch: u64,
    pub seed: u64,
    pub items: &'a Arc<Items>,
    pub settings: &'a Settings,
    pub assay: &'a Assay,
    pub evidence: &'a Evidence,
    /// Query `id` is at `id - 1`.
    pub queries: &'a [Query],
    /// The queries that have failed, since failures last blocked the session.
    pub failures: &'a [QueryId],
    pub knowledge: Knowledge,
    pub pending: Vec<ItemSet>,
    pub room: Room,
    /// Whether searching has given way to checking.
    pub checking: bool,
    /// Whether as many edges are listed as `max_edges` promised, and nothing refutes it.
    pub has_promised_edges: bool,
}

/// What the next round may spend.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub count: usize,
    /// The experiments that the budget leaves for later rounds.
    pub after: Option<usize>,
}

pub struct Decision {
    pub step: Step,
    /// No allowed set of this many items or fewer is open.
    pub shown_up_to: Option<usize>,
    pub outlook: Option<Outlook>,
}

pub enum Step {
    Round {
        pools: Vec<(Purpose, ItemSet)>,
        checking: bool,
        /// Whether `guided` chose the search's pools in place of one of the paper's algorithms.
        stand_in: bool,
    },
    /// An entry that changes how the answers are read. Planning starts again after it.
    Finding(Entry),
    Block(Block),
    Conclude(Basis),
}

impl Situation<'_> {
    /// Whether the strategy is one of the paper's algorithms.
    pub fn is_the_papers(&self) -> bool {
        !matches!(self.settings.strategy, StrategyName::Guided | StrategyName::Levelwise | StrategyName::Sieve)
    }

    pub fn query(&self, id: QueryId) -> &Query {
        &self.queries[id as usize - 1]
    }
}

impl Session {
    pub fn situation(&self) -> Situation<'_> {
        Situation {
            epoch: self.epoch,
            seed: self.seed,
            items: &self.items,
            settings: &self.settings,
            assay: &self.assay,
            evidence: self.evidence(),
            queries: &self.queries,
            failures: &self.failures,
            pending: self.pending().map(|query| query.pool.clone()).collect(),
            knowledge: self.knowledge(),
            room: self.room(),
            checking: self.checking,
            has_promised_edges: self.promise() == Promise::Reached,
        }
    }

    fn room(&self) -> Room {
        let batch = self.settings.batch_size;
        let wanted = self.waiting.iter().fold(0, |sum: usize, (_, count)| sum.saturating_add(*count));
        let count = if self.pending.is_empty() { batch } else { batch.min(wanted) };
        let Some(budget) = self.settings.budget else { return Room { count, after: None } };
        if let Some(rounds) = budget.rounds {
            let used = self.tally.rounds + self.open_rounds().filter(|round| round.answered == 0).count();
            let later = rounds.checked_sub(used + 1);
            return Room { count: later.map_or(0, |_| count), after: Some(later.unwrap_or(0).saturating_mul(batch)) };
        }
        let left = budget.experiments.unwrap_or(0).saturating_sub(self.spent());
        Room { count: count.min(left), after: Some(left.saturating_sub(count)) }
    }

    /// The entries that carry out `decision`.
    pub fn entries_for(&self, Decision { step, shown_up_to, outlook }: Decision) -> Vec<Entry> {
        outlook.into_iter().for_each(|outlook| self.keep_outlook(outlook));
        // There is no set larger than all the items, so the depth that was asked for is reached too.
        let asked = self.settings.max_edge_size.of(self.items.len());
        let complete_up_to = shown_up_to.map(|shown| if shown >= self.rules.depth { asked } else { shown });
        let round = |pools, checking, stand_in| {
            self.round_entries(Issued { pools, layout: None, complete_up_to, checking, stand_in })
        };
        match step {
            Step::Finding(entry) => vec![entry],
            Step::Round { pools, checking, stand_in } => round(pools, checking, stand_in),
            // The pending answers may yet change the picture.
            _ if !self.pending.is_empty() => round(Vec::new(), self.checking, false),
            Step::Block(block) => vec![Entry::Blocked { block, complete_up_to }],
            Step::Conclude(basis) => vec![Entry::Completed(self.conclude(basis, complete_up_to).into())],
        }
    }

    /// The round on its plate, and the leases of the stations that wait for it.
    fn round_entries(&self, mut round: Issued) -> Vec<Entry> {
        let mut ids = (self.next_query()..).take(round.pools.len());
        round.layout = self.settings.plate.as_ref().filter(|_| !round.pools.is_empty()).map(|plate| {
            // A positive that is not one would have the whole plate held back.
            let evidence = self.evidence();
            let edges = evidence.edges().iter().filter(|edge| self.rules.allows(&edge.items));
            let known =
                || edges.into_iter().find(|edge| evidence.repeats(&edge.items).yes > 1 || evidence.bounds().is_none());
            let positive = plate.stated_positive(&self.items).ok().flatten().or_else(|| Some(known()?.items.clone()));
            plate.layout(positive.filter(|_| !plate.positives.is_empty()))
        });
        let leases = self.waiting.iter().filter_map(|&(ref lease, count)| {
            let queries: Vec<_> = ids.by_ref().take(count).collect();
            let station = lease.station.clone();
            (!queries.is_empty()).then_some(Entry::Claimed { station, queries, count, until: lease.until })
        });
        std::iter::once(Entry::Issued(round)).chain(leases).collect()
    }
}

//! Where a session stands, as its users see it.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{BlockReason, Halt, Masker, Named, PoolLimit, Purpose, Query, Session, StrategyName, Warning, Well};
use crate::evidence::QueryId;
use crate::lattice::ItemSet;

/// The most contradictions that a state lists.
const MAX_CONTRADICTIONS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// There are queries to answer.
    Running,
    /// The next round is being planned: ask again.
    Planning,
    /// A person must act.
    Blocked,
    Complete,
    Cancelled,
}

impl Status {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Complete | Self::Cancelled)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Searching,
    /// At first look, all edges are found. The queries now make sure.
    Checking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Progress {
    /// Queries and observations that have an answer, "failed" included.
    pub answered: usize,
    /// Those of them that gave no result.
    pub failed: usize,
    /// Queries that await an answer.
    pub pending: usize,
    /// Rounds that are all in.
    pub rounds: usize,
    /// Listed edges, checked or not.
    pub edges: usize,
    /// No allowed set of this many items or fewer is open. Null until some pool has answered no.
    #[schema(required)]
    pub complete_up_to: Option<usize>,
}

/// What a list shows of a session.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Summary {
    #[schema(required)]
    pub name: Option<String>,
    /// The number of items.
    pub items: usize,
    pub status: Status,
    pub progress: Progress,
}

/// Which of the pending queries a state holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown<'a> {
    All,
    None,
    Station(&'a str),
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct State {
    pub id: Uuid,
    #[schema(required)]
    pub name: Option<String>,
    pub status: Status,
    pub phase: Phase,
    /// Every query that awaits an answer. Left out under `view=summary`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub queries: Option<Vec<OpenQuery>>,
    pub progress: Progress,
    /// Present when the status is `blocked`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub blocked: Option<Blocked>,
    /// Where answers are declared exact, the first hundred pairs that cannot both be right.
    pub contradictions: Vec<Contradiction>,
    /// Items that were shown to hide a reaction.
    pub maskers: Vec<Masking>,
    /// A limit on the size of pools that the session has found for itself.
    #[schema(required)]
    pub pool_limit: Option<PoolLimit>,
    pub warnings: Vec<Warning>,
}

/// A pool to test.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct OpenQuery {
    pub id: QueryId,
    pub round: u32,
    pub purpose: Purpose,
    /// Present when `guided` stood in for one of the paper's algorithms.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub planned_by: Option<StrategyName>,
    pub items: Named,
    /// The same pool as one character per item, in the order of the session's items.
    pub assignment: String,
    /// The reagents that go in besides.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub always: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub well: Option<Well>,
    /// The station that last claimed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub station: Option<String>,
    /// When another station may take it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime, nullable = false)]
    pub lease_expires_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Blocked {
    pub reason: BlockReason,
    /// What happened, and what to do about it.
    pub detail: String,
    /// The open sets whose pools keep failing.
    pub untestable: Vec<Named>,
}

/// Query `yes` reacted, and query `no`, whose pool holds all of it, did not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Contradiction {
    pub yes: QueryId,
    pub no: QueryId,
}

/// Query `yes` reacted, and query `no`, which adds only `item` to it, did not.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Masking {
    pub item: String,
    pub yes: QueryId,
    pub no: QueryId,
    /// The one edge that it is taken to stop. Without one, it may stop any.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub edge: Option<Named>,
}

impl Session {
    pub fn status(&self) -> Status {
        match self.halt {
            Some(Halt::Blocked(_)) => Status::Blocked,
            Some(Halt::Complete(_)) => Status::Complete,
            Some(Halt::Cancelled) => Status::Cancelled,
            None if self.pending.is_empty() => Status::Planning,
            None => Status::Running,
        }
    }

    pub fn progress(&self) -> Progress {
        let evidence = self.evidence();
        let is_shown = self.status() == Status::Complete
            || !evidence.no_pools().is_empty() && evidence.contradictions().next().is_none();
        Progress {
            answered: self.tally.answered,
            failed: self.tally.failed,
            pending: self.pending.len(),
            rounds: self.tally.rounds - self.open_rounds().filter(|round| round.answered > 0).count(),
            edges: self.conclusion().map_or(evidence.edges().len(), |conclusion| conclusion.edges.len()),
            // Any no clears the empty set, unless its pool may have been masked.
            complete_up_to: self
                .complete_up_to
                .or_else(|| evidence.is_cleared(&ItemSet::new()).then_some(0))
                .filter(|_| is_shown),
        }
    }

    pub fn summary(&self) -> Summary {
        let name = self.settings.name.clone();
        Summary { name, items: self.items.len(), status: self.status(), progress: self.progress() }
    }

    pub fn state(&self, id: Uuid, shown: Shown<'_>) -> State {
        let (status, queries) = match shown {
            Shown::All => (self.status(), Some(self.pending().map(|query| self.open_query(query)).collect())),
            Shown::None => (self.status(), None),
            Shown::Station(station) => (
                if self.is_waiting(station) { Status::Planning } else { self.status() },
                Some(self.held_by(station).map(|query| self.open_query(query)).collect()),
            ),
        };
        State {
            id,
            name: self.settings.name.clone(),
            status,
            phase: if self.checking { Phase::Checking } else { Phase::Searching },
            queries,
            progress: self.progress(),
            blocked: self.blocked(),
            contradictions: self.contradictions(),
            maskers: self.maskings(),
            pool_limit: self.assay.tightest_limit(),
            warnings: self.warnings(),
        }
    }

    fn open_query(&self, query: &Query) -> OpenQuery {
        let (items, lease) = (self.items.named(query.pool.clone()), self.leases.get(&query.id));
        OpenQuery {
            id: query.id,
            round: query.round.unwrap_or_default(),
            purpose: query.purpose,
            planned_by: self.stand_in(query),
            assignment: items.assignment(),
            always: self.always().map(|(name, _)| name.to_owned()).collect(),
            items,
            well: query.well,
            station: lease.map(|lease| lease.station.clone()),
            lease_expires_at: lease.map(|lease| lease.until),
        }
    }

    pub(super) fn stand_in(&self, query: &Query) -> Option<StrategyName> {
        let round = &self.rounds[query.round? as usize - 1];
        (round.stand_in && query.purpose == Purpose::Search).then_some(StrategyName::Guided)
    }

    pub(super) fn blocked(&self) -> Option<Blocked> {
        let Some(Halt::Blocked(block)) = &self.halt else { return None };
        let untestable = block.untestable.iter().map(|set| self.items.named(set.clone())).collect();
        Some(Blocked { reason: block.reason, detail: block.detail.clone(), untestable })
    }

    /// One for each pair of pools, however often they were tested.
    fn contradictions(&self) -> Vec<Contradiction> {
        let mut seen = HashSet::new();
        let all = self.evidence().contradictions().map(|clash| Contradiction { yes: clash.yes, no: clash.no });
        let distinct = all.filter(|clash| seen.insert((&self.known(clash.yes).pool, &self.known(clash.no).pool)));
        distinct.take(MAX_CONTRADICTIONS).collect()
    }

    pub(super) fn maskings(&self) -> Vec<Masking> {
        self.assay.maskers.iter().map(|masker| self.masking(masker)).collect()
    }

    pub(super) fn masking(&self, masker: &Masker) -> Masking {
        let edge = masker.edge.clone().map(|edge| self.items.named(edge));
        Masking { item: self.items.name(masker.item).to_owned(), yes: masker.yes, no: masker.no, edge }
    }
}

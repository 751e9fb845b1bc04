//! Where a session stands, as its users see it.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{BlockReason, Halt, Masker, Named, Promise, Purpose, Query, Session, Warning, WarningCode, Well};
use crate::evidence::QueryId;
use crate::lattice::ItemSet;
use crate::strategy::bounds;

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
pub struct Progress {
    /// Queries and observations that have an answer, "failed" included.
    pub answered: usize,
    /// Those of them that gave no result.
    pub failed: usize,
    /// Queries that await an answer.
    pub pending: usize,
    /// Rounds that are all in.
    pub rounds: usize,
    /// Confirmed edges.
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

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct State {
    pub id: Uuid,
    #[schema(required)]
    pub name: Option<String>,
    pub status: Status,
    /// Every query that awaits an answer. Left out under `view=summary`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub queries: Option<Vec<OpenQuery>>,
    pub progress: Progress,
    /// Present when the status is `blocked`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub blocked: Option<Blocked>,
    /// The first hundred pairs of answers that cannot both be right.
    pub contradictions: Vec<Contradiction>,
    /// Items that were shown to hide a reaction.
    pub maskers: Vec<Masking>,
    pub warnings: Vec<Warning>,
}

/// A pool to test.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct OpenQuery {
    pub id: QueryId,
    pub round: u32,
    pub purpose: Purpose,
    pub items: Named,
    /// The same pool as one character per item, in the order of the session's items.
    pub assignment: String,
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

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Blocked {
    pub reason: BlockReason,
    /// What happened, and what to do about it.
    pub detail: String,
    /// The open sets whose pools keep failing.
    pub untestable: Vec<Named>,
}

/// Query `yes` reacted, and query `no`, whose pool holds all of it, did not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Contradiction {
    pub yes: QueryId,
    pub no: QueryId,
}

/// Query `yes` reacted, and query `no`, which adds only `item` to it, did not.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Masking {
    pub item: String,
    pub yes: QueryId,
    pub no: QueryId,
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
            || !evidence.no_pools().is_empty() && evidence.contradictions().is_empty();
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
            queries,
            progress: self.progress(),
            blocked: self.blocked(),
            contradictions: self.contradictions(),
            maskers: self.maskings(),
            warnings: self.warnings(),
        }
    }

    fn open_query(&self, query: &Query) -> OpenQuery {
        let (items, lease) = (self.items.named(query.pool.clone()), self.leases.get(&query.id));
        OpenQuery {
            id: query.id,
            round: query.round.unwrap_or_default(),
            purpose: query.purpose,
            assignment: items.assignment(),
            items,
            well: query.well,
            station: lease.map(|lease| lease.station.clone()),
            lease_expires_at: lease.map(|lease| lease.until),
        }
    }

    pub(super) fn blocked(&self) -> Option<Blocked> {
        let Some(Halt::Blocked(block)) = &self.halt else { return None };
        let untestable = block.untestable.iter().map(|set| self.items.named(set.clone())).collect();
        Some(Blocked { reason: block.reason, detail: block.detail.clone(), untestable })
    }

    /// One for each pair of pools, however often they were tested.
    fn contradictions(&self) -> Vec<Contradiction> {
        let mut seen = HashSet::new();
        let all = self.evidence().contradictions().iter().map(|clash| Contradiction { yes: clash.yes, no: clash.no });
        let distinct = all.filter(|clash| seen.insert((&self.known(clash.yes).pool, &self.known(clash.no).pool)));
        distinct.take(MAX_CONTRADICTIONS).collect()
    }

    pub(super) fn maskings(&self) -> Vec<Masking> {
        self.maskers.iter().map(|masker| self.masking(masker)).collect()
    }

    pub(super) fn masking(&self, masker: &Masker) -> Masking {
        Masking { item: self.items.name(masker.item).to_owned(), yes: masker.yes, no: masker.no }
    }

    fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self.noted.clone();
        let mut warn = |code, message| warnings.push(Warning { code, message });
        if let Some((needed, budget)) = self.shortfall().filter(|_| !self.status().has_ended()) {
            let message = format!(
                "the budget allows {budget} experiments, but covering every set within max_pool_size takes at least \
                 {needed:.0}; small sets are cleared first"
            );
            warn(WarningCode::BudgetTooSmall, message);
        }
        if self.promise() == Promise::Refuted {
            let message = "the answers show more edges than max_edges promised, so it is set aside";
            warn(WarningCode::MaxEdgesRefuted, message.into());
        }
        if let Some((query, by)) = self.overturned.last_key_value().filter(|_| self.rules.noise.is_none()) {
            let message = format!(
                "repeats have overturned {} answer(s), such as that of query {query} by query {by}; a wrong answer that \
                 clashes with no other goes unnoticed, so declare error_rates if the assay can err",
                self.overturned.len()
            );
            warn(WarningCode::AnswerOverturned, message);
        }
        for Masking { item, yes, no } in self.maskings() {
            let message = format!(
                "{item} masks a reaction, so the system is not monotone: query {yes} reacted, and query {no}, which \
                 adds only {item}, did not; a no with it no longer counts for sets without it"
            );
            warn(WarningCode::Masking, message);
        }
        for round in self.open_rounds() {
            if let Some(reason) = &round.held {
                warn(WarningCode::RoundHeld, format!("the results of round {} are held back: {reason}", round.number));
            }
        }
        warnings
    }

    /// The experiments that the cap alone calls for, and those that the budget allows, if that is fewer.
    fn shortfall(&self) -> Option<(f64, usize)> {
        let budget = self.settings.budget?;
        let allowed =
            budget.experiments.or(budget.rounds.map(|rounds| rounds.saturating_mul(self.settings.batch_size)))?;
        let needed = bounds::covering(self.rules.items, self.rules.depth, self.rules.cap);
        (needed > allowed.saturating_add(self.tally.observed) as f64).then_some((needed, allowed))
    }
}

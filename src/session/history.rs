//! What has happened in a session, as its users read it.

use itertools::Itertools;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::entry::{Basis, File};
use super::state::Masking;
use super::{
    Answer, BlockReason, Entry, ErrorRates, ItemList, Named, PlateSize, PoolLimit, Purpose, Query, Reading, Round,
    Session, Settings, StrategyName, Warning, Weights, Well,
};
use crate::evidence::QueryId;

/// A query or an observation, with what became of it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct QueryRecord {
    pub id: QueryId,
    /// Null for an observation.
    #[schema(required)]
    pub round: Option<u32>,
    pub purpose: Purpose,
    /// Present when `guided` stood in for one of the paper's algorithms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planned_by: Option<StrategyName>,
    pub items: Named,
    pub assignment: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub well: Option<Well>,
    /// Null while there is none.
    #[schema(required)]
    pub answer: Option<Answer>,
    /// The value in the reader's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raw: Option<String>,
    /// The number that was measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<f64>,
    /// It was given up before it had an answer. One that comes later still counts.
    pub withdrawn: bool,
    /// The answer replaces an earlier one, which the log still holds.
    pub corrected: bool,
    /// In a session of release 0.1, the repeat that showed this answer to be wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overturned_by: Option<QueryId>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct RoundRecord {
    pub round: u32,
    /// Its queries have the ids from this one on.
    pub first_query: QueryId,
    pub queries: usize,
    pub answered: usize,
    pub pending: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plate: Option<RoundPlate>,
    /// Why the last upload was held back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<String>,
    /// How many uploads stand. The last can be undone.
    pub uploads: usize,
    /// The threshold of that last one, such as `yes above 0.5`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<String>,
}

/// A round's plate and its control wells.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct RoundPlate {
    pub wells: PlateSize,
    pub blanks: Vec<Well>,
    pub positives: Vec<Well>,
    /// What the positive wells hold. Null if they stay empty.
    #[schema(required)]
    pub positive: Option<Named>,
}

/// Edges found against experiments spent.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Curve {
    /// The answers that stand.
    pub answers: usize,
    /// For each confirmed edge, how many answers were in when its proof was complete. In rising order.
    pub confirmed_after: Vec<usize>,
}

/// An entry of the log, with names in place of positions.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schema(as = LogEvent)]
pub enum Event {
    Added {
        items: ItemList,
    },
    Created {
        settings: Box<Settings>,
    },
    Changed {
        settings: Box<Settings>,
        reason: Option<String>,
    },
    /// The names of the hints from here on.
    Hinted {
        hints: Vec<String>,
    },
    /// Without a round, nothing was worth asking beside the pending queries.
    Issued {
        round: Option<u32>,
        queries: Vec<QueryId>,
    },
    Observed {
        answers: Vec<Reading>,
    },
    Answered {
        answers: Vec<Reading>,
    },
    Corrected {
        answers: Vec<Reading>,
        reason: Option<String>,
    },
    Uploaded {
        file: Box<File>,
    },
    Undone {
        round: u32,
        reason: String,
    },
    Withdrawn {
        queries: Vec<QueryId>,
        reason: String,
    },
    Claimed {
        station: String,
        queries: Vec<QueryId>,
        #[schema(value_type = String, format = DateTime)]
        until: Timestamp,
    },
    Overturned {
        query: QueryId,
        by: QueryId,
    },
    /// The rates at which the answers are weighed from here on, and whether by the standard of the proof.
    Weighed {
        error_rates: ErrorRates,
        strict: bool,
    },
    Masked {
        masker: Masking,
    },
    Limited {
        limit: PoolLimit,
    },
    Warned {
        warning: Warning,
    },
    Blocked {
        reason: BlockReason,
        detail: String,
    },
    Completed {
        complete_by: Basis,
        edges: usize,
    },
    Cancelled,
    /// The entries before this one came in a file, which gave their authors and times.
    Imported {
        /// The session's id in that file.
        from: uuid::Uuid,
    },
}

impl Session {
    pub fn query_record(&self, query: &Query) -> QueryRecord {
        let items = self.items.named(query.pool.clone());
        QueryRecord {
            id: query.id,
            round: query.round,
            purpose: query.purpose,
            planned_by: self.stand_in(query),
            assignment: items.assignment(),
            items,
            well: query.well,
            answer: query.answer,
            raw: query.raw.clone(),
            reading: query.reading,
            withdrawn: query.withdrawn,
            corrected: query.corrected,
            overturned_by: self.overturned.get(&query.id).copied(),
        }
    }

    pub fn round_record(&self, round: &Round) -> RoundRecord {
        let files = || self.files().filter(|file| file.round == round.number);
        RoundRecord {
            round: round.number,
            first_query: round.queries.start,
            queries: round.queries.len(),
            answered: round.answered,
            pending: self.pending.range(round.queries.clone()).count(),
            plate: round.layout.clone().map(|layout| RoundPlate {
                wells: layout.wells,
                blanks: layout.blanks,
                positives: layout.positives,
                positive: layout.positive.map(|pool| self.items.named(pool)),
            }),
            held: round.held.clone(),
            uploads: files().count(),
            threshold: files().next_back().and_then(|file| file.threshold.clone()),
        }
    }

    pub fn curve(&self) -> Curve {
        let confirmed_after =
            self.confirmed().iter().map(|edge| edge.confirmed_at.saturating_add(1)).sorted().collect();
        Curve { answers: self.evidence().len(), confirmed_after }
    }

    /// `entry`, which is entry `number` of this session's log, for reading.
    pub fn event(&self, number: u64, entry: Entry) -> Event {
        let added = || {
            let first = self.queries.partition_point(|query| query.entry < number);
            self.queries[first..].iter().take_while(move |query| query.entry == number)
        };
        match entry {
            Entry::Created { settings, .. } => Event::Created { settings },
            Entry::Changed { settings, reason } => Event::Changed { settings, reason },
            Entry::Added { items } => Event::Added { items },
            Entry::Hinted(hints) => Event::Hinted { hints: hints.iter().map(|hint| hint.name.clone()).collect() },
            Entry::Issued(_) => Event::Issued {
                round: added().next().and_then(|query| query.round),
                queries: added().map(|query| query.id).collect(),
            },
            Entry::Observed { pools, .. } => {
                let read = |(query, (answer, _)): (&Query, _)| Reading::new(query.id, answer);
                Event::Observed { answers: added().zip(pools).map(read).collect() }
            }
            Entry::Answered { readings } => Event::Answered { answers: readings },
            Entry::Corrected { readings, reason } => Event::Corrected { answers: readings, reason },
            Entry::Uploaded(file) => Event::Uploaded { file },
            Entry::Undone { round, reason } => Event::Undone { round, reason },
            Entry::Withdrawn { queries, reason } => Event::Withdrawn { queries, reason },
            Entry::Claimed { station, queries, until, .. } => Event::Claimed { station, queries, until },
            Entry::Overturned { query, by } => Event::Overturned { query, by },
            Entry::Weighed(Weights { error_rates, strict }) => Event::Weighed { error_rates, strict },
            Entry::Limited(limit) => Event::Limited { limit },
            Entry::Masked(masker) => Event::Masked { masker: self.masking(&masker) },
            Entry::Warned(warning) => Event::Warned { warning },
            Entry::Blocked { block, .. } => Event::Blocked { reason: block.reason, detail: block.detail },
            Entry::Completed(conclusion) => {
                Event::Completed { complete_by: conclusion.basis, edges: conclusion.edges.len() }
            }
            Entry::Cancelled => Event::Cancelled,
            Entry::Imported { from } => Event::Imported { from },
        }
    }
}

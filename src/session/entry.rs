//! The entries of the log. Their JSON is the stored format: add to it, and never change what is there.
//!
//! Query ids and round numbers are not written down, since they follow from the order of the entries.

use std::collections::BTreeMap;
use std::ops::Not;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::conclusion::Conclusion;
use super::{Answer, ItemList, Layout, Masker, NamedHint, PoolLimit, Purpose, Reading, Settings, Weights, Well};
use crate::evidence::QueryId;
use crate::lattice::ItemSet;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// The first entry, and only that.
    Created {
        items: ItemList,
        seed: u64,
        settings: Box<Settings>,
    },
    /// More items, after those that there are.
    Added {
        items: ItemList,
    },
    Changed {
        settings: Box<Settings>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    /// The hints from here on, in place of any before.
    Hinted(Arc<[NamedHint]>),
    Issued(Issued),
    Observed {
        pools: Vec<(Answer, ItemSet)>,
        /// One for each pool, or none at all.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        ids: Vec<Option<String>>,
    },
    Answered {
        readings: Vec<Reading>,
    },
    Corrected {
        readings: Vec<Reading>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    /// A file of results. Unless it is held back, its answers follow in entries of their own.
    Uploaded(Box<File>),
    /// The round's last file that counts is taken back.
    Undone {
        round: u32,
        reason: String,
    },
    Withdrawn {
        queries: Vec<QueryId>,
        reason: String,
    },
    /// A station holds `queries`. With none, it waits for the next plan to give it `count`.
    Claimed {
        station: String,
        queries: Vec<QueryId>,
        count: usize,
        until: Timestamp,
    },
    /// Written only by format 1: a repeat disagreed with an answer, and the other evidence sided with the repeat.
    Overturned {
        query: QueryId,
        by: QueryId,
    },
    Weighed(Weights),
    Masked(Masker),
    Limited(PoolLimit),
    /// Written only by format 1.
    Warned(Warning),
    Blocked {
        block: Block,
        complete_up_to: Option<usize>,
    },
    Completed(Arc<Conclusion>),
    Cancelled,
    /// The entries before this one came in a file, which gave their authors and times.
    Imported {
        from: Uuid,
    },
}

/// A round. With no pools, nothing was worth asking beside the pending queries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Issued {
    pub pools: Vec<(Purpose, ItemSet)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
    pub complete_up_to: Option<usize>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub checking: bool,
    /// Whether `guided` chose the searches in place of one of the paper's algorithms.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub stand_in: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = UploadedFile)]
pub struct File {
    /// A digest of its numbers, if they are telling.
    // An index of the store relies on this field being the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    pub round: u32,
    pub sha256: String,
    /// The grid of the file that was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grid: Option<String>,
    /// How numbers were turned into answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threshold: Option<String>,
    /// The raw values of the control wells, and of every well if the file was held back.
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, String>)]
    pub values: BTreeMap<Well, String>,
    /// Why its answers do not count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<String>,
    /// Why its answers count although a check failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forced: Option<String>,
    /// The checks that failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overridden: Vec<String>,
    /// The queries whose answers it gave or changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub queries: Option<Vec<QueryId>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Warning {
    pub code: WarningCode,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum WarningCode {
    BudgetTooSmall,
    MaxEdgesRefuted,
    Masking,
    PoolLimit,
    LargerEdges,
    MoreErrorsThanDeclared,
    RoundHeld,
    SourceRunsDry,
}

/// Why a session cannot go on until a person acts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub reason: BlockReason,
    pub detail: String,
    /// The open sets whose pools keep failing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub untestable: Vec<ItemSet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum BlockReason {
    Budget,
    Contradiction,
    NotMonotone,
    FailedPools,
    Strategy,
}

/// Why a session is complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// No allowed set of at most `max_edge_size` items is open.
    NoOpenSet,
    /// As many edges are confirmed as were promised.
    MaxEdges,
}

//! The entries of the log. Their JSON is the stored format: add to it, and never change what is there.
//!
//! Query ids and round numbers are not written down, since they follow from the order of the entries.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::ops::Not;
use std::sync::Arc;

use jiff::Timestamp;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use super::conclusion::Conclusion;
use super::{Answer, ItemList, Layout, MAX_ITEMS, Masker, PoolLimit, Purpose, Reading, Settings, Weights, Well};
use crate::evidence::QueryId;
use crate::lattice::{Item, ItemSet};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// The first entry, and only that.
    Created {
        items: ItemList,
        seed: u64,
        settings: Box<Settings>,
    },
    Changed {
        settings: Box<Settings>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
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

const DIGITS_PER_WORD: usize = 16;

/// A list of positions, or when that is longer, 16 hexadecimal digits for each 64 items.
impl Serialize for ItemSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let per_position = self.last().and_then(Item::checked_ilog10).unwrap_or(0) as usize + 2;
        if self.len() * per_position <= self.words().len() * DIGITS_PER_WORD {
            return serializer.collect_seq(self);
        }
        let mut digits = String::with_capacity(self.words().len() * DIGITS_PER_WORD);
        self.words().iter().try_for_each(|word| write!(digits, "{word:016x}")).map_err(serde::ser::Error::custom)?;
        serializer.serialize_str(&digits)
    }
}

impl<'de> Deserialize<'de> for ItemSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PoolVisitor)
    }
}

struct PoolVisitor;

impl<'de> Visitor<'de> for PoolVisitor {
    type Value = ItemSet;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a pool as a list of positions or as hexadecimal digits")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut positions: A) -> Result<ItemSet, A::Error> {
        let mut pool = ItemSet::new();
        while let Some(item) = positions.next_element::<Item>()? {
            if item as usize >= MAX_ITEMS {
                return Err(A::Error::custom(format!("no session has an item {item}")));
            }
            pool.insert(item);
        }
        Ok(pool)
    }

    fn visit_str<E: Error>(self, digits: &str) -> Result<ItemSet, E> {
        let word = |at: usize| u64::from_str_radix(digits.get(at..at + DIGITS_PER_WORD)?, 16).ok();
        let words: Option<Vec<u64>> = (0..digits.len()).step_by(DIGITS_PER_WORD).map(word).collect();
        words.map(|words| ItemSet::from_words(&words)).ok_or_else(|| E::custom("a pool has broken digits"))
    }
}

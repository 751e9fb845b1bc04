//! Queries, their answers, and rounds.

use std::fmt;
use std::ops::Range;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::openapi::schema::{ObjectBuilder, OneOfBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::{Layout, Well};
use crate::evidence::{Observation, QueryId};
use crate::lattice::ItemSet;

/// Why a pool is tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Search,
    /// It holds a pool that reacted, so it should answer yes.
    Control,
    /// It takes a second look at what the search found, or traces a surprise to its cause.
    Retest,
    /// Nobody asked for it.
    Observation,
}

/// Written as `true`, `false` or `"failed"`. `"yes"` and `"no"` are read too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    Yes,
    No,
    /// The experiment gave no result.
    Failed,
}

impl Answer {
    /// The yes or no, if there is one.
    pub fn result(self) -> Option<bool> {
        (self != Self::Failed).then_some(self == Self::Yes)
    }
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Yes => "yes",
            Self::No => "no",
            Self::Failed => "failed",
        })
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.result() {
            Some(yes) => serializer.serialize_bool(yes),
            None => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Answer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnswerVisitor)
    }
}

struct AnswerVisitor;

impl Visitor<'_> for AnswerVisitor {
    type Value = Answer;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(r#"true, false, "yes", "no" or "failed""#)
    }

    fn visit_bool<E: Error>(self, yes: bool) -> Result<Answer, E> {
        Ok(yes.into())
    }

    fn visit_str<E: Error>(self, word: &str) -> Result<Answer, E> {
        match word {
            "yes" => Ok(Answer::Yes),
            "no" => Ok(Answer::No),
            "failed" => Ok(Answer::Failed),
            _ => Err(E::invalid_value(Unexpected::Str(word), &self)),
        }
    }
}

impl PartialSchema for Answer {
    fn schema() -> RefOr<Schema> {
        OneOfBuilder::new()
            .item(bool::schema())
            .item(ObjectBuilder::new().schema_type(Type::String).enum_values(Some(["yes", "no", "failed"])))
            .description(Some("Whether the pool reacted. \"failed\" means no result, and proves nothing."))
            .into()
    }
}

impl ToSchema for Answer {}

/// An answer to one query.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Reading {
    pub query: QueryId,
    pub answer: Answer,
    /// The value in the reader's file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raw: Option<String>,
    /// The number that was measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reading: Option<f64>,
}

impl Reading {
    pub fn new(query: QueryId, answer: Answer) -> Self {
        Self { query, answer, raw: None, reading: None }
    }
}

#[derive(Clone, Debug)]
pub struct Query {
    pub id: QueryId,
    /// None for an observation.
    pub round: Option<u32>,
    pub purpose: Purpose,
    pub pool: ItemSet,
    pub well: Option<Well>,
    pub answer: Option<Answer>,
    /// The value in the reader's file.
    pub raw: Option<String>,
    /// The number that was measured.
    pub reading: Option<f64>,
    /// It was given up before it had an answer. One that comes later still counts.
    pub withdrawn: bool,
    /// Whether the answer replaces an earlier yes or no.
    pub corrected: bool,
    /// The entry of the log that added it.
    pub(super) entry: u64,
    /// The answer's place among all answers.
    pub arrival: usize,
}

impl Query {
    /// What it adds to the evidence.
    pub(super) fn observation(&self) -> Option<Observation> {
        self.answer?.result().map(|yes| Observation { query: self.id, pool: self.pool.clone(), yes })
    }
}

/// The queries that were issued together.
#[derive(Clone, Debug)]
pub struct Round {
    /// From 1.
    pub number: u32,
    pub queries: Range<QueryId>,
    pub layout: Option<Layout>,
    /// Why the last upload was held back, until another is taken.
    pub held: Option<String>,
    /// Whether `guided` chose its searches in place of one of the paper's algorithms.
    pub stand_in: bool,
    /// How many of its queries have an answer.
    pub answered: usize,
}

//! Sessions as they are listed and read.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::session::{Findings, Reagent, Settings, State, Summary};

/// A session as lists and events show it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Listing {
    pub id: Uuid,
    pub team: String,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    pub updated_at: Timestamp,
    /// The number of entries in its log.
    pub version: u64,
    #[serde(flatten)]
    pub summary: Summary,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SessionPage {
    pub sessions: Vec<Listing>,
    /// Null on the last page.
    #[schema(required)]
    pub next: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SessionDetail<'a> {
    #[serde(flatten)]
    pub state: State,
    pub team: String,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
    /// The number of entries in its log.
    pub version: u64,
    pub settings: AllSettings<'a>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct AllSettings<'a> {
    #[schema(value_type = Vec<String>)]
    pub items: Cow<'a, [String]>,
    pub seed: u64,
    #[serde(flatten)]
    #[schema(value_type = Settings)]
    pub changeable: Cow<'a, Settings>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Reagents {
    /// As the `items` of a new session.
    pub items: Vec<Reagent>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Hypergraph {
    #[serde(flatten)]
    pub findings: Findings,
    /// The edges as a formula, such as `(HCl & bleach) | (sodium & water)`.
    pub dnf: String,
}

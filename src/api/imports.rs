//! What the server reads in a file of reagents, predictions or earlier experiments.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::formats::reagents;
use crate::session::{Experiment, ItemList, Reagent, Score, Trait, Well};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ImportedItems {
    /// As the `items` of a new session.
    pub items: Vec<ImportedItem>,
    /// The heading or first cell of each of a table's columns, to choose from.
    pub columns: Vec<String>,
    /// If asked for, as `hints.traits`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, BTreeMap<String, Trait>>>, nullable = false)]
    pub traits: Option<reagents::Traits>,
    /// If asked for, as `sides`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub sides: Option<Vec<Vec<String>>>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
}

/// Unlike a [`Reagent`], it shows a missing well as null.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct ImportedItem {
    pub name: String,
    #[schema(required)]
    pub well: Option<Well>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub plate: Option<String>,
}

impl From<Reagent> for ImportedItem {
    fn from(Reagent { name, well, plate }: Reagent) -> Self {
        Self { name, well, plate }
    }
}

impl From<ImportedItem> for Reagent {
    fn from(ImportedItem { name, well, plate }: ImportedItem) -> Self {
        Self { name, well, plate }
    }
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ImportedScores {
    /// As one list of `hints.scores`.
    pub scores: Vec<Score>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ImportedObservations {
    /// As the `observations` of a session.
    pub observations: Vec<Experiment>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TableWithItems {
    pub items: ItemList,
    /// The table's file, in base64.
    #[schema(content_encoding = "base64")]
    pub file: String,
}

//! The `expected_edges` setting.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::openapi::schema::{ObjectBuilder, OneOfBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::{Refusal, require};
use crate::lattice::choose;

const MAX_GUESS: usize = 1_000_000;
/// Keeps the number of sets of one size within a float.
const MAX_SIZE: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Guess {
    /// So many edges of `max_edge_size` items.
    AtDepth(usize),
    BySize(BTreeMap<usize, usize>),
}

impl Guess {
    pub const FORMS: &str = r#"give a number of edges, or one for each size such as {"1": 2, "2": 10}"#;

    /// The number of edges of each size, if that can be for so many `items`. No `depth` stands for any.
    pub fn by_size(&self, depth: Option<usize>, items: usize) -> Result<BTreeMap<usize, usize>, Refusal> {
        let holds = |holds, cause: &dyn Fn() -> String| require(holds, || format!("expected_edges: {}", cause()));
        let largest = depth.unwrap_or(items).min(items).min(MAX_SIZE);
        let edges = match self {
            Self::BySize(edges) => edges.clone(),
            &Self::AtDepth(count) => {
                let advice = r#"with max_edge_size "any", give a number for each size, such as {"2": 10}"#;
                holds(depth.is_some(), &|| advice.into())?;
                [(largest, count)].into()
            }
        };
        for (&size, &count) in &edges {
            holds((1..=largest).contains(&size), &|| format!("a size must be 1 to {largest}, not {size}"))?;
            let fits = count as f64 <= choose(items, size).round();
            holds(fits, &|| format!("{items} items have fewer than {count} sets of {size}"))?;
        }
        holds(self.total() <= MAX_GUESS, &|| format!("at most {MAX_GUESS} edges in all"))?;
        Ok(edges)
    }

    pub fn total(&self) -> usize {
        match self {
            Self::AtDepth(count) => *count,
            Self::BySize(edges) => edges.values().fold(0, |sum, &count| sum.saturating_add(count)),
        }
    }
}

impl<'de> Deserialize<'de> for Guess {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Form {
            AtDepth(usize),
            BySize(BTreeMap<String, usize>),
        }
        let guess = match Form::deserialize(deserializer) {
            Ok(Form::AtDepth(count)) => Some(Self::AtDepth(count)),
            Ok(Form::BySize(edges)) => {
                let edges = edges.into_iter().map(|(size, count)| Some((size.parse().ok()?, count)));
                edges.collect::<Option<_>>().map(Self::BySize)
            }
            Err(_) => None,
        };
        guess.ok_or_else(|| D::Error::custom(Self::FORMS))
    }
}

impl PartialSchema for Guess {
    fn schema() -> RefOr<Schema> {
        let count = || ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(0)).maximum(Some(MAX_GUESS));
        OneOfBuilder::new()
            .item(count())
            .item(ObjectBuilder::new().additional_properties(Some(count())))
            .description(Some("How many edges of `max_edge_size` items you expect, or how many of each size."))
            .into()
    }
}

impl ToSchema for Guess {}

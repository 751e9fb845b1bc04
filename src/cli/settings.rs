//! The flags for a new session, which `create`, `run` and `simulate` share. The server checks their values.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use serde_json::{Map, Value};

use super::exit::Failure;
use super::output;
use crate::api::{Budget, Depth, ErrorRates, Guess, ItemList, NewSession, StrategyName};

#[derive(clap::Args)]
#[command(next_help_heading = "Session")]
pub struct Settings {
    /// How deep to search: 1 to 16, or "any"
    #[arg(long, short = 'd', value_name = "SIZE", value_parser = depth)]
    max_edge_size: Option<Depth>,

    /// A name for the session
    #[arg(long)]
    name: Option<String>,

    /// A promise that there are no more edges than this
    #[arg(long, value_name = "COUNT")]
    max_edges: Option<usize>,

    /// A guess at the number of edges, which sizes the first round
    #[arg(long, value_name = "COUNT")]
    expected_edges: Option<usize>,

    /// guided, sieve, levelwise, paper, or algorithm_1 to algorithm_5 [default: guided]
    #[arg(long, value_parser = strategy)]
    strategy: Option<StrategyName>,

    /// The most queries in a round
    #[arg(long, value_name = "COUNT")]
    batch_size: Option<usize>,

    /// The most items in a pool
    #[arg(long, value_name = "COUNT")]
    max_pool_size: Option<usize>,

    /// Confirm as much as this many experiments allow
    #[arg(long, value_name = "COUNT")]
    budget: Option<usize>,

    /// Confirm as much as this many rounds allow
    #[arg(long, value_name = "COUNT", conflicts_with = "budget")]
    budget_rounds: Option<usize>,

    /// The chance that a pool without an edge answers yes
    #[arg(long, value_name = "RATE")]
    false_positive: Option<f64>,

    /// The chance that a pool with an edge answers no
    #[arg(long, value_name = "RATE")]
    false_negative: Option<f64>,

    /// Makes the session repeatable
    #[arg(long)]
    seed: Option<u64>,

    /// A JSON file with any settings of POST /sessions; flags override it
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
}

/// The request for a session, which may still lack its items and its depth.
pub struct Draft {
    pub session: NewSession,
    pub has_depth: bool,
}

impl Default for Draft {
    fn default() -> Self {
        Self { session: NewSession::new(ItemList::Listed(Vec::new()), Depth::Any), has_depth: false }
    }
}

impl Settings {
    /// The flags lie over the settings file, and that over `base`.
    pub fn over(&self, base: Draft) -> Result<Draft> {
        let Draft { mut session, has_depth } = match &self.settings {
            Some(path) => with_file(base, path)?,
            None => base,
        };
        session.max_edge_size = self.max_edge_size.unwrap_or(session.max_edge_size);
        session.name = self.name.clone().or(session.name);
        session.max_edges = self.max_edges.or(session.max_edges);
        session.expected_edges = self.expected_edges.map(Guess::AtDepth).or(session.expected_edges);
        session.strategy = self.strategy.or(session.strategy);
        session.batch_size = self.batch_size.or(session.batch_size);
        session.max_pool_size = self.max_pool_size.or(session.max_pool_size);
        session.seed = self.seed.or(session.seed);
        if self.budget.or(self.budget_rounds).is_some() {
            session.budget = Some(Budget { experiments: self.budget, rounds: self.budget_rounds });
        }
        if self.false_positive.or(self.false_negative).is_some() {
            let rates = session.error_rates.get_or_insert(ErrorRates::ZERO);
            rates.false_positive = self.false_positive.unwrap_or(rates.false_positive);
            rates.false_negative = self.false_negative.unwrap_or(rates.false_negative);
        }
        Ok(Draft { session, has_depth: has_depth || self.max_edge_size.is_some() })
    }
}

/// The file may give a part of a setting, such as one of the two error rates. Refuses as the server would.
fn with_file(Draft { mut session, has_depth }: Draft, path: &Path) -> Result<Draft> {
    let bytes = output::read(path)?;
    let file = serde_json::from_slice::<Map<_, _>>(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes));
    let file = Value::from(file.with_context(|| format!("{} is not a JSON object", path.display()))?);
    if !is_silent(&file["error_rates"]) {
        session.error_rates.get_or_insert(ErrorRates::ZERO);
    }
    let (has_depth, mut all) = (has_depth || !is_silent(&file["max_edge_size"]), serde_json::to_value(session)?);
    overlay(&mut all, file);
    let session = serde_path_to_error::deserialize(all).map_err(|cause| Failure::Refused(cause.to_string()))?;
    Ok(Draft { session, has_depth })
}

/// Merges objects key by key.
fn overlay(base: &mut Value, over: Value) {
    match over {
        Value::Object(fields) if base.is_object() => {
            let said = fields.into_iter().filter(|(_, value)| !is_silent(value));
            said.for_each(|(key, value)| overlay(&mut base[key], value));
        }
        value => *base = value,
    }
}

/// A null says nothing, and neither does an object of nulls.
fn is_silent(value: &Value) -> bool {
    value.is_null() || value.as_object().is_some_and(|fields| fields.values().all(is_silent))
}

fn depth(text: &str) -> Result<Depth, Error> {
    text.parse().map(Depth::UpTo).or_else(|_| Depth::deserialize(StrDeserializer::new(text)))
}

fn strategy(name: &str) -> Result<StrategyName, Error> {
    StrategyName::deserialize(StrDeserializer::new(name))
}

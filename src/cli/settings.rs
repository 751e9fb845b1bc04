//! The flags for a new session, which `create`, `run` and `simulate` share. The server checks their values.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::client::{Client, Parameters};
use super::exit::Failure;
use super::output;
use crate::api::NewSession;

#[derive(clap::Args)]
#[command(next_help_heading = "Session")]
pub struct Settings {
    /// How deep to search: 1 to 16, or "any"
    #[arg(long, short = 'd', value_name = "SIZE")]
    max_edge_size: Option<String>,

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
    #[arg(long)]
    strategy: Option<String>,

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

impl Settings {
    /// The body of `POST /sessions`. The flags lie over the settings file, and that over `defaults`.
    pub fn body(&self, mut defaults: Value) -> Result<Value> {
        if let Some(path) = &self.settings {
            let bytes = output::read(path)?;
            let file = serde_json::from_slice::<Map<_, _>>(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes));
            overlay(&mut defaults, file.with_context(|| format!("{} is not a JSON object", path.display()))?.into());
        }
        let depth = self.max_edge_size.as_ref().map(|size| size.parse::<u64>().map_or(json!(size), Value::from));
        let flags = json!({
            "max_edge_size": depth,
            "name": self.name,
            "max_edges": self.max_edges,
            "expected_edges": self.expected_edges,
            "strategy": self.strategy,
            "batch_size": self.batch_size,
            "max_pool_size": self.max_pool_size,
            "budget": {"experiments": self.budget, "rounds": self.budget_rounds},
            "error_rates": {"false_positive": self.false_positive, "false_negative": self.false_negative},
            "seed": self.seed,
        });
        overlay(&mut defaults, flags);
        if let Some(rates) = defaults.get_mut("error_rates").and_then(Value::as_object_mut) {
            for rate in ["false_positive", "false_negative"] {
                rates.entry(rate).or_insert(json!(0.0));
            }
        }
        Ok(defaults)
    }
}

/// Settings from flags and files, which may each give a part of one, as the request. Refuses as the server would.
pub fn new_session(settings: Value) -> Result<NewSession> {
    Ok(serde_path_to_error::deserialize(settings).map_err(|cause| Failure::Refused(cause.to_string()))?)
}

/// Merges objects key by key. A null says nothing, and neither does an object of nulls.
pub fn overlay(base: &mut Value, over: Value) {
    fn is_silent(value: &Value) -> bool {
        value.is_null() || value.as_object().is_some_and(|fields| fields.values().all(is_silent))
    }
    match over {
        Value::Object(fields) => {
            if !base.is_object() {
                *base = json!({});
            }
            let said = fields.into_iter().filter(|(_, value)| !is_silent(value));
            said.for_each(|(key, value)| overlay(&mut base[key], value));
        }
        value => *base = value,
    }
}

/// Has the server read a file of `items`, `observations` or `scores`, and passes on its notes.
pub fn import(client: &Client, kind: &str, path: &Path, file: &[u8], parameters: Parameters<'_>) -> Result<Value> {
    Ok(import_whole(client, kind, path, file, parameters)?[kind.split('/').next().unwrap_or(kind)].take())
}

/// The same, with all else that the server found in it.
pub fn import_whole(
    client: &Client,
    kind: &str,
    path: &Path,
    file: &[u8],
    parameters: Parameters<'_>,
) -> Result<Value> {
    let reply = client.upload::<Value>(&format!("/imports/{kind}"), parameters, file);
    let reply = reply.with_context(|| path.display().to_string())?;
    for note in reply["notes"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        output::note(&format!("{}: {note}", path.display()));
    }
    Ok(reply)
}

//! Hidden hypergraphs for simulated labs. Clients, tests and benchmarks use them; the server never does.

pub mod families;
mod faults;
mod trial;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

pub use faults::{Faults, FaultyLab};
pub use trial::{Cost, Trial};

use crate::lattice::{Item, ItemSet};

/// The truth that a simulated lab answers from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hidden {
    pub items: usize,
    /// No edge holds another.
    pub edges: Vec<ItemSet>,
}

impl Hidden {
    pub fn reacts(&self, pool: &ItemSet) -> bool {
        self.edges.iter().any(|edge| edge.is_subset(pool))
    }

    /// The size of the largest edge; at least 1.
    pub fn depth(&self) -> usize {
        self.edges.iter().map(ItemSet::len).fold(1, usize::max)
    }

    /// The edges of at most `depth` items, sorted.
    pub fn edges_up_to(&self, depth: usize) -> Vec<ItemSet> {
        let mut edges: Vec<_> = self.edges.iter().filter(|edge| edge.len() <= depth).cloned().collect();
        edges.sort();
        edges
    }
}

/// A hypergraph as a JSON file holds it. Other keys are ignored.
#[derive(Clone, Debug, Deserialize)]
pub struct Instance {
    pub items: Vec<String>,
    /// Positions in `items`, from 0.
    pub edges: Vec<Vec<Item>>,
    pub max_edge_size: Option<usize>,
    pub hints: Option<InstanceHints>,
}

/// What was known before such a hypergraph was.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct InstanceHints {
    /// For each trait, a label, a number or null for each item.
    pub traits: BTreeMap<String, Vec<Value>>,
    /// For each prediction, sets of positions with their scores.
    pub scores: BTreeMap<String, Vec<(Vec<Item>, f64)>>,
}

impl Instance {
    /// Keeps the minimal edges. Fails on a position past the last item.
    pub fn hidden(&self) -> Result<Hidden, String> {
        if let Some(item) = self.edges.iter().flatten().find(|&&item| item as usize >= self.items.len()) {
            return Err(format!("an edge holds item {item}, but the {} items count from 0", self.items.len()));
        }
        let mut sets: Vec<ItemSet> = self.edges.iter().map(|edge| edge.as_slice().into()).collect();
        sets.sort();
        let mut hidden = Hidden { items: self.items.len(), edges: Vec::new() };
        for set in sets {
            if !hidden.reacts(&set) {
                hidden.edges.push(set);
            }
        }
        Ok(hidden)
    }
}

//! What a related session showed, copied in as a hint.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Content, sorted};
use crate::lattice::{Item, ItemSet};
use crate::session::{Items, Refusal, Session, require};

/// The no-pools that are copied, largest first, may take this many bits.
const MOST_POOL_BITS: usize = 16 << 20;

/// Items are matched by name, and an edge with an item that `items` lacks is left out.
pub fn copy(field: &str, study: &Session, items: &Items) -> Result<Content, Refusal> {
    let places: Vec<Option<Item>> = study.items.names().iter().map(|name| items.find(field, name).ok()).collect();
    require(places.iter().any(Option::is_some), || {
        format!("{field}: it has no item of the same name as one of these")
    })?;
    let shared = |pool: &ItemSet| pool.iter().filter_map(|item| places[item as usize]).collect_vec();
    let edges = study.edges().into_iter().map(|edge| (shared(&edge.items), edge.items.len()));
    let edges =
        edges.filter(|(shared, size)| shared.len() == *size && *size > 0).map(|(edge, _)| sorted(edge.into_iter()));
    let largest = study.evidence().no_pools().sets().iter().sorted_by_cached_key(|pool| Reverse(pool.len()));
    let inert = largest.take(MOST_POOL_BITS / items.len()).map(|pool| shared(pool).into_iter().collect());
    Ok(Content::Study { edges: edges.collect(), inert: inert.collect() })
}

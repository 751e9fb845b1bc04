//! Conditional requests.

use axum::http::{HeaderMap, header};

/// Whether the request's `If-None-Match` names `tag`, which is in its quotes.
pub fn is_known(request: &HeaderMap, tag: &str) -> bool {
    let lists = request.get_all(header::IF_NONE_MATCH).iter().filter_map(|tags| tags.to_str().ok());
    // A proxy that compresses the body weakens the tag.
    lists.flat_map(|tags| tags.split(',')).any(|known| ["*", tag].contains(&known.trim().trim_start_matches("W/")))
}

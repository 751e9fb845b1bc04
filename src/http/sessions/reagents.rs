//! A session's items, with their sources.

use axum::extract::State;
use axum::response::Response;
use uuid::Uuid;

use super::reply::json_of_size;
use crate::api::Reagents;
use crate::http::{Path, Problem, Viewer};
use crate::service::Service;
use crate::session::Reagent;

/// List the items
///
/// Each with the source well that it is now drawn from.
#[utoipa::path(get, path = "/sessions/{id}/items", tag = "sessions", params(("id" = Uuid, Path)),
    responses((status = 200, description = "The items, in order", body = Reagents)))]
pub async fn list_items(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
) -> Result<Response, Problem> {
    let session = service.read(&caller, id).await?;
    let reagent = |(item, name): (_, &String)| {
        let source = session.source(item);
        let (well, plate) = (source.map(|source| source.well), source.and_then(|source| source.plate.clone()));
        Reagent { name: name.clone(), well, plate }
    };
    let names = session.items().names();
    Ok(json_of_size(names.len(), || Reagents { items: (0..).zip(names).map(reagent).collect() }))
}

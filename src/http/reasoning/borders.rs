//! The borders of the version space.

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::{Cuts, allowance, list_limit};
use crate::http::{Json, Path, Problem, Query, Viewer};
use crate::service::Service;
use crate::session::Named;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Length {
    /// The most sets in each list. By default 1,000, and fewer past 10,000 items.
    #[param(minimum = 1, maximum = 10_000, nullable = false)]
    limit: Option<usize>,
}

#[derive(Serialize, ToSchema)]
struct Borders {
    /// The yes-pools that hold no other. Every pool around one reacts.
    minimal_yes: Vec<Named>,
    /// The no-pools that lie in no other. No pool inside one reacts.
    maximal_no: Vec<Named>,
    /// The minimal open sets of at most `max_edge_size` items.
    open: Vec<Named>,
    cut: Cuts,
}

/// Read the borders
///
/// The answers in their shortest form. With `error_rates`, only the pools whose answer is settled count.
#[utoipa::path(get, path = "/sessions/{id}/borders", tag = "reasoning", params(("id" = Uuid, Path), Length),
    responses((status = 200, description = "The borders, smaller sets first", body = Borders)))]
pub async fn get_borders(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
    Query(Length { limit }): Query<Length>,
) -> Result<Response, Problem> {
    let session = service.read(&caller, id).await?;
    let limit = list_limit("limit", limit, &session)?;
    let reply = service.compute(&caller, move |cancel| {
        let (evidence, mut cut) = (session.evidence(), Cuts::default());
        Json(Borders {
            minimal_yes: cut.named("minimal_yes", evidence.minimal_yes(limit, &mut allowance(cancel)), &session),
            maximal_no: cut.named("maximal_no", evidence.maximal_no(limit, &mut allowance(cancel)), &session),
            open: cut.named("open", evidence.minimal_open(limit, &mut allowance(cancel)), &session),
            cut,
        })
        .into_response()
    });
    Ok(reply.await?)
}

//! What the answers imply about pools that nobody tested.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::evidence::QueryId;
use crate::http::{Json, Path, Problem, Viewer};
use crate::service::Service;
use crate::session::Session;

const MAX_POOLS: usize = 10_000;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Untested {
    /// Each a list of item names.
    #[schema(max_items = 10_000)]
    pools: Vec<Vec<String>>,
}

#[derive(Serialize, ToSchema)]
pub struct Predictions {
    /// One for each pool, in order.
    predictions: Vec<Prediction>,
}

#[derive(Serialize, ToSchema)]
struct Prediction {
    /// Null unless the answers imply it, and where they imply both.
    #[schema(required)]
    answer: Option<bool>,
    /// The queries that imply it.
    #[schema(value_type = Vec<u32>)]
    evidence: Vec<QueryId>,
}

/// Predict pools
///
/// Yes for a pool that holds a yes-pool, and no for one inside a no-pool. Nothing is guessed: even in a complete
/// session, an untested pool can hold an edge larger than `max_edge_size`.
#[utoipa::path(post, path = "/sessions/{id}/predictions", tag = "reasoning", params(("id" = Uuid, Path)),
    request_body = Untested, responses((status = 200, description = "The predictions", body = Predictions)))]
pub async fn predict(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
    Json(Untested { pools }): Json<Untested>,
) -> Result<Json<Predictions>, Problem> {
    let session = service.read(&caller, id).await?;
    if pools.len() > MAX_POOLS {
        return Err(Problem::invalid(format!("pools: at most {MAX_POOLS} in one request, not {}", pools.len())));
    }
    let predictions = service.compute(&caller, move |cancel| {
        let wanted = pools.iter().enumerate().take_while(|_| !cancel.is_raised());
        wanted.map(|(at, names)| prediction(&session, at, names)).collect::<Result<_, _>>()
    });
    Ok(Json(Predictions { predictions: predictions.await?? }))
}

fn prediction(session: &Session, at: usize, names: &[String]) -> Result<Prediction, Problem> {
    let pool = session.items().pool(format_args!("pools[{at}]"), names)?;
    let (answer, evidence) = session.evidence().implied(&pool).unzip();
    Ok(Prediction { answer, evidence: evidence.unwrap_or_default() })
}

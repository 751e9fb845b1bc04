//! Changing course, and stopping.

use axum::extract::State;
use serde::Deserialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::reply::carry_out;
use super::{Reply, View};
use crate::http::{Json, Operator, Path, Problem, Query, Upload};
use crate::service::Service;
use crate::session::{self, Command, Patch};

/// Change settings
///
/// Any but `items`, `seed`, `observations` and `team`. Every answer is kept, and an open query that a new limit rules
/// out is withdrawn. `forbid` and `allow` change the list of forbidden mixtures, which is never replaced whole.
/// `plate` changes only the fields that it names.
#[utoipa::path(patch, path = "/sessions/{id}", tag = "sessions", params(("id" = Uuid, Path), View),
    request_body = Patch,
    responses((status = 200, description = "The new state", body = session::State)))]
pub async fn change_session(
    State(service): State<Service>,
    Operator(caller): Operator,
    Path(id): Path<Uuid>,
    Query(view): Query<View>,
    Json(patch): Json<Patch>,
) -> Result<Reply, Problem> {
    carry_out(&service, &caller, id, Command::Patch(patch.into()), view.shown()).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Withdrawal {
    /// Why, for the log.
    #[schema(max_length = 2000)]
    reason: Option<String>,
}

/// Withdraw a round
///
/// Gives up its unanswered queries, and plans again. An answer that comes later is still taken.
#[utoipa::path(post, path = "/sessions/{id}/rounds/{round}/withdraw", tag = "sessions",
    params(("id" = Uuid, Path), ("round" = u32, Path), View),
    request_body(content = Option<Withdrawal>),
    responses((status = 200, description = "The new state", body = session::State)))]
pub async fn withdraw_round(
    State(service): State<Service>,
    Operator(caller): Operator,
    Path((id, round)): Path<(Uuid, u32)>,
    Query(view): Query<View>,
    Upload(body): Upload,
) -> Result<Reply, Problem> {
    let reason =
        if matches!(body.trim_ascii(), b"" | b"null") { None } else { Json::<Withdrawal>::parse(&body)?.0.reason };
    carry_out(&service, &caller, id, Command::Withdraw { round, reason }, view.shown()).await
}

/// Cancel a session
///
/// Stops it for good and keeps what it found. Answers that come later are still taken.
#[utoipa::path(post, path = "/sessions/{id}/cancel", tag = "sessions", params(("id" = Uuid, Path), View),
    responses((status = 200, description = "The new state", body = session::State)))]
pub async fn cancel_session(
    State(service): State<Service>,
    Operator(caller): Operator,
    Path(id): Path<Uuid>,
    Query(view): Query<View>,
) -> Result<Reply, Problem> {
    carry_out(&service, &caller, id, Command::Cancel, view.shown()).await
}

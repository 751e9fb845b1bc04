//! Handing out queries, and taking their answers.

use axum::extract::State;
use uuid::Uuid;

use super::reply::carry_out;
use super::{Reply, View};
use crate::api::{Answers, Correction, NewObservations};
use crate::evidence::QueryId;
use crate::http::{Json, Operator, Path, Problem, Query, Station};
use crate::service::Service;
use crate::session::{self, Claim, Command, Shown};

/// Answer queries
///
/// A 200 means that the answers are on disk. The same answer again changes nothing, and a different one is a 409. A
/// yes or no replaces "failed", and is taken even for a query that was withdrawn. A round may be answered in parts,
/// and the next is planned when it is all in. `{}` only polls.
#[utoipa::path(post, path = "/sessions/{id}/answer", tag = "sessions", params(("id" = Uuid, Path), View),
    request_body = Answers,
    responses((status = 200, description = "The new state", body = session::State)))]
pub async fn answer_queries(
    State(service): State<Service>,
    Station(caller): Station,
    Path(id): Path<Uuid>,
    Query(view): Query<View>,
    Json(answers): Json<Answers>,
) -> Result<Reply, Problem> {
    carry_out(&service, &caller, id, Command::Answer(answers.readings().map_err(Problem::invalid)?), view.shown()).await
}

/// Claim queries for a station
///
/// No other station gets them until the lease runs out. Asking again returns the same ones and renews the lease.
/// When none is free, an extra round is planned around the pending ones. `running` with no queries means that nothing
/// is worth asking until other stations have answered.
#[utoipa::path(post, path = "/sessions/{id}/claims", tag = "sessions", params(("id" = Uuid, Path)),
    request_body = Claim,
    responses((status = 200, description = "The state, with only this station's queries", body = session::State)))]
pub async fn claim_queries(
    State(service): State<Service>,
    Station(caller): Station,
    Path(id): Path<Uuid>,
    Json(claim): Json<Claim>,
) -> Result<Reply, Problem> {
    let station = claim.station.clone();
    carry_out(&service, &caller, id, Command::Claim(claim), Shown::Station(&station)).await
}

/// Correct an answer
///
/// The old one stays in the log, and a complete session reopens if it must.
#[utoipa::path(put, path = "/sessions/{id}/queries/{query}/answer", tag = "sessions",
    params(("id" = Uuid, Path), ("query" = u32, Path), View),
    request_body = Correction,
    responses((status = 200, description = "The new state", body = session::State)))]
pub async fn correct_answer(
    State(service): State<Service>,
    Operator(caller): Operator,
    Path((id, query)): Path<(Uuid, QueryId)>,
    Query(view): Query<View>,
    Json(Correction { answer, reason }): Json<Correction>,
) -> Result<Reply, Problem> {
    carry_out(&service, &caller, id, Command::Correct { query, answer, reason }, view.shown()).await
}

/// Add observations
///
/// Experiments that nobody asked for. Each gets a query id, so that a proof can cite it.
#[utoipa::path(post, path = "/sessions/{id}/observations", tag = "sessions", params(("id" = Uuid, Path), View),
    request_body = NewObservations,
    responses((status = 200, description = "The new state", body = session::State)))]
pub async fn add_observations(
    State(service): State<Service>,
    Operator(caller): Operator,
    Path(id): Path<Uuid>,
    Query(view): Query<View>,
    Json(NewObservations { observations }): Json<NewObservations>,
) -> Result<Reply, Problem> {
    carry_out(&service, &caller, id, Command::Observe(observations), view.shown()).await
}

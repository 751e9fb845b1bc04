//! Changing course, and stopping.

use axum::extract::State;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::reply::carry_out;
use super::{Reply, View};
use crate::evidence::QueryId;
use crate::http::{Json, Operator, Path, Problem, Query, Upload, WithScores};
use crate::service::{Caller, Service};
use crate::session::{self, Command, Entry, Patch, Well};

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
    WithScores(mut patch, _): WithScores<Patch>,
) -> Result<Reply, Problem> {
    fetch_studies(&service, &caller, id, &mut patch).await?;
    carry_out(&service, &caller, id, Command::Patch(patch.into()), view.shown()).await
}

async fn fetch_studies(service: &Service, caller: &Caller, id: Uuid, patch: &mut Patch) -> Result<(), Problem> {
    if let Some(Some(hints)) = &mut patch.hints
        && !hints.sessions.is_empty()
    {
        let team = service.read(caller, id).await?.team;
        service.fetch_studies(caller, Some(&team), hints).await?;
    }
    Ok(())
}

#[derive(Serialize, ToSchema)]
pub struct Preview {
    /// The open queries that the change would withdraw.
    withdrawn: Vec<Place>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = QueryPlace)]
struct Place {
    id: QueryId,
    round: u32,
    #[schema(required)]
    well: Option<Well>,
}

/// Preview a change of settings
///
/// Checks the body as `PATCH` does, and changes nothing.
#[utoipa::path(post, path = "/sessions/{id}/preview", tag = "sessions", params(("id" = Uuid, Path)),
    request_body = Patch,
    responses((status = 200, description = "What the change would do", body = Preview)))]
pub async fn preview_change(
    State(service): State<Service>,
    Operator(caller): Operator,
    Path(id): Path<Uuid>,
    WithScores(mut patch, _): WithScores<Patch>,
) -> Result<Json<Preview>, Problem> {
    fetch_studies(&service, &caller, id, &mut patch).await?;
    let session = service.read(&caller, id).await?;
    let preview = move |_: &_| {
        let mut withdrawn = Vec::new();
        for entry in session.decide(Command::Patch(patch.into()), Timestamp::now())? {
            let Entry::Withdrawn { queries, .. } = entry else { continue };
            for id in queries {
                let query = session.query(id)?;
                withdrawn.push(Place { id, round: query.round.unwrap_or_default(), well: query.well });
            }
        }
        Ok(Json(Preview { withdrawn }))
    };
    service.compute(&caller, preview).await?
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

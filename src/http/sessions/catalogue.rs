//! Creating, finding, merging and deleting sessions.

use std::borrow::Cow;
use std::collections::BTreeSet;

use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::history::page_size;
use super::{Reply, View};
use crate::api::{AllSettings, SessionDetail, SessionPage};
use crate::http::{Json, Operator, Path, Problem, Query, Retriable, Viewer, WithScores, etag};
use crate::service::{Filter, Service};
use crate::session::{self, NewSession, Status};

const MAX_MERGED: usize = 16;
const SESSIONS_PER_PAGE: usize = 100;

/// Start a session
///
/// Answers with the state, which holds the first queries. A setting that the strategy cannot honour is refused.
#[utoipa::path(post, path = "/sessions", tag = "sessions",
    params(View, ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "Makes a retry safe")),
    request_body = NewSession,
    responses((status = 201, description = "The state", body = session::State, headers(("Location" = String)))))]
pub async fn create_session(
    State(service): State<Service>,
    Operator(caller): Operator,
    Query(view): Query<View>,
    WithScores(mut new, retry): WithScores<NewSession>,
) -> Result<Response, Problem> {
    let team = new.team.take();
    if let Some(hints) = &mut new.hints {
        service.fetch_studies(&caller, team.as_deref(), hints).await?;
    }
    let entries = service.compute(&caller, move |_| new.into_entries(rand::random())).await??;
    Ok(Reply::created(&service.create(&caller, team, retry, entries).await?, view))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Selection {
    /// Part of the name, in any letter case.
    #[param(nullable = false)]
    search: Option<String>,
    #[param(nullable = false)]
    status: Option<Status>,
    #[param(nullable = false)]
    team: Option<String>,
    /// The `next` of the page before.
    #[param(nullable = false)]
    after: Option<String>,
    /// By default 100.
    #[param(nullable = false, minimum = 1, maximum = 1000)]
    limit: Option<usize>,
}

/// List sessions
///
/// Summaries, newest first.
#[utoipa::path(get, path = "/sessions", tag = "sessions", params(Selection),
    responses((status = 200, description = "A page", body = SessionPage)))]
pub async fn list_sessions(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Query(Selection { search, status, team, after, limit }): Query<Selection>,
) -> Result<Json<SessionPage>, Problem> {
    let limit = page_size(limit.or(Some(SESSIONS_PER_PAGE)))?;
    let page = service.list(&caller, Filter { search, status, team, after, limit }).await?;
    Ok(Json(SessionPage { sessions: page.sessions, next: page.next }))
}

/// Read a session
///
/// The state and the settings.
#[utoipa::path(get, path = "/sessions/{id}", tag = "sessions",
    params(("id" = Uuid, Path), View, ("If-None-Match" = Option<String>, Header, nullable = false)),
    responses(
        (status = 200, description = "The session", body = SessionDetail, headers(("ETag" = String))),
        (status = 304, description = "It still has that ETag"),
    ))]
pub async fn get_session(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
    Query(view): Query<View>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let session = service.read(&caller, id).await?;
    // Another release may show the same log in another way.
    let (release, time) = (env!("CARGO_PKG_VERSION"), session.written_at.as_microsecond());
    let tag = format!("\"{}-{time:x}-{release}\"", session.version());
    let is_known = etag::is_known(&headers, &tag);
    let tag = HeaderValue::try_from(tag).map_err(Problem::internal)?;
    if is_known {
        return Ok((StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response());
    }
    let detail = |state| SessionDetail {
        state,
        team: session.team.clone(),
        created_at: session.created_at,
        version: session.version(),
        settings: AllSettings {
            items: session.items().names().into(),
            seed: session.seed(),
            changeable: Cow::Borrowed(session.settings()),
        },
    };
    Ok(Reply::wrapped(&session, view.shown(), detail).tagged(tag).into_response())
}

/// Delete a session
///
/// Removes it with its log, for good. It must be complete or cancelled.
#[utoipa::path(delete, path = "/sessions/{id}", tag = "sessions", params(("id" = Uuid, Path)),
    responses((status = 204, description = "It is gone")))]
pub async fn delete_session(
    State(service): State<Service>,
    Operator(caller): Operator,
    Path(id): Path<Uuid>,
) -> Result<StatusCode, Problem> {
    service.delete(&caller, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Merger {
    #[schema(min_items = 2, max_items = 16)]
    sessions: Vec<Uuid>,
    /// The new session's name.
    name: Option<String>,
    /// By default the team of the sessions, if they share one.
    team: Option<String>,
}

/// Merge sessions
///
/// Starts a session that knows what all of these know, and leaves them as they are. Items are matched by name. It
/// keeps every ban and the smallest cap, and drops `max_edges`, `budget` and `plate`. Answers that clash show as
/// `contradictions`. Different `error_rates` are a 409.
#[utoipa::path(post, path = "/sessions/merge", tag = "reasoning",
    params(View, ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "Makes a retry safe")),
    request_body = Merger,
    responses((status = 201, description = "The state", body = session::State, headers(("Location" = String)))))]
pub async fn merge_sessions(
    State(service): State<Service>,
    Operator(caller): Operator,
    Query(view): Query<View>,
    Retriable(Merger { sessions, name, team }, retry): Retriable<Merger>,
) -> Result<Response, Problem> {
    if !(2..=MAX_MERGED).contains(&sessions.len()) || BTreeSet::from_iter(&sessions).len() < sessions.len() {
        return Err(Problem::invalid(format!("sessions: name 2 to {MAX_MERGED} different sessions")));
    }
    let mut sources = Vec::new();
    for id in sessions {
        sources.push(service.read(&caller, id).await?);
    }
    let shared = Some(sources[0].team.clone()).filter(|team| sources.iter().all(|source| source.team == *team));
    let merge =
        move |_: &_| session::merge(&Vec::from_iter(sources.iter().map(|source| &**source)), name, rand::random());
    let entries = service.compute(&caller, merge).await??;
    Ok(Reply::created(&service.create(&caller, team.or(shared), retry, entries).await?, view))
}

//! A session's progress as server-sent events.

use std::time::Duration;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use uuid::Uuid;

use super::auth::bearer;
use super::{Path, Problem, Viewer};
use crate::service::{Change, Service};

/// Well under the minute after which proxies close a silent connection.
const KEEP_ALIVE: Duration = Duration::from_secs(10);

pub fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new().routes(routes!(stream_events))
}

/// Follow a session
///
/// Sends the session's summary, as `GET /sessions` lists it, at once and then at each change. Each event is whole, so
/// a slow reader skips to the newest. Its `id` is the session's `version`. The stream ends with an event named
/// `deleted` if the session is deleted, and without one if the token is revoked or the server stops.
#[utoipa::path(get, path = "/sessions/{id}/events", tag = "sessions",
    params(
        ("id" = Uuid, Path),
        ("Last-Event-ID" = Option<String>, Header, nullable = false, description = "Skips the first event if it would have this id"),
    ),
    responses((status = 200, description = "The stream", body = String, content_type = "text/event-stream")))]
async fn stream_events(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Problem> {
    let seen = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok());
    let subscription = service.subscribe(&caller, bearer(&headers)?, id, seen).await?;
    let events = futures_util::stream::unfold(subscription, move |mut subscription| async move {
        let event = match subscription.next().await? {
            Change::Progress(listing) => Event::default().id(listing.version.to_string()).json_data(listing),
            Change::Deleted => Event::default().event("deleted").json_data(serde_json::json!({"id": id})),
        };
        Some((event, subscription))
    });
    // Without this header, nginx holds the events back until its buffer is full.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::new().interval(KEEP_ALIVE))))
}

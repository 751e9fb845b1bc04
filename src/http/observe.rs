//! Gives each request an id, a line in the log and a place in the metrics.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;
use tracing::Instrument;
use uuid::Uuid;

use crate::service::Service;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const LONGEST_ID: usize = 128;

pub async fn observe(State(service): State<Service>, request: Request, next: Next) -> Response {
    let began = Instant::now();
    let given = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok()).filter(|id| id.len() <= LONGEST_ID);
    let id = given.map_or_else(|| Uuid::now_v7().to_string(), str::to_owned);
    let route = request.extensions().get::<MatchedPath>().cloned();
    let method = request.method().clone();
    // Neither the query string nor an unknown path is logged: a client may have put a token there by mistake.
    let path = if route.is_some() { request.uri().path() } else { "unknown" };
    let span = tracing::info_span!("request", id, %method, path, caller = tracing::field::Empty);

    let mut response = next.run(request).instrument(span.clone()).await;

    let (status, took) = (response.status().as_u16(), began.elapsed());
    service.metrics().count_request(
        method.as_str(),
        route.as_ref().map_or("unknown", MatchedPath::as_str),
        status,
        took,
    );
    span.in_scope(|| tracing::info!(status, micros = took.as_micros() as u64, "answered"));
    response.headers_mut().extend(HeaderValue::try_from(id).map(|id| (REQUEST_ID, id)));
    response
}

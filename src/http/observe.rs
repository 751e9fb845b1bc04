//! Gives each request an id, a line in the log and a place in the metrics.

use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::middleware::{self, Next};
use axum::response::Response;
use itertools::Itertools;
use tower_http::request_id::{MakeRequestUuid, PropagateRequestIdLayer, SetRequestIdLayer};
use tracing::Instrument;
use uuid::Uuid;

use crate::service::Service;

const REQUEST_ID: &str = "x-request-id";
const LONGEST_ID: usize = 128;

pub fn observed(router: Router<Service>, service: Service) -> Router<Service> {
    router
        .layer(middleware::from_fn_with_state(service, observe))
        .layer(PropagateRequestIdLayer::x_request_id())
        .layer(SetRequestIdLayer::x_request_id(MakeRequestUuid))
        .layer(middleware::map_request(without_unfit_id))
}

async fn without_unfit_id(mut request: Request) -> Request {
    if request.headers().get(REQUEST_ID).is_some_and(|id| id.len() > LONGEST_ID || id.to_str().is_err()) {
        request.headers_mut().remove(REQUEST_ID);
    }
    request
}

/// A client may have put a token anywhere by mistake, so only ids and numbers stand in for the route's parameters.
fn loggable(path: &str, route: &str) -> String {
    let is_id = |part: &str| part.parse::<Uuid>().is_ok() || part.parse::<u32>().is_ok();
    path.split('/').zip(route.split('/')).map(|(given, named)| if is_id(given) { given } else { named }).join("/")
}

async fn observe(State(service): State<Service>, request: Request, next: Next) -> Response {
    let began = Instant::now();
    let id = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let method = request.method().clone();
    let path = route.as_ref().map_or("unknown".into(), |route| loggable(request.uri().path(), route.as_str()));
    let span = tracing::info_span!("request", id, %method, path, caller = tracing::field::Empty);

    let response = next.run(request).instrument(span.clone()).await;

    let (status, took) = (response.status().as_u16(), began.elapsed());
    service.metrics().count_request(
        method.as_str(),
        route.as_ref().map_or("unknown", MatchedPath::as_str),
        status,
        took,
    );
    span.in_scope(|| tracing::info!(status, micros = took.as_micros() as u64, "answered"));
    response
}

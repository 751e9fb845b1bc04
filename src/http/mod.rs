//! The HTTP interface.

mod auth;
mod bulk;
mod dashboard;
mod download;
mod etag;
mod events;
mod extract;
mod files;
mod health;
mod observe;
mod openapi;
mod problem;
mod reasoning;
mod sessions;
mod tokens;

use std::time::Duration;

use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::response::IntoResponse;
use axum::{Router, middleware};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::cors::{Any, CorsLayer};
use tower_http::set_header::SetResponseHeaderLayer;
use utoipa_axum::router::OpenApiRouter;

pub use auth::{Admin, Operator, Station, Viewer};
pub use extract::{Json, Path, Query, Retriable, Upload, WithScores, retry_of};
pub use problem::Problem;

use crate::service::Service;

/// Every route. Pages from `origins` may call them from a browser.
pub fn router(service: Service, origins: Vec<HeaderValue>) -> Router {
    let (guarded, guarded_document) = guarded_routes().split_for_parts();
    let (open, open_document) = health::open_routes().merge(tokens::open_routes()).split_for_parts();
    let mut router = guarded
        .route_layer(middleware::from_fn_with_state(service.clone(), auth::authenticate))
        .merge(open)
        .merge(openapi::routes(guarded_document, open_document))
        .merge(dashboard::routes())
        .fallback(async |uri: Uri| Problem::not_found(format!("there is no route {}; /docs lists them", uri.path())))
        .method_not_allowed_fallback(async |method: Method| {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, format!("this route does not take {method}"))
        })
        .layer(CatchPanicLayer::custom(|_| Problem::internal("a handler panicked").into_response()))
        .layer(SetResponseHeaderLayer::overriding(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")));
    if !origins.is_empty() {
        router = router.layer(cors(origins));
    }
    observe::observed(router, service.clone()).with_state(service)
}

/// The routes that need a token.
fn guarded_routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new()
        .merge(sessions::routes())
        .merge(reasoning::routes())
        .merge(files::routes())
        .merge(events::routes())
        .merge(tokens::routes())
        .merge(health::routes())
}

fn cors(origins: Vec<HeaderValue>) -> CorsLayer {
    CorsLayer::new()
        .allow_origin(origins)
        .allow_methods(Any)
        // A wildcard would not cover `Authorization`.
        .allow_headers(tower_http::cors::AllowHeaders::mirror_request())
        .expose_headers(Any)
        .max_age(Duration::from_secs(3600))
}

//! Liveness, readiness and metrics.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Json, Problem, Viewer};
use crate::service::Service;

pub fn open_routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new().routes(routes!(get_health)).routes(routes!(get_readiness))
}

pub fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new().routes(routes!(get_metrics))
}

#[derive(Serialize, ToSchema)]
struct Health {
    /// Always `ok`.
    status: &'static str,
    /// The server's release.
    version: &'static str,
}

const HEALTHY: Health = Health { status: "ok", version: env!("CARGO_PKG_VERSION") };

/// Check that the server runs
#[utoipa::path(get, path = "/healthz", tag = "operations", security(()),
    responses((status = 200, description = "The process is alive", body = Health)))]
async fn get_health() -> Json<Health> {
    Json(HEALTHY)
}

/// Check that the server reaches its database
#[utoipa::path(get, path = "/readyz", tag = "operations", security(()), responses(
    (status = 200, description = "The database answers", body = Health),
    (status = 503, description = "It does not", body = Problem, content_type = "application/problem+json")))]
async fn get_readiness(State(service): State<Service>) -> Result<Json<Health>, Problem> {
    service.check_ready().await?;
    Ok(Json(HEALTHY))
}

/// Read this replica's metrics
///
/// They are totals that name no team or session, so a viewer's token is enough for Prometheus.
#[utoipa::path(get, path = "/metrics", tag = "operations", responses(
    (status = 200, description = "The metrics, as `application/openmetrics-text`")))]
async fn get_metrics(State(service): State<Service>, _: Viewer) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], service.metrics().text())
}

//! Reagent lists, worklists, results and exports.

use utoipa_axum::router::OpenApiRouter;

use crate::service::Service;

pub fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new()
}

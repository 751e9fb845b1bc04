//! Creating, running and changing sessions.

use utoipa_axum::router::OpenApiRouter;

use crate::service::Service;

pub fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new()
}

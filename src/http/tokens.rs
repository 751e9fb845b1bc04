//! Making, listing and revoking tokens.

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Json, Viewer};
use crate::service::{Caller, Service};

pub fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new().routes(routes!(get_own_token))
}

/// Tell a token what it may do
#[utoipa::path(get, path = "/me", tag = "tokens",
    responses((status = 200, description = "The token that made this request", body = Caller)))]
async fn get_own_token(Viewer(caller): Viewer) -> Json<Caller> {
    Json(caller)
}

//! The dashboard's static files, which need no token.

use axum::Router;

use crate::service::Service;

pub fn routes() -> Router<Service> {
    Router::new()
}

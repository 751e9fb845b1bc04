//! The dashboard's static files, which need no token.

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use rust_embed::Embed;

use super::{Problem, etag};
use crate::service::Service;

/// Only this server's own files run, and no string can become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

#[derive(Embed)]
#[folder = "dashboard/src"]
struct Assets;

pub fn routes() -> Router<Service> {
    Router::new()
        .route("/", get(async |request: HeaderMap| asset("index.html", &request)))
        .route("/assets/{*name}", get(async |Path(name): Path<String>, request: HeaderMap| asset(&name, &request)))
}

fn asset(name: &str, request: &HeaderMap) -> Result<Response, Problem> {
    let file = Assets::get(name).ok_or_else(|| Problem::not_found("the dashboard has no such file"))?;
    let tag = format!("\"{}\"", hex::encode(file.metadata.sha256_hash()));
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::ETAG, &tag),
        // Browsers must ask each time, or an upgrade would mix old modules with new ones.
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    Ok(if etag::is_known(request, &tag) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, file.data).into_response()
    })
}

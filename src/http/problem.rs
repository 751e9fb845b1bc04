//! Errors as RFC 9457 problem details.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::service::Error;
use crate::session::Refusal;

pub const MEDIA_TYPE: &str = "application/problem+json";
/// A detail may quote the request, which can be long.
const LONGEST_DETAIL: usize = 4_000;

/// Why a request was refused. A refused request changes nothing.
#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`: the status tells the kinds apart.
    #[serde(rename = "type")]
    kind: &'static str,
    /// The name of the status.
    title: &'static str,
    status: u16,
    /// The field at fault and the cause.
    detail: String,
    /// Whether the same request may succeed in a moment.
    #[serde(skip)]
    is_passing: bool,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Display) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        let mut detail = detail.to_string();
        if detail.len() > LONGEST_DETAIL {
            // The field stands at the start, and the cause at the end.
            let [from, to] =
                [LONGEST_DETAIL / 2, detail.len() - LONGEST_DETAIL / 2].map(|at| detail.floor_char_boundary(at));
            detail.replace_range(from..to, " … ");
        }
        let is_passing = matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE);
        Self { kind: "about:blank", title, status: status.as_u16(), detail, is_passing }
    }

    pub fn invalid(detail: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, detail)
    }

    pub fn not_found(detail: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    pub fn conflict(detail: impl Display) -> Self {
        Self::new(StatusCode::CONFLICT, detail)
    }

    pub fn too_large(detail: impl Display) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, detail)
    }

    /// A fault of the server's own. The cause goes to the log, not to the client.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "request failed");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed; its log has the cause under this X-Request-Id")
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let status = match &error {
            Error::Unauthenticated(_) => StatusCode::UNAUTHORIZED,
            Error::Forbidden(_) => StatusCode::FORBIDDEN,
            Error::NotFound(_) => StatusCode::NOT_FOUND,
            Error::Conflict(_) => StatusCode::CONFLICT,
            Error::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Error::OverLimit(_) => StatusCode::TOO_MANY_REQUESTS,
            Error::OverQuota(_) => {
                return Self { is_passing: false, ..Self::new(StatusCode::TOO_MANY_REQUESTS, error) };
            }
            Error::Unavailable(cause) => {
                tracing::error!(%cause, "the database failed");
                let detail = "the database is full or out of reach, so nothing is acknowledged; send the request again";
                return Self::new(StatusCode::SERVICE_UNAVAILABLE, detail);
            }
            Error::Internal(cause) => return Self::internal(cause),
        };
        Self::new(status, error)
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        Error::from(refusal).into()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let is_passing = self.is_passing;
        let mut response = (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], axum::Json(self)).into_response();
        let (name, value) = match status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            _ if is_passing => (header::RETRY_AFTER, "1"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}

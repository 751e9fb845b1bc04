//! Extractors that refuse with a [`Problem`] which names the field.

use std::time::Duration;

use axum::body::{Bytes, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use tokio::time::timeout;

use super::Problem;
use crate::service::Service;

/// Larger bodies are parsed off the async threads.
const QUICK_BYTES: usize = 64 << 10;
/// How long a client may pause in the middle of a body.
const PAUSE: Duration = Duration::from_secs(60);
/// How long the rest of a refused body is read and thrown away.
const LINGER: Duration = Duration::from_secs(5);

/// A request's body as it was sent, within `TIMES` the size limit.
pub struct Upload<const TIMES: usize = 1>(pub Bytes);

impl<const TIMES: usize> FromRequest<Service> for Upload<TIMES> {
    type Rejection = Problem;

    async fn from_request(request: Request, service: &Service) -> Result<Self, Problem> {
        let limit = service.limits().max_body_mib.saturating_mul(TIMES);
        let fits = |bytes: usize| bytes <= limit.saturating_mul(1 << 20);
        let awaits_consent = request.headers().contains_key(header::EXPECT);
        let declared = request.body().size_hint().lower().try_into().unwrap_or(usize::MAX);
        let mut chunks = request.into_body().into_data_stream();
        let mut body = Vec::new();
        while fits(declared.max(body.len())) {
            match timeout(PAUSE, chunks.next()).await {
                Ok(Some(Ok(chunk))) => body.extend_from_slice(&chunk),
                Ok(None) => return Ok(Self(body.into())),
                Ok(Some(Err(_))) | Err(_) => return Err(Problem::new(StatusCode::BAD_REQUEST, "the body broke off")),
            }
        }
        if !awaits_consent {
            // Many clients read the reply only after they have sent everything, and would see a reset instead.
            tokio::spawn(timeout(LINGER, async move { while let Some(Ok(_)) = chunks.next().await {} }));
        }
        Err(Problem::too_large(format!("the body is over the limit of {limit} MiB")))
    }
}

/// A JSON body, in either direction. A request's `Content-Type` is not looked at, so a bare `curl -d` works.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned> Json<T> {
    /// Refuses what is not JSON with a 400, and JSON that is not a `T` with a 422.
    pub fn parse(bytes: &[u8]) -> Result<Self, Problem> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let not_json = |cause: &dyn std::fmt::Display| {
            Problem::new(StatusCode::BAD_REQUEST, format!("the body is not JSON: {cause}"))
        };
        let text = str::from_utf8(bytes).map_err(|error| not_json(&error))?;
        serde_json::from_str::<IgnoredAny>(text).map_err(|error| not_json(&error))?;
        // Serde would also fill a struct from an array, by position.
        if !text.trim_start().starts_with('{') {
            return Err(Problem::invalid("the body must be a JSON object"));
        }
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
            .map(Self)
            .map_err(Problem::invalid)
    }
}

impl<T: DeserializeOwned> FromRequest<Service> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, service: &Service) -> Result<Self, Problem> {
        let Upload(bytes) = <Upload>::from_request(request, service).await?;
        if bytes.len() <= QUICK_BYTES {
            Self::parse(&bytes)
        } else {
            tokio::task::block_in_place(|| Self::parse(&bytes))
        }
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        match serde_json::to_vec(&self.0) {
            Ok(body) => ([(header::CONTENT_TYPE, "application/json")], body).into_response(),
            Err(error) => Problem::internal(error).into_response(),
        }
    }
}

/// The query string. Mark `T` with `deny_unknown_fields`.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<Service> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Service) -> Result<Self, Problem> {
        match axum::extract::Query::try_from_uri(&parts.uri) {
            Ok(query) => Ok(Self(query.0)),
            Err(rejection) => {
                let cause = std::error::Error::source(&rejection).unwrap_or(&rejection);
                Err(Problem::invalid(format!("in the query string, {cause}")))
            }
        }
    }
}

/// The parameters in the path. One that cannot be read names nothing, so it is a 404.
pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<Service> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, service: &Service) -> Result<Self, Problem> {
        match axum::extract::Path::from_request_parts(parts, service).await {
            Ok(path) => Ok(Self(path.0)),
            Err(rejection) => Err(Problem::not_found(rejection.body_text())),
        }
    }
}

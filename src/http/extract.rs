//! Extractors that refuse with a [`Problem`] which names the field.

use std::time::Duration;

use axum::body::{Bytes, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use tokio::time::timeout;

use super::{Problem, bulk};
use crate::service::{Retry, Service};

/// Larger bodies are parsed off the async threads.
const QUICK_BYTES: usize = 64 << 10;
const LONGEST_KEY: usize = 255;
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
        read_body(request, limit, limit).await.map(Self)
    }
}

/// The body, within `limit` MiB, or within `with_scores` if scores begin before that.
async fn read_body(request: Request, limit: usize, with_scores: usize) -> Result<Bytes, Problem> {
    const SCORES: &[u8] = b"\"scores\"";
    let fits = |bytes: usize, limit: usize| bytes <= limit.saturating_mul(1 << 20);
    let awaits_consent = request.headers().contains_key(header::EXPECT);
    let declared = request.body().size_hint().lower().try_into().unwrap_or(usize::MAX);
    let mut chunks = request.into_body().into_data_stream();
    let mut body = Vec::new();
    let mut has_scores = false;
    while fits(declared.max(body.len()), with_scores) {
        if !has_scores && !fits(body.len(), limit) {
            has_scores = body.windows(SCORES.len()).any(|text| text == SCORES);
            if !has_scores {
                break;
            }
        }
        match timeout(PAUSE, chunks.next()).await {
            Ok(Some(Ok(chunk))) => body.extend_from_slice(&chunk),
            Ok(None) => return Ok(body.into()),
            Ok(Some(Err(_))) | Err(_) => return Err(Problem::new(StatusCode::BAD_REQUEST, "the body broke off")),
        }
    }
    if !awaits_consent {
        // Many clients read the reply only after they have sent everything, and would see a reset instead.
        tokio::spawn(timeout(LINGER, async move { while let Some(Ok(_)) = chunks.next().await {} }));
    }
    Err(Problem::too_large(format!("the body is over the limit of {limit} MiB")))
}

/// A JSON body, in either direction. A request's `Content-Type` is not looked at, so a bare `curl -d` works.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned> Json<T> {
    /// Refuses what is not JSON with a 400, and JSON that is not a `T` with a 422.
    pub fn parse(bytes: &[u8]) -> Result<Self, Problem> {
        let not_json = |cause: &dyn std::fmt::Display| {
            Problem::new(StatusCode::BAD_REQUEST, format!("the body is not JSON: {cause}"))
        };
        let text = str::from_utf8(without_bom(bytes)).map_err(|error| not_json(&error))?;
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
        by_size(&bytes, Self::parse)
    }
}

/// A large body is checked first, and read off the async threads.
fn by_size<T>(json: &[u8], read: impl FnOnce(&[u8]) -> Result<T, Problem>) -> Result<T, Problem> {
    if json.len() <= QUICK_BYTES {
        return read(json);
    }
    tokio::task::block_in_place(|| bulk::check(without_bom(json)).and_then(|()| read(json)))
}

fn without_bom(json: &[u8]) -> &[u8] {
    json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json)
}

/// The JSON body of a request that creates a session, with its `Idempotency-Key` if it has one.
pub struct Retriable<T>(pub T, pub Option<Retry>);

impl<T: DeserializeOwned> FromRequest<Service> for Retriable<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, service: &Service) -> Result<Self, Problem> {
        let headers = request.headers().clone();
        let Upload(bytes) = <Upload>::from_request(request, service).await?;
        by_size(&bytes, |bytes| Ok(Self(Json::parse(bytes)?.0, retry_of(&headers, bytes)?)))
    }
}

/// As [`Retriable`], for a body whose `hints.scores` may take it to four times the size limit.
pub struct WithScores<T>(pub T, pub Option<Retry>);

impl<T: DeserializeOwned> FromRequest<Service> for WithScores<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, service: &Service) -> Result<Self, Problem> {
        let (headers, limit) = (request.headers().clone(), service.limits().max_body_mib);
        let bytes = read_body(request, limit, limit.saturating_mul(4)).await?;
        let is_over = |size: usize| size > limit.saturating_mul(1 << 20);
        if is_over(bytes.len())
            && is_over(bytes.len() - tokio::task::block_in_place(|| bulk::scores_length(without_bom(&bytes))))
        {
            return Err(Problem::too_large(format!("the body is over the limit of {limit} MiB")));
        }
        by_size(&bytes, |bytes| Ok(Self(Json::parse(bytes)?.0, retry_of(&headers, bytes)?)))
    }
}

pub fn retry_of(headers: &HeaderMap, body: &[u8]) -> Result<Option<Retry>, Problem> {
    let Some(key) = headers.get("idempotency-key") else { return Ok(None) };
    let key = key.to_str().ok().filter(|key| (1..=LONGEST_KEY).contains(&key.len()));
    let key =
        key.ok_or_else(|| Problem::invalid(format!("Idempotency-Key: must be 1 to {LONGEST_KEY} ASCII characters")))?;
    // A client that builds its request again may order or space the fields in another way.
    let tidy = (body.len() <= QUICK_BYTES).then(|| serde_json::from_slice::<serde_json::Value>(body).ok()).flatten();
    Ok(Some(match tidy {
        Some(mut value) => {
            value.sort_all_objects();
            Retry::new(key, value.to_string().as_bytes())
        }
        None => Retry::new(key, body),
    }))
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

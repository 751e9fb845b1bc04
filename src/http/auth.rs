//! Bearer tokens, and an extractor for each role that a handler can ask for.

use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::middleware::Next;
use axum::response::Response;

use super::Problem;
use crate::service::{Caller, Error, Role, Service};

/// Guards every route but the open ones, whatever its handler extracts.
pub async fn authenticate(
    State(service): State<Service>,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let caller = service.admit(bearer(request.headers())?).await?;
    tracing::Span::current().record("caller", &caller.name);
    // The service checks again. Here, another team's session is refused before a body is read for it.
    if let Some(id) =
        request.uri().path().strip_prefix("/sessions/").and_then(|rest| rest.split('/').next()?.parse().ok())
    {
        service.check_access(&caller, id).await?;
    }
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

pub fn bearer(headers: &HeaderMap) -> Result<&str, Error> {
    let credentials = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    match credentials {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim()),
        _ => Err(Error::Unauthenticated("send a token in the header `Authorization: Bearer TOKEN`")),
    }
}

macro_rules! role_extractors {
    ($($role:ident),*) => {$(
        #[doc = concat!("A caller with at least the role [`Role::", stringify!($role), "`].")]
        pub struct $role(pub Caller);

        impl FromRequestParts<Service> for $role {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, _: &Service) -> Result<Self, Problem> {
                let caller: Caller = parts.extensions.remove().ok_or_else(|| Problem::internal("no caller is known"))?;
                caller.require(Role::$role)?;
                Ok(Self(caller))
            }
        }
    )*};
}

role_extractors!(Viewer, Station, Operator, Admin);

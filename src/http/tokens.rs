//! Making, listing and revoking tokens.

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use uuid::Uuid;

use super::auth::bearer;
use super::{Admin, Json, Path, Problem, Viewer};
use crate::service::{Caller, IssuedToken, NewToken, Service};

pub fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new()
        .routes(routes!(create_token, list_tokens))
        .routes(routes!(revoke_token))
        .routes(routes!(get_own_token))
        .routes(routes!(sign_out))
}

/// Takes a sign-in code in place of a token.
pub fn open_routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new().routes(routes!(sign_in))
}

#[derive(Serialize, ToSchema)]
struct TokenList {
    tokens: Vec<Caller>,
}

/// Make a token
///
/// For the admin only.
#[utoipa::path(post, path = "/tokens", tag = "tokens", request_body = NewToken,
    responses((status = 201, description = "The token, with its secret", body = IssuedToken)))]
async fn create_token(
    State(service): State<Service>,
    _: Admin,
    Json(new): Json<NewToken>,
) -> Result<impl IntoResponse, Problem> {
    Ok(issued(service.issue_token(new).await?))
}

/// List the tokens
///
/// For the admin only. Newest first, without their secrets.
#[utoipa::path(get, path = "/tokens", tag = "tokens",
    responses((status = 200, description = "Every token but the admin's", body = TokenList)))]
async fn list_tokens(State(service): State<Service>, _: Admin) -> Result<Json<TokenList>, Problem> {
    Ok(Json(TokenList { tokens: service.tokens().await? }))
}

/// Revoke a token
///
/// For the admin only. It holds at once, on every replica.
#[utoipa::path(delete, path = "/tokens/{id}", tag = "tokens", params(("id" = Uuid, Path)),
    responses((status = 204, description = "The token is gone")))]
async fn revoke_token(State(service): State<Service>, _: Admin, Path(id): Path<Uuid>) -> Result<StatusCode, Problem> {
    service.revoke_token(id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Tell a token what it may do
#[utoipa::path(get, path = "/me", tag = "tokens",
    responses((status = 200, description = "The token that made this request", body = Caller)))]
async fn get_own_token(Viewer(caller): Viewer) -> Json<Caller> {
    Json(caller)
}

/// Trade a sign-in link for a token
///
/// Send the code from the link that the server prints on a terminal as the bearer token. It works once, within an
/// hour, and gives an operator's token for the team `default` that lasts 30 days.
#[utoipa::path(post, path = "/sign-in", tag = "tokens", responses(
    (status = 201, description = "The token, with its secret", body = IssuedToken),
    (status = 401, description = "The code is unknown, used or expired", body = Problem, content_type = "application/problem+json")))]
async fn sign_in(State(service): State<Service>, headers: HeaderMap) -> Result<impl IntoResponse, Problem> {
    Ok(issued(service.sign_in(bearer(&headers)?).await?))
}

/// Sign out
///
/// Revokes the token if it came from a sign-in link. Any other stays valid.
#[utoipa::path(post, path = "/sign-out", tag = "tokens", responses((status = 204, description = "Done")))]
async fn sign_out(State(service): State<Service>, Viewer(caller): Viewer) -> Result<StatusCode, Problem> {
    service.sign_out(&caller).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn issued(token: IssuedToken) -> impl IntoResponse {
    (StatusCode::CREATED, [(header::CACHE_CONTROL, "no-store")], Json(token))
}

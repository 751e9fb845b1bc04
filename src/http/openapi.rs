//! The OpenAPI document, generated from the handlers, and the page that shows it.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use utoipa::OpenApi as _;
use utoipa::openapi::path::Operation;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, OpenApi, Ref, ResponseBuilder};
use utoipa_swagger_ui::Config;

use super::{Problem, problem};
use crate::service::Service;

#[derive(utoipa::OpenApi)]
#[openapi(
    info(title = "hyperprobe"),
    // Relative, so that it holds behind a proxy under a sub-path.
    servers((url = ".")),
    security(("token" = [])),
    components(schemas(Problem)),
    tags(
        (name = "sessions", description = "Start a study, answer its queries, and read the result"),
        (name = "history", description = "What was asked, answered and changed"),
        (name = "reasoning", description = "Questions about the evidence, and forecasts"),
        (name = "files", description = "Reagent lists in, worklists out, and reader exports back"),
        (name = "tokens", description = "Who may do what"),
        (name = "operations", description = "Health and metrics"),
    ),
)]
struct Frame;

/// Which requests can meet a refusal.
#[derive(Clone, Copy)]
enum Applies {
    Always,
    WithBody,
    WithTarget,
}

const REFUSALS: [(u16, &str, &str, Applies); 9] = [
    (400, "NotJson", "The body is not JSON, or broke off", Applies::WithBody),
    (401, "Unauthenticated", "The token is missing, unknown, expired or revoked", Applies::Always),
    (403, "Forbidden", "The token's role or scope does not allow this", Applies::Always),
    (404, "NotFound", "It does not exist, or belongs to another team", Applies::WithTarget),
    (409, "Conflict", "The request conflicts with what is stored", Applies::WithTarget),
    (413, "TooLarge", "The request is over a size limit", Applies::WithBody),
    (422, "Invalid", "A field is unknown or invalid", Applies::Always),
    (429, "OverLimit", "The team is over a limit; if waiting clears it, see `Retry-After`", Applies::Always),
    (503, "Unavailable", "The database is full or out of reach; see `Retry-After`", Applies::Always),
];

pub fn routes(guarded: OpenApi, open: OpenApi) -> Router<Service> {
    let yaml = document(guarded, open).to_yaml().expect("the document holds only what YAML can express");
    let yaml = axum::body::Bytes::from(yaml);
    Router::new()
        .route("/openapi.yaml", get(async move || ([(header::CONTENT_TYPE, "application/yaml")], yaml)))
        .route("/docs", get(async || Redirect::to("docs/")))
        .route("/docs/", get(async || page_file("")))
        .route("/docs/{*file}", get(async |Path(file): Path<String>| page_file(&file)))
}

fn document(mut guarded: OpenApi, open: OpenApi) -> OpenApi {
    for (path, item) in &mut guarded.paths.paths {
        let operations = [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete];
        operations.into_iter().flatten().for_each(|operation| add_refusals(path, operation));
    }
    let mut document = Frame::openapi().merge_from(guarded).merge_from(open);
    let components = document.components.get_or_insert_default();
    components.add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    for (_, name, description, _) in REFUSALS {
        let content = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new().description(description).content(problem::MEDIA_TYPE, content);
        components.responses.insert(name.into(), response.into());
    }
    document
}

fn add_refusals(path: &str, operation: &mut Operation) {
    let has_body = operation.request_body.is_some();
    for (status, name, _, applies) in REFUSALS {
        let possible = match applies {
            Applies::Always => true,
            Applies::WithBody => has_body,
            Applies::WithTarget => has_body || path.contains('{'),
        };
        if possible {
            let responses = &mut operation.responses.responses;
            responses.entry(status.to_string()).or_insert_with(|| Ref::from_response_name(name).into());
        }
    }
}

fn page_file(name: &str) -> Response {
    static CONFIG: LazyLock<Arc<Config<'static>>> =
        LazyLock::new(|| Arc::new(Config::from("../openapi.yaml").use_base_layout().validator_url("none")));
    match utoipa_swagger_ui::serve(name, CONFIG.clone()) {
        Ok(Some(file)) => {
            let encoding = file.gzpipped.then_some([(header::CONTENT_ENCODING, "gzip")]);
            ([(header::CONTENT_TYPE, file.content_type)], encoding, file.bytes).into_response()
        }
        Ok(None) => Problem::not_found("the API page has no such file").into_response(),
        Err(error) => Problem::internal(error).into_response(),
    }
}

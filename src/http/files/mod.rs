//! Reagent lists, worklists, results and whole sessions as files.

mod archive;
mod imports;
mod results;
mod worklists;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use utoipa::openapi::schema::{KnownFormat, ObjectBuilder, SchemaFormat, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Problem;
use crate::formats::{self, File};
use crate::service::Service;

pub fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new()
        .routes(routes!(imports::import_items))
        .routes(routes!(imports::import_observations))
        .routes(routes!(imports::import_plate))
        .routes(routes!(worklists::get_worklist))
        .routes(routes!(results::upload_results))
        .routes(routes!(archive::export_session))
        .routes(routes!(archive::import_session))
}

/// A file to save as `stem`, which must be plain ASCII. A page or picture that is opened instead can run nothing.
pub(super) fn download(file: File, stem: &str) -> Response {
    let headers = [
        (header::CONTENT_TYPE, file.media_type.to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{stem}.{}\"", file.extension)),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; sandbox".to_owned()),
    ];
    (headers, file.bytes).into_response()
}

/// Stands for a file's bytes in the OpenAPI document.
enum Binary {}

impl PartialSchema for Binary {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::String)
            .format(Some(SchemaFormat::KnownFormat(KnownFormat::Binary)))
            .into()
    }
}

impl ToSchema for Binary {}

impl From<formats::Error> for Problem {
    fn from(error: formats::Error) -> Self {
        match error {
            formats::Error::Invalid(detail) => Self::invalid(detail),
            formats::Error::Mismatch(detail) => Self::conflict(detail),
            formats::Error::TooLarge(detail) => Self::too_large(detail),
        }
    }
}

//! Reagent lists, worklists, results and whole sessions as files.

mod archive;
mod items;
mod observations;
mod plates;
mod results;
mod scores;
mod worklists;

use utoipa::openapi::schema::{KnownFormat, ObjectBuilder, SchemaFormat, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Problem;
use super::download::download;
use crate::formats;
use crate::service::Service;

pub fn routes() -> OpenApiRouter<Service> {
    OpenApiRouter::new()
        .routes(routes!(items::import_items))
        .routes(routes!(observations::import_observations))
        .routes(routes!(observations::import_observations_with_items))
        .routes(routes!(plates::import_plate))
        .routes(routes!(scores::import_scores))
        .routes(routes!(worklists::get_worklist))
        .routes(routes!(results::upload_results))
        .routes(routes!(results::undo::undo_upload))
        .routes(routes!(archive::export_session))
        .routes(routes!(archive::import_session))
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

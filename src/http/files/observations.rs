//! Reads a table of earlier experiments and returns what it holds. Nothing is stored.

use axum::extract::State;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;

use super::Binary;
use crate::api::{ImportedObservations, TableWithItems};
use crate::formats::observations;
use crate::http::{Json, Problem, Query, Upload, Viewer};
use crate::service::Service;
use crate::session::Items;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ObservationOptions {
    /// The session whose names the table is read against. Without names, they are told from other text by their looks.
    session: Option<Uuid>,
    /// The workbook's sheet, if several could hold the table.
    sheet: Option<String>,
    /// What stands between the names in one cell, if it is none of `; | + & , /`.
    separator: Option<String>,
    /// Headings to leave out, between commas.
    ignore: Option<String>,
}

impl ObservationOptions {
    fn read(&self, file: &[u8], items: Option<&Items>) -> Result<Json<ImportedObservations>, Problem> {
        let [sheet, separator, ignore] = [&self.sheet, &self.separator, &self.ignore].map(Option::as_deref);
        let options = observations::Options { names: items.map(Items::names), sheet, separator, ignore };
        let table = observations::read(file, options)?;
        Ok(Json(ImportedObservations { observations: table.experiments, notes: table.notes }))
    }
}

/// Read a table of earlier experiments
///
/// A row or a column each, with an `answer` and either a 0/1 mark for every item or cells of names. Nothing is stored.
#[utoipa::path(post, path = "/imports/observations", tag = "files", params(ObservationOptions),
    request_body(content = inline(Binary), content_type = "application/octet-stream"),
    responses((status = 200, description = "The table's experiments", body = ImportedObservations)))]
pub async fn import_observations(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Query(options): Query<ObservationOptions>,
    Upload(file): Upload,
) -> Result<Json<ImportedObservations>, Problem> {
    let items = match options.session {
        Some(id) => Some(service.read(&caller, id).await?.items().clone()),
        None => None,
    };
    service.compute(&caller, move |_| options.read(&file, items.as_deref())).await?
}

/// Read earlier experiments for a new session
///
/// As `/imports/observations`, against the `items` of a session that does not exist yet.
#[utoipa::path(post, path = "/imports/observations/with-items", tag = "files", params(ObservationOptions),
    request_body = TableWithItems,
    responses((status = 200, description = "The table's experiments", body = ImportedObservations)))]
pub async fn import_observations_with_items(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Query(options): Query<ObservationOptions>,
    Json(TableWithItems { items, file }): Json<TableWithItems>,
) -> Result<Json<ImportedObservations>, Problem> {
    if options.session.is_some() {
        return Err(Problem::invalid("session: the names come from `items` here"));
    }
    let read = move |_: &_| {
        let file =
            BASE64_STANDARD.decode(file).map_err(|cause| Problem::invalid(format!("file: no base64: {cause}")))?;
        options.read(&file, Some(&Items::new(&items)?))
    };
    service.compute(&caller, read).await?
}

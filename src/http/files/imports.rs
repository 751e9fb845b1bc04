//! Reads a file and returns what it holds. Nothing is stored.

use std::collections::BTreeMap;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::openapi::schema::{ObjectBuilder, OneOfBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{IntoParams, PartialSchema, ToSchema};

use super::Binary;
use crate::formats::readings::{self, DecimalMark, Grid, Value};
use crate::formats::{observations, reagents};
use crate::http::{Json, Problem, Query, Upload, Viewer};
use crate::service::Service;
use crate::session::{Experiment, Reagent, Well};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ItemOptions {
    /// The workbook's sheet, if several could hold the list.
    sheet: Option<String>,
    /// The heading of the column of names, if it is not one of the usual ones.
    column: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ImportedItems {
    /// As the `items` of a new session.
    items: Vec<ImportedItem>,
    /// What was left out or assumed.
    notes: Vec<String>,
}

/// Unlike a [`Reagent`], it shows a missing well as null.
#[derive(Serialize, ToSchema)]
struct ImportedItem {
    name: String,
    #[schema(required)]
    well: Option<Well>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    plate: Option<String>,
}

/// Read a reagent list
///
/// CSV, TSV, xlsx or one name a line, with or without source wells. Nothing is stored.
#[utoipa::path(post, path = "/imports/items", tag = "files", params(ItemOptions),
    request_body(content = inline(Binary), content_type = "application/octet-stream"),
    responses((status = 200, description = "The list's items", body = ImportedItems)))]
pub async fn import_items(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Query(ItemOptions { sheet, column }): Query<ItemOptions>,
    Upload(file): Upload,
) -> Result<Json<ImportedItems>, Problem> {
    let read =
        move |_: &_| reagents::read(&file, reagents::Options { sheet: sheet.as_deref(), column: column.as_deref() });
    let list = service.compute(&caller, read).await??;
    let items = list.reagents.into_iter().map(|Reagent { name, well, plate }| ImportedItem { name, well, plate });
    Ok(Json(ImportedItems { items: items.collect(), notes: list.notes }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ObservationOptions {
    /// The workbook's sheet, if several could hold the table.
    sheet: Option<String>,
    /// What stands between the names in one cell. By default the first that occurs of `";"`, `"|"`, `" + "`, `" & "`,
    /// `", "`, `"+"` and `","`.
    separator: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ImportedObservations {
    /// As the `observations` of a session.
    observations: Vec<Experiment>,
    /// What was left out or assumed.
    notes: Vec<String>,
}

/// Read a table of earlier experiments
///
/// A row each, with a column `answer` and either a 0/1 column for every item or cells of names. Nothing is stored.
#[utoipa::path(post, path = "/imports/observations", tag = "files", params(ObservationOptions),
    request_body(content = inline(Binary), content_type = "application/octet-stream"),
    responses((status = 200, description = "The table's experiments", body = ImportedObservations)))]
pub async fn import_observations(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Query(ObservationOptions { sheet, separator }): Query<ObservationOptions>,
    Upload(file): Upload,
) -> Result<Json<ImportedObservations>, Problem> {
    let read = move |_: &_| {
        observations::read(&file, observations::Options { sheet: sheet.as_deref(), separator: separator.as_deref() })
    };
    let table = service.compute(&caller, read).await??;
    Ok(Json(ImportedObservations { observations: table.experiments, notes: table.notes }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct PlateOptions {
    /// The decimal mark, where the file leaves it open.
    #[param(inline)]
    decimal: Option<DecimalMark>,
}

#[derive(Serialize, ToSchema)]
pub struct ImportedPlate {
    grids: Vec<ImportedGrid>,
}

#[derive(Serialize, ToSchema)]
struct ImportedGrid {
    /// Unique in the file.
    label: String,
    #[schema(value_type = BTreeMap<String, WellValue>)]
    wells: BTreeMap<Well, WellValue>,
    /// The text in the wells that hold neither a number nor a known word. They would be recorded as "failed".
    #[schema(value_type = BTreeMap<String, String>)]
    unreadable: BTreeMap<Well, String>,
}

impl From<Grid> for ImportedGrid {
    fn from(Grid { label, readings }: Grid) -> Self {
        let wells = readings.iter().filter_map(|reading| Some((reading.well?, WellValue(reading.value)))).collect();
        let unknown = readings.into_iter().filter(|reading| reading.value == Value::Unknown);
        Self { label, wells, unreadable: unknown.filter_map(|reading| Some((reading.well?, reading.raw))).collect() }
    }
}

struct WellValue(Value);

impl Serialize for WellValue {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Number(number) => serializer.serialize_f64(number),
            Value::Over => serializer.serialize_str("over"),
            Value::Said(yes) => serializer.serialize_bool(yes),
            Value::Blank | Value::Unknown => serializer.serialize_none(),
        }
    }
}

impl PartialSchema for WellValue {
    fn schema() -> RefOr<Schema> {
        OneOfBuilder::new()
            .item(f64::schema())
            .item(ObjectBuilder::new().schema_type(Type::String).enum_values(Some(["over"])))
            .item(bool::schema())
            .item(ObjectBuilder::new().schema_type(Type::Null))
            .description(Some("A number, an overflow, a yes or no in words, or null for a blank or unreadable well."))
            .into()
    }
}

impl ToSchema for WellValue {}

/// Read a plate reader's export
///
/// Every plate-shaped grid or list of wells in it, for a preview. Nothing is stored.
#[utoipa::path(post, path = "/imports/plate", tag = "files", params(PlateOptions),
    request_body(content = inline(Binary), content_type = "application/octet-stream"),
    responses((status = 200, description = "The file's grids, in order", body = ImportedPlate)))]
pub async fn import_plate(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Query(options): Query<PlateOptions>,
    Upload(file): Upload,
) -> Result<Json<ImportedPlate>, Problem> {
    let read = move |_: &_| {
        readings::read(&file, options.decimal).map(|export| export.grids.into_iter().map(Into::into).collect())
    };
    Ok(Json(ImportedPlate { grids: service.compute(&caller, read).await?? }))
}

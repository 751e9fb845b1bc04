//! Reads a reader's export and returns what it holds. Nothing is stored.

use std::collections::BTreeMap;

use axum::extract::State;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use utoipa::openapi::schema::{ObjectBuilder, OneOfBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{IntoParams, PartialSchema, ToSchema};

use super::Binary;
use crate::formats::readings::{self, DecimalMark, Export, Grid, Value};
use crate::formats::results::mean;
use crate::http::{Json, Problem, Query, Upload, Viewer};
use crate::service::Service;
use crate::session::Well;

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
    /// What was left out.
    notes: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct ImportedGrid {
    /// Unique in the file.
    label: String,
    /// Whether the values are the cycles of a qPCR, where a yes is below the threshold.
    cycles: bool,
    /// Replicates show as their mean.
    #[schema(value_type = BTreeMap<String, WellValue>)]
    wells: BTreeMap<Well, WellValue>,
    /// The text in the wells that hold neither a number nor a known word. They would be recorded as "failed".
    #[schema(value_type = BTreeMap<String, String>)]
    unreadable: BTreeMap<Well, String>,
}

impl From<Grid> for ImportedGrid {
    fn from(Grid { label, cycles, readings }: Grid) -> Self {
        let (mut wells, mut unreadable) = (BTreeMap::new(), BTreeMap::new());
        for (well, replicates) in readings.into_iter().filter_map(|read| Some((read.well?, read))).into_group_map() {
            let values = || replicates.iter().map(|reading| reading.value);
            let value = mean(values()).map(Value::Number).or(values().find(|value| value.is_result()));
            wells.insert(well, WellValue(value.unwrap_or(Value::Blank)));
            let unknown = replicates.into_iter().find(|reading| value.is_none() && reading.value == Value::Unknown);
            unreadable.extend(unknown.map(|reading| (well, reading.raw)));
        }
        Self { label, cycles, wells, unreadable }
    }
}

struct WellValue(Value);

impl Serialize for WellValue {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Number(number) => serializer.serialize_f64(number),
            Value::Over => serializer.serialize_str("over"),
            Value::Silent => serializer.serialize_str("none"),
            Value::Said(yes) => serializer.serialize_bool(yes),
            Value::Blank | Value::Unknown => serializer.serialize_none(),
        }
    }
}

impl PartialSchema for WellValue {
    fn schema() -> RefOr<Schema> {
        OneOfBuilder::new()
            .item(f64::schema())
            .item(ObjectBuilder::new().schema_type(Type::String).enum_values(Some(["over", "none"])))
            .item(bool::schema())
            .item(ObjectBuilder::new().schema_type(Type::Null))
            .description(Some(
                "A number, an overflow, no amplification, a yes or no, or null for a blank or unreadable well.",
            ))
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
        let Export { grids, notes, .. } = readings::read(&file, options.decimal)?;
        Ok(Json(ImportedPlate { grids: grids.into_iter().map(Into::into).collect(), notes }))
    };
    service.compute(&caller, read).await?
}

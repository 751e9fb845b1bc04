//! Reads a reagent list and returns what it holds. Nothing is stored.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Binary;
use crate::formats::reagents;
use crate::http::{Json, Problem, Query, Upload, Viewer};
use crate::service::Service;
use crate::session::{Reagent, Trait, Well};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ItemOptions {
    /// The workbook's sheet, if several could hold the list.
    sheet: Option<String>,
    /// How to read a text file, where its content leaves that open. With `lines`, each line is one name.
    #[param(inline)]
    format: Option<reagents::Format>,
    /// The line of the headings, or `none`.
    header: Option<String>,
    /// The column of names, by its heading or its number from 1.
    column: Option<String>,
    /// The column of source wells, by its heading or number, or `none`.
    wells: Option<String>,
    /// The column that says which side each item is on.
    side: Option<String>,
    /// Whether to read the other columns as traits.
    traits: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct ImportedItems {
    /// As the `items` of a new session.
    items: Vec<ImportedItem>,
    /// The heading or first cell of each of a table's columns, to choose from.
    columns: Vec<String>,
    /// If asked for, as `hints.traits`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, BTreeMap<String, Trait>>>, nullable = false)]
    traits: Option<reagents::Traits>,
    /// If asked for, as `sides`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    sides: Option<Vec<Vec<String>>>,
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
/// CSV, TSV, xlsx, FASTA or one name a line, with or without source wells. Nothing is stored. Where the file can be
/// read in two ways, the 422 begins with the parameter that chooses.
#[utoipa::path(post, path = "/imports/items", tag = "files", params(ItemOptions),
    request_body(content = inline(Binary), content_type = "application/octet-stream"),
    responses((status = 200, description = "The list's items", body = ImportedItems)))]
pub async fn import_items(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Query(ItemOptions { sheet, format, header, column, wells, side, traits }): Query<ItemOptions>,
    Upload(file): Upload,
) -> Result<Json<ImportedItems>, Problem> {
    let (has_side, traits) = (side.is_some(), traits == Some(true));
    let read = move |_: &_| {
        let [sheet, header, column, wells, side] = [&sheet, &header, &column, &wells, &side].map(Option::as_deref);
        reagents::read(&file, reagents::Options { format, sheet, header, column, wells, side, traits })
    };
    let list = service.compute(&caller, read).await??;
    let items = list.reagents.into_iter().map(|Reagent { name, well, plate }| ImportedItem { name, well, plate });
    Ok(Json(ImportedItems {
        items: items.collect(),
        columns: list.columns,
        traits: traits.then_some(list.traits),
        sides: has_side.then_some(list.sides),
        notes: list.notes,
    }))
}

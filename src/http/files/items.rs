//! Reads a reagent list and returns what it holds. Nothing is stored.

use axum::extract::State;
use serde::Deserialize;
use utoipa::IntoParams;

use super::Binary;
use crate::api::ImportedItems;
use crate::formats::reagents;
use crate::http::{Json, Problem, Query, Upload, Viewer};
use crate::service::Service;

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
    Ok(Json(ImportedItems {
        items: list.reagents.into_iter().map(Into::into).collect(),
        columns: list.columns,
        traits: traits.then_some(list.traits),
        sides: has_side.then_some(list.sides),
        notes: list.notes,
    }))
}

//! Reads a file of predictions and returns what it holds. Nothing is stored.

use axum::extract::State;
use serde::Deserialize;
use utoipa::IntoParams;

use super::Binary;
use crate::api::ImportedScores;
use crate::formats::readings::DecimalMark;
use crate::formats::scores;
use crate::http::{Json, Problem, Query, Upload, Viewer};
use crate::service::Service;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ScoreOptions {
    /// The workbook's sheet, if it has several.
    sheet: Option<String>,
    /// A table's column of scores, by its heading or its number from 1.
    column: Option<String>,
    /// Its columns of names, separated by commas. By default all that hold text.
    names: Option<String>,
    /// The decimal mark, where `1,234` could be either of two numbers.
    #[param(inline)]
    decimal: Option<DecimalMark>,
}

/// Read predictions
///
/// A table with the names of a set and its score in each row, or a square matrix of pairs, as CSV, TSV or xlsx.
/// Nothing is stored. Where the file can be read in two ways, the 422 begins with the parameter that chooses.
#[utoipa::path(post, path = "/imports/scores", tag = "files", params(ScoreOptions),
    request_body(content = inline(Binary), content_type = "application/octet-stream"),
    responses((status = 200, description = "The scores", body = ImportedScores)))]
pub async fn import_scores(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Query(ScoreOptions { sheet, column, names, decimal }): Query<ScoreOptions>,
    Upload(file): Upload,
) -> Result<Json<ImportedScores>, Problem> {
    let read = move |_: &_| {
        let [sheet, column, names] = [&sheet, &column, &names].map(Option::as_deref);
        scores::read(&file, scores::Options { sheet, column, names, decimal })
    };
    let scores::Scores { scores, notes } = service.compute(&caller, read).await??;
    Ok(Json(ImportedScores { scores, notes }))
}

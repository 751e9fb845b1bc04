//! A round as a file for a robot or the bench.

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;

use super::{Binary, download};
use crate::formats::worklist::{Format, Labware, Order, Worklist};
use crate::http::{Path, Problem, Query, Viewer};
use crate::service::Service;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct WorklistOptions {
    /// By default `csv`.
    #[param(inline)]
    format: Option<Format>,
    /// How the bench sheet is listed. By default by reagent on a plate, and otherwise by query.
    #[param(inline)]
    by: Option<Order>,
    /// The type of the source plates, as the robot's software names it.
    source_type: Option<String>,
    /// The type of the destination plate, as the robot's software names it.
    destination_type: Option<String>,
}

/// Download a round's worklist
///
/// It has the round's queries, but for withdrawn ones, and its control wells. Source wells and volumes are those of
/// the session's settings as they are now.
#[utoipa::path(get, path = "/sessions/{id}/rounds/{round}/worklist", tag = "files",
    params(("id" = Uuid, Path), ("round" = u32, Path), WorklistOptions),
    responses((status = 200, description = "The worklist, named after the destination plate", content(
        (inline(Binary) = "text/csv"),
        (inline(Binary) = "text/html"),
        (inline(Binary) = "text/plain"),
        (inline(Binary) = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    ))))]
pub async fn get_worklist(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path((id, round)): Path<(Uuid, u32)>,
    Query(options): Query<WorklistOptions>,
) -> Result<Response, Problem> {
    let session = service.read(&caller, id).await?;
    let write = move |_: &_| {
        let worklist = Worklist::new(id, &session, session.round(round)?);
        let labware =
            Labware { source: options.source_type.as_deref(), destination: options.destination_type.as_deref() };
        let format = options.format.unwrap_or_default();
        Ok(download(worklist.write(format, labware, options.by)?, &worklist.file_stem(format)))
    };
    service.compute(&caller, write).await?
}

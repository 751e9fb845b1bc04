//! A whole session as one JSON file. Everything else is derived from the log, so the log is all that it needs.

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::formats::File;
use crate::http::download::{download, stem};
use crate::http::sessions::{Reply, View};
use crate::http::{Json, Operator, Path, Problem, Query, Upload, Viewer, bulk, retry_of};
use crate::service::{Record, Service};
use crate::session;

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SessionArchive {
    /// The version of this file's format. Every later release reads it.
    hyperprobe_session: u32,
    /// The session's id on the server that it came from.
    id: Uuid,
    /// Every entry with its time and author, in the form that the server stores.
    #[schema(value_type = Vec<Object>)]
    log: Vec<Record<Box<RawValue>>>,
}

/// Export a whole session
#[utoipa::path(get, path = "/sessions/{id}/export", tag = "files", params(("id" = Uuid, Path)),
    responses((status = 200, description = "A file for POST /sessions/import", body = SessionArchive)))]
pub async fn export_session(
    State(service): State<Service>,
    Viewer(caller): Viewer,
    Path(id): Path<Uuid>,
) -> Result<Response, Problem> {
    let name = stem(&service.read(&caller, id).await?, "session");
    let archive = SessionArchive { hyperprobe_session: VERSION, id, log: service.export(&caller, id).await? };
    let bytes = service.compute(&caller, move |_| serde_json::to_vec(&archive)).await?.map_err(Problem::internal)?;
    Ok(download(File { media_type: "application/json", extension: "json", bytes }, &name))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ImportOptions {
    /// The team to own the session. Only the admin may name one.
    team: Option<String>,
}

/// Import a whole session
///
/// It gets a new id, and carries on where it was. A conclusion must follow from the answers, and the log gains an
/// entry that says who imported it. The body may be eight times the usual limit.
#[utoipa::path(post, path = "/sessions/import", tag = "files", params(ImportOptions), request_body = SessionArchive,
    responses((status = 201, description = "The new session's state", body = session::State)))]
pub async fn import_session(
    State(service): State<Service>,
    Operator(caller): Operator,
    Query(options): Query<ImportOptions>,
    headers: HeaderMap,
    Upload(file): Upload<8>,
) -> Result<Response, Problem> {
    let read = move |_: &_| Ok::<_, Problem>((retry_of(&headers, &file)?, parse(&file)?));
    let (retry, archive) = service.compute(&caller, read).await??;
    let session = service.import(&caller, options.team, retry, archive.id, archive.log).await?;
    Ok(Reply::created(&session, View::default()))
}

/// The version comes first, so that a newer file is not refused for some entry that this release does not know.
fn parse(file: &[u8]) -> Result<SessionArchive, Problem> {
    #[derive(Deserialize)]
    struct Version {
        hyperprobe_session: u32,
    }
    match Json::<Version>::parse(file)?.0.hyperprobe_session {
        1..=VERSION => check_bulk(Json::parse(file)?.0),
        other => {
            Err(Problem::invalid(format!("hyperprobe_session: this release reads formats 1 to {VERSION}, not {other}")))
        }
    }
}

/// An entry's lists may be as long as a request's. Those of observations and hints may be longer, and are packed.
fn check_bulk(archive: SessionArchive) -> Result<SessionArchive, Problem> {
    let is_packed = |entry: &str| {
        let kind = entry.split('"').nth(1);
        matches!(kind, Some("observed" | "hinted"))
    };
    let entries = archive.log.iter().map(|record| record.entry.get());
    entries.filter(|entry| !is_packed(entry)).try_for_each(|entry| bulk::check(entry.as_bytes()))?;
    Ok(archive)
}

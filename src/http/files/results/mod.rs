//! A round's results from a file.

mod options;
mod repeats;
mod report;
pub mod undo;

use axum::extract::State;
use axum::response::{IntoResponse, Response};

use jiff::Timestamp;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::Binary;
use crate::api::{StateAfterUpload, UploadReport};
use crate::formats::readings;
use crate::formats::results::Results;
use crate::formats::results::checks::{self, Check};
use crate::formats::worklist::PlateName;
use crate::http::sessions::Reply;
use crate::http::{Path, Problem, Query, Station, Upload};
use crate::service::{Role, Service, Snapshot};
use crate::session::{self, Command, Reading, Shown};
use options::ResultOptions;

/// Upload a round's results
///
/// The body is a reader export, a list of wells or a filled-in worklist. An unknown word is recorded as "failed", and
/// a blank leaves its query unanswered. A failed check refuses the file, with a 409 if it seems to belong elsewhere,
/// and the problem then has the report as `upload`. If only a control fails, the raw values are logged all the same.
#[utoipa::path(post, path = "/sessions/{id}/rounds/{round}/results", tag = "files",
    params(("id" = Uuid, Path), ("round" = u32, Path), ResultOptions),
    request_body(content = inline(Binary), content_type = "application/octet-stream"),
    responses((status = 200, description = "The new state", body = StateAfterUpload)))]
pub async fn upload_results(
    State(service): State<Service>,
    Station(caller): Station,
    Path((id, round)): Path<(Uuid, u32)>,
    Query(options): Query<ResultOptions>,
    Upload(file): Upload,
) -> Result<Response, Problem> {
    if options.needs_operator() {
        caller.require(Role::Operator)?;
    }
    options.check()?;
    let mut session = service.read(&caller, id).await?;
    let before = session.clone();
    let read = move |_: &_| read(&before, round, &options, &file).map(|read| (read, options));
    let ((mut upload, mut report), options) = service.compute(&caller, read).await??;
    report.add_check(Check::Repeat, repeats::find(&service, &caller, &session, &upload).await?, &options);
    upload.file.overridden = report.overridden().map(|check| check.to_string()).collect();
    upload.file.forced = report.overridden().next().map(|_| options.reason().to_owned());
    if let Some(problem) = report.objection(&options) {
        return Ok(report.refuse(problem));
    }
    if options.dry_run {
        session.decide(Command::Upload(upload.into()), Timestamp::now())?;
    } else {
        let decide =
            move |session: &session::Session| session.decide(Command::Upload(upload.clone().into()), Timestamp::now());
        session = service.command(&caller, id, decide).await?;
        if let Some(doubt) = &report.held_back {
            let remedy = "check the threshold, repeat the plate, or give `override=controls` and a reason";
            let problem = Problem::invalid(format!("the results of round {round} are held back: {doubt}; {remedy}"));
            return Ok(report.refuse(problem));
        }
    }
    Ok(Reply::wrapped(&session, Shown::All, |state| StateAfterUpload { state, upload: report }).into_response())
}

/// A round never changes once it is issued, so the file can be read before the session is locked.
fn read(
    session: &Snapshot,
    round: u32,
    options: &ResultOptions,
    file: &[u8],
) -> Result<(session::Upload, UploadReport), Problem> {
    let issued = session.round(round)?;
    let export = readings::read(file, options.decimal)?;
    let grid = export.grid(options.grid.as_deref())?;
    let name = options.filename.as_deref().unwrap_or_default();
    let label = checks::label(&PlateName::new(session.id, round), &export, &grid, name);
    // The label says best why another plate's file does not fit.
    let results = Results::new(session, issued, &grid, options.reading()).map_err(|error| match &label {
        Some(fault) if !options.overrides(Check::Label) => Problem::conflict(format!("{fault}; {error}")),
        _ => error.into(),
    })?;

    let (found, notes) = (results.checks(), export.notes.iter().cloned().chain(results.notes()).collect());
    let fingerprint = checks::fingerprint(&grid);
    let (grid, recorded) = (grid.label.clone(), !options.dry_run);
    let mut report = UploadReport { round, grid, recorded, held_back: None, checks: Vec::new(), notes, results };
    for (check, fault) in [(Check::Label, label)].into_iter().chain(found) {
        report.add_check(check, fault, options);
    }
    Ok((upload(&report, options, file, fingerprint), report))
}

fn upload(
    report: &UploadReport,
    options: &ResultOptions,
    bytes: &[u8],
    fingerprint: Option<String>,
) -> session::Upload {
    let results = &report.results;
    let readings = results.answers.iter().map(|read| Reading {
        query: read.query_id,
        answer: read.answer,
        raw: (!read.left_out).then(|| read.raw.clone()),
        reading: read.reading,
    });
    let file = session::UploadedFile {
        fingerprint,
        round: report.round,
        sha256: hex::encode(Sha256::digest(bytes)),
        grid: Some(report.grid.clone()),
        threshold: results.threshold.map(|threshold| threshold.to_string()),
        values: results.controls.iter().map(|control| (control.well, control.raw.clone())).collect(),
        held: report.held_back.clone(),
        ..Default::default()
    };
    session::Upload {
        file,
        readings: readings.collect(),
        replace: options.replace.then(|| options.reason().to_owned()),
    }
}

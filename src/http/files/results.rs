//! A round's results from a file.

use axum::extract::State;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::Binary;
use crate::formats::readings::{self, DecimalMark};
use crate::formats::results::{Direction, Results, Threshold};
use crate::formats::worklist::PlateName;
use crate::http::sessions::Reply;
use crate::http::{Path, Problem, Query, Station, Upload};
use crate::service::{Role, Service, Snapshot};
use crate::session::{self, Command, Reading, Shown};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ResultOptions {
    /// The value that parts yes from no. Needed, with `yes`, for any number but 0 and 1.
    threshold: Option<f64>,
    /// The side of the threshold on which a value is a yes. An overflow is above every threshold.
    #[param(inline)]
    yes: Option<Direction>,
    /// Which grid to read, by label or by number from 1, if the file has several.
    grid: Option<String>,
    /// The decimal mark, where the file leaves it open.
    #[param(inline)]
    decimal: Option<DecimalMark>,
    /// Shows what would be recorded, and records nothing.
    #[serde(default)]
    dry_run: bool,
    /// Corrects the answers that differ. For operators; needs `reason`.
    #[serde(default)]
    replace: bool,
    /// Records the results although a control failed or the file names another plate. For operators; needs `reason`.
    #[serde(default)]
    force: bool,
    /// Why, for the log.
    #[param(max_length = 2000)]
    reason: Option<String>,
}

impl ResultOptions {
    fn threshold(&self) -> Result<Option<Threshold>, Problem> {
        match (self.threshold, self.yes) {
            (None, None) => Ok(None),
            (Some(value), Some(yes)) if value.is_finite() => Ok(Some(Threshold { value, yes })),
            (Some(_), None) => Err(Problem::invalid("yes: say whether a yes is above or below the threshold")),
            (_, Some(_)) => Err(Problem::invalid("threshold: give the number that parts yes from no")),
        }
    }

    /// Empty only for a dry run, or when nothing is overridden.
    fn reason(&self) -> Result<&str, Problem> {
        let reason = self.reason.as_deref().unwrap_or_default().trim();
        match (self.replace || self.force, reason.is_empty()) {
            (true, true) if !self.dry_run => {
                Err(Problem::invalid("reason: `replace` and `force` need one, for the log"))
            }
            (false, false) => Err(Problem::invalid("reason: goes with `replace` or `force`")),
            _ => Ok(reason),
        }
    }
}

/// The session's state, and what the file was taken to say.
#[derive(Serialize, ToSchema)]
pub struct StateAfterUpload {
    #[serde(flatten)]
    state: session::State,
    upload: UploadReport,
}

#[derive(Serialize, ToSchema)]
struct UploadReport {
    round: u32,
    /// The label of the grid that was read.
    grid: String,
    /// False for a dry run.
    recorded: bool,
    /// In a dry run, the failed controls for which the results would be held back.
    #[schema(required)]
    held_back: Option<String>,
    #[serde(flatten)]
    results: Results,
}

/// Upload a round's results
///
/// The body is a reader export, a list of wells or a filled-in worklist. An unknown word is recorded as "failed", and
/// a blank leaves its query unanswered. If a control fails, the raw values are logged, no answer counts, and the reply
/// is a 422 with the reason. A file that went to another round, or names another plate, is a 409.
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
) -> Result<Reply, Problem> {
    if options.replace || options.force {
        caller.require(Role::Operator)?;
    }
    let mut session = service.read(&caller, id).await?;
    let before = session.clone();
    let (upload, report) = service.compute(&caller, move |_| prepare(&before, round, &options, &file)).await??;
    if report.recorded {
        let decide =
            move |session: &session::Session| session.decide(Command::Upload(upload.clone()), Timestamp::now());
        session = service.command(&caller, id, decide).await?;
        if let Some(doubt) = report.held_back {
            let remedy = "check the threshold, repeat the plate, or upload again with `force` and a reason";
            return Err(Problem::invalid(format!("the results of round {round} are held back: {doubt}; {remedy}")));
        }
    } else {
        session.decide(Command::Upload(upload), Timestamp::now())?;
    }
    Ok(Reply::wrapped(&session, Shown::All, |state| StateAfterUpload { state, upload: report }))
}

/// A round never changes once it is issued, so the file can be read before the session is locked.
fn prepare(
    session: &Snapshot,
    round: u32,
    options: &ResultOptions,
    file: &[u8],
) -> Result<(session::Upload, UploadReport), Problem> {
    let (issued, threshold, reason) = (session.round(round)?, options.threshold()?, options.reason()?);
    let export = readings::read(file, options.decimal)?;
    if !options.force {
        export.check_plate(&PlateName::new(session.id, round))?;
    }
    let grid = export.grid(options.grid.as_deref())?;
    let results = Results::new(session, issued, grid, threshold)?;
    let held_back = results.doubt().filter(|_| !options.force);

    let readings = results.answers.iter();
    let upload = session::Upload {
        round,
        sha256: hex::encode(Sha256::digest(file)),
        threshold: threshold.map(|threshold| threshold.to_string()),
        readings: readings
            .map(|read| Reading { query: read.query_id, answer: read.answer, raw: Some(read.raw.clone()) })
            .collect(),
        controls: results.controls.iter().map(|control| (control.well, control.raw.clone())).collect(),
        replace: options.replace.then(|| reason.to_owned()),
        held: held_back.clone(),
        grid: Some(grid.label.clone()),
        forced: options.force.then(|| reason.to_owned()),
    };
    Ok((upload, UploadReport { round, grid: grid.label.clone(), recorded: !options.dry_run, held_back, results }))
}

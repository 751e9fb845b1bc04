//! The reply to a file of results, and taking one back.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::formats::results::Results;
use crate::formats::results::checks::Check;
use crate::session::State;

/// The session's state, and what the file was taken to say.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct StateAfterUpload {
    #[serde(flatten)]
    pub state: State,
    pub upload: UploadReport,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct UploadReport {
    pub round: u32,
    /// The label of the grid that was read.
    pub grid: String,
    /// False for a dry run.
    pub recorded: bool,
    /// The failed controls for which the results are held back.
    #[schema(required)]
    pub held_back: Option<String>,
    pub checks: Vec<Verdict>,
    /// What was left out, assumed or changed.
    pub notes: Vec<String>,
    #[serde(flatten)]
    pub results: Results,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = CheckVerdict)]
pub struct Verdict {
    pub check: Check,
    pub passed: bool,
    /// It failed, and `override` or `force` names it.
    pub overridden: bool,
    /// What it found wrong.
    #[schema(required)]
    pub detail: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Undo {
    /// Why, for the log.
    #[schema(min_length = 1, max_length = 2000)]
    pub reason: String,
}

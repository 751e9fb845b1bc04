//! What a file was taken to say, and whether it may be recorded.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use itertools::Itertools;
use serde::Serialize;

use super::options::ResultOptions;
use crate::api::{UploadReport, Verdict};
use crate::formats::results::checks::Check;
use crate::http::Problem;

impl UploadReport {
    pub(super) fn add_check(&mut self, check: Check, fault: Option<String>, options: &ResultOptions) {
        let overridden = fault.is_some() && options.overrides(check);
        if check == Check::Controls && !overridden {
            self.held_back.clone_from(&fault);
        }
        self.checks.push(Verdict { check, passed: fault.is_none(), overridden, detail: fault });
    }

    pub(super) fn overridden(&self) -> impl Iterator<Item = Check> {
        self.checks.iter().filter(|verdict| verdict.overridden).map(|verdict| verdict.check)
    }

    fn failed(&self) -> impl Iterator<Item = &Verdict> {
        self.checks.iter().filter(|verdict| !verdict.passed && !verdict.overridden)
    }

    /// Why nothing may be logged. A failed control alone is not such a reason: its plate's values are kept.
    pub(super) fn objection(&self, options: &ResultOptions) -> Option<Problem> {
        if self.failed().any(|verdict| verdict.check != Check::Controls) {
            let faults = self.failed().filter_map(|verdict| verdict.detail.as_deref()).join("; ");
            let checks = self.failed().map(|verdict| verdict.check).join(",");
            let detail = format!("{faults}; if it is right all the same, give `override={checks}` and a reason");
            let is_mix_up = self.failed().any(|verdict| verdict.check.is_mix_up());
            return Some(if is_mix_up { Problem::conflict(detail) } else { Problem::invalid(detail) });
        }
        let changes = self.results.changes().filter(|_| !options.replace && self.held_back.is_none())?;
        Some(Problem::conflict(format!("replace: {changes}; to correct that, give `replace` and a reason")))
    }

    /// The problem with this report beside it, so that a client can show what the file says.
    pub(super) fn refuse(self, problem: Problem) -> Response {
        #[derive(Serialize)]
        struct Refused {
            #[serde(flatten)]
            problem: serde_json::Value,
            upload: UploadReport,
        }
        let body = Refused { problem: serde_json::json!(problem), upload: Self { recorded: false, ..self } };
        let (mut head, _) = problem.into_response().into_parts();
        head.headers.remove(header::CONTENT_LENGTH);
        (head, axum::Json(body)).into_response()
    }
}

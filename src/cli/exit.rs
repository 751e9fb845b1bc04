//! Exit codes that scripts can tell apart.

use std::process::ExitCode;

pub const HELP: &str = "Exit codes: 0 done, 1 another error, 2 wrong usage, 3 the server refused, \
    4 the server is unavailable, 5 the session is not complete, 6 the command under test is broken, 130 interrupted";

/// The errors that have a code of their own.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Incomplete(String),
    #[error("{0}")]
    BrokenCommand(String),
    #[error("interrupted")]
    Interrupted,
}

pub fn code(error: &anyhow::Error) -> ExitCode {
    ExitCode::from(match error.downcast_ref() {
        None => 1,
        Some(Failure::Usage(_)) => 2,
        Some(Failure::Refused(_)) => 3,
        Some(Failure::Unavailable(_)) => 4,
        Some(Failure::Incomplete(_)) => 5,
        Some(Failure::BrokenCommand(_)) => 6,
        Some(Failure::Interrupted) => 130,
    })
}

//! What the subcommands make of a session's state.

use anyhow::{Result, bail};

use super::exit::Failure;
use crate::api::{OpenQuery, State, Status};

impl State {
    pub(super) fn path(&self) -> String {
        format!("/sessions/{}", self.id)
    }

    pub(super) fn open_queries(&self) -> &[OpenQuery] {
        self.queries.as_deref().unwrap_or_default()
    }

    /// The status, with the reason if it is blocked.
    pub(super) fn standing(&self) -> String {
        match &self.blocked {
            Some(blocked) => format!("{}: {}", word(self.status), blocked.detail),
            None => word(self.status),
        }
    }

    pub(super) fn require_complete(&self) -> Result<()> {
        match self.status {
            Status::Complete => Ok(()),
            _ => bail!(Failure::Incomplete(format!("the session is {}", self.standing()))),
        }
    }
}

pub fn word(status: Status) -> String {
    format!("{status:?}").to_lowercase()
}

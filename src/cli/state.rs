//! The parts of a session's state that the subcommands act on.

use anyhow::{Result, bail};
use serde::Deserialize;
use uuid::Uuid;

use super::exit::Failure;
use crate::session::{Progress, Status, Warning};

#[derive(Deserialize)]
pub struct State {
    pub id: Uuid,
    pub status: Status,
    #[serde(default)]
    pub queries: Vec<Query>,
    pub progress: Progress,
    pub blocked: Option<Blocked>,
    pub warnings: Vec<Warning>,
}

#[derive(Deserialize)]
pub struct Query {
    pub id: u32,
    pub round: u32,
    pub items: Vec<String>,
    pub well: Option<String>,
}

#[derive(Deserialize)]
pub struct Blocked {
    pub detail: String,
}

impl State {
    pub fn path(&self) -> String {
        format!("/sessions/{}", self.id)
    }

    /// The status, with the reason if it is blocked.
    pub fn standing(&self) -> String {
        let status = format!("{:?}", self.status).to_lowercase();
        match &self.blocked {
            Some(Blocked { detail }) => format!("{status}: {detail}"),
            None => status,
        }
    }

    pub fn require_complete(&self) -> Result<()> {
        match self.status {
            Status::Complete => Ok(()),
            _ => bail!(Failure::Incomplete(format!("the session is {}", self.standing()))),
        }
    }
}

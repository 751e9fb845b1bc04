//! The related sessions that hints name.

use super::{Caller, Error, Service};
use crate::session::{Hints, MAX_HINTS};

impl Service {
    /// Fetches the sessions that `hints` names, for a session of `team`, or else of the caller's.
    pub async fn fetch_studies(&self, caller: &Caller, team: Option<&str>, hints: &mut Hints) -> Result<(), Error> {
        // With more, the hints are refused anyway.
        for (at, &id) in hints.sessions.iter().enumerate().take(MAX_HINTS) {
            // Another team's session must not be told from one that does not exist.
            let unknown = || Error::Invalid(format!("hints.sessions[{at}]: this team has no session {id}"));
            match self.read(caller, id).await {
                Ok(study) if study.team == team.unwrap_or(&caller.team) => hints.studies.push(study.into()),
                Ok(_) | Err(Error::NotFound(_) | Error::Forbidden(_)) => return Err(unknown()),
                Err(other) => return Err(other),
            }
        }
        Ok(())
    }
}

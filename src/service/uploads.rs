//! Whether a plate was recorded before, in another of a team's sessions.

use uuid::Uuid;

use super::records::stored_id;
use super::{Caller, Error, Service, Snapshot};

/// Where a plate's values stand recorded.
pub enum Elsewhere {
    Round {
        session: Uuid,
        round: u32,
    },
    /// In a session that the caller may not see.
    Hidden,
}

impl Service {
    pub async fn recorded_elsewhere(
        &self,
        caller: &Caller,
        own: &Snapshot,
        fingerprint: &str,
    ) -> Result<Option<Elsewhere>, Error> {
        let whole_team = Caller { session: None, ..caller.clone() };
        for id in self.0.store.sessions_with_upload(&own.team, fingerprint).await? {
            let session = stored_id(&id)?;
            if session == own.id {
                continue;
            }
            // Only the fold knows whether the upload was undone since.
            let other = match self.read(&whole_team, session).await {
                Err(Error::NotFound(_)) => continue,
                other => other?,
            };
            if let Some(file) = other.files().find(|file| file.fingerprint.as_deref() == Some(fingerprint)) {
                let sees = caller.check_sees(session, &own.team).is_ok();
                return Ok(Some(if sees {
                    Elsewhere::Round { session, round: file.round }
                } else {
                    Elsewhere::Hidden
                }));
            }
        }
        Ok(None)
    }
}

//! The check that a plate counts only once.

use crate::http::Problem;
use crate::service::{Caller, Elsewhere, Service, Snapshot};
use crate::session::{Answer, Upload, UploadedFile};

/// Where the upload's values were recorded before, if anywhere.
pub async fn find(
    service: &Service,
    caller: &Caller,
    session: &Snapshot,
    upload: &Upload,
) -> Result<Option<String>, Problem> {
    let file = &upload.file;
    // Two rounds in which nothing reacts may well have the same list of answers.
    let has_yes = upload.readings.iter().any(|reading| reading.answer == Answer::Yes);
    let is_same = |other: &&UploadedFile| {
        let is_same_file = (&other.sha256, &other.grid) == (&file.sha256, &file.grid);
        let has_same_numbers = file.fingerprint.is_some() && (is_same_file || other.fingerprint == file.fingerprint);
        has_same_numbers || is_same_file && has_yes
    };
    let rounds: Vec<u32> = session.files().filter(is_same).map(|other| other.round).collect();
    let place = match (rounds.first(), &file.fingerprint) {
        _ if rounds.contains(&file.round) => None,
        (Some(round), _) => Some(format!("round {round}")),
        (None, None) => None,
        (None, Some(fingerprint)) => {
            service.recorded_elsewhere(caller, session, fingerprint).await?.map(|place| match place {
                Elsewhere::Round { session, round } => format!("round {round} of session {session}"),
                Elsewhere::Hidden => "another session".into(),
            })
        }
    };
    Ok(place.map(|place| format!("these very values were uploaded for {place}; if that was a mistake, undo it there")))
}

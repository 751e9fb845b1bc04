//! Finding a plate among all of a team's logs.

use super::{Error, Store, patiently};

/// Its conditions are those of the index `entries_by_fingerprint`, letter for letter, so that the index is used.
const SELECT_UPLOADS: &str = r#"SELECT DISTINCT session FROM entries JOIN sessions ON sessions.id = entries.session
    WHERE substr(body, 1, 28) = '{"uploaded":{"fingerprint":"' AND substr(body, 1, 60) = $1 AND team = $2"#;

impl Store {
    /// The team's sessions that have logged an upload with this fingerprint of 32 digits.
    pub async fn sessions_with_upload(&self, team: &str, fingerprint: &str) -> Result<Vec<String>, Error> {
        let start = format!(r#"{{"uploaded":{{"fingerprint":"{fingerprint}"#);
        on_either!(&self.readers, |pool| {
            patiently(sqlx::query_scalar(SELECT_UPLOADS).bind(&start).bind(team).fetch_all(pool)).await
        })
    }
}

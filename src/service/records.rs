//! Between the store's rows and the session's types.

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Caller, Error};
use crate::api::Listing;
use crate::session::{Entry, Session, Status};
use crate::store::{EntryRow, Head, SessionRow};

/// The token behind an entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Author {
    pub id: Uuid,
    pub name: String,
}

/// An entry of a session's log, with who wrote it and when.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record<Content = Entry> {
    /// Counts up from 1.
    pub seq: u64,
    pub at: Timestamp,
    /// None for what the planner wrote.
    pub by: Option<Author>,
    pub entry: Content,
}

impl From<&Caller> for Author {
    fn from(caller: &Caller) -> Self {
        Self { id: caller.id, name: caller.name.clone() }
    }
}

impl Record {
    /// Stamps the entries that follow the first `before` of a log.
    pub(super) fn stamp(entries: Vec<Entry>, before: u64, by: Option<Author>) -> Vec<Self> {
        let at = Timestamp::now();
        entries.into_iter().zip(before + 1..).map(|(entry, seq)| Self { seq, at, by: by.clone(), entry }).collect()
    }
}

impl<Content: Serialize> Record<Content> {
    pub(super) fn to_row(&self) -> Result<EntryRow, Error> {
        Ok(EntryRow {
            seq: self.seq as i64,
            at: self.at.as_microsecond(),
            token_id: self.by.as_ref().map(|by| by.id.to_string()),
            token_name: self.by.as_ref().map(|by| by.name.clone()),
            body: serde_json::to_string(&self.entry).map_err(Error::internal)?,
        })
    }
}

impl<Content: DeserializeOwned> TryFrom<EntryRow> for Record<Content> {
    type Error = Error;

    fn try_from(row: EntryRow) -> Result<Self, Error> {
        let by = match row.token_id.zip(row.token_name) {
            Some((id, name)) => Some(Author { id: stored_id(&id)?, name }),
            None => None,
        };
        let unreadable = |cause| Error::internal(format!("the stored entry {} cannot be read: {cause}", row.seq));
        let entry = serde_json::from_str(&row.body).map_err(unreadable)?;
        Ok(Self { seq: row.seq as u64, at: stored_time(row.at)?, by, entry })
    }
}

impl TryFrom<SessionRow> for Listing {
    type Error = Error;

    fn try_from(row: SessionRow) -> Result<Self, Error> {
        Ok(Self {
            id: stored_id(&row.id)?,
            team: row.team,
            created_at: stored_time(row.created_at)?,
            updated_at: stored_time(row.head.updated_at)?,
            version: row.head.version as u64,
            summary: serde_json::from_str(&row.head.summary).map_err(Error::internal)?,
        })
    }
}

pub fn head_of(session: &Session) -> Result<Head, Error> {
    let summary = session.summary();
    Ok(Head {
        version: session.version() as i64,
        updated_at: Timestamp::now().as_microsecond(),
        status: status_text(summary.status)?,
        search: search_text(summary.name.as_deref().unwrap_or_default()),
        summary: serde_json::to_string(&summary).map_err(Error::internal)?,
    })
}

pub fn status_text(status: Status) -> Result<String, Error> {
    serde_json::to_value(status).and_then(serde_json::from_value).map_err(Error::internal)
}

/// The two databases fold case differently, and PostgreSQL's text cannot hold NUL.
pub fn search_text(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).map(|letter| if letter == '\0' { ' ' } else { letter }).collect()
}

pub fn stored_id(text: &str) -> Result<Uuid, Error> {
    text.parse().map_err(Error::internal)
}

pub fn stored_time(microseconds: i64) -> Result<Timestamp, Error> {
    Timestamp::from_microsecond(microseconds).map_err(Error::internal)
}

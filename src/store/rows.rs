//! The tables' rows, and the statements that insert them. Times are microseconds since 1970.

use sqlx::FromRow;

#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct SessionRow {
    pub id: String,
    pub team: String,
    pub created_at: i64,
    pub retry_key: Option<String>,
    pub retry_digest: Option<String>,
    #[sqlx(flatten)]
    pub head: Head,
}

/// The part of a session's row that each append replaces.
#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct Head {
    /// The number of entries.
    pub version: i64,
    pub updated_at: i64,
    pub status: String,
    /// What a search looks in.
    pub search: String,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct EntryRow {
    /// Counts up from 1 in a session.
    pub seq: i64,
    pub at: i64,
    pub token_id: Option<String>,
    pub token_name: Option<String>,
    pub body: String,
}

#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct TokenRow {
    pub id: String,
    pub digest: String,
    pub name: String,
    pub team: String,
    pub role: String,
    pub session: Option<String>,
    pub created_at: i64,
    pub expires_at: Option<i64>,
}

/// Rows in one statement; well within each database's limit on parameters.
pub(super) const ROWS_AT_ONCE: usize = 500;

/// Gives whether the row went in: it does not if its team has used its retry key.
macro_rules! insert_session {
    ($connection:expr, $row:expr) => {
        sqlx::query(
            "INSERT INTO sessions
                 (id, team, created_at, retry_key, retry_digest, version, updated_at, status, search, summary)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
             ON CONFLICT (team, retry_key) DO NOTHING",
        )
        .bind(&$row.id)
        .bind(&$row.team)
        .bind($row.created_at)
        .bind(&$row.retry_key)
        .bind(&$row.retry_digest)
        .bind($row.head.version)
        .bind($row.head.updated_at)
        .bind(&$row.head.status)
        .bind(&$row.head.search)
        .bind(&$row.head.summary)
        .execute($connection)
        .await?
        .rows_affected()
            == 1
    };
}

/// Takes pairs of a session's id and an entry.
macro_rules! insert_entries {
    ($connection:expr, $rows:expr) => {
        let rows: Vec<(&String, &$crate::store::EntryRow)> = $rows.collect();
        for chunk in rows.chunks($crate::store::rows::ROWS_AT_ONCE) {
            sqlx::QueryBuilder::new("INSERT INTO entries (session, seq, at, token_id, token_name, body) ")
                .push_values(chunk, |mut values, (session, entry)| {
                    values.push_bind(*session).push_bind(entry.seq).push_bind(entry.at);
                    values.push_bind(&entry.token_id).push_bind(&entry.token_name).push_bind(&entry.body);
                })
                .build()
                .execute($connection)
                .await?;
        }
    };
}

macro_rules! insert_token {
    ($connection:expr, $row:expr) => {
        sqlx::query(
            "INSERT INTO tokens (id, digest, name, team, role, session, created_at, expires_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        )
        .bind(&$row.id)
        .bind(&$row.digest)
        .bind(&$row.name)
        .bind(&$row.team)
        .bind(&$row.role)
        .bind(&$row.session)
        .bind($row.created_at)
        .bind($row.expires_at)
        .execute($connection)
    };
}

pub(super) use {insert_entries, insert_session, insert_token};

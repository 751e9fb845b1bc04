//! The log, in SQLite or PostgreSQL. Entries are opaque text here.

/// Expands `$body` once for each kind of database, so that a statement is written once.
macro_rules! on_either {
    ($pool:expr, |$name:ident| $body:expr) => {
        match $pool {
            $crate::store::Pool::Sqlite($name) => $body,
            $crate::store::Pool::Postgres($name) => $body,
        }
    };
}

mod append;
mod disk;
mod location;
mod open;
mod postgres;
mod rows;
mod sessions;
mod tokens;
mod upkeep;
mod uploads;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sqlx::{PgPool, SqlitePool};

pub use append::{Append, CommitMetrics};
pub use location::Location;
pub use rows::{EntryRow, Head, SessionRow, TokenRow};
pub use sessions::{Created, Selection};
pub use upkeep::{Copied, backup, copy, restore};

/// How long an operation may take before the database counts as lost.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Database(Arc<sqlx::Error>),
    #[error("the database did not answer in time")]
    Silent,
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: Arc<std::io::Error> },
    #[error("no space is left on the disk of {}", .0.display())]
    Full(PathBuf),
    #[error("the database has format {found}, from a newer release; this one reads up to format {known}")]
    Newer { found: i64, known: i64 },
    #[error("{0}")]
    Refused(String),
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error.into())
    }
}

#[derive(Clone)]
enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

/// A write that returned is on disk. One that failed may or may not be, but never in part.
pub struct Store {
    readers: Pool,
    /// SQLite takes one writer at a time, so there this is one connection.
    writers: Pool,
    lanes: append::Lanes,
    /// Tells `restore` and `copy` that a SQLite file is in use.
    _lock: Option<std::fs::File>,
}

impl Store {
    /// Whether other servers are expected to write here too.
    pub fn has_replicas(&self) -> bool {
        matches!(self.writers, Pool::Postgres(_))
    }

    pub fn commit_metrics(&self) -> &CommitMetrics {
        &self.lanes.metrics
    }

    pub async fn check(&self) -> Result<(), Error> {
        let probe = "SELECT 1 FROM sessions LIMIT 1";
        on_either!(&self.readers, |pool| patiently(sqlx::query(probe).execute(pool)).await.map(drop))
    }

    /// Leaves a SQLite database in its one file.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
    }
}

impl Pool {
    async fn close(&self) {
        on_either!(self, |pool| pool.close().await);
    }
}

async fn patiently<T>(operation: impl Future<Output = sqlx::Result<T>>) -> Result<T, Error> {
    Ok(tokio::time::timeout(PATIENCE, operation).await.map_err(|_| Error::Silent)??)
}

fn file_error(path: &std::path::Path) -> impl Fn(std::io::Error) -> Error {
    move |cause| Error::File { path: path.into(), cause: cause.into() }
}

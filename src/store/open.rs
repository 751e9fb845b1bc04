//! Connecting, and bringing the schema up to date.

use std::path::Path;

use sqlx::migrate::Migrator;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, SqlitePool};

use super::append::Lanes;
use super::disk::{self, Use, lock};
use super::{Error, Location, PATIENCE, Pool, Store, file_error, postgres};

pub(super) static MIGRATIONS: Migrator = sqlx::migrate!();

const SQLITE_READERS: u32 = 4;
const POSTGRES_LANES: usize = 4;

impl Store {
    /// Makes the database's tables, and a SQLite file too, if they are missing.
    pub async fn open(location: &Location) -> Result<Self, Error> {
        let open = || Self::open_with(location, &MIGRATIONS, Use::Shared);
        let Location::Sqlite(path) = location else { return open().await };
        match open().await {
            Ok(store) => {
                disk::keep_reserve(path);
                Ok(store)
            }
            Err(Error::Database(_) | Error::File { .. } | Error::Full(_)) if disk::is_full(path) => {
                let store = if disk::release_reserve(path) { open().await.ok() } else { None };
                store.inspect(|_| tracing::warn!("no space is left on the disk")).ok_or(Error::Full(path.clone()))
            }
            Err(error) => Err(error),
        }
    }

    pub(super) async fn open_with(location: &Location, migrations: &Migrator, usage: Use) -> Result<Self, Error> {
        let (readers, writers, lanes, lock) = match location {
            Location::Sqlite(path) => {
                let lock = lock(path, usage)?;
                prepare_file(path, migrations).await?;
                // With WAL, only FULL makes a commit outlive a loss of power; macOS needs `fullfsync` as well.
                let options =
                    sqlite_options(path).journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Full);
                let options = options.pragma("fullfsync", "ON").pragma("journal_size_limit", (64 << 20).to_string());
                let writer = sqlite_pool(options, 1).await?;
                let readers = sqlite_pool(sqlite_options(path).pragma("query_only", "ON"), SQLITE_READERS).await?;
                (Pool::Sqlite(readers), Pool::Sqlite(writer), 1, Some(lock))
            }
            Location::Postgres(options) => {
                let pool = Pool::Postgres(postgres::pool(options).await?);
                format_of(&pool, migrations).await?;
                (pool.clone(), pool, POSTGRES_LANES, None)
            }
        };
        // On PostgreSQL an advisory lock makes replicas take turns.
        on_either!(&writers, |pool| migrations.run(pool).await).map_err(sqlx::Error::from)?;
        Ok(Self { lanes: Lanes::start(&writers, lanes), readers, writers, _lock: lock })
    }
}

/// Makes a missing file, refuses a newer or foreign one without writing to it, and copies an older one.
async fn prepare_file(path: &Path, migrations: &Migrator) -> Result<(), Error> {
    if !path.exists() {
        // Unlike SQLite, this makes a file that only its owner can read.
        let empty = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path)).map_err(file_error(path))?;
        empty.persist_noclobber(path).map_err(|error| file_error(path)(error.error))?;
        tracing::info!(path = %path.display(), "created a new database");
        return Ok(());
    }
    let pool = sqlite_pool(sqlite_options(path).read_only(true), 1).await?;
    if let Some(format) = format_of(&Pool::Sqlite(pool.clone()), migrations).await?
        && format < latest(migrations)
    {
        let copy = disk::free_name_beside(path, &format!("format-{format}"));
        disk::write_copy(&pool, &copy).await?;
        tracing::info!(copy = %copy.display(), "copied the database before its migration");
    }
    pool.close().await;
    Ok(())
}

/// The last migration that was applied; none for a database that has no tables of ours yet.
pub(super) async fn format_of(pool: &Pool, migrations: &Migrator) -> Result<Option<i64>, Error> {
    let tables: Vec<String> = match pool {
        Pool::Sqlite(pool) => sqlx::query_scalar("SELECT name FROM sqlite_schema").fetch_all(pool).await?,
        Pool::Postgres(pool) => {
            let select = "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()";
            sqlx::query_scalar(select).fetch_all(pool).await?
        }
    };
    if !tables.iter().any(|table| table == "_sqlx_migrations") {
        let is_foreign = matches!(pool, Pool::Sqlite(_)) && !tables.is_empty();
        return if is_foreign {
            Err(Error::Refused("the file is another program's database".into()))
        } else {
            Ok(None)
        };
    }
    let select = "SELECT max(version) FROM _sqlx_migrations";
    match on_either!(pool, |pool| sqlx::query_scalar(select).fetch_one(pool).await?) {
        Some(found) if found > latest(migrations) => Err(Error::Newer { found, known: latest(migrations) }),
        format => Ok(format),
    }
}

fn latest(migrations: &Migrator) -> i64 {
    migrations.iter().map(|migration| migration.version).max().unwrap_or(0)
}

pub(super) fn sqlite_options(path: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new().filename(path).disable_statement_logging()
}

pub(super) async fn sqlite_pool(options: SqliteConnectOptions, connections: u32) -> sqlx::Result<SqlitePool> {
    let pool = SqlitePoolOptions::new().max_connections(connections).acquire_timeout(PATIENCE);
    pool.test_before_acquire(false).max_lifetime(None).idle_timeout(None).connect_with(options).await
}

#[cfg(test)]
mod tests {
    use std::fs;

    use sqlx::SqlSafeStr;
    use sqlx::migrate::{Migration, MigrationType};

    use super::*;

    /// The migrations of a release that is yet to come.
    fn later_release() -> Migrator {
        let sql = "ALTER TABLE tokens ADD COLUMN note TEXT".into_sql_str();
        let added = Migration::new(latest(&MIGRATIONS) + 1, "note".into(), MigrationType::Simple, sql, false);
        Migrator::with_migrations(MIGRATIONS.iter().cloned().chain([added]).collect())
    }

    #[tokio::test]
    async fn a_file_is_copied_before_a_migration_and_then_refused_untouched_by_the_older_release() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lab.db");
        let copy = folder.path().join(format!("lab.db.format-{}", latest(&MIGRATIONS)));
        let location = Location::Sqlite(path.clone());
        for _ in 0..2 {
            Store::open(&location).await.unwrap().close().await;
        }
        assert!(!copy.exists());

        Store::open_with(&location, &later_release(), Use::Shared).await.unwrap().close().await;
        assert!(copy.exists());
        Store::open(&Location::Sqlite(copy)).await.unwrap().close().await;

        let before = fs::read(&path).unwrap();
        assert!(matches!(Store::open(&location).await, Err(Error::Newer { .. })));
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

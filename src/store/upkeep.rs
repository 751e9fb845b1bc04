//! Backup, restore, and the move to another database.

use std::fs;
use std::path::{Path, PathBuf};

use sqlx::SqlitePool;

use super::disk::{self, Draft, Use, free_name_beside, lock, sync_folder, with_suffix, write_copy};
use super::open::{MIGRATIONS, format_of, sqlite_options, sqlite_pool};
use super::rows::{ROWS_AT_ONCE, insert_entries, insert_session, insert_token};
use super::{EntryRow, Error, Location, Pool, SessionRow, Store, TokenRow, file_error};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Copied {
    pub sessions: usize,
    pub entries: usize,
    pub tokens: usize,
}

/// Writes the database, as it stood at one instant, into the new SQLite file `to`. Servers may go on writing.
pub async fn backup(from: &Location, to: &Path) -> Result<(), Error> {
    if to.exists() {
        return Err(Error::Refused(format!("{} exists already", to.display())));
    }
    match from {
        Location::Sqlite(path) => match open_to_read(path).await {
            Err(Error::Database(_)) if disk::is_full(path) => back_up_from_full_disk(path, to).await,
            opened => write_copy(&opened?, to).await,
        },
        Location::Postgres(_) => {
            let draft = Draft::beside(to)?;
            copy(from, &Location::Sqlite(draft.file())).await?;
            write_copy(&open_to_read(&draft.file()).await?, to).await
        }
    }
}

/// SQLite needs room for an index even to read. A database at rest is copied to where there is some, and read there.
async fn back_up_from_full_disk(path: &Path, to: &Path) -> Result<(), Error> {
    let (lock, draft) = (lock(path, Use::Alone)?, Draft::beside(to)?);
    for suffix in ["", "-wal"].into_iter().filter(|suffix| with_suffix(path, suffix).exists()) {
        fs::copy(with_suffix(path, suffix), with_suffix(&draft.file(), suffix)).map_err(file_error(to))?;
    }
    drop(lock);
    write_copy(&open_to_read(&draft.file()).await?, to).await
}

/// Checks the backup `from` and puts it in place. A SQLite file that was there is kept, under the returned name;
/// a PostgreSQL database must be empty.
pub async fn restore(from: &Path, to: &Location) -> Result<Option<PathBuf>, Error> {
    let backup = open_to_read(from).await?;
    let verdict: String = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&backup).await?;
    if verdict != "ok" {
        return Err(Error::Refused(format!("{} is damaged: {verdict}", from.display())));
    }
    // The work is done on a draft: the backup may be of an older format, and must stay as it is.
    let (_lock, scratch) = match to {
        Location::Sqlite(path) => (Some(lock(path, Use::Alone)?), Draft::beside(path)?),
        Location::Postgres(_) => (None, Draft::beside(&std::env::temp_dir().join("restore"))?),
    };
    let draft = scratch.file();
    write_copy(&backup, &draft).await?;
    backup.close().await;
    let Location::Sqlite(path) = to else {
        return copy(&Location::Sqlite(draft), to).await.map(|_| None);
    };
    let (kept, was_there) = (free_name_beside(path, "before-restore"), path.exists());
    // A write-ahead log that stayed would be replayed into the restored file.
    for suffix in ["", "-wal", "-shm"] {
        let [old, new] = [path, &kept].map(|path| with_suffix(path, suffix));
        if old.exists() {
            fs::rename(&old, &new).map_err(file_error(path))?;
        }
    }
    fs::rename(&draft, path).and_then(|()| sync_folder(path)).map_err(file_error(path))?;
    Ok(was_there.then_some(kept))
}

/// Copies everything into the empty database `to`, in one transaction. No server may be using a SQLite source.
pub async fn copy(from: &Location, to: &Location) -> Result<Copied, Error> {
    if let Location::Sqlite(path) = from {
        open_to_read(path).await?.close().await;
    }
    let source = Store::open_with(from, &MIGRATIONS, Use::Alone).await?;
    let target = Store::open_with(to, &MIGRATIONS, Use::Alone).await?;
    let copied = copy_rows(&source, &target).await;
    source.close().await;
    target.close().await;
    copied
}

async fn copy_rows(source: &Store, target: &Store) -> Result<Copied, Error> {
    let begin = if source.has_replicas() { "BEGIN ISOLATION LEVEL REPEATABLE READ" } else { "BEGIN" };
    let mut copied = Copied::default();
    on_either!(&source.readers, |source| on_either!(&target.writers, |target| {
        let (mut from, mut to) = (source.begin_with(begin).await?, target.begin().await?);
        let held = sqlx::query_scalar("SELECT (SELECT count(*) FROM sessions) + (SELECT count(*) FROM tokens)");
        if held.fetch_one(&mut *to).await.map(|held: i64| held > 0)? {
            return Err(Error::Refused("the target already holds sessions or tokens; use an empty database".into()));
        }
        let sessions: Vec<SessionRow> = sqlx::query_as("SELECT * FROM sessions").fetch_all(&mut *from).await?;
        for session in &sessions {
            copied.sessions += usize::from(insert_session!(&mut *to, session));
            for after in (0..session.head.version).step_by(ROWS_AT_ONCE) {
                let page = sqlx::query_as(super::sessions::SELECT_ENTRIES).bind(&session.id).bind(after);
                let page: Vec<EntryRow> = page.bind(after + ROWS_AT_ONCE as i64).fetch_all(&mut *from).await?;
                insert_entries!(&mut *to, page.iter().map(|entry| (&session.id, entry)));
                copied.entries += page.len();
            }
        }
        let tokens: Vec<TokenRow> = sqlx::query_as("SELECT * FROM tokens").fetch_all(&mut *from).await?;
        for token in &tokens {
            insert_token!(&mut *to, token).await?;
        }
        copied.tokens = tokens.len();
        let count = "DELETE FROM teams; INSERT INTO teams SELECT team, count(*) FROM sessions GROUP BY team";
        sqlx::raw_sql(count).execute(&mut *to).await?;
        to.commit().await?;
    }));
    Ok(copied)
}

/// Opens a file that must hold a database of ours, in a format that this release knows.
async fn open_to_read(path: &Path) -> Result<SqlitePool, Error> {
    fs::metadata(path).map_err(file_error(path))?;
    let pool = sqlite_pool(sqlite_options(path).read_only(true), 1).await?;
    match format_of(&Pool::Sqlite(pool.clone()), &MIGRATIONS).await? {
        Some(_) => Ok(pool),
        None => Err(Error::Refused(format!("{} holds no hyperprobe database", path.display()))),
    }
}

//! Backup, restore, and the move to another database.

use std::fs;
use std::path::{Path, PathBuf};

use sqlx::SqlitePool;
use tempfile::NamedTempFile;

use super::open::{MIGRATIONS, Use, format_of, lock, sqlite_options, sqlite_pool};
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
        Location::Sqlite(path) => write_copy(&open_to_read(path).await?, to).await,
        Location::Postgres(_) => {
            let scratch = tempfile::tempdir_in(folder_of(to)).map_err(file_error(folder_of(to)))?;
            let draft = scratch.path().join("draft");
            copy(from, &Location::Sqlite(draft.clone())).await?;
            write_copy(&open_to_read(&draft).await?, to).await
        }
    }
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
    let (scratch, _lock) = match to {
        Location::Sqlite(path) => {
            let lock = lock(path, Use::Alone)?;
            (tempfile::tempdir_in(folder_of(path)).map_err(file_error(path))?, Some(lock))
        }
        Location::Postgres(_) => (tempfile::tempdir().map_err(file_error(&std::env::temp_dir()))?, None),
    };
    let draft = scratch.path().join("draft");
    write_copy(&backup, &draft).await?;
    backup.close().await;
    let Location::Sqlite(path) = to else {
        return copy(&Location::Sqlite(draft), to).await.map(|_| None);
    };
    let (kept, was_there) = (free_name_beside(path, "before-restore"), path.exists());
    // A write-ahead log that stayed would be replayed into the restored file.
    for suffix in ["", "-wal", "-shm"] {
        let [mut old, mut new] = [path, &kept].map(|path| path.clone().into_os_string());
        old.push(suffix);
        new.push(suffix);
        if Path::new(&old).exists() {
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

/// `to` appears whole and on disk, or not at all, and only its owner can read it.
pub(super) async fn write_copy(from: &SqlitePool, to: &Path) -> Result<(), Error> {
    let draft = NamedTempFile::new_in(folder_of(to)).map_err(file_error(folder_of(to)))?;
    sqlx::query("VACUUM INTO $1").bind(draft.path().to_string_lossy()).execute(from).await?;
    let publish = || {
        draft.as_file().sync_all()?;
        draft.persist_noclobber(to)?;
        sync_folder(to)
    };
    publish().map_err(file_error(to))
}

pub(super) fn free_name_beside(path: &Path, label: &str) -> PathBuf {
    let mut name = path.with_added_extension(label);
    let mut number = 1;
    while name.exists() {
        number += 1;
        name = path.with_added_extension(format!("{label}-{number}"));
    }
    name
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a file's new name durable. Windows cannot open a folder for this.
fn sync_folder(file: &Path) -> std::io::Result<()> {
    if cfg!(unix) { fs::File::open(folder_of(file))?.sync_all() } else { Ok(()) }
}

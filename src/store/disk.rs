//! The files around a SQLite database: its lock, its reserve of space, and drafts of its copies.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use sqlx::SqlitePool;
use tempfile::TempDir;

use super::{Error, file_error};

/// Well over what SQLite needs to open a database: the index of its write-ahead log, in pages of 32 KiB.
const RESERVE_BYTES: usize = 256 << 10;
const DRAFT_PREFIX: &str = "hyperprobe-unfinished-";

#[derive(Clone, Copy)]
pub(super) enum Use {
    Shared,
    Alone,
}

/// Locks a file beside the database, whose folder is made if it is missing.
pub(super) fn lock(database: &Path, usage: Use) -> Result<File, Error> {
    let folder = database.parent().unwrap_or(database);
    fs::create_dir_all(folder).map_err(file_error(folder))?;
    let path = database.with_added_extension("lock");
    let file = File::options().create(true).append(true).read(true).open(&path).map_err(file_error(&path))?;
    let (locked, holder) = match usage {
        Use::Shared => (file.try_lock_shared(), "is being restored, moved or copied"),
        Use::Alone => (file.try_lock(), "is in use; stop its server first"),
    };
    match locked {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::Refused(format!("{} {holder}", database.display()))),
        Err(TryLockError::Error(cause)) => Err(file_error(&path)(cause)),
    }
}

/// Holds back space for a start on a full disk. It is set aside again at the first start that has room.
pub(super) fn keep_reserve(database: &Path) {
    let path = database.with_added_extension("reserve");
    if !path.exists() && File::create(&path).and_then(|mut file| fill(&mut file)).is_err() {
        fs::remove_file(path).ok();
    }
}

/// False if there was none.
pub(super) fn release_reserve(database: &Path) -> bool {
    fs::remove_file(database.with_added_extension("reserve")).is_ok()
}

/// Whether the disk, or the quota, of `file` is used up. SQLite often reports that as a bare I/O error.
pub(super) fn is_full(file: &Path) -> bool {
    let probe = tempfile::tempfile_in(folder_of(file)).and_then(|mut probe| fill(&mut probe));
    probe.is_err_and(|error| {
        matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
    })
}

/// With random bytes, which no file system can compress.
fn fill(file: &mut File) -> std::io::Result<()> {
    let mut bytes = vec![0_u8; RESERVE_BYTES];
    rand::fill(&mut bytes[..]);
    file.write_all(&bytes)
}

/// A folder for work in progress, removed when it is dropped. One that a killed process left is in plain sight, and
/// the next draft beside it removes it.
pub(super) struct Draft {
    _lock: File,
    folder: TempDir,
}

impl Draft {
    pub fn beside(file: &Path) -> Result<Self, Error> {
        let parent = folder_of(file);
        let make = || {
            for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
                let is_draft = entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX);
                if is_draft && File::open(entry.path().join("lock")).is_ok_and(|lock| lock.try_lock().is_ok()) {
                    fs::remove_dir_all(entry.path()).ok();
                }
            }
            let folder = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(parent)?;
            // It gets its name once it is locked, so that no other process takes the draft for abandoned.
            let lock = tempfile::NamedTempFile::new_in(&folder)?;
            lock.as_file().lock()?;
            Ok(Self { _lock: lock.persist(folder.path().join("lock"))?, folder })
        };
        make().map_err(file_error(parent))
    }

    pub fn file(&self) -> PathBuf {
        self.folder.path().join("draft")
    }
}

/// `to` appears whole and on disk, or not at all, and only its owner can read it.
pub(super) async fn write_copy(from: &SqlitePool, to: &Path) -> Result<(), Error> {
    let draft = Draft::beside(to)?;
    let copy = tempfile::NamedTempFile::new_in(&draft.folder).map_err(file_error(to))?;
    let written = sqlx::query("VACUUM INTO $1").bind(copy.path().to_string_lossy()).execute(from).await;
    written.map_err(|cause| if is_full(to) { Error::Full(to.into()) } else { cause.into() })?;
    let publish = || {
        copy.as_file().sync_all()?;
        copy.persist_noclobber(to)?;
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

/// The name of one of the files that SQLite keeps beside `database`.
pub(super) fn with_suffix(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a file's new name durable. Windows cannot open a folder for this.
pub(super) fn sync_folder(file: &Path) -> std::io::Result<()> {
    if cfg!(unix) { File::open(folder_of(file))?.sync_all() } else { Ok(()) }
}

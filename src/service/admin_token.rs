//! The admin token, and the secrets that all tokens are made of.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

/// What secret scanners, and the log, can look for.
pub const SECRET_PREFIX: &str = "hp_";

/// Where the admin token comes from.
#[derive(Clone)]
pub enum AdminToken {
    Given(String),
    /// Read at each request, so that a reset needs no restart.
    File(PathBuf),
}

impl AdminToken {
    /// Puts a new token into a file that only its owner can read, in one step.
    pub fn write_new(path: &Path) -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        // A reset under sudo must leave a file that the server's user can read.
        #[cfg(unix)]
        if let Ok(old) = path.metadata() {
            std::os::unix::fs::fchown(&file, Some(std::os::unix::fs::MetadataExt::uid(&old)), None).ok();
        }
        writeln!(file, "{}", new_secret())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }

    pub fn reveal(&self) -> io::Result<String> {
        match self {
            Self::Given(token) => Ok(token.clone()),
            Self::File(path) => Ok(std::fs::read_to_string(path)?.trim().to_owned()),
        }
    }

    /// Compares digests, whose timing tells nothing about the token.
    pub(super) fn has_digest(&self, presented: &str) -> bool {
        self.reveal().is_ok_and(|token| !token.is_empty() && digest(&token) == presented)
    }
}

/// 256 random bits.
pub fn new_secret() -> String {
    format!("{SECRET_PREFIX}{}", hex::encode(rand::random::<[u8; 32]>()))
}

/// What is stored in place of a token. A fast hash is enough, because the secrets are random.
pub fn digest(secret: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(secret))
}

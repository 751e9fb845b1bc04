//! Where the database and the admin token are.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::service::AdminToken;
use crate::store::Location;

const DATABASE_URL: &str = "HYPERPROBE_DATABASE_URL";
pub const ADMIN_TOKEN: &str = "HYPERPROBE_ADMIN_TOKEN";

#[derive(clap::Args)]
pub struct Data {
    /// sqlite://PATH or postgres://… [default: a SQLite file in the user's data folder]
    #[arg(long, env = DATABASE_URL, hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
}

impl Data {
    pub fn location(&self) -> Result<Location> {
        match &self.database_url {
            Some(url) => url.parse().map_err(|cause| anyhow!("{DATABASE_URL}: {cause}")),
            None => {
                let folder = dirs::data_local_dir().with_context(|| format!("no data folder; set {DATABASE_URL}"))?;
                Ok(Location::Sqlite(folder.join("hyperprobe").join("hyperprobe.db")))
            }
        }
    }
}

pub fn token_file(database: &Path) -> PathBuf {
    database.with_added_extension("admin-token")
}

/// The given token, or else the file beside the database, which is made if it is missing.
pub fn admin_token(given: Option<String>, location: &Location) -> Result<AdminToken> {
    match (given, location) {
        (Some(token), _) => {
            let sendable = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
            ensure!(sendable, "{ADMIN_TOKEN} must be printable ASCII without spaces, and not empty");
            Ok(AdminToken::Given(token))
        }
        (None, Location::Postgres(_)) => bail!("set {ADMIN_TOKEN}: replicas on PostgreSQL must all have the same one"),
        (None, Location::Sqlite(database)) => {
            let path = token_file(database);
            if !path.exists() {
                AdminToken::write_new(&path).with_context(|| format!("cannot write {}", path.display()))?;
            }
            let token = AdminToken::File(path.clone());
            let text = token.reveal().with_context(|| format!("cannot read {}", path.display()))?;
            ensure!(!text.is_empty(), "{} is empty; run `hyperprobe reset-admin-token`", path.display());
            Ok(token)
        }
    }
}

/// The admin token of a server that runs on this machine with this process's environment.
pub fn local_token() -> Option<String> {
    std::env::var(ADMIN_TOKEN).ok().or_else(|| {
        match (Data { database_url: std::env::var(DATABASE_URL).ok() }).location().ok()? {
            Location::Sqlite(database) => AdminToken::File(token_file(&database)).reveal().ok(),
            Location::Postgres(_) => None,
        }
    })
}

//! Looking after a server and its data.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::data::{ADMIN_TOKEN, token_file};
use super::running::local_url;
use crate::cli::signal::unless_interrupted;
use crate::service::AdminToken;
use crate::store::{self, Copied, Location};

pub fn health(listen: &str) -> Result<()> {
    let url = local_url(listen);
    let agent = ureq::Agent::config_builder().proxy(None).timeout_global(Some(Duration::from_secs(5))).build();
    agent.new_agent().get(format!("{url}/readyz")).call().with_context(|| format!("{url} is not ready"))?;
    println!("{url} is ready");
    Ok(())
}

pub fn backup(from: &Location, file: &Path) -> Result<()> {
    wait_for(store::backup(from, file)).with_context(|| format!("cannot back up {from}"))?;
    println!("Backed up {from} to {}", file.display());
    Ok(())
}

pub fn restore(file: &Path, to: &Location) -> Result<()> {
    let kept = wait_for(store::restore(file, to)).with_context(|| format!("cannot restore {}", file.display()))?;
    println!("Restored {} to {to}", file.display());
    if let Some(kept) = kept {
        println!("The database that was there is now {}", kept.display());
    }
    Ok(())
}

pub fn move_to_postgres(from: &Location, url: &str) -> Result<()> {
    let to = url.parse().map_err(|cause: String| anyhow!(cause))?;
    ensure!(
        matches!(from, Location::Sqlite(_)),
        "the source {from} is not a SQLite file; name one with --database-url"
    );
    ensure!(matches!(to, Location::Postgres(_)), "the target must be a postgres:// URL");
    let Copied { sessions, entries, tokens } =
        wait_for(store::copy(from, &to)).with_context(|| format!("cannot copy {from} to {to}"))?;
    println!("Copied {sessions} sessions with {entries} log entries, and {tokens} tokens, to {to}");
    println!("Start the server with that URL and with {ADMIN_TOKEN}. {from} can then be removed.");
    Ok(())
}

pub fn reset_admin_token(location: &Location) -> Result<()> {
    let (Location::Sqlite(database), None) = (location, std::env::var_os(ADMIN_TOKEN)) else {
        bail!("the admin token comes from {ADMIN_TOKEN}; change that, and restart each server");
    };
    ensure!(database.exists(), "there is no database at {location}; name the server's with --database-url");
    let path = token_file(database);
    AdminToken::write_new(&path).with_context(|| format!("cannot write {}", path.display()))?;
    println!("The new admin token is in {}", path.display());
    Ok(())
}

fn wait_for<T>(work: impl Future<Output = Result<T, store::Error>>) -> Result<T> {
    tokio::runtime::Runtime::new()?.block_on(unless_interrupted(async { Ok(work.await?) }))
}

//! `run`: a lab whose experiment is a command, and whose yes is the command's failure.

mod command;
mod needs;
mod search;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::client::Client;
use super::output;
use super::remote::Remote;
use super::server::Running;
use super::settings::{Draft, Settings};
use super::signal::unless_interrupted;
use crate::api::{Depth, ErrorRates, ImportedItems, NewSession, SessionDetail, State, Status};
use command::Command;
use needs::Needs;
use search::{FIRST_DEPTH, Search, call};

/// How often a command that may be flaky must fail with no items to count as broken.
const BLANK_TRIES: usize = 3;
/// A list with another ending has one name a line.
const TABLES: [&str; 3] = ["csv", "tsv", "xlsx"];
const REMARK: &str = "# ";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true).args(["items", "item", "session"]))]
pub struct Run {
    /// A file with one item a line, or a table named *.csv, *.tsv or *.xlsx
    #[arg(long, value_name = "FILE")]
    items: Option<PathBuf>,

    /// One item; may be repeated
    #[arg(long, short, allow_hyphen_values = true, value_name = "NAME")]
    item: Vec<String>,

    /// Carry on with a session on the named server
    #[arg(long, requires = "server", conflicts_with_all = ["Settings", "deterministic"])]
    session: Option<String>,

    /// ITEM is never passed without NEEDED, which it brings along; may be repeated
    #[arg(long, num_args = 2, allow_hyphen_values = true, value_names = ["ITEM", "NEEDED"])]
    requires: Vec<String>,

    /// The same items always give the same outcome, so nothing needs repeating
    #[arg(long, conflicts_with_all = ["false_positive", "false_negative"])]
    deterministic: bool,

    /// Search deeper while a failure is unexplained; the default when no depth or session is given
    #[arg(long)]
    deepen: bool,

    /// Stop at the first edge
    #[arg(long)]
    first: bool,

    /// How many tests to run at once
    #[arg(long, short, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1536))]
    jobs: u16,

    /// Forget the answers of an interrupted run, and start over
    #[arg(long, conflicts_with = "server")]
    fresh: bool,

    #[command(flatten)]
    command: Command,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    remote: Remote,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let draft = self.settings.over(Draft::default())?;
        let list = self.items.as_deref().map(output::read).transpose()?;
        if self.remote.server.is_some() {
            let client = self.remote.connect()?;
            let path = self.session.as_deref().map(|session| client.find(session)).transpose()?;
            return self.search(&client, path, draft, list.as_deref());
        }

        let folder = self.folder(&draft, list.as_deref())?;
        if self.fresh && folder.exists() {
            std::fs::remove_dir_all(&folder)?;
        }
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let server = Running::private(&folder.join("run.db"))?;
        let client = Client::of(&server);
        let path = client.sessions()?.first().map(|session| format!("/sessions/{}", session.id));
        let outcome = self.search(&client, path, draft, list.as_deref());
        // A run that reached its end must not answer for the next: the program may have been mended since.
        let can_resume = client
            .sessions()?
            .iter()
            .any(|session| matches!(session.summary.status, Status::Running | Status::Planning));
        drop(server);
        if outcome.is_ok() || !can_resume {
            std::fs::remove_dir_all(&folder)?;
        }
        outcome
    }

    /// Where the private server keeps its data. The same run in the same directory finds it again.
    fn folder(&self, draft: &Draft, list: Option<&[u8]>) -> Result<PathBuf> {
        let items = (&self.item, list, &self.requires);
        let settings = (serde_json::to_string(&draft.session)?, draft.has_depth);
        let run = (std::env::current_dir()?, self.command.identity(), items, self.deterministic, settings);
        let name = hex::encode(&Sha256::digest(format!("{run:?}"))[..12]);
        let data = dirs::data_local_dir().context("there is no data folder to keep the run in; name a --server")?;
        Ok(data.join("hyperprobe").join("runs").join(name))
    }

    fn search(&self, client: &Client, resumed: Option<String>, draft: Draft, list: Option<&[u8]>) -> Result<()> {
        let needs = self.needs(client, resumed.as_deref(), &draft.session, list)?;
        let deepens = self.deepen || self.session.is_none() && !draft.has_depth;
        let search = Search {
            client,
            command: &self.command,
            needs: &needs,
            jobs: self.jobs.into(),
            first: self.first,
            deepens,
            owns_session: self.deepen || self.session.is_none(),
        };
        let body = self.new_session(draft, &needs);

        let mut session = None;
        let outcome = until_interrupted(async {
            let tries = if self.deterministic { 1 } else { BLANK_TRIES };
            self.command.check_without_items(&needs.complete(&[]), tries).await?;
            let is_resumed = resumed.is_some();
            let state: State = call(client, move |client| match resumed {
                Some(path) => client.get(&path, &[]),
                None => client.post("/sessions", &body),
            })
            .await?;
            if is_resumed {
                output::note(&format!("Resuming with {}", output::progress(&state.progress)));
            }
            session = Some(state.id);
            search.run(state).await
        });
        let state = outcome.inspect_err(|_| session.into_iter().for_each(|id| self.say_how_to_resume(id, deepens)))?;
        search.report(&state, self.remote.json)
    }

    fn needs(&self, client: &Client, resumed: Option<&str>, given: &NewSession, list: Option<&[u8]>) -> Result<Needs> {
        if let Some(path) = resumed {
            let stored = client.get::<SessionDetail<'_>>(path, &[])?.settings;
            return Needs::new(stored.items.into_owned(), stored.changeable.into_owned().always, &self.requires);
        }
        let names = match self.items.as_deref().zip(list) {
            Some((path, bytes)) => read_list(client, path, bytes)?,
            None => self.item.clone(),
        };
        Needs::new(names, given.always.clone(), &self.requires)
    }

    fn new_session(&self, Draft { session, has_depth }: Draft, needs: &Needs) -> NewSession {
        let is_flaky = session.error_rates.is_some_and(|rates| !rates.are_zero());
        NewSession {
            items: needs.names().iter().cloned().collect(),
            max_edge_size: match session.max_pool_size {
                _ if has_depth => session.max_edge_size,
                None if session.strategy.is_none() && !is_flaky => Depth::Any,
                cap => Depth::UpTo(cap.map_or(FIRST_DEPTH, |cap| FIRST_DEPTH.min(cap))),
            },
            batch_size: session.batch_size.or(Some(self.jobs.into())),
            error_rates: self.deterministic.then_some(ErrorRates::ZERO).or(session.error_rates),
            forbidden: session.forbidden.map(|bans| needs.bans(&bans)),
            ..session
        }
    }

    fn say_how_to_resume(&self, id: Uuid, deepens: bool) {
        let how = match self.remote.server {
            Some(_) => format!("Resume with --session {id}{}", if deepens { " --deepen" } else { "" }),
            None => "The same command line resumes the run; --fresh starts over.".into(),
        };
        output::note(&format!("The answers so far are kept. {how}"));
    }
}

fn read_list(client: &Client, path: &Path, bytes: &[u8]) -> Result<Vec<String>> {
    let is_table = path.extension().is_some_and(|ending| TABLES.iter().any(|table| ending.eq_ignore_ascii_case(table)));
    let read: ImportedItems =
        client.import("items", path, bytes, &[("format", (!is_table).then(|| "lines".into()))])?;
    output::notes_on(path, &read.notes);
    Ok(read.items.into_iter().map(|item| item.name).filter(|name| !name.starts_with(REMARK)).collect())
}

fn until_interrupted<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(unless_interrupted(work));
    runtime.shutdown_background();
    outcome
}

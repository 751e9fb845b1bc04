//! `run`: a lab whose experiment is a command, and whose yes is the command's failure.

mod command;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::client::Client;
use super::exit::Failure;
use super::output;
use super::remote::Remote;
use super::server::Running;
use super::settings::{Settings, import};
use super::signal::interruption;
use super::state::State;
use crate::session::Status;
use command::Command;

const DEFAULT_DEPTH: usize = 3;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true).args(["items", "item", "session"]))]
pub struct Run {
    /// A file with the items, one a line or in a table
    #[arg(long, value_name = "FILE")]
    items: Option<PathBuf>,

    /// One item; may be repeated
    #[arg(long, short, allow_hyphen_values = true, value_name = "NAME")]
    item: Vec<String>,

    /// Carry on with a session on the named server
    #[arg(long, requires = "server", conflicts_with = "Settings")]
    session: Option<String>,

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
        let body = self.settings.body(json!({"max_edge_size": DEFAULT_DEPTH}))?;
        let list = self.items.as_deref().map(output::read).transpose()?;
        if self.remote.server.is_some() {
            let client = self.remote.connect()?;
            let path = self.session.as_deref().map(|session| client.find(session)).transpose()?;
            return self.search(&client, path, body, list.as_deref());
        }

        let folder = self.folder(&body, list.as_deref())?;
        if self.fresh && folder.exists() {
            std::fs::remove_dir_all(&folder)?;
        }
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let server = Running::private(&folder.join("run.db"))?;
        let client = Client::of(&server);
        let path = client.sessions()?.first().and_then(|session| session["id"].as_str()).map(|id| client.find(id));
        let outcome = self.search(&client, path.transpose()?, body, list.as_deref());
        // A run that reached its end must not answer for the next: the program may have been mended since.
        let can_resume =
            client.sessions()?.iter().any(|session| session["status"] == "running" || session["status"] == "planning");
        drop(server);
        if outcome.is_ok() || !can_resume {
            std::fs::remove_dir_all(&folder)?;
        }
        outcome
    }

    /// Where the private server keeps its data. The same run in the same directory finds it again.
    fn folder(&self, body: &Value, list: Option<&[u8]>) -> Result<PathBuf> {
        let run =
            format!("{:?}", (std::env::current_dir()?, self.command.identity(), &self.item, list, body.to_string()));
        let name = hex::encode(&Sha256::digest(run)[..12]);
        let data = dirs::data_local_dir().context("there is no data folder to keep the run in; name a --server")?;
        Ok(data.join("hyperprobe").join("runs").join(name))
    }

    fn search(&self, client: &Client, resumed: Option<String>, mut body: Value, list: Option<&[u8]>) -> Result<()> {
        body["items"] = match (&resumed, self.items.as_deref().zip(list)) {
            (Some(path), _) => client.get::<Value>(path, &[])?["settings"]["items"].take(),
            (None, Some((path, bytes))) => import(client, "items", path, bytes, &[])?,
            (None, None) => json!(self.item),
        };
        let names =
            body["items"].as_array().into_iter().flatten().filter_map(|item| item.as_str().or(item["name"].as_str()));
        self.command.check_requirements(&names.collect::<Vec<_>>())?;
        if body["batch_size"].is_null() {
            body["batch_size"] = self.jobs.into();
        }

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut session = None;
        let work = async {
            self.command.check_without_items().await?;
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
            self.answer_all(client, state).await
        };
        let outcome = runtime.block_on(async {
            let interrupted = interruption()?;
            tokio::select! {
                biased;
                () = interrupted => bail!(Failure::Interrupted),
                outcome = work => outcome,
            }
        });
        runtime.shutdown_background();
        let state = outcome.inspect_err(|_| match (session, &self.remote.server) {
            (Some(id), Some(_)) => output::note(&format!("The answers so far are kept. Resume with --session {id}")),
            (Some(_), None) => {
                output::note("The answers so far are kept. The same command line resumes the run; --fresh starts over.")
            }
            (None, _) => {}
        })?;

        output::note(&output::progress(&state.progress));
        state.warnings.iter().for_each(|warning| output::note(&output::warning(warning)));
        output::print(
            self.remote.json,
            &client.get(&format!("{}/hypergraph", state.path()), &[])?,
            output::hypergraph,
        )?;
        state.require_complete()
    }

    /// Each answer is recorded as soon as its test ends.
    async fn answer_all(&self, client: &Client, mut state: State) -> Result<State> {
        let bar = output::progress_bar(None)?;
        loop {
            output::advance(&bar, &state);
            state = call(client, |client| client.settled(state)).await?;
            if state.status != Status::Running {
                return Ok(state);
            }
            let tests = stream::iter(std::mem::take(&mut state.queries))
                .map(async |query| anyhow::Ok((query.id, self.command.test(&query.items).await?)));
            let mut answers = std::pin::pin!(tests.buffer_unordered(self.jobs.into()));
            while let Some(answer) = answers.next().await.transpose()? {
                let path = state.path();
                state = call(client, move |client| client.answer(&path, [answer])).await?;
                output::advance(&bar, &state);
            }
        }
    }
}

/// Makes a request on another thread, so that Ctrl-C is heard meanwhile.
async fn call<T: Send + 'static>(
    client: &Client,
    request: impl FnOnce(&Client) -> Result<T> + Send + 'static,
) -> Result<T> {
    let client = client.clone();
    tokio::task::spawn_blocking(move || request(&client)).await?
}

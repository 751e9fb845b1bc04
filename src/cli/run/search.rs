//! Answers a session's queries with the command, until the failures are explained.

use std::collections::HashSet;

use anyhow::{Result, bail};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;
use serde::Deserialize;
use serde_json::{Value, json};

use super::command::Command;
use super::needs::Needs;
use crate::cli::client::Client;
use crate::cli::exit::Failure;
use crate::cli::output::{self, Hypergraph};
use crate::cli::state::State;
use crate::session::{Answer, Depth, Status};

pub const FIRST_DEPTH: usize = 3;
/// Each depth is proved before the next is begun, at a cost that rises steeply with the number of edges.
const LATER_DEPTHS: [usize; 6] = [4, 5, 6, 8, 11, 16];

pub struct Search<'a> {
    pub client: &'a Client,
    pub command: &'a Command,
    pub needs: &'a Needs,
    pub jobs: usize,
    pub first: bool,
    /// Whether the depth is raised while a failure is unexplained.
    pub deepens: bool,
    /// Otherwise the run is only the session's lab, and adds no experiment of its own.
    pub owns_session: bool,
}

impl Search<'_> {
    pub async fn run(&self, mut state: State) -> Result<State> {
        let (bar, mut last_rest) = (output::progress_bar(None)?, None);
        loop {
            output::advance(&bar, &state);
            state = call(self.client, |client| client.settled(state)).await?;
            let next = match state.status {
                _ if self.first && state.progress.edges > 0 => None,
                Status::Running => self.answer_round(&state, &bar).await?,
                Status::Complete => self.go_further(state.path(), &mut last_rest).await?,
                _ => None,
            };
            match next {
                Some(next) => state = next,
                None => return Ok(state),
            }
        }
    }

    /// Each answer is recorded as soon as its test ends.
    async fn answer_round(&self, state: &State, bar: &ProgressBar) -> Result<Option<State>> {
        let pools = state.queries.iter().map(|query| (query.id, query.items.clone()));
        let (mut answers, mut next) = (std::pin::pin!(self.test_all(pools)), None);
        while let Some(answer) = answers.try_next().await? {
            let path = state.path();
            output::advance(bar, next.insert(call(self.client, move |client| client.answer(&path, [answer])).await?));
        }
        Ok(next)
    }

    /// The state after reopening a complete session, if a failure is unexplained.
    ///
    /// A proof up to some depth needs no large pool, so the rest of the list is tried here, as its user would.
    async fn go_further(&self, path: String, last_rest: &mut Option<Vec<String>>) -> Result<Option<State>> {
        let read = path.clone();
        let (found, limits) = call(self.client, move |client| {
            let limits = Limits::deserialize(&client.get::<Value>(&read, &[])?["settings"])?;
            Ok((Hypergraph::deserialize(result(client, &read)?)?, limits))
        })
        .await?;
        let names = self.needs.names();
        if !found.unexplained.is_empty() {
            let Some(depth) = limits.deeper(names.len()).filter(|_| self.deepens) else { return Ok(None) };
            let change = json!({"max_edge_size": depth, "reason": "a failure is unexplained"}).to_string();
            return call(self.client, move |client| Ok(Option::deserialize(client.patch(&path, change.as_bytes())?)?))
                .await;
        }
        let rest = without(names, found.edges.iter().map(|edge| &edge.items).chain(&limits.forbidden));
        let is_new = rest.len() <= limits.cap(names.len()) && last_rest.replace(rest.clone()).as_ref() != Some(&rest);
        if !self.owns_session || !is_new || self.command.test(&self.needs.complete(&rest)).await? != Answer::Yes {
            return Ok(None);
        }
        let seen = json!({"observations": [{"items": rest, "answer": true}]});
        call(self.client, move |client| client.post(&format!("{path}/observations"), &seen)).await
    }

    fn test_all<T>(&self, pools: impl Iterator<Item = (T, Vec<String>)>) -> impl Stream<Item = Result<(T, Answer)>> {
        let test =
            async |(tag, pool): (T, Vec<String>)| Ok((tag, self.command.test(&self.needs.complete(&pool)).await?));
        stream::iter(pools).map(test).buffer_unordered(self.jobs)
    }

    /// Prints the result, and fails unless it is all that was asked for.
    pub fn report(&self, state: &State, json: bool) -> Result<()> {
        output::note(&output::progress(&state.progress));
        state.warnings.iter().for_each(|warning| output::note(&output::warning(warning)));
        let mut reply = result(self.client, &state.path())?;
        let found = Hypergraph::deserialize(&reply)?;
        let mut are_causes = self.needs.are_causes(found.edges.iter().map(|edge| &edge.items[..])).into_iter();
        if let Some(edges) = reply["edges"].as_array_mut() {
            edges.retain(|_| are_causes.next() == Some(true));
            edges.truncate(if self.first { 1 } else { usize::MAX });
        }
        output::print(json, &reply, output::hypergraph)?;
        if found.edges.is_empty() && self.command.unmatched() > 0 {
            let runs = output::count(self.command.unmatched(), "run");
            output::note(&format!("{runs} would have counted, but the output did not match --yes-match"));
        }
        if self.first && !found.edges.is_empty() {
            return Ok(());
        }
        state.require_complete()?;
        if !found.unexplained.is_empty() {
            let runs = output::count(found.unexplained.len(), "run");
            let advice = if self.deepens { "" } else { "; --deepen searches until one does" };
            bail!(Failure::Incomplete(format!("no edge explains the yes of {runs}{advice}")));
        }
        Ok(())
    }
}

fn result(client: &Client, path: &str) -> Result<Value> {
    client.get(&format!("{path}/hypergraph"), &[("outlook", Some("false".into()))])
}

/// `names`, less an item of each of `sets`.
fn without<'a>(names: &[String], sets: impl Iterator<Item = &'a Vec<String>>) -> Vec<String> {
    let mut left_out = HashSet::new();
    for set in sets {
        if !set.iter().any(|item| left_out.contains(item)) {
            left_out.extend(set.first());
        }
    }
    names.iter().filter(|name| !left_out.contains(name)).cloned().collect()
}

#[derive(Deserialize)]
struct Limits {
    max_edge_size: Depth,
    max_pool_size: Option<usize>,
    forbidden: Vec<Vec<String>>,
}

impl Limits {
    fn cap(&self, items: usize) -> usize {
        self.max_pool_size.map_or(items, |cap| cap.min(items))
    }

    fn deeper(&self, items: usize) -> Option<Depth> {
        let cap = self.cap(items);
        let depth = Some(self.max_edge_size.of(items)).filter(|&depth| depth < cap)?;
        let next = LATER_DEPTHS.into_iter().find(|&next| next > depth);
        next.map(|next| Depth::UpTo(next.min(cap))).or((cap == items).then_some(Depth::Any))
    }
}

/// Makes a request on another thread, so that Ctrl-C is heard meanwhile.
pub async fn call<T: Send + 'static>(
    client: &Client,
    request: impl FnOnce(&Client) -> Result<T> + Send + 'static,
) -> Result<T> {
    let client = client.clone();
    tokio::task::spawn_blocking(move || request(&client)).await?
}

//! Answers a session's queries with the command, until the failures are explained.

use std::collections::HashSet;

use anyhow::{Result, bail};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;
use uuid::Uuid;

use super::command::Command;
use super::needs::Needs;
use crate::api::{
    Answer, Depth, Experiment, Findings, Hypergraph, NewObservations, Patch, SessionDetail, Settings, State, Status,
};
use crate::cli::client::Client;
use crate::cli::exit::Failure;
use crate::cli::output;
use crate::formats::export::formula;

/// A proof at any depth takes a run for each way to leave out an item of every edge, so it suits only a few edges.
/// Failures by chance have the same effect, which shows as a slow plan.
const FEW_EDGES: usize = 4;
/// Where a search begins that cannot be of any depth.
pub const FIRST_DEPTH: usize = 3;
/// Each depth is proved before the next is begun, at a cost that rises steeply with the number of edges.
const LATER_DEPTHS: [usize; 6] = [4, 5, 6, 8, 11, 16];
/// How often a first edge is tested again before its checks are left to the planner.
const MOST_REPEATS: usize = 30;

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
        let (bar, mut last_rest, mut repeats) = (output::progress_bar(None)?, None, 0..MOST_REPEATS);
        let mut may_narrow = self.deepens;
        loop {
            output::advance(&bar, &state);
            let is_dear = state.progress.edges > FEW_EDGES || state.status == Status::Planning;
            if is_dear && std::mem::take(&mut may_narrow) {
                state = self.narrow(state).await?;
            }
            state = call(self.client, |client| client.settled(state)).await?;
            if self.first && state.progress.edges > 0 {
                let edges = self.proved(&state).await?.edges;
                if edges.iter().any(|edge| edge.checked) {
                    return Ok(state);
                }
                if let Some(edge) = edges.first().filter(|_| self.owns_session && repeats.next().is_some()) {
                    state = self.repeat_proof(&state, edge.items.to_vec()).await?;
                    continue;
                }
            }
            let next = match state.status {
                Status::Running => self.answer_round(&state, &bar).await?,
                Status::Complete => self.go_further(&state, &mut last_rest).await?,
                _ => None,
            };
            match next {
                Some(next) => state = next,
                None => return Ok(state),
            }
        }
    }

    async fn narrow(&self, state: State) -> Result<State> {
        if state.status == Status::Complete || self.settings(&state).await?.max_edge_size != Depth::Any {
            return Ok(state);
        }
        self.change_depth(&state, Depth::UpTo(FIRST_DEPTH), "a proof at any depth is out of reach").await
    }

    /// Each answer is recorded as soon as its test ends.
    async fn answer_round(&self, state: &State, bar: &ProgressBar) -> Result<Option<State>> {
        let pools = state.open_queries().iter().map(|query| (query.id, query.items.to_vec()));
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
    async fn go_further(&self, state: &State, last_rest: &mut Option<Vec<String>>) -> Result<Option<State>> {
        let (found, settings, names) = (self.proved(state).await?, self.settings(state).await?, self.needs.names());
        let cap = settings.max_pool_size.map_or(names.len(), |cap| cap.min(names.len()));
        if !found.unexplained.is_empty() {
            let depth = deeper(settings.max_edge_size, cap, names.len()).filter(|_| self.deepens);
            let Some(depth) = depth else { return Ok(None) };
            return self.change_depth(state, depth, "a failure is unexplained").await.map(Some);
        }
        let edges: Vec<_> = found.edges.iter().map(|edge| edge.items.to_vec()).collect();
        let rest = without(names, edges.iter().chain(&settings.forbidden));
        let is_new = rest.len() <= cap && last_rest.replace(rest.clone()).as_ref() != Some(&rest);
        if !self.owns_session || !is_new || self.command.test(&self.needs.complete(&rest)).await? != Answer::Yes {
            return Ok(None);
        }
        self.observe(state, vec![(rest, Answer::Yes)]).await.map(Some)
    }

    /// Tests `edge` again, whole and less each item. The planner would do so only after it has sought all the others.
    async fn repeat_proof(&self, state: &State, edge: Vec<String>) -> Result<State> {
        let parts = (0..edge.len()).map(|at| [&edge[..at], &edge[at + 1..]].concat());
        let pools = parts.chain([edge.clone()]).map(|pool| (pool.clone(), pool));
        self.observe(state, self.test_all(pools).try_collect().await?).await
    }

    async fn observe(&self, state: &State, results: Vec<(Vec<String>, Answer)>) -> Result<State> {
        let experiment = |(items, answer)| Experiment { items, answer, id: Some(Uuid::new_v4().to_string()) };
        let body = NewObservations { observations: results.into_iter().map(experiment).collect() };
        let path = format!("{}/observations", state.path());
        call(self.client, move |client| client.post(&path, &body)).await
    }

    async fn change_depth(&self, state: &State, depth: Depth, reason: &str) -> Result<State> {
        let change = Patch { max_edge_size: Some(depth), reason: Some(reason.into()), ..Patch::default() };
        let path = state.path();
        call(self.client, move |client| client.patch(&path, &serde_json::to_vec(&change)?)).await
    }

    async fn settings(&self, state: &State) -> Result<Settings> {
        let path = state.path();
        let detail: SessionDetail<'_> = call(self.client, move |client| client.get(&path, &[])).await?;
        Ok(detail.settings.changeable.into_owned())
    }

    async fn proved(&self, state: &State) -> Result<Findings> {
        let path = state.path();
        call(self.client, move |client| Ok(client.proved(&path)?.findings)).await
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
        let mut found = self.client.proved(&state.path())?.findings;
        if self.first && found.edges.iter().any(|edge| edge.checked) {
            found.edges = found.edges.into_iter().filter(|edge| edge.checked).take(1).collect();
        }
        let edges: Vec<_> = found.edges.iter().map(|edge| edge.items.to_vec()).collect();
        let mut are_causes = self.needs.are_causes(edges.iter().map(Vec::as_slice)).into_iter();
        found.edges.retain(|_| are_causes.next() == Some(true));
        let dnf = formula(found.edges.iter().map(|edge| edge.items.iter()));
        output::report(json, &Hypergraph { findings: found.clone(), dnf }, output::hypergraph(&found))?;
        if found.edges.is_empty() && self.command.unmatched() > 0 {
            let runs = output::count(self.command.unmatched(), "run");
            output::note(&format!("{runs} would have counted, but the output did not match --yes-match"));
        }
        if self.first && found.edges.iter().any(|edge| edge.checked) {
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

fn deeper(depth: Depth, cap: usize, items: usize) -> Option<Depth> {
    let depth = Some(depth.of(items)).filter(|&depth| depth < cap)?;
    let next = LATER_DEPTHS.into_iter().find(|&next| next > depth);
    next.map(|next| Depth::UpTo(next.min(cap))).or((cap == items).then_some(Depth::Any))
}

/// Makes a request on another thread, so that Ctrl-C is heard meanwhile.
pub async fn call<T: Send + 'static>(
    client: &Client,
    request: impl FnOnce(&Client) -> Result<T> + Send + 'static,
) -> Result<T> {
    let client = client.clone();
    tokio::task::spawn_blocking(move || request(&client)).await?
}

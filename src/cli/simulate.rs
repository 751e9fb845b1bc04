//! `simulate`: what it costs to learn a hypergraph that is known.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::client::Client;
use super::exit::Failure;
use super::hints::Hints;
use super::lab::Lab;
use super::output;
use super::remote::Remote;
use super::server::Running;
use super::settings::{Draft, Settings};
use crate::api::{self, Depth, ErrorRates, Hypergraph, NewSession, Score, State, Status, Trait};
use crate::lattice::{Item, ItemSet};
use crate::session::MAX_ITEMS;
use crate::simulation::{Hidden, Instance, families};
use crate::strategy::bounds;

/// Drawing an edge compares it with all before it.
const MAX_EDGES: u64 = 10_000;

#[derive(clap::Args)]
pub struct Simulate {
    /// JSON with "items" (names), and "edges" and any "sides" (lists of positions in them, from 0); without it, a family is drawn
    #[arg(conflicts_with_all = ["family", "items", "edges", "size"])]
    file: Option<PathBuf>,

    #[arg(long, default_value = "uniform")]
    family: Family,

    /// The number of items
    #[arg(long, default_value_t = 96, value_parser = clap::value_parser!(u64).range(1..=MAX_ITEMS as u64))]
    items: u64,

    /// The number of edges, cliques or blocks
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u64).range(..=MAX_EDGES))]
    edges: u64,

    /// The number of items in each of them
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u64).range(1..=64))]
    size: u64,

    /// Use the file's "hints". With any hints, the search is also played without them, to show what they save
    #[arg(long, requires = "file")]
    with_hints: bool,

    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    hints: Hints,
    #[command(flatten)]
    remote: Remote,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Family {
    /// Edges drawn uniformly
    Uniform,
    /// A few items are in many edges
    Hubs,
    /// Every item is in one pair
    Matching,
    /// Disjoint cliques of pairs, and one edge hidden across them: hard when edges outnumber their size
    Cliques,
    /// Disjoint blocks, and one edge that lacks an item of each: hard when edges are few and large
    Needle,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Report {
    id: Uuid,
    seed: u64,
    status: Status,
    #[serde(flatten)]
    cost: Cost,
    without_hints: Option<Cost>,
    exhaustive: f64,
    exact: bool,
    hypergraph: Hypergraph,
}

#[derive(Serialize)]
struct Cost {
    experiments: usize,
    rounds: usize,
}

impl Cost {
    fn of(state: &State) -> Self {
        Self { experiments: state.progress.answered, rounds: state.progress.rounds }
    }
}

impl Simulate {
    pub fn run(self) -> Result<()> {
        let Draft { mut session, has_depth } = self.settings.over(Draft::default())?;
        let seed = *session.seed.get_or_insert_with(|| rand::random::<u32>().into());
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        // The planner starts from the same seed, and must not draw the same numbers.
        rng.set_stream(u64::MAX);
        let (names, hidden, depth) = match &self.file {
            Some(path) => {
                let (instance, hidden, sides) = load(path)?;
                session.sides.get_or_insert(sides);
                if self.with_hints {
                    add_hints(&instance, session.hints.get_or_insert_default())?;
                }
                (instance.items, hidden, instance.max_edge_size)
            }
            None => ((1..=self.items).map(|item| item.to_string()).collect(), self.draw(&mut rng)?, None),
        };
        session.items = names.iter().cloned().collect();
        if !has_depth {
            session.max_edge_size = Depth::UpTo(depth.unwrap_or(hidden.depth()));
        }
        let rules = session.check().and_then(|(items, settings)| settings.rules(&items));
        let rules = rules.map_err(|refusal| Failure::Refused(refusal.to_string()))?;
        let rates = session.error_rates.unwrap_or(ErrorRates::ZERO);

        let folder = tempfile::tempdir()?;
        let own =
            self.remote.server.is_none().then(|| Running::private(&folder.path().join("simulation.db"))).transpose()?;
        let client = own.as_ref().map_or_else(|| self.remote.connect(), |server| Ok(Client::of(server)))?;
        self.hints.read_into(&mut session, &client)?;
        let lab = Lab::new(&names, &hidden);
        let is_due = |edge: &&ItemSet| rules.seeks(edge) && rules.allows(edge);
        let due: Vec<_> = hidden.edges.iter().filter(is_due).collect();
        let bar = output::progress_bar(Some(due.len()))?;
        let mut slips = |truth| rng.random::<f64>() < if truth { rates.false_negative } else { rates.false_positive };
        let mut play = |session: &NewSession| {
            lab.play(&client, client.post("/sessions", session)?, &mut slips, |state| output::advance(&bar, state))
        };
        let state = play(&session)?;
        let unhinted = session.hints.take().map(|_| play(&session)).transpose()?;
        drop(bar);

        let hypergraph: Hypergraph = client.get(&format!("{}/hypergraph", state.path()), &[])?;
        let found: Vec<ItemSet> = hypergraph.findings.edges.iter().map(|edge| lab.pool(&edge.items)).collect();
        let missed = due.iter().filter(|edge| !found.contains(edge)).count();
        let wrong = found.iter().filter(|edge| !hidden.edges.contains(edge)).count();
        let exhaustive = bounds::sought(&rules);
        let mut lines = output::hypergraph(&hypergraph.findings);
        lines.push(match missed + wrong {
            0 => format!("This is exactly the hidden hypergraph (seed {seed})"),
            _ => format!("Against the hidden hypergraph: {missed} missed, {wrong} wrong (seed {seed})"),
        });
        lines.push(output::cost(&state, exhaustive));
        lines.extend(unhinted.iter().map(|state| format!("Without the hints: {}", output::progress(&state.progress))));
        let report = Report {
            id: state.id,
            seed,
            status: state.status,
            cost: Cost::of(&state),
            without_hints: unhinted.as_ref().map(Cost::of),
            exhaustive,
            exact: missed + wrong == 0,
            hypergraph,
        };
        output::report(self.remote.json, &report, lines)?;
        state.require_complete()?;
        ensure!(missed + wrong == 0, "the result is not the hidden hypergraph");
        Ok(())
    }

    fn draw(&self, rng: &mut ChaCha8Rng) -> Result<Hidden> {
        let [items, edges, size] = [self.items, self.edges, self.size].map(|count| count as usize);
        let hidden = match self.family {
            Family::Uniform => Some(families::uniform(rng, items, &vec![size; edges])),
            Family::Hubs => Some(families::hubs(rng, items, &vec![size; edges])),
            Family::Matching => Some(families::matching(rng, items)),
            Family::Cliques => families::cliques(rng, items, edges, size),
            Family::Needle => families::needle(rng, items, edges, size),
        };
        match hidden {
            Some(hidden) => Ok(hidden),
            None => bail!(Failure::Usage(
                "this family needs --edges and --size of 2 or more, and their product in --items".into()
            )),
        }
    }
}

/// Adds the file's hints, by name.
fn add_hints(instance: &Instance, named: &mut api::Hints) -> Result<()> {
    let hints = instance.hints.as_ref().context("--with-hints: the file has no \"hints\"")?;
    for (title, values) in &hints.traits {
        let given = instance.items.iter().zip(values).filter(|(_, value)| !value.is_null());
        let values = given.map(|(name, value)| Ok((name.clone(), Trait::deserialize(value)?)));
        named.traits.insert(title.clone(), values.collect::<Result<_>>().with_context(|| title.clone())?);
    }
    for (title, scores) in &hints.scores {
        let score = |&(ref set, score): &(Vec<Item>, f64)| Ok(Score { items: names(instance, set)?, score });
        named.scores.insert(title.clone(), scores.iter().map(score).collect::<Result<_>>().context("a hint")?);
    }
    Ok(())
}

fn names(instance: &Instance, set: &[Item]) -> Result<Vec<String>> {
    let name = |&item: &Item| {
        instance.items.get(item as usize).with_context(|| format!("there is no item {item}; they count from 0"))
    };
    set.iter().map(|item| name(item).cloned()).collect()
}

/// With the file's sides, by name.
fn load(path: &Path) -> Result<(Instance, Hidden, Vec<Vec<String>>)> {
    #[derive(Deserialize)]
    struct Screen {
        sides: Option<Vec<Vec<Item>>>,
    }
    let read = |bytes: Vec<u8>| {
        let instance: Instance = serde_json::from_slice(&bytes)?;
        let sides = serde_json::from_slice::<Screen>(&bytes)?.sides.unwrap_or_default();
        let sides = sides.iter().map(|side| names(&instance, side)).collect::<Result<_>>().context("sides")?;
        let hidden = instance.hidden().map_err(|cause| anyhow!(cause))?;
        anyhow::Ok((instance, hidden, sides))
    };
    read(output::read(path)?).with_context(|| path.display().to_string())
}

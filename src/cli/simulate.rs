//! `simulate`: what it costs to learn a hypergraph that is known.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::client::Client;
use super::exit::Failure;
use super::hints::Hints;
use super::lab::Lab;
use super::output;
use super::remote::Remote;
use super::server::Running;
use super::settings::{Settings, new_session, overlay};
use crate::api::Findings;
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

impl Simulate {
    pub fn run(self) -> Result<()> {
        let mut body = self.settings.body(json!({"seed": rand::random::<u32>()}))?;
        let mut rng = ChaCha8Rng::seed_from_u64(body["seed"].as_u64().unwrap_or_default());
        // The planner starts from the same seed, and must not draw the same numbers.
        rng.set_stream(u64::MAX);
        let (names, hidden, depth) = match &self.file {
            Some(path) => {
                let (instance, hidden, sides) = load(path)?;
                if body["sides"].is_null() {
                    body["sides"] = json!(sides);
                }
                if self.with_hints {
                    overlay(&mut body, json!({"hints": named_hints(&instance)?}));
                }
                (instance.items, hidden, instance.max_edge_size)
            }
            None => ((1..=self.items).map(|item| item.to_string()).collect(), self.draw(&mut rng)?, None),
        };
        body["items"] = json!(names);
        if body["max_edge_size"].is_null() {
            body["max_edge_size"] = depth.unwrap_or(hidden.depth()).into();
        }
        let rules = new_session(body.clone())?.check().and_then(|(items, settings)| settings.rules(&items));
        let rules = rules.map_err(|refusal| Failure::Refused(refusal.to_string()))?;
        let rate = |name| body["error_rates"][name].as_f64().unwrap_or(0.0);
        let errors = [rate("false_positive"), rate("false_negative")];

        let folder = tempfile::tempdir()?;
        let own =
            self.remote.server.is_none().then(|| Running::private(&folder.path().join("simulation.db"))).transpose()?;
        let client = own.as_ref().map_or_else(|| self.remote.connect(), |server| Ok(Client::of(server)))?;
        self.hints.read_into(&mut body, &client)?;
        let lab = Lab::new(&names, &hidden);
        let is_due = |edge: &&ItemSet| rules.seeks(edge) && rules.allows(edge);
        let due: Vec<_> = hidden.edges.iter().filter(is_due).collect();
        let bar = output::progress_bar(Some(due.len()))?;
        let mut slips = |truth: bool| rng.random::<f64>() < errors[usize::from(truth)];
        let state = lab.play(&client, client.post("/sessions", &new_session(body.clone())?)?, &mut slips, |state| {
            output::advance(&bar, state)
        })?;
        let hints = body.as_object_mut().and_then(|body| body.remove("hints")).filter(|hints| !hints.is_null());
        let unhinted = hints.map(|_| {
            lab.play(&client, client.post("/sessions", &new_session(body.clone())?)?, &mut slips, |state| {
                output::advance(&bar, state)
            })
        });
        let unhinted = unhinted.transpose()?.map(|state| state.progress);
        drop(bar);

        let result: Value = client.get(&format!("{}/hypergraph", state.path()), &[])?;
        let findings = Findings::deserialize(&result)?;
        let found: Vec<ItemSet> = findings.edges.iter().map(|edge| lab.pool(&edge.items)).collect();
        let missed = due.iter().filter(|edge| !found.contains(edge)).count();
        let wrong = found.iter().filter(|edge| !hidden.edges.contains(edge)).count();
        let exhaustive = bounds::sought(&rules);
        let report = json!({
            "id": state.id,
            "seed": body["seed"],
            "status": state.status,
            "experiments": state.progress.answered,
            "rounds": state.progress.rounds,
            "without_hints": unhinted.as_ref().map(|cost| json!({"experiments": cost.answered, "rounds": cost.rounds})),
            "exhaustive": exhaustive,
            "exact": missed + wrong == 0,
            "hypergraph": result,
        });
        output::print(self.remote.json, &report, |_: &IgnoredAny| {
            let mut lines = output::hypergraph(&findings);
            lines.push(match missed + wrong {
                0 => format!("This is exactly the hidden hypergraph (seed {})", body["seed"]),
                _ => format!("Against the hidden hypergraph: {missed} missed, {wrong} wrong (seed {})", body["seed"]),
            });
            lines.push(output::cost(&state, exhaustive));
            lines.extend(unhinted.as_ref().map(|cost| format!("Without the hints: {}", output::progress(cost))));
            lines
        })?;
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

/// The file's hints as a session takes them.
fn named_hints(instance: &Instance) -> Result<Value> {
    let hints = instance.hints.as_ref().context("--with-hints: the file has no \"hints\"")?;
    let mut named = json!({});
    for (title, values) in &hints.traits {
        named["traits"][title] =
            instance.items.iter().zip(values.iter().cloned()).filter(|(_, value)| !value.is_null()).collect();
    }
    for (title, scores) in &hints.scores {
        let score = |(set, score): &(Vec<Item>, f64)| {
            Ok(json!({"items": names(instance, set).context("a hint")?, "score": score}))
        };
        named["scores"][title] = scores.iter().map(score).collect::<Result<Value>>()?;
    }
    Ok(named)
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

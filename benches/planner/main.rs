//! The figures of `docs/benchmarks.md`: `cargo bench --bench planner -- --help`.

mod baseline;
#[path = "../common/mod.rs"]
mod common;
mod estimates;
mod knowledge;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Parser, Subcommand, value_parser};
use hyperprobe::evidence::Rules;
use hyperprobe::simulation::{Cost, Hidden, Instance, Trial, families};
use hyperprobe::strategy::guided::Guided;
use hyperprobe::strategy::{Halt, Proposal, Request, Strategy, bounds};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// Plays `guided` against simulated labs in memory, and prints the mean costs as Markdown.
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    section: Option<Section>,
    /// Runs for each row [default: 10; 3 for files and `fresh`; 200 for `one-round`; 1 for `estimates`]
    #[arg(long, global = true, value_parser = value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Fixes the hypergraphs and the planner's choices
    #[arg(long, global = true, default_value_t = 0)]
    seed: u64,
    /// Plays only the rows whose name holds this text
    #[arg(long, global = true)]
    only: Option<String>,
    /// Runs played at once
    #[arg(long, global = true, default_value_t = 1)]
    jobs: usize,
    /// Cargo passes this to every benchmark
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Section {
    /// Random hypergraphs, one experiment a round (the default)
    Random,
    /// Many experiments a round
    Plates,
    /// Caps on the pool size, bans, and depths that do not match the edges
    Limits,
    /// Hypergraphs from JSON files, with their items shuffled
    Real {
        /// Instance files, or folders of them
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// Experiments a round
        #[arg(long, default_value_t = 1)]
        batch: usize,
        /// The largest edges to look for [default: the file's `max_edge_size`, or its largest edge]
        #[arg(long)]
        depth: Option<usize>,
    },
    /// `guided` beside binary search with greedy covering pools, on the random families or on instance files
    Baseline { paths: Vec<PathBuf> },
    /// Instance files that carry `hints`: without them, with them, and with the same hints about other items
    Hints {
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// Experiments a round
        #[arg(long, default_value_t = 1)]
        batch: usize,
    },
    /// How often a design for one round identifies the edges
    OneRound,
    /// How often the ranges of what is left hold the truth
    Estimates {
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// Experiments a round
        #[arg(long, default_value_t = 1)]
        batch: usize,
    },
    /// A planner that keeps its state, beside one that starts anew before every query
    Fresh {
        /// Instance files, or folders of them, to play after the random families
        paths: Vec<PathBuf>,
    },
}

#[derive(Clone)]
enum Source {
    /// The size of each edge.
    Uniform(Vec<usize>),
    Hubs(Vec<usize>),
    Matching,
    File(Hidden),
}

/// One row of a table.
#[derive(Clone)]
struct Case {
    name: String,
    source: Source,
    rules: Rules,
    batch: usize,
    /// The number of random pairs that no pool may hold.
    bans: usize,

    player: Player,
}

#[derive(Clone, Copy)]
enum Player {
    Guided,
    Forgetful,
    Baseline(baseline::Busy),
}

struct Run {
    cost: Cost,
    seconds: f64,
}

/// Plans every round from the evidence alone.
struct Forgetful(u64);

impl Strategy for Forgetful {
    fn propose(&mut self, request: &Request<'_>) -> Result<Proposal, Halt> {
        Guided::new(self.0).propose(request)
    }
}

impl Case {
    fn new(name: impl Into<String>, items: usize, source: Source) -> Self {
        let depth = match &source {
            Source::Uniform(sizes) | Source::Hubs(sizes) => sizes.iter().copied().fold(1, usize::max),
            Source::Matching => 2,
            Source::File(hidden) => hidden.depth(),
        };
        let rules = Rules::new(items, depth);
        Self { name: name.into(), source, rules, batch: 1, bans: 0, player: Player::Guided }
    }

    fn read(path: &Path) -> Result<Self> {
        let instance: Instance = serde_json::from_slice(&std::fs::read(path)?)?;
        let hidden = instance.hidden().map_err(|reason| anyhow!(reason))?;
        let case =
            Self::new(path.file_stem().unwrap_or_default().to_string_lossy(), hidden.items, Source::File(hidden));
        Ok(case.with_depth(instance.max_edge_size))
    }

    fn with_depth(mut self, depth: Option<usize>) -> Self {
        self.rules.depth = depth.unwrap_or(self.rules.depth).min(self.rules.items);
        self
    }

    fn varied(&self, how: &str, change: impl FnOnce(&mut Self)) -> Self {
        let mut case = Self { name: format!("{}, {how}", self.name), ..self.clone() };
        change(&mut case);
        case
    }

    fn batched(&self, batch: usize) -> Self {
        self.varied(&format!("{batch} a round"), |case| case.batch = batch)
    }

    fn capped(&self, cap: usize) -> Self {
        self.varied(&format!("pools up to {cap}"), |case| case.rules.cap = cap)
    }

    fn draw(&self, rng: &mut ChaCha8Rng) -> Hidden {
        match &self.source {
            Source::Uniform(sizes) => families::uniform(rng, self.rules.items, sizes),
            Source::Hubs(sizes) => families::hubs(rng, self.rules.items, sizes),
            Source::Matching => families::matching(rng, self.rules.items),
            Source::File(hidden) => families::shuffled(rng, hidden),
        }
    }

    /// It bounds the mean only where the edges are a uniform draw of one size, and all must be found.
    fn counting_bound(&self) -> Option<f64> {
        let Source::Uniform(sizes) = &self.source else { return None };
        let size = *sizes.iter().all_equal_value().ok()?;
        (size <= self.rules.depth && self.bans == 0).then(|| bounds::counting(self.rules.items, size, sizes.len()))
    }

    fn play(&self, mut rng: ChaCha8Rng) -> Result<Run> {
        let (hidden, seed) = (self.draw(&mut rng), rng.random());
        let forbidden = families::uniform(&mut rng, hidden.items, &vec![2; self.bans]).edges.into_iter().collect();
        let mut trial = Trial::new(Rules { forbidden, ..self.rules.clone() }, self.batch);

        let began = Instant::now();
        let cost = match self.player {
            Player::Guided => common::play(&mut trial, &mut Guided::new(seed), &hidden, &mut rng)?,
            Player::Forgetful => common::play(&mut trial, &mut Forgetful(seed), &hidden, &mut rng)?,
            Player::Baseline(busy) => baseline::play(&mut trial, &hidden, busy, &mut rng),
        };
        let (seconds, exact) = (began.elapsed().as_secs_f64(), common::is_exact(&trial, &hidden));
        ensure!(exact, "the result is wrong");
        Ok(Run { cost, seconds })
    }
}

impl Options {
    /// Run `i` of every case of a family meets the same hypergraph, so that rows can be compared.
    fn play(&self, case: &Case, usual_runs: u64) -> Result<Vec<Run>> {
        self.repeat(usual_runs, |rng| case.play(rng)).with_context(|| case.name.clone())
    }

    fn repeat<T: Send>(&self, usual_runs: u64, play: impl Fn(ChaCha8Rng) -> Result<T> + Sync) -> Result<Vec<T>> {
        let play = |run| {
            let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
            rng.set_stream(run);
            play(rng).with_context(|| format!("run {run}"))
        };
        (0..self.runs.unwrap_or(usual_runs)).into_par_iter().map(play).collect()
    }

    fn wants(&self, case: &Case) -> bool {
        self.only.as_ref().is_none_or(|text| case.name.contains(text))
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    rayon::ThreadPoolBuilder::new().num_threads(options.jobs).build_global()?;
    let uniform = |name, items, sizes: &[usize]| Case::new(name, items, Source::Uniform(sizes.to_vec()));
    let singles = uniform("singles-1000", 1000, &[1; 10]);
    let pairs = uniform("pairs-96", 96, &[2; 10]);
    let many_pairs = uniform("pairs-384", 384, &[2; 30]);
    let triples = uniform("triples-96", 96, &[3; 8]);
    let sparse = uniform("triples-10000", 10_000, &[3; 5]);
    let mixed = uniform("mixed-200", 200, &[1, 2, 2, 2, 3, 3, 3, 4, 4, 4]);
    let wide = uniform("wide-100", 100, &[8; 3]);
    let matching = Case::new("matching-48", 48, Source::Matching);
    let hubs = Case::new("hubs-200", 200, Source::Hubs([vec![2; 10], vec![3; 20]].concat()));

    match options.section.as_ref().unwrap_or(&Section::Random) {
        Section::Random => {
            let huge = uniform("pairs-100000", 100_000, &[2; 10]);
            costs(&options, 10, [singles, pairs, many_pairs, triples, sparse, huge, mixed, wide, matching, hubs])
        }
        Section::Plates => {
            let wide_pairs = uniform("pairs-10000", 10_000, &[2; 10]);
            let plates = [&singles, &pairs, &triples, &mixed, &hubs, &many_pairs, &wide_pairs, &sparse]
                .map(|case| case.batched(96));
            costs(&options, 10, plates.into_iter().chain([pairs.batched(8), many_pairs.batched(384)]))
        }
        Section::Limits => {
            let cases = [
                pairs.capped(10),
                pairs.capped(10).batched(96),
                triples.capped(24),
                uniform("pairs-1000", 1000, &[2; 10]).capped(30).batched(384),
                pairs.varied("20 banned pairs", |case| case.bans = 20),
                pairs.varied("any size", |case| case.rules.depth = case.rules.items),
                mixed.varied("edges up to 2", |case| case.rules.depth = 2),
            ];
            costs(&options, 10, cases)
        }
        &Section::Real { ref paths, batch, depth } => {
            costs(&options, 3, instances(paths)?.into_iter().map(|case| Case { batch, ..case.with_depth(depth) }))
        }
        Section::Baseline { paths } if paths.is_empty() => {
            compare(&options, 10, [singles, pairs, many_pairs, triples, mixed, matching, hubs])
        }
        Section::Baseline { paths } => compare(&options, 3, instances(paths)?),
        Section::Hints { paths, batch } => knowledge::hints(&options, &files(paths)?, *batch),
        Section::OneRound => knowledge::one_round(&options),
        Section::Estimates { paths, batch } => estimates::coverage(&options, instances(paths)?, *batch),
        Section::Fresh { paths } => {
            fresh(&options, [pairs, triples, matching, hubs].into_iter().chain(instances(paths)?))
        }
    }
}

fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let entries: Vec<_> = path.read_dir()?.map_ok(|entry| entry.path()).try_collect()?;
            files.extend(entries.into_iter().filter(|file| file.extension() == Some("json".as_ref())).sorted());
        } else {
            files.push(path.clone());
        }
    }
    Ok(files)
}

fn instances(paths: &[PathBuf]) -> Result<Vec<Case>> {
    files(paths)?
        .iter()
        .map(|file| Case::read(file).with_context(|| format!("cannot read {}", file.display())))
        .collect()
}

fn heading(columns: &[&str]) {
    println!("| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}

fn mean(runs: &[Run], figure: impl Fn(&Run) -> f64) -> f64 {
    runs.iter().map(figure).sum::<f64>() / runs.len() as f64
}

fn experiments(runs: &[Run]) -> f64 {
    mean(runs, |run| run.cost.experiments as f64)
}

fn rounds(runs: &[Run]) -> f64 {
    mean(runs, |run| run.cost.rounds as f64)
}

/// Planning, with the upkeep of the evidence and the proof.
fn milliseconds_a_round(runs: &[Run]) -> f64 {
    1e3 * mean(runs, |run| run.seconds) / rounds(runs)
}

fn costs(options: &Options, usual_runs: u64, cases: impl IntoIterator<Item = Case>) -> Result<()> {
    heading(&["Case", "Items", "Edges", "Depth", "Runs", "Counting bound", "Experiments", "Rounds", "ms a round"]);
    for case in cases.into_iter().filter(|case| options.wants(case)) {
        let runs = options.play(&case, usual_runs)?;
        println!(
            "| {} | {} | {} | {} | {} | {} | {:.1} | {:.1} | {:.1} |",
            case.name,
            case.rules.items,
            case.draw(&mut ChaCha8Rng::seed_from_u64(options.seed)).edges_up_to(case.rules.depth).len(),
            case.rules.depth,
            runs.len(),
            case.counting_bound().map_or("–".into(), |bound| bound.to_string()),
            experiments(&runs),
            rounds(&runs),
            milliseconds_a_round(&runs),
        );
    }
    Ok(())
}

fn compare(options: &Options, usual_runs: u64, cases: impl IntoIterator<Item = Case>) -> Result<()> {
    heading(&["Case", "Baseline", "guided", "Ratio"]);
    let mut ratios = Vec::new();
    for case in cases.into_iter().filter(|case| options.wants(case)) {
        // On a dense hypergraph it can be cheapest to test every set.
        let mut baseline = bounds::exhaustive(case.rules.items, case.rules.depth);
        for busy in [baseline::Busy::First, baseline::Busy::Last] {
            let runs = options.play(&Case { player: Player::Baseline(busy), ..case.clone() }, usual_runs)?;
            baseline = baseline.min(experiments(&runs));
        }
        let guided = experiments(&options.play(&case, usual_runs)?);
        println!("| {} | {baseline:.0} | {guided:.0} | {:.2} |", case.name, baseline / guided);
        ratios.push((baseline / guided).ln());
    }
    println!("\nThe geometric mean of the ratios is {:.2}.", (ratios.iter().sum::<f64>() / ratios.len() as f64).exp());
    Ok(())
}

fn fresh(options: &Options, cases: impl Iterator<Item = Case>) -> Result<()> {
    heading(&[
        "Case",
        "Runs",
        "Experiments, kept",
        "Experiments, fresh",
        "Ratio",
        "ms a round, kept",
        "ms a round, fresh",
    ]);
    for case in cases.filter(|case| options.wants(case)) {
        let kept = options.play(&case, 3)?;
        let fresh = options.play(&case.varied("fresh", |case| case.player = Player::Forgetful), 3)?;
        println!(
            "| {} | {} | {:.1} | {:.1} | {:.2} | {:.1} | {:.1} |",
            case.name,
            kept.len(),
            experiments(&kept),
            experiments(&fresh),
            experiments(&fresh) / experiments(&kept),
            milliseconds_a_round(&kept),
            milliseconds_a_round(&fresh),
        );
    }
    Ok(())
}

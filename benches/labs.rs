//! The default's figures in `docs/benchmarks.md`: `cargo bench --bench labs -- --help`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use clap::{Parser, ValueEnum};
use hyperprobe::lattice::search::Cancel;
use hyperprobe::planner::Planner;
use hyperprobe::session::{Answer, Entry, NewSession, Reading, Session, Status};
use hyperprobe::simulation::{Faults, FaultyLab, Hidden, Instance, families};
use itertools::iproduct;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde_json::{Value, json};

/// A run that takes more experiments than this counts as unfinished.
const GIVE_UP: usize = 6000;

/// Plays whole sessions in memory against labs whose faults they are not told, and prints the means as Markdown.
#[derive(Parser)]
struct Options {
    #[arg(value_enum, default_value_t = Table::Faults)]
    table: Table,
    /// Runs for each row
    #[arg(long, default_value_t = 40)]
    runs: u64,
    /// The first run's seed, which fixes the hypergraph, the lab's faults and the planner's choices
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Plays only the rows whose name holds this text
    #[arg(long)]
    only: Option<String>,
    /// For `real`: JSON files with `items` and `edges`
    #[arg(long, num_args = 1..)]
    instances: Vec<PathBuf>,
    /// Prints each entry of the logs
    #[arg(long)]
    trace: bool,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    /// Labs without a fault
    Clean,
    /// Errors, maskers, dilution and failed wells, alone and together
    Faults,
    /// Few edges, so that little is known of the assay, and searches of any depth
    Sparse,
    /// Error rates that the session is told
    Declared,
    /// Each pair of rates from 0 to 5%
    Grid,
    /// The instances, without a fault and with 2% errors
    Real,
}

#[derive(Clone)]
struct Row {
    name: String,
    shape: Shape,
    faults: Faults,
    settings: Value,
}

#[derive(Clone)]
enum Shape {
    /// The number of items, and the sizes of the edges.
    Random(usize, Vec<usize>),
    Real(Hidden),
}

struct Outcome {
    experiments: usize,
    rounds: usize,
    is_finished: bool,
    is_wrong: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    println!(
        "| Lab | Experiments | Rounds | Wrong | Unfinished | ms a run |\n| --- | ---: | ---: | ---: | ---: | ---: |"
    );
    for row in rows(&options)?.iter().filter(|row| options.only.as_ref().is_none_or(|only| row.name.contains(only))) {
        let (began, seeds) = (Instant::now(), options.seed..options.seed + options.runs);
        let outcomes: Vec<_> =
            seeds.into_par_iter().map(|seed| play(row, seed, options.trace)).collect::<Result<_>>()?;
        let sum = |of: fn(&Outcome) -> usize| outcomes.iter().map(of).sum::<usize>();
        let runs = options.runs as f64;
        println!(
            "| {} | {:.1} | {:.1} | {} of {runs} | {} | {:.0} |",
            row.name,
            sum(|it| it.experiments) as f64 / runs,
            sum(|it| it.rounds) as f64 / runs,
            sum(|it| it.is_wrong.into()),
            sum(|it| (!it.is_finished).into()),
            began.elapsed().as_secs_f64() * 1000.0 / runs
        );
    }
    Ok(())
}

fn play(row: &Row, seed: u64, trace: bool) -> Result<Outcome> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let hidden = match &row.shape {
        Shape::Random(items, sizes) => families::uniform(rng, *items, sizes),
        Shape::Real(hidden) => families::shuffled(rng, hidden),
    };
    let mut settings = json!({"items": hidden.items, "max_edge_size": hidden.depth(), "seed": seed});
    row.settings.as_object().into_iter().flatten().for_each(|(key, value)| settings[key] = value.clone());
    let mut session = Session::fold(serde_json::from_value::<NewSession>(settings)?.into_entries(0)?)?;
    let (mut lab, mut planner) = (FaultyLab::new(&hidden, row.faults.clone(), !seed), Planner::default());
    while matches!(session.status(), Status::Planning | Status::Running) && session.queries().len() < GIVE_UP {
        let entries = if session.needs_plan() {
            planner.plan(&session, &Cancel::default())
        } else {
            let pending = &session.queries()[session.progress().answered..];
            let answers =
                pending.iter().map(|query| (query.id, lab.test(&query.pool).map_or(Answer::Failed, Answer::from)));
            vec![Entry::Answered { readings: answers.map(|(query, answer)| Reading::new(query, answer)).collect() }]
        };
        for entry in &entries {
            session.apply(entry)?;
            if trace {
                print(&session, entry, &hidden);
            }
        }
    }
    let found: Vec<_> = session.edges().into_iter().map(|edge| edge.items).collect();
    let due = hidden.edges_up_to(session.settings().max_edge_size.of(hidden.items));
    let is_right = due.iter().all(|edge| found.contains(edge)) && found.iter().all(|edge| hidden.edges.contains(edge));
    let (progress, is_finished) = (session.progress(), session.status() == Status::Complete);
    if !is_finished || !is_right {
        eprintln!("{}: seed {seed} is {:?} with {} of {} edges", row.name, session.status(), found.len(), due.len());
    }
    Ok(Outcome {
        experiments: progress.answered,
        rounds: progress.rounds,
        is_finished,
        is_wrong: is_finished && !is_right,
    })
}

fn print(session: &Session, entry: &Entry, hidden: &Hidden) {
    match entry {
        Entry::Issued(_) => {}
        Entry::Answered { readings } => {
            for query in readings.iter().filter_map(|reading| session.query(reading.query).ok()) {
                let pool =
                    if query.pool.len() < 7 { format!("{:?}", query.pool) } else { query.pool.len().to_string() };
                let is_true = query.answer == Some(hidden.reacts(&query.pool).into());
                let (round, answer) = (query.round.unwrap_or(0), query.answer.unwrap_or(Answer::Failed));
                let (edges, mark) = (session.progress().edges, if is_true { "" } else { " (!)" });
                println!("{} in {round}, {edges} edges: {:?} {pool} {answer}{mark}", query.id, query.purpose);
            }
        }
        Entry::Completed(_) => println!("complete"),
        other => println!("{}", json!(other)),
    }
}

fn errors(false_positive: f64, false_negative: f64) -> Faults {
    Faults { false_positive, false_negative, ..Faults::default() }
}

fn rows(options: &Options) -> Result<Vec<Row>> {
    let random = |name: &str, items, sizes: &[usize], faults, settings| Row {
        name: name.into(),
        shape: Shape::Random(items, sizes.into()),
        faults,
        settings,
    };
    let pairs = |name: &str, faults, settings| random(name, 96, &[2; 10], faults, settings);
    let told = |name: &str, items, sizes: &[usize], p, q, mut settings: Value| {
        settings["error_rates"] = json!({"false_positive": p, "false_negative": q});
        random(name, items, sizes, errors(p, q), settings)
    };
    let (none, plates, wet) =
        (|| json!({}), || json!({"batch_size": 96}), || json!({"batch_size": 96, "max_pool_size": 10}));
    let (clean, slips) = (Faults::default, || errors(0.02, 0.02));
    let (masked, diluted) =
        (|| Faults { masked_edges: 3, ..clean() }, || Faults { seen_up_to: Some(16..=48), ..clean() });
    let (mixed, depth_2) = ([2, 2, 2, 2, 2, 3, 3, 3, 3, 3], || json!({"max_edge_size": 2}));
    Ok(match options.table {
        Table::Clean => vec![
            random("10 singles in 1,000", 1000, &[1; 10], clean(), none()),
            pairs("10 pairs in 96", clean(), none()),
            random("8 triples in 96", 96, &[3; 8], clean(), none()),
            random("one edge of 4 in 700, depth 3", 700, &[4], clean(), json!({"max_edge_size": 3})),
            random("nothing in 96", 96, &[], clean(), depth_2()),
            pairs("pairs, plates", clean(), plates()),
            pairs("pairs, pools of 10", clean(), json!({"max_pool_size": 10})),
            pairs("pairs, plates with pools of 10", clean(), wet()),
        ],
        Table::Faults => vec![
            pairs("0.5% errors", errors(0.005, 0.005), none()),
            pairs("2% errors", slips(), none()),
            pairs("5% errors", errors(0.05, 0.05), none()),
            pairs("15% of reactions missed", errors(0.0, 0.15), none()),
            pairs("plates: 2% errors", slips(), plates()),
            pairs("plates: 2% errors, 3% failed, pools of 10", Faults { failed: 0.03, ..slips() }, wet()),
            random("5 pairs and 5 triples in 64, depth 2, 2% errors", 64, &mixed, slips(), depth_2()),
            pairs("3 edges masked", masked(), none()),
            random("2 singles in 200, both masked", 200, &[1; 2], masked(), none()),
            pairs("plates: 3 edges masked", masked(), plates()),
            pairs("an inhibitor, 2% errors", Faults { inhibitors: 1, ..slips() }, none()),
            pairs("plates: two inhibitors", Faults { inhibitors: 2, ..clean() }, plates()),
            pairs("fading beyond 16 to 48 items", diluted(), none()),
            random(
                "plates: 20 pairs in 100, fading beyond 10 to 60",
                100,
                &[2; 20],
                Faults { seen_up_to: Some(10..=60), ..clean() },
                plates(),
            ),
            random("5 pairs and 5 triples, depth 2, 3 masked", 64, &mixed, masked(), depth_2()),
            pairs(
                "all at once",
                Faults { inhibitors: 1, masked_edges: 2, failed: 0.03, seen_up_to: Some(16..=48), ..slips() },
                none(),
            ),
        ],
        Table::Sparse => {
            let (deep, any) = (|| json!({"max_edge_size": 3}), || json!({"max_edge_size": "any"}));
            vec![
                random("a pair in 100, depth 3, 20% missed", 100, &[2], errors(0.0, 0.2), deep()),
                random(
                    "a single in 200, depth 3, three inhibitors",
                    200,
                    &[1],
                    Faults { inhibitors: 3, ..clean() },
                    deep(),
                ),
                random("a pair in 100, any depth, 5% false yeses", 100, &[2], errors(0.05, 0.0), any()),
                random("4 pairs in 40, any depth, 2% errors", 40, &[2; 4], slips(), any()),
                told("a pair in 100, any depth, 67% missed and declared", 100, &[2], 0.0, 0.67, any()),
            ]
        }
        Table::Declared => vec![
            told("pairs, 5% and 5%", 96, &[2; 10], 0.05, 0.05, none()),
            told("triples, 1% and 10%", 96, &[3; 8], 0.01, 0.1, none()),
            told("plates: 2% and 10%", 96, &[2; 10], 0.02, 0.1, plates()),
            told(
                "plates: 8 pairs in 120, 3%, pools of 8",
                120,
                &[2; 8],
                0.03,
                0.03,
                json!({"batch_size": 96, "max_pool_size": 8}),
            ),
            told("pairs, 0% and 67%", 96, &[2; 10], 0.0, 0.67, none()),
        ],
        Table::Grid => iproduct!([0, 1, 2, 5], [0, 1, 2, 5])
            .map(|(p, q)| pairs(&format!("{p}% and {q}%"), errors(f64::from(p) / 100.0, f64::from(q) / 100.0), none()))
            .collect(),
        Table::Real => {
            let mut rows = Vec::new();
            for path in &options.instances {
                let text = std::fs::read(path).with_context(|| path.display().to_string())?;
                let hidden = serde_json::from_slice::<Instance>(&text)?.hidden().map_err(|cause| anyhow!(cause))?;
                let name = path.file_stem().unwrap_or_default().display();
                for (lab, faults) in [("clean", clean()), ("2% errors", slips())] {
                    rows.push(Row {
                        name: format!("{name}, {lab}"),
                        shape: Shape::Real(hidden.clone()),
                        faults,
                        settings: none(),
                    });
                }
            }
            rows
        }
    })
}

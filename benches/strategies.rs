//! The figures of `docs/strategies.md`: `cargo bench --bench strategies -- [costs] [families] [forecast] [levelwise]`.

mod common;

use std::collections::BTreeMap;
use std::time::Instant;

use hyperprobe::evidence::{Noise, Rules};
use hyperprobe::simulation::{Cost, Hidden, Trial, families};
use hyperprobe::strategy::guided::Guided;
use hyperprobe::strategy::levelwise::Levelwise;
use hyperprobe::strategy::paper::cover_free::{CoverFree, Shape};
use hyperprobe::strategy::paper::{Algorithm, Choice, DEFAULT_DELTA, Paper, Parameters};
use hyperprobe::strategy::{Strategy, bounds};
use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

const DRAWS: u64 = 5;
/// A run is given up after this many experiments.
const GIVE_UP: usize = 20_000;

type Draw = fn(&mut ChaCha8Rng) -> Hidden;

fn main() {
    let wanted = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect_vec();
    let parts: [(&str, fn()); 4] =
        [("costs", costs), ("families", family_sizes), ("forecast", forecast), ("levelwise", levelwise)];
    for (name, run) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            run();
        }
    }
}

/// The mean experiments and rounds; `None` if the strategy refuses or a run is given up.
fn mean_cost(
    draw: impl Fn(&mut ChaCha8Rng) -> Hidden,
    rules: &Rules,
    batch: usize,
    strategy: impl Fn(u64) -> Option<Box<dyn Strategy>>,
) -> Option<(f64, f64)> {
    let mut total = Cost::default();
    for seed in 0..DRAWS {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let hidden = draw(&mut rng);
        let mut trial = Trial { budget: Some(GIVE_UP), ..Trial::new(rules.clone(), batch) };
        let cost = common::play(&mut trial, strategy(seed)?.as_mut(), &hidden, &mut rng);
        let cost = cost.ok().filter(|cost| cost.experiments < GIVE_UP)?;
        assert!(rules.noise.is_some() || common::is_exact(&trial, &hidden));
        total = Cost { experiments: total.experiments + cost.experiments, rounds: total.rounds + cost.rounds };
    }
    Some((total.experiments as f64 / DRAWS as f64, total.rounds as f64 / DRAWS as f64))
}

fn short(count: f64) -> String {
    if count < 1e6 { format!("{count:.0}") } else { format!("{count:.0e}") }
}

fn costs() {
    let cases: [(&str, Draw); 6] = [
        ("3 edges of 8", |rng| families::uniform(rng, 100, &[8; 3])),
        ("needle, 3 blocks of 4", |rng| families::needle(rng, 40, 3, 4).unwrap()),
        ("10 pairs", |rng| families::uniform(rng, 96, &[2; 10])),
        ("8 triples", |rng| families::uniform(rng, 96, &[3; 8])),
        ("40 pairs", |rng| families::uniform(rng, 96, &[2; 40])),
        ("3 cliques of 5", |rng| families::cliques(rng, 40, 3, 5).unwrap()),
    ];
    println!("| Target | n, r, s | Lower bound | I | II | III | IV | V | paper | levelwise | guided |");
    for (name, draw) in cases {
        let sample = draw(&mut ChaCha8Rng::seed_from_u64(0));
        let (n, r, s) = (sample.items, sample.depth(), sample.edges.len() + 1);
        let parameters = Parameters { n, r, s: Some(s), delta: DEFAULT_DELTA };
        let cost = |strategy: &dyn Fn(u64) -> Option<Box<dyn Strategy>>| {
            mean_cost(draw, &Rules::new(n, r), 1, strategy).map_or("–".into(), |(experiments, _)| short(experiments))
        };
        let algorithms = Algorithm::ALL.map(|algorithm| {
            let choice = Choice::new(Some(algorithm), parameters).ok();
            let cost = cost(&|seed| Some(Box::new(Paper::new(choice?, seed))));
            format!("{cost} ({})", short(algorithm.bound(parameters)))
        });
        let lower = [bounds::counting, bounds::cliques, bounds::needle].map(|bound| bound(n, r, s - 1));
        println!(
            "| {name} | {n}, {r}, {s} | {} | {} | {:?} | {} | {} |",
            short(lower.into_iter().fold(0.0, f64::max)),
            algorithms.join(" | "),
            Choice::new(None, parameters).unwrap().algorithm,
            cost(&|_| Some(Box::new(Levelwise::new()))),
            cost(&|seed| Some(Box::new(Guided::new(seed)))),
        );
    }
}

fn family_sizes() {
    println!("| (n, (s, r)) | Deterministic | Random | Milliseconds to build |");
    for (n, s, r) in [(20, 10, 2), (24, 3, 8), (24, 2, 2), (1000, 3, 2), (100_000, 3, 2), (100_000, 10, 2)] {
        let (shape, began) = (Shape::new(n, s, r), Instant::now());
        let (rows, random) = (CoverFree::deterministic(shape).size(), shape.random_size(DEFAULT_DELTA));
        println!("| ({n}, ({s}, {r})) | {} | {} | {} |", short(rows), short(random), began.elapsed().as_millis());
    }
}

fn forecast() {
    let noisy = Some(Noise { false_positive: 0.05, false_negative: 0.05, confidence: 0.99 });
    let cases = [
        (1000, 1, 10, None, 1, None),
        (96, 2, 10, None, 1, None),
        (96, 3, 8, None, 1, None),
        (100, 8, 3, None, 1, None),
        (384, 2, 30, None, 1, None),
        (10_000, 3, 5, None, 1, None),
        (100_000, 2, 10, None, 1, None),
        (96, 2, 10, Some(10), 1, None),
        (96, 3, 8, Some(24), 1, None),
        (96, 2, 10, None, 96, None),
        (1000, 2, 10, Some(30), 384, None),
        (96, 2, 10, None, 1, noisy),
    ];
    println!("| Items | Edges | Cap | Batch | Errors | Experiments | Off by | Rounds | Off by |");
    for (items, size, count, cap, batch, noise) in cases {
        let rules = Rules { cap: cap.unwrap_or(items), noise, ..Rules::new(items, size) };
        let forecast = bounds::forecast(&rules, &BTreeMap::from([(size, count)]), batch);
        let draw = |rng: &mut ChaCha8Rng| families::uniform(rng, items, &vec![size; count]);
        let (experiments, rounds) = mean_cost(draw, &rules, batch, |seed| Some(Box::new(Guided::new(seed)))).unwrap();
        println!(
            "| {items} | {count} of {size} | {} | {batch} | {} | {:.0} | {:+.0}% | {:.0} | {:+.0}% |",
            cap.map_or(String::new(), |cap| cap.to_string()),
            noise.map_or(String::new(), |noise| noise.false_positive.to_string()),
            forecast.experiments,
            100.0 * (forecast.experiments / experiments - 1.0),
            forecast.rounds,
            100.0 * (forecast.rounds / rounds - 1.0),
        );
    }
}

/// The time per answer, with the evidence and the proof, as the answers grow tenfold again and again.
fn levelwise() {
    let hidden = families::uniform(&mut ChaCha8Rng::seed_from_u64(0), 1001, &[2; 30]);
    let (mut trial, mut strategy) = (Trial::new(Rules::new(hidden.items, 2), 1), Levelwise::new());
    println!("| Up to answer | Microseconds per answer |");
    for until in [500, 5_000, 50_000, 500_000] {
        let (from, began) = (trial.cost.experiments, Instant::now());
        trial.budget = Some(until);
        trial.run(&mut strategy, |pool| hidden.reacts(pool)).unwrap();
        println!("| {until} | {:.1} |", began.elapsed().as_secs_f64() * 1e6 / (until - from) as f64);
    }
}

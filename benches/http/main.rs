//! The service's speed and memory, over HTTP, against the real binary on a SQLite file under `$TMPDIR`.
//!
//! `cargo bench --bench http` runs every part, and `cargo bench --bench http -- throughput memory` some.
//! With `BENCH_DATABASE_URL` set to an empty PostgreSQL database, `throughput` runs on that.
//! `HYPERPROBE_BINARY` names another binary to measure, such as an earlier release. CPU time and memory need Linux.

#[path = "../../tests/common/mod.rs"]
mod common;
mod load;
mod meter;
mod routes;
mod settings;

use std::time::Instant;

use common::Lab;
use hyperprobe::simulation::families;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

fn main() {
    let parts: [(&str, fn()); 6] = [
        ("throughput", load::throughput),
        ("memory", load::memory),
        ("long", load::long_session),
        ("polling", load::polling),
        ("routes", || meter::usual_and_tenfold(routes::measure)),
        ("settings", || meter::usual_and_tenfold(settings::measure)),
    ];
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    assert!(wanted.iter().all(|name| parts.iter().any(|(part, _)| part == name)), "unknown part in {wanted:?}");
    for (name, run) in parts.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|part| part == name)) {
        println!("\n## {name}");
        run();
    }
}

/// A lab with random reacting pairs among the items "1" to "n".
fn random_lab(seed: u64, items: usize, pairs: usize) -> Lab {
    let hidden = families::uniform(&mut ChaCha8Rng::seed_from_u64(seed), items, &vec![2; pairs]);
    Lab { edges: hidden.edges.iter().map(|edge| edge.iter().map(|item| (item + 1).to_string()).collect()).collect() }
}

/// `settings`, for a lab that is taken at its word.
fn ideal(mut settings: Value) -> Value {
    settings["error_rates"] = json!({"false_positive": 0, "false_negative": 0});
    settings["spot_checks"] = false.into();
    settings
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = Instant::now();
    let outcome = work();
    (began.elapsed().as_secs_f64() * 1e3, outcome)
}

fn quantile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() as f64 * share) as usize]
}

/// Runs `work` on `count` threads, and joins their lists.
fn in_parallel<T: Send>(count: u64, work: impl Fn(u64) -> Vec<T> + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = (0..count).map(|number| scope.spawn(move || work(number))).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}

//! Many answers, many sessions, and a large plan in the background.

use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::json;

use crate::common::{Client, Server, endless_study};
use crate::meter::{cpu_milliseconds, mebibytes};
use crate::{ideal, in_parallel, milliseconds, quantile, random_lab};

const RUN: Duration = Duration::from_secs(8);

/// A cycle is one request: an answer goes to disk, and the next query is planned, stored and returned.
pub fn throughput() {
    let database = std::env::var("BENCH_DATABASE_URL").unwrap_or_else(|_| "sqlite://hyperprobe.db".into());
    let usual = json!({"items": 96, "max_edge_size": 2});
    let by = |strategy| ideal(json!({"items": 96, "max_edge_size": 2, "strategy": strategy}));
    let studies = [
        ("the defaults", usual),
        ("`guided`, ideal lab", by("guided")),
        ("`sieve`, ideal lab", by("sieve")),
        ("`levelwise`, ideal lab", by("levelwise")),
    ];
    println!("| | clients | cycles/s | p50, ms | p99, ms | CPU ms a cycle |\n| --- |{}", " ---: |".repeat(5));
    for ((label, study), clients) in studies.iter().cartesian_product([1, 8]) {
        let server = Server::with(&[("HYPERPROBE_DATABASE_URL", &database)]);
        let began = Instant::now();
        let cycles = in_parallel(clients, |number| {
            let (client, mut cycles) = (server.member("bench", "operator"), Vec::new());
            for seed in (number * 1000..).take_while(|_| began.elapsed() < RUN) {
                let lab = random_lab(seed, 96, 10);
                let mut settings = study.clone();
                settings["seed"] = seed.into();
                let mut state = client.create(settings).1;
                while state["status"] == "running" && began.elapsed() < RUN {
                    let (took, next) = milliseconds(|| lab.step(&client, &state));
                    cycles.push(took);
                    state = next;
                }
            }
            cycles
        });
        let rate = cycles.len() as f64 / began.elapsed().as_secs_f64();
        let (median, tail) = (quantile(&cycles, 0.5), quantile(&cycles, 0.99));
        let cpu = cpu_milliseconds(&server) / cycles.len() as f64;
        println!("| {label} | {clients} | {rate:.0} | {median:.2} | {tail:.2} | {cpu:.2} |");
    }
}

pub fn memory() {
    let server = Server::start();
    server.get("/readyz").expect(200);
    println!("idle: {:.1} MiB", mebibytes(&server, "VmRSS:"));

    let create = |seed| server.create(json!({"items": 96, "max_edge_size": 2, "seed": seed}));
    in_parallel(8, |number| (0..9_000 / 8).map(|seed| drop(create(number * 10_000 + seed))).collect());
    let active: Vec<_> = (0..1_000).map(|seed| (random_lab(seed, 96, 10), create(seed).0)).collect();
    let open = |path: &str| server.open("GET", &format!("{path}/events"), &[], b"").unwrap();
    let streams: Vec<_> = active.iter().take(500).map(|(_, path)| open(path)).collect();
    in_parallel(8, |number| {
        let own = active.iter().skip(number as usize).step_by(8);
        let mut states: Vec<_> = own.map(|(lab, path)| (lab, server.settled(server.get(path).ok()))).collect();
        for _ in 0..50 {
            states.iter_mut().for_each(|(lab, state)| *state = lab.step(&server, state));
        }
        Vec::<()>::new()
    });
    let (now, peak) = (mebibytes(&server, "VmRSS:"), mebibytes(&server, "VmHWM:"));
    println!(
        "10,000 sessions, 1,000 with 50 answers each, {} streams: {now:.0} MiB, peak {peak:.0} MiB",
        streams.len()
    );
}

pub fn long_session() {
    let (mut server, lab) = (Server::start(), random_lab(1, 400, 10));
    let (path, mut state) = server.create(json!({"items": 400, "max_edge_size": 2, "strategy": "levelwise"}));
    let mut times = Vec::new();
    while times.len() < 50_100 {
        let (took, next) = milliseconds(|| lab.step(&server, &state));
        times.push(took);
        state = next;
    }
    for answer in [100, 1_000, 10_000, 50_000] {
        println!(
            "answer {answer}: {:.3} ms (median of the 100 around it)",
            quantile(&times[answer - 50..answer + 50], 0.5)
        );
    }
    server.restart();
    println!("first read after a restart: {:.0} ms", milliseconds(|| server.get(&path).ok()).0);
}

/// Polls a small session from one team, before and while another team's session is planned.
pub fn polling() {
    let server = Server::start();
    let (small, large) = (server.member("small", "operator"), server.member("large", "operator"));
    let (path, _) = small.create(json!({"items": 96, "max_edge_size": 2}));
    let report = |label: &str, client: &Client, path: &str| {
        let poll = |_| {
            std::thread::sleep(Duration::from_millis(1));
            milliseconds(|| client.get(path).expect(200)).0
        };
        let times: Vec<_> = (0..3_000).map(poll).collect();
        println!("{label}: p50 {:.3} ms, p99 {:.3} ms", quantile(&times, 0.5), quantile(&times, 0.99));
    };
    report("idle", &small, &path);

    let created = large.post("/sessions", endless_study());
    let busy = created.header("location");
    report("while a plan runs", &small, &path);
    report("the same, polling the session that is planned", &large, &format!("{busy}?view=summary"));
    println!("that session is still {}", large.get(&format!("{busy}?view=summary")).ok()["status"]);
}

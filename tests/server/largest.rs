//! The largest legal request of each kind, to a server that dies if it takes more than its cap of memory.

#![cfg(target_os = "linux")]

use rand::SeedableRng;
use rand::seq::index::sample;
use rand_chacha::ChaCha8Rng;
use rustix::process::{Pid, Resource, Rlimit, prlimit};
use serde_json::{Value, json};

use crate::common::Server;
use crate::{lab, study};

const CAP_MIB: u64 = 1024;
/// Items and pools whose product is at its limit, in both directions.
const SHAPES: [(usize, usize); 2] = [(100_000, 10_000), (10_000, 100_000)];

/// Runs `requests`, and then a small study on the same server.
fn under_the_cap(requests: impl FnOnce(&Server)) {
    // The stacks of threads count too, so their number must not follow the machine's.
    let server = Server::with(&[("TOKIO_WORKER_THREADS", "2"), ("RAYON_NUM_THREADS", "2")]);
    let cap = Rlimit { current: Some(CAP_MIB << 20), maximum: None };
    prlimit(Pid::from_raw(server.pid() as i32), Resource::Data, cap).unwrap();
    requests(&server);
    lab().finish(&server, &server.create(study()).0);
}

/// Does not wait for the first plan.
fn create(server: &Server, mut settings: Value) -> String {
    settings["max_edge_size"] = 2.into();
    server.post("/sessions?view=summary", settings).expect(201).header("location").to_owned()
}

fn pairs(seed: u64, items: usize, count: usize) -> Vec<Vec<String>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| sample(&mut rng, items, 2).iter().map(|item| (item + 1).to_string()).collect()).collect()
}

fn observations(seed: u64, items: usize, count: usize) -> Value {
    pairs(seed, items, count).into_iter().map(|pool| json!({"items": pool, "answer": false})).collect()
}

#[test]
fn the_most_items_with_long_names() {
    under_the_cap(|server| {
        let names: Vec<_> = (0..100_000).map(|item| format!("{item:x<320}")).collect();
        let path = create(server, json!({"items": names}));
        server.get(&path).expect(200);
    });
}

#[test]
fn the_most_sides_and_items_that_join() {
    let names: Vec<_> = (0..100_000).map(|item| format!("{item:x<150}")).collect();
    let sides = (0..500).map(|side| names.iter().skip(side).step_by(500).collect()).collect::<Vec<Vec<_>>>();
    let always: Vec<_> = (0..100).map(|reagent| format!("{reagent:y<500}")).collect();
    under_the_cap(|server| drop(create(server, json!({"items": names, "sides": sides, "always": always}))));
    under_the_cap(|server| {
        let path = create(server, json!({"items": names[..2]}));
        server.patch(&format!("{path}?view=summary"), json!({"add_items": names[2..], "sides": sides})).expect(200);
        server.get(&format!("{path}/hypergraph?outlook=false")).expect(200);
    });
}

#[test]
fn items_that_would_swell_the_pools_are_refused() {
    let (items, count) = SHAPES[1];
    under_the_cap(|server| {
        let path = create(server, json!({"items": items, "forbidden": pairs(1, items, count)}));
        server.patch(&path, json!({"add_items": 90_000})).refused(422, "at most 10000 with 100000 items");
    });
}

#[test]
fn the_most_bans_at_the_start_and_later() {
    for (items, count) in SHAPES {
        under_the_cap(|server| {
            let bans = pairs(1, items, count);
            let path = create(server, json!({"items": items, "forbidden": bans}));
            let change = json!({"allow": [bans[0]], "forbid": pairs(2, items, 1)});
            server.patch(&format!("{path}?view=summary"), change).expect(200);
            server.get(&format!("{path}/hypergraph?outlook=false")).expect(200);
        });
    }
}

#[test]
fn the_most_observations_and_predictions() {
    for (items, count) in SHAPES {
        under_the_cap(|server| {
            let path = create(server, json!({"items": items}));
            let added = json!({"observations": observations(1, items, count)});
            server.post(&format!("{path}/observations?view=summary"), added).expect(200);
            server.post(&format!("{path}/predictions"), json!({"pools": pairs(2, items, 10_000)})).expect(200);
        });
    }
}

#[test]
fn the_largest_import() {
    let (items, count) = SHAPES[0];
    let source = Server::start();
    let path = create(&source, json!({"items": items, "observations": observations(1, items, count)}));
    let archive = source.get(&format!("{path}/export")).expect(200).body;
    drop(source);
    under_the_cap(|server| drop(server.upload("/sessions/import", archive).expect(201)));
}

#[test]
fn the_most_scores_and_their_export() {
    let pairs = (1..=2001).flat_map(|one| (1..one).map(move |other| (one, other))).take(2_000_000);
    let scores = pairs.map(|(one, other)| format!(r#"{{"items":["{one}","{other}"],"score":{}}}"#, one * other % 97));
    let hints = format!(r#"{{"scores": {{"docking": [{}]}}}}"#, scores.collect::<Vec<_>>().join(","));
    let settings = format!(r#"{{"items": 2001, "max_edge_size": 2, "hints": {hints}}}"#);
    let mut archive = Vec::new();
    under_the_cap(|server| {
        let path = server.upload("/sessions", settings).expect(201).header("location").to_owned();
        archive = server.get(&format!("{path}/export")).expect(200).body;
        server.post(&format!("{path}/cancel"), json!({})).expect(200);
    });
    under_the_cap(|server| drop(server.upload("/sessions/import", archive).expect(201)));
}

#[test]
fn an_import_that_would_swell_is_refused_as_it_is_read() {
    under_the_cap(|server| {
        for (items, cause) in [(3, "unknown item"), (100_000, "too many pools")] {
            let mut archive = server.get(&format!("{}/export", create(server, json!({"items": items})))).ok();
            let mut record = archive["log"][0].clone();
            record["seq"] = 2.into();
            record["entry"] = json!({"observed": {"pools": vec![json!([false, [99_999]]); 150_000]}});
            archive["log"] = json!([archive["log"][0], record]);
            server.post("/sessions/import", archive).refused(422, cause);
        }
    });
}

#[test]
fn a_merge_that_would_swell_is_refused() {
    under_the_cap(|server| {
        let wide = json!({"items": (1..100_000).map(|item| format!("other {item}")).skip(999).collect::<Vec<_>>()});
        let long = json!({"items": 1000, "observations": observations(1, 1000, 100_000), "strategy": "levelwise"});
        let ids = [wide, long].map(|settings| create(server, settings).replace("/sessions/", ""));
        server.post("/sessions/merge", json!({"sessions": ids})).refused(422, "at most 10000 with 100000 items");
    });
}

#[test]
fn the_largest_round_and_its_answers() {
    under_the_cap(|server| {
        let (path, mut state) =
            server.create(json!({"items": 13_000, "max_edge_size": 1, "batch_size": 1536, "strategy": "levelwise"}));
        for _ in 0..2 {
            state = lab().step(server, &state);
        }
        assert_eq!(state["queries"].as_array().unwrap().len(), 1536);
        server.get(&format!("{path}/queries?limit=1000")).expect(200);
    });
}

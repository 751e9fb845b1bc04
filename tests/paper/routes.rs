//! The same through the service.

use std::collections::BTreeSet;

use hyperprobe::lattice::ItemSet;
use rand::RngExt;
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use crate::common::{Client, Lab, Server};
use crate::reference::{maximal, minimal, random_pool, random_target, rng, sets_where};

/// Items are named by one letter.
fn spelt(letters: &str) -> Vec<String> {
    letters.chars().map(String::from).collect()
}

fn names(set: &ItemSet) -> Vec<String> {
    set.iter().map(|item| char::from(b'a' + item as u8).into()).collect()
}

/// A session in which `a` with `b` reacts, and `d` is untested.
fn observed(client: &Client) -> String {
    let answers = [("abc", true), ("ab", true), ("ac", false), ("bc", false), ("c", false)];
    let observations = answers.map(|(items, answer)| json!({"items": spelt(items), "answer": answer}));
    client.create(json!({"items": spelt("abcd"), "max_edge_size": 2, "observations": observations})).0
}

#[test]
fn every_strategy_finishes_a_session_across_a_restart() {
    let mut server = Server::start();
    let lab = Lab::new(&[&[1, 2], &[2, 7], &[5]]);
    let strategies = ["algorithm_1", "algorithm_2", "algorithm_3", "algorithm_4", "algorithm_5", "paper", "levelwise"];
    let paths = strategies.map(|strategy| {
        let settings = json!({"items": 12, "max_edge_size": 2, "max_edges": 4, "batch_size": 4, "strategy": strategy});
        let (path, first) = server.create(settings);
        (0..3).fold(first, |state, _| lab.step(&server, &state));
        path
    });
    server.restart();
    for path in paths {
        assert_eq!(lab.finish(&server, &path)["complete_up_to"], 2);
    }
}

#[test]
fn a_sweep_that_is_too_long_blocks_the_session_until_the_strategy_is_changed() {
    let server = Server::start();
    let pairs: Vec<[String; 2]> = (1..=24).map(|pair| [pair, pair + 24].map(|item: u32| item.to_string())).collect();
    let observed = |items: &[String], answer| json!({"items": items, "answer": answer});
    let observations: Vec<Value> = pairs
        .iter()
        .flat_map(|pair| [observed(pair, true), observed(&pair[..1], false), observed(&pair[1..], false)])
        .collect();
    let settings = json!({"items": 48, "max_edge_size": 2, "strategy": "algorithm_1", "observations": observations});
    let (path, state) = server.create(settings);
    assert_eq!(state["status"], "blocked");
    assert!(state["blocked"].to_string().contains("1.7e7"), "{state}");
    assert_eq!(server.settled(server.patch(&path, json!({"strategy": "algorithm_2"})).ok())["status"], "running");

    let settings = json!({"items": 48, "max_edge_size": 2, "strategy": "algorithm_4"});
    server.post("/sessions", settings).refused(422, "max_edges");
}

#[test]
fn borders_name_their_sets_and_say_when_they_are_cut() {
    let server = Server::start();
    let path = observed(&server);
    let expected =
        json!({"minimal_yes": [["a", "b"]], "maximal_no": [["a", "c"], ["b", "c"]], "open": [["d"]], "cut": {}});
    assert_eq!(server.get(&format!("{path}/borders")).ok(), expected);
    assert_eq!(server.get(&format!("{path}/borders?limit=1")).ok()["cut"], json!({"maximal_no": "limit"}));
    server.get(&format!("{path}/borders?limit=0")).refused(422, "limit");
    server.member("others", "operator").get(&format!("{path}/borders")).expect(404);
}

#[test]
fn predictions_cite_their_queries() {
    let server = Server::start();
    let path = format!("{}/predictions", observed(&server));
    let expected = json!([
        {"answer": true, "evidence": [2]},
        {"answer": false, "evidence": [4]},
        {"answer": null, "evidence": []},
    ]);
    assert_eq!(
        server.post(&path, json!({"pools": [["d", "b", "a"], ["b"], ["a", "d"]]})).ok()["predictions"],
        expected
    );
    server.post(&path, json!({"pools": [["a"], ["z"]]})).refused(422, "pools[1]");
    server.post(&path, json!({"pools": vec![["a"]; 10_001]})).refused(422, "at most");
}

#[test]
fn patterns_come_as_borders_or_as_the_best() {
    let server = Server::start();
    let path = format!("{}/patterns", observed(&server));
    let expected = json!({"general": [["a", "b"]], "specific": [["a", "b", "c"]], "cut": {}});
    assert_eq!(server.post(&path, json!({})).ok(), expected);
    let expected = json!({"general": [["a"], ["b"]], "specific": [["a", "b"]], "cut": {}});
    assert_eq!(server.post(&path, json!({"min_yes": 2, "max_no": 1, "max_size": 3})).ok(), expected);
    let expected = json!([
        {"items": ["a", "b"], "yes": 2, "no": 0, "loss": 0, "accuracy": 1.0},
        {"items": ["a"], "yes": 2, "no": 1, "loss": 1, "accuracy": 0.8},
    ]);
    assert_eq!(server.post(&path, json!({"top": 2})).ok()["best"], expected);
    for (body, cause) in
        [(json!({"top": 0}), "top"), (json!({"top": 1, "limit": 1}), "limit"), (json!({"tip": 1}), "tip")]
    {
        server.post(&path, body).refused(422, cause);
    }
}

#[test]
fn a_merge_equals_generate_and_test_on_the_answers_of_both() {
    const ITEMS: usize = 6;
    let server = Server::start();
    let mut clashes = 0;
    for seed in 0..40 {
        let mut rng = rng(seed);
        let mut hidden = random_target(&mut rng, ITEMS, 3, 4);
        let mut answers = Vec::new();
        let sources = [0, 1].map(|_| {
            let items = random_pool(&mut rng, ITEMS).with(0);
            let pools = [(); 8].map(|()| random_pool(&mut rng, ITEMS).intersection(&items));
            let observations =
                pools.each_ref().map(|pool| json!({"items": names(pool), "answer": hidden.reacts(pool)}));
            answers.extend(pools.map(|pool| (hidden.reacts(&pool), pool)));
            let mut order = names(&items);
            order.shuffle(&mut rng);
            // Sometimes the second lab sees another chemistry.
            if rng.random_bool(0.5) {
                hidden = random_target(&mut rng, ITEMS, 1, 4);
            }
            let settings =
                json!({"items": order, "max_edge_size": 2, "observations": observations, "strategy": "levelwise", "error_rates": {"false_positive": 0, "false_negative": 0}});
            server.create(settings).1["id"].clone()
        });
        let state = server.settled(server.post("/sessions/merge", json!({"sessions": sources})).expect(201).json());
        let borders = server.get(&format!("/sessions/{}/borders", state["id"].as_str().unwrap())).ok();

        let reacting = sets_where(ITEMS, |set| answers.iter().any(|(yes, pool)| *yes && pool.is_subset(set)));
        let cleared = sets_where(ITEMS, |set| answers.iter().any(|(yes, pool)| !*yes && set.is_subset(pool)));
        let clash = reacting.iter().any(|set| cleared.contains(set));
        // A pool that gave both answers refutes the zeros.
        let overturned = state["warnings"].to_string().contains("more_errors_than_declared");
        assert_eq!(state["contradictions"] != json!([]) || overturned, clash, "seed {seed}: {state}");
        if clash {
            clashes += 1;
            continue;
        }
        for (border, expected) in [("minimal_yes", minimal(&reacting)), ("maximal_no", maximal(&cleared))] {
            let found: BTreeSet<BTreeSet<String>> = serde_json::from_value(borders[border].clone()).unwrap();
            assert_eq!(found, expected.iter().map(|set| names(set).into_iter().collect()).collect(), "seed {seed}");
        }
    }
    assert!((3..20).contains(&clashes), "{clashes}");
}

#[test]
fn an_estimate_has_the_bounds_and_stores_nothing() {
    let server = Server::start();
    let estimate = |body| server.post("/estimates", body);
    let plain = estimate(json!({"items": 96, "max_edge_size": 2, "expected_edges": 10, "batch_size": 8})).ok();
    assert_eq!(plain["exhaustive"], json!({"experiments": 1 + 96 + 4560, "rounds": 583}));
    let lower =
        json!({"counting": 100, "counting_randomised": 99, "cliques": 8, "needle": 4, "covering": 1, "rounds": 13});
    assert_eq!(plain["lower_bounds"], lower);
    assert_eq!(
        (&plain["paper"], &plain["upper_bounds"]["algorithm_1"]),
        (&json!("algorithm_1"), &json!(2047 + 11 * 24))
    );
    assert_eq!(plain["upper_bounds"].as_object().unwrap().len(), 5);

    let capped = estimate(json!({"items": 96, "max_edge_size": 2, "max_edges": 10, "max_pool_size": 10})).ok();
    assert_eq!((&capped["lower_bounds"]["covering"], &capped["upper_bounds"]), (&json!(106), &json!({})));
    let vast = estimate(json!({"items": 100_000, "max_edge_size": "any", "expected_edges": {"2": 3, "60": 2}})).ok();
    assert_eq!(vast["exhaustive"]["experiments"], Value::Null);
    assert!(vast["guided"]["experiments"].as_f64().unwrap() > vast["lower_bounds"]["counting"].as_f64().unwrap());
    assert_eq!(server.get("/sessions").ok()["sessions"], json!([]));

    for guess in [Value::Null, json!(-1), json!(46), json!("3"), json!({"3": 1}), json!({"two": 1})] {
        estimate(json!({"items": 10, "max_edge_size": 2, "expected_edges": guess})).refused(422, "expected_edges");
    }
    estimate(json!({"items": 10, "max_edge_size": "any", "expected_edges": 1})).refused(422, "each size");
    estimate(json!({"items": 10, "max_edge_size": 2, "max_edges": 1, "max_pool": 4})).refused(422, "max_pool");
    estimate(json!({"items": 10, "max_edge_size": 2, "max_edges": 1, "max_pool_size": 1}))
        .refused(422, "max_pool_size");
}

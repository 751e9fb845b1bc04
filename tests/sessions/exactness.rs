//! With a truthful lab, every session ends exact and proved.

use hyperprobe::lattice::ItemSet;
use hyperprobe::session::Status;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::json;

use crate::bench::{Bench, hidden, ideal, names, observation, random_hidden, rng};

#[test]
fn random_small_hypergraphs_under_random_settings() {
    for seed in 0..150 {
        let rng = &mut rng(seed);
        let items = rng.random_range(1..=9);
        let hidden = random_hidden(rng, items, 5);
        let depth = rng.random_range(1..=4);
        let mut settings = json!({
            "items": items,
            "max_edge_size": if seed % 7 == 0 { json!("any") } else { json!(depth) },
            "strategy": (["guided", "guided", "levelwise"].choose(rng)),
            "batch_size": ([1, 1, 3, 24].choose(rng)),
            "spot_checks": rng.random_bool(0.7),
            "seed": seed,
        });
        if seed % 7 != 0 && rng.random_bool(0.4) {
            settings["max_pool_size"] = json!(depth + rng.random_range(0..3));
        }
        if rng.random_bool(0.3) {
            settings["forbidden"] = random_hidden(rng, items, 2).edges.iter().map(names).collect();
        }
        if rng.random_bool(0.4) {
            settings["error_rates"] = json!({"false_positive": 0, "false_negative": 0});
        }
        println!("{settings}");
        Bench::new(settings).finish(&hidden);
    }
}

#[test]
fn every_strategy_handles_the_corner_cases() {
    let cases = [
        hidden(6, &[]),
        hidden(6, &[&[]]),
        hidden(1, &[]),
        hidden(1, &[&[0]]),
        hidden(6, &[&[0, 1, 2, 3], &[4, 5]]),
        hidden(3, &[&[0], &[1], &[2]]),
    ];
    let strategies =
        ["guided", "levelwise", "paper", "algorithm_1", "algorithm_2", "algorithm_3", "algorithm_4", "algorithm_5"];
    for strategy in strategies {
        for hidden in &cases {
            println!("{strategy} on {hidden:?}");
            let settings = json!({"items": hidden.items, "max_edge_size": 2, "max_edges": 4, "strategy": strategy});
            Bench::new(ideal(settings.clone())).finish(hidden);
            Bench::new(settings).finish(hidden);
        }
    }
}

#[test]
fn a_kept_promise_ends_the_session_and_the_result_says_so() {
    let observations = [observation(&[0], true), observation(&[], false)];
    let settings = json!({"items": 30, "max_edge_size": 2, "max_edges": 1, "observations": observations});
    let mut checked = Bench::new(settings.clone());
    checked.finish(&hidden(30, &[&[0]]));
    assert!(checked.findings()["complete_by"] == "max_edges" && (3..12).contains(&checked.session.queries().len()));
    let bench = Bench::new(ideal(settings));
    bench.assert_proved(&hidden(30, &[&[0]]));
    let findings = bench.findings();
    assert_eq!((&findings["complete_by"], &findings["complete_up_to"]), (&json!("max_edges"), &json!(0)));
    assert_eq!(findings["assumes"], json!(["monotone", "no_errors", "max_edges"]));
}

#[test]
fn a_refuted_promise_is_set_aside_with_a_warning() {
    let observations = [observation(&[0], true), observation(&[], false), observation(&[3, 4, 5], true)];
    let mut bench = Bench::new(json!({"items": 8, "max_edge_size": 2, "max_edges": 1, "observations": observations}));
    assert!(bench.warns("max_edges_refuted"));
    bench.finish(&hidden(8, &[&[0], &[3, 4], &[6, 7]]));
    assert_eq!(bench.findings()["complete_by"], "no_open_set");
}

#[test]
fn the_same_seed_gives_the_same_queries() {
    let hidden = hidden(16, &[&[0, 9], &[3, 4]]);
    let log = |seed: u64| {
        let mut bench = Bench::new(json!({"items": 16, "max_edge_size": 2, "seed": seed}));
        bench.finish(&hidden);
        bench.log.split_off(1)
    };
    assert_eq!(log(1), log(1));
    assert_ne!(log(1), log(2));
}

#[test]
fn complete_up_to_is_never_ahead_of_the_answers() {
    let hidden = hidden(8, &[&[0], &[1, 2], &[3, 4, 5]]);
    let mut bench = Bench::new(json!({"items": 8, "max_edge_size": 3}));
    assert_eq!(bench.session.progress().complete_up_to, None);
    while bench.session.status() == Status::Running {
        bench.step(|query| hidden.reacts(&query.pool));
        let open = crate::bench::all_sets(8, 3).into_iter().filter(|set| bench.session.evidence().is_open(set));
        let smallest = open.map(|set: ItemSet| set.len()).min().unwrap_or(4);
        assert_eq!(bench.session.progress().complete_up_to, smallest.checked_sub(1));
    }
}

#[test]
fn a_budget_blocks_with_what_is_known_and_can_be_raised() {
    let hidden = hidden(20, &[&[0, 1], &[5, 9], &[7, 13]]);
    for (budget, unit, spent) in [(json!({"experiments": 10}), "answered", 10), (json!({"rounds": 2}), "rounds", 2)] {
        let mut bench =
            Bench::new(json!({"items": 20, "max_edge_size": 2, "max_pool_size": 4, "batch_size": 4, "budget": budget}));
        assert!(bench.warns("budget_too_small"));
        assert_eq!(bench.run(|query| hidden.reacts(&query.pool)), Status::Blocked);
        let state = bench.state();
        assert_eq!((&state["progress"][unit], &state["blocked"]["reason"]), (&json!(spent), &json!("budget")));
        let findings = bench.findings();
        assert_eq!(findings["complete"], false);
        assert!(findings["suspects"].is_array() && findings["remaining"]["experiments"].as_f64().unwrap() > 0.0);
        let share = findings["cleared"][1]["share"].as_f64().unwrap();
        assert!(0.0 < share && share < 1.0);
        bench.patch(json!({"budget": null}));
        bench.finish(&hidden);
    }
}

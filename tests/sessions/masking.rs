//! Systems that are not monotone.

use std::collections::BTreeSet;

use hyperprobe::lattice::ItemSet;
use hyperprobe::session::Status;
use hyperprobe::simulation::{Hidden, families};
use rand::RngExt;
use serde_json::json;

use crate::bench::{Bench, all_sets, hidden, ideal, names, observation, rng};

fn named_maskers(bench: &Bench) -> BTreeSet<String> {
    let findings = bench.findings();
    findings["maskers"].as_array().unwrap().iter().map(|masker| masker["item"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_inhibitor_is_named_and_every_edge_found() {
    let limits =
        [json!({}), json!({"batch_size": 24}), json!({"max_pool_size": 5}), json!({"strategy": "algorithm_1"})];
    for seed in 0..24 {
        let mut hidden = families::uniform(&mut rng(seed), 19, &[2, 2, 2, 2]);
        hidden.items = 20;
        let mut settings = limits[seed as usize % limits.len()].clone();
        settings.as_object_mut().unwrap().extend(
            [("items", 20), ("max_edge_size", 2), ("seed", seed)].map(|(key, value)| (key.into(), value.into())),
        );
        println!("{settings}");
        let mut bench = Bench::new(settings);
        bench.run(|query| hidden.reacts(&query.pool) && !query.pool.contains(19));
        bench.assert_proved(&hidden);
        assert_eq!(named_maskers(&bench), BTreeSet::from(["20".to_owned()]));
        assert!(bench.warns("masking"));
        bench.restart();
    }
}

#[test]
fn a_lone_pair_is_found_behind_an_inhibitor() {
    let hidden = hidden(20, &[&[2, 6]]);
    for (seed, strategy) in (0..16).zip(["guided", "algorithm_1"].into_iter().cycle()) {
        let mut bench = Bench::new(json!({"items": 20, "max_edge_size": 2, "strategy": strategy, "seed": seed}));
        bench.run(|query| hidden.reacts(&query.pool) && !query.pool.contains(19));
        bench.assert_proved(&hidden);
    }
}

#[test]
fn a_masked_no_makes_no_false_edge() {
    let hidden = hidden(8, &[&[3], &[6]]);
    for seed in 0..5 {
        let observations = [observation(&[1, 3, 6], false)];
        let mut bench = Bench::new(
            json!({"items": 8, "max_edge_size": 2, "max_pool_size": 2, "observations": observations, "seed": seed}),
        );
        bench.run(|query| hidden.reacts(&query.pool) && !query.pool.contains(1));
        bench.assert_proved(&hidden);
    }
}

#[test]
fn the_masker_of_one_edge_is_named_with_it() {
    let hidden = hidden(20, &[&[0, 1], &[4, 5], &[8, 9]]);
    let reacts = |pool: &ItemSet| {
        hidden.edges.iter().any(|edge| edge.is_subset(pool) && !(edge.contains(0) && pool.contains(19)))
    };
    let observations =
        [&[0, 1, 2, 3, 19][..], &[4, 5, 19], &[8, 9, 19]].map(|pool| observation(pool, reacts(&pool.into())));
    for batch in [1, 48] {
        let mut bench =
            Bench::new(json!({"items": 20, "max_edge_size": 2, "batch_size": batch, "observations": observations}));
        bench.run(|query| reacts(&query.pool));
        bench.assert_proved(&hidden);
        let maskers = &bench.state()["maskers"];
        assert_eq!(
            (&maskers[0]["item"], &maskers[0]["edge"], &maskers[1]),
            (&json!("20"), &json!(["1", "2"]), &json!(null))
        );
    }
}

#[test]
fn maskers_keep_their_own_edges() {
    // Items 0 and 1 each stop every reaction but those that they take part in.
    let hidden = hidden(12, &[&[2, 3], &[4, 5], &[0, 6], &[1, 7, 8], &[0, 1, 9]]);
    let maskers = ItemSet::from([0, 1]);
    let reacts = |pool: &ItemSet| {
        hidden.edges.iter().any(|edge| edge.is_subset(pool) && pool.intersection(&maskers).is_subset(edge))
    };
    for seed in 0..6 {
        // A lab that has seen each clash twice.
        let seen =
            [&[2, 3][..], &[0, 2, 3, 10, 11], &[1, 2, 3, 10]].map(|pool| observation(pool, reacts(&pool.into())));
        let observations = [seen.clone(), seen].concat();
        let mut bench = Bench::new(
            json!({"items": 12, "max_edge_size": 3, "batch_size": 1 + seed % 2 * 7, "observations": observations, "seed": seed}),
        );
        bench.run(|query| reacts(&query.pool));
        bench.assert_proved(&hidden);
        assert_eq!(named_maskers(&bench), names(&maskers).into_iter().collect());
    }
}

/// A dense graph in which a quarter of the triples that hold an edge do not react.
fn capricious(seed: u64) -> (Hidden, impl Fn(&ItemSet) -> bool) {
    let rng = &mut rng(seed);
    let hidden = families::uniform(rng, 14, &[2; 30]);
    let masked: BTreeSet<_> =
        all_sets(14, 3).into_iter().filter(|set| set.len() == 3 && rng.random_bool(0.25)).collect();
    (hidden.clone(), move |pool: &ItemSet| hidden.reacts(pool) && !masked.contains(pool))
}

#[test]
fn many_maskers_block_and_levelwise_carries_on_from_the_direct_tests() {
    let mut blocked = 0;
    for seed in 0..10 {
        println!("seed {seed}");
        let (hidden, reacts) = capricious(seed);
        let mut bench = Bench::new(json!({"items": 14, "max_edge_size": 2, "max_pool_size": 3, "seed": seed}));
        if bench.run(|query| reacts(&query.pool)) == Status::Blocked {
            blocked += 1;
            let block = &bench.state()["blocked"];
            assert!(block["reason"] == "not_monotone" && block["detail"].as_str().unwrap().contains("levelwise"));
            bench.patch(json!({"strategy": "levelwise"}));
            bench.run(|query| reacts(&query.pool));
            bench.assert_proved(&hidden);
            assert_eq!(bench.findings()["assumes"], json!(["error_rates"]));
        }
        bench.assert_proved(&hidden);
    }
    assert!(blocked >= 5, "{blocked}");
}

#[test]
fn a_lab_can_say_from_the_start_that_it_is_not_monotone() {
    let observations = [observation(&[0, 1], true), observation(&[0, 1, 2, 3], false)];
    let mut bench = Bench::new(ideal(json!({
        "items": 4, "max_edge_size": 2, "strategy": "levelwise", "assume_monotone": false, "observations": observations
    })));
    bench.finish(&hidden(4, &[&[0, 1], &[2, 3]]));
    assert_eq!(bench.session.queries().len(), all_sets(4, 2).len() + 1);
}

#[test]
fn three_inhibitors_at_depth_three_are_searched_in_pools() {
    let hidden = hidden(40, &[&[9]]);
    for seed in 0..6 {
        let mut bench = Bench::new(json!({"items": 40, "max_edge_size": 3, "seed": seed}));
        bench.run(|query| {
            assert!(query.id < 300, "seed {seed} does not end");
            hidden.reacts(&query.pool) && query.pool.is_disjoint(&[4, 20, 33].into())
        });
        bench.assert_proved(&hidden);
    }
}

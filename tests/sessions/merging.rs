//! One session from several.

use hyperprobe::lattice::ItemSet;
use hyperprobe::session::{Refusal, Status, merge};
use serde_json::json;

use crate::bench::{Bench, all_sets, hidden, ideal, observation, random_hidden, rng};

fn merged(one: &Bench, other: &Bench) -> Bench {
    Bench::from_entries(merge(&[&one.session, &other.session], None, 0).unwrap())
}

#[test]
fn a_merge_implies_just_what_its_sources_do_with_items_matched_by_name() {
    for seed in 0..30 {
        let hidden = random_hidden(&mut rng(seed), 7, 4);
        let mut results: Vec<(ItemSet, bool)> = Vec::new();
        let sources = [json!(["1", "2", "3", "4", "5"]), json!(["5", "6", "3", "7", "2"])].map(|items| {
            let mut bench = Bench::new(ideal(
                json!({"items": items, "max_edge_size": 2, "budget": {"experiments": 5}, "seed": seed}),
            ));
            bench.run(|query| {
                let pool =
                    crate::bench::positions(&query.pool.iter().map(|item| items[item as usize].clone()).collect());
                results.push((pool.clone(), hidden.reacts(&pool)));
                hidden.reacts(&pool)
            });
            bench
        });
        let mut bench = merged(&sources[0], &sources[1]);
        assert_eq!(bench.session.items().names(), ["1", "2", "3", "4", "5", "6", "7"]);
        for set in all_sets(7, 7) {
            let implied =
                results.iter().find(|(pool, yes)| if *yes { pool.is_subset(&set) } else { set.is_subset(pool) });
            assert_eq!(bench.session.evidence().implied(&set).map(|(yes, _)| yes), implied.map(|(_, yes)| *yes));
        }
        bench.finish(&hidden);
    }
}

#[test]
fn a_merge_keeps_every_ban_and_the_smaller_cap_and_drops_the_promise() {
    let one = Bench::new(
        json!({"items": 6, "max_edge_size": 2, "max_pool_size": 3, "forbidden": [["1", "2"]], "max_edges": 1}),
    );
    let other =
        Bench::new(json!({"items": 8, "max_edge_size": 3, "max_pool_size": 5, "forbidden": [["2", "1"], ["8"]]}));
    let settings = json!(merged(&one, &other).session.settings());
    assert_eq!(settings["forbidden"], json!([["1", "2"], ["8"]]));
    assert_eq!(
        [&settings["max_pool_size"], &settings["max_edge_size"], &settings["max_edges"]],
        [&json!(3), &json!(3), &json!(null)]
    );

    let deep = Bench::new(json!({"items": 8, "max_edge_size": "any"}));
    assert_eq!(json!(merged(&one, &deep).session.settings())["max_edge_size"], 2);
    let noisy = Bench::new(
        json!({"items": 6, "max_edge_size": 2, "error_rates": {"false_positive": 0.1, "false_negative": 0}}),
    );
    assert!(matches!(merge(&[&one.session, &noisy.session], None, 0), Err(Refusal::Conflict(_))));
}

#[test]
fn sources_that_disagree_are_tested_again() {
    let source = |observed| Bench::new(ideal(json!({"items": 4, "max_edge_size": 2, "observations": [observed]})));
    let mut bench = merged(&source(observation(&[0, 1], true)), &source(observation(&[0, 1, 2], false)));
    assert_eq!(
        (bench.session.status(), &bench.state()["contradictions"]),
        (Status::Running, &json!([{"yes": 1, "no": 2}]))
    );
    bench.finish(&hidden(4, &[&[0, 1]]));
}

#[test]
fn a_merge_remembers_maskers() {
    let hidden = hidden(8, &[&[0], &[1], &[3], &[4]]);
    let mut masked = Bench::new(json!({"items": 8, "max_edge_size": 2}));
    masked.run(|query| hidden.reacts(&query.pool) && !query.pool.contains(7));
    let other = Bench::new(json!({"items": 8, "max_edge_size": 2, "observations": [observation(&[2], false)]}));
    let mut bench = merged(&other, &masked);
    let masker = bench.state()["maskers"][0].clone();
    let pool = |side: &str| &bench.session.query(masker[side].as_u64().unwrap() as u32).unwrap().pool;
    assert_eq!(&pool("yes").with(7), pool("no"));
    bench.finish(&hidden);
}

//! Experiments that give no result.

use hyperprobe::lattice::ItemSet;
use hyperprobe::session::{Answer, Query, Status};
use hyperprobe::simulation::Hidden;
use itertools::Itertools;
use rand::RngExt;
use serde_json::json;

use crate::bench::{Bench, hidden, names, rng};

const BATCHES: [usize; 3] = [1, 4, 32];

fn truth() -> Hidden {
    hidden(24, &[&[0, 1], &[4, 9], &[15]])
}

fn start(batch: usize, seed: u64) -> Bench {
    Bench::new(json!({"items": 24, "max_edge_size": 2, "batch_size": batch, "seed": seed}))
}

fn lab(mut fails: impl FnMut(&ItemSet) -> bool) -> impl FnMut(&Query) -> Answer {
    move |query| if fails(&query.pool) { Answer::Failed } else { truth().reacts(&query.pool).into() }
}

#[test]
fn stray_failures_are_made_up_for() {
    for seed in 0..18 {
        let (mut bench, mut rng) = (start(BATCHES[seed as usize % 3], seed), rng(seed));
        bench.run(lab(|_| rng.random_bool(0.25)));
        bench.assert_proved(&truth());
    }
}

#[test]
fn three_chance_failures_of_an_edge_do_not_block_a_lab_whose_wells_often_fail() {
    for (seed, batch) in (0..).zip(BATCHES) {
        let (mut bench, mut wells, mut unlucky) = (start(batch, seed), 0, 0);
        bench.run(lab(|pool| {
            (wells, unlucky) = (wells + 1, unlucky + usize::from(*pool == [4, 9].into()));
            if *pool == [4, 9].into() { unlucky <= 3 } else { wells % 25 == 2 }
        }));
        bench.assert_proved(&truth());
    }
}

#[test]
fn a_pool_that_always_fails_is_replaced() {
    for batch in BATCHES {
        let mut bench = start(batch, 0);
        let cursed = bench.pending()[0].pool.clone();
        bench.run(lab(|pool| *pool == cursed));
        bench.assert_proved(&truth());
        assert!(bench.session.progress().failed <= 3);
    }
}

#[test]
fn a_set_that_fails_on_its_own_is_cleared_in_a_larger_pool() {
    let mut bench = Bench::new(json!({"items": 24, "max_edge_size": 2, "strategy": "levelwise", "batch_size": 64}));
    bench.run(lab(|pool| *pool == [2, 3].into()));
    bench.assert_proved(&truth());
}

#[test]
fn what_spoils_every_pool_is_isolated_and_blocks_until_it_is_forbidden() {
    for spoiler in [ItemSet::from([7]), ItemSet::from([7, 20]), ItemSet::from([0, 1])] {
        for (seed, batch) in (0..).zip(BATCHES) {
            let mut bench = start(batch, seed);
            assert_eq!(bench.run(lab(|pool| spoiler.is_subset(pool))), Status::Blocked);
            let (state, findings) = (bench.state(), bench.findings());
            println!("{spoiler:?} in rounds of {batch}: {}", state["progress"]);
            assert_eq!((&state["blocked"]["reason"], &findings["complete"]), (&json!("failed_pools"), &json!(false)));
            assert_eq!(findings["untested"]["failing"], json!([names(&spoiler)]));
            let failures = |seed| {
                let mut bench = start(batch, seed);
                bench.run(lab(|pool| spoiler.is_subset(pool)));
                bench.session.progress().failed
            };
            assert!((0..4).map(failures).sum::<usize>() <= 4 * (40 + batch));
            bench.restart();
            bench.patch(json!({"forbid": [names(&spoiler)]}));
            bench.finish(&truth());
        }
    }
}

#[test]
fn pools_shrink_when_the_large_ones_fail() {
    for batch in BATCHES {
        let mut bench = start(batch, 0);
        bench.run(lab(|pool| pool.len() > 5));
        println!("rounds of {batch}: {}", bench.state()["progress"]);
        bench.assert_proved(&truth());
        assert!(bench.session.progress().answered < 24 * 23 * 3 / 8);
        let limit = &bench.state()["pool_limit"];
        assert_eq!((&limit["size"], &limit["cause"]), (&json!(5), &json!("failures")));
        assert!(bench.warns("pool_limit"));
    }
}

#[test]
fn an_item_that_worked_on_the_same_plate_is_not_suspected() {
    let mut bench = start(32, 0);
    let lab = |query: &Query| lab(|_| (29..=32).contains(&query.id))(query);
    assert_eq!(bench.run(lab), Status::Complete);
    let queries = bench.session.queries();
    let avoided = |item| {
        queries
            .iter()
            .filter(|query| query.round == Some(2))
            .all(|query| !query.pool.contains(item) || query.pool.len() == 1)
    };
    let failed = queries[28..32].iter().flat_map(|query| &query.pool).counts();
    assert!(failed.values().any(|&wells| wells > 1));
    assert!(failed.keys().all(|&item| item == 15 || !avoided(item)), "{failed:?}");
}

#[test]
fn a_reagent_that_goes_bad_is_traced() {
    for (seed, batch) in (0..).zip(BATCHES) {
        let mut bench = start(batch, seed);
        let lab = |query: &Query| lab(|pool| query.id > 12 && pool.contains(23))(query);
        assert_eq!(bench.run(lab), Status::Blocked);
        assert_eq!(bench.state()["blocked"]["untestable"], json!([["24"]]));
        assert_eq!(bench.edges(), truth().edges.into_iter().collect());
        assert!(bench.session.progress().failed <= 16 + batch, "{}", bench.state()["progress"]);
    }
}

#[test]
fn a_broken_assay_blocks_and_any_patch_goes_on() {
    for batch in BATCHES {
        let mut bench = start(batch, 0);
        assert_eq!(bench.run(|_| Answer::Failed), Status::Blocked);
        assert!(bench.session.queries().len() <= 30 + 3 * batch);
        bench.patch(json!({}));
        bench.finish(&truth());
    }
}

#[test]
fn a_real_result_replaces_a_failure_and_unblocks() {
    let mut bench = start(1, 0);
    bench.run(lab(|pool| *pool == [15].into()));
    let failed = bench.session.queries().iter().find(|query| query.answer == Some(Answer::Failed)).unwrap().id;
    assert_eq!(bench.session.status(), Status::Blocked);
    bench.answer(failed, true);
    bench.finish(&truth());
}

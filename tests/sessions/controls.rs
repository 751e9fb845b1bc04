//! Spot checks.

use hyperprobe::lattice::ItemSet;
use hyperprobe::session::{Answer, Purpose};
use hyperprobe::simulation::families;
use serde_json::json;

use crate::bench::{Bench, rng};

#[test]
fn every_item_gets_into_a_yes_pool_with_few_controls() {
    for (batch, cap) in [(1, 30), (1, 6), (8, 30), (48, 30), (48, 6)] {
        let hidden = families::uniform(&mut rng(batch), 30, &[2; 6]);
        let mut bench = Bench::new(json!({"items": 30, "max_edge_size": 2, "batch_size": batch, "max_pool_size": cap}));
        bench.finish(&hidden);
        let queries = bench.session.queries();
        let covered: ItemSet =
            queries.iter().filter(|query| query.answer == Some(Answer::Yes)).flat_map(|query| &query.pool).collect();
        assert_eq!(covered.len(), 30);
        let controls = bench.count(Purpose::Control);
        assert!(controls <= 1 + queries.len() / 20 + 60 / cap);
        assert!(batch > 1 || controls >= (queries.len() - 1) / 25);
    }
}

#[test]
fn controls_can_be_turned_off() {
    let mut bench = Bench::new(json!({"items": 30, "max_edge_size": 2, "spot_checks": false}));
    bench.finish(&families::uniform(&mut rng(0), 30, &[2; 6]));
    assert_eq!(bench.count(Purpose::Control), 0);
}

#[test]
fn controls_that_are_turned_on_late_do_not_come_in_one_run() {
    let hidden = families::uniform(&mut rng(0), 30, &[2; 6]);
    let mut bench = Bench::new(json!({"items": 30, "max_edge_size": 2, "strategy": "levelwise", "spot_checks": false}));
    for step in 0..320 {
        if step == 300 {
            bench.patch(json!({"spot_checks": true}));
        }
        bench.step(|query| hidden.reacts(&query.pool));
    }
    assert_eq!(bench.count(Purpose::Control), 2);
}

#[test]
fn an_assay_that_dies_is_noticed() {
    let hidden = families::uniform(&mut rng(1), 30, &[2; 12]);
    let mut bench = Bench::new(json!({"items": 30, "max_edge_size": 2, "max_pool_size": 4}));
    bench.run(|query| query.id < 60 && hidden.reacts(&query.pool));
    assert!(bench.count(Purpose::Retest) > 0 && bench.warns("answer_overturned"));
}

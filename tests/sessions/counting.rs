//! An experiment counts once, and a loaded result is not asked for again.

use hyperprobe::session::{Entry, Session, merge};
use serde_json::json;

use crate::bench::{Bench, hidden, names, observation};

fn merged(sources: &[&Session]) -> Session {
    Session::fold(merge(sources, None, 0).unwrap()).unwrap()
}

fn begun(seed: u64) -> Bench {
    let observations = [observation(&[0, 1], true), observation(&[0, 1], true)];
    let mut bench = Bench::new(json!({"items": 9, "max_edge_size": 2, "seed": seed, "observations": observations}));
    (0..6).for_each(|_| bench.step(|query| hidden(9, &[&[0, 1]]).reacts(&query.pool)));
    bench
}

#[test]
fn a_merge_with_a_copy_or_with_an_earlier_merge_adds_nothing() {
    let (one, other) = (begun(1), begun(2));
    let copy = Session::fold(one.log.iter().map(|entry| serde_json::from_str::<Entry>(entry).unwrap())).unwrap();
    assert_eq!(merged(&[&one.session, &copy]).progress().answered, 8);
    // The two share their observations, and each has run six experiments of its own.
    let both = merged(&[&one.session, &other.session]);
    assert_eq!(both.progress().answered, 14);
    assert_eq!(merged(&[&one.session, &both, &other.session]).progress().answered, 14);
}

#[test]
fn observations_sent_again_add_nothing_and_a_real_repeat_does() {
    let mut bench = Bench::new(json!({"items": 9, "max_edge_size": 2}));
    let (seen, repeat) = (observation(&[3, 4], true), json!({"items": ["4", "5"], "answer": true, "id": "Tuesday"}));
    let steps =
        [(json!([seen]), 1), (json!([seen]), 1), (json!([seen, seen]), 2), (json!([repeat]), 3), (json!([repeat]), 3)];
    for (observations, answered) in steps {
        bench.observe(observations);
        bench.restart();
        assert_eq!(bench.session.progress().answered, answered);
    }
}

#[test]
fn loaded_results_withdraw_the_queries_that_they_settle() {
    let mut bench = Bench::new(json!({"items": 8, "max_edge_size": 2, "strategy": "levelwise", "batch_size": 8}));
    bench.step(|_| false);
    let singles = bench.pending();
    let around = singles[1].pool.union(&singles[2].pool);
    bench.observe(
        json!([{"items": names(&singles[0].pool), "answer": true}, {"items": names(&around), "answer": false}]),
    );
    let left: Vec<_> = bench.pending().iter().map(|query| query.id).collect();
    assert_eq!(left, singles[3..].iter().map(|query| query.id).collect::<Vec<_>>());
}

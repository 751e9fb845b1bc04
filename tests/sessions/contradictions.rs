//! Answers that cannot both be right.

use hyperprobe::session::{Answer, Purpose, Status};
use rand::RngExt;
use serde_json::json;

use crate::bench::{Bench, hidden, names, observation, rng};

#[test]
fn clashing_observations_block_until_one_is_corrected_or_repeated() {
    let hidden = hidden(6, &[&[0, 1]]);
    let blocked = |no: &[u32]| {
        let observations = [observation(&[0, 1], true), observation(no, false)];
        let bench = Bench::new(json!({"items": 6, "max_edge_size": 2, "observations": observations}));
        let state = bench.state();
        assert_eq!((&state["status"], &state["blocked"]["reason"]), (&json!("blocked"), &json!("contradiction")));
        assert_eq!(
            (&state["contradictions"], &state["progress"]["answered"]),
            (&json!([{"yes": 1, "no": 2}]), &json!(2))
        );
        bench
    };
    for no in [&[0, 1, 2][..], &[0, 1]] {
        let mut bench = blocked(no);
        bench.correct(2, true);
        bench.finish(&hidden);

        let mut bench = blocked(no);
        bench.observe(json!([observation(no, true)]));
        bench.finish(&hidden);
        assert_eq!(bench.session.query_record(bench.session.query(2).unwrap()).overturned_by, Some(3));
    }
}

/// A session that has finished, and is then told that a pool with an edge in it did not react.
fn contradicted(batch: usize) -> (Bench, hyperprobe::simulation::Hidden) {
    let hidden = hidden(8, &[&[0, 1], &[4, 6]]);
    let mut bench = Bench::new(json!({"items": 8, "max_edge_size": 2, "batch_size": batch, "spot_checks": false}));
    bench.finish(&hidden);
    bench.observe(json!([observation(&[0, 1, 2, 3], false)]));
    (bench, hidden)
}

#[test]
fn both_pools_are_tested_again_and_a_repeat_overturns_the_wrong_one() {
    let (mut bench, hidden) = contradicted(8);
    let clash = bench.state()["contradictions"][0].clone();
    let pool = |side: &str| bench.session.query(clash[side].as_u64().unwrap() as u32).unwrap().pool.clone();
    let retests: Vec<_> = bench.pending().into_iter().map(|query| (query.purpose, query.pool)).collect();
    assert_eq!(retests, [(Purpose::Retest, pool("yes")), (Purpose::Retest, pool("no"))]);
    assert_eq!(bench.findings()["complete"], false);
    bench.finish(&hidden);
    assert!(bench.warns("answer_overturned"));
    assert_eq!((bench.count(Purpose::Retest), &bench.state()["contradictions"]), (2, &json!([])));
}

#[test]
fn a_correction_withdraws_the_retests() {
    let (mut bench, hidden) = contradicted(1);
    let wrong = bench.pending()[0].id - 1;
    bench.correct(wrong, true);
    bench.assert_proved(&hidden);
}

#[test]
fn a_clash_that_cannot_be_retested_blocks() {
    let (mut bench, _) = contradicted(8);
    assert_eq!(bench.run(|_| Answer::Failed), Status::Blocked);
    assert_eq!(bench.state()["blocked"]["reason"], "contradiction");

    let (mut bench, hidden) = contradicted(8);
    bench.patch(json!({"forbid": [names(&[0].into())]}));
    assert_eq!(bench.run(|query| hidden.reacts(&query.pool)), Status::Blocked);
}

#[test]
fn a_lab_that_answers_at_random_cannot_keep_a_session_going() {
    for seed in 0..20 {
        let (mut bench, mut rng) =
            (Bench::new(json!({"items": 12, "max_edge_size": 2, "batch_size": 8, "seed": seed})), rng(seed));
        assert_ne!(bench.run(|_| rng.random_bool(0.5)), Status::Running);
        assert!(bench.session.queries().len() < 1000);
    }
}

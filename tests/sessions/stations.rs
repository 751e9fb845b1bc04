//! Several stations on one session.

use hyperprobe::session::Status;
use hyperprobe::simulation::families;
use jiff::SignedDuration;
use rand::RngExt;
use serde_json::json;

use crate::bench::{Bench, observation, rng};

/// The blank is query 1, and the nine singles follow.
fn singles(batch: usize) -> Bench {
    let blank = observation(&[], false);
    Bench::new(
        json!({"items": 9, "max_edge_size": 1, "strategy": "levelwise", "batch_size": batch, "observations": [blank]}),
    )
}

#[test]
fn a_lease_is_renewed_by_asking_again_and_frees_its_queries_when_it_ends() {
    let mut bench = singles(4);
    assert_eq!((bench.claim("a", 2, 60), bench.claim("b", 5, 600)), (vec![2, 3], vec![4, 5]));
    bench.now += SignedDuration::from_secs(50);
    assert_eq!(bench.claim("a", 4, 60), [2, 3]);
    bench.now += SignedDuration::from_secs(50);
    bench.restart();
    assert_eq!(bench.claim("c", 1, 600), [6]);
    bench.now += SignedDuration::from_secs(10);
    assert_eq!((bench.claim("d", 1, 60), bench.held_by("a")), (vec![2], vec![3]));
    bench.answer(2, false);
    assert!(bench.held_by("d").is_empty());
}

#[test]
fn a_station_with_nothing_to_do_polls_without_growing_the_log() {
    let mut bench = singles(16);
    assert_eq!(bench.claim("a", 16, 60).len(), 9);
    assert!(bench.claim("b", 1, 60).is_empty());
    let entries = bench.log.len();
    assert!(bench.claim("b", 1, 60).is_empty());
    assert_eq!((bench.log.len(), bench.session.status()), (entries, Status::Running));
}

#[test]
fn stations_at_their_own_pace_never_share_a_query_and_end_exact() {
    for seed in 0..12 {
        let rng = &mut rng(seed);
        let hidden = families::uniform(rng, 16, &[1, 2, 2, 2]);
        let mut bench = Bench::new(json!({"items": 16, "max_edge_size": 2, "batch_size": 1 + seed % 4, "seed": seed}));
        let mut held: [Vec<u32>; 3] = Default::default();
        let mut most_busy = 0;
        while bench.session.status() == Status::Running {
            let station = rng.random_range(0..3);
            if let Some(id) = held[station].pop() {
                bench.answer(id, hidden.reacts(&bench.session.query(id).unwrap().pool));
            } else {
                let claimed = bench.claim(&station.to_string(), 2, 60);
                assert!(claimed.iter().all(|id| !held.concat().contains(id)));
                held[station] = claimed;
            }
            most_busy = most_busy.max(held.iter().filter(|queries| !queries.is_empty()).count());
        }
        bench.assert_proved(&hidden);
        assert_eq!(most_busy, 3);
    }
}

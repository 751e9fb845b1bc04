//! Whatever happens on the way, the end result is the truth.

use hyperprobe::lattice::ItemSet;
use hyperprobe::session::{Answer, Command, Status};
use hyperprobe::simulation::Hidden;
use jiff::SignedDuration;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::bench::{Bench, names, parse, random_hidden, rng};

const STATIONS: [&str; 3] = ["a", "b", "c"];

fn random_pool(rng: &mut ChaCha8Rng, items: usize) -> ItemSet {
    (0..items as u32).filter(|_| rng.random_bool(0.3)).collect()
}

fn random_patch(rng: &mut ChaCha8Rng, bench: &Bench, items: usize) -> Value {
    let patches = [
        json!({"max_edge_size": rng.random_range(1..=4)}),
        json!({"max_pool_size": rng.random_range(2..=6)}),
        json!({"max_pool_size": null}),
        json!({"batch_size": rng.random_range(1..=6)}),
        json!({"strategy": (["guided", "levelwise", "algorithm_1"].choose(rng))}),
        json!({"spot_checks": rng.random_bool(0.5)}),
        json!({"budget": {"experiments": rng.random_range(1..40)}}),
        json!({"forbid": [names(&random_pool(rng, items))]}),
        json!({"allow": bench.session.settings().forbidden}),
    ];
    patches.choose(rng).unwrap().clone()
}

fn random_event(rng: &mut ChaCha8Rng, bench: &mut Bench, hidden: &Hidden) {
    let (pending, any) = (bench.pending().choose(rng).cloned(), bench.session.queries().choose(rng).cloned());
    match (rng.random_range(0..20), pending, any) {
        (0..8, Some(query), _) => bench.answer(query.id, hidden.reacts(&query.pool)),
        (8..10, Some(query), _) => bench.answer(query.id, Answer::Failed),
        (10, Some(query), _) => bench.answer(query.id, !hidden.reacts(&query.pool)),
        (11, Some(query), _) => bench.send(Command::Withdraw { round: query.round.unwrap(), reason: None }),
        (12, _, Some(query)) => bench.correct(query.id, hidden.reacts(&query.pool)),
        (13, _, Some(query)) => {
            bench.correct(query.id, *[Answer::Yes, Answer::No, Answer::Failed].choose(rng).unwrap())
        }
        (14, ..) => {
            let pool = random_pool(rng, hidden.items);
            bench.observe(json!([{"items": names(&pool), "answer": hidden.reacts(&pool)}]));
        }
        (15..17, ..) => {
            let (patch, before) = (random_patch(rng, bench, hidden.items), bench.state());
            if bench.try_send(Command::Patch(parse(patch))).is_err() {
                assert_eq!(bench.state(), before);
            }
        }
        (17..19, ..) => {
            bench.now += SignedDuration::from_secs(rng.random_range(0..40));
            bench.claim(STATIONS.choose(rng).unwrap(), rng.random_range(1..4), 60);
        }
        _ => bench.restart(),
    }
}

#[test]
fn answers_failures_mistakes_patches_claims_and_restarts_in_any_order() {
    for seed in 0..200 {
        println!("seed {seed}");
        let rng = &mut rng(seed);
        let items = rng.random_range(2..=8);
        let hidden = random_hidden(rng, items, 4);
        let mut bench = Bench::new(
            json!({"items": items, "max_edge_size": 2, "batch_size": rng.random_range(1..=4), "seed": seed}),
        );
        for _ in 0..rng.random_range(10..80) {
            random_event(rng, &mut bench, &hidden);
            let settings = bench.session.settings();
            let rules = settings.rules(bench.session.items()).unwrap();
            assert!(bench.pending().iter().all(|query| rules.allows(&query.pool)));
        }
        // Each correction plans again, but nothing that it issues is answered here.
        for query in bench.session.queries().to_vec() {
            if query.answer.and_then(Answer::result).is_some() {
                bench.correct(query.id, hidden.reacts(&query.pool));
            }
        }
        bench.patch(json!({"budget": null}));
        assert_eq!(bench.run(|query| hidden.reacts(&query.pool)), Status::Complete, "{}", bench.state());
        bench.assert_proved(&hidden);
        assert_eq!(bench.state()["maskers"], json!([]));
        bench.restart();
    }
}

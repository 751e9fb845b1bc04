//! Sides, and items that join later.

use hyperprobe::lattice::ItemSet;
use hyperprobe::session::{Command, Status, merge};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::json;

use crate::bench::{Bench, hidden, ideal, names, parse, random_hidden, rng};

#[test]
fn every_edge_across_the_sides_is_found_whatever_reacts_within_them() {
    for seed in 0..60 {
        let rng = &mut rng(seed);
        let hidden = random_hidden(rng, 9, 5);
        let side_of: Vec<u32> = (0..9).map(|_| rng.random_range(0..4)).collect();
        let sides = (0..3).map(|side| (0..9).filter(|&item| side_of[item as usize] == side).collect::<ItemSet>());
        let settings = json!({
            "items": 9, "max_edge_size": rng.random_range(2..=3), "seed": seed,
            "sides": sides.filter(|side| !side.is_empty()).map(|side| names(&side)).collect::<Vec<_>>(),
            "strategy": (["guided", "guided", "levelwise", "sieve"].choose(rng)),
            "batch_size": ([1, 12].choose(rng)),
        });
        println!("{settings}");
        let mut bench = Bench::new(if seed % 2 == 0 { ideal(settings) } else { settings });
        bench.finish(&hidden);
        bench.restart();
    }
}

#[test]
fn sides_save_wells_are_named_in_the_result_and_survive_a_merge() {
    let (hidden, sides) = (hidden(44, &[&[0, 9], &[2, 30]]), [names(&(0..4).collect()), names(&(4..44).collect())]);
    let settings = ideal(json!({"items": 44, "max_edge_size": 2, "max_pool_size": 8, "seed": 1}));
    let [mut plain, mut sided] = [settings.clone(), settings].map(Bench::new);
    sided.patch(json!({"sides": sides}));
    [&mut plain, &mut sided].into_iter().for_each(|bench| bench.finish(&hidden));
    assert!(sided.session.queries().len() * 3 < plain.session.queries().len() * 2);
    assert_eq!(sided.findings()["untested"]["sides"], json!(sides));
    assert!(sided.findings()["statement"].to_string().contains("two items of one side were not sought"));
    let merged = |other: &Bench| Bench::from_entries(merge(&[&sided.session, &other.session], None, 0).unwrap());
    assert_eq!((merged(&sided).session.settings().sides.len(), merged(&plain).session.settings().sides.len()), (2, 0));
    sided.patch(json!({"sides": null}));
    assert_eq!(sided.session.status(), Status::Running);
}

#[test]
fn bad_sides_and_items_are_named_and_change_nothing() {
    let mut bench = Bench::new(json!({"items": 4, "max_edge_size": 2}));
    let changes = [
        (json!({"sides": [["1", "2"], ["3", "2"]]}), "sides[1]: \"2\" is on sides[0] too"),
        (json!({"sides": [["9"]]}), "sides[0]: unknown item"),
        (json!({"sides": [[]]}), "must not be empty"),
        (json!({"sides": [["1"]], "strategy": "algorithm_1"}), "sides: the paper's"),
        (json!({"add_items": ["x", "3"]}), "add_items[1]: \"3\" is a duplicate of items[2]"),
        (json!({"add_items": 99_997}), "add_items: there must be 1 to 99996"),
        (json!({"add_items": ["x"], "forbid": [["y"]]}), "forbid[0]"),
    ];
    for (change, cause) in changes {
        let refusal = bench.try_send(Command::Patch(parse(change))).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(bench.session.items().len(), 4);
}

#[test]
fn added_items_reopen_a_session_which_searches_only_what_is_new() {
    let (before, after) =
        (hidden(30, &[&[0, 1], &[4, 9], &[12, 20]]), hidden(33, &[&[0, 1], &[4, 9], &[12, 20], &[7, 31]]));
    for settings in [json!({}), ideal(json!({})), json!({"plate": {"wells": 96}})] {
        let mut all =
            json!({"items": 30, "max_edge_size": 2, "seed": 1, "hints": {"traits": {"pKa": {"1": 4, "5": 7}}}});
        settings.as_object().unwrap().iter().for_each(|(key, value)| all[key] = value.clone());
        let mut bench = Bench::new(all);
        bench.finish(&before);
        let spent = bench.session.queries().len();
        bench.patch(json!({"add_items": 3, "forbid": [["32", "33"]]}));
        assert_eq!((bench.session.status(), bench.session.items().name(32)), (Status::Running, "33"));
        bench.restart();
        bench.finish(&after);
        let new = &bench.session.queries()[spent..];
        assert!(new.iter().all(|query| query.well.is_some() == settings["plate"].is_object()));
        assert!(new.len() < spent, "{} after {spent}", new.len());
    }
}

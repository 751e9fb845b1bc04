//! Labs that err, dilute and die, with no setting to say so.

use hyperprobe::session::{Answer, Command, Purpose, Query, Reading, Status};
use hyperprobe::simulation::{Faults, FaultyLab, families};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::json;

use crate::bench::{Bench, hidden, ideal, names, observation, rng};

#[test]
fn errors_maskers_dilution_failures_caps_bans_and_plates_together() {
    const RUNS: u64 = 120;
    let mut wrong = Vec::new();
    for seed in 0..RUNS {
        let rng = &mut rng(seed);
        let items = rng.random_range(12..=24);
        let sizes: Vec<usize> = (0..rng.random_range(2..=5)).map(|_| *[1, 2, 2, 2].choose(rng).unwrap()).collect();
        let hidden = families::uniform(rng, items, &sizes);
        let faults = Faults {
            false_positive: *[0.0, 0.01, 0.04].choose(rng).unwrap(),
            false_negative: *[0.0, 0.01, 0.04].choose(rng).unwrap(),
            failed: *[0.0, 0.05].choose(rng).unwrap(),
            inhibitors: rng.random_bool(0.25).into(),
            masked_edges: rng.random_bool(0.25).into(),
            seen_up_to: rng.random_bool(0.25).then_some(8..=11),
        };
        let ban = families::uniform(rng, items, &[2]).edges.remove(0);
        let settings = json!({
            "items": items, "max_edge_size": 2, "seed": seed,
            "batch_size": ([1, 1, 8, 96].choose(rng)),
            "max_pool_size": ([None, None, Some(6)].choose(rng)),
            "forbidden": Vec::from_iter(rng.random_bool(0.3).then(|| names(&ban))),
        });
        println!("{settings} {faults:?}");
        let is_banned = |edge: &&_| settings["forbidden"] != json!([]) && ban.is_subset(edge);
        let (mut bench, mut lab) = (Bench::new(settings.clone()), FaultyLab::new(&hidden, faults, seed));
        assert_eq!(
            bench.run(|query| lab.test(&query.pool).map_or(Answer::Failed, Answer::from)),
            Status::Complete,
            "{}",
            bench.state()
        );
        bench.restart();
        if bench.edges() != hidden.edges.iter().filter(|edge| !is_banned(edge)).cloned().collect() {
            wrong.push(seed);
        }
    }
    // At the stated confidence, more than this many happen less than once in a hundred sets of runs.
    assert!(wrong.len() <= 4, "{wrong:?}");
}

#[test]
fn no_one_wrong_answer_changes_the_result() {
    let hidden = hidden(12, &[&[0, 1], &[4, 9], &[7]]);
    for (wrong, batch) in (1..60).zip([1, 1, 12].into_iter().cycle()) {
        let mut bench = Bench::new(json!({"items": 12, "max_edge_size": 2, "batch_size": batch, "seed": 1}));
        bench.run(|query| hidden.reacts(&query.pool) != (query.id == wrong));
        bench.assert_proved(&hidden);
        assert_eq!((&bench.state()["maskers"], &bench.findings()["unexplained"]), (&json!([]), &json!([])));
    }
}

#[test]
fn declared_rates_are_raised_when_the_answers_show_more_errors() {
    let hidden = hidden(14, &[&[0, 1], &[4, 9], &[6, 12]]);
    let is_raised = |seed: u64, declared: f64, real: f64| {
        let rates = json!({"false_positive": declared, "false_negative": declared});
        let settings = json!({"items": 14, "max_edge_size": 2, "batch_size": 12, "error_rates": rates, "seed": seed});
        let (mut bench, mut rng) = (Bench::new(settings), rng(seed));
        assert_eq!(
            bench.run(|query| hidden.reacts(&query.pool) != rng.random_bool(real)),
            Status::Complete,
            "{}",
            bench.state()
        );
        assert_eq!(bench.findings()["rests_on"]["error_rates"] != rates, bench.warns("more_errors_than_declared"));
        bench.warns("more_errors_than_declared")
    };
    assert!((0..6).filter(|&seed| is_raised(seed, 0.01, 0.15)).count() >= 5);
    assert!((0..6).filter(|&seed| is_raised(seed, 0.05, 0.05)).count() <= 1);
}

#[test]
fn a_reaction_that_shows_one_time_in_three_can_be_declared() {
    let (hidden, rates) = (hidden(10, &[&[2, 7]]), json!({"false_positive": 0, "false_negative": 0.67}));
    for seed in 0..4 {
        let (mut bench, mut rng) =
            (Bench::new(json!({"items": 10, "max_edge_size": 2, "error_rates": rates, "seed": seed})), rng(seed));
        bench.run(|query| hidden.reacts(&query.pool) && rng.random_bool(0.33));
        bench.assert_proved(&hidden);
    }
}

#[test]
fn zeros_that_the_answers_refute_are_set_aside_until_the_answer_is_corrected() {
    let hidden = hidden(8, &[&[0, 1], &[4, 6]]);
    for batch in [1, 8] {
        let mut bench = Bench::new(ideal(json!({"items": 8, "max_edge_size": 2, "batch_size": batch})));
        bench.finish(&hidden);
        assert_eq!(bench.count(Purpose::Search), bench.session.queries().len());
        let wrong = bench.session.queries().len() as u32 + 1;
        bench.observe(json!([observation(&[0, 1, 2, 3], false)]));
        assert_eq!(
            (bench.session.status(), &bench.state()["contradictions"][0]["no"]),
            (Status::Running, &json!(wrong))
        );
        bench.finish(&hidden);
        assert!(bench.warns("more_errors_than_declared"));
        assert_eq!(bench.findings()["assumes"], json!(["monotone", "error_rates"]));
        bench.correct(wrong, true);
        bench.finish(&hidden);
        assert_eq!((&bench.state()["warnings"], &bench.findings()["assumes"][1]), (&json!([]), &json!("no_errors")));
    }
}

#[test]
fn two_false_yeses_name_no_masker() {
    let hidden = hidden(24, &[&[0, 1], &[8, 9]]);
    let observations =
        [observation(&[4, 5], true), observation(&[4, 5], true), observation(&[4, 5, 10, 11, 12], false)];
    for batch in [1, 96] {
        let mut bench =
            Bench::new(json!({"items": 24, "max_edge_size": 2, "batch_size": batch, "observations": observations}));
        bench.finish(&hidden);
        assert_eq!(bench.state()["maskers"], json!([]));
    }
}

#[test]
fn dilution_sets_a_limit_that_is_obeyed_and_names_no_masker() {
    let hidden = hidden(120, &[&[53], &[90]]);
    for (seed, batch) in (0..6).zip([1, 96].into_iter().cycle()) {
        let mut bench = Bench::new(json!({"items": 120, "max_edge_size": 1, "batch_size": batch, "seed": seed}));
        bench.run(|query| {
            hidden.reacts(&query.pool) && query.pool.len() <= if query.pool.contains(53) { 50 } else { 30 }
        });
        bench.assert_proved(&hidden);
        let (state, largest) = (bench.state(), bench.findings()["rests_on"]["largest_pool"].as_u64());
        assert_eq!((&state["maskers"], &state["pool_limit"]["cause"]), (&json!([]), &json!("dilution")));
        assert!(largest <= state["pool_limit"]["size"].as_u64() && largest <= Some(30));
        bench.restart();
    }
}

#[test]
fn an_edge_that_fades_well_before_the_known_ones_is_found_without_a_plate_of_direct_tests() {
    let hidden = families::uniform(&mut rng(2), 48, &[2; 6]);
    for seed in 0..3 {
        let mut bench = Bench::new(json!({"items": 48, "max_edge_size": 2, "batch_size": 96, "seed": seed}));
        bench.run(|query| {
            let fades = [11, 18, 18, 20, 22, 24];
            hidden.edges.iter().zip(fades).any(|(edge, most)| edge.is_subset(&query.pool) && query.pool.len() <= most)
        });
        bench.assert_proved(&hidden);
        let is_vain = |query: &&Query| query.pool.len() == 2 && query.answer == Some(Answer::No);
        let vain = bench.session.queries().iter().filter(is_vain).count();
        assert!(vain < 48, "{vain}");
    }
}

#[test]
fn readings_that_fall_with_the_size_of_the_pool_have_every_edge_tried_in_a_large_one() {
    let hidden = families::uniform(&mut rng(3), 60, &[2; 8]);
    let controls = |signal: fn(f64) -> f64| {
        let mut bench = Bench::new(json!({"items": 60, "max_edge_size": 2, "seed": 1}));
        while let [query] = &bench.pending()[..] {
            let yes = hidden.reacts(&query.pool);
            let reading = Some(if yes { 0.1 + signal(query.pool.len() as f64) } else { 0.1 });
            bench.send(Command::Answer(vec![Reading { reading, ..Reading::new(query.id, yes.into()) }]));
        }
        bench.assert_proved(&hidden);
        bench.count(Purpose::Control)
    };
    assert!(controls(|_| 1.0) <= 3);
    assert!(controls(|size| 10.0 / size) >= 6);
}

#[test]
fn an_assay_that_dies_gives_no_result() {
    let hidden = families::uniform(&mut rng(1), 30, &[2; 8]);
    for batch in [1, 24] {
        let mut bench = Bench::new(json!({"items": 30, "max_edge_size": 2, "batch_size": batch}));
        assert_eq!(bench.run(|query| query.id < 50 && hidden.reacts(&query.pool)), Status::Blocked);
        assert_eq!(bench.state()["blocked"]["reason"], "contradiction");
    }
}

#[test]
fn a_lab_that_answers_at_random_cannot_keep_a_session_going() {
    for seed in 0..12 {
        let (mut bench, mut rng) =
            (Bench::new(json!({"items": 12, "max_edge_size": 2, "batch_size": 8, "seed": seed})), rng(seed));
        assert_ne!(bench.run(|_| rng.random_bool(0.5)), Status::Running);
        assert!(bench.session.queries().len() < 1500, "{seed}");
    }
}

#[test]
fn a_lone_pair_is_found_despite_errors_that_it_gives_few_chances_to_measure() {
    let hidden = hidden(30, &[&[7, 21]]);
    let labs = [(json!(3), 0.0, 0.2), (json!("any"), 0.05, 0.0)];
    for (seed, (depth, false_positive, false_negative)) in (0..8).zip(labs.into_iter().cycle()) {
        let mut lab = FaultyLab::new(&hidden, Faults { false_positive, false_negative, ..Faults::default() }, seed);
        let mut bench = Bench::new(json!({"items": 30, "max_edge_size": depth, "seed": seed}));
        bench.run(|query| {
            assert!(query.id < 300, "seed {seed} does not end");
            lab.test(&query.pool).map_or(Answer::Failed, Answer::from)
        });
        assert_eq!(bench.session.status(), Status::Complete);
        assert_eq!(bench.edges(), hidden.edges.iter().cloned().collect());
    }
}

#[test]
fn allowing_for_errors_costs_few_plates_among_too_many_sets_to_list() {
    let hidden = families::uniform(&mut rng(0), 300, &[3; 14]);
    let mut bench = Bench::new(json!({"items": 300, "max_edge_size": 3, "batch_size": 96, "seed": 0}));
    assert_eq!(bench.run(|query| hidden.reacts(&query.pool)), Status::Complete);
    assert_eq!(bench.edges(), hidden.edges.iter().cloned().collect());
    // Naming the edges takes 273 bits, or three plates.
    assert!(bench.session.progress().rounds <= 9, "{}", bench.state()["progress"]);
}

#[test]
fn a_small_first_round_under_a_tight_cap_is_full() {
    for seed in 0..20 {
        let settings = json!({"items": 40, "max_edge_size": 2, "batch_size": 3, "max_pool_size": 4, "seed": seed});
        assert_eq!(Bench::new(settings).pending().len(), 3, "seed {seed}");
    }
}

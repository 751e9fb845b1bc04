//! Corrections, late answers and new settings.

use hyperprobe::session::{Answer, Command, Purpose, Reading, Refusal, Status, Upload, UploadedFile};
use rand::RngExt;
use serde_json::json;

use crate::bench::{Bench, hidden, ideal, names, observation, parse, positions, random_hidden, rng};

#[test]
fn correcting_one_wrong_answer_gives_the_truth_and_repeats_nothing() {
    for seed in 0..40 {
        let rng = &mut rng(seed);
        let hidden = random_hidden(rng, 10, 4);
        let mut bench = Bench::new(ideal(json!({"items": 10, "max_edge_size": 3, "seed": seed})));
        let wrong = rng.random_range(1..8);
        bench.run(|query| hidden.reacts(&query.pool) != (query.id == wrong));
        if let Ok(query) = bench.session.query(wrong) {
            bench.correct(wrong, hidden.reacts(&query.pool));
        }
        // The bench refuses any search that a standing answer implies.
        bench.finish(&hidden);
        assert_eq!(bench.count(Purpose::Search), bench.session.queries().len());
    }
}

#[test]
fn going_deeper_reopens_a_complete_session() {
    let hidden = hidden(9, &[&[0, 1], &[2, 3, 4]]);
    let mut bench = Bench::new(json!({"items": 9, "max_edge_size": 2, "max_pool_size": 2}));
    bench.finish(&hidden);
    let entries = bench.log.len();
    bench.patch(json!({"name": "pairs", "batch_size": 4}));
    assert_eq!((bench.session.status(), bench.log.len()), (Status::Complete, entries + 1));
    bench.patch(json!({"max_edge_size": 3, "max_pool_size": null}));
    assert_eq!((bench.session.status(), bench.session.progress().complete_up_to), (Status::Running, Some(2)));
    bench.finish(&hidden);
    assert_eq!(bench.edges().len(), 2);
}

#[test]
fn a_ban_withdraws_what_it_rules_out_and_a_late_answer_still_counts() {
    let mut bench = Bench::new(
        json!({"items": 5, "max_edge_size": 1, "strategy": "levelwise", "batch_size": 8, "forbidden": [["4", "5"]]}),
    );
    bench.answer(1, false);
    let query = bench.pending().into_iter().find(|query| query.pool == [0].into()).unwrap();
    let before = bench.pending().len();
    bench.patch(json!({"forbid": [["1"], ["5", "4"]]}));
    assert_eq!(json!(bench.session.settings().forbidden), json!([["4", "5"], ["1"]]));
    assert!(bench.session.query(query.id).unwrap().withdrawn);
    assert_eq!(bench.pending().len(), before - 1);
    let hidden = hidden(5, &[&[0]]);
    bench.finish(&hidden);
    assert!(bench.edges().is_empty());
    assert_eq!(bench.findings()["untested"]["forbidden"], json!([["4", "5"], ["1"]]));
    bench.answer(query.id, true);
    bench.finish(&hidden);
    assert_eq!(bench.edges().len(), 1);
}

#[test]
fn a_withdrawn_round_is_planned_again_and_costs_no_budget() {
    let mut bench = Bench::new(json!({"items": 12, "max_edge_size": 2, "batch_size": 3, "budget": {"rounds": 1}}));
    bench.send(Command::Withdraw { round: 1, reason: None });
    assert!(bench.pending().iter().all(|query| query.round == Some(2)));
    assert_eq!((bench.session.status(), bench.session.progress().rounds), (Status::Running, 0));
}

#[test]
fn a_smaller_budget_withdraws_what_it_cannot_pay_for() {
    let mut bench = Bench::new(json!({"items": 9, "max_edge_size": 2, "strategy": "levelwise", "batch_size": 9}));
    bench.step(|_| false);
    bench.step(|_| false);
    bench.patch(json!({"budget": {"experiments": 13}, "forbid": [["1", "2", "3"]]}));
    assert_eq!((bench.pending().len(), bench.session.progress().complete_up_to), (3, Some(1)));
    bench.patch(json!({"budget": {"rounds": 2}}));
    assert_eq!((bench.pending().len(), bench.session.status()), (0, Status::Blocked));
}

#[test]
fn a_cancelled_session_takes_answers_and_issues_nothing() {
    let mut bench = Bench::new(json!({"items": 12, "max_edge_size": 2}));
    bench.send(Command::Cancel);
    bench.answer(1, false);
    assert_eq!((bench.session.status(), bench.session.progress().answered), (Status::Cancelled, 1));
    assert!(bench.pending().is_empty() && bench.claim("robot", 1, 60).is_empty());
    assert!(matches!(bench.try_send(Command::Patch(parse(json!({"max_edge_size": 3})))), Err(Refusal::Conflict(_))));
}

#[test]
fn queries_take_the_free_wells_and_a_round_keeps_its_layout() {
    let plate = json!({"wells": 96, "blanks": ["A1"], "positives": ["A3"]});
    let observations = [observation(&[0], true), observation(&[], false)];
    let settings =
        json!({"items": 6, "max_edge_size": 1, "strategy": "levelwise", "plate": plate, "observations": observations});
    let mut bench = Bench::new(ideal(settings));
    assert_eq!(bench.session.settings().batch_size, 94);
    let wells =
        |bench: &Bench| bench.pending().iter().take(3).map(|query| query.well.unwrap().to_string()).collect::<Vec<_>>();
    let layout = |bench: &Bench| json!(bench.session.round_record(bench.session.round(1).unwrap()).plate);
    bench.patch(json!({"plate": {"wells": 384}}));
    assert_eq!(
        (wells(&bench), bench.session.settings().batch_size),
        (vec!["A2".into(), "A4".into(), "A5".into()], 382)
    );
    assert_eq!(positions(&layout(&bench)["positive"]), [0].into());
    bench.patch(json!({"forbid": [names(&[0].into())]}));
    assert_eq!(layout(&bench), json!({"wells": 96, "blanks": ["A1"], "positives": ["A3"], "positive": null}));
}

#[test]
fn a_change_to_the_plate_keeps_what_it_leaves_out() {
    let mut plate = json!({
        "wells": 96, "blanks": ["A1"], "positives": ["A3"], "positive": ["1"], "source_wells": 384,
        "sources": {"1": {"well": "B1"}, "2": {"well": "B2"}}, "backfill": {"well": "H12"},
        "volume_nl": 50.0, "droplet_nl": 25.0, "capacity_nl": 9000.0,
    });
    let mut bench = Bench::new(json!({"items": 6, "max_edge_size": 1, "plate": plate}));
    let mut changed = |change| {
        bench.patch(json!({"plate": change}));
        bench.restart();
        json!(bench.session.settings().plate)
    };
    assert_eq!(changed(json!({})), plate);
    for (field, value) in [("volume_nl", json!(75.0)), ("wells", json!(384)), ("blanks", json!(["P24"]))] {
        plate[field] = value.clone();
        assert_eq!(changed(json!({field: value})), plate);
    }
    plate["sources"] = json!({"2": {"well": "B2"}, "3": {"well": "B3"}});
    assert_eq!(changed(json!({"sources": {"1": null, "3": {"well": "B3"}}})), plate);

    let optional = "blanks positive positives sources source_wells volume_nl droplet_nl capacity_nl backfill";
    for field in optional.split(' ') {
        plate.as_object_mut().unwrap().remove(field).unwrap();
        assert_eq!(changed(json!({field: null})), plate);
    }
    assert_eq!(changed(json!(null)), json!(null));
}

#[test]
fn a_change_to_the_plate_is_checked_with_what_it_keeps() {
    let refuses = |plate, change, cause| {
        let mut bench = Bench::new(json!({"items": 6, "max_edge_size": 1, "plate": plate}));
        let refusal = bench.try_send(Command::Patch(parse(json!({"plate": change})))).unwrap_err();
        assert!(matches!(&refusal, Refusal::Invalid(detail) if detail.contains(cause)), "{refusal}");
    };
    refuses(json!(null), json!({"blanks": ["A1"]}), "plate.wells: required");
    refuses(json!({"wells": 384, "blanks": ["P24"]}), json!({"wells": 96}), "96 wells do not reach P24");
    refuses(json!({"wells": 96, "blanks": ["A1"]}), json!({"positives": ["A1"]}), "A1 is reserved twice");
    refuses(json!({"wells": 96}), json!({"sources": {"7": null}}), "plate.sources");
}

#[test]
fn rounds_follow_the_free_wells_unless_their_size_was_chosen() {
    let mut bench = Bench::new(json!({"items": 6, "max_edge_size": 1}));
    let steps = [
        (json!({"plate": {"wells": 384}}), 384),
        (json!({"plate": {"blanks": ["A1"]}}), 383),
        (json!({"batch_size": 200}), 200),
        (json!({"plate": {"blanks": ["A1", "A2"]}}), 200),
        (json!({"plate": {"wells": 96}}), 94),
        (json!({"plate": null}), 94),
    ];
    for (change, batch_size) in steps {
        bench.patch(change.clone());
        assert_eq!(bench.session.settings().batch_size, batch_size, "{change}");
    }
}

#[test]
fn an_upload_can_be_held_and_replaced() {
    let mut bench = Bench::new(json!({"items": 6, "max_edge_size": 2, "plate": {"wells": 96}, "batch_size": 1}));
    let upload = |file: &str, answer, held: Option<&str>, replace: Option<&str>| {
        let file = UploadedFile { round: 1, sha256: file.into(), held: held.map(String::from), ..Default::default() };
        let readings = vec![Reading { raw: Some("0.9".into()), ..Reading::new(1, answer) }];
        Command::Upload(Upload { file, readings, replace: replace.map(String::from) }.into())
    };
    bench.send(upload("x", Answer::Yes, Some("the blank reacted"), None));
    assert!(bench.warns("round_held") && bench.session.progress().answered == 0);
    bench.send(upload("y", Answer::No, None, None));
    assert!(!bench.warns("round_held"));
    assert!(matches!(bench.try_send(upload("z", Answer::Yes, None, None)), Err(Refusal::Conflict(_))));
    bench.send(upload("z", Answer::Yes, None, Some("read again")));
    let query = bench.session.query(1).unwrap();
    assert_eq!((query.answer, query.corrected, query.raw.as_deref()), (Some(Answer::Yes), true, Some("0.9")));
}

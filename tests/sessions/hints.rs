//! Guesses and hints, through the routes.

use serde_json::{Value, json};

use crate::bench::ideal;
use crate::common::{Client, Lab, Server};

const EDGES: [&[u32]; 6] = [&[1, 2], &[3, 4], &[5, 6], &[7, 8], &[9, 10], &[11, 12]];

fn scores() -> Value {
    EDGES.iter().map(|edge| json!({"items": edge.iter().map(u32::to_string).collect::<Vec<_>>(), "score": 1})).collect()
}

/// The session's path, its result and its cost.
fn play(client: &Client, hints: Value) -> (String, Value, u64) {
    let (path, _) = client.create(ideal(json!({"items": 200, "max_edge_size": 2, "seed": 1, "hints": hints})));
    let result = Lab::new(&EDGES).finish(client, &path);
    let cost = client.get(&path).ok()["progress"]["answered"].as_u64().unwrap();
    (path, result, cost)
}

fn id(path: &str) -> &str {
    path.trim_start_matches("/sessions/")
}

fn hint_names(client: &Client, path: &str) -> Vec<Value> {
    let result = client.get(&format!("{path}/hypergraph")).ok();
    result["hints"].as_array().into_iter().flatten().map(|hint| hint["name"].clone()).collect()
}

#[test]
fn scores_and_an_earlier_study_save_experiments_and_are_reported() {
    let server = Server::start();
    let (first, plain, unhinted) = play(&server, Value::Null);
    assert!(plain.get("hints").is_none());
    for hints in [json!({"scores": {"docking": scores()}}), json!({"sessions": [id(&first)]})] {
        let (_, result, cost) = play(&server, hints);
        assert!(result["dnf"] == plain["dnf"] && 2 * cost < unhinted, "{cost} against {unhinted}");
        assert!(result["hints"][0]["entries"] == 6 && result["hints"][0]["auc"].as_f64() > Some(0.99));
    }
}

#[test]
fn hints_and_the_guess_are_changed_exported_and_merged_and_reopen_nothing() {
    let server = Server::start();
    let (path, ..) =
        play(&server, json!({"traits": {"class": {"1": "acid", "2": "acid"}, "pKa": {"1": -6, "2": 3.5}}}));
    assert_eq!(hint_names(&server, &path), ["class", "pKa"]);
    let state =
        server.patch(&path, json!({"hints": {"scores": {"docking": scores()}}, "expected_edges": {"2": 6}})).ok();
    assert_eq!(state["status"], "complete");

    let copy = server.upload("/sessions/import", server.get(&format!("{path}/export")).text()).expect(201);
    assert_eq!(hint_names(&server, copy.header("location")), ["docking"]);
    let other = json!({"items": ["new", "2", "1"], "max_edge_size": 2, "hints": {"scores": {"docking": [{"items": ["new"], "score": 2}]}}});
    let (other, _) = server.create(ideal(other));
    let merged = server.post("/sessions/merge", json!({"sessions": [id(&other), id(&path)]})).expect(201);
    let merged = merged.header("location");
    let report = &server.get(&format!("{merged}/hypergraph")).ok()["hints"][0];
    assert!(report["entries"] == 7 && report["auc"].as_f64() > Some(0.99), "{report}");
    assert_eq!(server.get(merged).ok()["settings"]["expected_edges"], json!({"2": 6}));

    server.patch(&path, json!({"hints": null})).ok();
    assert!(hint_names(&server, &path).is_empty());
}

#[test]
fn a_bad_hint_is_refused_by_name_and_changes_nothing() {
    let server = Server::start();
    let (theirs, _) = server.member("other", "operator").create(json!({"items": 5, "max_edge_size": 2}));
    let ours = server.member("ours", "operator");
    let (path, _) = ours.create(json!({"items": 5, "max_edge_size": 2}));
    let version = ours.get(&path).ok()["version"].clone();
    let scored = |items: Value, score: Value| json!({"scores": {"docking": [{"items": items, "score": score}]}});
    for (hints, cause) in [
        (json!({"traits": {"class": {"6": "acid"}}}), r#"hints.traits.class: unknown item "6""#),
        (json!({"traits": {"class": {"1": [1]}}}), "a label in quotes or a number"),
        (scored(json!(["1", "x"]), json!(1)), r#"hints.scores.docking[0].items: unknown item "x""#),
        (scored(json!(["1", "1"]), json!(1)), "listed twice"),
        (scored(json!([]), json!(1)), "name 1 to"),
        (scored(json!(["1"]), json!("NaN")), "hints.scores.docking[0].score"),
        (json!({"sessions": [id(&theirs)]}), "hints.sessions[0]: this team has no session"),
    ] {
        ours.patch(&path, json!({"hints": hints, "name": "changed"})).refused(422, cause);
        ours.post("/sessions", json!({"items": 5, "max_edge_size": 2, "hints": hints})).refused(422, cause);
    }
    server.patch(&path, json!({"hints": {"sessions": [id(&theirs)]}})).refused(422, "this team has no session");
    ours.patch(&path, json!({"expected_edges": {"3": 1}})).refused(422, "expected_edges: a size must be 1 to 2");
    assert_eq!(ours.get(&path).ok()["version"], version);
}

#[test]
fn only_scores_may_take_a_body_over_the_limit() {
    let server = Server::with(&[("HYPERPROBE_MAX_BODY_MIB", "1")]);
    let score = |at: u32| json!({"items": [(1 + at / 200).to_string(), (201 + at % 200).to_string()], "score": at});
    let hints = json!({"scores": {"docking": (0..40_000).map(score).collect::<Value>()}});
    let (path, _) = server.create(json!({"items": 400, "max_edge_size": 2, "hints": hints}));
    assert_eq!(server.get(&format!("{path}/hypergraph")).ok()["hints"][0]["entries"], 40_000);
    server.patch(&path, json!({"hints": hints, "reason": "x".repeat(1 << 20)})).refused(413, "1 MiB");
}

#[test]
fn one_round_identifies_the_edges_and_says_what_would_prove_them() {
    let server = Server::start();
    let mut settings = json!({"items": 100, "max_edge_size": 1, "expected_edges": 2});
    let wells = server.post("/estimates", settings.clone()).ok()["one_round"]["wells"].clone();
    (settings["batch_size"], settings["budget"]) = (wells, json!({"rounds": 1}));
    settings["seed"] = json!(1);
    let (path, state) = server.create(settings);
    assert_eq!(server.get(&format!("{path}/hypergraph")).ok()["remaining"]["range"], Value::Null);
    assert_eq!(Lab::new(&[&[17], &[60]]).step(&server, &state)["blocked"]["reason"], "budget");
    let result = server.get(&format!("{path}/hypergraph")).ok();
    let mut tests: Vec<_> = result["to_prove"].as_array().unwrap().iter().map(Value::to_string).collect();
    tests.sort();
    assert_eq!(tests, [r#"["17"]"#, r#"["60"]"#], "{result}");
}

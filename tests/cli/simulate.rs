use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::{Client, Server, hyperprobe};
use crate::{Finished, finish};

fn simulate(line: &str, input: &str) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    finish(hyperprobe(folder.path()).args(["simulate", "--seed", "1"]).args(line.split(' ')), input)
}

#[test]
fn every_family_is_learnt_exactly() {
    for family in ["uniform", "hubs", "matching", "cliques", "needle"] {
        let report = simulate(&format!("--family {family} --items 12 --edges 3 --size 3 --json"), "").json();
        assert_eq!(report["exact"], true, "{family}");
        assert!(report["hypergraph"]["edges"].as_array().unwrap().len() >= 3, "{family}");
    }
    simulate("--family cliques --items 5", "").fails(2, "--items");
}

#[test]
fn it_plays_batches_caps_noise_and_budgets() {
    let report =
        simulate("--items 20 --edges 2 --batch-size 16 --max-pool-size 6 --false-negative 0.05 --json", "").json();
    assert_eq!((&report["exact"], report["exhaustive"].as_f64()), (&true.into(), Some(211.0)));
    assert!(report["experiments"].as_u64() > report["rounds"].as_u64());
    assert!(report["hypergraph"]["edges"][0]["probability"].is_number());
    simulate("--items 20 --budget 5", "").fails(5, "blocked");
}

#[test]
fn it_reads_a_file_of_edges() {
    let text = simulate("-", r#"{"items": ["HCl", "water", "bleach"], "edges": [[0, 2]]}"#).ok();
    assert!(text.contains("  HCl + bleach  (99.") && text.contains("on its own takes 7"), "{text}");
    simulate("-", r#"{"items": ["HCl"], "edges": [[1]]}"#).fails(1, "count from 0");
}

#[test]
fn a_result_does_not_speak_for_forbidden_mixtures() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bans.json"), r#"{"forbidden": [["HCl", "bleach"]]}"#).unwrap();
    let lab = r#"{"items": ["HCl", "water", "bleach"], "edges": [[0, 2]]}"#;
    let text = finish(hyperprobe(folder.path()).args(["simulate", "-", "--settings", "bans.json"]), lab).ok();
    assert!(text.starts_with("0 edges\nThere are no edges of up to 2 items among the sets that were tested"), "{text}");
    assert!(text.contains("are forbidden: HCl + bleach."), "{text}");
}

#[test]
fn only_the_edges_across_the_sides_are_due() {
    let lab = r#"{"items": ["a", "b", "x", "y"], "edges": [[0, 1], [1, 2]], "sides": [[0, 1], [2, 3]]}"#;
    let report = simulate("- --json", lab).json();
    assert_eq!((&report["exact"], report["exhaustive"].as_f64()), (&true.into(), Some(9.0)));
    simulate("-", &lab.replace("3]]", "4]]")).fails(1, "sides: there is no item 4");
}

#[test]
fn it_uses_a_named_server() {
    let server = Server::start();
    let report =
        finish(server.command().args(["simulate", "--items", "10", "--json", "--server", &server.url]), "").json();
    assert_eq!(server.get(&format!("/sessions/{}", report["id"].as_str().unwrap())).ok()["status"], "complete");
}

#[test]
fn the_demo_serves_its_finished_study_to_whoever_has_the_link() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = hyperprobe(folder.path());
    let mut demo =
        command.args(["demo", "--pace", "0"]).env("TMPDIR", folder.path()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(demo.stdout.take().unwrap()).lines().map(Result::unwrap);
    let link = lines.next().unwrap();
    let (url, rest) = link.trim_start_matches("Open ").split_once("/#sign-in=").unwrap();
    let (code, id) = rest.split_once("&session=").unwrap();
    let token = Client::new(url, Some(code)).send("POST", "/sign-in", &[], b"").ok()["token"].take();
    let summary = lines.find(|line| line.contains("edges"));

    let visitor = Client::new(url, token.as_str());
    let session = visitor.get(&format!("/sessions/{id}")).ok();
    visitor.send("POST", "/sign-out", &[], b"").expect(204);
    visitor.get("/me").refused(401, "revoked");
    demo.kill().unwrap();
    demo.wait().unwrap();
    assert!(summary.unwrap().starts_with("12 edges"));
    assert_eq!(session["status"], "complete");
}

use serde_json::json;

use crate::common::{Server, hyperprobe};
use crate::finish;

#[test]
fn a_study_takes_traits_and_scores_from_files_and_is_repeated_with_one_flag() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let scores = folder.path().join("docking.csv");
    std::fs::write(&scores, "a,b,score\nHCl,bleach,7.2\nHCl,water,0.1\n").unwrap();
    let list = "name,well,class\nHCl,A1,acid\nHBr,A2,acid\nbleach,A3,oxidiser\nwater,A4,solvent\n";
    let flags = ["create", "-", "-d", "2", "--name", "first", "--batch-size", "3", "--traits", "--json", "--scores"];
    let first = finish(server.command().args(flags).arg(&scores), list).json()["id"].clone();
    let again = finish(server.command().args(["create", "--like", "first", "--json"]), "").json()["id"].clone();
    let get =
        |id: &serde_json::Value, route: &str| server.get(&format!("/sessions/{}{route}", id.as_str().unwrap())).ok();
    let hints = &get(&first, "/hypergraph")["hints"];
    assert_eq!([&hints[0]["name"], &hints[1]["entries"]], [&json!("class"), &json!(2)]);
    assert_eq!(get(&again, "/hypergraph")["hints"][0]["name"], first);
    assert_eq!(get(&again, "/items"), get(&first, "/items"));
    assert_eq!(get(&again, "")["settings"]["batch_size"], 3);
}

#[test]
fn simulate_shows_what_hints_save() {
    let (items, edges): (Vec<_>, _) =
        ((0..100).map(|item| format!("r{item}")).collect(), [[0, 1], [2, 3], [4, 5], [6, 7]]);
    let lab = json!({"items": items, "edges": edges, "hints": {"scores": {"guess": edges.map(|edge| (edge, 1))}}});
    let folder = tempfile::tempdir().unwrap();
    let flags = ["simulate", "-", "--seed", "1", "--with-hints", "--json"];
    let report = finish(hyperprobe(folder.path()).args(flags), &lab.to_string()).json();
    assert!(
        report["exact"] == true && report["experiments"].as_u64() < report["without_hints"]["experiments"].as_u64()
    );
}

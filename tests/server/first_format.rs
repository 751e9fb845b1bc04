//! A database that the first release wrote must open in every later one. Never write its files anew.

use serde_json::{Map, Value, json};

use crate::common::Server;
use crate::database::Database;
use crate::lab;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/server/fixtures/format-1.db");

on_both_databases!(it_opens_and_carries_on);

fn it_opens_and_carries_on(database: &Database) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(FIXTURE, folder.path().join("old.db")).unwrap();
    let server = if database.is_postgres() {
        let moved = ["move-to-postgres", &database.url, "--database-url", "sqlite://old.db"];
        assert!(crate::common::hyperprobe(folder.path()).args(moved).output().unwrap().status.success());
        database.server()
    } else {
        Server::with(&[("HYPERPROBE_DATABASE_URL", &format!("sqlite://{}/old.db", folder.path().display()))])
    };
    let client = server.with_token(Some("token-of-the-fixture"));

    let mut found = Map::new();
    for listed in client.get("/sessions").ok()["sessions"].as_array().unwrap() {
        let (name, path) = (listed["name"].as_str().unwrap(), format!("/sessions/{}", listed["id"].as_str().unwrap()));
        let (state, result) = (client.get(&path).ok(), client.get(&format!("{path}/hypergraph")).ok());
        let open: Vec<_> = state["queries"].as_array().unwrap().iter().map(id_and_pool).collect();
        let dnf = (result["complete"] == true).then_some(&result["dnf"]);
        let seen =
            json!({"status": state["status"], "answered": state["progress"]["answered"], "open": open, "dnf": dnf});
        found.insert(name.into(), seen);
        assert_eq!(client.get(&format!("{path}/export")).ok()["log"][0]["by"]["name"], "bench");
        if state["status"] == "running" {
            lab().finish(&client, &path);
        }
    }
    assert_eq!(found, serde_json::from_str(include_str!("fixtures/format-1.json")).unwrap());
}

fn id_and_pool(query: &Value) -> Value {
    let items: Vec<_> = query["items"].as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect();
    json!([query["id"], items.join(" ")])
}

//! The routes, as a lab uses them.

use serde_json::{Value, json};

use crate::bench::ideal;
use crate::common::{Client, Lab, Server};

fn column(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|element| element[field].clone()).collect()
}

/// Follows `next` from `path`, which ends in a query string.
fn all_pages(client: &Client, path: &str, list: &str, field: &str) -> Vec<Value> {
    let (mut found, mut after) = (Vec::new(), String::new());
    loop {
        let page = client.get(&format!("{path}{after}")).ok();
        found.extend(column(&page[list], field));
        match &page["next"] {
            Value::Null => return found,
            next => after = format!("&after={}", next.to_string().trim_matches('"')),
        }
    }
}

#[test]
fn a_session_from_creation_to_deletion() {
    let server = Server::start();
    let client = &server;
    let items = json!(["HCl", "water", "bleach", "salt"]);
    let created = client.post("/sessions", json!({"items": items, "max_edge_size": 2, "name": "fumes"})).expect(201);
    let (path, state) = (created.header("location").to_owned(), created.json());
    assert_eq!(path, format!("/sessions/{}", state["id"].as_str().unwrap()));
    assert_eq!(
        state["progress"],
        json!({"answered": 0, "failed": 0, "pending": 1, "rounds": 0, "edges": 0, "complete_up_to": null})
    );
    let query = &state["queries"][0];
    let marked =
        query["assignment"].as_str().unwrap().chars().zip(items.as_array().unwrap()).filter(|(mark, _)| *mark == '1');
    assert_eq!(query["items"], marked.map(|(_, name)| name.clone()).collect::<Value>());

    let lab = Lab::new(&[&["HCl", "bleach"]]);
    let next = client.post(&format!("{path}/answer"), lab.answers(&state)).ok();
    assert_eq!(client.post(&format!("{path}/answer"), lab.answers(&state)).ok(), next);
    assert_eq!(client.post(&format!("{path}/answer"), json!({})).ok(), next);
    assert!(client.get(&format!("{path}?view=summary")).ok().get("queries").is_none());
    let early = client.get(&format!("{path}/hypergraph")).ok();
    assert!(early["complete"] == false && early["suspects"].is_array() && early["cleared"][1]["size"] == 2);
    let proved = client.get(&format!("{path}/hypergraph?outlook=false")).ok();
    assert_eq!(proved["edges"], early["edges"]);
    assert!(["suspects", "cleared", "remaining"].iter().all(|guess| proved.get(guess).is_none()));

    let result = lab.finish(client, &path);
    assert_eq!((&result["dnf"], &result["assumes"]), (&json!("(HCl & bleach)"), &json!(["monotone", "error_rates"])));
    let proof = client.get(&format!("{path}/queries/{}", result["edges"][0]["evidence"]["yes"])).ok();
    assert_eq!((&proof["items"], &proof["answer"]), (&json!(["HCl", "bleach"]), &json!(true)));
    assert_eq!(client.get(&format!("{path}/hypergraph?format=dnf")).text(), "(HCl & bleach)\n");
    assert_eq!(client.get(&format!("{path}/curve")).ok()["confirmed_after"].as_array().unwrap().len(), 1);
    let settings = &client.get(&path).ok()["settings"];
    assert!(settings["items"] == items && settings["seed"].is_u64() && settings["strategy"] == "guided");

    client.post(&format!("{path}/cancel"), json!({})).refused(409, "complete");
    client.delete(&path).expect(204);
    client.get(&path).expect(404);
}

#[test]
fn the_etag_changes_with_the_session() {
    let server = Server::start();
    let (path, _) = server.create(json!({"items": 5, "max_edge_size": 2}));
    let tag = server.get(&path).header("etag").to_owned();
    let ask = || server.send("GET", &path, &[("If-None-Match", &format!("\"x\", W/{tag}"))], b"").status;
    assert_eq!(ask(), 304);
    assert_eq!(server.upload(&format!("{path}/cancel"), "").ok()["status"], "cancelled");
    assert_eq!(ask(), 200);
}

#[test]
fn lists_are_paged_in_both_directions() {
    let server = Server::start();
    let client = &server;
    let create = |name: &str| {
        client.create(ideal(json!({"items": 6, "max_edge_size": 1, "strategy": "levelwise", "name": name}))).0
    };
    let paths = ["first", "second", "third"].map(create);
    Lab::new(&[&[2]]).finish(client, &paths[0]);
    assert_eq!(all_pages(client, "/sessions?limit=2", "sessions", "name"), ["third", "second", "first"]);
    assert_eq!(all_pages(client, "/sessions?status=running&search=IR", "sessions", "name"), ["third"]);
    for (list, field) in [("queries", "id"), ("rounds", "round")] {
        let path = format!("{}/{list}?limit=3", paths[0]);
        assert_eq!(all_pages(client, &path, list, field), [1, 2, 3, 4, 5, 6, 7]);
        assert_eq!(all_pages(client, &format!("{path}&order=newest"), list, field), [7, 6, 5, 4, 3, 2, 1]);
    }
}

#[test]
fn the_log_tells_who_did_what_and_why() {
    let server = Server::start();
    let (operator, station) = (server.member("lab", "operator"), server.member("lab", "station"));
    let (path, _) = operator.create(json!({"items": 40, "max_edge_size": 2, "batch_size": 3, "max_pool_size": 4}));
    let claimed = station.post(&format!("{path}/claims"), json!({"station": "robot-1", "count": 2})).ok();
    assert_eq!(column(&claimed["queries"], "station"), ["robot-1", "robot-1"]);
    station.post(&format!("{path}/answer"), json!({"query_id": 2, "answer": "yes"})).ok();
    let correction = json!({"answer": false, "reason": "a bubble"});
    station.put(&format!("{path}/queries/2/answer"), correction.clone()).expect(403);
    operator.put(&format!("{path}/queries/2/answer"), correction).ok();
    operator.post(&format!("{path}/observations"), json!({"observations": [{"items": ["7"], "answer": "no"}]})).ok();
    operator.patch(&path, json!({"max_edge_size": 3, "reason": "go deeper"})).ok();
    operator.upload(&format!("{path}/rounds/1/withdraw"), "").ok();

    let log = &operator.get(&format!("{path}/log")).ok()["entries"];
    let events = json!(column(log, "event"));
    let kinds = ["created", "issued", "claimed", "answered", "corrected", "observed", "changed", "withdrawn", "issued"];
    assert_eq!(column(&events, "type"), kinds);
    assert_eq!(events[3]["answers"], json!([{"query": 2, "answer": true}]));
    assert_eq!(events[5]["answers"], json!([{"query": 4, "answer": false}]));
    assert_eq!((&events[4]["reason"], &events[6]["reason"]), (&json!("a bubble"), &json!("go deeper")));
    assert_eq!(
        (&log[3]["by"]["name"], &log[4]["by"]["name"], &log[1]["by"]),
        (&json!("lab station"), &json!("lab operator"), &json!(null))
    );
    assert_eq!(operator.get(&format!("{path}/queries/2")).ok()["corrected"], true);
}

#[test]
fn a_claim_opens_an_extra_round_when_nothing_is_free() {
    let server = Server::start();
    let (path, _) = server.create(json!({"items": 30, "max_edge_size": 2}));
    let claim = |station| {
        loop {
            let state = server.post(&format!("{path}/claims"), json!({"station": station})).ok();
            if state["status"] != "planning" {
                return column(&state["queries"], "round");
            }
        }
    };
    assert_eq!([claim("a"), claim("b"), claim("a")], [[1], [2], [1]]);
}

#[test]
fn a_reagent_list_is_taken_as_it_was_imported_and_sessions_merge() {
    let server = Server::start();
    let client = &server;
    let list = json!([{"name": "a", "well": "A1"}, {"name": "b", "well": null}]);
    let sources = [list.clone(), json!({"items": list})]
        .map(|items| client.create(json!({"items": items, "max_edge_size": 2, "team": "lab"})));
    let lab = Lab::new(&[&["a", "b"]]);
    lab.finish(client, &sources[0].0);
    let merged =
        client.post("/sessions/merge", json!({"sessions": [sources[0].1["id"], sources[1].1["id"]]})).expect(201);
    let session = client.get(merged.header("location")).ok();
    assert_eq!(
        (&session["status"], &session["team"], &session["progress"]["edges"]),
        (&json!("complete"), &json!("lab"), &json!(1))
    );
}

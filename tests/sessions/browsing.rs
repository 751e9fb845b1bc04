//! The routes by which a person looks through a session, and at a change before making it.

use serde_json::{Value, json};

use crate::common::Server;

fn observed() -> Value {
    let pools = [(["a", "b"], json!(true)), (["a", "c"], json!(false)), (["c", "d"], json!("failed"))];
    let observations = pools.map(|(items, answer)| json!({"items": items, "answer": answer}));
    json!({"items": ["a", "b", "c", "d"], "max_edge_size": 2, "plate": {"wells": 96}, "observations": observations})
}

fn ids(page: &Value) -> Vec<u64> {
    page["queries"].as_array().unwrap().iter().map(|query| query["id"].as_u64().unwrap()).collect()
}

#[test]
fn queries_are_searched_and_the_matches_paged() {
    let server = Server::start();
    let (path, state) = server.create(observed());
    let find = |search: &str| server.get(&format!("{path}/queries?{search}")).ok();
    assert_eq!(ids(&find("item=c&answer=no")), [2]);
    assert_eq!(ids(&find("answer=failed")), [3]);
    assert_eq!(ids(&find("unexplained=true")), [1]);
    assert_eq!(ids(&find("well=a01&round=1")), [4]);
    assert_eq!(ids(&find("answer=none")), ids(&state));

    let all = find("");
    let holds = |query: &&Value| query["items"].as_array().unwrap().contains(&json!("a"));
    let expected: Vec<_> = all["queries"].as_array().unwrap().iter().filter(holds).map(|query| &query["id"]).collect();
    let (mut found, mut page) = (Vec::new(), find("item=a&order=newest&limit=1"));
    while !page["next"].is_null() {
        found.extend(ids(&page));
        page = find(&format!("item=a&order=newest&limit=1&after={}", page["next"]));
    }
    found.extend(ids(&page));
    found.reverse();
    assert_eq!(json!(found), json!(expected));
    server.get(&format!("{path}/queries?item=e")).refused(422, "item: unknown item \"e\"");
}

#[test]
fn the_log_says_what_was_replaced_on_an_earlier_page() {
    let server = Server::start();
    let (path, _) = server.create(observed());
    server.put(&format!("{path}/queries/2/answer"), json!({"answer": true})).ok();
    server.patch(&path, json!({"max_pool_size": 3})).ok();
    server.patch(&path, json!({"max_pool_size": 2})).ok();
    let whole = server.get(&format!("{path}/log")).ok();
    let replacing = whole["entries"].as_array().unwrap().iter().filter(|entry| !entry["replaced"].is_null());
    let alone = |entry: &Value| server.get(&format!("{path}/log?limit=1&after={}", entry["seq"].as_u64().unwrap() - 1));
    let replaced: Vec<Value> = replacing.map(|entry| alone(entry).ok()["entries"][0]["replaced"].clone()).collect();
    assert_eq!(replaced[0], json!({"answers": [{"query": 2, "answer": false}]}));
    assert_eq!([1, 2].map(|at| replaced[at]["settings"]["max_pool_size"].as_u64()), [None, Some(3)]);
}

#[test]
fn a_preview_names_what_the_change_then_withdraws() {
    let server = Server::start();
    let (path, state) = server.create(json!({"items": 30, "max_edge_size": 2, "plate": {"wells": 96}}));
    let ban = json!({"forbid": [[state["queries"][0]["items"][0]]]});
    let preview = server.post(&format!("{path}/preview"), ban.clone()).ok();
    assert_eq!(server.get(&path).ok()["queries"], state["queries"]);
    assert_eq!(preview["withdrawn"][0], json!({"id": 1, "round": 1, "well": "A1"}));

    let left = ids(&server.patch(&path, ban).ok());
    let gone: Vec<_> = ids(&state).into_iter().filter(|id| !left.contains(id)).collect();
    assert_eq!(ids(&json!({"queries": preview["withdrawn"]})), gone);
    server.post(&format!("{path}/preview"), json!({"max_pool_size": 1})).refused(422, "max_pool_size");
}

#[test]
fn items_come_with_their_present_sources_and_files_with_the_name_of_the_study() {
    let server = Server::start();
    let items = json!([{"name": "a", "well": "A1"}, {"name": "b", "well": "A2"}, {"name": "c"}]);
    let plate = json!({"wells": 96, "sources": {"b": {"well": "B7", "plate": "cold"}}});
    let (path, state) =
        server.create(json!({"name": "β \"mix\"/4", "items": items, "max_edge_size": 2, "plate": plate}));
    let moved = json!({"name": "b", "well": "B7", "plate": "cold"});
    assert_eq!(server.get(&format!("{path}/items")).ok()["items"], json!([items[0], moved, items[2]]));

    let id = &state["id"].as_str().unwrap()[..8];
    assert_eq!(server.get(&format!("{path}/rounds/1")).ok()["label"], format!("mix_4-{id}-R1"));
    for (route, end) in [("hypergraph?format=csv", "result.csv"), ("export", "session.json")] {
        let expected = format!("attachment; filename=\"__mix_4-{id}-{end}\"; filename*=UTF-8''%CE%B2_mix_4-{id}-{end}");
        assert_eq!(server.get(&format!("{path}/{route}")).header("content-disposition"), expected);
    }
}

//! Bad input gets an error that names its cause, and changes nothing.

use serde_json::{Value, json};

use crate::common::Server;

/// Settings that are wrong for a session of the items a, b and c, searched for pairs, with what the error must name.
fn bad_changes() -> Vec<(Value, &'static str)> {
    vec![
        (json!({"max_pool_sise": 2}), "max_pool_sise"),
        (json!({"max_edge_size": 0}), "max_edge_size"),
        (json!({"max_edge_size": 17}), "max_edge_size"),
        (json!({"max_edge_size": "all"}), "max_edge_size"),
        (json!({"max_edge_size": null}), "max_edge_size"),
        (json!({"max_edge_size": "any", "max_pool_size": 2}), "max_pool_size"),
        (json!({"max_pool_size": 1}), "max_pool_size"),
        (json!({"max_edges": 0}), "max_edges"),
        (json!({"max_edges": -1}), "max_edges"),
        (json!({"name": "x".repeat(1001)}), "name"),
        (json!({"batch_size": 0}), "batch_size"),
        (json!({"batch_size": 1537}), "batch_size"),
        (json!({"budget": {}}), "budget"),
        (json!({"budget": {"experiments": 5, "rounds": 5}}), "budget"),
        (json!({"budget": {"plates": 5}}), "plates"),
        (json!({"error_rates": {"false_positive": 1, "false_negative": 0}}), "false_positive"),
        (json!({"error_rates": {"false_positive": 0.4, "false_negative": 0.6}}), "add up"),
        (json!({"error_rates": {"false_positive": 0.1}}), "false_negative"),
        (json!({"confidence": 1}), "confidence"),
        (json!({"strategy": "lucky"}), "strategy"),
        (json!({"strategy": "algorithm_3"}), "max_edges"),
        (json!({"strategy": "algorithm_1", "max_pool_size": 2}), "max_pool_size"),
        (json!({"strategy": "algorithm_1", "max_edge_size": "any"}), "max_edge_size"),
        (json!({"strategy": "algorithm_3", "max_edges": 2, "delta": 1}), "delta"),
        (json!({"delta": 0.1}), "delta"),
        (json!({"assume_monotone": false}), "assume_monotone"),
        (json!({"plate": {"wells": 100}}), "plate.wells"),
        (json!({"plate": {"wells": 96}, "batch_size": 97}), "batch_size"),
        (json!({"plate": {"wells": 96, "blanks": ["I1"]}}), "plate.blanks"),
        (json!({"plate": {"wells": 96, "blanks": ["A1"], "positives": ["a01"]}}), "plate.positives"),
        (json!({"plate": {"wells": 96, "sources": {"d": {"well": "A1"}}}}), "plate.sources"),
        (json!({"plate": {"wells": 96, "volume_nl": 0}}), "volume_nl"),
    ]
}

#[test]
fn bad_settings_create_nothing() {
    let server = Server::start();
    let only_at_creation = [
        (json!({"items": ["a", "b", "a"]}), "items[2]"),
        (json!({"items": ["a", " "]}), "items[1]"),
        (json!({"items": ["a", 2]}), "items[1]"),
        (json!({"items": [{"name": "a", "well": "Z99"}]}), "items[0].well"),
        (json!({"items": []}), "items"),
        (json!({"items": 0}), "items"),
        (json!({"items": 100_001}), "items"),
        (json!({"items": 100_000, "batch_size": 201}), "batch_size"),
        (json!({"seed": -1}), "seed"),
        (json!({"forbidden": [["a", "d"]]}), "forbidden[0]: unknown item \"d\""),
        (json!({"forbidden": [[]]}), "forbidden[0]"),
        (json!({"observations": [{"items": ["d"], "answer": true}]}), "observations[0].items"),
        (json!({"observations": [{"items": ["a"], "answer": 1}]}), "observations[0].answer"),
    ];
    for (wrong, cause) in bad_changes().into_iter().chain(only_at_creation) {
        let mut settings = json!({"items": ["a", "b", "c"], "max_edge_size": 2});
        settings.as_object_mut().unwrap().extend(wrong.as_object().unwrap().clone());
        server.post("/sessions", settings).refused(422, cause);
    }
    server.post("/sessions", json!({"items": 3})).refused(422, "max_edge_size");
    server.upload("/sessions", "{\"items\": 3,").refused(400, "JSON");
    assert_eq!(server.get("/sessions").ok(), json!({"sessions": [], "next": null}));
}

#[test]
fn bad_requests_leave_a_session_as_it_was() {
    let server = Server::with(&[("HYPERPROBE_MAX_BODY_MIB", "1")]);
    let client = &server;
    let (path, _) =
        client.create(json!({"items": ["a", "b", "c"], "max_edge_size": 2, "strategy": "levelwise", "batch_size": 4}));
    client.patch(&path, json!({"strategy": "guided"})).ok();
    let to = |route: &str| format!("{path}/{route}");
    client.post(&to("answer"), json!({"query_id": 1, "answer": "no"})).ok();
    let before = client.get(&path).ok();

    let only_in_a_patch = [
        (json!({"items": 4}), "items"),
        (json!({"seed": 4}), "seed"),
        (json!({"forbidden": []}), "forbidden"),
        (json!({"forbid": [["d"]]}), "forbid[0]"),
        (json!({"allow": [["a"]]}), "allow[0]"),
    ];
    for (wrong, cause) in bad_changes().into_iter().chain(only_in_a_patch) {
        client.patch(&path, wrong).refused(422, cause);
    }
    let good = json!({"query_id": 2, "answer": true});
    let posts = [
        ("answer", json!({"query_id": 99, "answer": true}), 404, "99"),
        ("answer", json!({"query_id": 1, "answer": true}), 409, "query 1"),
        ("answer", json!({"query_id": 1, "answer": "failed"}), 409, "query 1"),
        ("answer", json!({"query_id": 2, "answer": "maybe"}), 422, "answer"),
        ("answer", json!({"query_id": 2}), 422, "answer"),
        ("answer", json!({"answer": true}), 422, "query_id"),
        ("answer", json!({"query": 2, "answer": true}), 422, "query"),
        ("answer", json!({"query_id": 2, "answer": true, "answers": []}), 422, "answers"),
        ("answer", json!({"answers": [good, {"query_id": 99, "answer": true}]}), 404, "99"),
        ("answer", json!({"answers": [good, {"query_id": 1, "answer": true}]}), 409, "query 1"),
        ("answer", json!({"answers": [good, {"query_id": 2, "answer": false}]}), 409, "query 2"),
        ("observations", json!({"observations": [{"items": ["a", "a"], "answer": true}]}), 422, "twice"),
        ("claims", json!({"station": ""}), 422, "station"),
        ("claims", json!({"station": "a", "count": 0}), 422, "count"),
        ("claims", json!({"station": "a", "lease_seconds": 0}), 422, "lease_seconds"),
        ("rounds/9/withdraw", json!({}), 404, "round 9"),
        ("answer?view=short", json!({}), 422, "view"),
    ];
    for (route, body, status, cause) in posts {
        client.post(&to(route), body).refused(status, cause);
    }
    client.put(&to("queries/99/answer"), json!({"answer": true})).refused(404, "99");
    client.upload(&to("answer"), "yes").refused(400, "JSON");
    client.upload(&to("answer"), vec![b' '; 2 << 20]).refused(413, "limit");
    client.get(&to("queries?limit=0")).refused(422, "limit");
    client.get(&to("hypergraph?format=png")).refused(422, "format");
    client.delete(&path).refused(409, "cancel");
    client.post("/sessions/merge", json!({"sessions": [before["id"], before["id"]]})).refused(422, "sessions");
    client.get("/sessions/nonsense").expect(404);
    assert_eq!(client.get(&path).ok(), before);
}

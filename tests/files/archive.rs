use serde_json::{Value, json};

use crate::common::{Lab, Server};

#[test]
fn another_server_imports_a_session_with_nothing_lost_and_carries_on() {
    let (first, second) = (Server::start(), Server::start());
    let lab = Lab::new(&[&[1, 2], &[5, 9, 11]]);
    let (path, state) =
        first.create(json!({"name": "=moved", "items": 12, "max_edge_size": 3, "plate": {"wells": 96}}));
    let first_query = &state["queries"][0];
    let file = format!("well,value\nA1,{}\n", if lab.reacts(first_query) { 0.1 } else { 0.9 });
    first.upload(&format!("{path}/rounds/1/results?threshold=0.5&yes=above"), file).ok();
    let correction = json!({"answer": lab.reacts(first_query), "reason": "misread"});
    first.put(&format!("{path}/queries/1/answer"), correction).ok();
    first.patch(&path, json!({"forbid": [["3", "4"]]})).ok();

    let archive = first.get(&format!("{path}/export")).expect(200);
    let imported = second.member("other", "operator").upload("/sessions/import", &archive.body).expect(201);
    let copy = imported.header("location");
    assert_eq!(second.get(&format!("{copy}/queries")).ok(), first.get(&format!("{path}/queries")).ok());
    assert_eq!(second.get(copy).ok()["settings"], first.get(&path).ok()["settings"]);
    let (before, after) = (archive.json(), second.get(&format!("{copy}/export")).ok());
    let (before_log, after_log) = (before["log"].as_array().unwrap(), after["log"].as_array().unwrap());
    assert_eq!(after_log[..before_log.len()], before_log[..]);
    let added = &after_log[before_log.len()];
    assert_eq!(added["by"]["name"], "other operator");
    assert_eq!(added["entry"], json!({"imported": {"from": before["id"]}}));
    second.get(&format!("{copy}/log")).ok();
    lab.finish(&second, copy);
}

#[test]
fn a_larger_edge_that_an_earlier_release_checked_with_two_yeses_stays_as_it_was() {
    let server = Server::start();
    let copy = server.upload("/sessions/import", include_str!("larger_edge.json")).expect(201);
    let edge = &server.get(&format!("{}/hypergraph", copy.header("location"))).ok()["edges"][0];
    assert_eq!((&edge["items"], &edge["checked"]), (&json!(["1", "2", "3"]), &json!(true)));
}

#[test]
fn a_damaged_or_newer_file_is_refused() {
    let server = Server::start();
    let (path, _) = server.create(json!({"items": 8, "max_edge_size": 2}));
    Lab::new(&[&[1, 2]]).finish(&server, &path);
    let archive = server.get(&format!("{path}/export")).ok();
    let import = |change: fn(&mut Value)| {
        let mut file = archive.clone();
        change(&mut file);
        server.upload("/sessions/import", file.to_string())
    };
    import(|file| *file = json!({"hyperprobe_session": 3, "log": "anything"})).refused(422, "1 to 2, not 3");
    import(|file| file["log"] = json!([])).expect(422);
    import(|file| drop(file["log"].as_array_mut().unwrap().remove(1))).expect(422);
    import(|file| file["log"][1]["entry"] = file["log"][2]["entry"].clone()).expect(422);
    server.upload("/sessions/import", "{\"hyperprobe_session\": 1,").expect(400);
    assert_eq!(server.get("/sessions").ok()["sessions"].as_array().unwrap().len(), 1);
}

#[test]
fn a_conclusion_that_does_not_follow_from_the_answers_is_refused() {
    let server = Server::start();
    let (path, _) = server.create(json!({"items": 8, "max_edge_size": 2, "seed": 1}));
    let result = Lab::new(&[&[1, 2], &[5, 7]]).finish(&server, &path);
    let archive = server.get(&format!("{path}/export")).ok();
    let copy = server.post("/sessions/import", archive.clone()).expect(201);
    assert_eq!(server.get(&format!("{}/hypergraph", copy.header("location"))).ok(), result);

    fn edges(log: &mut [Value]) -> &mut Vec<Value> {
        log.last_mut().unwrap()["entry"]["completed"]["edges"].as_array_mut().unwrap()
    }
    let edits: [fn(&mut [Value]); 6] = [
        |log| log.last_mut().unwrap()["entry"]["completed"]["complete_up_to"] = 7.into(),
        |log| edges(log)[0]["probability"] = 0.123.into(),
        |log| edges(log)[0]["items"] = json!([2, 3]),
        |log| drop(edges(log).pop()),
        |log| edges(log)[0]["no"] = json!([]),
        |log| log[0]["entry"]["created"]["items"] = 9.into(),
    ];
    for edit in edits {
        let mut file = archive.clone();
        edit(file["log"].as_array_mut().unwrap());
        server.post("/sessions/import", file).refused(422, "does not follow");
    }
}

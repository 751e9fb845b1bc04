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
    let imported = second.upload("/sessions/import", &archive.body).expect(201);
    let copy = imported.header("location");
    for part in ["/log", "/queries"] {
        assert_eq!(second.get(&format!("{copy}{part}")).ok(), first.get(&format!("{path}{part}")).ok(), "{part}");
    }
    assert_eq!(second.get(copy).ok()["settings"], first.get(&path).ok()["settings"]);
    assert_eq!(second.get(&format!("{copy}/export")).ok()["log"], archive.json()["log"]);
    lab.finish(&second, copy);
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

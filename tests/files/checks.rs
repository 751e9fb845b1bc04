//! What keeps a bad plate, or another round's, out of a session.

use serde_json::{Value, json};

use crate::common::Reply;
use crate::results::{ABOVE, Plate, row};

const VALUES: &str = "0.11,0.12,0.95,0.09,0.1,0.13";

/// The checks that a refusal names.
fn failed(reply: Reply, status: u16) -> Vec<Value> {
    let checks = reply.expect(status).json()["upload"]["checks"].take();
    checks
        .as_array()
        .unwrap()
        .iter()
        .filter(|check| check["passed"] == false && check["overridden"] == false)
        .map(|check| check["check"].clone())
        .collect()
}

#[test]
fn a_label_is_seen_anywhere_in_a_cell_and_in_the_name() {
    let plate = Plate::new(json!({"wells": 96}));
    let own = format!("x-{}-R1", &plate.path["/sessions/".len()..][..8]);
    let preview = |title: &str, name: &str| {
        plate.upload(1, &format!("{ABOVE}&dry_run=true&filename={name}"), format!("File,{title}\n\n{}", row(VALUES)))
    };
    for title in ["D:\\runs\\Other-0123abcd-R1.xpt", "Other-0123ABCD-r1 second read", &own.replace("R1", "R12_b")] {
        assert_eq!(failed(preview(title, "plate.csv"), 409), ["label"], "{title}");
    }
    assert_eq!(failed(preview(&own, "Other_0123abcd_R1.csv"), 409), ["label"]);
    preview(&format!("Other-0123abcd-R1.prt,{own}"), &format!("{own}.csv")).expect(200);
    preview("assay-20270102-R1", "plate.csv").expect(200);
}

#[test]
fn each_check_is_reported_and_overridden_on_its_own() {
    let plate = Plate::new(json!({"wells": 96, "blanks": ["A7"]}));
    let file = format!("Other-0123abcd-R1\n{}B,0.9,1.1\n", row(&format!("{VALUES},0.8")));
    let upload = |checks: &str| plate.upload(1, &format!("{ABOVE}&override={checks}&reason=checked"), &file);
    assert_eq!(failed(plate.upload(1, ABOVE, &file), 409), ["label", "empty_wells", "controls"]);
    assert_eq!(failed(upload("label"), 422), ["empty_wells", "controls"]);
    assert_eq!(failed(upload("label,empty_wells"), 422), ["controls"]);
    upload("labels").refused(422, "override: unknown variant `labels`");
    let by_station = format!("{}/rounds/1/results?{ABOVE}&override=label&reason=mine", plate.path);
    plate.server.member("default", "station").upload(&by_station, &file).expect(403);
    assert!(plate.is_unanswered());
    upload("label,empty_wells,controls").ok();
    assert_eq!(plate.history("answer"), json!([false, false, true, false, false, false]));
}

#[test]
fn an_upload_that_would_fail_the_round_asks_first() {
    let plate = Plate::new(json!({"wells": 96}));
    let map = row("lysate,lysate,buffer,buffer,pos,neg");
    assert_eq!(failed(plate.upload(1, &format!("{ABOVE}&dry_run=true"), &map), 422), ["unreadable"]);
    assert_eq!(failed(plate.upload(1, "", row("?,?,?,?,?,?")), 422), ["unreadable"]);
    assert!(plate.is_unanswered());
    plate.upload(1, "override=unreadable&reason=dropped", row("?,?,?,?,?,?")).ok();
    assert_eq!(plate.history("answer"), json!(["failed"; 6].to_vec()));
}

#[test]
fn a_plate_counts_once_in_a_team_until_its_upload_is_undone() {
    let plate = Plate::new(json!({"wells": 96}));
    plate.upload(1, ABOVE, row(VALUES)).ok();
    let (own, state) = plate.server.create(Plate::settings(json!({"wells": 96})));
    let (route, saved_again) =
        (format!("{own}/rounds/1/results?{ABOVE}"), row(VALUES).replace(',', ";").replace('.', ","));
    plate
        .server
        .upload(&route, &saved_again)
        .refused(409, &format!("round 1 of session {}", &plate.path["/sessions/".len()..]));
    let token = plate
        .server
        .post("/tokens", json!({"name": "reader", "team": "default", "role": "station", "session": state["id"]}))
        .expect(201)
        .json();
    plate.server.with_token(token["token"].as_str()).upload(&route, &saved_again).refused(409, "for another session;");

    let others = plate.server.member("others", "operator");
    let (theirs, _) = others.create(Plate::settings(json!({"wells": 96})));
    others.upload(&format!("{theirs}/rounds/1/results?{ABOVE}"), row(VALUES)).ok();

    plate.server.post(&format!("{}/rounds/1/results/undo", plate.path), json!({"reason": "another study's"})).ok();
    plate.server.upload(&route, &saved_again).ok();
}

#[test]
fn two_rounds_without_a_hit_may_have_the_same_list() {
    let (plate, file) = (Plate::new(json!({"wells": 96})), row("no,no,no,no,no,no"));
    plate.server.settled(plate.upload(1, "", &file).ok());
    plate.upload(2, "", &file).ok();
}

#[test]
fn an_upload_is_undone_whole() {
    let plate = Plate::new(json!({"wells": 96}));
    let route = format!("{}/rounds/1/results/undo", plate.path);
    let undo = || plate.server.post(&route, json!({"reason": "the wrong plate"}));
    undo().refused(409, "no upload to undo");
    let before = plate
        .server
        .post(&format!("{}/answer", plate.path), json!({"query_id": 2, "answer": false, "reading": 0.2}))
        .ok();

    plate.server.settled(plate.upload(1, ABOVE, row("0.11,0.12,0.95,MISSED,0.1,0.13")).ok());
    plate.server.settled(
        plate.upload(1, &format!("{ABOVE}&replace=true&reason=again"), row("0.9,0.12,0.1,0.11,0.1,0.13")).ok(),
    );
    plate.server.member("default", "station").post(&route, json!({"reason": "mine"})).expect(403);
    undo().ok();
    assert_eq!(plate.history("answer"), json!([false, false, true, "failed", false, false]));

    let after = undo().ok();
    assert_eq!(
        (&after["queries"], &after["progress"]["answered"]),
        (&before["queries"], &before["progress"]["answered"])
    );
    assert_eq!(plate.history("reading"), json!([0.2, null, null, null, null, null]));
    let copy = plate
        .server
        .upload("/sessions/import", plate.server.get(&format!("{}/export", plate.path)).body)
        .expect(201)
        .json();
    assert_eq!(copy["queries"], before["queries"]);
}

#[test]
fn an_undo_leaves_a_later_correction() {
    let plate = Plate::new(json!({"wells": 96}));
    plate.upload(1, ABOVE, row(VALUES)).ok();
    plate.server.put(&format!("{}/queries/2/answer", plate.path), json!({"answer": true})).ok();
    plate.server.post(&format!("{}/rounds/1/results/undo", plate.path), json!({"reason": "the wrong plate"})).ok();
    assert_eq!(plate.history("answer"), json!([true, null, null, null, null, null]));
}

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

//! The stored format.

use hyperprobe::lattice::ItemSet;
use hyperprobe::session::{Entry, Session, Status};
use proptest::prelude::*;
use serde_json::json;

use crate::bench::parse;

/// One of every entry, as the first release wrote them. Never change this file.
const FIRST_FORMAT: &str = include_str!("first_format.jsonl");

fn first_format() -> Vec<Entry> {
    FIRST_FORMAT.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_log_of_the_first_format_folds_to_its_stored_conclusion() {
    let mut entries = first_format();
    assert_eq!(Session::fold(entries.clone()).unwrap().status(), Status::Cancelled);
    entries.pop();
    let session = Session::fold(entries.clone()).unwrap();
    let findings = json!(session.findings(&Default::default()));
    assert_eq!(
        findings["edges"],
        json!([{"items": ["a", "b"], "evidence": {"yes": 1, "no": [2, 3]}, "checked": true}])
    );
    assert_eq!(findings["assumes"], json!(["monotone", "no_errors", "max_edges"]));
    assert_eq!((&findings["complete_by"], &findings["maskers"][0]["item"]), (&json!("max_edges"), &json!("c")));
    assert_eq!(session.query(3).unwrap().well.unwrap().to_string(), "A3");
    assert_eq!(
        json!(session.event(3, entries.swap_remove(2))),
        json!({"type": "issued", "round": 1, "queries": [2, 3, 4]})
    );
}

#[test]
fn an_entry_that_does_not_fit_is_an_error() {
    let strays = [
        json!({"observed": {"pools": [[true, [3]]]}}),
        json!({"issued": {"pools": [["search", "00000000000000f0"]]}}),
        json!({"issued": {"pools": [["search", []]], "layout": {"wells": 96, "blanks": ["P24"]}}}),
        json!({"answered": {"readings": [{"query": 0, "answer": true}]}}),
        json!({"withdrawn": {"queries": [9], "reason": ""}}),
        json!({"uploaded": {"round": 1, "sha256": ""}}),
        json!({"masked": {"item": 3, "yes": 1, "no": 1}}),
        json!({"overturned": {"query": 1, "by": 2}}),
    ];
    for stray in strays {
        let log = first_format().into_iter().take(2).chain([parse(stray)]);
        assert_eq!(Session::fold(log).unwrap_err().entry, 3);
    }
    assert!(Session::fold(first_format().split_off(1)).is_err());
    for pool in [json!([4_000_000_000u32]), json!("12"), json!("é00000000000000")] {
        assert!(serde_json::from_value::<ItemSet>(pool).is_err());
    }
}

proptest! {
    #[test]
    fn a_pool_is_stored_without_loss(items in prop::collection::vec(0..400u32, 0..120)) {
        let pool = ItemSet::from(&items[..]);
        prop_assert_eq!(parse::<ItemSet>(json!(pool)), pool);
    }

    #[test]
    fn entries_in_any_order_fold_or_fail_but_never_panic(order in prop::collection::vec(1..first_format().len(), 0..30)) {
        let entries = first_format();
        if let Ok(session) = Session::fold([0].iter().chain(&order).map(|&at| entries[at].clone())) {
            prop_assert_eq!(session.version(), order.len() as u64 + 1);
            prop_assert_eq!(session.findings(&Default::default()).edges.len(), session.summary().progress.edges);
        }
    }
}

//! From a reagent spreadsheet to the exact hypergraph through files alone: no query is ever read from the API.

use std::collections::BTreeSet;

use hyperprobe::session::PlateSize;
use serde_json::json;

use crate::common::{Lab, Server};
use crate::readings::plate;
use crate::saved::{parse, table, text, workbook};
use crate::worklists::{Contents, run_echo, run_opentrons, run_tecan};

fn study(format: &str, robot: fn(&[u8]) -> Contents) {
    let shelf: Vec<_> =
        PlateSize::Wells96.wells().zip(1..=40).map(|(well, n)| (format!("reagent {n}"), well.to_string())).collect();
    let lab = Lab::new(&[
        &["reagent 3", "reagent 17"],
        &["reagent 17", "reagent 30"],
        &["reagent 5", "reagent 9", "reagent 40"],
    ]);
    let rows = shelf.iter().map(|(name, well)| vec![name.clone(), well.clone()]);
    let spreadsheet = workbook(&[("Shelf", &table("Our shelf\n\nCompound|Well").into_iter().chain(rows).collect())]);

    let backfill = json!({"well": "H1", "more": (2..=12).map(|column| format!("H{column}")).collect::<Vec<_>>()});
    let server = Server::start();
    let (path, mut state) = server.create(json!({
        "items": server.upload("/imports/items", spreadsheet).ok()["items"],
        "max_edge_size": 3,
        "plate": {"wells": 96, "blanks": ["H12"], "positives": ["H11"], "backfill": backfill},
        "seed": 1,
    }));
    let mut round = 0;
    while state["status"] == "running" {
        round += 1;
        let contents = robot(&server.get(&format!("{path}/rounds/{round}/worklist?format={format}")).expect(200).body);
        let export = plate(PlateSize::Wells96, |well| {
            let Some(sources) = contents.get(&well.to_string()) else { return String::new() };
            let pool: Vec<_> =
                shelf.iter().filter(|(_, well)| sources.contains_key(well)).map(|(name, _)| name).collect();
            match (lab.reacts(&json!({"items": pool})), well.column) {
                (true, 0) => "OVRFLW".into(),
                (reacts, column) => format!("{},{round}{column}", u8::from(reacts)),
            }
        });
        let file = format!("Synergy\r\nPlate Number;{round}\r\n\r\n{}", text(&export, b';'));
        state =
            server.settled(server.upload(&format!("{path}/rounds/{round}/results?threshold=1&yes=above"), file).ok());
    }

    assert_eq!(state["status"], "complete");
    let rows = parse(&server.get(&format!("{path}/hypergraph?format=csv")).expect(200).body);
    let edges = rows[1..].iter().map(|row| row[6..].iter().filter(|name| !name.is_empty()).cloned().collect());
    assert_eq!(edges.collect::<BTreeSet<_>>(), lab.edges);
}

#[test]
fn with_an_echo() {
    study("echo", run_echo);
}

#[test]
fn with_a_tecan() {
    study("tecan", |file| run_tecan(file, 8));
}

#[test]
fn with_an_opentrons() {
    study("opentrons", run_opentrons);
}

use std::collections::BTreeMap;

use calamine::Reader;
use serde_json::{Value, json};

use crate::common::Server;
use crate::saved::parse;

/// What is in each well: a source and its volume in nanolitres.
pub type Contents = BTreeMap<String, BTreeMap<String, f64>>;

const NAMES: [&str; 6] = ["=1+1", "<b>bold</b>", "2,4-D; \"dry\"", "-O2", "café", "water"];
const WELLS: [&str; 6] = ["A1", "A2", "B1", "H1", "C7", "H11"];

fn session(server: &Server, plate: Value) -> (String, Value) {
    let items: Value = NAMES.iter().zip(WELLS).map(|(name, well)| json!({"name": name, "well": well})).collect();
    let name = "Screen #7: <acids> & more; by night";
    server.create(
        json!({"name": name, "items": items, "max_edge_size": 2, "max_pool_size": 4, "plate": plate, "seed": 1}),
    )
}

fn worklist(server: &Server, path: &str, format: &str) -> crate::common::Reply {
    server.get(&format!("{path}/rounds/1/worklist?format={format}"))
}

fn add(contents: &mut Contents, target: &str, source: &str, volume: f64) {
    *contents.entry(target.into()).or_default().entry(source.into()).or_default() += volume;
}

pub fn run_echo(file: &[u8]) -> Contents {
    let mut contents = Contents::new();
    parse(file)[1..].iter().for_each(|row| add(&mut contents, &row[5], &row[2], row[6].parse().unwrap()));
    contents
}

pub fn run_opentrons(file: &[u8]) -> Contents {
    let mut contents = Contents::new();
    parse(file)[1..].iter().for_each(|row| add(&mut contents, &row[6], &row[2], 1e3 * row[7].parse::<f64>().unwrap()));
    contents
}

/// From a source plate of 96 wells.
pub fn run_tecan(file: &[u8], target_rows: usize) -> Contents {
    let well = |position: &str, rows: usize| {
        let index = position.parse::<usize>().unwrap() - 1;
        format!("{}{}", (b'A' + (index % rows) as u8) as char, index / rows + 1)
    };
    let text = String::from_utf8_lossy(file);
    let records: Vec<Vec<&str>> = text.split_terminator("\r\n").map(|line| line.split(';').collect()).collect();
    let mut contents = Contents::new();
    for steps in records.chunks(3) {
        let [from, to, wash] = steps else { panic!("{steps:?}") };
        assert_eq!((from[0], to[0], wash[0], from.len(), to.len(), from[6]), ("A", "D", "W", 11, 11, to[6]));
        assert!(to[1].len() <= 32);
        add(&mut contents, &well(to[4], target_rows), &well(from[4], 8), 1e3 * to[6].parse::<f64>().unwrap());
    }
    contents
}

#[test]
fn every_robot_makes_the_pools_and_controls_at_equal_volumes() {
    let server = Server::start();
    let (path, state) = session(
        &server,
        json!({"wells": 384, "blanks": ["P24"], "positives": ["B3"], "positive": ["café", "water"],
               "volume_nl": 2500, "source_volume_nl": 2e6, "backfill": {"well": "H12"}}),
    );
    let controls = [json!({"well": "P24", "items": []}), json!({"well": "B3", "items": ["café", "water"]})];
    let mut expected = Contents::new();
    for mixture in state["queries"].as_array().unwrap().iter().chain(&controls) {
        let (well, items) = (mixture["well"].as_str().unwrap(), mixture["items"].as_array().unwrap());
        let sources = NAMES.iter().zip(WELLS).filter(|(name, _)| items.contains(&json!(name)));
        sources.for_each(|(_, source)| add(&mut expected, well, source, 2500.0));
        if items.len() < 4 {
            add(&mut expected, well, "H12", 2500.0 * (4 - items.len()) as f64);
        }
    }
    assert_eq!(run_echo(&worklist(&server, &path, "echo").expect(200).body), expected);
    assert_eq!(run_tecan(&worklist(&server, &path, "tecan").expect(200).body, 16), expected);
    assert_eq!(run_opentrons(&worklist(&server, &path, "opentrons").expect(200).body), expected);

    let mut workbook = calamine::Xlsx::new(std::io::Cursor::new(worklist(&server, &path, "xlsx").body)).unwrap();
    let totals = workbook.worksheet_range("Reagents").unwrap();
    assert_eq!(totals.height(), 2 + NAMES.len());
    for row in totals.rows().skip(1) {
        let drawn: f64 = expected.values().filter_map(|sources| sources.get(&row[2].to_string())).sum();
        assert_eq!(row[4], drawn / 1e3);
    }
}

#[test]
fn a_mixture_that_has_since_been_forbidden_is_left_out() {
    let server = Server::start();
    let (path, _) = session(&server, json!({"wells": 96, "positives": ["H12"], "positive": ["café", "water"]}));
    server.patch(&path, json!({"forbid": [["café", "water"]]})).refused(422, "plate.positive");
    server.patch(&path, json!({"forbid": [["café", "water"]], "plate": {"positive": null}})).ok();
    let contents = run_echo(&worklist(&server, &path, "echo").expect(200).body);
    assert!(!contents.is_empty());
    assert!(contents.values().all(|sources| !(sources.contains_key("C7") && sources.contains_key("H11"))));
}

#[test]
fn the_plate_is_named_after_its_session_and_round() {
    let server = Server::start();
    let (path, state) = session(&server, json!({"wells": 96}));
    let name = format!("Screen_7_acids-{}-R1", &state["id"].as_str().unwrap()[..8]);
    let reply = worklist(&server, &path, "echo").expect(200);
    assert_eq!(parse(&reply.body)[1][3], name);
    assert_eq!(reply.header("content-disposition"), format!("attachment; filename=\"{name}-echo.csv\""));
}

#[test]
fn names_stay_text() {
    let server = Server::start();
    let (path, _) = session(&server, json!({"wells": 96}));
    for format in ["csv", "echo"] {
        let cells = parse(&worklist(&server, &path, format).expect(200).body).concat();
        assert!(cells.iter().all(|cell| !cell.starts_with(['=', '-'])));
        assert!(["'=1+1", "'-O2", NAMES[2]].iter().all(|name| cells.contains(&name.to_string())));
    }
    let page = worklist(&server, &path, "html").expect(200).text();
    assert!(page.contains("&lt;b&gt;bold") && !page.contains("<b>bold") && !page.contains("<acids>"));
    let mut workbook = calamine::Xlsx::new(std::io::Cursor::new(worklist(&server, &path, "xlsx").body)).unwrap();
    assert!(workbook.worksheet_range("Pools").unwrap().cells().any(|(.., cell)| cell == "=1+1"));
    assert!(workbook.worksheet_formula("Pools").unwrap().is_empty());
}

#[test]
fn what_a_robot_cannot_do_is_refused() {
    let server = Server::start();
    let refused = |plate, format, cause| worklist(&server, &session(&server, plate).0, format).refused(422, cause);
    refused(json!({"wells": 96, "volume_nl": 11}), "echo", "steps of 2.5 nL");
    refused(json!({"wells": 96, "volume_nl": 60, "droplet_nl": 25}), "echo", "steps of 25 nL");
    refused(json!({"wells": 96, "volume_nl": 500}), "opentrons", "1000 nL or more");
    refused(json!({"wells": 1536, "volume_nl": 20000}), "tecan", "over a well's capacity of 10 µL");
    refused(json!({"wells": 96, "capacity_nl": 50}), "echo", "over a well's capacity of 50 nL");
    refused(json!({"wells": 1536}), "opentrons", "1,536 wells");
    refused(json!({"wells": 96, "backfill": {"well": "A1", "plate": "a;b"}}), "tecan", "cannot be a Tecan label");
    refused(json!({"wells": 96, "backfill": {"well": "A1"}}), "echo", "share the source well A1");
    refused(json!({"wells": 96, "source_wells": 96, "backfill": {"well": "P1"}}), "tecan", "do not reach P1");
    refused(json!({"wells": 96, "volume_nl": 200}), "tecan", "500 nL or more");
    refused(json!({"wells": 96, "backfill": {"well": "A1", "plate": "=1+1"}}), "echo", "would be a formula");
    refused(json!({"wells": 96, "backfill": {"well": "H12", "more": ["A2"]}}), "echo", "share the source well A2");
    refused(json!(null), "echo", "has no wells");
    refused(json!({"wells": 96}), "pdf", "format");
    server.get(&format!("{}/rounds/2/worklist", session(&server, json!(null)).0)).refused(404, "round");
}

#[test]
fn source_wells_can_be_given_later_and_the_layout_stays() {
    let server = Server::start();
    let (path, _) = server.create(json!({"items": ["a", "b"], "max_edge_size": 2, "plate": {"wells": 96}}));
    let before = worklist(&server, &path, "csv").expect(200).body;
    worklist(&server, &path, "echo").refused(422, "no source well is known for \"a\", \"b\"");
    let plate = json!({"wells": 384, "blanks": ["A1"], "sources": {"a": {"well": "C3"}, "b": {"well": "D4"}}});
    server.patch(&path, json!({"plate": plate})).ok();
    let contents = run_echo(&worklist(&server, &path, "echo").expect(200).body);
    assert!(contents.values().any(|sources| sources.get("D4") == Some(&100.0)));
    assert_eq!(worklist(&server, &path, "csv").body, before);
}

/// Six items, each on its own, and 20 blanks: the solvent has 6 × 3 + 20 × 4 = 98 volumes to give.
fn thirsty(server: &Server, mut plate: Value) -> (String, Value) {
    let items: Value = NAMES.iter().zip(WELLS).map(|(name, well)| json!({"name": name, "well": well})).collect();
    plate["wells"] = json!(96);
    plate["blanks"] = (1..=10).flat_map(|column| [format!("G{column}"), format!("H{column}")]).collect();
    server.create(json!({"items": items, "max_edge_size": 2, "max_pool_size": 4, "strategy": "levelwise",
        "spot_checks": false, "error_rates": {"false_positive": 0, "false_negative": 0},
        "observations": [{"items": [], "answer": false}], "plate": plate}))
}

fn drawn(contents: &Contents, source: &str) -> f64 {
    contents.values().filter_map(|sources| sources.get(source)).sum()
}

#[test]
fn no_source_well_runs_dry() {
    let server = Server::start();
    let (path, state) = thirsty(&server, json!({"volume_nl": 1000, "droplet_nl": 25, "backfill": {"well": "H12"}}));
    let shortage = "\"solvent\" needs 98 µL, which takes 3 wells of 45 µL, and has 1";
    assert!(state["warnings"][0]["message"].as_str().unwrap().contains(shortage), "{}", state["warnings"]);
    worklist(&server, &path, "echo").refused(422, shortage);
    worklist(&server, &path, "opentrons&source_type=corning_384_wellplate_112ul_flat")
        .refused(422, "2 wells of 95.2 µL");
    worklist(&server, &path, "opentrons").expect(200);

    let state = server.patch(&path, json!({"plate": {"backfill": {"well": "H12", "more": ["G12", "F12"]}}})).ok();
    assert_eq!(state["warnings"], json!([]));
    let contents = run_echo(&worklist(&server, &path, "echo").expect(200).body);
    assert_eq!(["H12", "G12", "F12"].map(|well| drawn(&contents, well)), [45_000.0, 45_000.0, 8000.0]);
    assert!(contents.values().all(|sources| sources.values().sum::<f64>() == 4000.0));

    server.patch(&path, json!({"plate": {"source_volume_nl": 900}})).ok();
    worklist(&server, &path, "tecan").refused(422, "needs 1 µL at a time, and a well gives 900 nL");
    assert!(worklist(&server, &path, "html").expect(200).text().contains("would run dry"));
}

#[test]
fn an_echo_gets_transfers_and_a_plate_type_that_it_can_take() {
    let server = Server::start();
    let backfill = json!({"well": "A1", "plate": "-80 box", "volume_nl": 1e6});
    let (path, _) = thirsty(&server, json!({"volume_nl": 5025, "droplet_nl": 25, "backfill": backfill}));
    let rows = parse(&worklist(&server, &path, "echo").expect(200).body);
    assert_eq!(rows[1][..2], ["-80 box", "384PP_AQ_BP"]);
    let into_blank: Vec<&str> = rows.iter().filter(|row| row[5] == "H1").map(|row| row[6].as_str()).collect();
    assert_eq!(into_blank, ["6700"; 3]);
}

#[test]
fn the_opentrons_file_names_the_plate_in_each_slot() {
    let server = Server::start();
    let sources = json!({"café": {"well": "A1", "plate": "Plate 10"}, "water": {"well": "A1", "plate": "Plate 2"}});
    let (path, _) = thirsty(&server, json!({"sources": sources}));
    let rows = parse(&worklist(&server, &path, "opentrons").expect(200).body);
    let deck: BTreeMap<&str, &str> = rows[1..].iter().map(|row| (row[1].as_str(), row[8].as_str())).collect();
    assert_eq!(Vec::from_iter(deck), [("2", "Plate 2"), ("3", "Plate 10"), ("4", "Source")]);
}

#[test]
fn the_bench_sheet_lists_by_reagent_under_the_label() {
    let server = Server::start();
    let (path, state) = thirsty(&server, json!({"backfill": {"well": "H12"}}));
    let label = format!("plate-{}-R1", &state["id"].as_str().unwrap()[..8]);
    let [by_reagent, by_well] =
        ["html", "html&by=well"].map(|format| worklist(&server, &path, format).expect(200).text());
    assert!(by_reagent.contains("4 µL<td><span class=item><b>G</b> 1–10</span> <span class=item><b>H</b> 1–10"));
    assert!(by_well.contains("<tr><th>A6<td>7<td><span class=item>water"));
    for page in [by_reagent, by_well] {
        assert!(page.split("<table").skip(1).all(|table| table.split("</thead>").next().unwrap().contains(&label)));
    }
}

#[test]
fn what_is_always_there_goes_into_every_well() {
    let server = Server::start();
    let (path, _) = thirsty(&server, json!({"backfill": {"well": "H12"}}));
    server.patch(&path, json!({"always": ["water"]})).refused(422, "always: \"water\" is an item");
    let state = server.patch(&path, json!({"always": ["catalyst"]})).ok();
    assert_eq!(state["queries"][0]["always"], json!(["catalyst"]));
    assert!(parse(&worklist(&server, &path, "csv").body)[1..].iter().all(|row| row.contains(&"catalyst".into())));
    worklist(&server, &path, "echo").refused(422, "no source well is known for \"catalyst\"");

    server.patch(&path, json!({"plate": {"sources": {"catalyst": {"well": "E5"}}}})).ok();
    let contents = run_echo(&worklist(&server, &path, "echo").expect(200).body);
    assert_eq!(contents.len(), 26);
    assert!(contents.values().all(|sources| sources["E5"] == 100.0 && sources.values().sum::<f64>() == 500.0));
}

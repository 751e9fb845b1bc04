//! Outside programs read the exports in `tests/outside`. These tests need none.

use hyperprobe::evidence::Edge;
use hyperprobe::formats::export::{Format, Hypergraph, dnf};
use hyperprobe::lattice::ItemSet;
use hyperprobe::simulation::families;
use quick_xml::events::Event;
use rand::SeedableRng;

use crate::saved::parse;

fn edges(sets: impl IntoIterator<Item = ItemSet>) -> Vec<Edge> {
    sets.into_iter().map(|items| Edge { items, yes: 7, no: vec![3, 5], probability: None, confirmed_at: 0 }).collect()
}

fn write(format: Format, items: &[String], edges: &[Edge]) -> String {
    let hypergraph = Hypergraph { name: Some("<script>"), items, edges, complete: false, complete_up_to: Some(1) };
    String::from_utf8(format.write(&hypergraph).bytes).unwrap()
}

fn hostile() -> (Vec<String>, Vec<Edge>) {
    let names = ["=cmd|' /C calc'!A0", "</text><script>", "a\" -- \"b\\", "iron(III)", "true", "inert"];
    (names.map(String::from).into(), edges([[0].into(), [1, 2].into(), [2, 3, 4].into()]))
}

#[test]
fn dnf_quotes_what_could_be_misread() {
    let (items, found) = hostile();
    let expected =
        r#"("=cmd|' /C calc'!A0") | (</text><script> & "a"" -- ""b\") | ("a"" -- ""b\" & "iron(III)" & "true")"#;
    assert_eq!(dnf(&items, &found), expected);
    assert_eq!((dnf(&items, &[]), dnf(&items, &edges([ItemSet::new()]))), ("false".into(), "true".into()));
}

#[test]
fn csv_runs_no_formula() {
    let (items, found) = hostile();
    let rows = parse(write(Format::Csv, &items, &found).as_bytes());
    assert_eq!(rows[1], ["1", "1", "", "7", "3 5", "'=cmd|' /C calc'!A0", "", ""]);
    assert_eq!(rows[3][5..], items[2..5]);
}

#[test]
fn hif_lists_inert_items_and_says_that_it_is_unfinished() {
    let (items, found) = hostile();
    let hif: serde_json::Value = serde_json::from_str(&write(Format::Hif, &items, &found)).unwrap();
    assert_eq!(hif["nodes"][5]["node"], "inert");
    assert_eq!(hif["incidences"].as_array().unwrap().len(), 6);
    assert_eq!(hif["metadata"]["complete"], false);
}

/// The names of the elements. Panics unless the XML is well formed.
fn elements(svg: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(svg);
    let events = std::iter::from_fn(|| Some(reader.read_event().unwrap()).filter(|event| *event != Event::Eof));
    let name = |event| match event {
        Event::Start(tag) | Event::Empty(tag) => Some(tag.name().as_ref().to_owned()),
        _ => None,
    };
    events.filter_map(name).collect()
}

#[test]
fn svg_keeps_names_as_text() {
    let (items, found) = hostile();
    let svg = write(Format::Svg, &items, &found);
    assert!(!elements(&svg).contains(&"script".into()));
    assert!(svg.contains("&lt;/text&gt;&lt;script&gt;") && svg.contains("not finished"));
    assert!(write(Format::Svg, &items, &edges([ItemSet::new()])).contains("the blank reacts"));
}

#[test]
fn svg_draws_every_edge_whether_sparse_or_dense() {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let items: Vec<String> = (0..60).map(|item| format!("reagent {item}")).collect();
    for count in [0, 1, 12, 40, 400] {
        let svg = write(Format::Svg, &items, &edges(families::uniform(&mut rng, items.len(), &vec![3; count]).edges));
        // The legend has one more.
        assert_eq!(elements(&svg).iter().filter(|name| *name == "circle").count(), count + 1);
        assert!(!svg.contains("NaN") && !svg.contains("inf\""));
    }
}

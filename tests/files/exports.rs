//! Outside programs read the exports in `tests/outside`. These tests need none.

use std::collections::BTreeSet;

use hyperprobe::formats::export::drawing::{Drawing, Frame, LINE, Label, Shape, View, width_of};
use hyperprobe::formats::export::{Format, Hypergraph, dnf};
use hyperprobe::lattice::ItemSet;
use hyperprobe::session::ProvedEdge as Edge;
use hyperprobe::simulation::families;
use quick_xml::events::Event;
use rand::SeedableRng;

use crate::saved::parse;

fn edges(sets: impl IntoIterator<Item = ItemSet>) -> Vec<Edge> {
    sets.into_iter()
        .map(|items| Edge { items, yes: 7, no: vec![3, 5], probability: None, confirmed_at: 0, unchecked: false })
        .collect()
}

fn write(format: Format, items: &[String], edges: &[Edge]) -> String {
    let (caveats, frame) = (&["Forbidden: a & b.".to_owned()], Frame::default());
    let hypergraph = Hypergraph {
        name: Some("<script>"),
        items,
        edges,
        queries: &[],
        complete: false,
        complete_up_to: Some(1),
        caveats,
        frame,
    };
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
fn pictures_carry_the_caveats_and_explain_only_their_own_marks() {
    let (items, pair) = (hostile().0, edges([[1, 2].into()]));
    let svg = write(Format::Svg, &items, &pair);
    assert!(svg.contains("Reacts as a pair") && !svg.contains("alone") && !svg.contains("Three or more"));
    assert!([svg, write(Format::Dot, &items, &pair)].iter().all(|file| file.contains("Forbidden: a &amp; b.")));
}

#[test]
fn csv_has_a_byte_order_mark_only_where_excel_needs_it() {
    let file = |name: &str| write(Format::Csv, &[name.to_owned()], &edges([[0].into()]));
    assert!(file("β-alanine").starts_with("\u{feff}edge,") && file("alanine").starts_with("edge,"));
}

/// Left, right, top and bottom.
fn bounds(label: &Label) -> [f64; 4] {
    let half = label.lines.iter().map(|line| width_of(line)).fold(0.0, f64::max) / 2.0 - 1.0;
    [label.x - half, label.x + half, label.y - 10.0, label.y + 2.0 + LINE * (label.lines.len() - 1) as f64]
}

#[test]
fn a_drawing_has_every_edge_and_every_name_whole() {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let long = "4-(2-hydroxyethyl)piperazine-1-ethanesulfonic acid, lot ";
    let items: Vec<String> =
        (0..60).map(|item| format!("{}{item}", if item % 3 == 0 { long } else { "No. " })).collect();
    for (count, view) in itertools::iproduct!([0, 1, 12, 40, 400], [View::Network, View::Matrix]) {
        let sizes: Vec<usize> = (0..count).map(|at| if at == 5 { 1 } else { 2 + at % 3 }).collect();
        let found = edges(families::uniform(&mut rng, items.len(), &sizes).edges);
        let drawing = Drawing::new(&items, &found, Frame { view: Some(view), ..Frame::default() });
        let names = |edge: &Edge| edge.items.iter().map(|item| items[item as usize].clone()).collect();
        let marks = drawing.marks.iter().filter(|mark| mark.shape != Shape::Point);
        let drawn: BTreeSet<Vec<String>> = marks.map(|mark| mark.items.clone()).collect();
        assert_eq!((drawing.view, drawing.edges, &drawn), (view, count, &found.iter().map(names).collect()));
        assert!(drawing.marks.iter().all(|mark| !mark.path.contains("NaN") && !mark.path.contains("inf")));

        assert!(drawing.labels.iter().all(|label| label.lines.concat() == label.items.join(" + ")));
        let labelled: BTreeSet<&String> = drawing.labels.iter().flat_map(|label| &label.items).collect();
        assert_eq!(labelled, drawn.iter().flatten().collect());
        let boxes: Vec<_> = drawing.labels.iter().filter(|_| view == View::Network).map(bounds).collect();
        for (at, &[left, right, top, bottom]) in boxes.iter().enumerate() {
            assert!(left >= 0.0 && top >= 0.0 && right <= drawing.width && bottom <= drawing.height);
            let is_apart =
                |other: &[f64; 4]| right <= other[0] || other[1] <= left || bottom <= other[2] || other[3] <= top;
            assert!(boxes[..at].iter().all(is_apart), "names overlap among {count} edges");
        }
    }
}

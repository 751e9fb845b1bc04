use hyperprobe::formats::Result;
use hyperprobe::formats::observations::{self, Options};
use serde_json::json;

use crate::common::Server;
use crate::saved::{assert_refused, table, variants};

pub const MATRIX: &str = "Run|2,4-D|B|C|Result\n1|1|1|0|yes\n2|0||1|0\n3|0|0|0|FALSE\n4|1|1|1|";

fn read_with(file: impl AsRef<[u8]>, separator: Option<&str>) -> Result<Vec<String>> {
    let experiments = observations::read(file.as_ref(), Options { sheet: None, separator })?.experiments;
    Ok(experiments.iter().map(|experiment| format!("{}={}", experiment.items.join("/"), experiment.answer)).collect())
}

#[test]
fn matrices_and_lists_read_the_same_however_they_were_saved() {
    let in_one_cell = "items|answer|notes\n2,4-D; B|yes|fizzed\nC|no\n|no";
    let in_cells = "answer|item 1|item 2\nyes|2,4-D|B\nno|C\nno";
    for form in [MATRIX, in_one_cell, in_cells] {
        for (variant, file) in variants(&table(form)) {
            assert_eq!(read_with(file, None).expect(variant), ["2,4-D/B=yes", "C=no", "=no"], "{variant}: {form}");
        }
    }
}

#[test]
fn a_column_of_remarks_is_left_out_and_named() {
    let table = observations::read(b"a,operator,b,answer\n1,night shift,1,yes\n", Options::default()).unwrap();
    assert_eq!(table.experiments[0].items, ["a", "b"]);
    assert_eq!(table.notes, ["columns left out: \"operator\""]);
}

#[test]
fn numbered_items_are_told_from_marks() {
    assert_eq!(read_with("item 1,item 2,answer\n1,0,no\n1,1,yes\n", None).unwrap(), ["item 1=no", "item 1/item 2=yes"]);
    assert_eq!(read_with("item 1,item 2,answer\n1,7,no\n3,12,yes\n", None).unwrap(), ["1/7=no", "3/12=yes"]);
}

#[test]
fn names_are_split_where_the_user_says() {
    assert_eq!(read_with("pool,answer\nNAD+ + Mg2+,1\n", None).unwrap(), ["NAD+/Mg2+=yes"]);
    assert_eq!(read_with("pool,answer\na_b,1\n", Some("_")).unwrap(), ["a/b=yes"]);
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    assert_refused(read_with("a,b,answer\n1,0,no\n0,1,no\n1,2,yes\n", None), "line 4: \"2\" under \"b\"");
    assert_refused(read_with("a,b,answer\n1,0,maybe\n", None), "line 2: the answer \"maybe\"");
    assert_refused(read_with("a,b\n1,0\n", None), "\"answer\"");
}

#[test]
fn what_the_routes_return_starts_a_session() {
    let server = Server::start();
    let items = server.upload("/imports/items", "name,well\nHCl,A1\nbleach,\n").ok()["items"].take();
    assert_eq!(items, json!([{"name": "HCl", "well": "A1"}, {"name": "bleach", "well": null}]));
    let earlier = server.upload("/imports/observations", "HCl,bleach,answer\n1,1,1\n1,0,0\n0,1,0\n").ok();
    let (_, state) =
        server.create(json!({"items": items, "max_edge_size": 2, "observations": earlier["observations"]}));
    assert_eq!(state["progress"]["edges"], 1);
    server.upload("/imports/items", "HCl\nHCl\n").refused(422, "line 2");
}

use base64::prelude::{BASE64_STANDARD, Engine};
use hyperprobe::formats::Result;
use hyperprobe::formats::observations::{self, Options};
use serde_json::json;

use crate::common::Server;
use crate::saved::{assert_refused, table, variants};

pub const MATRIX: &str = "Run|2,4-D|B|C|Result\n1|1|1|0|yes\n2|0||1|0\n3|0|0|0|FALSE\n4|1|1|1|";

fn read(file: impl AsRef<[u8]>, options: Options<'_>) -> Result<Vec<String>> {
    let experiments = observations::read(file.as_ref(), options)?.experiments;
    Ok(experiments.iter().map(|experiment| format!("{}={}", experiment.items.join("/"), experiment.answer)).collect())
}

fn read_with(file: impl AsRef<[u8]>, separator: Option<&str>) -> Result<Vec<String>> {
    read(file, Options { separator, ..Options::default() })
}

fn against(names: &[&str], file: impl AsRef<[u8]>) -> Result<Vec<String>> {
    let names: Vec<String> = names.iter().map(|&name| name.into()).collect();
    read(file, Options { names: Some(&names), ..Options::default() })
}

#[test]
fn matrices_and_lists_read_the_same_however_they_were_saved() {
    let in_one_cell = "items|answer|notes\n2,4-D; B|yes|fizzed\nC|no\n|no";
    let in_cells = "answer|item 1|item 2\nyes|2,4-D|B\nno|C\nno";
    let in_columns = "Sample|Pool 1|Pool 2|Pool 3\n2,4-D|1|0|0\nB|x\nC|0|1|0\nresult|yes|no|no";
    for form in [MATRIX, in_one_cell, in_cells, in_columns] {
        for (variant, file) in variants(&table(form)) {
            let expected = ["2,4-D/B=yes", "C=no", "=no"];
            assert_eq!(read_with(&file, None).expect(variant), expected, "{variant}: {form}");
            assert_eq!(against(&["2,4-D", "B", "C"], &file).expect(variant), expected, "{variant}: {form}");
        }
    }
}

#[test]
fn a_column_of_remarks_is_left_out_and_named() {
    let table = observations::read(b"a,operator,b,answer\n1,night shift,1,yes\n", Options::default()).unwrap();
    assert_eq!(table.experiments[0].items, ["a", "b"]);
    assert_eq!(table.notes, ["left out, as they name no reagent: \"operator\""]);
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

#[test]
fn a_reagent_may_be_called_like_a_heading() {
    let file = "No,NO,Test,Result,answer\n1,1,1,0,yes\n2,0,1,1,no\n";
    assert_eq!(against(&["NO", "Test", "Result"], file).unwrap(), ["NO/Test=yes", "Test/Result=no"]);
    assert_eq!(against(&["NO", "CO"], "NO,CO,answer\n1,1,yes\nTotal,1,\n").unwrap(), ["NO/CO=yes"]);
    assert_refused(against(&["NO", "CO"], "NO,CO,answer\n5 mM,1,yes\n"), "line 2: \"5 mM\" under \"NO\"");
    assert_refused(read_with("NO,CO,answer\n1,1,yes\n0,1,no\n", None), "\"NO\" may be a reagent; give `session`");
}

#[test]
fn every_column_that_names_reagents_counts() {
    let file = "Run,Reagent 1,Reagent 2,Catalyst,Notes,answer\n1,KI,starch,iron,KI was old,yes\n2,KI,,none,,no\n";
    assert_eq!(against(&["KI", "starch", "iron"], file).unwrap(), ["KI/starch/iron=yes", "KI=no"]);
    assert_refused(read_with(file, None), "\"Catalyst\" may name reagents too");
    assert_refused(against(&["KI", "iron"], file), "line 2: no reagent is called \"starch\"");

    let (names, file) = (["a".to_owned()], "a,bb,answer\n1,1,yes\n");
    assert_refused(against(&["a", "b"], file), "ignore: line 2: \"bb\" has marks, but is no reagent's name");
    assert_eq!(
        read(file, Options { names: Some(&names), ignore: Some("bb"), ..Options::default() }).unwrap(),
        ["a=yes"]
    );
}

#[test]
fn names_are_cut_only_between_names() {
    let names = ["(+)-carvone", "NAD", "NAD+", "1,2-diol", "urea, pure", "CO", "Co"];
    let cell = |cell: &str| against(&names, format!("pool\tanswer\n{cell}\tno\n")).map(|mut all| all.remove(0));
    assert_eq!(cell("(+)-carvone").unwrap(), "(+)-carvone=no");
    assert_eq!(
        cell("NAD++(+)-CARVONE, 1,2-diol,Urea, pure; Co").unwrap(),
        "NAD+/(+)-carvone/1,2-diol/urea, pure/Co=no"
    );
    assert_refused(cell("co"), "line 2: several reagents differ from \"co\" only in case");
    assert_refused(against(&["a", "b", "c", "a+b"], "pool,answer\na+b+c,1\n"), "in two ways");
    assert_eq!(against(&["a", "b", "a+b"], "pool,answer\na+b,1\n").unwrap(), ["a+b=yes"]);
    assert_eq!(
        read_with("pool\tanswer\n(+)-carvone\tno\n1,2-diol\tno\n", None).unwrap(),
        ["(+)-carvone=no", "1,2-diol=no"]
    );
}

#[test]
fn numbered_items_are_told_from_numbered_runs() {
    let names = ["1", "2", "3"];
    assert_eq!(against(&names, "run,1,2,3,answer\n1,1,0,1,no\n2,0,1,1,yes\n").unwrap(), ["1/3=no", "2/3=yes"]);
    assert_eq!(against(&names, ",1,2\n1,1,0\n2,0,1\n3,1,1\nanswer,0,1\n").unwrap(), ["1/3=no", "2/3=yes"]);
    assert_eq!(against(&names, ",item 1,item 2,answer\n1,1,3,no\n2,2,3,yes\n").unwrap(), ["1/3=no", "2/3=yes"]);
}

#[test]
fn the_routes_read_against_a_session_or_a_list() {
    let (server, file) = (Server::start(), "NO,co,answer\n1,1,yes\n");
    let expected = json!([{"items": ["NO", "CO"], "answer": true}]);
    let (_, state) = server.create(json!({"items": ["NO", "CO"], "max_edge_size": 2}));
    let route = format!("/imports/observations?session={}", state["id"].as_str().unwrap());
    assert_eq!(server.upload(&route, file).ok()["observations"], expected);
    server.member("others", "viewer").upload(&route, file).expect(404);
    let body = json!({"items": ["NO", "CO"], "file": BASE64_STANDARD.encode(file)});
    assert_eq!(server.post("/imports/observations/with-items", body).ok()["observations"], expected);
}

#[test]
fn a_column_that_says_no_does_not_add_nitric_oxide() {
    let names = ["NO", "O2", "HCl"];
    assert_refused(against(&names, "items,answer,repeated\nO2,yes,no\nHCl,no,no\n"), "\"repeated\" may say yes or no");
    assert_eq!(against(&names, "item 1,item 2,answer\nO2,NO,yes\nHCl,NO,no\n").unwrap(), ["O2/NO=yes", "HCl/NO=no"]);
}

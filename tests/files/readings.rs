use std::collections::BTreeMap;

use hyperprobe::formats::Result;
use hyperprobe::formats::readings::{self, DecimalMark, Grid, Value};
use hyperprobe::session::{PlateSize, Well};
use serde_json::json;

use crate::common::Server;
use crate::saved::{Table, assert_refused, table, text, variants, workbook};

pub type Values = BTreeMap<String, Value>;

fn values(grid: &Grid) -> Values {
    let filled = grid.readings.iter().filter(|reading| reading.value != Value::Blank);
    filled.map(|reading| (reading.well.unwrap().to_string(), reading.value)).collect()
}

pub fn read(file: impl AsRef<[u8]>) -> Result<Vec<Values>> {
    Ok(readings::read(file.as_ref(), None)?.grids.iter().map(values).collect())
}

pub fn labels(file: impl AsRef<[u8]>) -> Vec<String> {
    readings::read(file.as_ref(), None).unwrap().grids.into_iter().map(|grid| grid.label).collect()
}

pub fn numbers(pairs: &[(&str, f64)]) -> Values {
    pairs.iter().map(|&(well, number)| (well.into(), Value::Number(number))).collect()
}

/// Differs from well to well, so that a shift shows.
fn signal(well: Well) -> f64 {
    f64::from(well.row) + f64::from(well.column + 1) / 64.0
}

pub fn whole(size: PlateSize) -> Values {
    size.wells().map(|well| (well.to_string(), Value::Number(signal(well)))).collect()
}

/// With column numbers and row letters.
pub fn plate(size: PlateSize, cell: impl Fn(Well) -> String) -> Table {
    let header = [String::new()].into_iter().chain((1..=size.columns()).map(|column| column.to_string())).collect();
    let line = |row| {
        let letters = Well { row, column: 0 }.to_string().replace('1', "");
        [letters].into_iter().chain((0..size.columns()).map(|column| cell(Well { row, column }))).collect()
    };
    [header].into_iter().chain((0..size.rows()).map(line)).collect()
}

pub fn signals(size: PlateSize) -> Table {
    plate(size, |well| signal(well).to_string())
}

pub fn without_letters(table: &Table) -> Table {
    table.iter().map(|row| [&[String::new()], &row[1..]].concat()).collect()
}

#[test]
fn every_shape_reads_the_same_however_it_was_saved() {
    for size in PlateSize::ALL {
        let listed = size.wells().map(|well| vec![well.to_string(), "Sample X".into(), signal(well).to_string()]);
        let list: Table = table("Well|Content|OD 450").into_iter().chain(listed).collect();
        let across = vec![
            size.wells().map(|well| well.to_string()).collect(),
            size.wells().map(|well| signal(well).to_string()).collect(),
        ];
        for (shape, table) in [signals(size), without_letters(&signals(size)), list, across].iter().enumerate() {
            for (variant, file) in variants(table) {
                let grids = read(file).unwrap_or_else(|error| panic!("{size:?}, shape {shape}, {variant}: {error}"));
                assert!(grids == [whole(size)], "{size:?}, shape {shape}, {variant}");
            }
        }
    }
}

#[test]
fn a_whole_plate_needs_no_header_and_a_part_does() {
    let rows = signals(PlateSize::Wells96)[1..].to_vec();
    let bare: Table = rows.iter().map(|row| row[1..].to_vec()).collect();
    assert_eq!(read(text(&rows, b'\t')).unwrap(), [whole(PlateSize::Wells96)]);
    assert_eq!(read(text(&bare, b',')).unwrap(), [whole(PlateSize::Wells96)]);
    assert_refused(read(text(&bare[1..].to_vec(), b',')), "no results were found");
}

#[test]
fn a_part_of_a_plate_keeps_its_place() {
    let expected = numbers(&[("C3", 1.0), ("C4", 2.0), ("C7", 3.0), ("F4", 5.0)]);
    assert_eq!(read("<>,3,4,7\nC,1,2,3\nF,,5,\nMean,1,3.5,3\nEnd time:,12:00\n").unwrap(), [expected]);
}

#[test]
fn lists_come_with_rows_and_columns_apart_or_with_no_header() {
    let expected = [numbers(&[("A1", 0.5), ("B12", 2.0)])];
    for file in [
        "Well Row,Well Col,Raw\n,,[OD]\nA,1,0.5\nB,12,2\n",
        "Row;Column;RLU\n1;1;0,5\n2;12;2\n",
        "A1\t0.5\nb12\t2\n\nEnd",
    ] {
        assert_eq!(read(file).unwrap(), expected, "{file}");
    }
}

#[test]
fn words_and_overflows_are_not_numbers() {
    let file = ",1,2,3,4,5,6,7,8,9\nA,OVRFLW,over,>4.0,MISSED,Path?,NaN,inf,-,1e999\nB,Yes,FALSE,-0.25,1.5E+03\n";
    let read = &read(file).unwrap()[0];
    assert!(["A1", "A2", "A3"].iter().all(|&well| read[well] == Value::Over));
    assert!((4..=9).all(|column| read[&format!("A{column}")] == Value::Unknown));
    let rest = [Value::Said(true), Value::Said(false), Value::Number(-0.25), Value::Number(1500.0)];
    assert_eq!(["B1", "B2", "B3", "B4"].map(|well| read[well]), rest);
}

#[test]
fn a_value_that_excel_took_for_a_date_is_no_signal() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row_matrix(0, 0, [["well", "value"], ["A1", "0.5"], ["A2", ""]]).unwrap();
    sheet.write_with_format(2, 1, 45413, &rust_xlsxwriter::Format::new().set_num_format("dd.mmm")).unwrap();
    assert_eq!(read(workbook.save_to_buffer().unwrap()).unwrap()[0]["A2"], Value::Unknown);
}

#[test]
fn thousands_are_told_from_decimals_or_the_doubt_is_named() {
    let first = |values: &str, separator: &str, mark| {
        let file = format!("|1|2\nA|{values}\n").replace('|', separator);
        readings::read(file.as_bytes(), mark).map(|export| export.grids[0].readings[0].value)
    };
    for (values, separator, expected) in [
        ("1,234|0,5", "\t", 1.234),
        ("1,234|2,345,678", "\t", 1234.0),
        ("1.234|2.345,6", ";", 1234.0),
        ("1.234|2.345", "\t", 1.234),
        ("1,234|2,345", ";", 1.234),
        ("1 234,5|7", ";", 1234.5),
        ("0,02|0.03", "\t", 0.02),
    ] {
        assert_eq!(first(values, separator, None), Ok(Value::Number(expected)), "{values}");
    }
    assert_refused(first("1,234|2,345", "\t", None), "line 2: \"1,234\" is 1234 with `decimal` set to point");
    assert_refused(first("1.234|985", ";", None), "say which");
    assert_eq!(first("1,234|2,345", "\t", Some(DecimalMark::Comma)), Ok(Value::Number(1.234)));
    assert_refused(read(",1,2\nA,0,5,0,7\nB,1,5,2,5\n"), "line 2: the row has more values than there are columns");
}

#[test]
fn a_point_in_a_workbook_may_mark_thousands_only_in_text() {
    let list = table("well|value\nA1|50.366\nA2|985");
    assert_eq!(read(workbook(&[("Sheet", &list)])).unwrap(), [numbers(&[("A1", 50.366), ("A2", 985.0)])]);

    let mut as_text = rust_xlsxwriter::Workbook::new();
    as_text.add_worksheet().write_row_matrix(0, 0, list).unwrap();
    let file = as_text.save_to_buffer().unwrap();
    assert_refused(read(&file), "\"50.366\" is 50.366 with `decimal` set to point, or 50366 with comma");
    let grids = readings::read(&file, Some(DecimalMark::Comma)).unwrap().grids;
    assert_eq!(values(&grids[0]), numbers(&[("A1", 50366.0), ("A2", 985.0)]));
}

#[test]
fn small_letters_follow_z_on_1536_wells() {
    let file = |rows: [&str; 2]| format!(",1,48\n{},1,2\n{},3,4\n", rows[0], rows[1]);
    assert_eq!(read(file(["Y", "e"])).unwrap(), [numbers(&[("Y1", 1.0), ("Y48", 2.0), ("AE1", 3.0), ("AE48", 4.0)])]);
    for rows in [["y", "e"], ["Y", "E"], ["a", "e"]] {
        assert_refused(read(file(rows)), "in the first six rows of 1,536 wells or in the last six");
    }
    assert_refused(read("well,value\nY48,1\ne01,2\n"), "line 3");
}

#[test]
fn rows_without_letters_must_all_be_there() {
    let only_d2 = |well: Well| if well.to_string() == "D2" { "7".into() } else { String::new() };
    let sparse = without_letters(&plate(PlateSize::Wells96, only_d2));
    assert_eq!(read(text(&sparse, b'\t') + "~End\n").unwrap(), [numbers(&[("D2", 7.0)])]);
    let trimmed: String = text(&sparse, b'\t').lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    assert_eq!(read(trimmed + "~End\n").unwrap(), [numbers(&[("D2", 7.0)])]);
    let short = without_letters(&signals(PlateSize::Wells96))[..7].to_vec();
    assert_refused(read(text(&short, b'\t')), "line 1: the grid has no row letters, and not exactly 8 rows");
}

#[test]
fn a_plate_under_two_that_stand_side_by_side_is_found() {
    let one = without_letters(&signals(PlateSize::Wells96));
    let two: Table = one.iter().map(|row| [row.clone(), row.clone()].concat()).collect();
    let file = format!("{}\n{}~End\n", text(&two, b'\t'), text(&one, b'\t'));
    assert_eq!(read(file).unwrap(), vec![whole(PlateSize::Wells96); 3]);
}

#[test]
fn several_grids_are_labelled_and_need_a_choice() {
    let stacked = "Label: Blue\nGain,90\n<>,1,2\nA,1,2\n\nLabel: Red\n<>,1,2\nA,3,4\n";
    assert_eq!(labels(stacked), ["Blue", "Red"]);
    let export = readings::read(stacked.as_bytes(), None).unwrap();
    assert_refused(export.grid(None), "1 \"Blue\", 2 \"Red\"");
    assert_refused(export.grid(Some("0")), "choose one");
    assert_eq!(*export.grid(Some("red")).unwrap(), export.grids[1]);
    assert_eq!(*export.grid(Some("2")).unwrap(), export.grids[1]);
    assert_eq!(export.grid(Some("1,2")).unwrap().readings.len(), 4);

    let interleaved = "Results\n,1,2\nA,1,2,450\n,3,4,600\nB,5,6,450\n,7,8,600\n";
    assert_eq!(labels(interleaved), ["Results, 450", "Results, 600"]);
    assert_eq!(read(interleaved).unwrap()[1], numbers(&[("A1", 3.0), ("A2", 4.0), ("B1", 7.0), ("B2", 8.0)]));
    assert_eq!(labels("Plate:,P\n,1,2,,1,2\nA,1,2,,3,4\n"), ["P #1", "P #2"]);
    assert_eq!(labels("Time,A1,A2\n0:00,1,2\n0:30,3,4\n"), ["0:00", "0:30"]);
    assert_eq!(labels("plate,well,OD\nP1,A1,1\nP2,A1,2\n"), ["P1, OD", "P2, OD"]);
    assert_eq!(labels("Layout\n,1,2\nA,SPL1,BLK\n\nResults\n,1,2\nA,1,2\n"), ["Results"]);
    let sheet = table("|1|2\nA|1|2");
    assert_eq!(labels(workbook(&[("Monday", &sheet), ("Tuesday", &sheet)])), ["Monday", "Tuesday"]);
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    assert_refused(read("well,value\nA1,1\nA0,2\nA3,3\n"), "line 3: \"A0\" is not a well");
    assert_refused(read("well,value\nZZ9,1\nA2,2\n"), "line 2: \"ZZ9\" is not a well");
    assert_refused(read("well,value\nA1,1\n\nA99,2\n"), "line 4: \"A99\" is not a well");
    assert_refused(read("well,value\nA1,0,5\n"), "line 2: 3 cells stand under 2 headings");
    assert_refused(read(",1,two,3,4\nA,5,6,7,8\n"), "line 1: \"two\" is not a column number");
    assert_refused(read(",1,2\nA,1,2\nA,3,4\n"), "line 3: row A stands twice");
    assert_refused(read(",1,2\nA,1,2\n8,3,4\nC,5,6\n"), "line 3: \"8\" is not a row letter");
    assert_refused(read(",1,2\nA,1,2\nB,1,2\n,3,4\nD,5,6\n"), "line 4: the row letter is missing");
}

#[test]
fn the_route_shows_overflows_blanks_and_unknown_words() {
    let reply = Server::start().upload("/imports/plate", "Raw\n,1,2,3,4\nA,0.12,,OVER,MISSED\n").ok();
    let wells = json!({"A1": 0.12, "A2": null, "A3": "over", "A4": null});
    assert_eq!(
        reply,
        json!({"grids": [{"label": "Raw", "cycles": false, "wells": wells, "unreadable": {"A4": "MISSED"}}], "notes": []})
    );
}

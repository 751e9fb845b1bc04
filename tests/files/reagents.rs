use hyperprobe::formats::Result;
use hyperprobe::formats::reagents::{self, Options};

use crate::saved::{assert_refused, table, variants, workbook};

pub const LIST: &str = "No.|Reagent name|CAS|Source well
    1|2,4-dinitrophenol|51-28-5|A1
    2|Fehling's \"B\"; fresh||B2
    3|Müller-Hinton 5 µM||P24
    4|sample||";

/// Each as `name@well`.
fn read_with(file: impl AsRef<[u8]>, options: Options<'_>) -> Result<Vec<String>> {
    let reagents = reagents::read(file.as_ref(), options)?.reagents.into_iter();
    Ok(reagents.map(|item| item.well.map_or(item.name.clone(), |well| format!("{}@{well}", item.name))).collect())
}

fn read(file: impl AsRef<[u8]>) -> Result<Vec<String>> {
    read_with(file, Options::default())
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = ["2,4-dinitrophenol@A1", "Fehling's \"B\"; fresh@B2", "Müller-Hinton 5 µM@P24", "sample"];
    for (variant, file) in variants(&table(LIST)) {
        assert_eq!(read(file).expect(variant), expected, "{variant}");
    }
}

#[test]
fn one_column_reads_the_same_however_it_was_saved() {
    for (variant, file) in variants(&table("Name\nHCl\n1,2-diol\nprimer")) {
        assert_eq!(read(file).expect(variant), ["HCl", "1,2-diol", "primer"], "{variant}");
    }
}

#[test]
fn a_single_accent_in_windows_1252_stays_what_it_is() {
    for name in
        ["5 µM ATP", "café", "Säure", "37 °C", "acide éthanoïque", "Tween® 20", "ß-ME", "½ MS", "Ångström", "a–b"]
    {
        let file = encoding_rs::WINDOWS_1252.encode(&format!("HCl\n{name}\n")).0.into_owned();
        assert_eq!(read(file).unwrap(), ["HCl", name]);
    }
}

#[test]
fn plain_lines_keep_their_commas_and_their_common_nouns() {
    let names = ["2,4-D", "N,N-dimethylaniline", "1,2,3-triazole", "buffer", "sample", "-Wl,--as-needed", "B12", "#7"];
    assert_eq!(read(names.join("\n")).unwrap(), names);
    assert_eq!(read(names[..3].join("\r\n")).unwrap(), names[..3]);
    assert_eq!(read("name\n2,4-D\n\"1,2-diol\"\n").unwrap(), ["2,4-D", "1,2-diol"]);
    assert_eq!(read("name,grams\nHCl,2\nTotal,2\n").unwrap(), ["HCl"]);
    assert_eq!(read("# the shelf\nHCl\n\nbleach").unwrap(), ["HCl", "bleach"]);
}

#[test]
fn names_and_wells_need_no_header() {
    assert_eq!(read("HCl,A1\nB12,A2\n").unwrap(), ["HCl@A1", "B12@A2"]);
    assert_eq!(read("a01;2,4-D\nA02;bleach\n").unwrap(), ["2,4-D@A1", "bleach@A2"]);
}

#[test]
fn a_title_without_a_header_is_pointed_out() {
    let notes = reagents::read(b"Shelf 3\n\nHCl\nbleach\n", Options::default()).unwrap().notes;
    assert!(notes[0].contains("\"Shelf 3\" was read as a name"), "{notes:?}");
    assert_eq!(read("Reagents\n\nName\nHCl\n").unwrap(), ["HCl"]);
    assert_refused(read("Shelf 3\nHCl,A1\nbleach,A2\n"), "line 1: is this a title or a name?");
}

#[test]
fn a_well_may_repeat_on_another_plate() {
    let list = reagents::read(b"name,plate,well\nHCl,Acids,A1\nNaOH,Bases,A1\n", Options::default()).unwrap();
    assert_eq!(list.reagents[1].plate.as_deref(), Some("Bases"));
    assert_refused(read("name,well\nHCl,A1\nNaOH,a01\n"), "line 3: well A1 is on line 2 too");
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    for end in ["\n", "\r\n", "\r"] {
        let refusal = |rows: &str| read(format!("Shelf\n\nname,well\n\nHCl,A1\n\n{rows}\n").replace('\n', end));
        assert_refused(refusal("bleach,Z99"), "line 7: \"Z99\" is not a well");
        assert_refused(refusal("HCl,A2"), "line 7: \"HCl\" is on line 5 too");
        assert_refused(refusal(",A2"), "line 7: the name is missing");
        assert_refused(refusal("2,4-D,A2"), "line 7: 3 cells stand under 2 headings");
        assert_refused(refusal("#NAME?,A2"), "line 7: #NAME? is a spreadsheet's error");
        assert_refused(refusal("\"bleach,A2\nwater,A3"), "lacks a closing quote");
    }
}

#[test]
fn an_unknown_column_or_sheet_needs_a_choice() {
    let unknown = "Stoff;Menge\nHCl;2\nNaOH;3\n";
    assert_refused(read(unknown), "which column holds the names?");
    assert_eq!(read_with(unknown, Options { column: Some("stoff"), sheet: None }).unwrap(), ["HCl", "NaOH"]);
    assert_refused(read("Stoff,Menge,Well\nHCl,2,A1\n"), "\"Stoff\", \"Menge\"");

    let (acids, bases) = (table("name\nHCl"), table("name\nNaOH"));
    assert_eq!(read(workbook(&[("Notes", &table("Keep cold")), ("Acids", &acids)])).unwrap(), ["HCl"]);
    let both = workbook(&[("Acids", &acids), ("Bases", &bases)]);
    assert_refused(read(&both), "\"Acids\", \"Bases\"");
    assert_eq!(read_with(&both, Options { sheet: Some("bases"), column: None }).unwrap(), ["NaOH"]);
}

#[test]
fn what_is_no_list_is_refused() {
    assert_refused(read(" \n\n"), "the file is empty");
    assert_refused(read("name,well\n"), "the list has no names");
    assert_refused(read(b"\x89PNG\r\n\x1a\n\0\0\0"), "neither xlsx nor text");
    assert_refused(read(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "Excel 97");
    assert_refused(read(b"PK\x03\x04 and no more"), "no readable xlsx");
}

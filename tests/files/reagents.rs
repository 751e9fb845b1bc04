use hyperprobe::formats::Result;
use hyperprobe::formats::reagents::{self, Format, Options};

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

fn column(column: &str) -> Options<'_> {
    Options { column: Some(column), ..Options::default() }
}

fn notes(file: &str) -> String {
    reagents::read(file.as_bytes(), Options::default()).unwrap().notes.join("\n")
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
    assert_refused(read("Shelf 3\nHCl,A1\nbleach,A2\n"), "header: is line 1 a title or a name?");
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
    assert_refused(read(unknown), "column: which holds the names?");
    assert_eq!(read_with(unknown, column("stoff")).unwrap(), ["HCl", "NaOH"]);
    assert_refused(read("Stoff,Menge,Well\nHCl,2,A1\n"), "column 1 \"Stoff\", column 2 \"Menge\"");

    let (acids, bases) = (table("name\nHCl"), table("name\nNaOH"));
    assert_eq!(read(workbook(&[("Notes", &table("Keep cold")), ("Acids", &acids)])).unwrap(), ["HCl"]);
    let both = workbook(&[("Acids", &acids), ("Bases", &bases)]);
    assert_refused(read(&both), "\"Acids\", \"Bases\"");
    assert_eq!(read_with(&both, Options { sheet: Some("bases"), ..Options::default() }).unwrap(), ["NaOH"]);
}

#[test]
fn what_is_no_list_is_refused() {
    assert_refused(read(" \n\n"), "the file is empty");
    assert_refused(read("name,well\n"), "the list has no names");
    assert_refused(read(b"\x89PNG\r\n\x1a\n\0\0\0"), "neither xlsx nor text");
    assert_refused(read(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "Excel 97");
    assert_refused(read(b"PK\x03\x04 and no more"), "no readable xlsx");
}

#[test]
fn a_pasted_column_is_one_name_a_line() {
    let numbered: Vec<String> = (1..=30).map(|number| format!("Chemical ({number})")).collect();
    for names in [
        vec!["KBr", "bromine, Br2", "iodine, I2", "glycine", "urea"],
        vec!["KBr", "glycine", "Methanol, Reagent", "urea"],
        vec!["KBr", "Well, deep", "urea, dry", "glycine"],
        vec!["KBr", "Reagent, Tollens", "urea", "glycine"],
        vec!["KBr", "glycine", "Reagent (Tollens)", "urea"],
        vec!["Nitrogen, N2", "KBr", "urea", "Total RNA"],
        vec!["\"Green\" solvent", "5\" tube", "KBr; dry", "urea"],
        numbered.iter().map(String::as_str).collect(),
    ] {
        assert_eq!(read(names.join("\n")).unwrap(), names);
    }
}

#[test]
fn lines_that_could_be_a_table_ask() {
    let lines = Options { format: Some(Format::Lines), ..Options::default() };
    for names in [["Oxygen, O2", "Nitrogen, N2"], ["Methanol, dry", "Urea, pure"]] {
        assert_refused(read(names.join("\n")), "format: line 1");
        assert_eq!(read_with(names.join("\n"), lines).unwrap(), names);
    }
    let table = Options { format: Some(Format::Table), ..Options::default() };
    assert_eq!(read_with("urea, O2\nKBr, N2", table).unwrap(), ["urea@O2", "KBr@N2"]);
    assert_refused(read("1,urea\n2,KBr\n"), "column: which");
    assert_eq!(read_with("name\n# 1\n\"a\",\n>b", lines).unwrap(), ["name", "# 1", "\"a\",", ">b"]);
}

#[test]
fn no_line_is_dropped_in_silence() {
    let notes = notes("Shelf 3\n\nname,grams\n# dry ones\nKBr,2\nTotal,2\n");
    for line in ["line 1 \"Shelf 3\"", "line 4 \"# dry ones\"", "line 6 \"Total\"", "column 2 \"grams\""] {
        assert!(notes.contains(line), "{notes}");
    }
    let file = "KBr\nurea\nReagent\nglycine\n";
    assert_refused(read(file), "header: is \"Reagent\" on line 3 a heading or a name?");
    let header = |header| read_with(file, Options { header: Some(header), ..Options::default() }).unwrap();
    assert_eq!((header("3").len(), header("none").len()), (1, 4));
    assert_refused(read("KBr,Technical,5 g\nurea,Reagent,1 kg\nglycine,Food,1 g\n"), "column: which");
}

#[test]
fn fasta_gives_its_names() {
    assert_eq!(read(">fwd_1 pool 1\nACGT\nTTGA\n\n>rev_1\nacgn\n").unwrap(), ["fwd_1", "rev_1"]);
    assert_eq!(read(">primer 1\r\nACGT\r\n>primer 2\r\nACGA\r\n").unwrap(), ["primer 1", "primer 2"]);
    assert_refused(read(">99% ethanol\nurea\nglycine\n"), "format: the list begins with");
}

#[test]
fn an_unknown_heading_is_never_a_reagent() {
    let file = "clone_id,clone_sequence\n1,MKTAYIAK\n2,GSHMLEDP\n";
    assert_refused(read(file), "column: which");
    for choice in ["clone_sequence", "2"] {
        assert_eq!(read_with(file, column(choice)).unwrap(), ["MKTAYIAK", "GSHMLEDP"]);
    }
    assert_eq!(read_with("chr1\t10\t34\tfwd\nchr1\t90\t114\trev\n", column("4")).unwrap(), ["fwd", "rev"]);
    assert_refused(read_with("Strain,Source\nK-12,freezer\nBL21,shelf\n", column("1")), "header: is \"Strain\"");
    assert_refused(read("Epitope\nMKTAYIAK\nGSHMLEDP\nYPYDVPDY\n"), "header: is \"Epitope\"");
    assert_eq!(read("Strain name\nK-12\nBL21\n").unwrap(), ["K-12", "BL21"]);
    assert_refused(read("Gene,Primer\nlacZ,fwd\nrecA,rev\n"), "column: which");
    assert_eq!(read("Item,Reagent\n1,KBr\n2,urea\n").unwrap(), ["KBr", "urea"]);
}

#[test]
fn the_column_of_wells_can_be_chosen_or_refused() {
    let wells = |wells| read_with("name,well,slot\nKBr,A1,C3\nurea,A1,C4\n", Options { wells, ..Options::default() });
    assert_refused(wells(None), "`wells=none`");
    assert_eq!(wells(Some("none")).unwrap(), ["KBr", "urea"]);
    assert_eq!(wells(Some("slot")).unwrap(), ["KBr@C3", "urea@C4"]);
    assert_eq!(wells(Some("3")).unwrap(), ["KBr@C3", "urea@C4"]);
    assert_eq!(read_with("Peptide,Position\nMKTA,12\nGSHM,12\n", column("Peptide")).unwrap(), ["MKTA", "GSHM"]);
}

#[test]
fn a_kind_of_reagent_above_a_column_is_not_taken_for_one_in_silence() {
    for list in ["Ligand\nPPh3\nXPhos", "Antibiotics\nampicillin\nkanamycin", "Strain\nE. coli K12\nS. aureus"] {
        assert_refused(read(list), "on line 1 a heading or a name?");
        assert_eq!(read_with(list, Options { header: Some("1"), ..Options::default() }).unwrap().len(), 2);
    }
    assert_eq!(read("Catalyst\nLigand\nSolvent").unwrap().len(), 3);
    assert!(notes("buffer\nHCl\nbleach").contains("was read as a name"));
}

#[test]
fn a_first_line_that_is_unlike_the_rest_gets_a_question_in_any_language() {
    let unlike =
        ["Substanz\nwasser\nethanol\naceton", "Lösung\nTHF\nNaCl\nDMSO", "my_hits\nC1\nC2\nC3", "R2\n\na\nb\nc"];
    for list in unlike {
        assert_refused(read(list), "on line 1 a heading or a name?");
        let header = |header| read_with(list, Options { header: Some(header), ..Options::default() }).unwrap().len();
        assert_eq!((header("1"), header("none")), (3, 4), "{list}");
    }
    for list in [
        "HCl\nbleach\nwater\nurea",
        "water\nNaCl\nTHF\nKBr",
        "Water\nTHF\nUrea\nKBr",
        "Fe\nzinc\ntin\nlead",
        "a\n\nb\n\nc\n\nd",
    ] {
        assert_eq!(read(list).unwrap().len(), 4, "{list}");
    }
}

#[test]
fn a_heading_that_comes_again_drops_no_name() {
    assert_refused(read("name\nwater\n\nname\nurea"), "on line 4 a heading or a name?");
}

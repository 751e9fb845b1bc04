//! Damaged files are read or refused: no reader panics, and what one accepts keeps its promises.
//!
//! `PROPTEST_CASES=1000000 cargo test --test files fuzz` runs for longer.

use std::collections::HashSet;
use std::io::{Cursor, Read};

use hyperprobe::formats::reagents::Format;
use hyperprobe::formats::results::{Direction, Sample};
use hyperprobe::formats::{observations, readings, reagents};
use hyperprobe::session::PlateSize;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::limits::zip;
use crate::saved::{table, text, workbook};

const TOKENS: &[&str] = &[
    ",",
    ";",
    "\t",
    "\n",
    "\r",
    "\"",
    " ",
    "0",
    "1",
    "2",
    "48",
    "255",
    "A",
    "e",
    "AF",
    "A1",
    "H12",
    "-",
    ".",
    "é",
    "\u{feff}",
    "well",
    "name",
    "row",
    "column",
    "plate",
    "query",
    "answer",
    "item 1",
    "Label:",
    "OVER",
    "Ct",
    "Undetermined",
    "Layout",
    "Average",
    "0:30",
    "Reporter",
    "(",
    "+",
    "B",
    "# ",
    "-0123abcd-R1",
    "1,234",
    "1e308",
    ",1,2\n",
    "<",
    ">",
    "/>",
    "&",
    "</row>",
    "<c>",
    " r=\"XFD1048576\"",
    " t=\"s\"",
    " t=\"d\"",
    " s=\"1\"",
    "4294967295",
    "99999999999",
];

fn texts() -> Vec<String> {
    let lettered = crate::readings::plate(PlateSize::Wells96, |well| format!("{}.5", well.column));
    let tables = [
        lettered.iter().map(|row| row[1..].to_vec()).collect(),
        lettered[1..].to_vec(),
        lettered,
        table("Label: x\n|1|2||1|2\nA|1|2|450|3|4\n|3|4|600\nB|5|6|450\n|7|8|600"),
        table("Time|A1|A2\n0:00|1|2\n0:30|3|4"),
        table("plate|well|query|answer|item 1\np-0123abcd-R1|A1|1|yes|a\np-0123abcd-R1|A2|blank|0.5"),
        table("row|column|value\n1|2|3\nB|2|1,5"),
        table("A1|1|2\nTime|0|60\nMean|1|2\nA2|1|2\nTime|0|60\nMean|3|4"),
        table(crate::makers::CYCLER),
        table(crate::makers::CYCLES_AS_COLUMNS),
        crate::makers::reads_under_one_header(),
        table("|P1|P2\nB|1|0\nC|B+C|1\nanswer|1|0"),
        table(">a b\nACGT\n>c\nAC"),
        table("Shelf\n\nName\n2,4-D\niodine, I2"),
        table(crate::reagents::LIST),
        table(crate::observations::MATRIX),
    ];
    tables.iter().flat_map(|table| [text(table, b','), text(table, b'\t')]).collect()
}

/// Where to cut, how much, and what to put there.
type Edit = (Index, usize, &'static str);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((any::<Index>(), prop_oneof![4 => 0..3_usize, 1 => 0..80_usize], select(TOKENS)), 1..8)
}

fn edited(mut bytes: Vec<u8>, edits: &[Edit]) -> Vec<u8> {
    for (place, length, token) in edits {
        let at = place.index(bytes.len() + 1);
        bytes.splice(at..bytes.len().min(at + length), token.bytes());
    }
    bytes
}

fn check(file: &[u8]) {
    let chosen = reagents::Options { column: Some("2"), wells: Some("1"), header: Some("1"), ..Default::default() };
    let formats = [None, Some(Format::Lines), Some(Format::Table), Some(Format::Fasta)];
    let options = formats.map(|format| reagents::Options { format, ..Default::default() }).into_iter().chain([chosen]);
    for list in options.filter_map(|options| reagents::read(file, options).ok()) {
        let names: HashSet<_> = list.reagents.iter().map(|reagent| &reagent.name).collect();
        assert!(names.len() == list.reagents.len() && names.iter().all(|name| !name.is_empty()));
    }
    if let Ok(table) = observations::read(file, Default::default()) {
        assert!(table.experiments.iter().all(|experiment| experiment.answer.result().is_some()));
    }
    let names = ["2,4-D", "B", "C", "1", "é+", "a"].map(String::from);
    if let Ok(table) = observations::read(file, observations::Options { names: Some(&names), ..Default::default() }) {
        assert!(table.experiments.iter().flat_map(|experiment| &experiment.items).all(|item| names.contains(item)));
    }
    for grid in readings::read(file, None).map_or(Vec::new(), |export| export.grids) {
        assert!(
            grid.readings.iter().filter_map(|reading| reading.well).all(|well| PlateSize::Wells1536.contains(well))
        );
        let queries: Vec<f64> = grid.readings.iter().filter_map(|reading| reading.value.number()).collect();
        assert!(queries.iter().all(|number| number.is_finite()));
        let suggestion = Sample { queries, ..Sample::default() }.suggest(Direction::Above);
        assert!(suggestion.is_none_or(|suggestion| suggestion.value.is_finite()));
    }
}

fn config() -> ProptestConfig {
    let usual = ProptestConfig::default();
    ProptestConfig { cases: usual.cases.max(1000), rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..usual }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn edited_text(text in select(texts()), edits in edits()) {
        check(&edited(text.into(), &edits));
    }

    #[test]
    fn token_soup(tokens in prop::collection::vec(select(TOKENS), 0..40)) {
        check(tokens.concat().as_bytes());
    }

    #[test]
    fn edited_workbook(file in Just(workbook(&[("List", &table(crate::reagents::LIST))])), part: Index, edits in edits()) {
        check(&edited(file.clone(), &edits));

        // A damaged archive seldom passes its checksums, so the XML inside is damaged too.
        let mut archive = ::zip::ZipArchive::new(Cursor::new(file)).unwrap();
        let (names, mut parts) = (["sheet1.xml", "sheet1.xml", "Strings.xml", "styles.xml", "workbook.xml", ".rels"], Vec::new());
        for index in 0..archive.len() {
            let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
            entry.read_to_end(&mut bytes).unwrap();
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let bytes = if name.ends_with(part.get(&names)) { edited(bytes, &edits) } else { bytes };
            parts.push((name, bytes));
        }
        check(&zip(&parts));
    }
}

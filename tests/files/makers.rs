//! The shapes in which instruments export, on values written for these tests.

use hyperprobe::formats::readings::{self, Value};
use hyperprobe::session::PlateSize;

use crate::readings::{Values, labels, numbers, plate, read, signals, whole, without_letters};
use crate::saved::{Table, assert_refused, table, text, variants, workbook};

pub const CYCLER: &str = "* Instrument Type = cycler
    [Sample Setup]
    Well|Well Position|Target Name|Reporter|Quantity
    1|A1|N1|FAM|1000
    2|A2|N1|FAM|10
    [Amplification Data]
    Well|Well Position|Cycle|Target Name|Rn
    1|A1|1|N1|0.61
    1|A1|2|N1|0.62
    [Results]
    Well|Well Position|Omit|Target Name|Reporter|CT|Ct Mean|Ct Threshold
    1|A1|false|N1|FAM|21.125|21.5|0.2
    1|A1|false|RP|VIC|27.5|27.5|0.2
    2|A2|false|N1|FAM|Undetermined||0.2
    2|A2|true|RP|VIC|12.25|27.5|0.2
    3|A3|false
    Analysis Type = Singleplex";

pub const CYCLES_AS_COLUMNS: &str = "Label: OD
    Kinetic Cycles||2
    Cycle Nr.|1|2|3|4|5|6|7|8|9|10|11|12
    Time [s]|0|60
    Temp. [°C]|30.1|30.2
    A1|0.25|0.5
    B3|0.75|OVER
    End Time:|10:05";

fn with(mut values: Values, well: &str, value: Value) -> Values {
    values.insert(well.into(), value);
    values
}

/// The first row of the plate was not read, so each time stands beside the second.
pub fn reads_under_one_header() -> Table {
    let mut rows = table("Plate:|P1\n|Temperature(C)|1|2|3|4|5|6|7|8|9|10|11|12");
    for (time, value) in [("0:00", 0.25), ("0:30", 0.5)] {
        rows.extend(table(&format!("|\n{time}|37||{value}\n|\n|\n|\n|\n|\n||{value}\n|")));
    }
    [rows, table("~End")].concat()
}

#[test]
fn a_cycler_gives_a_grid_for_each_dye() {
    let fam = with(numbers(&[("A1", 21.125)]), "A2", Value::Silent);
    let vic = with(numbers(&[("A1", 27.5)]), "A2", Value::Unknown);
    for (variant, file) in variants(&table(CYCLER)) {
        assert_eq!(read(file).expect(variant), [fam.clone(), vic.clone()], "{variant}");
    }
    assert_eq!(labels(text(&table(CYCLER), b'\t')), ["FAM, CT", "VIC, CT"]);
    assert_eq!(labels("Well,Target,Cq\nA01,N1,20\nA02,N1,21\nA01,RP,22\nA02,RP,23\n"), ["N1, Cq", "RP, Cq"]);
}

#[test]
fn each_cycler_writes_no_amplification_its_own_way() {
    let expected = [with(numbers(&[("A1", 24.5)]), "A2", Value::Silent)];
    for file in [
        ",Well,Fluor,Cq,Cq Mean,Set Point\n,A01,FAM,24.5,24.5,60\n,A02,FAM,NaN,0,60\n",
        "Experiment: x\nInclude\tColor\tPos\tName\tCp\tStandard\nTrue\t255\tA1\ts\t24,500\t0\nTrue\t9\tA2\ts\t\t0\n",
        "Well,Cт\nA1,24.5\nA2,0\n",
        "Well,SARS-CoV-2 Ct\nA1,24.5\nA2,0\n",
        "Well,Cq Mean,Cq Std. Dev\nA1,24.5,0.1\nA2,0,0\n",
        "Well,C(t)\nA1,24.5\nA2,N/A\n",
        ",1,2\nA,24.5,No Ct\n",
        ",,1,2\nA,Content,Unkn,NTC\n,Cq,24.5,N/A\nB,Content,,\n,Cq,,\n",
    ] {
        assert_eq!(read(file).unwrap(), expected, "{file}");
        assert!(readings::read(file.as_bytes(), None).unwrap().grids[0].cycles);
    }
    assert_eq!(read("Well,Delta Ct\nA1,0\n").unwrap(), [numbers(&[("A1", 0.0)])]);
}

#[test]
fn a_layout_is_never_a_result() {
    let size = PlateSize::Wells96;
    let bare: Table = signals(size)[1..].iter().map(|row| row[1..].to_vec()).collect();
    let map = |cell: &'static str| [table("\nPlatemap:\nPlate||1"), plate(size, |_| cell.into())].concat();
    for cell in ["-", "3"] {
        let file = [table("Background\n1|0|4\n"), bare.clone(), map(cell)].concat();
        assert_eq!(read(text(&file, b',')).unwrap(), [whole(size)]);
    }
    assert_refused(read(text(&map("3"), b',')), "a layout but no results");

    let layout = "|1|2\nA|STD1|SPL1|Well ID\n|50||Conc/Dil\nB|STD2|SPL2|Well ID\n|25||Conc/Dil\n";
    let results = "Well ID|Well|Conc/Dil|450\nS1|A1|50|0.5\n|A2||0.25";
    for title in ["Layout\n", ""] {
        let file = text(&table(&format!("{title}{layout}\n{results}")), b'\t');
        assert_eq!(read(file).unwrap(), [numbers(&[("A1", 0.5), ("A2", 0.25)])]);
    }
    let doubtful = readings::read(b"Concentration (uM)\n,1,2\nA,5,10\n", None).unwrap();
    assert_refused(doubtful.grid(None), "may be what went into the wells");
    assert_eq!(labels("Heat map\n,1,2\nA,5,10\n"), ["Heat map"]);
    let sheet = table("|1|2\nA|1|2");
    assert_eq!(labels(workbook(&[("Plate map", &sheet), ("Read", &sheet)])), ["Read"]);
}

#[test]
fn a_title_may_stand_in_any_column() {
    assert_eq!(
        labels(",Raw Data (450)\n,1,2\nA,1,2\n\n,Blank corrected\n,1,2\nA,0,1\n"),
        ["Raw Data (450)", "Blank corrected"]
    );
    assert_eq!(labels("Name,GFP\nGain,,60\n,Temperature: 25 °C\n<>,1,2\nA,1,2\n"), ["GFP"]);
}

#[test]
fn wells_may_stand_in_any_column_under_any_heading() {
    for file in [
        "Raw data,Well positions,Plate\n0.5,A1,P7\n0.25,B1,\nDate of measurement: today\n",
        "Mode,Absorbance\nStart Time,,,now\n\nOD600\n<>,Value,Time [ms]\nA1,0.5,0\nB1,0.25,310\n",
        "Well,Sample,Abs\nA01,7,0.5\nAverage,,0.5\nB01,8,0.25\nAverage,,0.25\n",
        "Sample,Well,Abs\nx,A1,0.5\ny,B1,0.25\nTotal,,0.75\n",
        "Puits;DO\nA1;0,5\nB1;0,25\n",
    ] {
        assert_eq!(read(file).unwrap(), [numbers(&[("A1", 0.5), ("B1", 0.25)])], "{file}");
    }
}

#[test]
fn a_kinetic_run_gives_a_grid_for_each_read() {
    let expected = [numbers(&[("A1", 0.25), ("B3", 0.75)]), with(numbers(&[("A1", 0.5)]), "B3", Value::Over)];
    for (variant, file) in variants(&table(CYCLES_AS_COLUMNS)) {
        assert_eq!(read(file).expect(variant), expected, "{variant}");
    }
    assert_eq!(labels(text(&table(CYCLES_AS_COLUMNS), b',')), ["OD, Cycle Nr. 1", "OD, Cycle Nr. 2"]);

    let (rows, expected) = (reads_under_one_header(), [0.25, 0.5].map(|at| numbers(&[("B2", at), ("H1", at)])));
    assert_eq!(read(text(&rows, b'\t')).unwrap(), expected);
    assert_eq!(read(workbook(&[("Run", &rows)])).unwrap(), expected);
    assert_eq!(labels(text(&rows, b'\t')), ["P1, 0:00", "P1, 0:30"]);
    let block = |well, first| format!("{well},1,2\nTime [s],0,60\nMean,{first},2\nStDev,0,0\n0;1,9,9\n\n");
    let grids = read(block("A1", 0.5) + &block("C2", 0.25)).unwrap();
    assert_eq!(grids, [numbers(&[("A1", 0.5), ("C2", 0.25)]), numbers(&[("A1", 2.0), ("C2", 2.0)])]);
    assert_eq!(read("Well,Raw,Raw\n,0,60\nA1,0.5,2\nC2,0.25,2\n").unwrap(), grids);
    assert_eq!(labels("well,time,OD\nA1,0,1\nA2,0,2\nA1,30,3\nA2,30,4\n"), ["0, OD", "30, OD"]);
}

#[test]
fn one_odd_sheet_or_summary_does_not_refuse_the_rest() {
    let (good, odd) = (without_letters(&signals(PlateSize::Wells96)), table("|1|2\nA|1|2\nA|3|4"));
    let export = readings::read(&workbook(&[("Fit", &odd), ("Read", &good)]), None).unwrap();
    assert_eq!((export.grids.len(), export.grids[0].label.as_str()), (1, "Read"));
    assert_eq!(export.notes, ["sheet \"Fit\" was left out: line 3: row A stands twice in one grid"]);
    assert_refused(read(workbook(&[("Fit", &odd), ("Notes", &table("none"))])), "sheet \"Fit\", line 3");

    for summary in ["Well,OD,CV\nA1,0.123,7\nA2,2,9\n", "Well,OD\nA1,1\nA0,2\nA2,3\n"] {
        assert_eq!(labels(format!("Read\n,1,2\nA,0.1234,2\n\n{summary}")), ["Read"]);
    }
    assert_eq!(labels("Read\n,1,2\nA,1,2\n\nWell,OD\nA1,0.5\nA2,0.7\n"), ["Read", "OD"]);
}

#[test]
fn the_steps_of_a_spectrum_or_a_time_course_are_no_replicates() {
    let rows = "A1,300,1.5\nA1,310,2.5\nA2,300,3.5\nA2,310,4.5\nA3,300,5.5\nA3,310,6.5\n";
    for heading in ["MeasA:WavelengthExc", "Minute"] {
        let file = format!("Well,{heading},Signal\n{rows}");
        assert_eq!(labels(&file), ["300, Signal", "310, Signal"]);
        assert_eq!(read(file).unwrap()[1], numbers(&[("A1", 2.5), ("A2", 4.5), ("A3", 6.5)]));
    }
    assert_eq!(labels(format!("Well,Replicate,Signal\n{rows}")), ["Signal"]);
}

#[test]
fn a_ct_past_the_end_of_the_run_is_no_amplification() {
    let expected = with(with(numbers(&[("A1", 22.5)]), "A2", Value::Silent), "A3", Value::Silent);
    assert_eq!(read("Well,Ct\nA1,22.5\nA2,>40\nA3,999\n").unwrap(), [expected]);
}

#[test]
fn volumes_and_sample_numbers_are_not_taken_for_results() {
    let volumes = readings::read(b"Destination Well,Volume (nL)\nA1,100\nA2,50\n", None).unwrap();
    assert_refused(volumes.grid(None), "may be what went into the wells");
    assert_refused(read("Sample IDs\n,1,2\nA,101,102\n"), "a layout but no results");
}

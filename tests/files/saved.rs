//! One table, in the many ways that people and programs save it.

use rust_xlsxwriter::Workbook;

pub type Table = Vec<Vec<String>>;

/// Cells are separated by `|`.
pub fn table(text: &str) -> Table {
    text.lines().map(|line| line.split('|').map(|cell| cell.trim().to_owned()).collect()).collect()
}

pub fn text(table: &Table, separator: u8) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(Vec::new());
    table.iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

pub fn parse(csv: &[u8]) -> Table {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv);
    reader.into_records().map(|record| record.unwrap().iter().map(String::from).collect()).collect()
}

/// Cells that look like numbers become numbers.
pub fn workbook(sheets: &[(&str, &Table)]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, table) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for (row, cells) in (0..).zip(*table) {
            for (column, cell) in (0..).zip(cells) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

fn mapped(table: &Table, change: impl Fn(&str) -> String) -> Table {
    table.iter().map(|row| row.iter().map(|cell| change(cell)).collect()).collect()
}

/// Files that must all read as `table` does, by name.
pub fn variants(table: &Table) -> Vec<(&'static str, Vec<u8>)> {
    let (csv, tsv) = (text(table, b','), text(table, b'\t'));
    let commas = mapped(table, |cell| if cell.parse::<f64>().is_ok() { cell.replace('.', ",") } else { cell.into() });
    let padded_wells = mapped(table, |cell| match cell.as_bytes() {
        [row @ b'A'..=b'P', column @ b'1'..=b'9'] => {
            format!("{}0{}", row.to_ascii_lowercase() as char, *column as char)
        }
        _ => cell.into(),
    });
    let mut shouted = table.clone();
    shouted[0] = shouted[0].iter().map(|cell| cell.to_uppercase()).collect();
    let titled =
        [self::table("Screen 7, second try; by the night shift\n\nExported|2026-03-04\n|"), table.clone()].concat();
    let indented: Table = table.iter().map(|row| [vec![String::new()], row.clone()].concat()).collect();
    let utf16 = |encode: fn(u16) -> [u8; 2]| format!("\u{feff}{tsv}").encode_utf16().flat_map(encode).collect();
    vec![
        ("commas", csv.clone().into()),
        ("tabs", tsv.clone().into()),
        ("semicolons and decimal commas", text(&commas, b';').into()),
        ("tabs and decimal commas", text(&commas, b'\t').into()),
        ("quoted decimal commas", text(&commas, b',').into()),
        ("a byte-order mark", format!("\u{feff}{csv}").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(&csv).0.into()),
        ("CRLF", csv.replace('\n', "\r\n").into()),
        ("CR", csv.replace('\n', "\r").into()),
        ("empty lines", csv.replace('\n', "\n\n").into()),
        ("empty rows", csv.replace('\n', "\n,,,\n").into()),
        ("trailing separators", csv.replace('\n', ",,\n").into()),
        ("spaces", text(&mapped(table, |cell| format!(" {cell} ")), b',').into()),
        ("padded wells in small letters", text(&padded_wells, b',').into()),
        ("capital headings", text(&shouted, b',').into()),
        ("title rows", text(&titled, b',').into()),
        ("title rows and semicolons", text(&titled, b';').into()),
        ("an empty first column", text(&indented, b',').into()),
        ("xlsx", workbook(&[("Data", table)])),
        ("xlsx with title rows", workbook(&[("Data", &titled), ("Empty", &Vec::new())])),
    ]
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(outcome: hyperprobe::formats::Result<T>, cause: &str) {
    let message = outcome.expect_err(cause).to_string();
    assert!(message.contains(cause), "no {cause:?} in {message:?}");
}

//! Input past each limit is refused by a server whose memory is capped, and the server lives on.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::common::Server;

/// For the whole process, with the stacks of its threads.
#[cfg(target_os = "linux")]
const MEMORY_CAP: u64 = 512 << 20;

pub fn zip(parts: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(name.as_ref(), SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A workbook from the XML inside its parts. All its sheets show the same rows.
#[derive(Default)]
struct Workbook {
    more_sheets: usize,
    rows: String,
    strings: String,
    styles: String,
}

impl Workbook {
    fn bytes(self) -> Vec<u8> {
        let link = |kind, target| {
            let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
            format!(r#"<Relationships><Relationship Id="1" Type="{kind}" Target="{target}"/></Relationships>"#)
        };
        let sheets: String = (0..=self.more_sheets).map(|n| format!(r#"<sheet name="s{n}" r:id="1"/>"#)).collect();
        zip(&[
            ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
            ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")),
            ("xl/workbook.xml", format!("<workbook><sheets>{sheets}</sheets></workbook>")),
            ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{}</sheetData></worksheet>", self.rows)),
            ("xl/sharedStrings.xml", format!("<sst>{}</sst>", self.strings)),
            ("xl/styles.xml", format!("<styleSheet>{}</styleSheet>", self.styles)),
        ])
    }
}

fn with_rows(rows: String) -> Vec<u8> {
    Workbook { rows, ..Workbook::default() }.bytes()
}

fn capped_server() -> Server {
    let server = Server::start();
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Pid, Resource, Rlimit, prlimit};
        let limit = Rlimit { current: Some(MEMORY_CAP), maximum: Some(MEMORY_CAP) };
        prlimit(Pid::from_raw(server.pid() as i32), Resource::Data, limit).unwrap();
    }
    server
}

#[test]
fn text_past_each_limit() {
    let server = capped_server();
    let refused = |kind: &str, file: String, what| server.upload(&format!("/imports/{kind}"), file).refused(413, what);
    refused("items", "a".repeat((16 << 20) + 1), "16777216 bytes");
    refused("items", (0..=100_000).map(|item| format!("r{item}\n")).collect(), "100000 items");
    refused("items", "a\n".repeat(8_000_000), "rows");
    refused("plate", "\t".repeat(16_000_000), "bytes in one row");
    refused("plate", "\t".repeat(200_000), "columns");
    refused("plate", ("\t".repeat(100_000) + "a\n").repeat(160), "cells");
    refused("plate", format!("A1,A2\n{}", "1,2\n".repeat(3000)), "grids");
    let plate = crate::readings::plate(hyperprobe::session::PlateSize::Wells1536, |_| "7".into());
    refused("plate", crate::saved::text(&plate, b',').repeat(400), "values");
    refused("observations", format!("{},answer\n{}", "a".repeat(100_000), "1,1\n".repeat(100_000)), "bytes of pools");
    server.upload("/imports/items", "HCl").expect(200);
}

#[test]
fn workbooks_past_each_limit() {
    let server = capped_server();
    let refused = |file: Vec<u8>, what| server.upload("/imports/items", file).refused(413, what);
    refused(with_rows(" ".repeat(100 << 20)), "bytes when unpacked");
    refused(zip(&(0..3000).map(|part| (part.to_string(), "")).collect::<Vec<_>>()), "parts");
    refused(with_rows((1..1000).map(|row| format!(r#"<row><c r="XFD{row}"><v>1</v></c></row>"#)).collect()), "cells");
    refused(Workbook { more_sheets: 100, ..Workbook::default() }.bytes(), "sheets");
    refused(Workbook { strings: "<si/>".repeat(5_000_000), ..Workbook::default() }.bytes(), "XML elements");

    let strings = format!("<si><t>{}</t></si>", "a".repeat(1 << 20));
    let rows = r#"<row><c t="s"><v>0</v></c></row>"#.repeat(10_000);
    refused(Workbook { strings, rows, ..Workbook::default() }.bytes(), "bytes of text");
    let (font, uses) = ("a".repeat(1 << 20), r#"<xf fontId="0"/>"#.repeat(10_000));
    let styles = format!(r#"<fonts><font><name val="{font}"/></font></fonts><cellXfs>{uses}</cellXfs>"#);
    refused(Workbook { styles, ..Workbook::default() }.bytes(), "bytes of styles");
    server.upload("/imports/items", "HCl").expect(200);
}

#[test]
fn a_sheet_with_far_corners_costs_only_its_cells() {
    let cell = |place| format!(r#"<row><c r="{place}" t="inlineStr"><is><t>{place}</t></is></c></row>"#);
    let reply = capped_server().upload("/imports/items", with_rows(cell("XFD1") + &cell("XFD1048576"))).ok();
    assert_eq!(reply["items"][1]["name"], "XFD1048576");
}

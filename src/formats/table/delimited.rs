//! CSV and its kin, in any common encoding.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{MAX_COLUMNS, Row, Sheet, Usage};
use crate::formats::{Error, Result};

/// In order of preference. The first leaves a line of plain text whole.
const SEPARATORS: [u8; 4] = *b"\t;,|";
/// How far down a header is looked for. Instruments write a few hundred lines of settings at most.
const MAX_PREAMBLE: usize = 2000;
/// The parser takes some twenty bytes for each cell of a row before the cells can be counted.
const MAX_ROW_BYTES: usize = 4 << 20;

pub fn read(bytes: &[u8], recognises: impl Fn(&Row) -> bool) -> Result<Sheet> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The domain is the detector's only hint of locale. Without it, a lone µ or é can pass for Cyrillic or Chinese.
    let (text, ..) = detector.guess(Some(b"de"), Utf8Detection::Allow).decode(bytes);
    if text.contains('\0') {
        return Err(Error::invalid("this is neither xlsx nor text (UTF-16 needs its byte-order mark); save it as CSV"));
    }

    // A title can pass for a header under another separator than the table's, but not for a wider one.
    let evidence = |&separator: &u8| {
        let rows = rows(&text, separator).take(MAX_PREAMBLE).map_while(Result::ok);
        let widest_header = rows.filter(&recognises).map(|row| row.filled().count()).max();
        let pads_lines =
            text.split(['\r', '\n']).take(MAX_PREAMBLE).any(|line| line.trim_matches(separator as char) != line);
        (widest_header, pads_lines)
    };
    let present = SEPARATORS.into_iter().filter(|&separator| separator == b'\t' || text.contains(separator as char));
    let separator = present.rev().max_by_key(evidence).unwrap_or(b'\t');
    Ok(Sheet {
        name: String::new(),
        separator: Some(separator),
        has_typed_numbers: false,
        rows: rows(&text, separator).collect::<Result<_>>()?,
    })
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let bytes = text.as_bytes();
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(Read::take(bytes, 0));
    let (mut record, mut usage) = (csv::StringRecord::new(), Usage::default());
    let (mut line, mut counted) = (1, 0);
    let mut next = move || {
        // The reader's own line count misses lone CRs, and the empty lines that it is about to skip.
        let end_of_last = reader.position().byte() as usize;
        let start = end_of_last + bytes[end_of_last..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        line += (counted..start).filter(ends_line).count();
        counted = start;

        reader.get_mut().set_limit(MAX_ROW_BYTES as u64);
        if !reader.read_record(&mut record).map_err(|error| Error::at(line, error))? {
            return Ok(None);
        }
        if reader.get_ref().limit() == 0 {
            return Err(Error::over(MAX_ROW_BYTES, "bytes in one row"));
        }
        if record.len() > MAX_COLUMNS {
            return Err(Error::over(MAX_COLUMNS, "columns"));
        }
        let mut row = Row::new(line);
        record.iter().enumerate().for_each(|(column, cell)| row.put(column, cell));
        usage.add(1, row.width(), 0)?;
        Ok(Some(row))
    };
    std::iter::from_fn(move || next().transpose())
}

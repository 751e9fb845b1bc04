//! CSV and its kin, in any common encoding.

use std::borrow::Cow;
use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{MAX_COLUMNS, Row, Sheet, Usage};
use crate::formats::{Error, Result};

/// In order of preference.
const SEPARATORS: [u8; 4] = *b"\t;,|";
/// How far down a header is looked for. Instruments write a few hundred lines of settings at most.
const MAX_PREAMBLE: usize = 2000;
/// The parser takes some twenty bytes for each cell of a row before the cells can be counted.
const MAX_ROW_BYTES: usize = 4 << 20;

/// A decoded file that is not yet split into cells.
pub struct Text(String);

impl Text {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self> {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        // The domain is the detector's only hint of locale. Without it, a lone µ or é can pass for Cyrillic or Chinese.
        let (text, ..) = detector.guess(Some(b"de"), Utf8Detection::Allow).decode(bytes);
        if text.contains('\0') {
            let problem = "this is neither xlsx nor text (UTF-16 needs its byte-order mark); save it as CSV";
            return Err(Error::invalid(problem));
        }
        Ok(Self(text.into_owned()))
    }

    /// The first rows under each separator that occurs, the preferred one last.
    pub fn previews(&self) -> impl Iterator<Item = Sheet> {
        let present = SEPARATORS.into_iter().rev().filter(|&separator| self.0.contains(separator as char));
        present.map(|separator| {
            Sheet::of_text(separator, rows(&self.0, separator).take(MAX_PREAMBLE).map_while(Result::ok).collect())
        })
    }

    /// A title can pass for a header under another separator than the table's, but not for a wider one.
    pub(super) fn separator(&self, recognises: impl Fn(&Row) -> bool) -> u8 {
        let widest = |sheet: &Sheet| sheet.rows.iter().filter(|row| recognises(row)).map(Row::count).max();
        self.previews().max_by_key(widest).and_then(|sheet| sheet.separator).unwrap_or(b'\t')
    }

    pub fn split(&self, separator: u8) -> Result<Sheet> {
        Ok(Sheet::of_text(separator, rows(&self.0, separator).collect::<Result<_>>()?))
    }

    /// Each line with its number, whatever ends it.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (1..).zip(self.0.lines().flat_map(|line| line.split('\r')))
    }

    /// One column, with what `cell` makes of each line.
    pub fn column(&self, cell: impl Fn(&str) -> Cow<'_, str>) -> Result<Sheet> {
        let mut usage = Usage::default();
        let row = |(line, text): (usize, &str)| {
            let mut row = Row::new(line);
            row.put(0, &cell(text));
            usage.add(1, 1, 0).map(|()| row)
        };
        let rows = self.lines().filter(|(_, text)| !text.is_empty()).map(row);
        Ok(Sheet::of_text(b'\n', rows.collect::<Result<_>>()?))
    }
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
        let mut row = Row { is_one_field: record.len() == 1, ..Row::new(line) };
        record.iter().enumerate().for_each(|(column, cell)| row.put(column, cell));
        usage.add(1, row.width(), 0)?;
        Ok(Some(row))
    };
    std::iter::from_fn(move || next().transpose())
}

//! Any file as rows of cells. The content decides how it is read, never the name.

mod delimited;
mod workbook;

use csv::StringRecord;
pub use delimited::Text;

use super::{Error, MAX_BYTES, Result};

const MAX_ROWS: usize = 250_000;
/// Empty cells count too when a filled one follows in their row.
const MAX_CELLS: usize = 8_000_000;
/// A few more than a matrix of the most items needs.
const MAX_COLUMNS: usize = 101_000;
/// A workbook can repeat one long text in many cells.
const MAX_TEXT: usize = 64 << 20;

pub struct Sheet {
    /// Empty for a text file.
    pub name: String,
    /// None for a workbook.
    pub separator: Option<u8>,
    /// Whether every cell such as `1.234` was stored as a number, so that its point cannot mark thousands.
    pub has_typed_numbers: bool,
    /// Lines with nothing on them, not even a separator, are left out.
    pub rows: Vec<Row>,
}

impl Sheet {
    fn of_text(separator: u8, rows: Vec<Row>) -> Self {
        Self { name: String::new(), separator: Some(separator), has_typed_numbers: false, rows }
    }

    pub fn filled_rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter(|row| !row.is_blank())
    }
}

#[derive(Default)]
pub struct Row {
    /// From 1, as an editor or a spreadsheet counts.
    pub line: usize,
    /// Whether it is a line of text without any separator.
    pub is_one_field: bool,
    /// Trimmed, and without trailing empty ones.
    cells: StringRecord,
}

impl Row {
    fn new(line: usize) -> Self {
        Self { line, ..Self::default() }
    }

    /// Columns must come in rising order.
    fn put(&mut self, column: usize, text: &str) {
        let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}'));
        if !text.is_empty() {
            (self.width()..column).for_each(|_| self.cells.push_field(""));
            self.cells.push_field(text);
        }
    }

    /// Empty past the last cell.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    pub fn is_blank(&self) -> bool {
        self.cells.is_empty()
    }

    /// The cells that hold something, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (0..self.width()).map(|column| (column, self.cell(column))).filter(|(_, cell)| !cell.is_empty())
    }

    /// The number of cells that hold something.
    pub fn count(&self) -> usize {
        self.filled().count()
    }

    /// The first cell that holds something.
    pub fn first(&self) -> &str {
        self.filled().next().map_or("", |(_, cell)| cell)
    }

    /// The first column whose heading is the earliest of `keys` that the row has.
    pub fn column(&self, keys: &[&str]) -> Option<usize> {
        let ranked = self.filled().filter_map(|(column, cell)| Some((rank(cell, keys)?, column)));
        ranked.min().map(|(_, column)| column)
    }

    /// A comment, a rule, a closing sum, or Excel's hint at the separator.
    pub fn is_remark(&self) -> bool {
        let first = self.first();
        let is_sum = self.count() > 1 && rank(first, &["total", "sum"]).is_some() && !first.contains(['(', '[']);
        let is_rule = first.len() > 2 && first.chars().all(|c| "-:=".contains(c));
        let is_hint = self.line == 1 && first.starts_with("sep=") && first.len() <= "sep=;".len();
        first.starts_with("# ") || first.starts_with("```") || is_sum || is_rule || is_hint
    }

    /// Refuses a row with cells beyond its header, which a separator inside a value causes.
    pub fn check_fits(&self, header: &Row) -> Result<()> {
        if self.width() <= header.width() {
            return Ok(());
        }
        let (cells, headings) = (self.width(), header.width());
        let remedy = "put quotes around a value that holds the separator";
        Err(Error::at(self.line, format!("{cells} cells stand under {headings} headings; {remedy}")))
    }
}

/// A heading without its case, spaces, punctuation and bracketed remark: `Source_Well (96)` is `sourcewell`.
pub fn key(heading: &str) -> String {
    let words = heading.split(['(', '[']).next().unwrap_or_default();
    words.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The words of a heading or title, in small letters.
pub fn words(text: &str) -> impl DoubleEndedIterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// The column that a user names by its heading, or by its number from 1.
pub fn named_column(header: Option<&Row>, name: &str) -> Option<usize> {
    let name = name.trim().to_lowercase();
    match name.parse::<usize>() {
        Ok(number) => number.checked_sub(1),
        Err(_) => header?.filled().find(|(_, heading)| heading.to_lowercase() == name).map(|(column, _)| column),
    }
}

/// The place of a heading in `keys`.
pub fn rank(heading: &str, keys: &[&str]) -> Option<usize> {
    // Most cells of a file are numbers, which need no key to be made.
    heading.contains(char::is_alphabetic).then(|| key(heading)).and_then(|key| keys.iter().position(|&k| k == key))
}

pub enum Content {
    Text(Text),
    /// The visible sheets that hold something.
    Workbook(Vec<Sheet>),
}

pub fn open(bytes: &[u8]) -> Result<Content> {
    match bytes {
        _ if bytes.len() > MAX_BYTES => Err(Error::over(MAX_BYTES, "bytes")),
        [b'P', b'K', 3, 4, ..] => filled(workbook::read(bytes)?).map(Content::Workbook),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            Err(Error::invalid("this is an Excel 97 workbook or has a password; save it as plain xlsx or CSV"))
        }
        _ => Text::decode(bytes).map(Content::Text),
    }
}

/// Reads a workbook's sheets, or a text file as one sheet.
///
/// Counting separators misleads, since names and decimals hold commas. So the separator is the one under which
/// the reader `recognises` a row.
pub fn read(bytes: &[u8], recognises: impl Fn(&Row) -> bool) -> Result<Vec<Sheet>> {
    match open(bytes)? {
        Content::Workbook(sheets) => Ok(sheets),
        Content::Text(text) => filled(vec![text.split(text.separator(recognises))?]),
    }
}

/// The sheets that hold something.
pub fn filled(mut sheets: Vec<Sheet>) -> Result<Vec<Sheet>> {
    sheets.retain(|sheet| sheet.filled_rows().next().is_some());
    if sheets.is_empty() { Err(Error::invalid("the file is empty")) } else { Ok(sheets) }
}

/// The sheet named `wanted`, or else the only one, or else the only one that `suits`.
pub fn choose<'a>(sheets: &'a [Sheet], wanted: Option<&str>, suits: impl Fn(&Sheet) -> bool) -> Result<&'a Sheet> {
    let fits = |sheet: &&Sheet| match wanted {
        Some(name) => sheet.name.to_lowercase() == name.to_lowercase(),
        None => sheets.len() == 1 || suits(sheet),
    };
    match sheets.iter().filter(fits).collect::<Vec<_>>()[..] {
        [sheet] => Ok(sheet),
        _ if sheets[0].separator.is_some() => Err(Error::invalid("sheet: this is a text file, which has no sheets")),
        _ => {
            let names = super::text::list(sheets.iter().map(|sheet| super::text::quote(&sheet.name)));
            Err(Error::invalid(format!("sheet: choose one of the workbook's sheets: {names}")))
        }
    }
}

/// What a file has used of the limits so far.
#[derive(Default)]
struct Usage {
    rows: usize,
    cells: usize,
    text: usize,
}

impl Usage {
    fn add(&mut self, rows: usize, cells: usize, text: usize) -> Result<()> {
        *self = Self { rows: self.rows + rows, cells: self.cells + cells, text: self.text + text };
        let limits =
            [(self.rows, MAX_ROWS, "rows"), (self.cells, MAX_CELLS, "cells"), (self.text, MAX_TEXT, "bytes of text")];
        match limits.into_iter().find(|(used, limit, _)| used > limit) {
            Some((_, limit, what)) => Err(Error::over(limit, what)),
            None => Ok(()),
        }
    }
}

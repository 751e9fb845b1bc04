//! Results in a file: a reader's export, a list of wells or a filled-in worklist.
//!
//! There is no parser for any maker. One scan finds whatever has the shape of a plate or of a list of wells.

mod list;
mod plate;

use super::table::{self, Row, Sheet};
use super::text::{self, quote, shorten};
use super::value::Numbers;
pub use super::value::{DecimalMark, Value};
use super::worklist::PlateName;
use super::{Error, Result};
use crate::evidence::QueryId;
use crate::session::Well;

/// Enough for a kinetic run of 300 reads on 1,536 wells.
const MAX_READINGS: usize = 500_000;
const MAX_GRIDS: usize = 2000;
/// Of a label, and of the raw text that the log keeps.
const MAX_TEXT: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub well: Option<Well>,
    /// A worklist names the query too.
    pub query: Option<QueryId>,
    pub line: usize,
    pub raw: String,
    pub value: Value,
}

impl Reading {
    /// The value is settled later, with the whole grid in view.
    fn new(well: Option<Well>, query: Option<QueryId>, row: &Row, column: usize) -> Self {
        Self { well, query, line: row.line, raw: shorten(row.cell(column), MAX_TEXT).into(), value: Value::Blank }
    }
}

/// One value for each well.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// Unique in its file.
    pub label: String,
    pub readings: Vec<Reading>,
}

#[derive(Clone, Debug)]
pub struct Export {
    pub grids: Vec<Grid>,
    /// The destination plates of our worklists that the file mentions.
    plates: Vec<PlateName>,
}

impl Export {
    /// Refuses a file that mentions some of our plates, but not `expected`.
    pub fn check_plate(&self, expected: &PlateName) -> Result<()> {
        match self.plates.first() {
            Some(other) if !self.plates.contains(expected) => Err(Error::Mismatch(format!(
                "the file is about plate {other}, and this round is plate {expected}; if it is the right file all \
                 the same, upload it with `force` and a reason"
            ))),
            _ => Ok(()),
        }
    }

    /// `wanted` is a label, or a number from 1.
    pub fn grid(&self, wanted: Option<&str>) -> Result<&Grid> {
        let found = match wanted.map(str::trim) {
            None => self.grids.first().filter(|_| self.grids.len() == 1),
            Some(wanted) => (self.grids.iter().find(|grid| grid.label.to_lowercase() == wanted.to_lowercase()))
                .or_else(|| self.grids.get(wanted.parse::<usize>().ok()?.checked_sub(1)?)),
        };
        found.ok_or_else(|| {
            let labels = text::list((1..).zip(&self.grids).map(|(number, grid)| format!("{number} {:?}", grid.label)));
            Error::invalid(format!("grid: choose one of the file's grids by number or label: {labels}"))
        })
    }
}

pub fn read(bytes: &[u8], decimal: Option<DecimalMark>) -> Result<Export> {
    let sheets = table::read(bytes, |row| plate::recognises(row) || list::recognises(row))?;
    let (mut grids, mut found) = (Vec::new(), Found::default());
    for sheet in &sheets {
        scan(sheet, &mut found)?;
        for mut grid in found.grids.drain(..) {
            let cells = grid.readings.iter().map(|reading| reading.raw.as_str());
            let numbers = Numbers::among(cells, sheet, decimal);
            for reading in &mut grid.readings {
                reading.value = numbers.read(reading.line, &reading.raw)?;
            }
            if sheets.len() > 1 {
                grid.label = label([sheet.name.as_str(), &grid.label]);
            }
            grids.push(grid);
        }
    }
    // A map of sample names has the shape of a plate too.
    let has_results = |grid: &Grid| grid.readings.iter().any(|reading| reading.value.is_result());
    if grids.iter().any(has_results) {
        grids.retain(has_results);
    }
    if grids.is_empty() {
        return Err(Error::invalid(
            "no results were found: neither a plate under the column numbers 1, 2, 3…, nor a column of wells or \
             query ids with values beside it",
        ));
    }
    number_namesakes(&mut grids);

    let cells = sheets.iter().flat_map(|sheet| &sheet.rows).flat_map(Row::filled);
    let mut plates: Vec<PlateName> = cells.filter_map(|(_, cell)| PlateName::within(cell)).collect();
    plates.dedup();
    Ok(Export { grids, plates })
}

/// The grids of the sheet at hand, and what the whole file has used of the limits.
#[derive(Default)]
struct Found {
    grids: Vec<Grid>,
    count: usize,
    readings: usize,
}

impl Found {
    fn add(&mut self, label: String, readings: Vec<Reading>) -> Result<()> {
        (self.count, self.readings) = (self.count + 1, self.readings + readings.len());
        if self.count > MAX_GRIDS {
            return Err(Error::over(MAX_GRIDS, "grids"));
        }
        if self.readings > MAX_READINGS {
            return Err(Error::over(MAX_READINGS, "values"));
        }
        self.grids.push(Grid { label, readings });
        Ok(())
    }
}

fn scan(sheet: &Sheet, found: &mut Found) -> Result<()> {
    let (mut at, mut has_plates, mut title) = (0, false, Title::default());
    while let rows @ [first, ..] = &sheet.rows[at..] {
        // After a plate, a list of wells is the maker's summary of it.
        let mut used = if has_plates { 0 } else { list::read(rows, found)? };
        if used == 0 {
            used = plate::read(rows, &title.text, found)?;
            has_plates |= used > 0;
        }
        match used {
            0 => title.consider(first),
            _ => title.is_declared = false,
        }
        at += used.max(1);
    }
    if found.grids.is_empty() { plate::read_bare(sheet, found) } else { Ok(()) }
}

/// What the next grid is called: the last "Label:" or "Plate:", or else the last line with one cell.
#[derive(Default)]
struct Title {
    text: String,
    is_declared: bool,
}

impl Title {
    fn consider(&mut self, row: &Row) {
        let (word, rest) = row.cell(0).split_once(':').unwrap_or_default();
        if table::rank(word, &["label", "plate"]).is_some() {
            let name = if rest.is_empty() { row.cell(1) } else { rest.trim() };
            *self = Self { text: label([name]), is_declared: true };
        } else if row.width() == 1 && !self.is_declared {
            self.text = label([row.cell(0)]);
        }
    }
}

fn label<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let parts = parts.into_iter().filter(|part| !part.is_empty()).take(3);
    parts.map(|part| shorten(part, MAX_TEXT)).collect::<Vec<_>>().join(", ")
}

fn number_namesakes(grids: &mut [Grid]) {
    let labels: Vec<String> = grids.iter().map(|grid| grid.label.to_lowercase()).collect();
    for (number, (grid, label)) in (1..).zip(grids.iter_mut().zip(&labels)) {
        if label.is_empty() {
            grid.label = format!("grid {number}");
        } else if labels.iter().filter(|&other| other == label).count() > 1 {
            grid.label += &format!(" #{number}");
        }
    }
}

/// BMG calls the last six rows of 1,536 wells a to f. Where that cannot be told from A to F, nothing is guessed.
fn unclear_case(line: usize, cell: &str) -> Error {
    let remedy = "write the rows as A to Z, then AA to AF";
    Error::at(line, format!("{} may be in the first six rows of 1,536 wells or in the last six; {remedy}", quote(cell)))
}

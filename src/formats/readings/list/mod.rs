//! A row for each well or query, and a column for each kind of value.

mod grids;
mod keys;

use super::scan::{Found, is_cycles};
use super::{Value, unclear_case};
use crate::formats::table::{Row, Sheet};
use crate::formats::text::left_out;
use crate::formats::{Error, Result};
use crate::session::{PlateSize, Well};
use keys::{Keys, Place};

/// A kinetic run has a row each for the cycle, the time and the temperature, and may have two for gases.
const MAX_HEADER_ROWS: usize = 5;
/// How far the next filled row is looked for.
const NEARBY: usize = 32;

struct List<'a> {
    header: Option<&'a Row>,
    keys: Keys,
    /// What stands above a list whose headings only number the reads.
    title: &'a str,
    entries: Vec<(&'a Row, Place)>,
}

pub fn recognises(row: &Row) -> bool {
    keys::is_header(row) || leading_well(row).is_some()
}

pub fn heads_cycles(row: &Row) -> bool {
    row.filled().any(|(_, cell)| cell.starts_with(char::is_alphabetic) && is_cycles(cell)) && keys::is_header(row)
}

/// The column of the well that a row begins with, if a value follows it.
fn leading_well(row: &Row) -> Option<usize> {
    let mut cells = row.filled();
    let (column, _) = cells.next().filter(|(_, cell)| cell.parse::<Well>().is_ok())?;
    cells.next().filter(|(_, cell)| cell.parse::<Well>().is_err()).map(|_| column)
}

/// Reads the list that starts at the first of `rows`. Returns the number of rows that it takes.
pub fn read(sheet: &Sheet, rows: &[Row], title: &str, found: &mut Found) -> Result<usize> {
    let near: Vec<&Row> = rows.iter().take(NEARBY).filter(|row| !row.is_blank()).take(MAX_HEADER_ROWS + 2).collect();
    let Some((mut list, top)) =
        List::begin(&near, title, sheet.rows.len() <= NEARBY && sheet.filled_rows().count() == 1)
    else {
        return Ok(0);
    };
    let used = list.gather(rows, rows.partition_point(|row| row.line < top), &mut found.notes)?;
    // Under any other separator, a cell beyond the headings is a remark and no half of a decimal number.
    if sheet.separator == Some(b',') {
        list.check_widths()?;
    }
    list.check_case()?;
    list.add_grids(found)?;
    Ok(used)
}

impl<'a> List<'a> {
    /// The list, and the line from which its entries come. It is told by a heading, or by the wells down its side.
    fn begin(near: &[&'a Row], title: &'a str, is_only_row: bool) -> Option<(Self, usize)> {
        let (&top, below) = near.split_first()?;
        let list = |header, keys, title| Self { header, keys, title, entries: Vec::new() };
        // A line among an instrument's settings may read "Position" too.
        let first = &below[..below.len().min(2)];
        if let Some(keys) = Keys::under(top, first).filter(|_| Keys::under(first[0], &below[1..]).is_none()) {
            return Some((list(Some(top), keys, ""), top.line + 1));
        }
        let at = near.iter().take(MAX_HEADER_ROWS + 1).position(|row| leading_well(row).is_some())?;
        let (entry, column) = (near[at], leading_well(near[at])?);
        let goes_on = near.get(at + 1).is_some_and(|next| next.cell(column).parse::<Well>().is_ok());
        let heads = |row: &&Row| entry.filled().skip(1).all(|(column, _)| !row.cell(column).is_empty());
        let is_headed = near[..at].iter().all(heads) && !near[..at].iter().skip(1).any(|row| keys::is_header(row));
        ((goes_on || is_only_row) && is_headed)
            .then(|| (list((at > 0).then_some(top), Keys::of_wells(column), title), entry.line))
    }

    /// Takes the entries from `rows[start]` on. Returns the number of rows up to the last.
    fn gather(&mut self, rows: &'a [Row], start: usize, notes: &mut Vec<String>) -> Result<usize> {
        let (mut used, mut summaries) = (start, Vec::new());
        let mut rest = rows.iter().enumerate().skip(start).filter(|(_, row)| !row.is_blank());
        while let Some((at, row)) = rest.next() {
            let error = match self.keys.place(row) {
                Ok(place) => {
                    self.entries.push((row, place));
                    used = at + 1;
                    continue;
                }
                Err(error) => error,
            };
            let is_apart = row.line > rows[used.max(1) - 1].line + 1 || row.count() == 1;
            let goes_on = rest.clone().take(2).any(|(_, next)| self.keys.place(next).is_ok());
            // Under the headings stand units, or the time of each read.
            let is_units = self.entries.is_empty()
                && (self.keys.is_unplaced(row) || !row.filled().any(|(_, cell)| Value::of(cell).is_result()));
            let is_summary = self.keys.is_summary(row);
            match () {
                _ if is_units => {}
                _ if keys::is_header(row) => break,
                _ if is_summary && goes_on && !is_apart => summaries.push((row.line, row.first())),
                _ if is_summary || is_apart && !is_mistyped(row) && (!goes_on || row.count() == 1) => break,
                _ if !goes_on && self.keys.is_unplaced(row) => {
                    summaries.push((row.line, row.first()));
                    break;
                }
                _ => return Err(error),
            }
        }
        notes.extend(left_out("as summaries", summaries));
        Ok(used)
    }

    fn check_widths(&self) -> Result<()> {
        self.entries.iter().try_for_each(|(row, _)| match self.header {
            Some(header) => row.check_fits(header),
            None if row.count() > 2 => Err(Error::at(row.line, "a list of several columns needs a header")),
            None => Ok(()),
        })
    }

    fn check_case(&self) -> Result<()> {
        let wells = self.entries.iter().filter_map(|&(row, (well, _))| Some((row, well?)));
        let is_1536 = wells.clone().any(|(_, well)| !PlateSize::Wells384.contains(well));
        let mut small = wells.filter(|(row, _)| is_1536 && self.keys.well_text(row).starts_with(char::is_lowercase));
        match small.clone().next() {
            Some((row, _)) if small.all(|(_, well)| well.row < 6) => {
                Err(unclear_case(row.line, &self.keys.well_text(row)))
            }
            _ => Ok(()),
        }
    }
}

/// Tells a mistyped entry from a closing line such as "End time".
fn is_mistyped(row: &Row) -> bool {
    row.cell(0).len() <= 4 && row.cell(0).contains(char::is_numeric) && row.width() > 1
}

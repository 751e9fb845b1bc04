//! The columns of a list that say where each row belongs.

use crate::evidence::QueryId;
use crate::formats::table::{self, Row};
use crate::formats::text::quote;
use crate::formats::{self, Error, Result};
use crate::session::Well;

const ROW: [&str; 2] = ["wellrow", "row"];
const COLUMN: [&str; 4] = ["wellcol", "wellcolumn", "column", "col"];
const QUERY: [&str; 2] = ["queryid", "query"];

#[derive(Default)]
pub struct Keys {
    pub well: Option<usize>,
    row_and_column: Option<(usize, usize)>,
    pub query: Option<usize>,
}

pub type Place = (Option<Well>, Option<QueryId>);

/// The columns whose headings speak of wells, with the destination's first.
fn well_columns(header: &Row) -> Vec<usize> {
    let worded = header.filled().filter(|(_, cell)| cell.contains(char::is_alphabetic) && cell.len() < 32);
    let keyed = worded.map(|(column, heading)| (column, table::key(heading))).filter(|(_, key)| {
        (key.contains("well") || key == "pos" || key.starts_with("position"))
            && !key.starts_with("source")
            && !key.starts_with("src")
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_by_key(|(_, key)| !key.starts_with("dest"));
    keyed.into_iter().map(|(column, _)| column).collect()
}

pub fn is_header(row: &Row) -> bool {
    let has_key = || {
        !well_columns(row).is_empty()
            || row.column(&QUERY).is_some()
            || row.column(&ROW).and(row.column(&COLUMN)).is_some()
    };
    row.filled().nth(1).is_some() && has_key()
}

impl Keys {
    pub fn of_wells(column: usize) -> Self {
        Self { well: Some(column), ..Self::default() }
    }

    /// The headings suggest, and the first rows decide: "Well" may count the wells, and "Well ID" name the samples.
    pub fn under(header: &Row, first: &[&Row]) -> Option<Self> {
        if !is_header(header) {
            return None;
        }
        let count = |&column: &usize| first.iter().filter(|row| row.cell(column).parse::<Well>().is_ok()).count();
        // A sample may be called S1.
        let is_id = |&column: &usize| table::key(header.cell(column)) == "wellid";
        let wells = well_columns(header).into_iter().filter(|column| count(column) > 0);
        let keys = Self {
            well: wells.min_by_key(is_id),
            row_and_column: header.column(&ROW).zip(header.column(&COLUMN)),
            query: header.column(&QUERY),
        };
        first.iter().any(|row| keys.place(row).is_ok()).then_some(keys)
    }

    pub fn holds(&self, column: usize) -> bool {
        let (row, number) = self.row_and_column.unzip();
        [self.well, row, number, self.query].contains(&Some(column))
    }

    pub fn well_text(&self, row: &Row) -> String {
        match (self.well, self.row_and_column) {
            (Some(well), _) => row.cell(well).to_owned(),
            (None, Some((letter, number))) => {
                let [letter, number] =
                    [letter, number].map(|at| row.cell(at).strip_suffix(".0").unwrap_or(row.cell(at)));
                match letter.parse::<u8>() {
                    Ok(index @ 1..=32) => Well { row: index - 1, column: 0 }.to_string().replace('1', number),
                    _ => format!("{letter}{number}"),
                }
            }
            (None, None) => String::new(),
        }
    }

    pub fn place(&self, row: &Row) -> Result<Place> {
        let (well, query) = (self.well_text(row), self.query.map_or("", |query| row.cell(query)));
        let well = (!well.is_empty()).then(|| formats::well(row.line, &well)).transpose()?;
        let id = query.strip_suffix(".0").unwrap_or(query).parse().ok();
        match (well, id) {
            (None, None) if query.is_empty() => Err(Error::at(row.line, "the well or query id is missing")),
            (None, None) => Err(Error::at(row.line, format!("{} is not a query id", quote(query)))),
            // Beside a control well stands a word in place of the id.
            place => Ok(place),
        }
    }

    pub fn is_unplaced(&self, row: &Row) -> bool {
        self.well_text(row).is_empty() && self.query.is_none_or(|query| row.cell(query).is_empty())
    }

    /// Whether a word such as "Average" stands where the well would.
    pub fn is_summary(&self, row: &Row) -> bool {
        let cell = self.well.or(self.query).map_or("", |column| row.cell(column));
        cell.len() > 2 && cell.contains(char::is_alphabetic) && !cell.contains(char::is_numeric)
    }
}

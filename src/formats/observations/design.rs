//! A table of experiments, whichever way round it is written.

use itertools::Itertools;

use super::names::Names;
use crate::formats::table::{self, Row, Sheet};
use crate::formats::text::{left_out, list, quote};
use crate::formats::value::Value;
use crate::formats::{Error, Result};

pub const ANSWER: [&str; 9] =
    ["answer", "result", "outcome", "reactivity", "reactive", "reacted", "reacts", "response", "positive"];

/// What one field says of one experiment.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub field: usize,
    pub experiment: usize,
    pub line: usize,
    pub text: &'a str,
}

/// Fields are columns and experiments are rows, or the other way round.
pub struct Design<'a> {
    /// One for each field.
    pub headings: Vec<&'a str>,
    pub answer: usize,
    pub experiments: usize,
    rows: Vec<&'a Row>,
    /// The column of the headings, where pools are columns.
    labels: Option<usize>,
}

/// A header, or the row of answers under pools that are columns.
pub fn is_key_row(row: &Row) -> bool {
    row.count() > 1 && row.column(&ANSWER).is_some()
}

pub fn is_unanswered(cell: &str) -> bool {
    cell.is_empty() || cell.eq_ignore_ascii_case("failed")
}

impl<'a> Design<'a> {
    pub fn of(sheet: &'a Sheet, names: Option<&Names<'_>>, notes: &mut Vec<String>) -> Result<Self> {
        let widest = sheet.rows.iter().rev().filter(|row| is_key_row(row)).max_by_key(|row| row.width());
        let key = widest.ok_or_else(|| Error::invalid("no row or column has the heading \"answer\""))?;
        let (titles, headings, rows, labels): (Vec<&Row>, Vec<&str>, Vec<&Row>, _) = match answers_across(key) {
            Some(labels) => {
                let is_title = |row: &&Row| row.line < key.line && row.count() == 1 && !is_name(names, row.first());
                let titles: Vec<&Row> = sheet.filled_rows().take_while(is_title).collect();
                let rows: Vec<&Row> = sheet.filled_rows().skip(titles.len()).collect();
                (titles, rows.iter().map(|row| row.cell(labels)).collect(), rows, Some(labels))
            }
            None => {
                let rows: Vec<&Row> = sheet.filled_rows().filter(|row| row.line > key.line).collect();
                rows.iter().try_for_each(|row| row.check_fits(key))?;
                let titles = sheet.filled_rows().take_while(|row| row.line < key.line).collect();
                (titles, (0..key.width()).map(|column| key.cell(column)).collect(), rows, None)
            }
        };
        notes.extend(left_out("as titles", titles.iter().map(|row| (row.line, row.first()))));
        let experiments = labels.map_or(rows.len(), |_| rows.iter().map(|row| row.width()).max().unwrap_or(0));
        Ok(Self { answer: answer_field(&headings, names, key.line)?, headings, experiments, rows, labels })
    }

    /// The cells that hold something, but for the headings.
    pub fn cells(&self) -> impl Iterator<Item = Cell<'a>> + Clone {
        self.rows.iter().enumerate().flat_map(move |(at, row)| {
            let data = row.filled().filter(move |&(column, _)| self.labels.is_none_or(|labels| column > labels));
            data.map(move |(column, text)| {
                let (field, experiment) = if self.labels.is_some() { (at, column) } else { (column, at) };
                Cell { field, experiment, line: row.line, text }
            })
        })
    }

    /// Where an experiment stands, for a message.
    pub fn place(&self, experiment: usize) -> String {
        match self.labels {
            Some(_) => format!("column {}", experiment + 1),
            None => format!("line {}", self.rows[experiment].line),
        }
    }

    /// A field's heading, or else where it stands.
    pub fn describe(&self, field: usize) -> String {
        match (self.headings[field], self.labels) {
            ("", Some(_)) => format!("line {}", self.rows[field].line),
            ("", None) => format!("column {}", field + 1),
            (heading, _) => quote(heading),
        }
    }

    /// Whether a field holds the names of pools that are columns.
    pub fn names_the_pools(&self, field: usize) -> bool {
        self.labels.is_some() && field == 0
    }
}

fn is_name(names: Option<&Names<'_>>, text: &str) -> bool {
    names.is_some_and(|names| names.find(text).is_some())
}

/// The column of the row's label, if answers follow it. A header names nothing twice, and has more than "1" or "NO".
fn answers_across(row: &Row) -> Option<usize> {
    let (labels, label) = row.filled().next()?;
    let rest = || row.filled().skip(1).map(|(_, cell)| cell);
    let answers = rest().filter(|cell| Value::of(cell).truth().is_some() || is_unanswered(cell)).count();
    let is_header = answers <= 2 && (answers < row.count() - 1 || answers == 1) && rest().all_unique();
    (table::rank(label, &ANSWER).is_some() && 2 * answers >= row.count() && !is_header).then_some(labels)
}

fn answer_field(headings: &[&str], names: Option<&Names<'_>>, line: usize) -> Result<usize> {
    let all = headings.iter().positions(|heading| table::rank(heading, &ANSWER).is_some());
    let plainest =
        all.min_set_by_key(|&field| (is_name(names, headings[field]), table::key(headings[field]) != "answer"));
    plainest.iter().copied().exactly_one().map_err(|_| {
        let headings = list(plainest.iter().map(|&field| quote(headings[field])));
        Error::at(line, format!("each of {headings} could hold the answers; head only the right one \"answer\""))
    })
}

//! Earlier experiments: a row each, with an answer and either a 0/1 column for every item or lists of names.

use super::table::{self, Row, Sheet};
use super::text::{quote, unguard};
use super::value::Value;
use super::{Error, Result};
use crate::session::Experiment;

pub(super) const ANSWER: [&str; 9] =
    ["answer", "result", "outcome", "reactivity", "reactive", "reacted", "reacts", "response", "positive"];
/// Columns that say nothing of the pool.
const BOOKKEEPING: [&str; 17] = [
    "id",
    "index",
    "no",
    "number",
    "run",
    "experiment",
    "test",
    "query",
    "queryid",
    "round",
    "plate",
    "well",
    "date",
    "note",
    "notes",
    "comment",
    "comments",
];
/// Columns of names, with or without a number after the word.
const LISTS: [&str; 10] =
    ["item", "items", "reagent", "reagents", "compound", "compounds", "component", "pool", "mixture", "reaction"];
/// Between the names in one cell. Those that names hold least often come first.
const SEPARATORS: [&str; 7] = [";", "|", " + ", " & ", ", ", "+", ","];
/// Bounds the memory that a matrix of long names can ask for.
const MAX_NAME_BYTES: usize = 128 << 20;

#[derive(Clone, Debug, Default)]
pub struct Experiments {
    pub experiments: Vec<Experiment>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    pub sheet: Option<&'a str>,
    /// What stands between names in one cell.
    pub separator: Option<&'a str>,
}

pub fn read(bytes: &[u8], options: Options<'_>) -> Result<Experiments> {
    let sheets = table::read(bytes, is_header)?;
    let sheet = table::choose(&sheets, options.sheet, |sheet| sheet.rows.iter().any(is_header))?;
    let (header, answer) = header(sheet)?;
    let rows = sheet.filled_rows().filter(|row| row.line > header.line);
    let about_the_pool =
        |&(column, heading): &(usize, &str)| column != answer && table::rank(heading, &BOOKKEEPING).is_none();
    let columns: Vec<usize> = header.filled().filter(about_the_pool).map(|(column, _)| column).collect();

    let mut found = Experiments::default();
    let form = Form::of(header, rows.clone(), columns, options.separator, &mut found.notes)?;
    let (mut unanswered, mut bytes) = (0, 0);
    for row in rows {
        row.check_fits(header)?;
        let cell = row.cell(answer);
        if cell.is_empty() || cell.eq_ignore_ascii_case("failed") {
            unanswered += 1;
            continue;
        }
        let unreadable = || Error::at(row.line, format!("the answer {} is not yes, no, 1 or 0", quote(cell)));
        let yes = Value::of(cell).truth().ok_or_else(unreadable)?;
        let mut items = Vec::new();
        for name in form.names(header, row)? {
            bytes += name.len() + 2 * size_of::<String>();
            if bytes > MAX_NAME_BYTES {
                return Err(Error::over(MAX_NAME_BYTES, "bytes of pools"));
            }
            items.push(unguard(name).to_owned());
        }
        found.experiments.push(Experiment { items, answer: yes.into() });
    }
    if found.experiments.is_empty() {
        return Err(Error::at(header.line, "no row under this header has an answer"));
    }
    found.notes.extend((unanswered > 0).then(|| format!("rows left out for want of an answer: {unanswered}")));
    Ok(found)
}

fn is_header(row: &Row) -> bool {
    row.filled().count() > 1 && row.column(&ANSWER).is_some()
}

/// The header, and the column of answers.
fn header(sheet: &Sheet) -> Result<(&Row, usize)> {
    let found = sheet.rows.iter().filter(|row| is_header(row)).find_map(|row| Some((row, row.column(&ANSWER)?)));
    found.ok_or_else(|| Error::invalid("no row has the heading \"answer\" beside the columns of the items"))
}

enum Form<'a> {
    /// A column for each item.
    Matrix(Vec<usize>),
    /// Cells of names, split at the separator if there is one.
    Lists(Vec<usize>, Option<&'a str>),
}

impl<'a> Form<'a> {
    fn of<'r>(
        header: &Row,
        rows: impl Iterator<Item = &'r Row> + Clone,
        mut columns: Vec<usize>,
        separator: Option<&'a str>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        // For each column, how many more of its cells are marks than are not.
        let (mut lead, mut has_mark) = (vec![0_isize; header.width()], vec![false; header.width()]);
        for (column, cell) in rows.clone().flat_map(Row::filled).filter(|&(column, _)| column < header.width()) {
            let is_mark = mark(cell).is_some();
            lead[column] += if is_mark { 1 } else { -1 };
            has_mark[column] |= is_mark;
        }
        let of_names = |&column: &usize| lead[column] < 0;
        // "Item 1" heads a column of names, or the marks of an item that is called so.
        let is_list =
            |&column: &usize| LISTS.contains(&table::key(header.cell(column)).trim_end_matches(char::is_numeric));
        let lists: Vec<usize> = columns.iter().copied().filter(is_list).collect();
        let is_matrix =
            !lists.iter().any(of_names) && 2 * columns.iter().copied().filter(|c| of_names(c)).count() < columns.len();

        let kept = match (is_matrix, columns.first()) {
            (_, None) => return Err(Error::at(header.line, "no column says which items were tested")),
            // A first column may number the rows, and any may hold remarks. Elsewhere, what is no mark is a mistake.
            (true, Some(&first)) => {
                let is_of_item = |column: &usize| !of_names(column) || (*column != first && has_mark[*column]);
                columns.iter().copied().filter(is_of_item).collect()
            }
            (false, _) if lists.is_empty() => columns.clone(),
            (false, _) => lists,
        };
        columns.retain(|column| kept.binary_search(column).is_err());
        if !columns.is_empty() {
            let headings = super::text::list(columns.iter().map(|&column| quote(header.cell(column))));
            notes.push(format!("columns left out: {headings}"));
        }
        if is_matrix {
            return Ok(Self::Matrix(kept));
        }
        let occurs =
            |separator: &&str| kept.len() == 1 && rows.clone().any(|row| row.cell(kept[0]).contains(separator));
        let separator = separator.filter(|given| !given.is_empty()).or_else(|| SEPARATORS.into_iter().find(occurs));
        notes.extend(separator.map(|separator| format!("names were split at {}", quote(separator))));
        Ok(Self::Lists(kept, separator))
    }

    fn names<'r>(&'r self, header: &'r Row, row: &'r Row) -> Result<Box<dyn Iterator<Item = &'r str> + 'r>> {
        let (Self::Matrix(columns) | Self::Lists(columns, _)) = self;
        let cells = row.filled().filter(|(column, _)| columns.binary_search(column).is_ok());
        Ok(match *self {
            Self::Matrix(_) => {
                if let Some((column, cell)) = cells.clone().find(|(_, cell)| mark(cell).is_none()) {
                    let (cell, item) = (quote(cell), quote(header.cell(column)));
                    return Err(Error::at(row.line, format!("{cell} under {item} is not 1, 0 or empty")));
                }
                Box::new(cells.filter(|(_, cell)| mark(cell) == Some(true)).map(|(column, _)| header.cell(column)))
            }
            Self::Lists(_, None) => Box::new(cells.map(|(_, cell)| cell)),
            Self::Lists(_, Some(separator)) => {
                let names = cells.flat_map(move |(_, cell)| cell.split(separator));
                Box::new(names.map(str::trim).filter(|name| !name.is_empty()))
            }
        })
    }
}

/// Whether a cell of a matrix puts its item in the pool.
fn mark(cell: &str) -> Option<bool> {
    match cell {
        "1" | "x" | "X" => Some(true),
        "0" => Some(false),
        _ => Value::of(cell).truth(),
    }
}

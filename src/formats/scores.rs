//! Predictions: a table with a set and its score in each row, or a square matrix of pairs.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::table::{self, Row, Sheet};
use super::text::{left_out, list, quote, unguard};
use super::value::{DecimalMark, Numbers, Value, is_missing};
use super::{Error, Result};
use crate::session::{MAX_SCORES, Score};

const COMMENTS: [&str; 6] = ["note", "notes", "comment", "comments", "remark", "remarks"];

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    pub sheet: Option<&'a str>,
    /// A table's column of scores, by heading or number.
    pub column: Option<&'a str>,
    /// Its columns of names, separated by commas.
    pub names: Option<&'a str>,
    pub decimal: Option<DecimalMark>,
}

#[derive(Debug, Default)]
pub struct Scores {
    pub scores: Vec<Score>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
}

/// A set as the file gives it: its line, its names and the cell of its score.
type Entry<'a> = (usize, Vec<&'a str>, &'a str);

pub fn read(bytes: &[u8], options: Options<'_>) -> Result<Scores> {
    let sheets = table::read(bytes, |row| row.count() > 1 && row.filled().skip(1).any(|(_, cell)| is_number(cell)))?;
    let sheet = table::choose(&sheets, options.sheet, |_| false)?;
    let (remarks, rows): (Vec<&Row>, Vec<&Row>) = sheet.filled_rows().partition(|row| row.is_remark());
    let (titles, rows) = rows.split_at(count_titles(&rows));
    let (note, entries) = match rows.split_first() {
        None => return Err(Error::invalid("the file has no scores")),
        Some((top, below)) if options.column.is_none() && is_matrix(top, below) => matrix(top, below)?,
        _ => listing(rows, options)?,
    };
    let mut scores = collect(sheet, entries, note, options.decimal)?;
    for (why, rows) in [("as titles", titles), ("as remarks", &remarks[..])] {
        scores.notes.extend(left_out(why, rows.iter().map(|row| (row.line, row.first()))));
    }
    Ok(scores)
}

/// Titles are narrower than the table, and stand above its first score.
fn count_titles(rows: &[&Row]) -> usize {
    let has_score = |row: &&&Row| row.count() > 1 && row.filled().any(|(_, cell)| is_number(cell));
    let Some(last) = rows.iter().rfind(has_score) else { return 0 };
    let first = rows.iter().position(|row| has_score(&row)).unwrap_or(0);
    rows[..first].iter().take_while(|row| row.width() < last.width()).count()
}

fn is_number(cell: &str) -> bool {
    Value::of(cell).number().is_some()
}

/// Whether the headings are also the names of the rows, or the corner is empty above a block of numbers.
fn is_matrix(top: &Row, below: &[&Row]) -> bool {
    let names: FxHashSet<&str> = below.iter().map(|row| row.cell(0)).collect();
    let mut headings = top.filled().filter(|&(column, _)| column > 0);
    let mut cells = below.iter().flat_map(|row| row.filled()).filter(|&(column, _)| column > 0);
    top.width() > 2
        && names.len() == below.len()
        && (top.cell(0).is_empty() || headings.all(|(_, heading)| names.contains(heading)))
        && cells.all(|(_, cell)| is_number(cell) || is_missing(cell))
}

fn matrix<'a>(top: &'a Row, below: &[&'a Row]) -> Result<(String, Vec<Entry<'a>>)> {
    let mut entries = Vec::new();
    for row in below {
        row.check_fits(top)?;
        let cells = row.filled().filter(|&(column, _)| column > 0 && top.cell(column) != row.cell(0));
        entries
            .extend(cells.map(|(column, cell)| (row.line, vec![row.cell(0), top.cell(column)], cell)).take(MAX_SCORES));
        if entries.len() > MAX_SCORES {
            return Err(Error::over(MAX_SCORES, "scores"));
        }
    }
    Ok(("read as a matrix of pairs, without its diagonal".into(), entries))
}

fn listing<'a>(rows: &[&'a Row], options: Options<'_>) -> Result<(String, Vec<Entry<'a>>)> {
    let (top, width) = (rows[0], rows.iter().map(|row| row.width()).max().unwrap_or(0));
    let describe = |column: usize| format!("column {} {}", column + 1, quote(top.cell(column)));
    let given = |parameter: &str, name: &str| {
        let column = table::named_column(Some(top), name.trim()).filter(|&column| column < width);
        column.ok_or_else(|| {
            Error::ask(parameter, format!("{} is none of {}", quote(name), list((0..width).map(describe))))
        })
    };
    let body = if rows.len() > 1 { &rows[1..] } else { rows };
    let mut balance = vec![0isize; width];
    for (column, cell) in body.iter().flat_map(|row| row.filled()).filter(|(_, cell)| !is_missing(cell)) {
        balance[column] += if is_number(cell) { 1 } else { -1 };
    }
    let numeric: Vec<usize> = balance.iter().positions(|&balance| balance > 0).collect();
    let score = match (options.column, &numeric[..], top.column(&["score"])) {
        (Some(name), ..) => given("column", name)?,
        (None, _, Some(column)) | (None, &[column], _) => column,
        (None, [], _) => return Err(Error::invalid("no column holds numbers, so there are no scores")),
        _ => {
            return Err(Error::ask(
                "column",
                format!("which holds the scores? {}", list(numeric.into_iter().map(describe))),
            ));
        }
    };
    let is_comment = |column| table::rank(top.cell(column), &COMMENTS).is_some();
    let others = || (0..width).filter(|&column| column != score && !is_comment(column));
    let names: Vec<usize> = match options.names {
        Some(names) => names.split(',').map(|name| given("names", name)).try_collect()?,
        None if others().any(|column| balance[column] < 0) => others().filter(|&column| balance[column] < 0).collect(),
        None => others().collect(),
    };
    let has_header = !is_number(top.cell(score)) && !is_missing(top.cell(score));
    let entry = |row: &&'a Row| {
        let names = names.iter().map(|&column| row.cell(column)).filter(|name| !name.is_empty());
        (row.line, names.collect(), row.cell(score))
    };
    let note = format!(
        "scores were read from {}, and names from {}",
        describe(score),
        list(names.iter().copied().map(describe))
    );
    Ok((note, rows[usize::from(has_header)..].iter().map(entry).collect()))
}

fn collect(sheet: &Sheet, mut entries: Vec<Entry<'_>>, note: String, decimal: Option<DecimalMark>) -> Result<Scores> {
    entries.retain(|(.., cell)| !is_missing(cell));
    let repeats: Vec<_> = entries.extract_if(.., |(_, names, _)| !names.iter().all_unique()).collect();
    let repeats = left_out("since they name an item twice", repeats.iter().map(|(line, names, _)| (*line, names[0])));
    let numbers =
        Numbers::among(entries.iter().map(|&(.., cell)| cell), sheet.separator, sheet.has_typed_numbers, decimal);
    let score = |(line, names, cell): Entry<'_>| {
        let score = numbers.read(line, cell)?.number().filter(|score| score.is_finite());
        let score = score.ok_or_else(|| Error::at(line, format!("the score {} is no finite number", quote(cell))))?;
        if names.is_empty() {
            return Err(Error::at(line, "the names are missing"));
        }
        Ok(Score { items: names.into_iter().map(|name| unguard(name).to_owned()).collect(), score })
    };
    let scores: Vec<Score> = entries.into_iter().map(score).try_collect()?;
    if scores.is_empty() {
        return Err(Error::invalid("the file has no scores"));
    }
    Ok(Scores { scores, notes: std::iter::once(note).chain(repeats).collect() })
}

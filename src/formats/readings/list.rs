//! A row for each well or query, and a column for each kind of value.

use rustc_hash::FxHashMap;

use super::{Found, MAX_GRIDS, Reading, Value, label, unclear_case};
use crate::evidence::QueryId;
use crate::formats::observations::ANSWER;
use crate::formats::table::{self, Row};
use crate::formats::text::quote;
use crate::formats::{self, Error, Result};
use crate::session::{PlateSize, Well};

const WELL: [&str; 9] =
    ["destinationwell", "destwell", "well", "wells", "wellid", "wellposition", "wellname", "position", "pos"];
const ROW: [&str; 2] = ["wellrow", "row"];
const COLUMN: [&str; 4] = ["wellcol", "wellcolumn", "column", "col"];
const QUERY: [&str; 2] = ["queryid", "query"];
const PLATE: [&str; 6] = ["destinationplatename", "destinationplate", "plate", "platename", "plateid", "barcode"];
/// Columns that may hold numbers, but no results. A number may follow the word.
const BOOKKEEPING: [&str; 14] = [
    "item",
    "items",
    "id",
    "index",
    "sample",
    "sampleid",
    "content",
    "round",
    "replicate",
    "time",
    "temperature",
    "row",
    "column",
    "col",
];

/// The columns that say where a row belongs.
#[derive(Default)]
struct Keys {
    well: Option<usize>,
    row_and_column: Option<(usize, usize)>,
    query: Option<usize>,
    plate: Option<usize>,
}

type Place = (Option<Well>, Option<QueryId>);

impl Keys {
    fn of(header: &Row) -> Option<Self> {
        let row_and_column = header.column(&ROW).and_then(|row| Some((row, header.column(&COLUMN)?)));
        // Gen5 has "Well ID" for the sample beside "Well", and BMG "Well Row" and "Well Col" with no "Well".
        let keys = Self { well: header.column(&WELL), row_and_column, query: header.column(&QUERY), plate: None };
        let has_key = keys.well.is_some() || keys.row_and_column.is_some() || keys.query.is_some();
        (has_key && header.filled().count() > 1).then(|| Self { plate: header.column(&PLATE), ..keys })
    }

    fn holds(&self, column: usize) -> bool {
        let (row, number) = self.row_and_column.unzip();
        [self.well, row, number, self.query, self.plate].contains(&Some(column))
    }

    fn well_text(&self, row: &Row) -> String {
        match (self.well, self.row_and_column) {
            (Some(well), _) => row.cell(well).to_owned(),
            (None, Some((letter, number))) => match row.cell(letter).parse::<u8>() {
                Ok(index @ 1..=32) => Well { row: index - 1, column: 0 }.to_string().replace('1', row.cell(number)),
                _ => format!("{}{}", row.cell(letter), row.cell(number)),
            },
            (None, None) => String::new(),
        }
    }

    fn place(&self, row: &Row) -> Result<Place> {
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
}

pub fn recognises(row: &Row) -> bool {
    Keys::of(row).is_some() || is_bare_entry(row)
}

/// A well and its value, in a list without a header.
fn is_bare_entry(row: &Row) -> bool {
    row.width() == 2
        && row.cell(0).parse::<Well>().is_ok()
        && Value::of(row.cell(1)) != Value::Blank
        && row.cell(1).parse::<Well>().is_err()
}

/// Reads the list that starts at the first of `rows`. Returns the number of rows that it takes.
pub fn read(rows: &[Row], found: &mut Found) -> Result<usize> {
    let (header, keys) = match Keys::of(&rows[0]) {
        Some(keys) => (Some(&rows[0]), keys),
        None if is_bare_entry(&rows[0]) => (None, Keys { well: Some(0), ..Keys::default() }),
        None => return Ok(0),
    };
    let filled = rows.iter().enumerate().skip(usize::from(header.is_some())).filter(|(_, row)| !row.is_blank());
    let starts_with_entry = |mut rows: std::iter::Take<_>| rows.any(|(_, row): (_, &Row)| keys.place(row).is_ok());
    // A line among an instrument's settings may read "Position" too.
    if !starts_with_entry(filled.clone().take(2))
        || filled.clone().next().is_some_and(|(_, row)| Keys::of(row).is_some())
    {
        return Ok(0);
    }

    let (mut entries, mut used): (Vec<(&Row, Place)>, usize) = (Vec::new(), 1);
    let mut rest = filled;
    while let Some((at, row)) = rest.next() {
        match keys.place(row) {
            Ok(place) => entries.push((row, place)),
            // Units under the headings.
            Err(_) if entries.is_empty() && !row.filled().any(|(_, cell)| Value::of(cell).is_result()) => continue,
            Err(error) => {
                let stands_apart = row.line > rows[used - 1].line + 1 || row.filled().count() == 1;
                if Keys::of(row).is_some() || (stands_apart && !starts_with_entry(rest.take(1)) && !has_value(row)) {
                    break;
                }
                return Err(error);
            }
        }
        match header {
            Some(header) => row.check_fits(header)?,
            None if row.width() > 2 => return Err(Error::at(row.line, "a list of several columns needs a header")),
            None => {}
        }
        used = at + 1;
    }
    check_case(&keys, &entries)?;

    let columns = header.map_or(Ok(vec![1]), |header| value_columns(header, &keys, &entries))?;
    let plate = |row: &'_ Row| keys.plate.map_or("", |plate| row.cell(plate)).to_lowercase();
    entries.sort_by_cached_key(|(row, _)| plate(row));
    let plates: Vec<_> = entries.chunk_by(|(one, _), (other, _)| plate(one) == plate(other)).collect();
    for entries in &plates {
        for &column in &columns {
            let readings: Vec<_> =
                entries.iter().map(|&(row, (well, query))| Reading::new(well, query, row, column)).collect();
            check_distinct(&readings)?;
            let plate = keys.plate.filter(|_| plates.len() > 1).map_or("", |plate| entries[0].0.cell(plate));
            found.add(label([plate, header.map_or("", |header| header.cell(column))]), readings)?;
        }
    }
    Ok(used)
}

/// Tells a mistyped entry from a closing line such as "End time".
fn has_value(row: &Row) -> bool {
    row.cell(0).len() <= 4 && row.cell(0).contains(char::is_numeric) && row.width() > 1
}

/// A worklist's answers; in any other list, each column that holds a result.
fn value_columns(header: &Row, keys: &Keys, entries: &[(&Row, Place)]) -> Result<Vec<usize>> {
    let mut has_results = vec![false; header.width()];
    for (column, cell) in entries.iter().flat_map(|(row, _)| row.filled()) {
        has_results[column] = has_results[column] || Value::of(cell).is_result();
    }
    let answer = header.column(&ANSWER);
    if let Some(answer) = answer.filter(|&answer| has_results[answer]) {
        return Ok(vec![answer]);
    }
    let is_bookkeeping = |heading| BOOKKEEPING.contains(&table::key(heading).trim_end_matches(char::is_numeric));
    let candidates = header.filled().filter(|&(column, heading)| !keys.holds(column) && !is_bookkeeping(heading));
    let candidates: Vec<usize> = candidates.map(|(column, _)| column).collect();
    let columns: Vec<usize> = candidates.iter().copied().filter(|&column| has_results[column]).collect();
    match columns.len() {
        0 => Ok(answer.or(candidates.last().copied()).into_iter().collect()),
        1..=MAX_GRIDS => Ok(columns),
        _ => Err(Error::over(MAX_GRIDS, "grids")),
    }
}

fn check_case(keys: &Keys, entries: &[(&Row, Place)]) -> Result<()> {
    let wells = entries.iter().filter_map(|&(row, (well, _))| Some((row, well?)));
    let is_1536 = wells.clone().any(|(_, well)| !PlateSize::Wells384.contains(well));
    let mut small = wells.filter(|(row, _)| is_1536 && keys.well_text(row).starts_with(char::is_lowercase));
    match small.clone().next() {
        Some((row, _)) if small.all(|(_, well)| well.row < 6) => Err(unclear_case(row.line, &keys.well_text(row))),
        _ => Ok(()),
    }
}

pub fn check_distinct(readings: &[Reading]) -> Result<()> {
    let mut lines = FxHashMap::default();
    for reading in readings {
        let well = reading.well.map(|well| format!("well {well}"));
        for place in well.into_iter().chain(reading.query.map(|query| format!("query {query}"))) {
            if let Some(first) = lines.insert(place.clone(), reading.line) {
                return Err(Error::at(reading.line, format!("{place} is on line {first} too")));
            }
        }
    }
    Ok(())
}

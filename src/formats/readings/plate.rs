//! Values in the shape of a plate.

use itertools::Itertools;

use super::scan::{Found, Kind, label};
use super::{Reading, Value, unclear_case};
use crate::formats::table::Row;
use crate::formats::text::quote;
use crate::formats::{Error, Result};
use crate::session::{PlateSize, Well};

const LETTERS: u8 = 26;
/// The most reads of a plate whose rows are interleaved.
const MAX_LAYERS: usize = 64;
/// The most plates side by side.
const MAX_ABREAST: usize = 64;

/// Rising column numbers in adjacent cells.
struct Heading {
    start: usize,
    /// From 0.
    columns: Vec<u8>,
}

impl Heading {
    fn all(row: &Row) -> Vec<Self> {
        let mut runs: Vec<Self> = Vec::new();
        for (at, cell) in row.filled() {
            let Some(column) = column_of(cell) else { continue };
            match runs.last_mut() {
                Some(run) if run.end() == at && run.columns.last() < Some(&column) => run.columns.push(column),
                _ => {
                    runs.pop_if(|run| run.columns.len() < 2);
                    runs.push(Self { start: at, columns: vec![column] });
                }
            }
        }
        runs.retain(|run| run.columns.len() > 1 && run.letter(row).is_none());
        runs.truncate(MAX_ABREAST);
        runs
    }

    fn end(&self) -> usize {
        self.start + self.columns.len()
    }

    /// The plate's number of rows, if all its columns are here.
    fn height(&self) -> Option<usize> {
        let is_whole = |size: &PlateSize| self.columns.iter().copied().eq(0..size.columns());
        PlateSize::ALL.into_iter().find(is_whole).map(|size| size.rows().into())
    }

    /// The row letter next to the values or at the start of the line, with the row that it names.
    fn letter<'a>(&self, row: &'a Row) -> Option<(&'a str, u8)> {
        let beside = row.cell(self.start.checked_sub(1)?);
        [beside, row.cell(0)].into_iter().find_map(|cell| {
            let is_letters = (1..=2).contains(&cell.len()) && cell.bytes().all(|byte| byte.is_ascii_alphabetic());
            Some((cell, is_letters.then(|| format!("{cell}1"))?.parse::<Well>().ok()?.row))
        })
    }

    fn has_results(&self, row: &Row) -> bool {
        (self.start..self.end()).any(|column| Value::of(row.cell(column)).is_result())
    }

    fn has_text_before(&self, row: &Row) -> bool {
        self.start > 0 && !(row.cell(0).is_empty() && row.cell(self.start - 1).is_empty())
    }

    /// The name of a read: between the row letter and the values, as in CFX's plate view, or else after them.
    fn tag<'a>(&self, first: &Row, row: &'a Row) -> &'a str {
        row.cell(if self.has_tag_before(first) { self.start - 1 } else { self.end() })
    }

    fn has_tag_before(&self, first: &Row) -> bool {
        let beside = first.cell(self.start.saturating_sub(1));
        self.start > 1
            && beside.contains(char::is_alphabetic)
            && self.letter(first).is_some_and(|(cell, _)| cell != beside)
    }

    fn repeats_in(&self, row: &Row) -> bool {
        let is_number = |(at, &column): (usize, &u8)| column_of(row.cell(at)) == Some(column);
        self.letter(row).is_none() && (self.start..).zip(&self.columns).all(is_number)
    }

    fn readings<'a>(&'a self, row: &'a Row, plate_row: u8) -> impl Iterator<Item = Reading> + 'a {
        let reading = move |(at, &column)| Reading::new(Some(Well { row: plate_row, column }), None, row, at);
        (self.start..).zip(&self.columns).map(reading)
    }
}

/// The column that a number names, from 0.
fn column_of(cell: &str) -> Option<u8> {
    let is_column =
        |number: &f64| number.fract() == 0.0 && (1.0..=PlateSize::Wells1536.columns().into()).contains(number);
    cell.parse().ok().filter(is_column).map(|number| number as u8 - 1)
}

pub fn recognises(row: &Row) -> bool {
    !Heading::all(row).is_empty() || is_long(row)
}

/// Whether the row could be a whole row of a plate.
pub fn is_long(row: &Row) -> bool {
    let mut results = row.filled().filter(|(_, cell)| Value::of(cell).is_result());
    row.width() >= PlateSize::Wells96.columns().into() && results.nth(PlateSize::Wells96.rows().into()).is_some()
}

/// Reads the plates whose header is the first of `rows`. Returns the number of rows that they take.
pub fn read(rows: &[Row], title: &str, found: &mut Found) -> Result<usize> {
    let mut used = 0;
    for heading in Heading::all(&rows[0]) {
        let first = rows[1..].iter().find(|row| !row.is_blank());
        used = used.max(match (first.and_then(|row| heading.letter(row)), heading.height()) {
            (Some(_), _) => lettered(&heading, rows, title, found)?,
            (None, Some(height)) => match kinetic(&heading, height, rows, title, found)? {
                0 => unlettered(&heading, height, rows, title, found)?,
                used => used,
            },
            (None, None) => 0,
        });
    }
    Ok(used)
}

/// Rows may be missing. A row may have further reads under it, without a letter and with their names after them.
fn lettered(heading: &Heading, rows: &[Row], title: &str, found: &mut Found) -> Result<usize> {
    let mut groups: Vec<((&str, u8), Vec<&Row>)> = Vec::new();
    let mut used = 1;
    let mut filled = rows.iter().enumerate().skip(1).filter(|(_, row)| !row.is_blank());
    while let Some((at, row)) = filled.next() {
        let goes_on = |(_, next): (usize, &Row)| heading.letter(next).is_some() && heading.has_results(next);
        let has_room = groups.len() <= usize::from(PlateSize::Wells1536.rows());
        match (heading.letter(row), groups.last_mut()) {
            (Some(letter), _) if has_room => groups.push((letter, vec![row])),
            _ if heading.repeats_in(row) || !Heading::all(row).is_empty() && row.line > rows[used - 1].line + 1 => {
                break;
            }
            (None, Some((_, layers))) if is_layer(heading, layers[0], row) && layers.len() < MAX_LAYERS => {
                if !heading.has_results(row) && heading.tag(layers[0], row).is_empty() {
                    break;
                }
                layers.push(row);
            }
            _ if heading.has_results(row) && filled.next().is_some_and(goes_on) => {
                let cell = quote(row.cell(heading.start - 1));
                return Err(Error::at(row.line, format!("{cell} is not a row letter")));
            }
            _ => break,
        }
        used = at + 1;
    }

    let is_cut_off =
        |(_, layers): &(_, Vec<&Row>)| matches!(Value::of(layers[0].cell(heading.start - 1)), Value::Number(_));
    if heading.columns[0] > 0 && groups.iter().any(is_cut_off) {
        return Err(Error::at(
            rows[0].line,
            format!("{} is not a column number", quote(rows[0].cell(heading.start - 1))),
        ));
    }

    // What stands under the last row alone is a sum or a mean.
    let depth = groups[0].1.len();
    if let Some((_, odd)) = groups[..groups.len() - 1].iter().find(|(_, layers)| layers.len() != depth) {
        let unlettered = odd.last().filter(|_| odd.len() > depth).unwrap_or(&groups[0].1[depth - 1]);
        return Err(Error::at(unlettered.line, "the row letter is missing"));
    }
    let plate_rows = plate_rows(heading, groups.iter().map(|&((cell, row), ref layers)| (layers[0].line, cell, row)))?;
    let tag = |layer: usize| heading.tag(groups[0].1[0], groups[0].1[layer]);
    let is_tagged =
        tag(0).contains(|c: char| c != ' ') && heading.letter(groups[0].1[0]).is_some_and(|l| l.0 != tag(0));
    let mut rows_of_plate = groups.iter().map(|(_, layers)| layers[0]);
    if let Some(long) = rows_of_plate.find(|row| is_shifted(heading, &rows[0], row, tag(0), groups.len())) {
        let remedy = "put quotes around decimal commas";
        return Err(Error::at(long.line, format!("the row has more values than there are columns; {remedy}")));
    }
    for layer in 0..depth {
        let lines = groups.iter().zip(&plate_rows).filter_map(|((_, layers), &row)| Some((*layers.get(layer)?, row)));
        let readings = lines.flat_map(|(line, row)| heading.readings(line, row)).collect();
        let (tag, corner) = (if is_tagged { tag(layer) } else { "" }, rows[0].cell(heading.start - 1));
        found.add(label([title, tag]), Kind::of_plate(title, [corner, tag]), readings)?;
    }
    Ok(used)
}

/// Whether `row` is a further read of the plate's row that `first` begins.
fn is_layer(heading: &Heading, first: &Row, row: &Row) -> bool {
    if heading.has_tag_before(first) { row.cell(0).is_empty() } else { !heading.has_text_before(row) }
}

/// Whether a number follows the last column where the header has nothing, as when decimal commas split the values.
fn is_shifted(heading: &Heading, header: &Row, row: &Row, tag: &str, rows: usize) -> bool {
    let is_number = |column| header.cell(column).is_empty() && matches!(Value::of(row.cell(column)), Value::Number(_));
    // The name of a read may be a number, its wavelength, but it is the same in every row.
    is_number(heading.end()) && (row.cell(heading.end()) != tag || rows == 1 || is_number(heading.end() + 1))
}

/// The row that each letter names, given its line and its plain reading.
fn plate_rows<'a>(heading: &Heading, letters: impl Iterator<Item = (usize, &'a str, u8)> + Clone) -> Result<Vec<u8>> {
    let is_1536 = heading.columns.iter().any(|&column| column >= PlateSize::Wells384.columns());
    let has_capitals = letters.clone().any(|(_, cell, _)| cell.contains(char::is_uppercase));
    let only_first_six = letters.clone().all(|(.., row)| row < 6);
    let mut plate_rows: Vec<u8> = Vec::new();
    for (line, cell, mut row) in letters {
        if is_1536 && row < 6 {
            let is_small = cell.contains(char::is_lowercase);
            if is_small && has_capitals {
                row += LETTERS;
            } else if (is_small && only_first_six) || plate_rows.last().is_some_and(|&last| last > row) {
                return Err(unclear_case(line, cell));
            }
        }
        if plate_rows.contains(&row) {
            return Err(Error::at(line, format!("row {cell} stands twice in one grid")));
        }
        plate_rows.push(row);
    }
    Ok(plate_rows)
}

/// Only its place says which row a line is, so every row must be accounted for.
fn unlettered(heading: &Heading, height: usize, rows: &[Row], title: &str, found: &mut Found) -> Result<usize> {
    let header = &rows[0];
    let ends = |row: &Row| match heading.has_results(row) {
        true => row.line > header.line + height && heading.repeats_in(row),
        false => heading.has_text_before(row) && !Value::of(row.cell(heading.start - 1)).is_result(),
    };
    let nearby = &rows[1..rows.len().min(3 * height)];
    let body = &nearby[..nearby.iter().position(ends).unwrap_or(nearby.len())];
    let Some(last) = body.iter().rfind(|row| heading.has_results(row)) else { return Ok(0) };
    let room = rows.get(body.len() + 1).map_or(body[body.len() - 1].line, |next| next.line - 1) - header.line;

    let with_results = body.iter().filter(|row| heading.has_results(row));
    let lines: Vec<(&Row, u8)> = if body.len() == height {
        body.iter().zip(0..).collect()
    } else if with_results.clone().count() == height {
        with_results.zip(0..).collect()
    } else if last.line <= header.line + height && room >= height {
        let within = body.iter().take_while(|row| row.line <= header.line + height);
        within.map(|row| (row, (row.line - header.line - 1) as u8)).collect()
    } else {
        let problem = format!("the grid has no row letters, and not exactly {height} rows; put a letter before each");
        return Err(Error::at(header.line, problem));
    };
    let readings = lines.iter().flat_map(|&(line, row)| heading.readings(line, row)).collect();
    found.add(label([title]), Kind::of_plate(title, []), readings)?;
    Ok(rows.partition_point(|row| row.line <= last.line))
}

/// SoftMax puts every read of a run under one header, with its time or wavelength at the start of one of its rows.
fn kinetic(heading: &Heading, height: usize, rows: &[Row], title: &str, found: &mut Found) -> Result<usize> {
    let is_stamp = |row: &Row| heading.start > 1 && row.cell(0).starts_with(|c: char| c.is_ascii_digit());
    let next = |&at: &usize| {
        let mut within = (at + 1..rows.len()).take(height + 1);
        within
            .find(|&at| !rows[at].cell(0).is_empty() || heading.repeats_in(&rows[at]))
            .filter(|&at| is_stamp(&rows[at]) && !heading.repeats_in(&rows[at]))
    };
    let stamps: Vec<usize> = std::iter::successors(next(&0), next).collect();
    // Rows are counted by their lines, unless an empty line follows each.
    let places: [&dyn Fn(usize) -> usize; 2] = [&|at| rows[at].line - rows[0].line, &|at| at];
    let period = |place: &dyn Fn(usize) -> usize| {
        let mut steps = stamps.iter().tuple_windows().map(|(&one, &next)| place(next) - place(one));
        steps.all_equal_value().ok().filter(|step| (height..=height + 1).contains(step))
    };
    let Some((place, period)) = places.into_iter().find_map(|place| Some((place, period(place)?))) else {
        return Ok(0);
    };
    let mut used = 1;
    for (read, &stamp) in stamps.iter().enumerate() {
        let (first, mut readings) = (1 + read * period, Vec::new());
        while used < rows.len() && place(used) < first + height {
            if let Some(row) = place(used).checked_sub(first).filter(|_| heading.has_results(&rows[used])) {
                readings.extend(heading.readings(&rows[used], row as u8));
            }
            used += 1;
        }
        found.add(label([title, rows[stamp].cell(0)]), Kind::of_plate(title, []), readings)?;
    }
    Ok(used)
}

/// Reads plates without column numbers, which is safe only when they are whole. Returns the rows that they take.
pub fn read_bare(rows: &[Row], title: &str, found: &mut Found) -> Result<usize> {
    let run = rows.iter().take_while(|row| row.is_blank() || is_long(row));
    let lines: Vec<&Row> = run.clone().filter(|row| !row.is_blank()).collect();
    let blocks = match bare(&lines) {
        Some(readings) => Some(vec![readings]),
        None => lines.chunk_by(|one, next| next.line == one.line + 1).map(bare).collect(),
    };
    let Some(blocks) = blocks else { return Ok(0) };
    blocks.into_iter().try_for_each(|readings| found.add(label([title]), Kind::of_plate(title, []), readings))?;
    Ok(run.count())
}

fn bare(rows: &[&Row]) -> Option<Vec<Reading>> {
    let size = PlateSize::ALL.into_iter().find(|size| rows.len() == usize::from(size.rows()))?;
    let heading =
        Heading { start: rows[0].width().checked_sub(size.columns().into())?, columns: (0..size.columns()).collect() };
    let is_in_place = |(&row, place): (&&Row, u8)| {
        let is_labelled = heading.letter(row).map_or(!heading.has_text_before(row), |(_, named)| named == place);
        row.width() == heading.end() && is_labelled && heading.has_results(row) && !heading.repeats_in(row)
    };
    let readings = rows.iter().zip(0..).flat_map(|(line, row)| heading.readings(line, row));
    rows.iter().zip(0..).all(is_in_place).then(|| readings.collect())
}

//! Results in a file: a reader's export, a list of wells or a filled-in worklist.
//!
//! There is no parser for any maker. One scan finds whatever has the shape of a plate or of a list of wells.

mod across;
mod blocks;
mod list;
mod plate;
mod scan;

use std::borrow::Cow;

use itertools::Itertools;

use super::table::{self, Row, Sheet};
use super::text::{self, quote, shorten};
use super::value::Numbers;
pub use super::value::{DecimalMark, Value};
use super::worklist::PlateName;
use super::{Error, Result};
use crate::evidence::QueryId;
use crate::session::Well;
use scan::{Candidate, Found, Kind, MAX_TEXT, label};

const MAX_NOTES: usize = 20;
/// No qPCR runs longer, so larger values are something else.
const MAX_CYCLES: f64 = 100.0;
/// Words in the title of a grid that may be a recipe.
const INPUTS: [&str; 4] = ["conc", "concentration", "dilution", "volume"];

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

/// One kind of value. Several readings of a well or query are replicates.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// Unique in its file.
    pub label: String,
    /// Whether the values are the cycles of a qPCR, where less is more.
    pub cycles: bool,
    pub readings: Vec<Reading>,
}

#[derive(Clone, Debug)]
pub struct Export {
    pub grids: Vec<Grid>,
    /// What was left out.
    pub notes: Vec<String>,
    /// The destination plates of our worklists that the file mentions.
    pub plates: Vec<PlateName>,
}

impl Export {
    /// `wanted` is a label or a number from 1, or the numbers of replicates between commas.
    pub fn grid(&self, wanted: Option<&str>) -> Result<Cow<'_, Grid>> {
        let numbered = |number: &str| self.grids.get(number.trim().parse::<usize>().ok()?.checked_sub(1)?);
        let chosen: Option<Vec<&Grid>> = match wanted.map(|wanted| wanted.trim().to_lowercase()) {
            None => match self.grids.iter().exactly_one() {
                Ok(only) if table::words(&only.label).any(|word| INPUTS.contains(&word.trim_end_matches('s'))) => {
                    let doubt =
                        format!("{} may be what went into the wells; if it is the result, give 1", quote(&only.label));
                    return Err(Error::ask("grid", doubt));
                }
                only => only.ok().map(|only| vec![only]),
            },
            Some(wanted) => match self.grids.iter().find(|grid| grid.label.to_lowercase() == wanted) {
                Some(grid) => Some(vec![grid]),
                None => wanted.split(',').map(numbered).collect(),
            },
        };
        match chosen.as_deref() {
            Some(&[grid]) => Ok(Cow::Borrowed(grid)),
            Some(grids) if grids.iter().map(|grid| &grid.label).all_unique() => Ok(Cow::Owned(Grid {
                label: text::list(grids.iter().map(|grid| grid.label.clone())),
                cycles: grids.iter().all(|grid| grid.cycles),
                readings: grids.iter().flat_map(|grid| grid.readings.iter().cloned()).collect(),
            })),
            _ => {
                let labels = (1..).zip(&self.grids).map(|(number, grid)| format!("{number} {:?}", grid.label));
                let question = "choose one of the file's grids by number or label, or replicates as 1,2";
                Err(Error::ask("grid", format!("{question}: {}", text::list(labels))))
            }
        }
    }
}

pub fn read(bytes: &[u8], decimal: Option<DecimalMark>) -> Result<Export> {
    let sheets = table::read(bytes, |row| plate::recognises(row) || across::recognises(row) || list::recognises(row))?;
    let (mut candidates, mut notes) = search(&sheets, scan::cycles)?;
    if candidates.is_empty() {
        (candidates, notes) = search(&sheets, scan::everything)?;
    }
    let layouts = candidates.extract_if(.., |(_, candidate)| candidate.kind == Kind::Layout);
    let layouts = text::list(layouts.map(|(_, layout)| quote(&layout.label)).unique());
    // A map of sample names has the shape of a plate too. Alone in its file, it may be a plate that failed.
    if candidates.len() > 1 || !layouts.is_empty() {
        candidates.retain(|(_, candidate)| candidate.has_results());
    }
    if candidates.is_empty() {
        return Err(Error::invalid(match layouts.as_str() {
            "" => "no results were found: neither a plate under the column numbers 1, 2, 3…, nor a column of wells \
                   such as A1, or of query ids, with values beside it"
                .to_owned(),
            _ => format!(
                "the file has a layout but no results; if these are results, give them another title: {layouts}"
            ),
        }));
    }
    notes.truncate(MAX_NOTES);
    notes.extend((!layouts.is_empty()).then(|| format!("left out as layouts: {layouts}")));

    let grids = candidates.into_iter().map(|(sheet, candidate)| settle(candidate, sheet, decimal));
    let mut grids: Vec<Grid> = grids.collect::<Result<_>>()?;
    number_namesakes(&mut grids);
    let cells = sheets.iter().flat_map(|sheet| &sheet.rows).flat_map(Row::filled).map(|(_, cell)| cell);
    let plates = cells.chain(sheets.iter().map(|sheet| sheet.name.as_str())).flat_map(PlateName::all_in).unique();
    Ok(Export { grids, notes, plates: plates.collect() })
}

type Candidates<'a> = Vec<(&'a Sheet, Candidate)>;

/// What `scan` finds, and notes on what it left out. A sheet that cannot be read counts only if no other has results.
fn search(sheets: &[Sheet], scan: fn(&Sheet, &mut Found) -> Result<()>) -> Result<(Candidates<'_>, Vec<String>)> {
    let (mut found, mut candidates, mut refusal) = (Found::default(), Vec::new(), None);
    for sheet in sheets {
        match scan(sheet, &mut found) {
            Ok(()) => {}
            Err(Error::Invalid(cause)) if sheets.len() > 1 => {
                found.grids.clear();
                found.notes.push(format!("sheet {} was left out: {cause}", quote(&sheet.name)));
                refusal.get_or_insert(Error::invalid(format!("sheet {}, {cause}", quote(&sheet.name))));
            }
            Err(error) => return Err(error),
        }
        for mut candidate in found.grids.drain(..) {
            if sheets.len() > 1 {
                candidate.label = label([sheet.name.as_str(), &candidate.label]);
                candidate.kind = if scan::is_layout(&sheet.name) { Kind::Layout } else { candidate.kind };
            }
            candidates.push((sheet, candidate));
        }
    }
    match refusal {
        Some(error) if !candidates.iter().any(|(_, candidate)| candidate.has_results()) => Err(error),
        _ => Ok((candidates, found.notes)),
    }
}

/// Reads each value, with the whole grid in view.
fn settle(
    Candidate { label, kind, mut readings }: Candidate,
    sheet: &Sheet,
    decimal: Option<DecimalMark>,
) -> Result<Grid> {
    let counts = || readings.iter().filter_map(|reading| Numbers::cycles(&reading.raw).number());
    let is_qpcr = kind == Kind::Cycles || readings.iter().any(|reading| Value::of(&reading.raw) == Value::Silent);
    let cycles = is_qpcr && 2 * counts().filter(|&count| count > MAX_CYCLES).count() <= counts().count();
    let numbers = Numbers::among(
        readings.iter().map(|reading| reading.raw.as_str()),
        sheet.separator,
        sheet.has_typed_numbers,
        decimal,
    );
    for reading in readings.iter_mut().filter(|reading| reading.value == Value::Blank) {
        reading.value =
            if cycles { Numbers::cycles(&reading.raw) } else { numbers.read(reading.line, &reading.raw)? };
    }
    Ok(Grid { label, cycles, readings })
}

fn number_namesakes(grids: &mut [Grid]) {
    let counts = grids.iter().map(|grid| grid.label.to_lowercase()).counts();
    for (number, grid) in (1..).zip(grids) {
        if grid.label.is_empty() {
            grid.label = format!("grid {number}");
        } else if counts[&grid.label.to_lowercase()] > 1 {
            grid.label += &format!(" #{number}");
        }
    }
}

/// BMG calls the last six rows of 1,536 wells a to f. Where that cannot be told from A to F, nothing is guessed.
fn unclear_case(line: usize, cell: &str) -> Error {
    let remedy = "write the rows as A to Z, then AA to AF";
    Error::at(line, format!("{} may be in the first six rows of 1,536 wells or in the last six; {remedy}", quote(cell)))
}

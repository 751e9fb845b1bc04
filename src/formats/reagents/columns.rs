//! Which columns of a list hold the names, the source wells and the source plates.

use itertools::Itertools;

use super::header::{Heading, WELL};
use super::{Options, is_none};
use crate::formats::table::{self, Row};
use crate::formats::text::{list, quote, unguard};
use crate::formats::{self, Error, Result};
use crate::session::{Reagent, Well};

const PLATE: [&str; 7] = ["sourceplatename", "sourceplate", "platename", "plate", "plateid", "platebarcode", "rack"];
const SPREADSHEET_ERRORS: [&str; 5] = ["#NAME?", "#N/A", "#REF!", "#VALUE!", "#DIV/0!"];

pub struct Columns {
    name: usize,
    well: Option<usize>,
    plate: Option<usize>,
    pub side: Option<usize>,
    pub traits: Vec<usize>,
}

/// What a column holds, counted over the rows.
#[derive(Clone, Copy, Default)]
struct Tally {
    filled: usize,
    wells: usize,
    numbers: usize,
}

struct Table<'a> {
    header: Option<&'a Row>,
    rows: &'a [&'a Row],
    tallies: Vec<Tally>,
}

impl Columns {
    /// There is at least one row.
    pub fn choose(header: Option<&Row>, rows: &[&Row], options: Options<'_>, notes: &mut Vec<String>) -> Result<Self> {
        let table = Table::new(header, rows);
        let given = options.column.map(|name| table.given("column", name)).transpose()?;
        let well = match options.wells {
            Some(name) if !is_none(options.wells) => Some(table.given("wells", name)?),
            _ => table.wells(given),
        };
        let plate = header.and_then(|header| header.column(&PLATE)).filter(|&plate| Some(plate) != given);
        let side = options.side.map(|name| table.given("side", name)).transpose()?;
        let name = given.map_or_else(|| table.names(&[well, plate, side]), Ok)?;
        let well = well.filter(|_| !is_none(options.wells));
        if well == Some(name) {
            return Err(Error::ask("wells", "one column cannot hold both the names and their wells"));
        }
        let plate = well.and(plate);

        if header.is_some() || table.used().nth(1).is_some() {
            notes.push(format!("names were read from {}", table.describe(name)));
        }
        notes.extend(well.map(|well| format!("source wells were read from {}", table.describe(well))));
        notes.extend(side.map(|side| format!("sides were read from {}", table.describe(side))));
        let others = table.used().filter(|&column| ![Some(name), well, plate, side].contains(&Some(column)));
        let (traits, others): (Vec<usize>, _) = others.partition(|_| options.traits);
        let others = list(others.into_iter().map(|column| table.describe(column)));
        notes.extend((!others.is_empty()).then(|| format!("left out: {others}")));
        Ok(Self { name, well, plate, side, traits })
    }

    pub fn read(&self, row: &Row) -> Result<Reagent> {
        let name = unguard(row.cell(self.name));
        if name.is_empty() {
            return Err(Error::at(row.line, "the name is missing"));
        }
        if name.contains(char::is_control) {
            return Err(Error::at(row.line, format!("{} holds a line break, or lacks a closing quote", quote(name))));
        }
        if SPREADSHEET_ERRORS.contains(&name) {
            return Err(Error::at(row.line, format!("{name} is a spreadsheet's error; format the cell as text")));
        }
        let filled = |column: Option<usize>| column.map(|column| row.cell(column)).filter(|cell| !cell.is_empty());
        let well = filled(self.well).map(|cell| formats::well(row.line, cell)).transpose();
        let well = well.map_err(|error| Error::ask("wells", format!("{error}; mend it, or give `none`")))?;
        let plate = well.and(filled(self.plate)).map(|plate| unguard(plate).to_owned());
        Ok(Reagent { name: name.to_owned(), well, plate })
    }
}

impl<'a> Table<'a> {
    fn new(header: Option<&'a Row>, rows: &'a [&'a Row]) -> Self {
        let width = rows.iter().chain(&header).map(|row| row.width()).max().unwrap_or(0);
        let mut tallies = vec![Tally::default(); width];
        for (column, cell) in rows.iter().flat_map(|row| row.filled()) {
            let tally = &mut tallies[column];
            tally.filled += 1;
            tally.wells += usize::from(cell.parse::<Well>().is_ok());
            tally.numbers += usize::from(cell.parse::<f64>().is_ok());
        }
        Self { header, rows, tallies }
    }

    fn used(&self) -> impl Iterator<Item = usize> {
        self.tallies.iter().positions(|tally| tally.filled > 0)
    }

    /// Its number, and its heading or first cell.
    fn describe(&self, column: usize) -> String {
        format!("column {} {}", column + 1, quote(self.header.unwrap_or(self.rows[0]).cell(column)))
    }

    fn choices(&self) -> String {
        list(self.used().map(|column| self.describe(column)))
    }

    fn given(&self, parameter: &str, name: &str) -> Result<usize> {
        let column = table::named_column(self.header, name).filter(|&column| column < self.tallies.len());
        column.ok_or_else(|| Error::ask(parameter, format!("{} is none of {}", quote(name), self.choices())))
    }

    /// Under a heading of wells; or, unheaded, the second of two columns that nobody had to choose between.
    fn wells(&self, names: Option<usize>) -> Option<usize> {
        let has_wells = |&column: &usize| self.tallies[column].wells > 0 && Some(column) != names;
        let rank = |column: usize| table::rank(self.header?.cell(column), &WELL);
        if let Some((_, column)) = self.used().filter(has_wells).filter_map(|at| Some((rank(at)?, at))).min() {
            return Some(column);
        }
        let (one, other) = self.used().collect_tuple().filter(|_| self.header.is_none())?;
        let is_all_wells = |&column: &usize| self.tallies[column].wells == self.tallies[column].filled;
        [one, other].into_iter().filter(is_all_wells).exactly_one().ok().filter(has_wells)
    }

    /// The only column that is left, or else the only one whose heading says so. Numbers count the rows.
    fn names(&self, taken: &[Option<usize>]) -> Result<usize> {
        let free: Vec<usize> = self.used().filter(|&column| !taken.contains(&Some(column))).collect();
        let is_text = |&&column: &&usize| self.tallies[column].numbers < self.tallies[column].filled;
        let heading = |column| Some(Heading::of(self.header?.cell(column), column, self.rows)? == Heading::Name);
        let headed = free.iter().filter(is_text).filter_map(|&column| Some((heading(column)?, column)));
        let plainest = headed.max_set_by_key(|&(is_name, _)| is_name);
        let named = || free.iter().find(|&&column| heading(column) == Some(true)).filter(|_| plainest.is_empty());
        match (&free[..], &plainest[..]) {
            (&[column], _) | (_, &[(_, column)]) => Ok(column),
            _ if let Some(&column) = named() => Ok(column),
            _ => {
                let lines = if self.header.is_none() { ", or `format=lines` if each line is one name" } else { "" };
                let question = format!("which holds the names? Give a heading or number{lines}: {}", self.choices());
                Err(Error::ask("column", question))
            }
        }
    }
}

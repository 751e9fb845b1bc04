//! Reagent lists: a table with a column of names and perhaps one of source wells, or one name a line.

use rustc_hash::FxHashMap;

use super::table::{self, Row, Sheet};
use super::text::{list, quote, unguard};
use super::{Error, Result};
use crate::session::{MAX_ITEMS, Reagent, Well};

/// Headings of names, likeliest first. Each may have "name" or an s after it.
const NOUNS: [&str; 15] = [
    "",
    "reagent",
    "item",
    "compound",
    "chemical",
    "substance",
    "component",
    "drug",
    "gene",
    "primer",
    "oligo",
    "option",
    "flag",
    "sample",
    "material",
];
/// From here on, a noun may well be the name of a reagent.
const FIRST_COMMON_NOUN: usize = 6;
const WELL: [&str; 8] =
    ["sourcewell", "well", "srcwell", "wellid", "wellposition", "sourceposition", "position", "wells"];
const PLATE: [&str; 7] = ["sourceplatename", "sourceplate", "platename", "plate", "plateid", "platebarcode", "rack"];
/// How many rows may stand above the header, and above the header of a single column.
const MAX_TITLES: usize = 50;
const MAX_TITLES_OF_ONE_COLUMN: usize = 5;
const SPREADSHEET_ERRORS: [&str; 5] = ["#NAME?", "#N/A", "#REF!", "#VALUE!", "#DIV/0!"];

#[derive(Clone, Debug, Default)]
pub struct Reagents {
    pub reagents: Vec<Reagent>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    pub sheet: Option<&'a str>,
    /// The heading of the names.
    pub column: Option<&'a str>,
}

pub fn read(bytes: &[u8], options: Options<'_>) -> Result<Reagents> {
    let is_tabular = |row: &Row| {
        let filled = row.filled().count();
        let has_well = || filled == 2 && row.filled().any(|(_, cell)| cell.parse::<Well>().is_ok());
        Header::of(row, options.column).is_some() || has_well()
    };
    let sheets = table::read(bytes, is_tabular)?;
    let sheet = table::choose(&sheets, options.sheet, |sheet| Header::find(sheet, options.column).is_some())?;
    let mut notes = Vec::new();
    let (header, columns) = match (Header::find(sheet, options.column), options.column) {
        (Some(header), _) => (Some(header.row), header.columns(&mut notes)?),
        (None, Some(column)) => return Err(Error::invalid(format!("column: no heading reads {}", quote(column)))),
        (None, None) => (None, Columns::without_header(sheet, &mut notes)?),
    };

    let mut reagents: Vec<Reagent> = Vec::new();
    let (mut names, mut places) = (FxHashMap::default(), FxHashMap::default());
    for row in sheet.filled_rows().filter(|row| header.is_none_or(|header| row.line > header.line)) {
        if is_remark(row) {
            notes.extend((notes.len() < MAX_TITLES).then(|| format!("line {} was left out as a remark", row.line)));
            continue;
        }
        if reagents.len() == MAX_ITEMS {
            return Err(Error::over(MAX_ITEMS, "items"));
        }
        header.map_or(Ok(()), |header| row.check_fits(header))?;
        let reagent = columns.read(row)?;
        if let Some(first) = names.insert(reagent.name.clone(), row.line) {
            return Err(Error::at(row.line, format!("{} is on line {first} too", quote(&reagent.name))));
        }
        if let Some(well) = reagent.well
            && let Some(first) = places.insert((reagent.plate.clone(), well), row.line)
        {
            let remedy = "name the source plates in a column \"plate\"";
            return Err(Error::at(row.line, format!("well {well} is on line {first} too; {remedy}")));
        }
        reagents.push(reagent);
    }
    if reagents.is_empty() {
        return Err(Error::invalid("the list has no names"));
    }
    Ok(Reagents { reagents, notes })
}

/// A comment, a closing sum, or Excel's hint at the separator.
fn is_remark(row: &Row) -> bool {
    let first = row.cell(0);
    let is_sum = row.width() > 1 && table::rank(first, &["total", "sum"]).is_some();
    first.starts_with("# ") || first.starts_with("```") || is_sum || (row.line == 1 && first.starts_with("sep="))
}

struct Header<'a> {
    row: &'a Row,
    /// The rank of the noun, and the column.
    name: Option<(usize, usize)>,
    well: Option<usize>,
}

impl<'a> Header<'a> {
    fn of(row: &'a Row, wanted: Option<&str>) -> Option<Self> {
        let rank = |heading: &str| match wanted {
            Some(wanted) => (heading.to_lowercase() == wanted.trim().to_lowercase()).then_some(0),
            None => {
                let key = table::key(heading);
                let noun = ["names", "name", "s", ""].iter().find_map(|ending| key.strip_suffix(ending))?;
                let rank =
                    NOUNS.iter().position(|&known| known == noun && (!known.is_empty() || key.starts_with("name")))?;
                Some(if key.ends_with("name") { rank.min(1) } else { rank })
            }
        };
        let name = row.filled().filter_map(|(column, cell)| Some((rank(cell)?, column))).min();
        let well = row.column(&WELL).filter(|_| row.filled().count() > 1);
        (name.is_some() || (well.is_some() && wanted.is_none())).then_some(Self { row, name, well })
    }

    /// The likeliest of the first rows: a title may read "Reagents" too, and a reagent may be called "primer".
    fn find(sheet: &'a Sheet, wanted: Option<&str>) -> Option<Self> {
        let candidates = sheet.filled_rows().take(MAX_TITLES).enumerate().filter_map(|(above, row)| {
            let header = Self::of(row, wanted).filter(|_| !is_remark(row))?;
            let (rank, alone) = (header.name.map_or(NOUNS.len(), |(rank, _)| rank), row.filled().count() == 1);
            let plausible = !alone || above == 0 || (rank < FIRST_COMMON_NOUN && above <= MAX_TITLES_OF_ONE_COLUMN);
            // Of two lone headings the upper is a title; of two full rows the lower is data.
            let order = if alone { MAX_TITLES - above } else { above };
            plausible.then_some(((header.well.is_none(), alone, rank, order), header))
        });
        candidates.min_by_key(|(doubt, _)| *doubt).map(|(_, header)| header)
    }

    fn columns(&self, notes: &mut Vec<String>) -> Result<Columns> {
        let plate = self.well.and(self.row.column(&PLATE));
        let others = self.row.filled().filter(|&(column, _)| Some(column) != self.well && Some(column) != plate);
        let name = match (self.name, &others.clone().take(2).collect::<Vec<_>>()[..]) {
            (Some((_, column)), _) | (None, &[(column, _)]) => column,
            (None, _) => {
                let headings = list(others.map(|(_, heading)| quote(heading)));
                return Err(Error::at(self.row.line, format!("say with `column` which holds the names: {headings}")));
            }
        };
        notes.push(format!("names were read from under {}", quote(self.row.cell(name))));
        Ok(Columns { name, well: self.well.filter(|&well| well != name), plate })
    }
}

struct Columns {
    name: usize,
    well: Option<usize>,
    plate: Option<usize>,
}

impl Columns {
    /// One column of names, or that and one of wells.
    fn without_header(sheet: &Sheet, notes: &mut Vec<String>) -> Result<Self> {
        let rows = sheet.filled_rows().filter(|row| !is_remark(row));
        let mut used = std::collections::BTreeSet::new();
        used.extend(rows.clone().flat_map(Row::filled).map(|(column, _)| column));
        let Some(first) = rows.clone().next() else { return Ok(Self { name: 0, well: None, plate: None }) };
        let wells = |column| rows.clone().filter(|row| row.cell(column).parse::<Well>().is_ok()).count();
        let unclear = |line| Error::at(line, "which column holds the names? Head it \"name\", or say so with `column`");

        let (name, well) = match Vec::from_iter(used)[..] {
            [_] if sheet.separator.is_some() && looks_split(rows.clone()) => return Err(unclear(first.line)),
            [name] => (name, None),
            [left, right] if wells(left) < wells(right) => (left, Some(right)),
            [left, right] if wells(left) > wells(right) => (right, Some(left)),
            _ => return Err(unclear(rows.clone().find(|row| row.filled().count() > 1).unwrap_or(first).line)),
        };
        if rows.clone().nth(1).is_some_and(|second| second.line > first.line + 1) {
            let first = quote(first.cell(name));
            notes.push(format!("{first} was read as a name; if it is a title, put the heading \"name\" under it"));
        }
        if well.is_some_and(|well| first.cell(well).is_empty()) {
            return Err(Error::at(
                first.line,
                "is this a title or a name? Put the header \"name,well\" above the names",
            ));
        }
        Ok(Self { name, well, plate: None })
    }

    fn read(&self, row: &Row) -> Result<Reagent> {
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
        let well = filled(self.well).map(|cell| super::well(row.line, cell)).transpose()?;
        let plate = well.and(filled(self.plate)).map(|plate| unguard(plate).to_owned());
        Ok(Reagent { name: name.to_owned(), well, plate })
    }
}

/// Whether nearly every line has a separator, other than the comma of locants as in 2,4- and N,N-.
fn looks_split<'a>(rows: impl Iterator<Item = &'a Row> + Clone) -> bool {
    let is_split = |row: &&Row| {
        let mut parts = row.cell(0).split(',');
        parts.next_back();
        let is_locant =
            |part: &str| part.rsplit(['-', '(', '[', ' ']).next().is_some_and(|end| (1..=2).contains(&end.len()));
        row.cell(0).contains([';', '|']) || !parts.all(is_locant)
    };
    let (all, split) = (rows.clone().count(), rows.filter(is_split).count());
    split > 1 && 4 * split >= 3 * all
}

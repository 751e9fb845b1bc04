//! Reagent lists: one name a line, FASTA, or a table with a column of names and perhaps one of source wells.

mod columns;
mod header;
mod shape;
mod traits;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::table::{self, Content, Row, Sheet};
use super::text::{left_out, quote, shorten};
use super::{Error, Result};
use crate::session::{MAX_ITEMS, Reagent};
use columns::Columns;
pub use traits::Traits;

/// How many columns are offered for a choice, and how many characters of each.
const MAX_OFFERED: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[schema(as = ListFormat)]
pub enum Format {
    /// Each line is one name, whatever it holds.
    Lines,
    Table,
    /// The names of the sequences.
    Fasta,
}

#[derive(Clone, Debug, Default)]
pub struct Reagents {
    pub reagents: Vec<Reagent>,
    /// The heading or first cell of each of a table's columns.
    pub columns: Vec<String>,
    pub traits: Traits,
    pub sides: Vec<Vec<String>>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    pub format: Option<Format>,
    pub sheet: Option<&'a str>,
    /// The line of the headings, or `none`.
    pub header: Option<&'a str>,
    /// The column of the names, by heading or number.
    pub column: Option<&'a str>,
    /// That of the source wells, or `none`.
    pub wells: Option<&'a str>,
    /// That of the sides.
    pub side: Option<&'a str>,
    /// Whether the other columns are traits.
    pub traits: bool,
}

pub fn read(bytes: &[u8], options: Options<'_>) -> Result<Reagents> {
    let format = options.format.or(options.side.map(|_| Format::Table));
    if options.side.is_some() && format != Some(Format::Table) {
        return Err(Error::ask("side", "only a table has columns"));
    }
    let sheets = match (table::open(bytes)?, format) {
        (Content::Workbook(sheets), None | Some(Format::Table)) => sheets,
        (Content::Workbook(_), _) => return Err(Error::ask("format", "a workbook is a table; use `header=none`")),
        (Content::Text(text), Some(Format::Lines)) => return plain(&text.column(|line| line.into())?, Vec::new()),
        (Content::Text(text), format) if shape::is_fasta(&text, format)? => {
            let (names, note) = shape::fasta(&text)?;
            return plain(&names, vec![note.into()]);
        }
        (Content::Text(text), _) => table::filled(vec![shape::split(&text, options)?])?,
    };
    let has_header = |sheet: &Sheet| header::known(sheet, options).is_ok_and(|header| header.is_some());
    tabular(table::choose(&sheets, options.sheet, has_header)?, options)
}

/// Every row is a name as it stands.
fn plain(sheet: &Sheet, notes: Vec<String>) -> Result<Reagents> {
    let named = |row: &Row| Ok(Reagent { name: row.first().to_owned(), well: None, plate: None });
    Ok(Reagents { reagents: collect(sheet.filled_rows(), named)?, notes, ..Reagents::default() })
}

fn tabular(sheet: &Sheet, options: Options<'_>) -> Result<Reagents> {
    let mut notes = Vec::new();
    let header = header::find(sheet, options, &mut notes)?;
    let start = header.map_or(0, |header| header.line);
    let rows: Vec<&Row> = content(sheet).filter(|row| row.line > start).collect();
    let Some(&first) = rows.first() else { return Err(Error::invalid("the list has no names")) };
    let columns = Columns::choose(header, &rows, options, &mut notes)?;

    let titles = content(sheet).take_while(|row| row.line < start);
    let remarks = sheet.filled_rows().filter(|row| row.is_remark());
    notes.extend(left_out("as titles", titles.map(|row| (row.line, row.first()))));
    notes.extend(left_out("as remarks", remarks.map(|row| (row.line, row.first()))));

    let reagents = collect(rows.iter().copied(), |row| {
        // Beside a table in a workbook stand remarks; in text, a separator inside a value has shifted the cells.
        header.filter(|_| sheet.separator.is_some()).map_or(Ok(()), |header| row.check_fits(header))?;
        columns.read(row)
    })?;
    let listed = traits::Listed { sheet, header, rows: &rows, reagents: &reagents };
    let traits = listed.traits(&columns.traits, &mut notes)?;
    let sides = columns.side.map_or_else(Vec::new, |column| listed.sides(column));
    let top = header.unwrap_or(first);
    let offered = if top.count() > 1 { top.width().min(MAX_OFFERED) } else { 0 };
    let columns = (0..offered).map(|column| shorten(top.cell(column), MAX_OFFERED).into()).collect();
    Ok(Reagents { reagents, columns, traits, sides, notes })
}

fn collect<'a>(rows: impl Iterator<Item = &'a Row>, read: impl Fn(&Row) -> Result<Reagent>) -> Result<Vec<Reagent>> {
    let mut reagents = Vec::new();
    let (mut names, mut places) = (FxHashMap::default(), FxHashMap::default());
    for row in rows {
        if reagents.len() == MAX_ITEMS {
            return Err(Error::over(MAX_ITEMS, "items"));
        }
        let reagent = read(row)?;
        if let Some(first) = names.insert(reagent.name.clone(), row.line) {
            return Err(Error::at(row.line, format!("{} is on line {first} too", quote(&reagent.name))));
        }
        if let Some(well) = reagent.well
            && let Some(first) = places.insert((reagent.plate.clone(), well), row.line)
        {
            let remedy = "name the source plates in a column \"plate\", or give `wells=none`";
            return Err(Error::at(row.line, format!("well {well} is on line {first} too; {remedy}")));
        }
        reagents.push(reagent);
    }
    if reagents.is_empty() { Err(Error::invalid("the list has no names")) } else { Ok(reagents) }
}

/// The rows that are titles, headings or reagents.
fn content(sheet: &Sheet) -> impl Iterator<Item = &Row> + Clone {
    sheet.filled_rows().filter(|row| !row.is_remark())
}

/// Whether an option says that there is no such thing.
fn is_none(option: Option<&str>) -> bool {
    option.is_some_and(|value| value.trim().eq_ignore_ascii_case("none"))
}

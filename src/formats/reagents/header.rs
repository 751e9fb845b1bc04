//! Which row of a list holds its headings, if any does.

use super::{Options, content, is_none};
use crate::formats::table::{self, Row, Sheet};
use crate::formats::text::quote;
use crate::formats::value::Value;
use crate::formats::{Error, Result};
use crate::session::Well;

/// Headings of names. Each may have "name" or an s after it.
const NOUNS: [&str; 6] = ["reagent", "item", "compound", "chemical", "substance", "component"];
/// Headings that may well be the name of a reagent.
const COMMON_NOUNS: [&str; 8] = ["drug", "gene", "primer", "oligo", "option", "flag", "sample", "material"];
/// Kinds of reagent. Alone above a list, one is a heading unless the list is of kinds.
const KINDS: &str = "additive allergen amine analyte antibiotic antibody antigen bait buffer catalyst construct enzyme \
    epitope excipient feature fragment guide ingredient inhibitor isolate ligand metabolite molecule mutant package \
    peptide plasmid plugin prey probe product protein solvent specie specimen strain substrate target variant";
/// The last word of any other heading of a single column.
const LAST_WORDS: [&str; 5] = ["name", "id", "symbol", "sequence", "smiles"];
pub const WELL: [&str; 8] =
    ["sourcewell", "well", "srcwell", "wellid", "wellposition", "sourceposition", "position", "wells"];
/// How many rows may stand above the header, and above the header of a single column.
const MAX_TITLES: usize = 50;
const MAX_TITLES_OF_ONE_COLUMN: usize = 5;
const CHOICE: &str = "give the line of the headings, or `none`";

/// How plainly a heading says that names stand under it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heading {
    CommonNoun,
    Noun,
    Name,
}

impl Heading {
    /// "Compound (IUPAC)" is a heading, but not above "Compound (2)".
    pub fn of(cell: &str, column: usize, below: &[&Row]) -> Option<Self> {
        let key = table::key(cell);
        let stem = key.strip_suffix('s').unwrap_or(&key);
        let heading = match stem.strip_suffix("name") {
            Some(noun) if noun.is_empty() || NOUNS.contains(&noun) || COMMON_NOUNS.contains(&noun) => Self::Name,
            _ if NOUNS.contains(&stem) => Self::Noun,
            _ if COMMON_NOUNS.contains(&stem) => Self::CommonNoun,
            _ => return None,
        };
        let has_kin = || below.iter().take(MAX_TITLES).any(|row| table::key(row.cell(column)) == key);
        (!has_remark(cell) || !has_kin()).then_some(heading)
    }
}

fn has_remark(cell: &str) -> bool {
    cell.contains(['(', '['])
}

/// Asks where the first row could be an unknown heading as well as a reagent.
pub fn find<'a>(sheet: &'a Sheet, options: Options<'_>, notes: &mut Vec<String>) -> Result<Option<&'a Row>> {
    let (found, rows) = (known(sheet, options)?, content(sheet).collect::<Vec<_>>());
    match (found, &rows[..]) {
        _ if options.header.is_some() => Ok(found),
        (Some(header), _) if header.count() == 1 || options.column.is_some() => Ok(found),
        (Some(header), [first, below @ ..]) if first.line == header.line && header.column(&WELL).is_none() => {
            let is_alone = !below.is_empty() && below.iter().all(|row| row.is_one_field);
            let choice = "give `header=1` if it has the headings, or `format=lines` if it is a name";
            match is_alone {
                true => Err(Error::ask("header", format!("only line {} has a separator; {choice}", header.line))),
                false => Ok(found),
            }
        }
        (Some(_), _) | (None, []) => Ok(found),
        (None, _) if let Some(heading) = wanted_heading(options) => {
            Err(Error::ask("column", format!("no heading reads {}", quote(heading))))
        }
        (None, [first, below @ ..]) if rows.iter().all(|row| row.count() == 1) => {
            check_first_name(first, below, notes).map(|()| None)
        }
        (None, [first, below @ ..]) => unknown(first, below, options),
    }
}

fn wanted_heading(options: Options<'_>) -> Option<&str> {
    options.column.filter(|column| column.trim().parse::<usize>().is_err())
}

/// The header that the options name, or that is told by its words.
pub fn known<'a>(sheet: &'a Sheet, options: Options<'_>) -> Result<Option<&'a Row>> {
    if is_none(options.header) {
        return Ok(None);
    }
    if let Some(line) = options.header {
        let row = sheet.filled_rows().find(|row| line.trim().parse() == Ok(row.line));
        return row
            .map(Some)
            .ok_or_else(|| Error::ask("header", format!("{} is no filled line; {CHOICE}", quote(line))));
    }
    let rows: Vec<&Row> = content(sheet).take(2 * MAX_TITLES).collect();
    if let Some(heading) = wanted_heading(options) {
        let headed = rows.into_iter().filter(|row| table::named_column(Some(row), heading).is_some());
        return Ok(headed.min_by_key(|row| row.count() == 1));
    }
    match of_table(&rows) {
        Some(header) => Ok(Some(header)),
        None => of_one_column(&rows),
    }
}

fn is_set_apart(upper: &Row, lower: &Row) -> bool {
    lower.line > upper.line + 1
}

/// The plainest header of several columns. A title may read "Reagents" too, and a grade may be "Reagent".
fn of_table<'a>(rows: &[&'a Row]) -> Option<&'a Row> {
    let candidates = rows.iter().enumerate().take(MAX_TITLES).filter(|(_, row)| row.count() > 1);
    let ranked = candidates.filter_map(|(at, &row)| {
        let below = &rows[at + 1..];
        let headings = row.filled().filter_map(|(column, cell)| Some((Heading::of(cell, column, below)?, column)));
        let holds_wells = |column| below.iter().any(|row| row.cell(column).parse::<Well>().is_ok());
        let has_well = row.filled().any(|(column, cell)| table::rank(cell, &WELL).is_some() && holds_wells(column));
        let name = headings.max();
        let most = |holds: &dyn Fn(&Row) -> bool| 2 * below.iter().filter(|row| holds(row)).count() > below.len();
        let is_on_top = at == 0
            || most(&|row| !row.is_one_field)
                && (is_set_apart(rows[at - 1], row) || rows[at - 1].count() < row.count());
        let is_header = match name {
            None => has_well && is_on_top,
            Some((Heading::Name, _)) => true,
            Some((_, column)) => has_well || is_on_top && most(&|row| !row.cell(column).is_empty()),
        };
        is_header.then_some(((has_well, name.map(|(heading, _)| heading), row.count()), row))
    });
    ranked.rev().max_by_key(|&(rank, _)| rank).map(|(_, row)| row)
}

/// Under other lines, a lone heading must stand apart from them: they may be reagents, and it may be one too.
fn of_one_column<'a>(rows: &[&'a Row]) -> Result<Option<&'a Row>> {
    let mut found = None;
    for (at, &row) in rows.iter().enumerate().take(MAX_TITLES_OF_ONE_COLUMN + 1) {
        let ([(column, cell)], below) = (&row.filled().take(2).collect::<Vec<_>>()[..], &rows[at + 1..]) else {
            continue;
        };
        if below.iter().any(|row| row.cell(*column).is_empty() || row.count() > 1) {
            continue;
        }
        let is_first_of_block =
            at > 0 && is_set_apart(rows[at - 1], row) && below.first().is_some_and(|next| !is_set_apart(row, next));
        let is_labelled = || table::words(cell).next_back().is_some_and(|last| LAST_WORDS.contains(&last.as_str()));
        match (Heading::of(cell, *column, below), at) {
            (Some(_), 0) if has_remark(cell) => return Err(doubt(row)),
            (Some(_), 0) => found = Some(row),
            (None, 0) if is_labelled() => found = Some(row),
            (None | Some(Heading::CommonNoun), _) => {}
            _ if has_remark(cell) || below.is_empty() => {}
            _ if found.is_some_and(|above: &Row| above.first() == *cell) => return Err(doubt(row)),
            (Some(Heading::Name), _) | (_, 1) if is_first_of_block => found = Some(row),
            _ => return Err(doubt(row)),
        }
    }
    Ok(found)
}

fn doubt(row: &Row) -> Error {
    Error::ask("header", format!("is {} on line {} a heading or a name? Please {CHOICE}", quote(row.first()), row.line))
}

fn is_kind(cell: &str) -> bool {
    let key = table::key(cell);
    !has_remark(cell) && KINDS.split(' ').any(|kind| key.strip_prefix(kind).is_some_and(|end| ["", "s"].contains(&end)))
}

/// How a cell is written, as far as that tells a heading from the names below it.
#[derive(PartialEq)]
enum Look {
    /// "Ligand", "My shelf"
    Title,
    /// "ligand"
    Word,
    /// "PPh3", "DMSO", "ACGT"
    Code,
    /// "HCl", "E. coli"
    Other,
}

impl Look {
    fn of(cell: &str) -> Self {
        let is_plain = |text: &str| text.chars().all(|c| c.is_lowercase() || " _:".contains(c));
        match cell.strip_prefix(char::is_uppercase) {
            _ if cell.contains(char::is_numeric) || !cell.contains(char::is_lowercase) => Self::Code,
            Some(rest) if rest.len() > 1 && is_plain(rest) => Self::Title,
            _ if is_plain(cell) => Self::Word,
            _ => Self::Other,
        }
    }
}

/// Asks about a first line that stands out from the rest of one column: by its look, its place, or as a kind of reagent.
fn check_first_name(first: &Row, below: &[&Row], notes: &mut Vec<String>) -> Result<()> {
    let (name, names) = (first.first(), || below.iter().map(|row| row.first()));
    let looks_apart = match Look::of(name) {
        Look::Title => names().all(|cell| Look::of(cell) != Look::Title),
        Look::Word => names().all(|cell| Look::of(cell) == Look::Code),
        Look::Code | Look::Other => false,
    };
    let is_above_gap = below.first().is_some_and(|next| is_set_apart(first, next));
    let stands_apart = is_above_gap && !below.array_windows().any(|[upper, lower]| is_set_apart(upper, lower));
    let is_lone_kind = name.starts_with(char::is_uppercase) && is_kind(name) && !names().any(is_kind);
    if (looks_apart || stands_apart) && below.len() > 2 || is_lone_kind && !below.is_empty() {
        return Err(doubt(first));
    }
    if is_kind(name) || is_above_gap {
        notes.push(format!("{} was read as a name; if it is a title, give `header={}`", quote(name), first.line));
    }
    Ok(())
}

/// In a table without known words, a column of numbers or wells shows whether the first row belongs to it.
fn unknown<'a>(first: &'a Row, below: &[&Row], options: Options<'_>) -> Result<Option<&'a Row>> {
    let is_datum = |cell: &str| matches!(Value::of(cell), Value::Number(_)) || cell.parse::<Well>().is_ok();
    let sample = &below[..below.len().min(MAX_TITLES)];
    let holds_data = |column| 2 * sample.iter().filter(|row| is_datum(row.cell(column))).count() > sample.len();
    let tops = first.filled().filter(|&(column, _)| holds_data(column)).map(|(_, cell)| is_datum(cell));
    let (data, words): (Vec<bool>, Vec<bool>) = tops.partition(|&is_datum| is_datum);
    match (data.len(), words.len()) {
        _ if first.count() == 1 => {
            let choice = format!("Please {CHOICE}; or `format=lines` if each line is one name");
            Err(Error::ask("header", format!("is line {} a title or a name? {choice}", first.line)))
        }
        (0, 1..) => Ok(Some(first)),
        (1.., 0) => Ok(None),
        // The question of the column comes first, and may settle this one.
        _ if options.column.is_none() => Ok(None),
        _ => Err(doubt(first)),
    }
}

//! What each field of a table of experiments says about the pools.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use super::design::{Design, is_unanswered};
use super::names::Names;
use crate::formats::table;
use crate::formats::text::{quote, unguard};
use crate::formats::value::Value;
use crate::formats::{Error, Result};

/// Headings that say nothing of the pool, unless a reagent is called so.
const BOOKKEEPING: [&str; 16] = [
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
    "comment",
    "replicate",
];
/// Headings of names, with or without an s or a number after the word.
const LISTS: [&str; 7] = ["item", "reagent", "compound", "component", "pool", "mixture", "reaction"];

#[derive(Clone, Copy, PartialEq)]
pub enum Field<'a> {
    /// Its marks say whether this item is in the pool.
    Item(&'a str),
    /// Its cells name items.
    Names,
    Other,
}

/// What a field's cells are, counted.
#[derive(Clone, Copy, Default)]
struct Tally {
    filled: usize,
    marks: usize,
    present: usize,
    numbers: usize,
    /// Whether any holds a known name, and one that is no number.
    has_name: bool,
    has_word: bool,
}

/// Whether a cell of a matrix puts its item in the pool.
pub fn mark(cell: &str) -> Option<bool> {
    match cell {
        "1" | "x" | "X" | "✓" => Some(true),
        "0" | "-" | "–" => Some(false),
        _ => Value::of(cell).truth(),
    }
}

fn is_among(heading: &str, words: &[&str]) -> bool {
    let key = table::key(heading);
    let word = key.trim_end_matches(char::is_numeric);
    words.contains(&word) || word.strip_suffix('s').is_some_and(|word| words.contains(&word))
}

struct Survey<'a, 'd> {
    design: &'d Design<'a>,
    tallies: Vec<Tally>,
}

pub fn classify<'a>(design: &Design<'a>, names: Option<&Names<'a>>, options: Options<'_>) -> Result<Vec<Field<'a>>> {
    let survey = Survey::new(design, names, options.separator);
    let ignored = ignored(design, options.ignore)?;
    let open: Vec<usize> =
        (0..design.headings.len()).filter(|field| *field != design.answer && !ignored[*field]).collect();
    let mut fields = vec![Field::Other; design.headings.len()];
    match names {
        Some(names) => survey.by_names(&open, names, &mut fields)?,
        None => survey.by_looks(&open, &mut fields)?,
    }
    if fields.iter().all(|&field| field == Field::Other) {
        return Err(Error::invalid("no heading or cell names a reagent, so nothing says which were tested"));
    }
    Ok(fields)
}

/// `ignore` has headings, or numbers from 1, between commas.
fn ignored(design: &Design<'_>, ignore: Option<&str>) -> Result<Vec<bool>> {
    let (mut ignored, whole) = (vec![false; design.headings.len()], ignore.unwrap_or_default());
    let find = |name: &str| design.headings.iter().position(|heading| heading.eq_ignore_ascii_case(name.trim()));
    let names = if find(whole).is_some() { vec![whole] } else { whole.split(',').collect() };
    for name in names.into_iter().filter(|name| !name.trim().is_empty()) {
        let field = find(name).or(table::named_column(None, name)).filter(|&field| field < ignored.len());
        ignored[field.ok_or_else(|| Error::ask("ignore", format!("no heading reads {}", quote(name))))?] = true;
    }
    Ok(ignored)
}

impl<'a, 'd> Survey<'a, 'd> {
    fn new(design: &'d Design<'a>, names: Option<&Names<'_>>, separator: Option<&str>) -> Self {
        let mut tallies = vec![Tally::default(); design.headings.len()];
        let answers = design.cells().filter(|cell| cell.field == design.answer && !is_unanswered(cell.text));
        let answered: FxHashSet<usize> = answers.map(|cell| cell.experiment).collect();
        for cell in design.cells().filter(|cell| answered.contains(&cell.experiment)) {
            let (tally, mark) = (&mut tallies[cell.field], mark(cell.text));
            let is_number = cell.text.parse::<f64>().is_ok();
            tally.filled += 1;
            tally.marks += usize::from(mark.is_some());
            tally.present += usize::from(mark == Some(true));
            tally.numbers += usize::from(is_number);
            let is_news = !tally.has_name || !tally.has_word && !is_number;
            if is_news && names.is_some_and(|names| names.occur_in(cell.text, separator)) {
                tally.has_name = true;
                tally.has_word |= !is_number;
            }
        }
        Self { design, tallies }
    }

    fn is_marks(&self, field: usize) -> bool {
        self.tallies[field].marks == self.tallies[field].filled
    }

    fn is_list(&self, field: usize) -> bool {
        is_among(self.design.headings[field], &LISTS)
    }

    fn is_bookkeeping(&self, field: usize) -> bool {
        let heading = self.design.headings[field];
        table::rank(heading, &BOOKKEEPING).is_some() || matches!(table::key(heading).as_str(), "notes" | "comments")
    }

    fn question(&self, field: usize, doubt: &str, remedy: &str) -> Error {
        let line = self.design.cells().find(|cell| cell.field == field).map_or(1, |cell| cell.line);
        let field = self.design.describe(field);
        Error::ask("ignore", format!("line {line}: {field} {doubt}; {remedy}, or name it here to leave it out"))
    }

    fn by_names(&self, open: &[usize], names: &Names<'a>, fields: &mut [Field<'a>]) -> Result<()> {
        // Exact names come first, so that a column "No" of row numbers does not take the place of NO.
        let named = |&field: &usize| Some((field, names.find(self.design.headings[field])?));
        let mut headed: Vec<(usize, &str)> = open.iter().filter_map(named).collect();
        headed.sort_by_key(|&(field, name)| self.design.headings[field] != name);
        let mut taken = FxHashMap::default();
        for (field, name) in headed {
            let (tally, is_exact) = (self.tallies[field], self.design.headings[field] == name);
            let has_other_use = self.is_bookkeeping(field) && !is_exact || self.is_list(field) && tally.has_name;
            if has_other_use && (tally.filled > 0 && 2 * tally.marks <= tally.filled || taken.contains_key(name)) {
                continue;
            }
            if taken.insert(name, field).is_some() {
                return Err(self.question(field, "is the second heading of its reagent", "merge the two"));
            }
            fields[field] = Field::Item(name);
        }

        let is_matrix = !taken.is_empty();
        let has_lists = open.iter().any(|&field| self.is_list(field) && self.tallies[field].has_name);
        for &field in open.iter().filter(|&&field| !self.is_bookkeeping(field)) {
            let (tally, is_headed) = (self.tallies[field], !self.design.headings[field].is_empty());
            let labels_pools = self.design.names_the_pools(field) && !tally.has_word || is_matrix && field == 0;
            let may_be_item = is_headed && self.is_marks(field) && tally.present > 0;
            fields[field] = match () {
                _ if fields[field] != Field::Other => continue,
                _ if labels_pools && !may_be_item && !tally.has_word => Field::Other,
                _ if self.is_list(field) && !is_matrix && (tally.has_name || field > 0 || !has_lists) => Field::Names,
                _ if may_be_item && !tally.has_word => {
                    return Err(self.question(
                        field,
                        "has marks, but is no reagent's name",
                        "spell it as the list does",
                    ));
                }
                _ if tally.has_word && self.is_marks(field) && !self.is_list(field) => {
                    return Err(self.question(field, "may say yes or no, or name reagents", "head it \"item\""));
                }
                _ if tally.has_word => Field::Names,
                _ if tally.has_name && is_headed && !self.is_list(field) => {
                    return Err(self.question(field, "has numbers that are reagents' names", "head it \"item\""));
                }
                _ => Field::Other,
            };
        }
        Ok(())
    }

    /// Without the names, the table is a matrix if most of its fields hold marks.
    fn by_looks(&self, open: &[usize], fields: &mut [Field<'a>]) -> Result<()> {
        const REMEDY: &str = "give `session` to read the table against its names";
        let varies = |field: usize| (1..self.tallies[self.design.answer].filled).contains(&self.tallies[field].present);
        if let Some(&field) = open.iter().find(|&&at| self.is_bookkeeping(at) && self.is_marks(at) && varies(at)) {
            return Err(self.question(field, "may be a reagent", REMEDY));
        }
        let is_kept = |field: &usize| !self.is_bookkeeping(*field) && !self.design.headings[*field].is_empty();
        let open: Vec<usize> = open.iter().copied().filter(is_kept).collect();
        let is_text = |field: usize| 2 * self.tallies[field].marks < self.tallies[field].filled;
        let has_lists =
            open.iter().any(|&field| self.is_list(field) && is_text(field) && !self.design.names_the_pools(field));
        let is_matrix = !has_lists && 2 * open.iter().filter(|&&field| is_text(field)).count() < open.len();
        for (place, &field) in open.iter().enumerate() {
            let tally = self.tallies[field];
            fields[field] = match is_matrix {
                // A first field may number the experiments, and any may hold remarks. Elsewhere, a stray is a mistake.
                true if is_text(field) && (place == 0 || tally.marks == 0) => Field::Other,
                true => Field::Item(unguard(self.design.headings[field])),
                false if self.is_list(field) || !has_lists => Field::Names,
                false if tally.numbers == tally.filled && !(self.is_marks(field) && tally.present > 0) => Field::Other,
                false => return Err(self.question(field, "may name reagents too", REMEDY)),
            };
        }
        Ok(())
    }
}

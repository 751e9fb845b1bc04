//! The other columns of a list, as traits of the items or as their sides.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::formats::table::{Row, Sheet};
use crate::formats::text::{list, quote, unguard};
use crate::formats::value::{Numbers, is_missing};
use crate::formats::{Error, Result};
use crate::session::{Reagent, Trait};

/// Leaves room for scores and sessions among a session's hints.
const MAX_TRAITS: usize = 24;

pub type Traits = BTreeMap<String, BTreeMap<String, Trait>>;

/// The rows of a list, each with the reagent that was read from it.
pub struct Listed<'a> {
    pub sheet: &'a Sheet,
    pub header: Option<&'a Row>,
    pub rows: &'a [&'a Row],
    pub reagents: &'a [Reagent],
}

impl Listed<'_> {
    /// A trait for each of `columns` that tells some items apart and others not, or that holds numbers.
    pub fn traits(&self, columns: &[usize], notes: &mut Vec<String>) -> Result<Traits> {
        let (mut traits, mut useless) = (Traits::new(), Vec::new());
        for &column in columns {
            let heading = self.header.map(|header| unguard(header.cell(column))).filter(|heading| !heading.is_empty());
            let name = heading.filter(|&heading| !traits.contains_key(heading));
            let name = name.map_or_else(|| format!("column {}", column + 1), str::to_owned);
            match self.values(column) {
                Some(_) if traits.len() == MAX_TRAITS => return Err(Error::over(MAX_TRAITS, "columns of traits")),
                Some(values) => drop(traits.insert(name, values)),
                None => useless.push(quote(&name)),
            }
        }
        notes.extend(
            (!traits.is_empty()).then(|| format!("read as traits: {}", list(traits.keys().map(|name| quote(name))))),
        );
        notes.extend((!useless.is_empty()).then(|| format!("left out, since they group no items: {}", list(useless))));
        Ok(traits)
    }

    /// The names with each value of `column`, in the order of the list. An empty cell is no side.
    pub fn sides(&self, column: usize) -> Vec<Vec<String>> {
        let mut sides =
            self.cells(column).map(|(name, _, cell)| (cell.to_lowercase(), name.to_owned())).into_group_map();
        self.cells(column).filter_map(|(.., cell)| sides.remove(&cell.to_lowercase())).collect()
    }

    /// Each name that has a value, with its line and its cell.
    fn cells(&self, column: usize) -> impl Iterator<Item = (&str, usize, &str)> + Clone {
        let cells =
            self.reagents.iter().zip(self.rows).map(move |(one, row)| (one.name.as_str(), row.line, row.cell(column)));
        cells.filter(|&(.., cell)| !is_missing(cell))
    }

    fn values(&self, column: usize) -> Option<BTreeMap<String, Trait>> {
        let cells = || self.cells(column).map(|(.., cell)| cell);
        let distinct = Some(cells().unique().count()).filter(|&distinct| distinct > 1)?;
        let reader = Numbers::among(cells(), self.sheet.separator, self.sheet.has_typed_numbers, None);
        let number = |(name, line, cell): (&str, usize, &str)| {
            let number = reader.read(line, cell).ok()?.number().filter(|number| number.is_finite())?;
            Some((name.to_owned(), Trait::Number(number)))
        };
        let label = |(name, _, cell): (&str, usize, &str)| (name.to_owned(), Trait::Label(unguard(cell).to_owned()));
        let labels = || (distinct < cells().count()).then(|| self.cells(column).map(label).collect());
        self.cells(column).map(number).collect::<Option<_>>().or_else(labels)
    }
}

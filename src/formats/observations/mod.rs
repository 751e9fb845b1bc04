//! Earlier experiments: an answer for each, and either a mark for every item or lists of names.

mod design;
mod fields;
mod names;

use itertools::Itertools;

use super::table;
use super::text::{list, quote, unguard};
use super::value::Value;
use super::{Error, Result};
use crate::session::Experiment;
pub(super) use design::ANSWER;
use design::{Cell, Design};
use fields::Field;
use names::Names;

/// Bounds the memory that a matrix of long names can ask for.
const MAX_NAME_BYTES: usize = 128 << 20;

#[derive(Clone, Debug, Default)]
pub struct Experiments {
    pub experiments: Vec<Experiment>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The reagents that the table can be about. Without them, names are told from other text by their looks.
    pub names: Option<&'a [String]>,
    pub sheet: Option<&'a str>,
    /// What stands between names in one cell.
    pub separator: Option<&'a str>,
    /// Headings to leave out, between commas.
    pub ignore: Option<&'a str>,
}

pub fn read(bytes: &[u8], mut options: Options<'_>) -> Result<Experiments> {
    options.separator.take_if(|separator| separator.is_empty());
    let sheets = table::read(bytes, design::is_key_row)?;
    let sheet = table::choose(&sheets, options.sheet, |sheet| sheet.rows.iter().any(design::is_key_row))?;
    let (names, mut notes) = (options.names.map(Names::new), Vec::new());
    let design = Design::of(sheet, names.as_ref(), &mut notes)?;
    let fields = fields::classify(&design, names.as_ref(), options)?;

    let others = fields.iter().positions(|&field| field == Field::Other).filter(|&field| field != design.answer);
    let others = list(others.filter(|&field| !design.headings[field].is_empty()).map(|field| design.describe(field)));
    notes.extend((!others.is_empty()).then(|| format!("left out, as they name no reagent: {others}")));

    let mut reader = Reader { design: &design, fields, names, separator: options.separator, is_guess: false };
    notes.extend(reader.guess_separator().map(|separator| format!("names were split at {}", quote(separator))));
    let experiments = reader.experiments(&mut notes)?;
    Ok(Experiments { experiments, notes })
}

struct Reader<'a> {
    design: &'a Design<'a>,
    fields: Vec<Field<'a>>,
    names: Option<Names<'a>>,
    separator: Option<&'a str>,
    is_guess: bool,
}

impl<'a> Reader<'a> {
    /// Only a table's single field of unknown names needs a guess.
    fn guess_separator(&mut self) -> Option<&'a str> {
        let lists = self.fields.iter().positions(|&field| field == Field::Names);
        let only = lists.exactly_one().ok().filter(|_| self.names.is_none() && self.separator.is_none())?;
        let cells = self.design.cells().filter(|cell| cell.field == only).map(|cell| cell.text);
        (self.separator, self.is_guess) = (names::usual_separator(cells), true);
        self.separator
    }

    fn experiments(&self, notes: &mut Vec<String>) -> Result<Vec<Experiment>> {
        let mut pools: Vec<Option<(bool, Vec<&str>)>> = vec![None; self.design.experiments];
        let answers = self.design.cells().filter(|cell| cell.field == self.design.answer);
        for Cell { experiment, line, text, .. } in answers.filter(|cell| !design::is_unanswered(cell.text)) {
            let unreadable = || Error::at(line, format!("the answer {} is not yes, no, 1 or 0", quote(text)));
            pools[experiment] = Some((Value::of(text).truth().ok_or_else(unreadable)?, Vec::new()));
        }

        let (mut unanswered, mut bytes) = (std::collections::BTreeSet::new(), 0);
        for cell in self.design.cells() {
            let Some((_, pool)) = &mut pools[cell.experiment] else {
                unanswered.insert(cell.experiment);
                continue;
            };
            for name in self.items(cell)? {
                bytes += name.len() + 2 * size_of::<String>();
                if bytes > MAX_NAME_BYTES {
                    return Err(Error::over(MAX_NAME_BYTES, "bytes of pools"));
                }
                pool.push(name);
            }
        }
        if pools.iter().all(Option::is_none) {
            return Err(Error::invalid("no experiment in the table has an answer"));
        }
        if pools.iter().flatten().all(|(_, pool)| pool.is_empty()) && pools.iter().flatten().nth(1).is_some() {
            return Err(Error::invalid("no experiment in the table has a reagent"));
        }
        let unanswered = list(unanswered.into_iter().map(|experiment| self.design.place(experiment)));
        notes.extend((!unanswered.is_empty()).then(|| format!("left out for want of an answer: {unanswered}")));
        let experiment = |(yes, pool): (bool, Vec<&str>)| Experiment {
            items: pool.into_iter().unique().map(String::from).collect(),
            answer: yes.into(),
            id: None,
        };
        Ok(pools.into_iter().flatten().map(experiment).collect())
    }

    /// What a cell puts in its pool.
    fn items(&self, Cell { field, line, text, .. }: Cell<'a>) -> Result<Vec<&'a str>> {
        let heading = || self.design.describe(field);
        match (self.fields[field], &self.names, self.separator) {
            (Field::Other, ..) => Ok(Vec::new()),
            (Field::Item(name), ..) => match fields::mark(text) {
                Some(is_present) => Ok(is_present.then_some(name).into_iter().collect()),
                None => Err(Error::at(line, format!("{} under {} is not 1, 0 or empty", quote(text), heading()))),
            },
            (Field::Names, Some(names), separator) => names.all_in(text, separator).map_err(|cause| {
                Error::at(line, format!("{cause} (under {}, which `ignore` would leave out)", heading()))
            }),
            (Field::Names, None, Some(separator)) if !self.is_guess || names::parts(text, separator) => {
                Ok(names::pieces(text, separator).map(unguard).collect())
            }
            (Field::Names, None, _) => Ok(vec![unguard(text)]),
        }
    }
}

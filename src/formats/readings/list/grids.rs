//! A list's grids: one for each column of values, and for each plate, dye or cycle that its rows are about.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::List;
use crate::formats::Result;
use crate::formats::observations::ANSWER;
use crate::formats::readings::scan::{Found, Kind, is_cycles, is_layout, is_recipe, label};
use crate::formats::readings::{Reading, Value};
use crate::formats::table::{self, Row};

const PLATE: [&str; 6] = ["destinationplatename", "destinationplate", "plate", "platename", "plateid", "barcode"];
const DYE: [&str; 4] = ["reporter", "fluor", "dye", "channel"];
/// Numbers that tell the reads of a well apart.
const SERIES: [&str; 6] = ["cycle", "time", "wavelength", "read", "repeat", "label"];
/// Columns that may hold numbers, but no results. A number may follow the word.
const BOOKKEEPING: [&str; 9] = ["item", "items", "id", "index", "well", "content", "round", "replicate", "temperature"];
/// How many columns are tried for telling the reads of a well apart.
const MAX_TRIED: usize = 32;
/// Fewer wells may share their replicates' values by chance.
const FEWEST_SWEPT: usize = 3;

impl List<'_> {
    pub(super) fn add_grids(&self, found: &mut Found) -> Result<()> {
        let has_results = self.has_results();
        let (partings, groups) = self.groups(&has_results);
        let columns = self.value_columns(&has_results, &partings);
        let has_dyes = |column: usize| self.entries.iter().any(|(row, _)| !row.cell(column).is_empty());
        let dye = self.column(&DYE).filter(|&dye| has_dyes(dye));
        let switches = [(self.column(&["omit"]), true), (self.column(&["include"]), false)];
        for group in groups {
            let first = self.entries[group[0]].0;
            // A cycler lists the wells that it was told are empty, with no dye.
            if dye.is_some_and(|dye| first.cell(dye).is_empty()) {
                continue;
            }
            for &column in &columns {
                let (name, kind) = (self.name(column, columns.len()), self.kind(column));
                let parts = partings.iter().map(|&parting| first.cell(parting));
                let title = if name.ends_with(char::is_numeric) || name.is_empty() { self.title } else { "" };
                let readings = group.iter().map(|&entry| self.reading(entry, column, kind, switches)).collect();
                found.add(label([title].into_iter().chain(parts).chain([name.as_str()])), kind, readings)?;
            }
        }
        Ok(())
    }

    fn heading(&self, column: usize) -> &str {
        self.header.map_or("", |header| header.cell(column))
    }

    fn column(&self, keys: &[&str]) -> Option<usize> {
        self.header?.column(keys)
    }

    /// `Cycle Nr. 3` where the headings only count.
    fn name(&self, column: usize, columns: usize) -> String {
        match (self.heading(column), self.keys.well.map_or("", |well| self.heading(well))) {
            ("", _) if columns > 1 => format!("column {}", column + 1),
            (number, corner) if number.parse::<u32>().is_ok() && table::key(corner).starts_with("cycle") => {
                format!("{corner} {number}")
            }
            (heading, _) => heading.to_owned(),
        }
    }

    fn kind(&self, column: usize) -> Kind {
        match self.heading(column) {
            heading if is_layout(heading) || is_layout(self.title) => Kind::Layout,
            heading if is_cycles(heading) => Kind::Cycles,
            _ => Kind::Signal,
        }
    }

    /// `switches` are the columns in which a well can be struck out, each with the word that does it.
    fn reading(&self, entry: usize, column: usize, kind: Kind, switches: [(Option<usize>, bool); 2]) -> Reading {
        let (row, (well, query)) = self.entries[entry];
        let mut reading = Reading::new(well, query, row, column);
        if switches.iter().any(|&(at, out)| at.is_some_and(|at| Value::of(row.cell(at)) == Value::Said(out))) {
            reading.raw = "omitted".into();
        }
        // An empty cell of a worklist is one that nobody has filled in yet.
        if kind == Kind::Cycles && reading.raw.is_empty() && self.keys.query.is_none() {
            reading.value = Value::Silent;
        }
        reading
    }

    /// For each column, whether any cell holds a result.
    fn has_results(&self) -> Vec<bool> {
        let widest = || self.entries.iter().map(|(row, _)| row.width()).max().unwrap_or(0);
        let mut has_results = vec![false; self.header.map_or_else(widest, Row::width)];
        for (column, cell) in self.entries.iter().flat_map(|(row, _)| row.filled()) {
            if let Some(has_result @ false) = has_results.get_mut(column) {
                *has_result = Value::of(cell).is_result();
            }
        }
        has_results
    }

    /// A cycler's cycles; a worklist's answers; in any other list, each column that holds a result.
    fn value_columns(&self, has_results: &[bool], partings: &[usize]) -> Vec<usize> {
        let is_free = |&column: &usize| {
            let (heading, key) = (self.heading(column), table::key(self.heading(column)));
            let word = key.trim_end_matches(char::is_numeric);
            let is_other = BOOKKEEPING.contains(&word) || SERIES.contains(&key.as_str()) || PLATE.contains(&word);
            !self.keys.holds(column) && !partings.contains(&column) && !is_other && !is_recipe(heading)
        };
        let headed = (0..has_results.len()).filter(|&column| self.header.is_none() || !self.heading(column).is_empty());
        let free: Vec<usize> = headed.filter(is_free).collect();
        let filled: Vec<usize> = free.iter().copied().filter(|&column| has_results[column]).collect();
        let is_mean = |&column: &usize| table::words(self.heading(column)).any(|word| word == "mean" || word == "avg");
        let cycles = free.iter().copied().filter(|&column| is_cycles(self.heading(column))).min_set_by_key(is_mean);
        // A number under "Result" may be a concentration that was worked out from another column.
        let is_said = |column| {
            self.entries.iter().all(|(row, _)| {
                Value::of(row.cell(column)).number().is_none_or(|number| number == 0.0 || number == 1.0)
            })
        };
        let answer = self.column(&ANSWER);
        match answer.filter(|&answer| has_results[answer]) {
            Some(answer) if self.keys.query.is_some() || cycles.is_empty() && is_said(answer) => vec![answer],
            answer if !cycles.is_empty() => cycles.into_iter().chain(answer).collect(),
            _ if filled.is_empty() => answer.or(free.last().copied()).into_iter().collect(),
            _ => filled,
        }
    }

    /// The columns that part the entries into grids, and the entries of each. A well that still repeats has replicates.
    fn groups(&self, has_results: &[bool]) -> (Vec<usize>, Vec<Vec<usize>>) {
        let (mut partings, mut groups) = (Vec::new(), vec![0; self.entries.len()]);
        let names = |column| self.entries.iter().map(move |(row, _)| row.cell(column)).filter(|name| !name.is_empty());
        let plate = self.column(&PLATE).filter(|&plate| !names(plate).all_equal());
        for column in plate.into_iter().chain(self.column(&DYE)) {
            groups = self.parted(&groups, column);
            partings.push(column);
        }
        let may_part = |&column: &usize| {
            let key = table::key(self.heading(column));
            let is_series = SERIES.iter().any(|word| key.starts_with(word)) && !key.starts_with("reading");
            !self.keys.holds(column) && !key.is_empty() && !key.starts_with("rep") && !has_results[column] || is_series
        };
        let mut places = self.places(&groups);
        for column in (0..has_results.len()).filter(may_part).take(MAX_TRIED) {
            if places == self.entries.len() || self.keys.query.is_some() {
                break;
            }
            let parted = self.parted(&groups, column);
            // A column with another text on nearly every row names samples, and not reads.
            let is_coarse = 2 * parted.iter().unique().count() <= self.entries.len().max(4);
            if is_coarse && self.places(&parted) > places {
                (places, groups) = (self.places(&parted), parted);
                partings.push(column);
            }
        }
        if let Some(column) = self.sweep(&groups, has_results) {
            groups = self.parted(&groups, column);
            partings.push(column);
        }
        let mut members = vec![Vec::new(); groups.iter().max().map_or(0, |last| last + 1)];
        groups.iter().enumerate().for_each(|(entry, &group)| members[group].push(entry));
        (partings, members)
    }

    /// Whatever its heading, a number that steps through the same values in every well is a time or a wavelength.
    fn sweep(&self, groups: &[usize], has_results: &[bool]) -> Option<usize> {
        let count = |groups: &[usize]| groups.iter().unique().count();
        let (places, entries) = (self.places(groups), self.entries.len());
        if places == entries || places < FEWEST_SWEPT * count(groups) || self.keys.query.is_some() {
            return None;
        }
        let may_step = |&column: &usize| {
            has_results[column] && !self.keys.holds(column) && !table::key(self.heading(column)).starts_with("rep")
        };
        (0..has_results.len()).filter(may_step).take(MAX_TRIED).find(|&column| {
            let parted = self.parted(groups, column);
            self.places(&parted) == entries && count(&parted) * places == count(groups) * entries
        })
    }

    /// Each entry's group once `groups` are parted by a column too, numbered in the order of the file.
    fn parted(&self, groups: &[usize], column: usize) -> Vec<usize> {
        let mut numbers = FxHashMap::default();
        let number = |((row, _), &group): (&(&Row, _), &usize)| {
            let next = numbers.len();
            *numbers.entry((group, row.cell(column).to_lowercase())).or_insert(next)
        };
        self.entries.iter().zip(groups).map(number).collect()
    }

    /// How many different places there are, counting each group's apart.
    fn places(&self, groups: &[usize]) -> usize {
        self.entries.iter().map(|(_, place)| place).zip(groups).collect::<FxHashSet<_>>().len()
    }
}

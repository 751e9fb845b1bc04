//! One pass over a sheet, which finds whatever has the shape of a plate or of a list of wells.

use rustc_hash::FxHashMap;

use super::{Reading, Value, across, blocks, list, plate};
use crate::formats::table::{self, Row, Sheet};
use crate::formats::text::shorten;
use crate::formats::{Error, Result};

/// Enough for a kinetic run of 300 reads on 1,536 wells.
const MAX_READINGS: usize = 500_000;
pub const MAX_GRIDS: usize = 2000;
/// Of a label, and of the raw text that the log keeps.
pub const MAX_TEXT: usize = 60;
/// A longer title is a sentence, which may mention a layout without being one.
const MAX_WORDS_OF_A_NAME: usize = 4;

/// What a grid's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Signal,
    /// Cycles of a qPCR.
    Cycles,
    /// What was put into the wells.
    Layout,
}

impl Kind {
    /// By the title above a plate, and the names in its corner or beside its rows.
    pub fn of_plate<const N: usize>(title: &str, names: [&str; N]) -> Self {
        match () {
            _ if is_layout(title) || names.iter().any(|name| is_layout(name) || is_recipe(name)) => Self::Layout,
            _ if names.iter().chain([&title]).any(|name| is_cycles(name)) => Self::Cycles,
            _ => Self::Signal,
        }
    }
}

pub fn is_layout(name: &str) -> bool {
    let words: Vec<String> = table::words(name).take(MAX_WORDS_OF_A_NAME + 1).collect();
    let has = |word: &str| words.iter().any(|other| other == word);
    let names_samples = ["sampleid", "samplename"].contains(&words.concat().trim_end_matches('s'));
    names_samples
        || words.len() <= MAX_WORDS_OF_A_NAME && (has("layout") || has("platemap") || has("map") && !has("heat"))
}

/// A heading of what went into a well, and not of what came out.
pub fn is_recipe(heading: &str) -> bool {
    const RECIPE: [&str; 9] = [
        "concdil",
        "dilution",
        "dilutionfactor",
        "transfervolume",
        "sourcewell",
        "sample",
        "sampleid",
        "samplename",
        "wellid",
    ];
    table::rank(heading, &RECIPE).is_some()
}

/// `Cq`, `C(t)`, `FAM Ct` or `Ct Mean`, but not `Ct SD` or `Delta Ct`.
pub fn is_cycles(heading: &str) -> bool {
    const OTHER: [&str; 11] = ["sd", "std", "se", "cv", "error", "threshold", "conf", "confidence", "delta", "δ", "δδ"];
    // Applied Biosystems writes a Cyrillic te for the subscript.
    let is_word = |word: &String| matches!(word.as_str(), "ct" | "cq" | "cp" | "crt" | "cт");
    let words: Vec<String> = table::words(heading).take(MAX_WORDS_OF_A_NAME + 1).collect();
    let is_named = is_word(&words.concat()) || words.first().into_iter().chain(words.last()).any(is_word);
    is_named && words.len() <= MAX_WORDS_OF_A_NAME && !words.iter().any(|word| OTHER.contains(&word.as_str()))
}

pub struct Candidate {
    pub label: String,
    pub kind: Kind,
    pub readings: Vec<Reading>,
}

impl Candidate {
    pub fn has_results(&self) -> bool {
        let is_result = |reading: &Reading| reading.value == Value::Silent || Value::of(&reading.raw).is_result();
        self.kind != Kind::Layout && self.readings.iter().any(is_result)
    }
}

/// The grids of the sheet at hand, and what the whole file has used of the limits.
#[derive(Default)]
pub struct Found {
    pub grids: Vec<Candidate>,
    pub notes: Vec<String>,
    count: usize,
    readings: usize,
}

impl Found {
    pub fn add(&mut self, label: String, kind: Kind, readings: Vec<Reading>) -> Result<()> {
        (self.count, self.readings) = (self.count + 1, self.readings + readings.len());
        if self.count > MAX_GRIDS {
            return Err(Error::over(MAX_GRIDS, "grids"));
        }
        if self.readings > MAX_READINGS {
            return Err(Error::over(MAX_READINGS, "values"));
        }
        self.grids.push(Candidate { label, kind, readings });
        Ok(())
    }
}

/// Reads only the lists of a cycler's results, and passes over its curves and setup, which are far longer.
pub fn cycles(sheet: &Sheet, found: &mut Found) -> Result<()> {
    let mut at = 0;
    while let rows @ [first, ..] = &sheet.rows[at..] {
        at += if list::heads_cycles(first) { list::read(sheet, rows, "", found)?.max(1) } else { 1 };
    }
    Ok(())
}

pub fn everything(sheet: &Sheet, found: &mut Found) -> Result<()> {
    let mut scan = Scan::default();
    let mut at = 0;
    while let rows @ [first, ..] = &sheet.rows[at..] {
        let used = if first.is_blank() { 0 } else { scan.read(sheet, rows, found)? };
        match used {
            0 => scan.title.consider(first),
            _ => scan.title.pass(),
        }
        at += used.max(1);
    }
    scan.finish(found)
}

#[derive(Default)]
struct Scan {
    title: Title,
    /// The grids that each list gave.
    lists: Vec<std::ops::Range<usize>>,
    /// Why a list could not be read. Its remains would pass for another, so no more are looked for.
    broken_list: Option<Error>,
    /// Whether the last row that was passed over could be a plate's, so that no bare plate starts here.
    is_amid_numbers: bool,
}

impl Scan {
    fn read(&mut self, sheet: &Sheet, rows: &[Row], found: &mut Found) -> Result<usize> {
        let (title, before) = (self.title.text.as_str(), found.grids.len());
        let mut used = blocks::read(rows, title, found)?;
        if used == 0 && self.broken_list.is_none() {
            match list::read(sheet, rows, title, found) {
                Ok(0) => {}
                Ok(taken) => {
                    self.lists.push(before..found.grids.len());
                    used = taken;
                }
                Err(error @ Error::Invalid(_)) => self.broken_list = Some(error),
                Err(error) => return Err(error),
            }
        }
        for shape in [plate::read, across::read] {
            used = if used == 0 { shape(rows, title, found)? } else { used };
        }
        let is_long = used == 0 && plate::is_long(&rows[0]);
        if is_long && !self.is_amid_numbers {
            // Without a header of its own, a plate may follow another section's table.
            let is_its_own = self.title.is_last_line || self.title.is_declared || is_layout(title);
            used = plate::read_bare(rows, if is_its_own { title } else { "" }, found)?;
        }
        self.is_amid_numbers = is_long && used == 0;
        Ok(used)
    }

    /// Beside a plate, a list that repeats it is the maker's summary, and one that cannot be read is no loss.
    fn finish(self, found: &mut Found) -> Result<()> {
        let is_listed = |at: usize| self.lists.iter().any(|list| list.contains(&at));
        let plates = found.grids.iter().enumerate().filter(|(at, grid)| !is_listed(*at) && grid.has_results());
        let plates: Vec<FxHashMap<_, _>> = plates
            .map(|(_, grid)| grid.readings.iter().map(|reading| (reading.well, Value::of(&reading.raw))).collect())
            .collect();
        if let Some(error) = self.broken_list {
            if plates.is_empty() {
                return Err(error);
            }
            found.notes.push(format!("a list beside the plate was left out: {error}"));
        }
        for list in self.lists.into_iter().rev() {
            if found.grids[list.clone()].iter().any(|grid| plates.iter().any(|plate| repeats(grid, plate))) {
                found.grids.drain(list);
            }
        }
        Ok(())
    }
}

/// Summaries round to three places.
fn repeats(list: &Candidate, plate: &FxHashMap<Option<crate::session::Well>, Value>) -> bool {
    let mut numbers =
        list.readings.iter().filter_map(|read| Some((read.well, Value::of(&read.raw).number()?))).peekable();
    let is_there = |(well, number): (_, f64)| {
        plate.get(&well).and_then(|value| value.number()).is_some_and(|other| (other - number).abs() < 1e-3)
    };
    numbers.peek().is_some() && numbers.all(is_there)
}

/// What the next grid is called: the last "Label:" or "Plate:", or else the last line with one cell or a "Name".
#[derive(Default)]
struct Title {
    text: String,
    is_declared: bool,
    is_last_line: bool,
}

impl Title {
    fn consider(&mut self, row: &Row) {
        if row.is_blank() {
            return;
        }
        let (word, rest) = row.first().split_once(':').unwrap_or_default();
        let second = row.filled().nth(1).map(|(_, cell)| cell);
        self.is_last_line = second.is_none();
        if table::rank(word, &["label", "plate"]).is_some() {
            let name = if rest.is_empty() { second.unwrap_or_default() } else { rest.trim() };
            (self.text, self.is_declared) = (label([name]), true);
        } else if second.is_none() && is_layout(row.first()) {
            (self.text, self.is_declared) = (label([row.first()]), false);
        } else if !self.is_declared && table::rank(word, &["temperature"]).is_none() {
            match second {
                None if row.width() > 2 && Value::of(row.first()).is_result() => {}
                None => self.text = label([row.first()]),
                Some(name) if row.first() == "Name" && row.count() == 2 => self.text = label([name]),
                Some(_) => {}
            }
        }
    }

    /// The next grid may share this one's title, but is not a layout for that.
    fn pass(&mut self) {
        self.is_declared = false;
        if is_layout(&self.text) {
            self.text.clear();
        }
    }
}

pub fn label<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let parts = parts.into_iter().filter(|part| !part.is_empty()).take(4);
    parts.map(|part| shorten(part, MAX_TEXT)).collect::<Vec<_>>().join(", ")
}

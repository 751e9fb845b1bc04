//! The reagents that a cell names.

use rustc_hash::FxHashMap;

use crate::formats::text::{joins_locants, quote, unguard};

/// Between the names in one cell.
const MARKS: [char; 6] = [';', '|', '+', '&', ',', '/'];
/// The same where the names are not known. Those that names hold least often come first.
const SEPARATORS: [&str; 7] = [";", "|", " + ", " & ", ", ", "+", ","];
/// A name with more marks in it is found only when it has a cell to itself, or a `separator` is given.
const MAX_MARKS_IN_NAME: usize = 16;
/// What people write where nothing was added.
const NOTHING: [&str; 4] = ["-", "–", "none", "n/a"];

/// A session's names.
pub struct Names<'a> {
    exact: FxHashMap<&'a str, &'a str>,
    /// None where several differ only in case.
    folded: FxHashMap<String, Option<&'a str>>,
    longest: usize,
    most_marks: usize,
}

/// How a cell can be cut into names up to one of its marks.
#[derive(Clone, Copy)]
struct Cut<'a> {
    from: usize,
    last: &'a str,
    is_ambiguous: bool,
}

impl<'a> Names<'a> {
    pub fn new(names: &'a [String]) -> Self {
        let mut folded = FxHashMap::default();
        for name in names {
            folded.entry(name.trim().to_lowercase()).and_modify(|only| *only = None).or_insert(Some(name.as_str()));
        }
        let most = |measure: fn(&String) -> usize| names.iter().map(measure).max().unwrap_or(0);
        Self {
            exact: names.iter().map(|name| (name.as_str(), name.as_str())).collect(),
            folded,
            longest: most(String::len),
            most_marks: most(|name| name.matches(MARKS).count()).min(MAX_MARKS_IN_NAME),
        }
    }

    /// The exact name, or else the only one that differs from `text` in case alone.
    pub fn find(&self, text: &str) -> Option<&'a str> {
        let text = text.trim();
        let exact = [text, unguard(text)].into_iter().find_map(|text| self.exact.get(text).copied());
        // A letter's other case can take three times its bytes.
        let may_fit = text.len() <= 3 * self.longest + 1;
        exact.or_else(|| *self.folded.get(&may_fit.then(|| unguard(text).to_lowercase())?)?)
    }

    /// The names in a cell, or why it cannot be read.
    pub fn all_in(&self, cell: &str, separator: Option<&str>) -> Result<Vec<&'a str>, String> {
        if let Some(name) = self.find(cell) {
            return Ok(vec![name]);
        }
        if NOTHING.iter().any(|word| cell.eq_ignore_ascii_case(word)) {
            return Ok(Vec::new());
        }
        match separator {
            Some(separator) => {
                pieces(cell, separator).map(|name| self.find(name).ok_or_else(|| self.unknown(name))).collect()
            }
            None => self.cut(cell.trim_end_matches([';', '|', ',', ' '])),
        }
    }

    /// Names hold the marks that part them, so every way to cut the cell is tried.
    fn cut(&self, cell: &str) -> Result<Vec<&'a str>, String> {
        let ends: Vec<usize> = cell.match_indices(MARKS).map(|(at, _)| at).chain([cell.len()]).collect();
        let start = |piece: usize| if piece == 0 { 0 } else { ends[piece - 1] + 1 };
        let mut cuts = FxHashMap::from_iter([(0, Cut { from: 0, last: "", is_ambiguous: false })]);
        let mut furthest = 0;
        for from in 0..ends.len() {
            let Some(&Cut { is_ambiguous, .. }) = cuts.get(&from) else { continue };
            furthest = from;
            for (to, &end) in (from + 1..).zip(&ends[from..]).take(self.most_marks + 1) {
                let Some(last) = self.find(&cell[start(from)..end]) else { continue };
                cuts.entry(to).and_modify(|cut| cut.is_ambiguous = true).or_insert(Cut { from, last, is_ambiguous });
            }
        }
        match cuts.get(&ends.len()) {
            None => Err(self.unknown(cell[start(furthest)..].trim())),
            Some(cut) if cut.is_ambiguous => {
                Err(format!("{} can be cut into names in two ways; give `separator`", quote(cell)))
            }
            Some(cut) => {
                let back = std::iter::successors(Some(cut), |cut| cuts.get(&cut.from).filter(|_| cut.from > 0));
                let mut names: Vec<_> = back.map(|cut| cut.last).collect();
                names.reverse();
                Ok(names)
            }
        }
    }

    /// Whether a cell holds any name, be it beside an unknown one.
    pub fn occur_in(&self, cell: &str, separator: Option<&str>) -> bool {
        self.all_in(cell, separator).is_ok_and(|names| !names.is_empty())
            || cell.split(MARKS).any(|piece| self.find(piece).is_some())
    }

    fn unknown(&self, text: &str) -> String {
        match self.folded.contains_key(&text.to_lowercase()) {
            true => format!("several reagents differ from {} only in case; spell it exactly", quote(text)),
            false => format!("no reagent is called {}", quote(text)),
        }
    }
}

pub fn pieces<'c>(cell: &'c str, separator: &str) -> impl Iterator<Item = &'c str> {
    cell.split(separator).map(str::trim).filter(|name| !name.is_empty())
}

/// Whether `separator` stands between names in `cell`, and not inside one as in (+)-limonene, NAD+ or 2,4-D.
pub fn parts(cell: &str, separator: &str) -> bool {
    let is_balanced = |piece: &str| piece.matches(['(', '[']).count() == piece.matches([')', ']']).count();
    let is_between = |(at, _): (usize, &str)| {
        let (before, after) = (&cell[..at], &cell[at + separator.len()..]);
        match separator {
            "," => !joins_locants(before, after),
            "+" => !before.is_empty() && !after.is_empty() && !after.starts_with('+'),
            _ => true,
        }
    };
    cell.contains(separator) && cell.match_indices(separator).all(is_between) && cell.split(separator).all(is_balanced)
}

/// The first of the usual separators that parts any of `cells`.
pub fn usual_separator<'c>(cells: impl Iterator<Item = &'c str> + Clone) -> Option<&'static str> {
    SEPARATORS.into_iter().find(|separator| cells.clone().any(|cell| parts(cell, separator)))
}

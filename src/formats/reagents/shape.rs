//! Whether a text is FASTA, a table, or one name a line.

use std::borrow::Cow;

use itertools::Itertools;

use super::{Format, Options, header};
use crate::formats::table::{Row, Sheet, Text};
use crate::formats::text::{joins_locants, quote};
use crate::formats::{Error, Result};

/// How many lines show what shape a list has.
const SAMPLE: usize = 2000;

fn filled_lines(text: &Text) -> impl Iterator<Item = (usize, &str)> + Clone {
    text.lines().map(|(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty())
}

pub fn is_fasta(text: &Text, format: Option<Format>) -> Result<bool> {
    if format.is_some() {
        return Ok(format == Some(Format::Fasta));
    }
    let lines = || filled_lines(text).map(|(_, line)| line).filter(|line| !line.starts_with([';', '#']));
    let is_name = |line: &str| line.starts_with('>');
    if !lines().next().is_some_and(is_name) {
        return Ok(false);
    }
    let is_sequence = |line: &str| line.chars().all(|c| c.is_ascii_alphabetic() || "*-. ".contains(c));
    let alternates = lines().tuple_windows().all(|(one, next)| is_sequence(next) || is_name(next) && !is_name(one));
    if alternates && lines().filter(|line| is_name(line)).nth(1).is_some() {
        return Ok(true);
    }
    Err(Error::ask("format", "the list begins with \">\"; give `fasta` for the names of sequences, or `lines`"))
}

/// The names, and a note on how they were taken.
pub fn fasta(text: &Text) -> Result<(Sheet, &'static str)> {
    fn title(line: &str) -> &str {
        line.trim().strip_prefix('>').unwrap_or_default().trim()
    }
    fn id(line: &str) -> &str {
        title(line).split_whitespace().next().unwrap_or_default()
    }
    if let Some((line, _)) = filled_lines(text).find(|&(_, line)| line == ">") {
        return Err(Error::at(line, "the name is missing"));
    }
    let ids = text.column(|line| id(line).into())?;
    let are_distinct = ids.filled_rows().map(Row::first).all_unique();
    Ok(match are_distinct {
        true => (ids, "read as FASTA: each name is the first word after \">\", and the sequences were left out"),
        false => (
            text.column(|line| title(line).into())?,
            "read as FASTA: each name is the whole line after \">\", and the sequences were left out",
        ),
    })
}

/// As a table if it has a header or most of its lines have a separator, and otherwise as one column.
pub fn split(text: &Text, options: Options<'_>) -> Result<Sheet> {
    let headed = text.previews().filter_map(|sheet| {
        let header = header::known(&sheet, options).ok().flatten().filter(|header| header.count() > 1)?;
        Some((header.count(), sheet.separator?))
    });
    if let Some((_, separator)) = headed.max_by_key(|&(headings, _)| headings) {
        return text.split(separator);
    }

    let lines = filled_lines(text).filter(|(_, line)| !line.starts_with("# "));
    let lines = lines.map(|(number, line)| (number, unpadded(line))).filter(|(_, line)| !line.is_empty());
    let lines: Vec<_> = lines.take(SAMPLE).collect();
    if lines.iter().any(|(_, line)| line.contains('\t')) {
        return text.split(b'\t');
    }
    let uses = [',', '|', ';'].map(|separator| Use::of(separator, &lines));
    let most = uses.into_iter().max_by_key(|used| used.lines.len()).expect("there are separators");
    let wants_table = options.format.is_some()
        || options.column.is_some()
        || options.wells.is_some() && !super::is_none(options.wells);
    let is_common = most.lines.len() >= lines.len().min(2)
        && (4 * most.lines.len() >= 3 * lines.len() || 2 * most.tight >= lines.len());
    match most.lines.first() {
        Some(&(number, line)) if is_common && !wants_table && 2 * most.tight < most.lines.len() => {
            let choice = "give `lines` if each line is one name, or `table` if these are columns";
            Err(Error::ask("format", format!("line {number} reads {}; {choice}", quote(line))))
        }
        Some(_) if is_common || options.format.is_some() => text.split(most.separator as u8),
        _ => text.column(|line| unquoted(unpadded(line))),
    }
}

/// The lines that a separator splits.
struct Use<'a> {
    separator: char,
    lines: Vec<(usize, &'a str)>,
    /// How many of them have no space after it. With one, it may be the punctuation of "Ethanol, absolute".
    tight: usize,
}

impl<'a> Use<'a> {
    fn of(separator: char, lines: &[(usize, &'a str)]) -> Self {
        let mut used = Self { separator, lines: Vec::new(), tight: 0 };
        for &(number, line) in lines.iter().filter(|(_, line)| unquoted(line) == *line) {
            let sides = line.match_indices(separator).map(|(at, _)| (&line[..at], &line[at + 1..]));
            let mut splits = sides.filter(|(before, after)| separator != ',' || !joins_locants(before, after));
            if let Some((_, after)) = splits.next() {
                used.lines.push((number, line));
                used.tight += usize::from(!after.starts_with(' '));
            }
        }
        used
    }
}

/// Without the empty cells that a spreadsheet saves beside its one column.
fn unpadded(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|'))
}

/// Without the quotes that CSV puts around a whole cell.
fn unquoted(line: &str) -> Cow<'_, str> {
    let inner = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    match inner.filter(|inner| !inner.replace("\"\"", "").contains('"')) {
        Some(inner) => inner.replace("\"\"", "\"").into(),
        None => line.into(),
    }
}

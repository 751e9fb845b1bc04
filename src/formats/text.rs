//! Keeps users' text as text in spreadsheets, markup and messages.

use std::borrow::Cow;

/// A spreadsheet runs a CSV cell that begins with one of these.
const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
const MAX_QUOTED: usize = 60;
const MAX_LISTED: usize = 12;

fn needs_guard(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(FORMULA)
}

/// Puts an apostrophe before a cell that a spreadsheet would run.
pub fn guard(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// Whether a spreadsheet would do more with a cell than show it wrongly, as it does `-80 box`.
pub fn may_run(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(['=', '@']) || text.starts_with(FORMULA) && text.contains(['(', '|', '!'])
}

/// Undoes [`guard`].
pub fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

/// Escapes for XML and HTML, in elements and in quoted attributes.
pub fn markup(text: &str) -> String {
    let unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.replace(unwritable, " ")).into_owned()
}

/// At most `limit` characters, the last an ellipsis if any were cut.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit - 1).chain(['…']).collect(),
        None => text.into(),
    }
}

/// A cell as a message shows it.
pub fn quote(text: &str) -> String {
    format!("{:?}", shorten(text, MAX_QUOTED))
}

/// The first few of `parts`, for a message.
pub fn list(parts: impl IntoIterator<Item = String>) -> String {
    let mut parts = parts.into_iter();
    let shown = parts.by_ref().take(MAX_LISTED).collect::<Vec<_>>().join(", ");
    match parts.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// A note that names the lines that were left out, if there are any.
pub fn left_out<'a>(why: &str, lines: impl IntoIterator<Item = (usize, &'a str)>) -> Option<String> {
    let lines = list(lines.into_iter().map(|(line, text)| format!("line {line} {}", quote(text))));
    (!lines.is_empty()).then(|| format!("left out {why}: {lines}"))
}

/// Whether the comma between two texts joins the locants of a chemical name, as in 2,4-D or N,N'-dimethylurea.
pub fn joins_locants(before: &str, after: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || "'′".contains(c);
    let rest = after.trim_start_matches(is_part);
    let lengths = [before.len() - before.trim_end_matches(is_part).len(), after.len() - rest.len()];
    lengths.iter().all(|length| (1..=4).contains(length)) && rest.starts_with(['-', ',', ')', ']'])
}

/// Collects rows as CSV with CRLF line ends.
pub struct Csv(csv::Writer<Vec<u8>>);

impl Csv {
    pub fn new() -> Self {
        Self(csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).flexible(true).from_writer(Vec::new()))
    }

    /// Every cell is guarded; none of our numbers is negative.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.exact_row(cells.into_iter().map(|cell| guard(cell.as_ref()).into_owned()));
    }

    /// For a robot, which must get each cell as it is.
    pub fn exact_row(&mut self, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        self.0.write_record(cells).expect("writing to memory cannot fail");
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.into_inner().expect("writing to memory cannot fail")
    }
}

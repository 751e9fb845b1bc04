//! What a cell says about an experiment.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::text::quote;
use super::{Error, Result};

/// Spreadsheets write TRUE and FALSE in their own language.
const YES: [&str; 14] =
    ["yes", "y", "true", "+", "pos", "positive", "ja", "oui", "si", "sí", "wahr", "vrai", "verdadero", "vero"];
const NO: [&str; 11] = ["no", "n", "false", "neg", "negative", "nein", "non", "falsch", "faux", "falso", "nee"];
/// As BioTek, Tecan, BMG and SoftMax write it.
const OVERFLOW: [&str; 5] = ["ovrflw", "over", "overflow", "#sat", "saturated"];
/// As QuantStudio, AriaMx and others write it.
const NO_AMPLIFICATION: [&str; 6] = ["undetermined", "undet", "undet.", "no ct", "no cq", "no amp"];
/// The Ct that some cyclers give a well that did not amplify.
const NEVER: f64 = 999.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Blank,
    Number(f64),
    /// The detector overflowed: the strongest signal there is.
    Over,
    /// Nothing amplified in a qPCR: the weakest signal there is.
    Silent,
    /// A yes or no in words.
    Said(bool),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark itself, and the one that groups thousands beside it.
    fn symbols(self) -> (char, char) {
        match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        }
    }

    fn parse(self, cell: &str) -> Option<f64> {
        let (decimal, thousands) = self.symbols();
        let cell = cell.replace('−', "-");
        let (whole, rest) = cell.split_at(cell.find([decimal, 'e', 'E']).unwrap_or(cell.len()));
        let groups_digits = |c: char| c == thousands || c.is_whitespace() || matches!(c, '\'' | '’');
        let mut groups = whole.trim_start_matches(['+', '-']).split(groups_digits);
        let leading = groups.next()?;
        if !groups.all(|group| group.len() == 3 && (1..=3).contains(&leading.len()) && !leading.starts_with('0')) {
            return None;
        }
        let plain = whole.replace(groups_digits, "") + &rest.replace(decimal, ".");
        plain.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

/// A cell's readings with a decimal point and with a decimal comma.
fn numbers(cell: &str) -> [Option<f64>; 2] {
    if !cell.starts_with(|c: char| c.is_ascii_digit() || "+-−.,".contains(c)) {
        return [None; 2];
    }
    [DecimalMark::Point, DecimalMark::Comma].map(|mark| mark.parse(cell))
}

/// Whether the cell says that there is no value.
pub fn is_missing(cell: &str) -> bool {
    ["", "-", "n/a", "nan", "#n/a"].iter().any(|word| cell.eq_ignore_ascii_case(word)) || cell == "NA"
}

/// Whether the point in `cell` may be a decimal point or mark thousands.
pub fn is_ambiguous(cell: &str) -> bool {
    cell.contains('.') && matches!(numbers(cell), [Some(point), Some(comma)] if point != comma)
}

impl Value {
    /// A number that could be read in two ways is read with a decimal point, for want of its neighbours.
    pub fn of(cell: &str) -> Self {
        let among = |words: &[&str]| cell.len() < 16 && words.contains(&cell.to_lowercase().as_str());
        match numbers(cell) {
            _ if cell.is_empty() => Self::Blank,
            [Some(number), _] | [_, Some(number)] => Self::Number(number),
            _ if among(&YES) => Self::Said(true),
            _ if among(&NO) => Self::Said(false),
            _ if among(&OVERFLOW) => Self::Over,
            _ if among(&NO_AMPLIFICATION) => Self::Silent,
            _ if cell.strip_prefix('>').is_some_and(|limit| numbers(limit.trim()) != [None; 2]) => Self::Over,
            _ => Self::Unknown,
        }
    }

    pub fn is_result(self) -> bool {
        !matches!(self, Self::Blank | Self::Unknown)
    }

    pub fn number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// A yes or no in words, or as 1 or 0.
    pub fn truth(self) -> Option<bool> {
        match self {
            Self::Said(yes) => Some(yes),
            Self::Number(1.0) => Some(true),
            Self::Number(0.0) => Some(false),
            _ => None,
        }
    }
}

/// Reads cells that belong together. `1,234` is either of two numbers, and its neighbours tell which.
pub struct Numbers {
    /// The decimal mark to assume for `1.234`, and for `1,234`.
    marks: [Option<DecimalMark>; 2],
    /// A lone minus may stand for "not measured", so it is a no only beside a plus.
    has_plus: bool,
}

impl Numbers {
    /// Semicolons between cells speak for decimal commas. A point in a number that a workbook `typed` is a decimal one.
    pub fn among<'a>(
        cells: impl Iterator<Item = &'a str>,
        separator: Option<u8>,
        typed: bool,
        given: Option<DecimalMark>,
    ) -> Self {
        use DecimalMark::{Comma, Point};
        let (mut point, mut comma, mut hundreds, mut has_plus) = (false, false, false, false);
        for cell in cells {
            has_plus |= cell == "+";
            match numbers(cell) {
                [Some(_), None] => point = true,
                [None, Some(_)] => comma = true,
                // 985 beside 1.165 hints at thousands.
                [Some(one), Some(other)] => hundreds |= one == other && (100.0..1000.0).contains(&one),
                [None, None] => {}
            }
        }
        let mut marks = match (point, comma) {
            _ if given.is_some() => [given; 2],
            (true, false) => [Some(Point); 2],
            (false, true) => [Some(Comma); 2],
            (false, false) if !hundreds => [Some(Point), (separator == Some(b';')).then_some(Comma)],
            _ => [None; 2],
        };
        if typed {
            marks[0] = Some(Point);
        }
        Self { marks, has_plus }
    }

    /// A count of cycles has no thousands, and each cycler has its own way to write that there is none.
    pub fn cycles(cell: &str) -> Value {
        let is_none = || ["nan", "n/a", "na", "-", "--", "---"].contains(&cell.to_lowercase().as_str());
        match numbers(cell).into_iter().flatten().min_by(|one, other| one.abs().total_cmp(&other.abs())) {
            Some(cycles) if cycles > 0.0 && cycles != NEVER => Value::Number(cycles),
            Some(_) => Value::Silent,
            None if is_none() || cell.starts_with('>') && Value::of(cell) == Value::Over => Value::Silent,
            None => Value::of(cell),
        }
    }

    pub fn read(&self, line: usize, cell: &str) -> Result<Value> {
        match numbers(cell) {
            [Some(point), Some(comma)] if point != comma => match self.marks[usize::from(cell.contains(','))] {
                Some(DecimalMark::Point) => Ok(Value::Number(point)),
                Some(DecimalMark::Comma) => Ok(Value::Number(comma)),
                None => {
                    let cell = quote(cell);
                    let choice = format!("{cell} is {point} with `decimal` set to point, or {comma} with comma");
                    Err(Error::ask("decimal", format!("line {line}: {choice}; say which")))
                }
            },
            _ if self.has_plus && matches!(cell, "-" | "−" | "–") => Ok(Value::Said(false)),
            _ => Ok(Value::of(cell)),
        }
    }
}

//! The line between yes and no, and the band beside it in which a no is not trusted.

use serde::{Deserialize, Serialize};
use utoipa::openapi::schema::{ObjectBuilder, OneOfBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::cloud::Cloud;
use crate::formats::readings::Value;
use crate::session::Answer;

/// A no is in doubt once it lies this many standard deviations from the negatives, and halfway to the threshold.
const DOUBT: f64 = 2.5;
/// Each hit is a chance to lose one, so on a plate of nothing but hits the doubt begins this much sooner.
const CAUTION: f64 = 0.72;
/// In a qPCR, where most negatives have no number, it is in doubt within a factor of two in template.
const DOUBT_IN_CYCLES: f64 = 1.0;

/// The side of the threshold on which a value is a yes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Above,
    Below,
}

impl Direction {
    /// Turns a value into a strength, which rises towards yes, and back.
    pub(super) fn orient(self, value: f64) -> f64 {
        if self == Self::Above { value } else { 0.0 - value }
    }
}

impl std::fmt::Display for Direction {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(if *self == Self::Above { "above" } else { "below" })
    }
}

/// Where the threshold comes from.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Line {
    At(f64),
    /// The suggested one, if the file has measurements.
    Auto,
}

impl std::str::FromStr for Line {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().parse::<f64>() {
            Ok(value) if value.is_finite() => Ok(Self::At(value)),
            _ if text == "auto" => Ok(Self::Auto),
            _ => Err("give the number that parts yes from no, or `auto`".into()),
        }
    }
}

impl TryFrom<String> for Line {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl PartialSchema for Line {
    fn schema() -> RefOr<Schema> {
        let auto = ObjectBuilder::new().schema_type(Type::String).enum_values(Some(["auto"]));
        OneOfBuilder::new().item(f64::schema()).item(auto).into()
    }
}

impl ToSchema for Line {}

impl std::fmt::Display for Line {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Self::At(value) = self { value.fmt(formatter) } else { formatter.write_str("auto") }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Threshold {
    /// A yes lies beyond it.
    pub value: f64,
    pub yes: Direction,
    /// A well that falls short of the threshold by less than this is tested again.
    pub margin: f64,
}

impl std::fmt::Display for Threshold {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "yes {} {}", self.yes, self.value)
    }
}

impl Threshold {
    /// With the margin that the spread of the negatives among `values` calls for.
    pub fn among(value: f64, yes: Direction, values: &[f64], cycles: bool) -> Self {
        let line = yes.orient(value);
        let below: Vec<f64> = values.iter().map(|&value| yes.orient(value)).filter(|&at| at <= line).collect();
        let hits = 1.0 - below.len() as f64 / values.len() as f64;
        let margin = match Cloud::of(below) {
            _ if cycles => DOUBT_IN_CYCLES,
            Some(Cloud { centre, spread }) => {
                let trusted = (DOUBT * spread).max((line - centre) / 2.0) * (1.0 - CAUTION * hits * hits);
                (line - centre - trusted).max(0.0)
            }
            None => 0.0,
        };
        Self { value, yes, margin: rounded(margin, margin / 100.0) }
    }

    pub fn is_near(&self, number: f64) -> bool {
        (0.0..self.margin).contains(&self.yes.orient(self.value - number))
    }
}

/// Neither a blank nor an unknown word is ever a no. On a scale of cycles, no amplification is the latest of all.
pub fn judge(value: Value, threshold: Option<Threshold>, cycles: bool) -> Answer {
    match (value, threshold) {
        (Value::Number(number), Some(Threshold { value, yes, .. })) => (yes.orient(number) > yes.orient(value)).into(),
        (Value::Over, Some(threshold)) => (threshold.yes == Direction::Above).into(),
        (Value::Silent, _) => (cycles && threshold.is_some_and(|threshold| threshold.yes == Direction::Above)).into(),
        (other, _) => other.truth().map_or(Answer::Failed, Answer::from),
    }
}

/// The number with the fewest digits that lies within `slack` of `value`.
pub(super) fn rounded(value: f64, slack: f64) -> f64 {
    let mut roundings = (0..16).filter_map(|digits| format!("{value:.digits$e}").parse::<f64>().ok());
    roundings.find(|rounding| (rounding - value).abs() <= slack).unwrap_or(value)
}

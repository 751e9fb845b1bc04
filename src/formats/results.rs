//! From a grid of values to a round's answers, with the checks that keep a bad or wrong plate out of the evidence.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::readings::{Grid, Reading, Value};
use super::text::{list, quote};
use super::worklist::{Mixture, Role};
use super::{Error, Result};
use crate::evidence::QueryId;
use crate::session::{Answer, Round, Session, Well};

/// The side of the threshold on which a value is a yes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Above,
    Below,
}

/// A value equal to the threshold is a no.
#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    pub value: f64,
    pub yes: Direction,
}

impl std::fmt::Display for Threshold {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let side = if self.yes == Direction::Above { "above" } else { "below" };
        write!(formatter, "yes {side} {}", self.value)
    }
}

/// A query's answer, and the cell that it came from.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ReadAnswer {
    pub query_id: QueryId,
    #[schema(required)]
    pub well: Option<Well>,
    pub raw: String,
    pub answer: Answer,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ReadControl {
    pub well: Well,
    /// False for a blank, and true for a positive control.
    pub expected: bool,
    /// Empty if the file has no value for the well.
    pub raw: String,
    pub passed: bool,
}

/// What a file says about a round.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Results {
    pub answers: Vec<ReadAnswer>,
    /// The round's queries for which the file has no value. They stay as they are.
    pub unanswered: Vec<QueryId>,
    pub controls: Vec<ReadControl>,
}

impl Results {
    pub fn new(session: &Session, round: &Round, grid: &Grid, threshold: Option<Threshold>) -> Result<Self> {
        let mixtures = Mixture::of(session, round);
        let readings = match_up(round, &mixtures, grid)?;
        // Only when nothing else is there can 1 and 0 be taken for yes and no.
        let is_measured = |reading: &&&Reading| reading.value.is_result() && reading.value.truth().is_none();
        if let Some(reading) = readings.iter().flatten().find(is_measured).filter(|_| threshold.is_none()) {
            let (line, raw) = (reading.line, quote(&reading.raw));
            let remedy = "give `threshold`, and `yes` as above or below";
            return Err(Error::invalid(format!("threshold: line {line} has the measurement {raw}; {remedy}")));
        }

        let mut results = Self::default();
        for (&Mixture { role, well, .. }, reading) in mixtures.iter().zip(readings) {
            let answer = reading.and_then(|reading| judge(reading.value, threshold));
            let raw = reading.map(|reading| reading.raw.clone()).unwrap_or_default();
            match (role, answer) {
                (Role::Query(query_id), Some(answer)) => {
                    results.answers.push(ReadAnswer { query_id, well, raw, answer })
                }
                (Role::Query(query_id), None) => results.unanswered.push(query_id),
                (control, _) => {
                    let expected = control == Role::Positive;
                    let passed = answer == Some(expected.into());
                    results.controls.extend(well.map(|well| ReadControl { well, expected, raw, passed }));
                }
            }
        }
        if results.answers.is_empty() {
            return Err(Error::invalid(format!("the file has no value for any query of round {}", round.number)));
        }
        Ok(results)
    }

    /// Why the answers should not count, if a control failed. One without a value vouches for nothing.
    pub fn doubt(&self) -> Option<String> {
        let describe = |control: &ReadControl| {
            let kind = if control.expected { "the positive control" } else { "the blank" };
            match control.raw.as_str() {
                "" => format!("{kind} in {} has no value", control.well),
                raw => format!(
                    "{kind} in {} reads {}, which is not a {}",
                    control.well,
                    quote(raw),
                    Answer::from(control.expected)
                ),
            }
        };
        Some(list(self.controls.iter().filter(|control| !control.passed).map(describe))).filter(|text| !text.is_empty())
    }
}

/// Neither a blank nor an unknown word is ever a no.
fn judge(value: Value, threshold: Option<Threshold>) -> Option<Answer> {
    Some(match (value, threshold) {
        (Value::Blank, _) => return None,
        (Value::Number(number), Some(Threshold { value, yes: Direction::Above })) => (number > value).into(),
        (Value::Number(number), Some(Threshold { value, yes: Direction::Below })) => (number < value).into(),
        (Value::Over, Some(threshold)) => (threshold.yes == Direction::Above).into(),
        (other, _) => other.truth().map_or(Answer::Failed, Answer::from),
    })
}

/// The reading of each mixture. Wells that the round left empty are passed over.
fn match_up<'a>(round: &Round, mixtures: &[Mixture], grid: &'a Grid) -> Result<Vec<Option<&'a Reading>>> {
    let by_well: FxHashMap<Well, usize> = mixtures.iter().zip(0..).filter_map(|(m, at)| Some((m.well?, at))).collect();
    let by_role: FxHashMap<Role, usize> = mixtures.iter().map(|mixture| mixture.role).zip(0..).collect();
    let number = round.number;
    let mut matched = vec![None; mixtures.len()];
    for reading in grid.readings.iter().filter(|reading| reading.value != Value::Blank) {
        let misfit = |problem: String| Error::Mismatch(format!("line {}: {problem}", reading.line));
        let at = match (reading.query, reading.well, &round.layout) {
            (Some(id), well, _) => match by_role.get(&Role::Query(id)) {
                None => return Err(misfit(format!("query {id} is not in round {number}"))),
                Some(&at) if well.is_some_and(|well| by_well.get(&well) != Some(&at)) => {
                    return Err(misfit(format!("query {id} was not issued for the well on this line")));
                }
                Some(at) => Some(at),
            },
            (None, Some(well), Some(layout)) if layout.wells.contains(well) => by_well.get(&well),
            (None, Some(well), Some(layout)) => {
                let count = layout.wells.count();
                return Err(Error::at(
                    reading.line,
                    format!("round {number} is on {count} wells, which do not reach {well}"),
                ));
            }
            (None, ..) => {
                let remedy = "upload its worklist, or another list with a column query_id";
                return Err(Error::invalid(format!("round {number} has no wells; {remedy}")));
            }
        };
        if let Some(first) = at.and_then(|&at| matched[at].replace(reading)) {
            return Err(Error::at(reading.line, format!("line {} is about the same experiment", first.line)));
        }
    }
    Ok(matched)
}

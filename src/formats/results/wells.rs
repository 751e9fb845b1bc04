//! Which of a grid's readings belong to which of a round's mixtures.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::suggestion::Sample;
use super::threshold::{Threshold, judge};
use crate::formats::readings::{Grid, Reading, Value};
use crate::formats::text::shorten;
use crate::formats::worklist::{Mixture, Role};
use crate::formats::{Error, Result};
use crate::session::{Answer, Round, Well};

/// Of the raw text that the log keeps for the replicates of one experiment.
const MAX_RAW: usize = 200;

/// A mixture with its readings: one, several replicates, or none.
pub struct Measured<'a> {
    pub mixture: Mixture,
    pub readings: Vec<&'a Reading>,
}

impl Measured<'_> {
    pub fn raw(&self) -> String {
        let cells = self.readings.iter().take(MAX_RAW).map(|reading| match reading.raw.as_str() {
            "" => "no Ct",
            raw => raw,
        });
        shorten(&cells.collect::<Vec<_>>().join("; "), MAX_RAW).into()
    }

    pub fn number(&self) -> Option<f64> {
        mean(self.readings.iter().map(|reading| reading.value))
    }

    /// What the readable replicates say, each answer once.
    pub fn answers(&self, threshold: Option<Threshold>, cycles: bool) -> Vec<bool> {
        let answers = self.readings.iter().map(|reading| judge(reading.value, threshold, cycles));
        answers.filter_map(Answer::result).unique().collect()
    }
}

/// Of the numbers among replicates.
pub fn mean(values: impl Iterator<Item = Value>) -> Option<f64> {
    let numbers: Vec<f64> = values.filter_map(Value::number).collect();
    numbers.iter().map(|number| number / numbers.len() as f64).reduce(|sum, share| sum + share)
}

pub struct Wells<'a> {
    pub measured: Vec<Measured<'a>>,
    /// The readings of wells that the round left empty.
    pub spare: Vec<&'a Reading>,
}

impl<'a> Wells<'a> {
    pub fn new(round: &Round, mixtures: Vec<Mixture>, grid: &'a Grid) -> Result<Self> {
        let by_well: FxHashMap<Well, usize> =
            mixtures.iter().zip(0..).filter_map(|(m, at)| Some((m.well?, at))).collect();
        let by_role: FxHashMap<Role, usize> = mixtures.iter().map(|mixture| mixture.role).zip(0..).collect();
        let measured = mixtures.into_iter().map(|mixture| Measured { mixture, readings: Vec::new() }).collect();
        let (mut wells, number) = (Self { measured, spare: Vec::new() }, round.number);
        for reading in grid.readings.iter().filter(|reading| reading.value != Value::Blank) {
            let misfit = |problem: String| Error::Mismatch(format!("line {}: {problem}", reading.line));
            let at = match (reading.query, reading.well, &round.layout) {
                (Some(id), well, layout) => match by_role.get(&Role::Query(id)) {
                    None => return Err(misfit(format!("query {id} is not in round {number}"))),
                    Some(at) if layout.is_some() && well.is_some_and(|well| by_well.get(&well) != Some(at)) => {
                        return Err(misfit(format!("query {id} was not issued for the well on this line")));
                    }
                    at => at,
                },
                // A lab may fill the wells of the positive control before the session knows a mixture for them.
                (None, Some(well), Some(layout)) if layout.positive.is_none() && layout.positives.contains(&well) => {
                    continue;
                }
                (None, Some(well), Some(layout)) if layout.wells.contains(well) => by_well.get(&well),
                (None, Some(well), Some(layout)) => {
                    let problem =
                        format!("round {number} is on {} wells, which do not reach {well}", layout.wells.count());
                    return Err(Error::at(reading.line, problem));
                }
                (None, ..) => {
                    let remedy = "upload its worklist, or another list with a column query_id";
                    return Err(Error::invalid(format!("round {number} has no wells; {remedy}")));
                }
            };
            at.map_or(&mut wells.spare, |&at| &mut wells.measured[at].readings).push(reading);
        }
        Ok(wells)
    }

    /// A reading that needs a threshold. Only when nothing else is there can 1 and 0 be taken for yes and no.
    pub fn measurement(&self) -> Option<&'a Reading> {
        let is_measured = |value: Value| matches!(value, Value::Number(_) | Value::Over) && value.truth().is_none();
        self.measured.iter().flat_map(|well| &well.readings).find(|reading| is_measured(reading.value)).copied()
    }

    pub fn sample(&self, cycles: bool) -> Sample {
        let mut sample = Sample { cycles, ..Sample::default() };
        for well in &self.measured {
            let group = match well.mixture.role {
                Role::Query(_) => &mut sample.queries,
                Role::Blank => &mut sample.blanks,
                Role::Positive => &mut sample.positives,
            };
            group.extend(well.number());
            sample.has_overflow |= well.readings.iter().any(|reading| reading.value == Value::Over);
            sample.has_silence |= well.readings.iter().any(|reading| reading.value == Value::Silent);
        }
        sample
    }
}

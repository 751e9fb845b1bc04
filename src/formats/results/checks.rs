//! What keeps a bad plate, or another round's, out of the evidence.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::{Direction, ReadControl, Results};
use crate::formats::readings::{Export, Grid};
use crate::formats::text::{list, quote};
use crate::formats::worklist::PlateName;
use crate::session::Answer;

/// With fewer different numbers, two plates may be alike by chance.
const TELLING_VALUES: usize = 3;
const USUAL_CYCLES: std::ops::RangeInclusive<f64> = 10.0..=50.0;
const FINGERPRINT_BYTES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
#[schema(as = UploadCheck)]
pub enum Check {
    /// The file or its name has another plate's label.
    Label,
    /// These values were recorded before.
    Repeat,
    /// Wells that the round left empty read yes.
    EmptyWells,
    /// Most wells would be recorded as failed.
    Unreadable,
    /// The plate does not bear out the suggested threshold.
    Signal,
    /// Wells that did not amplify would be a yes.
    Direction,
    /// A control reads wrong, or not at all.
    Controls,
}

impl Check {
    /// Whether it shows where else the file belongs.
    pub fn is_mix_up(self) -> bool {
        matches!(self, Self::Label | Self::Repeat)
    }
}

impl std::fmt::Display for Check {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// The file's name and the grid's label each count alone. Among the cells, the right label excuses an old path.
pub fn label(expected: &PlateName, export: &Export, grid: &Grid, file_name: &str) -> Option<String> {
    let named = |text| PlateName::all_in(text).collect::<Vec<_>>();
    let places =
        [("the file's name", &named(file_name)), ("the grid", &named(&grid.label)), ("the file", &export.plates)];
    places.into_iter().filter(|(_, names)| !names.contains(expected)).find_map(|(place, names)| {
        let other = names.iter().find(|name| !name.may_be_a_date() || name.session == expected.session)?;
        Some(format!("{place} is about plate {other}, and this round is plate {expected}"))
    })
}

/// The same for the same numbers in the same wells, however they were saved. None if another plate could match.
pub fn fingerprint(grid: &Grid) -> Option<String> {
    // Spreadsheets round what they save again.
    let numbers =
        grid.readings.iter().filter_map(|reading| Some((reading.well, format!("{:.5e}", reading.value.number()?))));
    let numbers: Vec<_> = numbers.sorted_by_key(|&(well, _)| well).collect();
    numbers.iter().map(|(_, number)| number).unique().nth(TELLING_VALUES - 1)?;
    let mut digest = Sha256::new();
    for (well, number) in numbers {
        digest.update(format!("{}={number};", well.map(String::from).unwrap_or_default()));
    }
    Some(hex::encode(&digest.finalize()[..FINGERPRINT_BYTES]))
}

impl Results {
    /// The checks that need only the round and the grid, each with what it found wrong.
    pub fn checks(&self) -> [(Check, Option<String>); 5] {
        let unclear = self.suggestion.as_ref().filter(|suggestion| self.is_suggested && !suggestion.clear);
        [
            (Check::EmptyWells, self.stray_signal()),
            (Check::Unreadable, self.mostly_unreadable()),
            (Check::Signal, unclear.map(|suggestion| suggestion.detail.clone())),
            (Check::Direction, self.silence_as_yes()),
            (Check::Controls, self.failed_controls()),
        ]
    }

    fn silence_as_yes(&self) -> Option<String> {
        let (threshold, numbers) = (self.threshold?, || self.answers.iter().filter_map(|read| read.reading));
        let is_like_cycles =
            numbers().chain([threshold.value]).all(|number| number == 0.0 || USUAL_CYCLES.contains(&number));
        Some(
            match threshold.yes {
                Direction::Above if self.cycles => {
                    "a low Ct is a strong signal, so `yes=above` makes a yes of no amplification"
                }
                Direction::Below if !self.cycles && is_like_cycles && numbers().any(|number| number == 0.0) => {
                    "the values look like a qPCR's, where 0 is no amplification and not a yes; if so, head them \"Ct\""
                }
                _ => return None,
            }
            .to_owned(),
        )
    }

    /// One such well beside the round's own hits is a speck of dust.
    pub(super) fn stray_signal(&self) -> Option<String> {
        let has_hits = self.answers.iter().any(|read| read.answer == Answer::Yes);
        let wells = list(self.strays.iter().map(ToString::to_string));
        (self.strays.len() > usize::from(has_hits))
            .then(|| format!("wells that the round left empty read yes: {wells}"))
    }

    fn mostly_unreadable(&self) -> Option<String> {
        let failed: Vec<_> = self.answers.iter().filter(|read| read.is_unreadable).collect();
        let first = failed.first().filter(|_| 2 * failed.len() > self.answers.len())?;
        let (count, all, raw) = (failed.len(), self.answers.len(), quote(&first.raw));
        Some(format!("{count} of {all} wells hold no result, but text such as {raw}, and would be recorded as failed"))
    }

    /// A control without a value vouches for nothing.
    fn failed_controls(&self) -> Option<String> {
        let describe = |ReadControl { well, expected, raw, .. }: &ReadControl| {
            let kind = if *expected { "the positive control" } else { "the blank" };
            match raw.as_str() {
                "" => format!("{kind} in {well} has no value"),
                raw => format!("{kind} in {well} reads {}, which is not a {}", quote(raw), Answer::from(*expected)),
            }
        };
        Some(list(self.controls.iter().filter(|control| !control.passed).map(describe))).filter(|text| !text.is_empty())
    }
}

//! From a grid of values to a round's answers.

pub mod checks;
mod cloud;
mod notes;
mod suggestion;
mod threshold;
mod wells;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::readings::Grid;
use super::text::quote;
use super::worklist::{Mixture, Role};
use super::{Error, Result};
use crate::evidence::QueryId;
use crate::lattice::ItemSet;
use crate::session::{Answer, Query, Round, Session, Well};
pub use suggestion::{Sample, Suggestion};
pub use threshold::{Direction, Line, Threshold};
pub use wells::mean;
use wells::{Measured, Wells};

/// How readings become answers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    pub threshold: Option<Line>,
    pub yes: Option<Direction>,
    pub margin: Option<f64>,
    /// Wells or query ids between commas, to record as failed whatever they read.
    pub leave_out: Option<&'a str>,
}

/// A query's answer, and the cell that it came from.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ReadAnswer {
    pub query_id: QueryId,
    #[schema(required)]
    pub well: Option<Well>,
    /// Replicates have semicolons between them.
    pub raw: String,
    /// The number, or the mean of replicates.
    #[schema(required)]
    pub reading: Option<f64>,
    pub answer: Answer,
    /// It is too near the threshold, or its replicates disagree. So it counts as failed, and is tested again.
    pub near: bool,
    /// `leave_out` names it.
    pub left_out: bool,
    #[serde(skip)]
    is_unreadable: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ReadControl {
    pub well: Well,
    /// False for a blank, and true for a positive control.
    pub expected: bool,
    /// Empty if the file has no value for the well.
    pub raw: String,
    pub passed: bool,
}

/// A yes or no that the file would replace.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ChangedAnswer {
    pub query_id: QueryId,
    #[schema(required)]
    pub well: Option<Well>,
    pub from: Answer,
    pub to: Answer,
}

/// What a file says about a round.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Results {
    /// As it was applied.
    #[schema(required)]
    pub threshold: Option<Threshold>,
    /// What `threshold=auto` takes.
    #[schema(required)]
    pub suggestion: Option<Suggestion>,
    pub answers: Vec<ReadAnswer>,
    /// The round's queries for which the file has no value. They stay as they are.
    pub unanswered: Vec<QueryId>,
    /// Those that a person marked as failed. They stay so.
    pub kept_failed: Vec<QueryId>,
    /// The answers that differ from those that stand. They need `replace`.
    pub changed: Vec<ChangedAnswer>,
    pub controls: Vec<ReadControl>,
    /// Wells that the round left empty, and that read yes.
    pub strays: Vec<Well>,
    #[serde(skip)]
    is_suggested: bool,
    #[serde(skip)]
    cycles: bool,
}

impl Results {
    pub fn new(session: &Session, round: &Round, grid: &Grid, options: Options<'_>) -> Result<Self> {
        let mut wells = Wells::new(round, Mixture::of(session, round), grid)?;
        let taken = take_out(&mut wells.measured, options.leave_out.unwrap_or_default())?;
        let mut results = Self { cycles: grid.cycles, ..Self::default() };
        results.set_threshold(&wells, options)?;

        let retested = retested(session, round);
        for (well, left_out) in
            wells.measured.iter().map(|well| (well, false)).chain(taken.iter().map(|well| (well, true)))
        {
            match well.mixture.role {
                Role::Query(id) => {
                    let query = &session.queries_of(round)[(id - round.queries.start) as usize];
                    results.add_answer(query, well, left_out, retested.contains(&query.pool));
                }
                _ if left_out => {}
                control => results.add_control(well, control == Role::Positive),
            }
        }
        if results.answers.is_empty() && results.kept_failed.is_empty() {
            return Err(Error::invalid(format!("the file has no value for any query of round {}", round.number)));
        }
        results.answers.sort_by_key(|read| read.query_id);
        results.find_strays(&wells);
        Ok(results)
    }

    fn set_threshold(&mut self, wells: &Wells<'_>, options: Options<'_>) -> Result<()> {
        let (sample, measurement) = (wells.sample(self.cycles), wells.measurement());
        let is_measured = measurement.is_some() || self.cycles;
        self.suggestion =
            options.yes.or(sample.direction()).filter(|_| is_measured).and_then(|yes| sample.suggest(yes));
        let (value, yes) = match (options.threshold, options.yes, &self.suggestion, measurement) {
            (Some(Line::At(value)), Some(yes), ..) => (value, yes),
            (Some(Line::Auto), _, Some(suggestion), _) => (suggestion.value, suggestion.yes),
            (Some(Line::At(_)), None, ..) | (Some(Line::Auto), None, None, Some(_)) => {
                return Err(Error::ask("yes", "say whether a yes is above or below the threshold"));
            }
            (.., None) => return Ok(()),
            (.., suggestion, Some(reading)) => {
                let found = format!("line {} has the measurement {}", reading.line, quote(&reading.raw));
                let advice = suggestion
                    .as_ref()
                    .map(|Suggestion { value, yes, detail, .. }| format!(", which is yes {yes} {value} ({detail})"));
                let remedy = "give `yes` as above or below, and `threshold` as a number or as `auto`";
                return Err(Error::ask("threshold", format!("{found}; {remedy}{}", advice.unwrap_or_default())));
            }
        };
        let derived = Threshold::among(value, yes, &sample.queries, self.cycles);
        self.threshold = Some(Threshold { margin: options.margin.unwrap_or(derived.margin), ..derived });
        self.is_suggested = options.threshold == Some(Line::Auto);
        Ok(())
    }

    fn add_answer(&mut self, query: &Query, well: &Measured<'_>, left_out: bool, was_retested: bool) {
        if well.readings.is_empty() && !left_out {
            return self.unanswered.push(query.id);
        }
        if query.is_failed_by_hand() {
            return self.kept_failed.push(query.id);
        }
        let (reading, said) = (well.number(), well.answers(self.threshold, self.cycles));
        let is_near = reading.zip(self.threshold).is_some_and(|(number, threshold)| threshold.is_near(number));
        let (answer, near) = match said[..] {
            _ if left_out => (Answer::Failed, false),
            [] => (Answer::Failed, false),
            [false] if is_near && !was_retested => (Answer::Failed, true),
            [yes] => (yes.into(), false),
            _ => (Answer::Failed, true),
        };
        let (query_id, raw) = (query.id, well.raw());
        if let Some(from) = query.answer.filter(|&from| from != Answer::Failed && from != answer) {
            self.changed.push(ChangedAnswer { query_id, well: query.well, from, to: answer });
        }
        let is_unreadable = said.is_empty() && !left_out;
        self.answers.push(ReadAnswer {
            query_id,
            well: query.well,
            raw,
            reading,
            answer,
            near,
            left_out,
            is_unreadable,
        });
    }

    fn add_control(&mut self, control: &Measured<'_>, expected: bool) {
        let passed = control.answers(self.threshold, self.cycles) == [expected];
        self.controls.extend(control.mixture.well.map(|well| ReadControl {
            well,
            expected,
            raw: control.raw(),
            passed,
        }));
    }

    /// Where a yes is a loss of signal, an empty well reads yes by nature.
    fn find_strays(&mut self, wells: &Wells<'_>) {
        let is_signal = self.threshold.is_none_or(|threshold| (threshold.yes == Direction::Below) == self.cycles);
        let reads_yes = |value| is_signal && threshold::judge(value, self.threshold, self.cycles) == Answer::Yes;
        let strays = wells.spare.iter().filter(|reading| reads_yes(reading.value));
        self.strays = strays.filter_map(|reading| reading.well).unique().collect();
    }
}

/// The pools that came near the threshold in an earlier round. A second such reading is a no, or they would never end.
fn retested<'a>(session: &'a Session, round: &Round) -> FxHashSet<&'a ItemSet> {
    let earlier = session.queries().iter().take_while(|query| query.id < round.queries.start);
    let was_near =
        |query: &&Query| query.answer == Some(Answer::Failed) && query.raw.is_some() && query.reading.is_some();
    earlier.filter(was_near).map(|query| &query.pool).collect()
}

fn take_out<'a>(measured: &mut Vec<Measured<'a>>, names: &str) -> Result<Vec<Measured<'a>>> {
    let mut taken = Vec::new();
    for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
        let (well, role) = (name.parse().ok(), name.parse().ok().map(Role::Query));
        let is_meant =
            |each: &Measured<'_>| well.is_some() && each.mixture.well == well || Some(each.mixture.role) == role;
        taken.extend(measured.extract_if(.., |each| is_meant(each)));
        if !taken.iter().any(is_meant) {
            return Err(Error::ask("leave_out", format!("{} is no well or query of this round", quote(name))));
        }
    }
    Ok(taken)
}

//! Files of results: recording one, and taking it back.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::command::check_reason;
use super::entry::File;
use super::{Answer, Entry, Halt, Query, Reading, Refusal, Session, require};
use crate::evidence::QueryId;

/// A round's results from a file.
#[derive(Clone, Debug)]
pub struct Upload {
    /// What the log is to say of it. The session fills in `queries`.
    pub file: File,
    pub readings: Vec<Reading>,
    /// With a reason, answers that differ are corrected. Without, they are a conflict.
    pub replace: Option<String>,
}

/// A file whose answers count.
#[derive(Clone, Debug)]
pub(super) struct Recorded {
    file: File,
    /// The places of its answers among all answers. A query that has another was answered again since.
    arrivals: RangeInclusive<usize>,
    before: Vec<Earlier>,
    /// How many rounds had been planned without it.
    rounds: usize,
}

/// A query as a file found it.
#[derive(Clone, Debug)]
struct Earlier {
    id: QueryId,
    answer: Option<Answer>,
    raw: Option<String>,
    reading: Option<f64>,
    corrected: bool,
    arrival: usize,
}

impl Query {
    /// No file overrules that: the person knows what went wrong, and the reader does not.
    pub fn is_failed_by_hand(&self) -> bool {
        self.answer == Some(Answer::Failed) && self.raw.is_none()
    }
}

impl Session {
    /// The files whose answers count, oldest first.
    pub fn files(&self) -> impl DoubleEndedIterator<Item = &File> {
        self.uploads.iter().map(|recorded| &recorded.file)
    }

    pub(super) fn upload(&self, Upload { mut file, mut readings, replace }: Upload) -> Result<Vec<Entry>, Refusal> {
        check_reason(&replace).and(check_reason(&file.forced))?;
        let (round, queries) = (file.round, &self.round(file.round)?.queries);
        for Reading { query, .. } in &readings {
            require(queries.contains(query), || format!("query {query} is not in round {round}"))?;
        }
        if file.held.is_some() {
            let values = readings.into_iter().filter_map(|reading| self.known(reading.query).well.zip(reading.raw));
            file.values.extend(values);
            return Ok(vec![Entry::Uploaded(File { fingerprint: None, ..file }.into())]);
        }
        readings.retain(|reading| !self.known(reading.query).is_failed_by_hand());
        let answers = self.answer(readings, replace)?;
        if answers.is_empty() && self.files().any(|earlier| (earlier.round, &earlier.sha256) == (round, &file.sha256)) {
            return Ok(Vec::new());
        }
        let readings = answers.iter().flat_map(|entry| match entry {
            Entry::Answered { readings } | Entry::Corrected { readings, .. } => &readings[..],
            _ => &[],
        });
        file.queries = Some(readings.map(|reading| reading.query).collect());
        Ok(std::iter::once(Entry::Uploaded(file.into())).chain(answers).collect())
    }

    fn last_upload(&self, round: u32) -> Result<usize, Refusal> {
        self.round(round)?;
        let last = self.uploads.iter().rposition(|recorded| recorded.file.round == round);
        last.ok_or_else(|| Refusal::Conflict(format!("round {round} has no upload to undo")))
    }

    pub(super) fn undo(&self, round: u32, reason: String) -> Result<Vec<Entry>, Refusal> {
        require(!reason.trim().is_empty(), || "reason: an undo needs one, for the log".into())?;
        check_reason(&Some(reason.clone()))?;
        let recorded = &self.uploads[self.last_upload(round)?];
        if recorded.file.queries.is_none() {
            let remedy = "upload the right file with `replace`";
            return Err(Refusal::Conflict(format!(
                "release 0.1 recorded that file, with too little to undo it; {remedy}"
            )));
        }
        let is_planned_since = |query: &Query| {
            query.round.is_some_and(|number| {
                number as usize > recorded.rounds && self.rounds[number as usize - 1].answered == 0
            })
        };
        let withdrawal = self.withdrawal(is_planned_since, "it was planned from an upload that was undone");
        Ok(std::iter::once(Entry::Undone { round, reason }).chain(withdrawal).collect())
    }

    /// Its answers follow in the next entries.
    pub(super) fn take_upload(&mut self, file: &File) {
        self.rounds[file.round as usize - 1].held.clone_from(&file.held);
        if file.held.is_some() {
            return;
        }
        let earlier = |&id: &QueryId| {
            let Query { answer, raw, reading, corrected, arrival, .. } = self.known(id);
            Earlier {
                id,
                answer: *answer,
                raw: raw.clone(),
                reading: *reading,
                corrected: *corrected,
                arrival: *arrival,
            }
        };
        let before: Vec<Earlier> = file.queries.iter().flatten().map(earlier).collect();
        let arrivals = self.tally.arrivals + 1..=self.tally.arrivals + before.len();
        let file = File { values: BTreeMap::new(), ..file.clone() };
        self.uploads.push(Recorded { file, arrivals, before, rounds: self.rounds.len() });
    }

    pub(super) fn take_undo(&mut self, round: u32) -> Result<(), Refusal> {
        let Recorded { arrivals, before, .. } = self.uploads.remove(self.last_upload(round)?);
        for earlier in before {
            if arrivals.contains(&self.known(earlier.id).arrival) {
                self.put_back(earlier);
            }
        }
        // The error rates were learned from the file too.
        self.assay.weights = None;
        self.noted.clear();
        self.reread();
        Ok(())
    }

    fn put_back(&mut self, Earlier { id, answer, raw, reading, corrected, arrival }: Earlier) {
        self.assay.forget(id);
        self.overturned.retain(|&old, &mut by| old != id && by != id);
        self.failures.retain(|&failed| failed != id);
        let query = &mut self.queries[id as usize - 1];
        self.tally.failed -= usize::from(query.answer == Some(Answer::Failed));
        (query.answer, query.raw, query.reading, query.corrected, query.arrival) =
            (answer, raw, reading, corrected, arrival);
        match (answer, query.round) {
            (Some(Answer::Failed), _) => {
                self.tally.failed += 1;
                self.failures.push(id);
            }
            (None, Some(number)) => {
                let round = &mut self.rounds[number as usize - 1];
                round.answered -= 1;
                self.tally.answered -= 1;
                self.tally.rounds -= usize::from(round.answered == 0);
                query.withdrawn |= matches!(self.halt, Some(Halt::Cancelled)) || !self.rules.allows(&query.pool);
                self.pending.extend((!query.withdrawn).then_some(id));
            }
            _ => {}
        }
    }
}

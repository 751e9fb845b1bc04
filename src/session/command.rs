//! What users ask of a session, and the entries that it comes to.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use utoipa::ToSchema;

use super::items::check_text;
use super::settings::MAX_BATCH;
use super::{
    Answer, Budget, Entry, Experiment, Items, Patch, Purpose, Query, Reading, Refusal, Session, Status, Upload, require,
};
use crate::evidence::{QueryId, Rules};

const MAX_REASON: usize = 2000;
const MAX_STATION: usize = 200;
const DEFAULT_LEASE_SECONDS: u32 = 3600;
/// Thirty days.
const MAX_LEASE_SECONDS: u32 = 2_592_000;

#[derive(Clone, Debug)]
pub enum Command {
    Answer(Vec<Reading>),
    Correct { query: QueryId, answer: Answer, reason: Option<String> },
    Observe(Vec<Experiment>),
    Patch(Box<Patch>),
    Withdraw { round: u32, reason: Option<String> },
    Claim(Claim),
    Upload(Box<Upload>),
    Undo { round: u32, reason: String },
    Cancel,
}

/// A station's request for work.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// Any name that no other station uses.
    #[schema(min_length = 1, max_length = 200, examples("robot-1"))]
    pub station: String,
    /// The most queries to take. By default 1.
    #[schema(minimum = 1, maximum = 1536)]
    pub count: Option<usize>,
    /// How long no other station gets them. By default an hour.
    #[schema(minimum = 1, maximum = 2_592_000)]
    pub lease_seconds: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Lease {
    pub station: String,
    pub until: Timestamp,
}

/// Readings, by what they do to the answers that stand.
#[derive(Default)]
struct Sorted {
    new: Vec<Reading>,
    differing: Vec<Reading>,
}

impl Session {
    /// The entries that carry out `command`; none if there is nothing to change.
    pub fn decide(&self, command: Command, now: Timestamp) -> Result<Vec<Entry>, Refusal> {
        match command {
            Command::Answer(readings) => self.answer(readings, None),
            Command::Correct { query, answer, reason } => {
                check_reason(&reason)?;
                let Sorted { new, differing } = self.sort(vec![Reading::new(query, answer)])?;
                Ok(self.with_corrections(new, differing, reason))
            }
            Command::Observe(experiments) => self.observe(experiments),
            Command::Patch(patch) => self.patch(*patch),
            Command::Withdraw { round, reason } => {
                check_reason(&reason)?;
                self.round(round)?;
                let reason = reason.unwrap_or_else(|| "the round was withdrawn".into());
                Ok(self.withdrawal(|query| query.round == Some(round), &reason).into_iter().collect())
            }
            Command::Claim(claim) => self.lease(claim, now),
            Command::Upload(upload) => self.upload(*upload),
            Command::Undo { round, reason } => self.undo(round, reason),
            Command::Cancel => match self.status() {
                Status::Cancelled => Ok(Vec::new()),
                Status::Complete => {
                    Err(Refusal::Conflict("the session is complete, so there is nothing to cancel".into()))
                }
                _ => Ok(vec![Entry::Cancelled]),
            },
        }
    }

    fn sort(&self, readings: Vec<Reading>) -> Result<Sorted, Refusal> {
        let mut sorted = Sorted::default();
        let mut seen = BTreeMap::new();
        for reading in readings {
            let Reading { query, answer, .. } = reading;
            let standing = self.query(query)?.answer;
            match seen.insert(query, answer) {
                Some(earlier) if earlier != answer => {
                    return Err(Refusal::Conflict(format!(
                        "answers: query {query} is given both {earlier} and {answer}"
                    )));
                }
                Some(_) => {}
                None if standing == Some(answer) => {}
                None if standing.and_then(Answer::result).is_none() => sorted.new.push(reading),
                None => sorted.differing.push(reading),
            }
        }
        Ok(sorted)
    }

    /// With a reason to `replace` them, answers that differ are corrected.
    pub(super) fn answer(&self, readings: Vec<Reading>, replace: Option<String>) -> Result<Vec<Entry>, Refusal> {
        let Sorted { new, differing } = self.sort(readings)?;
        if let Some(Reading { query, answer, .. }) = differing.first().filter(|_| replace.is_none()) {
            let standing = self.known(*query).answer.unwrap_or(*answer);
            return Err(Refusal::Conflict(format!(
                "answer: query {query} was answered {standing}, not {answer}; to change that, send a correction"
            )));
        }
        Ok(self.with_corrections(new, differing, replace))
    }

    fn with_corrections(&self, new: Vec<Reading>, differing: Vec<Reading>, reason: Option<String>) -> Vec<Entry> {
        let mut entries = Vec::from_iter((!new.is_empty()).then_some(Entry::Answered { readings: new }));
        if !differing.is_empty() {
            entries.push(Entry::Corrected { readings: differing, reason });
            // The correction may have settled what they were to settle. A round with searches is run anyway.
            if self.pending().all(|query| query.purpose != Purpose::Search) && !self.checking {
                entries.extend(self.withdrawal(|query| query.purpose == Purpose::Retest, "an answer was corrected"));
            }
        }
        entries
    }

    pub(super) fn withdrawal(&self, mut is_given_up: impl FnMut(&Query) -> bool, reason: &str) -> Option<Entry> {
        let queries: Vec<_> = self.pending().filter(|query| is_given_up(query)).map(|query| query.id).collect();
        (!queries.is_empty()).then(|| Entry::Withdrawn { queries, reason: reason.to_owned() })
    }

    fn patch(&self, mut patch: Patch) -> Result<Vec<Entry>, Refusal> {
        let reason = patch.reason.take();
        check_reason(&reason)?;
        let added = patch.add_items.take();
        let extended = added.as_ref().map(|list| Items::clone(&self.items).with(list, "add_items")).transpose()?;
        let items = extended.as_ref().unwrap_or(&self.items);
        let hints = patch.hints.take().map(|hints| hints.unwrap_or_default().read(items)).transpose()?;
        let hinted = hints.filter(|hints| *hints != self.hints).map(Entry::Hinted);
        let settings = patch.applied_to(&self.settings, items)?;
        // Any patch has failed pools tried again, since their cause may have been put right outside the session.
        if settings == self.settings && added.is_none() && !self.is_blocked_by_failures() {
            return Ok(hinted.into_iter().collect());
        }
        if self.status() == Status::Cancelled && (added.is_some() || !settings.asks_the_same_as(&self.settings)) {
            return Err(Refusal::Conflict("the session is cancelled, so its search cannot change".into()));
        }
        let rules = settings.rules(items)?;
        let first_unaffordable = settings.budget.and_then(|budget| self.first_beyond(budget, &rules));
        let is_ruled_out = |query: &Query| {
            !rules.allows(&query.pool)
                || first_unaffordable.is_some_and(|first| query.id >= first)
                || query.purpose == Purpose::Control && !settings.spot_checks
        };
        let withdrawal = self.withdrawal(is_ruled_out, "the new settings rule it out");
        let changed = Entry::Changed { settings: settings.into(), reason };
        Ok(added
            .map(|items| Entry::Added { items })
            .into_iter()
            .chain([changed])
            .chain(hinted)
            .chain(withdrawal)
            .collect())
    }

    /// The first pending query that `budget` does not pay for, once those that `rules` forbid are withdrawn.
    fn first_beyond(&self, budget: Budget, rules: &Rules) -> Option<QueryId> {
        if let Some(rounds) = budget.rounds {
            let mut unbegun = self.open_rounds().filter(|round| round.answered == 0);
            return unbegun.nth(rounds.saturating_sub(self.tally.rounds)).map(|round| round.queries.start);
        }
        let left = budget.experiments?.saturating_sub(self.spent() - self.pending.len());
        self.pending().filter(|query| rules.allows(&query.pool)).nth(left).map(|query| query.id)
    }

    fn lease(&self, Claim { station, count, lease_seconds }: Claim, now: Timestamp) -> Result<Vec<Entry>, Refusal> {
        require(!station.trim().is_empty(), || "station: must not be empty".into())?;
        check_text(&"station", &station, MAX_STATION)?;
        let (count, seconds) = (count.unwrap_or(1), lease_seconds.unwrap_or(DEFAULT_LEASE_SECONDS));
        require((1..=MAX_BATCH).contains(&count), || format!("count: must be 1 to {MAX_BATCH}, not {count}"))?;
        require((1..=MAX_LEASE_SECONDS).contains(&seconds), || {
            format!("lease_seconds: must be 1 to {MAX_LEASE_SECONDS}, not {seconds}")
        })?;
        // A lease that has run out is still the station's own until another takes its queries.
        let mut queries: Vec<QueryId> = self.held_by(&station).map(|query| query.id).collect();
        // Any entry restarts a plan, so a renewal that can wait must not keep an extra round from being finished.
        let halfway = now.saturating_add(SignedDuration::from_secs((seconds / 2).into())).unwrap_or(now);
        if self.needs_plan() && queries.first().is_some_and(|id| self.leases[id].until > halfway) {
            return Ok(Vec::new());
        }
        if queries.is_empty() {
            let is_free = |id: &QueryId| self.leases.get(id).is_none_or(|lease| lease.until <= now);
            queries = self.pending.iter().copied().filter(is_free).take(count).collect();
        }
        if queries.is_empty() && (self.halt.is_some() || self.saturated || self.is_waiting(&station)) {
            return Ok(Vec::new());
        }
        let until = now.checked_add(SignedDuration::from_secs(seconds.into())).unwrap_or(Timestamp::MAX);
        Ok(vec![Entry::Claimed { station, queries, count, until }])
    }

    pub(super) fn held_by<'a>(&'a self, station: &'a str) -> impl Iterator<Item = &'a Query> {
        self.pending().filter(move |query| self.leases.get(&query.id).is_some_and(|lease| lease.station == station))
    }

    pub(super) fn is_waiting(&self, station: &str) -> bool {
        self.waiting.iter().any(|(lease, _)| lease.station == station)
    }
}

pub(super) fn check_reason(reason: &Option<String>) -> Result<(), Refusal> {
    reason.iter().try_for_each(|reason| check_text(&"reason", reason, MAX_REASON))
}

//! How each entry changes a session. Nothing here weighs evidence, so a log folds alike in every release.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::command::Lease;
use super::{
    Answer, Entry, Halt, Issued, ItemList, Items, Layout, LimitCause, Purpose, Query, Reading, Refusal, Round, Session,
    Settings, Weights, Well, require,
};
use crate::evidence::QueryId;
use crate::lattice::ItemSet;

/// An entry that does not fit the log before it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("entry {entry} of the log: {cause}")]
pub struct Corrupt {
    /// From 1.
    pub entry: u64,
    pub cause: Refusal,
}

impl Session {
    /// The session that a whole log describes. Any log may be given: one that makes no sense is an error.
    pub fn fold(entries: impl IntoIterator<Item = Entry>) -> Result<Self, Corrupt> {
        let mut entries = entries.into_iter();
        let mut session = Self::begin(entries.next()).map_err(|cause| Corrupt { entry: 1, cause })?;
        entries.try_for_each(|entry| session.apply(&entry))?;
        session.evidence();
        Ok(session)
    }

    pub(super) fn begin(first: Option<Entry>) -> Result<Self, Refusal> {
        let Some(Entry::Created { items, seed, settings }) = first else {
            return Err(Refusal::Invalid("a log begins with the creation of its session".into()));
        };
        let items = Items::new(&items)?;
        settings.check_ranges(&items)?;
        Ok(Self {
            version: 1,
            rules: settings.rules(&items)?,
            items: Arc::new(items),
            seed,
            settings: *settings,
            hints: Default::default(),
            read_hints: Default::default(),
            observations: ItemSet::new(),
            queries: Vec::new(),
            rounds: Vec::new(),
            pending: Default::default(),
            tally: Default::default(),
            failures: Vec::new(),
            overturned: Default::default(),
            experiment_ids: Default::default(),
            assay: Default::default(),
            checking: false,
            uploads: Vec::new(),
            leases: Default::default(),
            waiting: Vec::new(),
            saturated: false,
            complete_up_to: None,
            noted: Vec::new(),
            halt: None,
            evidence: OnceLock::new(),
            epoch: 1,
            outlook: Default::default(),
        })
    }

    /// Appends `entry`. An error leaves the session as it was.
    pub fn apply(&mut self, entry: &Entry) -> Result<(), Corrupt> {
        let number = self.version + 1;
        self.check(entry).and_then(|()| self.take(entry)).map_err(|cause| Corrupt { entry: number, cause })?;
        self.version = number;
        Ok(())
    }

    /// Refuses an entry that names an item, query or round that the session does not have.
    fn check(&self, entry: &Entry) -> Result<(), Refusal> {
        let pool = |pool: &ItemSet| {
            require(pool.last().is_none_or(|last| (last as usize) < self.items.len()), || "unknown item".into())
        };
        let query = |id: &QueryId| self.query(*id).map(drop);
        match entry {
            Entry::Created { .. } => Err(Refusal::Invalid("a session is created only once".into())),
            Entry::Changed { settings, .. } => settings.check_ranges(&self.items),
            Entry::Issued(Issued { pools, layout, .. }) => {
                layout.iter().filter_map(|layout| layout.positive.as_ref()).try_for_each(pool)?;
                let fits = layout.as_ref().is_none_or(|layout| layout.holds(pools.len()));
                require(fits, || "the round does not fit its plate".into())?;
                pools.iter().try_for_each(|(_, issued)| pool(issued))
            }
            Entry::Observed { pools, .. } => pools.iter().try_for_each(|(_, observed)| pool(observed)),
            Entry::Answered { readings } | Entry::Corrected { readings, .. } => {
                readings.iter().try_for_each(|reading| query(&reading.query))
            }
            Entry::Uploaded(file) => {
                let round = &self.round(file.round)?.queries;
                let mut queries = file.queries.iter().flatten();
                require(queries.clone().all_unique() && queries.all(|id| round.contains(id)), || {
                    "the file does not fit its round".into()
                })
            }
            Entry::Undone { round, .. } => self.round(*round).map(drop),
            Entry::Hinted(hints) => super::hints::check(hints, self.items.len()),
            Entry::Withdrawn { queries, .. } | Entry::Claimed { queries, .. } => queries.iter().try_for_each(query),
            Entry::Overturned { query: old, by } => query(old).and(query(by)),
            Entry::Masked(masker) => {
                require((masker.item as usize) < self.items.len(), || "unknown item".into())?;
                masker.edge.iter().try_for_each(pool)?;
                query(&masker.yes).and(query(&masker.no))
            }
            Entry::Weighed(weights) => weights.error_rates.check(),
            Entry::Limited(limit) => query(&limit.query),
            Entry::Blocked { block, .. } => block.untestable.iter().try_for_each(pool),
            Entry::Completed(conclusion) => conclusion.edges.iter().try_for_each(|edge| pool(&edge.items)),
            Entry::Added { .. } | Entry::Warned(_) | Entry::Cancelled | Entry::Imported { .. } => Ok(()),
        }
    }

    fn take(&mut self, entry: &Entry) -> Result<(), Refusal> {
        match entry {
            Entry::Created { .. } | Entry::Imported { .. } => {}
            Entry::Added { items } => self.add_items(items)?,
            Entry::Changed { settings, .. } => self.change(settings)?,
            Entry::Hinted(hints) => {
                (self.hints, self.read_hints) = (Arc::clone(hints), Default::default());
                self.steer();
            }
            Entry::Issued(round) => self.issue(round),
            Entry::Observed { pools, ids } => {
                let numbered = (self.next_query()..).zip(ids).take(pools.len());
                self.experiment_ids.extend(numbered.filter_map(|(query, id)| Some((query, id.clone()?))));
                let read = |(answer, pool): &(Answer, ItemSet)| {
                    Reading::new(self.add_query(None, Purpose::Observation, pool, None), *answer)
                };
                let readings: Vec<_> = pools.iter().map(read).collect();
                self.tally.observed += readings.len();
                self.observations.extend(readings.iter().map(|reading| reading.query));
                self.record(&readings);
            }
            Entry::Answered { readings } | Entry::Corrected { readings, .. } => self.record(readings),
            Entry::Uploaded(file) => self.take_upload(file),
            Entry::Undone { round, .. } => self.take_undo(*round)?,
            Entry::Withdrawn { queries, .. } => self.withdraw(queries),
            Entry::Claimed { station, queries, count, until } => {
                let lease = Lease { station: station.clone(), until: *until };
                self.waiting.retain(|(waiting, _)| waiting.station != *station);
                self.leases.extend(queries.iter().map(|&query| (query, lease.clone())));
                if queries.is_empty() {
                    self.waiting.push((lease, *count));
                }
            }
            Entry::Overturned { query, by } => drop(self.overturned.insert(*query, *by)),
            Entry::Weighed(weights) => self.reweigh(*weights),
            Entry::Masked(masker) => {
                self.assay.add_masker(masker);
                self.reread();
            }
            Entry::Limited(limit) => {
                self.assay.add_limit(*limit);
                self.assay.weights = Some(Weights { strict: false, ..self.assay.weights(&self.settings) });
                self.reread();
            }
            Entry::Warned(warning) => {
                self.noted.retain(|noted| noted.code != warning.code);
                self.noted.push(warning.clone());
            }
            Entry::Blocked { block, complete_up_to } => {
                self.complete_up_to = *complete_up_to;
                self.stop(Halt::Blocked(block.clone()));
            }
            Entry::Completed(conclusion) => {
                self.complete_up_to = conclusion.complete_up_to;
                self.stop(Halt::Complete(Arc::clone(conclusion)));
            }
            Entry::Cancelled => self.stop(Halt::Cancelled),
        }
        Ok(())
    }

    fn add_items(&mut self, list: &ItemList) -> Result<(), Refusal> {
        let items = Items::clone(&self.items).with(list, "add_items")?;
        self.rules = self.settings.rules(&items)?;
        (self.items, self.read_hints) = (Arc::new(items), Default::default());
        self.assay.weights.iter_mut().for_each(|weights| weights.strict = false);
        self.reread();
        Ok(())
    }

    fn change(&mut self, settings: &Settings) -> Result<(), Refusal> {
        let distrusted = self.assay.distrusted(self.items.len(), &self.settings);
        let old_rules = std::mem::replace(&mut self.rules, settings.rules(&self.items)?);
        let old = std::mem::replace(&mut self.settings, settings.clone());
        let reopens_no_set = old_rules.noise == self.rules.noise
            && distrusted == self.assay.distrusted(self.items.len(), settings)
            && old_rules.sides == self.rules.sides
            && settings.forbidden.starts_with(&old.forbidden);
        let depth = settings.max_edge_size.of(self.items.len());
        let still_shown = self.complete_up_to.filter(|_| reopens_no_set).map(|shown| shown.min(depth));
        // A ban must reach the control wells of a plate that has not been run yet.
        for number in self.open_rounds().map(|round| round.number).collect::<Vec<_>>() {
            if let Some(layout) = &mut self.rounds[number as usize - 1].layout {
                layout.positive.take_if(|pool| !self.rules.allows(pool));
            }
        }
        // Their cause may have been put right.
        if self.is_blocked_by_failures() || old.max_pool_size != settings.max_pool_size {
            self.failures.clear();
            self.assay.limits.retain(|limit| limit.cause != LimitCause::Failures);
            self.reread();
        }
        if old.expected_edges != settings.expected_edges {
            self.steer();
        }
        if old.first_weights() != settings.first_weights() {
            self.assay.weights = Some(self.assay.weights(&old));
        }
        if !old.asks_the_same_as(settings) {
            self.noted.clear();
            self.assay.weights = None;
            self.reread();
        } else if old.budget != settings.budget || matches!(self.halt, Some(Halt::Blocked(_))) {
            self.resume();
        }
        self.complete_up_to = still_shown;
        Ok(())
    }

    fn reweigh(&mut self, weights: Weights) {
        let was_exact = self.assay.weights(&self.settings).error_rates.are_zero();
        self.assay.weights = Some(weights);
        self.noted.clear();
        let (noise, standard) = weights.at(self.settings.confidence);
        if was_exact != noise.is_none() {
            self.reread();
        } else if let Some(evidence) = self.evidence.get_mut() {
            Arc::make_mut(evidence).reweigh(noise, standard);
        }
        self.resume();
    }

    fn issue(&mut self, &Issued { ref pools, ref layout, complete_up_to, checking, stand_in }: &Issued) {
        (self.complete_up_to, self.checking) = (complete_up_to, checking);
        self.saturated = pools.is_empty();
        if pools.is_empty() {
            self.waiting.clear();
            return;
        }
        let (number, first) = (self.rounds.len() as u32 + 1, self.next_query());
        let mut wells = layout.iter().flat_map(Layout::free_wells);
        for (purpose, pool) in pools {
            let id = self.add_query(Some(number), *purpose, pool, wells.next());
            self.pending.insert(id);
        }
        let queries = first..self.next_query();
        self.rounds.push(Round { number, queries, layout: layout.clone(), held: None, stand_in, answered: 0 });
    }

    pub(super) fn next_query(&self) -> QueryId {
        self.queries.len() as QueryId + 1
    }

    fn add_query(&mut self, round: Option<u32>, purpose: Purpose, pool: &ItemSet, well: Option<Well>) -> QueryId {
        let id = self.next_query();
        self.tally.pool_bytes += pool.bytes();
        self.queries.push(Query {
            id,
            round,
            purpose,
            pool: pool.clone(),
            well,
            answer: None,
            raw: None,
            reading: None,
            withdrawn: false,
            corrected: false,
            entry: self.version + 1,
            arrival: 0,
        });
        id
    }

    fn record(&mut self, readings: &[Reading]) {
        for reading in readings {
            self.record_one(reading);
        }
        if let Some(mut evidence) = self.evidence.take() {
            let news = readings.iter().filter_map(|reading| self.known(reading.query).observation());
            Arc::make_mut(&mut evidence).record(news);
            self.evidence = evidence.into();
        }
        self.resume();
    }

    fn record_one(&mut self, &Reading { query: id, answer, ref raw, reading }: &Reading) {
        self.pending.remove(&id);
        self.leases.remove(&id);
        self.tally.arrivals += 1;
        let query = &mut self.queries[id as usize - 1];
        query.arrival = self.tally.arrivals;
        query.raw.clone_from(raw);
        // Format 1 has only the text.
        query.reading = reading.or_else(|| raw.as_ref()?.parse().ok()).filter(|number| number.is_finite());
        match query.answer.replace(answer) {
            None => {
                self.tally.answered += 1;
                if let Some(round) = query.round.map(|number| &mut self.rounds[number as usize - 1]) {
                    self.tally.rounds += usize::from(round.answered == 0);
                    round.answered += 1;
                }
            }
            Some(Answer::Failed) => {
                self.tally.failed -= 1;
                if self.assay.forget(id) {
                    self.reread();
                }
            }
            Some(_) => {
                query.corrected = true;
                self.overturned.retain(|&old, &mut by| old != id && by != id);
                self.assay.forget(id);
                self.noted.clear();
                self.assay.weights = None;
                self.reread();
            }
        }
        if answer == Answer::Failed {
            self.tally.failed += 1;
            self.failures.push(id);
        }
    }

    fn withdraw(&mut self, queries: &[QueryId]) {
        for id in queries.iter().filter(|id| self.pending.remove(id)) {
            self.leases.remove(id);
            self.queries[*id as usize - 1].withdrawn = true;
        }
        self.saturated = false;
    }

    /// Drops all that was derived from the answers, after a change that does more than add one.
    pub(super) fn reread(&mut self) {
        self.evidence = OnceLock::new();
        self.outlook = Default::default();
        self.epoch = self.version + 1;
        self.complete_up_to = None;
        self.checking = false;
        self.resume();
    }

    /// Has the planner start afresh, after a change that leaves the evidence as it is.
    fn steer(&mut self) {
        self.outlook = Default::default();
        self.epoch = self.version + 1;
    }

    /// Has the planner look again at a session that is blocked or complete.
    fn resume(&mut self) {
        self.halt.take_if(|halt| !matches!(halt, Halt::Cancelled));
        self.saturated = false;
    }

    fn stop(&mut self, halt: Halt) {
        self.withdraw(&Vec::from_iter(self.pending.iter().copied()));
        self.waiting.clear();
        self.halt = Some(halt);
    }
}

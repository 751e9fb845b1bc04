//! Experiments that the session did not ask for. Each counts once, however often it is handed in.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::items::check_text;
use super::settings::check_pool_count;
use super::{Answer, Entry, Items, Purpose, Query, Refusal, Session};
use crate::evidence::{Evidence, Observation};
use crate::lattice::ItemSet;

/// In one request.
const MAX_OBSERVATIONS: usize = 100_000;
const MAX_ID: usize = 200;

/// An experiment that the session did not ask for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Experiment {
    pub items: Vec<String>,
    pub answer: Answer,
    /// Tells a real repeat from the same experiment sent again. Without one, a result that the session has is not
    /// added again, unless the request lists it more often than the session has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 200, nullable = false)]
    pub id: Option<String>,
}

/// An experiment by the positions of its items.
pub(super) struct Run {
    pub pool: ItemSet,
    pub answer: Answer,
    pub id: Option<String>,
}

/// The experiments that are counted, by their result: how many, and the ids of those that have one.
#[derive(Default)]
pub(super) struct Counted<'a>(HashMap<(&'a ItemSet, Answer), (usize, HashSet<String>)>);

impl<'a> Counted<'a> {
    fn add(&mut self, pool: &'a ItemSet, answer: Answer, id: Option<String>) {
        let (count, ids) = self.0.entry((pool, answer)).or_default();
        *count += 1;
        ids.extend(id);
    }

    /// Counts those of one list that are new, and says which they are. One without an id may be any with its result.
    pub fn admit(&mut self, runs: &'a [Run]) -> Vec<bool> {
        let mut listed: HashMap<_, usize> = HashMap::new();
        let is_new = |Run { pool, answer, id }: &'a Run| {
            let rank = listed.entry((pool, *answer)).or_default();
            *rank += 1;
            let is_new = self.0.get(&(pool, *answer)).is_none_or(|(count, ids)| match id {
                Some(id) => !ids.contains(id),
                None => *rank > *count,
            });
            if is_new {
                self.add(pool, *answer, id.clone());
            }
            is_new
        };
        runs.iter().map(is_new).collect()
    }
}

pub(super) fn read(items: &Items, experiments: Vec<Experiment>) -> Result<Vec<Run>, Refusal> {
    check_pool_count("observations", experiments.len(), MAX_OBSERVATIONS, items)?;
    let run = |(at, Experiment { items: names, answer, id })| {
        id.iter().try_for_each(|id| check_text(&format_args!("observations[{at}].id"), id, MAX_ID))?;
        Ok(Run { pool: items.pool(format_args!("observations[{at}].items"), &names)?, answer, id })
    };
    experiments.into_iter().enumerate().map(run).collect()
}

/// The entry that records those of `runs` that are new, if there are any.
pub(super) fn entry(runs: Vec<Run>, is_new: &[bool]) -> Option<Entry> {
    let new = runs.into_iter().zip(is_new).filter(|(_, is_new)| **is_new);
    let (pools, mut ids): (Vec<_>, Vec<_>) = new.map(|(run, _)| ((run.answer, run.pool), run.id)).unzip();
    if ids.iter().all(Option::is_none) {
        ids.clear();
    }
    (!pools.is_empty()).then_some(Entry::Observed { pools, ids })
}

impl Session {
    /// What tells an experiment from its repeats in every copy and merge of the session.
    pub(super) fn id_of(&self, query: &Query) -> Option<String> {
        match query.purpose {
            Purpose::Observation => self.experiment_ids.get(&query.id).cloned(),
            _ => Some(format!("{}/{}", self.seed, query.id)),
        }
    }

    pub(super) fn observe(&self, experiments: Vec<Experiment>) -> Result<Vec<Entry>, Refusal> {
        let runs = read(&self.items, experiments)?;
        let (pools, mut counted): (HashSet<_>, _) = (runs.iter().map(|run| &run.pool).collect(), Counted::default());
        for query in self.queries.iter().filter(|query| pools.contains(&query.pool)) {
            query.answer.into_iter().for_each(|answer| counted.add(&query.pool, answer, self.id_of(query)));
        }
        let is_new = counted.admit(&runs);
        let new = runs.iter().zip(&is_new).filter(|(_, is_new)| **is_new);
        let withdrawal = self.settled_by(new.filter_map(|(run, _)| Some((&run.pool, run.answer.result()?))).collect());
        Ok(entry(runs, &is_new).into_iter().chain(withdrawal).collect())
    }

    /// Withdraws a pending query for each of `results` that is of its pool, and the searches that they settle.
    fn settled_by(&self, results: Vec<(&ItemSet, bool)>) -> Option<Entry> {
        if results.is_empty() || self.pending.is_empty() {
            return None;
        }
        let mut made: HashMap<&ItemSet, usize> = HashMap::new();
        results.iter().for_each(|(pool, _)| *made.entry(pool).or_default() += 1);
        let (before, mut after) = (self.evidence(), Evidence::clone(self.evidence()));
        let ids = self.next_query()..;
        after.record(ids.zip(results).map(|(query, (pool, yes))| Observation { query, pool: pool.clone(), yes }));
        let is_settled = |query: &Query| {
            let was_made = made.get_mut(&query.pool).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
            let is_implied = || after.implied(&query.pool).is_some() && before.implied(&query.pool).is_none();
            was_made || query.purpose == Purpose::Search && is_implied()
        };
        self.withdrawal(is_settled, "an observation settles it")
    }
}

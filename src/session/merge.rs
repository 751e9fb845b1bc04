//! A new session from the answers of several.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::hints;
use super::observations::{self, Counted, Run};
use super::request::seed_from;
use super::settings::check_pool_count;
use super::{
    Depth, Entry, Guess, ItemList, Items, Masker, PoolLimit, Query, Reagent, Refusal, Session, Settings, StrategyName,
};
use crate::lattice::{Item, ItemSet};

/// They go into one entry, which an import must be able to read.
const MAX_ANSWERS: usize = 900_000;

/// The log of a new session that knows what all of `sources` know. Items are matched by name.
pub fn merge(sources: &[&Session], name: Option<String>, random: u64) -> Result<Vec<Entry>, Refusal> {
    let [first, _, ..] = sources else { return Err(Refusal::Invalid("sessions: name at least two".into())) };
    let all = || sources.iter().map(|source| &source.settings);
    if all().any(|settings| settings.error_rates != first.settings.error_rates) {
        return Err(Refusal::Conflict(
            "sessions: their error_rates differ, so their answers cannot be weighed alike".into(),
        ));
    }
    let names =
        |settings: &Settings| settings.always().iter().map(|reagent| reagent.name.clone()).collect::<BTreeSet<_>>();
    if all().any(|settings| names(settings) != names(&first.settings)) {
        return Err(Refusal::Conflict(
            "sessions: their `always` differ, so their answers are about other mixtures".into(),
        ));
    }
    let list = ItemList::Listed(merged_reagents(sources));
    let items = Items::new(&list)?;
    let cap = all().filter_map(|settings| settings.max_pool_size).min();
    let deepest = all().map(|settings| settings.max_edge_size).fold(Depth::UpTo(1), Depth::max);
    // A depth beyond the smaller cap could not be proved.
    let within_cap = |depth: &Depth| cap.is_none_or(|cap| depth.of(items.len()) <= cap);
    let depth =
        Some(deepest).filter(within_cap).or(all().map(|settings| settings.max_edge_size).filter(within_cap).max());
    let assume_monotone = sources.iter().all(|source| !source.evidence().rules().trusts_only_direct_tests());
    let sorted = |names: &Vec<String>| names.iter().cloned().collect::<BTreeSet<_>>();
    let bans: BTreeSet<_> = all().flat_map(|settings| &settings.forbidden).map(sorted).collect();
    let fits = |guess: &Guess| depth.is_some_and(|depth| guess.by_size(depth.limit(), items.len()).is_ok());
    let guesses = all().filter_map(|settings| settings.expected_edges.clone()).filter(fits);
    let settings = Settings {
        name,
        strategy: if assume_monotone { StrategyName::Guided } else { StrategyName::Levelwise },
        batch_size: all().map(|settings| settings.batch_size).fold(usize::MAX, usize::min),
        expected_edges: guesses.max_by_key(Guess::total),
        max_pool_size: cap,
        forbidden: bans.into_iter().map(Vec::from_iter).collect(),
        // A set that one source seeks is sought.
        sides: if all().all(|settings| settings.sides == first.settings.sides) {
            first.settings.sides.clone()
        } else {
            Vec::new()
        },
        error_rates: first.settings.error_rates,
        confidence: all().map(|settings| settings.confidence).fold(0.0, f64::max),
        spot_checks: all().any(|settings| settings.spot_checks),
        assume_monotone,
        always: first.settings.always.clone(),
        ..Settings::new(depth.unwrap_or(Depth::UpTo(1)))
    };
    settings.check(&items)?;

    let created = Entry::Created { items: list, seed: seed_from(random), settings: settings.into() };
    let answers = sources.iter().map(|source| source.tally.answered).sum();
    check_pool_count("sessions: their answers", answers, MAX_ANSWERS, &items)?;
    let places = |source: &&Session| source.items.names().iter().map(|name| items.find("sessions", name)).collect();
    let places: Vec<Vec<Item>> = sources.iter().map(places).collect::<Result<_, _>>()?;
    let hints = hints::merge(sources.iter().copied().zip(places.iter().map(Vec::as_slice)));
    hints::check(&hints, items.len())?;
    let hinted = (!hints.is_empty()).then_some(Entry::Hinted(hints));
    Ok(std::iter::once(created).chain(hinted).chain(merged_answers(sources, &places)).collect())
}

/// The experiments of all sources, each once, and what the sources found out from them.
fn merged_answers(sources: &[&Session], places: &[Vec<Item>]) -> Vec<Entry> {
    let renamed = |at: usize, pool: &ItemSet| pool.iter().map(|item| places[at][item as usize]).collect::<ItemSet>();
    let runs = |(at, source): (usize, &&Session)| {
        let run = |query: &Query| {
            let answer = query.answer?.result()?.into();
            Some(Run { pool: renamed(at, &query.pool), answer, id: source.id_of(query) })
        };
        source.queries.iter().filter_map(run).collect()
    };
    let runs: Vec<Vec<Run>> = sources.iter().enumerate().map(runs).collect();
    let mut counted = Counted::default();
    let is_new: Vec<bool> = runs.iter().flat_map(|runs| counted.admit(runs)).collect();
    let runs: Vec<Run> = runs.into_iter().flatten().collect();

    let mut findings = Vec::new();
    let kept = || (1..).zip(runs.iter().zip(&is_new).filter(|(_, is_new)| **is_new).map(|(run, _)| run));
    for (at, source) in sources.iter().enumerate() {
        let new_id = |old| {
            let (query, pool) = (source.known(old), renamed(at, &source.known(old).pool));
            kept().find(|(_, run)| run.pool == pool && Some(run.answer) == query.answer).map(|(id, _)| id)
        };
        findings.extend(source.assay.maskers.iter().filter_map(|masker| {
            let (item, edge) = (places[at][masker.item as usize], masker.edge.as_ref().map(|edge| renamed(at, edge)));
            Some(Entry::Masked(Masker { item, yes: new_id(masker.yes)?, no: new_id(masker.no)?, edge }))
        }));
        let limits = source.assay.limits.iter();
        findings.extend(
            limits.filter_map(|&limit| Some(Entry::Limited(PoolLimit { query: new_id(limit.query)?, ..limit }))),
        );
    }
    // The last limit stands, so the tightest goes last.
    findings.sort_by_key(|finding| Reverse(if let Entry::Limited(limit) = finding { limit.size } else { usize::MAX }));
    observations::entry(runs, &is_new).into_iter().chain(findings).collect()
}

/// The items of all sources, in the order of their first appearance.
fn merged_reagents(sources: &[&Session]) -> Vec<Reagent> {
    let mut seen = HashSet::new();
    let mut reagents = Vec::new();
    for session in sources {
        for (item, name) in (0..).zip(session.items.names()).filter(|(_, name)| seen.insert(*name)) {
            let source = session.source(item);
            let (well, plate) = (source.map(|source| source.well), source.and_then(|source| source.plate.clone()));
            reagents.push(Reagent { name: name.clone(), well, plate });
        }
    }
    reagents
}

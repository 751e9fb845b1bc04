//! A new session from the answers of several.

use std::collections::{BTreeSet, HashSet};

use super::entry::Masker;
use super::request::seed_from;
use super::{Depth, Entry, ItemList, Items, Reagent, Refusal, Session, Settings, StrategyName};
use crate::lattice::{Item, ItemSet};

/// The log of a new session that knows what all of `sources` know. Items are matched by name.
pub fn merge(sources: &[&Session], name: Option<String>, random: u64) -> Result<Vec<Entry>, Refusal> {
    let [first, _, ..] = sources else { return Err(Refusal::Invalid("sessions: name at least two".into())) };
    let all = || sources.iter().map(|source| &source.settings);
    if all().any(|settings| settings.error_rates != first.settings.error_rates) {
        return Err(Refusal::Conflict(
            "sessions: their error_rates differ, so their answers cannot be weighed alike".into(),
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
    let settings = Settings {
        name,
        strategy: if assume_monotone { StrategyName::Guided } else { StrategyName::Levelwise },
        batch_size: all().map(|settings| settings.batch_size).fold(usize::MAX, usize::min),
        max_pool_size: cap,
        forbidden: bans.into_iter().map(Vec::from_iter).collect(),
        error_rates: first.settings.error_rates,
        confidence: all().map(|settings| settings.confidence).fold(0.0, f64::max),
        spot_checks: all().any(|settings| settings.spot_checks),
        assume_monotone,
        ..Settings::new(depth.unwrap_or(Depth::UpTo(1)))
    };
    settings.check(&items)?;

    let mut entries = vec![Entry::Created { items: list, seed: seed_from(random), settings: settings.into() }];
    let mut copied = 0;
    for source in sources {
        let places = source.items.names().iter().map(|name| items.find("sessions", name));
        let places: Vec<Item> = places.collect::<Result<_, _>>()?;
        let mut answers: Vec<_> = source.evidence().answers().collect();
        answers.sort_by_key(|answer| answer.query);
        let renamed = |pool: &ItemSet| pool.iter().map(|item| places[item as usize]).collect();
        let pools = answers.iter().map(|answer| (answer.yes.into(), renamed(answer.pool))).collect();
        entries.push(Entry::Observed { pools });
        let new_id = |old| (copied + 1 + answers.partition_point(|answer| answer.query < old)) as u32;
        entries.extend(source.maskers.iter().map(|masker| {
            let item = places[masker.item as usize];
            Entry::Masked(Masker { item, yes: new_id(masker.yes), no: new_id(masker.no) })
        }));
        copied += answers.len();
    }
    Ok(entries)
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

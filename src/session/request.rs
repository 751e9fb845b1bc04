//! Settings as users send them: for a new session, as a change, or by merging sessions.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::settings::{ban, check_pool_count};
use super::{
    Answer, Budget, Depth, Entry, ErrorRates, ItemList, Items, Plate, Reagent, Refusal, Session, Settings,
    StrategyName, require,
};
use crate::lattice::{Item, ItemSet};

/// In one request.
const MAX_OBSERVATIONS: usize = 100_000;
/// A random seed is kept to what every JSON reader holds exactly.
const SEED_BITS: u32 = 53;

/// An experiment that the session did not ask for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Experiment {
    pub items: Vec<String>,
    pub answer: Answer,
}

/// The settings of a new session.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"items": ["HCl", "bleach", "water", "ammonia"], "max_edge_size": 2})))]
pub struct NewSession {
    pub items: ItemList,
    pub max_edge_size: Depth,
    /// Free text.
    #[schema(max_length = 1000)]
    pub name: Option<String>,
    /// A promise, counting edges of every size: the session ends once this many are confirmed.
    #[schema(minimum = 1)]
    pub max_edges: Option<usize>,
    pub strategy: Option<StrategyName>,
    /// The chance that the random family of `algorithm_3`, `algorithm_5` or `paper` misses an edge, which the
    /// closing proof then finds. By default 0.01.
    #[schema(exclusive_minimum = 0, exclusive_maximum = 1)]
    pub delta: Option<f64>,
    /// The most queries in a round. By default 1, or the free wells of `plate`.
    #[schema(minimum = 1, maximum = 1536)]
    pub batch_size: Option<usize>,
    pub budget: Option<Budget>,
    /// No pool is larger. Not below `max_edge_size`.
    #[schema(minimum = 1)]
    pub max_pool_size: Option<usize>,
    /// No pool ever holds the whole of one of these mixtures.
    pub forbidden: Option<Vec<Vec<String>>>,
    pub error_rates: Option<ErrorRates>,
    /// With `error_rates`, the chance that the whole result is right. By default 0.99.
    #[schema(exclusive_minimum = 0, exclusive_maximum = 1)]
    pub confidence: Option<f64>,
    /// Whether to issue controls, which notice masking and a dead assay. On by default.
    pub spot_checks: Option<bool>,
    /// With `false`, which needs `levelwise`, a no says nothing about the smaller pools inside it.
    pub assume_monotone: Option<bool>,
    pub plate: Option<Plate>,
    /// Earlier experiments.
    pub observations: Option<Vec<Experiment>>,
    /// The same seed, release and answers give the same queries. Random by default.
    pub seed: Option<u64>,
    /// The team that owns the session. Only the admin may name another than the token's own.
    pub team: Option<String>,
}

/// Settings to change. One that is left out stays as it is, and `null` removes it.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<String>, max_length = 1000)]
    pub name: Option<Option<String>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(nullable = false)]
    pub max_edge_size: Option<Depth>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<usize>, minimum = 1)]
    pub max_edges: Option<Option<usize>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(nullable = false)]
    pub strategy: Option<StrategyName>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<f64>, exclusive_minimum = 0, exclusive_maximum = 1)]
    pub delta: Option<Option<f64>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(nullable = false, minimum = 1, maximum = 1536)]
    pub batch_size: Option<usize>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<Budget>)]
    pub budget: Option<Option<Budget>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<usize>, minimum = 1)]
    pub max_pool_size: Option<Option<usize>>,
    /// Mixtures to add to `forbidden`.
    #[serde(default)]
    pub forbid: Vec<Vec<String>>,
    /// Mixtures to remove from `forbidden`.
    #[serde(default)]
    pub allow: Vec<Vec<String>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<ErrorRates>)]
    pub error_rates: Option<Option<ErrorRates>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(nullable = false, exclusive_minimum = 0, exclusive_maximum = 1)]
    pub confidence: Option<f64>,
    #[serde(default, deserialize_with = "given")]
    #[schema(nullable = false)]
    pub spot_checks: Option<bool>,
    #[serde(default, deserialize_with = "given")]
    #[schema(nullable = false)]
    pub assume_monotone: Option<bool>,
    /// Replaces the plate, but keeps the `sources` of items that it does not name.
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<Plate>)]
    pub plate: Option<Option<Plate>>,
    /// Why, for the log.
    pub reason: Option<String>,
}

/// Tells a field that is `null` from one that is left out.
fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl NewSession {
    /// The items, and the settings with their defaults.
    pub fn check(&self) -> Result<(Items, Settings), Refusal> {
        let items = Items::new(&self.items)?;
        let defaults = Settings::new(self.max_edge_size);
        let settings = Settings {
            name: self.name.clone(),
            max_edge_size: self.max_edge_size,
            max_edges: self.max_edges,
            strategy: self.strategy.unwrap_or(defaults.strategy),
            delta: self.delta,
            batch_size: self.batch_size.or(self.plate.as_ref().map(Plate::free_wells)).unwrap_or(defaults.batch_size),
            budget: self.budget,
            max_pool_size: self.max_pool_size,
            forbidden: self.forbidden.clone().unwrap_or_default(),
            error_rates: self.error_rates,
            confidence: self.confidence.unwrap_or(defaults.confidence),
            spot_checks: self.spot_checks.unwrap_or(defaults.spot_checks),
            assume_monotone: self.assume_monotone.unwrap_or(defaults.assume_monotone),
            plate: self.plate.clone(),
        };
        settings.check(&items)?;
        Ok((items, settings))
    }

    /// The start of the log. `random` gives the seed unless one is set.
    pub fn into_entries(self, random: u64) -> Result<Vec<Entry>, Refusal> {
        let (items, settings) = self.check()?;
        let observed = observe(&items, &self.observations.unwrap_or_default())?;
        let seed = self.seed.unwrap_or(seed_from(random));
        let created = Entry::Created { items: self.items, seed, settings: settings.into() };
        Ok(std::iter::once(created).chain(observed).collect())
    }
}

fn seed_from(random: u64) -> u64 {
    random >> (u64::BITS - SEED_BITS)
}

/// The entry that records `experiments`, if there are any.
pub(super) fn observe(items: &Items, experiments: &[Experiment]) -> Result<Option<Entry>, Refusal> {
    check_pool_count("observations", experiments.len(), MAX_OBSERVATIONS, items)?;
    let pools = experiments.iter().enumerate().map(|(at, experiment)| {
        Ok((experiment.answer, items.pool(format_args!("observations[{at}].items"), &experiment.items)?))
    });
    let pools: Vec<_> = pools.collect::<Result<_, Refusal>>()?;
    Ok((!pools.is_empty()).then_some(Entry::Observed { pools }))
}

impl Patch {
    /// `old` with these changes.
    pub(super) fn applied_to(self, old: &Settings, items: &Items) -> Result<Settings, Refusal> {
        let forbidden = self.bans(old, items)?;
        let free_wells = |plate: Option<&Plate>| plate.map(Plate::free_wells);
        let mut plate = self.plate.unwrap_or_else(|| old.plate.clone());
        if let (Some(new), Some(old)) = (&mut plate, &old.plate) {
            new.sources = old.sources.clone().into_iter().chain(std::mem::take(&mut new.sources)).collect();
        }
        let resized = free_wells(plate.as_ref()).filter(|&free| Some(free) != free_wells(old.plate.as_ref()));
        let settings = Settings {
            name: self.name.unwrap_or_else(|| old.name.clone()),
            max_edge_size: self.max_edge_size.unwrap_or(old.max_edge_size),
            max_edges: self.max_edges.unwrap_or(old.max_edges),
            strategy: self.strategy.unwrap_or(old.strategy),
            delta: self.delta.unwrap_or(old.delta),
            batch_size: self.batch_size.or(resized).unwrap_or(old.batch_size),
            budget: self.budget.unwrap_or(old.budget),
            max_pool_size: self.max_pool_size.unwrap_or(old.max_pool_size),
            forbidden,
            error_rates: self.error_rates.unwrap_or(old.error_rates),
            confidence: self.confidence.unwrap_or(old.confidence),
            spot_checks: self.spot_checks.unwrap_or(old.spot_checks),
            assume_monotone: self.assume_monotone.unwrap_or(old.assume_monotone),
            plate,
        };
        settings.check(items)?;
        Ok(settings)
    }

    fn bans(&self, old: &Settings, items: &Items) -> Result<Vec<Vec<String>>, Refusal> {
        check_pool_count("forbid", self.forbid.len(), usize::MAX, items)?;
        check_pool_count("allow", self.allow.len(), usize::MAX, items)?;
        let read = |field, lists: &[Vec<String>]| -> Result<Vec<ItemSet>, Refusal> {
            lists.iter().enumerate().map(|(at, names)| ban(items, field, at, names)).collect()
        };
        let (standing, added) = (read("forbidden", &old.forbidden)?, read("forbid", &self.forbid)?);
        let lifted = read("allow", &self.allow)?;
        let (was_banned, is_added): (HashSet<_>, HashSet<_>) = (standing.iter().collect(), added.iter().collect());
        for (at, mixture) in lifted.iter().enumerate() {
            require(was_banned.contains(mixture), || format!("allow[{at}]: this mixture is not in `forbidden`"))?;
            require(!is_added.contains(mixture), || format!("allow[{at}]: this mixture is in `forbid` too"))?;
        }
        let mut skipped: HashSet<&ItemSet> = lifted.iter().collect();
        let all = standing.iter().zip(&old.forbidden).chain(added.iter().zip(&self.forbid));
        Ok(all.filter(|(mixture, _)| skipped.insert(mixture)).map(|(_, names)| names.clone()).collect())
    }
}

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
            Entry::Masked(super::Masker { item, yes: new_id(masker.yes), no: new_id(masker.no) })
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

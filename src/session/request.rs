//! The request for a new session.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::observations::{self, Counted};
use super::{
    Budget, Depth, Entry, ErrorRates, Experiment, Guess, Hints, ItemList, Items, Plate, Refusal, Settings, StrategyName,
};

/// A random seed is kept to what every JSON reader holds exactly.
const SEED_BITS: u32 = 53;

/// The settings of a new session.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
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
    /// A guess. It sizes the first round, stands for s in the paper's algorithms, and never ends a session.
    pub expected_edges: Option<Guess>,
    pub hints: Option<Hints>,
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
    /// Such as baits and preys: only sets with at most one item from each side are sought. Pools may hold any number.
    pub sides: Option<Vec<Vec<String>>>,
    /// Where the learning of the rates starts. Two zeros mean exact answers.
    pub error_rates: Option<ErrorRates>,
    /// Unless the answers are exact, the chance that the whole result is right. By default 0.99.
    #[schema(exclusive_minimum = 0, exclusive_maximum = 1)]
    pub confidence: Option<f64>,
    /// Whether to look for maskers, dilution and a dead assay. On by default.
    pub spot_checks: Option<bool>,
    /// With `false`, which needs `levelwise`, a no says nothing about the smaller pools inside it.
    pub assume_monotone: Option<bool>,
    pub plate: Option<Plate>,
    /// Reagents that go into every well and are no items, such as a catalyst. Listed as `items` are.
    pub always: Option<ItemList>,
    /// Earlier experiments.
    pub observations: Option<Vec<Experiment>>,
    /// The same seed, release and answers give the same queries. Random by default.
    pub seed: Option<u64>,
    /// The team that owns the session. Only the admin may name another than the token's own.
    pub team: Option<String>,
}

impl NewSession {
    /// With every other setting left to its default.
    pub fn new(items: ItemList, max_edge_size: Depth) -> Self {
        Self {
            items,
            max_edge_size,
            name: None,
            max_edges: None,
            expected_edges: None,
            hints: None,
            strategy: None,
            delta: None,
            batch_size: None,
            budget: None,
            max_pool_size: None,
            forbidden: None,
            sides: None,
            error_rates: None,
            confidence: None,
            spot_checks: None,
            assume_monotone: None,
            plate: None,
            always: None,
            observations: None,
            seed: None,
            team: None,
        }
    }

    /// Another study with the `settings` of an earlier one, but for its name and its promise.
    pub fn repeating(items: ItemList, settings: Settings) -> Self {
        Self {
            expected_edges: settings.expected_edges,
            strategy: Some(settings.strategy),
            delta: settings.delta,
            batch_size: Some(settings.batch_size),
            budget: settings.budget,
            max_pool_size: settings.max_pool_size,
            forbidden: Some(settings.forbidden),
            sides: Some(settings.sides),
            error_rates: settings.error_rates,
            confidence: Some(settings.confidence),
            spot_checks: Some(settings.spot_checks),
            assume_monotone: Some(settings.assume_monotone),
            plate: settings.plate,
            always: settings.always,
            ..Self::new(items, settings.max_edge_size)
        }
    }

    /// The items, and the settings with their defaults.
    pub fn check(&self) -> Result<(Items, Settings), Refusal> {
        let items = Items::new(&self.items)?;
        let defaults = Settings::new(self.max_edge_size);
        let settings = Settings {
            name: self.name.clone(),
            max_edge_size: self.max_edge_size,
            max_edges: self.max_edges,
            expected_edges: self.expected_edges.clone(),
            strategy: self.strategy.unwrap_or(defaults.strategy),
            delta: self.delta,
            batch_size: self.batch_size.or(self.plate.as_ref().map(Plate::free_wells)).unwrap_or(defaults.batch_size),
            budget: self.budget,
            max_pool_size: self.max_pool_size,
            forbidden: self.forbidden.clone().unwrap_or_default(),
            sides: self.sides.clone().unwrap_or_default(),
            error_rates: self.error_rates,
            confidence: self.confidence.unwrap_or(defaults.confidence),
            spot_checks: self.spot_checks.unwrap_or(defaults.spot_checks),
            assume_monotone: self.assume_monotone.unwrap_or(defaults.assume_monotone),
            plate: self.plate.clone(),
            always: self.always.clone().filter(|list| !list.is_empty()),
        };
        settings.check(&items)?;
        Ok((items, settings))
    }

    /// The start of the log. `random` gives the seed unless one is set.
    pub fn into_entries(self, random: u64) -> Result<Vec<Entry>, Refusal> {
        let (items, settings) = self.check()?;
        let runs = observations::read(&items, self.observations.unwrap_or_default())?;
        let is_new = Counted::default().admit(&runs);
        let observed = observations::entry(runs, &is_new);
        let hinted =
            Some(self.hints.unwrap_or_default().read(&items)?).filter(|hints| !hints.is_empty()).map(Entry::Hinted);
        let seed = self.seed.unwrap_or(seed_from(random));
        let created = Entry::Created { items: self.items, seed, settings: settings.into() };
        Ok(std::iter::once(created).chain(hinted).chain(observed).collect())
    }
}

pub(super) fn seed_from(random: u64) -> u64 {
    random >> (u64::BITS - SEED_BITS)
}

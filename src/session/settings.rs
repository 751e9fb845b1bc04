//! The settings that can change during a session, and their limits.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::openapi::schema::{ObjectBuilder, OneOfBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::items::check_text;
use super::{Guess, ItemList, Items, Plate, Reagent, Refusal, Weights, require};
use crate::evidence::{Rules, Sides};
use crate::lattice::ItemSet;
use crate::strategy::paper::{self, Algorithm};

const MAX_DEPTH: usize = 16;
pub(super) const MAX_BATCH: usize = 1536;
/// Bounds the size of a state, which spells out every item for every query.
const MAX_ITEMS_TIMES_BATCH: usize = 20_000_000;
const MAX_ALWAYS: usize = 100;
const MAX_SIDES: usize = 500;
const MAX_BANS: usize = 100_000;
/// Bounds the memory of a list of pools, each of which can take a bit for every item.
pub(super) const MAX_ITEMS_TIMES_POOLS: usize = 1_000_000_000;
const MAX_NAME: usize = 1000;
const DEFAULT_CONFIDENCE: f64 = 0.99;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Settings {
    pub name: Option<String>,
    pub max_edge_size: Depth,
    pub max_edges: Option<usize>,
    #[serde(default)]
    pub expected_edges: Option<Guess>,
    pub strategy: StrategyName,
    pub delta: Option<f64>,
    pub batch_size: usize,
    pub budget: Option<Budget>,
    pub max_pool_size: Option<usize>,
    pub forbidden: Vec<Vec<String>>,
    /// Only sets with at most one item from each side are sought.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<Vec<String>>,
    pub error_rates: Option<ErrorRates>,
    pub confidence: f64,
    pub spot_checks: bool,
    pub assume_monotone: bool,
    pub plate: Option<Plate>,
    /// Reagents that go into every well, and are no items.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub always: Option<ItemList>,
}

/// `max_edge_size`: a number, or `"any"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    UpTo(usize),
    Any,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum StrategyName {
    #[default]
    Guided,
    #[serde(rename = "algorithm_1")]
    Algorithm1,
    #[serde(rename = "algorithm_2")]
    Algorithm2,
    #[serde(rename = "algorithm_3")]
    Algorithm3,
    #[serde(rename = "algorithm_4")]
    Algorithm4,
    #[serde(rename = "algorithm_5")]
    Algorithm5,
    /// The one of the five with the lowest bound.
    Paper,
    Levelwise,
    /// Plans in next to no time, and takes more experiments than `guided`.
    Sieve,
}

/// What a session may spend in all. Observations and withdrawn queries are free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub experiments: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub rounds: Option<usize>,
}

/// How often the assay is wrong. The two add up to less than 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ErrorRates {
    /// The chance of a yes from a pool that does not react.
    #[schema(minimum = 0, exclusive_maximum = 1)]
    pub false_positive: f64,
    /// The chance of a no from a pool that reacts.
    #[schema(minimum = 0, exclusive_maximum = 1)]
    pub false_negative: f64,
}

impl ErrorRates {
    pub const ZERO: Self = Self { false_positive: 0.0, false_negative: 0.0 };
    /// Where the learning of unknown rates starts.
    pub const USUAL: Self = Self { false_positive: 0.01, false_negative: 0.01 };

    pub fn are_zero(self) -> bool {
        self == Self::ZERO
    }

    pub(super) fn check(self) -> Result<(), Refusal> {
        for (field, rate) in [("false_positive", self.false_positive), ("false_negative", self.false_negative)] {
            let in_range = (0.0..1.0).contains(&rate);
            require(in_range, || format!("error_rates.{field}: must be at least 0 and under 1, not {rate}"))?;
        }
        require(self.false_positive + self.false_negative < 1.0, || {
            "error_rates: the two must add up to less than 1, or a yes says no more than a no".into()
        })
    }
}

impl Settings {
    /// The defaults.
    pub(super) fn new(max_edge_size: Depth) -> Self {
        Self {
            name: None,
            max_edge_size,
            max_edges: None,
            expected_edges: None,
            strategy: StrategyName::Guided,
            delta: None,
            batch_size: 1,
            budget: None,
            max_pool_size: None,
            forbidden: Vec::new(),
            sides: Vec::new(),
            error_rates: None,
            confidence: DEFAULT_CONFIDENCE,
            spot_checks: true,
            assume_monotone: true,
            plate: None,
            always: None,
        }
    }

    /// The edges to expect of each size. Empty without a guess.
    pub fn expected_by_size(&self, items: usize) -> Result<BTreeMap<usize, usize>, Refusal> {
        self.expected_edges
            .as_ref()
            .map_or(Ok(BTreeMap::new()), |guess| guess.by_size(self.max_edge_size.limit(), items))
    }

    pub fn first_rates(&self) -> ErrorRates {
        self.error_rates.unwrap_or(ErrorRates::USUAL)
    }

    /// On plates, covering every set twice from the start saves rounds.
    pub(super) fn first_weights(&self) -> Weights {
        Weights {
            error_rates: self.first_rates(),
            strict: self.strategy == StrategyName::Guided && self.batch_size > 1,
        }
    }

    /// The terms under which answers are read, before anything is found out.
    pub fn rules(&self, items: &Items) -> Result<Rules, Refusal> {
        let count = items.len();
        check_pool_count("forbidden", self.forbidden.len(), MAX_BANS, items)?;
        let bans = self.forbidden.iter().enumerate().map(|(at, names)| ban(items, "forbidden", at, names));
        let (noise, standard) = Weights { error_rates: self.first_rates(), strict: false }.at(self.confidence);
        Ok(Rules {
            cap: self.max_pool_size.map_or(count, |cap| cap.min(count)),
            forbidden: bans.collect::<Result<_, _>>()?,
            sides: self.read_sides(items)?,
            noise,
            first_noise: noise.or(Weights { error_rates: ErrorRates::USUAL, strict: false }.at(self.confidence).0),
            standard,
            spot_checks: self.spot_checks,
            ..Rules::new(count, self.max_edge_size.of(count))
        })
    }

    fn read_sides(&self, items: &Items) -> Result<Sides, Refusal> {
        check_pool_count("sides", self.sides.len(), MAX_SIDES, items)?;
        let mut sides: Vec<ItemSet> = Vec::new();
        for (at, names) in self.sides.iter().enumerate() {
            require(!names.is_empty(), || format!("sides[{at}]: a side must not be empty"))?;
            let side = items.pool(format_args!("sides[{at}]"), names)?;
            let shared =
                sides.iter().enumerate().find_map(|(other, known)| Some((other, known.intersection(&side).first()?)));
            if let Some((other, item)) = shared {
                return Err(Refusal::Invalid(format!("sides[{at}]: {:?} is on sides[{other}] too", items.name(item))));
            }
            sides.push(side);
        }
        Ok(Sides::new(sides))
    }

    /// Which of the paper's algorithms runs, if the strategy is one of them.
    pub fn paper(&self, items: usize) -> Result<Option<paper::Choice>, Refusal> {
        let wanted = match self.strategy {
            StrategyName::Guided | StrategyName::Levelwise | StrategyName::Sieve => return Ok(None),
            StrategyName::Paper => None,
            StrategyName::Algorithm1 => Some(Algorithm::I),
            StrategyName::Algorithm2 => Some(Algorithm::II),
            StrategyName::Algorithm3 => Some(Algorithm::III),
            StrategyName::Algorithm4 => Some(Algorithm::IV),
            StrategyName::Algorithm5 => Some(Algorithm::V),
        };
        let beyond_the_paper = [
            ("max_pool_size", self.max_pool_size.is_some()),
            ("forbidden", !self.forbidden.is_empty()),
            ("sides", !self.sides.is_empty()),
            ("error_rates", self.error_rates.is_some_and(|rates| !rates.are_zero())),
            ("max_edge_size \"any\"", self.max_edge_size == Depth::Any),
        ];
        for (field, is_set) in beyond_the_paper {
            require(!is_set, || format!("{field}: the paper's algorithms cannot honour it; use the strategy guided"))?;
        }
        let delta = self.delta.unwrap_or(paper::DEFAULT_DELTA);
        let parameters = paper::Parameters {
            n: items,
            r: self.max_edge_size.of(items),
            s: self.max_edges.or(self.expected_edges.as_ref().map(|guess| guess.total().max(1))),
            delta,
        };
        paper::Choice::new(wanted, parameters).map(Some).map_err(|refusal| Refusal::Invalid(refusal.to_string()))
    }

    /// Refuses a setting that is out of range, or that the strategy cannot honour.
    pub(super) fn check(&self, items: &Items) -> Result<(), Refusal> {
        self.check_ranges(items)?;
        let rules = self.rules(items)?;
        if let Some(plate) = &self.plate {
            require(plate.stated_positive(items)?.is_none_or(|pool| rules.allows(&pool)), || {
                "plate.positive: it is over max_pool_size or holds a forbidden mixture".into()
            })?;
        }
        self.paper(items.len())?;
        let is_random =
            matches!(self.strategy, StrategyName::Algorithm3 | StrategyName::Algorithm5 | StrategyName::Paper);
        require(self.delta.is_none() || is_random, || {
            "delta: only algorithm_3, algorithm_5 and paper use it; set it to null".into()
        })?;
        require(self.assume_monotone || self.strategy == StrategyName::Levelwise, || {
            "assume_monotone: only the strategy levelwise can do without it".into()
        })
    }

    /// The checks that a stored log must pass too.
    pub(super) fn check_ranges(&self, items: &Items) -> Result<(), Refusal> {
        self.name.iter().try_for_each(|name| check_text(&"name", name, MAX_NAME))?;
        self.check_always(items)?;
        self.check_sizes(items)?;
        self.check_chances()
    }

    /// Whether the two differ at most in how the work is handed out.
    pub(super) fn asks_the_same_as(&self, other: &Self) -> bool {
        let core = |settings: &Self| Self {
            name: None,
            expected_edges: None,
            batch_size: 1,
            budget: None,
            plate: None,
            ..settings.clone()
        };
        core(self) == core(other)
    }

    pub(super) fn always(&self) -> &[Reagent] {
        if let Some(ItemList::Listed(reagents)) = &self.always { reagents } else { &[] }
    }

    fn check_always(&self, items: &Items) -> Result<(), Refusal> {
        let Some(list) = &self.always else { return Ok(()) };
        require((1..=MAX_ALWAYS).contains(&self.always().len()), || {
            format!("always: must be a list of 1 to {MAX_ALWAYS} names")
        })?;
        Items::new(list).map_err(|cause| Refusal::Invalid(cause.to_string().replacen("items", "always", 1)))?;
        self.always().iter().try_for_each(|Reagent { name, .. }| {
            require(items.find("always", name).is_err(), || format!("always: {name:?} is an item"))
        })
    }

    fn check_sizes(&self, items: &Items) -> Result<(), Refusal> {
        let (count, batch) = (items.len(), self.batch_size);
        if let Depth::UpTo(depth) = self.max_edge_size {
            let in_range = (1..=MAX_DEPTH).contains(&depth);
            require(in_range, || format!("max_edge_size: must be 1 to {MAX_DEPTH} or \"any\", not {depth}"))?;
        }
        let depth = self.max_edge_size.of(count);
        require(self.max_pool_size.is_none_or(|cap| cap >= depth), || {
            format!("max_pool_size: must be at least max_edge_size ({depth}), since each edge is tested on its own")
        })?;
        self.expected_by_size(count)?;
        require(self.max_edges != Some(0), || "max_edges: must be at least 1".into())?;
        if let Some(plate) = &self.plate {
            plate.check(items, self.always())?;
            let free = plate.free_wells();
            require(batch <= free, || format!("batch_size: the plate has only {free} free wells"))?;
        }
        require((1..=MAX_BATCH).contains(&batch), || format!("batch_size: must be 1 to {MAX_BATCH}, not {batch}"))?;
        require(count * batch <= MAX_ITEMS_TIMES_BATCH, || {
            format!("batch_size: at most {} with {count} items", MAX_ITEMS_TIMES_BATCH / count)
        })?;
        let limit = self.budget.map(|budget| budget.experiments.xor(budget.rounds));
        require(limit.is_none_or(|limit| limit.is_some_and(|limit| limit > 0)), || {
            "budget: give either experiments or rounds, as a number of at least 1".into()
        })
    }

    fn check_chances(&self) -> Result<(), Refusal> {
        self.first_rates().check()?;
        let confidence = self.confidence;
        require(confidence > 0.0 && confidence < 1.0, || {
            format!("confidence: must be above 0 and under 1, not {confidence}")
        })
    }
}

/// The forbidden mixture at `field[at]`.
pub(super) fn ban(items: &Items, field: &str, at: usize, names: &[String]) -> Result<ItemSet, Refusal> {
    require(!names.is_empty(), || format!("{field}[{at}]: an empty mixture would forbid every pool"))?;
    items.pool(format_args!("{field}[{at}]"), names)
}

/// Refuses more pools than `most`, or than fit in memory at this number of items.
pub(super) fn check_pool_count(field: &str, count: usize, most: usize, items: &Items) -> Result<(), Refusal> {
    let most = most.min(MAX_ITEMS_TIMES_POOLS / items.len());
    require(count <= most, || format!("{field}: at most {most} with {} items, not {count}", items.len()))
}

impl Depth {
    /// The size of the largest sets to settle among `items` items.
    pub fn of(self, items: usize) -> usize {
        self.limit().unwrap_or(items)
    }

    pub fn limit(self) -> Option<usize> {
        match self {
            Self::UpTo(depth) => Some(depth),
            Self::Any => None,
        }
    }
}

impl Serialize for Depth {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::UpTo(depth) => depth.serialize(serializer),
            Self::Any => serializer.serialize_str("any"),
        }
    }
}

impl<'de> Deserialize<'de> for Depth {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DepthVisitor)
    }
}

struct DepthVisitor;

impl Visitor<'_> for DepthVisitor {
    type Value = Depth;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a whole number from 1 to {MAX_DEPTH}, or \"any\"")
    }

    fn visit_u64<E: Error>(self, depth: u64) -> Result<Depth, E> {
        Ok(Depth::UpTo(depth.try_into().map_err(E::custom)?))
    }

    fn visit_str<E: Error>(self, word: &str) -> Result<Depth, E> {
        if word == "any" { Ok(Depth::Any) } else { Err(E::invalid_value(Unexpected::Str(word), &self)) }
    }
}

impl PartialSchema for Depth {
    fn schema() -> RefOr<Schema> {
        OneOfBuilder::new()
            .item(ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(1)).maximum(Some(MAX_DEPTH)))
            .item(ObjectBuilder::new().schema_type(Type::String).enum_values(Some(["any"])))
            .description(Some("How deep to search. It is not a promise: larger edges may exist."))
            .into()
    }
}

impl ToSchema for Depth {}

//! A change of settings.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::settings::{ban, check_pool_count};
use super::{
    Budget, Depth, ErrorRates, Guess, Hints, ItemList, Items, Plate, PlateSize, Refusal, Settings, Source,
    StrategyName, Well, require,
};
use crate::lattice::ItemSet;

/// Settings to change. One that is left out stays as it is, and `null` removes it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, max_length = 1000)]
    pub name: Option<Option<String>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub max_edge_size: Option<Depth>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<usize>, minimum = 1)]
    pub max_edges: Option<Option<usize>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Guess>)]
    pub expected_edges: Option<Option<Guess>>,
    /// Replaces all hints.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Hints>)]
    pub hints: Option<Option<Hints>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub strategy: Option<StrategyName>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>, exclusive_minimum = 0, exclusive_maximum = 1)]
    pub delta: Option<Option<f64>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, minimum = 1, maximum = 1536)]
    pub batch_size: Option<usize>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Budget>)]
    pub budget: Option<Option<Budget>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<usize>, minimum = 1)]
    pub max_pool_size: Option<Option<usize>>,
    /// More items, in the forms that `items` takes. A count continues the numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub add_items: Option<ItemList>,
    /// Replaces all sides.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Vec<String>>>)]
    pub sides: Option<Option<Vec<Vec<String>>>>,
    /// Mixtures to add to `forbidden`.
    #[serde(default)]
    pub forbid: Vec<Vec<String>>,
    /// Mixtures to remove from `forbidden`.
    #[serde(default)]
    pub allow: Vec<Vec<String>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<ErrorRates>)]
    pub error_rates: Option<Option<ErrorRates>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, exclusive_minimum = 0, exclusive_maximum = 1)]
    pub confidence: Option<f64>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub spot_checks: Option<bool>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub assume_monotone: Option<bool>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<PlatePatch>)]
    pub plate: Option<Option<PlatePatch>>,
    /// Replaces the whole list.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<ItemList>)]
    pub always: Option<Option<ItemList>>,
    /// Why, for the log.
    pub reason: Option<String>,
}

/// Fields of the plate to change. One that is left out stays as it is, and `null` removes it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PlatePatch {
    /// Required if the session has no plate yet.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    wells: Option<PlateSize>,
    /// Replaces the whole list.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Well>>)]
    blanks: Option<Option<Vec<Well>>>,
    /// Replaces the whole list.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Well>>)]
    positives: Option<Option<Vec<Well>>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<String>>)]
    positive: Option<Option<Vec<String>>>,
    /// Items that it does not name keep their source.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, NewSource>>)]
    sources: Option<Option<BTreeMap<String, NewSource>>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<PlateSize>)]
    source_wells: Option<Option<PlateSize>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>)]
    source_volume_nl: Option<Option<f64>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>)]
    volume_nl: Option<Option<f64>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>)]
    droplet_nl: Option<Option<f64>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>)]
    capacity_nl: Option<Option<f64>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Source>)]
    backfill: Option<Option<Source>>,
}

/// Where an item is drawn from. With `null`, its source in `items` counts again.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
struct NewSource(Option<Source>);

/// Tells a field that is `null` from one that is left out.
fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl Patch {
    /// `old` with these changes.
    pub(super) fn applied_to(self, old: &Settings, items: &Items) -> Result<Settings, Refusal> {
        let forbidden = self.bans(old, items)?;
        let plate = match self.plate {
            None => old.plate.clone(),
            Some(change) => change.map(|change| change.applied_to(old.plate.clone(), items)).transpose()?,
        };
        let settings = Settings {
            name: self.name.unwrap_or_else(|| old.name.clone()),
            max_edge_size: self.max_edge_size.unwrap_or(old.max_edge_size),
            max_edges: self.max_edges.unwrap_or(old.max_edges),
            expected_edges: self.expected_edges.unwrap_or_else(|| old.expected_edges.clone()),
            strategy: self.strategy.unwrap_or(old.strategy),
            delta: self.delta.unwrap_or(old.delta),
            batch_size: self.batch_size.unwrap_or_else(|| batch_size_on(plate.as_ref(), old)),
            budget: self.budget.unwrap_or(old.budget),
            max_pool_size: self.max_pool_size.unwrap_or(old.max_pool_size),
            forbidden,
            sides: self.sides.map_or_else(|| old.sides.clone(), Option::unwrap_or_default),
            error_rates: self.error_rates.unwrap_or(old.error_rates),
            confidence: self.confidence.unwrap_or(old.confidence),
            spot_checks: self.spot_checks.unwrap_or(old.spot_checks),
            assume_monotone: self.assume_monotone.unwrap_or(old.assume_monotone),
            plate,
            always: self.always.unwrap_or_else(|| old.always.clone()).filter(|list| !list.is_empty()),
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

/// Rounds fill the plate, unless a smaller size was chosen for the last one.
fn batch_size_on(plate: Option<&Plate>, old: &Settings) -> usize {
    let Some(free) = plate.map(Plate::free_wells) else { return old.batch_size };
    let was_chosen = old.plate.as_ref().is_some_and(|plate| old.batch_size < plate.free_wells());
    if was_chosen { old.batch_size.min(free) } else { free }
}

impl PlatePatch {
    fn applied_to(self, old: Option<Plate>, items: &Items) -> Result<Plate, Refusal> {
        let old = old.or(self.wells.map(Plate::new));
        let old = old.ok_or_else(|| Refusal::Invalid("plate.wells: required, since there is no plate yet".into()))?;
        let mut sources = if matches!(self.sources, Some(None)) { BTreeMap::new() } else { old.sources };
        for (name, NewSource(source)) in self.sources.flatten().unwrap_or_default() {
            if source.is_none() && !sources.contains_key(&name) {
                items.find("plate.sources", &name)?;
            }
            match source {
                Some(source) => sources.insert(name, source),
                None => sources.remove(&name),
            };
        }
        Ok(Plate {
            wells: self.wells.unwrap_or(old.wells),
            blanks: self.blanks.map_or(old.blanks, Option::unwrap_or_default),
            positives: self.positives.map_or(old.positives, Option::unwrap_or_default),
            positive: self.positive.unwrap_or(old.positive),
            sources,
            source_wells: self.source_wells.unwrap_or(old.source_wells),
            source_volume_nl: self.source_volume_nl.unwrap_or(old.source_volume_nl),
            volume_nl: self.volume_nl.unwrap_or(old.volume_nl),
            droplet_nl: self.droplet_nl.unwrap_or(old.droplet_nl),
            capacity_nl: self.capacity_nl.unwrap_or(old.capacity_nl),
            backfill: self.backfill.unwrap_or(old.backfill),
        })
    }
}

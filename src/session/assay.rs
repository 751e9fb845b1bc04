//! What a session has found out about its assay. Each finding is an entry of the log.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{ErrorRates, Settings, StrategyName};
use crate::evidence::{Noise, QueryId, Rules, Standard};
use crate::lattice::{Item, ItemSet};

/// Each masker doubles the searches, so past one item in eight, within these limits, direct tests are the better way.
const MOST_MASKERS: std::ops::RangeInclusive<usize> = 2..=6;
const ITEMS_PER_MASKER: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Assay {
    /// None until they differ from those that the settings start with.
    pub(super) weights: Option<Weights>,
    pub(super) maskers: Vec<Masker>,
    pub(super) limits: Vec<PoolLimit>,
}

/// How the answers are weighed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub error_rates: ErrorRates,
    /// Whether a set is cleared only by the standard of the proof, and not at first look.
    pub strict: bool,
}

/// Query `yes` reacted, and query `no`, which adds only `item` to it, did not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Masker {
    pub item: Item,
    pub yes: QueryId,
    pub no: QueryId,
    /// The one edge that it is taken to stop. With none, it may stop any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edge: Option<ItemSet>,
}

/// A size that the search keeps its pools to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct PoolLimit {
    pub size: usize,
    pub cause: LimitCause,
    /// A larger pool that shows the cause.
    pub query: QueryId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LimitCause {
    /// Edges fade in larger pools, whose no therefore does not count.
    Dilution,
    /// Larger pools give no result.
    Failures,
}

impl Assay {
    pub fn weights(&self, settings: &Settings) -> Weights {
        self.weights.unwrap_or_else(|| settings.first_weights())
    }

    pub fn maskers(&self) -> impl Iterator<Item = Item> {
        self.maskers.iter().map(|masker| masker.item)
    }

    /// The items that may stop any edge.
    fn inhibitors(&self) -> impl Iterator<Item = Item> {
        self.maskers.iter().filter(|masker| masker.edge.is_none()).map(|masker| masker.item)
    }

    /// The most inhibitors that pooling is worth working around.
    pub fn most_inhibitors(items: usize) -> usize {
        (items / ITEMS_PER_MASKER).clamp(*MOST_MASKERS.start(), *MOST_MASKERS.end())
    }

    pub fn has_too_many_inhibitors(&self, items: usize) -> bool {
        self.inhibitors().count() > Self::most_inhibitors(items)
    }

    pub(super) fn tightest_limit(&self) -> Option<PoolLimit> {
        self.limits.iter().copied().min_by_key(|limit| limit.size)
    }

    pub(super) fn add_masker(&mut self, masker: &Masker) {
        self.maskers.retain(|known| known.item != masker.item || masker.edge.is_some() && known.edge != masker.edge);
        self.maskers.push(masker.clone());
    }

    pub(super) fn add_limit(&mut self, limit: PoolLimit) {
        self.limits.retain(|known| known.cause != limit.cause);
        self.limits.push(limit);
    }

    /// Drops the findings that cite a query whose answer was replaced. True if there were any.
    pub(super) fn forget(&mut self, query: QueryId) -> bool {
        let before = self.maskers.len() + self.limits.len();
        self.maskers.retain(|masker| masker.yes != query && masker.no != query);
        self.limits.retain(|limit| limit.query != query);
        self.maskers.len() + self.limits.len() < before
    }

    /// The terms under which answers are read: those that were `stated`, and what has been found since.
    pub(super) fn rules(&self, stated: &Rules, settings: &Settings) -> Rules {
        let limit = |cause| {
            let found = self.limits.iter().find(|limit| limit.cause == cause);
            found.map_or(stated.items, |limit| limit.size.max(stated.least_cap()))
        };
        let (reach, cap) = (limit(LimitCause::Dilution), stated.cap.min(limit(LimitCause::Failures)));
        let (noise, standard) = self.weights(settings).at(settings.confidence);
        Rules {
            noise,
            standard,
            maskers: self.distrusted(stated.items, settings),
            masked: self.maskers.iter().filter_map(|masker| Some((masker.edge.clone()?, masker.item))).collect(),
            depth: stated.depth.min(reach).min(cap),
            reach,
            cap,
            ..stated.clone()
        }
    }

    /// The items that may hide a reaction. All are suspect once many do, and for `levelwise` once one does.
    pub(super) fn distrusted(&self, items: usize, settings: &Settings) -> ItemSet {
        let masked = self.has_too_many_inhibitors(items)
            || settings.strategy == StrategyName::Levelwise && !self.maskers.is_empty();
        if masked || !settings.assume_monotone { ItemSet::full(items) } else { self.inhibitors().collect() }
    }
}

impl Weights {
    pub(super) fn at(self, confidence: f64) -> (Option<Noise>, Standard) {
        let ErrorRates { false_positive, false_negative } = self.error_rates;
        let noise = (!self.error_rates.are_zero()).then_some(Noise { false_positive, false_negative, confidence });
        (noise, if self.strict || noise.is_none() { Standard::Proof } else { Standard::FirstLook })
    }
}

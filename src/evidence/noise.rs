//! Deduction when answers can be wrong: a sequential likelihood-ratio test for every set.
//!
//! Every pool that holds a true edge reacts, so by Ville's inequality the edge's log-likelihood ratio ever
//! falls to `-t` with a chance of at most `exp(-t)`, however the pools were chosen. Likewise for the direct
//! tests of a set that does not react. Half of the allowed doubt is shared among the edges, and half among the
//! sets that could be taken for one.

use rustc_hash::FxHashMap;

use super::{Edge, Evidence};
use crate::lattice::ItemSet;

/// Keeps the ratios finite when one of the two rates is zero.
const LEAST_RATE: f64 = 1e-12;

/// An assay's error rates, and how sure the whole result must be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    pub false_positive: f64,
    pub false_negative: f64,
    pub confidence: f64,
}

/// Log-likelihood ratios of "reacts" against "does not". All four are positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// What a yes adds.
    pub yes: f64,
    /// What a no takes away.
    pub no: f64,
    /// A set is cleared at `-clear`.
    pub clear: f64,
    /// A pool reacts when its direct tests reach `react`.
    pub react: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Weighing {
    pub bounds: Bounds,
    /// Yes-pools that are shown to react, one member for each distinct pool, smallest first.
    pub reacting: Vec<u32>,
    /// The pools that hold none of those. The others would react anyway, so they tell nothing.
    pub telling_yes: ItemSet,
    pub telling_no: ItemSet,
}

/// The direct tests of one pool.
#[derive(Default)]
struct Tally {
    yes: usize,
    no: usize,
    last_yes: u32,
}

impl Bounds {
    fn new(noise: Noise, edges: usize, candidates: usize) -> Self {
        let (p, q) = (noise.false_positive.max(LEAST_RATE), noise.false_negative.max(LEAST_RATE));
        let shared_among = |count: usize| (2.0 * (count + 1) as f64 / (1.0 - noise.confidence)).ln();
        Self {
            yes: ((1.0 - q) / p).ln(),
            no: ((1.0 - p) / q).ln(),
            clear: shared_among(edges),
            react: shared_among(candidates),
        }
    }

    pub fn ratio(&self, yes: usize, no: usize) -> f64 {
        yes as f64 * self.yes - no as f64 * self.no
    }
}

impl Evidence {
    /// Decides from all answers which pools react and which of those are edges.
    pub(super) fn weigh(&mut self, noise: Noise) {
        let mut tallies: FxHashMap<&ItemSet, Tally> = FxHashMap::default();
        for (member, pool) in (0..).zip(self.yes.pools.sets()) {
            let tally = tallies.entry(pool).or_default();
            tally.yes += 1;
            tally.last_yes = member;
        }
        for pool in self.no.pools.sets() {
            tallies.entry(pool).and_modify(|tally| tally.no += 1);
        }
        // Only a small pool that has answered yes on its own can be mistaken for an edge.
        let candidates = tallies.keys().filter(|pool| pool.len() <= self.rules.depth).count();
        let bounds = Bounds::new(noise, 0, candidates);
        let mut reacting: Vec<(u32, f64)> = tallies
            .iter()
            .map(|(pool, tally)| (*pool, tally.last_yes, bounds.ratio(tally.yes, tally.no)))
            .filter(|&(pool, _, direct)| {
                let overall = || bounds.ratio(self.yes.pools.supersets(pool).len(), self.against_any(pool).len());
                direct >= bounds.react && overall() >= bounds.react
            })
            .map(|(_, member, direct)| (member, direct))
            .collect();
        reacting.sort_by_key(|&(member, _)| self.yes.pools.get(member));

        let mut weighing = Weighing {
            bounds: Bounds::new(noise, reacting.len(), candidates),
            reacting: reacting.iter().map(|&(member, _)| member).collect(),
            telling_yes: ItemSet::full(self.yes.pools.len()),
            telling_no: ItemSet::full(self.no.pools.len()),
        };
        for &member in &weighing.reacting {
            let pool = self.yes.pools.get(member);
            weighing.telling_yes.subtract(&self.yes.pools.supersets(pool));
            weighing.telling_no.subtract(&self.no.pools.supersets(pool));
        }
        self.weighing = Some(weighing);

        self.unlist_all();
        let mut edges: Vec<Edge> =
            reacting.iter().filter_map(|&(member, direct)| self.weigh_edge(member, direct)).collect();
        edges.sort_by_key(|edge| edge.confirmed_at);
        edges.into_iter().for_each(|edge| self.list(edge));
    }

    pub(super) fn log_likelihood(&self, weighing: &Weighing, set: &ItemSet) -> f64 {
        let yes = self.yes.pools.supersets(set).common(&weighing.telling_yes);
        weighing.bounds.ratio(yes, self.against(set).len())
    }

    /// The reacting pool `member` as an edge, if each of its subsets with one item less is cleared.
    fn weigh_edge(&self, member: u32, direct: f64) -> Option<Edge> {
        let weighing = self.weighing.as_ref()?;
        let items = self.yes.pools.get(member);
        let mut doubt = (-direct).exp();
        let mut cited = ItemSet::new();
        for item in items {
            let rest = items.without(item);
            let ratio = self.log_likelihood(weighing, &rest);
            if ratio > -weighing.bounds.clear {
                return None;
            }
            doubt += ratio.exp();
            let enough = (weighing.bounds.clear / weighing.bounds.no).ceil() as usize;
            cited.extend(self.against(&rest).iter().take(enough));
        }
        Some(Edge {
            items: items.clone(),
            yes: self.yes_query(member),
            no: cited.iter().map(|no| self.no_query(no)).collect(),
            probability: Some(1.0 / (1.0 + doubt)),
            confirmed_at: self.yes.positions[member as usize],
        })
    }
}

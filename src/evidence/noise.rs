//! Deduction when answers can be wrong: a sequential likelihood-ratio test for every set.
//!
//! Every pool that holds a true edge reacts, so by Ville's inequality the edge's log-likelihood ratio ever
//! falls to `-t` with a chance of at most `exp(-t)`, however the pools were chosen. Likewise for the direct
//! tests of a set that does not react. Part of the allowed doubt is shared among the edges, and the rest among the
//! pools that were tested on their own, since each could be taken for one.

use rustc_hash::FxHashMap;

use super::{Edge, Evidence};
use crate::lattice::{Family, ItemSet};

/// Keeps the ratios finite when one of the two rates is zero.
const LEAST_RATE: f64 = 1e-12;
/// The share of the doubt that goes to missed edges. Many sets must be cleared, and only a few confirmed.
const MISSING_SHARE: f64 = 0.9;
/// Of that, the share of the hedged test.
const HEDGED_SHARE: f64 = 0.02;
/// The pools up to this rank share half of the rest.
const EARLY_RANKS: f64 = 32.0;

/// An assay's error rates, and how sure the whole result must be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    pub false_positive: f64,
    pub false_negative: f64,
    pub confidence: f64,
}

/// What one answer does to the log-likelihood ratio of "reacts" against "does not". Both are positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steps {
    /// What a yes adds.
    pub yes: f64,
    /// What a no takes away.
    pub no: f64,
}

/// When the pools around a set clear it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// At the declared error rates.
    pub declared: Steps,
    /// As if half the pools around an inert set reacted, as they may through edges that are never confirmed.
    hedged: Steps,
    /// The evidence against a set that clears it.
    pub clear: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Weighing {
    pub bounds: Bounds,
    /// The number of distinct pools within the depth, and the ranks of those that ever answered yes.
    tried: usize,
    ranks: FxHashMap<ItemSet, usize>,
    /// Yes-pools that are shown to react, one member for each distinct pool, smallest first.
    pub reacting: Vec<u32>,
    /// The pools that hold none of those. The others would react anyway, so they tell nothing.
    pub telling_yes: ItemSet,
    pub telling_no: ItemSet,
}

/// The direct tests of one pool.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    /// Counts up from 1 in the order of first tests, the pools within the depth first.
    rank: usize,
    yes: usize,
    no: usize,
    last_yes: u32,
}

impl Noise {
    /// How far the ratio of a set must fall to clear it, when there are this many edges to miss.
    pub fn clearing_bound(self, edges: f64) -> f64 {
        ((edges + 1.0) / (MISSING_SHARE * (1.0 - self.confidence))).ln()
    }

    /// How far the direct tests of a pool of this rank must rise to show that it reacts. The shares of all ranks add
    /// up to less than one, so no bound has to rise as more pools are tried.
    pub fn reacting_bound(self, rank: f64) -> f64 {
        let share = EARLY_RANKS / (rank + EARLY_RANKS).powi(2);
        -(share * (1.0 - MISSING_SHARE) * (1.0 - self.confidence)).ln()
    }
}

impl Steps {
    fn new(false_positive: f64, false_negative: f64) -> Self {
        let (p, q) = (false_positive.max(LEAST_RATE), false_negative.max(LEAST_RATE));
        Self { yes: ((1.0 - q) / p).ln(), no: ((1.0 - p) / q).ln() }
    }

    pub fn ratio(&self, yes: usize, no: usize) -> f64 {
        yes as f64 * self.yes - no as f64 * self.no
    }
}

impl Bounds {
    /// For a hypergraph of so many edges.
    pub fn new(noise: Noise, edges: f64) -> Self {
        let Noise { false_positive: p, false_negative: q, .. } = noise;
        Self {
            declared: Steps::new(p, q),
            hedged: Steps::new((p + 1.0 - q) / 2.0, q),
            clear: noise.clearing_bound(edges),
        }
    }

    /// The logarithm of the evidence against a set that lies in so many yes-pools and no-pools.
    pub fn against(&self, yes: usize, no: usize) -> f64 {
        self.tests().map(|(steps, share)| share - steps.ratio(yes, no)).into_iter().fold(f64::MIN, f64::max)
    }

    /// The no-pools that clear a set which lies in `yes` yes-pools.
    pub fn nos_to_clear(&self, yes: usize) -> usize {
        let nos = self.tests().map(|(steps, share)| (self.clear - share + steps.ratio(yes, 0)) / steps.no);
        nos.into_iter().fold(f64::MAX, f64::min).ceil() as usize
    }

    /// Each with the logarithm of its share of the doubt.
    fn tests(&self) -> [(Steps, f64); 2] {
        [(self.declared, (1.0 - HEDGED_SHARE).ln()), (self.hedged, HEDGED_SHARE.ln())]
    }
}

impl Evidence {
    /// Decides from all answers which pools react and which of those are edges.
    pub(super) fn weigh(&mut self, noise: Noise) {
        let mut tallies = self.tallies();
        let steps = Steps::new(noise.false_positive, noise.false_negative);
        let reacts = |(pool, tally): (&&ItemSet, &Tally)| {
            let (direct, bound) = (steps.ratio(tally.yes, tally.no), noise.reacting_bound(tally.rank as f64));
            let overall = || steps.ratio(self.yes.pools.supersets(*pool).len(), self.against_any(pool).len());
            (direct >= bound && overall() >= bound).then_some((tally.last_yes, direct))
        };
        let mut reacting: Vec<(u32, f64)> = tallies.iter().filter_map(reacts).collect();
        tallies.retain(|pool, _| pool.len() <= self.rules.depth);
        reacting.sort_by_key(|&(member, _)| self.yes.pools.get(member));

        let mut weighing = Weighing {
            bounds: Bounds::new(noise, reacting.len() as f64),
            tried: tallies.len(),
            ranks: tallies
                .into_iter()
                .filter(|(_, tally)| tally.yes > 0)
                .map(|(pool, tally)| (pool.clone(), tally.rank))
                .collect(),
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

    fn tallies(&self) -> FxHashMap<&ItemSet, Tally> {
        let mut tallies: FxHashMap<&ItemSet, Tally> = FxHashMap::default();
        for within_depth in [true, false] {
            for (answer, &(.., member)) in self.answers().zip(&self.arrivals) {
                if (answer.pool.len() <= self.rules.depth) == within_depth {
                    let rank = tallies.len() + 1;
                    let tally = tallies.entry(answer.pool).or_insert(Tally { rank, ..Tally::default() });
                    if answer.yes {
                        (tally.yes, tally.last_yes) = (tally.yes + 1, member);
                    } else {
                        tally.no += 1;
                    }
                }
            }
        }
        tallies
    }

    /// Under noise, at most what the direct tests of `set` lack to show that it reacts, if `ahead` other sets get
    /// their first test before it.
    pub fn shortfall(&self, set: &ItemSet, ahead: usize) -> Option<f64> {
        let (noise, weighing) = self.rules.noise.zip(self.weighing.as_ref())?;
        let rank = weighing.ranks.get(set).copied().unwrap_or(weighing.tried + ahead + 1);
        let direct = |pools: &Family| pools.supersets(set).iter().filter(|&at| pools.get(at) == set).count();
        Some(
            noise.reacting_bound(rank as f64)
                - weighing.bounds.declared.ratio(direct(&self.yes.pools), direct(&self.no.pools)),
        )
    }

    /// The yes-pools that speak for `set`.
    pub(super) fn support(&self, weighing: &Weighing, set: &ItemSet) -> usize {
        self.yes.pools.supersets(set).common(&weighing.telling_yes)
    }

    /// The reacting pool `member` as an edge, if each of its subsets with one item less is cleared.
    fn weigh_edge(&self, member: u32, direct: f64) -> Option<Edge> {
        let weighing = self.weighing.as_ref()?;
        let items = self.yes.pools.get(member);
        let mut doubt = (-direct).exp();
        let mut cited = ItemSet::new();
        for item in items {
            let rest = items.without(item);
            let (yes, nos) = (self.support(weighing, &rest), self.against(&rest));
            let enough = weighing.bounds.nos_to_clear(yes);
            if nos.len() < enough {
                return None;
            }
            doubt += (-weighing.bounds.against(yes, nos.len())).exp();
            cited.extend(nos.iter().take(enough));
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

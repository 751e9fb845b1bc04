//! What the planner believes now: the open sets, weighed by the yes-pools too.
//!
//! Sets outside every unexplained yes-pool are independent of each other and keep their prior. Those inside are
//! tied together, and are sampled by the chain.

mod chain;
mod larger_edges;
pub mod outlook;
mod suspect;
mod worlds;

pub use suspect::Suspect;
pub use worlds::Worlds;

use rustc_hash::FxHashMap;

use self::chain::{Chain, Group};
use crate::evidence::Evidence;
use crate::lattice::{Family, Item, ItemSet};
use crate::strategy::guided::effort::Effort;
use crate::strategy::guided::id::Id;
use crate::strategy::guided::prior::{Candidate, Model, Region};
use crate::strategy::guided::tuning::odds::FADING_EDGES;
use crate::strategy::guided::tuning::posterior::*;
use crate::strategy::guided::{Random, assay, pick};

/// Sets with the running totals of their masses.
type Totals = Vec<(Id<Candidate>, f64)>;
/// The unconfirmed edges of one hypergraph that the answers allow.
pub type World = Vec<Id<Candidate>>;

pub struct Posterior<'a> {
    pub evidence: &'a Evidence,
    /// The largest edges that are sought now. Larger ones only get in the way.
    pub depth: usize,
    /// The most items to put in a pool.
    pub cap: usize,
    /// The unexplained yes-pools, smallest first.
    pub pools: Family,
    /// Those of them that are known to react: a pool that holds one is wasted.
    pub reacting: Family,
    /// The open sets that lie in some of them. Their intensities are posterior ones.
    pub inside: Vec<Candidate>,
    pub outside: Vec<Candidate>,
    /// Samples of the edges among `inside`.
    pub worlds: Vec<World>,
    /// For each pool, the expected number of edges within the depth in it.
    pub small_edges: Vec<f64>,
    /// The pools with no open set of any modelled size.
    pub strays: usize,
    /// For each size, the shape of the Gamma posterior of its rate, and the factor that the yes-pools put on it.
    pub shapes: Vec<f64>,
    factors: Vec<f64>,
    model: &'a Model,
    pub effort: Effort,
}

impl<'a> Posterior<'a> {
    pub fn new(model: &'a Model, evidence: &'a Evidence, depth: usize, effort: Effort, rng: &mut Random) -> Self {
        let sizes = model.layers.len();
        let mut posterior = Self {
            evidence,
            depth,
            cap: if sizes > evidence.rules().depth { larger_edges::quiet_cap(evidence) } else { evidence.rules().cap },
            pools: pools_to_explain(evidence),
            reacting: Family::new(),
            inside: Vec::new(),
            outside: Vec::new(),
            worlds: Vec::new(),
            small_edges: Vec::new(),
            strays: 0,
            shapes: (1..=sizes).map(|size| model.prior.shape(size)).collect(),
            factors: vec![1.0; sizes],
            model,
            effort,
        };
        let reacts = |pool: &&ItemSet| !assay::is_noisy(evidence) || evidence.implied(pool).is_some_and(|(yes, _)| yes);
        posterior.reacting = posterior.pools.sets().iter().filter(reacts).cloned().collect();
        let reach = posterior.pools.sets().iter().fold(ItemSet::new(), |all, pool| all.union(pool));
        for candidate in model.layers.iter().flat_map(|layer| layer.listed.iter().flatten()) {
            let inside = reach.contains_all(&candidate.members) && posterior.is_inside(&candidate.members);
            if inside { &mut posterior.inside } else { &mut posterior.outside }.push(candidate.clone());
        }
        posterior.draw_inside(rng);
        posterior.explain(rng);
        for candidate in &mut posterior.outside {
            candidate.intensity *= posterior.factors[candidate.members.len() - 1];
        }
        posterior
    }

    /// A new sample of the open sets outside the yes-pools and within `pool`, for the sizes that are not listed.
    pub fn draw_outside(&self, pool: &ItemSet, rng: &mut Random) -> Vec<Candidate> {
        self.draw_share(pool, 1, rng)
    }

    /// A small sample of the same, from all items.
    pub fn glance_outside(&self, rng: &mut Random) -> Vec<Candidate> {
        self.draw_share(&ItemSet::full(self.evidence.rules().items), GLANCE, rng)
    }

    /// Takes one of `shares` parts of the usual draws.
    fn draw_share(&self, pool: &ItemSet, shares: usize, rng: &mut Random) -> Vec<Candidate> {
        let sizes = self.unlisted();
        if sizes.is_empty() {
            return Vec::new();
        }
        let region = Region::new(self.evidence, pool);
        let mut drawn: Vec<_> =
            sizes.iter().flat_map(|&size| self.model.sample(&region, size, self.draws(size, shares), rng)).collect();
        drawn.retain(|candidate| !self.is_inside(&candidate.members));
        drawn.iter_mut().for_each(|candidate| candidate.intensity *= self.factors[candidate.members.len() - 1]);
        drawn
    }

    /// For each item, the expected number of edges in the yes-pool `pool` that hold it.
    ///
    /// Sizes that are not listed are sampled anew: an order made from the chain's own samples would fit only them.
    pub fn marginals(&self, pool: &ItemSet, rng: &mut Random) -> Vec<f64> {
        let mut marginals = vec![0.0; self.evidence.rules().items];
        let mut add =
            |set: &Candidate, edges: f64| set.members.iter().for_each(|&item| marginals[item as usize] += edges);
        let mut sampled = vec![0.0; self.shapes.len()];
        for set in self.inside.iter().filter(|set| pool.contains_all(&set.members)) {
            let (at, edges) = (set.members.len() - 1, set.copies * set.chance());
            if self.model.layers[at].listed.is_some() || set.chance() > STANDS_OUT {
                add(set, edges)
            } else {
                sampled[at] += edges
            }
        }
        let mut region = None;
        for (size, edges) in (1..).zip(sampled).filter(|&(_, edges)| edges > WORTH_RESAMPLING) {
            let region = region.get_or_insert_with(|| Region::new(self.evidence, pool));
            let drawn = self.model.sample(region, size, self.draws(size, 1), rng);
            let mass: f64 = drawn.iter().map(Candidate::mass).sum();
            drawn.iter().for_each(|set| add(set, edges * set.mass() / mass));
        }
        marginals
    }

    pub fn is_small(&self, candidate: &Candidate) -> bool {
        candidate.members.len() <= self.depth
    }

    /// Whether every open set within the depth is listed.
    pub fn lists_all(&self) -> bool {
        self.depth <= self.shapes.len() && self.model.layers.iter().take(self.depth).all(|layer| layer.listed.is_some())
    }

    fn is_inside(&self, members: &[Item]) -> bool {
        !self.pools.supersets(members.iter().copied()).is_empty()
    }

    /// The sizes whose open sets are sampled.
    pub fn unlisted(&self) -> Vec<usize> {
        (1..).zip(&self.model.layers).filter(|(_, layer)| layer.listed.is_none()).map(|(size, _)| size).collect()
    }

    /// Sizes of which edges are likely get most of the draws.
    fn draws(&self, size: usize, regions: usize) -> usize {
        let most = self.unlisted().iter().map(|&size| self.shapes[size - 1]).fold(0.0, f64::max);
        let share = (self.shapes[size - 1] / most).sqrt().max(LEAST_DRAW_SHARE);
        ((self.effort.draws as f64 * share) as usize / regions).max(FEWEST_DRAWS)
    }

    /// Samples the sizes that are not listed in each yes-pool, and where the newest ones overlap, since one edge
    /// may explain them all. A set counts in the smallest of these regions that holds it.
    fn draw_inside(&mut self, rng: &mut Random) {
        let sizes = self.unlisted();
        if sizes.is_empty() {
            return;
        }
        let mut regions = self.pools.sets().to_vec();
        let mut overlap = ItemSet::full(self.evidence.rules().items);
        for answer in self.evidence.unexplained().rev().take(OVERLAPS) {
            if overlap.common(answer.pool) >= sizes[0] {
                overlap.intersect_with(answer.pool);
                regions.push(overlap.clone());
            }
        }
        regions.sort();
        regions.dedup();
        if !assay::is_noisy(self.evidence) {
            regions.retain(|region| self.pools.sets().iter().any(|pool| region.is_subset(pool)));
        }
        let regions: Family = regions.into_iter().collect();
        for (at, pool) in (0..).zip(regions.sets()) {
            let region = Region::new(self.evidence, pool);
            for &size in sizes.iter().filter(|&&size| size <= pool.len()) {
                let mut drawn = self.model.sample(&region, size, self.draws(size, regions.len().div_ceil(2)), rng);
                drawn.retain(|candidate| {
                    regions.supersets(candidate.members.iter().copied()).first() == Some(at)
                        && self.is_inside(&candidate.members)
                });
                self.inside.append(&mut drawn);
            }
        }
    }

    /// Runs the chain, and turns the intensities of `inside` from prior into posterior ones.
    fn explain(&mut self, rng: &mut Random) {
        let (groups, members) = self.group();
        let depth = self.depth;
        let explicable = groups.iter().fold(ItemSet::new(), |all, group| all.union(&group.pools));
        self.strays = self.pools.len() - explicable.len();
        let gain = assay::gain_of_a_yes(self.evidence);
        let mut chain = Chain::new(groups, self.pools.len(), gain);
        chain.restart(rng);
        if self.pools.len() >= POOLS_TO_REFIT {
            self.refit_rates(&mut chain, rng);
        }
        let Effort { worlds, chain_steps, .. } = self.effort;
        let mut visits = vec![0.0; chain.groups.len()];
        // Many yes-pools can be explained in ways far apart, which takes restarts to visit.
        let (sweeps, runs) = if self.pools.len() >= POOLS_TO_REFIT { (SWEEPS, RUNS) } else { (FEW_SWEEPS, 1) };
        for world in 0..worlds {
            if world % worlds.div_ceil(runs) == 0 {
                chain.restart(rng);
                sweep(&mut chain, sweeps * worlds / runs / BURN_IN, chain_steps / runs / BURN_IN, rng);
            }
            sweep(&mut chain, sweeps, chain_steps / worlds, rng);
            chain.edges.iter().for_each(|&group| visits[group.index()] += 1.0 / worlds as f64);
            self.worlds.push(chain.edges.iter().map(|&group| pick(&members[group.index()], rng)).collect());
        }
        self.small_edges = vec![0.0; self.pools.len()];
        for ((group, members), &visits) in chain.groups.iter().zip(&members).zip(&visits) {
            if group.size <= depth {
                group.pools.iter().for_each(|pool| self.small_edges[pool as usize] += visits);
            }
            let total = members[members.len() - 1].1;
            // A yes never makes a set less likely than its prior, which is all there is to go by for rare groups.
            let expected = visits.max(group.mass);
            for &(at, _) in members {
                let candidate = &mut self.inside[at];
                let copies = candidate.copies.max(1.0);
                let count = expected * candidate.mass() / total / copies;
                // The chain may hold a likely set twice over; only the first is what the yes-pools forced.
                let prior = candidate.intensity * self.factors[group.size - 1];
                candidate.intensity = prior - (-(count - prior).clamp(0.0, SUREST)).ln_1p();
                candidate.copies = copies;
            }
        }
    }

    /// The groups, and the sets of each.
    fn group(&self) -> (Vec<Group>, Vec<Totals>) {
        let (mut groups, mut members): (Vec<Group>, Vec<Totals>) = Default::default();
        let mut index: FxHashMap<(ItemSet, usize), usize> = FxHashMap::default();
        for (at, candidate) in Id::all().zip(&self.inside) {
            let (pools, size) = (self.pools.supersets(candidate.members.iter().copied()), candidate.members.len());
            let group = *index.entry((pools, size)).or_insert_with_key(|(pools, _)| {
                groups.push(Group { pools: pools.clone(), size, mass: 1e-300 });
                members.push(Vec::new());
                groups.len() - 1
            });
            groups[group].mass += candidate.mass();
            members[group].push((at, groups[group].mass));
        }
        (groups, members)
    }

    /// Fits each size's rate to the edges that the chain needs, by expectation–maximisation.
    fn refit_rates(&mut self, chain: &mut Chain, rng: &mut Random) {
        let mut masses = vec![0.0; self.shapes.len()];
        chain.groups.iter().for_each(|group| masses[group.size - 1] += group.mass);
        let mut counts = Vec::new();
        for _ in 0..PASSES {
            counts = vec![0.0; self.shapes.len()];
            for _ in 0..SAMPLES {
                sweep(chain, SWEEPS, self.effort.chain_steps / (BURN_IN * PASSES * SAMPLES), rng);
                chain.edges.iter().for_each(|&group| counts[chain.groups[group].size - 1] += 1.0 / SAMPLES as f64);
            }
            // As in the prior, the first guess fades with the edges that there turn out to be.
            let fade = 1.0 / (1.0 + counts.iter().sum::<f64>() / FADING_EDGES);
            let fitted = |at: usize| {
                let guessed = self.model.prior.guessed_share(at + 1);
                (self.shapes[at] + counts[at]) / (self.shapes[at] * (1.0 - guessed + guessed * fade) + masses[at])
            };
            let factors: Vec<f64> = (0..masses.len()).map(fitted).collect();
            chain.rescale(&factors.iter().zip(&self.factors).map(|(new, old)| new / old).collect::<Vec<_>>());
            self.factors = factors;
        }
        self.shapes.iter_mut().zip(counts).for_each(|(shape, count)| *shape += count);
    }
}

/// Moves each edge about `times` times, or as often as `steps` allow.
fn sweep(chain: &mut Chain, times: usize, steps: usize, rng: &mut Random) {
    let end = chain.steps + steps;
    for _ in 0..2 * times * (chain.edges.len() + 1) {
        chain.step(rng);
        if chain.steps > end {
            break;
        }
    }
}

/// With exact answers, a yes-pool that holds another says nothing more.
fn pools_to_explain(evidence: &Evidence) -> Family {
    let mut all: Vec<&ItemSet> = evidence.unexplained().rev().take(4 * MOST_POOLS).map(|answer| answer.pool).collect();
    all.sort_by_cached_key(|pool| pool.len());
    let mut pools = Family::new();
    for pool in all {
        if pools.len() < MOST_POOLS && (assay::is_noisy(evidence) || !pools.has_subset_of(pool)) {
            pools.push(pool.clone());
        }
    }
    pools
}

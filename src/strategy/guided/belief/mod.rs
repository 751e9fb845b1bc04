//! What the planner believes now: the open sets, weighed by the yes-pools too.
//!
//! Sets outside every unexplained yes-pool are independent of each other and keep their prior. Those inside are
//! tied together, and are sampled by the chain.

mod chain;
mod larger_edges;
pub mod outlook;
mod rates;
mod samples;
mod suspect;
mod worlds;

pub use suspect::Suspect;
pub use worlds::Worlds;

use rand::RngExt;
use rustc_hash::FxHashMap;

use self::chain::{Chain, Group};
use crate::evidence::{Answer, Evidence};
use crate::lattice::search::Cancel;
use crate::lattice::{Family, Item, ItemSet};
use crate::strategy::Request;
use crate::strategy::guided::effort::Effort;
use crate::strategy::guided::id::Id;
use crate::strategy::guided::prior::{Candidate, Model, Region, Stratum};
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
    /// For each stratum, the shape of the Gamma posterior of its rate, and the factor that the yes-pools put on it.
    pub shapes: Vec<f64>,
    factors: Vec<f64>,
    model: &'a Model,
    pub effort: Effort,
    /// Once it is raised the beliefs are cut short, and of no use.
    pub cancel: &'a Cancel,
}

impl<'a> Posterior<'a> {
    pub fn new(model: &'a Model, request: &Request<'a>, depth: usize, effort: Effort, rng: &mut Random) -> Self {
        let evidence = request.evidence;
        let sizes = model.layers.len();
        let mut posterior = Self {
            evidence,
            depth,
            cap: evidence.rules().cap,
            pools: pools_to_explain(evidence),
            reacting: Family::new(),
            inside: Vec::new(),
            outside: Vec::new(),
            worlds: Vec::new(),
            small_edges: Vec::new(),
            strays: 0,
            shapes: Stratum::all(sizes).map(|stratum| model.prior.stratum_shape(stratum)).collect(),
            factors: vec![1.0; sizes * Stratum::PER_SIZE],
            model,
            effort,
            cancel: request.cancel,
        };
        let reacts = |pool: &&ItemSet| !assay::is_noisy(evidence) || evidence.implied(pool).is_some_and(|(yes, _)| yes);
        posterior.reacting = posterior.pools.sets().iter().filter(reacts).cloned().collect();
        let reach = posterior.pools.sets().iter().fold(ItemSet::new(), |all, pool| all.union(pool));
        for candidate in model.layers.iter().flat_map(|layer| &layer.sets) {
            let inside = reach.contains_all(&candidate.members) && posterior.is_inside(&candidate.members);
            if inside { &mut posterior.inside } else { &mut posterior.outside }.push(candidate.clone());
        }
        if effort.is_plate {
            posterior.temper();
        }
        posterior.draw_inside(rng);
        let presumed: Vec<_> =
            posterior.inside.extract_if(.., |set| model.presumed.chance(&set.members).is_some()).collect();
        posterior.explain(&presumed, rng);
        posterior.presume(presumed, rng);
        if posterior.has_larger_edges() {
            posterior.cap = larger_edges::quiet_cap(evidence);
        }
        for candidate in &mut posterior.outside {
            candidate.intensity *= posterior.factors[candidate.stratum.index()];
        }
        posterior
    }

    /// The answers that tell how common edges are, oldest first.
    pub fn fair_answers(&self) -> impl DoubleEndedIterator<Item = Answer<'a>> {
        self.evidence.answers().filter(|answer| !self.model.is_picked(answer.query))
    }

    /// The number of those that are a no, and of all.
    pub fn fair_tally(&self) -> (usize, usize) {
        self.fair_answers().fold((0, 0), |(nos, all), answer| (nos + usize::from(!answer.yes), all + 1))
    }

    /// The sets in yes-pools that are likely enough to learn from, likeliest first.
    pub fn likely_edges(&self) -> Vec<Candidate> {
        let mut likely: Vec<_> = self.inside.iter().filter(|set| set.chance() >= PRESUMED).cloned().collect();
        likely.sort_by(|a, b| b.intensity.total_cmp(&a.intensity));
        if self.evidence.edges().len() + likely.len() < FEWEST_FOR_PATTERN { Vec::new() } else { likely }
    }

    /// The listed sets in the yes-pool `pool`.
    pub fn listed_in(&self, pool: &ItemSet) -> impl Iterator<Item = &Candidate> {
        self.inside.iter().filter(|set| pool.contains_all(&set.members) && self.model.is_listed(&set.members))
    }

    pub fn region(&self, pool: &ItemSet) -> Region<'a> {
        self.model.region(pool)
    }

    /// The items that have stood in for `item` in edges, with at least this `likeness`.
    pub fn likes(&self, item: Item, likeness: f32) -> impl Iterator<Item = Item> + use<'a> {
        self.model.likes(item, likeness)
    }

    /// Whether the user gave a guess at the number of edges.
    pub fn is_guessed(&self) -> bool {
        self.model.is_guessed
    }

    /// Whether a hint gives just this pool a score.
    pub fn is_hinted(&self, pool: &ItemSet) -> bool {
        pool.len() <= self.depth && self.model.is_hinted(&pool.iter().collect::<Vec<_>>())
    }

    pub fn sizes(&self) -> usize {
        self.model.layers.len()
    }

    pub fn is_small(&self, candidate: &Candidate) -> bool {
        candidate.members.len() <= self.depth && candidate.stratum.is_sought()
    }

    /// Whether every open set within the depth is listed.
    pub fn lists_all(&self) -> bool {
        self.depth <= self.sizes() && self.model.layers.iter().take(self.depth).all(|layer| layer.is_whole)
    }

    /// The same, but for sets that have answered no and are open only because that may be wrong.
    pub fn lists_unseen(&self) -> bool {
        self.depth <= self.sizes() && self.model.layers.iter().take(self.depth).all(|layer| layer.has_unseen)
    }

    fn is_inside(&self, members: &[Item]) -> bool {
        !self.pools.supersets(members.iter().copied()).is_empty()
    }

    /// The sizes whose open sets are sampled.
    pub fn unlisted(&self) -> Vec<usize> {
        (1..).zip(&self.model.layers).filter(|(_, layer)| !layer.is_whole).map(|(size, _)| size).collect()
    }

    /// Runs the chain, and turns the intensities of `inside` from prior into posterior ones.
    fn explain(&mut self, presumed: &[Candidate], rng: &mut Random) {
        let explained = presumed
            .iter()
            .fold(ItemSet::new(), |all, set| all.union(&self.pools.supersets(set.members.iter().copied())));
        let (groups, members) = self.group(&explained);
        let depth = self.depth;
        let explicable = groups.iter().fold(explained, |all, group| all.union(&group.pools));
        self.strays = self.pools.len() - explicable.len();
        let gain = assay::gain_of_a_yes(self.evidence);
        let mut chain = Chain::new(groups, self.pools.len(), gain);
        chain.restart(rng);
        self.refit_rates(&mut chain, presumed, rng);
        let Effort { worlds, chain_steps, .. } = self.effort;
        let mut visits = vec![0.0; chain.groups.len()];
        // Many yes-pools can be explained in ways far apart, which takes restarts to visit.
        let (sweeps, runs) = if self.pools.len() >= POOLS_TO_REFIT { (SWEEPS, RUNS) } else { (FEW_SWEEPS, 1) };
        for world in 0..worlds {
            let chain_steps = if self.cancel.is_raised() { 0 } else { chain_steps };
            if world % worlds.div_ceil(runs) == 0 && chain_steps > 0 {
                chain.restart(rng);
                chain.sweep(sweeps * worlds / runs / BURN_IN, chain_steps / runs / BURN_IN, rng);
            }
            chain.sweep(sweeps, chain_steps / worlds, rng);
            chain.edges.iter().for_each(|&group| visits[group.index()] += 1.0 / worlds as f64);
            self.worlds.push(chain.edges.iter().map(|&group| pick(&members[group.index()], rng)).collect());
        }
        self.small_edges = vec![0.0; self.pools.len()];
        for ((group, members), &visits) in chain.groups.iter().zip(&members).zip(&visits) {
            if group.stratum.size() <= depth && group.stratum.is_sought() {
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
                let prior = candidate.intensity * self.factors[group.stratum.index()];
                candidate.intensity = prior - (-(count - prior).clamp(0.0, SUREST)).ln_1p();
                candidate.copies = copies;
            }
        }
    }

    /// Adds the sets that the prior took for edges, with the chances that they had.
    fn presume(&mut self, presumed: Vec<Candidate>, rng: &mut Random) {
        for set in presumed {
            let chance = self.model.presumed.chance(&set.members).unwrap_or(0.0);
            let id = Id::new(self.inside.len());
            self.worlds.iter_mut().filter(|_| rng.random_bool(chance)).for_each(|world| world.push(id));
            self.inside.push(Candidate { intensity: -(-chance).ln_1p(), ..set });
        }
    }

    /// The groups, and the sets of each. The `explained` pools need no further edge.
    fn group(&self, explained: &ItemSet) -> (Vec<Group>, Vec<Totals>) {
        let (mut groups, mut members): (Vec<Group>, Vec<Totals>) = Default::default();
        let mut index: FxHashMap<(ItemSet, Stratum), usize> = FxHashMap::default();
        for (at, candidate) in Id::all().zip(&self.inside) {
            let (pools, stratum) =
                (self.pools.supersets(candidate.members.iter().copied()).difference(explained), candidate.stratum);
            let group = *index.entry((pools, stratum)).or_insert_with_key(|(pools, _)| {
                groups.push(Group { pools: pools.clone(), stratum, mass: 1e-300 });
                members.push(Vec::new());
                groups.len() - 1
            });
            groups[group].mass += candidate.mass();
            members[group].push((at, groups[group].mass));
        }
        (groups, members)
    }
}

/// With exact answers, a yes-pool that holds another says nothing more.
fn pools_to_explain(evidence: &Evidence) -> Family {
    let mut all: Vec<&ItemSet> = evidence.unexplained().rev().take(4 * MOST_POOLS).map(|answer| answer.pool).collect();
    // One that holds a ban was mixed before the ban, and no open set need explain it.
    all.retain(|pool| !evidence.rules().forbidden.has_subset_of(pool));
    all.sort_by_cached_key(|pool| pool.len());
    let mut pools = Family::new();
    for pool in all {
        if pools.len() < MOST_POOLS && (assay::is_noisy(evidence) || !pools.has_subset_of(pool)) {
            pools.push(pool.clone());
        }
    }
    pools
}

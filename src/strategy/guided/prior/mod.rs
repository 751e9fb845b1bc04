//! The prior: the open sets of each size with their prior weights, kept up answer by answer.
//!
//! It is a function of the answers in their order, so a planner that starts afresh ends up knowing the same.

mod features;
mod odds;
mod regression;
mod sampler;
mod structure;

pub use sampler::Region;

use rand::RngExt;
use rustc_hash::FxHashSet;

use self::odds::Prior;
use self::structure::Structure;
use crate::evidence::{Evidence, Observation, OpenSets, Reach};
use crate::lattice::search::{Cancel, Work};
use crate::lattice::{Item, ItemSet};
use crate::strategy::Halt;
use crate::strategy::guided::tuning::open_sets::*;
use crate::strategy::guided::{Members, Random, assay};

/// An open set.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub members: Members,
    /// The number of open sets that it stands for: 1 when they are listed.
    pub copies: f64,
    /// The intensity of one of them, given the no-pools but not the yes-pools. Its chance is `1 - exp(-intensity)`.
    pub intensity: f64,
}

impl Candidate {
    pub fn chance(&self) -> f64 {
        if self.intensity < 1e-3 { self.intensity } else { -(-self.intensity).exp_m1() }
    }

    pub fn mass(&self) -> f64 {
        self.copies * self.intensity
    }
}

/// The open sets of one size.
#[derive(Default)]
pub struct Layer {
    /// All of them, once they are few enough.
    pub listed: Option<Vec<Candidate>>,
    /// The number of answers at which to try listing them next.
    next_try: usize,
    /// Where the rolling refresh of their weights goes on.
    cursor: usize,
}

pub struct Model {
    /// The answers taken in so far.
    past: Evidence,
    /// For sizes from 1. Those beyond the depth stand for larger edges, and are never listed.
    pub layers: Vec<Layer>,
    pub prior: Prior,
    structure: Structure,
    edges: FxHashSet<Members>,
    /// Edges confirmed since the weights were last refreshed.
    fresh: Vec<Members>,
    most_listed: usize,
    /// The numbers of answers and of edges when the open sets were last listed anew.
    listed_at: (usize, usize),
}

impl Model {
    pub fn new(evidence: &Evidence, expected: &[f64], most_listed: usize) -> Self {
        let rules = evidence.rules();
        Self {
            past: Evidence::new(rules.clone()),
            layers: expected.iter().map(|_| Layer::default()).collect(),
            prior: Prior::new(rules.items, expected),
            structure: Structure::new(rules.items),
            edges: FxHashSet::default(),
            fresh: Vec::new(),
            most_listed,
            listed_at: (0, 0),
        }
    }

    /// Takes in the answers that are new.
    pub fn catch_up(&mut self, evidence: &Evidence, rng: &mut Random, cancel: &Cancel) -> Result<(), Halt> {
        let noisy = assay::is_noisy(evidence);
        let stride = if noisy { NOISY_STRIDE } else { 1 };
        let backlog = evidence.len() - self.past.len();
        self.list(rng, cancel);
        while self.past.len() < evidence.len() {
            if cancel.is_raised() {
                return Err(Halt::Cancelled);
            }
            let answers = (self.past.len()..evidence.len()).take(stride).map(|position| evidence.answer(position));
            let answers =
                answers.map(|answer| Observation { query: answer.query, pool: answer.pool.clone(), yes: answer.yes });
            self.take_in(answers.collect(), rng);
            self.list(rng, cancel);
            // A backlog needs the weights only to pick examples, so it can do with older ones.
            self.prior.fit(if self.past.len() < evidence.len() { BACKLOG_SLACK } else { SLACK }, rng);
        }
        // Under noise an edge can be unlisted and a cleared set can open again, so the lists go stale.
        let (answers, edges) = self.listed_at;
        if noisy && (self.past.len() >= answers + NOISY_LIST_LIFE || self.past.edges().len() != edges) {
            self.list_anew(rng, cancel);
        }
        self.refresh(backlog);
        Ok(())
    }

    /// Lists the open sets anew if `witness` is missing from them.
    pub fn admit(&mut self, witness: &ItemSet, rng: &mut Random, cancel: &Cancel) {
        let members: Members = witness.iter().collect();
        let Some(layer) = members.len().checked_sub(1).and_then(|at| self.layers.get(at)) else { return };
        if layer.listed.as_ref().is_some_and(|listed| listed.iter().all(|candidate| candidate.members != members)) {
            self.list_anew(rng, cancel);
        }
    }

    fn list_anew(&mut self, rng: &mut Random, cancel: &Cancel) {
        self.layers.iter_mut().filter(|layer| layer.listed.is_some()).for_each(|layer| *layer = Layer::default());
        self.listed_at = (self.past.len(), self.past.edges().len());
        self.list(rng, cancel);
    }

    /// A weighted sample of the open sets of one size in a region.
    pub fn sample(&self, region: &Region<'_>, size: usize, draws: usize, rng: &mut Random) -> Vec<Candidate> {
        region.sample(size, draws, rng).into_iter().map(|(members, copies)| self.candidate(members, copies)).collect()
    }

    fn candidate(&self, members: Members, copies: f64) -> Candidate {
        Candidate { intensity: self.intensity(&members), members, copies }
    }

    fn intensity(&self, members: &[Item]) -> f64 {
        let ln_odds = self.prior.ln_odds(members.len(), &self.structure.features(members, &self.past));
        (ln_odds.min(MOST_LN_ODDS).exp() * assay::survival(&self.past, members)).ln_1p()
    }

    fn take_in(&mut self, answers: Vec<Observation>, rng: &mut Random) {
        let no_pools: Vec<ItemSet> =
            answers.iter().filter(|answer| !answer.yes).map(|answer| answer.pool.clone()).collect();
        let noisy = assay::is_noisy(&self.past);
        for pool in &no_pools {
            self.learn_from_no(pool, rng);
        }
        // Only with plain evidence do new edges always come last in its list.
        let is_plain = !noisy && self.past.rules().maskers.is_empty() && self.past.contradictions().is_empty();
        let known = if is_plain { self.past.edges().len() } else { 0 };
        self.past.record(answers);
        for pool in &no_pools {
            self.structure.add_no(pool);
            let past = &self.past;
            let stays =
                |members: &Members| !pool.contains_all(members) || noisy && !past.is_cleared(&members[..].into());
            retain(&mut self.layers, stays);
        }
        for at in known..self.past.edges().len() {
            let edge: Members = self.past.edges()[at].items.iter().collect();
            if !edge.is_empty() && self.edges.insert(edge.clone()) {
                self.learn_from_edge(edge);
            }
        }
    }

    fn learn_from_no(&mut self, pool: &ItemSet, rng: &mut Random) {
        self.structure.settle(&self.past);
        let mut region = None;
        for size in 1..=self.layers.len().min(pool.len()) {
            let mut cleared = match &self.layers[size - 1].listed {
                Some(listed) => {
                    listed.iter().filter(|candidate| pool.contains_all(&candidate.members)).cloned().collect()
                }
                None => {
                    let draws = CLEARED_DRAWS + (CLEARED_DRAWS_PER_EDGE * self.edges.len()).min(MOST_EXTRA_DRAWS);
                    self.sample(region.get_or_insert_with(|| Region::new(&self.past, pool)), size, draws, rng)
                }
            };
            let plain = self.prior.plain_chance(size);
            for candidate in &mut cleared {
                candidate.copies *= assay::survival(&self.past, &candidate.members);
                self.structure.expose(&candidate.members, (candidate.copies * plain) as f32);
            }
            // Half the examples go by number and half by weight: both ends of the scale must be learned.
            let (copies, mass) =
                cleared.iter().fold((1e-300, 1e-300), |sum, one| (sum.0 + one.copies, sum.1 + one.mass()));
            let mut credit: f64 = rng.random();
            for candidate in &cleared {
                let chance = (EXAMPLES as f64 / 2.0 * (candidate.copies / copies + candidate.mass() / mass)).min(1.0);
                credit += chance;
                if credit >= 1.0 {
                    credit -= 1.0;
                    let features = self.structure.features(&candidate.members, &self.past);
                    self.prior.add(size, features, candidate.copies / chance, false);
                }
            }
        }
    }

    fn learn_from_edge(&mut self, edge: Members) {
        self.structure.settle(&self.past);
        if edge.len() <= self.layers.len() {
            let size = edge.len();
            self.prior.add(size, self.structure.features(&edge, &self.past), 1.0, true);
            self.structure.expose(&edge, self.prior.plain_chance(size) as f32);
        }
        self.structure.add_edge(&edge, &self.past);
        retain(self.layers.get_mut(edge.len() - 1..).unwrap_or_default(), |members| {
            !edge.iter().all(|item| members.contains(item))
        });
        self.fresh.push(edge);
    }

    /// Lists the sizes whose open sets have become few enough.
    fn list(&mut self, rng: &mut Random, cancel: &Cancel) {
        let (answers, rules) = (self.past.len(), self.past.rules());
        let mut region = None;
        for size in 1..=self.layers.len().min(rules.depth) {
            let layer = &mut self.layers[size - 1];
            if layer.listed.is_some() || answers < layer.next_try {
                continue;
            }
            layer.next_try = answers + 2 + answers / COUNT_INTERVAL;
            let region = region.get_or_insert_with(|| Region::new(&self.past, &ItemSet::full(rules.items)));
            // The more edges there are, the more their few likely neighbours matter, which a sample would miss.
            let most = (self.most_listed * self.edges.len().saturating_sub(LISTING_EDGES))
                .min(MOST_LISTED)
                .max(self.most_listed);
            if region.sample(size, COUNTING_DRAWS, rng).iter().map(|(_, copies)| copies).sum::<f64>() > most as f64 {
                continue;
            }
            layer.next_try = answers + 4 + answers / LISTING_INTERVAL;
            if let Some(sets) = all_open(&self.past, size, 2 * most, cancel) {
                self.structure.settle(&self.past);
                self.layers[size - 1].listed =
                    Some(sets.into_iter().map(|members| self.candidate(members, 1.0)).collect());
            }
        }
    }

    /// Recomputes the weights that matter most, and as many of the others as `answers` new answers pay for.
    fn refresh(&mut self, answers: usize) {
        self.structure.settle(&self.past);
        let fresh = std::mem::take(&mut self.fresh);
        let noisy = assay::is_noisy(&self.past);
        let quota = if noisy || fresh.len() > MOST_FRESH_EDGES { usize::MAX } else { answers * REFRESHED };
        for at in 0..self.layers.len() {
            let Some(mut listed) = self.layers[at].listed.take() else { continue };
            let (start, count) = (self.layers[at].cursor, listed.len());
            for (turn, index) in (start.min(count)..count).chain(0..start.min(count)).enumerate() {
                let candidate = &mut listed[index];
                let shares_stem =
                    |edge: &Members| candidate.members.iter().filter(|item| !edge.contains(item)).count() <= 1;
                if turn < quota || candidate.intensity > ALWAYS_REFRESHED || fresh.iter().any(shares_stem) {
                    candidate.intensity = self.intensity(&candidate.members);
                }
            }
            self.layers[at].cursor = (start + quota.min(count)) % count.max(1);
            self.layers[at].listed = Some(listed);
        }
    }
}

fn retain(layers: &mut [Layer], stays: impl Fn(&Members) -> bool) {
    for listed in layers.iter_mut().filter_map(|layer| layer.listed.as_mut()) {
        listed.retain(|candidate| stays(&candidate.members));
        if listed.len() < listed.capacity() / 2 {
            listed.shrink_to_fit();
        }
    }
}

/// Every open set of `size` items, unless they are more than `most` or take too long to find.
fn all_open(evidence: &Evidence, size: usize, most: usize, cancel: &Cancel) -> Option<Vec<Members>> {
    let mut search = OpenSets::new(evidence, size, Reach::All);
    let mut work = Work::new(LISTING_STEPS, cancel);
    let mut sets = Vec::new();
    while let Some(set) = search.next(&mut work).ok()? {
        if set.len() == size {
            sets.push(set.iter().collect());
        }
        if sets.len() > most {
            return None;
        }
    }
    Some(sets)
}

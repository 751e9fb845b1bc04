//! The prior: the open sets of each size with their prior weights, kept up answer by answer.
//!
//! It is a function of the answers in their order, so a planner that starts afresh ends up knowing the same.

mod features;
mod hinted;
mod listing;
mod odds;
mod presumption;
mod regression;
mod sampler;
mod shortlist;
mod structure;

pub use features::Stratum;
pub use listing::listing_steps;
pub use sampler::Region;

use rand::RngExt;
use rustc_hash::FxHashSet;

use self::features::{FIRST_WEIGHTS, Features};
use self::hinted::Hinted;
use self::odds::Prior;
use self::presumption::Presumed;
use self::structure::Structure;
use crate::evidence::{Evidence, Observation, QueryId, Sides};
use crate::lattice::search::Cancel;
use crate::lattice::{Family, Item, ItemSet};
use crate::strategy::guided::tuning::open_sets::*;
use crate::strategy::guided::{Members, Random, assay, selection};
use crate::strategy::{Halt, Knowledge};

/// An open set.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub members: Members,
    /// The number of open sets that it stands for: 1 when they are listed.
    pub copies: f64,
    /// The intensity of one of them, given the no-pools but not the yes-pools. Its chance is `1 - exp(-intensity)`.
    pub intensity: f64,
    pub stratum: Stratum,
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
#[derive(Clone, Default)]
pub struct Layer {
    /// All of them once they are few enough, and until then the shortlist.
    pub sets: Vec<Candidate>,
    pub is_whole: bool,
    /// Under noise, whether the shortlist has every set that lies in no no-pool, and so nearly all the weight.
    pub has_unseen: bool,
    /// The shortlist again, to leave it out of samples.
    named: FxHashSet<Members>,
    /// The number of answers at which to try listing them next.
    next_try: usize,
    /// Where the rolling refresh of their weights goes on.
    cursor: usize,
}

#[derive(Clone)]
pub struct Model {
    /// The answers taken in so far.
    past: Evidence,
    /// For sizes from 1. Those beyond the depth stand for larger edges, and are never listed.
    pub layers: Vec<Layer>,
    pub prior: Prior,
    pub is_guessed: bool,
    structure: Structure,
    hinted: Hinted,
    /// The sides, if the sets that they rule out are modelled too.
    sides: Sides,
    shortlisted: shortlist::Progress,
    pub presumed: Presumed,
    /// The ids of the answers that say nothing of how common edges are, and the sets within the depth that reacted in them.
    picked: ItemSet,
    hits: FxHashSet<Members>,
    /// The edges in the order of learning, and again as a set.
    edges: Vec<Members>,
    learned: FxHashSet<Members>,

    /// Edges confirmed since the weights were last refreshed.
    fresh: Vec<Members>,
    most_listed: usize,
    /// The numbers of answers and of edges when the open sets were last listed anew.
    listed_at: (usize, usize),
}

impl Model {
    pub fn new(evidence: &Evidence, expected: &[f64], knowledge: &Knowledge, most_listed: usize) -> Self {
        let mut rules = evidence.rules().clone();
        // Once larger edges are in the way, edges within a side may be too.
        let sides = if expected.len() > rules.depth { std::mem::take(&mut rules.sides) } else { Sides::default() };
        let hinted = Hinted::new(knowledge.hints.clone());
        let first_weights: Vec<f64> = FIRST_WEIGHTS.into_iter().chain(hinted.first_weights()).collect();
        Self {
            past: Evidence::new(rules.clone()),
            layers: expected.iter().map(|_| Layer::default()).collect(),
            prior: Prior::new(&rules, expected, &first_weights),
            structure: Structure::new(rules.items),
            is_guessed: !knowledge.expected_edges.is_empty(),
            hinted,
            sides,
            shortlisted: Default::default(),
            presumed: Presumed::default(),
            picked: ItemSet::new(),
            hits: FxHashSet::default(),
            edges: Vec::new(),
            learned: FxHashSet::default(),
            fresh: Vec::new(),
            most_listed,
            listed_at: (0, 0),
        }
    }

    /// Takes in the answers that are new.
    pub fn catch_up(
        &mut self,
        evidence: &Evidence,
        knowledge: &Knowledge,
        rng: &mut Random,
        cancel: &Cancel,
    ) -> Result<(), Halt> {
        self.picked = selection::picked(evidence, &knowledge.observations);
        if self.past.reweigh(evidence.rules().noise, evidence.rules().standard) {
            self.list_anew(rng, cancel);
        }
        let noisy = assay::is_noisy(evidence);
        let backlog = evidence.len() - self.past.len();
        let stride = (backlog / MOST_STRIDES).max(if noisy { NOISY_STRIDE } else { 1 });
        self.list(rng, cancel);
        while self.past.len() < evidence.len() {
            if cancel.is_raised() {
                return Err(Halt::Cancelled);
            }
            let answers = (self.past.len()..evidence.len()).take(stride).map(|position| evidence.answer(position));
            let answers =
                answers.map(|answer| Observation { query: answer.query, pool: answer.pool.clone(), yes: answer.yes });
            self.take_in(answers.collect(), backlog.div_ceil(MOST_LESSONS), rng);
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
        if layer.is_whole && layer.sets.iter().all(|candidate| candidate.members != members) {
            self.list_anew(rng, cancel);
        }
    }

    fn list_anew(&mut self, rng: &mut Random, cancel: &Cancel) {
        self.layers.iter_mut().filter(|layer| layer.is_whole).for_each(|layer| *layer = Layer::default());
        self.listed_at = (self.past.len(), self.past.edges().len());
        self.list(rng, cancel);
    }

    /// Whether the answer to `query` was picked for how it turned out.
    pub fn is_picked(&self, query: QueryId) -> bool {
        self.picked.contains(query)
    }

    /// Whether a user brought a yes for just this set.
    pub fn is_hit(&self, members: &Members) -> bool {
        self.hits.contains(members)
    }

    pub fn region(&self, pool: &ItemSet) -> Region<'_> {
        Region::new(&self.past, pool)
    }

    pub fn likes(&self, item: Item, likeness: f32) -> impl Iterator<Item = Item> {
        self.structure.likes(item, likeness)
    }

    pub fn is_hinted(&self, members: &[Item]) -> bool {
        self.hinted.rankings_of(members) > 0
    }

    pub fn is_listed(&self, members: &Members) -> bool {
        let layer = &self.layers[members.len() - 1];
        layer.is_whole || layer.named.contains(members)
    }

    /// A weighted sample of the open sets of one size in a region, but for those on the shortlist.
    pub fn sample(&self, region: &Region<'_>, size: usize, draws: usize, rng: &mut Random) -> Vec<Candidate> {
        region
            .sample(size, draws, rng)
            .into_iter()
            .filter(|(members, _)| !self.is_listed(members))
            .map(|(members, copies)| self.candidate(members, copies))
            .collect()
    }

    fn candidate(&self, members: Members, copies: f64) -> Candidate {
        let (intensity, stratum) = self.weigh(&members);
        Candidate { members, copies, intensity, stratum }
    }

    fn features(&self, members: &[Item]) -> Features {
        let mut features = self.structure.features(members, &self.past);
        self.hinted.describe(members, &mut features);
        features.is_unsought = !self.sides.is_empty() && !self.sides.seeks(&members.into());
        features
    }

    /// The intensity of an open set, and its stratum.
    fn weigh(&self, members: &[Item]) -> (f64, Stratum) {
        self.presumed.weigh(members, || {
            let features = self.features(members);
            let mut odds = self.prior.ln_odds(members.len(), &features).min(MOST_LN_ODDS).exp();
            // Whoever tested just this set had a reason to.
            if !self.hits.is_empty() && self.hits.contains(members) {
                odds = odds.max(HIT_ODDS);
            }
            ((odds * assay::survival(&self.past, members)).ln_1p(), self.prior.stratum(members.len(), &features, odds))
        })
    }

    /// Learns from one no in `thinning`.
    fn take_in(&mut self, answers: Vec<Observation>, thinning: usize, rng: &mut Random) {
        let no_pools: Family = answers.iter().filter(|answer| !answer.yes).map(|answer| answer.pool.clone()).collect();
        let noisy = assay::is_noisy(&self.past);
        let mut hits: Vec<Members> = Vec::new();
        for Observation { query, pool, yes } in &answers {
            let is_picked = self.is_picked(*query);
            if *yes && is_picked && (1..=self.past.rules().depth).contains(&pool.len()) {
                hits.push(pool.iter().collect());
            } else if !yes && !is_picked && (thinning == 1 || rng.random_range(0..thinning) == 0) {
                self.learn_from_no(pool, thinning as f64, rng);
            }
        }
        // Only with plain evidence do new edges always come last in its list.
        let is_plain = !noisy && self.past.rules().maskers.is_empty() && self.past.contradictions().next().is_none();
        let known = if is_plain { self.past.edges().len() } else { 0 };
        self.past.record(answers);
        for pool in no_pools.sets() {
            self.structure.add_no(pool);
            self.hinted.add_no(pool);
        }
        if !no_pools.is_empty() {
            let is_touched = |members: &Members| match no_pools.sets() {
                [pool] => pool.contains_all(members),
                _ => !no_pools.supersets(members.iter().copied()).is_empty(),
            };
            let past = &self.past;
            retain(&mut self.layers, |members| !is_touched(members) || noisy && !past.is_cleared(&members[..].into()));
        }
        for hit in hits {
            self.hits.insert(hit.clone());
            self.fresh.push(hit.clone());
            self.shortlist(hit);
        }
        for at in known..self.past.edges().len() {
            let edge: Members = self.past.edges()[at].items.iter().collect();
            if !edge.is_empty() && self.learned.insert(edge.clone()) {
                self.learn_from_edge(edge);
            }
        }
    }

    /// The pool stands for so many `copies` of itself.
    fn learn_from_no(&mut self, pool: &ItemSet, copies: f64, rng: &mut Random) {
        self.structure.settle(&self.past);
        let mut region = None;
        for size in 1..=self.layers.len().min(pool.len()) {
            let layer = &self.layers[size - 1];
            let mut cleared: Vec<_> =
                layer.sets.iter().filter(|set| pool.contains_all(&set.members)).cloned().collect();
            if !layer.is_whole {
                let draws = CLEARED_DRAWS + (CLEARED_DRAWS_PER_EDGE * self.edges.len()).min(MOST_EXTRA_DRAWS);
                cleared.extend(self.sample(
                    region.get_or_insert_with(|| Region::new(&self.past, pool)),
                    size,
                    draws,
                    rng,
                ));
            }
            let plain = self.prior.plain_chance(size);
            for candidate in &mut cleared {
                candidate.copies *= copies * assay::survival(&self.past, &candidate.members);
                self.structure.expose(&candidate.members, (candidate.copies * plain) as f32);
                self.hinted.tally(&candidate.members, 0.0, (candidate.copies * plain) as f32);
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
                    let features = self.features(&candidate.members);
                    self.prior.add(size, features, candidate.copies / chance, false);
                }
            }
        }
    }

    fn learn_from_edge(&mut self, edge: Members) {
        let larger = self.layers.get_mut(edge.len() - 1..).unwrap_or_default();
        retain(larger, |members| !edge.iter().all(|item| members.contains(item)));
        self.fresh.push(edge.clone());
        self.structure.settle(&self.past);
        if edge.len() <= self.layers.len() && !self.hits.contains(&edge) {
            self.prior.add(edge.len(), self.features(&edge), 1.0, true);
        }
        self.add_to_structure(edge);
    }

    fn add_to_structure(&mut self, edge: Members) {
        let size = edge.len();
        if size <= self.layers.len() {
            let plain = self.prior.plain_chance(size) as f32;
            self.structure.expose(&edge, plain);
            self.hinted.tally(&edge, 1.0, plain);
        }
        self.structure.add_edge(&edge, &self.past);
        self.edges.push(edge);
    }

    /// Recomputes the weights that matter most, and as many of the others as `answers` new answers pay for.
    fn refresh(&mut self, answers: usize) {
        self.structure.settle(&self.past);
        let fresh = std::mem::take(&mut self.fresh);
        let noisy = assay::is_noisy(&self.past);
        let quota =
            if noisy || fresh.len() > MOST_FRESH_EDGES { usize::MAX } else { answers.saturating_mul(REFRESHED) };
        for at in 0..self.layers.len() {
            let mut listed = std::mem::take(&mut self.layers[at].sets);
            let (start, count) = (self.layers[at].cursor, listed.len());
            for (turn, index) in (start.min(count)..count).chain(0..start.min(count)).enumerate() {
                let candidate = &mut listed[index];
                let shares_stem =
                    |edge: &Members| candidate.members.iter().filter(|item| !edge.contains(item)).count() <= 1;
                if turn < quota || candidate.intensity > ALWAYS_REFRESHED || fresh.iter().any(shares_stem) {
                    (candidate.intensity, candidate.stratum) = self.weigh(&candidate.members);
                }
            }
            self.layers[at].cursor = (start + quota.min(count)) % count.max(1);
            self.layers[at].sets = listed;
        }
    }
}

fn retain(layers: &mut [Layer], stays: impl Fn(&Members) -> bool) {
    for Layer { sets, named, .. } in layers {
        sets.retain(|candidate| {
            let stays = stays(&candidate.members);
            if !stays && !named.is_empty() {
                named.remove(&candidate.members);
            }
            stays
        });
        if sets.len() < sets.capacity() / 2 {
            sets.shrink_to_fit();
        }
    }
}

//! The default strategy: each experiment is chosen from a posterior over hypergraphs.
//!
//! `docs/how-it-works.md` explains the method.

mod assay;
mod belief;
mod choose;
mod effort;
mod id;
mod prior;
mod tuning;

use rand::{RngExt, SeedableRng};
use smallvec::SmallVec;

use super::{Halt, Outlook, Proposal, Request, Strategy};
use crate::evidence::{Evidence, Proof};
use crate::lattice::search::Cancel;
use crate::lattice::{Item, ItemSet};
use belief::{Posterior, outlook};
use choose::{Reason, plate, single};
use effort::Effort;
use prior::Model;
use tuning::sizes::*;

/// The items of a small set, in rising order.
type Members = SmallVec<[Item; 4]>;
type Random = rand_chacha::ChaCha8Rng;

pub struct Guided {
    seed: u64,
    model: Option<Model>,
    /// The number of sizes that the answers have called for.
    sizes: usize,
}

impl Guided {
    pub fn new(seed: u64) -> Self {
        Self { seed, model: None, sizes: 0 }
    }

    /// Brings the model up to date, and hands `choose` the posterior for edges of at most `depth` items.
    fn believe<T>(
        &mut self,
        request: &Request<'_>,
        depth: usize,
        choose: impl FnOnce(&Posterior<'_>, &mut Random) -> T,
    ) -> Result<T, Halt> {
        let (evidence, rules) = (request.evidence, request.evidence.rules());
        let mut rng = Random::seed_from_u64(self.seed);
        rng.set_stream((evidence.len() + request.pending.len()) as u64);
        let witness = request.proof.witnesses(evidence).next();
        self.sizes = self.sizes.max(first_sizes(evidence, witness));
        loop {
            let effort = Effort::new(request, self.sizes);
            let model = match &mut self.model {
                Some(model) if model.layers.len() == self.sizes => model,
                slot => slot.insert(Model::new(evidence, &expected_edges(rules.depth, self.sizes), effort.most_listed)),
            };
            model.catch_up(evidence, &mut rng, request.cancel)?;
            witness.into_iter().for_each(|witness| model.admit(witness, &mut rng, request.cancel));
            let posterior = Posterior::new(model, evidence, depth, effort, &mut rng);
            let most =
                if rules.depth <= DEEPEST_AT_ONCE { rules.depth + LARGER_SIZES } else { rules.depth }.min(rules.items);
            if self.sizes >= most || !posterior.needs_larger_edges() {
                return Ok(choose(&posterior, &mut rng));
            }
            self.sizes = most.min(self.sizes + LARGER_SIZES.max(self.sizes / 2));
        }
    }
}

impl Strategy for Guided {
    fn propose(&mut self, request: &Request<'_>) -> Result<Proposal, Halt> {
        let (evidence, rules) = (request.evidence, request.evidence.rules());
        let witness = request.proof.witnesses(evidence).next();
        let blank: Vec<ItemSet> =
            (request.pending.is_empty() && blank_is_suspect(evidence)).then(ItemSet::new).into_iter().collect();
        blank.iter().for_each(|pool| choose::trace(Reason::Blank, pool));
        let count = request.count - blank.len();
        if count == 0 {
            return Ok(blank.into());
        }
        let mut depth = rules.depth;
        if let Some((after, witness)) = request.budget_after.zip(witness) {
            // A budget that cannot finish the search goes to the smallest size that is still open.
            if self.believe(request, depth, outlook::describe)?.experiments_left > (after + request.count) as f64 {
                depth = depth.min(witness.len().max(1));
            }
        }
        let (mut pools, outlook) = self.believe(request, depth, |posterior, rng| {
            let pools = if effort::is_plate(request) {
                plate::plan(posterior, &Request { count, ..*request }, rng)
            } else {
                single::plan(posterior, rng).into_iter().collect()
            };
            (pools, outlook::describe(posterior, rng))
        })?;
        if request.cancel.is_raised() {
            return Err(Halt::Cancelled);
        }
        pools.extend(blank);
        let is_useful = |pool: &ItemSet| rules.allows(pool) && evidence.implied(pool).is_none();
        pools.retain(is_useful);
        if pools.is_empty() && request.pending.is_empty() {
            // When the model has nothing to offer, a smallest open set on its own always makes progress.
            pools.extend(witness.cloned().filter(is_useful).inspect(|pool| choose::trace(Reason::OpenSet, pool)));
        }
        Ok(Proposal { pools, outlook: Some(outlook) })
    }
}

/// The beliefs of a planner that starts from `evidence`.
pub fn outlook(evidence: &Evidence, seed: u64, cancel: &Cancel) -> Result<Outlook, Halt> {
    let proof = Proof::default();
    let request = Request { evidence, proof: &proof, pending: &[], count: 1, budget_after: None, cancel };
    Guided::new(seed).believe(&request, evidence.rules().depth, outlook::describe)
}

/// When nearly everything reacts, the blank may too.
fn blank_is_suspect(evidence: &Evidence) -> bool {
    let was_inert = || evidence.no_pools().sets().iter().any(ItemSet::is_empty);
    evidence.yes_pools().len() >= YESES_FOR_BLANK + YESES_PER_NO_FOR_BLANK * evidence.no_pools().len()
        && evidence.implied(&ItemSet::new()).is_none()
        && !was_inert()
}

/// The sizes to model before any yes-pool calls for larger ones.
fn first_sizes(evidence: &Evidence, witness: Option<&ItemSet>) -> usize {
    let depth = evidence.rules().depth;
    if depth <= DEEPEST_AT_ONCE {
        return depth.max(1);
    }
    let largest = evidence.edges().iter().map(|edge| edge.items.len()).max().unwrap_or(0);
    (largest + 1).max(witness.map_or(0, ItemSet::len)).max(FIRST_SIZES).next_multiple_of(2).min(depth)
}

/// The first guess at the number of edges of each size. Whoever chose the depth expects edges of that size.
fn expected_edges(depth: usize, sizes: usize) -> Vec<f64> {
    let expected = |size: usize| match size {
        _ if depth > DEEPEST_AT_ONCE => PAIRS_AT_ANY_DEPTH / (1.0 + (size as f64 - 2.0).abs()).powf(SIZE_DECAY),
        _ if size > depth => EDGES_BEYOND_DEPTH,
        _ if size == depth => EDGES_AT_DEPTH,
        _ => 1.0 / ((depth - 1) as f64).sqrt(),
    };
    (1..=sizes).map(expected).collect()
}

/// Draws an entry, given the running totals of the weights.
fn pick<T: Copy>(totals: &[(T, f64)], rng: &mut Random) -> T {
    let last = totals.len() - 1;
    let mark = rng.random::<f64>() * totals[last].1;
    totals[totals.partition_point(|&(_, total)| total < mark).min(last)].0
}

/// The entropy in bits of an answer with this chance.
fn entropy(chance: f64) -> f64 {
    let term = |chance: f64| if chance > 0.0 { -chance * chance.log2() } else { 0.0 };
    term(chance) + term(1.0 - chance)
}

//! The default strategy: each experiment is chosen from a posterior over hypergraphs.
//!
//! `docs/how-it-works.md` explains the method.

mod assay;
mod belief;
mod choose;
mod effort;
mod id;
mod prior;
mod selection;
mod tuning;

use rand::{RngExt, SeedableRng};

use super::hint::Members;
use super::{Halt, Knowledge, Outlook, Proposal, Request, Strategy};
use crate::evidence::{Evidence, Proof};
use crate::lattice::ItemSet;
use crate::lattice::search::Cancel;
use belief::{Posterior, outlook};
use choose::{Reason, design, plate, single};
use effort::Effort;
use prior::Model;
use tuning::sizes::*;

type Random = rand_chacha::ChaCha8Rng;

pub struct Guided {
    seed: u64,
    knowledge: Knowledge,
    model: Option<Model>,
    /// The number of sizes that the answers have called for.
    sizes: usize,
}

impl Guided {
    pub fn new(seed: u64) -> Self {
        Self::knowing(seed, Knowledge::default())
    }

    pub fn knowing(seed: u64, knowledge: Knowledge) -> Self {
        Self { seed, knowledge, model: None, sizes: 0 }
    }

    fn random(&self, request: &Request<'_>) -> Random {
        let mut rng = Random::seed_from_u64(self.seed);
        rng.set_stream((request.evidence.len() + request.pending.len()) as u64);
        rng
    }

    /// Brings the model up to date, and hands `choose` the posterior for edges of at most `depth` items.
    fn believe<T>(
        &mut self,
        request: &Request<'_>,
        depth: usize,
        choose: impl FnOnce(&Posterior<'_>, &mut Random) -> T,
    ) -> Result<T, Halt> {
        let (evidence, rules, knowledge) = (request.evidence, request.evidence.rules(), &self.knowledge);
        let mut rng = self.random(request);
        let witness = request.proof.witnesses(evidence).next();
        let most =
            if rules.depth <= DEEPEST_AT_ONCE { rules.depth + LARGER_SIZES } else { rules.depth }.min(rules.items);
        self.sizes = self.sizes.max(first_sizes(evidence, witness, knowledge));
        loop {
            let effort = Effort::new(request, self.sizes);
            let expected = expected_edges(rules.depth, self.sizes, knowledge);
            let model = match &mut self.model {
                Some(model) if model.layers.len() == self.sizes => model,
                slot => slot.insert(Model::new(evidence, &expected, knowledge, effort.most_listed)),
            };
            model.catch_up(evidence, knowledge, &mut rng, request.cancel)?;
            witness.into_iter().for_each(|witness| model.admit(witness, &mut rng, request.cancel));
            let posterior = Posterior::new(model, request, depth, effort, &mut rng);
            check(request.cancel)?;
            if self.sizes < most && posterior.needs_larger_edges() {
                self.sizes = most.min(self.sizes + LARGER_SIZES.max(self.sizes / 2));
                continue;
            }
            let likely = if effort.is_plate { posterior.likely_edges() } else { Vec::new() };
            let presuming = (!likely.is_empty()).then(|| model.presuming(&likely));
            let bolder = presuming.as_ref().map(|model| Posterior::new(model, request, depth, effort, &mut rng));
            let chosen = choose(bolder.as_ref().unwrap_or(&posterior), &mut rng);
            return check(request.cancel).map(|()| chosen);
        }
    }

    /// The largest edges to seek now. A budget that cannot finish the search goes to the smallest size that is open.
    fn depth(&mut self, request: &Request<'_>) -> Result<usize, Halt> {
        let depth = request.evidence.rules().depth;
        let witness = request.proof.witnesses(request.evidence).next();
        let Some((after, witness)) = request.budget_after.zip(witness) else { return Ok(depth) };
        let is_short =
            self.believe(request, depth, outlook::describe)?.experiments_left > (after + request.count) as f64;
        Ok(if is_short { depth.min(witness.len().max(1)) } else { depth })
    }

    fn search(&mut self, request: &Request<'_>) -> Result<Proposal, Halt> {
        let depth = self.depth(request)?;
        self.believe(request, depth, |posterior, rng| {
            let pools = if posterior.effort.is_plate {
                plate::plan(posterior, request, rng)
            } else {
                single::plan(posterior, rng).into_iter().collect()
            };
            Proposal { pools, outlook: Some(outlook::describe(posterior, rng)) }
        })
    }
}

impl Strategy for Guided {
    fn note_observations(&mut self, queries: &ItemSet) {
        self.knowledge.observations.clone_from(queries);
    }

    fn propose(&mut self, request: &Request<'_>) -> Result<Proposal, Halt> {
        let evidence = request.evidence;
        let picked = selection::picked(evidence, &self.knowledge.observations).len();
        let mut proposal = if design::is_due(request, evidence.len().saturating_sub(picked)) {
            design::plan(request, &self.knowledge.expected_edges, &mut self.random(request)).into()
        } else if request.pending.is_empty() && blank_is_suspect(evidence, picked) {
            let count = request.count - 1;
            let mut proposal =
                if count == 0 { Proposal::default() } else { self.search(&Request { count, ..*request })? };
            choose::trace(Reason::Blank, &ItemSet::new());
            proposal.pools.push(ItemSet::new());
            proposal
        } else {
            self.search(request)?
        };
        check(request.cancel)?;
        let is_useful = |pool: &ItemSet| evidence.rules().allows(pool) && evidence.is_worth_testing(pool);
        proposal.pools.retain(is_useful);
        if proposal.pools.is_empty() && request.pending.is_empty() {
            // When the model has nothing to offer, a smallest open set on its own always makes progress.
            let witness = request.proof.witnesses(evidence).next().cloned().filter(is_useful);
            proposal.pools.extend(witness.inspect(|pool| choose::trace(Reason::OpenSet, pool)));
        }
        Ok(proposal)
    }
}

fn check(cancel: &Cancel) -> Result<(), Halt> {
    if cancel.is_raised() { Err(Halt::Cancelled) } else { Ok(()) }
}

/// The beliefs of a planner that starts from `evidence`.
pub fn outlook(evidence: &Evidence, seed: u64, knowledge: Knowledge, cancel: &Cancel) -> Result<Outlook, Halt> {
    let proof = Proof::default();
    let request = Request { evidence, proof: &proof, pending: &[], count: 1, budget_after: None, cancel };
    Guided::knowing(seed, knowledge).believe(&request, evidence.rules().depth, outlook::describe)
}

/// When nearly everything reacts, the blank may too. The `picked` answers do not count.
fn blank_is_suspect(evidence: &Evidence, picked: usize) -> bool {
    let was_inert = || evidence.no_pools().sets().iter().any(ItemSet::is_empty);
    evidence.yes_pools().len() >= picked + YESES_FOR_BLANK + YESES_PER_NO_FOR_BLANK * evidence.no_pools().len()
        && evidence.implied(&ItemSet::new()).is_none()
        && !was_inert()
}

/// The sizes to model before any yes-pool calls for larger ones.
fn first_sizes(evidence: &Evidence, witness: Option<&ItemSet>, knowledge: &Knowledge) -> usize {
    let depth = evidence.rules().depth;
    if depth <= DEEPEST_AT_ONCE {
        return depth.max(1);
    }
    let largest = evidence
        .edges()
        .iter()
        .map(|edge| edge.items.len())
        .chain(knowledge.expected_edges.keys().copied())
        .max()
        .unwrap_or(0);
    (largest + 1).max(witness.map_or(0, ItemSet::len)).max(FIRST_SIZES).next_multiple_of(2).min(depth)
}

/// The first guess at the number of edges of each size. Whoever chose the depth expects edges of that size.
fn expected_edges(depth: usize, sizes: usize, knowledge: &Knowledge) -> Vec<f64> {
    let expected = |size: usize| match size {
        _ if depth > DEEPEST_AT_ONCE => PAIRS_AT_ANY_DEPTH / (1.0 + (size as f64 - 2.0).abs()).powf(SIZE_DECAY),
        _ if size > depth => EDGES_BEYOND_DEPTH,
        _ if size == depth => EDGES_AT_DEPTH,
        _ => 1.0 / ((depth - 1) as f64).sqrt(),
    };
    let guess = &knowledge.expected_edges;
    let guessed =
        |size: usize| guess.get(&size).map_or(0.0, |&count| count as f64).max(expected(size).min(1.0) * UNEXPECTED);
    (1..=sizes).map(|size| if guess.is_empty() || size > depth { expected(size) } else { guessed(size) }).collect()
}

/// Each entry with the total of the weights up to it.
fn running<T>(weights: impl Iterator<Item = (T, f64)>) -> Vec<(T, f64)> {
    let mut total = 0.0;
    let add = |(entry, weight)| {
        total += weight;
        (entry, total)
    };
    weights.map(add).collect()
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

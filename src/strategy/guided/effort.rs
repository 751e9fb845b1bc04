//! How much work a plan may take, in steps and samples, so that it comes out the same on every machine.

use crate::evidence::Evidence;
use crate::strategy::Request;

/// Word operations that one sample of the open sets may cost. Only huge, deep sessions reach it.
const MOST_DRAW_WORK: usize = 30_000_000;

#[derive(Clone, Copy)]
pub struct Effort {
    /// The open sets of a size are listed once they are about this few.
    pub most_listed: usize,
    /// Draws for each size that is not listed.
    pub draws: usize,
    /// Samples from the chain, a multiple of 64, and the steps for all of them.
    pub worlds: usize,
    pub chain_steps: usize,
    /// Steps of the search for one pool, and the most sets that it weighs.
    pub pack_steps: usize,
    pub pack_sets: usize,
}

impl Effort {
    /// `sizes` is the number of sizes in the model.
    pub fn new(request: &Request<'_>, sizes: usize) -> Self {
        let evidence = request.evidence;
        // A rich hypergraph takes many experiments, and repays a closer look.
        let richness = (1 + evidence.edges().len() / 12).min(6);
        let mut effort = Self {
            most_listed: 5000,
            // A small sample would miss the few likely neighbours of the edges.
            draws: 400 * (1 + evidence.edges().len() / 4).min(6),
            worlds: 256,
            chain_steps: 100_000 * evidence.unexplained().len().clamp(3, 100),
            pack_steps: 40_000 * richness,
            pack_sets: 1024 * richness,
        };
        if is_plate(request) {
            effort = Self {
                most_listed: effort.most_listed * request.count.min(32),
                draws: 4096,
                worlds: (8 * request.count).clamp(512, 1536).next_multiple_of(64),
                chain_steps: effort.chain_steps.max(500_000 * request.count.min(200)),
                pack_sets: 4096,
                ..effort
            };
        }
        if is_capped(evidence) {
            effort = Self { most_listed: 30_000, pack_steps: 1_000_000, pack_sets: 30_000, ..effort };
        }
        effort.draws = effort.draws.min(MOST_DRAW_WORK / (sizes * sizes * evidence.rules().items.div_ceil(64)).max(1));
        effort
    }
}

/// Whether the answers to several pools will come together.
pub fn is_plate(request: &Request<'_>) -> bool {
    request.count > 1 || !request.pending.is_empty()
}

/// Under a tight cap most experiments go to covering, so how well pools are packed decides the cost.
pub fn is_capped(evidence: &Evidence) -> bool {
    evidence.rules().cap < evidence.rules().items / 2
}

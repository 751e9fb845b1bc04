//! How much work a plan may take, in steps and samples, so that it comes out the same on every machine.

use crate::evidence::Evidence;
use crate::strategy::Request;
use crate::strategy::guided::tuning::effort::*;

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
    pub is_plate: bool,
}

impl Effort {
    /// `sizes` is the number of sizes in the model.
    pub fn new(request: &Request<'_>, sizes: usize) -> Self {
        let evidence = request.evidence;
        // A rich hypergraph takes many experiments, and repays a closer look.
        let richness = (1 + evidence.edges().len() / EDGES_PER_RICHNESS).min(MOST_RICHNESS);
        let mut effort = Self {
            most_listed: LISTED,
            // A small sample would miss the few likely neighbours of the edges.
            draws: DRAWS * (1 + evidence.edges().len() / EDGES_PER_DRAWS).min(MOST_RICHNESS),
            worlds: WORLDS,
            is_plate: is_plate(request),
            chain_steps: CHAIN_STEPS_PER_POOL * evidence.unexplained().len().clamp(CHAIN_POOLS.0, CHAIN_POOLS.1),
            pack_steps: PACK_STEPS * richness,
            pack_sets: PACK_SETS * richness,
        };
        if is_plate(request) {
            effort = Self {
                most_listed: effort.most_listed * request.count.min(PLATE_LISTED),
                draws: PLATE_DRAWS,
                worlds: (WORLDS_PER_WELL * request.count).clamp(PLATE_WORLDS.0, PLATE_WORLDS.1).next_multiple_of(64),
                chain_steps: effort.chain_steps.max(CHAIN_STEPS_PER_WELL * request.count.min(CHAIN_WELLS)),
                pack_sets: PLATE_PACK_SETS,
                ..effort
            };
        }
        if is_capped(evidence) {
            effort = Self { most_listed: CAPPED_SETS, pack_steps: CAPPED_PACK_STEPS, pack_sets: CAPPED_SETS, ..effort };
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

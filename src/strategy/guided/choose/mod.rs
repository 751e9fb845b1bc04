//! The choice of pools, given the beliefs.

mod confirmation;
mod covering_design;
pub mod design;
mod joint_cover;
mod order;
mod packing;
pub mod plate;
pub mod single;
mod value;

use crate::lattice::ItemSet;

/// Why a pool is tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It was issued before this plan.
    Pending,
    /// Nearly everything reacts, so the empty pool may too.
    Blank,
    /// It is likely to be an edge.
    Suspect,
    /// It is part of a design that identifies the edges in one round.
    Design,
    /// It shows what a hint is worth.
    Hint,
    /// Its no would confirm sets that have reacted on their own.
    Confirm,
    /// It halves a yes-pool.
    Split,
    /// It measures how dense the edges are.
    Ladder,
    /// Its answer tells what the other wells do not.
    Inform,
    /// It is part of a covering design.
    Spread,
    /// Its no would clear the most.
    Cover,
    /// The beliefs offer nothing, and it is a smallest open set.
    OpenSet,
}

/// Shown with `HYPERPROBE_LOG=hyperprobe::strategy=debug`.
pub fn trace(reason: Reason, pool: &ItemSet) {
    tracing::debug!(?reason, size = pool.len(), ?pool, "chose a pool");
}

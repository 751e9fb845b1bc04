//! What a lab knows before it asks. It steers a strategy, and is never evidence.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::hint::Hint;
use crate::lattice::ItemSet;

#[derive(Clone, Default)]
pub struct Knowledge {
    /// A guess at the number of edges of each size. Empty if there is none.
    pub expected_edges: BTreeMap<usize, usize>,
    pub hints: Arc<[Hint]>,
    /// The ids of the answers that a user brought, which no strategy asked for.
    pub observations: ItemSet,
}

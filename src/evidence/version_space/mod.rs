//! The answers as a version space: its borders, and the patterns that set yes-pools apart from no-pools.

mod borders;
mod patterns;
mod suspects;

pub use patterns::Criteria;
pub use suspects::Suspect;

use crate::lattice::ItemSet;
use crate::lattice::search::Stopped;

/// What a search found, and whether that is all.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing<T = ItemSet> {
    pub found: Vec<T>,
    pub cut: Option<Cut>,
}

/// Why a listing may lack something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// There are more than were asked for.
    Limit,
    /// The search was stopped.
    Work,
}

impl Listing {
    /// Up to `limit` sets from `next`, sorted.
    fn gather(limit: usize, mut next: impl FnMut() -> Result<Option<ItemSet>, Stopped>) -> Self {
        let mut found = Vec::new();
        let cut = loop {
            match next() {
                Ok(Some(_)) if found.len() == limit => break Some(Cut::Limit),
                Ok(Some(set)) => found.push(set),
                Ok(None) => break None,
                Err(_) => break Some(Cut::Work),
            }
        };
        found.sort();
        Self { found, cut }
    }
}

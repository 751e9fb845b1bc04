//! The lattice of item sets: sets, families of sets, and one generic search.

mod count;
mod family;
mod item_set;
pub mod search;
mod sparse;

pub use count::{choose, ln_choose};
pub use family::Family;
pub use item_set::{Item, ItemSet};
pub use sparse::SmallSets;

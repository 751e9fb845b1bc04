//! Checks of the answers against what the session assumes.

mod clashes;
mod error_rates;

pub use clashes::{Lab, Repeats, Step, resolve};
pub use error_rates::{Excess, excess_errors};

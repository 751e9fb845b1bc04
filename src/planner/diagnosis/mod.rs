//! Traces what the search did not expect to its cause.

mod causes;
mod failures;
mod rates;
mod readings;
mod surprises;
mod unexplained;

pub use failures::{Failures, Trouble, outage};
pub use rates::Rates;
pub use readings::fall_with_size;
pub use surprises::{Surprises, horizon, trials};
pub use unexplained::{follow_up, follow_up_strays};

use crate::evidence::Steps;
use crate::session::ErrorRates;

/// What an answer weighs in a diagnosis. Whatever was declared, any one answer may be a slip.
fn doubting(rates: ErrorRates) -> Steps {
    let ErrorRates { false_positive, false_negative } = ErrorRates::USUAL;
    Steps::new(rates.false_positive.max(false_positive), rates.false_negative.max(false_negative))
}

//! Traces what the search did not expect to its cause.

mod case;
mod causes;
mod failures;
mod rates;
mod readings;
mod surprises;
mod unexplained;

pub use case::{horizon, small_cap, trials};
pub use failures::{Failures, Trouble, outage};
pub use rates::Rates;
pub use readings::fall_with_size;
pub use surprises::Surprises;
pub use unexplained::{follow_up, follow_up_strays};

use crate::evidence::Evidence;
use crate::session::ErrorRates;

/// The rates for a diagnosis. Whatever was declared, any one answer may be a slip.
fn doubting(evidence: &Evidence) -> ErrorRates {
    let (noise, usual) = (evidence.rules().noise, ErrorRates::USUAL);
    noise.map_or(usual, |noise| ErrorRates {
        false_positive: noise.false_positive.max(usual.false_positive),
        false_negative: noise.false_negative.max(usual.false_negative),
    })
}

//! What an answer weighs: a sequential likelihood-ratio test for every set.
//!
//! Every pool that holds a true edge reacts, so by Ville's inequality the edge's log-likelihood ratio ever
//! falls to `-t` with a chance of at most `exp(-t)`, however the pools were chosen. Likewise for the direct
//! tests of a set that does not react. Part of the allowed doubt is shared among the edges, and the rest among the
//! inert sets that were tested on their own, since each could have been taken for one.
//!
//! Exact answers are the limit in which one answer passes every bound.

use super::Repeats;

/// Keeps the ratios finite when a rate is zero.
const LEAST_RATE: f64 = 1e-12;
/// The share of the doubt that goes to missed edges. Many sets must be cleared, and only a few confirmed.
const MISSING_SHARE: f64 = 0.65;
/// Where the planner holds the average over all sets to that share, one set may have this many times its part.
const LEEWAY: f64 = 4.0;
/// Of a set's part, the share of the hedged test.
const HEDGED_SHARE: f64 = 0.02;
/// The log-likelihood ratio that settles a set at first look. One answer has it at error rates of up to 3.5%.
const FIRST_LOOK: f64 = 3.25;

/// With fewer yeses an edge leans too much on the estimate of their rate for its bound to be rounded down.
const FEWEST_ROUNDED: f64 = 3.0;

/// An assay's error rates, and how sure the whole result must be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    pub false_positive: f64,
    pub false_negative: f64,
    pub confidence: f64,
}

/// How much evidence against a set clears it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standard {
    /// Enough to search on, so that edges are found as early as in a lab that never errs.
    FirstLook,
    /// Enough for the whole result to hold at its confidence.
    Proof,
}

/// What one answer does to the log-likelihood ratio of "reacts" against "does not". Both are positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steps {
    /// What a yes adds.
    pub yes: f64,
    /// What a no takes away.
    pub no: f64,
}

/// When the pools around a set clear it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// At the assay's error rates.
    pub declared: Steps,
    /// As if half the pools around an inert set reacted, as they may through edges that are never confirmed.
    hedged: Steps,
    /// The evidence against a set that clears it.
    pub clear: f64,
    /// Whether an edge always reacts, so that no number of yeses can outweigh a no.
    is_no_final: bool,
}

impl Noise {
    /// A lab that never errs.
    pub(super) const NONE: Self = Self { false_positive: 0.0, false_negative: 0.0, confidence: 0.99 };

    /// How far the ratio of a set must fall to clear it, when there are this many edges to miss.
    pub fn clearing_bound(self, edges: f64) -> f64 {
        ((edges + 1.0) / (LEEWAY * self.doubt_for_missing())).ln()
    }

    /// The most that the chance of a missed edge may be.
    pub fn doubt_for_missing(self) -> f64 {
        MISSING_SHARE * (1.0 - self.confidence)
    }

    /// How far the direct tests of a set must rise to show that it reacts, when so many inert ones were tried.
    pub fn reacting_bound(self, inert: f64) -> f64 {
        ((inert + 1.0) / ((1.0 - MISSING_SHARE) * (1.0 - self.confidence))).ln()
    }

    /// That `bound` for a set with this `lot`, from 0 to 1.
    ///
    /// Yeses come whole, so most sets overshoot it. The doubt that this leaves unused lets a share of them stop one
    /// yes sooner. Otherwise a slightly higher rate would cost one more test for every edge.
    pub fn rounded(self, bound: f64, lot: f64) -> f64 {
        let step = Steps::new(self.false_positive, self.false_negative).yes;
        let yeses = (bound / step).floor();
        // The chances that an inert set passes, against that of passing the lower bound.
        let allowed = (yeses * step - bound).exp();
        let in_a_row = (1.0 - self.false_negative).powf(yeses + 1.0);
        let used = in_a_row * (-step).exp() + (1.0 - in_a_row) * allowed;
        let is_spared = yeses >= FEWEST_ROUNDED && lot * (1.0 - used) < allowed - used;
        if is_spared { yeses * step - 1e-9 } else { bound }
    }
}

impl Steps {
    pub fn new(false_positive: f64, false_negative: f64) -> Self {
        let (p, q) = (false_positive.max(LEAST_RATE), false_negative.max(LEAST_RATE));
        Self { yes: ((1.0 - q) / p).ln(), no: ((1.0 - p) / q).ln() }
    }

    pub fn ratio(&self, yes: usize, no: usize) -> f64 {
        yes as f64 * self.yes - no as f64 * self.no
    }
}

impl Bounds {
    /// Those of the proof, for a hypergraph of so many edges.
    pub fn new(noise: Noise, edges: f64) -> Self {
        let Noise { false_positive: p, false_negative: q, .. } = noise;
        let declared = Steps::new(p, q);
        Self {
            declared,
            hedged: Steps::new((p + 1.0 - q) / 2.0, q),
            // However rare errors are, one of them must not hide an edge.
            clear: noise.clearing_bound(edges).max(declared.no * 1.001),
            is_no_final: q == 0.0,
        }
    }

    /// For sets that must each pass the whole bound, and `factor` times more.
    pub(super) fn without_leeway(self, noise: Noise, edges: f64, factor: f64) -> Self {
        Self { clear: self.clear.max(noise.clearing_bound(edges) + (LEEWAY * factor).ln()), ..self }
    }

    pub(super) fn at(self, standard: Standard) -> Self {
        match standard {
            Standard::FirstLook => Self { clear: FIRST_LOOK, ..self },
            Standard::Proof => self,
        }
    }

    /// The logarithm of the evidence against a set that lies in so many yes-pools and no-pools.
    pub fn against(&self, yes: usize, no: usize) -> f64 {
        self.tests().map(|(steps, share)| share - steps.ratio(yes, no)).into_iter().fold(f64::MIN, f64::max)
    }

    /// The no-pools that clear a set which lies in `yes` yes-pools.
    pub fn nos_to_clear(&self, yes: usize) -> usize {
        if self.is_no_final {
            return 1;
        }
        let nos = self.tests().map(|(steps, share)| (self.clear - share + steps.ratio(yes, 0)) / steps.no);
        nos.into_iter().fold(f64::MAX, f64::min).ceil() as usize
    }

    /// The nos that clear a set which lies in no yes-pool, at first look.
    pub fn nos_at_first_look(&self) -> usize {
        self.at(Standard::FirstLook).nos_to_clear(0)
    }

    pub fn reacts_at_first_look(&self, Repeats { yes, no }: Repeats) -> bool {
        self.declared.ratio(yes, no) >= FIRST_LOOK
    }

    /// Whether a yes can open a set again.
    pub(super) fn can_reopen(&self) -> bool {
        !self.is_no_final
    }

    /// Each with the logarithm of its share of the doubt.
    fn tests(&self) -> [(Steps, f64); 2] {
        [(self.declared, (1.0 - HEDGED_SHARE).ln()), (self.hedged, HEDGED_SHARE.ln())]
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    /// The chance that the tests of an inert set ever reach `bound`, summed over all runs of up to 12 yeses and nos each.
    fn chance_of_passing(noise: Noise, bound: f64) -> f64 {
        let (p, steps) = (noise.false_positive, Steps::new(noise.false_positive, noise.false_negative));
        let (mut reach, mut passed) = ([[0.0; 13]; 13], 0.0);
        reach[0][0] = 1.0;
        for (yes, no) in iproduct!(0..12, 0..12) {
            if steps.ratio(yes, no) >= bound {
                passed += reach[yes][no];
            } else {
                reach[yes + 1][no] += p * reach[yes][no];
                reach[yes][no + 1] += (1.0 - p) * reach[yes][no];
            }
        }
        passed
    }

    #[test]
    fn rounded_bounds_use_most_of_the_allowed_doubt_and_no_more() {
        for (p, q, extra) in iproduct!([0.005, 0.02, 0.1], [0.0, 0.02, 0.15], [3.05, 3.3, 3.6, 4.1]) {
            let noise = Noise { false_positive: p, false_negative: q, confidence: 0.99 };
            let bound = extra * Steps::new(p, q).yes;
            let lots = (0..2000).map(|lot| (f64::from(lot) + 1.0) / 2000.0);
            let mean = lots.map(|lot| chance_of_passing(noise, noise.rounded(bound, lot))).sum::<f64>() / 2000.0;
            assert!((0.3..=1.0).contains(&(mean * bound.exp())), "{noise:?}, {extra}: {}", mean * bound.exp());
        }
    }
}

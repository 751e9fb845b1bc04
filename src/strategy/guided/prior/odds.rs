//! The prior odds that an open set is an edge, learned from the session's own history.
//!
//! Each settled set is an example, described as it looked just before it was settled. So the regressions learn
//! how far to trust each kind of hint from how such hints turned out.

use itertools::Itertools;

use super::features::{Features, Kind, Stratum};
use super::regression::{Baseline, Example, Regression};
use crate::evidence::Rules;
use crate::strategy::guided::Random;
use crate::strategy::guided::tuning::odds::*;

const KINDS: [Kind; 3] = [Kind::Unrelated, Kind::Sibling, Kind::Analogue];

/// What is known of the edges of one size.
#[derive(Clone)]
struct Rate {
    sets: f64,
    /// The number expected before any answer.
    expected: f64,
    found: usize,
    settled: f64,
}

#[derive(Clone)]
pub struct Prior {
    items: usize,
    /// For sizes from 1.
    rates: Vec<Rate>,
    /// One for each kind. Their odds differ by orders of magnitude, which one regression would be slow to learn.
    regressions: Vec<Regression>,
    /// One for all kinds, which learns faster where edges are so dense that the kinds differ little.
    pooled: Regression,
    /// The edges of each stratum.
    found: Vec<f64>,
}

impl Prior {
    /// `expected` holds the number of edges to expect of each size from 1.
    pub fn new(rules: &Rules, expected: &[f64], first_weights: &[f64]) -> Self {
        let items = rules.items;
        let rate = |(size, &expected)| Rate {
            sets: rules.sides.count(items, size).clamp(1.0, 1e250),
            expected,
            found: 0,
            settled: 0.0,
        };
        let mut prior = Self {
            items,
            rates: (1..).zip(expected).map(rate).collect(),
            regressions: Vec::new(),
            found: vec![0.0; expected.len() * Stratum::PER_SIZE],
            pooled: Regression::new(first_weights, &[]),
        };
        prior.regressions = KINDS.iter().map(|&kind| Regression::new(first_weights, &prior.baselines(kind))).collect();
        prior.pooled = Regression::new(first_weights, &prior.baselines(Kind::Unrelated));
        prior
    }

    pub fn ln_odds(&self, size: usize, features: &Features) -> f64 {
        let own = self.regressions[features.kind as usize].ln_odds(size, &features.values);
        let pooling = (self.plain_chance(size) / DENSE).min(MOST_POOLING);
        own + pooling * (self.pooled.ln_odds(size, &features.values) - own)
    }

    /// For a set with these odds.
    pub fn stratum(&self, size: usize, features: &Features, odds: f64) -> Stratum {
        let usual = || self.regressions[Kind::Unrelated as usize].baseline(size).max(self.plain_chance(size));
        Stratum::of(size, features, odds > FAVOURED_ODDS && odds > FAVOURED * usual())
    }

    /// The chance that a set of this size is an edge, if all such sets were alike.
    pub fn plain_chance(&self, size: usize) -> f64 {
        let rate = &self.rates[size - 1];
        (self.shape(size) / (self.prior_sets(rate) + rate.settled)).min(1.0)
    }

    /// The shape of the Gamma posterior of this size's rate: the larger, the surer.
    pub fn shape(&self, size: usize) -> f64 {
        let rate = &self.rates[size - 1];
        rate.expected * PRIOR_SHARE + rate.found as f64
    }

    /// The confirmed edges of a stratum.
    pub fn found(&self, stratum: Stratum) -> f64 {
        self.found[stratum.index()]
    }

    /// The shape for a stratum. What a feature means drifts, so the rates that rest on one never become sure.
    pub fn stratum_shape(&self, stratum: Stratum) -> f64 {
        let found = self.found[stratum.index()];
        if stratum.is_plain() {
            self.rates[stratum.size() - 1].expected * PRIOR_SHARE + found
        } else {
            HOPE + found.min(MOST_SHAPE)
        }
    }

    /// How much of what is believed of this size's rate still rests on the first guess.
    pub fn guessed_share(&self, size: usize) -> f64 {
        let rate = &self.rates[size - 1];
        self.prior_sets(rate) / (self.prior_sets(rate) + rate.settled)
    }

    pub fn add(&mut self, size: usize, features: Features, copies: f64, is_edge: bool) {
        let rate = &mut self.rates[size - 1];
        rate.found += usize::from(is_edge);
        rate.settled += copies;
        if is_edge {
            let stratum = self.stratum(size, &features, self.ln_odds(size, &features).exp());
            self.found[stratum.index()] += 1.0;
            self.expect_mixed_sizes(size);
        }
        let example = Example { size, features: features.values[..].into(), copies, is_edge };
        self.regressions[features.kind as usize].add(example.clone());
        self.pooled.add(example);
    }

    pub fn fit(&mut self, slack: f64, rng: &mut Random) {
        self.pooled.fit(&self.baselines(Kind::Unrelated), slack, rng);
        for kind in KINDS {
            let baselines = self.baselines(kind);
            self.regressions[kind as usize].fit(&baselines, slack, rng);
        }
    }

    /// One edge below the likeliest size shows that sizes are mixed, so the other small ones become likely too.
    fn expect_mixed_sizes(&mut self, size: usize) {
        let likeliest = self.rates.iter().position_max_by(|a, b| a.expected.total_cmp(&b.expected));
        if let Some(at) = likeliest.filter(|&at| size <= at) {
            let expected = MIXED_SHARE * self.rates[at].expected;
            self.rates[..at].iter_mut().for_each(|rate| rate.expected = expected);
        }
    }

    /// The first guess fades fast once edges are found, so that it does not hold down a dense hypergraph.
    fn prior_sets(&self, rate: &Rate) -> f64 {
        let all: usize = self.rates.iter().map(|rate| rate.found).sum();
        rate.sets * PRIOR_SHARE / ((1.0 + all as f64 / FADING_EDGES) * (1.0 + rate.found as f64 / FADING_EDGES))
    }

    fn baselines(&self, kind: Kind) -> Vec<Baseline> {
        let baseline = |(size, rate): (usize, &Rate)| {
            // Weak but hopeful: where there is no structure few such sets arise, and they are soon refuted.
            let hopeful = |odds: f64| Baseline { edges: HOPE, sets: HOPE / odds.max(self.plain_chance(size)) };
            match kind {
                Kind::Unrelated => Baseline { edges: rate.expected * PRIOR_SHARE, sets: self.prior_sets(rate) },
                Kind::Sibling => hopeful(SIBLINGS_PER_STEM / self.items as f64),
                Kind::Analogue => hopeful(ANALOGUE_ODDS),
            }
        };
        (1..).zip(&self.rates).map(baseline).collect()
    }
}

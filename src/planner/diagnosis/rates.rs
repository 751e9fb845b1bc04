//! How often the assay errs, from the answers that other answers vouch for or refute.

use rustc_hash::FxHashSet;

use super::case::{is_shared, trials};
use crate::evidence::{Answer, Evidence, Repeats};
use crate::lattice::ItemSet;
use crate::session::{ErrorRates, Situation};

/// The spread of the prior on the logarithm of a rate.
const SPREAD: f64 = 1.2;
/// The prior chance that a declared rate is right.
const TRUST: f64 = 0.9;
/// A declared zero is refuted by repeats that would be this unlikely without it.
const REFUTING: f64 = 1e-4;
/// A rate stands until the estimate passes it by the first factor or falls by the second, since each change costs a round.
const HEADROOM: f64 = 1.2;
const SLACK: f64 = 1.45;
/// Answers between two estimates while the search is on: at least so many, and a share of all.
const INTERVAL: (usize, usize) = (8, 16);
/// The maskers of single edges that do not yet count as common.
const RARE_MASKERS: usize = 2;
/// A diagnosis weighs so many rates, each this factor above the last.
const BANDS: usize = 4;
const BAND_WIDTH: f64 = 3.0;
/// Up to so many unexplained yeses, with so many nos for each, are taken for false until they are repeated.
const MOST_STRAYS: usize = 8;
const NOS_PER_STRAY: usize = 16;
/// Keeps the sum of the rates under one.
const MOST_SUM: f64 = 0.98;

#[derive(Default)]
pub struct Rates {
    /// The number of answers at which the next estimate is due.
    due: usize,
    /// The number of answers at the last one.
    seen: usize,
    /// Of the nos around an edge, those that can have no cause but chance.
    slips: Count,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Count {
    errors: usize,
    tests: usize,
}

impl Rates {
    /// What is believed of the rate of nos that have no cause but chance: a few rates, each with its weight.
    pub fn slips(&self, situation: &Situation<'_>) -> Vec<(f64, f64)> {
        self.slips.beliefs(situation.settings.first_rates().false_negative)
    }

    /// The rates to weigh the answers at. Once the search `is_found`, they are up to date and err on the safe side.
    pub fn review(&mut self, situation: &Situation<'_>, suspected: &[ItemSet], is_found: bool) -> ErrorRates {
        let checking = is_found || situation.checking;
        let (evidence, declared) = (situation.evidence, situation.settings.error_rates);
        let weighed = situation.assay.weights(situation.settings).error_rates;
        let is_clashing = evidence.contradictions().next().is_some();
        if evidence.len() < self.due && !is_found && !is_clashing {
            return weighed;
        }
        self.due = evidence.len() + INTERVAL.0.max(evidence.len() / INTERVAL.1);
        let declared = declared.map(|rates| unless_refuted(rates, weighed, evidence)).unwrap_or_default();
        if declared == [Some(0.0); 2] {
            return ErrorRates::ZERO;
        }
        let (missed, slips) = false_nos(evidence, suspected);
        self.slips = slips;
        let mut yeses = false_yeses(evidence);
        // A plate must be planned for the rate that its repeats will show, or that costs another.
        if situation.settings.batch_size > 1 && declared[0].is_none() {
            (0..strays(evidence)).for_each(|_| yeses.add(true));
        }
        let counts = [(yeses, weighed.false_positive), (missed, weighed.false_negative)];
        let [p, q] = [0, 1].map(|at| revised(counts[at].0, counts[at].1, declared[at], checking));
        // New rates can change which pools count. Until there is a new answer they only rise, so that this ends.
        let is_new = std::mem::replace(&mut self.seen, evidence.len()) != evidence.len();
        let (p, q) = if is_new { (p, q) } else { (p.max(weighed.false_positive), q.max(weighed.false_negative)) };
        let q = q.min((MOST_SUM - p.min(weighed.false_positive)).max(weighed.false_negative));
        ErrorRates { false_positive: p.min((MOST_SUM - q).max(weighed.false_positive.min(p))), false_negative: q }
    }
}

/// The rate to weigh at from now on.
fn revised(count: Count, weighed: f64, declared: Option<f64>, checking: bool) -> f64 {
    if declared == Some(0.0) {
        return 0.0;
    }
    let first = ErrorRates::USUAL.false_negative;
    // The result fails through several errors together, so its rate is the root of the mean square.
    let estimate = count.estimate(declared, if checking { 2 } else { 1 });
    match declared {
        Some(declared) if estimate < declared * SLACK && weighed == declared || estimate < declared * HEADROOM => {
            declared
        }
        _ if estimate > weighed && count.errors == 0 && !checking && weighed > 0.0 => weighed,
        // Until the search is over, most errors have not come to light.
        _ if estimate <= weighed * HEADROOM && (estimate * SLACK > weighed || !checking && weighed < 2.0 * first) => {
            weighed
        }
        _ => two_digits(estimate),
    }
}

fn two_digits(rate: f64) -> f64 {
    format!("{rate:.1e}").parse().unwrap_or(rate)
}

/// The declared rates, without a zero that was set aside, or that the tests of some pool refute.
fn unless_refuted(declared: ErrorRates, weighed: ErrorRates, evidence: &Evidence) -> [Option<f64>; 2] {
    let ErrorRates { false_positive: p, false_negative: q } = declared;
    let is_impossible = |(_, Repeats { yes, no })| p.powi(yes as i32).max(q.powi(no as i32)) < REFUTING;
    let is_refuted = (p == 0.0 || q == 0.0) && evidence.distinct().any(is_impossible);
    [(p, weighed.false_positive), (q, weighed.false_negative)]
        .map(|(rate, now)| Some(rate).filter(|&rate| rate > 0.0 || now == 0.0 && !is_refuted))
}

/// Among the pools that their own tests show to be inert.
fn false_yeses(evidence: &Evidence) -> Count {
    let rules = evidence.rules();
    // Once a larger edge is listed a yes is not repeated, so the nos of its like must not count either.
    let first_larger = evidence.edges_beyond().map(|edge| edge.confirmed_at).min();
    let earlier: FxHashSet<_> = evidence.answers().take(first_larger.unwrap_or(0)).map(|answer| answer.pool).collect();
    let mut count = Count::default();
    for (pool, repeats) in evidence.distinct().filter(|(_, repeats)| repeats.no >= repeats.yes) {
        let is_comparable =
            first_larger.is_none() || earlier.contains(pool) || repeats.count() > 1 || pool.len() <= rules.depth;
        let holds_an_edge = || evidence.edges().iter().any(|edge| edge.items.is_subset(pool));
        if is_comparable && (repeats.yes == 0 || !holds_an_edge()) {
            count.errors += repeats.yes;
            count.tests += repeats.count();
        }
    }
    count
}

/// The yeses that hold no edge and have not been repeated, if they are too few to stand for many more edges.
fn strays(evidence: &Evidence) -> usize {
    if evidence.edges().is_empty() || evidence.edges_beyond().next().is_some() {
        return 0;
    }
    let lone = evidence.unexplained().filter(|yes| evidence.repeats(yes.pool).count() == 1).count();
    if lone <= MOST_STRAYS.min(evidence.no_pools().len() / NOS_PER_STRAY) { lone } else { 0 }
}

/// Among the pools around edges: all of them, and those that lie in another pool that reacted.
fn false_nos(evidence: &Evidence, suspected: &[ItemSet]) -> (Count, Count) {
    let (rules, mut all, mut slips) = (evidence.rules(), Count::default(), Count::default());
    let are_common =
        rules.masked.len() > RARE_MASKERS && rules.reach > rules.depth && !rules.trusts_only_direct_tests();
    for edge in evidence.edges() {
        let mut trials = trials(evidence, &edge.items);
        // Without its first yes it would not be listed, so that one shows nothing.
        trials.retain(|trial| trial.pool.len() <= rules.reach && trial.query != edge.yes);
        // The yeses of pools with several edges are left out, so their nos must be too.
        trials.retain(|trial| evidence.repeats(trial.pool).no == 0 || !is_shared(evidence, &edge.items, trial.pool));
        // A pool that keeps answering no has a cause, and counts once however often it was asked.
        let mut persistent = FxHashSet::default();
        let is_persistent = |pool| Some(evidence.repeats(pool)).is_some_and(|it| it.no >= 2 * it.yes + 2);
        trials.retain(|trial| !is_persistent(trial.pool) || !trial.yes && persistent.insert(trial.pool));
        if suspected.contains(&edge.items) {
            continue;
        }
        let is_vouched_for = |trial: &&Answer<'_>| {
            trials.iter().any(|other| other.yes && other.query != trial.query && trial.pool.is_subset(other.pool))
        };
        trials.iter().filter(is_vouched_for).for_each(|trial| slips.add(!trial.yes));
        trials.iter().filter(|trial| !are_common || *trial.pool != edge.items).for_each(|trial| all.add(!trial.yes));
    }
    // Second looks guard against one masker of an edge. Where maskers are common, several strike together, like errors
    // that spare only the direct tests.
    rules.masked.iter().skip(RARE_MASKERS).filter(|_| are_common).for_each(|_| all.add(true));
    (all, slips)
}

impl Count {
    fn add(&mut self, is_error: bool) {
        self.errors += usize::from(is_error);
        self.tests += 1;
    }

    /// The posterior in bands from `least` up, each at its mean.
    fn beliefs(self, least: f64) -> Vec<(f64, f64)> {
        let least = least.max(ErrorRates::USUAL.false_negative);
        let mut bands = [(0.0, 0.0); BANDS];
        for (rate, weight) in self.posterior(None) {
            let band = &mut bands[((rate / least).log(BAND_WIDTH).round() as usize).min(BANDS - 1)];
            *band = (band.0 + rate.max(least) * weight, band.1 + weight);
        }
        bands.into_iter().filter(|&(_, weight)| weight > 1e-6).map(|(sum, weight)| (sum / weight, weight)).collect()
    }

    /// The posterior's mean of the rate to the power `order`, as a rate.
    fn estimate(self, declared: Option<f64>, order: i32) -> f64 {
        let moment: f64 = self.posterior(declared).into_iter().map(|(rate, weight)| rate.powi(order) * weight).sum();
        moment.powf(1.0 / f64::from(order))
    }

    /// Rates with weights that add up to one.
    fn posterior(self, declared: Option<f64>) -> Vec<(f64, f64)> {
        const GRID: i32 = 60;
        let centre = declared.unwrap_or(ErrorRates::USUAL.false_negative);
        let grid = (0..GRID).map(|step| 0.95 * 0.85f64.powi(step));
        let mut rates: Vec<_> =
            grid.map(|rate| (rate, (-((rate / centre).ln() / SPREAD).powi(2) / 2.0).exp())).collect();
        let spread: f64 = rates.iter().map(|(_, weight)| weight).sum();
        rates.extend(declared.map(|rate| (rate, spread.max(1e-3) * TRUST / (1.0 - TRUST))));
        let fit = |rate: f64| self.errors as f64 * rate.ln() + (self.tests - self.errors) as f64 * (-rate).ln_1p();
        rates.iter_mut().for_each(|(rate, weight)| *weight = weight.max(1e-9).ln() + fit(*rate));
        let most = rates.iter().fold(f64::MIN, |most, (_, weight)| most.max(*weight));
        let total: f64 = rates.iter().map(|(_, weight)| (weight - most).exp()).sum();
        rates.into_iter().map(|(rate, weight)| (rate, (weight - most).exp() / total)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::testing::Desk;

    #[test]
    fn an_estimate_follows_the_counts_and_errs_high_when_they_are_few() {
        let estimate = |errors, tests| Count { errors, tests }.estimate(None, 2);
        assert!((estimate(1500, 10_000) - 0.15).abs() < 0.02);
        assert!(estimate(0, 0) > 0.03 && estimate(0, 70) < 0.01 && estimate(0, 5000) < 0.001);
    }

    #[test]
    fn a_few_yeses_that_are_left_over_count_as_false_and_many_do_not() {
        let mut desk = Desk::new(100, 2, 0);
        desk.answer((0..40).map(|first| [first, first + 50].into()), |_| false);
        desk.answer([[0, 1].into(), (2..10).collect(), (10..20).collect()], |_| true);
        assert_eq!(strays(&desk.evidence), 2);
        desk.answer([(20..30).collect()], |_| true);
        assert_eq!(strays(&desk.evidence), 0);
    }

    #[test]
    fn one_no_around_many_edges_is_not_many_errors() {
        let mut desk = Desk::new(20, 1, 0);
        desk.answer([ItemSet::new(), (0..12).collect()], |_| false);
        desk.answer((0..10).flat_map(|item| [[item].into(), [item, 15].into()]), |_| true);
        desk.answer([[0, 16].into()], |_| false);
        assert_eq!(false_nos(&desk.evidence, &[]).0, Count { errors: 1, tests: 11 });
    }

    #[test]
    fn a_declared_rate_is_raised_by_more_errors_and_never_lowered() {
        let rate = |errors| revised(Count { errors, tests: 200 }, 0.05, Some(0.05), true);
        assert_eq!((rate(0), rate(12)), (0.05, 0.05));
        assert!(rate(40) >= 0.18);
    }
}

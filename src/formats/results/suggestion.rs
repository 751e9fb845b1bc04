//! A threshold from the plate itself.
//!
//! Hits differ in strength, and may be none or nearly all of the wells. The negatives are alike, so the threshold is
//! set just beyond them, and not in the middle.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cloud::{Cloud, median, sorted};
use super::threshold::{Direction, rounded};

/// How many of the negatives' standard deviations part them from a yes.
const REACH: f64 = 4.0;
/// Where the negatives are very tight, the threshold lies this share of the way to the hits.
const LEAST_SHARE: f64 = 0.1;
/// With nothing to go by but the controls, it lies this share of the way from the blank to the positive.
const CONTROL_SHARE: f64 = 0.25;
/// The fewest readings that can be a group of negatives, and the fewest whose spread can be trusted.
const FEWEST: usize = 3;
const ENOUGH: usize = 10;
/// A few readings may lie close by chance, so their spread is taken as at least this share of their level.
const LEAST_VARIATION: f64 = 0.05;
/// The cut-off for a qPCR in which nothing amplified.
const USUAL_CYCLES: f64 = 40.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Suggestion {
    pub value: f64,
    pub yes: Direction,
    /// Whether the plate shows that the threshold is right.
    pub clear: bool,
    /// What it rests on, or what is missing.
    pub detail: String,
}

/// The numbers that a plate's wells read.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub queries: Vec<f64>,
    pub blanks: Vec<f64>,
    pub positives: Vec<f64>,
    /// Whether any well overflowed, and whether any did not amplify.
    pub has_overflow: bool,
    pub has_silence: bool,
    pub cycles: bool,
}

impl Sample {
    /// The side on which a yes lies, if the scale or the controls show it.
    pub fn direction(&self) -> Option<Direction> {
        let [queries, blanks, positives] =
            [&self.queries, &self.blanks, &self.positives].map(|values| sorted(values.iter().copied()));
        let (rise, fall) = match (median(&blanks), median(&positives)) {
            _ if self.cycles => return Some(Direction::Below),
            (Some(blank), Some(positive)) => (positive - blank, blank - positive),
            (Some(blank), None) => (queries.last()? - blank, blank - queries.first()?),
            (None, Some(positive)) => (positive - queries.first()?, queries.last()? - positive),
            (None, None) => return None,
        };
        let outweighs = |one: f64, other: f64| one > REACH * other.max(0.0);
        [(Direction::Above, outweighs(rise, fall)), (Direction::Below, outweighs(fall, rise))]
            .into_iter()
            .find_map(|(direction, holds)| holds.then_some(direction))
    }

    /// None for a plate without a number or an amplification to judge.
    pub fn suggest(&self, yes: Direction) -> Option<Suggestion> {
        if self.cycles && self.has_silence && yes == Direction::Below {
            return Some(self.any_amplification());
        }
        let strengths = |values: &[f64]| sorted(values.iter().map(|&value| yes.orient(value)));
        let plate = Strengths {
            wells: strengths(&self.queries),
            blank: median(&strengths(&self.blanks)),
            positive: median(&strengths(&self.positives)),
            has_strongest: self.has_overflow && yes == Direction::Above,
            step: resolution(&self.queries),
        };
        let Cut { strength, negatives, clear, basis } = plate.beyond_negatives().or_else(|| plate.without_a_gap())?;
        let value = yes.orient(rounded(strength, (strength - negatives.centre).abs() / 40.0));
        let [centre, spread] = [yes.orient(negatives.centre), negatives.spread].map(|at| rounded(at, at.abs() / 100.0));
        Some(Suggestion { value, yes, clear, detail: format!("{basis} {centre} ± {spread}") })
    }

    /// A blank that amplifies late shows where the background begins.
    fn any_amplification(&self) -> Suggestion {
        let latest = self.queries.iter().chain(&self.positives).copied().fold(USUAL_CYCLES - 1.0, f64::max);
        let (value, clear, detail) = match self.blanks.iter().copied().reduce(f64::min) {
            Some(blank) => ((blank - 2.0).floor(), false, format!("a blank amplified, at cycle {blank}")),
            None => (latest.floor() + 1.0, true, "any amplification is a yes".to_owned()),
        };
        Suggestion { value, yes: Direction::Below, clear, detail }
    }
}

/// The readings, turned so that a yes is high.
struct Strengths {
    /// In rising order.
    wells: Vec<f64>,
    blank: Option<f64>,
    positive: Option<f64>,
    has_strongest: bool,
    /// The last digit that the reader gives.
    step: f64,
}

struct Cut {
    strength: f64,
    negatives: Cloud,
    clear: bool,
    /// Words that lead up to the level of `negatives`.
    basis: &'static str,
}

impl Strengths {
    fn beyond_negatives(&self) -> Option<Cut> {
        let wells = &self.wells[..];
        // A few low wells may be empty ones. They are the negatives if the positive control reads like the rest.
        let is_minor = |count: usize| count * ENOUGH < wells.len();
        let is_like_positive = |count: usize| {
            let (low, rest) = (wells[0], median(&wells[count..])?);
            Some(rest - low > CONTROL_SHARE * (self.positive? - low))
        };
        let mut gaps = gaps(wells, self.step);
        let Some(count) = gaps.find(|&count| !is_minor(count) || is_like_positive(count) != Some(false)) else {
            return self.below_hits();
        };
        let (negatives, hits) = (Cloud::of(wells[..count].iter().copied())?, &wells[count..]);
        let share = (LEAST_SHARE * (median(hits)? - negatives.centre)).min((hits[0] - negatives.centre) / 2.0);
        let strength = negatives.centre + (REACH * negatives.spread.max(self.step / 2.0)).max(share);
        // Four deviations of wide negatives can reach into hits that lie close together.
        let strength = self.below_hits().map_or(strength, |cut| cut.strength.min(strength));
        let clear = !is_minor(count) || self.positive.is_some();
        let basis = if clear { "the negatives read" } else { "nearly all wells would be a yes; the few others read" };
        (wells[wells.len() - 1] > strength).then_some(Cut { strength, negatives, clear, basis })
    }

    /// Where it is the hits that are alike, as when cells die.
    fn below_hits(&self) -> Option<Cut> {
        let falling: Vec<f64> = self.wells.iter().rev().map(|strength| -strength).collect();
        let count = self.wells.len() - gaps(&falling, self.step).next()?;
        let negatives = Cloud::of(self.wells[..count].iter().copied())?;
        let strength = self.wells[count - 1].midpoint(self.wells[count]);
        let is_many = count >= ENOUGH && count * ENOUGH >= self.wells.len();
        is_many.then_some(Cut { strength, negatives, clear: true, basis: "the negatives read" })
    }

    /// The wells are alike, so only the controls can say whether they are all negatives or all hits.
    fn without_a_gap(&self) -> Option<Cut> {
        let cloud = Cloud::of(self.wells.iter().copied())?;
        let beyond = cloud.centre + REACH * least_spread(cloud, self.wells.len(), self.step);
        let line = |strength, clear, basis| Cut { strength, negatives: cloud, clear, basis };
        Some(match (self.blank, self.positive) {
            (_, Some(positive)) if positive > beyond => {
                let strength = beyond.max(cloud.centre + LEAST_SHARE * (positive - cloud.centre));
                line(strength, true, "the positive control stands out from the other wells, which read")
            }
            (Some(blank), Some(positive)) if positive > blank => {
                let share = |strength: f64| (strength - blank) / (positive - blank);
                let clear = self.wells.iter().all(|&well| (share(well) - CONTROL_SHARE).abs() > LEAST_SHARE);
                line(
                    blank + CONTROL_SHARE * (positive - blank),
                    clear,
                    "it rests on the controls alone; the wells read",
                )
            }
            _ if self.has_strongest => line(beyond, false, "only overflows stand out; the other wells read"),
            _ => line(beyond, false, "the plate has no clear signal: its wells read"),
        })
    }
}

/// Each count of the lowest readings that the next one stands out from.
fn gaps(rising: &[f64], step: f64) -> impl Iterator<Item = usize> {
    (FEWEST..rising.len()).filter(move |&count| {
        // A bubble or an empty well must not widen the negatives.
        let low = Cloud::plain(&rising[if count < ENOUGH { 0 } else { 1 + count / 16 }..count]);
        let reach = REACH * (1.0 + FEWEST as f64 / count as f64) * least_spread(low, count, step);
        let is_apart = || {
            Cloud::of(rising[count..].iter().copied()).is_some_and(|high| high.centre - low.centre > 3.0 * high.spread)
        };
        rising[count] > low.centre + reach && (count >= ENOUGH || is_apart())
    })
}

fn least_spread(cloud: Cloud, count: usize, step: f64) -> f64 {
    let of_few = if count < ENOUGH { LEAST_VARIATION * cloud.centre.abs() } else { 0.0 };
    cloud.spread.max(of_few).max(step / 2.0)
}

/// The last decimal place in use. Readings that are rounded to it can be equal without being exact.
fn resolution(values: &[f64]) -> f64 {
    let divides = |step: &f64| values.iter().all(|value| (value / step - (value / step).round()).abs() < 1e-6);
    (0..7).map(|places| 0.1_f64.powi(places)).find(divides).unwrap_or(0.0)
}

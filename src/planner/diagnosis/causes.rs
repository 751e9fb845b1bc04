//! Why pools around one edge answered no: a posterior over the causes that compete.

use crate::evidence::{Answer, Steps};
use crate::lattice::{Item, ItemSet};

/// Against chance, the prior odds that some item stops the edge.
const MASKER_ODDS: f64 = 0.1;
/// How much the yes of a larger pool speaks against an inert set. Something else in it may have reacted.
const LARGER_YES: f64 = 0.7;

/// The chances add up to one.
pub struct Causes {
    pub chance: f64,
    /// That the set is no edge.
    pub inert: f64,
    /// For each item, that it stops the edge.
    pub maskers: Vec<f64>,
    /// For each size, that the edge shows in pools of up to that size and in no larger ones.
    pub sizes: Vec<f64>,
    edge_size: usize,
}

pub struct Question<'a> {
    pub edge: &'a ItemSet,
    /// The tests of pools that hold the edge.
    pub trials: &'a [Answer<'a>],
    /// The items that may be the masker.
    pub suspects: &'a ItemSet,
    pub items: usize,
    /// The prior odds that the set is no edge.
    pub inert_odds: f64,
    /// The prior odds that the edge fades in pools of some size below `largest`.
    pub fading_odds: f64,
    pub largest: usize,
    pub false_positive: f64,
    /// The rates at which a reacting pool may answer no by chance, each with its weight.
    pub slips: &'a [(f64, f64)],
}

impl Causes {
    /// A run of nos may also mean that slips are commoner than was thought, so every rate of them has its say.
    pub fn of(question: &Question<'_>) -> Self {
        let nos = question.trials.iter().filter(|trial| !trial.yes).count() as f64;
        let yeses = question.trials.len() as f64 - nos;
        let at_rate = |&(rate, weight): &(f64, f64)| {
            let (causes, ln_total) = Self::at(question, Steps::new(question.false_positive, rate));
            (causes, weight.ln() + nos * rate.ln() + yeses * (-rate).ln_1p() + ln_total)
        };
        let mixed = question.slips.iter().map(at_rate).reduce(|(mut all, ln_all), (mut more, ln_more)| {
            let share = 1.0 / (1.0 + (ln_all - ln_more).exp());
            all.all().zip(more.all()).for_each(|(chance, other)| *chance += share * (*other - *chance));
            (all, ln_all.max(ln_more) + (-(ln_all - ln_more).abs()).exp().ln_1p())
        });
        mixed.expect("there is always a rate").0
    }

    /// At one rate, with the logarithm of the odds of all causes together against chance.
    fn at(
        &Question { edge, trials, suspects, items, inert_odds, fading_odds, largest, .. }: &Question<'_>,
        steps: Steps,
    ) -> (Self, f64) {
        // Each is the logarithm of the odds against chance. A cause turns the trials that it applies to into nos.
        let (mut inert, mut maskers, mut sizes) = (inert_odds.ln(), vec![0.0; items], vec![0.0; largest + 1]);
        for trial in trials {
            let weight = if trial.yes { -steps.yes } else { steps.no };
            inert += if trial.yes && trial.pool != edge { -LARGER_YES } else { weight };
            trial.pool.iter().for_each(|item| maskers[item as usize] += weight);
            sizes[trial.pool.len().saturating_sub(1).min(largest)] += weight;
        }
        (0..largest).rev().for_each(|size| sizes[size] += sizes[size + 1]);
        let possible = edge.len().max(1)..largest;
        let spread: f64 = possible.clone().map(|size| 1.0 / size as f64).sum();
        for (size, odds) in sizes.iter_mut().enumerate() {
            *odds +=
                if possible.contains(&size) { (fading_odds / spread / size as f64).ln() } else { f64::NEG_INFINITY };
        }
        for (item, odds) in (0..).zip(&mut maskers) {
            *odds += if suspects.contains(item) { (MASKER_ODDS / items as f64).ln() } else { f64::NEG_INFINITY };
        }
        let mut causes = Self { chance: 0.0, inert, maskers, sizes, edge_size: edge.len() };
        let most = causes.all().fold(f64::MIN, |most, odds| most.max(*odds));
        causes.all().for_each(|odds| *odds = (*odds - most).exp());
        let total: f64 = causes.all().map(|odds| *odds).sum();
        causes.all().for_each(|odds| *odds /= total);
        (causes, most + total.ln())
    }

    fn all(&mut self) -> impl Iterator<Item = &mut f64> {
        [&mut self.chance, &mut self.inert].into_iter().chain(&mut self.maskers).chain(&mut self.sizes)
    }

    /// The chance that a pool around the edge does not react.
    pub fn stops(&self, pool: &ItemSet) -> f64 {
        let masked: f64 = pool.iter().map(|item| self.maskers[item as usize]).sum();
        self.inert + masked + self.sizes.iter().take(pool.len()).sum::<f64>()
    }

    /// The items that may be the masker, likeliest first, as far as they have any weight beside the first.
    pub fn likely_maskers(&self) -> Vec<(Item, f64)> {
        let least = self.maskers.iter().fold(f64::MIN_POSITIVE, |most, &chance| most.max(chance)) / 300.0;
        let mut likely: Vec<_> =
            (0..).zip(self.maskers.iter().copied()).filter(|&(_, chance)| chance > least).collect();
        likely.sort_by(|a, b| b.1.total_cmp(&a.1));
        likely
    }

    pub fn fading(&self) -> f64 {
        self.sizes.iter().sum()
    }

    /// If the edge fades, the size beyond which it has this chance of being lost.
    pub fn fades_beyond(&self, share: f64) -> usize {
        let mut left = share * self.fading();
        let is_reached = |chance: &f64| {
            left -= chance;
            left <= 0.0
        };
        self.sizes.iter().position(is_reached).unwrap_or(self.sizes.len() - 1).max(self.edge_size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn causes(trials: &[(ItemSet, bool)]) -> Causes {
        let edge = ItemSet::from([0, 1]);
        let trials: Vec<_> = trials.iter().map(|(pool, yes)| Answer { query: 1, pool, yes: *yes }).collect();
        let suspects = ItemSet::full(40).difference(&edge);
        Causes::of(&Question {
            edge: &edge,
            trials: &trials,
            suspects: &suspects,
            items: 40,
            inert_odds: 1.0,
            fading_odds: 0.05,
            largest: 40,
            false_positive: 0.01,
            slips: &[(0.01, 1.0)],
        })
    }

    fn with(items: impl IntoIterator<Item = Item>, yes: bool) -> (ItemSet, bool) {
        ([0, 1].into_iter().chain(items).collect(), yes)
    }

    fn alone() -> Vec<(ItemSet, bool)> {
        vec![with([], true); 3]
    }

    #[test]
    fn a_repeat_that_disagrees_points_to_chance() {
        let causes = causes(&[alone(), vec![with(2..20, false), with(2..20, true), with(2..20, true)]].concat());
        assert!(causes.chance > 0.85);
    }

    #[test]
    fn an_item_that_stops_the_edge_in_a_small_pool_is_the_masker() {
        let trials = vec![with(2..20, false), with([7], false), with([7], false), with(8..30, true), with(2..7, true)];
        assert!(causes(&[alone(), trials].concat()).maskers[7] > 0.98);
    }

    #[test]
    fn any_filler_of_a_size_points_to_dilution() {
        let small = [2..10, 10..18, 18..26].map(|items| with(items, true));
        let causes = causes(
            &[alone(), small.into(), vec![with(2..14, false), with(14..26, false), with(8..20, false)]].concat(),
        );
        assert!(causes.fading() > 0.98);
        assert_eq!((causes.fades_beyond(0.1), causes.fades_beyond(0.9)), (10, 13));
    }

    #[test]
    fn one_yes_against_many_nos_is_no_edge() {
        assert!(causes(&[with([], true), with(2..20, false), with(20..40, false), with([], false)]).inert > 0.7);
    }
}

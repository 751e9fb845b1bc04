//! A surprise is a no around an edge. Its causes are tested against each other until one is left.

use rustc_hash::FxHashMap;

use super::case::Case;
use crate::lattice::ItemSet;
use crate::planner::round::Round;
use crate::session::{Entry, Purpose};

/// Against chance, the prior odds that a listed edge with a surprise is no edge after all.
const INERT_ODDS: f64 = 1.0;
/// A surprise is dropped once chance is this likely.
const DISMISSED: f64 = 0.75;
/// On a plate, the edges whose fading is measured in one round.
const FADING_AT_ONCE: usize = 4;

#[derive(Default)]
pub struct Surprises {
    /// The edges whose surprises were put down to chance, with the number of their trials then.
    dismissed: FxHashMap<ItemSet, usize>,
    suspected: Vec<ItemSet>,
}

impl Surprises {
    /// The edges whose surprises are more likely than not to have a cause other than chance.
    pub fn suspected(&self) -> &[ItemSet] {
        &self.suspected
    }

    /// Gives a finding, or adds the wells that lead to one. `slips` are the rates at which a no may have no cause.
    pub fn diagnose(&mut self, round: &mut Round<'_>, slips: &[(f64, f64)]) -> Option<Entry> {
        let (evidence, rules) = (round.evidence, round.rules);
        self.suspected.clear();
        if !rules.edges_fade() && evidence.surprises().next().is_none() {
            return None;
        }
        let mut cases = Vec::new();
        for edge in evidence.edges().iter().map(|edge| &edge.items).filter(|edge| round.allows(edge)) {
            let count = evidence.around(edge).count();
            if self.dismissed.get(edge) == Some(&count) || round.cancel.is_raised() {
                continue;
            }
            // Chance is no explanation where the answers are declared exact.
            let is_open = |case: &Case<'_>| case.causes.chance < DISMISSED || rules.noise.is_none();
            match Case::open(round, edge, INERT_ODDS, slips).filter(is_open) {
                Some(case) => cases.push(case),
                None => self.dismissed.extend([(edge.clone(), count)]),
            }
        }
        if let Some(finding) =
            cases.iter().filter(|case| case.still_reacts()).find_map(|case| case.masker().or_else(|| case.limit()))
        {
            return Some(finding);
        }
        self.inquire(round, cases);
        None
    }

    /// A likely edge with nos around it will be a surprise once it is listed. Tracing that now saves a plate.
    pub fn anticipate(&mut self, round: &mut Round<'_>, likely: &[ItemSet], slips: &[(f64, f64)]) {
        let cases = likely.iter().filter_map(|set| Case::open(round, set, 0.0, slips));
        let cases = cases.filter(|case| case.causes.chance < DISMISSED).collect();
        self.inquire(round, cases);
    }

    /// Adds the wells that tell the causes apart.
    fn inquire(&mut self, round: &mut Round<'_>, mut cases: Vec<Case<'_>>) {
        // The edges that fade first set the limit, so the others need not be measured.
        cases.sort_by_key(|case| if case.causes.fading() > 0.5 { case.causes.fades_beyond(0.5) } else { 0 });
        let mut fading = 0;
        for case in cases {
            fading += usize::from(case.causes.fading() > 0.5);
            let waits = fading > FADING_AT_ONCE || round.pending().iter().any(|pool| case.edge.is_subset(pool));
            let wells = if waits || round.room() == 0 { None } else { Some(case.wells(round)) };
            if case.causes.chance < 0.5 && wells.as_ref().is_none_or(|wells| !wells.is_empty()) {
                self.suspected.push(case.edge.clone());
            }
            for pool in wells.into_iter().flatten() {
                round.add(Purpose::Retest, pool);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::testing::Desk;
    use crate::session::{Masker, PoolLimit};

    #[test]
    fn the_masker_of_a_likely_edge_is_tried_on_the_plate_that_confirms_it() {
        let reacts = |pool: &ItemSet| pool.contains_all(&[0, 1]) && !pool.contains(30);
        let mut desk = Desk::new(60, 2, 0);
        desk.answer([(0..45).collect(), (0..2).chain(28..60).collect(), [0].into(), [1].into()], reacts);
        desk.answer([(0..30).collect(), (0..2).chain(33..50).collect()], reacts);
        let (mut surprises, mut finding, slips) = (Surprises::default(), None, [(0.01, 1.0)]);
        let rounds = desk.play(96, reacts, |round| {
            finding = surprises.diagnose(round, &slips);
            if round.evidence.edges().is_empty() {
                round.repeat(&[0, 1].into(), 2);
                surprises.anticipate(round, &[[0, 1].into()], &slips);
            }
        });
        assert!(
            matches!((&finding, rounds), (Some(Entry::Masked(Masker { item: 30, .. })), 1)),
            "{finding:?} {rounds}"
        );
    }

    /// Diagnoses a no around the edge of items 0 and 1, and gives the finding with the rounds that it took.
    fn diagnosed(
        wells: usize,
        seed: u64,
        slips: &[(f64, f64)],
        reacts: impl Fn(&ItemSet) -> bool,
    ) -> (Option<Entry>, usize) {
        let mut desk = Desk::new(60, 2, seed);
        desk.answer([[0].into(), [1].into(), (0..45).collect()], |_| false);
        desk.answer([[0, 1].into(), [0, 1].into()], |_| true);
        let (mut surprises, mut finding) = (Surprises::default(), None);
        let rounds = desk.play(wells, reacts, |round| finding = surprises.diagnose(round, slips));
        (finding, rounds)
    }

    #[test]
    fn each_surprise_gets_its_own_cause_and_a_plate_takes_few_rounds() {
        let holds = |pool: &ItemSet| pool.contains_all(&[0, 1]);
        // Where slips may be common, it takes a few more answers to rule them out.
        let (rare, unsure) = (&[(0.01, 1.0)][..], &[(0.01, 0.95), (0.1, 0.05)][..]);
        let beliefs = [(rare, [(1, 24), (96, 4)]), (unsure, [(1, 28), (96, 4)])];
        for (seed, (slips, bounds)) in itertools::iproduct!(0..20, beliefs) {
            let (wells, most_rounds) = bounds[seed as usize % 2];
            let outcomes = [
                diagnosed(wells, seed, slips, holds),
                diagnosed(wells, seed, slips, |pool| holds(pool) && !pool.contains(30)),
                diagnosed(wells, seed, slips, |pool| holds(pool) && !pool.contains(30) && !pool.contains(9)),
                diagnosed(wells, seed, slips, |pool| holds(pool) && pool.len() <= 18),
            ];
            assert!(outcomes.iter().all(|(_, rounds)| *rounds <= most_rounds), "{seed}: {outcomes:?}");
            let findings = outcomes.map(|(finding, _)| finding);
            let is_right = matches!(
                findings,
                [
                    None,
                    Some(Entry::Masked(Masker { item: 30, .. })),
                    Some(Entry::Masked(Masker { item: 9 | 30, .. })),
                    Some(Entry::Limited(PoolLimit { size: 8..=12, .. }))
                ]
            );
            assert!(is_right, "{seed}: {findings:?}");
        }
    }
}

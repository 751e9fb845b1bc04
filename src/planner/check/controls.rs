//! Controls: an edge with other items added. It should react again.
//!
//! The search never asks what is implied, so on its own it would miss an inhibitor, dilution or an assay that has died.

use rand::seq::IndexedRandom;

use super::Expected;
use crate::lattice::ItemSet;
use crate::planner::diagnosis::{horizon, trials};
use crate::planner::round::Round;
use crate::session::{Answer, Purpose, Situation};

/// Unless fading is expected, the edges that are tried in pools as large as those that the result relies on.
const SAMPLED: usize = 2;
/// A pool with this share of a size stands for it.
const NEARLY: f64 = 0.85;
/// The nos in a row, unless they are one round, after which something must react again.
const SILENCE: usize = 25;
/// Under a cap, the mixtures to try around edges, and as many more for each masker up to so many.
const PER_MASKER: usize = 20;
const MOST_SAMPLED_MASKERS: usize = 8;
/// The controls in a row that may answer no, with no cause found, before no more are made.
const FUTILE: usize = 40;

#[derive(Default)]
pub struct Controls {
    /// The items that have been in a yes-pool.
    covered: ItemSet,
    /// How many yes-pools that takes in.
    seen: usize,
}

/// An edge, and the largest pool in which it is shown to react or is being tried.
struct Base {
    edge: ItemSet,
    shown: usize,
}

impl Controls {
    pub fn add(&mut self, round: &mut Round<'_>, situation: &Situation<'_>, expected: &Expected) {
        let controls = situation.queries.iter().rev().filter(|query| query.purpose == Purpose::Control);
        if controls.take_while(|query| query.answer == Some(Answer::No)).count() < FUTILE {
            let silence = SILENCE.max(situation.settings.batch_size);
            self.make(round, expected, silence);
        }
    }

    fn make(&mut self, round: &mut Round<'_>, expected: &Expected, silence: usize) {
        let (evidence, rules) = (round.evidence, round.rules);
        evidence.yes_pools().sets()[self.seen..].iter().for_each(|pool| self.covered.union_with(pool));
        self.seen = evidence.yes_pools().len();
        let mut bases = bases(round, expected);
        let reacting: Vec<_> = round.wells().filter(|well| bases.iter().any(|it| it.edge.is_subset(well))).collect();
        let covered = reacting.iter().fold(self.covered.union(&rules.maskers), |covered, well| covered.union(well));
        let mut uncovered = round.all_items().difference(&covered);
        let is_silent = evidence.answers().rev().take(silence).all(|answer| !answer.yes);
        let (lacks_a_yes, room) = (reacting.is_empty() && (is_silent || !round.is_empty()), round.room());

        // The edges that are least shown come first, since the weak ones fade first.
        bases.sort_by_key(|base| base.shown);
        let quiet = round.wells().filter(|well| expected.is_quiet(round, well)).map(ItemSet::len).max().unwrap_or(0);
        let (size, mut wanted) = if rules.edges_fade() {
            (horizon(rules), bases.len())
        } else {
            (quiet.max(evidence.largest_no()), if round.expects_fading { bases.len() } else { SAMPLED })
        };
        let is_shown = |shown: usize, size: usize| shown as f64 >= NEARLY * size as f64;
        wanted = wanted.saturating_sub(bases.iter().filter(|base| is_shown(base.shown, size)).count());
        for base in bases.iter().take(wanted) {
            let control = mix(round, expected, &base.edge, &uncovered);
            if !is_shown(base.shown, control.len()) && round.add(Purpose::Control, control.clone()) {
                uncovered.subtract(&control);
            }
        }
        // An inhibitor is an item that is in no yes-pool.
        let mut misses = 0;
        for base in bases.iter().cycle() {
            if uncovered.is_empty() || round.room() == 0 || misses == bases.len().min(8) {
                break;
            }
            let control = mix(round, expected, &base.edge, &uncovered);
            let helps = !control.is_disjoint(&uncovered) && round.add(Purpose::Control, control.clone());
            misses = if helps { 0 } else { misses + 1 };
            uncovered.subtract(&control);
        }
        sample_more(round, expected, &bases);
        if let Some(base) = bases.first().filter(|_| lacks_a_yes && round.room() == room) {
            round.add(Purpose::Control, base.edge.clone());
        }
    }
}

/// In small pools each control meets few items, so it takes more of them, and more again for each masker found.
fn sample_more(round: &mut Round<'_>, expected: &Expected, bases: &[Base]) {
    let (evidence, rules) = (round.evidence, round.rules);
    let maskers = (rules.masked.len() + rules.maskers.len()).min(MOST_SAMPLED_MASKERS);
    let mixed = |base: &Base| evidence.around(&base.edge).filter(|trial| *trial.pool != base.edge).count();
    let due = if 2 * rules.cap <= rules.items { PER_MASKER * (maskers + 1) } else { return };
    let planned =
        round.wells().filter(|well| bases.iter().any(|base| base.edge.is_subset(well) && base.edge != **well));
    let made = bases.iter().map(mixed).sum::<usize>() + planned.count();
    for _ in 0..due.saturating_sub(made).min(round.room()) {
        let Some(base) = bases.choose(&mut round.rng) else { return };
        let control = mix(round, expected, &base.edge, &ItemSet::new());
        if control != base.edge {
            round.add(Purpose::Control, control);
        }
    }
}

fn bases(round: &Round<'_>, expected: &Expected) -> Vec<Base> {
    let base = |edge: ItemSet| {
        let reacted = trials(round.evidence, &edge).into_iter().filter(|trial| trial.yes).map(|trial| trial.pool);
        let planned = round.wells().filter(|well| edge.is_subset(well) && !round.rules.stops(&edge, well));
        Base { shown: reacted.chain(planned).map(ItemSet::len).max().unwrap_or(0), edge }
    };
    expected.edges(round).into_iter().map(base).collect()
}

/// The largest control around `edge`, with as many of `first` as fit. A second edge would react in its place.
fn mix(round: &mut Round<'_>, expected: &Expected, edge: &ItemSet, first: &ItemSet) -> ItemSet {
    let maskers = round.rules.masked.iter().filter(|(masked, _)| masked == edge).map(|&(_, item)| item).collect();
    let mut order = round.shuffled(&round.all_items().difference(&maskers));
    order.sort_by_key(|&item| !first.contains(item));
    round.fill(edge.clone(), order, horizon(round.rules), &expected.suspects)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::testing::Desk;

    #[test]
    fn few_controls_put_every_item_beside_an_edge_in_pools_as_large_as_the_nos() {
        let edges = [ItemSet::from([0, 1]), [2, 3].into(), [4, 5].into()];
        let reacts = |pool: &ItemSet| edges.iter().any(|edge| edge.is_subset(pool));
        let mut desk = Desk::new(40, 2, 0);
        let without = |parity| (0..40).filter(|item| *item > 5 || item % 2 == parity).collect();
        desk.answer(edges.iter().cloned().chain([without(0), without(1)]), reacts);
        let mut controls = Controls::default();
        assert_eq!(desk.play(1, reacts, |round| controls.make(round, &Expected::default(), SILENCE)), SAMPLED);
        for control in desk.evidence.answers().skip(5) {
            assert_eq!((control.pool.len(), edges.iter().filter(|edge| edge.is_subset(control.pool)).count()), (38, 1));
        }
    }
}

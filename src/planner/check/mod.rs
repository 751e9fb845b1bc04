//! The second looks that a result needs: repeats of its edges, controls, and pools that differ from the first ones.

mod controls;
mod cover;
mod packing;

use itertools::Itertools;

use super::round::Round;
use crate::lattice::{Family, ItemSet};
use crate::session::Situation;
use crate::strategy::Outlook;
use controls::Controls;
use cover::Cover;

/// The search may end with a round that leaves at most this many edges unsuspected.
const UNSUSPECTED: f64 = 1.0;
/// Checks keep clear of a suspect with the first chance, and treat one with the second as an edge.
const POSSIBLE: f64 = 0.15;
const LIKELY: f64 = 0.8;
/// The last edges, among which doubtful ones are looked for while the search is on.
const RECENT_EDGES: usize = 16;
/// So many of them cast doubt on a shared part that rests on one no, however rare errors seem.
const MANY_SHARERS: usize = 3;
/// A last round that takes one well in so many has each pool this often: two answers outvote a wrong one.
const SMALL_ROUND: usize = 5;
const REPLICATES: usize = 3;

/// What the search expects of the edges that the round should confirm.
#[derive(Default)]
pub struct Expected {
    pub suspects: Family,
    pub likely: Vec<ItemSet>,
    /// The maskers that a diagnosis is about to name.
    pub maskers: usize,
}

impl Expected {
    pub fn if_search_may_end(outlook: &Outlook) -> Option<Self> {
        let suspected: f64 = outlook.suspects.iter().map(|(_, chance)| chance).sum();
        (outlook.edges_left - suspected <= UNSUSPECTED).then(|| Self {
            suspects: outlook.suspects_from(POSSIBLE).collect(),
            likely: outlook.suspects_from(LIKELY).collect(),
            maskers: 0,
        })
    }

    /// The listed edges that can be tested, and the likely ones.
    fn edges(&self, round: &Round<'_>) -> Vec<ItemSet> {
        let all = round.evidence.edges().iter().map(|edge| &edge.items).chain(&self.likely);
        all.filter(|edge| round.allows(edge)).cloned().collect()
    }

    /// Whether a pool should answer no, and that no would count for all the sets in it.
    fn is_quiet(&self, round: &Round<'_>, pool: &ItemSet) -> bool {
        pool.len() <= round.rules.reach
            && pool.is_disjoint(&round.rules.maskers)
            && !round.evidence.barriers().has_subset_of(pool)
            && !self.likely.iter().any(|edge| edge.is_subset(pool))
    }
}

#[derive(Default)]
pub struct Check {
    controls: Controls,
    cover: Cover,
}

impl Check {
    /// Adds what is still lacking if the round's wells answer as `expected`.
    pub fn add(&mut self, round: &mut Round<'_>, situation: &Situation<'_>, expected: &Expected) {
        if round.room() == 0 || round.rules.is_ideal() && !round.rules.edges_fade() {
            return;
        }
        // One at a time, the repeats come last: by then it is better known how many it takes.
        let edges = expected.edges(round);
        if round.is_plate() {
            repeat_edges(round, &edges, 0);
        }
        if !round.rules.trusts_only_direct_tests() && !situation.has_promised_edges {
            self.control(round, situation, expected);
            self.cover.add(round, expected, situation.settings.confidence, situation.seed);
            // The cover's own wells may call for a control, which would otherwise take another round.
            self.control(round, situation, expected);
        }
        cover::clear_parts(round, &edges, expected);
        // On a plate, a spare test costs less than the round that a false no or a higher rate would.
        repeat_edges(round, &edges, usize::from(round.is_plate()));
        replicate(round, expected);
    }

    pub fn control(&mut self, round: &mut Round<'_>, situation: &Situation<'_>, expected: &Expected) {
        if round.rules.spot_checks && round.room() > 0 {
            self.controls.add(round, situation, expected);
        }
    }
}

/// In a round that may be the last, one false yes or failed well would call for another.
fn replicate(round: &mut Round<'_>, expected: &Expected) {
    let wells = round.wells().count();
    if round.rules.noise.is_some() && round.pending().is_empty() && SMALL_ROUND * wells <= wells + round.room() {
        let quiet = round.wells().filter(|well| well.len() > round.rules.depth && expected.is_quiet(round, well));
        quiet.cloned().collect_vec().iter().for_each(|well| round.repeat(well, REPLICATES));
    }
}

/// Checks at once the edges that would mislead the search if they were false.
pub fn doubtful_edges(round: &mut Round<'_>) {
    first_larger_edges(round);
    let evidence = round.evidence;
    let Some(bounds) = evidence.bounds().filter(|_| round.room() > 0) else { return };
    let newest: Vec<_> = evidence.edges().iter().rev().take(RECENT_EDGES).map(|edge| &edge.items).collect();
    // Where errors have turned out to be common, one yes is not enough to build on.
    for edge in newest.iter().filter(|edge| !bounds.reacts_at_first_look(evidence.repeats(edge))) {
        round.repeat(edge, 1);
    }
    shared_parts(round, &newest, bounds.nos_at_first_look());
}

/// The search gives way to larger edges once one is shown.
fn first_larger_edges(round: &mut Round<'_>) {
    let evidence = round.evidence;
    if !round.rules.is_ideal() && !evidence.shows_larger_edges() {
        let edges = evidence.edges_beyond().map(|edge| &edge.items).filter(|edge| round.allows(edge));
        let edges: Vec<_> = edges.take(2).cloned().collect();
        repeat_edges(round, &edges, 0);
        cover::clear_parts(round, &edges, &Expected::default());
    }
}

/// A part that several `edges` share may be the true one, hidden by false or masked nos while they take its yeses.
fn shared_parts(round: &mut Round<'_>, edges: &[&ItemSet], enough: usize) {
    let evidence = round.evidence;
    let can_hide = enough > 1 || !round.rules.maskers.is_empty() || !round.rules.masked.is_empty();
    let sharers = if can_hide { 2 } else { MANY_SHARERS };
    let parts = edges.iter().flat_map(|edge| evidence.doubted_parts(edge)).sorted().dedup_with_count();
    // That one no may well be the part's own test.
    let is_weak = |part: &ItemSet| {
        evidence.no_pools().supersets(part).len() < 2 || can_hide && evidence.repeats(part).no < enough
    };
    for (_, part) in parts.filter(|(count, part)| *count >= sharers && is_weak(part)) {
        round.repeat(&part, 1);
    }
}

fn repeat_edges(round: &mut Round<'_>, edges: &[ItemSet], spare: usize) {
    let ahead = round.wells().filter(|well| well.len() <= round.rules.depth).count() / 2;
    for edge in if round.rules.noise.is_some() { edges } else { &[] } {
        let tests = if round.room() > 0 { round.evidence.tests_to_confirm(edge, ahead) } else { return };
        round.repeat(edge, if tests > 0 { tests + spare } else { 0 });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::testing::Desk;

    #[test]
    fn a_part_that_many_edges_share_is_asked_again_though_its_one_no_was_its_own() {
        let (mut desk, hidden) = (Desk::new(12, 3, 0), ItemSet::from([0, 1]));
        desk.answer([hidden.clone(), (1..12).collect(), ItemSet::full(12).without(1)], |_| false);
        desk.answer((2..5).map(|item| hidden.with(item)), |_| true);
        assert_eq!(desk.edges().len(), 3);
        desk.play(1, |pool| hidden.is_subset(pool), doubtful_edges);
        assert_eq!(desk.edges(), [hidden]);
    }

    #[test]
    fn only_a_small_round_on_a_plate_has_its_pools_three_times() {
        for (wells, pools, due) in [(96, 4, 12), (96, 40, 40), (1, 1, 1)] {
            let (mut desk, mut is_first) = (Desk::new(60, 2, 0), true);
            let plan = |round: &mut Round<'_>| {
                if std::mem::take(&mut is_first) {
                    (0..pools).for_each(|first| round.repeat(&(first..first + 10).collect(), 1));
                    replicate(round, &Expected::default());
                }
            };
            desk.play(wells, |_| false, plan);
            assert_eq!(desk.evidence.len(), due);
        }
    }
}

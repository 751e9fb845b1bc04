//! Controls: a pool that has reacted, with other items added. It should react again.
//!
//! The search never asks what is implied, so on its own it would never see an item that masks reactions, or an assay
//! that has died. One control for every item rules out a general inhibitor, and a steady trickle samples the rest.

use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::failures::Trouble;
use super::rng;
use crate::evidence::audit::Repeats;
use crate::lattice::{Item, ItemSet};
use crate::session::{Purpose, Session};

const EXPERIMENTS_PER_CONTROL: usize = 25;
/// The thinner trickle that may take wells from full rounds.
const EXPERIMENTS_PER_OVERDUE_CONTROL: usize = 100;
/// Controls never outnumber one per this many experiments, plus twice what it takes to cover the items.
const EXPERIMENTS_PER_CONTROL_AT_MOST: usize = 20;
/// The wells of a full round for each that controls may take.
const WELLS_PER_CONTROL: usize = 8;
/// Extra controls when each holds few items. If a quarter of them would be masked, these miss it 3 times in 100.
const SAMPLES_UNDER_A_CAP: usize = 12;
/// One masker suggests more, and it is cheaper to learn of them before the search is reorganised around it.
const CONTROLS_PER_MASKER: usize = 16;
/// The same under a cap, before a session with a masker may end.
const LAST_CONTROLS_PER_MASKER: usize = 48;
/// Failed experiments that earn another control, in case they were controls.
const REPLACEMENTS: usize = 6;
/// Reacting pools that are tried as the base of one control.
const DRAWS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// A control would take a well from the search.
    FullRound,
    SpareWells,
    /// A control would add a round to a finished search.
    End,
}

#[derive(Default)]
pub struct Controls {
    /// The items that have been in a yes-pool.
    covered: ItemSet,
    /// How many yes-pools that takes in.
    seen: usize,
}

/// The number of controls that a round should have, for each of the reasons.
struct Quota {
    covering: usize,
    after_masker: usize,
    routine: usize,
}

impl Controls {
    /// Adds the controls that `occasion` calls for to `round`, until that has `wells` of them.
    pub fn add(
        &mut self,
        session: &Session,
        trouble: &Trouble,
        occasion: Occasion,
        wells: usize,
        round: &mut Vec<ItemSet>,
    ) {
        let evidence = session.evidence();
        if !session.settings.spot_checks
            || evidence.rules().trusts_only_direct_tests()
            || evidence.yes_pools().is_empty()
        {
            return;
        }
        evidence.yes_pools().sets()[self.seen..].iter().for_each(|pool| self.covered.union_with(pool));
        self.seen = evidence.yes_pools().len();
        let mut uncovered =
            ItemSet::full(session.items.len()).difference(&self.covered).difference(&evidence.rules().maskers);
        let pending = session.pending().filter(|query| query.purpose == Purpose::Control).map(|query| &query.pool);
        pending.chain(&*round).for_each(|pool| uncovered.subtract(pool));

        let quota = Quota::new(session, occasion, uncovered.len());
        let wells = wells.min(allowance(session));
        if round.len() >= wells.min(quota.covering.max(quota.after_masker).max(quota.routine)) {
            return;
        }
        let mut mixer = Mixer::new(session, trouble, round.len());
        while round.len() < wells {
            let wants_cover = round.len() < quota.covering.max(quota.routine) && !uncovered.is_empty();
            let covering = wants_cover.then(|| mixer.draw(&uncovered, |pool| !pool.is_disjoint(&uncovered))).flatten();
            let is_new = |pool: &ItemSet| !round.contains(pool) && Repeats::of(evidence, pool).count() == 0;
            let wants_any = round.len() < quota.after_masker.max(quota.routine);
            let control = covering.or_else(|| wants_any.then(|| mixer.draw(&ItemSet::new(), is_new)).flatten());
            // A repeat still shows that the assay is alive.
            let repeat =
                || (round.is_empty() && quota.routine > 0).then(|| mixer.draw(&ItemSet::new(), |_| true)).flatten();
            let Some(control) = control.or_else(repeat) else { return };
            uncovered.subtract(&control);
            round.push(control);
        }
    }
}

impl Quota {
    fn new(session: &Session, occasion: Occasion, uncovered: usize) -> Self {
        let (batch, issued) = (session.settings.batch_size, session.tally.controls);
        let (items, cap) = (session.items.len(), session.rules.cap);
        let sampling = if 2 * cap > items { 0 } else { SAMPLES_UNDER_A_CAP };
        let due = |per: usize, more: usize| (checkable(session) / per + more).saturating_sub(issued);
        let share = batch.div_ceil(WELLS_PER_CONTROL);
        // One at a time, a backlog (as after a change of settings) is worked off slowly, not in one long run.
        let paced = |due: usize, most: usize| {
            let last = session.queries.iter().rev().take(EXPERIMENTS_PER_CONTROL);
            due.min(most.saturating_sub(last.filter(|query| query.purpose == Purpose::Control).count()))
        };
        let (covering, routine) = match occasion {
            // Under a cap, the search covers most items by itself, so one at a time it is better to wait.
            Occasion::FullRound if batch == 1 => {
                (usize::from(sampling == 0), paced(due(EXPERIMENTS_PER_CONTROL, 0), 2))
            }
            Occasion::FullRound => (share, due(EXPERIMENTS_PER_OVERDUE_CONTROL, sampling).min(share)),
            Occasion::SpareWells => (batch, due(EXPERIMENTS_PER_CONTROL, sampling)),
            Occasion::End if batch == 1 => (batch, paced(due(EXPERIMENTS_PER_CONTROL, sampling), sampling + 2)),
            // Under noise one more yes would prove too little to be worth a plate.
            Occasion::End if session.rules.noise.is_some() => (0, 0),
            Occasion::End => (batch, sampling.saturating_sub(issued)),
        };
        let since_masker = issued.saturating_sub(session.tally.controls_at_masker);
        let per_masker =
            if occasion == Occasion::End && sampling > 0 { LAST_CONTROLS_PER_MASKER } else { CONTROLS_PER_MASKER };
        let after_masker = if session.maskers.is_empty() { 0 } else { per_masker.saturating_sub(since_masker) };
        Self { covering: covering.min(uncovered), after_masker, routine }
    }
}

/// The experiments that routine controls keep pace with. Under noise there is none to make until an edge is confirmed.
fn checkable(session: &Session) -> usize {
    let evidence = session.evidence();
    let first =
        evidence.edges().first().map_or(usize::MAX, |edge| edge.confirmed_at.saturating_sub(session.tally.observed));
    session.spent().saturating_sub(if session.rules.noise.is_some() { first } else { 0 })
}

/// How many more controls may be issued.
fn allowance(session: &Session) -> usize {
    let most = session.spent() / EXPERIMENTS_PER_CONTROL_AT_MOST
        + 2 * session.items.len() / session.rules.cap
        + session.maskers.len() * LAST_CONTROLS_PER_MASKER
        + session.tally.failed.min(REPLACEMENTS);
    (most + 1).saturating_sub(session.tally.controls)
}

/// Makes up controls.
struct Mixer<'a> {
    session: &'a Session,
    trouble: &'a Trouble,
    /// Pools that are known to react.
    bases: Vec<&'a ItemSet>,
    rng: ChaCha8Rng,
}

impl<'a> Mixer<'a> {
    fn new(session: &'a Session, trouble: &'a Trouble, made: usize) -> Self {
        let evidence = session.evidence();
        let is_testable = |pool: &&ItemSet| session.rules.allows(pool) && !trouble.avoided.has_subset_of(pool);
        let mut bases: Vec<_> = evidence.edges().iter().map(|edge| &edge.items).filter(is_testable).collect();
        if bases.is_empty() && session.rules.noise.is_none() {
            bases.extend(evidence.unexplained().map(|answer| answer.pool).filter(is_testable).min());
        }
        Self { session, trouble, bases, rng: rng(session, made) }
    }

    /// A control that `is_wanted`, with as many of `first` as fit.
    fn draw(&mut self, first: &ItemSet, is_wanted: impl Fn(&ItemSet) -> bool) -> Option<ItemSet> {
        (0..DRAWS).map_while(|_| self.mix(first)).find(is_wanted)
    }

    fn mix(&mut self, first: &ItemSet) -> Option<ItemSet> {
        let (evidence, rules) = (self.session.evidence(), &self.session.rules);
        let pool = (*self.bases.choose(&mut self.rng)?).clone();
        let mut order: Vec<Item> =
            ItemSet::full(rules.items).difference(&pool).difference(&evidence.rules().maskers).iter().collect();
        order.shuffle(&mut self.rng);
        order.sort_by_key(|&item| !first.contains(item));
        // A second edge would react in place of the first, and hide that the first is masked.
        let barriers = |item| if first.contains(item) { &rules.forbidden } else { evidence.barriers() };
        Some(self.trouble.fill(self.session, pool, order.into_iter().map(|item| (item, barriers(item)))))
    }
}

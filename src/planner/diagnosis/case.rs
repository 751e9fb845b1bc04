//! One edge with a surprise: the wells that tell its causes apart, and the finding that they lead to.

use itertools::Itertools;
use rand::RngExt;

use super::causes::{Causes, Question};
use super::doubting;
use crate::evidence::{Answer, Evidence, Rules};
use crate::lattice::{Family, Item, ItemSet};
use crate::planner::round::Round;
use crate::session::{Assay, Entry, LimitCause, Masker, PoolLimit};

/// The prior odds that an edge fades: at first, and once that is expected.
const FADING_ODDS: [f64; 2] = [0.04, 1.0];
/// Edges must show in pools this much larger than those that are relied on.
const MARGIN: f64 = 1.2;
/// The first edge that fades was found in large pools, so it is a strong one.
const FIRST_MARGIN: f64 = 1.6;
/// Hidden edges are the weak ones, so one cover is made at this share of the way up to the limit, on a log scale.
const WEAKER: f64 = 0.8;
/// A cause is named once it is this likely.
const NAMED: f64 = 0.98;
/// On a plate, a cause with this chance gets the tests that naming it takes.
const LEADING: f64 = 0.05;
/// With this chance of being no edge, a set is first tested on its own.
const DOUBTED: f64 = 0.2;
/// The size at which an edge fades is measured to within this factor.
const PRECISION: f64 = 1.35;
/// The nos that a cause must have given in pools made to show it.
const SHOWN: usize = 2;
/// A well is worth having if its less likely answer has this chance.
const LEAST_DOUBT: f64 = 0.01;
/// A pool that none of the causes fits would otherwise be asked for ever.
const MOST_REPEATS: usize = 8;

/// The largest pool in which every edge must still show.
pub fn horizon(rules: &Rules) -> usize {
    ((rules.reach as f64 * MARGIN) as usize).min(rules.items)
}

/// The pools in which even an edge that is weaker than the known ones should show.
pub fn small_cap(rules: &Rules) -> usize {
    let least = rules.least_cap() as f64;
    (least * (rules.reach as f64 / least).powf(WEAKER)).round() as usize
}

/// Whether `pool` holds another edge than `edge`, which would react in its place.
pub fn is_shared(evidence: &Evidence, edge: &ItemSet, pool: &ItemSet) -> bool {
    evidence.edges().iter().any(|other| other.items != *edge && other.items.is_subset(pool))
}

/// The tests that should have shown `edge`. A yes that another edge explains as well counts only against its pool's no.
pub fn trials<'a>(evidence: &'a Evidence, edge: &ItemSet) -> Vec<Answer<'a>> {
    let rules = evidence.rules();
    let is_telling = |pool| !is_shared(evidence, edge, pool) || evidence.repeats(pool).no > 0;
    let counts = |trial: &Answer<'a>| {
        rules.carries_over(edge, trial.pool)
            && !rules.stops(edge, trial.pool)
            && if trial.yes { is_telling(trial.pool) } else { trial.pool.len() <= horizon(rules) }
    };
    evidence.around(edge).filter(counts).collect()
}

pub struct Case<'a> {
    evidence: &'a Evidence,
    pub edge: &'a ItemSet,
    trials: Vec<Answer<'a>>,
    pub causes: Causes,
    /// The items that the edge has reacted beside.
    harmless: ItemSet,
    /// The items that can be added to it without a known masker, another edge or a ban.
    fillers: ItemSet,
}

impl<'a> Case<'a> {
    pub fn open(round: &Round<'a>, edge: &'a ItemSet, inert_odds: f64, slips: &[(f64, f64)]) -> Option<Self> {
        let (evidence, rules) = (round.evidence, round.rules);
        let trials = trials(evidence, edge);
        trials.iter().find(|trial| !trial.yes)?;
        let fits = |&item: &Item| {
            let pool = edge.with(item);
            !rules.stops(edge, &pool) && round.barrier(item, &pool, &Family::new()).is_none()
        };
        let fillers: ItemSet =
            round.all_items().difference(edge).difference(&rules.maskers).iter().filter(fits).collect();
        // However well an item fits the larger pools, it is no masker if the edge reacts with it alone.
        let alone = trials.iter().filter(|trial| trial.pool.len() == edge.len() + 1);
        let acquitted =
            alone.filter(|trial| Some(evidence.repeats(trial.pool)).is_some_and(|it| it.yes >= it.no + SHOWN));
        let suspects = acquitted.fold(fillers.clone(), |suspects, trial| suspects.difference(trial.pool));
        // An item that makes another edge with this one's is no filler, but a no beside it shows that it stops both.
        let shown = trials.iter().filter(|trial| !trial.yes && trial.pool.len() == edge.len() + 1);
        let shown = shown.filter(|trial| evidence.repeats(trial.pool).yes == 0);
        let suspects = shown.fold(suspects, |suspects, trial| suspects.union(&trial.pool.difference(edge)));
        let causes = Causes::of(&Question {
            edge,
            trials: &trials,
            suspects: &suspects,
            items: rules.items,
            inert_odds,
            fading_odds: FADING_ODDS[usize::from(round.expects_fading)],
            largest: horizon(rules),
            false_positive: doubting(evidence).false_positive,
            slips,
        });
        let harmless = trials.iter().filter(|trial| trial.yes).fold(edge.clone(), |all, trial| all.union(trial.pool));
        Some(Self { evidence, edge, trials, causes, harmless, fillers })
    }

    /// The smallest pool that should have reacted.
    fn surprise(&self) -> Option<ItemSet> {
        self.trials.iter().filter(|trial| !trial.yes).map(|trial| trial.pool).min().cloned()
    }

    /// Whether the edge has reacted on its own twice, once since its first surprise, or else more often.
    pub fn still_reacts(&self) -> bool {
        let first = self.trials.iter().filter(|trial| !trial.yes).map(|trial| trial.query).min();
        let repeats = self.evidence.repeats(self.edge);
        let is_later = |trial: &Answer<'_>| trial.yes && trial.pool == self.edge && Some(trial.query) > first;
        repeats.yes > repeats.no + SHOWN || repeats.yes == repeats.no + SHOWN && self.trials.iter().any(is_later)
    }

    /// The nos that `item` still has to give beside the edge alone.
    fn nos_to_name(&self, item: Item) -> usize {
        let repeats = self.evidence.repeats(&self.edge.with(item));
        (SHOWN + repeats.yes).saturating_sub(repeats.no)
    }

    pub fn masker(&self) -> Option<Entry> {
        let (evidence, rules) = (self.evidence, self.evidence.rules());
        let &(item, chance) = self.causes.likely_maskers().first()?;
        if chance < NAMED || self.nos_to_name(item) > 0 {
            return None;
        }
        let cited = |pool: &ItemSet, yes| self.trials.iter().find(|trial| trial.yes == yes && trial.pool == pool);
        let (yes, no) = (cited(self.edge, true)?.query, cited(&self.edge.with(item), false)?.query);
        let stops_another = rules.masked.iter().any(|(_, known)| *known == item);
        let spares_others = evidence.yes_pools().column(item).len() >= SHOWN;
        let is_general = stops_another || !spares_others && rules.maskers.len() < Assay::most_inhibitors(rules.items);
        Some(Entry::Masked(Masker { item, yes, no, edge: (!is_general).then(|| self.edge.clone()) }))
    }

    /// The sizes between which the edge fades, once it is sure that it does and they are close.
    fn fading_range(&self) -> Option<(usize, usize)> {
        let (lower, upper) = (self.causes.fades_beyond(0.1), self.causes.fades_beyond(0.9));
        (self.causes.fading() >= NAMED && upper as f64 <= lower as f64 * PRECISION).then_some((lower, upper))
    }

    /// Several maskers look like dilution, so it must also show in pools of items that are harmless in smaller ones.
    fn is_dilution_shown(&self, lower: usize) -> bool {
        let rules = self.evidence.rules();
        let nos = || self.trials.iter().filter(|trial| !trial.yes && trial.pool.len() > lower);
        let is_smallest = |trial: &&Answer<'_>| trial.pool.len() == self.edge.len() + 1;
        rules.edges_fade()
            || nos().filter(|trial| trial.pool.is_subset(&self.harmless)).count() >= SHOWN
            || self.harmless == *self.edge
                && nos().filter(is_smallest).map(|trial| trial.pool).unique().count() >= 3 * SHOWN
    }

    pub fn limit(&self) -> Option<Entry> {
        let rules = self.evidence.rules();
        let (lower, _) = self.fading_range().filter(|&(lower, _)| self.is_dilution_shown(lower))?;
        let margin = if rules.edges_fade() { MARGIN } else { FIRST_MARGIN };
        let fades = self.causes.fades_beyond(0.5).min(horizon(rules).saturating_sub(1));
        let size = ((fades as f64 / margin) as usize).max(self.edge.len()).max(rules.least_cap());
        let faded = self.trials.iter().filter(|trial| !trial.yes && trial.pool.len() > lower);
        let query = faded.min_by_key(|trial| trial.pool.len())?.query;
        (size < rules.reach).then_some(Entry::Limited(PoolLimit { size, cause: LimitCause::Dilution, query }))
    }

    /// The pools to test next, the most telling first.
    pub fn wells(&self, round: &mut Round<'_>) -> Vec<ItemSet> {
        let doubt = |pool: &ItemSet| 0.5 - (self.causes.stops(pool) - 0.5).abs();
        let mut wells = self.questions(round);
        wells.retain(|pool| doubt(pool) >= LEAST_DOUBT);
        wells.sort_by(|a, b| doubt(b).total_cmp(&doubt(a)));
        let is_worn = |pool: &ItemSet| pool != self.edge && self.evidence.repeats(pool).count() >= MOST_REPEATS;
        let mut wells = [self.demonstrations(round), wells].concat();
        wells.retain(|pool| round.allows(pool) && !is_worn(pool));
        wells
    }

    /// Pools on whose answer the causes disagree: a repeat, the edge alone, halves of the suspects, and some sizes.
    fn questions(&self, round: &mut Round<'_>) -> Vec<ItemSet> {
        let mut pools = Vec::from_iter(self.surprise().into_iter().chain([self.edge.clone()]));
        let likely = self.causes.likely_maskers();
        let masking: f64 = likely.iter().map(|(_, chance)| chance).sum();
        let lone = likely.iter().take_while(|(_, chance)| *chance > masking / 6.0);
        pools.extend(lone.map(|&(item, _)| self.edge.with(item)));
        let halves = if likely.len() > 2 && masking > 0.1 { likely.len().ilog2() as usize + 4 } else { 0 };
        for _ in 0..halves {
            let half: Vec<Item> = likely.iter().map(|&(item, _)| item).filter(|_| round.rng.random()).collect();
            pools.push(round.fill(self.edge.clone(), half, horizon(round.rules), &Family::new()));
        }
        let shares: &[f64] = if self.causes.fading() > 0.1 { &[0.5, 0.3, 0.7, 0.15, 0.85, 1.0] } else { &[] };
        let mut sizes: Vec<usize> = shares.iter().map(|&share| self.causes.fades_beyond(share * 0.999) + 1).collect();
        sizes.sort_unstable();
        sizes.dedup();
        pools.extend(sizes.into_iter().map(|size| self.filled(round, size, true)));
        pools
    }

    /// The tests that a cause needs before it is named. On a plate they are made as soon as it leads.
    fn demonstrations(&self, round: &mut Round<'_>) -> Vec<ItemSet> {
        let leads = if round.is_plate() { LEADING } else { NAMED };
        let leading = self.causes.likely_maskers().into_iter().take_while(|&(_, chance)| chance >= leads);
        let alone = |(item, _)| std::iter::repeat_n(self.edge.with(item), self.nos_to_name(item));
        let mut pools: Vec<ItemSet> = leading.flat_map(alone).collect();
        if self.causes.inert > DOUBTED || !self.still_reacts() && (round.is_plate() || self.causes.chance < 1.0 - NAMED)
        {
            pools.insert(0, self.edge.clone());
        }
        if round.rules.noise.is_none() && self.causes.chance > 0.5 {
            pools.extend(self.surprise().filter(|pool| self.evidence.repeats(pool).count() == 1));
        }
        let (lower, upper) = (self.causes.fades_beyond(0.1), self.causes.fades_beyond(0.9));
        let is_due = if round.is_plate() { self.causes.fading() >= leads } else { self.fading_range().is_some() };
        if is_due && !self.is_dilution_shown(lower) {
            for _ in 0..SHOWN {
                let harmless = self.filled(round, upper + 1 + upper / 8, true);
                let fresh = self.filled(round, lower.max(self.edge.len() + 1), false);
                let is_ready = harmless.is_subset(&self.harmless) && harmless.len() > lower;
                pools.extend(if is_ready {
                    Some(harmless)
                } else {
                    Some(fresh).filter(|it| !it.is_subset(&self.harmless))
                });
            }
        }
        pools
    }

    /// The edge with fillers up to `size`: the harmless ones first, or last.
    fn filled(&self, round: &mut Round<'_>, size: usize, harmless: bool) -> ItemSet {
        let mut order = round.shuffled(&self.fillers);
        order.sort_by_key(|&item| self.harmless.contains(item) != harmless);
        round.fill(self.edge.clone(), order, size.min(horizon(round.rules)), &Family::new())
    }
}

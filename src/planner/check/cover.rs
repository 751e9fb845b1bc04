//! Second covers that differ from the first.
//!
//! A set is *exposed* to the items that were in every no-pool around it: if it is an edge and one of them masks it,
//! no answer shows that. Pools are chosen to hold the sets without those items, which builds an (n, (1, r)) cover-free
//! family greedily, on top of the search's own no-pools.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Expected;
use super::packing::{Look, pack};
use crate::evidence::{Evidence, Noise};
use crate::lattice::{Family, Item, ItemSet, choose};
use crate::planner::diagnosis::small_cap;
use crate::planner::round::Round;
use crate::session::Purpose;

/// The chance that a masked edge stays hidden, as a share of the doubt that the confidence allows.
const MASKED_SHARE: f64 = 0.5;
/// The same for an edge that is weaker than all the known ones that fade, which fewer than half of such labs have.
const WEAK_SHARE: f64 = 2.0;
/// When nothing has reacted an inhibitor is likelier, and no control can show it.
const WHEN_EMPTY: f64 = 0.1;
/// A set that risks this share of what the average one may is not looked at.
const NEGLIGIBLE: f64 = 0.03;
/// A plate aims this much lower, since some of its wells will not answer as expected.
const PLATE_MARGIN: f64 = 0.4;
/// A well for that margin must take off this share of the allowed risk, since it may err and cost a round itself.
const LEAST_GAIN: f64 = 0.03;
/// When nothing has reacted, pools with this share of the items, for one item and for more, cover all but so much.
const SMALL_SHARES: [usize; 2] = [8, 4];
const LEAST_SMALL: usize = 8;
const LEFT_UNCOVERED: f64 = 0.03;
/// Up to so many sets of a size are all looked at. Of more, so many are drawn to measure the risk, and to fit pools.
const MOST_LISTED: f64 = 6000.0;
const MEASURED: usize = 4000;
const FITTED: usize = 16_000;
/// Bounds the words of memory that a sample takes.
const MOST_WORDS: usize = 3_000_000;
/// The sampled sets that each item should be in, for a pool that is fitted to them to suit the others too.
const SETS_PER_ITEM: usize = 4;
/// The last pools that show how often pools react through edges beyond the search.
const RECENT: usize = 48;

#[derive(Default)]
pub struct Cover {
    /// The edges, rates and unexplained yeses with which the risk was last low enough. More nos only lower it.
    met_with: Option<(Vec<ItemSet>, Option<Noise>, usize)>,
}

/// What a second cover is to achieve.
struct Goal<'a> {
    /// For each size from 1, the chance that a hidden edge has it.
    sizes: Vec<f64>,
    /// What a set risks, at a weight of one.
    risk: &'a dyn Fn(&ItemSet) -> Look,
    most_risk: f64,
    cap: usize,
}

impl Cover {
    pub fn add(&mut self, round: &mut Round<'_>, expected: &Expected, confidence: f64, seed: u64) {
        let (edges, rules) = (expected.edges(round), round.rules);
        let terms = (edges, rules.noise, round.evidence.unexplained().len());
        if round.room() == 0 || self.met_with.as_ref() == Some(&terms) {
            return;
        }
        let is_empty = round.evidence.edges().is_empty() && expected.suspects.is_empty();
        let sizes = likely_sizes(rules.depth, &terms.0);
        if is_empty && rules.spot_checks {
            cover_when_empty(round, expected, seed);
        } else if rules.edges_fade() {
            let (cap, miss) = (small_cap(rules).min(round.cap), rules.noise.map_or(0.0, |noise| noise.false_negative));
            let (risk, most_risk) = (risk_if_weak(round, expected, cap, miss), WEAK_SHARE * (1.0 - confidence));
            Goal { sizes: sizes.clone(), risk: &risk, most_risk, cap }.pursue(round, expected, seed);
        }
        // Each risk is measured in what is allowed of it.
        let masked = if is_empty { 1.0 / WHEN_EMPTY } else { (1 + rules.masked.len() + expected.maskers) as f64 };
        let per_item = masked / (MASKED_SHARE * (1.0 - confidence) * rules.items as f64);
        let noise = rules.noise.filter(|noise| noise.false_negative > 0.0);
        let per_set = noise.map_or(0.0, |noise| (terms.0.len() + 1) as f64 / noise.doubt_for_missing());
        let (evidence, wells) = (round.evidence, quiet_wells(round, expected));
        let risk = |set: &ItemSet| {
            let holding = wells.supersets(set);
            let hiding =
                if per_set > 0.0 { evidence.chance_of_hiding(set, &expected.suspects, holding.len()) } else { 0.0 };
            let base = Some(per_set * hiding).filter(|&risk| risk > NEGLIGIBLE).unwrap_or(0.0);
            Look::new(set, base, exposure(evidence, set, &wells, &holding), per_item)
        };
        Goal { sizes, risk: &risk, most_risk: 1.0, cap: quiet_cap(round) }.pursue(round, expected, seed);
        self.met_with = round.wells().next().is_none().then_some(terms);
    }
}

/// The items that `set` stays exposed to if the `holding` ones of `wells` answer no.
fn exposure(evidence: &Evidence, set: &ItemSet, wells: &Family, holding: &ItemSet) -> ItemSet {
    let mut exposed = if evidence.rules().spot_checks { evidence.possible_maskers(set) } else { ItemSet::new() };
    holding.iter().for_each(|well| exposed.intersect_with(wells.get(well)));
    exposed
}

/// An edge that is lost in large pools leaves no trace, so nothing is called inert on their word alone.
fn cover_when_empty(round: &mut Round<'_>, expected: &Expected, seed: u64) {
    let size = round.rules.depth.clamp(1, SMALL_SHARES.len());
    let cap = round.rules.items.div_ceil(SMALL_SHARES[size - 1]).max(LEAST_SMALL);
    let sizes = (1..=size).map(|each| f64::from(each == size)).collect();
    let risk = risk_if_weak(round, expected, cap, 0.0);
    Goal { sizes, risk: &risk, most_risk: LEFT_UNCOVERED, cap }.pursue(round, expected, seed);
}

/// The chance that a set is missed if it shows only in pools of up to `cap` items, and in each but for a `miss`.
fn risk_if_weak(round: &Round<'_>, expected: &Expected, cap: usize, miss: f64) -> impl Fn(&ItemSet) -> Look + use<> {
    let (nos, wells) = (round.evidence.no_pools(), quiet_wells(round, expected));
    let small: Family = nos.sets().iter().chain(wells.sets()).filter(|pool| pool.len() <= cap).cloned().collect();
    move |set| Look::new(set, miss.powi(small.supersets(set).len() as i32), ItemSet::new(), 0.0)
}

/// Clears each edge's subsets with one item less, so that no one wrong answer or masker can have made up the edge.
pub fn clear_parts(round: &mut Round<'_>, edges: &[ItemSet], expected: &Expected) {
    let (evidence, rules) = (round.evidence, round.rules);
    let edges = if round.room() > 0 { edges } else { return };
    let doubted = edges.iter().flat_map(|edge| evidence.doubted_parts(edge).map(move |part| (edge, part)));
    let (alone, parts): (Vec<_>, Vec<_>) =
        doubted.partition(|(edge, part)| !part.is_disjoint(&rules.maskers) || evidence.needs_own_test(edge, part));
    alone.iter().for_each(|(_, part)| round.repeat(part, 1));
    let parts = parts.into_iter().map(|(_, part)| part).unique().collect_vec();
    let spare = usize::from(round.is_plate() && rules.noise.is_some());
    while round.room() > 0 {
        let wells = quiet_wells(round, expected);
        let look = |part: &ItemSet| {
            let holding = wells.supersets(part);
            let exposed = exposure(evidence, part, &wells, &holding);
            let lacking = evidence.nos_to_prove(part, &expected.suspects) + spare > holding.len();
            let per_item = 1.0 / exposed.len().max(1) as f64;
            Look::new(part, f64::from(lacking), exposed, per_item)
        };
        let looks = parts.iter().map(look).filter(|look| look.risk() > 0.0).collect_vec();
        let Some(first) = looks.first() else { return };
        let pool = Some(pack(round, &looks, quiet_cap(round), &expected.suspects))
            .filter(|pool| looks.iter().any(|look| look.gain(pool) > 0.0) && evidence.repeats(pool).yes == 0)
            .unwrap_or_else(|| first.set());
        if !expected.is_quiet(round, &pool) || !round.add(Purpose::Retest, pool) {
            return;
        }
    }
}

fn quiet_wells(round: &Round<'_>, expected: &Expected) -> Family {
    round.wells().filter(|well| expected.is_quiet(round, well)).cloned().collect()
}

/// Hidden edges resemble the known ones, or are at most a little larger.
fn likely_sizes(depth: usize, edges: &[ItemSet]) -> Vec<f64> {
    let largest = edges.iter().map(|edge| edge.len() + 1).fold(3, usize::max).min(depth);
    let counts =
        (1..=largest).map(|size| edges.iter().filter(|edge| edge.len() == size).count() as f64 + 1.0 / largest as f64);
    let total: f64 = counts.clone().sum();
    counts.map(|count| count / total).collect()
}

/// The size of pool that edges beyond the search leave likely to answer no.
fn quiet_cap(round: &Round<'_>) -> usize {
    let (evidence, rules) = (round.evidence, round.rules);
    let power = rules.depth.min(8) as f64 + 1.0;
    let pooled = evidence
        .answers()
        .rev()
        .filter(|it| it.pool.len() > rules.depth && !evidence.barriers().has_subset_of(it.pool));
    let (mut yeses, mut sets) = (0.0, 0.0);
    for answer in pooled.take(RECENT) {
        let repeats = evidence.repeats(answer.pool);
        yeses += f64::from(repeats.yes > repeats.no);
        sets += (answer.pool.len() as f64).powf(power);
    }
    let has_larger = evidence.edges_beyond().next().is_some();
    let quiet = if has_larger && yeses > 0.0 { (0.4 * sets / yeses).powf(power.recip()) as usize } else { usize::MAX };
    quiet.max(rules.depth.saturating_add(1)).min(round.cap).min(rules.reach)
}

impl Goal<'_> {
    /// Adds pools until the risk would be low enough if they all answer no.
    fn pursue(&self, round: &mut Round<'_>, expected: &Expected, seed: u64) {
        if round.room() == 0 {
            return;
        }
        // The risk is measured on the same sets at every plan, and no pool is fitted to them.
        let (mut measured, is_exhaustive) = self.looks(round, expected, MEASURED, &mut ChaCha8Rng::seed_from_u64(seed));
        let total = |looks: &[Look]| looks.iter().map(Look::risk).sum::<f64>();
        tracing::debug!(risk = total(&measured), most = self.most_risk, "second cover");
        let is_speculative = round.wells().next().is_some();
        let margin = if round.is_plate() { PLATE_MARGIN } else { 1.0 };
        if total(&measured) <= self.most_risk * if is_speculative { margin } else { 1.0 } {
            return;
        }
        let mut rng = ChaCha8Rng::seed_from_u64(round.rng.random());
        let mut fitted = if is_exhaustive { measured.clone() } else { self.looks(round, expected, FITTED, &mut rng).0 };
        while round.room() > 0 && total(&measured) > self.most_risk * margin {
            let is_sparse = fitted.iter().map(Look::size).sum::<usize>() < SETS_PER_ITEM * round.rules.items;
            let pool = if is_sparse && !is_exhaustive {
                self.mostly_random(round, expected, &measured)
            } else {
                pack(round, &fitted, self.cap, &expected.suspects)
            };
            let gain = |pool: &ItemSet| measured.iter().map(|look| look.gain(pool)).sum::<f64>();
            let pool = if gain(&pool) > 0.0 { pool } else { pack(round, &measured, self.cap, &expected.suspects) };
            let least = if total(&measured) > self.most_risk { 0.0 } else { LEAST_GAIN * self.most_risk };
            if gain(&pool) <= least || !round.add(Purpose::Retest, pool.clone()) {
                return;
            }
            for looks in [&mut measured, &mut fitted] {
                looks.retain_mut(|look| look.remains_after(&pool));
            }
        }
    }

    /// The sets that are at risk, weighted to stand for all. True if those are all.
    fn looks(&self, round: &Round<'_>, expected: &Expected, draws: usize, rng: &mut ChaCha8Rng) -> (Vec<Look>, bool) {
        let (rules, mut looks, mut is_exhaustive) = (round.rules, Vec::new(), true);
        let draws = draws.min(MOST_WORDS / rules.items.div_ceil(64));
        let is_candidate = |set: &ItemSet| {
            set.is_disjoint(&rules.maskers)
                && set.iter().all(|item| round.barrier(item, set, &expected.suspects).is_none())
        };
        let has_blank = round.evidence.edges().iter().any(|edge| edge.items.is_empty());
        for (size, &share) in (1..=self.cap).zip(&self.sizes).filter(|&(_, &share)| share > 0.0 && !has_blank) {
            let sets: Box<dyn Iterator<Item = ItemSet>> = if choose(rules.items, size) <= MOST_LISTED {
                let all = (0..rules.items as Item).combinations(size).map(|items| ItemSet::from(&items[..]));
                Box::new(all.filter(|set| rules.sides.seeks(set)))
            } else {
                is_exhaustive = false;
                Box::new(rules.sides.draws(rules.items, size, rng).take((draws as f64 * share.max(0.1)) as usize))
            };
            let (first, mut count) = (looks.len(), 0);
            let risks = sets.filter(is_candidate).inspect(|_| count += 1).map(|set| (self.risk)(&set));
            looks.extend(risks.filter(|look| look.risk() > 0.0));
            looks[first..].iter_mut().for_each(|look| look.scale(share / f64::from(count)));
        }
        (looks, is_exhaustive)
    }

    /// For items too many to fit a pool to a sample: each is in it with the chance that best leaves out one more.
    fn mostly_random(&self, round: &mut Round<'_>, expected: &Expected, looks: &[Look]) -> ItemSet {
        let size = looks.iter().map(|look| look.risk() * look.size() as f64).sum::<f64>()
            / looks.iter().map(Look::risk).sum::<f64>();
        let wanted = (round.rules.items as f64 * size / (size + 1.0)) as usize;
        let order = round.shuffled(&round.all_items());
        round.fill(ItemSet::new(), order, wanted.min(self.cap), &expected.suspects)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::Rules;
    use crate::planner::testing::Desk;

    #[test]
    fn hardly_any_pair_stays_exposed_to_one_masker() {
        let reacts = |pool: &ItemSet| pool.contains_all(&[0, 1]);
        for wells in [1, 96] {
            let mut desk = Desk::new(30, 2, 0);
            desk.answer([[0, 1].into(), ItemSet::full(30).without(0), ItemSet::full(30).without(1)], reacts);
            let mut cover = Cover::default();
            desk.play(wells, reacts, |round| cover.add(round, &Expected::default(), 0.99, 0));
            let nos = desk.evidence.no_pools().sets();
            let triples = (0..30).permutations(3).filter(|triple| triple[0] < triple[1] && triple[1] > 1).collect_vec();
            let is_hidden = |it: &&Vec<Item>| nos.iter().all(|no| !no.contains_all(&it[..2]) || no.contains(it[2]));
            assert!(triples.iter().filter(is_hidden).count() * 100 < triples.len());
            assert!(nos.len() < 26, "{}", nos.len());
        }
    }

    #[test]
    fn once_edges_fade_nearly_every_pair_is_also_in_a_pool_well_below_the_limit() {
        let reacts = |pool: &ItemSet| pool.contains_all(&[0, 1]);
        let mut desk = Desk::new(40, 2, 0);
        desk.evidence = Evidence::new(Rules { reach: 20, ..desk.evidence.rules().clone() });
        desk.answer([[0, 1].into(), [0].into(), [1].into()], reacts);
        let mut cover = Cover::default();
        desk.play(96, reacts, |round| cover.add(round, &Expected::default(), 0.99, 0));
        let small: Family = desk.evidence.no_pools().sets().iter().filter(|pool| pool.len() <= 13).cloned().collect();
        let left = (0..40).combinations(2).filter(|pair| small.supersets(pair.iter().copied()).is_empty()).count();
        assert!(left <= 780 / 50, "{left}");
    }

    #[test]
    fn nothing_is_called_inert_on_the_word_of_large_pools() {
        let mut desk = Desk::new(200, 1, 0);
        desk.answer([ItemSet::full(200)], |_| false);
        desk.play(1, |_| false, |round| cover_when_empty(round, &Expected::default(), 0));
        let small = desk.evidence.no_pools().sets().iter().filter(|pool| pool.len() == 25);
        assert_eq!((small.flatten().unique().count(), desk.evidence.len()), (200, 9));
    }
}

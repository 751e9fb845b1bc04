//! A yes that holds no edge is followed to its end: a false yes, an edge that was wrongly cleared, or a larger one.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::doubting;
use crate::evidence::{Evidence, OpenSets, Reach, Repeats, Steps};
use crate::lattice::search::Work;
use crate::lattice::{Family, Item, ItemSet};
use crate::planner::round::Round;
use crate::session::{ErrorRates, Purpose};

/// The prior odds that a pool reacts although every set in it seems cleared.
const ODDS: f64 = 0.02;
/// Below the first odds a yes is put down to chance, and above the second its cause is sought.
const DOUBTFUL: std::ops::Range<f64> = 0.1..5.0;
/// The nos inside a pool after which its one yes is doubted, even if a larger pool reacts.
const PATIENCE: usize = 3;
/// An edge of more items than this, and than any that is listed, is less likely than a false yes.
const USUAL_SIZE: usize = 3;
/// The edges that are imagined inside a pool to size its parts.
const GUESSES: usize = 160;
/// On a plate: the pools that are narrowed down at once, and the wells for each.
const NARROWED: usize = 2;
const WELLS: usize = 24;
/// The newest yeses that are looked at, and the steps for finding those that hold no open set.
const MOST_LEADS: usize = 512;
const STRAY_STEPS: u64 = 1_000_000;

/// Adds the next tests for the yes-pools that hold no edge and none of `suspects`.
pub fn follow_up(round: &mut Round<'_>, suspects: &Family) {
    let mut pools = leads(round);
    pools.retain(|pool| !suspects.has_subset_of(pool));
    follow(round, pools);
}

/// The same while the search is on, for the yes-pools that it cannot explain because no set in them is open.
pub fn follow_up_strays(round: &mut Round<'_>) {
    let (evidence, mut work) = (round.evidence, Work::new(STRAY_STEPS, round.cancel));
    let (mut pools, mut explicable, depth) = (leads(round), Family::new(), round.rules.depth);
    repeat_lone_yeses(round, &pools);
    // A follow-up that has begun goes on, though later yeses may open sets in its pool again.
    let is_begun = |pool: &&ItemSet| pool.len() > depth && evidence.repeats(pool).yes > 1;
    let begun: Family = pools.iter().copied().filter(is_begun).cloned().collect();
    pools.retain(|&pool| {
        if !begun.supersets(pool).is_empty() {
            return true;
        }
        let is_stray =
            !explicable.has_subset_of(pool) && work.check().is_ok() && is_closed(evidence, pool, depth, &mut work);
        explicable.extend((!is_stray && work.check().is_ok()).then(|| pool.clone()));
        work.spend(evidence.len());
        is_stray
    });
    follow(round, pools);
}

/// A deep search would explain a false yes by one large edge, item by item. A repeat is cheaper.
fn repeat_lone_yeses(round: &mut Round<'_>, pools: &[&ItemSet]) {
    let (evidence, mut work) = (round.evidence, Work::new(STRAY_STEPS, round.cancel));
    let known = evidence.edges().iter().map(|edge| edge.items.len());
    let usual = known.fold(USUAL_SIZE, usize::max);
    if round.rules.noise.is_none() || usual >= round.rules.depth {
        return;
    }
    for &pool in pools.iter().filter(|pool| pool.len() > usual) {
        let is_lone = evidence.repeats(pool).count() == 1
            && pools.iter().all(|&other| other == pool || !other.is_subset(pool) && !pool.is_subset(other));
        if is_lone && is_closed(evidence, pool, usual, &mut work) {
            round.repeat(pool, 1);
        }
    }
}

/// Whether `work` suffices to show that no set of up to `size` items in `pool` is open.
fn is_closed(evidence: &Evidence, pool: &ItemSet, size: usize, work: &mut Work) -> bool {
    OpenSets::new(evidence, size, Reach::Minimal).within(pool).next(work) == Ok(None)
}

fn follow(round: &mut Round<'_>, pools: Vec<&ItemSet>) {
    let evidence = round.evidence;
    let false_yeses = doubting(evidence).false_positive * evidence.no_pools().len() as f64;
    let are_too_many = pools.len() as f64 > 4.0 + 3.0 * false_yeses;
    let (mut followed, mut narrowed) = (Family::new(), 0);
    for &pool in &pools {
        if round.room() == 0 || narrowed == NARROWED {
            break;
        }
        if followed.has_subset_of(pool) {
            continue;
        }
        followed.push(pool.clone());
        if round.wells().any(|well| well == pool) || round.pending().iter().any(|pending| pending.is_subset(pool)) {
            continue;
        }
        let around: Vec<&ItemSet> = pools.iter().copied().filter(|larger| pool.is_subset(larger)).collect();
        // A pool that reacts would answer yes for about half of the parts that are tried.
        let inside = evidence.no_pools().subsets(pool).filter(|&no| evidence.no_pools().get(no) != pool).count();
        let is_sure = odds(evidence, pool) * 0.6f64.powi(inside.saturating_sub(PATIENCE) as i32) >= DOUBTFUL.end;
        let is_backed = are_too_many || around.iter().any(|larger| odds(evidence, larger) >= DOUBTFUL.end);
        if is_sure || is_backed && evidence.repeats(pool).no == 0 && inside < PATIENCE {
            narrowed += usize::from(Narrowing::new(evidence, pool, &around).add_wells(round, &pools));
        } else {
            round.repeat(pool, 1 + usize::from(round.is_plate() && round.room() > 2 * pools.len()));
        }
    }
}

/// The distinct unexplained pools that call for a follow-up, smallest first.
fn leads<'a>(round: &Round<'a>) -> Vec<&'a ItemSet> {
    let (evidence, rules) = (round.evidence, round.rules);
    if round.room() == 0 || rules.is_ideal() && evidence.contradictions().next().is_none() {
        return Vec::new();
    }
    // One edge beyond the search accounts for the rest, and an ideal lab is never asked for more than the search.
    let is_settled = rules.is_ideal() || evidence.edges_beyond().next().is_some();
    let clashing: Vec<_> = evidence.contradictions().map(|clash| clash.yes).sorted().collect();
    let is_standing = |pool| evidence.repeats(pool).no == 0 || odds(evidence, pool) >= DOUBTFUL.start;
    let is_lead =
        |query, pool| !is_settled || clashing.binary_search(&query).is_ok() || rules.seeks(pool) && !rules.is_ideal();
    let leads = evidence.unexplained().rev().filter(|yes| is_lead(yes.query, yes.pool)).map(|yes| yes.pool);
    let leads = leads.filter(|pool| is_standing(pool) && round.allows(pool));
    leads.take(MOST_LEADS).unique().sorted_by_cached_key(|pool| pool.len()).collect()
}

fn odds(evidence: &Evidence, pool: &ItemSet) -> f64 {
    let Repeats { yes, no } = evidence.repeats(pool);
    let ErrorRates { false_positive, false_negative } = doubting(evidence);
    ODDS * Steps::new(false_positive, false_negative).ratio(yes, no).exp()
}

/// The search for a smallest reacting set in one pool.
struct Narrowing<'a> {
    evidence: &'a Evidence,
    pool: &'a ItemSet,
    /// The no-pools inside a pool around it that reacted. Unlike the others, they cannot be masked or too dilute.
    nos: Vec<&'a ItemSet>,
}

impl<'a> Narrowing<'a> {
    fn new(evidence: &'a Evidence, pool: &'a ItemSet, around: &[&ItemSet]) -> Self {
        let is_trusted = |no: &&ItemSet| {
            !pool.is_subset(no) && around.iter().any(|yes| no.is_subset(yes)) && odds(evidence, no) < DOUBTFUL.start
        };
        Self { evidence, pool, nos: evidence.no_pools().sets().iter().filter(is_trusted).collect() }
    }

    fn is_ruled_out(&self, set: &ItemSet) -> bool {
        self.nos.iter().any(|no| set.is_subset(no))
    }

    /// False if there is nothing to ask.
    fn add_wells(&self, round: &mut Round<'_>, reacting: &[&ItemSet]) -> bool {
        let room = round.room();
        if self.pool.iter().all(|item| self.is_ruled_out(&self.pool.without(item))) {
            self.finish(round);
            return round.room() < room;
        }
        // Where the yes-pools have one cause, it lies in all of them.
        let core = reacting.iter().take(WELLS).fold(self.pool.clone(), |core, other| {
            Some(core.intersection(other)).filter(|it| !it.is_empty() && !self.is_ruled_out(it)).unwrap_or(core)
        });
        let regions = if round.is_plate() { [self.pool, &core] } else { [self.pool; 2] };
        // The cause may be smaller than most guesses, and then every half reacts. So a plate's parts get ever smaller.
        let share = |well: usize| 0.5 * (1.0 - well as f64 / WELLS as f64);
        let wells = (0..WELLS.min(room)).map(|well| self.part(regions[well % 2], share(well), round)).collect_vec();
        for well in wells.into_iter().chain([core.clone()]).filter(|well| well != self.pool).unique() {
            round.add(Purpose::Retest, well);
        }
        if round.room() == room {
            let part = self.pool.iter().map(|item| self.pool.without(item)).find(|part| !self.is_ruled_out(part));
            part.into_iter().for_each(|part| round.repeat(&part, 1));
        }
        round.room() < room
    }

    /// No item can be spared, so the pool lacks only repeats to be listed.
    fn finish(&self, round: &mut Round<'_>) {
        const MOST_REPEATS: usize = 12;
        let enough = self.evidence.nos_at_first_look();
        let parts = self.pool.iter().map(|item| self.pool.without(item));
        let lacking = parts.filter(|part| self.nos.iter().filter(|no| part.is_subset(no)).count() < enough);
        for pool in lacking.chain([self.pool.clone()]) {
            round.repeat(&pool, usize::from(self.evidence.repeats(&pool).count() < MOST_REPEATS));
        }
    }

    /// A part of `region` that holds about this `share` of the sets that may be the cause.
    fn part(&self, region: &ItemSet, share: f64, round: &mut Round<'_>) -> ItemSet {
        let mut guesses = || (0..GUESSES).map(|_| self.guess(region, round)).collect_vec();
        // An order that is fitted to the guesses on which it is cut would fit only them.
        let (ranking, cutting) = (guesses(), guesses());
        let counts = ranking.iter().flatten().copied().counts();
        let mut order = round.shuffled(region);
        let weight = |item: &Item| counts.get(item).copied().filter(|&count| count > GUESSES / 16).unwrap_or(0) as f64;
        order.sort_by_cached_key(|item| (-weight(item) * (1.0 + round.rng.random::<f64>())) as i64);
        let places: rustc_hash::FxHashMap<Item, usize> = order.iter().copied().zip(1..).collect();
        let ends = cutting.iter().map(|guess| guess.iter().map(|item| places[item]).max().unwrap_or(0)).sorted();
        let ends = ends.collect_vec();
        let mut length = ends[(share * GUESSES as f64) as usize].min(order.len().saturating_sub(1));
        while length < order.len() && self.is_ruled_out(&order[..length].into()) {
            length += 1;
        }
        order[..length].into()
    }

    /// A set in `region` that reaches outside every trusted no-pool, most often one item larger than the depth.
    fn guess(&self, region: &ItemSet, round: &mut Round<'_>) -> Vec<Item> {
        let (mut set, mut nos) = (Vec::new(), self.nos.clone());
        nos.shuffle(&mut round.rng);
        let mut size = self.evidence.rules().depth.min(3) + usize::from(round.rng.random_bool(0.7));
        size += usize::from(round.rng.random_bool(0.2));
        let mut add_from =
            |ways: ItemSet, set: &mut Vec<Item>| set.extend(ways.nth(round.rng.random_range(0..ways.len().max(1))));
        for no in nos {
            if no.contains_all(&set) {
                add_from(region.difference(no), &mut set);
            }
        }
        // A pool that is nearly minimal would otherwise be its own only guess.
        while set.len() < size.min(region.len().saturating_sub(1)) {
            add_from(region.difference(&set[..].into()), &mut set);
        }
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::testing::Desk;

    #[test]
    fn a_yes_ends_in_a_larger_edge_a_hidden_one_or_chance() {
        for (seed, (wells, most_rounds)) in (0..12).zip([(1, 32), (96, 6)].into_iter().cycle()) {
            for cause in [Some(ItemSet::from([3, 11, 25])), Some([3, 25].into()), None] {
                let mut desk = Desk::new(60, 2, seed);
                desk.answer(
                    [(0..20).collect(), (10..60).collect(), (0..60).filter(|&item| item != 11).collect()],
                    |_| false,
                );
                desk.answer([(0..30).collect()], |_| true);
                let reacts = |pool: &ItemSet| cause.as_ref().is_some_and(|edge| edge.is_subset(pool));
                let rounds = desk.play(wells, reacts, |round| follow_up(round, &Family::new()));
                assert_eq!(desk.edges(), Vec::from_iter(cause.clone()));
                assert!(rounds <= if cause.is_some() { most_rounds } else { 1 }, "{seed}: {rounds}");
            }
        }
    }
}

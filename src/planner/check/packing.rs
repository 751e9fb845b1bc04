//! Local search for the pool whose no would lower the risk of some sets the most.

use rand::RngExt;
use rand::seq::IndexedRandom;
use smallvec::SmallVec;

use crate::lattice::{Family, Item, ItemSet};
use crate::planner::round::Round;

/// Word operations for one pool: at least so many, and so many for each item of a set.
const STEPS: (usize, usize) = (10_000, 20);
const MOST_STEPS: usize = 700_000;

/// A set that calls for a second look.
#[derive(Clone)]
pub struct Look {
    members: SmallVec<Item, 4>,
    /// The worth of one more no around it.
    base: f64,
    /// The items that it is exposed to, their number, and the worth of leaving out each.
    exposed: ItemSet,
    count: usize,
    per_item: f64,
}

impl Look {
    pub fn new(set: &ItemSet, base: f64, exposed: ItemSet, per_item: f64) -> Self {
        Self { members: set.iter().collect(), base, count: exposed.len(), exposed, per_item }
    }

    pub fn set(&self) -> ItemSet {
        self.members[..].into()
    }

    pub fn size(&self) -> usize {
        self.members.len()
    }

    pub fn risk(&self) -> f64 {
        self.base + self.per_item * self.count as f64
    }

    pub fn scale(&mut self, factor: f64) {
        self.base *= factor;
        self.per_item *= factor;
    }

    /// What a no for `pool` takes off its risk.
    pub fn gain(&self, pool: &ItemSet) -> f64 {
        if pool.contains_all(&self.members) { self.gain_within(pool) } else { 0.0 }
    }

    fn gain_within(&self, pool: &ItemSet) -> f64 {
        self.base + self.per_item * (self.count - self.exposed.common(pool)) as f64
    }

    /// Takes in a no for `pool`. False if no risk is left.
    pub fn remains_after(&mut self, pool: &ItemSet) -> bool {
        if pool.contains_all(&self.members) {
            self.exposed.intersect_with(pool);
            (self.base, self.count) = (0.0, self.exposed.len());
        }
        self.risk() > 0.0
    }
}

/// A pool of at most `cap` items that the round allows, and that holds no edge and none of `barred`.
pub fn pack(round: &mut Round<'_>, looks: &[Look], cap: usize, barred: &Family) -> ItemSet {
    let mut climb = Climb::new(looks, round.rules.items);
    let mut live: Vec<Item> = round.shuffled(&looks.iter().flat_map(|look| look.members.iter().copied()).collect());
    live.retain(|&item| !round.rules.maskers.contains(item));
    let most = (STEPS.0 + STEPS.1 * looks.iter().map(Look::size).sum::<usize>()).min(MOST_STEPS);
    while climb.steps < most && !looks.is_empty() && !round.cancel.is_raised() {
        let before = climb.gain;
        climb.journal.clear();
        climb.steps += 20 + live.len();
        let tried = (0..4).filter_map(|_| looks.choose(&mut round.rng));
        let Some(wanted) =
            tried.max_by(|a, b| (a.risk() - a.gain(&climb.pool)).total_cmp(&(b.risk() - b.gain(&climb.pool))))
        else {
            break;
        };
        let fits = climb.force(wanted, round, cap, barred);
        // With the set held in place first, the pool adapts to it and does not just drop it again.
        for pinned in [&wanted.members[..], &[]].into_iter().filter(|_| fits) {
            while climb.sweep(&live, pinned, round, cap, barred) {}
        }
        if !fits
            || climb.gain < before * (1.0 - 0.01 * round.rng.random::<f64>() * (1.0 - climb.steps as f64 / most as f64))
        {
            std::mem::take(&mut climb.journal).into_iter().rev().for_each(|item| climb.flip(item));
        }
    }
    climb.pool
}

struct Climb<'a> {
    looks: &'a [Look],
    /// For each item, the looks that hold it.
    looks_with: Vec<Vec<u32>>,
    /// For each look, how many of its items the pool lacks.
    missing: Vec<u32>,
    /// For each item, what it costs the looks in the pool that are exposed to it.
    burden: Vec<f64>,
    pool: ItemSet,
    size: usize,
    gain: f64,
    journal: Vec<Item>,
    steps: usize,
}

impl<'a> Climb<'a> {
    fn new(looks: &'a [Look], items: usize) -> Self {
        let (mut looks_with, mut burden, mut gain) = (vec![Vec::new(); items], vec![0.0; items], 0.0);
        for (at, look) in (0..).zip(looks) {
            look.members.iter().for_each(|&item| looks_with[item as usize].push(at));
            if look.members.is_empty() {
                look.exposed.iter().for_each(|item| burden[item as usize] += look.per_item);
                gain += look.risk();
            }
        }
        let missing = looks.iter().map(|look| look.size() as u32).collect();
        Self { looks, looks_with, missing, burden, pool: ItemSet::new(), size: 0, gain, journal: Vec::new(), steps: 0 }
    }

    /// What the pool gains by holding `item`, all else being as it is.
    fn worth(&mut self, item: Item) -> f64 {
        let (lacking, looks) = (u32::from(!self.pool.contains(item)), &self.looks_with[item as usize]);
        self.steps += 1 + looks.len() * (1 + self.pool.width() / 8);
        let completed = looks.iter().filter(|&&look| self.missing[look as usize] == lacking);
        completed.map(|&look| self.looks[look as usize].gain_within(&self.pool)).sum::<f64>()
            - self.burden[item as usize]
    }

    fn flip(&mut self, item: Item) {
        let adding = !self.pool.contains(item);
        let sign = if adding { 1.0 } else { -1.0 };
        self.gain += sign * self.worth(item);
        if adding {
            self.pool.insert(item)
        } else {
            self.pool.remove(item)
        }
        self.size = if adding { self.size + 1 } else { self.size - 1 };
        for &at in &self.looks_with[item as usize] {
            let (missing, look) = (&mut self.missing[at as usize], &self.looks[at as usize]);
            *missing = if adding { *missing - 1 } else { *missing + 1 };
            if *missing == u32::from(!adding) {
                look.exposed.iter().for_each(|other| self.burden[other as usize] += sign * look.per_item);
                self.steps += look.count / 4;
            }
        }
    }

    fn change(&mut self, item: Item) {
        self.journal.push(item);
        self.flip(item);
    }

    /// Puts a look's set in the pool, and takes out what is in its way. False if that cannot be done.
    fn force(&mut self, look: &Look, round: &Round<'_>, cap: usize, barred: &Family) -> bool {
        for &item in &look.members {
            if !self.pool.contains(item) {
                self.change(item);
            }
            while let Some(excess) =
                round.barrier(item, &self.pool, barred).or_else(|| (self.size > cap).then(|| self.pool.clone()))
            {
                let worths =
                    excess.iter().filter(|other| !look.members.contains(other)).map(|other| (other, self.worth(other)));
                let Some((least, _)) = worths.min_by(|a, b| a.1.total_cmp(&b.1)) else { return false };
                self.change(least);
            }
        }
        true
    }

    /// Adds or drops each item where that helps. False if none did.
    fn sweep(&mut self, live: &[Item], pinned: &[Item], round: &Round<'_>, cap: usize, barred: &Family) -> bool {
        const LEAST: f64 = 1e-13;
        let before = self.journal.len();
        for &item in live.iter().filter(|item| !pinned.contains(item)) {
            let helps = if self.pool.contains(item) {
                self.worth(item) < -LEAST
            } else {
                self.size < cap
                    && self.worth(item) > LEAST
                    && round.barrier(item, &self.pool.with(item), barred).is_none()
            };
            if helps {
                self.change(item);
            }
        }
        self.journal.len() > before
    }
}

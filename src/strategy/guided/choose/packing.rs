//! Local search for the pool that clears the most open sets at a given risk of a yes.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::lattice::{Item, ItemSet};
use crate::strategy::guided::tuning::packing::*;
use crate::strategy::guided::{Random, entropy};

/// What a pool gains and risks by holding a set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    /// The worth of clearing it.
    pub value: f64,
    /// Its intensity as an edge that is sought, or as a larger one that only gets in the way.
    pub mass: f64,
    pub stray: f64,
    /// Counts the sets that no pool may hold.
    pub barred: f64,
}

impl Load {
    pub const BARRED: Self = Self { value: 0.0, mass: 0.0, stray: 0.0, barred: 1.0 };

    #[inline]
    fn add(&mut self, other: &Self, sign: f64) {
        self.value += sign * other.value;
        self.mass += sign * other.mass;
        self.stray += sign * other.stray;
        self.barred += sign * other.barred;
    }
}

/// A pool's score is the logarithm of `value × P(no)^caution × information^curiosity`.
#[derive(Clone, Copy)]
pub struct Aim {
    pub caution: f64,
    pub curiosity: f64,
}

impl Aim {
    fn score(&self, load: &Load) -> f64 {
        let mass = load.mass.max(0.0) + 1e-9;
        let information = if self.curiosity > 0.0 { entropy((-mass).exp()).max(1e-30).ln() - load.stray } else { 0.0 };
        (load.value.max(0.0) + 1e-9).ln() - self.caution * (mass + load.stray) + self.curiosity * information
    }

    /// The score's slopes, to rank items without a logarithm each.
    fn slopes(&self, load: &Load) -> Load {
        let (here, step) = (self.score(load), SLOPE_STEP * load.mass + 1e-6);
        Load {
            value: 1.0 / (load.value.max(0.0) + 1e-9),
            mass: (self.score(&Load { mass: load.mass + step, ..*load }) - here) / step,
            stray: -self.caution - self.curiosity,
            barred: 0.0,
        }
    }
}

/// A set, with how many of its items the pool lacks and the XOR of those, which is the item itself when it lacks one.
struct Entry {
    load: Load,
    span: std::ops::Range<u32>,
    missing: u32,
    absent: Item,
}

pub struct Packer {
    entries: Vec<Entry>,
    members: Vec<Item>,
    /// The sets that are worth something.
    valued: Vec<u32>,
    /// For each item, the sets that hold it.
    sets_with: Vec<Vec<u32>>,
    /// The items that are in some set, shuffled so that ties fall at random.
    live: Vec<Item>,
    /// For each item, the load that would come or go with it.
    swing: Vec<Load>,
    held: Vec<bool>,
    /// Items that the search may not take out.
    pinned: Vec<bool>,
    size: usize,
    cap: usize,
    load: Load,
    journal: Vec<Item>,
    steps: usize,
}

impl Packer {
    pub fn new<S: IntoIterator<Item = Item>>(
        items: usize,
        cap: usize,
        sets: impl IntoIterator<Item = (S, Load)>,
        rng: &mut Random,
    ) -> Self {
        let (mut entries, mut members) = (Vec::new(), Vec::new());
        let (mut sets_with, mut swing) = (vec![Vec::new(); items], vec![Load::default(); items]);
        for (at, (set, load)) in (0..).zip(sets) {
            let start = members.len();
            members.extend(set);
            members[start..].iter().for_each(|&item| sets_with[item as usize].push(at));
            let absent = members[start..].iter().fold(0, |all, item| all ^ item);
            let missing = (members.len() - start) as u32;
            if missing == 1 {
                swing[absent as usize].add(&load, 1.0);
            }
            entries.push(Entry { load, span: start as u32..members.len() as u32, missing, absent });
        }
        let mut live: Vec<Item> = (0..items as Item).filter(|&item| !sets_with[item as usize].is_empty()).collect();
        live.shuffle(rng);
        let (held, pinned) = (vec![false; items], vec![false; items]);
        let valued = (0..).zip(&entries).filter(|(_, entry)| entry.load.value > 0.0).map(|(set, _)| set).collect();
        Self {
            entries,
            members,
            valued,
            sets_with,
            live,
            swing,
            held,
            pinned,
            size: 0,
            cap,
            load: Load::default(),
            journal: Vec::new(),
            steps: 0,
        }
    }

    /// The best pool found around `core` in about `steps` steps, as an order with the most useful items first.
    pub fn pack(mut self, core: &ItemSet, aim: Aim, steps: usize, rng: &mut Random) -> Vec<Item> {
        self.set_pool(core);
        core.iter().for_each(|item| self.pinned[item as usize] = true);
        let end = self.steps + steps;
        let (mut best, mut best_score, mut score) = (core.clone(), f64::NEG_INFINITY, f64::NEG_INFINITY);
        while self.steps < end || best_score == f64::NEG_INFINITY && self.steps < end + steps {
            self.journal.clear();
            let forced = self.kick(rng);
            let fits = self.repair(aim, rng);
            if fits {
                self.improve(aim);
            }
            forced.into_iter().for_each(|item| self.pinned[item as usize] = false);
            if fits {
                self.improve(aim);
            }
            let new = if fits { aim.score(&self.load) } else { f64::NEG_INFINITY };
            let heat = HEAT * end.saturating_sub(self.steps) as f64 / steps as f64;
            if fits && new >= score + heat * rng.random::<f64>().ln() {
                score = new;
                if score > best_score {
                    (best, best_score) = (self.pool(), score);
                }
            } else {
                std::mem::take(&mut self.journal).into_iter().rev().for_each(|item| self.flip(item));
            }
        }
        self.set_pool(&best);
        let worth = |item: Item| {
            let swing = &self.swing[item as usize];
            (swing.value + 1e-9) / (swing.mass + swing.stray + 1e-9)
        };
        let mut added: Vec<Item> = best.difference(core).iter().collect();
        added.sort_by(|&a, &b| worth(b).total_cmp(&worth(a)));
        core.iter().chain(added).collect()
    }

    fn pool(&self) -> ItemSet {
        (0..).zip(&self.held).filter(|(_, held)| **held).map(|(item, _)| item).collect()
    }

    fn set_pool(&mut self, pool: &ItemSet) {
        for item in 0..self.held.len() as Item {
            if self.held[item as usize] != pool.contains(item) {
                self.flip(item);
            }
        }
    }

    fn members_of(&self, set: u32) -> &[Item] {
        let span = &self.entries[set as usize].span;
        &self.members[span.start as usize..span.end as usize]
    }

    /// Forces in a valuable set that the pool lacks, and pins its items.
    fn kick(&mut self, rng: &mut Random) -> Vec<Item> {
        self.steps += STEPS_PER_KICK;
        let worth = |&set: &u32| self.entries[set as usize].load.value;
        let tried = (0..KICK_TRIES).filter_map(|_| self.valued.choose(rng).copied());
        let lacking = tried.filter(|&set| self.entries[set as usize].missing > 0);
        let wanted = lacking.take(2).max_by(|a, b| worth(a).total_cmp(&worth(b)));
        let mut forced = wanted.map_or(Vec::new(), |set| self.members_of(set).to_vec());
        forced.retain(|&item| !self.pinned[item as usize]);
        for &item in &forced {
            self.pinned[item as usize] = true;
            if !self.held[item as usize] {
                self.change(item);
            }
        }
        forced
    }

    /// Takes items out until the pool is allowed. False if the pinned ones alone are not.
    fn repair(&mut self, aim: Aim, rng: &mut Random) -> bool {
        while self.load.barred > 0.5 || self.size > self.cap {
            let barred = self.load.barred > 0.5;
            let slopes = aim.slopes(&self.load);
            let loss = |item: Item| {
                let swing = &self.swing[item as usize];
                let loss = (dot(&slopes, swing) + 1e-6) * (1.0 - JITTER + 2.0 * JITTER * rng.random::<f64>());
                (item, if barred { loss.max(0.0) / swing.barred } else { loss })
            };
            let removable = self.live.iter().copied().filter(|&item| {
                self.held[item as usize]
                    && !self.pinned[item as usize]
                    && (!barred || self.swing[item as usize].barred > 0.5)
            });
            let Some((item, _)) = removable.map(loss).min_by(|a, b| a.1.total_cmp(&b.1)) else { return false };
            self.steps += self.live.len() / 2;
            self.change(item);
        }
        true
    }

    /// Adds or drops single items while that helps. An item that costs nothing is added: it may pay with the next.
    fn improve(&mut self, aim: Aim) {
        if self.live.len() > MOST_SCANNED {
            return self.improve_in_sweeps(aim);
        }
        loop {
            let (slopes, score) = (aim.slopes(&self.load), aim.score(&self.load));
            let bend = BEND * (aim.curiosity + 1.0) / (self.load.mass + BEND_MASS).powi(2);
            let mut best: [Option<(Item, f64)>; 2] = [None; 2];
            for &item in &self.live {
                let (swing, held) = (&self.swing[item as usize], self.held[item as usize]);
                if !self.is_free(item) {
                    continue;
                }
                // An item whose mass alone would overshoot must not hide the ones that fit.
                let gain = if held { -dot(&slopes, swing) } else { dot(&slopes, swing) - bend * swing.mass.powi(2) };
                let best = &mut best[usize::from(held)];
                if best.is_none_or(|(_, most)| gain > most) {
                    *best = Some((item, gain));
                }
            }
            self.steps += STEPS_PER_MOVE + self.live.len() / 2;
            let helps = |&(item, _): &(Item, f64)| self.score_if_better(item, aim, score).is_some();
            let Some((item, _)) = best.into_iter().rev().flatten().find(helps) else { return };
            self.change(item);
        }
    }

    /// The same among many items, where a scan for each move would take their number squared: one scan ranks the items,
    /// and each in its turn is moved if that still helps.
    fn improve_in_sweeps(&mut self, aim: Aim) {
        let slopes = aim.slopes(&self.load);
        let gain =
            |item: Item| dot(&slopes, &self.swing[item as usize]) * if self.held[item as usize] { -1.0 } else { 1.0 };
        let mut ranked: Vec<(Item, f64)> = self.live.iter().map(|&item| (item, gain(item))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.steps += STEPS_PER_SWEPT * ranked.len();
        let mut score = aim.score(&self.load);
        for (item, _) in ranked {
            if self.is_free(item)
                && let Some(better) = self.score_if_better(item, aim, score)
            {
                score = better;
                self.change(item);
            }
        }
    }

    /// Whether the item may be added, or taken out.
    fn is_free(&self, item: Item) -> bool {
        if self.held[item as usize] {
            !self.pinned[item as usize]
        } else {
            self.swing[item as usize].barred < 0.5 && self.size < self.cap
        }
    }

    /// The score with `item` added or taken out, if that beats `score`. A tie counts for adding.
    fn score_if_better(&self, item: Item, aim: Aim, score: f64) -> Option<f64> {
        let (mut load, held) = (self.load, self.held[item as usize]);
        load.add(&self.swing[item as usize], if held { -1.0 } else { 1.0 });
        Some(aim.score(&load)).filter(|new| new - score > if held { 1e-6 } else { -1e-7 })
    }

    fn change(&mut self, item: Item) {
        self.journal.push(item);
        self.flip(item);
    }

    fn flip(&mut self, item: Item) {
        let adding = !self.held[item as usize];
        let sign = if adding { 1.0 } else { -1.0 };
        self.held[item as usize] = adding;
        self.size = if adding { self.size + 1 } else { self.size - 1 };
        self.load.add(&self.swing[item as usize], sign);
        self.steps += self.sets_with[item as usize].len();
        for &set in &self.sets_with[item as usize] {
            let entry = &mut self.entries[set as usize];
            // The state of the set but for this item.
            let (others, absent) =
                if adding { (entry.missing - 1, entry.absent ^ item) } else { (entry.missing, entry.absent) };
            entry.missing = others + u32::from(!adding);
            entry.absent ^= item;
            if others == 1 {
                self.swing[absent as usize].add(&entry.load, sign);
            } else if others == 0 {
                let members = &self.members[entry.span.start as usize..entry.span.end as usize];
                members
                    .iter()
                    .filter(|&&other| other != item)
                    .for_each(|&other| self.swing[other as usize].add(&entry.load, sign));
            }
        }
    }
}

#[inline]
fn dot(slopes: &Load, swing: &Load) -> f64 {
    slopes.value * swing.value + slopes.mass * swing.mass + slopes.stray * swing.stray
}

//! What the hints say about an open set, as numbers. The regression learns how far to trust each.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::features::Features;
use crate::lattice::{Item, ItemSet};
use crate::strategy::guided::tuning::hints::*;
use crate::strategy::hint::{Classes, Hint, Ranking, key, key_of};

/// Whether it has a score, and how rare that is among the sets of its size.
const SCORED: usize = 0;
const RARITY: usize = 1;
/// How near its score is to either end.
const TOP: usize = 2;
const BOTTOM: usize = 3;
/// How rare it is to be part of a well-scored set, if it is, and of how many.
const PART: usize = 4;
const EXTENSIONS: usize = 5;
/// The best score among its stems, and the share of them that are also stems of well-scored sets.
const HOLDS_SCORED: usize = 6;
const SHARED_STEMS: usize = 7;
/// Whether an earlier study cleared it.
const WAS_INERT: usize = 8;
/// The sum of its items' levels.
const LEVEL: usize = 9;
/// Whether two of its items are of one class.
const SAME_CLASS: usize = 10;
/// The edges with the same classes: their number, and that against the number if all sets were alike.
const CELL_EDGES: usize = 11;
const CELL_SURPLUS: usize = 12;
/// The same for the edges that each of its classes is in.
const CLASS_SURPLUS: usize = 13;
/// Whether a no-pool holds an item of each of its classes.
const CELL_CLEARED: usize = 14;
const FEATURES_PER_HINT: usize = 15;

/// The edges found, and those to expect among the settled sets if all were alike.
#[derive(Clone, Copy, Default)]
struct Tally {
    edges: f32,
    exposure: f32,
}

/// How the classes of one hint have fared.
#[derive(Clone, Default)]
struct Record {
    cells: FxHashMap<u64, Tally>,
    classes: Vec<Tally>,
    all: Tally,
    /// For each class, the no-pools with one of its items.
    columns: Vec<ItemSet>,
}

#[derive(Clone)]
pub struct Hinted {
    pub hints: Arc<[Hint]>,
    records: Vec<Record>,
    no_pools: u32,
}

impl Hinted {
    pub fn new(hints: Arc<[Hint]>) -> Self {
        let record = |hint: &Hint| {
            let count = hint.classes.as_ref().map_or(0, Classes::count);
            Record { classes: vec![Tally::default(); count], columns: vec![ItemSet::new(); count], ..Record::default() }
        };
        Self { records: hints.iter().map(record).collect(), hints, no_pools: 0 }
    }

    /// What the features are taken to weigh before any answer. The hints share one measure of trust.
    pub fn first_weights(&self) -> impl Iterator<Item = f64> {
        let rankings = self.hints.iter().filter(|hint| hint.ranking.is_some()).count().max(1) as f64;
        self.hints.iter().flat_map(move |hint| {
            let mut weights = [0.0; FEATURES_PER_HINT];
            weights[RARITY] = RARITY_WEIGHT;
            weights[PART] = PART_WEIGHT;
            weights[TOP] = TOP_WEIGHT / rankings;
            weights[LEVEL] = if hint.ranking.is_some() { LEVEL_WEIGHT / rankings } else { 0.0 };
            weights[CELL_SURPLUS] = CELL_WEIGHT / self.hints.len() as f64;
            weights
        })
    }

    pub fn describe(&self, members: &[Item], features: &mut Features) {
        for (hint, record) in self.hints.iter().zip(&self.records) {
            let mut x = [0.0; FEATURES_PER_HINT];
            if let Some(ranking) = &hint.ranking {
                describe_rank(ranking, members, &mut x);
                // Hints that name the same set do not each make it rarer.
                if x[RARITY] > 0.0 {
                    x[RARITY] /= self.rankings_of(members) as f32;
                }
            }
            if let Some(classes) = &hint.classes {
                record.describe(classes, members, &mut x);
            }
            x[LEVEL] = hint.level(members);
            x[WAS_INERT] =
                f32::from(!hint.inert.is_empty() && !hint.inert.supersets(members.iter().copied()).is_empty());
            features.is_hinted |= x[RARITY] > 0.0 && x[TOP] > -1.0;
            features.values.extend(x);
        }
    }

    /// The number of hints that give the set a score.
    pub fn rankings_of(&self, members: &[Item]) -> usize {
        self.hints.iter().flat_map(|hint| &hint.ranking).filter(|one| one.rank(key(members)).is_some()).count()
    }

    /// Notes that sets like `members` were settled, of which `edges` were edges and `exposure` were expected to be.
    pub fn tally(&mut self, members: &[Item], edges: f32, exposure: f32) {
        let add =
            |tally: &mut Tally| *tally = Tally { edges: tally.edges + edges, exposure: tally.exposure + exposure };
        for (classes, record) in self.classified() {
            add(&mut record.all);
            members.iter().for_each(|&item| add(&mut record.classes[classes.of(item)]));
            let cell = classes.cell(members);
            if edges > 0.0 || record.cells.len() < MOST_CELLS || record.cells.contains_key(&cell) {
                add(record.cells.entry(cell).or_default());
            }
        }
    }

    pub fn add_no(&mut self, pool: &ItemSet) {
        let member = self.no_pools;
        self.no_pools += 1;
        for (classes, record) in self.classified() {
            pool.iter().for_each(|item| record.columns[classes.of(item)].insert(member));
        }
    }

    /// The items that share a small class with `item`.
    pub fn mates(&self, item: Item) -> impl Iterator<Item = Item> {
        let classes = self.hints.iter().flat_map(|hint| &hint.classes).map(move |classes| classes.mates(item));
        classes.filter(|mates| mates.len() <= MOST_MATES).flatten().copied()
    }

    fn classified(&mut self) -> impl Iterator<Item = (&Classes, &mut Record)> {
        self.hints.iter().zip(&mut self.records).filter_map(|(hint, record)| Some((hint.classes.as_ref()?, record)))
    }
}

fn describe_rank(ranking: &Ranking, members: &[Item], x: &mut [f32; FEATURES_PER_HINT]) {
    let whole = key(members);
    let [rarity, part_rarity] = ranking.rarity(members.len()).map(|rarity| (rarity - RARITY_DISCOUNT).max(0.0));
    let extensions = ranking.extensions(whole);
    if let Some(rank) = ranking.rank(whole) {
        (x[SCORED], x[RARITY], x[TOP], x[BOTTOM]) = (1.0, rarity, rank.top, rank.bottom);
    } else if extensions > 0 {
        (x[PART], x[EXTENSIONS]) = (part_rarity, (extensions as f32).ln_1p());
    }
    for stem in members.iter().map(|&item| whole ^ key_of(item)) {
        x[HOLDS_SCORED] = x[HOLDS_SCORED].max(ranking.rank(stem).map_or(0.0, |rank| rank.top + 1.0));
        x[SHARED_STEMS] += f32::from(members.len() > 2 && ranking.extensions(stem) > 0) / members.len() as f32;
    }
}

impl Record {
    fn describe(&self, classes: &Classes, members: &[Item], x: &mut [f32; FEATURES_PER_HINT]) {
        if members.iter().all(|&item| classes.mates(item).len() == 1) {
            return;
        }
        let scale = (self.all.edges + 1.0) / (self.all.exposure + 1.0);
        let surplus = |tally: Tally, prior: f32| ((tally.edges + prior) / (tally.exposure * scale + prior)).ln();
        let cell = self.cells.get(&classes.cell(members)).copied().unwrap_or_default();
        let own = || members.iter().map(|&item| classes.of(item));
        x[SAME_CLASS] = f32::from(own().array_combinations().any(|[a, b]| a == b));
        x[CELL_EDGES] = cell.edges.ln_1p();
        x[CELL_SURPLUS] = surplus(cell, CELL_PRIOR);
        x[CLASS_SURPLUS] = own().map(|class| surplus(self.classes[class], CLASS_PRIOR)).sum();
        let columns: SmallVec<_, 8> = own().map(|class| &self.columns[class]).collect();
        x[CELL_CLEARED] = f32::from(ItemSet::have_common_item(&columns));
    }
}

//! What the confirmed edges and the cleared sets say about a set that is still open, as numbers.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::features::*;
use crate::evidence::Evidence;
use crate::lattice::{Item, ItemSet};
use crate::strategy::guided::tuning::structure::*;
use crate::strategy::hint::{Members, key, key_of};

/// An edge less one item.
#[derive(Clone)]
struct Stem {
    members: Members,
    /// By place: the busy items that make it an edge, and those known not to.
    completes: ItemSet,
    fails: ItemSet,
}

/// An item that is in some edge.
#[derive(Clone, Default)]
struct Busy {
    item: Item,
    degree: u32,
    /// The stems that it completes.
    stems: Vec<u32>,
    /// By place: how this item did on the stems that the other completes.
    swaps: FxHashMap<u32, Swaps>,
    /// By place: the number of edges that hold both.
    together: FxHashMap<u32, u32>,
    neighbours: Vec<Neighbour>,
    /// For each grade, the no-pools that hold it or an item so like it.
    cleared_with: [ItemSet; GRADES.len()],
    /// The logarithm of the number of items that it is interchangeable with, itself included.
    ln_class: f32,
}

#[derive(Clone, Copy, Default)]
struct Swaps {
    held: u32,
    refuted: u32,
}

#[derive(Clone)]
struct Neighbour {
    place: u32,
    /// How strongly its edge on a stem speaks for ours, and its failure against.
    for_us: f32,
    against_us: f32,
    likeness: f32,
}

#[derive(Clone)]
pub struct Structure {
    /// Each item's place among the busy ones.
    places: Vec<Option<u32>>,
    busy: Vec<Busy>,
    stems: Vec<Stem>,
    stem_by_key: FxHashMap<u64, u32>,
    /// For each item, the edges it would have been in so far if all items were alike.
    exposure: Vec<f32>,
    /// For each item, the logarithms of its smoothed degree and exposure, against their means.
    activity: Vec<[f32; 2]>,
    stale: bool,
}

impl Swaps {
    /// The surprise, in nats, if the next swap were refuted.
    fn strength(self) -> f32 {
        (1.0 + self.held as f32 / (self.refuted as f32 + 1.0)).ln()
    }
}

impl Structure {
    pub fn new(items: usize) -> Self {
        Self {
            places: vec![None; items],
            busy: Vec::new(),
            stems: Vec::new(),
            stem_by_key: FxHashMap::default(),
            exposure: vec![0.0; items],
            activity: vec![[0.0; 2]; items],
            stale: false,
        }
    }

    /// Notes that sets like `members`, worth `edges` expected edges, were settled.
    pub fn expose(&mut self, members: &[Item], edges: f32) {
        members.iter().for_each(|&item| self.exposure[item as usize] += edges);
        self.stale = true;
    }

    pub fn add_no(&mut self, pool: &ItemSet) {
        self.stale = true;
        let places = self.places_in(pool);
        for stem in 0..self.stems.len() {
            if pool.contains_all(&self.stems[stem].members) {
                self.refute(stem, places.clone());
            }
        }
    }

    pub fn add_edge(&mut self, edge: &[Item], evidence: &Evidence) {
        self.stale = true;
        let places: Vec<u32> = edge.iter().map(|&item| self.place(item, evidence)).collect();
        for (&item, &place) in edge.iter().zip(&places) {
            let busy = &mut self.busy[place as usize];
            busy.degree += 1;
            places
                .iter()
                .filter(|&&other| other != place)
                .for_each(|&other| *busy.together.entry(other).or_default() += 1);
            if edge.len() > 1 {
                let stem = self.stem(edge.iter().copied().filter(|&other| other != item).collect(), evidence);
                self.complete(stem, place);
            }
        }
    }

    /// Brings the derived figures up to date. Call it before [`Self::features`].
    pub fn settle(&mut self, evidence: &Evidence) {
        if !std::mem::take(&mut self.stale) || self.busy.is_empty() {
            return;
        }
        let count = self.places.len() as f32;
        let mean_degree = self.busy.iter().map(|busy| busy.degree as f32).sum::<f32>() / count;
        let mean_exposure = self.exposure.iter().sum::<f32>() / count;
        let scale = mean_degree / mean_exposure.max(1e-9);
        for ((activity, place), exposure) in self.activity.iter_mut().zip(&self.places).zip(&self.exposure) {
            let degree = place.map_or(0.0, |place| self.busy[place as usize].degree as f32);
            *activity = [degree, exposure * scale].map(|value| ((value + SMOOTHING) / (mean_degree + SMOOTHING)).ln());
        }
        for place in 0..self.busy.len() {
            let neighbour = |(&other, &ours): (&u32, &Swaps)| {
                let theirs = self.busy[other as usize].swaps[&(place as u32)];
                let likeness = ours.held as f32 / (ours.held + ours.refuted + theirs.refuted + 1) as f32;
                (other, ours, theirs, likeness)
            };
            let mut all: Vec<_> = self.busy[place].swaps.iter().map(neighbour).collect();
            if all.len() > NEIGHBOURS {
                all.select_nth_unstable_by(NEIGHBOURS, |a, b| b.3.total_cmp(&a.3));
                all.truncate(NEIGHBOURS);
            }
            let described = all.into_iter().map(|(place, ours, theirs, likeness)| Neighbour {
                place,
                for_us: ours.strength(),
                against_us: theirs.strength(),
                likeness,
            });
            let neighbours: Vec<Neighbour> = described.collect();
            let column = |place: usize| evidence.no_pools().column(self.busy[place].item);
            let mut cleared_with = GRADES.map(|_| ItemSet::new());
            let mut pools = column(place).clone();
            let mut above = f32::MAX;
            for (cleared, grade) in cleared_with.iter_mut().zip(GRADES).rev() {
                let alike = neighbours.iter().filter(|neighbour| (grade..above).contains(&neighbour.against_us));
                alike.for_each(|neighbour| pools.union_with(column(neighbour.place as usize)));
                (*cleared, above) = (pools.clone(), grade);
            }
            let busy = &mut self.busy[place];
            busy.ln_class = neighbours.iter().map(|neighbour| neighbour.likeness.powi(2)).sum::<f32>().ln_1p();
            (busy.neighbours, busy.cleared_with) = (neighbours, cleared_with);
        }
    }

    pub fn features(&self, members: &[Item], evidence: &Evidence) -> Features {
        let mut x = [0.0; FEATURES];
        let share = 1.0 / members.len() as f32;
        let mut places = Members::new();
        for &item in members {
            let [degree, exposure] = self.activity[item as usize];
            x[DEGREE] += degree;
            x[SURPLUS] += degree - exposure;
            places.extend(self.places[item as usize]);
        }
        if places.is_empty() || members.len() == 1 {
            return Features { kind: Kind::Unrelated, is_hinted: false, is_unsought: false, values: x[..].into() };
        }
        x[BUSY_ITEMS] = places.len() as f32;
        x[ALL_BUSY] = f32::from(places.len() == members.len());
        let pairs = (members.len() * (members.len() - 1) / 2) as f32;
        for (at, &place) in places.iter().enumerate() {
            let busy = &self.busy[place as usize];
            for other in &places[..at] {
                if let Some(&edges) = busy.together.get(other) {
                    x[PAIRS_MET] += 1.0 / pairs;
                    x[PAIR_DEGREE] += (edges as f32).ln() / pairs;
                } else if let Some(swaps) = busy.swaps.get(other) {
                    let theirs = self.busy[*other as usize].swaps[&place];
                    x[HOLDS_TWINS] = x[HOLDS_TWINS].max(swaps.strength().min(theirs.strength()));
                }
            }
        }
        let whole = key(members);
        let mut weakest = f32::MAX;
        for &item in members {
            let Some(&stem) = self.stem_by_key.get(&(whole ^ key_of(item))) else {
                weakest = 0.0;
                continue;
            };
            let stem = &self.stems[stem as usize];
            if members.len() > 2 {
                let completions = stem.completes.len() as f32;
                x[STEMS_KNOWN] += share;
                x[STEM_DEGREE] += completions.ln() * share;
                x[STEM_UNTRIED] += (1.0 - stem.fails.len() as f32 / self.busy.len() as f32) * share;
            }
            let neighbours = self.places[item as usize].map_or(&[][..], |place| &self.busy[place as usize].neighbours);
            let (mut best_for, mut best_against, mut votes_for, mut votes_against) = (0f32, 0f32, 0f32, 0f32);
            for neighbour in neighbours {
                let vote = neighbour.likeness.powi(3);
                if stem.completes.contains(neighbour.place) {
                    best_for = best_for.max(neighbour.for_us);
                    votes_for += vote;
                } else if stem.fails.contains(neighbour.place) {
                    best_against = best_against.max(neighbour.against_us);
                    votes_against += vote;
                }
            }
            x[BEST_ANALOGY] = x[BEST_ANALOGY].max(best_for);
            x[MEAN_ANALOGY] += best_for * share;
            x[COUNTER_ANALOGY] = x[COUNTER_ANALOGY].max(best_against);
            x[VOTE] += ((votes_for + QUORUM) / (votes_against + QUORUM)).ln() * share;
            weakest = weakest.min(best_for);
        }
        x[CLASSES] = places.iter().map(|&place| self.busy[place as usize].ln_class).sum();
        x[FIRST_ANALOGY] = x[BEST_ANALOGY].min(FIRST_SWAP);
        let grades = (0..GRADES.len()).take_while(|&grade| self.is_cleared_by_likes(members, grade, evidence)).count();
        x[CLEARED_BY_LIKES] = grades as f32;
        x[WORST_ANALOGY] = weakest;
        let kind = if x[BEST_ANALOGY] > 0.0 {
            Kind::Analogue
        } else if x[STEMS_KNOWN] > 0.0 {
            Kind::Sibling
        } else {
            Kind::Unrelated
        };
        Features { kind, is_hinted: false, is_unsought: false, values: x[..].into() }
    }

    /// The items whose edges speak for `item` in their place, with at least this `likeness`.
    pub fn likes(&self, item: Item, likeness: f32) -> impl Iterator<Item = Item> {
        let neighbours = self.places[item as usize].map_or(&[][..], |place| &self.busy[place as usize].neighbours);
        neighbours
            .iter()
            .filter(move |other| other.likeness >= likeness)
            .map(|other| self.busy[other.place as usize].item)
    }

    /// Whether a no-pool holds each of `members` or an item like it.
    fn is_cleared_by_likes(&self, members: &[Item], grade: usize, evidence: &Evidence) -> bool {
        let column = |&item: &Item| match self.places[item as usize] {
            Some(place) => &self.busy[place as usize].cleared_with[grade],
            None => evidence.no_pools().column(item),
        };
        ItemSet::have_common_item(&members.iter().map(column).collect::<SmallVec<_, 8>>())
    }

    fn places_in(&self, pool: &ItemSet) -> ItemSet {
        (0..).zip(&self.busy).filter(|(_, busy)| pool.contains(busy.item)).map(|(place, _)| place).collect()
    }

    fn place(&mut self, item: Item, evidence: &Evidence) -> u32 {
        *self.places[item as usize].get_or_insert_with(|| {
            let place = self.busy.len() as u32;
            self.busy.push(Busy { item, ..Busy::default() });
            for stem in &mut self.stems {
                if !evidence.no_pools().supersets(stem.members.iter().copied().chain([item])).is_empty() {
                    stem.fails.insert(place);
                }
            }
            place
        })
    }

    fn stem(&mut self, members: Members, evidence: &Evidence) -> usize {
        if let Some(&stem) = self.stem_by_key.get(&key(&members)) {
            return stem as usize;
        }
        let (stem, pools) = (self.stems.len(), evidence.no_pools());
        let around = pools.supersets(members.iter().copied());
        let cleared = (0..).zip(&self.busy).filter(|(_, busy)| !around.is_disjoint(pools.column(busy.item)));
        let cleared = cleared.map(|(place, _)| place).collect();
        self.stem_by_key.insert(key(&members), stem as u32);
        self.stems.push(Stem { members, completes: ItemSet::new(), fails: ItemSet::new() });
        self.refute(stem, cleared);
        stem
    }

    /// Notes that none of `places` completes the stem.
    fn refute(&mut self, stem: usize, mut places: ItemSet) {
        let stem = &mut self.stems[stem];
        stem.members.iter().filter_map(|&item| self.places[item as usize]).for_each(|own| places.remove(own));
        places.subtract(&stem.fails);
        places.subtract(&stem.completes);
        stem.fails.union_with(&places);
        for place in &places {
            let swaps = &mut self.busy[place as usize].swaps;
            for other in &stem.completes {
                swaps.entry(other).and_modify(|swaps| swaps.refuted += 1);
            }
        }
    }

    fn complete(&mut self, stem: usize, place: u32) {
        self.stems[stem].fails.remove(place);
        for other in &self.stems[stem].fails {
            self.busy[other as usize].swaps.entry(place).and_modify(|swaps| swaps.refuted += 1);
        }
        for other in self.stems[stem].completes.iter().take(MOST_COMPLETIONS) {
            for (ours, theirs) in [(place, other), (other, place)] {
                if !self.busy[ours as usize].swaps.contains_key(&theirs) {
                    let stems = self.busy[theirs as usize].stems.iter();
                    let refuted = stems.filter(|&&stem| self.stems[stem as usize].fails.contains(ours)).count() as u32;
                    self.busy[ours as usize].swaps.insert(theirs, Swaps { held: 0, refuted });
                }
                self.busy[ours as usize].swaps.entry(theirs).and_modify(|swaps| swaps.held += 1);
            }
        }
        self.stems[stem].completes.insert(place);
        self.busy[place as usize].stems.push(stem as u32);
    }
}

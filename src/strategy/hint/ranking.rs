//! Scored sets by rank, and what the best of them say of their parts and items.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Members, key, key_of, without};
use crate::lattice::{Item, ln_choose};

/// Parts and twins are taken from the better half of the sets, and from no more than this many.
const MOST_LEADERS: usize = 20_000;
/// A larger set says next to nothing of its parts.
const LARGEST_LEADER: usize = 8;
/// Two items are twins if this share of the stems that either completes is completed by both.
const TWIN_SHARE: f64 = 0.8;
/// A stem with more completions says little of any two, and the pairs among them grow too fast.
const MOST_COMPLETIONS: usize = 32;

/// Where a score stands from either end, as minus the logarithm of the share of the scores beyond it, less its mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rank {
    pub top: f32,
    pub bottom: f32,
}

#[derive(Debug)]
pub struct Ranking {
    /// Best first.
    pub sets: Vec<Members>,
    ranks: FxHashMap<u64, Rank>,
    leaders: usize,
    /// For each leader less one item, the items that complete it.
    stems: FxHashMap<u64, Members>,
    /// By size: the logarithm of the number of all sets for each scored one, and for each stem.
    rarities: FxHashMap<usize, [f32; 2]>,
}

impl Ranking {
    pub(super) fn new(items: usize, mut scores: Vec<(Members, f64)>) -> Self {
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let count = scores.len();
        let surprise = |place: usize| (count as f64 / (place as f64 + 0.5)).ln() - 1.0;
        let (mut ranks, mut start, mut leaders) = (FxHashMap::default(), 0, 0);
        for tie in scores.chunk_by(|a, b| a.1 == b.1) {
            let mean = |first: usize| ((first..first + tie.len()).map(surprise).sum::<f64>() / tie.len() as f64) as f32;
            let rank = Rank { top: mean(start), bottom: mean(count - start - tie.len()) };
            ranks.extend(tie.iter().map(|(set, _)| (key(set), rank)));
            start += tie.len();
            if leaders == 0 || 2 * start <= count {
                leaders = start.min(MOST_LEADERS);
            }
        }
        let sets = scores.into_iter().map(|(set, _)| set).collect();
        let mut ranking = Self { sets, ranks, leaders, stems: FxHashMap::default(), rarities: FxHashMap::default() };
        ranking.index(items);
        ranking
    }

    fn index(&mut self, items: usize) {
        let (mut stems, mut counts) = (FxHashMap::<u64, Members>::default(), FxHashMap::<usize, [f64; 2]>::default());
        self.sets.iter().for_each(|set| counts.entry(set.len()).or_default()[0] += 1.0);
        for (set, item) in self.completions() {
            let completions = stems.entry(key(set) ^ key_of(item)).or_default();
            counts.entry(set.len() - 1).or_default()[1] += f64::from(completions.is_empty());
            completions.push(item);
        }
        let rarity = |size: usize, count: f64| (ln_choose(items, size) - count.max(1.0).ln()) as f32;
        self.rarities =
            counts.into_iter().map(|(size, counts)| (size, counts.map(|count| rarity(size, count)))).collect();
        self.stems = stems;
    }

    /// Each leader that has parts, with each of its items.
    fn completions(&self) -> impl Iterator<Item = (&Members, Item)> {
        let leaders = self.sets[..self.leaders].iter().filter(|set| (2..=LARGEST_LEADER).contains(&set.len()));
        leaders.flat_map(|set| set.iter().map(move |&item| (set, item)))
    }

    /// Of the set with this [`key`], if it has a score.
    pub fn rank(&self, key: u64) -> Option<Rank> {
        self.ranks.get(&key).copied()
    }

    /// How many of the best sets are the set with this [`key`] and one item more.
    pub fn extensions(&self, key: u64) -> usize {
        self.stems.get(&key).map_or(0, Members::len)
    }

    /// How rare scored sets are among all of this size, and how rare their parts, as logarithms.
    pub fn rarity(&self, size: usize) -> [f32; 2] {
        self.rarities.get(&size).copied().unwrap_or_default()
    }

    /// The best sets less one item, with repeats.
    pub fn parts(&self) -> impl Iterator<Item = Members> {
        self.completions().map(|(set, item)| without(set, item))
    }

    /// For each item, the logarithm of its weight in the scored sets against the mean item's.
    pub(super) fn levels(&self, items: usize) -> Vec<f32> {
        let mut weights = vec![0.0; items];
        for set in &self.sets {
            let weight = (self.ranks[&key(set)].top + 1.0).powi(2);
            set.iter().for_each(|&item| weights[item as usize] += weight);
        }
        let mean = weights.iter().sum::<f32>() / items as f32;
        weights.into_iter().map(|weight| ((weight + 1.0) / (mean + 1.0)).ln()).collect()
    }

    /// For each item, the first of the items that stand in for it in the best sets.
    pub(super) fn twins(&self, items: usize) -> Vec<Option<Item>> {
        let (mut degrees, mut shared) = (vec![0usize; items], FxHashMap::<(Item, Item), usize>::default());
        for completions in self.stems.values().filter(|completions| completions.len() <= MOST_COMPLETIONS) {
            for (at, &item) in completions.iter().enumerate() {
                degrees[item as usize] += 1;
                completions[..at]
                    .iter()
                    .for_each(|&other| *shared.entry((item.min(other), item.max(other))).or_default() += 1);
            }
        }
        let mut firsts: Vec<Option<Item>> = (0..items as Item).map(Some).collect();
        for ((first, second), both) in shared.into_iter().sorted_unstable() {
            let either = degrees[first as usize] + degrees[second as usize] - both;
            if both as f64 >= TWIN_SHARE * either as f64 && firsts[second as usize] == Some(second) {
                firsts[second as usize] = firsts[first as usize];
            }
        }
        firsts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranking(scores: &[(&[Item], f64)]) -> Ranking {
        Ranking::new(10, scores.iter().map(|&(set, score)| (set.into(), score)).collect())
    }

    #[test]
    fn only_the_order_of_scores_counts_and_ties_share_a_rank() {
        let ranks = |scale: f64| {
            let ranking = ranking(&[(&[0], 1.0), (&[1], scale), (&[2], 1.0), (&[3], -scale)]);
            [0, 1, 2, 3].map(|item| ranking.rank(key(&[item])).unwrap())
        };
        let [tied, best, also_tied, worst] = ranks(2.0);
        assert_eq!(ranks(2.0), ranks(1e300));
        assert_eq!((tied, best.top), (also_tied, worst.bottom));
        assert!(best.top > tied.top && tied.top > worst.top);
    }

    #[test]
    fn items_with_the_same_partners_are_twins() {
        let ranking = ranking(&[(&[0, 5], 1.0), (&[1, 5], 1.0), (&[0, 6, 7], 1.0), (&[1, 6, 7], 1.0), (&[2, 5], 1.0)]);
        assert_eq!(ranking.twins(10)[..3], [Some(0), Some(0), Some(2)]);
        assert_eq!(ranking.extensions(key(&[6, 7])), 2);
    }
}

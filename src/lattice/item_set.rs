//! A set of items as a bit vector.

use std::cmp::Ordering;
use std::fmt;

use smallvec::SmallVec;

/// An item's position in its session's list.
pub type Item = u32;

const BITS: usize = u64::BITS as usize;

/// A set of items. Sets of up to 256 items need no allocation.
///
/// Trailing zero words are never kept, so that equal sets are equal word by word.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct ItemSet {
    words: SmallVec<u64, 4>,
}

impl Clone for ItemSet {
    fn clone(&self) -> Self {
        Self { words: self.words[..].into() }
    }
}

impl ItemSet {
    pub fn new() -> Self {
        Self::default()
    }

    /// The items `0..count`.
    pub fn full(count: usize) -> Self {
        let mut words = SmallVec::from_elem(u64::MAX, count / BITS);
        words.push((1 << (count % BITS)) - 1);
        Self { words }.trimmed()
    }

    /// Item `i` is bit `i % 64` of word `i / 64`.
    pub fn from_words(words: &[u64]) -> Self {
        Self { words: words.into() }.trimmed()
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    #[inline]
    pub fn contains(&self, item: Item) -> bool {
        self.words.get(item as usize / BITS).is_some_and(|word| word >> (item as usize % BITS) & 1 == 1)
    }

    #[inline]
    pub fn contains_all(&self, items: &[Item]) -> bool {
        items.iter().all(|&item| self.contains(item))
    }

    #[inline]
    pub fn insert(&mut self, item: Item) {
        let at = item as usize / BITS;
        if at >= self.words.len() {
            self.words.resize(at + 1, 0);
        }
        self.words[at] |= 1 << (item as usize % BITS);
    }

    #[inline]
    pub fn remove(&mut self, item: Item) {
        if let Some(word) = self.words.get_mut(item as usize / BITS) {
            *word &= !(1 << (item as usize % BITS));
            self.trim();
        }
    }

    pub fn with(&self, item: Item) -> Self {
        let mut set = self.clone();
        set.insert(item);
        set
    }

    pub fn without(&self, item: Item) -> Self {
        let mut set = self.clone();
        set.remove(item);
        set
    }

    /// The items in rising order.
    pub fn iter(&self) -> Items<'_> {
        Items { words: self.words.iter(), word: 0, next_base: 0 }
    }

    pub fn first(&self) -> Option<Item> {
        self.iter().next()
    }

    pub fn last(&self) -> Option<Item> {
        self.words.last().map(|word| ((self.words.len() - 1) * BITS) as Item + word.ilog2())
    }

    /// The item with `rank` smaller ones before it.
    pub fn nth(&self, mut rank: usize) -> Option<Item> {
        for (at, &word) in self.words.iter().enumerate() {
            let ones = word.count_ones() as usize;
            if rank < ones {
                let rest = (0..rank).fold(word, |word, _| word & (word - 1));
                return Some((at * BITS) as Item + rest.trailing_zeros());
            }
            rank -= ones;
        }
        None
    }

    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.words.len() <= other.words.len() && self.pairs(other).all(|(ours, theirs)| ours & !theirs == 0)
    }

    #[inline]
    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.pairs(other).all(|(ours, theirs)| ours & theirs == 0)
    }

    /// The size of the intersection, without building it.
    #[inline]
    pub fn common(&self, other: &Self) -> usize {
        self.pairs(other).map(|(ours, theirs)| (ours & theirs).count_ones() as usize).sum()
    }

    #[inline]
    pub fn intersect_with(&mut self, other: &Self) {
        self.words.truncate(other.words.len());
        self.combine(other, |ours, theirs| ours & theirs);
    }

    #[inline]
    pub fn union_with(&mut self, other: &Self) {
        if self.words.len() < other.words.len() {
            self.words.resize(other.words.len(), 0);
        }
        self.combine(other, |ours, theirs| ours | theirs);
    }

    #[inline]
    pub fn subtract(&mut self, other: &Self) {
        self.combine(other, |ours, theirs| ours & !theirs);
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let mut set = self.clone();
        set.intersect_with(other);
        set
    }

    pub fn union(&self, other: &Self) -> Self {
        let mut set = self.clone();
        set.union_with(other);
        set
    }

    pub fn difference(&self, other: &Self) -> Self {
        let mut set = self.clone();
        set.subtract(other);
        set
    }

    #[inline]
    fn pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (u64, u64)> + 'a {
        self.words.iter().copied().zip(other.words.iter().copied())
    }

    #[inline]
    fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        for (ours, &theirs) in self.words.iter_mut().zip(other.words.iter()) {
            *ours = operation(*ours, theirs);
        }
        self.trim();
    }

    #[inline]
    fn trim(&mut self) {
        while self.words.last() == Some(&0) {
            self.words.pop();
        }
    }

    fn trimmed(mut self) -> Self {
        self.trim();
        self
    }
}

/// The items of a set, in rising order.
#[derive(Clone)]
pub struct Items<'a> {
    words: std::slice::Iter<'a, u64>,
    word: u64,
    next_base: Item,
}

impl Iterator for Items<'_> {
    type Item = Item;

    #[inline]
    fn next(&mut self) -> Option<Item> {
        while self.word == 0 {
            self.word = *self.words.next()?;
            self.next_base += u64::BITS;
        }
        let bit = self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(self.next_base - u64::BITS + bit)
    }
}

impl<'a> IntoIterator for &'a ItemSet {
    type Item = Item;
    type IntoIter = Items<'a>;

    fn into_iter(self) -> Items<'a> {
        self.iter()
    }
}

impl Extend<Item> for ItemSet {
    fn extend<I: IntoIterator<Item = Item>>(&mut self, items: I) {
        items.into_iter().for_each(|item| self.insert(item));
    }
}

impl FromIterator<Item> for ItemSet {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        let mut set = Self::new();
        set.extend(items);
        set
    }
}

impl From<&[Item]> for ItemSet {
    fn from(items: &[Item]) -> Self {
        items.iter().copied().collect()
    }
}

impl<const N: usize> From<[Item; N]> for ItemSet {
    fn from(items: [Item; N]) -> Self {
        items.into_iter().collect()
    }
}

/// Smaller sets first, then by their items: the order in which results are shown.
impl Ord for ItemSet {
    fn cmp(&self, other: &Self) -> Ordering {
        self.len().cmp(&other.len()).then_with(|| self.iter().cmp(other))
    }
}

impl PartialOrd for ItemSet {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for ItemSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self).finish()
    }
}

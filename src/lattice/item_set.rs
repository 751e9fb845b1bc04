//! A set of items: a bit vector, or a list where that would be nearly all zeros.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use Form::{Bits, List};

/// An item's position in its session's list.
pub type Item = u32;

const BITS: usize = u64::BITS as usize;
/// A set is thin if it reaches this far, with at most one item in so many.
const THIN_FROM: usize = 1024;
const THIN_SPACING: usize = 256;

type Words = SmallVec<u64, 4>;

/// A set of items. One within the first 256 needs no allocation, and a small one takes little memory wherever it lies.
#[derive(Clone)]
pub struct ItemSet(Form);

enum Form {
    /// Trailing zero words are never kept.
    Bits(Words),
    /// In rising order, and always thin.
    List(SmallVec<Item, 4>),
}

impl Clone for Form {
    #[inline]
    fn clone(&self) -> Self {
        match self {
            Bits(words) => Bits(words[..].into()),
            List(items) => List(items[..].into()),
        }
    }
}

fn is_thin(last: Item, count: impl FnOnce() -> usize) -> bool {
    last as usize >= THIN_FROM && count() * THIN_SPACING <= last as usize
}

/// The place of an item's word, and its bit there.
#[inline]
fn locate(item: Item) -> (usize, u64) {
    (item as usize / BITS, 1 << (item as usize % BITS))
}

#[inline]
fn trim(words: &mut Words) {
    while words.last() == Some(&0) {
        words.pop();
    }
}

#[inline]
fn combine(ours: &mut Words, theirs: &[u64], operation: impl Fn(u64, u64) -> u64) {
    ours.iter_mut().zip(theirs).for_each(|(ours, &theirs)| *ours = operation(*ours, theirs));
    trim(ours);
}

fn pack(items: &[Item]) -> Words {
    let mut words = SmallVec::from_elem(0, items.last().map_or(0, |&last| last as usize / BITS + 1));
    items.iter().map(|&item| locate(item)).for_each(|(at, bit)| words[at] |= bit);
    words
}

impl ItemSet {
    pub fn new() -> Self {
        Self(Bits(Words::new()))
    }

    /// The items `0..count`.
    pub fn full(count: usize) -> Self {
        let mut words = SmallVec::from_elem(u64::MAX, count / BITS);
        words.push((1 << (count % BITS)) - 1);
        trim(&mut words);
        Self(Bits(words))
    }

    /// Item `i` is bit `i % 64` of word `i / 64`.
    pub fn from_words(words: &[u64]) -> Self {
        let mut words = words.into();
        trim(&mut words);
        Self(Bits(words))
    }

    pub fn words(&self) -> Cow<'_, [u64]> {
        match &self.0 {
            Bits(words) => words[..].into(),
            List(items) => pack(items).to_vec().into(),
        }
    }

    /// The number of its words.
    pub fn width(&self) -> usize {
        self.last().map_or(0, |last| last as usize / BITS + 1)
    }

    /// The memory that its items take.
    pub fn bytes(&self) -> usize {
        match &self.0 {
            Bits(words) => size_of_val(&words[..]),
            List(items) => size_of_val(&items[..]),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Bits(words) => words.iter().map(|word| word.count_ones() as usize).sum(),
            List(items) => items.len(),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(&self.0, Bits(words) if words.is_empty())
    }

    #[inline]
    pub fn contains(&self, item: Item) -> bool {
        self.contains_all(&[item])
    }

    #[inline]
    pub fn contains_all(&self, items: &[Item]) -> bool {
        match &self.0 {
            Bits(words) => {
                let words = &words[..];
                items
                    .iter()
                    .map(|&item| locate(item))
                    .all(|(at, bit)| words.get(at).is_some_and(|word| word & bit != 0))
            }
            List(own) => lists_all(own, items),
        }
    }

    #[inline]
    pub fn insert(&mut self, item: Item) {
        let (at, bit) = locate(item);
        match &mut self.0 {
            Bits(words) if at < words.len() => words[at] |= bit,
            _ => self.grow(item),
        }
    }

    /// Inserts an item that has no word yet.
    fn grow(&mut self, item: Item) {
        let (at, bit) = locate(item);
        // Counting only when the width passes a power of two keeps a long run of insertions linear.
        if matches!(&self.0, Bits(words) if at >= words.len().next_power_of_two()) && is_thin(item, || self.len() + 1) {
            self.0 = List(self.iter().collect());
        }
        match &mut self.0 {
            Bits(words) => {
                words.resize(at + 1, 0);
                words[at] = bit;
            }
            List(items) if let Err(place) = items.binary_search(&item) => items.insert(place, item),
            List(_) => {}
        }
        self.pack_unless_thin();
    }

    #[inline]
    pub fn remove(&mut self, item: Item) {
        let (at, bit) = locate(item);
        match &mut self.0 {
            Bits(words) if at < words.len() => {
                words[at] &= !bit;
                trim(words);
            }
            Bits(_) => {}
            List(_) => self.retain(|other| other != item),
        }
    }

    #[cold]
    fn retain(&mut self, stays: impl Fn(Item) -> bool) {
        match &mut self.0 {
            List(items) => items.retain(|&item| stays(item)),
            Bits(_) => *self = self.iter().filter(|&item| stays(item)).collect(),
        }
        self.pack_unless_thin();
    }

    fn pack_unless_thin(&mut self) {
        if let List(items) = &self.0
            && !items.last().is_some_and(|&last| is_thin(last, || items.len()))
        {
            self.0 = Bits(pack(items));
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
    #[inline]
    pub fn iter(&self) -> Items<'_> {
        let (words, listed): (&[u64], &[Item]) = match &self.0 {
            Bits(words) => (words, &[]),
            List(items) => (&[], items),
        };
        Items { words: words.iter(), listed: listed.iter(), word: 0, next_base: 0 }
    }

    pub fn first(&self) -> Option<Item> {
        self.iter().next()
    }

    #[inline]
    pub fn last(&self) -> Option<Item> {
        match &self.0 {
            Bits(words) => words.last().map(|word| ((words.len() - 1) * BITS) as Item + word.ilog2()),
            List(items) => items.last().copied(),
        }
    }

    /// The item with `rank` smaller ones before it.
    pub fn nth(&self, mut rank: usize) -> Option<Item> {
        let Bits(words) = &self.0 else { return self.iter().nth(rank) };
        for (at, &word) in words.iter().enumerate() {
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
        match (&self.0, &other.0) {
            (Bits(ours), Bits(theirs)) => {
                ours.len() <= theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| ours & !theirs == 0)
            }
            (List(items), _) => other.contains_all(items),
            (Bits(_), List(items)) => self.iter().all(|item| lists_all(items, &[item])),
        }
    }

    #[inline]
    pub fn is_disjoint(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Bits(ours), Bits(theirs)) => ours.iter().zip(theirs).all(|(ours, theirs)| ours & theirs == 0),
            _ => self.common(other) == 0,
        }
    }

    /// Whether some item is in every one of `sets`, of which there is at least one.
    pub fn have_common_item(sets: &[&Self]) -> bool {
        let mut columns = SmallVec::<&[u64], 8>::new();
        for set in sets {
            match &set.0 {
                Bits(words) => columns.push(words),
                List(items) => return items.iter().any(|&item| sets.iter().all(|set| set.contains(item))),
            }
        }
        let width = columns.iter().map(|words| words.len()).min().unwrap_or(0);
        (0..width).any(|at| columns.iter().fold(u64::MAX, |all, words| all & words[at]) != 0)
    }

    /// The size of the intersection, without building it.
    #[inline]
    pub fn common(&self, other: &Self) -> usize {
        match (&self.0, &other.0) {
            (Bits(ours), Bits(theirs)) => {
                ours.iter().zip(theirs).map(|(ours, theirs)| (ours & theirs).count_ones() as usize).sum()
            }
            (List(items), _) => other.count_among(items),
            (_, List(items)) => self.count_among(items),
        }
    }

    fn count_among(&self, items: &[Item]) -> usize {
        items.iter().filter(|&&item| self.contains(item)).count()
    }

    #[inline]
    pub fn intersect_with(&mut self, other: &Self) {
        match (&mut self.0, &other.0) {
            (Bits(ours), Bits(theirs)) => {
                ours.truncate(theirs.len());
                combine(ours, theirs, |ours, theirs| ours & theirs);
            }
            (List(_), _) => self.retain(|item| other.contains(item)),
            (Bits(_), List(_)) => {
                let ours = std::mem::replace(self, other.clone());
                self.retain(|item| ours.contains(item));
            }
        }
    }

    #[inline]
    pub fn union_with(&mut self, other: &Self) {
        match (&mut self.0, &other.0) {
            (Bits(ours), Bits(theirs)) => {
                if ours.len() < theirs.len() {
                    ours.resize(theirs.len(), 0);
                }
                combine(ours, theirs, |ours, theirs| ours | theirs);
            }
            (_, List(_)) => self.extend(other),
            (List(_), Bits(_)) => {
                let ours = std::mem::replace(self, other.clone());
                self.extend(&ours);
            }
        }
    }

    #[inline]
    pub fn subtract(&mut self, other: &Self) {
        match (&mut self.0, &other.0) {
            (Bits(ours), Bits(theirs)) => combine(ours, theirs, |ours, theirs| ours & !theirs),
            (List(_), _) => self.retain(|item| !other.contains(item)),
            (Bits(_), List(items)) => items.iter().for_each(|&item| self.remove(item)),
        }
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
}

fn lists_all(list: &[Item], items: &[Item]) -> bool {
    items.iter().all(|item| list.binary_search(item).is_ok())
}

impl Default for ItemSet {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for ItemSet {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Bits(ours), Bits(theirs)) => ours == theirs,
            _ => self.last() == other.last() && self.iter().eq(other),
        }
    }
}

impl Eq for ItemSet {}

/// A thin set can have either form, and must hash alike in both.
impl Hash for ItemSet {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Bits(words) if !self.last().is_some_and(|last| is_thin(last, || self.len())) => words.hash(state),
            _ => self.iter().for_each(|item| item.hash(state)),
        }
    }
}

/// The items of a set, in rising order.
#[derive(Clone)]
pub struct Items<'a> {
    words: std::slice::Iter<'a, u64>,
    listed: std::slice::Iter<'a, Item>,
    word: u64,
    next_base: Item,
}

impl Iterator for Items<'_> {
    type Item = Item;

    #[inline]
    fn next(&mut self) -> Option<Item> {
        while self.word == 0 {
            let Some(&word) = self.words.next() else { return self.listed.next().copied() };
            self.word = word;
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

//! A family of small sets, in memory that follows their sizes and not the number of items.

use super::{Item, ItemSet};

/// Sets in the order they were added, as lists, with an index by item.
#[derive(Clone, Debug, Default)]
pub struct SmallSets {
    items: Vec<Item>,
    /// Where each set ends in `items`.
    ends: Vec<u32>,
    columns: Vec<Vec<u32>>,
    has_empty: bool,
}

impl SmallSets {
    pub fn push(&mut self, set: &ItemSet) {
        let width = set.last().map_or(0, |last| last as usize + 1);
        self.columns.resize(width.max(self.columns.len()), Vec::new());
        set.iter().for_each(|item| self.columns[item as usize].push(self.ends.len() as u32));
        self.items.extend(set);
        self.ends.push(self.items.len() as u32);
        self.has_empty |= set.is_empty();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn sets(&self) -> impl Iterator<Item = &[Item]> {
        (0..self.len() as u32).map(|member| self.get(member))
    }

    #[inline]
    fn get(&self, member: u32) -> &[Item] {
        let start = member.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.items[start as usize..self.ends[member as usize] as usize]
    }

    /// The members that hold `item`.
    #[inline]
    pub fn column(&self, item: Item) -> &[u32] {
        self.columns.get(item as usize).map_or(&[], Vec::as_slice)
    }

    pub fn has_subset_of(&self, pool: &ItemSet) -> bool {
        // Each set is reached once for each of its items, so the index pays only for a pool with few of them.
        if self.len() > pool.width() && 4 * pool.len() < self.columns.len() {
            self.has_empty || pool.iter().any(|item| self.completed_by(item, pool))
        } else {
            self.sets().any(|set| pool.contains_all(set))
        }
    }

    /// A member that holds `item` and lies in `pool`: what to look for after adding `item` to it.
    #[inline]
    pub fn completion(&self, item: Item, pool: &ItemSet) -> Option<&[Item]> {
        self.column(item).iter().map(|&member| self.get(member)).find(|set| pool.contains_all(set))
    }

    #[inline]
    pub fn completed_by(&self, item: Item, pool: &ItemSet) -> bool {
        self.completion(item, pool).is_some()
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        3 * size_of_val(&self.items[..]) + size_of_val(&self.ends[..]) + size_of_val(&self.columns[..])
    }
}

impl FromIterator<ItemSet> for SmallSets {
    fn from_iter<I: IntoIterator<Item = ItemSet>>(sets: I) -> Self {
        let mut family = Self::default();
        sets.into_iter().for_each(|set| family.push(&set));
        family
    }
}

//! A family of sets with an index by item.

use super::{Item, ItemSet};

/// Sets in the order they were added. Each item has a bit column over the members, so
/// "which members hold these items" is one AND per item.
///
/// A selection of members is an [`ItemSet`] of their positions.
#[derive(Clone, Debug, Default)]
pub struct Family {
    sets: Vec<ItemSet>,
    columns: Vec<ItemSet>,
    nothing: ItemSet,
}

impl Family {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn push(&mut self, set: ItemSet) {
        let width = set.last().map_or(0, |last| last as usize + 1);
        if width > self.columns.len() {
            self.columns.resize(width, ItemSet::new());
        }
        for item in &set {
            self.columns[item as usize].insert(self.sets.len() as u32);
        }
        self.sets.push(set);
    }

    pub fn len(&self) -> usize {
        self.sets.len()
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    pub fn sets(&self) -> &[ItemSet] {
        &self.sets
    }

    #[inline]
    pub fn get(&self, member: u32) -> &ItemSet {
        &self.sets[member as usize]
    }

    /// The members that hold `item`.
    #[inline]
    pub fn column(&self, item: Item) -> &ItemSet {
        self.columns.get(item as usize).unwrap_or(&self.nothing)
    }

    /// The members that hold all of `items`.
    pub fn supersets(&self, items: impl IntoIterator<Item = Item>) -> ItemSet {
        let mut items = items.into_iter();
        let Some(first) = items.next() else { return ItemSet::full(self.len()) };
        let mut members = self.column(first).clone();
        for item in items {
            if members.is_empty() {
                break;
            }
            members.intersect_with(self.column(item));
        }
        members
    }

    /// The members that lie in `pool`.
    pub fn subsets<'a>(&'a self, pool: &'a ItemSet) -> impl Iterator<Item = u32> + 'a {
        (0..).zip(&self.sets).filter(|(_, set)| set.is_subset(pool)).map(|(member, _)| member)
    }

    pub fn has_subset_of(&self, pool: &ItemSet) -> bool {
        self.subsets(pool).next().is_some()
    }

    /// Whether a member that holds `item` lies in `pool`: the test to make after adding `item` to it.
    pub fn completed_by(&self, item: Item, pool: &ItemSet) -> bool {
        self.column(item).iter().any(|member| self.get(member).is_subset(pool))
    }
}

impl Extend<ItemSet> for Family {
    fn extend<I: IntoIterator<Item = ItemSet>>(&mut self, sets: I) {
        sets.into_iter().for_each(|set| self.push(set));
    }
}

impl FromIterator<ItemSet> for Family {
    fn from_iter<I: IntoIterator<Item = ItemSet>>(sets: I) -> Self {
        let mut family = Self::new();
        family.extend(sets);
        family
    }
}

//! The paper's `h`: the terms that are known.

use rustc_hash::FxHashMap;

use crate::lattice::{Family, Item, ItemSet};

/// Terms over `V`, the variables that appear in them. These are numbered in order of appearance,
/// so each keeps its column of a cover-free family as `h` grows.
#[derive(Clone, Debug)]
pub struct Hypothesis {
    pub terms: Family,
    /// The item behind each variable.
    items: Vec<Item>,
    /// The items in no term.
    others: ItemSet,
}

impl Hypothesis {
    pub fn new<'a>(n: usize, edges: impl IntoIterator<Item = &'a ItemSet>) -> Self {
        let mut h = Self { terms: Family::new(), items: Vec::new(), others: ItemSet::full(n) };
        let mut variables: FxHashMap<Item, Item> = FxHashMap::default();
        for edge in edges {
            let number = |item| {
                *variables.entry(item).or_insert_with(|| {
                    h.items.push(item);
                    h.items.len() as Item - 1
                })
            };
            let term = edge.iter().map(number).collect();
            h.terms.push(term);
            h.others.subtract(edge);
        }
        h
    }

    /// `|V|`.
    pub fn width(&self) -> usize {
        self.items.len()
    }

    /// The paper's `a'`: `a` on `V`, and one everywhere else.
    pub fn pool(&self, a: &ItemSet) -> ItemSet {
        let mut pool = self.others.clone();
        pool.extend(a.iter().filter_map(|variable| self.items.get(variable as usize).copied()));
        pool
    }
}

//! The two kinds of sets that sweeps go through, each by a depth-first search.

use crate::lattice::search::{self, Cancel, DepthFirst, Queue, Space, Work};
use crate::lattice::{Family, Item, ItemSet};

/// The minimal sets that meet every term.
pub fn transversals(terms: Family) -> impl Iterator<Item = ItemSet> {
    let allowed = terms.sets().iter().flatten().collect();
    let root = Partial { chosen: ItemSet::new(), allowed, missed: ItemSet::full(terms.len()), once: ItemSet::new() };
    all(Transversals(terms), root)
}

/// Their number, or a smaller one that is at least `enough`. Groups of terms that share no variable multiply.
pub fn count_transversals(terms: &Family, enough: usize, cancel: &Cancel) -> f64 {
    let mut left = ItemSet::full(terms.len());
    let mut count = 1.0;
    while let Some(first) = left.first() {
        let (mut group, mut reached) = (Family::new(), ItemSet::from([first]));
        while let Some(member) = reached.first() {
            left.remove(member);
            group.push(terms.get(member).clone());
            terms.get(member).iter().for_each(|variable| reached.union_with(terms.column(variable)));
            reached.intersect_with(&left);
        }
        count *= transversals(group).take(enough).take_while(|_| !cancel.is_raised()).count() as f64;
    }
    count
}

/// The sets of at most `size` of `variables` that hold no term.
pub fn term_free_subsets(terms: Family, variables: Vec<Item>, size: usize) -> impl Iterator<Item = ItemSet> {
    all(TermFree { terms, variables, size }, (ItemSet::new(), 0))
}

fn all<S: Space>(mut space: S, root: S::Node) -> impl Iterator<Item = S::Found> {
    let (mut queue, mut work): (DepthFirst<S::Node>, _) = (vec![root], Work::unlimited());
    std::iter::from_fn(move || search::next(&mut space, &mut queue, &mut work).ok()?)
}

struct Transversals(Family);

struct Partial {
    chosen: ItemSet,
    allowed: ItemSet,
    /// The terms that hold none of `chosen`, and those that hold exactly one.
    missed: ItemSet,
    once: ItemSet,
}

impl Space for Transversals {
    type Node = Partial;
    type Found = ItemSet;

    fn refine(&mut self, mut node: Partial, queue: &mut impl Queue<Partial>, _: &mut Work) -> Option<ItemSet> {
        let terms = &self.0;
        let missed = node.missed.iter().map(|member| terms.get(member));
        let Some(term) = missed.min_by_key(|term| term.common(&node.allowed)) else { return Some(node.chosen) };
        for variable in &term.intersection(&node.allowed) {
            node.allowed.remove(variable);
            let met = terms.column(variable);
            let once = node.once.difference(met).union(&node.missed.intersection(met));
            // A minimal set has, for each of its variables, a term that no other meets.
            if node.once.is_disjoint(met) || node.chosen.iter().all(|other| !terms.column(other).is_disjoint(&once)) {
                let (chosen, missed) = (node.chosen.with(variable), node.missed.difference(met));
                queue.put(Partial { chosen, allowed: node.allowed.clone(), missed, once });
            }
        }
        None
    }
}

struct TermFree {
    terms: Family,
    variables: Vec<Item>,
    size: usize,
}

impl Space for TermFree {
    /// A set, and the position of the first variable that may join it.
    type Node = (ItemSet, usize);
    type Found = ItemSet;

    fn refine(&mut self, (set, from): Self::Node, queue: &mut impl Queue<Self::Node>, _: &mut Work) -> Option<ItemSet> {
        if set.len() < self.size {
            for (at, &variable) in self.variables.iter().enumerate().skip(from) {
                let grown = set.with(variable);
                if !self.terms.completed_by(variable, &grown) {
                    queue.put((grown, at + 1));
                }
            }
        }
        Some(set)
    }
}

//! The sets that best explain the answers on their own, by branch and bound after a beam search for a good start.

use std::collections::BTreeSet;

use super::patterns::{Counter, Itemset, after, grown};
use super::{Criteria, Cut, Listing};
use crate::evidence::Evidence;
use crate::lattice::ItemSet;
use crate::lattice::search::{self, DepthFirst, Queue, Space, Work};

/// The sets of each size that the beam keeps.
const BEAM_WIDTH: usize = 64;

/// A set, read as the rule "a pool reacts if and only if it holds these items".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suspect {
    pub items: ItemSet,
    /// The yes-pools and the no-pools that hold it.
    pub yes: usize,
    pub no: usize,
    /// The answers that the rule gets wrong: its zero-one loss.
    pub loss: usize,
}

/// Ordered best first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Scored {
    loss: usize,
    size: usize,
    items: Itemset,
    no: usize,
}

impl Evidence {
    /// The `top` patterns with the least loss, best first, and smaller ones first among equals.
    /// A set is left out unless each of its items sheds a no-pool, because it is as good without that item.
    pub fn suspects(&self, criteria: Criteria, top: usize, work: &mut Work) -> Listing<Suspect> {
        let counter = Counter { evidence: self, criteria };
        let (yes, no) = (self.yes_pools().len(), self.no_pools().len());
        let root = counter.roots().map(|items| Scored { loss: no, size: 0, items, no });
        let mut space = Best { counter, top, operator: Operator::Ideal, best: BTreeSet::new() };
        let mut beam = Beam { current: root.iter().cloned().collect(), next: BTreeSet::new() };
        let searched = search::next(&mut space, &mut beam, work).and_then(|_| {
            space.operator = Operator::Optimal;
            search::next(&mut space, &mut DepthFirst::from_iter(root), work)
        });
        let suspect =
            |Scored { loss, items, no, .. }| Suspect { items: items[..].into(), yes: yes + no - loss, no, loss };
        Listing { found: space.best.into_iter().map(suspect).collect(), cut: searched.err().map(|_| Cut::Work) }
    }
}

#[derive(Clone, Copy)]
enum Operator {
    /// Adds any item: for a search that drops most of its nodes.
    Ideal,
    /// Reaches each set once: for a complete search.
    Optimal,
}

struct Best<'a> {
    counter: Counter<'a>,
    top: usize,
    operator: Operator,
    best: BTreeSet<Scored>,
}

impl Best<'_> {
    /// Whether a set of `size` items or more, with `loss` or more, could be among the best.
    fn has_room_for(&self, loss: usize, size: usize) -> bool {
        self.best.len() < self.top || self.best.last().is_some_and(|worst| (loss, size) <= (worst.loss, worst.size))
    }

    /// Whether adding items to a set could make one of the best. That can shed no-pools, but never regain a yes-pool.
    fn is_promising(&self, loss: usize, no: usize, size: usize) -> bool {
        no > 0 && size < self.counter.criteria.max_size && self.has_room_for(loss - no, size + 1)
    }
}

impl Space for Best<'_> {
    type Node = Scored;
    /// The best are known only at the end.
    type Found = std::convert::Infallible;

    fn refine(&mut self, node: Scored, queue: &mut impl Queue<Scored>, work: &mut Work) -> Option<Self::Found> {
        let counter = self.counter;
        let is_pattern = |no| no <= counter.criteria.max_no;
        if is_pattern(node.no)
            && self.has_room_for(node.loss, node.size)
            && counter.needs_every_item(&node.items, node.no, work)
        {
            self.best.insert(node.clone());
            if self.best.len() > self.top {
                self.best.pop_last();
            }
        }
        if !self.is_promising(node.loss, node.no, node.size) {
            return None;
        }
        let first = match self.operator {
            Operator::Ideal => 0,
            Operator::Optimal => after(&node.items),
        };
        let (cover, size) = (counter.cover(&node.items, work), node.size + 1);
        for (item, yes, no) in counter.extensions(&cover, first, work) {
            let loss = counter.evidence.yes_pools().len() - yes + no;
            if no < node.no && (is_pattern(no) && self.has_room_for(loss, size) || self.is_promising(loss, no, size)) {
                queue.put(Scored { loss, size, items: grown(&node.items, item, work), no });
            }
        }
        None
    }
}

/// Breadth-first, keeping only the best of each level.
struct Beam {
    current: BTreeSet<Scored>,
    next: BTreeSet<Scored>,
}

impl Queue<Scored> for Beam {
    fn put(&mut self, node: Scored) {
        self.next.insert(node);
        if self.next.len() > BEAM_WIDTH {
            self.next.pop_last();
        }
    }

    fn take(&mut self) -> Option<Scored> {
        if self.current.is_empty() {
            std::mem::swap(&mut self.current, &mut self.next);
        }
        self.current.pop_first()
    }
}

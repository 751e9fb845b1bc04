//! The sets that are frequent in yes-pools and rare in no-pools, given by their two borders.
//!
//! Answers are counted as they are, so this works on noisy and contradictory data too.

use smallvec::SmallVec;

use super::Listing;
use crate::evidence::Evidence;
use crate::lattice::search::{self, BreadthFirst, DepthFirst, Queue, Space, Work};
use crate::lattice::{Item, ItemSet};

/// Steps charged for a queued node, so that the work limit bounds memory too.
const QUEUEING_STEPS: usize = 32;

/// A pattern is a set that meets all three.
#[derive(Clone, Copy, Debug)]
pub struct Criteria {
    /// It lies in at least this many yes-pools.
    pub min_yes: usize,
    /// It lies in at most this many no-pools.
    pub max_no: usize,
    /// It has at most this many items.
    pub max_size: usize,
}

/// A set as a list, in rising order. A queue holds millions, and a bit vector can take kilobytes.
pub(super) type Itemset = SmallVec<Item, 4>;

/// The pools that hold a set.
pub(super) struct Cover {
    pub yes: ItemSet,
    pub no: ItemSet,
}

/// Counts pools, and charges for it.
#[derive(Clone, Copy)]
pub(super) struct Counter<'a> {
    pub evidence: &'a Evidence,
    pub criteria: Criteria,
}

impl Counter<'_> {
    /// Steps for one operation on a [`Cover`].
    fn step(self) -> usize {
        1 + self.evidence.len() / 256
    }

    pub fn cover(self, set: &[Item], work: &mut Work) -> Cover {
        work.spend(2 * self.step() * (1 + set.len()));
        let items = || set.iter().copied();
        Cover { yes: self.evidence.yes_pools().supersets(items()), no: self.evidence.no_pools().supersets(items()) }
    }

    /// The items from `first` on that keep a set frequent, each with the yes-pools and no-pools then left.
    pub fn extensions(self, cover: &Cover, first: Item, work: &mut Work) -> Vec<(Item, usize, usize)> {
        let (yes_pools, no_pools) = (self.evidence.yes_pools(), self.evidence.no_pools());
        let items = first..self.evidence.rules().items as Item;
        work.spend(self.step() * items.len());
        let frequent = items
            .map(|item| (item, cover.yes.common(yes_pools.column(item))))
            .filter(|&(_, yes)| yes >= self.criteria.min_yes);
        frequent.map(|(item, yes)| (item, yes, cover.no.common(no_pools.column(item)))).collect()
    }

    /// Whether dropping any one item would put `set` in more than `no` no-pools.
    pub fn needs_every_item(self, set: &[Item], no: usize, work: &mut Work) -> bool {
        work.spend(self.step() * set.len() * set.len());
        let without = |item| set.iter().copied().filter(move |&other| other != item);
        set.iter().all(|&item| self.evidence.no_pools().supersets(without(item)).len() > no)
    }

    /// The empty set, if even that is frequent.
    pub fn roots(self) -> Option<Itemset> {
        (self.evidence.yes_pools().len() >= self.criteria.min_yes).then(Itemset::new)
    }
}

/// The optimal refinement operator adds only items after the last, so it reaches each set once.
pub(super) fn after(set: &[Item]) -> Item {
    set.last().map_or(0, |last| last + 1)
}

pub(super) fn grown(set: &[Item], item: Item, work: &mut Work) -> Itemset {
    work.spend(QUEUEING_STEPS);
    let mut grown = Itemset::from(set);
    grown.insert(set.partition_point(|&other| other < item), item);
    grown
}

impl Evidence {
    /// G, the minimal patterns. If they are cut, the smallest are kept.
    pub fn general_patterns(&self, criteria: Criteria, limit: usize, work: &mut Work) -> Listing {
        let counter = Counter { evidence: self, criteria };
        let mut queue: BreadthFirst<Itemset> = counter.roots().into_iter().collect();
        Listing::gather(limit, || search::next(&mut General(counter), &mut queue, work))
    }

    /// S, the maximal patterns: those that no frequent set holds, and those of the largest size allowed.
    pub fn specific_patterns(&self, criteria: Criteria, limit: usize, work: &mut Work) -> Listing {
        let counter = Counter { evidence: self, criteria };
        let mut intersections: DepthFirst<Intersection> = Vec::new();
        let mut largest: DepthFirst<Itemset> = Vec::new();
        let everything = ItemSet::full(self.rules.items);
        intersections.push(Intersection { pools: self.yes_pools().supersets(&everything), set: everything, next: 0 });
        largest.extend(counter.roots().filter(|_| criteria.max_size <= self.rules.items));
        Listing::gather(limit, || match search::next(&mut Largest(counter), &mut largest, work)? {
            None => search::next(&mut Intersections(counter), &mut intersections, work),
            found => Ok(found),
        })
    }
}

/// General to specific: a frequent set grows until it is rare enough in no-pools.
struct General<'a>(Counter<'a>);

impl Space for General<'_> {
    type Node = Itemset;
    type Found = ItemSet;

    fn refine(&mut self, set: Itemset, queue: &mut impl Queue<Itemset>, work: &mut Work) -> Option<ItemSet> {
        let Criteria { max_no, max_size, .. } = self.0.criteria;
        let cover = self.0.cover(&set, work);
        let no = cover.no.len();
        if no <= max_no {
            return self.0.needs_every_item(&set, max_no, work).then(|| set[..].into());
        }
        if set.len() < max_size {
            // In a minimal pattern, every item sheds a no-pool.
            let worth_adding = if set.len() + 1 == max_size { max_no } else { no - 1 };
            for (item, _, left) in self.0.extensions(&cover, after(&set), work) {
                if left <= worth_adding {
                    queue.put(grown(&set, item, work));
                }
            }
        }
        None
    }
}

/// The patterns of exactly `max_size` items.
struct Largest<'a>(Counter<'a>);

impl Space for Largest<'_> {
    type Node = Itemset;
    type Found = ItemSet;

    fn refine(&mut self, set: Itemset, queue: &mut impl Queue<Itemset>, work: &mut Work) -> Option<ItemSet> {
        let Criteria { max_no, max_size, .. } = self.0.criteria;
        let cover = self.0.cover(&set, work);
        let Some(still_to_add) = max_size.checked_sub(set.len() + 1) else {
            return (cover.no.len() <= max_no).then(|| set[..].into());
        };
        for (item, _, no) in self.0.extensions(&cover, after(&set), work).into_iter().rev().skip(still_to_add) {
            if still_to_add > 0 || no <= max_no {
                queue.put(grown(&set, item, work));
            }
        }
        None
    }
}

/// Specific to general: the least general generalisation of yes-pools is their intersection. Yields the maximal
/// frequent sets that are patterns of fewer than `max_size` items.
struct Intersections<'a>(Counter<'a>);

struct Intersection {
    set: ItemSet,
    /// All yes-pools that hold `set`.
    pools: ItemSet,
    /// The first yes-pool that it may still be intersected with.
    next: u32,
}

impl Space for Intersections<'_> {
    type Node = Intersection;
    type Found = ItemSet;

    fn refine(&mut self, node: Intersection, queue: &mut impl Queue<Intersection>, work: &mut Work) -> Option<ItemSet> {
        let (counter, yes_pools) = (self.0, self.0.evidence.yes_pools());
        let Criteria { min_yes, max_no, max_size } = counter.criteria;
        let cover_of = |set: &ItemSet, work: &mut Work| counter.cover(&set.iter().collect::<Vec<_>>(), work);
        if node.pools.len() >= min_yes {
            if node.set.len() >= max_size {
                return None;
            }
            let cover = cover_of(&node.set, work);
            let is_maximal = cover.no.len() <= max_no && counter.extensions(&cover, 0, work).len() == node.set.len();
            return is_maximal.then_some(node.set);
        }
        let member = (node.next..yes_pools.len() as u32).find(|&member| !node.pools.contains(member))?;
        let set = node.set.intersection(yes_pools.get(member));
        work.spend(set.width());
        let cover = cover_of(&set, work);
        // An intersection is reached once: by the first of its pools that the parent lacks.
        let is_first = cover.yes.difference(&node.pools).first() == Some(member);
        if node.pools.len() + yes_pools.len() - member as usize > min_yes {
            queue.put(Intersection { next: member + 1, ..node });
        }
        if is_first && cover.no.len() <= max_no {
            queue.put(Intersection { set, pools: cover.yes, next: member + 1 });
        }
        None
    }
}

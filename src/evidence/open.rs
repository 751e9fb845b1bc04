//! The search for open sets.
//!
//! An open set must reach outside every no-pool. So take the no-pool around the items chosen so far that leaves the
//! fewest ways out, and try each. Under noise a set may also stay inside the pool, at a cost in likelihood.

use smallvec::SmallVec;

use super::{Bounds, Evidence, Noise};
use crate::lattice::search::{self, DepthFirst, Queue, Space, Stopped, Work};
use crate::lattice::{Family, Item, ItemSet};

/// Up to so many pools around a last item are counted for all items at once. Beyond that, each is tried.
const COUNTED: usize = 6;

/// Which open sets a search yields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Every minimal one, and some that are not minimal.
    Minimal,
    /// All of them.
    All,
}

/// Yields open sets of at most `depth` items, each once.
pub struct OpenSets<'a> {
    space: Escapes<'a>,
    queue: DepthFirst<Node>,
}

struct Escapes<'a> {
    evidence: &'a Evidence,
    bounds: Bounds,
    depth: usize,
    reach: Reach,
    /// Steps for one operation on a set of items.
    step: usize,
    cut_by_depth: bool,
}

/// Stands for every set between `chosen` and `chosen ∪ allowed`.
#[derive(Clone)]
struct Node {
    chosen: ItemSet,
    allowed: ItemSet,
    /// The no-pools around `chosen` that the sets may yet escape.
    no: ItemSet,
    /// The telling yes-pools around `chosen`.
    yes: ItemSet,
    /// The number of no-pools that hold all the sets.
    inside: usize,
    /// Whether `chosen` itself has been tested.
    visited: bool,
    /// The ways out of the pool at hand that are still to be tried.
    ways: ItemSet,
}

impl<'a> OpenSets<'a> {
    pub fn new(evidence: &'a Evidence, depth: usize, reach: Reach) -> Self {
        let rules = evidence.rules();
        let space = Escapes {
            evidence,
            bounds: evidence.bounds,
            depth,
            reach,
            step: 1 + rules.items / 256,
            cut_by_depth: false,
        };
        let everything = ItemSet::full(rules.items);
        let mut queue: DepthFirst<Node> = if rules.trusts_only_direct_tests() {
            vec![Node { no: ItemSet::new(), ..space.root(ItemSet::new(), everything) }]
        } else {
            // A no speaks only of sets with the same maskers, so each choice of them is a search of its own.
            let mut choices = vec![ItemSet::new()];
            for masker in &rules.maskers {
                choices.extend(
                    choices.iter().filter(|set| set.len() < depth).map(|set| set.with(masker)).collect::<Vec<_>>(),
                );
            }
            choices.into_iter().rev().map(|chosen| space.root(chosen, everything.difference(&rules.maskers))).collect()
        };
        queue.retain(|node| rules.sides.seeks(&node.chosen) && !evidence.barriers().has_subset_of(&node.chosen));
        Self { space: Escapes { cut_by_depth: rules.maskers.len() > depth, ..space }, queue }
    }

    /// Only those inside `pool`.
    pub fn within(mut self, pool: &ItemSet) -> Self {
        self.queue.retain(|node| node.chosen.is_subset(pool));
        self.queue.iter_mut().for_each(|node| node.allowed.intersect_with(pool));
        self
    }

    /// Only those that no pool speaks against, which are all that would be open if answers were exact.
    pub fn unseen(mut self) -> Self {
        self.space.bounds = Bounds::new(Noise::NONE, 0.0);
        self
    }

    /// The next open set, or `None` when there is no other.
    pub fn next(&mut self, work: &mut Work) -> Result<Option<ItemSet>, Stopped> {
        search::next(&mut self.space, &mut self.queue, work)
    }

    /// Whether a deeper search could find more. Meaningful once the search is exhausted.
    pub fn was_cut_by_depth(&self) -> bool {
        self.space.cut_by_depth
    }
}

impl Escapes<'_> {
    /// The items of `allowed` that may join `item` in a set that is sought.
    fn beside(&self, item: Item, allowed: &ItemSet) -> ItemSet {
        self.evidence.rules().sides.of(item).map_or_else(|| allowed.clone(), |side| allowed.difference(side))
    }

    fn root(&self, chosen: ItemSet, allowed: ItemSet) -> Node {
        let allowed = chosen.iter().fold(allowed, |allowed, item| self.beside(item, &allowed));
        let yes = if self.bounds.can_reopen() {
            self.evidence.yes_pools().supersets(&chosen).intersection(&self.evidence.telling_yes)
        } else {
            ItemSet::new()
        };
        Node {
            no: self.evidence.against(&chosen),
            yes,
            chosen,
            allowed,
            inside: 0,
            visited: false,
            ways: ItemSet::new(),
        }
    }

    /// Whether a set in `node`'s yes-pools is cleared by lying in `no` no-pools.
    fn cleared_by(&self, node: &Node, no: usize) -> bool {
        no >= self.bounds.nos_to_clear(node.yes.len())
    }

    fn child(&self, node: &Node, item: Item, work: &mut Work) -> Option<Node> {
        let evidence = self.evidence;
        let chosen = node.chosen.with(item);
        work.spend(4 * self.step + evidence.barriers().column(item).len() / 2 + node.no.width() / 4);
        (!evidence.barriers().completed_by(item, &chosen)).then(|| Node {
            chosen,
            allowed: self.beside(item, &node.allowed),
            no: node.no.intersection(evidence.no_pools().column(item)),
            yes: node.yes.intersection(evidence.yes_pools().column(item)),
            inside: node.inside,
            visited: false,
            ways: ItemSet::new(),
        })
    }

    /// Takes out of `node.ways`, a word at a time, items that would make a cleared set.
    fn keep_last_items(&self, node: &mut Node) {
        let evidence = self.evidence;
        let lacking = |yeses| self.bounds.nos_to_clear(yeses).saturating_sub(node.inside);
        let most = lacking(node.yes.len());
        if most == 1 {
            return subtract_all(&mut node.ways, evidence.no_pools(), &node.no);
        }
        let nos = in_at_most(&node.allowed, evidence.no_pools(), &node.no, most.min(COUNTED));
        let yeses = in_at_most(&node.allowed, evidence.yes_pools(), &node.yes, (node.yes.len() + 1).min(COUNTED));
        for (count, supported) in yeses.iter().enumerate() {
            match lacking(count).checked_sub(1).map(|too_few| nos.get(too_few)) {
                None => node.ways.subtract(supported),
                Some(Some(open)) => node.ways.subtract(&supported.difference(open)),
                Some(None) => break,
            }
        }
    }

    /// Sets `node.ways` to the items that can come next.
    fn branch(&self, node: &mut Node, queue: &mut impl Queue<Node>, work: &mut Work) {
        let pools = self.evidence.no_pools();
        work.spend(self.step * node.no.len());
        node.ways = node.allowed.clone();
        if node.chosen.len() + 1 == self.depth {
            self.keep_last_items(node);
        } else if let Some(tightest) = node.no.iter().max_by_key(|&member| pools.get(member).common(&node.allowed)) {
            node.ways.subtract(pools.get(tightest));
            if !self.cleared_by(node, node.inside + 1) {
                queue.put(Node {
                    allowed: node.allowed.intersection(pools.get(tightest)),
                    no: node.no.without(tightest),
                    inside: node.inside + 1,
                    ways: ItemSet::new(),
                    ..node.clone()
                });
            }
        }
    }
}

fn subtract_all(items: &mut ItemSet, pools: &Family, members: &ItemSet) {
    for member in members {
        items.subtract(pools.get(member));
        if items.is_empty() {
            break;
        }
    }
}

/// For each count below `counts`, the `items` that are in at most so many of the `members` of `pools`.
fn in_at_most(items: &ItemSet, pools: &Family, members: &ItemSet, counts: usize) -> SmallVec<ItemSet, COUNTED> {
    let mut levels: SmallVec<ItemSet, COUNTED> = (0..counts).map(|_| items.clone()).collect();
    for member in members {
        for count in (0..counts).rev() {
            let (lower, level) = levels.split_at_mut(count);
            level[0].subtract(pools.get(member));
            lower.last().into_iter().for_each(|fewer| level[0].union_with(fewer));
        }
        if levels.last().is_none_or(ItemSet::is_empty) {
            break;
        }
    }
    levels
}

impl Space for Escapes<'_> {
    type Node = Node;
    type Found = ItemSet;

    fn refine(&mut self, mut node: Node, queue: &mut impl Queue<Node>, work: &mut Work) -> Option<ItemSet> {
        let room = self.depth - node.chosen.len();
        if !node.visited {
            node.visited = true;
            let cleared = self.cleared_by(&node, node.inside + node.no.len())
                || self.evidence.rules().trusts_only_direct_tests() && self.evidence.is_cleared(&node.chosen);
            let open = !cleared;
            let found = open.then(|| node.chosen.clone());
            self.cut_by_depth |= room <= 1;
            if room > 0 && !(open && self.reach == Reach::Minimal) && !self.cleared_by(&node, node.inside) {
                queue.put(node);
            }
            return found;
        }
        if node.ways.is_empty() {
            self.branch(&mut node, queue, work);
        }
        let item = node.ways.first()?;
        node.ways.remove(item);
        node.allowed.remove(item);
        let child = self.child(&node, item, work);
        if !node.ways.is_empty() {
            queue.put(node);
        }
        child.into_iter().for_each(|child| queue.put(child));
        None
    }
}

//! Random families of hypergraphs.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::Hidden;
use crate::lattice::{Item, ItemSet};

/// Draws for one edge before it is left out, so that an impossible request still ends.
const TRIES: usize = 1000;
/// In [`hubs`], the chance that an edge takes an item that is in one already.
const REUSE: f64 = 0.6;

/// One edge of each of `sizes`, uniformly at random. Fewer if no more fit.
pub fn uniform(rng: &mut impl Rng, items: usize, sizes: &[usize]) -> Hidden {
    antichain(items, sizes, |_| rng.random_range(0..items as Item))
}

/// Items that are in an edge already are likelier to be in the next.
pub fn hubs(rng: &mut impl Rng, items: usize, sizes: &[usize]) -> Hidden {
    antichain(items, sizes, |used| match used.choose(rng) {
        Some(&item) if rng.random_bool(REUSE) => item,
        _ => rng.random_range(0..items as Item),
    })
}

/// Every item is in one pair, but for an odd one out.
pub fn matching(rng: &mut impl Rng, items: usize) -> Hidden {
    Hidden { items, edges: permutation(rng, items).as_chunks::<2>().0.iter().map(|&pair| pair.into()).collect() }
}

/// The same hypergraph with its items in a random order.
pub fn shuffled(rng: &mut impl Rng, hidden: &Hidden) -> Hidden {
    let place = permutation(rng, hidden.items);
    let edges = hidden.edges.iter().map(|edge| edge.iter().map(|item| place[item as usize]).collect()).collect();
    Hidden { items: hidden.items, edges }
}

fn permutation(rng: &mut impl Rng, items: usize) -> Vec<Item> {
    let mut order: Vec<Item> = (0..items as Item).collect();
    order.shuffle(rng);
    order
}

/// `pick` draws an item, given those of the edges so far.
fn antichain(items: usize, sizes: &[usize], mut pick: impl FnMut(&[Item]) -> Item) -> Hidden {
    let (mut edges, mut used): (Vec<ItemSet>, Vec<Item>) = Default::default();
    for &size in sizes.iter().filter(|&&size| size <= items) {
        let draw = || {
            let mut edge = ItemSet::new();
            while edge.len() < size {
                edge.insert(pick(&used));
            }
            edge
        };
        let stands_apart = |edge: &ItemSet| edges.iter().all(|other| !edge.is_subset(other) && !other.is_subset(edge));
        if let Some(edge) = std::iter::repeat_with(draw).take(TRIES).find(stands_apart) {
            used.extend(&edge);
            edges.push(edge);
        }
    }
    Hidden { items, edges }
}

/// The hard case of Theorem 4: `count` disjoint cliques of `size` items, and one edge with an item from each.
/// `None` if they do not fit, or either number is below 2.
pub fn cliques(rng: &mut impl Rng, items: usize, count: usize, size: usize) -> Option<Hidden> {
    let parts = disjoint_parts(rng, items, count, size)?;
    let pairs = parts.iter().flat_map(|part| part.iter().copied().combinations(2)).map(ItemSet::from_iter);
    let across = parts.iter().map(|part| part[0]).collect();
    Some(Hidden { items, edges: pairs.chain([across]).collect() })
}

/// The hard case of Theorem 5: `blocks` disjoint edges of `width` items, and one that lacks an item of each.
/// `None` if they do not fit, or either number is below 2.
pub fn needle(rng: &mut impl Rng, items: usize, blocks: usize, width: usize) -> Option<Hidden> {
    let parts = disjoint_parts(rng, items, blocks, width)?;
    let long = parts.iter().flat_map(|part| &part[1..]).copied().collect();
    Some(Hidden { items, edges: parts.iter().map(|part| part.as_slice().into()).chain([long]).collect() })
}

fn disjoint_parts(rng: &mut impl Rng, items: usize, count: usize, size: usize) -> Option<Vec<Vec<Item>>> {
    let fits = count >= 2 && size >= 2 && count.checked_mul(size)? <= items;
    fits.then(|| permutation(rng, items).chunks_exact(size).take(count).map(Vec::from).collect())
}

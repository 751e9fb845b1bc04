//! What sets the five algorithms apart: where each looks for an assignment that is zero in `h` and one in `f`.

use std::sync::Arc;

use itertools::Itertools;

use super::cover_free::{CoverFree, Rows, Shape};
use super::enumerate::{count_transversals, term_free_subsets, transversals};
use super::hypothesis::Hypothesis;
use crate::lattice::search::Cancel;
use crate::lattice::{Family, Item, ItemSet, choose};

/// The most rows that one sweep may have.
pub const MOST_ROWS: f64 = 1e7;

/// Assignments to `V` that are zero in `h`. If `f` has another term, it is one in some of them.
pub struct Sweep {
    /// Never less than the rows to go through. Over [`MOST_ROWS`] only if they are. Of no use after a cancel.
    pub size: f64,
    pub rows: Rows,
}

/// Algorithm I: zero one variable of each term, in every way. A choice that zeroes more than it must lies below
/// another, so only the minimal ones are made.
pub fn exhaustive(h: &Hypothesis, cancel: &Cancel) -> Sweep {
    let choices: f64 = h.terms.sets().iter().map(|term| term.len() as f64).product();
    let size =
        if choices <= MOST_ROWS { choices } else { count_transversals(&h.terms, MOST_ROWS as usize + 1, cancel) };
    let v = ItemSet::full(h.width());
    Sweep { size, rows: Box::new(transversals(h.terms.clone()).map(move |zeros| v.difference(&zeros))) }
}

/// Algorithms II and III (Figure 1): the rows of a cover-free family in which `h` is zero. The oracle skips the
/// others, since it can be cancelled between any two rows.
pub fn cover_free(family: &CoverFree) -> Sweep {
    Sweep { size: family.size(), rows: Box::new(family.rows()) }
}

/// Algorithms IV and V (Figure 3): guess `R`, the new term's share of the frequent variables `S`. With `R` set to
/// one and the rest of `S` to zero, `h` is read-`k`.
pub fn split_on_frequent(
    h: &Hypothesis,
    r: usize,
    frequent: usize,
    cancel: &Cancel,
    family: impl Fn(Shape) -> CoverFree,
) -> Sweep {
    let frequency = |variable: &Item| h.terms.column(*variable).len();
    let (s, rare): (Vec<Item>, Vec<Item>) = (0..h.width() as Item).partition(|v| frequency(v) >= frequent);
    let k = rare.iter().map(frequency).max().unwrap_or(0);
    // By the size of R. One zero for each term is always enough.
    let families = (0..=r.min(s.len()))
        .map(|i| family(Shape::new(rare.len(), ((r - i) * k).min(h.terms.len()), r - i)))
        .collect_vec();

    let guesses = || term_free_subsets(h.terms.clone(), s.clone(), r);
    let sizes = families.iter().map(CoverFree::size).collect_vec();
    let mut size = sizes.iter().enumerate().map(|(i, size)| choose(s.len(), i) * size).sum();
    if size > MOST_ROWS {
        let add = |rows: f64, guess: ItemSet| Some(rows + sizes[guess.len()]).filter(|&rows| rows <= MOST_ROWS);
        size = guesses().take_while(|_| !cancel.is_raised()).try_fold(0.0, add).unwrap_or(size);
    }

    let (terms, rare) = (Arc::new(h.terms.clone()), Arc::<[Item]>::from(rare));
    let rows = guesses().flat_map(move |guess| learn_read(terms.clone(), rare.clone(), &families[guess.len()], guess));
    Sweep { size, rows: Box::new(rows) }
}

/// LearnRead (Figure 2) on the `rare` variables, with `ones` set to one and all others in `V` to zero.
fn learn_read(
    terms: Arc<Family>,
    rare: Arc<[Item]>,
    family: &CoverFree,
    ones: ItemSet,
) -> impl Iterator<Item = ItemSet> + use<> {
    family.rows().map(move |row| {
        let mut a: ItemSet = row.iter().map(|column| rare[column as usize]).chain(&ones).collect();
        for term in terms.sets() {
            if term.is_subset(&a)
                && let Some(variable) = term.difference(&ones).first()
            {
                a.remove(variable);
            }
        }
        a
    })
}

//! Find-Term (section 4.1).

use super::oracle::Oracle;
use crate::lattice::{Item, ItemSet};

/// Shrinks `a`, which answers yes, to a minterm. The answers on the way prove that it is one.
pub async fn find_term(mq: &Oracle, mut a: ItemSet, mut r: usize) {
    loop {
        let ones: Vec<Item> = a.iter().collect();
        let (w, parts) = (ones.len(), ones.len().min(2 * r));
        let mut kept = 0;
        for i in 0..parts {
            let flipped = a.difference(&ones[i * w / parts..(i + 1) * w / parts].into());
            if mq.ask(flipped.clone()).await {
                a = flipped;
            } else {
                kept += 1;
            }
        }
        if parts == w {
            return;
        }
        // Every term in `a` meets every kept part. If those are more than r, halving needs finer parts.
        r = r.max(kept);
    }
}

/// Lemma 6: the most queries for a term of at most `r` of `n` variables.
pub fn find_term_bound(n: usize, r: usize) -> f64 {
    let halvings = n.div_ceil(2 * r).next_power_of_two().ilog2();
    (2 * r) as f64 * f64::from(halvings + 1)
}

//! A design for a lab that has one round, or one and a second to confirm: it identifies the edges by itself.
//!
//! Every item goes into equally many wells, and shares as few of them as it can with any other.

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::{Reason, trace};
use crate::evidence::{Evidence, OpenSets, Reach};
use crate::lattice::search::{Cancel, Work};
use crate::lattice::{Item, ItemSet};
use crate::strategy::Request;
use crate::strategy::bounds::one_round;
use crate::strategy::guided::tuning::design::*;
use crate::strategy::guided::tuning::sizes::EDGES_AT_DEPTH;
use crate::strategy::guided::{Random, assay};

/// Whether at most one round can follow this one, and there are no answers yet to build on.
pub fn is_due(request: &Request<'_>, own_answers: usize) -> bool {
    let is_first = own_answers == 0 && request.pending.is_empty();
    is_first && request.count > 1 && request.budget_after.is_some_and(|after| after <= request.count)
}

/// `expected` has the number of edges of each size, or is empty.
pub fn plan(request: &Request<'_>, expected: &BTreeMap<usize, usize>, rng: &mut Random) -> Vec<ItemSet> {
    let (evidence, rules) = (request.evidence, request.evidence.rules());
    let pools = each_on_its_own(request).unwrap_or_else(|| {
        let identifiable = |edges: &BTreeMap<_, _>| one_round::wells(rules, edges) <= request.count as f64;
        let guess = |count| BTreeMap::from([(rules.depth.min(LARGEST_GUESSED), count)]);
        let most = || (1..=EDGES_AT_DEPTH as usize).rev().map(guess).find(identifiable).unwrap_or_else(|| guess(1));
        let share = one_round::share(rules, &if expected.is_empty() { most() } else { expected.clone() });
        Design::new(evidence, request.count).fill(share, request.cancel, rng)
    });
    pools.iter().for_each(|pool| trace(Reason::Design, pool));
    pools
}

/// The open sets, as often as they fit, if they do: then the round proves its own result.
fn each_on_its_own(request: &Request<'_>) -> Option<Vec<ItemSet>> {
    let evidence = request.evidence;
    let mut search = OpenSets::new(evidence, evidence.rules().depth, Reach::All);
    let (mut work, mut sets) = (Work::new(LISTING_STEPS, request.cancel), Vec::new());
    while let Some(set) = search.next(&mut work).ok()? {
        sets.push(set);
        if sets.len() > request.count + 1 {
            return None;
        }
    }
    // Any no clears the blank too.
    sets.sort_by_key(ItemSet::is_empty);
    let wells = if assay::is_noisy(evidence) { request.count } else { request.count.min(sets.len()) };
    let fits = sets.iter().filter(|set| !set.is_empty()).count() <= request.count;
    fits.then(|| sets.into_iter().cycle().take(wells).collect())
}

struct Design<'a> {
    evidence: &'a Evidence,
    wells: Vec<ItemSet>,
    /// The items of each well, and the wells of each item, by the items' turns.
    turns: Vec<Vec<u32>>,
    codes: Vec<Vec<u32>>,
    /// Whether the work allows weighing each item's overlaps with all others.
    is_careful: bool,
}

impl<'a> Design<'a> {
    fn new(evidence: &'a Evidence, wells: usize) -> Self {
        Self {
            evidence,
            wells: vec![ItemSet::new(); wells],
            turns: vec![Vec::new(); wells],
            codes: Vec::new(),
            is_careful: true,
        }
    }

    /// Puts each item into a `share` of the wells.
    fn fill(mut self, share: f64, cancel: &Cancel, rng: &mut Random) -> Vec<ItemSet> {
        let mut items: Vec<Item> = (0..self.evidence.rules().items as Item).collect();
        items.shuffle(rng);
        let mean = (share * self.wells.len() as f64).max(1.0);
        self.is_careful = (items.len() as f64 * mean).powi(2) * share <= MOST_STEPS;
        let mut taken = FxHashSet::default();
        for (turn, &item) in items.iter().enumerate().take_while(|_| !cancel.is_raised()) {
            let weight = ((turn + 1) as f64 * mean) as usize - (turn as f64 * mean) as usize;
            // Two items in the same wells could never be told apart. Other weights have other codes left.
            let mut code = self.code(item, weight, 0.0, rng);
            for attempt in 1..=RETRIES {
                if code.is_empty() || taken.insert(code.clone()) || !self.is_careful {
                    break;
                }
                let reach = attempt / RETRIES_PER_WEIGHT;
                let weight = rng.random_range(weight.saturating_sub(reach).max(1)..=weight + reach);
                code = self.code(item, weight, attempt as f64, rng);
            }
            self.place(item, code);
        }
        let (is_noisy, wells) =
            (assay::is_noisy(self.evidence), self.wells.into_iter().filter(|well| !well.is_empty()));
        if is_noisy { wells.collect() } else { wells.unique().collect() }
    }

    /// The wells for one more item: emptier ones first, and among those the ones that overlap least with the items so
    /// far. `whim` is the lead in items that chance may overturn.
    fn code(&self, item: Item, weight: usize, whim: f64, rng: &mut Random) -> Vec<u32> {
        let (cap, barriers) = (self.evidence.rules().cap, self.evidence.barriers());
        let is_free = barriers.column(item).is_empty();
        let fits = |&well: &usize| {
            self.turns[well].len() < cap && (is_free || !barriers.completed_by(item, &self.wells[well].with(item)))
        };
        let mut costs: Vec<f64> =
            self.turns.iter().map(|well| well.len() as f64 + (0.5 + whim) * rng.random::<f64>()).collect();
        let mut open: Vec<usize> = (0..self.wells.len()).filter(fits).collect();
        let weight = weight.min(open.len());
        if self.is_careful {
            let mut overlaps = vec![0; self.codes.len()];
            for taken in 0..weight {
                open[taken..].select_nth_unstable_by(0, |&a, &b| costs[a].total_cmp(&costs[b]));
                for &other in &self.turns[open[taken]] {
                    let rise = OVERLAP_COST * f64::from(overlaps[other as usize] + 1);
                    overlaps[other as usize] += 1;
                    self.codes[other as usize].iter().for_each(|&well| costs[well as usize] += rise);
                }
            }
        } else if weight > 0 {
            open.select_nth_unstable_by(weight - 1, |&a, &b| costs[a].total_cmp(&costs[b]));
        }
        let mut code: Vec<u32> = open[..weight].iter().map(|&well| well as u32).collect();
        code.sort_unstable();
        code
    }

    fn place(&mut self, item: Item, code: Vec<u32>) {
        for &well in &code {
            self.wells[well as usize].insert(item);
            self.turns[well as usize].push(self.codes.len() as u32);
        }
        self.codes.push(code);
    }
}

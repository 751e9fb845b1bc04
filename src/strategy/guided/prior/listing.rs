//! Listing the open sets of a size, once they are few enough.

use rustc_hash::FxHashSet;

use super::{Layer, Model, Region};
use crate::evidence::{OpenSets, Reach};
use crate::lattice::ItemSet;
use crate::lattice::search::{Cancel, Work};
use crate::strategy::guided::tuning::open_sets::*;
use crate::strategy::guided::{Members, Random, assay};

/// The steps for listing one size, where so many sets may be listed.
pub fn listing_steps(most_listed: usize) -> u64 {
    LISTING_STEPS.max(STEPS_PER_LISTED * most_listed as u64)
}

impl Model {
    /// Lists the sizes whose open sets have become few enough, or else their unseen ones.
    ///
    /// Under noise, unexplained yeses keep many sets open that have answered no, and that weigh next to nothing.
    pub(super) fn list(&mut self, rng: &mut Random, cancel: &Cancel) {
        let (past, answers) = (&self.past, self.past.len());
        // The more edges there are, the more their few likely neighbours matter, which a sample would miss.
        let most = self.most_listed * self.edges.len().saturating_sub(LISTING_EDGES);
        let most = most.min(MOST_LISTED).max(self.most_listed);
        let mut region = None;
        for size in 1..=self.layers.len().min(past.rules().depth) {
            let layer = &mut self.layers[size - 1];
            if layer.is_whole || answers < layer.next_try {
                continue;
            }
            let region = region.get_or_insert_with(|| Region::new(past, &ItemSet::full(past.rules().items)));
            let sample = region.sample(size, COUNTING_DRAWS, rng);
            let open: f64 = sample.iter().map(|(_, copies)| copies).sum();
            let unseen = sample.iter().map(|(members, copies)| copies * assay::survival(past, members));
            let all_fit = open <= most as f64;
            let unseen_fit = assay::is_noisy(past) && !layer.has_unseen && unseen.sum::<f64>() <= most as f64;
            layer.next_try = answers
                + if all_fit || unseen_fit { 4 + answers / LISTING_INTERVAL } else { 2 + answers / COUNT_INTERVAL };
            let listed =
                |search| all_of_size(search, size, 2 * most, Work::new(listing_steps(self.most_listed), cancel));
            let search = || OpenSets::new(past, size, Reach::All);
            let whole = all_fit.then(|| listed(search())).flatten();
            let is_whole = whole.is_some();
            if let Some(mut sets) = whole.or_else(|| unseen_fit.then(|| listed(search().unseen())).flatten()) {
                self.structure.settle(past);
                let mut named = FxHashSet::default();
                if !is_whole {
                    // The shortlist has likely sets that one no has not put out of the question.
                    sets.extend(self.layers[size - 1].sets.iter().map(|set| set.members.clone()));
                    sets.retain(|members| named.insert(members.clone()));
                }
                let sets = sets.into_iter().map(|members| self.candidate(members, 1.0)).collect();
                self.layers[size - 1] = Layer { sets, is_whole, has_unseen: true, named, ..Layer::default() };
            }
        }
        self.extend_shortlist();
    }
}

/// Every set of `size` items that `search` finds, unless they are more than `most` or take too long.
fn all_of_size(mut search: OpenSets<'_>, size: usize, most: usize, mut work: Work) -> Option<Vec<Members>> {
    let mut sets = Vec::new();
    while let Some(set) = search.next(&mut work).ok()? {
        if set.len() == size {
            sets.push(set.iter().collect());
        }
        if sets.len() > most {
            return None;
        }
    }
    Some(sets)
}

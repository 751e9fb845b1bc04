//! The open sets that are known by name while their size has too many to list: a sample would miss these few likely ones.

use super::Model;
use crate::lattice::Item;
use crate::strategy::guided::tuning::shortlist::*;
use crate::strategy::guided::{Members, assay};
use crate::strategy::hint::without;

/// How far the sources of the shortlist have been read.
#[derive(Clone, Default)]
pub struct Progress {
    /// For each hint, the scored sets.
    scored: Vec<usize>,
    /// The edges whose analogues were added, and the number of edges when that was last done for all.
    edges: usize,
    all_edges: usize,
}

impl Model {
    pub(super) fn extend_shortlist(&mut self) {
        if self.layers.iter().all(|layer| layer.is_whole) {
            return;
        }
        self.structure.settle(&self.past);
        self.shortlist_hinted();
        // Likeness grows with the edges, so the old edges gain analogues too.
        let count = self.edges.len();
        if count > self.shortlisted.all_edges + self.shortlisted.all_edges / GROWTH {
            (self.shortlisted.edges, self.shortlisted.all_edges) = (0, count);
        }
        for at in std::mem::replace(&mut self.shortlisted.edges, count)..count {
            let edge = self.edges[at].clone();
            if self.layers.get(edge.len() - 1).is_some_and(|layer| !layer.is_whole) {
                self.analogues(&edge).into_iter().for_each(|members| self.shortlist(members));
            }
        }
    }

    /// Takes the next best of each hint's sets, as the earlier ones are settled.
    fn shortlist_hinted(&mut self) {
        let hints = self.hinted.hints.clone();
        let rankings: Vec<_> = hints.iter().flat_map(|hint| &hint.ranking).collect();
        let is_first = self.shortlisted.scored.is_empty();
        self.shortlisted.scored.resize(rankings.len(), 0);
        let mut has_more = true;
        while has_more && self.layers.iter().map(|layer| layer.named.len()).sum::<usize>() < MOST_HINTED {
            has_more = false;
            for (at, ranking) in rankings.iter().enumerate() {
                let Some(members) = ranking.sets.get(self.shortlisted.scored[at]) else { continue };
                self.shortlisted.scored[at] += 1;
                self.shortlist(members.clone());
                has_more = true;
            }
        }
        for ranking in rankings.iter().filter(|_| is_first) {
            ranking.parts().take(MOST_PARTS / rankings.len()).for_each(|members| self.shortlist(members));
        }
    }

    /// `edge` with one item swapped for one like it.
    fn analogues(&self, edge: &[Item]) -> Vec<Members> {
        let swaps = edge.iter().flat_map(|&item| {
            let likes = self.structure.likes(item, LEAST_LIKENESS).chain(self.hinted.mates(item));
            likes.filter(|like| !edge.contains(like)).map(move |like| (item, like))
        });
        let swapped = |(item, like)| {
            let mut members = without(edge, item);
            members.insert(members.partition_point(|&other| other < like), like);
            members
        };
        swaps.map(swapped).collect()
    }

    pub(super) fn shortlist(&mut self, members: Members) {
        let Some(layer) = members.len().checked_sub(1).and_then(|at| self.layers.get(at)) else { return };
        if layer.is_whole || layer.named.len() >= MOST_NAMED || layer.named.contains(&members) {
            return;
        }
        // Counting no-pools is quick, and spares most sets the full test. One that is open after all is still sampled.
        let nos = self.past.no_pools().supersets(members.iter().copied()).len();
        if nos <= if assay::is_noisy(&self.past) { MOST_NOS } else { 0 } && self.past.is_open(&members[..].into()) {
            let (at, candidate) = (members.len() - 1, self.candidate(members.clone(), 1.0));
            self.layers[at].sets.push(candidate);
            self.layers[at].named.insert(members);
        }
    }
}

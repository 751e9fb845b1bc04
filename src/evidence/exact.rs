//! Deduction when every answer is taken as true.

use super::{Contradiction, Edge, Evidence};
use crate::lattice::ItemSet;

impl Evidence {
    /// Draws the consequences of the newest answer, which is `member` of its side.
    /// True if it casts doubt on the edges that are listed.
    pub(super) fn deduce(&mut self, yes: bool, member: u32) -> bool {
        let clashes = self.contradictions.len();
        let mut undercuts = false;
        let candidates: Vec<u32> = if yes {
            let pool = self.yes.pools.get(member);
            if let Some(no) = self.against(pool).iter().min_by_key(|&no| self.no.pools.get(no).len()) {
                self.contradictions.push(Contradiction { yes: self.yes_query(member), no: self.no_query(no) });
            }
            if self.edges.iter().any(|edge| edge.items.is_subset(pool)) {
                return self.contradictions.len() > clashes;
            }
            // With maskers, a part of an edge can react and yet contradict no answer.
            undercuts = self.edges.iter().any(|edge| pool.is_subset(&edge.items));
            self.unexplained.push(member);
            vec![member]
        } else {
            let pool = self.no.pools.get(member);
            let clashing = self.yes.pools.subsets(pool).filter(|&yes| self.clears(pool, self.yes.pools.get(yes)));
            if let Some(yes) = clashing.max_by_key(|&yes| self.yes.pools.get(yes).len()) {
                self.contradictions.push(Contradiction { yes: self.yes_query(yes), no: self.no_query(member) });
            }
            let lacks_one = |&yes: &u32| {
                let yes = self.yes.pools.get(yes);
                yes.common(pool) + 1 == yes.len()
            };
            self.unexplained.iter().copied().filter(lacks_one).collect()
        };
        self.confirm(candidates);
        undercuts || self.contradictions.len() > clashes
    }

    /// A contradiction can undo proofs that stood before it.
    pub(super) fn confirm_afresh(&mut self) {
        self.unlist_all();
        let mut candidates = self.unexplained.clone();
        candidates.sort_by_key(|&member| self.yes.pools.get(member).len());
        self.confirm(candidates);
        self.edges.sort_by_key(|edge| edge.confirmed_at);
    }

    fn confirm(&mut self, candidates: Vec<u32>) {
        for member in candidates {
            if let Some(edge) = self.unexplained.binary_search(&member).ok().and_then(|_| self.prove(member)) {
                self.list(edge);
            }
        }
    }

    /// The proof that a yes-pool is minimal, if no answer speaks against it.
    fn prove(&self, member: u32) -> Option<Edge> {
        let items = self.yes.pools.get(member);
        let cited: ItemSet =
            items.iter().map(|item| self.against(&items.without(item)).first()).collect::<Option<_>>()?;
        let holds_smaller_yes = || self.yes.pools.subsets(items).any(|other| self.yes.pools.get(other) != items);
        if self.is_cleared(items) || holds_smaller_yes() {
            return None;
        }
        let positions = cited.iter().map(|no| self.no.positions[no as usize]);
        Some(Edge {
            items: items.clone(),
            yes: self.yes_query(member),
            no: cited.iter().map(|no| self.no_query(no)).collect(),
            probability: None,
            confirmed_at: positions.fold(self.yes.positions[member as usize], usize::max),
        })
    }

    /// Whether a no for `pool` speaks against its subset `set`.
    fn clears(&self, pool: &ItemSet, set: &ItemSet) -> bool {
        pool.common(&self.rules.maskers) == set.common(&self.rules.maskers)
    }
}

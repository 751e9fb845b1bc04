//! Decides which pools react, which of those are edges, and which answers still tell something.
//!
//! All of it depends only on which answers there are, so it can be kept up answer by answer or worked out afresh.

use super::repeats::Tally;
use super::{Bounds, Edge, Evidence, Noise, Standard};
use crate::lattice::ItemSet;

impl Evidence {
    /// Draws the consequences of the newest answer, given its pool's tally before and after it.
    pub(super) fn weigh_newest(&mut self, before: Tally, after: Tally) {
        let (_, yes, member) = self.arrivals[self.len() - 1];
        let (reacted, reacts) = (self.reacts(before), self.reacts(after));
        let pool = self.answer(self.len() - 1).pool;
        let undercuts = || self.edges.iter().any(|edge| pool.is_subset(&edge.items));
        if reacted && !reacts || reacts && !reacted && undercuts() {
            return self.weigh_afresh();
        }
        if yes { self.weigh_yes(member, after.first_yes.filter(|_| reacts)) } else { self.weigh_no(member) }
    }

    /// `reacting` is the pool's first yes, if its own tests show that it reacts.
    fn weigh_yes(&mut self, member: u32, reacting: Option<u32>) {
        self.note_clash(member);
        self.reacting.extend(reacting);
        let pool = self.yes.pools.get(member);
        if self.edges.iter().any(|edge| edge.items.is_subset(pool)) {
            return;
        }
        self.unexplained.push(member);
        self.telling_yes.insert(member);
        self.confirm(reacting);
        self.reopenings += usize::from(self.telling_yes.contains(member) && self.bounds.can_reopen());
    }

    fn weigh_no(&mut self, member: u32) {
        let pool = self.no.pools.get(member);
        if pool.len() > self.rules.reach {
            return;
        }
        self.within_reach.insert(member);
        if !self.edges.iter().any(|edge| self.rules.carries_over(&edge.items, pool)) {
            self.telling_no.insert(member);
        }
        if self.rules.noise.is_none() {
            let inside = self.yes.pools.subsets(pool);
            for yes in inside.filter(|&yes| self.rules.carries_over(self.yes.pools.get(yes), pool)) {
                self.clashes.entry(yes).or_insert(member);
            }
        }
        let lacks_one = |&yes: &u32| {
            let lacking = self.yes.pools.get(yes).iter().filter(|&item| !pool.contains(item));
            self.reacting.contains(yes) && lacking.take(2).count() == 1
        };
        self.confirm(self.unexplained.iter().copied().filter(lacks_one).collect::<Vec<_>>());
    }

    pub(super) fn weigh_afresh(&mut self) {
        self.reopenings += 1;
        self.edges.clear();
        self.bounds = self.bounds_at(self.rules.standard);
        self.barriers = self.rules.forbidden.clone();
        self.unexplained = (0..self.yes.pools.len() as u32).collect();
        self.telling_yes = ItemSet::full(self.yes.pools.len());
        let nos = (0..).zip(self.no.pools.sets());
        self.within_reach = nos.filter(|(_, pool)| pool.len() <= self.rules.reach).map(|(member, _)| member).collect();
        self.telling_no = self.within_reach.clone();
        let reacting = self.all_tallies().iter().filter(|&&tally| self.reacts(tally));
        self.reacting = reacting.filter_map(|tally| tally.first_yes).collect();
        self.clashes.clear();
        (0..self.yes.pools.len() as u32).for_each(|member| self.note_clash(member));

        let mut edges: Vec<Edge> = self.reacting.iter().filter_map(|member| self.prove(member)).collect();
        edges.sort_by_key(|edge| edge.confirmed_at);
        edges.into_iter().for_each(|edge| self.list(edge));
    }

    pub(super) fn bounds_at(&self, standard: Standard) -> Bounds {
        let (noise, edges) = (self.rules.noise.unwrap_or(Noise::NONE), self.edges.len() as f64);
        let bounds = Bounds::new(noise, edges);
        // Direct tests leave every set with the least that it needs, so there is no average to lean on.
        if self.rules.trusts_only_direct_tests() { bounds.without_leeway(noise, edges, 1.0) } else { bounds }
            .at(standard)
    }

    /// The nos that each subset of an edge needs for the edge to be listed.
    pub fn nos_at_first_look(&self) -> usize {
        self.first_looks().map(|bounds| bounds.nos_at_first_look()).fold(usize::MAX, usize::min)
    }

    /// Whether a pool's own tests show, at first look, that it reacts.
    pub(super) fn reacts(&self, Tally { repeats, .. }: Tally) -> bool {
        self.first_looks().any(|bounds| bounds.reacts_at_first_look(repeats))
    }

    fn first_looks(&self) -> impl Iterator<Item = Bounds> {
        let first = self.rules.first_noise.map(|noise| Bounds::new(noise, 0.0));
        first.into_iter().chain([self.bounds])
    }

    fn note_clash(&mut self, yes: u32) {
        if self.rules.noise.is_none()
            && let Some(no) = self.nos_around(self.yes.pools.get(yes), &self.within_reach).first()
        {
            self.clashes.insert(yes, no);
        }
    }

    fn confirm(&mut self, candidates: impl IntoIterator<Item = u32>) {
        for member in candidates {
            if let Some(edge) = self.telling_yes.contains(member).then(|| self.prove(member)).flatten() {
                self.list(edge);
            }
        }
    }

    /// A reacting pool as an edge, if no part of it reacts and each with one item less has answered no at first look.
    fn prove(&self, member: u32) -> Option<Edge> {
        let items = self.yes.pools.get(member);
        let enough = self.nos_at_first_look();
        let mut cited = ItemSet::new();
        for item in items {
            let nos = self.nos_around(&items.without(item), &self.within_reach);
            let nos = nos.difference(self.no.pools.column(item));
            if nos.len() < enough {
                return None;
            }
            cited.extend(nos.iter().take(enough));
        }
        if self.reacting.iter().any(|other| other != member && self.yes.pools.get(other).is_subset(items)) {
            return None;
        }
        let positions = cited.iter().map(|no| self.no.positions[no as usize]);
        Some(Edge {
            items: items.clone(),
            yes: self.yes_query(member),
            no: cited.iter().map(|no| self.no_query(no)).collect(),
            confirmed_at: positions.fold(self.yes.positions[member as usize], usize::max),
        })
    }

    /// The pools around an edge would react anyway, so they tell nothing of other sets.
    fn list(&mut self, edge: Edge) {
        self.telling_yes.subtract(&self.yes.pools.supersets(&edge.items));
        self.unexplained.retain(|&member| self.telling_yes.contains(member));
        let surprises = self.against(&edge.items);
        self.telling_no.subtract(&surprises);
        self.barriers.push(&edge.items);
        self.edges.push(edge);
        let bounds = self.bounds_at(self.rules.standard);
        let before = std::mem::replace(&mut self.bounds, bounds);
        self.reopenings += usize::from(!surprises.is_empty() || self.bounds.can_reopen() && self.bounds != before);
    }
}

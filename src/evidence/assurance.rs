//! How well an edge stands, and what could still hide one in a set that is cleared.

use super::{Bounds, Edge, Evidence, Noise, QueryId};
use crate::lattice::{Family, ItemSet};

/// The larger yes-pools that give an edge support.
const SUPPORT: usize = 2;
/// The chance that edges beyond the depth exist, though following up the yeses has shown none.
const UNSEEN_LARGER_EDGES: f64 = 0.05;

#[derive(Clone, Debug, PartialEq)]
pub struct Assurance {
    /// Whether it holds at the confidence of the whole result, and no one masker could have made it up.
    pub checked: bool,
    /// Unless the answers are exact, the chance that it is an edge.
    pub probability: Option<f64>,
    /// The no-pools that clear its subsets with one item less, as far as they go.
    pub no: Vec<QueryId>,
}

impl Evidence {
    pub fn assurance(&self, edge: &Edge) -> Assurance {
        let (bounds, repeats) = (self.bounds_for_parts(), self.repeats(&edge.items));
        let mut doubt = (-bounds.declared.ratio(repeats.yes, repeats.no)).exp();
        let mut no = edge.no.clone();
        for part in parts(&edge.items) {
            let (yes, nos) = (self.support(&part), self.against(&part));
            doubt += (-bounds.against(yes, nos.len())).exp();
            no.extend(nos.iter().take(bounds.nos_to_clear(yes)).map(|member| self.no_query(member)));
        }
        no.sort_unstable();
        no.dedup();
        Assurance {
            checked: self.tests_to_confirm(&edge.items, 0) == 0 && self.doubted_parts(&edge.items).next().is_none(),
            probability: self.rules.noise.map(|_| 1.0 / (1.0 + doubt)),
            no,
        }
    }

    /// The listed edges that the search does not answer for.
    pub fn edges_beyond(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| !self.rules.seeks(&edge.items))
    }

    /// Whether one of them has been checked. Wrong answers often make up such an edge for a while.
    pub fn shows_larger_edges(&self) -> bool {
        self.edges_beyond().any(|edge| self.assurance(edge).checked)
    }

    /// The subsets of `edge` with one item less that are not proved inert.
    pub fn doubted_parts<'a>(&'a self, edge: &'a ItemSet) -> impl Iterator<Item = ItemSet> + 'a {
        let is_exposed = |part: &ItemSet| {
            self.rules.spot_checks && !self.rules.trusts_only_direct_tests() && !self.possible_maskers(part).is_empty()
        };
        parts(edge).filter(move |part| {
            self.nos_to_prove(part, &Family::new()) > 0 || is_exposed(part) || self.needs_own_test(edge, part)
        })
    }

    /// An edge beyond the search is less likely than that several maskers hid a part of it, so each part is tried alone.
    pub fn needs_own_test(&self, edge: &ItemSet, part: &ItemSet) -> bool {
        self.rules.spot_checks && edge.len() > self.rules.depth && self.repeats(part).no == 0
    }

    /// The no answers that `set`, a part of an edge, lacks for the proof if `suspects` turn out to be edges.
    pub fn nos_to_prove(&self, set: &ItemSet, suspects: &Family) -> usize {
        self.bounds_for_parts().nos_to_clear(self.support_beside(set, suspects)).saturating_sub(self.against(set).len())
    }

    /// Were a part the true edge, any item could have been listed with it, and its yeses would be taken for theirs.
    fn bounds_for_parts(&self) -> Bounds {
        let (noise, edges) = (self.rules.noise.unwrap_or(Noise::NONE), self.edges.len() as f64);
        Bounds::new(noise, edges).without_leeway(noise, edges, self.rules.items as f64)
    }

    /// The chance that the answers around `set` would be as they are if it were an edge, against if it were not.
    pub fn chance_of_hiding(&self, set: &ItemSet, suspects: &Family, more_nos: usize) -> f64 {
        (-self.bounds.against(self.support_beside(set, suspects), self.against(set).len() + more_nos)).exp().min(1.0)
    }

    fn support_beside(&self, set: &ItemSet, suspects: &Family) -> usize {
        if self.unexplained.is_empty() {
            return 0;
        }
        let around = self.yes.pools.supersets(set).intersection(&self.telling_yes);
        around.iter().filter(|&member| !suspects.has_subset_of(self.yes.pools.get(member))).count()
    }

    /// The other items that are in every no-pool around `set`. If it were an edge, any one of them could have hidden it.
    pub fn possible_maskers(&self, set: &ItemSet) -> ItemSet {
        let nos = self.against(set);
        let Some(last) = nos.last() else { return ItemSet::full(self.rules.items).difference(set) };
        let mut common = self.no.pools.get(last).difference(set);
        for member in &nos {
            if common.is_empty() {
                break;
            }
            common.intersect_with(self.no.pools.get(member));
        }
        common
    }

    /// Under noise, what the direct tests of `set` lack to prove that it reacts, if `ahead` more inert sets are tried.
    pub fn shortfall(&self, set: &ItemSet, ahead: usize) -> Option<f64> {
        let (noise, repeats, steps) = (self.rules.noise?, self.repeats(set), self.bounds.declared);
        let bound = noise.rounded(noise.reacting_bound(self.lookalikes(set, ahead)), lot(set));
        let more_than_one_yes = if noise.false_positive > 0.0 { steps.yes * 1.001 } else { 0.0 };
        Some(bound.max(more_than_one_yes) - steps.ratio(repeats.yes, repeats.no))
    }

    /// The inert sets that false yeses could have made to look as `set` does.
    ///
    /// The only edge in some larger yes-pools has support that its own tests do not show. An inert set looks like that
    /// only if their true cause is never found: because it holds the set, or is larger than the depth.
    fn lookalikes(&self, set: &ItemSet, ahead: usize) -> f64 {
        // A yes is followed up whatever the size of its pool, so any inert pool could become an unsought edge.
        if !self.rules.seeks(set) {
            return (self.tallies.inert + ahead) as f64;
        }
        let inert = (self.tallies.inert_within + ahead) as f64;
        let is_its_own =
            |pool: &ItemSet| self.edges.iter().all(|edge| edge.items == *set || !edge.items.is_subset(pool));
        let around = self.yes.pools.supersets(set);
        let own =
            around.iter().map(|member| self.yes.pools.get(member)).filter(|pool| *pool != set && is_its_own(pool));
        if own.take(SUPPORT).count() < SUPPORT || self.edges_beyond().next().is_some() {
            return inert;
        }
        let parts_of_edges = if set.len() < self.rules.depth { self.tallies.inert_below } else { 0 };
        inert.min(parts_of_edges as f64 + UNSEEN_LARGER_EDGES * inert)
    }

    /// The yeses that would make up the [`Self::shortfall`].
    pub fn tests_to_confirm(&self, set: &ItemSet, ahead: usize) -> usize {
        match self.shortfall(set, ahead) {
            Some(shortfall) => (shortfall / self.bounds.declared.yes).ceil() as usize,
            None => usize::from(self.repeats(set).yes == 0),
        }
    }
}

/// A number from 0 to 1 that the answers have no say in. Multiples of the golden ratio spread evenly.
fn lot(set: &ItemSet) -> f64 {
    (set.iter().map(|item| f64::from(item + 1)).sum::<f64>() * std::f64::consts::GOLDEN_RATIO).fract()
}

fn parts(edge: &ItemSet) -> impl Iterator<Item = ItemSet> {
    edge.iter().map(|item| edge.without(item))
}

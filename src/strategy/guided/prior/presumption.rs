//! Learning from edges that are likely, which a lab that works in plates confirms only rounds later.

use rustc_hash::FxHashMap;

use super::{Candidate, Model, Stratum};
use crate::lattice::Item;

use crate::strategy::hint::{key, key_of};

/// The sets that are taken for edges, by their keys.
#[derive(Clone, Default)]
pub struct Presumed(FxHashMap<u64, Presumption>);

#[derive(Clone, Copy)]
struct Presumption {
    /// As it was before the set was taken for an edge, which must not vouch for itself.
    weight: (f64, Stratum),
    chance: f64,
}

impl Presumed {
    /// The chance that `members` had, if it is taken for an edge.
    pub fn chance(&self, members: &[Item]) -> Option<f64> {
        if self.0.is_empty() { None } else { self.0.get(&key(members)).map(|own| own.chance) }
    }

    /// The intensity of `members`, given its `usual` one. A set that holds an edge is none.
    pub fn weigh(&self, members: &[Item], usual: impl FnOnce() -> (f64, Stratum)) -> (f64, Stratum) {
        if self.0.is_empty() {
            return usual();
        }
        let whole = key(members);
        let stems = members.iter().map(|&item| whole ^ key_of(item));
        let singles = members.iter().filter(|_| members.len() > 2).map(|&item| key_of(item));
        let minimal: f64 =
            stems.chain(singles).filter_map(|part| self.0.get(&part)).map(|part| 1.0 - part.chance).product();
        let (intensity, stratum) = self.0.get(&whole).map_or_else(usual, |own| own.weight);
        (minimal * intensity, stratum)
    }
}

impl Model {
    /// The prior as it would be if the `likely` sets were confirmed in this order. They stay open.
    ///
    /// They give other sets their features, but are no examples: the weights would learn from their own guesses.
    pub fn presuming(&self, likely: &[Candidate]) -> Self {
        let mut model = self.clone();
        for set in likely {
            model.structure.settle(&model.past);
            model.shortlist(set.members.clone());
            let presumption = Presumption { weight: model.weigh(&set.members), chance: set.chance() };
            model.presumed.0.insert(key(&set.members), presumption);
            model.add_to_structure(set.members.clone());
        }

        model.extend_shortlist();
        model.refresh(usize::MAX);
        model
    }
}

//! The borders between what reacts, what does not, and what is open.

use std::cmp::Reverse;

use super::Listing;
use crate::evidence::{Evidence, OpenSets, Reach};
use crate::lattice::search::Work;
use crate::lattice::{Family, ItemSet};

impl Evidence {
    /// The yes-pools that no other implies. If they are cut, the smallest are kept.
    pub fn minimal_yes(&self, limit: usize, work: &mut Work) -> Listing {
        let mut pools: Vec<&ItemSet> = self.yes_pools().sets().iter().collect();
        pools.sort_by_cached_key(|pool| pool.len());
        self.border(pools, true, limit, work)
    }

    /// The no-pools that no other implies. If they are cut, the largest are kept.
    pub fn maximal_no(&self, limit: usize, work: &mut Work) -> Listing {
        let mut pools: Vec<&ItemSet> = self.no_pools().sets().iter().collect();
        pools.sort_by_cached_key(|pool| Reverse(pool.len()));
        self.border(pools, false, limit, work)
    }

    /// The negative border: the minimal open sets within the depth. If they are cut, the smallest are kept.
    pub fn minimal_open(&self, limit: usize, work: &mut Work) -> Listing {
        let mut found = Family::new();
        let mut level = 0;
        let mut search = OpenSets::new(self, level, Reach::Minimal);
        Listing::gather(limit, || {
            loop {
                match search.next(work)? {
                    Some(set) if set.len() == level => {
                        work.spend(found.len() / 4);
                        if !found.has_subset_of(&set) {
                            found.push(set.clone());
                            return Ok(Some(set));
                        }
                    }
                    Some(_) => {}
                    None if level < self.rules.depth && search.was_cut_by_depth() => {
                        level += 1;
                        search = OpenSets::new(self, level, Reach::Minimal);
                    }
                    None => return Ok(None),
                }
            }
        })
    }

    /// Those of `pools` whose answer does not follow from an earlier one's. Under noise, only settled pools count.
    fn border(&self, pools: Vec<&ItemSet>, yes: bool, limit: usize, work: &mut Work) -> Listing {
        let maskers = &self.rules.maskers;
        let follows = |pool: &ItemSet, from: &ItemSet| {
            (if yes { from.is_subset(pool) } else { pool.is_subset(from) })
                && pool.common(maskers) == from.common(maskers)
        };
        let is_settled = |pool| self.rules.noise.is_none() || self.implied(pool).is_some_and(|(said, _)| said == yes);
        let (mut pools, mut kept) = (pools.into_iter(), Vec::new());
        Listing::gather(limit, || {
            for pool in pools.by_ref() {
                work.check()?;
                work.spend(1 + kept.len() / 4 + self.len() / 64);
                if !kept.iter().any(|&from| follows(pool, from)) && is_settled(pool) {
                    kept.push(pool);
                    return Ok(Some(pool.clone()));
                }
            }
            Ok(None)
        })
    }
}

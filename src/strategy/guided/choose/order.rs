//! Pools are prefixes of an order of items. The order is optimised, but the place to cut it is chosen on samples
//! that the optimisation never saw, because a pool fitted to a sample fits the sample and not the posterior.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::packing::{Aim, Load, Packer};
use crate::lattice::{Item, ItemSet};
use crate::strategy::guided::Random;
use crate::strategy::guided::belief::{Posterior, Worlds};
use crate::strategy::guided::id::Id;
use crate::strategy::guided::prior::Candidate;
use crate::strategy::guided::tuning::order::*;

/// Items of which every prefix may be tested and holds no yes-pool.
pub struct Order {
    pub items: Vec<Item>,
    /// For each item, the length of the shortest prefix that holds it; past the end if none does.
    entry: Vec<u32>,
}

impl Order {
    /// Takes `items` in turn, but for those that would break the rule.
    pub fn new(posterior: &Posterior<'_>, items: impl IntoIterator<Item = Item>) -> Self {
        let evidence = posterior.evidence;
        let mut order = Self { items: Vec::new(), entry: vec![u32::MAX; evidence.rules().items] };
        let mut pool = ItemSet::new();
        for item in items {
            if order.items.len() == posterior.cap {
                break;
            } else if pool.contains(item) {
                continue;
            }
            pool.insert(item);
            if evidence.barriers().completed_by(item, &pool) || posterior.reacting.completed_by(item, &pool) {
                pool.remove(item);
            } else {
                order.items.push(item);
                order.entry[item as usize] = order.items.len() as u32;
            }
        }
        order
    }

    /// The items of `core`, and then the others at random.
    pub fn random(posterior: &Posterior<'_>, core: impl IntoIterator<Item = Item>, rng: &mut Random) -> Self {
        Self::new(posterior, core.into_iter().chain(shuffled(posterior, rng)))
    }

    /// The best pool around `core` for sets with these values, the most useful items first.
    pub fn packed(
        posterior: &Posterior<'_>,
        valued: &[(&Candidate, f64)],
        core: &ItemSet,
        aim: Aim,
        steps: usize,
        rng: &mut Random,
    ) -> Self {
        if valued.is_empty() {
            return Self::random(posterior, core, rng);
        }
        let rules = posterior.evidence.rules();
        let reacting = posterior.reacting.sets().iter().map(|set| set.iter().collect::<Vec<_>>());
        let barred = (posterior.evidence.barriers().sets().map(Vec::from).chain(reacting))
            .filter(|set| set.len() <= LARGEST_AVOIDED)
            .collect::<Vec<_>>();
        let loads = thinned(posterior, valued, rng);
        let steps = if posterior.lists_all() { steps } else { steps.min(SAMPLE_STEPS) };
        let is_whole = loads.len() == valued.len() && posterior.lists_all();
        let sets = loads.into_iter().chain(barred.iter().map(|set| (&set[..], Load::BARRED)));
        let packed = Packer::new(rules.items, posterior.cap, sets.map(|(set, load)| (set.iter().copied(), load)), rng)
            .pack(core, aim, steps, rng);
        // Where the search saw only a sample, the other items hold open sets too.
        let others = if is_whole { Vec::new() } else { shuffled(posterior, rng) };
        let sought = valued.iter().filter(|(_, value)| *value > 0.0).flat_map(|(set, _)| set.members.iter().copied());
        let sought = std::cell::LazyCell::new(|| sought.collect::<ItemSet>());
        let twins = |&item: &Item| posterior.likes(item, TWINS).filter(|&twin| sought.contains(twin));
        let order = Self::new(posterior, packed.iter().copied().chain(packed.iter().flat_map(twins)).chain(others));
        if order.items.iter().flat_map(twins).next().is_none() {
            return order;
        }
        // A twin adds sets to a pool but no risk, and keeps a family of edges from looking like many separate ones.
        let with_twins = |item: &Item| [*item].into_iter().chain(twins(item).filter(|&twin| order.holds(twin)));
        Self::new(posterior, core.iter().chain(order.items.iter().flat_map(with_twins)))
    }

    fn holds(&self, item: Item) -> bool {
        self.entry(&[item]) <= self.items.len()
    }

    pub fn prefix(&self, length: usize) -> ItemSet {
        self.items[..length].into()
    }

    /// The longest prefix that more likely answers no than yes.
    pub fn likely_quiet(&self, worlds: &Worlds) -> ItemSet {
        self.prefix(self.quiet_shares(worlds).iter().rposition(|&quiet| quiet > 0.5).unwrap_or(0))
    }

    /// The length of the shortest prefix that holds `members`; past the end if none does.
    pub fn entry(&self, members: &[Item]) -> usize {
        members.iter().map(|&item| self.entry[item as usize]).max().unwrap_or(0) as usize
    }

    /// For each world, the length of the shortest prefix that reacts; past the end if none does.
    pub fn first_reactions(&self, worlds: &Worlds) -> Vec<usize> {
        worlds.least(|edge| self.entry(edge))
    }

    /// For each length of prefix, the share of `worlds` in which it holds no edge.
    pub fn quiet_shares(&self, worlds: &Worlds) -> Vec<f64> {
        self.shares_after(&self.first_reactions(worlds))
    }

    /// The same for the edges in the yes-pools alone.
    pub fn quiet_shares_inside(&self, posterior: &Posterior<'_>) -> Vec<f64> {
        let entry = |&set: &Id<Candidate>| self.entry(&posterior.inside[set].members);
        let firsts = posterior.worlds.iter().map(|world| world.iter().map(entry).fold(usize::MAX, usize::min));
        self.shares_after(&firsts.collect::<Vec<_>>())
    }

    /// For each length of prefix, the share of `lengths` that are greater.
    fn shares_after(&self, lengths: &[usize]) -> Vec<f64> {
        let mut firsts = vec![0; self.items.len() + 2];
        lengths.iter().for_each(|&length| firsts[length.min(self.items.len() + 1)] += 1);
        let mut quiet = lengths.len();
        let share = |first: &usize| {
            quiet -= first;
            quiet as f64 / lengths.len() as f64
        };
        firsts[..=self.items.len()].iter().map(share).collect()
    }

    /// For each length of prefix, the chance that it holds no edge at all.
    pub fn no_chances(&self, posterior: &Posterior<'_>, rng: &mut Random) -> Vec<f64> {
        let mut chances = self.quiet_shares_inside(posterior);
        let drawn = posterior.draw_outside(&self.prefix(self.items.len()), rng);
        let mut entries: Vec<_> =
            posterior.outside.iter().chain(&drawn).map(|set| (self.entry(&set.members), set)).collect();
        entries.retain(|&(entry, _)| entry < chances.len());
        entries.sort_unstable_by_key(|&(entry, _)| entry);
        let (mut masses, mut entries) = (vec![0.0; posterior.shapes.len()], entries.into_iter().peekable());
        let mut quiet = 1.0;
        for (length, chance) in chances.iter_mut().enumerate() {
            let mut changed = false;
            while let Some((_, set)) = entries.next_if(|&(entry, _)| entry == length) {
                masses[set.stratum.index()] += set.mass();
                changed = true;
            }
            if changed {
                // The rates are uncertain, so the number of edges is negative binomial, not Poisson.
                quiet = masses
                    .iter()
                    .zip(&posterior.shapes)
                    .filter(|(mass, _)| **mass > 0.0)
                    .map(|(mass, shape)| (1.0 + mass / shape).powf(-shape))
                    .product();
            }
            *chance *= quiet;
        }
        chances
    }
}

pub fn shuffled(posterior: &Posterior<'_>, rng: &mut Random) -> Vec<Item> {
    let mut items: Vec<Item> = (0..posterior.evidence.rules().items as Item).collect();
    items.shuffle(rng);
    items
}

/// The sets as loads for the search: the weighty ones, and a fair sample of the rest.
fn thinned<'a>(
    posterior: &Posterior<'_>,
    valued: &[(&'a Candidate, f64)],
    rng: &mut Random,
) -> Vec<(&'a [Item], Load)> {
    let (values, masses) =
        valued.iter().fold((1e-300, 1e-300), |sum, (set, value)| (sum.0 + value, sum.1 + set.mass()));
    let most = posterior.effort.pack_sets;
    let mut credit: f64 = rng.random();
    let sampled = |&(set, value): &(&'a Candidate, f64)| {
        let share = (value / values).max(set.mass() / masses);
        let chance = if valued.len() <= most { 1.0 } else { (share * most as f64).min(1.0) };
        credit += chance;
        (credit >= 1.0).then(|| {
            credit -= 1.0;
            let (mass, stray) = if value > 0.0 { (set.mass(), 0.0) } else { (0.0, set.mass()) };
            (&set.members[..], Load { value: value / chance, mass: mass / chance, stray: stray / chance, barred: 0.0 })
        })
    };
    valued.iter().filter_map(sampled).collect()
}

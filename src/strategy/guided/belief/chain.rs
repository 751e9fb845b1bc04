//! A Markov chain over the ways to explain the yes-pools that hold no confirmed edge.
//!
//! Sets that lie in the same yes-pools explain the same answers, so the chain moves among such groups, and a set is
//! drawn from its group afterwards.

use rand::RngExt;
use rustc_hash::FxHashMap;

use crate::lattice::ItemSet;
use crate::strategy::guided::id::Id;
use crate::strategy::guided::prior::Stratum;
use crate::strategy::guided::tuning::chain::*;
use crate::strategy::guided::{Random, pick, running};

/// Open sets of one stratum that lie in the same yes-pools.
pub struct Group {
    pub pools: ItemSet,
    pub stratum: Stratum,
    pub mass: f64,
}

/// Where an edge may come from, with running totals of the weights. `None` stands for any group, by its mass.
struct Choices {
    groups: Vec<(Option<Id<Group>>, f64)>,
    ln_total: f64,
}

/// A group, its mass, and the number of pools that it would explain.
type Explaining = (Id<Group>, f64, usize);

pub struct Chain {
    pub groups: Vec<Group>,
    /// The running totals of their masses.
    totals: Vec<(Id<Group>, f64)>,
    /// For each group its mass again, and room to count its unexplained pools. Weighing reads little else.
    tallies: Vec<(f64, usize)>,
    /// The groups of the present edges.
    pub edges: Vec<Id<Group>>,
    /// For each yes-pool, the groups in it and the number of present edges in it.
    inside: Vec<Vec<Id<Group>>>,
    explainers: Vec<u32>,
    unexplained: ItemSet,
    /// The log-likelihood of a yes, explained against not; `None` for exact answers.
    gain: Option<f64>,
    remembered: FxHashMap<ItemSet, Choices>,
    entries: usize,
    /// Groups looked at so far: the measure of work.
    steps: usize,
}

impl Chain {
    pub fn new(groups: Vec<Group>, pools: usize, gain: Option<f64>) -> Self {
        let mut inside = vec![Vec::new(); pools];
        for (at, group) in Id::all().zip(&groups) {
            group.pools.iter().for_each(|pool| inside[pool as usize].push(at));
        }
        let unexplained = (0..).zip(&inside).filter(|(_, groups)| !groups.is_empty()).map(|(pool, _)| pool).collect();
        let mut chain = Self {
            totals: Vec::new(),
            tallies: Vec::new(),
            groups,
            edges: Vec::new(),
            inside,
            explainers: vec![0; pools],
            unexplained,
            gain,
            remembered: FxHashMap::default(),
            entries: 0,
            steps: 0,
        };
        chain.reweigh();
        chain
    }

    /// Multiplies the mass of each stratum by its factor.
    pub fn rescale(&mut self, factors: &[f64]) {
        self.groups.iter_mut().for_each(|group| group.mass *= factors[group.stratum.index()]);
        self.reweigh();
    }

    fn reweigh(&mut self) {
        self.totals = running(Id::all().zip(self.groups.iter().map(|group| group.mass)));
        self.tallies = self.groups.iter().map(|group| (group.mass, 0)).collect();
        self.forget();
    }

    /// Starts again, to reach another mode: each pool that is still unexplained may get an edge, the tightest first.
    pub fn restart(&mut self, rng: &mut Random) {
        while !self.edges.is_empty() {
            self.remove(0);
        }
        let mut untried = self.unexplained.clone();
        while let Some(pool) = self.tightest(&untried) {
            let Choices { groups, ln_total } = self.choices(&self.explaining_in(pool), 0.0);
            if let Some(group) = pick(&groups, rng).filter(|_| rng.random::<f64>() * (1.0 + (-ln_total).exp()) < 1.0) {
                self.add(group);
            }
            untried = untried.intersection(&self.unexplained).without(pool);
        }
    }

    /// Moves each edge about `times` times, or as often as `steps` allow.
    pub fn sweep(&mut self, times: usize, steps: usize, rng: &mut Random) {
        let end = self.steps + steps;
        for _ in 0..2 * times * (self.edges.len() + 1) {
            self.step(rng);
            if self.steps > end {
                break;
            }
        }
    }

    /// A birth or a death, by the Metropolis–Hastings rule for a Poisson process. An edge that does not die is
    /// drawn anew, given the others.
    fn step(&mut self, rng: &mut Random) {
        let count = self.edges.len();
        if self.groups.is_empty() {
            return;
        }
        if rng.random() {
            let (group, ln_total) = self.choose(rng);
            if rng.random::<f64>() * ((count + 1) as f64) < ln_total.exp() {
                self.add(group);
            }
        } else if count > 0 {
            self.remove(rng.random_range(0..count));
            let (group, ln_total) = self.choose(rng);
            if rng.random::<f64>() * ln_total.exp() >= count as f64 {
                self.add(group);
            }
        }
    }

    fn add(&mut self, group: Id<Group>) {
        let pools = &self.groups[group].pools;
        pools.iter().for_each(|pool| self.explainers[pool as usize] += 1);
        self.unexplained.subtract(pools);
        self.edges.push(group);
    }

    fn remove(&mut self, at: usize) {
        for pool in &self.groups[self.edges.swap_remove(at)].pools {
            self.explainers[pool as usize] -= 1;
            if self.explainers[pool as usize] == 0 {
                self.unexplained.insert(pool);
            }
        }
    }

    /// Draws a group by its mass times the likelihood that it would add. Also gives the sum of those.
    fn choose(&mut self, rng: &mut Random) -> (Id<Group>, f64) {
        self.steps += STEPS_PER_MOVE;
        let draw = |choices: &Choices, totals: &[_], rng: &mut Random| {
            (pick(&choices.groups, rng).unwrap_or_else(|| pick(totals, rng)), choices.ln_total)
        };
        if let Some(choices) = self.remembered.get(&self.unexplained) {
            return draw(choices, &self.totals, rng);
        }
        if self.entries > MOST_REMEMBERED {
            self.forget();
        }
        let explaining = self.explaining();
        let choices = self.choices(&explaining, self.totals[self.totals.len() - 1].1);
        let drawn = draw(&choices, &self.totals, rng);
        self.entries += choices.groups.len() + 4;
        self.remembered.insert(self.unexplained.clone(), choices);
        drawn
    }

    /// All groups together weigh `mass`, so only what the `explaining` ones weigh beyond their own is worked out.
    fn choices(&self, explaining: &[Explaining], mass: f64) -> Choices {
        let gain = self.gain.unwrap_or(CERTAIN);
        let most = explaining.iter().map(|&(.., pools)| pools).max().unwrap_or(0);
        // Against that of the most pools, since it would overflow.
        let likelihoods: Vec<f64> = (0..=most).map(|pools| (-gain * (most - pools) as f64).exp()).collect();
        let any = (None, mass * likelihoods[0]);
        let beyond = |&(group, mass, pools): &Explaining| (Some(group), mass * (likelihoods[pools] - likelihoods[0]));
        let weights = || explaining.iter().map(beyond).chain([any]);
        let least = NEGLIGIBLE * weights().fold(0.0, |most, (_, weight)| weight.max(most));
        let groups = running(weights().filter(|&(_, weight)| weight >= least));
        Choices { ln_total: groups[groups.len() - 1].1.ln() + gain * most as f64, groups }
    }

    /// The one of `pools` that holds the fewest groups.
    fn tightest(&self, pools: &ItemSet) -> Option<u32> {
        pools.iter().min_by_key(|&pool| self.inside[pool as usize].len())
    }

    fn explaining_in(&self, pool: u32) -> Vec<Explaining> {
        let count = |&id: &Id<Group>| (id, self.groups[id].mass, self.groups[id].pools.common(&self.unexplained));
        self.inside[pool as usize].iter().map(count).collect()
    }

    fn explaining(&mut self) -> Vec<Explaining> {
        if self.gain.is_none() {
            // The new edge must explain every pool, so any one of them has all the groups that can.
            let explaining = self.tightest(&self.unexplained).map_or_else(Vec::new, |pool| self.explaining_in(pool));
            self.steps += explaining.len();
            return explaining;
        }
        let mut met = Vec::new();
        for groups in self.unexplained.iter().map(|pool| &self.inside[pool as usize]) {
            self.steps += groups.len();
            for &group in groups {
                let (_, pools) = &mut self.tallies[group.index()];
                met.extend((*pools == 0).then_some(group));
                *pools += 1;
            }
        }
        let tally = |group: Id<Group>| {
            let (mass, pools) = &mut self.tallies[group.index()];
            (group, *mass, std::mem::take(pools))
        };
        met.into_iter().map(tally).collect()
    }

    fn forget(&mut self) {
        self.remembered.clear();
        self.entries = 0;
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn under_noise_it_visits_each_set_as_often_as_summing_over_all_worlds_says() {
        let (gain, sets) = (2.0, [(&[0][..], 0.2f64), (&[1], 0.1), (&[0, 1], 0.05), (&[1, 2], 0.01), (&[], 0.3)]);
        let weight = |world: usize| {
            let holds = |at: usize| world >> at & 1 == 1;
            let explained: ItemSet = (0..5).filter(|&at| holds(at)).flat_map(|at| sets[at].0).copied().collect();
            let prior: f64 = (0..5).map(|at| if holds(at) { sets[at].1.exp_m1() } else { 1.0 }).product();
            prior * (gain * explained.len() as f64).exp()
        };
        let group = |&(pools, mass): &(&[u32], f64)| Group { pools: pools.into(), stratum: Stratum::plain(1), mass };
        let (mut chain, mut rng) =
            (Chain::new(sets.iter().map(group).collect(), 3, Some(gain)), Random::seed_from_u64(0));
        for at in 0..5 {
            let holds_it = |_: &usize| {
                (0..20).for_each(|_| chain.step(&mut rng));
                chain.edges.contains(&Id::new(at))
            };
            let share = (0..10_000).filter(holds_it).count() as f64 / 10_000.0;
            let due: f64 = (0..32).filter(|world| world >> at & 1 == 1).map(weight).sum();
            assert!((share - due / (0..32).map(weight).sum::<f64>()).abs() < 0.03, "{at}: {share}");
        }
    }

    #[test]
    fn it_visits_each_explanation_as_often_as_bayes_rule_says() {
        let group = |pools: ItemSet, mass| Group { pools, stratum: Stratum::plain(1), mass };
        let groups = vec![group([0].into(), 0.2), group([1].into(), 0.1), group([0, 1].into(), 0.02)];
        let [first, second, both] = [0.2f64, 0.1, 0.02].map(|mass| 1.0 - (-mass).exp());
        let (mut chain, mut rng) = (Chain::new(groups, 2, None), Random::seed_from_u64(0));
        chain.restart(&mut rng);
        let holds_both = |_: &usize| {
            (0..20).for_each(|_| chain.step(&mut rng));
            chain.edges.contains(&Id::new(2))
        };
        let share = (0..20_000).filter(holds_both).count() as f64 / 20_000.0;
        assert!((share - both / (both + (1.0 - both) * first * second)).abs() < 0.04, "{share}");
    }
}

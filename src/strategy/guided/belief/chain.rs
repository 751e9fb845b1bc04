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
use crate::strategy::guided::{Random, pick};

/// Open sets of one stratum that lie in the same yes-pools.
pub struct Group {
    pub pools: ItemSet,
    pub stratum: Stratum,
    pub mass: f64,
}

/// The groups that an edge may come from, with running totals of their weights.
struct Choices {
    groups: Vec<(Id<Group>, f64)>,
    ln_total: f64,
}

pub struct Chain {
    pub groups: Vec<Group>,
    ln_masses: Vec<f64>,
    /// The words of each group's pools, `width` to a group: weighing reads little else, so they lie side by side.
    rows: Vec<u64>,
    width: usize,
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
        let width = ItemSet::full(pools).width();
        let mut rows = Vec::with_capacity(width * groups.len());
        for (count, group) in (1..).zip(&groups) {
            rows.extend_from_slice(&group.pools.words());
            rows.resize(count * width, 0);
        }
        Self {
            rows,
            width,
            ln_masses: groups.iter().map(|group| group.mass.ln()).collect(),
            groups,
            edges: Vec::new(),
            inside,
            explainers: vec![0; pools],
            unexplained,
            gain,
            remembered: FxHashMap::default(),
            entries: 0,
            steps: 0,
        }
    }

    /// Multiplies the mass of each stratum by its factor.
    pub fn rescale(&mut self, factors: &[f64]) {
        self.groups.iter_mut().for_each(|group| group.mass *= factors[group.stratum.index()]);
        self.ln_masses = self.groups.iter().map(|group| group.mass.ln()).collect();
        self.forget();
    }

    /// Starts again from no edges, to reach another mode.
    pub fn restart(&mut self, rng: &mut Random) {
        while !self.edges.is_empty() {
            self.remove(0);
        }
        if self.gain.is_none() {
            while !self.unexplained.is_empty() {
                let (group, _) = self.choose(rng);
                self.add(group);
            }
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
        if !self.remembered.contains_key(&self.unexplained) {
            if self.entries > MOST_REMEMBERED {
                self.forget();
            }
            let choices = self.choices();
            self.entries += choices.groups.len() + 4;
            self.remembered.insert(self.unexplained.clone(), choices);
        }
        let Choices { groups, ln_total } = &self.remembered[&self.unexplained];
        (pick(groups, rng), *ln_total)
    }

    fn choices(&mut self) -> Choices {
        // With exact answers the new edge must explain every pool, so the pool with the fewest groups has them all.
        let fewest = self.unexplained.iter().map(|pool| &self.inside[pool as usize]).min_by_key(|groups| groups.len());
        let gain = self.gain.unwrap_or(CERTAIN);
        let unexplained = self.unexplained.words();
        let weigh = |group: Id<Group>| {
            let row = &self.rows[group.index() * self.width..];
            let explained: u32 = row.iter().zip(&*unexplained).map(|(own, open)| (own & open).count_ones()).sum();
            (group, self.ln_masses[group.index()] + gain * f64::from(explained))
        };
        let mut groups: Vec<(Id<Group>, f64)> = match fewest.filter(|_| self.gain.is_none()) {
            Some(groups) => groups.iter().copied().map(weigh).collect(),
            None => Id::all().take(self.groups.len()).map(weigh).collect(),
        };
        self.steps += groups.len();
        let most = groups.iter().fold(f64::MIN, |most, &(_, ln_weight)| most.max(ln_weight));
        groups.retain(|&(_, ln_weight)| ln_weight > most - NEGLIGIBLE);
        let mut total = 0.0;
        for (_, weight) in &mut groups {
            total += (*weight - most).exp();
            *weight = total;
        }
        groups.shrink_to_fit();
        Choices { groups, ln_total: total.ln() + most }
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

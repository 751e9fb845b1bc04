//! Random answers under random rules, and what they prove by the definitions alone.

use hyperprobe::evidence::{Evidence, Noise, Observation, QueryId, Rules};
use hyperprobe::lattice::ItemSet;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::reference::{random_pool, random_target, rng, sets_where};

pub const NOISE: Noise = Noise { false_positive: 0.05, false_negative: 0.1, confidence: 0.9 };

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lab {
    Truthful,
    /// It errs, but the rules take every answer as true.
    Careless,
    /// Some items hide every reaction, and the rules name them.
    Masked,
    /// The rules trust only direct tests.
    Untrusted,
    /// It errs at the rates in the rules.
    Noisy,
}

impl Lab {
    pub const EXACT: [Self; 4] = [Self::Truthful, Self::Careless, Self::Masked, Self::Untrusted];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::EXACT.into_iter().chain([Self::Noisy])
    }
}

#[derive(Clone, Debug)]
pub struct History {
    pub rules: Rules,
    pub answers: Vec<Observation>,
}

impl History {
    /// Random pools, among most of those that prove the edges, under up to two bans.
    pub fn new(lab: Lab, seed: u64) -> Self {
        let mut rng = rng(seed);
        let items = rng.random_range(1..8);
        let hidden = random_target(&mut rng, items, 3, 3);
        let inhibitors: ItemSet = match lab {
            Lab::Masked | Lab::Untrusted => random_pool(&mut rng, items).iter().take(2).collect(),
            _ => ItemSet::new(),
        };
        let rules = Rules {
            forbidden: random_target(&mut rng, items, 3, 2).edges.into_iter().collect(),
            noise: (lab == Lab::Noisy).then_some(NOISE),
            maskers: if lab == Lab::Untrusted { ItemSet::full(items) } else { inhibitors.clone() },
            ..Rules::new(items, rng.random_range(1..=items))
        };
        let mut pools: Vec<_> = (0..rng.random_range(0..20)).map(|_| random_pool(&mut rng, items)).collect();
        for edge in &hidden.edges {
            pools.extend(edge.iter().map(|item| edge.without(item)).chain([edge.clone()]));
        }
        let copies = if lab == Lab::Noisy { 4 } else { 1 };
        pools = pools.iter().flat_map(|pool| vec![pool.clone(); copies]).filter(|_| rng.random_bool(0.85)).collect();
        pools.shuffle(&mut rng);
        let error_rate = if matches!(lab, Lab::Careless | Lab::Noisy) { NOISE.false_positive } else { 0.0 };
        let answer = |(query, pool): (QueryId, ItemSet)| {
            let reacts = hidden.reacts(&pool) && pool.is_disjoint(&inhibitors);
            Observation { query, yes: reacts != rng.random_bool(error_rate), pool }
        };
        Self { rules, answers: (1..).zip(pools).map(answer).collect() }
    }

    pub fn evidence(&self) -> Evidence {
        let mut evidence = Evidence::new(self.rules.clone());
        evidence.record(self.answers.clone());
        evidence
    }

    pub fn query(&self, query: QueryId) -> &Observation {
        self.answers.iter().find(|answer| answer.query == query).unwrap()
    }

    /// Whether the two differ only in items of `large` that hide nothing.
    pub fn carries_over(&self, small: &ItemSet, large: &ItemSet) -> bool {
        small.is_subset(large) && large.difference(small).is_disjoint(&self.rules.maskers)
    }

    /// Whether `answer` alone says what `set` does.
    pub fn settles(&self, answer: &Observation, set: &ItemSet) -> bool {
        if answer.yes { self.carries_over(&answer.pool, set) } else { self.carries_over(set, &answer.pool) }
    }

    /// Without noise: whether `set` has answered yes more often than no.
    pub fn reacts(&self, set: &ItemSet) -> bool {
        let own = self.answers.iter().filter(|answer| answer.pool == *set);
        own.map(|answer| if answer.yes { 1 } else { -1 }).sum::<i32>() > 0
    }

    /// Without noise: the smallest pools that react, if each lacks an item of some no-pool that holds the rest.
    pub fn edges(&self) -> Vec<ItemSet> {
        sets_where(self.rules.items, |set| {
            let is_needed = |item| {
                let mut nos = self.answers.iter().filter(|answer| !answer.yes && !answer.pool.contains(item));
                nos.any(|no| self.settles(no, &set.without(item)))
            };
            let mut inside = self.answers.iter().map(|answer| &answer.pool).filter(|pool| pool.is_subset(set));
            self.reacts(set) && inside.all(|pool| pool == set || !self.reacts(pool)) && set.iter().all(is_needed)
        })
    }
}

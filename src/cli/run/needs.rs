//! `--requires`: an item brings along what it needs, and the search never sees those.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::api::ItemList;
use crate::cli::exit::Failure;

/// One more than a session takes, so that the server refuses in its own words.
const MOST_BANS: usize = 100_001;

pub struct Needs {
    names: Vec<String>,
    /// What goes into every run, and is no item.
    always: Vec<String>,
    positions: HashMap<String, usize>,
    /// What each item needs directly.
    needed: Vec<Vec<usize>>,
}

impl Needs {
    /// `requirements` holds each item, followed by one that it needs.
    pub fn new(names: Vec<String>, always: Option<ItemList>, requirements: &[String]) -> Result<Self> {
        let positions: HashMap<_, _> = names.iter().cloned().zip(0..).collect();
        if let Some(name) = requirements.iter().find(|&name| !positions.contains_key(name)) {
            bail!(Failure::Usage(format!("--requires: {name:?} is not one of the items")));
        }
        let mut needed = vec![Vec::new(); names.len()];
        for (item, need) in requirements.iter().map(|name| positions[name]).tuples() {
            needed[item].push(need);
        }
        let always = match always {
            Some(ItemList::Listed(reagents)) => reagents.into_iter().map(|reagent| reagent.name).collect(),
            _ => Vec::new(),
        };
        Ok(Self { names, always, positions, needed })
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// `pool` with all that it needs, in the order of the list. Items that joined the session later come last.
    pub fn complete<'a>(&'a self, pool: &'a [String]) -> Vec<&'a str> {
        let listed = self.reach(&self.needed, pool).into_iter().map(|item| &self.names[item]);
        let joined = pool.iter().filter(|&name| !self.positions.contains_key(name));
        self.always.iter().chain(listed).chain(joined).map(String::as_str).collect()
    }

    /// The mixtures that hold one of `bans` once they are completed.
    pub fn bans(&self, bans: &[Vec<String>]) -> Vec<Vec<String>> {
        let mut needed_by = vec![Vec::new(); self.names.len()];
        for (item, needs) in self.needed.iter().enumerate() {
            needs.iter().for_each(|&need| needed_by[need].push(item));
        }
        let bringers = |name: &String| match self.reach(&needed_by, std::slice::from_ref(name)) {
            // The server names the unknown item.
            none if none.is_empty() => vec![name.clone()],
            items => items.into_iter().map(|item| self.names[item].clone()).collect(),
        };
        let mixtures = bans.iter().flat_map(|ban| ban.iter().map(bringers).multi_cartesian_product());
        mixtures.take(MOST_BANS).map(|mixture| mixture.into_iter().unique().collect()).collect()
    }

    /// For each edge, whether it is a cause of its own. If two libraries clash, so do all their users.
    pub fn are_causes<'a>(&'a self, edges: impl Iterator<Item = &'a [String]>) -> Vec<bool> {
        let completed: Vec<_> = edges.map(|edge| BTreeSet::from_iter(self.complete(edge))).collect();
        let is_cause = |(at, edge): (usize, &BTreeSet<&str>)| {
            let explains = |(other_at, other): (usize, &BTreeSet<&str>)| {
                (other.len(), other_at) < (edge.len(), at) && other.is_subset(edge)
            };
            !completed.iter().enumerate().any(explains)
        };
        completed.iter().enumerate().map(is_cause).collect()
    }

    fn reach(&self, links: &[Vec<usize>], from: &[String]) -> BTreeSet<usize> {
        let mut next: Vec<usize> = from.iter().filter_map(|name| self.positions.get(name).copied()).collect();
        let mut reached = BTreeSet::new();
        while let Some(item) = next.pop() {
            if reached.insert(item) {
                next.extend(&links[item]);
            }
        }
        reached
    }
}

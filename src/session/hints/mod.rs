//! What a lab knows beforehand, as the log keeps it: by the positions of the items.

mod request;
mod study;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use request::{Hints, MAX_SCORES, Score, Trait};

use super::{Refusal, Session, require};
use crate::lattice::{Item, ItemSet};
use crate::strategy::Knowledge;
use crate::strategy::hint::{Hint, Members};

/// Each one adds to the work of every plan.
pub const MAX_HINTS: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedHint {
    pub name: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Labels(Vec<(Item, String)>),
    Numbers(Vec<(Item, f64)>),
    Scores(Vec<(Members, f64)>),
    /// The edges of a related session, and pools that did not react in it.
    Study {
        edges: Vec<Members>,
        inert: Vec<ItemSet>,
    },
}

/// How well a hint foretold the edges that were found.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct HintReport {
    /// The name of the trait or the scores, or the id of the session.
    pub name: String,
    pub kind: HintKind,
    /// The items or sets that it speaks of.
    pub entries: usize,
    /// The chance that it ranks an edge above a random set of the same size: 0.5 is no better than chance, and near 0
    /// it is good in reverse. Labels rank a set by how many of the other edges have the same ones. Null without edges.
    #[schema(required)]
    pub auc: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum HintKind {
    Trait,
    Scores,
    Session,
}

impl Content {
    fn kind(&self) -> HintKind {
        match self {
            Self::Labels(_) | Self::Numbers(_) => HintKind::Trait,
            Self::Scores(_) => HintKind::Scores,
            Self::Study { .. } => HintKind::Session,
        }
    }

    pub fn entries(&self) -> usize {
        match self {
            Self::Labels(labels) => labels.len(),
            Self::Numbers(numbers) => numbers.len(),
            Self::Scores(scores) => scores.len(),
            Self::Study { edges, .. } => edges.len(),
        }
    }

    /// Whether it names only items that exist, and its sets are in order.
    fn fits(&self, items: usize) -> bool {
        let exists = |&item: &Item| (item as usize) < items;
        let is_set = |set: &Members| set.last().is_some_and(exists) && set.is_sorted_by(|a, b| a < b);
        match self {
            Self::Labels(labels) => labels.iter().all(|(item, _)| exists(item)),
            Self::Numbers(numbers) => numbers.iter().all(|(item, _)| exists(item)),
            Self::Scores(scores) => scores.iter().all(|(set, _)| is_set(set)),
            Self::Study { edges, inert } => {
                edges.iter().all(is_set) && inert.iter().all(|pool| pool.last().iter().all(exists))
            }
        }
    }

    fn read(&self, items: usize) -> Hint {
        fn by_item<T: Clone>(items: usize, values: impl Iterator<Item = (Item, T)>) -> Vec<Option<T>> {
            let mut all = vec![None; items];
            values.for_each(|(item, value)| all[item as usize] = Some(value));
            all
        }
        match self {
            Self::Labels(labels) => Hint::labels(by_item(items, labels.iter().map(|(item, label)| (*item, label)))),
            Self::Numbers(numbers) => Hint::numbers(&by_item(items, numbers.iter().copied())),
            Self::Scores(scores) => Hint::scores(items, scores.clone()),
            Self::Study { edges, inert } => Hint::study(items, edges.clone(), inert.iter().cloned()),
        }
    }

    /// The same about a list in which item `i` is at `places[i]`.
    fn moved(&self, places: &[Item]) -> Self {
        let place = |item: Item| places[item as usize];
        let set = |set: &Members| sorted(set.iter().copied().map(place));
        match self {
            Self::Labels(labels) => {
                Self::Labels(labels.iter().map(|(item, label)| (place(*item), label.clone())).collect())
            }
            Self::Numbers(numbers) => {
                Self::Numbers(numbers.iter().map(|&(item, number)| (place(item), number)).collect())
            }
            Self::Scores(scores) => {
                Self::Scores(scores.iter().map(|(members, score)| (set(members), *score)).collect())
            }
            Self::Study { edges, inert } => Self::Study {
                edges: edges.iter().map(set).collect(),
                inert: inert.iter().map(|pool| pool.iter().map(place).collect()).collect(),
            },
        }
    }

    /// Adds what `other` says of further items or sets. False if the two are not of one sort.
    fn absorb(&mut self, other: &Self) -> bool {
        fn join<K: Ord + Clone, V: Clone>(ours: &mut Vec<(K, V)>, theirs: &[(K, V)]) {
            *ours = theirs.iter().cloned().chain(ours.drain(..)).collect::<BTreeMap<K, V>>().into_iter().collect();
        }
        match (self, other) {
            (Self::Labels(ours), Self::Labels(theirs)) => join(ours, theirs),
            (Self::Numbers(ours), Self::Numbers(theirs)) => join(ours, theirs),
            (Self::Scores(ours), Self::Scores(theirs)) => join(ours, theirs),
            (ours, theirs) => return ours == theirs,
        }
        true
    }
}

fn sorted(items: impl Iterator<Item = Item>) -> Members {
    let mut members: Members = items.collect();
    members.sort_unstable();
    members
}

/// Refuses hints that no session with so many items could have.
pub(super) fn check(hints: &[NamedHint], items: usize) -> Result<(), Refusal> {
    require(hints.len() <= MAX_HINTS, || format!("hints: at most {MAX_HINTS} in all, not {}", hints.len()))?;
    let scores = hints.iter().filter(|hint| hint.content.kind() == HintKind::Scores).map(|hint| hint.content.entries());
    require(scores.sum::<usize>() <= MAX_SCORES, || format!("hints.scores: at most {MAX_SCORES} in all"))?;
    require(hints.iter().all(|hint| hint.content.fits(items)), || "hints: unknown item".into())
}

/// The hints of several sessions, each with the places of its items in the merged list. Those of one name become one.
pub(super) fn merge<'a>(sources: impl Iterator<Item = (&'a Session, &'a [Item])>) -> Arc<[NamedHint]> {
    let mut merged: Vec<NamedHint> = Vec::new();
    for (source, places) in sources {
        for NamedHint { name, content } in source.hints.iter() {
            let content = content.moved(places);
            if !merged.iter_mut().any(|known| known.name == *name && known.content.absorb(&content)) {
                merged.push(NamedHint { name: name.clone(), content });
            }
        }
    }
    merged.into()
}

impl Session {
    pub fn hints(&self) -> &[NamedHint] {
        &self.hints
    }

    /// What steers the search. The first call after a change of the hints or the items reads them again.
    pub(super) fn knowledge(&self) -> Knowledge {
        let read = || self.hints.iter().map(|hint| hint.content.read(self.items.len())).collect();
        Knowledge {
            expected_edges: self.settings.expected_by_size(self.items.len()).unwrap_or_default(),
            hints: self.read_hints.get_or_init(read).clone(),
            observations: self.observations.clone(),
        }
    }

    pub(super) fn hint_reports(&self) -> Vec<HintReport> {
        let edges: Vec<&ItemSet> = self.evidence().edges().iter().map(|edge| &edge.items).collect();
        let report = |(NamedHint { name, content }, hint): (&NamedHint, &Hint)| HintReport {
            name: name.clone(),
            kind: content.kind(),
            entries: content.entries(),
            auc: hint.auc(self.items.len(), &edges),
        };
        self.hints.iter().zip(self.knowledge().hints.iter()).map(report).collect()
    }
}

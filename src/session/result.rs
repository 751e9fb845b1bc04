//! The result: the confirmed edges with their proof, and what is still unknown.

use std::sync::PoisonError;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::entry::Basis;
use super::state::Masking;
use super::{Grounds, HintReport, Named, ProvedEdge, Session};
use crate::evidence::{Coverage, QueryId};
use crate::lattice::ItemSet;
use crate::lattice::search::Cancel;
use crate::strategy::{Outlook, Ranges, guided};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Findings {
    pub complete: bool,
    /// Why it is complete.
    #[schema(required)]
    pub complete_by: Option<Basis>,
    #[schema(required)]
    pub complete_up_to: Option<usize>,
    /// The edges, smallest first. Each has reacted on its own: guesses are never listed here.
    pub edges: Vec<ConfirmedEdge>,
    /// The queries that answered yes and hold no listed edge, but for those that repeats put down to chance.
    pub unexplained: Vec<QueryId>,
    pub untested: Untested,
    /// Items that were shown to hide a reaction.
    pub maskers: Vec<Masking>,
    /// What the proof takes for granted.
    pub assumes: Vec<Assumption>,
    pub rests_on: Grounds,
    /// In plain words: what the result claims, and then what it rests on and leaves out.
    pub statement: Vec<String>,
    /// Until it is complete, the likeliest edges that are not confirmed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub suspects: Option<Vec<Suspect>>,
    /// Until it is complete, the tests that would confirm the suspects that are more likely edges than not: each on its
    /// own, and those of its subsets with one item less that no answer has cleared.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub to_prove: Option<Vec<Named>>,
    /// Until it is complete, how much of each size is settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub cleared: Option<Vec<Cleared>>,
    /// Until it is complete, a rough estimate of what is left.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub remaining: Option<Remaining>,
    /// If there are hints, how well each foretold the edges.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub hints: Option<Vec<HintReport>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ConfirmedEdge {
    pub items: Named,
    pub evidence: Citations,
    /// What the edge's own test measured, to rank it by.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub reading: Option<f64>,
    /// The same as the reader's file has it, such as `OVRFLW`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub raw: Option<String>,
    /// Whether it has had all the second looks that a complete result needs.
    pub checked: bool,
    /// Unless the answers are exact, the chance that this is an edge.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub probability: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Citations {
    /// The query that tested the edge on its own.
    pub yes: QueryId,
    /// Queries that answered no, and between them hold each subset with one item less.
    pub no: Vec<QueryId>,
}

/// The result says nothing of a set that holds one of these.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Untested {
    /// The forbidden mixtures.
    pub forbidden: Vec<Named>,
    /// The sets whose pools keep failing.
    pub failing: Vec<Named>,
    /// The sides. No set with two items of one of them was sought.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<Named>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Assumption {
    /// A pool that holds a reacting pool reacts too, unless it adds one of the `maskers`.
    Monotone,
    /// Every answer that stands is right.
    NoErrors,
    /// Answers are wrong independently, and no more often than `rests_on` says.
    ErrorRates,
    /// There are no more edges than promised.
    MaxEdges,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Suspect {
    pub items: Named,
    pub probability: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct Cleared {
    pub size: usize,
    /// The share of the sets of this size that are no longer open.
    pub share: f64,
    /// Whether every set was counted. Otherwise the share is from a sample.
    pub exact: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct Remaining {
    pub edges: f64,
    pub experiments: f64,
    /// Null while the answers are too few to tell, and the two estimates are only a first guess.
    #[schema(required)]
    pub range: Option<Range>,
}

/// The least and the most that is left. On real hypergraphs the truth lies within nine times in ten.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = RemainingRange)]
pub struct Range {
    pub edges: [f64; 2],
    pub experiments: [f64; 2],
    pub rounds: [f64; 2],
}

impl Session {
    /// The edges, smallest first.
    pub fn edges(&self) -> Vec<ProvedEdge> {
        let mut edges = self.confirmed();
        edges.sort_by(|one, other| one.items.cmp(&other.items));
        edges
    }

    /// What is proved so far, with no guess at the rest.
    pub fn proved(&self) -> Findings {
        let basis = self.conclusion().map(|conclusion| conclusion.basis);
        let confirmed = |ProvedEdge { items, yes, no, probability, unchecked, .. }| ConfirmedEdge {
            items: self.items.named(items),
            evidence: Citations { yes, no },
            reading: self.query(yes).ok().and_then(|test| test.reading),
            raw: self.query(yes).ok().and_then(|test| test.raw.clone()),
            checked: !unchecked,
            probability,
        };
        let rests_on = self.grounds();
        let findings = Findings {
            complete: basis.is_some(),
            complete_by: basis,
            complete_up_to: self.progress().complete_up_to,
            edges: self.edges().into_iter().map(confirmed).collect(),
            unexplained: self.unexplained(),
            untested: Untested {
                forbidden: self.rules.forbidden.sets().map(|set| self.items.named(set.into())).collect(),
                sides: self.rules.sides.sets().iter().map(|side| self.items.named(side.clone())).collect(),
                failing: self.blocked().map(|blocked| blocked.untestable).unwrap_or_default(),
            },
            maskers: self.maskings(),
            assumes: self.assumptions(basis, rests_on),
            rests_on,
            statement: Vec::new(),
            suspects: None,
            to_prove: None,
            hints: None,
            cleared: None,
            remaining: None,
        };
        Findings { statement: self.statement(&findings), ..findings }
    }

    /// The result so far. For a session that is not complete, it can take as long as a plan.
    pub fn findings(&self, cancel: &Cancel) -> Findings {
        let proved = Findings { hints: (!self.hints.is_empty()).then(|| self.hint_reports()), ..self.proved() };
        if proved.complete {
            return proved;
        }
        let outlook = self.outlook(cancel);
        let range = |Ranges { edges, experiments, rounds }| Range { edges, experiments, rounds };
        let range = outlook.ranges(self.settings.batch_size).map(range);
        let open: Vec<_> = outlook.suspects.into_iter().filter(|(set, _)| self.evidence().is_open(set)).collect();
        let to_prove = Some(self.tests_to_prove(&open));
        let suspect = |(set, probability)| Suspect { items: self.items.named(set), probability };
        let cleared = |Coverage { size, share, exact }| Cleared { size, share, exact };
        Findings {
            to_prove,
            suspects: Some(open.into_iter().map(suspect).collect()),
            cleared: Some(self.evidence().cleared_shares().into_iter().map(cleared).collect()),
            remaining: Some(Remaining { edges: outlook.edges_left, experiments: outlook.experiments_left, range }),
            ..proved
        }
    }

    fn tests_to_prove(&self, suspects: &[(ItemSet, f64)]) -> Vec<Named> {
        let likely = suspects.iter().filter(|(_, chance)| *chance > 0.5).map(|(set, _)| set);
        let tests = likely.flat_map(|set| std::iter::once(set.clone()).chain(set.iter().map(|item| set.without(item))));
        tests
            .unique()
            .filter(|pool| self.evidence().implied(pool).is_none())
            .map(|pool| self.items.named(pool))
            .collect()
    }

    fn assumptions(&self, basis: Option<Basis>, grounds: Grounds) -> Vec<Assumption> {
        let noisy = grounds.error_rates.is_some();
        let assumed = [
            (Assumption::Monotone, !self.evidence().rules().trusts_only_direct_tests()),
            (Assumption::NoErrors, !noisy),
            (Assumption::ErrorRates, noisy),
            (Assumption::MaxEdges, basis == Some(Basis::MaxEdges)),
        ];
        assumed.into_iter().filter_map(|(assumption, holds)| holds.then_some(assumption)).collect()
    }

    /// The planner's beliefs if they take in every answer, or else new ones. None at all once cancelled.
    fn outlook(&self, cancel: &Cancel) -> Outlook {
        let answers = self.evidence().len();
        let kept = self.outlook.lock().unwrap_or_else(PoisonError::into_inner).clone();
        kept.filter(|(behind, _)| *behind == answers).map(|(_, outlook)| outlook).unwrap_or_else(|| {
            let outlook = guided::outlook(self.evidence(), self.seed, self.knowledge(), cancel);
            outlook.inspect(|outlook| self.keep_outlook(outlook.clone())).unwrap_or_default()
        })
    }

    pub(super) fn keep_outlook(&self, outlook: Outlook) {
        *self.outlook.lock().unwrap_or_else(PoisonError::into_inner) = Some((self.evidence().len(), outlook));
    }
}

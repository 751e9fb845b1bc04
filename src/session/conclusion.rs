//! The result as it is written down when a session ends, so that no later release can change it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::entry::Basis;
use super::{Answer, ErrorRates, Halt, Refusal, Session, Weights, require};
use crate::evidence::{Assurance, Edge, Evidence, Proof, QueryId, Standard, Verdict};
use crate::lattice::ItemSet;
use crate::lattice::search::{Cancel, Work};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conclusion {
    pub basis: Basis,
    pub complete_up_to: Option<usize>,
    pub edges: Vec<ProvedEdge>,
    pub unexplained: Vec<QueryId>,
    /// Format 1 has none: its answers were weighed at the declared rates, or else taken as true.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grounds: Option<Grounds>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProvedEdge {
    pub items: ItemSet,
    pub yes: QueryId,
    pub no: Vec<QueryId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    pub confirmed_at: usize,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchecked: bool,
}

/// What a result rests on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Grounds {
    /// The chance that a complete result is right. Null when the answers are taken as exact.
    #[schema(required)]
    pub confidence: Option<f64>,
    /// The rates at which the answers are weighed: the declared ones, or a cautious estimate from the answers.
    #[schema(required)]
    pub error_rates: Option<ErrorRates>,
    /// The size of the largest pool whose no counts.
    pub largest_pool: usize,
    /// Whether maskers and dilution are looked for.
    pub spot_checks: bool,
}

impl Session {
    pub(super) fn conclusion(&self) -> Option<&Conclusion> {
        match &self.halt {
            Some(Halt::Complete(conclusion)) => Some(conclusion),
            _ => None,
        }
    }

    pub(super) fn conclude(&self, basis: Basis, complete_up_to: Option<usize>) -> Conclusion {
        let (edges, unexplained, grounds) = (self.confirmed(), self.unexplained(), Some(self.grounds()));
        Conclusion { basis, complete_up_to, edges, unexplained, grounds }
    }

    /// The edges, in the order in which they were listed.
    pub(super) fn confirmed(&self) -> Vec<ProvedEdge> {
        let evidence = self.evidence();
        let assured = |edge: &Edge| {
            let Assurance { checked, probability, no } = evidence.assurance(edge);
            let (items, yes, confirmed_at) = (edge.items.clone(), edge.yes, edge.confirmed_at);
            ProvedEdge { items, yes, no, probability, confirmed_at, unchecked: !checked }
        };
        self.conclusion().map_or_else(|| evidence.edges().iter().map(assured).collect(), |stored| stored.edges.clone())
    }

    /// The yeses that hold no edge, but for those that repeats have put down to chance.
    pub(super) fn unexplained(&self) -> Vec<QueryId> {
        if let Some(conclusion) = self.conclusion() {
            return conclusion.unexplained.clone();
        }
        let evidence = self.evidence();
        let stands = |pool| Some(evidence.repeats(pool)).is_some_and(|repeats| repeats.yes > repeats.no);
        let mut queries: Vec<_> = evidence.unexplained().filter(|yes| stands(yes.pool)).map(|yes| yes.query).collect();
        queries.sort_unstable();
        queries
    }

    pub(super) fn grounds(&self) -> Grounds {
        let (rates, spot_checks) = match self.conclusion() {
            Some(Conclusion { grounds: Some(grounds), .. }) => return *grounds,
            Some(_) => (self.settings.error_rates, false),
            None => (Some(self.assay.weights(&self.settings).error_rates), self.settings.spot_checks),
        };
        let error_rates = rates.filter(|rates| !rates.are_zero());
        let confidence = error_rates.map(|_| self.settings.confidence);
        Grounds { confidence, error_rates, largest_pool: self.evidence().largest_no(), spot_checks }
    }

    /// Refuses a stored conclusion that does not follow from the answers.
    pub fn check_conclusion(&self, cancel: &Cancel) -> Result<(), Refusal> {
        let Some(conclusion) = self.conclusion() else { return Ok(()) };
        let follows = |holds: bool, what: &str| {
            require(holds, || format!("the conclusion does not follow from the answers: {what}"))
        };
        let evidence = self.evidence_behind(conclusion);
        let mut stated: Vec<_> = conclusion.edges.iter().map(|edge| &edge.items).collect();
        let listed = evidence.edges().iter().map(|edge| &edge.items);
        // Format 1 listed a noisy edge only once it was proved.
        let is_due =
            |edge: &&ItemSet| conclusion.grounds.is_some() || evidence.rules().seeks(edge) || stated.contains(edge);
        let mut listed: Vec<_> = listed.filter(is_due).collect();
        stated.sort();
        listed.sort();
        follows(stated == listed, "they show other edges")?;
        follows(conclusion.edges.iter().all(|edge| self.cites_truly(edge)), "an edge cites the wrong queries")?;
        if conclusion.grounds.is_some() {
            let weights = self.assay.weights(&self.settings);
            let is_cautious = self.settings.error_rates.is_some() || !weights.error_rates.are_zero();
            let again = Self { halt: None, ..self.clone() }.conclude(conclusion.basis, conclusion.complete_up_to);
            let is_as_sure = |edge: &ProvedEdge| {
                let chance = |edge: &ProvedEdge| edge.probability.unwrap_or(2.0);
                // An earlier release checked a larger edge with fewer tests. The chance that it states is still true.
                let was_enough =
                    !evidence.rules().seeks(&edge.items) && edge.probability >= Some(self.settings.confidence);
                let is_as_checked = |it: &ProvedEdge| it.unchecked == edge.unchecked || was_enough;
                let mut same = again.edges.iter().filter(|it| it.items == edge.items && is_as_checked(it));
                same.any(|it| (chance(it) - chance(edge)).abs() < 1e-6)
            };
            let is_same = again.grounds == conclusion.grounds
                && again.unexplained == conclusion.unexplained
                && conclusion.edges.iter().all(is_as_sure);
            follows(is_cautious && is_same, "it rests on something else than it says")?;
        }
        let mut proof = Proof::default();
        let verdict = proof.advance(&evidence, &mut Work::new(u64::MAX, cancel));
        let asked = self.settings.max_edge_size.of(self.items.len());
        follows(conclusion.complete_up_to <= Some(asked), "it claims more than max_edge_size")?;
        let claimed = conclusion.complete_up_to.map(|size| size.min(evidence.rules().depth));
        follows(claimed <= proof.complete_up_to(), "a set is still open")?;
        match conclusion.basis {
            Basis::NoOpenSet => follows(verdict == Ok(Verdict::Complete), "a set is still open"),
            Basis::MaxEdges => follows(self.settings.max_edges == Some(stated.len()), "max_edges is not reached"),
        }
    }

    /// The answers as the release that wrote `conclusion` read them.
    fn evidence_behind(&self, conclusion: &Conclusion) -> Evidence {
        let mut rules = self.assay.rules(&self.rules, &self.settings);
        if conclusion.grounds.is_some() {
            if conclusion.basis == Basis::NoOpenSet {
                rules.standard = Standard::Proof;
            }
            return self.read_answers(rules, |_| true);
        }
        let error_rates = self.settings.error_rates.unwrap_or(ErrorRates::ZERO);
        (rules.noise, rules.standard) = Weights { error_rates, strict: false }.at(self.settings.confidence);
        self.read_answers(rules, |query| !error_rates.are_zero() || !self.overturned.contains_key(&query.id))
    }

    fn cites_truly(&self, edge: &ProvedEdge) -> bool {
        let gave = |id: &QueryId, answer| self.query(*id).ok().filter(|query| query.answer == Some(answer));
        let nos: Option<Vec<_>> = edge.no.iter().map(|id| gave(id, Answer::No)).collect();
        let clears = |nos: Vec<&super::Query>| {
            edge.items.iter().all(|item| nos.iter().any(|no| edge.items.without(item).is_subset(&no.pool)))
        };
        gave(&edge.yes, Answer::Yes).is_some_and(|query| query.pool == edge.items) && nos.is_some_and(clears)
    }
}

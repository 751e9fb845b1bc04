//! What a result claims and what it rests on, in plain words.

use itertools::Itertools;

use super::conclusion::Grounds;
use super::entry::Basis;
use super::{Findings, LimitCause, Named, Session};

/// Sets that a sentence spells out.
const NAMED_SETS: usize = 5;

impl Session {
    /// Sentences, the claim first.
    pub(super) fn statement(&self, findings: &Findings) -> Vec<String> {
        let caveats = [
            self.on_errors(findings.rests_on),
            self.on_pools(findings.rests_on),
            on_maskers(findings),
            self.on_larger_edges(findings),
            on_unchecked(findings),
            untested("are forbidden", &findings.untested.forbidden),
            untested("keep failing", &findings.untested.failing),
            (!self.rules.sides.is_empty()).then(|| "Sets with two items of one side were not sought.".into()),
        ];
        std::iter::once(self.claim(findings)).chain(caveats.into_iter().flatten()).collect()
    }

    fn claim(&self, findings: &Findings) -> String {
        let edges = if findings.edges.is_empty() { "edges" } else { "other edges" };
        let size = match findings.complete_up_to.filter(|&size| size < self.items.len()) {
            Some(1) => " of one item".into(),
            Some(size) => format!(" of up to {size} items"),
            None => String::new(),
        };
        let is_whole = findings.untested.forbidden.is_empty() && self.rules.sides.is_empty();
        let scope = if is_whole { "" } else { " among the sets that were tested" };
        let condition = match findings.rests_on.confidence {
            Some(confidence) => format!("at {} confidence", percent(confidence)),
            None => "if every answer is right".into(),
        };
        match findings.complete_by {
            Some(Basis::NoOpenSet) => format!("There are no {edges}{size}{scope}, {condition}."),
            Some(Basis::MaxEdges) => {
                format!("These are as many edges as max_edges promised, {condition}. The search did not look further.")
            }
            None => format!("The search is not finished, so there may be {edges}."),
        }
    }

    fn on_errors(&self, grounds: Grounds) -> Option<String> {
        let rates = grounds.error_rates?;
        let source = if self.settings.error_rates == Some(rates) { "as declared" } else { "by a cautious estimate" };
        Some(format!(
            "The answers are weighed as if {} of inert pools answered yes and {} of reacting pools no, {source}.",
            percent(rates.false_positive),
            percent(rates.false_negative)
        ))
    }

    fn on_pools(&self, Grounds { largest_pool, spot_checks, .. }: Grounds) -> Option<String> {
        if largest_pool <= 1 || self.evidence().rules().trusts_only_direct_tests() {
            return None;
        }
        let fades = self.assay.limits.iter().any(|limit| limit.cause == LimitCause::Dilution);
        let proviso = match (fades, spot_checks) {
            (true, _) => "known edges fade in larger ones, and a much weaker edge would be missed",
            (false, true) => "an edge that shows only in smaller ones could be missed",
            (false, false) => "that no edge is masked or too dilute in them is assumed",
        };
        Some(format!("It relies on the no of pools of up to {largest_pool} items: {proviso}."))
    }

    fn on_larger_edges(&self, findings: &Findings) -> Option<String> {
        let count = findings.unexplained.len();
        let beyond = findings.edges.iter().find(|edge| !self.rules.seeks(edge.items.pool()));
        match beyond {
            Some(edge) => {
                Some(format!("{} lies beyond the search, and there may be more like it.", spelt(&edge.items)))
            }
            None if findings.complete && count > 0 => Some(format!(
                "{count} pool(s) reacted and hold no listed edge, so there may be edges beyond the search."
            )),
            None => None,
        }
    }
}

fn on_maskers(findings: &Findings) -> Option<String> {
    let names = findings.maskers.iter().map(|masker| &masker.item).unique().join(", ");
    (!names.is_empty()).then(|| format!("Reactions are masked by {names}."))
}

fn on_unchecked(findings: &Findings) -> Option<String> {
    let count = findings.edges.iter().filter(|edge| !edge.checked).count();
    (count > 0).then(|| format!("{count} of the edges have not been checked."))
}

fn untested(why: &str, sets: &[Named]) -> Option<String> {
    let more = if sets.len() > NAMED_SETS { format!("; and {} more", sets.len() - NAMED_SETS) } else { String::new() };
    let named = sets.iter().take(NAMED_SETS).map(spelt).join("; ");
    (!sets.is_empty()).then(|| format!("It says nothing of mixtures that hold these, which {why}: {named}{more}."))
}

pub(super) fn spelt(set: &Named) -> String {
    if set.pool().is_empty() { "the blank".into() } else { set.iter().join(" + ") }
}

/// Without the float's noise: 7%, not 7.000000000000001%.
pub(super) fn percent(share: f64) -> String {
    format!("{}%", (share * 1e12).round() / 1e10)
}

//! What a user should know about a session. All of it is derived, so a warning goes when its cause does.

use super::entry::{Warning, WarningCode};
use super::state::Masking;
use super::statement::{percent, spelt};
use super::{LimitCause, PoolLimit, Promise, Session};
use crate::strategy::bounds;

impl Session {
    pub(super) fn warnings(&self) -> Vec<Warning> {
        let single = [
            (WarningCode::BudgetTooSmall, self.on_budget()),
            (WarningCode::MaxEdgesRefuted, self.on_promise()),
            (WarningCode::MoreErrorsThanDeclared, self.on_rates()),
            (WarningCode::LargerEdges, self.on_depth()),
        ];
        let held = self.open_rounds().filter_map(|round| {
            let message = format!("the results of round {} are held back: {}", round.number, round.held.as_ref()?);
            Some((WarningCode::RoundHeld, message))
        });
        let all = (single.into_iter().filter_map(|(code, message)| Some((code, message?))))
            .chain(self.maskings().into_iter().map(|masking| (WarningCode::Masking, on_masking(masking))))
            .chain(self.assay.limits.iter().map(|limit| (WarningCode::PoolLimit, on_limit(limit))))
            .chain(held);
        self.noted.iter().cloned().chain(all.map(|(code, message)| Warning { code, message })).collect()
    }

    /// When the cap alone calls for more experiments than the budget allows.
    fn on_budget(&self) -> Option<String> {
        let budget = self.settings.budget.filter(|_| !self.status().has_ended())?;
        let allowed =
            budget.experiments.or(budget.rounds.map(|rounds| rounds.saturating_mul(self.settings.batch_size)))?;
        let needed = bounds::covering(self.rules.items, self.rules.depth, self.rules.cap);
        (self.rules.sides.is_empty() && needed > allowed.saturating_add(self.tally.observed) as f64).then(|| {
            format!(
                "the budget allows {allowed} experiments, but covering every set within max_pool_size takes at least \
                 {needed:.0}; small sets are cleared first"
            )
        })
    }

    fn on_promise(&self) -> Option<String> {
        (self.promise() == Promise::Refuted)
            .then(|| "the answers show more edges than max_edges promised, so it is set aside".into())
    }

    fn on_rates(&self) -> Option<String> {
        let (declared, rates) = (self.settings.error_rates?, self.assay.weights?.error_rates);
        (rates != declared).then(|| {
            format!(
                "the answers show more errors than were declared, so they are weighed at {} false yeses and {} false \
                 nos, and the session goes on until `confidence` holds at those rates",
                percent(rates.false_positive),
                percent(rates.false_negative)
            )
        })
    }

    fn on_depth(&self) -> Option<String> {
        let beyond = match self.conclusion() {
            Some(conclusion) => conclusion.edges.iter().map(|edge| &edge.items).find(|edge| !self.rules.seeks(edge)),
            None => self.evidence().edges().iter().map(|edge| &edge.items).find(|edge| !self.rules.seeks(edge)),
        };
        let Some(edge) = beyond else {
            let count = self.conclusion()?.unexplained.len();
            let message = "pool(s) reacted and hold no listed edge: raise max_edge_size to find the cause";
            return (count > 0).then(|| format!("{count} {message}"));
        };
        let step = if edge.len() > self.rules.depth {
            format!("raise max_edge_size to {}", edge.len())
        } else {
            "remove `sides`".into()
        };
        let edge = spelt(&self.items.named(edge.clone()));
        Some(format!("{edge} is an edge beyond the search, and there may be more: {step} to find them"))
    }
}

fn on_masking(Masking { item, yes, no, edge }: Masking) -> String {
    let shown = format!("query {yes} reacted, and query {no}, which adds only {item}, did not");
    match edge {
        Some(edge) => format!("{item} masks {}: {shown}; the search looks harder for other masked edges", spelt(&edge)),
        None => format!("{item} masks reactions: {shown}; a no with it no longer counts for sets without it"),
    }
}

fn on_limit(&PoolLimit { size, cause, query }: &PoolLimit) -> String {
    let cause = match cause {
        LimitCause::Dilution => "edges fade in large pools",
        LimitCause::Failures => "large pools fail",
    };
    format!("{cause}, as in query {query}, so the search keeps to pools of {size} items")
}

//! The evidence as a strategy must see it when items mask or pools fail: a plain monotone problem with more bans.
//!
//! A no speaks only of sets with the same maskers. So the search runs in stages, one for each choice of maskers,
//! smallest first. A stage adds its choice to every pool, and sees only the answers with exactly that choice.

use super::failures::Trouble;
use crate::evidence::{Evidence, Observation, Rules};
use crate::lattice::{Family, ItemSet};

#[derive(Clone, Debug)]
pub struct Scope {
    avoided: Vec<ItemSet>,
    cap: usize,
    /// The maskers that every pool of the stage holds.
    stage: ItemSet,
}

/// The maskers to take in stages. With only direct tests trusted, `levelwise` needs none.
fn staged(evidence: &Evidence) -> ItemSet {
    let rules = evidence.rules();
    if rules.trusts_only_direct_tests() { ItemSet::new() } else { rules.maskers.clone() }
}

impl Scope {
    pub fn first(evidence: &Evidence, trouble: &Trouble) -> Self {
        let cap = trouble.cap.unwrap_or(usize::MAX).min(evidence.rules().cap);
        Self { avoided: trouble.avoided.sets().to_vec(), cap, stage: ItemSet::new() }
    }

    /// Whether the evidence can be shown as it is.
    pub fn is_whole(&self, evidence: &Evidence) -> bool {
        self.avoided.is_empty() && self.cap == evidence.rules().cap && staged(evidence).is_empty()
    }

    pub fn has_limits_of(&self, other: &Self) -> bool {
        self.avoided == other.avoided && self.cap == other.cap
    }

    /// The same limits at the next stage, if there is one.
    pub fn next(&self, evidence: &Evidence) -> Option<Self> {
        let mut choices = vec![ItemSet::new()];
        for masker in &staged(evidence) {
            choices.extend(choices.clone().iter().map(|choice| choice.with(masker)));
        }
        let later = choices.into_iter().filter(|choice| *choice > self.stage && choice.len() <= evidence.rules().depth);
        Some(Self { stage: later.min()?, ..self.clone() })
    }
}

/// The evidence within one scope, with the stage's maskers taken out of every pool.
pub struct View {
    scope: Scope,
    maskers: ItemSet,
    /// The edges of earlier stages. A pool that holds one can react whatever else is in it.
    earlier: Family,
    evidence: Evidence,
    /// How many of the session's answers have been looked at.
    seen: usize,
}

impl View {
    pub fn new(scope: Scope, whole: &Evidence) -> Self {
        let (rules, maskers, stage) = (whole.rules(), staged(whole), &scope.stage);
        let edges = whole.edges().iter().map(|edge| &edge.items);
        let earlier: Family = edges.filter(|edge| !stage.is_subset(edge)).cloned().collect();
        let others = maskers.difference(stage);
        let bans = rules.forbidden.sets().iter().chain(&scope.avoided).chain(earlier.sets());
        let bans = bans.filter(|ban| ban.is_disjoint(&others)).map(|ban| ban.difference(stage));
        let rules = Rules {
            depth: rules.depth - stage.len(),
            cap: scope.cap - stage.len(),
            forbidden: bans.chain(maskers.iter().map(|masker| [masker].into())).collect(),
            maskers: rules.maskers.difference(&maskers),
            ..rules.clone()
        };
        Self { scope, maskers, earlier, evidence: Evidence::new(rules), seen: 0 }
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn evidence(&self) -> &Evidence {
        &self.evidence
    }

    pub fn catch_up(&mut self, whole: &Evidence) {
        let answers = (self.seen..whole.len()).map(|position| whole.answer(position));
        let news: Vec<_> = answers
            .filter(|answer| !(answer.yes && self.earlier.has_subset_of(answer.pool)))
            .filter_map(|answer| {
                Some(Observation { query: answer.query, pool: self.project(answer.pool)?, yes: answer.yes })
            })
            .collect();
        self.evidence.record(news);
        self.seen = whole.len();
    }

    /// A pool of the session as the stage sees it, if it belongs to the stage.
    pub fn project(&self, pool: &ItemSet) -> Option<ItemSet> {
        (pool.intersection(&self.maskers) == self.scope.stage).then(|| pool.difference(&self.maskers))
    }

    /// The stage's pools as pools of the session, without those that break its limits.
    pub fn lift<'a>(&self, pools: impl IntoIterator<Item = &'a ItemSet>) -> Vec<ItemSet> {
        let allowed = pools.into_iter().filter(|pool| self.evidence.rules().allows(pool));
        allowed.map(|pool| pool.union(&self.scope.stage)).collect()
    }
}

//! The evidence as a strategy must see it when items mask, edges fade or pools fail: a plain monotone problem with more bans.
//!
//! A no speaks only of sets with the same maskers. So the search runs in stages, one for each choice of maskers,
//! smallest first. A stage adds its choice to every pool, and sees only the answers with exactly that choice.

use crate::evidence::{Answer, Evidence, Noise, Observation, Rules, Standard};
use crate::lattice::{Family, ItemSet};
use crate::planner::diagnosis::small_cap;
use crate::planner::round::Round;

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
    pub fn first(round: &Round<'_>) -> Self {
        // Where edges fade, the first look is the one that must show the weak ones.
        let is_small = round.rules.edges_fade() && round.rules.standard == Standard::FirstLook;
        let cap = round.cap.min(if is_small { small_cap(round.rules) } else { round.rules.reach });
        Self { avoided: round.avoided.sets().to_vec(), cap, stage: ItemSet::new() }
    }

    pub fn is_first(&self) -> bool {
        self.stage.is_empty()
    }

    /// Whether the evidence can be shown as it is.
    pub fn is_whole(&self, evidence: &Evidence) -> bool {
        let rules = evidence.rules();
        self.avoided.is_empty() && self.cap == rules.cap && !rules.edges_fade() && staged(evidence).is_empty()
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
        let later = choices.into_iter().filter(|choice| {
            *choice > self.stage
                && choice.len() <= evidence.rules().depth.min(self.cap)
                && evidence.rules().sides.seeks(choice)
        });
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
    /// How many of its own came before the last no that is too dilute to count.
    thinned: usize,
}

impl View {
    pub fn new(scope: Scope, whole: &Evidence) -> Self {
        let (rules, maskers, stage) = (whole.rules(), staged(whole), &scope.stage);
        let edges = whole.edges().iter().map(|edge| &edge.items);
        let earlier: Family = edges.filter(|edge| !stage.is_subset(edge)).cloned().collect();
        let rivals =
            stage.iter().filter_map(|masker| rules.sides.of(masker)).fold(maskers.clone(), |all, side| all.union(side));
        let others = maskers.difference(stage);
        let bans = rules.forbidden.sets().map(ItemSet::from).chain(scope.avoided.iter().chain(earlier.sets()).cloned());
        let bans = bans.filter(|ban| ban.is_disjoint(&others)).map(|ban| ban.difference(stage));
        let rules = Rules {
            depth: rules.depth.min(scope.cap) - stage.len(),
            cap: scope.cap - stage.len(),
            forbidden: bans.chain(rivals.iter().map(|item| [item].into())).collect(),
            maskers: rules.maskers.difference(&maskers),
            ..rules.clone()
        };
        Self { scope, maskers, earlier, evidence: Evidence::new(rules), seen: 0, thinned: 0 }
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn evidence(&self) -> &Evidence {
        &self.evidence
    }

    pub fn catch_up(&mut self, whole: &Evidence) {
        let mut news = Vec::new();
        for Answer { query, pool, yes } in (self.seen..whole.len()).map(|position| whole.answer(position)) {
            if !yes && pool.len() > whole.rules().reach {
                self.thinned = self.evidence.len() + news.len();
            } else if !yes || !self.earlier.has_subset_of(pool) {
                news.extend(self.project(pool).map(|pool| Observation { query, pool, yes }));
            }
        }
        // The edges of earlier stages keep their share of the doubt.
        let stricter = |noise: Noise| Noise {
            confidence: 1.0 - (1.0 - noise.confidence) / (self.earlier.len() + 1) as f64,
            ..noise
        };
        self.evidence.reweigh(whole.rules().noise.map(stricter), whole.rules().standard);
        self.evidence.record(news);
        self.seen = whole.len();
    }

    /// The queries that answered yes while nos were being left out.
    pub fn picked(&self) -> ItemSet {
        self.evidence.answers().take(self.thinned).filter(|answer| answer.yes).map(|answer| answer.query).collect()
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
